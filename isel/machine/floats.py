"""The bits of float constants, which a dump prints to seven digits."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from isel.dag.nodes import Dag, Node
from isel.machine.model import FloatConstant
from isel.select.settings import Settings
from isel.support.valuetypes import shape

if TYPE_CHECKING:
    from isel.ir.floats import FloatWork
    from isel.ir.module import IrFunction

_FORMATS = {"f16": ">e", "f32": ">f", "f64": ">d"}


def float_value(bits: int, type: str) -> float:
    layout = _FORMATS[type]
    value: float = struct.unpack(layout, bits.to_bytes(struct.calcsize(layout)))[0]
    return value


def _nearest(value: float, type: str) -> int:
    layout = _FORMATS.get(type, ">f")
    try:
        packed = struct.pack(layout, value)
    except OverflowError:
        packed = struct.pack(layout, math.copysign(math.inf, value))
    return int.from_bytes(packed[:2] if type == "bf16" else packed)


def _digits(value: float) -> str:
    return "nan" if math.isnan(value) else f"{value:e}"


def _has_own_digits(bits: int, type: str) -> bool:
    """Whether the values on either side print differently."""
    value = float_value(bits, type)
    if math.isnan(value):
        return False
    if value == 0 or math.isinf(value):
        return True
    return all(_digits(float_value(bits + step, type)) != _digits(value) for step in (-1, 1))


class FloatConstants:
    """Reads the ConstantFP nodes of one function, whose selected blocks are `dags`."""

    def __init__(self, function: IrFunction | None, dags: Sequence[Dag], settings: Settings) -> None:
        self._function = function
        self._dags = dags
        self._is_unsafe_math = "enable-unsafe-fp-math" in settings.options

    def read(self, node: Node) -> FloatConstant:
        printed, type = node.details[1:-1], node.type
        if node.float_bits is not None:
            return FloatConstant(type, node.float_bits, True, printed)
        bits = _nearest(node.value, type)
        is_typed_by_hand = not re.fullmatch(r"-?(?:\d\.\d{6}e[-+]\d+|nan)", printed, re.I)
        if type not in ("f32", "f64") or is_typed_by_hand or _has_own_digits(bits, type):
            return FloatConstant(type, bits, True, printed)
        if any(dag.has_exact_floats and dag.leaves.get(node.label) is node for dag in self._dags):
            return FloatConstant(type, bits, True, printed)
        key = type, _digits(node.value)
        candidates = self._literals.get(key, ())
        if len(candidates) != 1:
            return FloatConstant(type, bits, False, printed)
        is_exact = self._has_only_literals and not (math.isnan(node.value) and self._work.changes_signs)
        return FloatConstant(type, min(candidates), is_exact, printed)

    @cached_property
    def _literals(self) -> dict[tuple[str, str], set[int]]:
        """The IR's constants by type and digits. Negating, widening and narrowing them leave no trace to count."""
        if self._function is None:
            return {}
        body = self._function.body
        halves = (
            float_value(bits, "f16") if kind == "H" else float_value(bits << 16, "f32")
            for kind, bits in body.short_floats
        )
        found: dict[tuple[str, str], set[int]] = {}
        for literal in body.floats.union(_nearest(value, "f64") for value in halves):
            is_nan = math.isnan(float_value(literal, "f64"))
            for double in (literal,) if is_nan else (literal, literal ^ 1 << 63):
                for type, bits in (("f64", double), ("f32", _nearest(float_value(double, "f64"), "f32"))):
                    found.setdefault((type, _digits(float_value(bits, type))), set()).add(bits)
        return found

    @cached_property
    def _work(self) -> FloatWork:
        from isel.ir.floats import FloatWork

        assert self._function is not None
        return FloatWork(self._function, self._is_unsafe_math)

    @cached_property
    def _has_only_literals(self) -> bool:
        return not self._work.may_make_constants(operation for dag in self._dags for operation in _operations(dag))


def _operations(dag: Dag) -> Iterable[tuple[str, int]]:
    """The name and the lanes of each node that the block had before selection."""
    found: dict[str, tuple[str, int]] = {}
    for node in dag.live_nodes():
        covered = node.origin.covered if node.origin else [(node.id, node.name)]
        for position, (id, name) in enumerate(covered):
            found[id] = name, (shape(node.type).lanes if not position else 0) or 1
    return found.values()
