"""Looks for inputs that make a formula true, by the cheapest way first.

A solver turns a multiplier or a divider into gates, and can take hours to see that two of them agree. But a right
pattern nearly always has the same operation on both sides, and a wrong one nearly always fails on simple values.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

import z3

from isel.meanings import bits, floats
from isel.meanings.case import MAX_VALUES, Budget
from isel.meanings.registry import Term
from isel.support.valuetypes import shape
from isel.tools.prove.evaluate import Input

_COMMUTATIVE = (z3.Z3_OP_BMUL, z3.Z3_OP_FPA_ADD, z3.Z3_OP_FPA_MUL, z3.Z3_OP_FPA_FMA)
_COSTLY = {
    *_COMMUTATIVE,
    *(z3.Z3_OP_BUDIV, z3.Z3_OP_BSDIV, z3.Z3_OP_BUREM, z3.Z3_OP_BSREM),
    *(z3.Z3_OP_FPA_SUB, z3.Z3_OP_FPA_DIV, z3.Z3_OP_FPA_SQRT, z3.Z3_OP_FPA_ROUND_TO_INTEGRAL),
    *(z3.Z3_OP_FPA_TO_SBV, z3.Z3_OP_FPA_TO_UBV),
}
_INTEGERS = (1, 0, -1, 2, 3, 7, 33, 65, 100, 128, 255, 256, -2, -100, 0x12345678, 1 << 31, 0x0123456789ABCDEF)
_FLOATS = (1.0, -1.0, 0.0, 3.0, 0.5, 2.5, -1.5, 0.1, 1000.25, -0.0, float("inf"), float("nan"))
_SIMPLEST, _RANDOM = 9, 24  # how many samples of each kind
_SAMPLE_SECONDS = 0.5


def subterms(term: Term) -> Iterator[Term]:
    """Each once. A quantifier's body is left out."""
    seen, pending = set(), [term]
    while pending:
        term = pending.pop()
        if term.get_id() not in seen and not z3.is_quantifier(term):
            seen.add(term.get_id())
            yield term
            pending += term.children()


def solve(facts: Sequence[Term], goal: Term, inputs: Sequence[Input], budget: Budget) -> z3.ModelRef | None:
    """None if there are no such inputs."""
    if z3.is_false(z3.simplify(goal)):
        return None
    formula = z3.And(*facts, goal)
    answer, _ = _check(_without_costly_operations(formula), budget, budget.left / 3)
    if answer == z3.unsat:
        return None
    for values in _samples(inputs):
        answer, model = _check_with(formula, values, budget, _SAMPLE_SECONDS)
        if answer == z3.sat:
            return model
    for values in _values_of_immediate(facts, inputs, budget):
        answer, model = _check_with(formula, values, budget, budget.left)
        if answer == z3.unknown:
            raise budget.exhausted()
        if answer == z3.sat:
            return model
    return None


def _check(formula: Term, budget: Budget, seconds: float) -> tuple[z3.CheckSatResult, z3.ModelRef | None]:
    solver = z3.Solver()
    solver.add(formula)
    answer = budget.check(solver, seconds)
    return answer, solver.model() if answer == z3.sat else None


def _check_with(
    formula: Term, values: Sequence[tuple[Term, Term]], budget: Budget, seconds: float
) -> tuple[z3.CheckSatResult, z3.ModelRef | None]:
    rest = z3.simplify(z3.substitute(formula, *values))
    if z3.is_false(rest):
        return z3.unsat, None
    return _check(z3.And(rest, *(variable == value for variable, value in values)), budget, seconds)


def _without_costly_operations(formula: Term) -> Term:
    """Each becomes a variable, of which only a little is known. If this has no solution, nor has the formula."""
    costly = [term for term in subterms(formula) if term.decl().kind() in _COSTLY and not _is_scaling(term)]
    known = [fact for term in costly for fact in _bounds(term)]
    known += (fact for a, b in combinations(costly, 2) if a.decl().eq(b.decl()) for fact in _agreements(a, b))
    variables = [(term, z3.Const(f"costly {number}", term.sort())) for number, term in enumerate(costly)]
    return z3.substitute(z3.And(formula, *known), *variables)


def _is_scaling(term: Term) -> bool:
    return z3.is_bv(term) and any(map(z3.is_bv_value, term.children()))


def _bounds(term: Term) -> Iterator[Term]:
    kind = term.decl().kind()
    if kind == z3.Z3_OP_BUDIV:
        yield z3.Or(term.arg(1) == 0, z3.ULE(term, term.arg(0)))
    elif kind == z3.Z3_OP_BUREM:
        yield z3.Or(term.arg(1) == 0, z3.ULT(term, term.arg(1)))
    elif kind == z3.Z3_OP_BSREM:
        yield z3.Or(term.arg(1) == 0, z3.ULT(bits.magnitude(term), bits.magnitude(term.arg(1))))


def _agreements(a: Term, b: Term) -> Iterator[Term]:
    def given(operands: Sequence[Term], result: Term) -> Term:
        return z3.Implies(
            z3.And([own == other for own, other in zip(a.children(), operands, strict=True)]), a == result
        )

    kind, operands = a.decl().kind(), b.children()
    yield given(operands, b)
    first = int(z3.is_fp(a))  # after the rounding mode
    if kind in _COMMUTATIVE:
        yield given([*operands[:first], operands[first + 1], operands[first], *operands[first + 2 :]], b)
    if kind in (z3.Z3_OP_FPA_MUL, z3.Z3_OP_FPA_DIV) and operands[0].eq(floats.NEAREST):
        yield given([operands[0], z3.fpNeg(operands[1]), operands[2]], z3.fpNeg(b))


def _samples(inputs: Sequence[Input]) -> Iterator[list[tuple[Term, Term]]]:
    """The simplest first, so that a counterexample is easy to read."""
    nodes = [it.node for it in inputs if it.is_free]
    pools = [[(node.value, value) for value in _simple_values(node.type)] for node in nodes]
    if pools:
        yield from map(list, islice(product(*(pool[:3] for pool in pools)), _SIMPLEST))
        generator = random.Random(0)
        yield from ([generator.choice(pool) for pool in pools] for _ in range(_RANDOM))


def _simple_values(type: str) -> list[Term]:
    if not shape(type).is_float:
        return [z3.BitVecVal(value, shape(type).bits) for value in _INTEGERS]
    values = (z3.FPVal(value, floats.sort(type)) for value in _FLOATS)
    return [z3.simplify(floats.to_bits(value, lambda size: z3.BitVecVal(0, size))) for value in values]


def _values_of_immediate(
    facts: Sequence[Term], inputs: Sequence[Input], budget: Budget
) -> Sequence[list[tuple[Term, Term]]]:
    """Each value of an immediate that has few, such as a factor that is a power of two. Else one that fixes nothing."""
    for variable in (it.node.value for it in inputs if it.node.is_constant and not it.is_free):
        solver, values = z3.SimpleSolver(), list[Term]()
        solver.add(*facts)
        while len(values) <= MAX_VALUES and (answer := budget.check(solver, budget.left / 4)) == z3.sat:
            values.append(solver.model().eval(variable, model_completion=True))
            solver.add(variable != values[-1])
        if answer == z3.unsat:
            return [[(variable, value)] for value in sorted(values, key=lambda value: value.as_long())]
    return [[]]
