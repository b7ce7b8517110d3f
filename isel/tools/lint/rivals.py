"""Which earlier rules a rule is compared with, so that the work stays in proportion to the table.

A rule's rivals are those that no opcode, type or literal tells from it. Real targets have a few dozen at most, and all
are compared. A rule with more than MAX_RIVALS is crowded, and is compared only with the likeliest.

A set of rules is a bit mask, in which bit n stands for the group's rule n.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Final, TypeVar

from isel.table.model import Table
from isel.tools.fit.facts import RuleFacts

MAX_RIVALS: Final = 100
LIKELIEST: Final = 8
_TRIALS_PER_RULE = 100

_Trait = TypeVar("_Trait")


class Rivals:
    """`group` holds the rules for one opcode or intrinsic whose conditions can hold, in the table's order."""

    def __init__(self, table: Table, group: Sequence[RuleFacts]) -> None:
        self.group = group
        self.crowded: set[int] = set()
        self._table = table
        answering = self._having(lambda facts: facts.answers.items())
        asking: dict[object, int] = defaultdict(int)
        for (question, _), rules in answering.items():
            asking[question] |= rules
        # For each answer, such as that child 1 is an i32, the rules that do not want another.
        self._agreeing = {answer: rules | ~asking[answer[0]] for answer, rules in answering.items()}
        self._allowance = _TRIALS_PER_RULE * len(group)

    def _having(self, traits: Callable[[RuleFacts], Iterable[_Trait]]) -> dict[_Trait, int]:
        """The rules that have each trait."""
        masks: dict[_Trait, int] = defaultdict(int)
        for number, facts in enumerate(self.group):
            for trait in traits(facts):
                masks[trait] |= 1 << number
        return masks

    def earlier(self, number: int, among: int) -> list[int]:
        """The rules to compare with that one, in the table's order."""
        if not among & ((1 << number) - 1):
            return []
        for answer in self.group[number].answers.items():
            among &= self._agreeing[answer]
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
    def _mentioning(self) -> dict[str, int]:
        return self._having(self._words)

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
