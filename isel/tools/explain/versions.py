"""The bundled tables as stand-ins for the user's LLVM: which one to ask, and when another LLVM is part of the fix."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache

from isel.formats.load import load_table
from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.session.request import Request
from isel.support.releases import NEWEST
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.targets.advice import Advisor, FirstSupport
from isel.targets.registry import hooks_for, target_of
from isel.targets.target import Target
from isel.tools.explain.build import Build, as_read_by
from isel.tools.explain.explanation import NO_PATTERN, SELECTS, UNDECIDED, Explanation, Fix
from isel.tools.explain.fix import UPGRADE_THE_TOOL, fix_for, upgrade, upgrade_first
from isel.tools.explain.paste.find import PastedFailure
from isel.tools.explain.probe import Probe
from isel.tools.explain.verdict import Change, Verdict, judge
from isel.tools.fit.compare import NOTHING_SETTLED

_SELECTS_IT = "selects it"


class _Outcome(NamedTuple):
    is_possible: bool  # under some settings
    words: str
    change: Change | None = None


@cache
def _bundled_table(name: str) -> Table:
    return load_table(name)


def advisor_of(target: Target) -> Advisor | None:
    """That of its newest bundled table."""
    return target.advisor(_bundled_table(target.tables[max(target.tables)])) if target.tables else None


def is_bundled(table: Table) -> bool:
    return table.name in target_of(table).tables.values()


class VersionProbes:
    """One failure, ready to be tried on any table. `build` gains what the failure itself says of the version."""

    def __init__(self, failure: PastedFailure, build: Build, request: Request) -> None:
        self._failure = failure
        self._own_hooks = request.hooks
        self._target = target = target_of(request.table) if request.table else build.back_end
        self._oldest, self._newest = min(target.tables, default=NEWEST), max(target.tables, default=NEWEST)
        self._bundled: dict[int, Probe] = {}
        support = _awaited(target, failure, build, request.table)
        is_certain = support is not None and (support.is_complete or build.versions[-1] < support.llvm)
        self.support = support if is_certain else None
        self._possible_support = None if is_certain else support
        if support is not None and is_certain and support.llvm in build.versions[1:]:
            older = range(build.versions[0], support.llvm)
            build = build._replace(versions=older, version_evidence="the failure, which no later LLVM has")
        self.build = build

    def on(self, table: Table, settled: Mapping[int, bool] = NOTHING_SETTLED) -> Probe:
        tree = self._failure.tree and as_read_by(table.llvm, self._failure.tree, self.build.versions)[0]
        hooks = Hooks(*filter(None, (hooks_for(table), self._own_hooks)))
        return Probe(
            table, hooks, tree.operation if tree else self._failure.operation, tree, settled, self._failure.surroundings
        )

    def on_bundled(self, llvm: int = 0) -> Probe:
        """The newest, unless a version is named."""
        llvm = llvm or self._newest
        if llvm not in self._bundled:
            self._bundled[llvm] = self.on(_bundled_table(self._target.tables[llvm]))
        return self._bundled[llvm]

    def best(self) -> Probe:
        """The bundled version nearest to the user's, unless only another can speak of the failure."""
        latest, settings = self.build.versions[-1], self.build.settings
        order = sorted(self._target.tables, key=lambda llvm: abs(llvm - latest))
        able = (probe for probe in map(self.on_bundled, order) if probe.can_speak_of(settings))
        best = next(able, None) or self.on_bundled(order[0])
        following = min((llvm for llvm in order if llvm > best.table.llvm), default=0)
        if not following or best.table.llvm >= latest or judge(best, settings).kind != SELECTS:
            return best
        newer = self.on_bundled(following)  # an LLVM between the two may have gained a condition that this one has
        return newer if newer.can_speak_of(settings) and judge(newer, settings).changes else best

    def with_versions(self, answer: Explanation, probe: Probe, settings: Settings, verdict: Verdict) -> Explanation:
        """The answer with what each bundled version does, and with another LLVM as the fix where that is one."""
        versions, llvm = self.build.versions, probe.table.llvm
        support = self.support
        if support is not None and verdict.kind == SELECTS and llvm < support.llvm:
            support = None  # a table that is older still has it: for this GPU, or as a fork's addition
        if verdict.kind == SELECTS and support is None:
            answer = self._although_it_selects(answer, probe, settings)
        if not self._target.tables:
            return answer
        outcomes = {
            version: _outcome(probe, settings, verdict)
            if is_bundled(probe.table) and version == llvm
            else _outcome(self.on_bundled(version), settings)
            for version in self._target.tables
        }
        oldest, newest = self._oldest, self._newest
        if support is not None and support.is_rewritten and outcomes[newest].words != _SELECTS_IT:
            outcomes[newest] = _Outcome(True, "rewrites it before selection")
        old, new = outcomes[oldest], outcomes[newest]
        answer = answer._replace(versions=tuple((version, outcome.words) for version, outcome in outcomes.items()))
        if support is not None:
            return self._before(support, answer, settings, new)
        if self._possible_support is not None:
            remark = f"If your LLVM is older than {self._possible_support.llvm}, that is likely to be the cause."
            answer = answer._replace(remarks=(remark, *answer.remarks))
        if versions[0] >= newest or verdict.kind == SELECTS:
            return answer
        if not answer.fix.changes and new.is_possible:
            return answer._replace(fix=self._move_to(newest, answer, settings, new.change))
        if versions[-1] < llvm == newest and answer.fix.changes and not old.is_possible and probe.tree is not None:
            summary = f"Also move to LLVM {newest}, unless yours can select it: LLVM {oldest} cannot, with any flags."
            return answer._replace(fix=upgrade(newest, summary, answer.fix))
        if verdict.changes and (needed := probe.advisor.first_llvm(verdict.changes[0].settings)) > versions[-1]:
            return answer._replace(fix=upgrade(needed, f"That takes LLVM {needed} or newer.", answer.fix))
        if verdict.kind == NO_PATTERN and not answer.remarks and verdict.comparer is not None:
            return answer._replace(remarks=("A newer LLVM may rewrite such a node before selection, so try one.",))
        return answer

    def _although_it_selects(self, answer: Explanation, probe: Probe, settings: Settings) -> Explanation:
        build, llvm = self.build, probe.table.llvm
        may_be_lost = build.settings.cpu and probe.advisor.least_cpu and not build.has_all_flags
        if may_be_lost and probe.needs_a_cpu(settings):
            return self._on_a_lost_cpu(answer, probe, settings.cpu)
        differs, newer = "So your LLVM or its flags differ.", " or newer" * (llvm < self._newest)
        if build.versions[-1] < llvm:
            differs, fix = "Your LLVM is older, or its flags differ.", upgrade(llvm, f"Use LLVM {llvm}{newer}.")
        elif build.versions[0] < llvm:
            fix = upgrade(llvm, f"If yours is older, use LLVM {llvm}{newer}.")
        else:
            fix = Fix("Check which flags reach LLVM.")
        return answer._replace(reason=f"{answer.reason} {differs}", fix=fix)

    def _on_a_lost_cpu(self, answer: Explanation, probe: Probe, cpu: str) -> Explanation:
        """It selects for the CPU that is named, and not for the one that LLVM falls back on."""
        since = probe.advisor.first_llvm(Settings(cpu=cpu))
        reason = f"{answer.reason} It does not for the oldest GPUs, so"
        if self.build.versions[0] >= since or not self.on_bundled(self._oldest).knows_operation:
            fix = Fix(f"Check that {cpu} is what reaches LLVM, and if it is, try a newer LLVM.")
            return answer._replace(reason=f"{reason} your LLVM or its flags differ.", fix=fix)
        reason += f" {cpu} may not reach LLVM, or yours may be older than {since}, not know it, and use one of those."
        summary = f"Check that {cpu} reaches LLVM, and use LLVM {since} or newer. {UPGRADE_THE_TOOL}"
        return answer._replace(reason=reason, fix=upgrade(since, summary))

    def _before(self, support: FirstSupport, answer: Explanation, settings: Settings, newest: _Outcome) -> Explanation:
        """The answer for an LLVM that is older than the first to compile the operation."""
        since, is_table_older = support.llvm, answer.llvm < support.llvm
        if is_table_older and answer.fix.changes:
            remark = f"LLVM {since} and newer compile it" + (" for any GPU." if support.is_rewritten else " too.")
            return answer._replace(remarks=(remark, *answer.remarks))
        reason = answer.reason
        if not support.is_rewritten:
            cause = f"LLVM {since - 1} and older cannot select it, on any GPU."
        else:
            cause = "" if is_table_older else f"Your LLVM is older than {since}, which compiles it for any GPU."
        if answer.verdict == UNDECIDED:
            answer, reason = answer._replace(verdict=NO_PATTERN, nearest=()), ""
        elif not is_table_older:
            reason = _said_of(answer.llvm, reason)
        return answer._replace(
            reason=f"{cause} {reason}".strip() or f"LLVM {since - 1} and older have no pattern for it.",
            fix=self._move_to(since, answer, settings, newest.change),
            available="" if support.is_rewritten else answer.available,
        )

    def _move_to(self, llvm: int, answer: Explanation, settings: Settings, change: Change | None) -> Fix:
        """`change` is what the newest LLVM needs. The fix's own CPU and features are always ones for its table."""
        fix = fix_for(self.on_bundled().advisor, settings, change, self.build) if change else Fix()
        fix = fix if answer.llvm >= llvm else fix._replace(changes={})
        return upgrade_first(llvm, f"Move to LLVM {llvm}" + " or newer" * (llvm < self._newest), fix)


