"""Explains a pasted failure by making real LLVM fail in the same way: `explain_on_llvm`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from isel.dag.nodes import Node
from isel.llvm.run import Codegen
from isel.llvm.trials.reproduce import Findings, Reproducer, Reproduction, is_self_contained
from isel.llvm.trials.runner import Trials, first_line
from isel.llvm.trials.samples import Sample
from isel.llvm.trials.subtargets import added_flags, flags_of, with_flags
from isel.tools.explain.build import Build, versions_text
from isel.tools.explain.explanation import GATED, NO_PATTERN, SELECTS, Explanation, Fix, listed
from isel.tools.explain.fix import UPGRADE_THE_TOOL, upgrade
from isel.tools.explain.paste.find import PastedFailure
from isel.tools.explain.real_llvm.back_end import BackEnd
from isel.tools.explain.real_llvm.changes import availability, describe, difference, tried_fix

# A table leaves out the type checks that valid calls imply, so a call with types that were guessed can select nonsense.
_VERIFIED = {"verify-machineinstrs": ""}
_GIVE_THE_IR = "Give the IR, or the table of your LLVM with --llvm-src DIR --target {}."
_OWN_FEATURES = 'If your build has that already, look at the calling function: its own "target-features" count.'


def explain_on_llvm(
    answer: Explanation,
    failure: PastedFailure,
    build: Build,
    back_end: BackEnd,
    trials: Trials,
    wording: str = "",
) -> Explanation:
    """`answer` is undecided, and stays so if no function is found that fails or compiles.

    `wording` is a regular expression for the error, if it is not "Cannot select".
    """
    return _OnLlvm(failure, build, back_end, trials).explain(answer, wording)


class _OnLlvm:
    def __init__(self, failure: PastedFailure, build: Build, back_end: BackEnd, trials: Trials) -> None:
        self._failure = failure
        self._build = build
        self._back_end = back_end
        self._version = back_end.library.version
        self._node: Node | None = failure.tree.dag().root.node if failure.tree else None
        subtargets, settings, rules = back_end.subtargets, build.settings, back_end.target.trials
        cpu = settings.cpu if settings.cpu in subtargets.cpu_names else ""
        features = [flag for flag in flags_of(settings.features) if flag.lstrip("+-") in subtargets.feature_names]
        base = Codegen(rules.triple or settings.triple or back_end.target.triple, cpu, ",".join(features), settings.opt)
        base = base._replace(options=_VERIFIED)
        if settings.triple and trials.compile("", base).is_invalid:  # only the name of an architecture, as for -march
            base = base._replace(triple=back_end.target.triple)
        if subtargets.cpus:
            others = [] if cpu else [base._replace(cpu=usual) for usual in rules.usual]
            base = others.pop(0) if others else base
        else:
            others = [] if build.has_all_flags else [with_flags(base, flags_of(usual)) for usual in rules.usual]
        others += [base._replace(triple=triple) for triple in rules.other_triples if not settings.triple]
        self._base = base
        self._is_cpu_assumed = base.cpu != cpu
        self._reproducer = Reproducer(trials, back_end.library, subtargets, base, others)

    def explain(self, answer: Explanation, wording: str) -> Explanation:
        operation, target = self._failure.operation, self._back_end.target
        if self._node is None or operation.startswith("llvm."):
            findings = self._reproducer.of_intrinsic(operation, wording)
        else:
            llvm = min(self._build.versions[-1], self._version)
            findings = self._reproducer.of_node(self._node, llvm, target.intrinsics)
        if findings is None:
            reason = f"LLVM {self._version} does not know this intrinsic, so it is from another version or a fork."
            return answer._replace(reason=f"{reason} {_GIVE_THE_IR.format(target.name)}")
        if not any(findings):
            reason = f"isel found no small function on which LLVM {self._version} fails in this way."
            return answer._replace(reason=f"{reason} {_GIVE_THE_IR.format(target.name)}")
        answer = answer._replace(
            llvm=self._version, warnings=(*answer.warnings, *self._warnings()), assumed=tuple(self._assumptions())
        )
        if findings.fixed:
            return self._with_fix(answer, findings)
        if findings.constant_operands:
            reason = f"{self._needs_constants(findings)} With a variable there, LLVM {self._version} fails so too."
            return answer._replace(verdict=NO_PATTERN, reason=reason, fix=Fix("Pass a constant.", is_tried=True))
        return self._compiling(answer, findings) if findings.compiling else self._unfixable(answer, findings)

    def _with_fix(self, answer: Explanation, findings: Findings) -> Explanation:
        groups: dict[tuple[str, str], list[Reproduction]] = defaultdict(list)
        for each in findings.fixed:
            assert each.fix is not None
            groups[each.fix.cpu, each.fix.features].append(each)
        first, back_end = findings.fixed[0], self._back_end
        remarks = list(self._remarks(findings))
        if added := added_flags(self._base, first.failing):
            answer = answer._replace(assumed=(*answer.assumed, f"{','.join(added)}, without which it fails otherwise"))
        if first.failing.triple != self._base.triple:
            answer = answer._replace(assumed=(f"the triple {first.failing.triple}, for which it fails so",))
        how, words = (
            ("too", f", saying: {first_line(first.other_words)}") if first.other_words else ("in the same way", "")
        )
        reason = f"LLVM {self._version} fails {how} on {_named(first.sample)}, for {describe(first.failing)}{words}."
        needs = [f"{self._change(members[0])} for {_types(members)}" for members in groups.values()]
        common = self._common_fix([members[0] for members in groups.values()])
        if common is None:
            summary = f"It depends on the types, which the message does not give. Compile {'; '.join(needs)}."
            return answer._replace(verdict=GATED, reason=reason, fix=Fix(summary), remarks=tuple(remarks))
        modes = back_end.subtargets.in_other_modes(common) if first.sample.types and self._node is None else []
        if other := next((mode for mode in modes if not self._reproducer.compiles(first.sample)(mode)), None):
            summary = (
                f"It depends on the types, which the message does not give. Compile {needs[0]}. Other types may need "
                f"{','.join(added_flags(common, other))}, or another CPU."
            )
            return answer._replace(verdict=GATED, reason=reason, fix=Fix(summary), remarks=tuple(remarks))
        if len(groups) > 1:
            remarks.insert(0, f"The message has no types. It is enough to compile {'; '.join(needs)}.")
        elif first.sample.types and self._node is None:
            remarks.insert(0, f"The message has no types. The fix was tried for {_types(findings.fixed)}.")
        old = self._base._replace(cpu="") if self._is_cpu_assumed else self._base
        return answer._replace(
            verdict=GATED,
            reason=reason,
            fix=tried_fix(back_end.subtargets, old, common, self._build),
            available=availability(back_end.subtargets, common, self._base, self._reproducer.compiles(first.sample)),
            remarks=tuple(remarks),
        )

    def _common_fix(self, reproductions: list[Reproduction]) -> Codegen | None:
        """One that compiles every overload, and of which none of them can spare a part."""
        tests = [self._reproducer.compiles(each.sample) for each in reproductions]
        for fix in filter(None, (each.fix for each in reproductions)):
            flags = added_flags(self._base, fix)
            parts = [with_flags(fix._replace(features=self._base.features), set(flags) - {flag}) for flag in flags]
            if all(compiles(fix) and not any(map(compiles, parts)) for compiles in tests):
                return fix
        return None

    def _change(self, reproduction: Reproduction) -> str:
        assert reproduction.fix is not None
        return difference(self._base, reproduction.fix)

    def _remarks(self, findings: Findings) -> Iterator[str]:
        if findings.constant_operands:
            yield f"{self._needs_constants(findings)} A variable there fails in the same way, on any CPU."
        if findings.compiling:
            yield f"It compiles as it is for {listed([sample.types for sample in findings.compiling])}."
        if not (self._build.has_all_flags or self._back_end.subtargets.cpus):
            yield _OWN_FEATURES

    def _needs_constants(self, findings: Findings) -> str:
        numbers = listed([str(index + 1) for index in findings.constant_operands], "and")
        several = len(findings.constant_operands) > 1
        return f"Arguments {numbers} must be constants." if several else f"Argument {numbers} must be a constant."

    def _compiling(self, answer: Explanation, findings: Findings) -> Explanation:
        version, sample, versions = self._version, findings.compiling[0], self._build.versions
        where = describe(self._base)
        if findings.reproductions:
            working = listed([each.types for each in findings.compiling])
            reason = (
                f"LLVM {version} compiles it for {where} with the types {working}. With others, such as "
                f"{_types(findings.reproductions[:2])}, it fails in the same way, and no feature was found that helps."
            )
            remark = f"If yours are among the first, your LLVM is older than {version}, or its flags differ."
            fix = Fix("Call it with types that LLVM has patterns for.")
            return answer._replace(verdict=NO_PATTERN, reason=reason, fix=fix, remarks=(remark,))
        reason = f"LLVM {version} compiles {_named(sample)} for {where}."
        if self._node is None:
            remark = "The message has no operands, so it may also be that their types or values have no pattern."
            answer = answer._replace(remarks=(remark,))
        elif not sample.operation.startswith("llvm."):
            answer = self._with_the_nodes_features(answer, self._node, sample)
        around = f"the code around it, or in flags. {_GIVE_THE_IR.format(self._build.target)}"
        if versions[0] >= version:
            return answer._replace(reason=f"{reason} So the cause is in {around}")
        is_older = versions[-1] < version
        if not is_older and self._node and not is_self_contained(self._node):
            return answer._replace(reason=f"{reason} So the cause is a fault of an older LLVM, or is in {around}")
        summary = f"Use LLVM {version}." if is_older else f"If yours is older, use LLVM {version}."
        cause = (
            "likely a fault of your LLVM that a newer one does not have."
            if is_older
            else f"a fault of an older LLVM, or lies in {around}"
        )
        return answer._replace(
            verdict=SELECTS,
            reason=f"{reason} So this is {cause}",
            fix=upgrade(version, f"{summary} {UPGRADE_THE_TOOL}")._replace(is_tried=True),
        )

    def _with_the_nodes_features(self, answer: Explanation, node: Node, sample: Sample) -> Explanation:
        """Without some feature LLVM rewrites the operation, so that no such node reaches the table."""
        flags, enabled = self._reproducer.selected_with(sample, node), self._back_end.subtargets.enabled(self._base)
        if not flags:
            return answer
        lacking = [flag for flag in flags if flag[1:] not in enabled]
        named, is_generic = ",".join(lacking or flags), node.opcode.startswith("ISD::")
        if lacking and (self._build.has_all_flags or is_generic):
            remark = (
                f"The pattern for this node needs {named}, and without that LLVM {self._version} rewrites the node. "
                "If your CPU has it, and your build does not turn it on yet, doing so may also get past the failure."
            )
            return answer._replace(remarks=(remark,))
        remark = (
            f"LLVM {self._version} makes this node only with {named}. So your CPU most likely has that, and it is the "
            f"trigger, not the cure: turning it off, with -{(lacking or flags)[-1][1:]}, avoids the node."
        )
        return answer if is_generic else answer._replace(remarks=(remark,), triggers=tuple(flags))

    def _unfixable(self, answer: Explanation, findings: Findings) -> Explanation:
        sample = findings.reproductions[0].sample
        reason = f"LLVM {self._version} fails in the same way on {_named(sample)}."
        reason += " No CPU or feature was found that helps."
        if self._node is None or sample.types:  # the types or constants that were guessed may be to blame
            reason = f"isel found no call of {sample.operation} that LLVM {self._version} compiles, for any CPU."
            return answer._replace(reason=f"{reason} {_GIVE_THE_IR.format(self._build.target)}")
        return answer._replace(verdict=NO_PATTERN, reason=reason)

    def _warnings(self) -> Iterator[str]:
        settings, versions, subtargets = self._build.settings, self._build.versions, self._back_end.subtargets
        if self._version not in versions:
            yield f"The error is from {versions_text(versions)}, and this answer is LLVM {self._version}'s."
        flags = [flag for flag in flags_of(settings.features) if flag.lstrip("+-") not in subtargets.feature_names]
        unknown = [settings.cpu] * (settings.cpu not in ("", "native", *subtargets.cpu_names)) + flags
        if unknown:
            yield f"LLVM {self._version} does not know {listed(unknown)}, so the trials did without."

    def _assumptions(self) -> Iterator[str]:
        if not self._build.settings.triple:
            yield f"the triple {self._back_end.target.triple}, as none is named"
        if self._is_cpu_assumed:
            yield "nothing of the CPU, which is not named: give yours with --cpu"


def _named(sample: Sample) -> str:
    """The operation that was tried, which for a target's own node is not the one in the message."""
    if not sample.operation.startswith("llvm."):
        return f"a function that holds only such a `{sample.operation}`"
    return f"a call of {sample.operation}" + (f" with {sample.types}" if sample.types else "")


def _types(reproductions: Sequence[Reproduction]) -> str:
    return listed([each.sample.types for each in reproductions], "and", 6)
