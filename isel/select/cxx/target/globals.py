"""The IR values that a DAG refers to: globals, and the pointers of memory operands."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from isel.cxx.library.alignment import Align, LeastAlign
from isel.cxx.library.containers import Optional
from isel.cxx.modelled import spelled
from isel.cxx.values import U32, CxxValue, Object, Unknown, UnknownError, instance
from isel.dag.memory import MemoryOperand
from isel.dag.nodes import Symbol
from isel.select.cxx.environment import Environment
from isel.select.cxx.target.layout import DataLayout
from isel.support.diagnostics import IselError

if TYPE_CHECKING:
    from isel.ir.module import IrModule, IrVariable

_VALUE = ("Constant", "Value")
_OBJECT = ("GlobalObject", "GlobalValue", *_VALUE)


def ir_module(env: Environment) -> IrModule:
    if env.context.settings.ir is None:
        raise UnknownError("it depends on the IR module: give --ir")
    return env.context.settings.ir


class _PointerType(Object):
    is_handle = True
    methods = spelled({"getAddressSpace getPointerAddressSpace": lambda type: type.space})

    def __init__(self, space: CxxValue) -> None:
        self.space = space

    def is_a(self, kind: str) -> bool:
        return kind == "PointerType"


class GlobalValue(Object):
    is_handle = True

    def __init__(self, env: Environment, symbol: Symbol, is_thread_local: bool = False) -> None:
        self.env = env
        self.symbol = symbol
        self.is_thread_local = is_thread_local

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GlobalValue) and self.symbol.name == other.symbol.name

    def __hash__(self) -> int:
        return hash(self.symbol.name)

    @property
    def variable(self) -> IrVariable:
        found = ir_module(self.env).variable(self.symbol.name)
        if found is None:
            raise UnknownError(f"the IR has no variable @{self.symbol.name}")
        return found

    def is_a(self, kind: str) -> bool:
        if kind in ("GlobalValue", *_VALUE) or not kind.startswith(("Global", "Function")):
            return kind in _OBJECT
        if ir_module(self.env).function(self.symbol.name) is not None:
            return kind in ("Function", *_OBJECT)
        own = {"alias": ("GlobalAlias",), "ifunc": ("GlobalIFunc",)}.get(
            self.variable.kind, ("GlobalVariable", *_OBJECT)
        )
        return kind in own

    def address_space(self) -> CxxValue:
        found = re.search(r"addrspace\((\d+)\)\*? @", self.symbol.text)
        return U32(int(found[1]) if found else 0)

    def stated_alignment(self) -> int:
        try:
            return self.variable.alignment
        except IselError as fault:
            raise UnknownError(f"isel cannot read the IR of @{self.symbol.name}") from fault

    def alignment(self, layout: CxxValue) -> CxxValue:
        if not self.is_a("GlobalVariable"):
            return LeastAlign(1, Unknown(f"isel does not know the alignment of @{self.symbol.name}"))
        stated = self.stated_alignment()
        return Align(stated or instance(layout, DataLayout).variable_alignment(ir_module(self.env), self.variable))

    def absolute_range(self) -> CxxValue:
        has_one = "!absolute_symbol" in ir_module(self.env).source.text
        return Unknown("isel does not read the range of an absolute symbol") if has_one else Optional()


GlobalValue.methods = spelled(
    {
        "getParent": lambda it: it.env.module,
        "getName": lambda it: it.symbol.name,
        "isThreadLocal": lambda it: it.is_thread_local,
        "getAddressSpace": GlobalValue.address_space,
        "getType": lambda it: _PointerType(it.address_space()),
        "getPointerAlignment": GlobalValue.alignment,
        "getAlignment": lambda it: U32(it.stated_alignment()),
        "getAlign": lambda it: Optional(Align(stated)) if (stated := it.stated_alignment()) else Optional(),
        "getAbsoluteSymbolRange": GlobalValue.absolute_range,
        "isAbsoluteSymbolRef": lambda it: range if isinstance(range := it.absolute_range(), Unknown) else False,
        "isConstant": lambda it: it.variable.is_constant,
        "hasInitializer": lambda it: it.variable.is_definition,
    }
)


class LocalValue(Object):
    """An argument, an instruction or a constant expression."""

    classes = ("Value",)
    is_handle = True

    def __init__(self, env: Environment, memory: MemoryOperand) -> None:
        self.env = env
        self.memory = memory

    def is_a(self, kind: str) -> bool | Unknown:
        place, function = self.memory.place, self.env.context.function
        if place.startswith("`"):
            is_undefined = place.endswith((" undef`", " poison`"))
            return is_undefined if kind == "UndefValue" else kind in _VALUE or _doubt(kind)
        if kind not in ("Argument", "Instruction"):
            return kind == "Value" or (False if kind in ("UndefValue", *_OBJECT) else _doubt(kind))
        if function is None:
            return Unknown("it depends on the IR function: give --ir")
        name = place.removeprefix("%ir.").strip('"')
        return any(it.name == name for it in function.arguments) == (kind == "Argument")


def _doubt(kind: str) -> Unknown:
    return Unknown(f"isel does not know whether the pointer is a {kind}")


LocalValue.methods = spelled({"getType": lambda it: _PointerType(U32(it.memory.address_space))})


def pointer_value(env: Environment, memory: MemoryOperand) -> CxxValue:
    if memory.place.startswith("@"):
        name = memory.place[1:].strip('"')
        return GlobalValue(env, Symbol(name, text=f"addrspace({memory.address_space}) @{name}"))
    return LocalValue(env, memory) if memory.place.startswith(("%ir.", "`")) else None


class _PseudoValue(Object):
    classes = ("PseudoSourceValue",)
    is_handle = True
    methods = spelled(
        {
            f"is{kind}": lambda it, printed=printed: it.place == printed
            for kind, printed in (("Stack", "stack"), ("GOT", "got"), ("ConstantPool", "constant-pool"))
        }
    )

    def __init__(self, place: str) -> None:
        self.place = place


def pseudo_value(memory: MemoryOperand) -> CxxValue:
    is_other = memory.place.startswith(("%ir.", "`", "@")) or memory.place in ("", "unknown-address")
    return None if is_other else _PseudoValue(memory.place)
