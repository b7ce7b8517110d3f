"""Makes real LLVM fail as a report says it did, on a small function, and searches for what compiles that function."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

from isel.dag.nodes import UNKNOWN, Node
from isel.llvm.binary.library import Library
from isel.llvm.run import Codegen
from isel.llvm.trials import nodes
from isel.llvm.trials.calls import Calls, Choice
from isel.llvm.trials.runner import Trials
from isel.llvm.trials.samples import Sample, ir_type
from isel.llvm.trials.subtargets import Subtargets, flags_of, likeness, with_flags
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, shape

_MOST_TRIALS = 220  # in the search for a function that fails so
_MOST_CANDIDATES = 40  # operations that may become one node
_CHOICES_PER_CANDIDATE = 6
_TYPE_SUFFIX = r"(?:nx)?(?:v\d+)?(?:p\d+|(?:i|f|bf)\d+)"


class Reproduction(NamedTuple):
    sample: Sample
    failing: Codegen  # under which it fails in the same way
    fix: Codegen | None  # the smallest change that compiles it, from the subtarget that the report gives
    other_words: str = ""  # LLVM's, if it now refuses the operation with another message


class Findings(NamedTuple):
    reproductions: Sequence[Reproduction] = ()
    compiling: Sequence[Sample] = ()  # those that LLVM compiles as it is
    constant_operands: Sequence[int] = ()  # a call fails so on any subtarget unless these are constants

    @property
    def fixed(self) -> list[Reproduction]:
        return [each for each in self.reproductions if each.fix]


class Reproducer:
    """`suspects` are further subtargets that the report may be from, since it does not give its own in full."""

    def __init__(
        self, trials: Trials, library: Library, subtargets: Subtargets, base: Codegen, suspects: Sequence[Codegen]
    ) -> None:
        self._trials = trials
        self._library = library
        self._subtargets = subtargets
        self._base = base
        self._suspects = suspects
        self._limit = trials.count + _MOST_TRIALS

    def compiles(self, sample: Sample) -> Callable[[Codegen], bool]:
        return lambda codegen: not self._trials.compile(sample.module, codegen).error

    def of_intrinsic(self, printed: str, wording: str = "") -> Findings | None:
        """None if LLVM does not know it. `wording` is that of the error, if it is not "Cannot select"."""
        name, suffixes = printed, list[str]()
        while (signature := self._library.signature(name)) is None:
            name, _, suffix = name.rpartition(".")
            if not re.fullmatch(_TYPE_SUFFIX, suffix):
                return None
            suffixes.insert(0, suffix)
        calls = Calls(name, signature, self._subtargets.rules, self._trials, suffixes)

        def is_same(error: str) -> bool:
            return bool(re.search(wording or "Cannot select", error))  # this LLVM may first make a node of the call

        # Where the subtarget is open, the types may be legal only on a richer one.
        for base in (self._base, *self._suspects):
            findings = self._of_calls(calls, base, is_same)
            if findings.fixed or findings.constant_operands:
                return findings
            if base is self._base:
                first = findings
        return first

    def of_node(self, node: Node, llvm: int, prefixes: str) -> Findings:
        """`prefixes` matches those of the target's intrinsics, one of which may be what became the node."""

        def fails_as(wanted: Node) -> Callable[[str], bool]:
            root = rf"Cannot select: \w+: {re.escape(wanted.type)}[\w,]* = (?:\w+::)?{_bare(wanted.name)}\b"
            return lambda error: re.search(root, error) is not None

        # The root may only apply the mask of an operation that would fail next, or store its opaque result.
        own = [value.node for value in node.operands if _is_targets_own(value.node) or "llvm." in value.node.name]
        if own and not is_self_contained(node):
            if own[0].name.startswith("llvm."):
                return self.of_intrinsic(own[0].name, "Cannot select|Assertion") or Findings()
            if found := self._first_reproduction(self._intrinsics_like(own[0], prefixes, "mask"), fails_as(own[0])):
                return Findings(
                    [found._replace(other_words=self._trials.compile(found.sample.module, found.failing).error)]
                )
        generic = nodes.sample_of(node, llvm)
        alike = sorted(nodes.generic_samples(node, llvm), key=lambda each: -likeness(each[0], _bare(node.name)))
        lowered = [generic] if generic else [sample for _, sample in alike[:3] if _is_targets_own(node)]
        intrinsics = self._intrinsics_like(node, prefixes, least=0.7 if generic else 0)
        if found := self._first_reproduction(chain(lowered, intrinsics), fails_as(node)):
            return Findings([found])
        if generic and (outcome := self._trials.compile(generic.module, self._base)).error and not outcome.is_invalid:
            fix = self._fix(generic, self._base)
            return Findings([Reproduction(generic, self._base, fix, outcome.error)] if fix else [])
        compiling = (sample for sample in lowered if self.compiles(sample)(self._base))
        return Findings(
            compiling=[each for each in compiling if generic or self.selected_with(each, node) is not None][:1]
        )

    def selected_with(self, sample: Sample, node: Node) -> list[str] | None:
        """The flags without which the sample does not become this very node, or not one that LLVM selects.

        None if it never does.
        """
        line = rf"Starting selection on root node: \w+: {re.escape(node.type)}[\w,]* = (?:\w+::)?{_bare(node.name)}\b"

        def selects(codegen: Codegen) -> bool:
            outcome = self._trials.compile(sample.module, codegen, log=True)
            return not outcome.error and re.search(line, outcome.log) is not None

        plain = self._base._replace(cpu="", features="")
        if self._subtargets.cpus or (least := self._subtargets.smallest(plain, selects)) is None:
            return None
        rich = next(filter(selects, self._subtargets.rich(plain)), least)
        return [flag for flag in flags_of(least.features) if not selects(with_flags(rich, [f"-{flag[1:]}"]))]

    def _of_calls(self, calls: Calls, base: Codegen, is_same: Callable[[str], bool]) -> Findings:
        """The first call that some subtarget compiles shows how to fill in the others."""
        unfixable: dict[Choice, Reproduction] = {}
        compiling: dict[Choice, Sample] = {}
        tried: set[str] = set()
        limit = self._trials.count + (_MOST_TRIALS if base is self._base else _MOST_TRIALS // 5)
        illegal = 0
        for choice in calls.choices():
            if self._trials.count > limit or len(compiling) > 8 or illegal > 8:
                break
            if (sample := calls.sample(choice)) is None or sample.module in tried:
                continue
            tried.add(sample.module)
            error = self._trials.compile(sample.module, base).error
            if not error:
                compiling[choice] = sample
                if needed := self._constant_operands(calls, choice, base, is_same):
                    return Findings(list(unfixable.values()), [sample], needed)
            elif not is_same(error):
                illegal += "scalable" in error
            elif rich := next(filter(self.compiles(sample), self._subtargets.rich(base)), None):
                needed = self._constant_operands(calls, choice, rich, is_same)
                return Findings(list(self._with_other_types(calls, choice, base, rich, is_same)), (), needed)
            else:
                unfixable[choice] = Reproduction(sample, base, None)
        # An overload that the first few choices missed may be the one that needs a feature.
        for choice, rich in zip(compiling, self._subtargets.rich(base), strict=False):
            if fixed := list(self._with_other_types(calls, choice, base, rich, is_same)):
                return Findings(fixed, list(compiling.values()))
        for each in islice(unfixable.values(), 2):  # for the features and CPUs that the rich subtargets lack
            if fix := self._fix(each.sample, base):
                return Findings([each._replace(fix=fix)])
        return Findings(list(unfixable.values()), list(compiling.values()))

    def _with_other_types(
        self, calls: Calls, choice: Choice, base: Codegen, rich: Codegen, is_same: Callable[[str], bool]
    ) -> Iterator[Reproduction]:
        fixes: list[Codegen] = []
        for sample in filter(None, map(calls.sample, dict.fromkeys([choice, *calls.with_each_first_type(choice)]))):
            compiles = self.compiles(sample)
            if is_same(self._trials.compile(sample.module, base).error) and compiles(rich):
                known = fixes[0] if fixes and self._subtargets.cpus and compiles(fixes[0]) else None
                known = known or next((fix for fix in fixes if self._is_least(fix, compiles)), None)
                if fix := known or self._fix(sample, base):
                    fixes += [fix] * (known is None)
                    yield Reproduction(sample, base, fix)

    def _is_least(self, fix: Codegen, compiles: Callable[[Codegen], bool]) -> bool:
        return compiles(fix) and not any(map(compiles, self._subtargets.weaker(self._base, fix)))

    def _constant_operands(
        self, calls: Calls, choice: Choice, working: Codegen, is_same: Callable[[str], bool]
    ) -> list[int]:
        freed = {
            index: calls.sample(choice._replace(constants=choice.constants - {index})) for index in choice.constants
        }
        errors = {index: self._trials.compile(each.module, working).error for index, each in freed.items() if each}
        return sorted(index for index, error in errors.items() if is_same(error))

    def _first_reproduction(self, samples: Iterable[Sample], is_same: Callable[[str], bool]) -> Reproduction | None:
        """One that can be fixed, if there is any."""
        unfixable = None
        for sample in samples:
            for base in (self._base, *self._suspects):
                outcome = self._trials.compile(sample.module, base)
                if is_same(outcome.error):
                    found = Reproduction(
                        sample, base, self._fix(sample, base, not sample.operation.startswith("llvm."))
                    )
                    if found.fix:
                        return found
                    unfixable = unfixable or found
                if outcome.is_invalid or "Cannot select" in outcome.error:
                    break
            if self._trials.count > self._limit:
                break
        return unfixable

    def _fix(self, sample: Sample, failing: Codegen, may_turn_off: bool = False) -> Codegen | None:
        compiles = self.compiles(sample)
        start = failing if failing.triple != self._base.triple or compiles(self._base) else self._base
        found = self._subtargets.smallest(start, compiles, sample.operation.split(".", 2)[-1])
        return found or (self._subtargets.smallest_off(start, compiles) if may_turn_off else None)

    def _intrinsics_like(self, node: Node, prefixes: str, word: str = "", least: float = 0) -> Iterator[Sample]:
        """Calls of those whose names and types are most like the node's, and of those the ones with `word` first."""
        types = [each.type for each in (node, *nodes.values_of(node)) if shape(each.type).bits]
        wanted, bare = list(map(ir_type, types)), _bare(node.name)

        def name_likeness(name: str) -> float:
            words = name.split(".")[2:]
            return max(
                likeness("".join(words[i:j]), bare) for i in range(len(words)) for j in range(i + 1, len(words) + 1)
            )

        def score(name: str) -> float:
            signature = self._library.signature(name)
            assert signature is not None
            shared = sum(type in (*signature.results, *signature.parameters) for type in wanted) / (len(wanted) or 1)
            is_result = wanted[:1] == list(signature.results[:1])
            return (
                likenesses[name]
                + 0.1 * (word in name)
                + (0.3 if signature.overloads else 0.25 * shared + 0.15 * is_result)
            )

        names = [name for name in self._library.intrinsics if re.match(rf"llvm\.(?:{prefixes})\.", name)]
        letters = set(bare.lower()) - {"_"}
        near = sorted(names, key=lambda name: -len(letters & set(name.split(".", 2)[2])))[:600]
        likenesses = {name: name_likeness(name) for name in near}
        for name in sorted((name for name in near if likenesses[name] >= least), key=score, reverse=True)[
            :_MOST_CANDIDATES
        ]:
            signature = self._library.signature(name)
            assert signature is not None
            calls = Calls(name, signature, self._subtargets.rules, self._trials, likely=types)
            samples = dict.fromkeys(filter(None, map(calls.sample, islice(calls.choices(), _CHOICES_PER_CANDIDATE))))
            yield from islice(samples, _CHOICES_PER_CANDIDATE if likenesses[name] > 0.8 else 1)


def _bare(name: str) -> str:
    return re.escape(name.rpartition("::")[2])


def is_self_contained(node: Node) -> bool:
    """Whether ordinary IR has its types. A mask or an opaque type comes from some other operation."""
    return not any(_is_special(value.type) for value in (*nodes.values_of(node), node) if value.type != CHAIN)


def _is_special(type: str) -> bool:
    return type != UNKNOWN and (not shape(type).bits or (shape(type).is_vector and shape(type).element_bits == 1))


def _is_targets_own(node: Node) -> bool:
    return bool(node.operands) and not node.opcode.startswith("ISD::")
