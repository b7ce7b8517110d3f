"""Which rules of a table stand in each other's way. Both searches err towards finding nothing."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from isel.support.valuetypes import shape
from isel.table.model import Table
from isel.table.shapes import Shape, merged
from isel.table.steps import Op
from isel.tools.fit.conditions import Conditions, Model
from isel.tools.fit.facts import Fact, RuleFacts, may_be_implied
from isel.tools.witness.search import Witnesses
from isel.tools.witness.trials import Witness

_MAX_DAGS = 4
# LLVM never makes such a node, as its value is that of its first operand.
_IDENTITY = re.compile(r"= (?:and \S+ Constant:\w+<-1>|(?:x?or|add|sub|shl|sr[al]) \S+ Constant:\w+<0>)")


class Shadow(NamedTuple):
    """Wherever `hidden` matches, one of `hiders` does too, and comes first."""

    hidden: RuleFacts
    hiders: list[RuleFacts]


def shadows(group: Sequence[RuleFacts], witnesses: Witnesses) -> Iterator[Shadow]:
    """`group` holds the rules for one opcode or intrinsic whose conditions can hold, in the table's order."""
    conditions = witnesses.conditions
    commonness = Counter(fact for facts in group for fact in facts.checked)
    # A rule is filed under the rarest fact that any rule it hides must check too.
    earlier: dict[Fact | None, list[tuple[frozenset[Fact], RuleFacts]]] = defaultdict(list)
    for later in group:
        filed = (entry for fact in (None, *later.checked) for entry in earlier.get(fact, ()))
        candidates = [facts for keys, facts in filed if keys <= later.checked]
        covering = [facts for facts in candidates if not facts.contradicts(later) and _covers(facts, later, witnesses)]
        covering.sort(key=lambda facts: facts.rule.offset)
        gates = [" && ".join(f"({text})" for text in facts.conditions) for facts in covering]
        if covering and conditions.model(later.conditions, gates) is None:
            alone = (
                facts
                for facts, gate in zip(covering, gates, strict=True)
                if not conditions.model(later.conditions, [gate])
            )
            together = [facts for facts in covering if conditions.model(later.conditions + facts.conditions)]
            yield Shadow(later, list(islice(alone, 1)) or together)
        else:
            keys = [fact for fact in later.checked if not may_be_implied(fact) and not _is_about_constant(later, fact)]
            earlier[min(keys, key=commonness.__getitem__, default=None)].append((frozenset(keys), later))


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
        if not shape(type).is_integer or not witnesses.trials.holds_for_constant(wanted, literal, type):
            return False
    return True


def shadow_witness(shadow: Shadow, witnesses: Witnesses) -> Witness | None:
    """A DAG that the hidden rule fits: for choice, one on which a hider wins rather than some third rule."""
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


def equal_ranks(table: Table, group: Sequence[RuleFacts]) -> Iterator[tuple[RuleFacts, RuleFacts]]:
    """The pairs that LLVM's ordering cannot separate, that may overlap, and whose results differ."""
    ranks: dict[object, list[RuleFacts]] = defaultdict(list)
    for facts in group:
        info = table.patterns[facts.rule.pattern]
        ranks[info.source.types[:1], info.complexity, info.cost, info.code_size].append(facts)
    for rank in ranks.values():
        for first, second in combinations(rank, 2):
            if not first.contradicts(second) and first.outcome != second.outcome:
                yield first, second


def tie_witness(first: RuleFacts, second: RuleFacts, witnesses: Witnesses) -> Witness | None:
    """A DAG that both rules surely fit, on a subtarget that surely exists, and on which the first wins."""
    conditions = witnesses.conditions
    model = conditions.model(first.conditions + second.conditions)
    if model is None or not (conditions.is_attested(model) or _one_implies_the_other(first, second, conditions)):
        return None
    if not (witnesses.trials.can_decide(first.rule) and witnesses.trials.can_decide(second.rule)):
        return None
    for path, (predicates, type) in first.predicates.items():
        if path in second.predicates and witnesses.is_hopeless(predicates | second.predicates[path][0], type):
            return None
    for guess in islice(witnesses.fitting([first.rule, second.rule], model), _MAX_DAGS):
        if guess.assumed:
            break
        if _is_folded_only_together(first.shape, second.shape):
            break
        if _IDENTITY.search(guess.dag):
            continue
        winner, witness = witnesses.trials.run(guess)
        if winner is None or witness.assumed:  # code that we cannot run stands before both rules
            break
        if winner == first.rule.offset:
            return witness
    return None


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
