"""Explains why real LLVM stops on some IR, and tries each fix on it before offering it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count, islice

from isel.formats.load import load_table
from isel.llvm.run import Compilation, Stop
from isel.select.settings import Settings
from isel.session.ir import compilation_of
from isel.session.request import Request
from isel.support.diagnostics import Location, Reporter
from isel.support.source import SourceFile
from isel.targets.registry import DEFAULT, bundled_table_for_version, target_of, target_of_triple
from isel.tools.explain.explanation import HAND_WRITTEN, Explanation, Fix
from isel.tools.explain.failure import explain_failure
from isel.tools.explain.fix import fix_for
from isel.tools.explain.paste.find import scan
from isel.tools.explain.situation import Situation
from isel.tools.explain.verdict import Change

_MOST_FUNCTIONS = 20
_MOST_RUNS = 48  # in the search for one function's fix


class IrExplainer:
    """The request's settings are complete: they are what LLVM is run with."""

    def __init__(self, compilation: Compilation, request: Request, reporter: Reporter) -> None:
        self._compilation = compilation
        self._llvm = compilation.llvm
        self._source = compilation.source
        self._request = request._replace(llvm=self._llvm.version, states_cpu=True, states_features=True)
        self._reporter = reporter

    def explain(self, only: str = "") -> list[Explanation]:
        """One for each kind of failure, with the functions that have it. Empty if LLVM compiles the IR."""
        stops = list(islice(self._stops(self._compilation.wanted(only)), _MOST_FUNCTIONS + 1))
        if len(stops) > _MOST_FUNCTIONS:
            self._reporter.note(
                f"only {_MOST_FUNCTIONS} failing functions are explained; --function asks about another"
            )
        kinds: dict[object, Explanation] = {}
        for stop in stops[:_MOST_FUNCTIONS]:
            answer = self._explain(stop)
            kind = "" if answer.is_other_error else answer.operation, answer.reason, answer.fix.summary
            first = kinds.setdefault(kind, answer)
            functions = (*first.functions, *filter(None, [stop.function]))
            kinds[kind] = first._replace(functions=functions, occurrences=len(functions) or 1)
        return list(kinds.values())

    def _stops(self, names: list[str]) -> Iterator[Stop]:
        """LLVM gives up at its first failure, so it is run again on the rest, in halves where it blames no function."""
        stop_among = self._compilation.stop_among
        pending = [names]
        while pending:
            group = pending.pop()
            if (stop := stop_among(group)) is None:
                continue
            is_blamed = stop.function in group and (len(group) == 1 or not stop.function.isdecimal())
            if group is names and not is_blamed and (of_module := stop_among([])):
                yield of_module._replace(function="")
            elif is_blamed or len(group) == 1:
                index = group.index(stop.function) if is_blamed else 0
                yield stop._replace(function=group[index])
                pending += filter(None, (group[index + 1 :], group[:index]))
            else:
                pending += group[len(group) // 2 :], group[: len(group) // 2]

    def _explain(self, stop: Stop) -> Explanation:
        failures = scan([stop.message], self._source.name).failures
        if not failures:
            return self._explain_other(stop)

        def gets_past(change: Change) -> bool:
            source = _with_flag(self._source, failures[0].operation, change.flag) if change.flag else self._source
            later = self._again(stop, change.settings, source)
            others = scan([later.message], "").failures if later else []
            return later is None or (bool(others) and others[0].operation != failures[0].operation)

        answer = explain_failure(failures[0], self._request, try_on_llvm=gets_past)
        return answer._replace(inferred=(), location=Location(self._source.name))

    def _explain_other(self, stop: Stop) -> Explanation:
        """LLVM stopped in code of its own. Where it blames the subtarget, only LLVM can say which one will do."""
        message = " ".join(stop.message.partition("\n")[0].removeprefix("LLVM ERROR: ").split())
        reason = f"LLVM {self._llvm.version} stops outside its table, saying: {message[:600]}"
        place = Location(self._source.name)
        answer = Explanation(stop.function or "the module", HAND_WRITTEN, reason, location=place, is_other_error=True)
        settings, table = self._request.settings, self._request.table
        if table is None and target_of_triple(settings.triple) is DEFAULT:
            table = load_table(bundled_table_for_version(self._llvm.version, Reporter()))
        if table is None or not re.search(target_of(table).advisor(table).blames_the_subtarget, message):
            return answer
        advisor, runs = target_of(table).advisor(table), count()

        def works(changed: Settings) -> bool:
            return next(runs) < _MOST_RUNS and self._again(stop, changed, self._source) is None

        situation = Situation(table.target, settings, range(self._llvm.version, self._llvm.version + 1))
        found = next(advisor.fixes(settings, (), works), None)
        return answer._replace(
            fix=fix_for(advisor, settings, Change(found), situation)._replace(is_tried=True) if found else Fix()
        )

    def _again(self, stop: Stop, settings: Settings, source: SourceFile) -> Stop | None:
        compilation = compilation_of(source, self._llvm, settings)
        return compilation.stop_among(compilation.wanted(stop.function))


def _with_flag(source: SourceFile, operation: str, flag: str) -> SourceFile:
    """The IR with the flag on each instruction and intrinsic call that becomes this operation."""
    name = re.escape(operation)
    makers = rf"= {name}\b|\bcall\b(?=[^\n@]*@llvm\.{re.escape(operation.removeprefix('f'))}\.)"
    return SourceFile(source.name, re.sub(makers, lambda found: f"{found[0]} {flag}", source.text))
