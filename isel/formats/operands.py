"""How the operands of an item are held in bytes. Both encodings describe their items as lists of these fields."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Final

from isel.support.tuples import NamedTuple
from isel.table.steps import Step

# Widths. A variable-length number has 7 bits a byte, low bits first, and the top bit set on all bytes but the last.
BYTE: Final = "byte"
WORD: Final = "word"
VARIABLE: Final = "variable"
FIRST: Final = "first"  # no bytes at all: the first symbol of the pool
LISTED: Final = "listed"  # for a whole list that is not empty, a variable-length index into the pool's bytes

# Ways to hold a signed number of 64 bits in a variable-length one.
WRAPPED: Final = "wrapped"  # two's complement
ROTATED: Final = "rotated"  # twice the magnitude, plus 1 if negative
EXTENDED: Final = "extended"  # signed LEB128

MAX_VARIABLE_LENGTH: Final = 10
OVERFLOWED: Final = 255  # a byte that may stand for a larger value, which is then in `Table.overflow`
_SIGN = 1 << 63
_LISTS = (Step._fields.index("types"), Step._fields.index("slots"))


class Field(NamedTuple):
    attribute: int  # the index of the field of `Step` that it fills
    width: str
    pool: str = ""  # for a symbol: the section that its number is an index into
    sign: str = ""
    counted: bool = False  # a list, after its length


def field(attribute: str, width: str, *, pool: str = "", sign: str = "", counted: bool = False) -> Field:
    return Field(Step._fields.index(attribute), width, pool, sign, counted)


def is_list(operand: Field) -> bool:
    return operand.attribute in _LISTS


def read_variable(code: Sequence[int], offset: int) -> tuple[int, int]:
    """The number at `offset`, and the offset after it."""
    value = shift = 0
    for end in range(offset, offset + MAX_VARIABLE_LENGTH):
        byte = code[end]
        value |= (byte & 127) << shift
        if byte < 128:
            return value, end + 1
        shift += 7
    raise IndexError(offset)


def variable(value: int) -> bytes:
    encoded = bytearray()
    while value >= 128:
        encoded.append(value & 127 | 128)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def to_signed(stored: int, length: int, sign: str) -> int:
    if sign == ROTATED:
        if stored == 1:
            return -_SIGN
        stored = -(stored >> 1) if stored & 1 else stored >> 1
    elif sign == EXTENDED and stored >> (7 * length - 1):
        stored -= 1 << (7 * length)
    return (stored + _SIGN) % (2 * _SIGN) - _SIGN


def signed_variable(value: int, sign: str) -> bytes:
    if sign == WRAPPED:
        return variable(value % (2 * _SIGN))
    if sign == ROTATED:
        return variable((2 * value if value >= 0 else 1 - 2 * value) % (2 * _SIGN))
    length = (value if value >= 0 else ~value).bit_length() // 7 + 1
    return bytes((value >> 7 * index) & 127 | (128 if index < length - 1 else 0) for index in range(length))


def read_operands(
    fields: Sequence[Field],
    code: bytes,
    offset: int,
    step: list[Any],
    pools: Mapping[str, Sequence[Any]],
    overflow: Mapping[int, int],
) -> int:
    """Fill in `step`, and return the offset after the operands. Raises IndexError where the bytes make no sense."""
    for attribute, width, pool, sign, counted in fields:
        count = 1
        if counted:
            count = code[offset]
            offset += 1
        if width == FIRST:
            step[attribute] = (pools[pool][0],)
            continue
        if width == LISTED and count:
            index, offset = read_variable(code, offset)
            step[attribute] = _listed(pools[pool], index, count)
            continue
        for _ in range(count):
            start = offset
            value: Any = code[offset]
            offset += 1
            if width == WORD:
                value |= code[offset] << 8
                offset += 1
            elif value >= 128:
                if width == VARIABLE:
                    value, offset = read_variable(code, start)
                elif value == OVERFLOWED:
                    value = overflow.get(start, value)
            if pool:
                value = pools[pool][value]
            elif sign:
                value = to_signed(value, offset - start, sign)
            step[attribute] = (*step[attribute], value) if attribute in _LISTS else value
    return offset


def _listed(lists: Sequence[int], index: int, count: int) -> tuple[int, ...]:
    numbers = []
    for _ in range(count):
        number, index = read_variable(lists, index)
        numbers.append(number)
    return tuple(numbers)


def write_operands(
    fields: Sequence[Field],
    step: Step,
    code: bytearray,
    number_of: Callable[[str, Hashable], int],
    overflow: dict[int, int],
) -> None:
    """Append the operands to `code`. `number_of(pool, symbol)` gives the number that stands for a symbol."""
    taken = dict.fromkeys(_LISTS, 0)
    for attribute, width, pool, sign, counted in fields:
        values: Any = step[attribute]
        if counted:
            code.append(len(values))
            values = (values,) if values and width == LISTED else values
        elif attribute in taken:
            values = (values[taken[attribute]],)
            taken[attribute] += 1
        else:
            values = (values,)
        for value in values:
            if sign:
                code += signed_variable(value, sign)
            else:
                write_number(number_of(pool, value) if pool else value, width, code, overflow)


def write_number(value: int, width: str, code: bytearray, overflow: dict[int, int]) -> None:
    """Raises OverflowError for a word that is too large."""
    if width in (VARIABLE, LISTED):
        code += variable(value)
    elif width == WORD:
        code += value.to_bytes(2, "little")
    elif width == BYTE:
        if value > OVERFLOWED:
            overflow[len(code)] = value
        code.append(min(value, OVERFLOWED))
