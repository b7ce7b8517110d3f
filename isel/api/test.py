"""`isel test`: dumps or IR that must select the instructions in their comments."""

from __future__ import annotations

from isel.api.observer import Observer, Unselected
from isel.api.select import select
from isel.session.input import text_input
from isel.session.request import Request
from isel.support.diagnostics import Reporter
from isel.support.tuples import NamedTuple
from isel.tools.expectations.files import Expectations, normal


class Tested(NamedTuple):
    file: Expectations
    selected: list[str]
    failures: list[Unselected]
    patterns: set[int]  # those that won

    @property
    def passes(self) -> bool:
        """A file that expects nothing tests nothing, and fails."""
        return not self.failures and bool(self.selected) and self.selected == self.file.expected


def run_test(file: Expectations, request: Request, reporter: Reporter) -> Tested:
    failures: list[Unselected] = []
    lines = list(select(text_input(file.name, [file.text]), request, Observer(reporter, failures.append)).assembly())
    # The statements after an instruction's first are lines of their own, which end where the indentation does.
    selected, is_inside = [], False
    for text, instruction in lines:
        is_inside = instruction is not None or (is_inside and text[:1].isspace())
        selected += [normal(text)] if is_inside and text.strip() else []
    origins = (line.instruction.origin for line in lines if line.instruction and line.instruction.origin)
    return Tested(file, selected, failures, {origin.pattern for origin in origins if origin.pattern is not None})
