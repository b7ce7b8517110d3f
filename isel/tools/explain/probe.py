"""Tries one failing node on one table, under any settings: first the hand-written code, then every rule."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from isel.dag.dump.reader import parse_tree
from isel.dag.nodes import Dag, Node
from isel.select import events
from isel.select.hooks import Hooks
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.select.vocabulary import Vocabulary
from isel.support.diagnostics import IselError
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape
from isel.table.description import Intrinsic
from isel.table.model import Table
from isel.table.rules import Rule, rules_for
from isel.table.steps import CODE_CHECKS
from isel.targets.registry import target_of
from isel.tools.explain.paste.tree import PastedTree
from isel.tools.fit.compare import NOTHING_SETTLED, Comparer, Comparison

_PURE, _CHAINED, _VOID = (f"ISD::INTRINSIC_{kind}" for kind in ("WO_CHAIN", "W_CHAIN", "VOID"))


class Trial(NamedTuple):
    """The node's way up to the table. With neither `is_taken` nor a `failure`, the table gets it."""

    comparer: Comparer
    is_taken: bool = False  # by hand-written code
    failure: events.Failure | None = None  # of hand-written code


class _ReachedTableError(Exception):
    pass


def _stop_at_table(event: events.Event) -> None:
    if isinstance(event, events.TableStarted):
        raise _ReachedTableError


