"""Selects a block: each node in LLVM's order, by the target's hooks, then built-in handling, then the table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING, TypeAlias

from isel.cxx.values import UnknownError
from isel.dag.dump.printer import format_node
from isel.dag.editor import EditError
from isel.dag.memory import MemoryOperand
from isel.dag.nodes import INTRINSICS, UNKNOWN, Dag, Node, Origin, Value
from isel.dag.opcodes import LEFT_ALONE
from isel.select import events
from isel.select.builtin import BUILT_IN, relaxed
from isel.select.context import Context
from isel.select.events import NO_MATCH, REFUSED, UNDECIDED, UNSUPPORTED, Failure, Listener, TableError
from isel.select.hooks import BlockHook, Hooks, Refused, SelectHook, Unsupported, failed_hook
from isel.select.matcher.builder import build
from isel.select.matcher.checks import Checks
from isel.select.matcher.interpreter import Interpreter
from isel.select.origins import folded_nodes
from isel.select.reach import rank_as_llvm
from isel.select.refuted import Refuted
from isel.select.settings import Settings
from isel.select.speed.shortcuts import Shortcuts
from isel.select.vocabulary import NO_SUCH_INTRINSIC, Vocabulary, intrinsic_number
from isel.support.diagnostics import IselError, Reporter
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.steps import NOWHERE, Step

if TYPE_CHECKING:
    from isel.select.cxx.checkout.runner import CheckoutRunner
    from isel.select.numbering import Numbering

_Before: TypeAlias = tuple[str, Sequence[Value], Sequence[MemoryOperand]]  # a node's name, operands and memory

_BEFORE_SELECTION = ("", "Optimized legalized")


class Selection(NamedTuple):
    """The DAG, changed in place. It is fully selected only if there are no failures."""

    dag: Dag
    failures: tuple[Failure, ...]


class Selector:
    """Selects any number of blocks with one table, for one subtarget.

    Without `keep_origins`, which is faster, machine nodes do not say what made them.
    """

    def __init__(
        self,
        table: Table,
        settings: Settings | None = None,
        hooks: Hooks | None = None,
        reporter: Reporter | None = None,
        *,
        keep_origins: bool = True,
    ) -> None:
        self.context = context = Context(table, settings or Settings(), hooks or Hooks(), reporter or Reporter())
        context.select = self._select_new
        self.checks = Checks(context)
        self.vocabulary = Vocabulary(context)
        self._hooks_by_name: dict[str, Sequence[SelectHook]] = {}
        self._listener: Listener | None = None
        self._takes_shortcuts = False
        self._keeps_origins = keep_origins
        self._refuted = Refuted(context)
        self.shortcuts = Shortcuts(self.checks)

    def select(self, dag: Dag, listener: Listener | None = None) -> Selection:
        """Stops, as LLVM does, at a node that surely cannot be selected. After any other failure it goes on.

        Of a pasted tree, only the root is selected.
        """
        if dag.is_partial:
            return self.select_node(dag, dag.root.node, listener)
        self._start(dag, listener)
        checkout = self.context.checkout
        failures = self._select_all(_in_order(dag)) if checkout is None else self._select_with(checkout)
        if not failures:
            self._run_block_hooks(self.context.hooks.finishers)
        return self._finish(dag, failures)

    def select_node(self, dag: Dag, node: Node, listener: Listener | None = None) -> Selection:
        """Select one node as if it came first, and leave the others."""
        self._start(dag, listener)
        relaxed(self.context, node)
        if listener:
            listener(events.NodeStarted(node))
        failure = None if node.is_machine or node.is_dead else self._select(node)
        if failure and listener:
            listener(events.NotSelected(failure))
        return self._finish(dag, [failure] if failure else [])

    def prepare(self, dag: Dag) -> None:
        """Only what comes before a block's first node, after which `checks` answers for its function."""
        self._start(dag, None)

    def _start(self, dag: Dag, listener: Listener | None) -> None:
        context = self.context
        self._listener = listener
        context.start_block(dag)
        self._takes_shortcuts = not (listener or dag.is_partial or context.checkout)
        self.checks.start_block()
        self.vocabulary.adapt(dag.nodes)
        if not context.knows_hand_written_code:
            context.reporter.note(
                f"this is what the table selects: there are no hooks for the hand-written selection of "
                f"{context.table.target or 'the target'}, which may take a node first"
            )
        if dag.stage not in _BEFORE_SELECTION:
            context.reporter.warn(
                f"the last dump of {dag.title} is the '{dag.stage}' one, and LLVM changes the DAG again before it "
                "selects; the 'Optimized legalized' dump is the one to give",
                once="early stage",
            )
        if listener:
            listener(events.BlockStarted(dag))
        self._run_block_hooks(context.hooks.preparers)
        if context.checkout is not None:
            context.checkout.start_block()

    def _run_block_hooks(self, hooks: Sequence[BlockHook]) -> None:
        context = self.context
        edits = context.edits
        for hook in hooks:
            try:
                hook(context)
            except (IselError, BrokenPipeError):
                raise
            except Exception as fault:
                raise failed_hook(hook, context, fault, "the DAG") from fault
        if context.edits != edits and hooks is context.hooks.preparers:
            context.rank_again()

    def _finish(self, dag: Dag, failures: Sequence[Failure]) -> Selection:
        if self._listener:
            self._listener(events.BlockFinished(dag, tuple(failures)))
        return Selection(dag, tuple(failures))

    def _select_with(self, checkout: CheckoutRunner) -> list[Failure]:
        """The target's own C++ may rewrite the DAG before and after."""
        dag, edits = self.context.dag, self.context.edits
        before = self._rewrite(checkout, "PreprocessISelDAG")
        if self.context.edits != edits and not before:
            rank_as_llvm(dag)
        failures = self._select_all(checkout.order(_in_order(dag)))
        if before:  # the node that nothing matches may be one that was to be rewritten
            return [*before, *(it._replace(kind=UNDECIDED) if it.is_sure else it for it in failures)]
        return failures or self._rewrite(checkout, "PostprocessISelDAG")

    def _rewrite(self, checkout: CheckoutRunner, method: str) -> list[Failure]:
        root = self.context.root = self.context.dag.root.node
        try:
            checkout.rewrite(method)
        except UnknownError as fault:
            failure = Failure(UNDECIDED, root, f"{method}() may change the block: {fault}", method, (fault.unknown,))
        except Refused as fault:
            failure = Failure(REFUSED, root, str(fault), method)
        else:
            return []
        if self._listener:
            self._listener(events.NotSelected(failure))
        return [failure]

    def _select_by_hand(self, node: Node, before: _Before | None) -> Failure | None:
        """The target's `Select`, which hands to the table what it does not take."""
        checkout = self.context.checkout
        assert checkout is not None

        def by_table(handed: Node) -> None:
            outer = self.context.root
            failure = None if handed.is_machine else self._select(handed, is_handed_on=True)
            self.context.root = outer
            if failure is not None:
                raise TableError(failure if handed is node else failure._replace(node=node))

        try:
            if (taken := checkout.select(node, by_table)) and before:
                self._record(node, before, taken[0], None, taken[1])
        except TableError as error:
            return error.failure
        except UnknownError:
            if not self.context.dag.is_partial:
                raise
            return self._select(node, is_handed_on=True)  # LLVM's message shows that it came to the table
        return None

    @cached_property
    def _passed_over(self) -> frozenset[str]:
        unseen = () if self.context.table.checkout else LEFT_ALONE  # a target's Select is shown every node
        return frozenset(opcode for opcode in unseen if not self.context.hooks.selectors_for(opcode))

    def _select_all(self, order: Iterable[Node]) -> list[Failure]:
        listener, passed_over = self._listener, self._passed_over
        unused, failures = [], list[Failure]()
        may_be_strict = self.vocabulary.has_met_strict or self.context.checkout is not None
        remaining = map(relaxed, repeat(self.context), order) if may_be_strict else iter(order)
        for node in remaining:
            if not node.uses and (node.is_dead or not node.other_results or not node.total_uses):
                if node.operands and not node.is_dead:
                    unused.append(node)
                continue
            if listener:
                listener(events.NodeStarted(node))
            if node.opcode not in passed_over and not node.is_machine and (failure := self._select(node)):
                failures = self._go_on_after(failure, remaining)
                break
        for node in unused:
            if not self.context.dag.stage:  # LLVM's own dumps have such nodes too
                message = f"{node.id} is left out, because nothing uses it; the last line of a DAG is its root"
                self.context.reporter.note(message, once="unused node")
            self.context.remove_if_unused(node)
        return failures

    def _go_on_after(self, first: Failure, remaining: Iterator[Node]) -> list[Failure]:
        from isel.select.unselected import Unselected

        listener, unselected = self._listener, Unselected(self.context)
        failures: list[Failure] = []
        found = [first]
        while True:
            for failure in found:
                failures.append(failure)
                if listener:
                    listener(events.NotSelected(failure))
                if failure.is_sure:
                    return failures
                unselected.add(failure.node)
            node = next(
                (n for n in remaining if n.total_uses and (n.operands or not unselected.are_all_users_of(n))), None
            )
            if node is None:
                return failures
            if listener:
                listener(events.NodeStarted(node))
            operands = node.operands
            outcome = None if node.is_machine else self._select(node)
            found = [unselected.qualified(outcome)] if outcome else unselected.doubtful_folds(node, operands)

    def _select(self, node: Node, is_handed_on: bool = False) -> Failure | None:
        """By the hooks, and else by the checkout's `Select` or by the table.

        What `Select` has handed on goes to LLVM's generic code, and then to the table.
        """
        context = self.context
        if is_handed_on:
            hooks: Sequence[SelectHook] = [BUILT_IN[node.opcode]] if node.opcode in BUILT_IN else ()
        else:
            key = node.name if node.opcode in INTRINSICS else node.opcode
            if key not in self._hooks_by_name:
                self._hooks_by_name[key] = self._hooks_for(node)
            hooks = self._hooks_by_name[key]
            if context.created:
                context.created.clear()
        context.root = node
        before = (node.name, node.operands, node.memory_operands) if self._keeps_origins or self._listener else None
        hook = None
        try:
            for hook in hooks:
                result = hook(context, node)
                if result is not None:
                    if result is not node:
                        self._put_in_place_of(node, result)
                    if before:
                        self._record(node, before, result, None, _name_of(hook))
                    return None
            hook = None
            if is_handed_on or context.checkout is None:
                outcome = self._select_by_table(node, before)
            else:
                outcome = self._select_by_hand(node, before)
            if outcome is None:
                return None
        except UnknownError as fault:
            outcome = Failure(UNDECIDED, node, fault.unknown.reason, _name_of(hook), (fault.unknown,))
        except Refused as fault:
            outcome = Failure(UNSUPPORTED if self._lags_behind_input else REFUSED, node, str(fault), _name_of(hook))
        except (Unsupported, EditError) as fault:
            outcome = Failure(UNSUPPORTED, node, str(fault), _name_of(hook))
        except Exception as fault:
            if hook is None or isinstance(fault, (IselError, BrokenPipeError)):
                raise
            raise failed_hook(hook, context, fault) from fault
        for abandoned in context.created:
            context.remove_if_unused(abandoned)
        return outcome

    def _put_in_place_of(self, node: Node, result: object) -> None:
        if not isinstance(result, Node):
            raise TypeError(f"it must return a node or None, not {type(result).__name__}")
        if not node.is_dead:
            self.context.replace(node, result)

    def _hooks_for(self, node: Node) -> Sequence[SelectHook]:
        hooks = self.context.hooks.selectors_for(node.opcode, node.value if node.opcode in INTRINSICS else "")
        return [*hooks, BUILT_IN[node.opcode]] if node.opcode in BUILT_IN and not self.context.checkout else hooks

    def _select_by_table(self, node: Node, before: _Before | None) -> Failure | None:
        context, listener = self.context, self._listener
        if node.opcode in LEFT_ALONE:
            return None
        numbering = self._numbering if node.value and node.opcode in INTRINSICS else None
        if numbering is not None and (reason := numbering.disagreement(node)):
            return Failure(UNDECIDED, node, reason)
        match = self.shortcuts.match(node) if self._takes_shortcuts else None
        if match is None:
            found = Interpreter(context, self.checks, node, listener).run()
            if isinstance(found, Failure):
                return self._explained(found)
            match = found
        step = match.plan[-1]
        if step.symbol in self._refuted.instructions:
            self._refuted.warn_if_wrong(step)
        if listener:
            listener(events.Matched(node, step, match.position, tuple(match.slots)))
        try:
            result = build(context, node, match, listener)
        except UnknownError as fault:
            return Failure(UNDECIDED, node, fault.unknown.reason, "", (fault.unknown,), (step,))
        if before:
            self._record(node, before, result, step, "")
        return None

    @property
    def _lags_behind_input(self) -> bool:
        """Then what the table refuses, LLVM may select. A pasted tree is known to be a failure of LLVM's."""
        return self.context.is_input_newer and not self.context.dag.is_partial

    def _explained(self, failure: Failure) -> Failure:
        """When a node has no pattern, the cause may lie in its name or number."""
        if failure.kind == NO_MATCH and self._lags_behind_input:
            reason = f"no pattern of LLVM {self.context.table.llvm} matches it, and the dump is from a newer one"
            return failure._replace(kind=UNSUPPORTED, reason=reason)
        failure = failure._replace(may_be_hand_written=not self.context.knows_hand_written_code)
        node = failure.node
        number = intrinsic_number(node)
        if failure.kind == NO_MATCH and node.name.startswith("<<"):
            return failure._replace(kind=UNDECIDED, reason="the dump does not say which operation this is")
        if failure.kind != NO_MATCH or number is None or not node.value:
            return failure
        if number.value == NO_SUCH_INTRINSIC:
            return failure._replace(reason=f"the table knows no intrinsic {node.name}")
        if self._numbering is not None and not self._numbering.is_confirmed:
            reason = (
                f"no pattern for intrinsic {number.value} matches, but the table may number {node.name} differently"
            )
            return failure._replace(kind=UNDECIDED, reason=f"{reason}; give the table's names with --intrinsics")
        return failure

    @cached_property
    def _numbering(self) -> Numbering | None:
        """None if the table has names for its intrinsics."""
        if self.context.table.intrinsic_numbers:
            return None
        from isel.select.numbering import Numbering

        return Numbering(self.context)

    def _select_new(self, node: Node) -> Node:
        """`Context.select`: what the table makes of a node, whatever hooks it has."""
        context = self.context
        root, context.root = context.root, node
        holder = Node("", "ISD::HANDLENODE", "handle", (UNKNOWN,))  # a use, or the result might die at once
        context.set_operands(holder, node.results[:1])
        try:
            match = Interpreter(context, self.checks, node, self._listener).run()
            if isinstance(match, Failure):
                raise (UnknownError if match.kind == UNDECIDED else Refused)(f"{node.name}: {match.reason}")
            return build(context, node, match, self._listener)
        finally:
            context.root = root
            holder.is_dead = True
            for value in holder.operands:
                value.uses -= 1

    def _record(self, node: Node, before: _Before, result: Node, step: Step | None, hook: str) -> None:
        """Note on the new machine nodes where they came from."""
        name, operands, memory = before
        new_nodes = (result, *self.context.created)
        covered = ((node.id, name), *[(inner.id, inner.name) for inner in folded_nodes(operands, new_nodes)])
        pattern = None if step is None or step.pattern == NOWHERE else step.pattern
        origin = Origin(NOWHERE if step is None else step.offset, pattern, hook, covered, memory[0] if memory else None)
        for new in new_nodes:
            if new.origin is None and (new is node or new.rank < 0):
                new.origin = origin
        if self._listener:
            self._listener(events.Selected(node, result, origin))


