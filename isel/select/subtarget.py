"""A CPU and a feature list, resolved against a target's SubtargetFeature and processor records.

A query is answered by the member that a feature sets: `+fuse` sets `HasFuse`, which answers `hasFuse()`. What a back
end computes in C++ is unknown here, apart from what `isel.select.triples` knows.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeAlias

from isel.cxx.values import Unknown
from isel.select.triples import answer_to, defaults_for, is_64_bit
from isel.support.diagnostics import Reporter, did_you_mean
from isel.table.description import Feature, Processor

Answer: TypeAlias = "bool | int | str | Unknown"

_WIDTH_FLAGS = ("64bit", "32bit", "64bit-mode", "32bit-mode", "16bit-mode")


def split_features(text: str) -> list[tuple[str, bool]]:
    """`+a,-b` as [("a", True), ("b", False)]."""
    words = filter(None, map(str.strip, text.lower().split(",")))
    return [(word.lstrip("+-"), not word.startswith("-")) for word in words]


class Subtarget:
    """`features` holds the flags that are on, implied ones included."""

    def __init__(
        self,
        features: Sequence[Feature],
        processors: Sequence[Processor],
        cpu: str = "",
        feature_string: str = "",
        reporter: Reporter | None = None,
        triple: str = "",
    ) -> None:
        self.cpu = cpu
        self.triple = triple
        self._defaults = defaults_for(triple)
        self._records = {feature.flag: feature for feature in features}
        self._has_records = bool(features or processors)
        self._names_cpu = cpu not in ("", "generic")
        self._reporter = reporter or Reporter()
        self._given = dict(split_features(feature_string))
        self._enabled: set[str] = set()
        self._enable(self._processor_features(processors))
        self._enable(self._triple_features())
        for flag, is_on in split_features(feature_string):
            self._apply(flag, is_on)
        self.features = frozenset(self._enabled)
        self._all_features = features

    @cached_property
    def _setters(self) -> dict[str, list[Feature]]:
        """By the member that they set."""
        setters: dict[str, list[Feature]] = {}
        for feature in self._all_features:
            setters.setdefault(feature.field.lower(), []).append(feature)
        return setters

    def has(self, flag: str) -> bool:
        return flag in self.features

    def field(self, name: str) -> Answer:
        """The member that features set: the greatest of their values, or false or 0 when none is on."""
        setters = self._setters.get(name.lower())
        if not setters:
            return _unknown(name)
        states = [self._state(feature.flag) for feature in setters]
        if doubts := [state for state in states if isinstance(state, Unknown)]:
            return doubts[0]
        values = {feature.value for feature in setters}
        given = {feature.value for feature, is_on in zip(setters, states, strict=True) if is_on}
        if values in ({"true"}, {"false"}):
            return bool(given) == (values == {"true"})
        if all(value.isdecimal() and len(value) < 20 for value in values):
            return max(map(int, given), default=0)
        return given.pop() if len(given) == 1 else _unknown(name)

    def query(self, name: str) -> Answer:
        """The value of `Subtarget->name()`."""
        for member in (name, name.removeprefix("get")):
            if member.lower() in self._setters:
                return self.field(member)
        if name.startswith("has") and (flag := self._flag_for(name[3:].lower())):
            return self._state(flag)
        answer = self._from_triple(name)
        return _unknown(name) if answer is None else answer

    def check(self, feature_string: str) -> bool | Unknown:
        """Whether every `+flag` is on and every `-flag` is off."""
        states = [(self._state(flag), wanted) for flag, wanted in split_features(feature_string)]
        if any(state is (not wanted) for state, wanted in states):
            return False
        return next((state for state, _ in states if isinstance(state, Unknown)), True)

    def flags_for(self, name: str) -> list[str]:
        """The features that bear on a query."""
        setters = self._setters.get(name.lower()) or self._setters.get(name.removeprefix("get").lower(), [])
        flag = self._flag_for(name[3:].lower()) if name.startswith("has") else ""
        return [feature.flag for feature in setters] or ([flag] if flag else [])

    def _processor_features(self, processors: Sequence[Processor]) -> Sequence[str]:
        known = {processor.name: processor.features for processor in processors}
        if self.cpu and self._has_records and self.cpu not in known:
            hint = did_you_mean(self.cpu, known)
            self._reporter.warn(f"'{self.cpu}' is not a recognized processor for this target, and is ignored{hint}")
        return known.get(self.cpu if self._names_cpu else self._defaults.cpu or "generic", ())

    def _triple_features(self) -> list[str]:
        is_wide = is_64_bit(self.triple)
        if is_wide is None:
            return []
        width = "64bit" if is_wide else "32bit"
        flags = [f"{width}-mode", *([] if self._names_cpu and self._has_records else [width])]
        return [flag for flag in (*flags, *self._defaults.features) if flag in self._records or not self._has_records]

    def _enable(self, flags: Iterable[str]) -> None:
        pending = list(flags)
        while pending:
            flag = pending.pop()
            if flag not in self._enabled:
                self._enabled.add(flag)
                pending += self._records[flag].implies if flag in self._records else ()

    def _apply(self, flag: str, is_on: bool) -> None:
        if self._has_records and flag not in self._records:
            hint = did_you_mean(flag, self._records)
            sign = "+" if is_on else "-"
            self._reporter.warn(f"'{sign}{flag}' is not a recognized feature for this target, and is ignored{hint}")
        elif is_on:
            self._enable([flag])
        else:
            removed = {flag}
            while removed:  # what implies a feature goes with it
                self._enabled -= removed
                known = self._enabled & self._records.keys()
                removed = {other for other in known if removed.intersection(self._records[other].implies)}

    def _state(self, flag: str) -> bool | Unknown:
        if flag in self._enabled or flag in self._given:
            return flag in self._enabled
        if flag in _WIDTH_FLAGS:
            is_settled = self.triple or (self.cpu and self._has_records and not flag.endswith("-mode"))
            return False if is_settled else Unknown("it depends on the triple: give --triple")
        if not self._has_records:
            return Unknown(f"the table does not list features: give --features +{flag}")
        if flag in self._defaults.doubtful:
            return Unknown(f"LLVM may turn {flag} on by itself: give --features +{flag} or -{flag}")
        if self._defaults.cpu is None and not self._names_cpu and not flag.endswith("-mode"):
            return Unknown(f"{flag} depends on the CPU that LLVM picks for {self.triple}: give --cpu")
        return False

    def _flag_for(self, word: str) -> str:
        """The feature behind `hasWORD()`, where no member has that name."""
        if not self._has_records:
            return next((flag for flag in self._given if "".join(filter(str.isalnum, flag)) == word), "")
        for feature in self._records.values():  # one step of a level, as SSE2 is of X86SSELevel
            is_level = feature.value.isidentifier() and feature.value not in ("true", "false")
            if is_level and word in (feature.value.lower(), feature.name.lower().removeprefix("feature")):
                return feature.flag
        return ""

    def _from_triple(self, name: str) -> Answer | None:
        is_wide = is_64_bit(self.triple)
        if is_wide is None and self.has("64bit") and "64bit-mode" not in self._records:
            is_wide = True
        return None if is_wide is None else answer_to(name, self.triple, is_wide)


def _unknown(name: str) -> Unknown:
    return Unknown(f"no feature record or hook answers {name}()", name)
