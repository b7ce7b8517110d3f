"""Fields that a class computes from its other fields alone, as `bits<2> SizeBits = Size.Value`.

Every def of the class has the same term there, and most have the same inputs, so each result is worked out once. X86
has ten such fields in each of 22,000 instructions.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import TypeAlias

from isel.support.tuples import NamedTuple
from isel.tablegen.eval.bits import BitOf, BitsTerm
from isel.tablegen.eval.casts import Cast
from isel.tablegen.eval.limits import LARGE
from isel.tablegen.eval.operators.operations import If, Operation
from isel.tablegen.eval.prototypes import Prototype, is_held_as_it_is
from isel.tablegen.eval.resolvers import FIELD, UNRESOLVED, Resolver, Term, Variable
from isel.tablegen.eval.terms import Concatenation, FieldAccess
from isel.tablegen.schema import Schema
from isel.tablegen.types import BIT, INT, BitsType, RecordType
from isel.tablegen.values import Bits, Value

_PURE = (BitOf, BitsTerm, Concatenation, FieldAccess, If, Operation)  # these make no def and look for none
_MAX_TERMS = 1000
_HANDFUL = 6


class _Formula:
    def __init__(self, term: Term, inputs: list[Variable]) -> None:
        self.term = term
        self.inputs = inputs
        self.results: dict[object, Value] = {}  # by the values of the inputs

    def work_out(self, inputs: Value, resolver: Resolver) -> Value:
        value = self.term.resolve(resolver)
        if not isinstance(value, Term):
            self.results[inputs] = value
        return value


class _WideFormula(_Formula):
    """Bits from many fields, as `TSFlags`. Few defs agree in all of those, but most do in any handful."""

    term: BitsTerm

    def __init__(self, term: BitsTerm, inputs: list[Variable]) -> None:
        super().__init__(term, inputs)
        self._parts = []
        for start in range(0, len(term.runs), _HANDFUL):
            part = BitsTerm(term.width, term.value, term.unset, term.runs[start : start + _HANDFUL])
            own = _inputs(part)
            self._parts.append((_Formula(part, own), itemgetter(*map(inputs.index, own))))

    def work_out(self, inputs: Value, resolver: Resolver) -> Value:
        value = 0
        for part, take in self._parts:
            bits = part.results.get(own := take(inputs)) or part.work_out(own, resolver)
            if bits.__class__ is not Bits:
                return self.term
            value |= bits.value
        return Bits(self.term.width, value, self.term.unset)


_Step: TypeAlias = tuple[int, _Formula, Callable[[list[Value]], Value]]  # a slot, and what takes its inputs


class _Plan(NamedTuple):
    steps: list[_Step]
    other_slots: list[int]


class Formulas:
    def __init__(self) -> None:
        self._by_term: dict[Term, _Formula] = {}
        self._plans: dict[object, _Plan] = {}

    def learn(self, prototype: Prototype) -> None:
        """From a class that is complete."""
        for slot in prototype.unresolved:
            term = prototype.values[slot]
            if term.needs == FIELD | UNRESOLVED and term not in self._by_term and (inputs := _inputs(term)):
                self._by_term[term] = (_WideFormula if _is_wide(term, inputs) else _Formula)(term, inputs)

    def forget_defs(self) -> None:
        """Results and plans would keep those of an earlier evaluation alive."""
        self._plans.clear()
        self._by_term = {term: type(it)(term, it.inputs) for term, it in self._by_term.items()}

    def apply(self, prototype: Prototype, resolver: Resolver) -> list[int]:
        """Settle such fields of a def, and return the slots that still hold terms."""
        values, schema, slots = prototype.values, prototype.schema, prototype.unresolved
        formulas = [self._by_term.get(values[slot]) for slot in slots]
        if not any(formulas):
            return slots
        kind = schema.layout, *slots, *formulas
        if kind not in self._plans:
            self._plans[kind] = _plan(dict(zip(slots, formulas, strict=True)), schema)
        steps, other_slots = self._plans[kind]
        for slot, formula, take in steps:
            value = formula.results.get(inputs := take(values))
            if value is None:
                value = formula.work_out(inputs, resolver)
                if not is_held_as_it_is(value, schema.types[slot]):  # as `Inst`, which names unset operands
                    del self._by_term[formula.term]
                    other_slots = [slot for slot in slots if isinstance(values[slot], Term)]
                    break
            values[slot] = value
        if len(resolver) > LARGE:
            resolver.context.budget.spend(len(resolver) >> 2)
        return other_slots


def _plan(unresolved: dict[int, _Formula | None], schema: Schema) -> _Plan:
    """Each formula comes after those that it reads. One that reads any other term is left out."""
    steps: list[_Step] = []

    def add(slot: int) -> bool:
        formula, unresolved[slot] = unresolved[slot], None
        if formula is None or not all(_is_declared_as(it, schema) for it in formula.inputs):
            return False
        inputs = [schema.index[it.name] for it in formula.inputs]
        if not all(it not in unresolved or add(it) for it in inputs):
            return False
        del unresolved[slot]
        steps.append((slot, formula, itemgetter(*inputs)))
        return True

    for slot in list(unresolved):
        if slot in unresolved:
            add(slot)
    return _Plan(steps, list(unresolved))


def _is_declared_as(field: Variable, schema: Schema) -> bool:
    """An earlier parent may have given it another type."""
    return field.name in schema.index and schema.types[schema.index[field.name]] is field.type


def _is_wide(term: Term, inputs: list[Variable]) -> bool:
    return isinstance(term, BitsTerm) and len(inputs) > _HANDFUL and all(run[2].needs & FIELD for run in term.runs)


def _inputs(term: Term) -> list[Variable]:
    """None at all, unless they decide its value, and are of types whose equal values cannot be told apart."""
    inputs: set[Variable] = set()
    terms = [term]
    for part in terms:
        if isinstance(part, Variable) and (part.type in (BIT, INT) or isinstance(part.type, (BitsType, RecordType))):
            inputs.add(part)
        elif len(terms) < _MAX_TERMS and (
            isinstance(part, _PURE) or (isinstance(part, Cast) and not isinstance(part.type, RecordType))
        ):
            terms += [it for it in part.parts() if isinstance(it, Term)]
        else:
            return []
    return list(inputs)
