"""Failures of code generation that are not worded "Cannot select": finds them in a text, and says what they mean."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from isel.session.request import Request
from isel.support.diagnostics import Location
from isel.targets.advice import Diagnosis
from isel.targets.registry import TARGETS
from isel.targets.target import Target
from isel.tools.explain.build import Build, build_of
from isel.tools.explain.explanation import GATED, NO_PATTERN, UNDECIDED, Explanation, Fix
from isel.tools.explain.fix import fix_for, on_condition
from isel.tools.explain.paste.find import MAX_FAILURES, PastedFailure
from isel.tools.explain.paste.tree import plain
from isel.tools.explain.real_llvm.on_demand import RealLlvm
from isel.tools.explain.verdict import Change
from isel.tools.explain.versions import advisor_of

_LIBRARY_CALL = (
    r"no libcall available (?:for (\w+)|to soften)|Undefined external symbol \\?\"([\w.$]+)\\?\""
    r"|[Uu]nsupported (?:library call operation|libcall legalization)|Unexpected request for libcall"
    r"|A call to built-in function '(\w+)' is not supported"
)
_ILLEGAL_TYPE = (
    r"Do(?: not|n't) know how to (?:(?:soft )?promote|expand|split|soften|widen|scalarize|(?:custom type )?legalize)"
    r" (?:the|this)[\w' ]*|Scalarization of scalable vectors is not supported"
)
_FEATURE = r"""(?:(?<![\w.'])'?([\w.]+)'? )(?:requires|needs) target feature '?([\w.,|()+-]*[\w)])'?"""
_WORDINGS = "|".join([_LIBRARY_CALL, _ILLEGAL_TYPE, _FEATURE])
# Only a line with one of these is worth the slow search.
_KEYWORDS = "libcall|external symbol|library call|know how|upport|equires|needs|not defined|Unresolved"
_LONGEST_MESSAGE = 600
_AROUND = 16 << 10


def explain_other_failures(
    chunks: Iterable[str], name: str, request: Request, real_llvm: RealLlvm
) -> list[Explanation]:
    answers = (_explain(failure, request, real_llvm) for failure in _failures_in(chunks, name))
    return list(filter(None, answers))


def _explain(failure: PastedFailure, request: Request, real_llvm: RealLlvm) -> Explanation | None:
    message, author = failure.operation, _author_of(failure.operation)
    named = re.findall(r"= (llvm\.[\w.]*\w)", failure.surroundings[1][:1000]) or re.findall(r"llvm\.[\w.]+", message)
    intrinsic = "".join(named[:1])  # an LLVM with assertions prints the node before it gives up
    build = build_of(failure._replace(operation=intrinsic), request, author)
    answer = explain_wording(message, build)
    if answer is None:
        return None
    answer = answer._replace(location=failure.location, occurrences=failure.occurrences, inferred=build.inferences)
    if intrinsic and answer.verdict == UNDECIDED:
        plain_answer = answer._replace(fix=Fix())
        tried = real_llvm.explain(plain_answer, failure._replace(operation=intrinsic), build, re.escape(message))
        return tried if tried and tried.verdict == GATED else answer
    if not build.target and answer.verdict == NO_PATTERN:
        warning = f"Nothing names the target. If it is not {build.back_end.name}, this answer does not apply."
        return answer._replace(warnings=(warning,))
    if not build.names_cpu and "cpu" in answer.fix.changes:
        remark = "Yours is not named: give it with --cpu. If it is this one or a later one, it can stay."
        return answer._replace(remarks=(*answer.remarks, remark))
    return answer


def _failures_in(chunks: Iterable[str], name: str) -> list[PastedFailure]:
    """The `operation` of each is its message. Only a window around it is kept."""
    own = [target.clues.errors for target in TARGETS if target.clues.errors]
    expression, found, line, before = re.compile("|".join([*own, _WORDINGS])), dict[str, PastedFailure](), 1, ""
    for chunk, after in pairwise(chain(map(plain, chunks), [""])):
        for match in _matches(expression, chunk):
            message = " ".join(match[0].split())
            if known := found.get(message):
                found[message] = known._replace(occurrences=known.occurrences + 1)
            elif len(found) < MAX_FAILURES:
                leading = (before + chunk[: match.start()])[-_AROUND:]
                surroundings = (chunk[match.end() :] + after)[:_AROUND], "\n".join(reversed(leading.split("\n"))), ""
                place = Location(name, line + chunk.count("\n", 0, match.start()))
                found[message] = PastedFailure(place, message, surroundings=surroundings)
        line, before = line + chunk.count("\n"), chunk[-_AROUND:]
    return list(found.values())


def _matches(expression: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    end = 0
    for keyword in re.finditer(_KEYWORDS, text) if any(word in text for word in _KEYWORDS.split("|")) else ():
        if keyword.start() >= end:
            start = max(text.rfind("\n", end, keyword.start()) + 1, keyword.start() - _LONGEST_MESSAGE, end)
            end = keyword.start() + len(text[keyword.start() : keyword.start() + _LONGEST_MESSAGE].partition("\n")[0])
            yield from expression.finditer(text, start, end)


def _author_of(message: str) -> Target | None:
    """The target whose own wording it is."""
    return next((each for each in TARGETS if each.clues.errors and re.search(each.clues.errors, message)), None)


def explain_wording(message: str, build: Build, operation: str = "") -> Explanation | None:
    """None for a message that is not known. `operation` is the IR instruction that causes it, if that was found."""
    advisor, answer = advisor_of(build.back_end), Explanation(message, UNDECIDED, "", is_other_error=True)
    diagnosis: Diagnosis | None = None
    if found := re.search(_LIBRARY_CALL, message):
        name = operation or "".join(filter(None, found.groups()))
        diagnosis = advisor.library_call(name) if advisor else _library_call(name)
    elif advisor and _author_of(message):
        diagnosis = advisor.diagnose(message, build.settings)
    if diagnosis is not None:
        fix = Fix(diagnosis.summary)
        if advisor and diagnosis.changed:
            fix = fix_for(advisor, diagnosis.settings or build.settings, Change(diagnosis.changed), build)
            fix = fix._replace(summary=f"{fix.summary} {diagnosis.summary}".strip())
        verdict = GATED if diagnosis.settings else NO_PATTERN
        return answer._replace(verdict=verdict, reason=diagnosis.reason, fix=fix, remarks=diagnosis.remarks)
    if found := re.search(_FEATURE, message):
        return _missing_feature(answer, found[1], found[2], build)
    return _illegal_type(answer, build) if re.search(_ILLEGAL_TYPE, message) else None


def _library_call(name: str) -> Diagnosis:
    reason = f"LLVM turned {name or 'some operation'} into a library call, and this target has no such routine."
    remarks = () if name else ("Given the IR, isel finds the operation.",)
    return Diagnosis(reason, "Avoid that operation, or call a function of your own in its place.", remarks)


def _missing_feature(answer: Explanation, name: str, wanted: str, build: Build) -> Explanation:
    """In LLVM's lists of features, a comma is `and`, and a bar is `or`."""
    first_choice = re.sub(r"\(([^()|]*)[^()]*\)", r"\1", wanted).partition("|")[0]
    flags = [f"+{feature.strip('()+')}" for feature in first_choice.split(",")]
    kept = [flag for flag in build.settings.features.split(",") if flag and f"+{flag[1:]}" not in flags]
    features = ",".join([*kept, *flags])
    words = wanted.replace(",", " and ").replace("|", " or ")
    reason = f"{name} needs {words}, which the function that calls it does not have."
    if build.back_end.trials.cpus:
        return answer._replace(verdict=GATED, reason=reason, fix=Fix(f"Compile for a CPU that has {words}."))
    summary = on_condition(f"Compile with {','.join(flags)}.", flags, build)
    clang = " ".join(f"-Xclang -target-feature -Xclang {flag}" for flag in flags)
    remark = f'For that function alone, give it __attribute__((target("{",".join(flag[1:] for flag in flags)}"))).'
    fix = Fix(summary, {"features": features}, f"-mattr={features}", clang)
    return answer._replace(verdict=GATED, reason=reason, fix=fix, remarks=(remark,))


def _illegal_type(answer: Explanation, build: Build) -> Explanation:
    usual = [] if build.back_end.trials.cpus or not build.target else build.back_end.trials.usual
    reason = (
        "An operation has a type that no register of the subtarget holds, and LLVM cannot rewrite it with other types. "
        "The message does not name it. Mostly it is a target's intrinsic, in a function that lacks the feature which "
        f"brings those registers{f' (such as {usual[0]})' if usual else ''}, or one called with the wrong types."
    )
    return answer._replace(reason=reason, fix=Fix("Give isel the IR: it finds the operation, and what that needs."))
