"""What hooks and C++ are given: the DAG with the means to change it, and all that is known of the subtarget."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from isel.cxx.values import Unknown
from isel.dag.editor import Editor
from isel.dag.nodes import UNKNOWN, Dag, Node, Value
from isel.dag.versions import NEWER
from isel.select.settings import Settings
from isel.select.triples import pointer_type_for
from isel.support.diagnostics import Reporter
from isel.support.releases import NEWEST
from isel.support.valuetypes import POINTER
from isel.table.model import Table

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from isel.ir.module import IrFunction
    from isel.select.subtarget import Subtarget


class Account:
    """What hand-written selection says of one node, for its trace."""

    def __init__(self) -> None:
        self.reason = ""  # why it made what it made
        self.declined: list[tuple[str, str]] = []  # each instruction that it nearly made, and what stood in the way


class HookContext(Editor):
    """The methods that make and replace nodes are those of `isel.dag.editor.Editor`."""

    def __init__(self, table: Table, settings: Settings, reporter: Reporter) -> None:
        self.table = table
        self.settings = settings
        self.reporter = reporter
        self.state: dict[Any, Any] = {}  # for hooks to keep what they like, for the whole run
        self.function_state: dict[Any, Any] = {}  # the same, emptied when the function changes
        self.function: IrFunction | None = None  # the block's function in `settings.ir`
        self.is_input_newer = False  # than the table, by this block or an earlier one
        self.opt_level = settings.opt  # 0 in a function marked optnone
        self.pointer_type = "i64"  # what iPTR stands for
        self.uncertain_uses: set[Value] = set()  # their use counts depend on a node that was left unselected
        self.out_of_order: set[Node] = set()  # unselected nodes that have come to depend on one of a higher rank
        self.select: Callable[[Node], Node]  # selects a node that a hook made, by the table alone
        self.parent: Node | None = None  # in a complex pattern, the node whose operand is being matched
        self.account: Account | None = None  # None unless the node is being traced
        self._function_name: str | None = None
        self._subtargets: dict[tuple[str, str], Subtarget] = {}
        self._assigned_subtarget: Subtarget | None = None
        super().__init__(Dag([], Node("", UNKNOWN, UNKNOWN, (UNKNOWN,)), None))

    @property
    def subtarget(self) -> Subtarget:
        """As in llc, a function's own CPU replaces that of the settings, and their features are added to its own.

        A target that has one subtarget for all functions may assign it in a `before_block` hook.
        """
        if self._assigned_subtarget is not None:
            return self._assigned_subtarget
        from isel.select.subtarget import Subtarget

        table, settings, own = self.table, self.settings, self.function.attributes if self.function else {}
        key = own.get("target-cpu") or settings.cpu, f"{own.get('target-features', '')},{settings.features}"
        if key not in self._subtargets:
            self._subtargets[key] = Subtarget(table.features, table.processors, *key, self.reporter, self.triple)
        return self._subtargets[key]

    @subtarget.setter
    def subtarget(self, subtarget: Subtarget) -> None:
        self._assigned_subtarget = subtarget

    @cached_property
    def triple(self) -> str:
        """That of the settings, or else of the IR. It may be empty."""
        return self.settings.triple or (self.settings.ir.triple if self.settings.ir else "")

    def start_block(self, dag: Dag) -> None:
        self.edit(dag)
        if self.is_input_newer or (self.table.llvm <= NEWEST and dag.is_newer):
            self.take_input_as_newer()
        self.uncertain_uses = set()
        self.out_of_order = set()
        name = dag.function
        if ":" in name and (module := self.settings.ir) is not None and module.function(name) is None:
            name = _part_names(dag, module.function_names)
        if name != self._function_name:
            self._function_name = name
            self.function_state = {}
            self.function = self._find_function(name)
        is_optnone = self.function is not None and "optnone" in self.function.attributes
        self.opt_level = dag.opt_level if dag.opt_level is not None else 0 if is_optnone else self.settings.opt
        self.pointer_type = self._triple_pointer_type or _pointer_type_in(dag) or self.pointer_type

    def take_input_as_newer(self) -> None:
        self.is_input_newer = True
        # The signs of it are gone after selection, and another block may have none.
        self.dag.llvm_versions = self.dag.llvm_versions if self.dag.is_newer else NEWER
        self.reporter.warn(
            f"the dump is from an LLVM newer than {NEWEST}, and {self.table.name} is of LLVM {self.table.llvm}: "
            "that LLVM may choose other instructions, and what it has added is reported as unsupported",
            once="newer dump",
        )

    def _find_function(self, name: str) -> IrFunction | None:
        module = self.settings.ir
        if module is None:
            return None
        function = module.function(name)
        if function is None and not name and len(module.function_names) == 1:
            return module.function(module.function_names[0])
        if function is None:
            message = f"the IR has no function '{name}', so its attributes are not known"
            self.reporter.warn(message, once="function missing from the IR")
        return function

    @cached_property
    def _triple_pointer_type(self) -> str:
        return pointer_type_for(self.triple)

    def actual_type(self, type: str) -> str:
        return self.pointer_type if type == POINTER else type

    def use_count(self, value: Value) -> int | Unknown:
        """`value.uses`, where that is what LLVM would count."""
        if self.dag.is_partial:
            return Unknown(f"a pasted tree does not show every use of {value.label}")
        if value in self.uncertain_uses:
            return Unknown(f"the uses of {value.label} depend on a node that was left unselected")
        return value.uses

    def has_one_use(self, value: Value) -> bool | Unknown:
        count = self.use_count(value)
        if isinstance(count, Unknown):
            return False if self.dag.is_partial and value.uses > 1 else count
        return count == 1


def _part_names(dag: Dag, functions: Iterable[str]) -> str:
    """A block's name may hold a colon too, and then only the IR tells where the function's ends."""
    whole = f"{dag.function}:{dag.block}"
    if name := max((name for name in functions if whole.startswith(f"{name}:")), key=len, default=""):
        dag.names = name, whole[len(name) + 1 :]
    return dag.function


def _pointer_type_in(dag: Dag) -> str:
    """Without a triple, what the DAG shows: frame indexes and intrinsic numbers have the pointer type."""
    for node in dag.nodes:
        if node.opcode in ("ISD::FrameIndex", "ISD::TargetFrameIndex"):
            return node.type
        if node.opcode == "ISD::INTRINSIC_WO_CHAIN" and node.operands and node.operands[0].type != UNKNOWN:
            return node.operands[0].type
    return ""
