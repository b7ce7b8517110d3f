"""TargetMachine, its options, and the objects that it makes."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from isel.cxx.arithmetic import binary
from isel.cxx.kinds import Kind
from isel.cxx.modelled import Functions, lenient, spelled, writing
from isel.cxx.places import Cell, Operand, Place, Pointer, value_of
from isel.cxx.run.classes import ClassKind, Instance
from isel.cxx.values import CxxValue, Object, Unknown, instance
from isel.select.cxx.environment import Environment
from isel.select.cxx.target.function import MachineFunction
from isel.select.cxx.target.globals import ir_module
from isel.select.cxx.target.layout import DataLayout

_WORTH_CONSTRUCTING = {"TargetSubtargetInfo", "TargetLowering", "TargetInstrInfo", "TargetRegisterInfo"}
# The fields of TargetOptions that each function's attributes set.
_FLOAT_OPTIONS = {
    "UnsafeFPMath": "unsafe-fp-math",
    "NoInfsFPMath": "no-infs-fp-math",
    "NoNaNsFPMath": "no-nans-fp-math",
    "NoSignedZerosFPMath": "no-signed-zeros-fp-math",
    "ApproxFuncFPMath": "approx-func-fp-math",
}
# Others: llc's option, the enumeration, and what each value of the option stands for. The first is the default.
_CHOICES = {
    "AllowFPOpFusion": ("fp-contract", "FPOpFusion::", {"on": "Standard", "fast": "Fast", "off": "Strict"}),
    "FloatABIType": ("float-abi", "FloatABI::", {"default": "Default", "soft": "Soft", "hard": "Hard"}),
    "EABIVersion": ("meabi", "EABI::", {"default": "Default", "4": "EABI4", "5": "EABI5", "gnu": "GNU"}),
    "ThreadModel": ("thread-model", "ThreadModel::", {"posix": "POSIX", "single": "Single"}),
}


def chosen(env: Environment, option: str, prefix: str, values: Mapping[str, str]) -> CxxValue:
    given = env.context.settings.options.get(option, next(iter(values)))
    return env.constant(prefix + values[given]) if given in values else Unknown(f"isel does not know {option}={given}")


class Options(Object):
    """TargetOptions, and its MCOptions."""

    classes = ("TargetOptions", "MCTargetOptions")
    answers_queries = True
    methods = spelled({"getABIName": lambda it: it.field("ABIName")})

    def __init__(self, env: Environment, assigned: Mapping[str, CxxValue] | None = None) -> None:
        self.env = env
        self.assigned = assigned or {}

    def field(self, name: str) -> Any:
        options = self.env.context.settings.options
        if name in self.assigned:
            return self.assigned[name]
        if name in _FLOAT_OPTIONS:
            stated = MachineFunction(self.env).attribute(_FLOAT_OPTIONS[name])
            return (options.get("enable-" + _FLOAT_OPTIONS[name], "false") if stated is None else stated) in (
                "",
                "true",
                "1",
            )
        if name in _CHOICES:
            return chosen(self.env, *_CHOICES[name])
        known = {"MCOptions": self, "ABIName": options.get("target-abi", "")}
        return known.get(name, Unknown(f"isel does not know the target option {name}", name))

    def with_field(self, name: str, value: CxxValue) -> Options:
        return Options(self.env, {**self.assigned, name: value})

    def merged(self, other: Options, merge: Callable[[Any, Any], Any]) -> Options:
        names = {*self.assigned, *other.assigned}
        return Options(self.env, {name: merge(self.field(name), other.field(name)) for name in names})


def assign_fields(this: Place, fields: Mapping[str, Operand]) -> None:
    held = instance(this.get(), Instance)
    this.set(Instance(held.kind, {**held.fields, **fields}))


def _construct_machine(this: Place, *given: CxxValue) -> None:
    names = ("TheTarget", "DL", "TargetTriple", "TargetCPU", "TargetFS", "Options", "RM", "CMModel", "OptLevel")
    fields = dict(zip(names, given, strict=False))
    assign_fields(this, fields | ({"DL": DataLayout(layout)} if isinstance(layout := fields.get("DL"), str) else {}))


def getter(name: str) -> Callable[[Instance], Any]:
    return lambda this: this.field(name)


def _ignored(*given: CxxValue) -> None:
    pass


def machine_methods(env: Environment) -> Functions:
    def is_large(this: Instance, value: CxxValue) -> CxxValue:
        """In the small code models only an attribute or a section makes a global large."""
        is_small = env.name_among(this.field("CMModel"), "CodeModel::", ["Small", "Kernel"])
        if is_small and not re.search(r'code_model|section "\.l(?:data|bss|rodata|text)', ir_module(env).source.text):
            return False
        return Unknown("isel does not work out which globals are large")

    return spelled(
        {
            "LLVMTargetMachine CodeGenTargetMachineImpl": writing(_construct_machine, takes_unknown=True),
            "getRelocationModel": getter("RM"),
            "getCodeModel": getter("CMModel"),
            "getOptLevel": getter("OptLevel"),
            "isPositionIndependent": lambda this: binary("==", this.field("RM"), env.constant("Reloc::PIC_")),
            "getPointerSizeInBits": lambda this, space: DataLayout.methods["getPointerSizeInBits"](
                this.field("DL"), space
            ),
            "isLargeGlobalValue": is_large,
            "initAsmInfo resetTargetOptions": lenient(_ignored),
        }
    )


def allocate(env: Environment, kind: Kind, *arguments: Operand) -> CxxValue:
    """`new` and `std::make_unique`. Most of what a target machine owns has no bearing on selection, and is left out."""
    if isinstance(kind, ClassKind) and not _WORTH_CONSTRUCTING.isdisjoint(kind.lineage):
        return Pointer(construct_shared(kind, arguments))
    if env.attributes is not None:
        return Unknown(f"isel does not construct a {kind.name}")
    made = kind.construct(arguments if kind.takes_places else [value_of(it) for it in arguments])
    return Pointer(Cell(env.evaluator.machine.store, made, kind))


def construct_shared(kind: ClassKind, arguments: Sequence[Operand]) -> Cell:
    """An object that lasts, and that code which isel cannot run is trusted not to change."""
    cell = Cell(kind.scope.machine.store, None, kind)
    cell.born = 0
    kind.initialize(cell, arguments)
    return cell
