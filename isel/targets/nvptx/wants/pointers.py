"""Where the address of an access comes from."""

from __future__ import annotations

import re
from typing import Final

from isel.machine.code import Code, Statement
from isel.machine.inline_assembly import accesses_of
from isel.machine.model import FrameSlot, Operand, SymbolOperand, VirtualRegister
from isel.support.tuples import NamedTuple

ARGUMENT: Final = "argument"
VARIABLE: Final = "variable"
STACK: Final = "stack"
LOADED: Final = "loaded"  # from memory, or from a call

SPACES: Final = ("global", "shared", "local", "const", "param")
_KEEPING_THE_OBJECT = ("add", "sub", "cvta", "mov", "selp", "and", "or")


class Root(NamedTuple):
    kind: str
    name: str = ""  # of a variable, or the position of an argument
    space: str = ""  # the one that it was cast from, if any


class Address(NamedTuple):
    base: Operand
    offset: int


def space_of(statement: Statement) -> str:
    """Empty for a generic access."""
    return next((space for word in statement.words if (space := word.partition("::")[0]) in SPACES), "")


def address_of(statement: Statement) -> Address | None:
    found = re.search(r"\[\s*([%\w$]+)\s*(?:\+\s*(-?\d{1,18}))?\s*\]", statement.text)
    for operand in accesses_of(statement.instruction)[1] if found else ():
        if found and _is_spelled(operand, found[1]):
            return Address(operand, int(found[2] or 0))
    return None


def _is_spelled(operand: Operand, text: str) -> bool:
    if isinstance(operand, VirtualRegister | FrameSlot):
        prefix = "%SP" if isinstance(operand, FrameSlot) else "%[a-z]+"
        return re.fullmatch(f"{prefix}{operand.number}", text) is not None
    return isinstance(operand, SymbolOperand) and operand.name == text


def roots_of(access: Statement, code: Code) -> set[Root]:
    """The objects that it may reach. An integer that was loaded is taken for an index, if there is any other."""
    address = address_of(access)
    pending: list[tuple[Operand, str]] = [(address.base, "")] if address else []
    seen: set[Operand] = set()
    roots: set[Root] = set()
    indices: set[Root] = set()
    while pending:
        operand, space = pending.pop()
        if (operand := code.original(operand)) in seen:
            continue
        seen.add(operand)
        definition = code.definition(operand)
        if isinstance(operand, SymbolOperand):
            roots.add(Root(VARIABLE, operand.name, space))
        elif isinstance(operand, FrameSlot):
            roots.add(Root(STACK))
        elif definition is None:
            pending += [(value, space) for value in code.phis.get(operand, ())]
        elif definition.words[0] == "ld":
            root = _loaded(definition, code)
            (indices if root.kind == LOADED else roots).update([root] if root.kind else [])
        elif definition.words[0] in (*_KEEPING_THE_OBJECT, "mad") and definition.words[-1] != "pred":
            space = space or (space_of(definition) if "to" not in definition.words else "")
            inputs = accesses_of(definition.instruction)[1]
            pending += [(value, space) for value in (inputs[-1:] if definition.words[0] == "mad" else inputs)]
    return roots or indices


def _loaded(load: Statement, code: Code) -> Root:
    """Of no kind for an argument that is no pointer."""
    found = re.search(r"_param_(\d{1,9})\b", load.text)
    if found is None:
        return Root(LOADED)
    arguments = code.function.ir.arguments if code.function.ir else None
    if arguments is None or int(found[1]) >= len(arguments):
        return Root(ARGUMENT, found[1])
    argument = arguments[int(found[1])]
    if argument.by_value is not None or argument.type.kind not in ("pointer", "integer"):
        return Root(LOADED)  # a field of a struct
    return Root(ARGUMENT, found[1]) if argument.type.kind == "pointer" else Root("")
