"""All the meanings that are the same for every target: those of the files beside this one, and comparisons."""

from __future__ import annotations

from typing import Final

import z3

from isel.meanings import bits, float_nodes, floats, integer_nodes
from isel.meanings.operation import Operation
from isel.meanings.registry import Meanings, Term

meanings = Meanings(integer_nodes.meanings, float_nodes.meanings)

_RELATIONS = ("EQ", "NE", "LT", "LE", "GT", "GE")
INTEGER_CONDITIONS: Final = (*(f"SET{name}" for name in _RELATIONS), *(f"SETU{name}" for name in _RELATIONS[2:]))
FLOAT_CONDITIONS: Final = (*(f"SET{nan}{name}" for nan in ("O", "U", "") for name in _RELATIONS), "SETO", "SETUO")
# The operands of which a node passes on only the one that it picks, poison and all.
ARMS: Final = {"ISD::SELECT": (1, 2), "ISD::SELECT_CC": (2, 3)}


def holds(op: Operation, a: Term, b: Term, condition: str) -> Term:
    """On integers, `U` means unsigned. On floats it means true for a NaN, `O` false, and neither that any will do."""
    name = condition.removeprefix("SET").lower()
    prefix, relation = name[:-2], name[-2:]
    if not z3.is_fp(a):
        op.assume(condition in INTEGER_CONDITIONS)
        return bits.compare(relation, a, b, is_signed=not prefix)
    a, b = float_nodes.maybe_flushed(op, op.node.operands[0].type, (a, b))
    has_nan = floats.unordered(a, b)
    if name in ("o", "uo"):
        return has_nan if name == "uo" else z3.Not(has_nan)
    return z3.If(has_nan, prefix == "u" if prefix else op.unspecified(0), floats.compare(relation, a, b))


meanings.node("ISD::SETCC")(lambda op, a, b, condition: op.boolean(holds(op, a, b, condition)))
meanings.node("ISD::SELECT_CC")(lambda op, a, b, yes, no, condition: z3.If(holds(op, a, b, condition), yes, no))


@meanings.node("ISD::SELECT")
def select(op: Operation, condition: Term, yes: Term, no: Term) -> Term:
    op.assume(z3.Or(condition == 0, condition == op.true(condition.size())))
    return z3.If(condition != 0, yes, no)


for _option in ("NoNaNsFPMath", "NoInfsFPMath", "NoSignedZerosFPMath", "UnsafeFPMath"):
    meanings.function(_option)(lambda op, option=_option: op.setting(option))


@meanings.function("checkFeatures")
def has_features(op: Operation, features: str) -> bool:
    return all(op.setting(f"+{flag[1:]}") == (flag[0] == "+") for flag in features.split(",") if flag)


@meanings.function("isOrEquivalentToAdd", "orDisjoint")
def is_disjoint(op: Operation, node: Term) -> bool:
    """LLVM may fail to see that the operands share no bits, so a no says nothing."""
    first, second = (operand.value for operand in node.operands)
    return op.case.choose(lambda: (True, False)) and op.case.decide(first & second == 0)
