"""Functions that are written in C++: choosing among overloads, binding arguments, and running the body."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from isel.cxx.kinds import AUTO, CONVERTS, MISFIT, kind_like
from isel.cxx.places import Operand, Place, value_of
from isel.cxx.run.expressions import bound, evaluate, forget, forget_referents, guarded, kind_of, operand
from isel.cxx.run.frames import Choices, Frame, Function, Return, Scope
from isel.cxx.run.paths import explore
from isel.cxx.run.statements import execute
from isel.cxx.text import syntax
from isel.cxx.values import AbortError, CxxValue, StuckError, Unknown, UnknownError

MAX_CALL_DEPTH = 100


class Definition(Function):
    """One function, method, constructor or lambda."""

    def __init__(
        self,
        node: syntax.Function,
        scope: Scope,
        enclosing: Frame | None = None,
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        """A lambda has the frame that made it, and the variables that it captures."""
        self.node = node
        self.scope = scope
        self.before_body: Callable[[Frame], bool] | None = None  # a constructor's initializers; true to go on
        self._enclosing = enclosing
        self._variables = variables or {}
        self._required = sum(parameter.value is None for parameter in node.parameters)

    def takes(self, count: int) -> bool:
        return self._required <= count <= len(self.node.parameters)

    def fit(self, template: Sequence[CxxValue], arguments: Sequence[CxxValue]) -> int:
        """How well the arguments suit it; negative if one does not."""
        missing = self.node.template[len(template) :]
        if len(template) > len(self.node.template) or any(
            it.type.name != "typename" and not it.value for it in missing
        ):
            return -1
        frame = self._frame(None, template, Choices())
        kinds = [guarded(kind_of, parameter.type, frame) for parameter in self.node.parameters]
        fits = [
            CONVERTS if isinstance(kind, Unknown) or isinstance(value, Unknown) else kind.fit(value)
            for kind, value in zip(kinds, arguments, strict=False)
        ]
        return -1 if MISFIT in fits else sum(fits)

    def call(self, this: Place | None, template: Sequence[CxxValue], operands: Sequence[Operand]) -> Operand:
        machine = self.scope.machine
        if self._enclosing is not None:
            this = self._enclosing.this
        elif self.node.is_static:
            this = None
        if machine.depth >= MAX_CALL_DEPTH:
            raise StuckError(f"C++ calls are nested over {MAX_CALL_DEPTH} deep")
        start = machine.mark()
        machine.depth += 1
        try:
            return explore(
                machine,
                start,
                lambda choices: self._run(this, template, operands, choices),
                lambda: not self._has_effects(this, operands) and not self._changeable(this, operands),
            )
        except StuckError as stuck:
            machine.roll_back(start)
            return self.given_up(this, operands, stuck)
        finally:
            machine.depth -= 1

    def _frame(self, this: Place | None, template: Sequence[CxxValue], choices: Choices) -> Frame:
        frame = Frame(self.scope, this, dict(self._variables), choices)
        frame.line = self.node.line
        frame.is_generic = bool(self.node.template or (self._enclosing and self._enclosing.is_generic))
        for index, parameter in enumerate(self.node.template):
            value: CxxValue = AUTO
            if index < len(template):
                value = template[index]
            elif parameter.value is not None:
                value = evaluate(parameter.value, frame)
            elif parameter.type.name != "typename":
                value = Unknown(f"isel does not deduce the template argument {parameter.name}")
            is_type = parameter.type.name == "typename"
            frame.variables[parameter.name] = (
                value if is_type else guarded(kind_of(parameter.type, frame).convert, value)
            )
        return frame

    def _run(
        self, this: Place | None, template: Sequence[CxxValue], operands: Sequence[Operand], choices: Choices
    ) -> Operand:
        node, frame = self.node, self._frame(this, template, choices)
        try:
            if node.body is None or not self.takes(len(operands)):
                raise StuckError(f"no definition of {node.name}() takes these arguments")
            self._bind(operands, frame)
            jump = execute(node.body, frame) if self.before_body is None or self.before_body(frame) else None
            if jump not in (None, "return"):
                raise StuckError(f"isel cannot jump into a block, to {jump}")
            result = self._result(frame, jump is not None)
        except UnknownError as fault:
            raise StuckError(frame.placed(fault.unknown)) from None
        except AbortError as abort:
            abort.place = abort.place or frame.place
            raise
        inner = frame.machine.last_return
        if self.scope.file and not (frame.forwards and inner and inner.file == self.scope.file):
            frame.machine.last_return = Return(node.name, self.scope.file, frame.line, value_of(result))
        return result

    def _bind(self, operands: Sequence[Operand], frame: Frame) -> None:
        variables = frame.variables
        for index, parameter in enumerate(self.node.parameters):
            given = operands[index] if index < len(operands) else operand(parameter.value, frame)  # type: ignore[arg-type]
            if frame.is_generic and variables.get(parameter.type.name) is AUTO and not parameter.type.pointers:
                variables[parameter.type.name] = kind_like(value_of(given))
            declared = (
                parameter.type._replace(dimensions=(), pointers=1) if parameter.type.dimensions else parameter.type
            )
            variables[parameter.name] = bound(declared, kind_of(declared, frame), given, frame)

    def _result(self, frame: Frame, has_returned: bool) -> Operand:
        declared = self.node.result
        if declared.name == "void" and not declared.pointers:
            return None
        if not has_returned:
            return None if declared.name == "auto" else frame.placed(Unknown("the C++ returned no value"))
        if declared.is_reference:
            return frame.result
        return bound(declared, kind_of(declared, frame), frame.result, frame).get()

    def _has_effects(self, this: Place | None, operands: Sequence[Operand]) -> bool:
        """Whether it may change what cannot be made unknown."""
        host, given = self.scope.machine.host, zip(operands, self.node.parameters, strict=False)
        if self._enclosing is not None or (this is not None and host.gives_effects(this.get(), self.node.is_const)):
            return True
        return any(host.gives_effects(value_of(it), parameter.type.is_const) for it, parameter in given)

    def _changeable(self, this: Place | None, operands: Sequence[Operand]) -> list[Operand]:
        types = (parameter.type for parameter in self.node.parameters)
        found = [
            it
            for it, declared in zip(operands, types, strict=False)
            if not declared.is_const and (declared.is_reference or declared.pointers or declared.dimensions)
        ]
        found += [this] if this is not None and not self.node.is_const else []
        return [it for it in found if not getattr(value_of(it), "is_handle", False)]

    def given_up(self, this: Place | None, operands: Sequence[Operand], stuck: StuckError) -> Unknown:
        """The caller can go on if all that the function might have changed can be made unknown."""
        if self._has_effects(this, operands):
            raise stuck
        for changed in self._changeable(this, operands):
            if changed is this and this is not None:
                forget_referents(this.get(), stuck.unknown)
                this.set(stuck.unknown)
            else:
                forget(changed, stuck.unknown)
        return stuck.unknown


class Overloads(Function):
    """The definitions that share a name. They are parsed at the first call."""

    def __init__(self, name: str, find: Callable[[], Sequence[Definition]], is_virtual: bool = False) -> None:
        self.name = name
        self.is_virtual = is_virtual
        self._find = find

    @cached_property
    def definitions(self) -> Sequence[Definition]:
        return self._find()

    def choose(self, template: Sequence[CxxValue], operands: Sequence[Operand]) -> Definition | None:
        fitting = [definition for definition in self.definitions if definition.takes(len(operands))]
        if len(fitting) < 2:
            return fitting[0] if fitting else None
        arguments = [value_of(it) for it in operands]
        fits = [definition.fit(template, arguments) for definition in fitting]
        best = [definition for definition, fit in zip(fitting, fits, strict=True) if fit == max(fits) >= 0]
        best = [definition for definition in best if not definition.node.template] or best
        signatures = {tuple(it.type[:3] for it in definition.node.parameters) for definition in best}
        return best[0] if len(signatures) == 1 else None  # the rest differ only in `const`

    def call(self, this: Place | None, template: Sequence[CxxValue], operands: Sequence[Operand]) -> Operand:
        if (definition := self.choose(template, operands)) is not None:
            return definition.call(this, template, operands)
        doubts = [it for it in map(value_of, operands) if isinstance(it, Unknown)]
        stuck = StuckError(doubts[0] if doubts else f"isel cannot tell which definition of {self.name}() is meant")
        if not self.definitions:
            raise stuck
        for definition in self.definitions:
            definition.given_up(this, operands, stuck)
        return stuck.unknown
