"""What the passes over patterns share."""

from __future__ import annotations

from isel.compiler.faults import Faults
from isel.compiler.inference.symbol_table import SymbolTable
from isel.compiler.patterns.modes import Modes
from isel.compiler.patterns.terms import Term, Terms
from isel.compiler.target.fields import place_of
from isel.compiler.target.target import Target
from isel.table.description import DroppedPattern
from isel.tablegen.records import Record


class Context:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.dialect = target.dialect
        self.symbols = SymbolTable(target)
        self.terms = Terms(target.universe)
        self.modes = Modes(self.terms, target.universe, target.dialect)
        self.default_operands: dict[Record, tuple[Term, ...]] = {}  # of each OperandWithDefaultOps
        self.faults = Faults()
        self.dropped: list[DroppedPattern] = []

    def drop(self, record: Record, kind: str, reason: str, source: Term | None = None) -> None:
        """Leave out a pattern that is no error, but can never match."""
        text = str(self.terms.describe(source)) if source else ""
        self.dropped.append(DroppedPattern(record.name, place_of(record), kind, reason, text))
