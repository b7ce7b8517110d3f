"""Constructs a back end's target machine, subtarget and selector, as llc would."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property

from isel.cxx.arithmetic import binary
from isel.cxx.library.containers import Optional
from isel.cxx.places import Cell, Operand, Place, Pointer, value_of
from isel.cxx.run.classes import ClassKind, Instance
from isel.cxx.run.expressions import guarded
from isel.cxx.text import syntax
from isel.cxx.values import AbortError, CxxValue, Unknown, UnknownError, instance
from isel.select.cxx.checkout.host import CheckoutHost
from isel.select.cxx.checkout.selection import Entered
from isel.select.cxx.checkout.sources import machine_class, selector_classes
from isel.select.cxx.environment import Environment
from isel.select.cxx.target.features import enabled_features
from isel.select.cxx.target.function import MachineFunction
from isel.select.cxx.target.machine import Options, chosen, construct_shared
from isel.select.cxx.target.triple import Triple
from isel.select.triples import architecture_name

_RELOCATION_MODELS = {
    "static": "Static",
    "pic": "PIC_",
    "dynamic-no-pic": "DynamicNoPIC",
    "ropi": "ROPI",
    "rwpi": "RWPI",
}
_MORE_STEPS = 900_000  # some constructors fill in large tables
_CODE_MODELS = {name.lower(): name for name in ("Tiny", "Small", "Kernel", "Medium", "Large")}


class Setup:
    def __init__(self, env: Environment, host: CheckoutHost) -> None:
        self.env = env
        self.host = host
        program = env.evaluator.program
        assert program.index is not None
        self._index = program.index
        self.own_files = program.index.own
        self.selectors = selector_classes(self._index, env.table.target)
        self._machines: dict[Hashable, Cell] = {}
        self._subtargets: dict[Hashable, Place | Unknown] = {}
        self._features: dict[tuple[str, str], frozenset[str]] = {}
        env.scope = program.scope("", "")
        if self.selectors:
            owner = self.selectors[-1]
            bodies = [it.file for it in program.entries("Select") if it.scope.endswith(owner.name)]
            env.scope = program.scope(owner.full_name, "", bodies[-1] if bodies else owner.file)

    def enter(self) -> tuple[Operand, Operand, Cell | Unknown]:
        """The target machine, the subtarget and the selector for the block's function."""
        env = self.env
        try:
            env.attributes = self._attributes()
            env.machine = self._machine()
            env.subtarget = self._subtarget()
            env.attributes = None
            return env.machine, env.subtarget, self._selector()
        except UnknownError as fault:
            return None, None, fault.unknown
        finally:
            env.attributes, env.doubtful_features = None, {}

    def _run(self, action: Callable[[], Place]) -> Place:
        made: list[Place] = []
        try:
            result = self.env.evaluator.run(lambda: made.append(action()) or made[0], _MORE_STEPS)  # type: ignore[func-returns-value]
        except AbortError as abort:
            raise UnknownError(f"LLVM stops before it selects: {abort} ({abort.place})") from None
        instance(result, Instance)
        return made[0]

    def _attributes(self) -> Mapping[str, str]:
        """llc adds its features to a function's own. Other drivers use theirs only for a function that has none."""
        env, settings = self.env, self.env.context.settings
        attributes = dict(env.context.function.attributes) if env.context.function else {}
        own = attributes.get("target-features")
        if own is not None and settings.features and not own.endswith(settings.features):
            both = attributes["target-features"] = ",".join(filter(None, (own, settings.features)))
            cpu = attributes.get("target-cpu", settings.cpu)
            reason = 'the function has its own "target-features", and only llc adds those of --features to them'
            differing = enabled_features(env, cpu, cpu, own) ^ enabled_features(env, cpu, cpu, both)
            env.doubtful_features = dict.fromkeys(differing, Unknown(reason))
        if (lacking := self._features_of_module - self._features_with(attributes)) and self._pass_that_sets_features:
            reason = f"another function has this feature, and {self._pass_that_sets_features} may give it to this one"
            env.doubtful_features = dict.fromkeys(lacking, Unknown(reason)) | dict(env.doubtful_features)
        return attributes

    def _features_with(self, attributes: Mapping[str, str]) -> frozenset[str]:
        settings = self.env.context.settings
        key = attributes.get("target-cpu", settings.cpu), attributes.get("target-features", settings.features)
        if key not in self._features:
            self._features[key] = enabled_features(self.env, key[0], *key)
        return self._features[key]

    @property
    def _features_of_module(self) -> frozenset[str]:
        module, state = self.env.context.settings.ir, self.env.context.state  # a Setup serves many modules
        if Setup not in state:
            functions = filter(None, map(module.function, module.function_names)) if module else ()
            state[Setup] = frozenset().union(*{self._features_with(function.attributes) for function in functions})
        features: frozenset[str] = state[Setup]
        return features

    @cached_property
    def _pass_that_sets_features(self) -> str:
        """Its file. isel runs no pass over the IR."""
        return os.path.basename(self._index.own_file_with(r'addFnAttr\(\s*"target-features"'))

    def _machine(self) -> Cell:
        env, context = self.env, self.env.context
        settings, triple = context.settings, Triple(env, context.triple)
        key = triple.text, settings.cpu, settings.features, context.opt_level, frozenset(env.doubtful_features)
        if key not in self._machines:
            found = machine_class(self._index, architecture_name(triple.architecture))
            kind = found and env.evaluator.program.scope("", found[1]).written_class(found[0])
            if not kind:
                raise UnknownError(f"isel finds no TargetMachine for {triple.text} in the checkout")
            models = [
                Optional(chosen(env, option, prefix, values)) if option in settings.options else Optional()
                for option, prefix, values in (
                    ("relocation-model", "Reloc::", _RELOCATION_MODELS),
                    ("code-model", "CodeModel::", _CODE_MODELS),
                )
            ]
            target = Unknown("isel does not model the Target of a TargetMachine")
            arguments: list[Operand] = [
                target,
                triple,
                settings.cpu,
                settings.features,
                Options(env),
                *models,
                context.opt_level,
                False,
            ]
            machine = self._machines[key] = instance(self._run(lambda: construct_shared(kind, arguments)), Cell)
            if "code-model" not in settings.options:
                self._doubt_code_model(machine)
        return self._machines[key]

    def _doubt_code_model(self, machine: Cell) -> None:
        """llc takes the target's default, and llvmlite and other drivers the small one."""
        held = instance(machine.value, Instance)
        if binary("==", held.field("CMModel"), self.env.constant("CodeModel::Small")) is False:
            doubt = Unknown("it depends on the code model, in which drivers differ: give --option code-model=NAME")
            machine.value = held.with_field("CMModel", doubt)

    def _subtarget(self) -> Place:
        env = self.env
        key = env.machine, tuple((env.attributes or {}).items())

        def construct() -> Place:
            return instance(value_of(env.call(env.machine, "getSubtargetImpl", MachineFunction(env))), Pointer).place

        if key not in self._subtargets:
            self._subtargets[key] = guarded(self._run, construct)
        return instance(self._subtargets[key], Place)

    def _selector(self) -> Cell:
        """Of several, as for the modes of one target, the one that does not pass the function by."""
        env, doubt = self.env, Unknown("isel finds no class in the checkout that selects this function")
        for entry in self.selectors:
            kind = instance(env.evaluator.program.meaning(entry), ClassKind)

            def run(kind: ClassKind = kind) -> CxxValue:
                this = construct_shared(kind, self._selector_arguments(kind))
                return value_of(env.call(this, "runOnMachineFunction", MachineFunction(env)))

            try:
                if isinstance(result := env.evaluator.run(run), Unknown):
                    raise UnknownError(result)
            except Entered as entered:
                cell = Cell(env.evaluator.machine.store, entered.selector)
                cell.born = 0
                return cell
            except AbortError as abort:
                doubt = Unknown(f"LLVM stops before it selects: {abort} ({abort.place})")
        raise UnknownError(doubt)

    def _selector_arguments(self, kind: ClassKind) -> list[Operand]:
        """Each target orders them in its own way."""
        constructors = kind.own_method(kind.name)
        parameters = (
            max((it.node.parameters for it in constructors.definitions), key=len, default=()) if constructors else ()
        )
        return [self._argument(parameter) for parameter in parameters]

    def _argument(self, parameter: syntax.Variable) -> Operand:
        machine = self.env.machine
        if parameter.type.name.endswith("TargetMachine") and isinstance(machine, Place):
            return Pointer(machine) if parameter.type.pointers else machine
        return (
            self.env.context.opt_level
            if "Level" in parameter.type.name
            else Unknown("a selector's argument is not known")
        )
