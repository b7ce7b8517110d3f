"""Calls of an intrinsic of which only the name is known, the likeliest first.

LLVM's message has no operands. Its library gives the signature, which leaves open the overloaded types, the values of
the constants, and the function around the call.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice, product

from isel.llvm.binary.signatures import Signature
from isel.llvm.trials.rules import TrialRules
from isel.llvm.trials.runner import Trials
from isel.llvm.trials.samples import Sample, function, ir_type
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape

_VECTORS = "v4i32 v4f32 v8i16 v16i8 v8f16 v2i64 v2f64 v8bf16"
_OTHER_TYPES = "i32 f32 i64 f16 f64 i16 v2i32 v8i8 v4i16 v2f32 v4f16 bf16 i8"
_INTEGER = re.compile(r"i\d+")
_MOST_OVERLOADS = 5


def _vector(like: str, lanes: float, kind: str, bits: float) -> str:
    """A type that is scalable if `like` is. No lanes make a scalar."""
    return f"{'nx' * shape(like).is_scalable}v{int(lanes)}" * bool(lanes) + f"{kind}{int(bits)}"


def _kind(type: str) -> str:
    return "f" if shape(type).is_float else "i"


# How the other overloaded types usually follow from the first, the likeliest first.
_RELATIONS: Sequence[Callable[[str], str]] = (
    lambda first: first,
    lambda first: "i32",
    lambda first: "i64",
    lambda first: _vector(first, shape(first).lanes, "i", 1),
    lambda first: _vector(first, shape(first).lanes * 2, _kind(first), shape(first).element_bits / 2),
    lambda first: _vector(first, shape(first).lanes, "f" if _kind(first) == "i" else "i", shape(first).element_bits),
    lambda first: _vector(first, shape(first).lanes * 4, "i", shape(first).element_bits / 4),
    lambda first: shape(first).element,
    lambda first: "f32",
    lambda first: _vector(first, shape(first).lanes, _kind(first), shape(first).element_bits / 2),
    lambda first: _vector(first, shape(first).lanes / 2, _kind(first), shape(first).element_bits * 2),
)


class Choice(NamedTuple):
    """All that is open in a call. Each number is a place in a list, where 0 is the likeliest."""

    first: int  # the first overloaded type
    others: tuple[int, ...]  # each further one
    values: int  # of the constants
    function: int
    constants: frozenset[int] = frozenset()  # the operands that are constant although they need not be, by signature


class Calls:
    """`suffixes` are the types in the name, where LLVM printed them, and `likely` those seen near the failure."""

    def __init__(
        self,
        name: str,
        signature: Signature,
        rules: TrialRules,
        trials: Trials,
        suffixes: Sequence[str] = (),
        likely: Sequence[str] = (),
    ) -> None:
        self.name = name
        self._signature = signature
        self._functions = [("", ""), *(each[1:] for each in rules.functions if re.fullmatch(each[0], name))]
        self._trials = trials
        self._kinds = signature.overloads
        self._stated = list(suffixes) if len(suffixes) == len(self._kinds) else []
        descriptors = next((types for pattern, types in rules.descriptors if re.fullmatch(pattern, name)), ())
        unconstrained = (number for number, kind in enumerate(self._kinds) if number and kind == "any")
        self._descriptors = dict(zip(unconstrained, descriptors, strict=False))
        vectors = [f"nx{type}" if re.fullmatch(rules.scalable, name) else type for type in _VECTORS.split()]
        pointers = [f"p{space}" for space in rules.address_spaces]
        self._types = list(dict.fromkeys([*likely, *rules.types, *vectors, *_OTHER_TYPES.split(), *pointers]))

    def choices(self) -> Iterator[Choice]:
        """Every way to fill in the call, by how much it departs from the likeliest."""
        if len(self._kinds) > _MOST_OVERLOADS or not self._firsts:
            return
        numbers = () if self._stated else range(1, len(self._kinds))
        counts = [len(self._followers(self._firsts[0], number)[:8]) for number in numbers]
        types = sorted(product(range(len(self._firsts)), *map(range, counts)), key=sum)[:200]
        constants = dict.fromkeys((frozenset[int](), self.integer_operands - self._immediates))
        everything = product(types, range(4), range(len(self._functions)), constants)
        for (first, *others), values, function_, constant in sorted(
            everything, key=lambda each: sum(each[0]) + 2 * each[1] + 1.5 * each[2] + 2 * bool(each[3])
        ):
            yield Choice(first, tuple(others), values, function_, constant)

    def with_each_first_type(self, choice: Choice) -> Iterator[Choice]:
        return (choice._replace(first=first) for first in range(len(self._firsts)))

    def sample(self, choice: Choice) -> Sample | None:
        chosen = self._chosen(choice)
        types = self._signature.with_types(list(map(ir_type, chosen))) if all(map(ir_type, chosen)) else None
        if types is None or {"metadata", "token", "..."} & set(types[1]):
            return None
        result, operand_types = types
        constants = sorted(self._immediates | choice.constants)
        parameters, operands = list[str](), []
        for index, type in enumerate(operand_types):
            if index in constants:
                value = ((index == constants[0]) * 1, 0, 1, 4)[choice.values]
                operands.append(f"{type} {self._constant(index, type, value)}")
            else:
                operands.append(f"{type} %a{len(parameters)}")
                parameters.append(type)
        call = f"call {result} @{self.name}({', '.join(operands)})"
        module = function(parameters, call, result, *self._functions[choice.function])
        return Sample(module, self.name, "/".join(dict.fromkeys(chosen)))

    @cached_property
    def integer_operands(self) -> frozenset[int]:
        parameters = enumerate(self._signature.parameters)
        return frozenset(index for index, type in parameters if isinstance(type, str) and _INTEGER.fullmatch(type))

    @cached_property
    def _firsts(self) -> list[str]:
        if self._stated or not self._kinds:
            return self._stated[:1] or [""]
        return [type for type in self._types if _is_of_kind(type, self._kinds[0])]

    def _followers(self, first: str, number: int) -> list[str]:
        if number in self._descriptors:
            return [self._descriptors[number]]
        kind = self._kinds[number]
        related = [relation(first) for relation in _RELATIONS] if shape(first).bits else []
        return [type for type in dict.fromkeys([*related, *self._types]) if _is_of_kind(type, kind)]

    def _chosen(self, choice: Choice) -> list[str]:
        if self._stated or not self._kinds:
            return self._stated
        first, pairs = self._firsts[choice.first], enumerate(choice.others, 1)
        return [first, *(next(islice(self._followers(first, number), place, None), "") for number, place in pairs)]

    @cached_property
    def _declared(self) -> list[str]:
        """Each parameter with its attributes, which LLVM's parser adds."""
        chosen = self._chosen(Choice(0, (0,) * len(self._kinds[1:]), 0, 0))
        types = self._signature.with_types(list(map(ir_type, chosen))) if self._signature.parameters else None
        if types is None:
            return []
        printed = self._trials.reprinted(f"declare {types[0]} @{self.name}({', '.join(types[1])})")
        found = re.search(r"(?m)^declare [^@]*@[\w.]+\((.*)\)", printed)
        return re.split(r", (?![^()]*\))", found[1]) if found else []

    @cached_property
    def _immediates(self) -> frozenset[int]:
        return frozenset(index for index, parameter in enumerate(self._declared) if "immarg" in parameter)

    def _constant(self, index: int, type: str, value: int) -> str:
        if not _INTEGER.fullmatch(type):
            return "zeroinitializer"
        bounds = re.search(r"range\(i\d+ (-?\d+), (-?\d+)\)", "".join(self._declared[index : index + 1]))
        if bounds and not int(bounds[1]) <= value < int(bounds[2]):
            return bounds[1]
        return "0" if type == "i1" and value > 1 else str(value)


def _is_of_kind(type: str, kind: str) -> bool:
    parts = shape(type)
    if kind == "pointer" or type.startswith("p"):
        return type.startswith("p") and kind in ("pointer", "any")
    is_type = bool(ir_type(type)) and parts.element_bits in (1, 8, 16, 32, 64)
    return is_type and {"integer": parts.is_integer, "float": parts.is_float, "vector": parts.is_vector}.get(kind, True)
