"""A pattern is proved case by case: for each condition code, each mode, and each way through its predicates' C++.

Code that meets a fork just asks which way to go. `cases` runs it again for every other way.
"""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final, TypeVar

import z3

from isel.meanings.registry import Meaning, Meanings, Term, is_bundled
from isel.support import collector
from isel.support.tuples import NamedTuple

MAX_CASES: Final = 4096
MAX_VALUES: Final = 128  # of a term that some code needs as a plain number
_FORK_SECONDS = 2.0
_POLL_SECONDS = 0.05
_Option = TypeVar("_Option")


class UnmodelledError(Exception):
    """The argument names what has no meaning."""


class GaveUpError(Exception):
    """The argument says which limit was reached."""


class EmptyCaseError(Exception):
    """No node comes this way."""


class Claim(NamedTuple):
    holds: Term
    text: str


class Budget:
    """The time that is left for one pattern. It is CPU time, so that a busy machine comes to the same verdicts."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.process_time() + seconds

    @property
    def left(self) -> float:
        left = self._end - time.process_time()
        if left <= 0:
            raise self.exhausted()
        return left

    def exhausted(self) -> GaveUpError:
        return GaveUpError(f"the solver gave up after {self._seconds:g} s")

    def check(self, solver: z3.Solver, seconds: float, *extra: Term) -> z3.CheckSatResult:
        """Z3's own time-out goes by the clock on the wall."""
        end, is_done = time.process_time() + min(seconds, self.left), threading.Event()

        def watch() -> None:
            while not is_done.wait(_POLL_SECONDS):
                if time.process_time() > end:
                    solver.interrupt()

        # Z3 crashes if another thread frees one of its objects during a check. So the watcher must neither collect
        # garbage nor live on with the last reference to this solver.
        watcher = threading.Thread(target=watch, daemon=True)
        with collector.paused():
            watcher.start()
            try:
                answer = solver.check(*extra)
            finally:
                is_done.set()
                watcher.join()
        if answer == z3.unknown and "keyboard" in solver.reason_unknown():  # Z3 catches Ctrl-C
            raise KeyboardInterrupt
        return answer


class Case:
    def __init__(self, meanings: Meanings, budget: Budget, turns: Sequence[Any] = ()) -> None:
        self.budget = budget
        self.facts: list[Term] = []  # true of every node of this case
        self.guarantees: list[Claim] = []  # true of the nodes that LLVM's C++ lets through to selection
        self.requirements: list[Claim] = []  # of the result, for it to be a valid instruction
        self.choices: list[Term] = []  # the variables for what the source leaves open
        self.doubts: list[str] = []  # why a counterexample may be none
        self.settings: dict[str, Any] = {}
        self.trusted: set[str] = set()  # the target's C++ for which a meaning stood in
        self.uses_own_meanings = False  # the user's
        self.forks: list[list[Any]] = []  # the ways not taken
        self._meanings = meanings.known
        self._turns = list(turns)
        self._taken = 0
        self._variables = 0

    def meaning(self, kind: str, name: str) -> Meaning | None:
        found = self._meanings.get((kind, name))
        self.uses_own_meanings |= found is not None and not is_bundled(found)
        return found

    def variable(self, bits: int = 0) -> Term:
        """A new one. Without bits, it is a truth value."""
        self._variables += 1
        return z3.BitVec(f"#{self._variables}", bits) if bits else z3.Bool(f"#{self._variables}")

    def choose(self, options: Callable[[], Sequence[_Option]]) -> _Option:
        if self._taken == len(self._turns):
            if not (found := options()):
                raise EmptyCaseError
            self.forks += ([*self._turns, other] for other in reversed(found[1:]))
            self._turns.append(found[0])
        self._taken += 1
        turn: _Option = self._turns[self._taken - 1]
        return turn

    def setting(self, name: str, options: Sequence[Any] = (False, True)) -> Any:
        """Something that may be any of the options, and is the same throughout a case."""
        if name not in self.settings:
            self.settings[name] = self.choose(lambda: options)
        return self.settings[name]

    def decide(self, condition: Term) -> bool:
        if isinstance(condition, bool):
            return condition
        simplest = z3.simplify(condition)
        if z3.is_true(simplest) or z3.is_false(simplest):
            return bool(z3.is_true(simplest))
        ways = {True: condition, False: z3.Not(condition)}

        def possible() -> list[bool]:
            solver = self._solver()
            return [way for way, fact in ways.items() if self.budget.check(solver, _FORK_SECONDS, fact) != z3.unsat]

        taken = self.choose(possible)
        self.facts.append(ways[taken])
        return taken

    def number(self, term: Term) -> int | None:
        """The term's unsigned value, with a case for each that it can have. None if there are too many."""
        if z3.is_bv_value(simplest := z3.simplify(term)):
            return int(simplest.as_long())
        value = self.choose(lambda: self._values_of(term))
        if value is not None:
            self.facts.append(term == value)
        return value

    def _values_of(self, term: Term) -> Sequence[int | None]:
        solver, values = self._solver(), list[int]()
        while len(values) <= MAX_VALUES and (answer := self.budget.check(solver, self.budget.left)) == z3.sat:
            values.append(solver.model().eval(term, model_completion=True).as_long())
            solver.add(term != values[-1])
        if answer == z3.unknown:
            raise self.budget.exhausted()
        return sorted(values) if answer == z3.unsat else [None]

    def _solver(self) -> z3.Solver:
        solver = z3.SimpleSolver()
        solver.add(*self.facts)
        return solver


def cases(meanings: Meanings, budget: Budget, run: Callable[[Case], _Option]) -> Iterator[_Option]:
    """What `run` gives in each case that is not empty."""
    pending: list[list[Any]] = [[]]
    for _ in range(MAX_CASES):
        case = Case(meanings, budget, pending.pop())
        try:
            yield run(case)
        except EmptyCaseError:
            pass
        finally:
            pending += case.forks
        if not pending:
            return
    raise GaveUpError(f"it has over {MAX_CASES:,} cases")
