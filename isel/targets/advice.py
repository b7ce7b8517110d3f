"""Which changes of the subtarget are worth trying when a node does not select, and how to spell them.

`Advisor` serves any target from its feature records. A bundled target refines it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations

from isel.cxx.values import Unknown
from isel.dag.nodes import Node
from isel.select.settings import Settings
from isel.select.subtarget import Subtarget, split_features
from isel.support.tuples import NamedTuple
from isel.table.model import Table

_MOST_FEATURES_CHANGED = 4
_MOST_FEATURES_CONSIDERED = 10
_WIDTH_FEATURE = r"\d\d-?bit"  # the triple sets these


class Guess(NamedTuple):
    """Settings completed with something that the user did not state, and the sentences that say what."""

    settings: Settings
    assumed: tuple[str, ...] = ()


class FirstSupport(NamedTuple):
    """The first LLVM that compiles an operation. Unless it `is_rewritten`, older ones cannot on any subtarget."""

    llvm: int
    is_rewritten: bool = False  # before selection, wherever the subtarget lacks it
    is_complete: bool = True  # no later LLVM fails so, which makes the failure a sign of the version


class Diagnosis(NamedTuple):
    """What an error that is not worded "Cannot select" means."""

    reason: str
    summary: str = ""  # what to do, beyond `changed`
    remarks: tuple[str, ...] = ()
    settings: Settings | None = None  # those that it failed under, if it blames the subtarget
    changed: Settings | None = None  # the smallest change that meets what the message asks for


class Advisor:
    processor_word = "CPU"
    least_cpu = ""  # what LLVM falls back on
    address_spaces: Sequence[int] = range(10)  # those worth trying

    def __init__(self, table: Table) -> None:
        self.table = table

    def knows_cpu(self, cpu: str) -> bool:
        processors = self.table.processors
        return not cpu or not processors or any(processor.name == cpu for processor in processors)

    def unknown_features(self, settings: Settings) -> list[str]:
        """Empty for a table that lists none."""
        known = {feature.flag for feature in self.table.features}
        return [flag for flag, _ in split_features(settings.features) if known and flag not in known]

    def describe(self, settings: Settings) -> str:
        cpu = settings.cpu or "the generic CPU"
        return f"{cpu} with {settings.features}" if settings.features else cpu

    def difference(self, old: Settings, new: Settings) -> str:
        """What `new` changes, as a phrase; empty if nothing."""
        options = changed_options(old, new)
        if new.features != old.features and not new.cpu and not self.least_cpu:
            return f"with {new.features}"
        if (new.cpu, new.features) != (old.cpu, old.features):
            return f"for {self.describe(new)}"
        return f"with {' '.join(options)}" if options else ""

    def completed(self, settings: Settings, conditions: Sequence[str], is_stated: bool) -> Guess:
        """Fill in what is missing. `is_stated` means that an empty CPU or feature list was asked for."""
        assumed = [] if settings.cpu or is_stated else ["the generic CPU, as none is named"]
        if self.table.features:
            return Guess(settings, tuple(assumed))
        subtarget = self._subtarget(settings)
        queries = [name for name in _feature_queries(conditions) if name not in settings.answers]
        off = {name: "false" for name in queries if isinstance(subtarget.query(name), Unknown)}
        if off:
            assumed.append(
                "features that are not named are off; an .inc lists none, so flags are spelled after queries"
            )
        return Guess(settings._replace(answers={**off, **settings.answers}), tuple(assumed))

    def suspects(self, settings: Settings) -> Iterator[Guess]:
        """Other completions of `settings`, to try when the node selects under the usual one although LLVM failed."""
        return iter(())

    def fixes(
        self, settings: Settings, conditions: Sequence[str], works: Callable[[Settings], bool]
    ) -> Iterator[Settings]:
        """The changed settings for which `works` holds, smallest first. `conditions` are the predicates in the way."""
        subtarget = self._subtarget(settings)
        toggles: dict[str, str] = {}  # flag -> the query that it answers only through `--set`
        names = re.findall(r"(\w+)\(", " ".join(conditions))
        if self.table.checkout:
            from isel.select.cxx.checkout.sources import names_behind

            names = names_behind(self.table.checkout, names)
        for name in names:
            toggles |= dict.fromkeys(subtarget.flags_for(name), "")
            if not self.table.features and name.startswith("has") and settings.answers.get(name) == "false":
                toggles[name[3:].lower()] = name
        flags = [flag for flag in toggles if not re.match(_WIDTH_FEATURE, flag)][:_MOST_FEATURES_CONSIDERED]
        flags.sort(key=lambda flag: (subtarget.has(flag), len(self._subtarget(Settings(features=f"+{flag}")).features)))
        for count in range(1, _MOST_FEATURES_CHANGED + 1):
            for chosen in combinations(flags, count):
                kept = [(flag, is_on) for flag, is_on in split_features(settings.features) if flag not in chosen]
                features = join_features([*kept, *((flag, not subtarget.has(flag)) for flag in chosen)])
                answers = {**settings.answers, **{toggles[flag]: "true" for flag in chosen if toggles[flag]}}
                if works(changed := settings._replace(features=features, answers=answers)):
                    yield changed

    def availability(self, settings: Settings, works: Callable[[Settings], bool]) -> str:
        """The subtargets for which `works` holds, in words; empty where there is nothing useful to say."""
        return ""

    def requirement(self, old: Settings, new: Settings) -> str:
        """Like `difference`, where the CPU of `old` is only a guess."""
        return self.difference(old, new)

    def caveat(self, old: Settings, new: Settings) -> str:
        """A sentence on what the change means for the hardware, if there is one to say."""
        return ""

    def remarks(self, operation: str, node: Node | None) -> list[str]:
        """What is known of the operation beyond the table."""
        return []

    def missing_libcall(self, node: Node, surroundings: Sequence[str]) -> str:
        """Why such a node cannot be compiled even where a pattern matches it; empty if it can."""
        return ""

    def diagnose(self, message: str, settings: Settings) -> Diagnosis | None:
        """For an error in the target's own words, as `Clues.errors` finds them."""
        return None

    def library_call(self, name: str) -> Diagnosis | None:
        """For a routine, a node or an IR operation that LLVM has no library call for. The name may be empty."""
        return None

    def first_llvm(self, settings: Settings) -> int:
        """The oldest LLVM that knows this CPU and these features; 0 if any does, or that is not known."""
        return 0

    def option_for_flag(self, flag: str, llvm: int) -> str:
        """The option of llc that LLVM `llvm` asks for where this table asks for a fast-math flag, if it differs."""
        return ""

    def in_words(self, text: str) -> str:
        """A sentence about predicates, with the numbers that stand for CPUs spelled as those."""
        return text

    def condition_in_words(self, code: str) -> str:
        """The C++ of a predicate, with the queries that have a name in the target's own terms replaced by it."""
        return code

    def readings_in_words(self, values: Mapping[str, object]) -> str:
        """The subtarget, as far as the answers to such queries describe it."""
        return ""

    def clang_flags(self, old: Settings, new: Settings, cpu_flag: str = "") -> list[str]:
        """`cpu_flag` is the one that the user's command takes the CPU by, if the paste shows that."""
        flags = [f"-Xclang -target-cpu -Xclang {new.cpu}"] if new.cpu != old.cpu else []
        before, after = split_features(old.features), split_features(new.features)
        changed = [feature for feature in after if feature not in before]
        changed += [(flag, False) for flag, is_on in before if is_on and flag not in dict(after)]
        flags += [f"-Xclang -target-feature -Xclang {join_features([feature])}" for feature in changed]
        return flags + [f"-mllvm {option}" for option in changed_options(old, new)]

    def _subtarget(self, settings: Settings) -> Subtarget:
        table = self.table
        return Subtarget(table.features, table.processors, settings.cpu, settings.features, None, settings.triple)


def _feature_queries(conditions: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(re.findall(r"Subtarget(?:->|\.)(has\w+)\(\)", " ".join(conditions))))


def join_features(features: Sequence[tuple[str, bool]]) -> str:
    return ",".join(("+" if is_on else "-") + flag for flag, is_on in features)


def changed_options(old: Settings, new: Settings) -> list[str]:
    changed = {name: value for name, value in new.options.items() if old.options.get(name) != value}
    return [f"-{name}={value}" if value else f"-{name}" for name, value in changed.items()]
