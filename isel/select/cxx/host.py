"""The names that LLVM gives to the code of a table and of a back end.

A name that the code does not declare is looked up by its last component in `--set`, then among the hooks, then in the
checkout and among isel's models. Without a checkout, the feature records come last. Failing all, its value is unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from isel.cxx.host import Host
from isel.cxx.kinds import Kind
from isel.cxx.modelled import Functions, lenient, spelled
from isel.cxx.values import (
    CONDITION_CODES,
    CxxValue,
    Enumerator,
    Object,
    Unknown,
    UnknownError,
    Unnumbered,
    instance,
    smallest_int,
)
from isel.dag.nodes import Value
from isel.select.cxx.environment import Environment
from isel.select.hooks import call_hook

if TYPE_CHECKING:
    from isel.select.cxx.models import Models

_GENERIC = ("ISD::", "AtomicOrdering::")
_TRUTH_WORDS = {"": True, "true": True, "false": False}
_OWNERS = ("Subtarget", "TM", "this", "TLI", "TII", "HST", "PPCSubTarget", "Options")


class LlvmHost(Host):
    """What is the same with a checkout and without."""

    def __init__(self, env: Environment, hooked: Mapping[str, Callable[..., Any]]) -> None:
        settings = env.context.settings
        self.env = env
        self._hooked = hooked
        self._answers = settings.answers
        self.supplied_names = {*hooked, *(name.removesuffix("()").rpartition("::")[2] for name in settings.answers)}

    @cached_property
    def models(self) -> Models:
        """Most of a bundled table's predicates are answered by hooks, which spares importing these."""
        from isel.select.cxx.models import Models

        return Models(self.env)

    def supplied(self, name: str, receiver: CxxValue, arguments: Sequence[CxxValue]) -> Any:
        if name.startswith((*_GENERIC, "MVT::")) or not self.is_owner(receiver):
            return NotImplemented
        last = name.rpartition("::")[2]
        for key in (name, last, last + "()"):
            if key in self._answers:
                return self.from_python(parse_answer(self._answers[key]))
        if last not in self._hooked:
            return NotImplemented
        plain = [self.to_python(argument) for argument in arguments if argument is None or not self.is_owner(argument)]
        try:
            doubt = next((argument for argument in plain if isinstance(argument, Unknown)), None)
            return self.from_python(call_hook(self._hooked[last], self.env.context, *plain)) if doubt is None else doubt
        except UnknownError as fault:
            return fault.unknown

    def is_owner(self, value: CxxValue) -> bool:
        """Whether it is one of the objects that the C++ reaches queries through, as the subtarget is."""
        return value is None or isinstance(value, Unknown) or getattr(value, "answers_queries", False)

    def is_query(self, name: str, receiver: CxxValue, result: CxxValue) -> bool:
        is_modelled = self.models.function(name) or self.models.constant(name) is not NotImplemented
        is_named = isinstance(result, (Unnumbered, Enumerator)) and result.name.endswith(name)
        is_answer = isinstance(result, (int, float, Unnumbered, Unknown)) or "MVT" in getattr(result, "classes", ())
        is_constant = is_named or name.startswith(_GENERIC) or self.kind(name, ()) is not None
        return is_answer and self.is_owner(receiver) and not is_modelled and not is_constant

    def to_python(self, value: CxxValue) -> Any:
        """As a hook is given it."""
        if isinstance(value, (Unnumbered, Enumerator)):
            return value.name
        if isinstance(value, (int, float)) and not isinstance(value, bool):
            return int(value) if isinstance(value, int) else float(value)
        return self.models.to_python(value) if isinstance(value, Object) else value

    def from_python(self, value: object) -> CxxValue:
        if isinstance(value, (bool, float, Unknown)):
            return value
        if isinstance(value, int):
            return smallest_int(value)
        if isinstance(value, str):
            return self.constant(value) if value in CONDITION_CODES else Unnumbered(value)
        if isinstance(value, Value):
            return self.models.dag.value(value)
        return Unknown("a hook gave a value that C++ cannot use")

    def constant(self, name: str) -> Any:
        return self.models.constant(name)

    def missing_constant(self, name: str, meanings: Sequence[str]) -> CxxValue:
        if "::" in name:
            return Unnumbered(name, is_distinct=name.startswith(_GENERIC))
        return Unknown(f"the C++ variable {name} has no hook", name)

    def function(self, name: str) -> Callable[..., Any] | None:
        return self.models.function(name)

    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None:
        return self.models.kind(name, template)

    def mark(self) -> Any:
        return self.env.transaction and self.env.transaction.savepoint()

    def roll_back(self, mark: Any) -> None:
        if self.env.transaction:
            self.env.transaction.roll_back(mark)

    def changes(self, mark: Any) -> Hashable:
        return self.env.transaction and self.env.transaction.changes(mark)


class _Owner(Object):
    """Without a checkout, it plays the subtarget, the target machine and all their parts."""

    is_handle = answers_queries = True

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
        self._owner = env.machine = env.subtarget = _Owner(self)

    @cached_property
    def _functions(self) -> Functions:
        env, owner, function = self.env, self._owner, self.models.function_of_block
        return spelled(
            {
                "getSubtarget getInfo getTarget getTargetMachine getDataLayout": lenient(lambda *given: owner),
                "getFunction getMachineFunction": lambda: function,
                "shouldOptForSize hasOptSize optForSize": lambda *_: function.has_attribute("optsize", "minsize"),
                "checkFeatures": lambda features: env.context.subtarget.check(instance(features, str)),
                **{f"getI{bits}Imm": self._immediate(f"i{bits}") for bits in (8, 16, 32, 64)},
            }
        )

    def _immediate(self, type: str) -> Callable[..., CxxValue]:
        return lambda value, location: self.models.dag.constant(value, Unnumbered(type), is_target=True)

    def constant(self, name: str) -> Any:
        if name in ("CurDAG", "MF"):
            return self.models.dag if name == "CurDAG" else self.models.function_of_block
        return self._owner if name in _OWNERS else super().constant(name)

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
