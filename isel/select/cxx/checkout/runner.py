"""Runs a table's code and the target's hand-written selection as members of the checkout's own selector."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from isel.cxx.evaluator import Evaluator
from isel.cxx.kinds import Kind
from isel.cxx.library.containers import Vector
from isel.cxx.library.integers import APInt
from isel.cxx.places import Cell, Operand, Pointer, value_of
from isel.cxx.run.classes import Instance
from isel.cxx.values import AbortError, CxxValue, Unknown, UnknownError, elements, instance, truth
from isel.dag.nodes import Node, Value
from isel.dag.transaction import Transaction
from isel.select.cxx.checkout.divergence import Divergence
from isel.select.cxx.checkout.host import CheckoutHost
from isel.select.cxx.checkout.setup import Setup
from isel.select.cxx.checkout.sources import index_of
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.nodes import NodePointer, NodeValue, dag_value
from isel.select.cxx.runner import CxxRunner
from isel.select.cxx.target.lowering import keeps_strict
from isel.select.events import TableError
from isel.select.hook_context import HookContext
from isel.select.hooks import Hooks, Refused
from isel.support.valuetypes import shape
from isel.table.description import ComplexPattern

_STEPS_FOR_A_NODE = 2000  # more, for code that goes through the whole DAG


def _setup_for(context: HookContext, hooks: Hooks) -> Setup:
    """Contexts share what has been parsed and constructed, unless they give the C++ other values."""
    settings, setups = context.settings, context.table.derived.setdefault(Setup, {})
    key = tuple(settings.options.items()), tuple(settings.answers.items()), tuple(hooks.functions.items())
    if key not in setups:
        env = Environment(context, has_checkout=True)
        host = CheckoutHost(env, hooks.functions)
        env.evaluator = Evaluator(host, index_of(*context.table.checkout))
        setups[key] = Setup(env, host)
    setup: Setup = setups[key]
    return setup


class CheckoutRunner(CxxRunner):
    host: CheckoutHost

    def __init__(self, context: HookContext, hooks: Hooks) -> None:
        self._context = context
        self._setup = _setup_for(context, hooks)
        self.env, self.host = self._setup.env, self._setup.host
        self.transaction = Transaction(context)
        self._divergence = Divergence(self.env, self.marked_divergence)
        self._situation: object = None
        self._entered: tuple[Operand, Operand, Cell | Unknown] = None, None, Unknown("")

    @classmethod
    def of(cls, context: HookContext, hooks: Hooks) -> CheckoutRunner | None:
        """None if the checkout has only the target's `.td` files."""
        return cls(context, hooks) if _setup_for(context, hooks).selectors else None

    def _this(self) -> Cell | Unknown:
        """The selector, as it is in the block's function. Other contexts may have used the environment since."""
        env, context = self.env, self._context
        env.context, env.transaction, env.is_divergent = context, self.transaction, self._divergence.of
        if self._situation != (situation := (context.function, context.opt_level)):
            self._situation, self._entered = situation, self._setup.enter()
        env.machine, env.subtarget, selector = self._entered
        return selector

    def start_block(self) -> None:
        if not isinstance(self._this(), Unknown):
            self._divergence.start_block()

    def evaluate(self, code: str, result: str, variables: Mapping[str, Operand] | None = None) -> CxxValue:
        this = self._this()
        self.env.evaluator.machine.last_return = None
        return (
            this
            if isinstance(this, Unknown)
            else self.env.evaluator.evaluate(code, result, variables, this, self.env.scope)
        )

    @property
    def last_refusal(self) -> str:
        """Where the checkout said no, if that is how the last predicate or complex pattern ended."""
        last = self.env.evaluator.machine.last_return
        if last is None or last.value is not False or last.file not in self._setup.own_files:
            return ""
        return f"{last.function.rpartition('::')[2]} returned false at {last.place}"

    def _pointer(self, node: Node | None) -> CxxValue:
        return None if node is None else NodePointer(self.env, node)

    def complex_pattern(self, pattern: ComplexPattern, value: Value) -> Sequence[Value] | Unknown | None:
        env, context = self.env, self._context
        kind, store = instance(self.host.kind("SDValue", ()), Kind), env.evaluator.machine.store
        results = {
            f"_{index}": Cell(store, NodeValue(env, None), kind)
            for index in range(pattern.operand_count + pattern.has_chain)
        }
        nodes = {"_Root": (context.root, pattern.wants_root), "_Parent": (context.parent, pattern.wants_parent)}
        given: dict[str, Operand] = {
            name: self._pointer(node) for name, (node, is_wanted) in nodes.items() if is_wanted
        }
        given |= {"_N": NodeValue.of(env, value), **results}
        matches = truth(self.evaluate(f"{pattern.function}({', '.join(given)})", "bool", given))
        if matches is not True:
            return None if matches is False else matches
        if context.root.is_dead:
            return Unknown(f"{pattern.function}() replaces the node that is being matched")
        try:
            return [dag_value(cell.value) for cell in results.values()]
        except UnknownError as fault:
            return fault.unknown

    def is_profitable_to_fold(self, value: Value, user: Node, root: Node) -> bool | Unknown:
        given = {"N": NodeValue.of(self.env, value), "U": self._pointer(user), "Root": self._pointer(root)}
        return truth(self.evaluate("IsProfitableToFold(N, U, Root)", "bool", given))

    def bits_are(self, value: Value, mask: int, wanted: int) -> bool | Unknown:
        given: dict[str, Operand] = {"V": NodeValue.of(self.env, value), "Mask": APInt(shape(value.type).bits, mask)}
        code = "Mask.isSubsetOf(CurDAG->computeKnownBits(V).One)" if wanted else "CurDAG->MaskedValueIsZero(V, Mask)"
        return truth(self.evaluate(code, "bool", given))

    def assembly_address(self, address: Value, constraint: int) -> Sequence[Value] | None:
        found = Cell(self.env.evaluator.machine.store, Vector(()))
        given: dict[str, Operand] = {"Op": NodeValue.of(self.env, address), "Code": constraint, "Out": found}
        has_failed = instance(truth(self.evaluate("SelectInlineAsmMemoryOperand(Op, Code, Out)", "bool", given)), bool)
        return None if has_failed else [dag_value(operand) for operand in elements(found.value)]

    def _run(self, action: Callable[[Cell], Operand], more_steps: int = 0) -> None:
        """Raises `UnknownError` or `Refused`, and then the DAG is as it was."""
        this = instance(self._this(), Cell)
        self.transaction.commit()
        self.host.dag.replaced.clear()
        try:
            result = self.env.evaluator.run(lambda: action(this), more_steps)
        except AbortError as abort:
            if abort.is_reported:
                raise Refused(f"{abort} ({abort.place})") from None
            raise UnknownError(f"the C++ reaches a point that it holds to be unreachable ({abort.place})") from None
        if isinstance(result, Unknown):
            raise UnknownError(result)

    def rewrite(self, method: str) -> None:
        """Run `PreprocessISelDAG` or `PostprocessISelDAG`."""
        self._run(lambda this: self.env.call(this, method), _STEPS_FOR_A_NODE * len(self._context.dag.nodes))

    def select(self, node: Node, by_table: Callable[[Node], None]) -> tuple[Node, str] | None:
        """Run `Select`. If it replaces the node by itself, this returns the new node and the place in the C++."""
        base, taken = self.host.selector, list[tuple[Node, str]]()

        def run(this: Cell) -> Operand:
            if isinstance(result := value_of(self.env.call(this, "Select", self._pointer(node))), Unknown):
                return result
            waiting = base.pending.value
            base.pending.set(None)
            if waiting is not None:
                by_table(instance(waiting, NodePointer).held)
            elif node.is_dead or node.is_machine or not node.total_uses:
                new = next((new.node for old, new in self.host.dag.replaced if old.node is node), node)
                last = self.env.evaluator.machine.last_return
                taken.append((new, f"Select at {last.place}" if last else "Select"))
            return None

        base.select_by_table, self.env.has_inferred = by_table, False
        try:
            self._run(run)
        except TableError as error:
            if error.failure.is_sure and self.env.has_inferred:
                raise UnknownError(f"the dump does not give the type that {node.name} accesses") from None
            raise
        finally:
            base.select_by_table = None
        return taken[0] if taken else None

    def order(self, planned: Sequence[Node]) -> Iterator[Node]:
        """The nodes to select, with those that the C++ puts before one of them while the block is selected."""
        moved = self.host.dag.moved_before
        moved.clear()
        ahead: dict[Node, list[Node]] = {}
        places: dict[Node, Node] = {}
        for first in planned:
            pending = [] if first in places else [first]
            while pending:
                node = pending.pop()
                yield node
                for new, place in moved.items():
                    if new in places and new in ahead.get(places[new], ()):
                        ahead[places[new]].remove(new)
                    places[new] = place
                    ahead.setdefault(place, []).append(new)
                moved.clear()
                pending += ahead.pop(node, ())

    def keeps_strict(self, opcode: str) -> bool | None:
        """None if the C++ does not settle it."""
        this = self._this()
        lowering = this if isinstance(this, Unknown) else instance(this.value, Instance).field("TLI")
        held = lowering.place.get() if isinstance(lowering, Pointer) else None
        return keeps_strict(self.env, held, opcode) if isinstance(held, Instance) else None

    def opcode_for(self, printed: str) -> str | None:
        return self.env.numbering.opcode_for(printed)
