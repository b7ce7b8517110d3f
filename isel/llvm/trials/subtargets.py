"""Searches a back end's features and CPUs for the smallest change under which some IR compiles."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain
from typing import TypeAlias

from isel.llvm.binary.library import Library
from isel.llvm.run import Codegen
from isel.llvm.trials.rules import TrialRules

Works: TypeAlias = Callable[[Codegen], bool]

# Tuning, hardening and conventions, which no hardware lacks.
_NO_INSTRUCTIONS = (
    r"(?:no|disable|enable|reserve|slow|fast|prefer|use|fuse|harden|call-saved|fix|avoid|force|dont|tagged|strict)-.*"
    r"|.*(?:-mode|fusion)|soft-float|execute-only|(?:32|64)bit|all"
)
_MOST_GUESSES = 12


def flags_of(features: str) -> list[str]:
    return [flag for flag in map(str.strip, features.split(",")) if flag]


def with_flags(codegen: Codegen, flags: Iterable[str]) -> Codegen:
    """`flags` are like `+a` or `-b`, and replace those of the same names."""
    added = {flag[1:]: flag for flag in flags}
    kept = (flag for flag in flags_of(codegen.features) if flag.lstrip("+-") not in added)
    return codegen._replace(features=",".join([*kept, *added.values()]))


def added_flags(old: Codegen, new: Codegen) -> list[str]:
    return [flag for flag in flags_of(new.features) if flag not in flags_of(old.features)]


def likeness(one: str, other: str) -> float:
    """Of two names, from 0 to 1, by their letters and digits."""
    first, second = (re.sub(r"[\W_]", "", name.lower()) for name in (one, other))
    return SequenceMatcher(None, first, second).ratio()


class Subtargets:
    def __init__(self, library: Library, name: str, rules: TrialRules) -> None:
        self.rules = rules
        self._implies = {feature.name: feature.implies for feature in library.features(name)}
        self._processors = {processor.name: processor for processor in library.processors(name)}
        self._closures: dict[str, frozenset[str]] = {}

    @property
    def cpu_names(self) -> list[str]:
        return list(self._processors)

    @property
    def feature_names(self) -> list[str]:
        return list(self._implies)

    def closure(self, names: Iterable[str]) -> frozenset[str]:
        """The features with all that they imply."""
        for name in (names := list(names)):
            if name not in self._closures:
                self._closures[name] = self.closure(self._implies.get(name, ())) | {name}
        return frozenset().union(*map(self._closures.__getitem__, names))

    def enabled(self, codegen: Codegen) -> frozenset[str]:
        """As far as the lists say: the triple may turn on more."""
        processor = self._processors.get(codegen.cpu)
        features = self.closure(processor.features if processor else ())
        for flag in flags_of(codegen.features):
            name = flag.lstrip("+-")
            if flag.startswith("-"):
                features = frozenset(each for each in features if name not in self.closure([each]))
            else:
                features |= self.closure([name])
        return features

    def cpus_with(self, features: Iterable[str]) -> list[str]:
        """Those with the fewest other features first. Names with an underscore are only aliases."""
        has = {name: self.closure(processor.features) for name, processor in self._processors.items()}
        wanted = set(features)
        return sorted(
            (name for name in has if wanted <= has[name] and "_" not in name), key=lambda name: len(has[name])
        )

    @cached_property
    def cpus(self) -> list[str]:
        """Oldest first, where code is compiled for a CPU. Otherwise empty."""
        names = (name for name in self._processors if re.fullmatch(self.rules.cpus, name))
        return sorted(names, key=_age)

    def rich(self, base: Codegen) -> Iterator[Codegen]:
        """A few subtargets that between them have nearly everything."""
        if self.cpus:
            yield from (base._replace(cpu=cpu) for cpu in self.rules.richest_cpus or self.cpus[-1:])
        else:
            yield from (with_flags(base, pool) for pool in self._pools(base))

    def smallest(self, base: Codegen, works: Works, hint: str = "") -> Codegen | None:
        """The nearest CPU, or features of which none can be left out. `hint` is a name that one may resemble."""
        if self.cpus:
            return next(self._working_cpus(base, works), None)
        for pool in self._pools(base):
            if works(with_flags(base, pool)):
                return _fewest(base, pool, works)
        return next(filter(works, (with_flags(base, [flag]) for flag in self._guesses(base, hint))), None)

    def smallest_off(self, base: Codegen, works: Works, whole: Codegen | None = None) -> Codegen | None:
        """One feature to turn off, which takes the fewest others with it. `whole` has the functions' own too."""
        enabled = frozenset() if self.cpus else self.enabled(whole or base)
        names = sorted(enabled, key=lambda name: (sum(name in self.closure([each]) for each in enabled), name))
        return next(filter(works, (with_flags(base, [f"-{name}"]) for name in names)), None)

    def weaker(self, base: Codegen, fix: Codegen) -> Iterator[Codegen]:
        """The fix with one of its features replaced by those that it implies."""
        added = added_flags(base, fix)
        for flag in added:
            implied = [f"+{name}" for name in self._implies.get(flag[1:], ())]
            yield with_flags(base, [*(other for other in added if other != flag), *implied])

    def in_other_modes(self, codegen: Codegen) -> list[Codegen]:
        return [with_flags(codegen, [flag]) for flag, cpus in self.rules.modes if re.fullmatch(cpus, codegen.cpu)]

    def all_working_cpus(self, base: Codegen, works: Works) -> list[str]:
        return [cpu for cpu in self.cpus if works(base._replace(cpu=self._twin(cpu)))]

    def _twin(self, cpu: str) -> str:
        """The first CPU with the same features, which need not be tried twice."""
        features = self.closure(self._processors[cpu].features)
        return next(other for other in self.cpus if self.closure(self._processors[other].features) == features)

    def _working_cpus(self, base: Codegen, works: Works) -> Iterator[Codegen]:
        """The CPU itself in another mode, then later ones, then earlier ones."""
        later = [cpu for cpu in self.cpus if _age(cpu) > _age(base.cpu) and self._twin(cpu) == cpu]
        earlier = [cpu for cpu in reversed(self.cpus) if _age(cpu) < _age(base.cpu) and self._twin(cpu) == cpu]
        others = [base._replace(cpu=cpu) for cpu in later + earlier]
        yield from filter(works, chain(self.in_other_modes(base), others, *map(self.in_other_modes, others)))

    @cached_property
    def _offered(self) -> list[str]:
        """The features that can be a fix, the least demanding first."""
        processors = self._processors.values()
        had = Counter(name for processor in processors for name in self.closure(processor.features))
        tuning = {name for processor in processors for name in processor.tuning} - had.keys()
        unwanted = re.compile(f"{_NO_INSTRUCTIONS}|{self.rules.unwanted}")
        names = (name for name in self._implies if name not in tuning and not unwanted.fullmatch(name))
        return sorted(
            names, key=lambda name: ("experimental" in name, len(self.closure([name])), -had[name], len(name))
        )

    def _pools(self, base: Codegen) -> Iterator[list[str]]:
        enabled = self.enabled(base)
        for kept in ("", *self.rules.rivals):
            others = "|".join(group for group in self.rules.rivals if group != kept)
            left_out = {name for name in self._implies if re.fullmatch(others, name)} - enabled
            yield [f"+{name}" for name in self._offered if name not in enabled and not left_out & self.closure([name])]

    def _guesses(self, base: Codegen, hint: str) -> list[str]:
        """For a feature that does not go with all the others."""
        names = [name for name in self._offered if hint and name not in self.enabled(base)]
        return [f"+{name}" for name in sorted(names, key=lambda name: -likeness(name, hint))[:_MOST_GUESSES]]


def _age(cpu: str) -> tuple[int, str]:
    return len(cpu), cpu


def _fewest(base: Codegen, pool: Sequence[str], works: Works) -> Codegen:
    """All of `pool` works. The last flag of its shortest working start is needed, and so on among those before it."""
    needed: list[str] = []
    while pool and not works(with_flags(base, needed)):
        lengths = range(1, len(pool))
        last = bisect_left(lengths, True, key=lambda length: works(with_flags(base, [*pool[:length], *needed])))
        needed, pool = [pool[last], *needed], pool[:last]
    for flag in list(needed):
        if works(with_flags(base, rest := [other for other in needed if other != flag])):
            needed = rest
    return with_flags(base, needed)
