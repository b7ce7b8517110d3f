"""The state of a run, and the interfaces through which expressions reach functions and names."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from isel.cxx.host import Host
from isel.cxx.kinds import Kind
from isel.cxx.places import Operand, Place, Store
from isel.cxx.text import syntax
from isel.cxx.values import CxxValue, Object, StuckError, Unknown, truth
from isel.support.tuples import NamedTuple

MAX_STEPS = 100_000  # statements and calls, for one predicate or one node
MAX_GUESSES = 400  # unknown conditions that are followed both ways, likewise


class OutOfStepsError(Exception):
    pass


class Mark(NamedTuple):
    journal: int
    clock: int
    host: Any


class Return(NamedTuple):
    function: str
    file: str
    line: int
    value: CxxValue

    @property
    def place(self) -> str:
        return f"{os.path.basename(self.file)}:{self.line}"


class Machine:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.store = Store()
        self.steps = MAX_STEPS
        self.guesses = MAX_GUESSES
        self.depth = 0
        self.last_return: Return | None = None  # from a function that has a file

    def mark(self) -> Mark:
        store = self.store
        store.clock += 1
        return Mark(len(store.journal), store.clock, self.host.mark())

    def roll_back(self, mark: Mark) -> None:
        self.store.undo(mark.journal)
        self.host.roll_back(mark.host)

    def is_unchanged(self, mark: Mark) -> bool:
        return not self.store.written(mark.journal, mark.clock) and self.host.changes(mark.host) is None


class Choices:
    """The ways through one call: at each unknown condition, false is taken first, and true in a later run."""

    __slots__ = ("doubt", "made", "used")

    def __init__(self) -> None:
        self.made: list[bool] = []
        self.used = 0
        self.doubt: Unknown | None = None  # the first that was met

    def choose(self, doubt: Unknown) -> bool:
        if self.doubt is None:
            self.doubt = doubt
        if self.used == len(self.made):
            self.made.append(False)
        self.used += 1
        return self.made[self.used - 1]

    def start_next_path(self) -> bool:
        del self.made[self.used :]
        while self.made and self.made[-1]:
            self.made.pop()
        if self.made:
            self.made[-1] = True
        self.used = 0
        return bool(self.made)


class Function(Object, ABC):
    """A function that is written in C++. Models call it as a Python function."""

    @abstractmethod
    def call(self, this: Place | None, template: Sequence[CxxValue], operands: Sequence[Operand]) -> Operand: ...

    def __call__(self, *operands: Operand) -> CxxValue:
        result = self.call(None, (), operands)
        return result.get() if isinstance(result, Place) else result


Callee: TypeAlias = "Function | Kind | Callable[..., Any]"


class Scope(ABC):
    """What names mean in one namespace or class, seen from one file."""

    def __init__(self, machine: Machine, file: str) -> None:
        self.machine = machine
        self.file = file  # empty for the code of a `.td` file
        self.cache: dict[object, Any] = {}  # for what never changes in this scope, such as the labels of a switch

    @abstractmethod
    def variable(self, name: str) -> Operand: ...

    @abstractmethod
    def callee(self, name: str, template: Sequence[CxxValue]) -> Callee | None: ...

    @abstractmethod
    def method(self, receiver: CxxValue, name: str) -> Callee | None: ...

    @abstractmethod
    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None: ...

    @abstractmethod
    def closure(self, node: syntax.Lambda, variables: dict[str, Any], frame: Frame) -> Function: ...

    @abstractmethod
    def local_class(self, node: syntax.Class, frame: Frame) -> Kind: ...


class Frame:
    """One way through one call."""

    __slots__ = ("choices", "forwards", "is_generic", "line", "machine", "result", "scope", "this", "variables")

    def __init__(self, scope: Scope, this: Place | None, variables: dict[str, Any], choices: Choices) -> None:
        self.machine = scope.machine
        self.scope = scope
        self.this = this
        self.variables = variables  # places; also local types, and the values of template parameters
        self.choices = choices
        self.is_generic = False  # in a template, where a name may mean something else in each call
        self.line = 0
        self.result: Operand = None
        self.forwards = False  # it returns what another function in C++ returned

    def decide(self, value: CxxValue) -> bool:
        known = truth(value)
        if not isinstance(known, Unknown):
            return known
        self.machine.guesses -= 1
        if self.machine.guesses < 0:
            raise StuckError(self.placed(known) if self.choices.doubt is None else self.choices.doubt)
        return self.choices.choose(self.placed(known))

    def placed(self, unknown: Unknown) -> Unknown:
        """With the file and line at which it arose."""
        if unknown.is_placed or not self.scope.file:
            return unknown
        return Unknown(f"{unknown.reason} ({self.place})", unknown.query, True)

    @property
    def place(self) -> str:
        return f"{os.path.basename(self.scope.file)}:{self.line}"
