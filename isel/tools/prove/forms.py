"""One entry of a table, as the prover reads it.

The source comes from the pattern, which has every type. The predicates and the result come from the table's steps:
those are what runs, and only they have the operands that an instruction takes by default.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, POINTER, shape
from isel.table.description import INTEGER, OPERATOR, ComplexPattern, Instruction, Transform, Tree
from isel.table.model import Table
from isel.table.modes import types_by_mode
from isel.table.pattern_text import intrinsic_name
from isel.table.rules import Path, rule_at
from isel.table.steps import Op, Step

_SCALAR_FLOATS = ("f16", "bf16", "f32", "f64", "f128")


class Predicate(NamedTuple):
    name: str
    code: str
    path: Path
    operands: tuple[Path | None, ...]


class Action(NamedTuple):
    """A step that builds, with what it refers to."""

    op: Op
    slot: int  # the first that it fills
    operands: tuple[int, ...]  # slots
    types: tuple[str, ...]
    value: int = 0
    symbol: str = ""
    instruction: Instruction | None = None
    transform: Transform | None = None


class Form(NamedTuple):
    """All that a verdict depends on, beside the meanings."""

    source: Tree  # with operators named by their opcodes, and intrinsics as in IR
    condition: str
    predicates: tuple[Predicate, ...]
    complex_patterns: tuple[tuple[Path, ComplexPattern, int], ...]  # each with the first slot that it fills
    slots: tuple[Path | None, ...]
    actions: tuple[Action, ...]


class Forms:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._operators = {operator.name: operator for operator in table.operators}

    @cached_property
    def _offsets(self) -> dict[int, int]:
        return dict(zip(self._table.finish_patterns, self._table.finish_offsets, strict=True))

    def beyond_scalars(self, pattern: int) -> str:
        """What the source has that no meaning can describe, or nothing."""
        parts = list(_walk(self._table.patterns[pattern].source))
        for part in parts:
            if part.kind == OPERATOR and "SDNPHasChain" in self._operators[part.name].properties:
                return "memory and other side effects"
        for type in (name for part in parts for each in part.types for name in types_by_mode(each).values()):
            if shape(type).is_vector:
                return "vectors"
            if not (shape(type).is_integer or type in (CHAIN, POINTER, *_SCALAR_FLOATS)):
                return f"the type {type}"
        return ""

    def form(self, pattern: int) -> Form | None:
        """None for a pattern that repeats another, and so has no steps of its own."""
        table = self._table
        rule = rule_at(table, self._offsets[pattern]) if pattern in self._offsets else None
        if rule is None:
            return None
        predicates, complex_patterns = [], []
        for check in rule.checks:
            if check.op in (Op.CHECK_PREDICATE, Op.CHECK_PREDICATE_WITH_OPERANDS):
                fragments = table.node_predicates if check.op is Op.CHECK_PREDICATE else table.operand_predicates
                fragment = fragments[int(check.wanted)]
                predicates.append(Predicate(fragment.name, fragment.code, check.path, check.others))
            elif check.op is Op.CHECK_COMPLEX_PAT:
                complex_patterns.append((check.path, table.complex_patterns[int(check.wanted)], check.step.recorded))
        info = table.patterns[pattern]
        actions = tuple(map(self._action, rule.actions))
        source = self._with_opcodes(info.source)
        return Form(source, info.condition, tuple(predicates), tuple(complex_patterns), rule.slots, actions)

    def _action(self, step: Step) -> Action:
        action = Action(step.op, step.recorded, step.slots, step.types)
        if step.op is Op.EMIT_NODE_XFORM:
            return action._replace(transform=self._table.transforms[step.value])
        if step.op in (Op.EMIT_NODE, Op.MORPH_NODE_TO):
            name = step.symbol.rpartition("::")[2]
            return action._replace(instruction=self._table.instruction(step.symbol) or Instruction(name, step.symbol))
        return action._replace(value=step.value, symbol=step.symbol)

    def _with_opcodes(self, tree: Tree) -> Tree:
        children = tuple(map(self._with_opcodes, tree.children))
        name = self._operators[tree.name].symbol if tree.kind == OPERATOR else tree.name
        if name == "ISD::INTRINSIC_WO_CHAIN" and children and children[0].kind == INTEGER:
            name = intrinsic_name(self._table, int(children[0].name))
        return tree._replace(name=name, children=children)


def _walk(tree: Tree) -> Iterator[Tree]:
    yield tree
    for child in tree.children:
        yield from _walk(child)
