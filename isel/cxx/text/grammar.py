"""tree-sitter's C++ grammar, and the reading of its names and literals."""

from __future__ import annotations

import re
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from tree_sitter import Language, Node, Parser

from isel.cxx.text.names import plain
from isel.cxx.values import F32, I64, U32, U64

ENCODING = "latin-1"  # one character for each byte, so that offsets in the text are those in the file
_LESS_THAN = "\f<="  # as long as ` < `, and as tightly binding
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}


@cache
def _parser() -> Parser:
    """Only the grammar's compiled part is loaded: its package would import thirty modules, for queries."""
    package = find_spec("tree_sitter_cpp")
    binding = package and PathFinder.find_spec("tree_sitter_cpp._binding", package.submodule_search_locations)
    assert binding is not None
    return Parser(Language(module_from_spec(binding).language()))


def concrete_tree(text: str) -> Node:
    # The grammar takes the first for the start of a cast, and the second for a bit field.
    text = text.replace("(unsigned(", "(uint32_t(").replace("enum : ", "enum _:")
    # It may also take `a < b && c<1>(d)` for one template. People put no spaces around a template's brackets.
    text = re.sub(r"(?<!template)(?<!operator) < ", _LESS_THAN, text)
    return _parser().parse(text.encode(ENCODING, "replace")).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(ENCODING).replace(_LESS_THAN, " < ")


def operator_of(binary: Node) -> str:
    sign = binary.children[1]
    return "<" if sign.type == "<=" and text_of(binary)[sign.start_byte - binary.start_byte + 1] == " " else sign.type


def plain_name(node: Node) -> str:
    return plain(text_of(node))


def unescaped(literal: str) -> str:
    """The characters between the quotes."""
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), literal[1:-1])


def number(literal: str) -> int | float | None:
    """With its C type. None if no type holds it."""
    text = literal.replace("'", "").lower()
    found = re.fullmatch(r"(0x[0-9a-f]{1,32}|0b[01]{1,64}|0[0-7]{0,32}|[1-9]\d{0,32})([ulz]*)", text)
    if found is None:
        try:
            value = float.fromhex(text.rstrip("fl")) if text.startswith("0x") else float(text.rstrip("fl"))
        except (ValueError, OverflowError):
            return None
        return F32.of(value) if text.endswith("f") else value
    digits, suffix = found.groups()
    value = int(digits, 8 if digits.isdecimal() and digits[0] == "0" else 0)
    may_be_unsigned = "u" in suffix or digits[0] == "0"
    for kind, bits, fits in (
        (int, 31, not suffix),
        (U32, 32, may_be_unsigned and not suffix.strip("u")),
        (I64, 63, "u" not in suffix),
        (U64, 64, True),
    ):
        if fits and value.bit_length() <= bits:
            return kind(value)
    return None
