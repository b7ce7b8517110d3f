"""Changes to the IR of one function that stand for changes to its source. They serve only to ask LLVM "what if?"."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import TypeAlias

from isel.ir.syntax import NAME

Edit: TypeAlias = Callable[[str], str]

_FLAGS = r"(?:(?:nnan|ninf|nsz|arcp|contract|afn|reassoc|fast) )*"
_TYPE = r"(?:<\d+ x \w+>|\w+)"
_VALUE = rf"(?:%{NAME}|splat \([^()]*\)|<[^<>]*>|[-+\w.]+)"
_RESULT = rf"(?m)^([ \t]*(%{NAME}) = )"
_PRODUCT = (
    rf"{_RESULT}(?:fmul {_FLAGS}({_TYPE}) ({_VALUE}), ({_VALUE})"
    rf"|[^@\n]*@llvm\.nvvm\.mul\.rn[\w.]*\((\w+) (?:noundef )?({_VALUE}), \w+ (?:noundef )?({_VALUE})\))"
)
_SUM = (
    rf"{_RESULT}(?:f(?:add|sub) {_FLAGS}{_TYPE} ({_VALUE}), ({_VALUE})"
    rf"|[^@\n]*@llvm\.nvvm\.add\.rn[\w.]*\(\w+ (?:noundef )?({_VALUE}), \w+ (?:noundef )?({_VALUE})\)(?: #\d+)?)"
)
# A load, store or atomic operation, up to its pointer, the pointer, and the rest.
_ACCESS = (
    rf"(?m)^([ \t]*(?:%{NAME} = (?:load [^\n]*?, |(?:atomicrmw|cmpxchg) [\w ]*?)|store [^\n]*, ))"
    rf"(ptr(?: addrspace\(\d+\))?) ([%@]{NAME})(.*)"
)


def with_flag(flag: str, operations: str) -> Edit:
    """`operations` is a regular expression for what the flag comes after."""
    return lambda function: re.sub(rf"(= (?:tail )?(?:{operations}))", rf"\1 {flag}", function)


def with_calls_of_fma(function: str) -> str:
    """Signs do not matter here, as they would not change the instruction."""
    products = {result: list(filter(None, parts)) for _, result, *parts in re.findall(_PRODUCT, function)}

    def fused(found: re.Match[str]) -> str:
        first, second = filter(None, found.groups()[2:])
        product, addend = (first, second) if first in products else (second, first)
        if product not in products:
            return found[0]
        type, left, right = products[product]
        return f"{found[1]}call {type} @llvm.fma({type} {left}, {type} {right}, {type} {addend})"

    return re.sub(_SUM, fused, function)


def with_intrinsics_renamed(old: str, new: str) -> Edit:
    return lambda function: re.sub(rf"(@llvm\.nvvm\.){old}", rf"\g<1>{new}", function)


def with_attribute(attribute: str) -> Edit:
    """It goes after the groups of attributes, because of two values LLVM keeps the later."""
    return lambda function: re.sub(r"(?m)(?: !\w+ !\d+)* *\{[ \t]*(?:;.*)?$", rf" {attribute}\g<0>", function, count=1)


def with_argument_attributes(attributes: str, positions: Collection[int]) -> Edit:
    def edit(function: str) -> str:
        start = function.index("(", function.index("@"))
        depth, position = 0, 0
        for token in re.compile(r'"[^"]*"|ptr\b(?: addrspace\(\d+\))?|[(){}<>\[\],]').finditer(function, start):
            depth += (token[0] in "({<[") - (token[0] in ")}>]")
            position += token[0] == "," and depth == 1
            if not depth:
                break
            if depth == 1 and token[0].startswith("ptr") and position in positions:
                rest = with_argument_attributes(attributes, {later for later in positions if later > position})
                return rest(f"{function[: token.end()]} {attributes}{function[token.end() :]}")
        return function

    return edit


def with_alignment(operation: str, alignment: int) -> Edit:
    """Of accesses that LLVM may merge, only the first one's alignment counts, so they all get it."""

    def raised(found: re.Match[str]) -> str:
        return re.sub(r"\balign (\d+)", lambda old: f"align {max(alignment, int(old[1]))}", found[0])

    access = rf"(?m)^[ \t]*(?:%{NAME} = )?(?:{operation} |.*@llvm\.mem(?:cpy|move|set)).*"
    return lambda function: re.sub(access, raised, function)


def with_accesses_in(space: int, as_invariant_loads: bool = False) -> Edit:
    """Each generic access goes through a cast to that space."""

    def cast(found: re.Match[str]) -> str:
        start, type, pointer, rest = found.groups()
        if as_invariant_loads:
            if not re.search("= load (?!volatile|atomic)", start):
                return found[0]
            rest = rest.partition(" ;")[0] + ", !invariant.load !{}"
        if type != "ptr":
            return f"{start}{type} {pointer}{rest}"
        name, wanted = f"%isel.cast.{found.start()}", f"ptr addrspace({space})"
        return f"  {name} = addrspacecast ptr {pointer} to {wanted}\n{start}{wanted} {name}{rest}"

    return lambda function: re.sub(_ACCESS, cast, function)


def with_paired_operation(operation: str, lane: str) -> Edit:
    """Adds the operation on a pair, to see what this subtarget makes of it."""
    pair = f"<2 x {lane}>"
    operands = [f"%isel.{name}" for name in "abc"[: {"fma": 3, "fabs": 1, "fneg": 1}.get(operation, 2)]]
    if operation in ("fadd", "fsub", "fmul", "fneg"):
        computed = f"{operation} {pair} {', '.join(operands)}"
    else:
        computed = f"call {pair} @llvm.{operation}({', '.join(f'{pair} {operand}' for operand in operands)})"
    lines = [f"{operand} = load volatile {pair}, ptr null" for operand in operands]
    code = "".join(
        f"  {line}\n" for line in (*lines, f"%isel.r = {computed}", f"store volatile {pair} %isel.r, ptr null")
    )
    return lambda function: re.sub(r"(?m)^(?=[ \t]*ret\b)", code, function, count=1)
