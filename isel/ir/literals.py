"""Float literals in the spellings that LLVM 23 brought, written again as the bits that every LLVM reads.

float f0x3FB8AA3B    half -inf    bfloat +nan(0x1)    double 0x1.8p3    float 0.1 (rounded to the type)
"""

from __future__ import annotations

import math
import re
import struct
from fractions import Fraction

from isel.support.tuples import NamedTuple

LITERAL = (
    r"f0x[0-9A-Fa-f]+|[-+](?:inf|qnan|s?nan(?:\(0x[0-9A-Fa-f]+\))?)"
    r"|[-+]?0x[0-9A-Fa-f]+(?:\.[0-9A-Fa-f]*)?[pP][-+]?\d+|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?"
)
_LONGEST_LITERAL = 4000
_LARGEST_EXPONENT = 20_000  # past that of every type, in either base
_WORD = (1 << 64) - 1


class _Format(NamedTuple):
    exponent: int  # its width in bits
    fraction: int  # the same, without the leading one

    @property
    def infinity(self) -> int:
        return (1 << self.exponent) - 1 << self.fraction

    @property
    def sign(self) -> int:
        return 1 << self.exponent + self.fraction

    def rounded(self, magnitude: Fraction) -> int:
        """The bits of the nearest value; a tie goes to the even one."""
        lowest = 2 - (1 << self.exponent - 1)
        power = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
        power = max(power - (magnitude < Fraction(2) ** power), lowest) if magnitude else lowest
        significand = round(magnitude / Fraction(2) ** (power - self.fraction))
        return min((power - lowest << self.fraction) + significand, self.infinity)


_FORMATS = {
    "half": _Format(5, 10),
    "bfloat": _Format(8, 7),
    "float": _Format(8, 23),
    "double": _Format(11, 52),
    "x86_fp80": _Format(15, 63),
    "fp128": _Format(15, 112),
    "ppc_fp128": _Format(11, 52),  # each of its two halves
}
TYPES = "|".join(_FORMATS)


def older_spelling(literal: str, type: str) -> str:
    """The literal itself where LLVM 22 reads it, or where no LLVM does."""
    if len(literal) > _LONGEST_LITERAL or not re.fullmatch(LITERAL, literal) or _is_exact_decimal(literal, type):
        return literal
    bits = int(literal[3:], 16) if literal.startswith("f0x") else _bits_of(literal, type)
    width = {"x86_fp80": 80, "ppc_fp128": 128}.get(type) or _FORMATS[type].sign.bit_length()
    if bits is None or bits >> width:
        return literal
    if type == "float":
        return f"0x{_widened(bits):016X}"
    if width == 128:  # the low word comes first
        return f"0x{'L' if type == 'fp128' else 'M'}{bits & _WORD:016X}{bits >> 64:016X}"
    return f"0x{ {'half': 'H', 'bfloat': 'R', 'x86_fp80': 'K'}.get(type, '') }{bits:0{width // 4}X}"


def _is_exact_decimal(literal: str, type: str) -> bool:
    """Older parsers read a decimal as a double, and then demand that the type hold it exactly."""
    if "x" in literal or "n" in literal or type not in ("half", "bfloat", "float", "double"):
        return False
    value, form = abs(float(literal)), _FORMATS[type]
    if type == "double" or value in (0, math.inf):
        return True
    lowest = 2 - (1 << form.exponent - 1)
    power = max(math.frexp(value)[1] - 1, lowest)
    return power <= 1 - lowest and math.ldexp(value, form.fraction - power).is_integer()


def _bits_of(literal: str, type: str) -> int | None:
    form, word = _FORMATS[type], literal.lstrip("+-")
    magnitude = None if "n" in word else _magnitude(word)
    bits = _special(word, form) if magnitude is None else form.rounded(magnitude)
    if bits is None:
        return None
    is_negative = literal.startswith("-")
    if type == "x86_fp80":  # it stores the leading one
        exponent, fraction = divmod(bits, 1 << form.fraction)
        return is_negative << 79 | exponent << 64 | bool(exponent) << 63 | fraction
    if type == "ppc_fp128" and magnitude and bits != form.infinity:  # a second double holds what the first misses
        rest = magnitude - Fraction(struct.unpack("<d", bits.to_bytes(8, "little"))[0])
        bits |= (form.rounded(abs(rest)) | form.sign * (bool(rest) and (rest < 0) != is_negative)) << 64
    return bits | form.sign * is_negative


def _special(word: str, form: _Format) -> int | None:
    kind, _, digits = word.rstrip(")").partition("(")
    payload, quiet = int(digits or "0", 16), 1 << form.fraction - 1
    if payload >= quiet or (kind == "snan" and not payload):
        return None
    return form.infinity | payload | (quiet if kind in ("qnan", "nan") else 0)


def _magnitude(word: str) -> Fraction:
    is_hex = word.startswith("0x")
    digits, *exponent = re.split("[pP]" if is_hex else "[eE]", word.removeprefix("0x"))
    power = max(-_LARGEST_EXPONENT, min(int(exponent[0]) if exponent else 0, _LARGEST_EXPONENT))
    whole, _, fraction = digits.partition(".")
    radix = 16 if is_hex else 10
    return Fraction(int(whole + fraction, radix), radix ** len(fraction)) * Fraction(2 if is_hex else 10) ** power


def _widened(bits: int) -> int:
    """A float is written as the double of its value. The hardware's conversion would quiet a signalling NaN."""
    single, double = _FORMATS["float"], _FORMATS["double"]
    if bits & single.infinity == single.infinity:
        payload = bits & (1 << single.fraction) - 1
        return double.sign * bool(bits & single.sign) | double.infinity | payload << double.fraction - single.fraction
    return int.from_bytes(struct.pack("<d", *struct.unpack("<f", bits.to_bytes(4, "little"))), "little")
