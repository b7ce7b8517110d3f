"""Whether a load from global memory may use the non-coherent cache.

It may when it is marked invariant, or when all that it can point into is read-only: constant globals, and arguments
of a kernel that are both `noalias` and `readonly`. The dump shows only the mark. For the rest the load has to be found
in the IR, although passes have since renamed and rewritten pointers. Where that leaves a doubt, this warns.
"""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from isel.dag.nodes import Dag, Node, Value
from isel.select.context import Context
from isel.select.hooks import Hooks
from isel.targets.nvptx.annotations import is_kernel
from isel.targets.nvptx.llvm10.addressing import symbol_in
from isel.targets.nvptx.shapes import memory_of
from isel.targets.nvptx.subtarget import GENERIC, GLOBAL, PARAM

if TYPE_CHECKING:
    from isel.ir.module import IrFunction

hooks = Hooks()

_SEARCH_LIMIT = 64  # nodes of one address
# LLVM looks back through so many offsets and casts, and passes before selection may add two to those in the IR.
_STEPS_SEEN = 6
_STEPS_SURELY_SEEN = 4
_LOOP_POINTERS = ("%ir.lsr.iv", "%ir.scevgep", "%ir.uglygep")  # each stands for a whole chain of offsets
_CARRY_POINTERS = ("ISD::ADD", "ISD::OR", "ISD::ADDRSPACECAST")


class _ReadOnlyPointers:
    """What is known of one function's pointers. A verdict is True, False, or None for "cannot tell"."""

    def __init__(self, function: IrFunction) -> None:
        self._function = function
        self._arguments = {
            f"%{argument.name}": is_kernel(function)
            and "noalias" in argument.attributes
            and not {"readonly", "readnone"}.isdisjoint(argument.attributes)
            for argument in function.arguments
            if argument.type.kind == "pointer"
        }
        self._cast_arguments = {
            f"%{argument.name}" for argument in function.arguments if not argument.type.address_space
        }
        self._parameters = {
            f"_param_{index}": self._arguments.get(f"%{argument.name}")
            for index, argument in enumerate(function.arguments)
            if argument.by_value is None
        }
        self.registers: dict[str, bool | None] = {}  # for the values that earlier blocks left in registers
        self.guesses: dict[Node, bool] = {}  # for the loads of the block at hand

    @cached_property
    def exist(self) -> bool:
        return any(self._arguments.values()) or any(map(self._is_read_only, self._function.body.globals))

    def _is_read_only(self, name: str) -> bool:
        if not name.startswith("@"):
            return self._arguments.get(name, False)
        variable = self._function.module.variable(name[1:])
        return variable is not None and variable.is_constant and variable.address_space in (GENERIC, GLOBAL)

    @cached_property
    def _writable(self) -> set[str]:
        body = self._function.body
        return body.derived_from(lambda name: not body.origin(name).sources and not self._is_read_only(name))

    def _further_than(self, steps: int) -> set[str]:
        def is_far(name: str) -> bool:
            base, count = self._function.body.steps_back(name, steps + 1)
            return count + (base in self._cast_arguments) > steps

        return self._function.body.derived_from(is_far)

    @cached_property
    def _too_far(self) -> set[str]:
        return self._further_than(_STEPS_SEEN)

    @cached_property
    def _maybe_too_far(self) -> set[str]:
        return self._further_than(_STEPS_SURELY_SEEN)

    def _of_value(self, name: str) -> bool:
        return name not in self._writable if self._function.body.origin(name).sources else self._is_read_only(name)

    def _kept_name(self, place: str) -> str:
        """The value of the IR that a memory operand names, unless a pass made it or may have renumbered it."""
        from isel.ir.body import global_behind
        from isel.ir.syntax import unquote

        if not place.startswith("%ir."):
            return global_behind(place)
        name = "%" + unquote(place[4:])
        is_kept = not name[1:].isdecimal() and (name in self._arguments or self._function.body.defines(name))
        return name if is_kept else ""

    def judge(self, load: Node, address: Value) -> tuple[bool, bool]:
        """The likelier verdict, and whether it is certain."""
        if name := self._kept_name(memory_of(load).place):
            is_read_only = self._of_value(name)
            return is_read_only and name not in self._too_far, not is_read_only or name not in self._maybe_too_far
        verdict = self.by_address(address)
        if verdict is None:
            verdict = self._of_every_load
        if verdict is None:
            return self.guesses.get(load, False), False
        if verdict and self._has_far_loads:
            return self.guesses.get(load, True), False
        return verdict, True

    @cached_property
    def _has_far_loads(self) -> bool:
        return any(load.pointer in self._maybe_too_far for load in self._function.body.loads)

    @cached_property
    def _pointers_by_block(self) -> dict[str, list[str]]:
        pointers: dict[str, list[str]] = {}
        for load in self._function.body.loads:
            pointers.setdefault(load.block, []).append(load.pointer)
        return pointers

    def guess_by_order(self, dag: Dag) -> None:
        """Nodes are numbered in the order of the IR, unless they were replaced."""
        loads = [node for node in dag.nodes if node.opcode == "ISD::LOAD" and node.memory and not _is_parameter(node)]
        loads.sort(key=lambda node: (len(node.id), node.id))
        pointers = self._pointers_by_block.get(dag.block, [])
        self.guesses = {}
        for load, pointer in zip(loads, pointers, strict=True) if len(loads) == len(pointers) else ():
            is_near = pointer not in self._too_far or memory_of(load).place.startswith(_LOOP_POINTERS)
            self.guesses[load] = is_near and self._of_value(pointer)

    def by_address(self, address: Value) -> bool | None:
        """A sum has one pointer among its terms, unless the function computes with pointers as integers."""
        if self._function.body.has_integer_pointers:
            return None
        todo = [address]
        for _ in range(_SEARCH_LIMIT):
            if not todo:
                break
            node = todo.pop().node
            if node.opcode in _CARRY_POINTERS:
                todo += reversed(node.operands)
            elif (verdict := self._of_leaf(node)) is not None:
                return verdict
        return None

    def _of_leaf(self, node: Node) -> bool | None:
        source = node.operands[1].node if len(node.operands) > 1 else node
        if node.opcode == "ISD::CopyFromReg":
            return self.registers.get(source.value)
        if node.opcode == "ISD::LOAD" and source.opcode == "ISD::TargetExternalSymbol":
            return self._parameters.get("".join(source.value.name.rpartition("_param_")[1:]))
        symbol = symbol_in(node)
        if symbol is not None and symbol.node.opcode == "ISD::TargetGlobalAddress":
            return self._is_read_only("@" + symbol.node.value.name)
        return None

    @cached_property
    def _of_every_load(self) -> bool | None:
        body = self._function.body
        verdicts = {self._of_value(load.pointer) for load in body.loads if load.address_space in (GENERIC, GLOBAL)}
        return verdicts.pop() if len(verdicts) == 1 and not body.copies_memory else None


