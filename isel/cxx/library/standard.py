"""The host that models everything in this package, and nothing of a DAG."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from isel.cxx.host import Host
from isel.cxx.kinds import Kind, NumberKind
from isel.cxx.library.algorithms import ALGORITHMS
from isel.cxx.library.alignment import ALIGNMENT_FUNCTIONS, ALIGNMENT_KINDS
from isel.cxx.library.bits import BIT_FUNCTIONS, LIMITS
from isel.cxx.library.containers import Optional, Tuple, container_kind
from isel.cxx.library.floats import APFLOAT, APFLOAT_FUNCTIONS
from isel.cxx.library.integers import APINT_FUNCTIONS, INTEGER_KINDS
from isel.cxx.library.text import NO_POSITION, TEXT_FUNCTIONS, string_kind
from isel.cxx.modelled import lenient, spelled
from isel.cxx.values import CxxValue, Object, Unknown, Unnumbered

_INITIAL = Unnumbered("cl::init")
_TRUTH_WORDS = {"": 1, "true": 1, "false": 0}
_OPTION_PARTS = ("desc", "value_desc", "values", "location", "cat", "callback")
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **ALGORITHMS,
    **ALIGNMENT_FUNCTIONS,
    **APFLOAT_FUNCTIONS,
    **APINT_FUNCTIONS,
    **BIT_FUNCTIONS,
    **TEXT_FUNCTIONS,
    "cl::init": lenient(lambda value: Tuple((_INITIAL, value))),
    **{f"cl::{part}": lenient(lambda *given: None) for part in _OPTION_PARTS},
}
_CONSTANTS: dict[str, CxxValue] = {
    **LIMITS,
    **dict.fromkeys(("None", "std::nullopt"), Optional()),
    **dict.fromkeys(("StringRef::npos", "std::string::npos"), NO_POSITION),
    "std::ignore": Unnumbered("std::ignore"),
}
_KINDS: dict[str, Kind] = {**ALIGNMENT_KINDS, **INTEGER_KINDS, "APFloat": APFLOAT}


class Option(Object):
    """A `cl::opt` that holds a number."""

    classes = ("cl::opt",)
    methods = spelled({"getNumOccurrences": lambda it: int(it.is_given), "getValue": lambda it: it.value})

    def __init__(self, value: int, is_given: bool) -> None:
        self.value = value
        self.is_given = is_given

    def number(self) -> int:
        return self.value

    def truth(self) -> bool:
        return bool(self.value)


class _OptionKind(Kind):
    """Its value is the one that llc was given, or the initial one."""

    def __init__(self, held: Kind, options: Mapping[str, str], is_stored_elsewhere: bool) -> None:
        super().__init__("cl::opt")
        self._held = held
        self._options = options
        self._is_plain = is_stored_elsewhere

    def construct(self, arguments: Sequence[CxxValue]) -> CxxValue:
        name = arguments[0] if arguments and isinstance(arguments[0], str) else ""
        initial = [it.items[1] for it in arguments if isinstance(it, Tuple) and it.items[0] is _INITIAL]
        value = self._read(name) if name in self._options else self._held.construct(initial)
        return Option(value, name in self._options) if isinstance(value, int) and not self._is_plain else value

    def _read(self, name: str) -> CxxValue:
        given = self._options[name]
        if not isinstance(self._held, NumberKind):
            return self._held.convert(given)
        number = int(given) if re.fullmatch(r"-?[0-9]{1,18}", given) else _TRUTH_WORDS.get(given.lower())
        if number is None or self._held.is_enum:
            return Unknown(f"isel cannot read the value of the option {name}")
        return self._held.convert(number)


class StandardHost(Host):
    def __init__(self, options: Mapping[str, str] | None = None) -> None:
        self._options = options or {}

    def constant(self, name: str) -> Any:
        return _CONSTANTS.get(name, NotImplemented)

    def function(self, name: str) -> Callable[..., Any] | None:
        return FUNCTIONS.get(name)

    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None:
        if name == "cl::opt" and template and isinstance(template[0], Kind):
            return _OptionKind(template[0], self._options, is_stored_elsewhere=True in template[1:2])
        return _KINDS.get(name) or container_kind(name, template) or string_kind(name, tuple(template))
