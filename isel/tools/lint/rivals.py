"""Which earlier rules a rule is compared with, so that the work stays in proportion to the table.

A rule's rivals are those that no opcode, type or literal tells from it. Real targets have a few dozen at most, and all
are compared. A rule with more than MAX_RIVALS is crowded, and is compared only with the likeliest.

A set of rules is a bit mask, in which bit n stands for the group's rule n.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Final

from isel.table.model import Table
from isel.tools.fit.facts import RuleFacts

MAX_RIVALS: Final = 100
LIKELIEST: Final = 8
_TRIALS_PER_RULE = 100


class Rivals:
    """`group` holds the rules for one opcode or intrinsic whose conditions can hold, in the table's order."""

    def __init__(self, table: Table, group: Sequence[RuleFacts]) -> None:
        self.group = group
        self.crowded: set[int] = set()
        self._table = table
        self._asking = self.having(lambda facts: facts.answers)
        self._answering = self.having(lambda facts: facts.answers.items())
        self._allowance = _TRIALS_PER_RULE * len(group)

    def having(self, traits: Callable[[RuleFacts], Iterable[Hashable]]) -> dict[Hashable, int]:
        """The rules that have each trait."""
        masks: dict[Hashable, int] = defaultdict(int)
        for number, facts in enumerate(self.group):
            for trait in traits(facts):
                masks[trait] |= 1 << number
        return masks

    def earlier(self, number: int, among: int) -> list[int]:
        """The rules to compare with that one, in the table's order."""
        for answer in self.group[number].answers.items():
            among &= self._answering[answer] | ~self._asking[answer[0]]
        before = among & ((1 << number) - 1)
        if among.bit_count() <= MAX_RIVALS or before.bit_count() <= LIKELIEST:
            return list(_first_to_last(before))
        self.crowded.add(number)
        return sorted(self._likeliest(number, before))

    def _likeliest(self, number: int, before: int) -> set[int]:
        """The first and the nearest rival, and those whose C++ shares the rarest names and numbers with the rule's."""
        words = sorted(self._words(self.group[number]))
        sharing = sorted((self._mentioning[word] & before for word in words), key=int.bit_count)
        likeliest: set[int] = set()
        for rival in chain(_ends(before), *map(_ends, sharing), _first_to_last(before)):
            likeliest.add(rival)
            if len(likeliest) == LIKELIEST:
                break
        return likeliest

    @cached_property
    def _mentioning(self) -> dict[Hashable, int]:
        return self.having(self._words)

    def _words(self, facts: RuleFacts) -> set[str]:
        predicates = self._table.node_predicates
        codes = [predicates[number].code for numbers, _ in facts.predicates.values() for number in numbers]
        return set(re.findall(r"\w+", " ".join(facts.conditions + codes)))

    def can_afford_trial(self, number: int, winner: int) -> bool:
        """Whether a DAG for that rule may be run through the table, which tries each crowded rule up to the winner."""
        if number not in self.crowded:
            return True
        is_affordable = winner <= self._allowance
        self._allowance -= winner * is_affordable
        return is_affordable


def _first_to_last(rules: int) -> Iterator[int]:
    while rules:
        lowest = rules & -rules
        yield lowest.bit_length() - 1
        rules ^= lowest


def _ends(rules: int) -> list[int]:
    return [*islice(_first_to_last(rules), 1), rules.bit_length() - 1] if rules else []