def _awaited(target: Target, failure: PastedFailure, build: Build, given: Table | None) -> FirstSupport | None:
    """The LLVM that first compiles the failing node, if the user's may be older."""
    versions = build.versions
    if given is not None and not is_bundled(given):
        versions = range(given.llvm, given.llvm + 1)
    if failure.tree is None or build.target not in ("", target.name):
        return None
    support = target.first_support_of(as_read_by(NEWEST, failure.tree, versions)[0].dag().root.node)
    return support if support and versions[0] < support.llvm else None


def _said_of(llvm: int, sentence: str) -> str:
    if sentence.startswith("LLVM "):
        return f"LLVM {llvm}{sentence.removeprefix('LLVM')}"
    return f"In LLVM {llvm}, " + re.sub(r"^[A-Z][a-z]+\b", lambda word: word[0].lower(), sentence)


def _outcome(probe: Probe, settings: Settings, verdict: Verdict | None = None) -> _Outcome:
    advisor = probe.advisor
    if not probe.knows_operation:
        return _Outcome(False, "does not know this operation")
    if not advisor.knows_cpu(settings.cpu):
        on_its_own = _outcome(probe, settings._replace(cpu="", features=""))
        return _Outcome(on_its_own.is_possible and probe.table.llvm < NEWEST, f"does not know {settings.cpu}")
    verdict = verdict or judge(probe, settings, names_other_forms=False)
    for change in verdict.changes[:1]:
        condition = f"with the flag {change.flag}" if change.flag else advisor.difference(settings, change.settings)
        return _Outcome(True, f"{_SELECTS_IT} {condition}", change)
    words = {SELECTS: _SELECTS_IT, UNDECIDED: "may select it"}.get(verdict.kind, "does not select this node")
    return _Outcome(verdict.kind == SELECTS, words)
