"""The tokens, types and constants of LLVM's textual IR, with typed or opaque pointers."""

from __future__ import annotations

import operator
import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TypeAlias

from isel.support.diagnostics import IselError
from isel.support.source import SourceFile
from isel.support.tuples import NamedTuple

MAX_NESTING = 100
NAME = r'(?:"[^"\n]*"|[-\w$.]+)'
FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128}

_CLOSING = {"(": ")", "[": "]", "{": "}", "<": ">"}
_SIZELESS = frozenset({"void", "label", "metadata", "token", "opaque", "x86_mmx", "x86_amx"})
_ZEROS = frozenset({"zeroinitializer", "null", "false", "none"})
_CASTS = frozenset({"bitcast", "addrspacecast", "ptrtoint", "ptrtoaddr", "inttoptr", "trunc"})
_ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "xor": operator.xor}
_FLAGS = frozenset({"inbounds", "nuw", "nsw", "nusw"})


class IrType(NamedTuple):
    """`kind` is integer, pointer, vector, array, struct, named, function, or the type's own keyword."""

    kind: str
    bits: int = 0
    length: int = 0
    members: tuple[IrType, ...] = ()  # the fields, the element, or what a typed pointer points to
    address_space: int = 0
    packed: bool = False
    name: str = ""


class Address(NamedTuple):
    """A constant that points into a global, seen from `address_space`. Without a symbol it is an offset from null."""

    symbol: str
    address_space: int
    steps: tuple[tuple[IrType, tuple[int, ...]], ...] = ()  # each getelementptr's type and indices


_BYTE = IrType("integer", 8)

# A scalar is its bits, and the integer 0 also stands for an aggregate of zeros. None is undef or poison.
Constant: TypeAlias = "int | bytes | Address | list[Constant] | None"


@cache
def _token() -> re.Pattern[str]:
    return re.compile(rf'(?:\s+|;[^\n]*)*+([%@!#$]?{NAME}(?:(?<=\de)\+\d+|(?<=c)"[^"]*")?|.|\Z)')


def unquote(name: str) -> str:
    return unescape(name[1:-1]).decode(errors="replace") if name.startswith('"') else name


def unescape(text: str) -> bytes:
    return re.sub(rb"\\([0-9a-fA-F]{2}|\\)", lambda found: _escaped_byte(found[1]), text.encode())


def _escaped_byte(digits: bytes) -> bytes:
    return digits if digits == b"\\" else bytes.fromhex(digits.decode())


def double_bits(literal: str) -> int:
    """A float or double literal is decimal, or the bits of a double in hexadecimal."""
    return int(literal, 16) if literal.startswith("0x") else int.from_bytes(struct.pack(">d", float(literal)))


def narrowed(double: int, kind: str) -> int:
    """The bits of a double, rounded to another float type. Raises OverflowError if it does not fit."""
    if kind == "double":
        return double
    if kind == "float" and (double >> 52) & 0x7FF == 0x7FF:  # a NaN keeps its payload
        return (double >> 63) << 31 | 0xFF << 23 | (double >> 29) & 0x7FFFFF
    packed = struct.pack(">e" if kind == "half" else ">f", *struct.unpack(">d", double.to_bytes(8)))
    return int.from_bytes(packed[:2] if kind == "bfloat" else packed)


