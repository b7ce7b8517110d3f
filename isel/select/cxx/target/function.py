"""MachineFunction, with its Function, Module, frame and data layout."""

from __future__ import annotations

import re
from collections.abc import Mapping

from isel.cxx.library.text import text
from isel.cxx.modelled import lenient, spelled
from isel.cxx.places import Cell, Operand, Place, Pointer, value_of
from isel.cxx.run.classes import ClassKind
from isel.cxx.values import U32, CxxValue, Object, Unknown, UnknownError, Unnumbered, instance, integer
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.memory import new_access
from isel.select.cxx.graph.queries import least_alignment
from isel.select.cxx.target.globals import ir_module


class _Surrounding(Object):
    is_handle = True

    def __init__(self, env: Environment) -> None:
        self.env = env

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other)

    def __hash__(self) -> int:
        return hash(type(self))


class Attribute(Object):
    methods = spelled(
        {
            "isValid isStringAttribute": lambda it: it.value is not None,
            "hasAttribute": lambda it, none: it.value is None,  # only ever asked about Attribute::None
            "getValueAsString": lambda it: it.value or "",
            "getValueAsBool": lambda it: it.value == "true",
        }
    )

    def __init__(self, value: str | None) -> None:
        self.value = value


class _Properties(Object):
    """Patterns ask only how far GlobalISel has come, and a function whose DAGs are selected is as it was before."""

    methods = spelled(
        {"hasProperty hasFailedISel hasLegalized hasRegBankSelected hasSelected": lambda it, *which: False}
    )


class MachineFunction(_Surrounding):
    """It also plays its IR Function and that one's attributes, as their methods do not clash."""

    classes = ("MachineFunction", "Function", "AttributeList")
    answers_queries = True

    def attributes(self, names: str) -> Mapping[str, str]:
        function = self.env.context.function
        if self.env.attributes is not None:
            return self.env.attributes
        if function is None:
            raise UnknownError(f"it depends on whether the function is marked {names}: give --ir")
        return function.attributes

    def has_attribute(self, *names: str) -> bool:
        return any(name in self.attributes(" or ".join(names)) for name in names)

    def attribute(self, key: CxxValue) -> str | None:
        name = (
            _SPELLINGS.get(key.name, key.name.removeprefix("Attribute::").lower())
            if isinstance(key, Unnumbered)
            else text(key)
        )
        return self.attributes(name).get(name)

    def should_be_small(self) -> bool:
        """With a profile, LLVM also optimizes cold blocks for size."""
        is_marked = self.has_attribute("optsize", "minsize")
        if not is_marked and '!"ProfileSummary"' in ir_module(self.env).source.text:
            raise UnknownError("it depends on whether the module's profile makes this block cold")
        return is_marked

    def denormal_mode(self, semantics: CxxValue) -> CxxValue:
        is_single = instance(semantics, Unnumbered).name.endswith("IEEEsingle")
        stated = (is_single and self.attribute("denormal-fp-math-f32")) or self.attribute("denormal-fp-math") or ""
        return self.env.evaluator.evaluate(
            "parseDenormalFPAttribute(Text)", "any", {"Text": stated}, None, self.env.scope
        )

    def own_info(self, kind: CxxValue) -> CxxValue:
        """The target's MachineFunctionInfo, as far as it is settled when it is constructed."""
        infos = self.env.context.function_state
        if kind not in infos:
            written = instance(kind, ClassKind)
            constructors = written.own_method(written.name)
            forms: list[list[Operand]] = [[self], [self, Pointer(instance(self.env.subtarget, Place))]]
            arguments = next((form for form in forms if constructors and constructors.choose((), form)), [])
            infos[kind] = written.construct(arguments)
        held: CxxValue = infos[kind]
        return held if isinstance(held, Unknown) else Pointer(Cell(self.env.evaluator.machine.store, held))

    def calling_convention(self) -> CxxValue:
        function = self.env.context.function
        if function is None:
            return Unknown("it depends on the function's calling convention: give --ir")
        if number := function.prefix.get("cc") or next(
            (it[2:] for it in function.prefix if re.fullmatch(r"cc\d+", it)), ""
        ):
            return U32(int(number))
        words = {word.removesuffix("cc").replace("_", "") for word in function.prefix}
        program = self.env.evaluator.program
        for entry in program.entries("Fast"):
            if entry.scope == "CallingConv":
                named = program.enumerators(entry).items()
                found = [value for name, value in named if name.lower().replace("_", "") in words]
                is_default = not any(word.endswith("cc") and word != "ccc" for word in function.prefix)
                return found[0] if found else U32(0) if is_default else Unknown("the calling convention is not known")
        return Unknown("the C++ method getCallingConv() needs a checkout")


