"""TargetLowering. Its constructor is not run: it is long, and selection needs little of what it sets."""

from __future__ import annotations

import re
from functools import lru_cache

from isel.cxx.modelled import Functions, spelled
from isel.cxx.run.classes import Instance
from isel.cxx.run.program import Program
from isel.cxx.text import entries
from isel.cxx.text.preprocess import without_comments
from isel.cxx.values import CxxValue, Unknown, boolean, instance
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.types import ValueType
from isel.select.cxx.target.layout import DataLayout


def _pointer_type(this: Instance, layout: CxxValue, space: CxxValue = 0) -> ValueType:
    return ValueType(f"i{instance(layout, DataLayout).pointer_bits(space)}")


@lru_cache(maxsize=16)
def constructor_text(program: Program, classes: tuple[str, ...]) -> str:
    """Of those among the classes that are the target's own."""
    found = [it for name in classes for it in program.entries(name) if it.kind == entries.FUNCTION]
    return "".join(without_comments(program.index.text(it)) for it in found if program.index and program.is_own(it))


def keeps_strict(env: Environment, lowering: Instance, opcode: str) -> bool | None:
    """Whether LLVM selects a strict floating-point operation as it is. None if that depends on its type.

    Unless the target turns strict operations on, those that it does not make legal are relaxed to plain ones.
    """
    text = constructor_text(env.evaluator.program, tuple(lowering.classes))
    if re.search(r"\bIsStrictFPEnabled = true", text):
        return True
    return None if re.search(rf"\b{opcode}\b", text) else False


def lowering_methods(env: Environment) -> Functions:
    def boolean_contents(this: Instance, *given: CxxValue) -> CxxValue:
        is_vector = given[0].shape.is_vector if isinstance(given[0], ValueType) else boolean(given[0])
        call = rf"\bsetBoolean{'Vector' * is_vector}Contents\(\s*([^;]*)\);"
        stated = set(re.findall(call, constructor_text(env.evaluator.program, tuple(this.classes))))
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
