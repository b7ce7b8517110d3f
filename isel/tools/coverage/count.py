"""Which patterns won on some inputs. Patterns are counted as written: their commuted forms and modes go with them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property

from isel.dag.opcodes import name_for
from isel.select import events
from isel.select.origins import REPLAYED_CHECKS, REPLAYED_INSTRUCTION
from isel.support.tuples import NamedTuple
from isel.table.bundled import path_of_place
from isel.table.description import INTEGER, Place
from isel.table.model import Table
from isel.table.pattern_text import written_patterns
from isel.table.rules import Rule, rules
from isel.tools.witness.search import Witnesses
from isel.tools.witness.trials import Witness


class Share(NamedTuple):
    name: str
    covered: int
    patterns: int
    wins: int


class Coverage:
    """A listener, for any number of runs with one table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._written = written_patterns(table)
        self.wins = dict.fromkeys(sorted({self._written[index] for index in table.finish_patterns}), 0)
        self.by_hand = 0
        self.not_selected = 0
        self.replayed = 0  # the nodes, of all those selected, for which LLVM's log settled what selects them

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.Selected):
            self.replayed += event.origin.replayed in (REPLAYED_CHECKS, REPLAYED_INSTRUCTION)
            if event.origin.pattern is None:
                self.by_hand += 1
            else:
                self.wins[self._written[event.origin.pattern]] += 1
        elif isinstance(event, events.NotSelected):
            self.not_selected += 1

    @property
    def total(self) -> Share:
        return Share("total", sum(map(bool, self.wins.values())), len(self.wins), sum(self.wins.values()))

    def by_file(self) -> list[Share]:
        return self._shares(lambda pattern: self._places(pattern)[-1].file)

    def by_family(self) -> list[Share]:
        return self._shares(self._family)

    def uncovered(self) -> list[int]:
        return sorted((pattern for pattern, wins in self.wins.items() if not wins), key=self._places)

    def witnesses(self, search: Witnesses) -> Iterator[tuple[int, Witness | None]]:
        """For each uncovered pattern, a DAG on which it wins, if one is found."""
        forms: dict[int, list[Rule]] = defaultdict(list)
        for rule in rules(self.table):
            forms[self._written[rule.pattern]].append(rule)
        for pattern in self.uncovered():
            yield pattern, next(filter(None, map(search.reaching, forms[pattern])), None)

    def lcov(self) -> str:
        """A line counts the wins of the patterns written or instantiated there, and each pattern is a branch of it."""
        files: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for pattern, wins in self.wins.items():
            for file, line in dict.fromkeys(self._places(pattern)):
                files[file][max(line, 1)].append(wins)
        records: list[str] = []
        for file, lines in sorted(files.items()):
            branches = [(line, n, wins) for line in sorted(lines) for n, wins in enumerate(lines[line])]
            records += "TN:", f"SF:{path_of_place(file)}"
            records += (f"BRDA:{line},0,{number},{wins}" for line, number, wins in branches)
            records += f"BRF:{len(branches)}", f"BRH:{sum(wins > 0 for _, _, wins in branches)}"
            records += (f"DA:{line},{sum(lines[line])}" for line in sorted(lines))
            records += f"LF:{len(lines)}", f"LH:{sum(map(any, lines.values()))}", "end_of_record"
        return "\n".join(records) + "\n"

    def _places(self, pattern: int) -> tuple[Place, ...]:
        info = self.table.patterns[pattern]
        return info.place, *info.instantiated_at

    def _family(self, pattern: int) -> str:
        """The root's operation. Intrinsics go together by the first word after their target's."""
        source = self.table.patterns[pattern].source
        if source.name == "?":
            return self._families_by_checks.get(pattern, "?")  # in a damaged table, no item may finish it
        if source.name.startswith("intrinsic_") and source.children and source.children[0].kind == INTEGER:
            return self._intrinsic_family(int(source.children[0].name))
        return "constants" if source.kind == INTEGER else source.name

    @cached_property
    def _families_by_checks(self) -> dict[int, str]:
        """For a table that does not have its patterns' text."""
        return {
            rule.pattern: name_for(rule.opcode)
            if (number := rule.intrinsic) is None
            else self._intrinsic_family(number)
            for rule in rules(self.table)
        }

    def _intrinsic_family(self, number: int) -> str:
        name = self.table.intrinsic_names.get(number)
        return ".".join(name.split(".")[:3]) if name else "intrinsics"

    def _shares(self, group_of: Callable[[int], str]) -> list[Share]:
        covered: Counter[str] = Counter()
        patterns: Counter[str] = Counter()
        wins: Counter[str] = Counter()
        for pattern, count in self.wins.items():
            group = group_of(pattern)
            covered[group] += count > 0
            patterns[group] += 1
            wins[group] += count
        return [Share(group, covered[group], patterns[group], wins[group]) for group in sorted(patterns)]