def _name_of(hook: SelectHook | None) -> str:
    return "" if hook is None else getattr(hook, "__name__", "hook")


def _in_order(dag: Dag) -> list[Node]:
    """Users before their operands: in the order of LLVM's log if it was there, and otherwise by rank."""
    if not dag.logged_order:
        return dag.nodes[::-1]
    # A node that LLVM never came to, because it was folded, comes as late as it can.
    logged = {node: place for place, node in enumerate(dag.logged_order)}
    places: dict[Node, int] = {}
    for node in dag.nodes:
        places[node] = min([logged.get(node, len(logged)), *(places[operand.node] for operand in node.operands)])
    return sorted(dag.nodes, key=lambda node: (places[node], -node.rank))


def failure_message(failure: Failure, dag: Dag) -> str:
    """A short report that names the node, its function and block, and the cause."""
    verdict = {UNDECIDED: "cannot decide how to select", UNSUPPORTED: "does not support"}.get(failure.kind)
    place = f" in {dag.title}" if dag.title else ""
    if dag.function:
        block = dag.title.partition(" '")[0] if " '" in dag.title else ""
        names = ", ".join(filter(None, (block, dag.block and f"'{dag.block}'")))
        place = f" in function '{dag.function}'" + (f" ({names})" if names else "")
    text = format_node(failure.node)
    text = text if len(text) <= 300 else text[:297] + "..."
    if failure.kind == NO_MATCH and not failure.is_sure:
        hint = "hand-written code may select it, which --llvm-src or LLVM's whole log would show"
        return f"{failure.node.name}{place} is not in the table: {failure.reason}; {hint}\n  {text}"
    lead = f"isel {verdict}" if verdict else "cannot select"
    return f"{lead} {failure.node.name}{place}: {failure.reason}\n  {text}"
