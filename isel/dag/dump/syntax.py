"""The text of one node: `i32,ch = load<(load 4 from %ir.p)> t0, t2, undef:i64`, and of one inline leaf.

Dumps repeat themselves, so heads and leaves are cached by their text. Regular expressions split the common
lines, and a scanner handles those whose details hold commas or brackets, or that carry marks or a source location.
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Any, TypeAlias

from isel.dag.dump.raw import unsealed
from isel.dag.memory import MemoryOperand, parse_memory_operand
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Symbol
from isel.dag.opcodes import symbol_for
from isel.support.valuetypes import CHAIN, from_dump, shape, sign_extend

# The arguments of `Node` after the id: opcode, name, types, value, details, flags, memory, is_machine, is_divergent
# and source.
Head: TypeAlias = tuple[
    str, str, tuple[str, ...], Any, str, tuple[str, ...], tuple[MemoryOperand, ...], bool, bool | None, str
]
# The id; then the head, the operands and the source location of a common line; or else all that follows the id.
Line: TypeAlias = tuple[str, str, str, str, str]

_FLAGS = (
    "nuw|nsw|exact|nnan|ninf|nsz|arcp|contract|afn|reassoc|nofpexcept|vector-reduction|disjoint|nneg|samesign"
    "|inbounds|unpredictable|noconvergent"
)
_MEMORY = r"\((?:[^()`\"]++|`[^`]*+`|\"[^\"]*+\"|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_LINE = re.compile(
    r" *+(\w++): (?:"
    rf"([\w,]++ = [\w:.]++(?: (?:{_FLAGS})\b)*+(?:<\((?:[^()`\n]++|`[^`\n]*+`|\([^()\n]*+\))*+\)[^<>\n]*+>)?+)"
    r" ((?:(?:t\d++(?::\d)?+|[A-Za-z]++:[a-zA-Z]\w*+(?:<[\w.+-]++>| %\d++|'\w*+')?+)(?:, (?=.)|(?=\n)))++)"
    r"(?:\n|(?<=, )([^\s:,<']++:\d++(?::\d++)?+(?: @\[.*+)?+)\n)"
    r"|(.*+)\n)",
    re.A,
)
_ADDRESS_LINE = re.compile(
    r'([\w,]++ = [\w:.]++) ((?:Target)?GlobalAddress:\w++<(?:[^<>"]++|"[^"]*+")*+> \d++)\Z', re.A
)
_TYPES = r"[A-Za-z][\w.]*+(?:,[A-Za-z][\w.]*+)*+"
_NAME = r"<<[^<>]*>>|[A-Za-z_][\w.]*+(?:::[\w.]++)*+"
_LINE_START = rf"({_TYPES})?\s*=\s*({_NAME})((?: +(?:{_FLAGS})\b)*+)"
_LEAF_START = rf"({_NAME}):({_TYPES})((?: (?:{_FLAGS})\b)*+)"
_COMMENT = r"\s*+(?:;|//|#(?! D:\d))"
_AFTER_OPERAND = rf"\s*(?:,|\Z)|{_COMMENT}"
_REFERENCE = rf"(?:t\d{{1,18}}|0x[0-9a-fA-F]{{1,16}})(?::\d{{1,9}})?(?={_AFTER_OPERAND})|<null>"
_MARKS = r"(?:\s*+(?:# D:(\d)|\[(?:ORD=|ID=|NoOfDbgValues[=>]|pcsections |mmra )[^\]]{0,200}+\]))*+"
_LOCATION = r"(?:.*?:\d+(?::\d+)?(?: @\[.*)?|<unknown>.*)\Z"
_ADDRESSES = ("GlobalAddress", "GlobalTLSAddress", "ConstantPool", "BlockAddress")
_CACHE_SIZE = 1 << 11  # a larger one is hardly faster, and makes memory grow with the input for longer


class NodeSyntaxError(Exception):
    """The argument says what is wrong."""


def split_lines(text: str) -> list[Line]:
    """Each of them is `id: text`, and ends with a line break."""
    return _LINE.findall(text)


def parse_split(line: Line) -> tuple[Head, list[str]]:
    """Its head, and the labels of its operands."""
    _, head, operands, source, text = line
    if source:
        return (*_common_head(head)[:9], source), operands[:-2].split(", ")
    return (_common_head(head), operands.split(", ")) if head else _other_line(text)


@lru_cache(maxsize=1 << 8)
def _other_line(text: str) -> tuple[Head, list[str]]:
    address = _ADDRESS_LINE.match(text)
    return (_common_head(address[1]), [address[2]]) if address else _scan_line(text)


def parse_line(text: str) -> tuple[Head, list[str]]:
    """What follows `t5: `."""
    return parse_split(split_lines(f"t0: {text}\n")[0])


@lru_cache(maxsize=_CACHE_SIZE)
def parse_leaf(label: str) -> Head | None:
    """An operand such as `Constant:i32<4>`. None if it is a reference to a line instead."""
    found = _pattern(_LEAF_START).match(label)
    if found is None or _pattern(_REFERENCE).match(label):
        return None
    head = _head(found[2], found[1], found[3])
    details = label[found.end() :]
    return _with_details(head, details) if details else _checked_bare(head)


@cache
def _pattern(expression: str) -> re.Pattern[str]:
    """Compiled on first use: most runs need few of these, and start-up time counts."""
    return re.compile(expression, re.S | re.A)


@lru_cache(maxsize=_CACHE_SIZE)
def _common_head(text: str) -> Head:
    start, bracket, details = text.partition("<")
    types, _, rest = start.partition(" = ")
    name, _, flags = rest.partition(" ")
    head = _head(types, name, flags)
    return _with_details(head, bracket + details) if bracket else _checked_bare(head)


@lru_cache(maxsize=1 << 9)
def _head(printed_types: str, name: str, flags: str) -> Head:
    if printed_types and not all(type[:1].isalpha() for type in printed_types.split(",")):
        raise NodeSyntaxError(f"'{printed_types[:40]}' is not a list of types")
    types = tuple(map(from_dump, printed_types.split(","))) if printed_types else ()
    if len(printed_types) > 5 and any(shape(type).bits > 1 << 24 for type in types):
        raise NodeSyntaxError(f"the type {printed_types[:40]} is wider than LLVM allows")
    value = None
    if name.startswith("llvm."):
        kind = "WO_CHAIN" if CHAIN not in types else "VOID" if types[0] == CHAIN else "W_CHAIN"
        opcode, value = f"ISD::INTRINSIC_{kind}", name
    else:
        opcode = symbol_for(name) or ""
        if opcode == "ISD::CONDCODE":
            value = f"ISD::{name.upper()}"
    return opcode or name, name, types, value, "", tuple(flags.split()), (), not opcode, None, ""


def _checked_bare(head: Head) -> Head:
    if head[0] in _READERS and head[0] not in ("ISD::BasicBlock", "ISD::AssertAlign"):
        raise NodeSyntaxError(f"{head[1]} lacks its {_READERS[head[0]][1]}")
    return head


def _with_details(head: Head, details: str) -> Head:
    opcode, name, types, value, _, flags, memory, is_machine, is_divergent, source = head
    details = unsealed(details)
    if opcode in _READERS:
        read, what = _READERS[opcode]
        try:
            value = read(details, types[0])
        except (ValueError, IndexError, OverflowError):
            raise NodeSyntaxError(f"cannot read '{details.strip()[:60]}' as the {what} of {name}") from None
    elif details.startswith(("<(", "<Mem:(")):
        memory = _memory_operands(details)
        is_machine = is_machine or details[1] == "M"
    return opcode, name, types, value, details, flags, memory, is_machine, is_divergent, source


def _memory_operands(details: str) -> tuple[MemoryOperand, ...]:
    """`<(one), suffixes>`, or `<(one), (another)>` from LLVM 23 on, or a machine node's `<Mem:(one) (another)>`."""
    if details[1] == "(" and "), (" not in details:
        text, _, suffixes = details[2:-1].rpartition(")")
        operands = [parse_memory_operand(text, suffixes)]
    else:
        texts, position = [], details.index("(")
        while found := _pattern(rf"(?:,? )?({_MEMORY})").match(details, position):
            texts.append(found[1][1:-1])
            position = found.end()
        operands = [parse_memory_operand(text, details[position:-1]) for text in texts]
    if not operands or None in operands:
        raise NodeSyntaxError(f"cannot read the memory operand {details[:80]}")
    return tuple(filter(None, operands))


