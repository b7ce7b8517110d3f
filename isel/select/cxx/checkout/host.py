"""The names that a checkout's C++ needs besides its own: the generic bases, and what TableGen writes."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property
from typing import Any

from isel.cxx.kinds import Kind, ModelKind, NumberKind, PointerKind
from isel.cxx.library.text import text
from isel.cxx.modelled import Functions, Model
from isel.cxx.places import Pointer, value_of
from isel.cxx.run.classes import Instance
from isel.cxx.values import CxxValue, Object, Unknown, Unnumbered
from isel.select.cxx.checkout.selection import SelectorBase
from isel.select.cxx.checkout.sources import assigned_names
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.nodes import NodePointer, NodeValue
from isel.select.cxx.host import LlvmHost
from isel.select.cxx.numbering import BUILTIN_OP_END, Register
from isel.select.cxx.target.features import FeatureBits, FeatureList, SubtargetMethods
from isel.select.cxx.target.function import Attribute
from isel.select.cxx.target.instructions import Generated
from isel.select.cxx.target.lowering import lowering_methods
from isel.select.cxx.target.machine import Options, allocate, machine_methods
from isel.select.cxx.target.registers import REGISTER_FUNCTIONS
from isel.select.cxx.target.triple import Triple

_GENERATED = r"\w+Gen(Subtarget|Instr|Register)Info"
_MACHINES = ("TargetMachine", "LLVMTargetMachine", "CodeGenTargetMachineImpl")
_MODELLED = {
    *_MACHINES,
    *("SelectionDAGISel", "MachineFunctionPass", "TargetLowering", "TargetLoweringBase", "TargetFrameLowering"),
    *(f"{level}{part}Info" for level in ("Target", "MC") for part in ("Subtarget", "Instr", "Register")),
    *("SelectionDAGTargetInfo", "SelectionDAGGenTargetInfo", "MachineFunctionInfo", "InstrItineraryData"),
    *("MachinePointerInfo", "BitVector", "HandleSDNode", "MachineInstrBuilder"),
    *(f"MC{part}Iterator" for part in ("RegUnit", "RegAlias", "SubReg", "SuperReg")),
}


class CheckoutHost(LlvmHost):
    def __init__(self, env: Environment, hooked: Mapping[str, Callable[..., Any]]) -> None:
        super().__init__(env, hooked)
        self.dag = self.models.dag
        self.selector = SelectorBase(env, self.dag)
        self._kinds: dict[str, Kind] = {
            **{name: NumberKind(name, Register) for name in ("Register", "MCRegister")},
            "Triple": ModelKind("Triple", Triple, lambda name="": Triple(env, text(name))),
            "Attribute": ModelKind("Attribute", Attribute, lambda: Attribute(None)),
            "FeatureBitset": ModelKind("FeatureBitset", FeatureBits, lambda: FeatureBits(env, frozenset())),
            "SubtargetFeatures": ModelKind("SubtargetFeatures", FeatureList, lambda given="": FeatureList(text(given))),
            "TargetOptions": ModelKind("TargetOptions", Options, lambda: Options(env)),
            **self.selector.kinds,
        }

    @cached_property
    def generated(self) -> Generated:
        return Generated(self.env)

    @cached_property
    def _methods(self) -> Mapping[str, Functions]:
        return {
            **dict.fromkeys(_MACHINES, machine_methods(self.env)),
            "SelectionDAGISel": self.selector.methods,
            "TargetLoweringBase": lowering_methods(self.env),
            "TargetRegisterInfo": self.generated.registers.methods(),
            "TargetInstrInfo": {"get": lambda this, opcode: self.generated.description(opcode)},
        }

    @cached_property
    def _subtarget_methods(self) -> SubtargetMethods:
        return SubtargetMethods(self.env)

    def is_owner(self, value: CxxValue) -> bool:
        held = _pointee(value)
        if isinstance(held, Instance):
            return not _MODELLED.isdisjoint(held.classes)
        return super().is_owner(value)

    def constant(self, name: str) -> Any:
        return BUILTIN_OP_END if name == "ISD::BUILTIN_OP_END" else super().constant(name)

    def missing_constant(self, name: str, meanings: Sequence[str]) -> CxxValue:
        for meaning in meanings:
            if (found := self.generated.constant(meaning)) is not None:
                return found
        if name.startswith("Intrinsic::"):  # its name in IR is not the usual one, or it belongs to no target here
            named = (it.number for it in self.env.table.intrinsics if it.name == "int_" + name[11:])
            return next(named, Unnumbered(name))
        if (found := self.generated.enumerator(name)) is not None:
            return found
        return (
            Unnumbered(name, is_distinct=False)
            if "::" in name
            else Unknown(f"the C++ variable {name} is not known", name)
        )

    def function(self, name: str) -> Callable[..., Any] | None:
        if name in ("std::make_unique", "new"):
            return Model(lambda *given: allocate(self.env, *given), places=range(1, 16), takes_unknown=True)
        if name == "DataLayout::getManglingComponent":
            return lambda triple: ""  # selection does not depend on it
        found = self.selector.functions.get(name) or REGISTER_FUNCTIONS.get(name) or super().function(name)
        return found or self.generated.function(name)

    def missing_function(self, name: str, receiver: CxxValue, arguments: Sequence[CxxValue]) -> CxxValue:
        owner = f"{receiver.classes[0]}::" if isinstance(receiver, Object) else ""
        return Unknown(f"the C++ function {owner}{name}() is not modelled", name.rpartition("::")[2])

    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None:
        return (
            PointerKind("auto") if name == "std::unique_ptr" else self._kinds.get(name) or super().kind(name, template)
        )

    def method(self, class_name: str, name: str) -> Callable[..., Any] | None:
        if class_name.endswith("GenSubtargetInfo"):
            return self._subtarget_methods.get(name)
        return self._methods.get(class_name, {}).get(name)

    def is_modelled(self, class_name: str) -> bool:
        return class_name in _MODELLED or bool(re.fullmatch(_GENERATED, class_name))

    def generated_base(self, class_name: str) -> str:
        found = re.fullmatch(_GENERATED, class_name)
        return f"Target{found[1]}Info" if found else ""

    def runs_constructor_body(self, classes: Sequence[str]) -> bool:
        """A TargetLowering's is too long to run, and lowering goes on filling in a MachineFunctionInfo."""
        return {"TargetLowering", "MachineFunctionInfo"}.isdisjoint(classes)

    def set_later(self, classes: Sequence[str], methods_run: frozenset[str]) -> Container[str]:
        return assigned_names(self.env.evaluator.program.index, tuple(classes), methods_run)

    def gives_effects(self, value: CxxValue, is_const: bool) -> bool:
        """The DAG, the selector, or an object that holds either."""
        held = _pointee(value)
        parts = [_pointee(value_of(field)) for field in held.fields.values()] if isinstance(held, Instance) else []
        is_selector = (isinstance(it, Instance) and "SelectionDAGISel" in it.classes for it in (held, *parts))
        return (held is self.dag and not is_const) or any(it is self.dag for it in parts) or any(is_selector)

    def takes_effects(self, value: CxxValue) -> bool:
        return isinstance(value, (NodePointer, NodeValue))


def _pointee(value: CxxValue) -> CxxValue:
    return value.place.get() if isinstance(value, Pointer) else value
