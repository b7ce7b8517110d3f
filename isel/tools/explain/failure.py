"""From one pasted failure to its explanation: `explain_failure`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import chain

from isel.dag.dump.printer import format_node
from isel.select.settings import Settings
from isel.session.request import Request
from isel.targets.advice import FirstSupport, Guess
from isel.targets.registry import DEFAULT, target_of_intrinsic
from isel.tools.explain import gaps, undecided
from isel.tools.explain.build import Build, as_read_by, build_of, versions_text
from isel.tools.explain.explanation import GATED, NO_PATTERN, SELECTS, UNDECIDED, Explanation, Fix, listed
from isel.tools.explain.fix import UPGRADE_THE_TOOL, as_taken_by, fix_for, upgrade
from isel.tools.explain.paste.find import PastedFailure
from isel.tools.explain.paste.hints import ANY_VERSION
from isel.tools.explain.probe import Probe
from isel.tools.explain.real_llvm.on_demand import RealLlvm
from isel.tools.explain.rows import nearest
from isel.tools.explain.verdict import Change, Verdict, judge
from isel.tools.explain.versions import VersionProbes
from isel.tools.fit.compare import NOTHING_SETTLED

_USUAL_CAUSES = (
    "A target's intrinsic mostly fails because the function that calls it lacks the feature that it needs, "
    "or because an operand that must be a constant is not one."
)
_UNNAMED_CPU = (
    "No {} is named: give yours with --cpu. If it is one that has the instruction, your LLVM may be too old to know "
    "it, and then says 'not a recognized processor' above the error."
)


def explain_failure(
    failure: PastedFailure,
    request: Request,
    settled: Mapping[int, bool] = NOTHING_SETTLED,
    try_on_llvm: Callable[[Change], bool] | None = None,
    real_llvm: RealLlvm | None = None,
) -> Explanation:
    """`settled` is what LLVM's log says of the request's table. A fix must pass `try_on_llvm`, if given.

    `real_llvm` is asked about a target that has no bundled tables.
    """
    answer = Explanation(failure.operation, UNDECIDED, "", location=failure.location, occurrences=failure.occurrences)
    if obstacle := undecided.in_the_paste(failure):
        return answer._replace(reason=obstacle)
    build = build_of(failure, request)
    node = format_node(failure.tree.dag().root.node) if failure.tree else ""
    answer = answer._replace(inferred=build.inferences, node=node, warnings=tuple(_rejection(build)))
    if (owner := target_of_intrinsic(failure.operation)) and build.target not in ("", owner.name):
        reason = f"It is an intrinsic of {owner.name}, and LLVM was compiling for {build.target}, which lacks it."
        summary = f"Compile this code for {owner.name}, or keep the call out of the {build.target} build."
        return answer._replace(verdict=NO_PATTERN, reason=reason, fix=Fix(summary))
    tried = real_llvm.explain(answer, failure, build) if real_llvm and not build.back_end.tables else None
    if request.table is None and not build.back_end.tables:
        remarks = (_USUAL_CAUSES,) if owner and not (tried and tried.llvm) else ()
        answer = tried or answer._replace(reason=undecided.missing_table(build, None))
        return answer._replace(remarks=answer.remarks + remarks)
    if request.table and not build.back_end.tables and not build.settings.triple and build.back_end.triple:
        build = build._replace(settings=build.settings._replace(triple=build.back_end.triple))
        answer = answer._replace(assumed=(f"the triple {build.back_end.triple}, as none is named",))
    probes = VersionProbes(failure, build, request)
    is_assumed = request.table is None and not build.target
    if is_assumed and (obstacle := undecided.unnamed_target(probes.on_bundled())):
        return answer._replace(reason=obstacle)
    probe = probes.on(request.table, settled) if request.table else probes.best()
    answer = _on_table(answer, failure, request, probes, probe, try_on_llvm)
    return _with_trials(answer, tried) if tried and (tried.verdict != UNDECIDED or tried.triggers) else answer


def _with_trials(answer: Explanation, tried: Explanation) -> Explanation:
    """The user's table speaks of the user's LLVM, so its answer stands unless it has none, or trials refute its fix."""
    asked = set(answer.fix.changes.get("features", "").split(","))
    if answer.verdict == UNDECIDED or asked & set(tried.triggers):
        of_table = f"With the table {answer.table}: {answer.reason}"
        return tried._replace(remarks=(*tried.remarks, of_table), nearest=answer.nearest)
    if tried.verdict == SELECTS and tried.llvm > answer.llvm:
        remark = f"LLVM {tried.llvm} compiles it as it is, so a newer LLVM is a fix too."
        return answer._replace(remarks=(*answer.remarks, remark), fix=answer.fix if answer.fix.changes else tried.fix)
    return answer


def _on_table(
    answer: Explanation,
    failure: PastedFailure,
    request: Request,
    probes: VersionProbes,
    probe: Probe,
    try_on_llvm: Callable[[Change], bool] | None,
) -> Explanation:
    build = probes.build
    answer = answer._replace(
        inferred=build.inferences,
        table=probe.table.name,
        llvm=probe.table.llvm,
        warnings=(*answer.warnings, *_warnings(probe, build)),
        remarks=tuple(probe.advisor.remarks(probe.operation, probe.node)),
        assumed=(*answer.assumed, *_assumptions(failure, request, build, probe.table.llvm)),
    )
    if obstacle := undecided.in_the_table(probe, build):
        return answer._replace(reason=obstacle)
    (settings, assumed), verdict = _judged(probe, build, request.states_cpu)
    judged = _with_verdict(answer, probe, build, settings, verdict, try_on_llvm)
    judged = probes.with_versions(judged, probe, settings, verdict)
    if build.rejected_cpu and _lacks_the_cpu(judged, probe, settings):
        return _too_old_for(build.rejected_cpu, judged, probe, probes.support)
    if judged.fix.changes.keys() & {"cpu", "features"} and (obstacle := undecided.newer_cpu(probe, build)):
        return answer._replace(reason=obstacle)
    if verdict.kind == SELECTS and build.is_target_presumed:
        remark = f"Only its name says {build.target}. If LLVM was compiling for another target, that is the cause."
        judged = judged._replace(remarks=(remark, *judged.remarks))
    if not build.names_cpu and judged.available and "llvm" not in judged.fix.changes:
        judged = judged._replace(remarks=(*judged.remarks, _UNNAMED_CPU.format(probe.advisor.processor_word)))
    return judged._replace(assumed=answer.assumed + assumed)


def _judged(probe: Probe, build: Build, states_cpu: bool) -> tuple[Guess, Verdict]:
    """LLVM did fail, so a completion of the settings under which the node fails is likelier than the default."""
    settings, advisor = build.settings, probe.advisor
    if build.rejected_cpu:
        settings = settings._replace(features="", cpu=settings.cpu if advisor.knows_cpu(settings.cpu) else "")
    guess = advisor.completed(settings, probe.conditions(probe.rules), states_cpu or build.has_all_flags)
    verdict = judge(probe, guess.settings)
    if verdict.kind == SELECTS and not (build.has_all_flags or build.rejected_cpu):
        for suspect in chain(_also_named(probe, build), advisor.suspects(settings)):
            if (other := judge(probe, suspect.settings)).changes:
                return suspect, other
    return guess, verdict


def _also_named(probe: Probe, build: Build) -> Iterator[Guess]:
    for cpu in filter(probe.advisor.knows_cpu, build.other_cpus):
        settings, assumed = probe.advisor.completed(build.settings._replace(cpu=cpu), (), True)
        yield Guess(settings, (f"{cpu}, which is named too, as it selects for {build.settings.cpu}", *assumed))


def _with_verdict(
    answer: Explanation,
    probe: Probe,
    build: Build,
    settings: Settings,
    verdict: Verdict,
    try_on_llvm: Callable[[Change], bool] | None,
) -> Explanation:
    changes = [as_taken_by(build.versions[-1], probe.advisor, change) for change in verdict.changes]
    change = next(filter(try_on_llvm, changes), None)
    remarks = answer.remarks + verdict.remarks
    if changes and change is None:
        remarks += ("The change that the table suggests was tried on real LLVM, and did not help.",)
    fix = fix_for(probe.advisor, settings, change, build) if change else Fix()
    is_whole = probe.tree is None or not probe.tree.is_root_cut
    is_offered = change in changes[:1]
    return answer._replace(
        verdict=verdict.kind,
        reason=verdict.reason,
        fix=fix._replace(is_tried=bool(change and try_on_llvm)),
        available=probe.advisor.availability(settings, verdict.works) if verdict.works and is_offered else "",
        remarks=remarks,
        nearest=nearest(verdict.comparer, verdict.nearest) if verdict.comparer else (),
        skeleton=gaps.skeleton(probe) if verdict.kind == NO_PATTERN and verdict.comparer and is_whole else "",
    )


def _rejection(build: Build) -> Iterator[str]:
    if cpu := build.rejected_cpu:
        yield f"Your LLVM is too old for {cpu}: it says that it does not recognize it, and compiles for its default."


def _lacks_the_cpu(answer: Explanation, probe: Probe, settings: Settings) -> bool:
    """Whether falling back on the default CPU is what made LLVM fail."""
    if answer.verdict != SELECTS and not answer.fix.changes.keys() & {"cpu", "features"}:
        return False
    return probe.needs_a_cpu(settings)


def _too_old_for(cpu: str, answer: Explanation, probe: Probe, support: FirstSupport | None) -> Explanation:
    cause, *warnings = answer.warnings
    reason = f"{cause} That default does not have the instruction, and no flag for features or versions helps."
    fix = Fix(f"Use an LLVM that knows {cpu}; LLVM {answer.llvm} does not yet. {UPGRADE_THE_TOOL}")
    if probe.advisor.knows_cpu(cpu):
        since = max(probe.advisor.first_llvm(Settings(cpu=cpu)) or answer.llvm, support.llvm if support else 0)
        fix = upgrade(since, f"Use LLVM {since} or newer, which knows {cpu}. {UPGRADE_THE_TOOL}")
        if answer.fix.changes.keys() & {"cpu", "features"}:
            reason += f" A newer LLVM is not enough: {answer.reason}"
            fix = upgrade(answer.llvm, f"Also use LLVM {answer.llvm}. {UPGRADE_THE_TOOL}", answer.fix)
    return answer._replace(verdict=GATED, reason=reason, fix=fix, nearest=(), warnings=tuple(warnings))


def _warnings(probe: Probe, build: Build) -> Iterator[str]:
    table, cpu = probe.table, build.settings.cpu
    if table.llvm not in build.versions:
        yield (
            f"The error is from {versions_text(build.versions)} and the table is LLVM {table.llvm}'s, so the "
            f"answer is approximate. For an exact one, give --llvm-src DIR --target {table.target}."
        )
    if not build.target:
        yield f"Nothing names the target. If it is not {table.target}, this answer does not apply."
    elif undecided.is_for_another_target(table, build):
        yield f"The error seems to be from {build.target}, and the table is for {table.target}."
    if probe.tree is not None and probe.tree.ends_at_name:
        yield f"Nothing can be read after {probe.operation}. If that name is cut, this answer does not apply."
    unknown = [cpu] * (not probe.advisor.knows_cpu(cpu)) + probe.advisor.unknown_features(build.settings)
    if unknown:
        them = "them" if len(unknown) > 1 else "it"
        yield f"LLVM {table.llvm} does not know {listed(unknown)}, and ignores {them}."


def _assumptions(failure: PastedFailure, request: Request, build: Build, llvm: int) -> Iterator[str]:
    if not build.target:
        yield f"the target {DEFAULT.name}, as none is named"
    if request.table is None and build.versions == ANY_VERSION and not build.rejected_cpu:
        yield f"LLVM {llvm}, as no version is named"
    if failure.tree is not None:
        yield from as_read_by(llvm, failure.tree, build.versions)[1]
