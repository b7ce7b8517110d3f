"""Strings, whether StringRef, Twine, std::string or `const char *`, and the streams that messages go to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from isel.cxx.arithmetic import binary
from isel.cxx.kinds import Kind, ModelKind
from isel.cxx.library.containers import Optional, Tuple
from isel.cxx.modelled import lenient, mutator, spelled, writing
from isel.cxx.places import Place
from isel.cxx.values import I8, U64, AbortError, CxxValue, Object, Unknown, UnknownError, elements, instance, integer

NO_POSITION = U64.of(-1)
_NOT_TEXT = "the C++ writes to a string what isel cannot print"


def text(value: CxxValue) -> str:
    return chr(value & 0xFF) if isinstance(value, I8) else instance(value, str)


def _read_integer(digits: str, radix: CxxValue, result: Place) -> bool:
    """True is failure."""
    try:
        result.set(result.kind.convert(U64.of(int(digits, integer(radix)))))
    except ValueError:
        return True
    return False


def _consume_integer(string: Place, radix: CxxValue, result: Place) -> bool:
    whole = text(string.get())
    rest = whole.lstrip("0123456789")
    if integer(radix) != 10:
        raise UnknownError("this form of the C++ function consumeInteger() is not modelled")
    string.set(rest)
    return _read_integer(whole[: len(whole) - len(rest)], radix, result)


STRING_METHODS = spelled(
    {
        "empty": lambda s: not s,
        "size length": lambda s: U64(len(s)),
        "str c_str data": lambda s: s,
        "lower": lambda s: s.lower(),
        "upper": lambda s: s.upper(),
        "trim": lambda s: s.strip(),
        "equals": lambda s, other: s == text(other),
        "equals_lower equals_insensitive": lambda s, other: s.lower() == text(other).lower(),
        "startswith starts_with": lambda s, start: s.startswith(text(start)),
        "endswith ends_with": lambda s, end: s.endswith(text(end)),
        "contains": lambda s, part: text(part) in s,
        "contains_lower contains_insensitive": lambda s, part: text(part).lower() in s.lower(),
        "find": lambda s, part, start=0: U64.of(s.find(text(part), integer(start))),
        "rfind": lambda s, part: U64.of(s.rfind(text(part))),
        "find_lower find_insensitive": lambda s, part: U64.of(s.lower().find(text(part).lower())),
        "substr": lambda s, start, count=NO_POSITION: s[integer(start) :][: integer(count)],
        "drop_front": lambda s, count=1: s[integer(count) :],
        "take_front": lambda s, count=1: s[: integer(count)],
        "take_back": lambda s, count=1: s[len(s) - integer(count) :],
        "drop_back": lambda s, count=1: s[: len(s) - integer(count)],
        "front": lambda s: elements(s)[0],
        "back": lambda s: elements(s)[-1],
        "split": lambda s, separator: Tuple(s.partition(text(separator))[::2]),
        "consumeInteger": writing(_consume_integer, 0, 2),
        "getAsInteger": writing(_read_integer, 2),
        "append push_back": mutator(lambda s, more: s + text(more)),
        "insert": mutator(lambda s, index, more: s[: integer(index)] + text(more) + s[integer(index) :]),
    }
)


class StringSwitch(Object):
    def __init__(self, subject: str, kind: Kind, found: Optional) -> None:
        self.subject = subject
        self.kind = kind
        self.found = found

    def case(self, fits: bool, value: CxxValue) -> StringSwitch:
        is_first = fits and not self.found.held
        return StringSwitch(self.subject, self.kind, Optional(self.kind.convert(value))) if is_first else self


StringSwitch.methods = spelled(
    {
        "Case Cases": lenient(lambda s, *given: s.case(s.subject in map(text, given[:-1]), given[-1])),
        "StartsWith": lambda s, start, value: s.case(s.subject.startswith(text(start)), value),
        "EndsWith": lambda s, end, value: s.case(s.subject.endswith(text(end)), value),
        "Default": lambda s, value: s.case(True, value).found.pointee(),
    }
)


class Stream(Object):
    """It appends to a string, or drops what is written."""

    is_handle = True

    def __init__(self, target: Place | None = None) -> None:
        self._target = target

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator != "<<":
            return NotImplemented
        if self._target is not None:
            is_text = isinstance(other, (str, int))
            self._target.set(binary("+", self._target.get(), _string(other) if is_text else Unknown(_NOT_TEXT)))
        return self

    def referents(self) -> Sequence[Any]:
        return () if self._target is None else [self._target]


class _StreamKind(Kind):
    takes_places = True

    def construct(self, arguments: Sequence[Any]) -> CxxValue:
        return Stream(instance(arguments[0] if arguments else None, Place))

    def initialize(self, place: Place, arguments: Sequence[Any]) -> None:
        place.set(self.construct(arguments))


def _string(*given: CxxValue) -> str:
    if len(given) == 2 and isinstance(given[0], str):
        return given[0][: integer(given[1])]
    if len(given) > 1:
        raise UnknownError("this constructor of a C++ string is not modelled")
    return "".join(str(it) if isinstance(it, int) and not isinstance(it, I8) else text(it) for it in given)


def _abort(is_reported: bool) -> Any:
    def abort(*given: CxxValue) -> None:
        raise AbortError(next((it for it in given if isinstance(it, str)), "no reason that isel can read"), is_reported)

    return lenient(abort)


def string_kind(name: str, template: tuple[CxxValue, ...]) -> Kind | None:
    if name in ("StringRef", "Twine", "std::string", "SmallString", "StringLiteral"):
        return ModelKind(name, str, _string)
    if name in ("raw_svector_ostream", "raw_string_ostream"):
        return _StreamKind(name)
    if name == "StringSwitch" and template and isinstance(kind := template[0], Kind):
        return ModelKind(name, StringSwitch, lambda subject: StringSwitch(text(subject), kind, Optional()))
    return None


TEXT_FUNCTIONS = spelled(
    {
        "isdigit std::isdigit isDigit": lambda character: text(I8.of(integer(character))).isdecimal(),
        "strlen": lambda string: U64(len(text(string))),
        "errs dbgs outs": lambda: Stream(),
        "utostr itostr std::to_string": lambda number: str(integer(number)),
        "llvm_unreachable": _abort(is_reported=False),
        "report_fatal_error reportFatalUsageError reportFatalInternalError": _abort(is_reported=True),
    }
)