def _is_parameter(load: Node) -> bool:
    return memory_of(load).address_space == PARAM


def _pointers_of(context: Context) -> _ReadOnlyPointers | None:
    if context.function is None:
        return None
    pointers: _ReadOnlyPointers | None = context.function_state.get(_ReadOnlyPointers)
    if pointers is None:
        pointers = context.function_state[_ReadOnlyPointers] = _ReadOnlyPointers(context.function)
    return pointers


@hooks.before_block
def survey_block(context: Context) -> None:
    """What selection is about to change: the order of the loads, and the pointers left for later blocks."""
    if context.function is None or not is_kernel(context.function):
        return
    pointers = _pointers_of(context)
    if pointers is not None and pointers.exist:
        pointers.guess_by_order(context.dag)
        for node in context.dag.nodes:
            if node.opcode == "ISD::CopyToReg" and len(node.operands) > 2:
                pointers.registers[node.operands[1].node.value] = pointers.by_address(node.operands[2])


def is_invariant(context: Context, load: Node, address: Value) -> bool:
    memory = memory_of(load)
    if "invariant" in memory.qualifiers:
        return True
    pointers = _pointers_of(context)
    if pointers is None:
        context.reporter.warn(
            "without --ir, loads from global memory are taken to be ordinary; LLVM uses ld.global.nc for those "
            "from a constant or from a kernel's `noalias readonly` argument"
        )
        return False
    if not pointers.exist:
        return False
    verdict, is_certain = pointers.judge(load, address)
    if not is_certain:
        context.reporter.warn(
            f"in {context.dag.function}, the dump and the IR do not settle whether LLVM takes the load from "
            f"{memory.place} to be read-only; it is shown {'as' if verdict else 'without'} ld.global.nc"
        )
    return verdict
