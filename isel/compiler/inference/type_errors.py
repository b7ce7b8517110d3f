"""Errors about a pattern's types, in words that say what to change."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from isel.compiler.faults import pattern_error
from isel.compiler.inference.nodes import Constraint, Node
from isel.compiler.inference.rules import Contradiction
from isel.compiler.inference.solver import Inference, apply_once
from isel.support.diagnostics import IselError, Note
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape
from isel.table import description as kinds
from isel.tablegen.records import Record

_MAX_LINKS = 4  # of a chain of reasons
_MAX_UNDECIDED = 4


class _Reason(NamedTuple):
    """Why a value has its types: a constraint on `variable`, which `ties` give the same type as the value."""

    variable: int
    step: Constraint | None
    ties: list[Constraint]
    time: int


class _Replay(Inference):
    """The same inference, remembering which constraint made each change, and which one failed."""

    def __init__(self, failed: Inference) -> None:
        failed.forget()
        super().__init__(failed.rules, failed.sources, failed.result)
        self.changes: list[tuple[int, Constraint]] = []
        self.owners = {
            node.variable + result: node
            for node in self.source_side.nodes + self.result_side.nodes
            for result in range(node.symbol.result_count)
        }
        with suppress(Contradiction):
            (self.settle if self.result else self.settle_source)()

    def apply(self, steps: list[Constraint]) -> None:
        for step in steps:
            self.failed = step
            before = {variable: self.types[variable] for variable in step[1:3] if variable >= 0}
            apply_once([step], self.types)
            self.changes += [
                (variable, step) for variable, types in before.items() if self.types[variable] is not types
            ]

    def is_tie(self, step: Constraint) -> bool:
        return step[0] is self.rules.same or step[0] is self.rules.follows

    def reason(self, variable: int, before: int | None = None) -> _Reason:
        ties: list[Constraint] = []
        for time in reversed(range(len(self.changes) if before is None else before)):
            changed, step = self.changes[time]
            if changed == variable:
                if not self.is_tie(step):
                    return _Reason(variable, step, ties, time)
                ties.append(step)
                variable = _other(step, variable)
        return _Reason(variable, None, ties, 0)

    def declarer(self, variable: int) -> Record | None:
        """The class or operand that an instruction of the result declares for the value."""
        for _, first, _, node, origin in self.result_side.steps:
            if first == variable and node is not self.owners[variable]:
                return origin
        return None

    def name(self, variable: int) -> str:
        node = self.owners[variable]
        text = f"${node.binding}" if node.binding else node.spell(1)
        return f"result {variable - node.variable + 1} of {text}" if node.symbol.result_count > 1 else text

    def spell(self, variable: int) -> str:
        return self.universe.spell(self.types[variable])

    def notes(self, reason: _Reason) -> Iterator[Note]:
        """A type that was derived from another value's is followed back to where that one came from."""
        for _ in range(_MAX_LINKS):
            if reason.step is None:
                return
            yield self.demand(reason.step, reason.variable)
            if reason.step[2] < 0:
                return
            reason = self.reason(_other(reason.step, reason.variable), reason.time)

    def demand(self, step: Constraint, variable: int) -> Note:
        rule, first, second, node, origin = step
        wish = rule.demand if variable == first else rule.converse
        claim = f"{self.name(variable)} must be {wish}" + (
            f" {self.name(_other(step, variable))}" if second >= 0 else ""
        )
        symbol = node.symbol
        if origin is None:
            return Note(f"the constant {claim}, and of a type that some register class holds")
        if origin.is_a("ValueType"):
            return Note(f"{claim}, as it is written")
        if origin is symbol.record and not symbol.is_leaf:
            return Note(f"{claim}, as {_role(node, variable)} of '{symbol}'", origin.location)
        if symbol.kind == kinds.INSTRUCTION and symbol.record and not origin.is_a("PatFrags"):
            return Note(
                f"{claim}, as {_role(node, variable)} of '{symbol}', declared {origin.name}", symbol.record.location
            )
        return Note(f"{claim}, by the definition of '{origin.name}'", origin.location)

    def tie_notes(self, ties: list[Constraint]) -> Iterator[Note]:
        for _, first, _, node, origin in ties:
            if origin is not None:
                yield Note(f"'{node.symbol}' requires one type there", origin.location)
            elif node is self.result and self.owners[first] in self.sources:
                yield Note("the result takes the place of the source, so it needs the same type")


def _other(step: Constraint, variable: int) -> int:
    return step[2] if variable == step[1] else step[1]


