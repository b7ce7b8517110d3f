"""What a table without names for its intrinsics still shows of their numbers, which shift between builds of LLVM.

There are two kinds of evidence. A bundled table of the same target and version says which instructions an intrinsic
has. And targets mostly name an instruction after its intrinsic.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain, pairwise

from isel.dag.nodes import INTRINSICS
from isel.formats.isel_file import read_isel
from isel.support.source import read_bytes
from isel.table.bundled import BUNDLED, compiled_path
from isel.table.model import Table
from isel.table.steps import NOWHERE, Op

# In units of one name that is spelled out by its instruction. With their own names, LLVM's targets stay below 1.
_ENOUGH_EVIDENCE = 3
_DOUBT_PER_INTRINSIC = 0.05  # so that chance likenesses far apart do not add up
_VOTERS = 300
_SHIFTS_TRIED = 6
_COMMON_TRIGRAM = 200  # names


def misnumbering(table: Table, names: Mapping[int, str]) -> str:
    """An example that shows the names to be numbered otherwise than the table. Empty without such evidence."""
    instructions = instructions_by_number(table.llvm_layout)
    known = numbers_by_bundled_twin(table, instructions)
    pairs = [(number, known[name]) for number, name in names.items() if known.get(name) in instructions]
    wrong = [(number, own) for number, own in pairs if number != own]
    example = wrong[0] if 2 * len(wrong) > len(pairs) else _Likeness(instructions, names).example_of_shift()
    if example:
        number, own = example
        return f"it gives {names[number]} the number {number}, but the table selects {instructions[own][0]} for {own}"
    if instructions and names.keys().isdisjoint(instructions):
        return f"it names none of the table's numbers, which go from {min(instructions)} to {max(instructions)}"
    return ""


class _Likeness:
    """Compares the names of intrinsics with those of instructions, by the runs of three letters that they share."""

    def __init__(self, instructions: Mapping[int, list[str]], names: Mapping[int, str]) -> None:
        self._instructions = {number: _trigrams(*instructions[number][:4]) for number in sorted(instructions)}
        self._names = {number: _trigrams(name.split(".", 2)[-1]) for number, name in names.items()}

    def _between(self, name: int, instruction: int) -> float:
        own = self._names.get(name)
        return len(own.intersection(self._instructions.get(instruction, ()))) / len(own) if own else 0

    def example_of_shift(self) -> tuple[int, int] | None:
        """A name's number and the table's, if a stretch of names fits far better when it is shifted.

        It may be only a stretch, since one more intrinsic shifts just those after it.
        """
        enough = min(_ENOUGH_EVIDENCE, max(1, len(self._instructions) / 2))  # a small table has little to give
        for shift in self._likely_shifts():
            evidence, clearest = 0.0, (0.0, 0)
            for own in self._instructions:
                number = own + shift
                gain = self._between(number, own) - max(self._between(own, own), self._between(number, number))
                evidence = max(0, evidence + gain - _DOUBT_PER_INTRINSIC)
                clearest = max(clearest, (gain, own)) if evidence else (0.0, 0)
                if evidence >= enough:
                    return clearest[1] + shift, clearest[1]
        return None

    def _likely_shifts(self) -> list[int]:
        """Some of the table's numbers each vote for the way to the three names that are most like their instruction."""
        having: dict[str, list[int]] = defaultdict(list)
        for number, trigrams in self._names.items():
            for trigram in trigrams:
                having[trigram].append(number)
        votes: Counter[int] = Counter()
        for own in list(self._instructions)[:: 1 + len(self._instructions) // _VOTERS]:
            telling = (having[it] for it in sorted(self._instructions[own]) if len(having[it]) < _COMMON_TRIGRAM)
            shared = Counter(chain.from_iterable(telling))
            votes.update(number - own for number, _ in shared.most_common(3))
        return [shift for shift, _ in votes.most_common(_SHIFTS_TRIED) if shift]


def _trigrams(*names: str) -> set[str]:
    words = [re.sub("[^a-z0-9]", "", name.lower()) for name in names]
    return {word[start : start + 3] for word in words for start in range(len(word) - 2)}


def numbers_by_bundled_twin(table: Table, instructions: dict[int, list[str]]) -> dict[str, int]:
    """An intrinsic that alone has its instructions, in both tables, is an anchor.

    Numbers follow the order of names, so two anchors that are equally far apart in both tables settle all those between
    them. The highest number closes the last such run.
    """
    tables = (read_isel(read_bytes(compiled_path(name)), name) for name in BUNDLED)
    twin = next((it for it in tables if (it.target, it.llvm) == (table.target, table.llvm)), None)
    if twin is None or not instructions:
        return {}
    twins_instructions = instructions_by_number(twin.llvm_layout)
    ours, theirs = _sole_owners(instructions), _sole_owners(twins_instructions)
    shifts = {number: ours[names] - number for names, number in theirs.items() if names in ours}
    last = max(twins_instructions, default=0)
    for (low, shift), (high, next_shift) in pairwise([*sorted(shifts.items()), (last, max(instructions) - last)]):
        if shift == next_shift:
            shifts.update(dict.fromkeys(range(low, high + 1), shift))
    return {name: number + shifts[number] for name, number in twin.intrinsic_numbers.items() if number in shifts}


def _sole_owners(instructions: dict[int, list[str]]) -> dict[frozenset[str], int]:
    counts = Counter(map(frozenset, instructions.values()))
    return {key: number for number, names in instructions.items() if counts[key := frozenset(names)] == 1}


def instructions_by_number(table: Table) -> dict[int, list[str]]:
    """On the way to an intrinsic's pattern, the first integer that is checked is its number."""
    steps = table.steps
    found: dict[int, list[str]] = {}
    pending: list[tuple[int, bool, int | None]] = [(0, False, None)]
    while pending:
        position, is_intrinsic, number = pending.pop()
        step = steps[position]
        if not is_intrinsic and step.op == Op.SWITCH_OPCODE:
            pending += [(target, True, None) for opcode, target in step.cases.items() if opcode in INTRINSICS]
            continue
        if not is_intrinsic and step.op == Op.CHECK_OPCODE:
            if step.symbol not in INTRINSICS:
                continue
            is_intrinsic = True
        elif is_intrinsic and number is None and step.op == Op.CHECK_INTEGER:
            number = step.value
        elif number is not None and step.op in (Op.EMIT_NODE, Op.MORPH_NODE_TO):
            found.setdefault(number, []).append(step.symbol.rpartition("::")[2])
        following = step.targets if step.next == NOWHERE else (step.next,)
        pending += [(target, is_intrinsic, number) for target in reversed(following)]
    return found
