"""The verdict on one form of a pattern."""

from __future__ import annotations

import struct
from collections.abc import Sequence

import z3

from isel.meanings.case import Budget, Case, GaveUpError, UnmodelledError, cases
from isel.meanings.operation import Node
from isel.meanings.registry import Meanings
from isel.support.valuetypes import shape, sign_extend
from isel.table.description import HwMode
from isel.tools.prove.code import Code
from isel.tools.prove.evaluate import Evaluation, Sides
from isel.tools.prove.folds import folds
from isel.tools.prove.forms import Form
from isel.tools.prove.refinement import is_wrong, licences
from isel.tools.prove.solve import solve
from isel.tools.prove.verdicts import PROVED, REFUTED, UNKNOWN, UNMODELLED, Counterexample, Outcome

_FLOAT_CODES = {"f16": ">e", "f32": ">f", "f64": ">d"}
_LARGEST_IN_DECIMAL = 9999


class Judge:
    def __init__(self, meanings: Meanings, modes: Sequence[HwMode]) -> None:
        self._meanings = meanings
        self._modes = modes
        self._code = Code()
        self.used_own_meanings = False  # for the last form

    def judge(self, form: Form, budget: Budget) -> Outcome | None:
        """None if no node passes its predicates."""
        self.used_own_meanings = False
        outcomes = []
        try:
            for outcome in cases(self._meanings, budget, lambda case: self._judge_case(form, case)):
                if outcome.verdict == REFUTED:
                    return outcome
                outcomes.append(outcome)
        except GaveUpError as limit:
            outcomes.append(Outcome(UNKNOWN, str(limit)))
        return min(outcomes, key=lambda outcome: outcome.rank, default=None)

    def _judge_case(self, form: Form, case: Case) -> Outcome:
        try:
            return _verdict(Evaluation(form, self._modes, self._code, case).sides())
        except UnmodelledError as missing:
            return Outcome(UNMODELLED, str(missing))
        finally:
            self.used_own_meanings |= case.uses_own_meanings


def _verdict(sides: Sides) -> Outcome:
    case, wrong = sides.case, is_wrong(sides)
    model = solve(case.facts, wrong, sides.inputs, case.budget)
    if model is None:
        trusted = ", ".join(f"{name}()" for name in sorted(case.trusted))
        return Outcome(PROVED, trusted and f"given the meaning of {trusted}")
    guarantees = [*case.guarantees, *folds(sides.source)]
    if broken := [it.text for it in guarantees if not z3.is_true(model.eval(it.holds, model_completion=True))]:
        example = _counterexample(sides, model)
        model = solve([*case.facts, *(it.holds for it in guarantees)], wrong, sides.inputs, case.budget)
        if model is None:
            return Outcome(UNKNOWN, f"it is right only because {broken[0]}: {example}")
    example = _counterexample(sides, model)
    if doubts := [*case.doubts, *licences(sides)]:
        return Outcome(UNKNOWN, f"{example}, but {doubts[0]}")
    return Outcome(REFUTED, str(example), example)


def _counterexample(sides: Sides, model: z3.ModelRef) -> Counterexample:
    def number(term: z3.ExprRef) -> int:
        return int(model.eval(term, model_completion=True).as_long())

    def shown(node: Node, type: str = "") -> str:
        return value_text(number(node.value), type or node.type)

    case, source, result = sides.case, sides.source, sides.result
    inputs = {it.name: shown(it.node) for it in sides.inputs}
    wanted, got = shown(source), shown(result, source.type)
    if source.carry is not None:
        inputs["carry"] = str(number(z3.BitVec("carry", 1)))
        wanted += f" with carry {number(source.carry)}"
        got += " with no carry" if result.carry is None else f" with carry {number(result.carry)}"
    faults = [it.text for it in case.requirements if z3.is_false(model.eval(it.holds, model_completion=True))]
    settings = {name: value for name, value in case.settings.items() if value is not False}
    return Counterexample(inputs, wanted, f"invalid: {faults[0]}" if faults else got, settings)


def value_text(value: int, type: str) -> str:
    size = shape(type).bits
    if type == "i1":
        return "true" if value else "false"
    if type == "bf16":
        return value_text(value << 16, "f32")
    if type in _FLOAT_CODES:
        return repr(struct.unpack(_FLOAT_CODES[type], value.to_bytes(size // 8))[0])
    signed = sign_extend(value, size)
    return str(signed) if abs(signed) <= _LARGEST_IN_DECIMAL and shape(type).is_integer else f"{value:#x}"
