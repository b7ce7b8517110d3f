"""Whether a dump's intrinsic numbers can be those of a table that has no names for them.

Numbers shift between builds of LLVM, so the same number may lead to a neighbouring intrinsic's instruction. Where no
bundled table settles it, the numbers disagree when the instruction that spells the intrinsic's name most closely
belongs to another number. Without evidence they are taken to agree.
"""

from __future__ import annotations

import re
from functools import cached_property

from isel.dag.nodes import Node
from isel.formats.intrinsic_numbers import instructions_by_number, numbers_by_bundled_twin
from isel.select.context import Context
from isel.select.vocabulary import intrinsic_number

_UNSPELLED = {"read", "llvm"}  # words that instructions leave out
_ADVICE = "give the table's names with --intrinsics"


class Numbering:
    def __init__(self, context: Context) -> None:
        self._reporter = context.reporter
        self._instructions = instructions_by_number(context.table.llvm_layout)
        self._known_numbers = numbers_by_bundled_twin(context.table, self._instructions)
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


def _words(name: str) -> set[str]:
    """`i32`, `B32` and `u32` are one word: instructions and intrinsics spell widths differently."""
    return {re.sub(r"^(v\d+)?[biu](\d+)\w*", r"\1i\2", word) for word in re.split(r"[._]", name.lower())}
