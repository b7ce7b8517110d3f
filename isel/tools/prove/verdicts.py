"""What a proof comes to. This needs no solver."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final

from isel.support.tuples import NamedTuple
from isel.table.pattern_text import PatternText

PROVED: Final = "proved"
REFUTED: Final = "refuted"
UNKNOWN: Final = "unknown"
UNMODELLED: Final = "unmodelled"
VERDICTS: Final = (REFUTED, UNKNOWN, UNMODELLED, PROVED)
SECONDS: Final = 20.0  # for one pattern, by default


class Counterexample(NamedTuple):
    inputs: Mapping[str, str]  # by the names in the pattern
    source: str
    result: str
    settings: Mapping[str, Any]  # the modes and flags that it needs

    @property
    def given(self) -> str:
        parts = [f"{name} = {value}" for name, value in self.inputs.items()]
        parts += (name if value is True else f"{name} = {value}" for name, value in self.settings.items())
        return ", ".join(parts) or "any input"

    def __str__(self) -> str:
        return f"for {self.given} the source is {self.source}, and the result {self.result}"


class Outcome(NamedTuple):
    verdict: str
    reason: str = ""
    counterexample: Counterexample | None = None

    @property
    def rank(self) -> tuple[int, bool]:
        """Of a pattern's forms and cases, the lowest decides."""
        return VERDICTS.index(self.verdict), not self.reason

    def as_json(self) -> dict[str, Any]:
        example = self.counterexample
        return {"verdict": self.verdict, "counterexample": example and example._asdict(), "reason": self.reason}

    @classmethod
    def from_json(cls, entry: Mapping[str, Any]) -> Outcome:
        example = entry["counterexample"]
        return cls(entry["verdict"], entry["reason"], example and Counterexample(**example))


class Proof(NamedTuple):
    pattern: PatternText
    outcome: Outcome
    number: int  # of the form that decided: an index into `table.patterns`
