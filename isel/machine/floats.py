"""The bits of float constants. A whole log settles them as it is read; a bare dump has seven digits of each."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING

from isel.dag.floats import float_value, is_rounded, nearest_bits, seven_digits
from isel.dag.nodes import Dag, Node
from isel.machine.model import FloatConstant

if TYPE_CHECKING:
    from isel.ir.module import IrFunction


class FloatConstants:
    """Reads the ConstantFP nodes of one function."""

    def __init__(self, function: IrFunction | None) -> None:
        self._function = function

    def read(self, leaf: Node, dag: Dag) -> FloatConstant:
        """Where the digits leave a choice, a literal of the IR is likeliest. LLVM may have folded it into another."""
        printed, type = leaf.details[1:-1], leaf.type
        bits = nearest_bits(leaf.value, type) if leaf.float_bits is None else leaf.float_bits
        if dag.has_exact_floats or not is_rounded(leaf):
            return FloatConstant(type, bits, True, printed)
        literals = self._literals.get((type, seven_digits(leaf.value)), ())
        return FloatConstant(type, min(literals) if len(literals) == 1 else bits, False, printed)

    @cached_property
    def _literals(self) -> dict[tuple[str, str], set[int]]:
        """The IR's constants and their negations, by type and digits."""
        found: dict[tuple[str, str], set[int]] = {}
        for literal in self._function.body.floats if self._function else ():
            is_nan = math.isnan(float_value(literal, "f64"))
            for double in (literal,) if is_nan else (literal, literal ^ 1 << 63):
                for type, bits in (("f64", double), ("f32", nearest_bits(float_value(double, "f64"), "f32"))):
                    found.setdefault((type, seven_digits(float_value(bits, type))), set()).add(bits)
        return found
