"""`--check`: holds each selected block against what LLVM made of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from isel.dag.floats import is_rounded
from isel.dag.nodes import Dag
from isel.select.events import NO_MATCH, REFUSED
from isel.select.selector import Selection, failure_message
from isel.session.session import Session
from isel.support.diagnostics import IselError, Location, printable
from isel.tools.check.dag_diff import Comparer

# What can be said of a function, from the best to the worst.
_AGREES, _BOTH_FAIL, _LLVM_STOPS, _NO_ANSWER, _UNDECIDED, _DIFFERS = _VERDICTS = (
    "selected as LLVM does",
    "cannot be selected, as in LLVM",
    "stopped LLVM outside selection",
    "without LLVM's answer in the log",
    "left undecided or unsupported by isel",
    "selected differently",
)


class Checker:
    """`write` gets a line or two for each block that is not simply the same."""

    def __init__(self, session: Session, write: Callable[[str], object]) -> None:
        self._session = session
        self._write: Callable[[str], object] = lambda text: write(printable(text))
        self._comparer = Comparer()
        self._next_answer = next(session.answers, None)
        self._verdicts: dict[str, str] = {}
        if self._next_answer is None and session.compilation is None:
            cause = "--check needs IR, or a whole log with its 'Selected selection DAG' sections"
            raise IselError(cause, Location(session.name))

    def check(self, selection: Selection) -> Selection:
        dag = selection.dag
        answer = self._next_answer if self._next_answer and self._next_answer.title == dag.title else None
        if answer is not None:
            self._next_answer = next(self._session.answers, None)
        self._judge(dag.function, self._compare(selection, answer) if answer else self._without_answer(selection))
        return selection

    def finish(self) -> bool:
        """Write the summary. True if every function was selected as LLVM does."""
        for stop in self._session.stops:
            if not stop.cannot_select:
                self._write(str(stop))
                if stop.function:
                    self._judge(stop.function, _LLVM_STOPS)
        counts = Counter(self._verdicts.values())
        parts = [f"{counts[verdict]:,} {verdict}" for verdict in _VERDICTS if counts[verdict]]
        total = counts.total()
        self._write(f"{total:,} {'function' if total == 1 else 'functions'}: {'; '.join(parts) or 'LLVM reached none'}")
        return counts[_AGREES] == total and not self._session.stops

    def fault_in(self, function: str) -> str | None:
        """The verdict on a function, unless it was selected as LLVM does."""
        return None if self._verdicts[function] == _AGREES else self._verdicts[function]

    def _judge(self, function: str, verdict: str) -> None:
        self._verdicts[function] = max(verdict, self._verdicts.get(function, _AGREES), key=_VERDICTS.index)

    def _compare(self, selection: Selection, answer: Dag) -> str:
        dag, failures = selection
        if failures:
            self._write(f"{failure_message(failures[0], dag)}\n  LLVM selects it")
            return _DIFFERS if _is_sure(selection) else _UNDECIDED
        differences = self._comparer.differences(answer, dag)
        for theirs, ours, remark in differences:
            self._write(f"{dag.title}: {remark or 'a node differs'}\n  LLVM: {theirs}\n  isel: {ours}")
        if not differences and any(map(_has_rounded_floats, (dag, answer))):
            self._write(f"{dag.title}: its floats agree to seven digits, and the log does not give their bits")
            return _NO_ANSWER
        return _DIFFERS if differences else _AGREES

    def _without_answer(self, selection: Selection) -> str:
        dag, failures = selection
        stop = next((stop for stop in self._session.stops if stop.function == dag.function), None)
        if failures:
            self._write(failure_message(failures[0], dag) + ("\n  LLVM fails here too" if stop else ""))
            return _UNDECIDED if not _is_sure(selection) else _BOTH_FAIL if stop else _NO_ANSWER
        if stop is None:
            return _NO_ANSWER
        if stop.cannot_select:
            self._write(f"{dag.title}: isel selects this block, and LLVM does not: {stop.cause}")
        return _DIFFERS if stop.cannot_select else _LLVM_STOPS


def _has_rounded_floats(dag: Dag) -> bool:
    return not dag.has_exact_floats and any(leaf.uses and is_rounded(leaf) for leaf in dag.leaves.values())


def _is_sure(selection: Selection) -> bool:
    return any(failure.kind in (NO_MATCH, REFUSED) for failure in selection.failures)
