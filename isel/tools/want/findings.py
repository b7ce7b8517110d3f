"""Finds where a wanted instruction could have been, says what stopped it there, and offers the fixes that work."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any

from isel.machine.code import Statement
from isel.machine.sources import line_of
from isel.support.tuples import NamedTuple
from isel.targets.wants import Obstacle, Remedy, Site
from isel.tools.want.trials import Experiment


class Fix(NamedTuple):
    """Changes that are needed together."""

    remedies: tuple[Remedy, ...]
    gain: Counter[str] | None  # the wanted instructions that real LLVM then adds; None if it was not asked

    def document(self) -> dict[str, Any]:
        return {
            "summary": " ".join(remedy.summary for remedy in self.remedies),
            "llc": self.flags("llc"),
            "clang": self.flags("clang"),
            "tried": self.gain is not None,
            "gain": dict(self.gain or {}),
        }

    def flags(self, tool: str) -> str:
        return " ".join(dict.fromkeys(filter(None, (getattr(remedy, tool) for remedy in self.remedies))))


class Finding(NamedTuple):
    """The sites of one function that have the same obstacles."""

    function: str
    sites: tuple[Site, ...]
    causes: tuple[str, ...]
    fixes: tuple[Fix, ...]  # any one will do
    has_resisted: bool = False  # remedies were tried, and LLVM still did not use the instruction

    @property
    def statements(self) -> list[Statement]:
        return list(dict.fromkeys(statement for site in self.sites for statement in site.statements))

    def document(self) -> dict[str, Any]:
        def site_document(site: Site) -> dict[str, Any]:
            return {
                "lines": lines_of(site.statements),
                "block": site.statements[-1].block,
                "nodes": [each.instruction.node for each in site.statements],
                "instructions": [each.mnemonic for each in site.statements],
            }

        return {
            "function": self.function,
            "sites": list(map(site_document, self.sites)),
            "causes": list(self.causes),
            "resisted": self.has_resisted,
            "fixes": [fix.document() for fix in self.fixes],
        }


def lines_of(statements: Iterable[Statement]) -> list[str]:
    """`k.cu:12`, each once and in order."""
    lines = {line for statement in statements if (line := line_of(statement.instruction.source))}
    return [f"{file}:{number}" for file, number in sorted(lines)]


def findings_in(function: str, sites: Iterable[Site], experiment: Experiment | None) -> Iterator[Finding]:
    groups: dict[tuple[str, ...], list[Site]] = {}
    for site in sites:
        groups.setdefault(tuple(obstacle.cause for obstacle in site.obstacles), []).append(site)
    for causes, alike in groups.items():
        obstacles = alike[0].obstacles
        finding = Finding(function, tuple(alike), causes, ())
        can_be_tried = all(obstacle.remedies and obstacle.remedies[0].can_be_tried for obstacle in obstacles)
        if experiment is not None and obstacles and can_be_tried:
            yield _tried(finding, obstacles, experiment)
        elif all(obstacle.remedies for obstacle in obstacles):
            yield finding._replace(fixes=tuple(Fix(remedies, None) for remedies in _choices(obstacles)))
        else:
            yield finding


def _tried(finding: Finding, obstacles: Sequence[Obstacle], experiment: Experiment) -> Finding:
    """The fewest obstacles whose removal is enough are the causes."""
    lines = {place.line for statement in finding.statements for place in statement.places[:1]}
    for count in range(1, len(obstacles) + 1):
        for chosen in combinations(obstacles, count):
            fixes = [Fix(remedies, experiment.gain(remedies, lines)) for remedies in _choices(chosen)]
            if working := tuple(fix for fix in fixes if fix.gain):
                return finding._replace(causes=tuple(obstacle.cause for obstacle in chosen), fixes=working)
    return finding._replace(has_resisted=True)


def _choices(obstacles: Sequence[Obstacle]) -> list[tuple[Remedy, ...]]:
    """The first remedy of each, then the second of each that has one."""
    most = max((len(obstacle.remedies) for obstacle in obstacles), default=0)
    return [tuple(each.remedies[min(index, len(each.remedies) - 1)] for each in obstacles) for index in range(most)]