class Probe:
    """`tree` is None for an intrinsic, of which LLVM's message gives only the name."""

    def __init__(
        self,
        table: Table,
        hooks: Hooks,
        operation: str,
        tree: PastedTree | None,
        settled: Mapping[int, bool] = NOTHING_SETTLED,
        surroundings: Sequence[str] = (),
    ) -> None:
        self.table = table = table.llvm_layout
        self.hooks = hooks
        self.operation = operation
        self.tree = tree
        self.settled = settled
        self.surroundings = surroundings
        self.advisor = target_of(table).advisor(table)
        self.node: Node | None = None  # for reading only: each trial selects a copy
        if tree is not None:
            dag = tree.dag()
            Vocabulary(Selector(table, hooks=hooks).context).adapt(dag.nodes)
            self.node = dag.root.node

    @cached_property
    def intrinsic(self) -> Intrinsic | None:
        """Its declaration. Some LLVMs print an overloaded intrinsic's name with the types appended."""
        name = self.operation
        while name.startswith("llvm.") and name not in self.table.intrinsic_numbers:
            name, _, suffix = name.rpartition(".")
            if not re.fullmatch(r"(?:nx)?(?:v\d+)?(?:p\d+)?(?:(?:i|f|bf)\d+)?", suffix):
                return None
        if name not in self.table.intrinsic_numbers:
            return None
        return self.table.intrinsics[list(self.table.intrinsic_name_index).index(name)]

    @cached_property
    def rules(self) -> list[Rule]:
        number = self.intrinsic.number if self.intrinsic else None
        if self.node is not None:
            return list(rules_for(self.table, self.node.opcode, number))
        if self.intrinsic is None:
            return []
        is_pure = "IntrNoMem" in self.intrinsic.properties and "IntrHasSideEffects" not in self.intrinsic.properties
        likeliest = _VOID if not self.intrinsic.result_types else _PURE if is_pure else _CHAINED
        found = (
            list(rules_for(self.table, opcode, number)) for opcode in dict.fromkeys((likeliest, _CHAINED, _PURE, _VOID))
        )
        return next(filter(None, found), [])

    @property
    def knows_operation(self) -> bool:
        """Every LLVM knows the generic operations, whether or not it has a pattern for them."""
        if self.node is None or self.operation.startswith("llvm."):
            return self.intrinsic is not None or self.has_hooks
        return self.node.opcode.startswith("ISD::") or bool(self.rules) or self.has_hooks

    def can_speak_of(self, settings: Settings) -> bool:
        return self.knows_operation and not self.illegal_types and self.advisor.knows_cpu(settings.cpu)

    @cached_property
    def illegal_types(self) -> list[str]:
        """Those that no register holds. The table does not test for them, since LLVM never lets them get this far."""
        legal = {type for kind in self.table.register_classes for type in kind.types}
        if self.node is None or not legal:
            return []
        types = [*self.node.types, *(value.type for value in self.node.operands if value.node.operands)]
        return [type for type in dict.fromkeys(types) if shape(type).bits and type not in legal]

    @property
    def has_hooks(self) -> bool:
        return bool(self._own_hooks.selectors)

    @cached_property
    def _own_hooks(self) -> Hooks:
        """Without the selectors of other operations, which each of the many trials would search."""
        name = self.operation if self.operation.startswith("llvm.") else ""
        opcode = self.node.opcode if self.node else ""
        for_any = self.hooks.selectors_for("", "llvm.")  # a check of every intrinsic says nothing of this one
        hooks = Hooks(self.hooks)
        selectors = [hook for hook in self.hooks.selectors_for(opcode, name) if hook not in for_any]
        hooks.selectors = {name or opcode: selectors} if selectors else {}
        return hooks

    def trial(self, settings: Settings, tree: PastedTree | None = None, uses_log: bool = False) -> Trial:
        """`tree` is a variation of the pasted one. LLVM's log speaks only of the settings that it ran with."""
        tree = tree or self.tree
        dag = tree.dag() if tree else parse_tree(self._stand_in) if self.has_hooks else self._empty_block
        selector = Selector(self.table, settings, self._own_hooks)
        root = dag.root.node
        comparer = Comparer(selector.context, root if tree else None, self.settled if uses_log else NOTHING_SETTLED)
        try:
            failures = selector.select_node(dag, root, _stop_at_table).failures
        except _ReachedTableError:
            return Trial(comparer)
        except IselError as error:
            if error.__cause__ is None:  # a fault in the settings, not in a hook
                raise
            failures = (events.Failure(events.UNDECIDED, root, "its operands are not those that this LLVM gives it"),)
        if failures:
            return Trial(comparer, False, failures[0])
        return Trial(comparer, bool(tree) or self.has_hooks)

    def works(self, settings: Settings, rules: Sequence[Rule], tree: PastedTree | None = None) -> bool:
        """Whether nothing is known to stop hand-written code from taking the node, or else one of `rules`."""
        comparer, is_taken, failure = self.trial(settings, tree)
        if failure is not None:  # with operands missing, all that can be known is that it was not refused
            return failure.kind == events.UNDECIDED
        return is_taken or any(all(comparer.outcome(check) is not False for check in rule.checks) for rule in rules)

    def needs_a_cpu(self, settings: Settings) -> bool:
        """Whether it fails on the CPU that LLVM falls back on when it does not know the one that was asked for."""
        return not self.works(settings._replace(cpu=self.advisor.least_cpu, features=""), self.rules)

    def conditions(self, rules: Sequence[Rule]) -> list[str]:
        return list(dict.fromkeys(self.table.conditions[number] for rule in rules for number in rule.conditions))

    @cached_property
    def _empty_block(self) -> Dag:
        """Selection leaves it as it is, so all trials share one."""
        return parse_tree("t0: ch = EntryToken")

    @cached_property
    def _stand_in(self) -> str:
        """A call of the intrinsic whose operands are all undefined."""
        declared = self.intrinsic or Intrinsic("", self.operation, 0)
        types = [name if shape(name).bits else "i32" for name in declared.result_types]
        operands = [f"t{number}" for number in range(2, 2 + len(declared.parameter_types))]
        operands.insert(0, f"TargetConstant:i64<{declared.number}>")
        if not types or "IntrNoMem" not in declared.properties:
            types, operands = [*types, "ch"], ["t0", *operands]
        return f"t1: {','.join(types)} = {self.operation} {', '.join(operands)}"


def is_gated(comparison: Comparison) -> bool:
    """Whether only C++ stands in the way, which other settings may satisfy."""
    return bool(comparison.failures) and comparison.fails_only(*CODE_CHECKS)
