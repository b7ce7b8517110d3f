"""Which rules of a table stand in each other's way. Both searches err towards finding nothing."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape
from isel.table.model import Table
from isel.table.rules import Path
from isel.table.shapes import Shape, merged
from isel.table.steps import Op
from isel.tools.fit.conditions import Conditions, Model
from isel.tools.fit.facts import Fact, RuleFacts, may_be_implied
from isel.tools.lint.rivals import Rivals
from isel.tools.witness.search import Witnesses
from isel.tools.witness.trials import Witness

_MAX_DAGS = 4
_INTEGERS = ("ISD::Constant", "ISD::TargetConstant")
# LLVM never makes such a node, as its value is that of its first operand.
_IDENTITY = re.compile(r"= (?:and \S+ Constant:\w+<-1>|(?:x?or|add|sub|shl|sr[al]) \S+ Constant:\w+<0>)")


class Shadow(NamedTuple):
    """Wherever `hidden` matches, one of `hiders` does too, and comes first."""

    hidden: RuleFacts
    hiders: list[RuleFacts]
    can_be_tried: bool = True  # whether there is time to look for a DAG that shows it


def shadows(rivals: Rivals, witnesses: Witnesses) -> Iterator[Shadow]:
    conditions, group = witnesses.conditions, rivals.group
    index, dead = _Demands(group), 0
    for number, later in enumerate(group):
        candidates = rivals.earlier(number, index.met_by(later) & ~dead)
        covering = [rival for rival in candidates if _covers(group[rival], later, witnesses)]
        gates = {rival: " && ".join(f"({text})" for text in group[rival].conditions) for rival in covering}
        if covering and conditions.model(later.conditions, gates.values()) is None:
            alone = (rival for rival, gate in gates.items() if not conditions.model(later.conditions, [gate]))
            together = (rival for rival in covering if conditions.model(later.conditions + group[rival].conditions))
            hiders = list(islice(alone, 1)) or list(together)
            dead |= 1 << number
            yield Shadow(later, [group[rival] for rival in hiders], rivals.can_afford_trial(number, hiders[0]))


class _Demands:
    """For each rule, the facts that any rule which it hides must check too. It is filed under the rarest of them."""

    def __init__(self, group: Sequence[RuleFacts]) -> None:
        commonness = Counter(fact for facts in group for fact in facts.checked)
        self._filed: dict[Fact | None, dict[frozenset[Fact], int]] = defaultdict(lambda: defaultdict(int))
        self._on_constants: dict[Path, set[Fact]] = defaultdict(set)
        for number, facts in enumerate(group):
            demands = frozenset(fact for fact in facts.checked if not may_be_implied(fact))
            self._filed[min(demands, key=commonness.__getitem__, default=None)][demands] |= 1 << number
            for fact in demands:
                if _is_about_constant(facts, fact):
                    self._on_constants[fact[1]].add(fact)

    def met_by(self, facts: RuleFacts) -> int:
        """The rules whose demands it may meet, as a bit mask. A literal may pass any predicate on a constant."""
        literals = (path for op, path in facts.answers if op is Op.CHECK_INTEGER)
        offers = facts.checked.union(*(self._on_constants[path] for path in literals))
        filed = (entry for fact in (None, *offers) if fact in self._filed for entry in self._filed[fact].items())
        return sum(rules for demands, rules in filed if demands <= offers)


def _is_about_constant(facts: RuleFacts, fact: Fact) -> bool:
    op, path, _ = fact
    return op is Op.CHECK_PREDICATE and facts.answers.get((Op.CHECK_OPCODE, path)) == "ISD::Constant"


def _covers(general: RuleFacts, special: RuleFacts, witnesses: Witnesses) -> bool:
    """Whether every node that fits `special` fits `general`."""
    missing = general.needs - special.needs
    if not all(may_be_implied(fact) or _is_about_constant(general, fact) for fact in missing):
        return False
    for op, path, wanted in missing and missing - special.gives:
        literal = special.answers.get((Op.CHECK_INTEGER, path))
        if op is not Op.CHECK_PREDICATE or not isinstance(literal, int) or not isinstance(wanted, int):
            return False
        type = special.shape.at(path).type
        if not shape(type).is_integer or not witnesses.trials.of_constant(wanted, literal, type):
            return False
    return True


def shadow_witness(shadow: Shadow, witnesses: Witnesses) -> Witness | None:
    """A DAG that the hidden rule fits: for choice, one on which a hider wins rather than some third rule."""
    if not shadow.can_be_tried:
        return None
    hidden, hider = shadow.hidden, shadow.hiders[0]
    model = witnesses.conditions.model(hidden.conditions + hider.conditions) or Model()
    offsets = {hider.rule.offset for hider in shadow.hiders}
    first = None
    for guess in islice(witnesses.fitting([hidden.rule], model), _MAX_DAGS):
        winner, witness = witnesses.trials.run(guess, favoured=[hidden.rule, hider.rule])
        if winner in offsets:
            return witness
        first = first or witness
    return first


def equal_ranks(table: Table, rivals: Rivals, is_eligible: Callable[[RuleFacts], bool]) -> list[tuple[int, int]]:
    """The pairs that LLVM's ordering cannot separate, that may overlap, and whose results differ."""
    ranks: dict[object, list[int]] = defaultdict(list)
    for number, facts in enumerate(rivals.group):
        if is_eligible(facts):
            info = table.patterns[facts.rule.pattern]
            ranks[info.source.types[:1], info.complexity, info.cost, info.code_size].append(number)
    pairs = []
    for rank in ranks.values():
        if len(rank) > 1:
            by_outcome: dict[object, int] = defaultdict(int)
            for number in rank:
                by_outcome[rivals.group[number].outcome] |= 1 << number
            everyone = sum(by_outcome.values())
            others = ((number, everyone & ~by_outcome[rivals.group[number].outcome]) for number in rank)
            pairs += sorted((first, second) for second, among in others for first in rivals.earlier(second, among))
    return pairs


