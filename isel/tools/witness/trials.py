"""Tries a small DAG on a table, on any subtarget, and keeps track of what that had to assume."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache

from isel.dag.dump.reader import parse_dags, parse_tree
from isel.dag.nodes import INTRINSICS, Dag
from isel.select import events
from isel.select.builtin import BUILT_IN
from isel.select.context import Context
from isel.select.hooks import Hooks
from isel.select.matcher.interpreter import Interpreter
from isel.select.matcher.match import Match
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.session.session import make_selector
from isel.support.diagnostics import Reporter
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import POINTER
from isel.table.model import Table
from isel.table.modes import is_by_mode
from isel.table.rules import Check, Rule
from isel.table.steps import CODE_CHECKS, Op
from isel.tools.fit.assumptions import AssumingChecks, Assumption
from isel.tools.fit.compare import Comparer
from isel.tools.fit.conditions import Model

_EMPTY = "t0: ch = EntryToken\n"


class Witness(NamedTuple):
    dag: str  # a list of nodes, whose last line is the one that matters
    model: Model  # what to add to the subtarget
    assumed: tuple[Assumption, ...] = ()  # the outcomes of the C++ that isel cannot run

    def as_json(self) -> dict[str, object]:
        return {"dag": self.dag, "flags": self.model.flags, "assumes": [each._asdict() for each in self.assumed]}


class Trials:
    """A model adds to the subtarget of `settings`."""

    def __init__(self, table: Table, settings: Settings | None = None, hooks: Hooks | None = None) -> None:
        self.table = table.llvm_layout
        self._settings = settings or Settings()
        self._hooks = hooks
        self._selectors: dict[Model, Selector] = {}
        self._checks = cache(lambda model: AssumingChecks(self._selector(model).context))
        self._constant = cache(lambda value, type: parse_tree(f"t1: {type} = Constant<{value}>"))
        self.of_constant = cache(self._of_constant)
        self._unknown_code: set[str] = set()
        self._latest: tuple[str, Model, Context] | None = None
        self.pointer_type = "i64"
        self.pointer_type = self.started(_EMPTY, Model()).pointer_type

    def objections(
        self, text: str, rules: Sequence[Rule], model: Model, fragments: Iterable[str]
    ) -> tuple[list[Check], tuple[Assumption, ...]]:
        """The checks that fail, and what must be assumed for the others to hold."""
        context = self.started(text, model)
        checks = self._checks(model)
        checks.name_after(fragments)
        checks.assume(otherwise=True)
        comparer = Comparer(context, context.root, checks=checks)
        failed = [check for rule in rules for check in comparer.compare(rule).failures]
        assumed = tuple(assumption for assumption in checks.assumed if assumption.node)
        self._unknown_code.update(checks.code_of(assumption.check) for assumption in assumed)
        return [check for check in failed if check.op is not Op.CHECK_PATTERN_PREDICATE], assumed

    def run(self, witness: Witness, favoured: Sequence[Rule] = ()) -> tuple[int | None, Witness]:
        """The offset of the rule that wins, if one surely does, and the witness with all that was assumed on the way.

        C++ that isel cannot run holds if the witness or a favoured rule needs it to, and otherwise fails.
        """
        if self._is_selected_by_hand(witness):
            return None, witness
        context = self.started(witness.dag, witness.model)
        checks = self._checks(witness.model)
        checks.assume(otherwise=True)
        for number in (number for rule in favoured for number in rule.conditions):
            checks.condition(number)
        given = *checks.assumed, *witness.assumed
        for otherwise in (None, False):  # an unknown check often makes no difference
            checks.assume(given, otherwise)
            if isinstance(match := Interpreter(context, checks, context.root, None).run(), Match):
                return match.plan[-1].offset, witness._replace(assumed=tuple(dict.fromkeys(given + checks.assumed)))
        return None, witness

    def started(self, text: str, model: Model) -> Context:
        """A context that has the DAG as its block, and its last node as the one to select."""
        if self._latest and self._latest[:2] == (text, model) and not self._latest[2].created:
            return self._latest[2]  # matching changes nothing, unless a hook made a node
        dag, selector = _parsed(text), self._selector(model)
        assert dag.entry is not None
        selector.select_node(dag, dag.entry)  # this starts the block, and changes nothing
        selector.context.root = dag.root.node
        self._latest = text, model, selector.context
        return selector.context

    def can_decide(self, rule: Rule) -> bool:
        """False if the rule has a complex pattern without a hook, or a predicate that has come out unknown."""
        hooks, table = self._selector(Model()).context.hooks.complex_patterns, self.table
        for op, _, wanted, _, _ in rule.checks:
            if op not in CODE_CHECKS:
                continue
            if op is Op.CHECK_COMPLEX_PAT and table.complex_patterns[int(wanted)].function not in hooks:
                return False
            if op is Op.CHECK_PREDICATE and table.node_predicates[int(wanted)].code in self._unknown_code:
                return False
        return True

    def actual_type(self, model: Model, type: str) -> str:
        if is_by_mode(type):
            return self.started(_EMPTY, model).shown_type(type)
        return self.pointer_type if type == POINTER else type

    def hold(self, conditions: list[str]) -> bool:
        """Whether these pattern predicates do with no more flags."""
        context = self.started(_EMPTY, Model())
        return all(context.cxx.pattern_predicate(condition) is True for condition in conditions)

    def _of_constant(self, predicate: int, value: int, type: str) -> bool | None:
        """What a node predicate says of this constant, if that is the same wherever it is used and on any subtarget."""
        fragment = self.table.node_predicates[predicate]
        is_hooked = fragment.name in self._selector(Model()).context.hooks.predicates
        return None if is_hooked else self.accepts(fragment.code, value, type)

    def accepts(self, code: str, value: int, type: str) -> bool | None:
        """The same for a predicate's C++."""
        dag, context = self._constant(value, type), self._selector(Model()).context
        self._latest = None
        context.start_block(dag)
        if context.cxx.reads(code, dag.root):
            return None
        answer = context.cxx.node_predicate(code, dag.root)
        return answer if isinstance(answer, bool) else None

    def _is_selected_by_hand(self, witness: Witness) -> bool:
        context = self.started(witness.dag, witness.model)
        root = context.root
        intrinsic = root.value if root.opcode in INTRINSICS else ""
        if root.opcode not in BUILT_IN and not context.hooks.selectors_for(root.opcode, intrinsic):
            return False
        seen: list[events.Event] = []
        self._latest, dag = None, _parsed(witness.dag)
        failures = self._selector(witness.model).select_node(dag, dag.root.node, seen.append).failures
        origins = [event.origin for event in seen if isinstance(event, events.Selected)]
        return any(origin.hook for origin in origins) or any(failure.hook for failure in failures)

    def _selector(self, model: Model) -> Selector:
        if model not in self._selectors:
            self._selectors[model] = make_selector(
                self.table.without_checkout, model.applied_to(self._settings), self._hooks, Reporter()
            )
        selector = self._selectors[model]
        selector.context.pointer_type = self.pointer_type  # an earlier DAG may have suggested another
        return selector


def _parsed(text: str) -> Dag:
    return next(parse_dags(text, "<witness>"))