def _role(node: Node, variable: int) -> str:
    for number, child in enumerate(node.children, 1 - node.symbol.hidden_operands):
        if child.variable == variable and child.symbol.result_count:
            return f"operand {number}"
    return "the result"


def explain_conflict(record: Record, failed: Inference) -> IselError:
    replay = _Replay(failed)
    rule, first, second, node, _ = step = replay.failed
    if replay.is_tie(step):
        message, notes = _explain_tie(replay, step)
    else:
        reason, wish = replay.reason(first), rule.demand
        notes = [replay.demand(step, first), *replay.notes(reason), *replay.tie_notes(reason.ties)]
        if second >= 0:
            wish += f" {replay.name(second)}, which is {replay.spell(second)}"
            notes += replay.notes(replay.reason(second))
        else:
            notes += _conversion(replay, first, replay.types[first].simple, rule.demand)
        message = f"{replay.name(first)} is {replay.spell(first)}, but must be {wish}"
        if not replay.types[first].masks:
            message = f"{replay.name(first)} must be {wish}, but no register class holds such a type"
    return pattern_error(record, message, node.position, dict.fromkeys(notes))


def _explain_tie(replay: _Replay, step: Constraint) -> tuple[str, list[Note]]:
    """In terms of the two values whose types were stated, however many others lie between them."""
    sides = [(replay.reason(variable), variable) for variable in step[1:3]]
    (settled, expected), (odd, found) = sides
    notes = [*replay.notes(odd), *replay.notes(settled), *replay.tie_notes([step, *odd.ties, *settled.ties])]
    name, other = replay.name(odd.variable), replay.name(settled.variable)
    wish = (
        replay.spell(expected) if name == other else f"of the same type as {other}, which is {replay.spell(expected)}"
    )
    subject = expected if step[0] is replay.rules.follows else found
    notes += _conversion(replay, subject, replay.types[found].simple, replay.types[expected].simple)
    return f"{name} is {replay.spell(found)}, but must be {wish}", notes


def _conversion(replay: _Replay, variable: int, has: str, wanted: str) -> Iterator[Note]:
    """What would turn the one type into the other, when each side has just one."""
    source, goal, node = shape(has), shape(wanted), replay.owners[variable]
    if not source.bits or not goal.bits:
        return
    if node in replay.result_side.nodes:
        name, origin = replay.name(variable), replay.declarer(variable)
        if source.bits != goal.bits:
            yield Note(f"to pass it on as {wanted}, convert {name} with an instruction, or through a subregister")
        else:
            holder = origin.name if origin and origin.is_a("RegisterClass") else "<class>"
            yield Note(f"to pass it on as {wanted}, write ({wanted} (COPY_TO_REGCLASS {name}, {holder}))")
    elif source.bits == goal.bits:
        yield Note(f"if the DAG converts it, match that too: ({wanted} (bitconvert {node.spell(1)}))")
    elif (source.lanes, source.is_float) == (goal.lanes, goal.is_float):
        operator = (("trunc", "anyext"), ("fpround", "fpextend"))[source.is_float][goal.bits > source.bits]
        yield Note(f"if the DAG converts it, match that too: ({wanted} ({operator} {node.spell(1)}))")


def explain_undecided(record: Record, inference: Inference) -> IselError:
    """Names the innermost open values: deciding those tends to decide the rest."""
    universe = inference.universe
    open_nodes = inference.undecided(inference.source_side) or inference.undecided(inference.result_side)
    is_open = set(open_nodes)
    innermost = [node for node in open_nodes if is_open.isdisjoint(node.children)]
    innermost.sort(key=lambda node: not node.binding)
    findings = []
    for node in innermost[:_MAX_UNDECIDED]:
        types = next(it for it in inference.types_of(node) if not it.is_concrete)
        findings.append(f"{f'${node.binding}' if node.binding else node.spell(1)} could be {universe.spell(types)}")
    node = innermost[0]
    choices = [
        universe.list_names(next(filter(None, types.masks.values()), universe.legal)) or ["i32"]
        for types in inference.types_of(node)
    ]
    cast = ", ".join(names[0] for names in choices)
    notes = [Note(finding) for finding in dict.fromkeys(findings) if finding != findings[0]]
    notes.append(Note(f"say which with a cast, such as ({cast if len(choices) == 1 else f'[{cast}]'} {node.spell(1)})"))
    return pattern_error(record, f"a type is not decided: {findings[0]}", node.position, notes)