def _scan_line(text: str) -> tuple[Head, list[str]]:
    text = text.rstrip()
    start = _pattern(_LINE_START).match(text)
    if start is None:
        raise NodeSyntaxError("expected 'types = operation' after the id")
    head = _head(start[1] or "", start[2], start[3])
    end = _end_of_details(text, start.end(), start[2])
    head = _with_details(head, text[start.end() : end]) if end > start.end() else _checked_bare(head)
    marks = _match(_MARKS, text, end)
    if marks[1]:
        head = (*head[:8], marks[1] == "1", "")
    operands: list[str] = []
    position = marks.end()
    while position < len(text) and not _pattern(_COMMENT).match(text, position):
        separator = _match(r"\s*(,?)\s*", text, position)
        position = separator.end()
        label, position = _scan_operand(text, position) if bool(separator[1]) == bool(operands) else ("", position)
        if label:
            operands.append(label)
        elif separator[1] and _pattern(_LOCATION).match(text, separator.end()):
            return (*head[:9], text[separator.end() :]), operands
        else:
            rest = text[separator.end() :][:40]
            wanted = "an operand" if separator[1] or not operands else "a comma"
            raise NodeSyntaxError(f"expected {wanted}, found " + (f"'{rest}'" if rest else "the end of the line"))
    return head, operands


