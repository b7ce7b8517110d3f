"""The register classes and subregister indices that TableGen writes, and TargetRegisterInfo."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from isel.cxx.library.containers import Vector
from isel.cxx.modelled import Functions, lenient, spelled
from isel.cxx.values import U8, U32, CxxValue, Object, Unknown, UnknownError, instance, integer
from isel.select.cxx.environment import Environment
from isel.select.cxx.numbering import Register


class RegisterClass(Object):
    classes = ("TargetRegisterClass", "MCRegisterClass")
    is_handle = True

    def __init__(self, number: int, row: Sequence[Any]) -> None:
        self.id = number
        self.name, members, self.bits, self.spill_bits, self.flags, self.is_allocatable = row
        self.members = int(members, 16)

    def field(self, name: str) -> Any:
        return U8(self.flags) if name == "TSFlags" else self if name == "MC" else NotImplemented

    def includes(self, other: CxxValue) -> bool:
        inner = instance(other, RegisterClass)
        return not inner.members & ~self.members and inner.spill_bits >= self.spill_bits

    def size(self) -> CxxValue:
        return Unknown(f"the size of {self.name} depends on the hardware mode") if self.bits is None else U32(self.bits)

    def elements(self) -> Sequence[CxxValue]:
        """In the order of their numbers, which need not be that of the class."""
        return [Register(number) for number in range(self.members.bit_length()) if self.members >> number & 1]

    def holds(self, register: CxxValue) -> bool:
        return integer(register) < self.members.bit_length() and bool(self.members >> integer(register) & 1)


RegisterClass.methods = spelled(
    {
        "getID": lambda it: U32(it.id),
        "contains": RegisterClass.holds,
        "getNumRegs": lambda it: U32(it.members.bit_count()),
        "getSizeInBits": RegisterClass.size,
        "isAllocatable": lambda it: it.is_allocatable,
        "hasSubClassEq": RegisterClass.includes,
        "hasSuperClassEq": lambda it, other: instance(other, RegisterClass).includes(it),
    }
)


class Registers:
    def __init__(self, env: Environment) -> None:
        self._numbering = env.numbering

    @cached_property
    def classes(self) -> Sequence[RegisterClass]:
        return [RegisterClass(*row) for row in enumerate(self._numbering.generated("register classes") or ())]

    @cached_property
    def by_name(self) -> Mapping[str, RegisterClass]:
        return {it.name: it for it in self.classes}

    @cached_property
    def indexes(self) -> Sequence[Sequence[Any]]:
        return [["NoSubRegister", 0, 0], *(self._numbering.generated("subregisters") or ())]

    @cached_property
    def _index_numbers(self) -> Mapping[str, int]:
        return {row[0]: number for number, row in enumerate(self.indexes)}

    def constant(self, name: str) -> CxxValue:
        """None if the name is no register, class or index."""
        if name in self._numbering.register_numbers:
            return self._numbering.register_numbers[name]
        if "RegClass" in name and (found := self.by_name.get(name.removesuffix("ID").removesuffix("RegClass"))):
            return found.id if name.endswith("ID") else found
        return self._index_numbers.get(name)

    def _index(self, number: CxxValue) -> Sequence[Any]:
        if not 0 <= integer(number) < len(self.indexes):
            raise UnknownError("the C++ uses a subregister index that TableGen infers")
        return self.indexes[integer(number)]

    def _with_part(self, whole: CxxValue, index: CxxValue) -> CxxValue:
        """The largest subclass whose registers all have the part."""
        if not integer(index):
            return whole
        holders = int(self._numbering.generated("subregister holders")[self._index(index)[0]], 16)
        return next(
            (it for it in self.classes if instance(whole, RegisterClass).includes(it) and not it.members & ~holders),
            None,
        )

    def _common(self, first: CxxValue, second: CxxValue) -> CxxValue:
        if first is None or second is None or first is second:
            return first if first is second else None
        both = instance(first, RegisterClass), instance(second, RegisterClass)
        return next((it for it in self.classes if all(outer.includes(it) for outer in both)), None)

    def _smallest(self, register: CxxValue) -> CxxValue:
        best: RegisterClass | None = None
        for it in self.classes:
            if it.holds(register) and (best is None or best.includes(it)):
                best = it
        return best

    def methods(self) -> Functions:
        """Each takes the TargetRegisterInfo first."""
        numbering = self._numbering
        return spelled(
            {
                "getRegClass": lambda this, number: Vector(self.classes).element(integer(number)),
                "getNumRegs": lambda this: U32(len(numbering.registers)),
                "getNumSubRegIndices": lambda this: U32(len(self.indexes)),
                "getSubRegIdxOffset": lambda this, index: U32.of(self._index(index)[1] & 0xFFFF),
                "getSubRegIdxSize": lambda this, index: U32.of(self._index(index)[2] & 0xFFFF),
                "getRegSizeInBits": lambda this, it: instance(it, RegisterClass).size(),
                "getEncodingValue": lambda this, it: Vector([0, *numbering.generated("register encodings")]).element(
                    integer(it)
                ),
                "getSubClassWithSubReg": lambda this, whole, index: self._with_part(whole, index),
                "getCommonSubClass": lambda this, first, second: self._common(first, second),
                "getMinimalPhysRegClass": lambda this, register: self._smallest(register),
                "mapLLVMRegToSEHReg mapLLVMRegToCVReg": lenient(lambda this, *given: None),
            }
        )


REGISTER_FUNCTIONS = {
    f"Register::is{kind}Register": lambda number, kind=kind: Register.methods[f"is{kind}"](integer(number))
    for kind in ("Virtual", "Physical")
}
