"""Float constants as bits and as text. LLVM prints an f32 or f64 in a DAG to seven digits, which loses bits."""

from __future__ import annotations

import math
import re
import struct

from isel.dag.nodes import FLOAT_CONSTANTS, Node

_FORMATS = {"f16": ">e", "f32": ">f", "f64": ">d"}


def float_value(bits: int, type: str) -> float:
    layout = _FORMATS[type]
    value: float = struct.unpack(layout, bits.to_bytes(struct.calcsize(layout)))[0]
    return value


def nearest_bits(value: float, type: str) -> int:
    layout = _FORMATS.get(type, ">f")
    try:
        packed = struct.pack(layout, value)
    except OverflowError:
        packed = struct.pack(layout, math.copysign(math.inf, value))
    return int.from_bytes(packed[:2] if type == "bf16" else packed)


def seven_digits(value: float) -> str:
    return "nan" if math.isnan(value) else f"{value:e}"


def is_rounded(leaf: Node) -> bool:
    """Whether the text of a node could stand for several constants."""
    if leaf.opcode not in FLOAT_CONSTANTS or leaf.type not in ("f32", "f64") or not _has_seven_digits(leaf.details):
        return False
    if math.isnan(leaf.value):
        return True
    bits = nearest_bits(leaf.value, leaf.type)
    value = float_value(bits, leaf.type)
    if value == 0 or math.isinf(value):
        return False
    return any(seven_digits(float_value(bits + step, leaf.type)) == seven_digits(value) for step in (-1, 1))


def exact_details(bits: int, type: str) -> str:
    """As LLVM prints the constant if it is the nearest to those digits, and otherwise with all that it needs."""
    value = float_value(bits, type)
    if nearest_bits(float(seven_digits(value)), type) == bits:
        return f"<{seven_digits(value)}>"
    if math.isnan(value):
        return f"<APFloat({bits})>"
    longer = (f"{value:.{places}e}" for places in range(7, 17))
    return f"<{next(text for text in longer if nearest_bits(float(text), type) == bits)}>"


def _has_seven_digits(details: str) -> bool:
    return re.fullmatch(r"<-?(?:\d\.\d{6}e[-+]\d+|nan)>", details, re.I) is not None
