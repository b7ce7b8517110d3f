"""Why a predicate is false, in plain terms: what it needs, and what it read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from itertools import accumulate

from isel.cxx.values import Unknown
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Value
from isel.select.context import Context
from isel.table.description import NodePredicate
from isel.table.pattern_text import conjuncts
from isel.targets import registry

_LONGEST_CONDITION = 100
_GENERATED = (
    r"//[^\n]*|\b(?:auto|\w*SDNode) \*N = [^;]*;|\(void\)N;|\b(?:int64_t|const AP\w+ &) ?Imm = [^;]*;"
    r"|Subtarget->|MF->getSubtarget\(\)\.|llvm::"
)
_FLAGS = {
    "AllowContract": "contract",
    "AllowReassociation": "reassoc",
    "AllowReciprocal": "arcp",
    "ApproximateFuncs": "afn",
    "NoNaNs": "nnan",
    "NoInfs": "ninf",
    "NoSignedZeros": "nsz",
    "NoUnsignedWrap": "nuw",
    "NoSignedWrap": "nsw",
    "Disjoint": "disjoint",
    "Exact": "exact",
    "NonNeg": "nneg",
}
_NEEDS_ONE_USE = r"if \(![\w(), >.-]*hasOneUse\(\)\) return false|^hasOneUse\(\)(?:$| && )"


class Reasons:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._advisor = registry.target_of(context.table).advisor(context.table)

    def false_condition(self, condition: str) -> str:
        """Such as "needs sm_90; this is sm_80"."""
        cxx, parts = self._context.cxx, conjuncts(condition)
        false = [part for part in parts if cxx.pattern_predicate(part) is False]
        if not false:
            return f"needs {' and '.join(self._needs(part) for part in parts)}; LLVM's log says that it is false"
        values = {name: value for part in false for name, value in cxx.reads(part).items()}
        needs = " and ".join(f"({text})" if false[1:] and " or " in text else text for text in map(self._needs, false))
        return _sentence(needs, list(self._readings(values, needs)))

    def false_predicate(self, predicate: NodePredicate, value: Value) -> str:
        """Such as "t27 has 2 uses; the pattern needs 1"."""
        text, uses = code_text(predicate.code), self._context.use_count(value)
        if isinstance(uses, int) and uses > 1 and re.search(_NEEDS_ONE_USE, text):
            return f"{value.label} has {uses} uses; the pattern needs 1"
        subject = value.label if value.node.operands else "the operand"
        if len(text) < _LONGEST_CONDITION and ";" not in text:
            needs = self._needs(predicate.code)
        elif predicate.name and not predicate.name.startswith("anonymous_"):
            needs = f"{subject} to be {predicate.name}"
        else:
            needs = f"{subject} to pass the C++ at {os.path.basename(str(predicate.place))}"
        readings = self._readings(self._context.cxx.reads(predicate.code, value), needs)
        if value.node.opcode in CONSTANTS or value.node.opcode in FLOAT_CONSTANTS:
            return _sentence(needs, [*readings, f"the constant is {value.node.value}"])
        return _sentence(needs, [*readings, *node_facts(predicate.code, value, value.label)])

    def _needs(self, code: str) -> str:
        text = self._advisor.condition_in_words(code_text(code))
        text = re.sub(r"\bhas(\w+)\(\)", lambda it: f"the flag {_FLAGS[it[1]]}" if it[1] in _FLAGS else it[0], text)
        text = re.sub(r"(!?)\b(\w+)\(\)(?! *[<>=!.])", self._as_feature, text.replace("hasOneUse()", "one use"))
        return text.replace(" || ", " or ").replace(" && ", " and ")

    def _as_feature(self, query: re.Match[str]) -> str:
        flags = self._context.subtarget.flags_for(query[2]) if self._context.table.features else []
        return f"{'-' if query[1] else '+'}{flags[0]}" if len(flags) == 1 else query[0]

    def _readings(self, values: Mapping[str, object], needs: str) -> Iterator[str]:
        """A query that the words have replaced by a flag needs no value: the flag is off."""
        known = {name: value for name, value in values.items() if not isinstance(value, Unknown)}
        if subtarget := self._advisor.readings_in_words(known):
            yield f"this is {subtarget}"
        if rest := values_text({name: value for name, value in known.items() if name in needs}):
            yield rest


def _sentence(needs: str, facts: list[str]) -> str:
    return f"needs {needs}; {', '.join(facts)}" if facts else f"needs {needs}"


def code_text(code: str) -> str:
    """C++ on one line, without what the generator puts around it."""
    code = re.sub(r"(?:cast<\w+>\(N\)|\bN)->(?:getFlags\(\)\.)?", "", re.sub(_GENERATED, "", code))
    code = " ".join(code.split()).removeprefix("return ").removesuffix(";")
    depths = list(accumulate((character == "(") - (character == ")") for character in code))
    return code[1:-1] if code.startswith("(") and all(depths[:-1]) else code


def values_text(reads: Mapping[str, object]) -> str:
    known = {name: value for name, value in reads.items() if not isinstance(value, Unknown) and not name.isupper()}
    return ", ".join(
        f"{name} is {str(value).lower() if isinstance(value, bool) else value}" for name, value in known.items()
    )


def node_facts(code: str, value: Value, called: str = "it") -> Iterator[str]:
    """What a node predicate of this kind may have looked at."""
    node = value.node
    if (memory := node.memory) is not None:
        size = node.memory_type or (f"{memory.bits} bits" if memory.bits else "")
        access = (memory.ordering, memory.extension, size, f"in address space {memory.address_space}")
        yield " ".join(filter(None, access))
        if "Align" in code and memory.align:
            yield f"aligned to {memory.align}"
    if "getFlags" in code:
        yield f"{called} has the flags {' '.join(node.flags)}" if node.flags else f"{called} has no flags"
    if "OneUse" in code:
        yield f"{value.label} has {value.uses} use{'s' * (value.uses != 1)}"
