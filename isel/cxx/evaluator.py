"""Runs C++: `Evaluator(host).evaluate(code)`. The result errs towards `Unknown`, never towards a guess:

- `&&` and `||` are three-valued, so `unknown && false` is false.
- A function that branches on an unknown is run every way, and only what all ways agree on is known.
- A variable that is passed to a call that cannot be run may have been changed by it, and becomes unknown.
- Where the effects on the host are in doubt, all of them are undone.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from isel.cxx.host import Host
from isel.cxx.places import Cell, Operand, Place, value_of
from isel.cxx.run.frames import MAX_GUESSES, MAX_STEPS, Machine, OutOfStepsError, Scope
from isel.cxx.run.functions import MAX_CALL_DEPTH, Definition
from isel.cxx.run.program import Program
from isel.cxx.text import syntax
from isel.cxx.text.parser import parse_code
from isel.cxx.values import AbortError, CxxValue, Unknown, UnknownError

if TYPE_CHECKING:
    from isel.cxx.text.index import Index

MODEL_FAULT = "isel's model of LLVM does not fit this C++"
_FRAMES_FOR_A_CALL = 100  # of Python's


class Evaluator:
    def __init__(self, host: Host, index: Index | None = None) -> None:
        self.machine = Machine(host)
        self.program = Program(self.machine, index)
        self.max_steps = MAX_STEPS
        self._running = 0

    def evaluate(
        self,
        code: str,
        result: str = "any",
        variables: Mapping[str, Operand] | None = None,
        this: Place | None = None,
        scope: Scope | None = None,
    ) -> CxxValue:
        """The value of an expression, or the one that a function's body returns, converted to the type `result`."""
        node = syntax.Function("the code", syntax.Type(result), (), parse_code(code), 1)
        store = self.machine.store
        cells = {name: it if isinstance(it, Place) else Cell(store, it) for name, it in (variables or {}).items()}
        function = Definition(node, scope or self.program.scope("", ""), None, cells)
        try:
            return self.run(lambda: function.call(this, (), ()))
        except AbortError:
            return Unknown("the C++ reaches a point where LLVM aborts")

    def run(self, action: Callable[[], Operand], more_steps: int = 0) -> CxxValue:
        """If the result is unknown or LLVM aborts, which raises `AbortError`, the action has changed nothing."""
        machine, steps = self.machine, self.max_steps + more_steps
        start, outer = machine.mark(), (machine.steps, machine.guesses)
        machine.steps, machine.guesses = steps, MAX_GUESSES
        self._running += 1
        recursion_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(recursion_limit, MAX_CALL_DEPTH * _FRAMES_FOR_A_CALL))
        result: CxxValue = Unknown("")
        try:
            result = value_of(action())
        except UnknownError as fault:
            result = fault.unknown
        except OutOfStepsError:
            result = Unknown(f"the C++ ran for over {steps:,} steps")
        except RecursionError:
            result = Unknown("the C++ is nested too deep")
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as fault:
            # Any C++ may be thrown at the models, which check only the arguments that they expect to be wrong.
            result = Unknown(f"{MODEL_FAULT}: {type(fault).__name__}: {fault}")
        finally:
            sys.setrecursionlimit(recursion_limit)
            self._running -= 1
            machine.steps, machine.guesses = outer
            if isinstance(result, Unknown):
                machine.roll_back(start)
            elif not self._running:
                machine.store.journal.clear()
        return result