def _match(expression: str, text: str, position: int) -> re.Match[str]:
    """For expressions that can match nothing, and so always match."""
    found = _pattern(expression).match(text, position)
    assert found is not None
    return found


def _scan_operand(text: str, position: int) -> tuple[str, int]:
    if found := _pattern(_REFERENCE).match(text, position):
        return found[0], found.end()
    if found := _pattern(_LEAF_START).match(text, position):
        end = _end_of_details(text, found.end(), found[1])
        after = _match(_MARKS, text, end).end()
        if _pattern(_AFTER_OPERAND).match(text, after):
            return text[position:end], after
    return "", position


def _end_of_details(text: str, position: int, name: str) -> int:
    if text.startswith("<", position):
        position = _end_of_brackets(text, position)
        if name.endswith(_ADDRESSES):
            position = _match(r"(?: (?:\+ )?-?\d+\b)?", text, position).end()
    elif text.startswith("'", position):
        found = _pattern(rf"'(?=,| \[| #|{_COMMENT}|\Z)").search(text, position + 1)
        if found is None:
            raise NodeSyntaxError("a quoted symbol is not closed")
        position = found.end()
    elif name == "Register":
        position = _match(r"(?: +[%$][\w.:]+)?", text, position).end()
    else:
        position = _match(r"(?::[\w.]+|\[\d+ -> \d+\])?", text, position).end()
    return _match(r"(?: \[TF=\d+\])?", text, position).end()


def _end_of_brackets(text: str, position: int) -> int:
    depth = 0
    for token in _pattern(r'[<>]|"[^"]*"|`[^`]*`').finditer(text, position):
        depth += {"<": 1, ">": -1}.get(token[0], 0)
        if not depth:
            return token.end()
    raise NodeSyntaxError("a '<' is not closed")