def tie_witness(rivals: Rivals, pair: tuple[int, int], witnesses: Witnesses) -> Witness | None:
    """A DAG that both rules surely fit, on a subtarget that surely exists, and on which the first wins."""
    first, second = (rivals.group[number] for number in pair)
    conditions = witnesses.conditions
    model = conditions.model(first.conditions + second.conditions)
    if model is None or not (conditions.is_attested(model) or _one_implies_the_other(first, second, conditions)):
        return None
    if not (witnesses.trials.can_decide(first.rule) and witnesses.trials.can_decide(second.rule)):
        return None
    if _have_no_value_in_common(first, second, witnesses):
        return None
    for guess in islice(witnesses.fitting([first.rule, second.rule], model), _MAX_DAGS):
        if guess.assumed:
            break
        if _is_folded_only_together(first.shape, second.shape):
            break
        if _IDENTITY.search(guess.dag):
            continue
        if not rivals.can_afford_trial(pair[1], winner=pair[0]):
            break
        winner, witness = witnesses.trials.run(guess)
        if winner is None or witness.assumed:  # code that we cannot run stands before both rules
            break
        if winner == first.rule.offset:
            return witness
    return None


def _have_no_value_in_common(first: RuleFacts, second: RuleFacts, witnesses: Witnesses) -> bool:
    """Whether, at some place in the DAG, no value that isel tries passes the predicates of both."""
    for path in first.predicates.keys() & second.predicates.keys():
        (own, type), (other, _) = first.predicates[path], second.predicates[path]
        if witnesses.is_hopeless(own | other, type):
            return True
        part = first.shape.at(path)
        is_free_constant = part.opcode in _INTEGERS and part.wanted(Op.CHECK_INTEGER) is None
        is_free_constant &= (Op.CHECK_INTEGER, path) not in second.answers
        if is_free_constant and own != other and not witnesses.some_constant_may_pass(own | other, type):
            return True
    return False


def _one_implies_the_other(first: RuleFacts, second: RuleFacts, conditions: Conditions) -> bool:
    """Then a subtarget for both exists, since whoever wrote a pattern knows one for it."""
    pairs = (first, second), (second, first)
    return any(all(conditions.model(a.conditions, [text]) is None for text in b.conditions) for a, b in pairs)


def _is_folded_only_together(first: Shape, second: Shape) -> bool:
    folded = _folded_away(merged([first, second]))
    return bool(folded and folded - _folded_away(first) - _folded_away(second))


def _folded_away(root: Shape) -> set[tuple[int, ...]]:
    """The generic operations on constants alone, which LLVM computes long before selection."""

    def is_constant(part: Shape) -> bool:
        is_literal = any(
            check.op in (Op.CHECK_INTEGER, Op.CHECK_COND_CODE, Op.CHECK_VALUE_TYPE) for check in part.checks
        )
        return is_literal or part.opcode in ("ISD::Constant", "ISD::ConstantFP", "ISD::CONDCODE")

    generic = (part for part in root.walk() if part.opcode.startswith("ISD::") and part.intrinsic is None)
    return {
        part.path
        for part in generic
        if part.operands and not part.has_chain and all(map(is_constant, part.operands.values()))
    }
