"""Whether a dump's intrinsic numbers can be those of a table that has no names for them.

Numbers shift between builds of LLVM, so the same number may lead to a neighbouring intrinsic's instruction. There are
two kinds of evidence. A bundled table of the same target and version says which instructions an intrinsic has. Failing
that, targets mostly name an instruction after its intrinsic, so the numbers disagree when the instruction that spells
the intrinsic's name most closely belongs to another number. Without evidence they are taken to agree.
"""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from isel.dag.nodes import INTRINSICS, Node
from isel.formats.load import load_table
from isel.select.context import Context
from isel.select.vocabulary import intrinsic_number
from isel.table.bundled import BUNDLED
from isel.table.model import Table
from isel.table.steps import NOWHERE, Op

_UNSPELLED = {"read", "llvm"}  # words that instructions leave out
_ADVICE = "give the table's names with --intrinsics"


class Numbering:
    def __init__(self, context: Context) -> None:
        self._reporter = context.reporter
        self._instructions = instructions_by_number(context.table.llvm_layout)
        self._known_numbers = _numbers_by_likeness(context.table, self._instructions)
        self._checked: set[tuple[str, int]] = set()
        self._evidence = ""
        self.is_confirmed = False  # there is evidence that an intrinsic's number is the table's

    def disagreement(self, node: Node) -> str:
        """Why the node's number must not be used; empty if it may be. One disagreement discredits all numbers."""
        number = intrinsic_number(node)
        if not self._evidence and number is not None and (node.name, number.value) not in self._checked:
            self._checked.add((node.name, number.value))
            self._evidence = self.evidence_against(node.name, number.value)
        if self._evidence:
            return f"the table and the dump number their intrinsics differently: {self._evidence}; {_ADVICE}"
        self._reporter.note(f"intrinsics are matched by number, which holds for one build of LLVM only; {_ADVICE}")
        return ""

    def evidence_against(self, name: str, number: int) -> str:
        other = self._known_numbers.get(name) or self._number_of_namesake(name, number)
        self.is_confirmed |= other == number
        if other in (None, number):
            return ""
        own = self._instructions.get(number, ["nothing"])[0]
        return f"{name} is {number} in the dump and {other} in the table, where {number} is {own}"

    @cached_property
    def _by_word(self) -> dict[str, list[tuple[set[str], int]]]:
        """For each word, the words and the intrinsic number of every instruction whose name has it."""
        found: dict[str, list[tuple[set[str], int]]] = {}
        for number, names in self._instructions.items():
            for words in map(_words, dict.fromkeys(names)):
                for word in words:
                    found.setdefault(word, []).append((words, number))
        return found

    def _number_of_namesake(self, name: str, preferred: int) -> int | None:
        words = _words(name.split(".", 2)[-1]) - _UNSPELLED
        candidates = min((self._by_word.get(word, []) for word in words), key=len, default=[])
        namesakes = [(len(own), number != preferred, number) for own, number in candidates if words <= own]
        return min(namesakes)[-1] if namesakes and len(words) > 1 else None


def _numbers_by_likeness(table: Table, instructions: dict[int, list[str]]) -> dict[str, int]:
    """An intrinsic that alone has its instructions, in both tables, is an anchor.

    Numbers follow the order of names, so two anchors that are equally far apart in both tables settle all those between
    them. The highest number closes the last such run.
    """
    twin = next((it for it in map(load_table, BUNDLED) if (it.target, it.llvm) == (table.target, table.llvm)), None)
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


def _words(name: str) -> set[str]:
    """`i32`, `B32` and `u32` are one word: instructions and intrinsics spell widths differently."""
    return {re.sub(r"^(v\d+)?[biu](\d+)\w*", r"\1i\2", word) for word in re.split(r"[._]", name.lower())}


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
