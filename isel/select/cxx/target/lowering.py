"""TargetLowering. Its constructor is not run: it is long, and selection needs little of what it sets."""

from __future__ import annotations

import re
from functools import cache

from isel.cxx.modelled import Functions, spelled
from isel.cxx.run.classes import ClassKind, Instance
from isel.cxx.text import entries
from isel.cxx.text.preprocess import without_comments
from isel.cxx.values import CxxValue, Unknown, boolean, instance
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.types import ValueType
from isel.select.cxx.target.function import DataLayout


def _pointer_type(this: Instance, layout: CxxValue, space: CxxValue = 0) -> ValueType:
    return ValueType(f"i{instance(layout, DataLayout).pointer_bits(space)}")


def lowering_methods(env: Environment) -> Functions:
    @cache
    def arguments_of(kind: ClassKind, setter: str) -> set[str]:
        """Of every call in the target's constructors."""
        program = env.evaluator.program
        found = [it for name in kind.lineage for it in program.entries(name) if it.kind == entries.FUNCTION]
        texts = [without_comments(program.index.text(it)) for it in found if program.index and program.is_own(it)]
        return {call.strip() for text in texts for call in re.findall(rf"\b{setter}\(([^;]*)\);", text)}

    def boolean_contents(this: Instance, *given: CxxValue) -> CxxValue:
        is_vector = given[0].shape.is_vector if isinstance(given[0], ValueType) else boolean(given[0])
        stated = arguments_of(this.kind, "setBooleanVectorContents" if is_vector else "setBooleanContents")
        if len(stated) > 1 or any("," in call for call in stated):
            return Unknown("how the target holds a truth value depends on its subtarget")
        return env.constant("TargetLoweringBase::" + max(stated, default="UndefinedBooleanContent").rpartition("::")[2])

    return spelled(
        {
            "getPointerTy": _pointer_type,
            "getTargetMachine": lambda this: env.machine,
            "getBooleanContents": boolean_contents,
        }
    )
