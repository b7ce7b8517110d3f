"""MCSubtargetInfo, the class that TableGen derives from it, and sets of features."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from isel.cxx.arithmetic import binary
from isel.cxx.library.containers import Vector
from isel.cxx.library.text import text
from isel.cxx.modelled import Model, mutator, spelled, writing
from isel.cxx.places import FieldPlace, Place
from isel.cxx.run.classes import Instance
from isel.cxx.values import CxxValue, Object, Unknown, boolean, elements, instance, integer
from isel.select.cxx.environment import Environment
from isel.select.cxx.target.instructions import Record
from isel.select.cxx.target.machine import assign_fields, getter
from isel.select.subtarget import Subtarget, split_features
from isel.table.description import Processor


class FeatureBits(Object):
    classes = ("FeatureBitset",)

    def __init__(self, env: Environment, flags: frozenset[str]) -> None:
        self.env = env
        self.flags = flags
        self.doubts = env.doubtful_features

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FeatureBits) and self.flags == other.flags

    def __hash__(self) -> int:
        return hash(self.flags)

    def flag(self, feature: CxxValue) -> str:
        return feature.lstrip("+-") if isinstance(feature, str) else self.env.table.features[integer(feature)].flag

    def has(self, feature: CxxValue) -> CxxValue:
        flag = self.flag(feature)
        return self.doubts.get(flag, flag in self.flags)

    def check(self, wanted: CxxValue) -> CxxValue:
        states = [(self.has(flag), is_on) for flag, is_on in split_features(text(wanted))]
        if any(state is (not is_on) for state, is_on in states):
            return False
        return next((state for state, _ in states if isinstance(state, Unknown)), True)

    def toggled(self, features: CxxValue) -> FeatureBits:
        listed = elements(features) if isinstance(features, Object) else [features]
        return FeatureBits(self.env, self.flags ^ set(map(self.flag, listed)))

    def operate(self, operator: str, other: CxxValue) -> Any:
        return self.has(other) if operator == "[]" else NotImplemented


FeatureBits.methods = spelled(
    {
        "test": FeatureBits.has,
        "set": mutator(lambda bits, feature: FeatureBits(bits.env, bits.flags | {bits.flag(feature)})),
        "reset": mutator(lambda bits, feature: FeatureBits(bits.env, bits.flags - {bits.flag(feature)})),
    }
)


class FeatureList(Object):
    """SubtargetFeatures."""

    classes = ("SubtargetFeatures",)

    def __init__(self, features: str = "") -> None:
        self.features = [word for word in features.split(",") if word]

    def added(self, name: CxxValue, is_on: CxxValue = True) -> FeatureList:
        word = text(name).lower()
        signed = word if word[:1] in ("+", "-", "") else f"{'+' if boolean(is_on) else '-'}{word}"
        return FeatureList(",".join([*self.features, signed]))


FeatureList.methods = {
    "AddFeature": mutator(FeatureList.added),
    "getString": lambda it: ",".join(it.features),
    "getFeatures": lambda it: Vector(it.features),
}


def enabled_features(env: Environment, cpu: str, tuning: str, features: str) -> frozenset[str]:
    table, processors = env.table, env.numbering.generated("processors") or {}
    own = next((it.features for it in table.processors if it.name == cpu), ()) if cpu not in processors else ()
    flags = (*own, *processors.get(cpu, [(), ()])[0], *processors.get(tuning, [(), ()])[1])
    known = [Processor(cpu or "generic", flags)] if flags or cpu in processors or not cpu else table.processors
    return Subtarget(table.features, known, cpu, features, env.context.reporter).features


class SubtargetMethods:
    """Of the class that TableGen writes, and of MCSubtargetInfo."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._getters = {
            it.field[:1].lower() + it.field[1:]: it for it in env.table.features if it.value in ("true", "false")
        }
        self._methods = spelled(
            {
                "ParseSubtargetFeatures": Model(self._parse, [0], has_effects=True),
                "getFeatureBits": getter("FeatureBits"),
                "setFeatureBits": writing(lambda this, bits: assign_fields(this, {"FeatureBits": bits})),
                "hasFeature": lambda this, feature: _bits(this).has(feature),
                "checkFeatures": lambda this, wanted: _bits(this).check(wanted),
                "ToggleFeature": writing(
                    lambda this, feature: assign_fields(this, {"FeatureBits": _bits(this.get()).toggled(feature)})
                ),
                "getSchedModel": self._scheduling_model,
                "getTargetTriple": getter("TargetTriple"),
                "getCPU": getter("CPU"),
                "getTuneCPU": getter("TuneCPU"),
                "getFeatureString": getter("FeatureString"),
            }
        )

    def get(self, name: str) -> Callable[..., Any] | None:
        if name.endswith("GenSubtargetInfo"):
            return Model(self._construct, [0], has_effects=True)
        return self._methods.get(name) or (getter(self._getters[name].field) if name in self._getters else None)

    def _construct(self, this: Place, triple: CxxValue, *given: CxxValue) -> None:
        """From LLVM 15 on, TableGen also declares the fields that features set."""
        declared = instance(this.get(), Instance).fields
        defaults = {it.field: it.value == "false" for it in self._getters.values() if it.field not in declared}
        names = {"TargetTriple": triple, "CPU": given[0], "TuneCPU": given[-2], "FeatureString": given[-1]}
        assign_fields(this, {**defaults, **names, "FeatureBits": self._resolve(given)})

    def _resolve(self, given: Sequence[CxxValue]) -> FeatureBits:
        """From a CPU, another to tune for unless LLVM is old, and features."""
        return FeatureBits(self._env, enabled_features(self._env, text(given[0]), text(given[-2]), text(given[-1])))

    def _scheduling_model(self, this: Instance) -> CxxValue:
        """Only its numbers. A negative one stands for LLVM's default."""
        numbers = (self._env.numbering.generated("scheduling models") or {}).get(this.field("ModelCPU"))
        if numbers is None:
            return Unknown("the table does not give the CPU's scheduling model")
        default = self._env.constant
        return Record({name: default(f"MCSchedModel::Default{name}") if it < 0 else it for name, it in numbers.items()})

    def _parse(self, this: Place, *given: CxxValue) -> None:
        bits, held = self._resolve(given), instance(this.get(), Instance)
        assign_fields(this, {"FeatureBits": bits, "ModelCPU": given[-2]})
        for feature in self._env.table.features:
            if (state := bits.has(feature.flag)) is not False and feature.field in held.fields:
                field = FieldPlace(this, feature.field)
                value = field.kind.convert(self._env.evaluator.evaluate(feature.value, scope=held.kind.scope))
                is_raised = feature.value in ("true", "false") or binary("<", field.get(), value)
                if is_raised is not False:
                    field.set(state if state is not True else value if is_raised is True else is_raised)


def _bits(subtarget: CxxValue) -> FeatureBits:
    return instance(instance(subtarget, Instance).field("FeatureBits"), FeatureBits)