_SPELLINGS = {"Attribute::OptimizeForSize": "optsize", "Attribute::OptimizeNone": "optnone"}

MachineFunction.methods = spelled(
    {
        "getFunction getAttributes": lambda it: it,
        "getSubtarget": lenient(lambda it, *kind: it.env.subtarget),
        "getInfo": lambda it, kind: it.own_info(kind) if it.env.has_checkout else it.env.machine,
        "getRegInfo": lambda it: Unknown("a dump does not give the classes of virtual registers"),
        "getTarget": lambda it: it.env.machine,
        "getDataLayout": lambda it: data_layout(it.env),
        "getFrameInfo": lambda it: FrameInfo(it.env),
        "getParent getMMI": lambda it: it.env.module,
        "getMachineMemOperand": lambda it, *given: new_access(it.env, *given),
        "getProperties": lambda it: _Properties(),
        "getName": lambda it: it.env.context.dag.function,
        "createExternalSymbolName": lambda it, name: text(name),
        "hasOptSize optForSize": lambda it: it.has_attribute("optsize", "minsize"),
        "getDenormalMode": MachineFunction.denormal_mode,
        "hasMinSize": lambda it: it.has_attribute("minsize"),
        "hasOptNone": lambda it: it.has_attribute("optnone"),
        "hasFnAttribute hasFnAttr": lambda it, key: it.attribute(key) is not None,
        "getFnAttribute getFnAttr": lambda it, key: Attribute(it.attribute(key)),
        "getCallingConv": MachineFunction.calling_convention,
    }
)


class _Text(Object):
    classes = ("MDString", "Metadata")
    is_handle = True
    methods = spelled({"getString": lambda it: it.text})

    def __init__(self, text: str) -> None:
        self.text = text

    def is_a(self, name: str) -> bool:
        return name in self.classes


class Module(_Surrounding):
    def flag(self, name: str) -> str | None:
        """Its value as the IR spells it. A subtarget is made without the IR, as if that had no flags."""
        if self.env.attributes is not None and self.env.context.settings.ir is None:
            return None
        found = re.search(rf'!"{re.escape(name)}",\s*([^}}]*)\}}', ir_module(self.env).source.text)
        return found and found[1].strip()

    def metadata(self, name: CxxValue) -> CxxValue:
        value = self.flag(text(name))
        if value is None or value.startswith('!"'):
            return None if value is None else _Text(value[2:-1])
        return Unknown(f"isel does not read the module flag {name}")

    def numeric_flag(self, name: str) -> CxxValue:
        digits = (self.flag(name) or "0").rpartition(" ")[2]
        return U32.of(int(digits[:20])) if digits.isdecimal() else Unknown(f"the module flag {name} is no number")


Module.methods = spelled(
    {
        "getModule": lambda it: it,
        "getDataLayout": lambda it: data_layout(it.env),
        "getModuleFlag": Module.metadata,
        "getOverrideStackAlignment": lambda it: it.numeric_flag("override-stack-alignment"),
        "getPICLevel": lambda it: it.numeric_flag("PIC Level"),
        "getPIELevel": lambda it: it.numeric_flag("PIE Level"),
    }
)


class FrameInfo(_Surrounding):
    classes = ("MachineFrameInfo",)
    methods = spelled(
        {
            "getObjectAlign getObjectAlignment": lambda it, index: least_alignment(it.env, integer(index)),
            "isFixedObjectIndex": lambda it, index: integer(index) < 0,
        }
    )


def data_layout(env: Environment) -> CxxValue:
    machine = instance(value_of(env.machine), Object)
    return machine.field("DL") if env.has_checkout else machine
