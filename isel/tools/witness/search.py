"""Small DAGs that show something about a rule: that it fits, or that it wins.

A DAG is guessed from the rule's checks and then tried, so whatever is returned has been seen to work. Finding none
proves nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice

from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.support.diagnostics import IselError
from isel.table.model import Table
from isel.table.modes import DEFAULT_MODE, MODE_QUERY, is_by_mode, types_by_mode
from isel.table.rules import Rule, locate
from isel.table.shapes import merged, shape_of
from isel.table.steps import Op
from isel.tools.fit.conditions import Conditions, Model
from isel.tools.witness.forms import integers_to_try
from isel.tools.witness.guesses import FormMemory
from isel.tools.witness.text import DumpWriter, types_of
from isel.tools.witness.trials import Trials, Witness

_MAX_GUESSES = 1500
_MAX_DAGS = 8
_MAX_RIVALS = 6
_STRUCTURAL = (Op.CHECK_SAME, Op.CHECK_OPCODE)  # no other form mends these


class Witnesses:
    """The search for one table, starting from one subtarget."""

    def __init__(self, table: Table, settings: Settings | None = None, hooks: Hooks | None = None) -> None:
        self.table = table.llvm_layout
        self.conditions = Conditions(table)
        self.trials = Trials(table, settings, hooks)
        self._memory = FormMemory(self.table)
        self._passing = cache(self._constants_passing)

    def fitting(self, rules: Sequence[Rule], model: Model | None = None) -> Iterator[Witness]:
        """DAGs on which no check of the rules fails, pattern predicates aside. Unknown ones are assumed to hold."""
        model = model or Model()
        root = merged([shape_of(self.table, rule) for rule in rules])
        if self.table.mode_pool and not self.table.modes:
            model = _in_a_mode(model, [part.type for part in root.walk()])
        actual = partial(self.trials.actual_type, model)
        types = types_of(root, rules[0], actual)
        if any(map(is_by_mode, types.values())):  # the mode is unknown, or has no such type
            return
        guesses = {part.path: self._memory.guesses(root, part, types[part.path], model) for part in root.walk()}
        fragments = [use.fragment for part in root.walk() if part.tree for use in part.tree.predicates]
        has_fitted = False
        for _ in range(_MAX_GUESSES):
            forms = {path: guess.form for path, guess in guesses.items() if guess.form}
            if len(forms) < len(guesses):
                return
            text = DumpWriter(self.table, root, types, forms, actual).text(rules[0])
            try:
                failed, assumed = self.trials.objections(text, rules, model, fragments)
            except IselError:  # the guess is no well-formed DAG
                guesses[()].advance()
                continue
            if any(check.op in _STRUCTURAL for check in failed):
                return
            for check in failed:
                guesses[check.path].refuse(check)
            for path in {check.path for check in failed}:
                guesses[path].advance()
            if failed:
                continue
            if not has_fitted:
                for guess in guesses.values():
                    guess.accept()
            has_fitted = True
            yield Witness(text, model, assumed)
            varied = [guess.vary() for guess in guesses.values()]
            if not any(varied):
                return

    def reaching(self, rule: Rule) -> Witness | None:
        """A DAG and a subtarget for which the rule wins."""
        own = self._conditions_of(rule.offset)
        rivals: list[str] = []  # the conditions that the subtarget must not meet
        model: Model | None = Model() if self.trials.hold(own) else self.conditions.model(own)
        for _ in range(_MAX_RIVALS):
            if model is None:
                break
            for guess in islice(self.fitting([rule], model), _MAX_DAGS):
                winner, witness = self.trials.run(guess, favoured=[rule])
                if winner == rule.offset:
                    return witness if self._is_consistent(witness, own) else None
                gate = [] if winner is None else self._conditions_of(winner)[:1]
                if gate and (model := self.conditions.model(own, rivals + gate)) is not None:
                    rivals += gate
                    break
            else:
                break
        return None

    def is_hopeless(self, predicates: frozenset[int], type: str) -> bool:
        """Whether an earlier search found no value that passes all these node predicates."""
        return (predicates, type) in self._memory.hopeless

    def some_constant_may_pass(self, predicates: frozenset[int], type: str) -> bool:
        """Whether it is worth building DAGs for a constant with these node predicates."""
        values = {value for predicate in predicates for value in self._passing(predicate, type)}
        passes = self.trials.of_constant
        return any(all(passes(predicate, value, type) is not False for predicate in predicates) for value in values)

    def _constants_passing(self, predicate: int, type: str) -> list[int]:
        values = integers_to_try(self.table.node_predicates[predicate].code, type)
        return [value for value in values if self.trials.of_constant(predicate, value, type) is not False]

    def _conditions_of(self, offset: int) -> list[str]:
        site = locate(self.table, offset)
        checks = site.checks if site else ()
        return [self.table.conditions[int(check.wanted)] for check in checks if check.op is Op.CHECK_PATTERN_PREDICATE]

    def _is_consistent(self, witness: Witness, conditions: list[str]) -> bool:
        denied = [check for check, node, holds in witness.assumed if not node and not holds]
        return not denied or self.conditions.model(conditions, denied) is not None


def _in_a_mode(model: Model, types: Sequence[str]) -> Model:
    """An .inc does not say what turns a hardware mode on, so name one in which all these types exist."""
    without_default = [modes.keys() for modes in map(types_by_mode, types) if DEFAULT_MODE not in modes]
    mode = min(set.intersection(*map(set, without_default)), default=DEFAULT_MODE) if without_default else DEFAULT_MODE
    return model._replace(answers=tuple(({MODE_QUERY: str(mode)} | dict(model.answers)).items()))
