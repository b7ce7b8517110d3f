"""The rules of a table that `--want` names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from isel.select.settings import Settings
from isel.support.diagnostics import IselError, Reporter, did_you_mean
from isel.table.description import INSTRUCTION, Place, Tree
from isel.table.model import Table
from isel.table.rules import Rule, rule_at, rules
from isel.targets.registry import printer_for
from isel.tools.search.mnemonics import Mnemonic, Speller

_LONGEST_DEFINITION = 12  # lines: FILE:LINE may point into a definition as well as at its start


def wanted_rules(table: Table, want: str, settings: Settings) -> list[Rule]:
    """`want` is an instruction, a pattern's record, FILE:LINE, or the start of a mnemonic."""
    file, _, line = want.rpartition(":")
    if file and line.isdecimal() and len(line) < 10:
        chosen = _written_at(table, file, int(line))
    else:
        name = want.rpartition("::")[2]
        chosen = {
            index for index, info in enumerate(table.patterns) if name in (info.name, *_instructions(info.result))
        }
        if not chosen and (spelled := _spelled_as(table, want, settings)):
            return spelled
        if not chosen:
            _refuse_dropped(table, [each.name == name for each in table.dropped])
            known = {name for info in table.patterns for name in _instructions(info.result)}
            if any(symbol.endswith(f"::{name}") for symbol in table.instruction_index):
                raise IselError(f"no pattern makes {name}; only hand-written code can select it")
            raise IselError(f"no pattern of {table.name} makes '{name}'{did_you_mean(name, known)}")
    found = []
    for offset, pattern in zip(table.finish_offsets, table.finish_patterns, strict=True):
        if pattern in chosen and (rule := rule_at(table, offset)):
            found.append(rule)
    return found


def _spelled_as(table: Table, mnemonic: str, settings: Settings) -> list[Rule]:
    speller = Speller(printer_for(table, settings, Reporter()))

    def fits(spellings: Iterable[Mnemonic]) -> bool:
        return any(speller.can_be(spelling, mnemonic, as_prefix=True) for spelling in spellings)

    symbols = {each.symbol for each in speller.instructions() if fits(speller.of_instruction(each.symbol))}
    found = [rule for rule in rules(table) if symbols.intersection(rule.instructions) and fits(speller.of_rule(rule))]
    if symbols and not found:
        raise IselError(f"no pattern makes {mnemonic}; only hand-written code can select it")
    return found


def _instructions(result: Tree) -> Iterator[str]:
    if result.kind == INSTRUCTION:
        yield result.name
    for child in result.children:
        yield from _instructions(child)


def _written_at(table: Table, file: str, line: int) -> set[int]:
    def distance(places: Sequence[Place]) -> int:
        gaps = (line - place.line for place in places if place.line <= line and _is_same_file(place.file, file))
        return min(gaps, default=_LONGEST_DEFINITION)

    if table.imported:
        raise IselError(f"{table.name} does not say where its patterns were written: give --want an instruction")
    distances = [distance((info.place, *info.instantiated_at)) for info in table.patterns]
    least = min([*distances, _LONGEST_DEFINITION])
    _refuse_dropped(table, [distance([each.place]) < least for each in table.dropped])
    if least >= _LONGEST_DEFINITION:
        raise IselError(f"no pattern of {table.name} is written at {file}:{line}")
    return {index for index, gap in enumerate(distances) if gap == least}


def _is_same_file(recorded: str, given: str) -> bool:
    first, second = (os.sep + os.path.normpath(path).lstrip(os.sep) for path in (recorded, given))
    return first.endswith(second) or second.endswith(first) or os.path.abspath(recorded) == os.path.abspath(given)


def _refuse_dropped(table: Table, is_meant: Sequence[bool]) -> None:
    for dropped in (each for each, meant in zip(table.dropped, is_meant, strict=True) if meant):
        raise IselError(f"the pattern at {dropped.place} is not in the table: {dropped.reason}")