def _inside(details: str) -> str:
    if not details.startswith("<"):
        raise ValueError(details)
    return details[1 : details.rindex(">")]


def _integer(details: str, type: str) -> int:
    text = _inside(details)
    value = int(text, 16 if "x" in text else 10)
    bits = shape(type).bits or 64
    if not -(1 << bits - 1) <= value < 1 << bits:
        raise NodeSyntaxError(f"the constant {text[:40]} does not fit in {type}")
    return sign_extend(value, bits)


def _float(details: str, type: str) -> float:
    text = _inside(details)
    if not text.startswith("APFloat("):
        return float(text)
    if not text.endswith(")") or not details.endswith(")>"):
        raise ValueError(details)
    bits = int(text[8:-1])
    layouts = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52), "f80": (15, 64), "f128": (15, 112)}
    exponent_bits, fraction_bits = layouts.get(type, layouts["f64"])  # the low half of a ppcf128 is its larger part
    sign = -1.0 if bits >> exponent_bits + fraction_bits & 1 else 1.0
    exponent = bits >> fraction_bits & (1 << exponent_bits) - 1
    fraction_bits -= type == "f80"  # it stores the leading one
    fraction = bits & (1 << fraction_bits) - 1
    if exponent == (1 << exponent_bits) - 1:
        return float("nan") if fraction else sign * float("inf")
    scale = max(exponent, 1) - (1 << exponent_bits - 1) + 1
    magnitude = float(fraction / (1 << fraction_bits) + (exponent > 0))
    return sign * (magnitude * 2.0**scale if scale < 1024 else float("inf"))


def _symbol(details: str, type: str) -> Symbol:
    flags = 0
    if details.endswith("]"):
        details, _, number = details[:-1].rpartition(" [TF=")
        flags = int(number)
    if details.startswith("'"):
        return Symbol(details[1:-1], 0, flags)
    text = _inside(details)
    offset = details[len(text) + 2 :].replace(" ", "")
    name = text
    if text.endswith('"') and '@"' in text:
        name = text[text.rindex('@"') + 2 : -1]
    elif "@" in text and not text.endswith((")", "]", "}", ">")):
        name = text.rpartition("@")[2]
    return Symbol(name, int(offset or 0), flags, text)


def _address_spaces(details: str, type: str) -> tuple[int, int]:
    source, destination = details.strip("[]").split(" -> ")
    return int(source), int(destination)


def _value_type(details: str, type: str) -> str:
    if not details.startswith(":"):
        raise ValueError(details)
    return from_dump(details[1:])


def _block_name(details: str, type: str) -> str:
    text = _inside(details)
    name, _, address = text.rpartition(" ")
    return name if address.startswith(("0x", "%bb.")) else text


def _mask(details: str, type: str) -> tuple[int, ...]:
    return tuple(-1 if lane == "u" else int(lane) for lane in _inside(details).split(","))


_READERS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(CONSTANTS, (_integer, "<value>")),
    **dict.fromkeys(FLOAT_CONSTANTS, (_float, "<value>")),
    **{
        f"ISD::{form}{name}": (_symbol, "symbol")
        for name in (*_ADDRESSES, "ExternalSymbol", "JumpTable")
        for form in ("", "Target")
    },
    **dict.fromkeys(
        ("ISD::FrameIndex", "ISD::TargetFrameIndex", "ISD::AssertAlign"),
        (lambda details, type: int(_inside(details)), "<number>"),
    ),
    "ISD::Register": (lambda details, type: details.strip(), "register"),
    "ISD::VALUETYPE": (_value_type, ":type"),
    "ISD::BasicBlock": (_block_name, "<name>"),
    "ISD::ADDRSPACECAST": (_address_spaces, "[from -> to]"),
    "ISD::VECTOR_SHUFFLE": (_mask, "<mask>"),
}
