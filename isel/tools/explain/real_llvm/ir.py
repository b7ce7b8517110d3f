"""Explains why real LLVM stops on some IR, and searches for a fix that compiles the whole module."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from isel.llvm.compilation import Compilation
from isel.llvm.run import Codegen, Stop
from isel.llvm.trials.operations import culprit_in, without_subtargets
from isel.llvm.trials.runner import Trials, first_line
from isel.llvm.trials.subtargets import added_flags, with_flags
from isel.select.settings import Settings
from isel.session.ir import codegen_of, compilation_of
from isel.session.library import library_table
from isel.session.request import Request
from isel.support.diagnostics import Location, Reporter
from isel.support.source import SourceFile
from isel.targets.registry import target_of_triple
from isel.targets.target import Target
from isel.tools.explain.build import Build
from isel.tools.explain.explanation import GATED, HAND_WRITTEN, NO_PATTERN, UNDECIDED, Explanation, Fix
from isel.tools.explain.failure import explain_failure
from isel.tools.explain.fix import fix_for
from isel.tools.explain.paste.find import scan
from isel.tools.explain.real_llvm.back_end import back_end_of
from isel.tools.explain.real_llvm.changes import availability, tried_fix
from isel.tools.explain.verdict import Change
from isel.tools.explain.versions import advisor_of
from isel.tools.explain.wordings import explain_wording

_MOST_FUNCTIONS = 20
_UNMET_PREDICATE = "predicate(s) are not met"
_OWN_CPU = '"target-cpu"="'
_NAMES_ITS_CPU = 'The functions name their CPU in "target-cpu", which llc obeys: change it where the IR is made.'


class IrExplainer:
    """`settings` are the request's, completed with what the module says."""

    def __init__(
        self, compilation: Compilation, request: Request, settings: Settings, trials: Trials, reporter: Reporter
    ) -> None:
        self._compilation = compilation
        self._llvm = compilation.llvm
        self._source = compilation.source
        self._trials = trials
        self._reporter = reporter
        self._names = compilation.wanted(request.function)
        self._target = target_of_triple(settings.triple) or Target("")
        version, table = self._llvm.version, request.table
        self._build = Build(self._target.name, settings, range(version, version + 1), has_all_flags=True)
        self._advisor = self._target.advisor(table) if table and self._target.tables else advisor_of(self._target)
        if self._llvm.is_triton and self._advisor and not table:  # it has GPUs and PTX versions that no release has
            self._advisor = self._target.advisor(library_table(self._llvm, self._target))
        self._back_end = None if self._advisor else back_end_of(self._target, self._llvm)
        self._request = request._replace(settings=settings, llvm=version, states_cpu=True, states_features=True)
        # Where each function has features of its own, those of the first must not reach the others.
        self._settings = settings if self._advisor else settings._replace(features=request.settings.features)

    def explain(self) -> list[Explanation]:
        """One for each kind of failure, with the functions that have it. Empty if LLVM compiles the IR."""
        stops = list(islice(self._stops(), _MOST_FUNCTIONS + 1))
        if not stops:
            return self._on_older_cpus()
        if len(stops) > _MOST_FUNCTIONS:
            note = f"only {_MOST_FUNCTIONS} failing functions are explained; --function asks about another"
            self._reporter.note(note)
        kinds: dict[object, Explanation] = {}
        for stop in stops[:_MOST_FUNCTIONS]:
            answer = self._explain(stop)
            kind = answer.operation, answer.reason, answer.fix.summary
            first = kinds.setdefault(kind, answer)
            functions = (*first.functions, *filter(None, [stop.function]))
            kinds[kind] = first._replace(functions=functions, occurrences=len(functions) or 1)
        return self._for_the_whole_module(list(kinds.values()))

    def _error(self, names: list[str], settings: Settings, flags: Sequence[tuple[str, str]] = ()) -> str:
        """`flags` are pairs of an operation and a fast-math flag to give it."""
        text = self._source.text
        for operation, flag in flags:
            text = _with_flag(text, operation, flag)
        if settings.cpu != self._settings.cpu and self._back_end:
            text = without_subtargets(text)
        module = compilation_of(SourceFile(self._source.name, text), self._llvm, settings).text_of(names)
        return self._trials.compile(module, codegen_of(settings)).error

    def _stops(self) -> Iterator[Stop]:
        """LLVM gives up at its first failure, so it is run again on the rest, in halves where it blames no function."""
        pending = [self._names]
        while pending:
            group = pending.pop()
            if not (error := self._error(group, self._settings)):
                continue
            if group is self._names and (refusal := self._llvm.refusal(error, self._source)):
                raise refusal
            error = self._llvm.in_plain_words(error)
            named = found[1] if (found := re.search(r"(?m)^In function: ?(.*)", error)) else ""
            if group is self._names and named not in group and (of_module := self._error([], self._settings)):
                yield Stop("", of_module)
            elif named in group or len(group) == 1:
                index = group.index(named) if named in group else 0
                yield Stop(group[index], error)
                pending += filter(None, (group[index + 1 :], group[:index]))
            else:
                pending += group[len(group) // 2 :], group[: len(group) // 2]

    def _explain(self, stop: Stop) -> Explanation:
        names = [stop.function] if stop.function else self._names
        place, failures = Location(self._source.name), scan([stop.message], "").failures

        def gets_past(change: Change) -> bool:
            error = self._error(names, change.settings, [(failures[0].operation, change.flag)] * bool(change.flag))
            later = scan([error], "").failures
            return not error or (bool(later) and later[0].operation != failures[0].operation)

        if failures and (self._advisor or self._request.table):
            answer = explain_failure(failures[0], self._request, try_on_llvm=gets_past)._replace(inferred=())
            if self._llvm.is_triton and not self._request.table:
                # The bundled table is older, so its diagnosis counts only if Triton's LLVM bears out its fix.
                if answer.fix.is_tried:
                    warning = f"The pattern is LLVM {answer.llvm}'s. The fix was found on {self._llvm.name}."
                    return answer._replace(location=place, warnings=(warning,))
            elif not (answer.verdict == UNDECIDED and self._back_end):
                return answer._replace(location=place)
        return self._without_table(stop, failures[0].operation if failures else "")

    def _without_table(self, stop: Stop, operation: str) -> Explanation:
        """The cause is the instruction that fails alone as the function does."""
        message = first_line(stop.message)
        version, codegen = self._llvm.version, codegen_of(self._request.settings)
        culprit = culprit_in(self._source.text, stop.function, stop.message, self._trials, codegen)
        comes_from = f", on `{culprit.name[:200]}` at line {culprit.lines[0]}" if culprit else ""
        answer = Explanation(
            operation or message,
            NO_PATTERN if operation else HAND_WRITTEN,
            f"LLVM {version} " + ("cannot select it" if operation else "stops outside its table") + f"{comes_from}.",
            llvm=version,
            node=message.removeprefix("Cannot select: ") if "=" in message and operation else "",
            location=Location(self._source.name, culprit.lines[0] if culprit else 0),
            is_other_error=not operation,
        )
        worded = explain_wording(message, self._build, culprit.name if culprit else "")
        if worded is None:
            return answer
        if worded.verdict == NO_PATTERN:  # a library call
            answer = answer._replace(verdict=NO_PATTERN, reason=f"{answer.reason} {worded.reason}", fix=worded.fix)
        return answer._replace(remarks=answer.remarks + worded.remarks * bool(culprit))

    def _for_the_whole_module(self, answers: list[Explanation]) -> list[Explanation]:
        """Each failure gets the one fix, since a fix for only one of them would just reach the next."""
        flags = [(each.operation, each.fix.changes["flags"]) for each in answers if "flags" in each.fix.changes]
        if fix := self._fix(self._names, flags, answers[0]):
            return [self._fixed(answer, *fix) for answer in answers]
        remark = "Even so the module does not compile: no CPU or feature was found that gets past its other failures."
        for index, answer in enumerate(answers):
            own = self._fix(list(answer.functions), [], answer) if len(answers) > 1 and not answer.fix.changes else None
            answer = self._fixed(answer, *own) if own else answer
            answers[index] = answer._replace(remarks=(*answer.remarks, *[remark] * bool(answer.fix.changes)))
        return answers

    def _fixed(self, answer: Explanation, fix: Fix, available: str) -> Explanation:
        verdict = GATED if answer.verdict in (NO_PATTERN, UNDECIDED) and not answer.table else answer.verdict
        remarks = [_NAMES_ITS_CPU] * bool(self._back_end and "cpu" in fix.changes and _OWN_CPU in self._source.text)
        fix = fix._replace(tried_on=self._llvm.version)
        return answer._replace(
            verdict=verdict, fix=fix, available=available or answer.available, remarks=(*answer.remarks, *remarks)
        )

    def _fix(self, names: list[str], flags: list[tuple[str, str]], answer: Explanation) -> tuple[Fix, str] | None:
        """And the subtargets that have it, in words."""
        old = self._settings

        def works(settings: Settings) -> bool:
            return not self._error(names, settings, flags)

        if self._advisor:
            new = old if flags and works(old) else next(self._advisor.fixes(old, (), works), None)
            if new is None:
                return None
            changes = [Change(old, flag) for flag in dict(flags).values()][:1] + [Change(new)] * (new is not old)
            return _joined([fix_for(self._advisor, old, change, self._build) for change in changes]), ""
        if self._back_end is None:
            return None
        base, subtargets = codegen_of(old), self._back_end.subtargets

        def compiles(codegen: Codegen) -> bool:
            return works(old._replace(cpu=codegen.cpu, features=codegen.features))

        called = re.findall(r"llvm\.\w+\.([\w.]+)", " ".join([answer.operation, answer.reason]))
        found = subtargets.smallest(base, compiles, "".join(called[:1]))
        found = found or subtargets.smallest_off(base, compiles, codegen_of(self._request.settings))
        if found is None:
            return None
        spare = self._only_for_assertions(names, base, found)
        least = with_flags(found._replace(features=base.features), [f for f in added_flags(base, found) if f != spare])
        fix = tried_fix(subtargets, base, least, self._build)
        if spare:
            fix = fix._replace(summary=f"{fix.summary} An LLVM that is built with assertions also asks for {spare}.")
        return fix, availability(subtargets, found, base, compiles)

    def _only_for_assertions(self, names: list[str], base: Codegen, found: Codegen) -> str:
        """A flag without which all is selected, and only a check that a release of LLVM does not have objects."""
        flags = added_flags(base, found)
        for flag in flags if len(flags) > 1 and len(names) == 1 else ():
            features = with_flags(base, [other for other in flags if other != flag]).features
            if _UNMET_PREDICATE in self._error(names, self._settings._replace(cpu=found.cpu, features=features)):
                return flag
        return ""

    def _on_older_cpus(self) -> list[Explanation]:
        """The IR names no CPU, and compiles for LLVM's default. That of an older LLVM may be one on which it fails."""
        usual = self._target.trials.usual[:1] if self._back_end and self._back_end.subtargets.cpus else ()
        if self._settings.cpu or not usual or not self._error(self._names, self._settings._replace(cpu=usual[0])):
            return []
        self._settings = self._settings._replace(cpu=usual[0])
        self._request = self._request._replace(settings=self._settings)
        assumed = (
            f"{usual[0]}, where it fails; no CPU is named, and it compiles for LLVM {self._llvm.version}'s default"
        )
        return [answer._replace(assumed=(*answer.assumed, assumed)) for answer in self.explain()]


def _joined(fixes: Sequence[Fix]) -> Fix:
    changes = {key: value for fix in fixes for key, value in fix.changes.items()}
    summary, llc, clang = (
        " ".join(filter(None, parts)) for parts in zip(*((f.summary, f.llc, f.clang) for f in fixes), strict=True)
    )
    return Fix(summary, changes, llc, clang, is_tried=True)


def _with_flag(text: str, operation: str, flag: str) -> str:
    """The IR with the flag on each instruction and intrinsic call that becomes this operation."""
    name = re.escape(operation)
    makers = rf"= {name}\b|\bcall\b(?=[^\n@]*@llvm\.{re.escape(operation.removeprefix('f'))}\.)"
    return re.sub(makers, lambda found: f"{found[0]} {flag}", text)