class Cursor:
    """Reads tokens from an offset of a file. `token` is the next one, and is empty at the end."""

    __slots__ = ("_depth", "_end", "_match", "previous_end", "source", "start", "token")

    def __init__(self, source: SourceFile, offset: int) -> None:
        self.source = source
        self.token = ""
        self.start = self.previous_end = self._end = offset
        self._depth = 0
        self._match = _token().match
        self.take()

    def take(self) -> str:
        taken, self.previous_end = self.token, self._end
        found = self._match(self.source.text, self._end)
        assert found is not None
        self.token = found[1]
        self.start, self._end = found.span(1)
        return taken

    def accept(self, token: str) -> bool:
        return self.token == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.expected(f"'{token}'")

    def expected(self, what: str) -> IselError:
        found = f"'{self.token[:40]}'" if self.token else "the end of the file"
        return self.error(f"expected {what} in the IR, found {found}")

    def error(self, message: str) -> IselError:
        return IselError(message, self.source.location(self.start))

    def integer(self) -> int:
        if not re.fullmatch(r"-?[0-9]{1,2000}", self.token):
            raise self.expected("a number")
        return int(self.take())

    def count(self) -> int:
        if self.token.startswith("-") or len(self.token) > 20:
            raise self.expected("a size")
        return self.integer()

    def skip_group(self) -> str:
        """Pass over a bracket and all that it holds, and return the text inside."""
        start, depth = self._end, 0
        while self.token:
            depth += (self.token in _CLOSING) - (self.token in ")]}>")
            if depth <= 0:
                inside = self.source.text[start : self.start]
                self.take()
                return inside
            self.take()
        raise self.expected("a closing bracket")

    def each_until(self, closing: str) -> Iterator[None]:
        """Stop at each item of a list with commas."""
        while not self.accept(closing):
            yield
            if self.token != closing:
                self.expect(",")

    @contextmanager
    def _nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise self.error(f"the IR nests deeper than the limit of {MAX_NESTING} levels")
        yield
        self._depth -= 1

    def at_type(self) -> bool:
        token = self.token
        if token in FLOAT_BITS or token in _SIZELESS or token in ("ptr", "target", "[", "{", "<"):
            return True
        return token.startswith("%") or re.fullmatch(r"i[0-9]{1,8}", token) is not None

    def address_space(self) -> int:
        if not self.accept("addrspace"):
            return 0
        self.expect("(")
        number = self.count()
        self.expect(")")
        return number

    def type(self) -> IrType:
        with self._nested():
            result = self._base_type()
        for _ in range(MAX_NESTING):
            if self.token == "(":
                self.skip_group()
                result = IrType("function", members=(result,))
            elif self.token in ("*", "addrspace"):
                result = IrType("pointer", members=(result,), address_space=self.address_space())
                self.expect("*")
            else:
                return result
        raise self.error(f"the IR nests deeper than the limit of {MAX_NESTING} levels")

    def _base_type(self) -> IrType:
        if not self.at_type():
            raise self.expected("a type")
        word = self.take()
        if word == "ptr":
            return IrType("pointer", address_space=self.address_space())
        if word == "{" or (word == "<" and self.accept("{")):
            fields = tuple(self.type() for _ in self.each_until("}"))
            if word == "<":
                self.expect(">")
            return IrType("struct", members=fields, packed=word == "<")
        if word in _CLOSING:
            if self.accept("vscale"):
                self.expect("x")
            length = self.count()
            self.expect("x")
            element = self.type()
            self.expect(_CLOSING[word])
            return IrType("array" if word == "[" else "vector", length=length, members=(element,))
        if word == "target":
            self.skip_group()
        if word[0] == "%":
            return IrType("named", name=unquote(word[1:]))
        return IrType("integer", int(word[1:])) if word[0] == "i" else IrType(word, FLOAT_BITS.get(word, 0))

    def constant(self, of: IrType, unsupported: Callable[[str], Exception]) -> Constant:
        """A constant of the given type. An expression whose value is no number or address is `unsupported`."""
        with self._nested():
            if self.token in _CLOSING:
                return self._aggregate(unsupported)
            if self.token in _CASTS or self.token in _ARITHMETIC or self.token == "getelementptr":
                return self._expression(unsupported)
            if self.accept("splat"):
                self.expect("(")
                lane = self.constant(self.type(), unsupported)
                self.expect(")")
                if of.length > 1 << 16:
                    raise unsupported("splat")
                return [lane] * of.length
        return self._scalar(of, unsupported)

    def _aggregate(self, unsupported: Callable[[str], Exception]) -> list[Constant]:
        opening = self.take()
        packed = opening == "<" and self.accept("{")
        closing = "}" if packed else _CLOSING[opening]
        members = [self.constant(self.type(), unsupported) for _ in self.each_until(closing)]
        if packed:
            self.expect(">")
        return members

    def _expression(self, unsupported: Callable[[str], Exception]) -> Constant:
        opcode = self.take()
        while self.token in _FLAGS:
            self.take()
        if self.accept("inrange"):  # as in a pointer to a vtable
            self.skip_group()
        self.expect("(")
        of = self.type()
        if opcode in _CASTS:
            operand = self.constant(of, unsupported)
            self.expect("to")
            value = _cast(opcode, operand, of, self.type())
            self.expect(")")
        else:
            operands = [self.constant(of, unsupported)] if opcode in _ARITHMETIC else []
            self.expect(",")
            for _ in self.each_until(")"):
                self.accept("inrange")  # its place up to LLVM 18
                operands.append(self.constant(self.type(), unsupported))
            value = _arithmetic(opcode, operands) if opcode in _ARITHMETIC else _offset(of, operands)
        if value is None:
            raise unsupported(opcode)
        return value

    def _scalar(self, of: IrType, unsupported: Callable[[str], Exception]) -> Constant:
        word = self.token
        if not re.match(r"[-+]?[0-9]", word):
            self.take()
            if word in _ZEROS or word == "true":
                return int(word == "true")
            if word in ("undef", "poison"):
                return None
            if word.startswith('c"'):
                return unescape(word[2:-1])
            if word.startswith("@"):
                return Address(unquote(word[1:]), of.address_space)
            raise unsupported(word)
        if of.kind not in FLOAT_BITS:
            return self.integer()
        try:
            digits = word[19:] + word[3:19] if word[2:3] == "L" else word[3:]  # an fp128 has its low half first
            bits = int(digits, 16) if word[2:3] in ("H", "R", "L") else narrowed(double_bits(word), of.kind)
        except (ValueError, OverflowError):
            raise self.expected(f"a {of.kind} constant") from None
        self.take()
        return bits


def _cast(opcode: str, value: Constant, of: IrType, to: IrType) -> int | Address | None:
    if isinstance(value, Address):
        return value._replace(address_space=to.address_space) if opcode == "addrspacecast" else value
    if not isinstance(value, int) or to.kind == "vector":
        return None
    return value % (1 << of.bits) if opcode == "inttoptr" and 0 < of.bits < 64 else value


def _arithmetic(opcode: str, operands: list[Constant]) -> int | Address | None:
    match opcode, operands:
        case _, [int(left), int(right)]:
            return int(_ARITHMETIC[opcode](left, right))
        case ("add", [Address() as address, int(distance)] | [int(distance), Address() as address]):
            return _offset(_BYTE, [address, distance])
        case "sub", [Address() as address, int(distance)]:
            return _offset(_BYTE, [address, -distance])
    return None


def _offset(of: IrType, operands: list[Constant]) -> Address | None:
    """What a getelementptr gives."""
    base, *indices = operands or [None]
    if isinstance(base, int):
        base = Address("", 0, ((_BYTE, (base,)),))
    numbers = tuple(index for index in indices if isinstance(index, int))
    if not isinstance(base, Address) or len(numbers) != len(indices):
        return None
    return base._replace(steps=(*base.steps, (of, numbers)))
