"""Why one side has an instruction that the other lacks.

Its node is selected again with the other side's settings. If that gives another instruction, selection made the
difference, and the cause is a check of the pattern or a query that the sides answer differently. If it gives the same,
the other side's DAG cannot have had such a node.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Final

from isel.machine.code import Statement
from isel.support.tuples import NamedTuple
from isel.table.pattern_text import PatternText, describe
from isel.tools.compare.side import Side, Trial

PREDICATE: Final = "predicate"  # a check of its pattern fails on the other side
QUERY: Final = "query"  # the other side answers a query differently, and so gets another instruction or form
FOLDED: Final = "folded"  # on the other side its node is part of another's instruction
SELECTION: Final = "selection"  # the other side selects its node otherwise, by hand-written code or another table
EARLIER: Final = "before-selection"
WRITTEN: Final = "inline-assembly"
UNKNOWN: Final = "unknown"

UNNAMED: Final = "before", "after"


class Reason(NamedTuple):
    kind: str
    text: str
    pattern: PatternText | None = None
    hook: str = ""


class Reasons:
    def __init__(self, before: Side, after: Side) -> None:
        self._sides = before, after
        self._known: dict[Hashable, Reason] = {}

    def of(self, statement: Statement, function: str, side: Side) -> Reason:
        origin = statement.instruction.origin
        if statement.is_inline_assembly:
            return Reason(WRITTEN, "It is inline assembly, which the front end wrote.")
        if origin is None or not origin.covered:
            return Reason(UNKNOWN, "")
        key = side, function, statement.mnemonic, origin.pattern, origin.hook, statement.operation
        if key not in self._known:
            pattern = None if origin.pattern is None else describe(side.session.table, origin.pattern)
            kind, text = self._cause(statement, function, side, origin.covered[0], origin.pattern)
            self._known[key] = Reason(kind, text, pattern, origin.hook)
        return self._known[key]

    def _cause(
        self, statement: Statement, function: str, side: Side, root: tuple[str, str], pattern: int | None
    ) -> tuple[str, str]:
        (other,) = (each for each in self._sides if each is not side)
        block, there = side.blocks[function, statement.block], _where(other)
        tables = [each.session.table for each in self._sides]
        is_shared = pattern is not None and all(pattern < len(table.patterns) for table in tables)
        is_shared = is_shared and len({describe(table, pattern or 0) for table in tables}) == 1
        ours = side.select_alone(block, root, None)
        theirs = other.select_alone(block, root, pattern if is_shared else None)
        if not all(trial.instruction or trial.is_refused for trial in (ours, theirs)):
            return UNKNOWN, "isel cannot run the checks of this table to see what differs."
        if ours.instruction == theirs.instruction:
            if (user := other.absorbing(block, root[0])) and not side.absorbing(block, root[0]):
                return FOLDED, f"{there.capitalize()}, it is part of {user}."
            return EARLIER, self._before_selection(function)
        if row := theirs.objection:
            verb = "requires" if row.subject in ("requires", "the node") else f"wants for {row.subject}"
            return PREDICATE, f"Its pattern {verb} {row.wanted}; {there}, {row.found}."
        trials = (ours, theirs) if side is self._sides[0] else (theirs, ours)
        if answers := self._differing(*trials):
            return QUERY, answers
        return (
            SELECTION,
            f"{there.capitalize()}, that {statement.operation} gets {next(iter(theirs.instruction), 'nothing')}.",
        )

    def _before_selection(self, function: str) -> str:
        text = "LLVM's passes before selection leave other operations."
        codes = [side.codes.get(function) for side in self._sides]
        sizes = [sum(size for size, _ in (code.function.stack or {}).values()) for code in codes if code]
        if len(set(sizes)) < 2:
            return text
        first, second = map(_where, self._sides)
        return f"{text} The function keeps {sizes[0]:,} bytes on the stack {first}, and {sizes[1]:,} {second}."

    def _differing(self, before: Trial, after: Trial) -> str:
        first, second = map(_where, self._sides)
        pairs = {
            name: (old, after.answers[name])
            for name, old in before.answers.items()
            if after.answers.get(name, old) != old
        }
        return " ".join(
            f"{name}() is {str(old).lower()} {first}, and {str(new).lower()} {second}."
            for name, (old, new) in pairs.items()
        )


def _where(side: Side) -> str:
    return side.name if side.name in UNNAMED else f"for {side.name}"
