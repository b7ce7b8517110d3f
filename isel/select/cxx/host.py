"""The names that LLVM gives to the code of a table and of a back end.

A name that the code does not declare is looked up by its last component in `--set`, then among the hooks, then in the
checkout and among isel's models. Without a checkout, the feature records come last. Failing all, its value is unknown.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from isel.cxx.kinds import Kind
from isel.cxx.library.alignment import Align, Size
from isel.cxx.library.floats import APFloat
from isel.cxx.library.integers import APInt
from isel.cxx.library.standard import FUNCTIONS, StandardHost
from isel.cxx.modelled import Functions, lenient, spelled
from isel.cxx.values import CxxValue, Enumerator, Object, Unknown, UnknownError, Unnumbered, instance, smallest_int
from isel.dag.nodes import Value
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.dag import NODE_ITERATOR_METHODS, Graph
from isel.select.cxx.graph.leaves import CONDITION_FUNCTIONS, CONDITIONS, LEAF_CLASSES
from isel.select.cxx.graph.memory import MEMORY_CLASSES, ORDERING_FUNCTIONS
from isel.select.cxx.graph.nodes import NodePointer, NodeValue, node_kinds
from isel.select.cxx.graph.queries import NODE_FUNCTIONS
from isel.select.cxx.graph.types import INVALID, TYPE_FUNCTIONS, TYPE_KINDS, ValueType
from isel.select.cxx.target.function import MachineFunction
from isel.select.hooks import call_hook

NodePointer.by_class |= {**LEAF_CLASSES, **MEMORY_CLASSES}
NodePointer.by_class["SDNode"] = {**NodePointer.by_class["SDNode"], **NODE_ITERATOR_METHODS}

_GENERIC = ("ISD::", "AtomicOrdering::")
_TRUTH_WORDS = {"": True, "true": True, "false": False}
_LLVM_FUNCTIONS = {**NODE_FUNCTIONS, **TYPE_FUNCTIONS, **CONDITION_FUNCTIONS}


class LlvmHost(StandardHost):
    """What is the same with a checkout and without."""

    def __init__(self, env: Environment, hooked: Mapping[str, Callable[..., Any]]) -> None:
        settings = env.context.settings
        super().__init__(settings.options)
        self.env = env
        self.dag = Graph(env)
        self._hooked = hooked
        self._answers = settings.answers
        self._kinds = {**node_kinds(env), **TYPE_KINDS}
        self.supplied_names = {*hooked, *(name.removesuffix("()").rpartition("::")[2] for name in settings.answers)}

    def supplied(self, name: str, receiver: CxxValue, arguments: Sequence[CxxValue]) -> Any:
        if name.startswith((*_GENERIC, "MVT::")) or not self.is_owner(receiver):
            return NotImplemented
        last = name.rpartition("::")[2]
        for key in (name, last, last + "()"):
            if key in self._answers:
                return self.from_python(parse_answer(self._answers[key]))
        if last not in self._hooked:
            return NotImplemented
        plain = [to_python(argument) for argument in arguments if argument is None or not self.is_owner(argument)]
        try:
            doubt = next((argument for argument in plain if isinstance(argument, Unknown)), None)
            return self.from_python(call_hook(self._hooked[last], self.env.context, *plain)) if doubt is None else doubt
        except UnknownError as fault:
            return fault.unknown

    def is_owner(self, value: CxxValue) -> bool:
        """Whether it is one of the objects that the C++ reaches queries through, as the subtarget is."""
        return value is None or isinstance(value, (Graph, MachineFunction, Unknown))

    def is_query(self, name: str, receiver: CxxValue, result: CxxValue) -> bool:
        is_library = name in FUNCTIONS or name in _LLVM_FUNCTIONS or name in ORDERING_FUNCTIONS
        is_constant = name.startswith((*_GENERIC, "MVT::")) or super().constant(name) is not NotImplemented
        is_named = isinstance(result, (Unnumbered, Enumerator)) and result.name.endswith(name)
        is_answer = isinstance(result, (int, float, Unnumbered, ValueType, Unknown)) and not is_named
        return is_answer and self.is_owner(receiver) and not is_library and not is_constant

    def from_python(self, value: object) -> CxxValue:
        if isinstance(value, (bool, float, Unknown)):
            return value
        if isinstance(value, int):
            return smallest_int(value)
        if isinstance(value, str):
            return CONDITIONS.get(value, Unnumbered(value))
        if isinstance(value, Value):
            return NodeValue.of(self.env, value)
        return Unknown("a hook gave a value that C++ cannot use")

    def constant(self, name: str) -> Any:
        space, _, last = name.rpartition("::")
        if space in ("MVT", "MVT::SimpleValueType") and (last == INVALID or not re.fullmatch(r"[A-Z_]+|get.*", last)):
            return ValueType(last)
        if space in ("ISD", "ISD::CondCode") and f"ISD::{last}" in CONDITIONS:
            return CONDITIONS[f"ISD::{last}"]
        if space == "Intrinsic" and last in self._intrinsics:
            return self._intrinsics[last]
        return super().constant(name)

    @cached_property
    def _intrinsics(self) -> Mapping[str, int]:
        numbers = self.env.table.intrinsic_numbers
        return {name[5:].replace(".", "_"): number for name, number in numbers.items()} | {"not_intrinsic": 0}

    def missing_constant(self, name: str, meanings: Sequence[str]) -> CxxValue:
        if "::" in name:
            return Unnumbered(name, is_distinct=name.startswith(_GENERIC))
        return Unknown(f"the C++ variable {name} has no hook", name)

    def function(self, name: str) -> Callable[..., Any] | None:
        if name in ORDERING_FUNCTIONS:
            return lambda ordering: ORDERING_FUNCTIONS[name](self.env, ordering)
        return _LLVM_FUNCTIONS.get(name) or super().function(name)

    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None:
        return self._kinds.get(name) or super().kind(name, template)

    def mark(self) -> Any:
        return self.env.transaction and self.env.transaction.savepoint()

    def roll_back(self, mark: Any) -> None:
        if self.env.transaction:
            self.env.transaction.roll_back(mark)

    def changes(self, mark: Any) -> Hashable:
        return self.env.transaction and self.env.transaction.changes(mark)


class _Owner(Object):
    """Without a checkout, it plays the subtarget, the target machine and all their parts."""

    is_handle = True

    def __init__(self, host: RecordsHost) -> None:
        self._host = host

    def field(self, name: str) -> Any:
        found = self._host.constant(name)
        return self._host.missing_constant(name, ()) if found is NotImplemented else found

    def method(self, name: str) -> Callable[..., Any] | None:
        found = self._host.function(name)
        return found and lenient(lambda owner, *given: found(*given))


class RecordsHost(LlvmHost):
    """Without a checkout. Which object the C++ asks for a query makes no difference."""

    def __init__(self, env: Environment, hooked: Mapping[str, Callable[..., Any]]) -> None:
        super().__init__(env, hooked)
        owner = env.machine = env.subtarget = _Owner(self)
        function = MachineFunction(env)
        self._owners: dict[str, CxxValue] = {
            **dict.fromkeys(("Subtarget", "TM", "this", "TLI", "TII", "HST", "PPCSubTarget", "Options"), owner),
            "CurDAG": self.dag,
            "MF": function,
        }
        self._functions: Functions = spelled(
            {
                "getSubtarget getInfo getTarget getTargetMachine getDataLayout": lenient(lambda *given: owner),
                "getFunction getMachineFunction": lambda: function,
                "shouldOptForSize hasOptSize optForSize": lambda *_: function.has_attribute("optsize", "minsize"),
                "checkFeatures": lambda features: env.context.subtarget.check(instance(features, str)),
                **{f"getI{bits}Imm": self._immediate(f"i{bits}") for bits in (8, 16, 32, 64)},
            }
        )

    def _immediate(self, type: str) -> Callable[..., CxxValue]:
        return lambda value, location: self.dag.constant(value, ValueType(type), is_target=True)

    def is_owner(self, value: CxxValue) -> bool:
        return isinstance(value, _Owner) or super().is_owner(value)

    def constant(self, name: str) -> Any:
        return self._owners[name] if name in self._owners else super().constant(name)

    def function(self, name: str) -> Callable[..., Any] | None:
        return self._functions.get(name) or super().function(name)

    def missing_function(self, name: str, receiver: CxxValue, arguments: Sequence[CxxValue]) -> CxxValue:
        last = name.rpartition("::")[2]
        if not self.is_owner(receiver):
            return Unknown(f"the C++ method {name}() is not modelled")
        if last in self._functions:
            return self._functions[last](*arguments)  # type: ignore[no-any-return]
        if arguments:
            return Unknown(f"the C++ function {name}() has no hook", last)
        return self.from_python(self.env.context.subtarget.query(last))


def parse_answer(text: str) -> bool | int | str:
    """The VALUE of `--set NAME=VALUE`: a truth value, a number, or the name of an enumerator."""
    with suppress(ValueError):
        return int(text, 0)
    return _TRUTH_WORDS.get(text.lower(), text)


def to_python(value: CxxValue) -> Any:
    """As a hook is given it."""
    if isinstance(value, (Unnumbered, Enumerator, ValueType)):
        return value.name
    if isinstance(value, NodePointer):
        return value.held
    if isinstance(value, (APInt, APFloat, Align, Size)) or (isinstance(value, NodeValue) and value.held):
        return value.value
    if isinstance(value, Object):
        return Unknown("a hook cannot be given this C++ object")
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return int(value) if isinstance(value, int) else float(value)
    return value
