"""Executes statements. Each returns the keyword or label of the jump that left it, if one did."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from isel.cxx.arithmetic import binary
from isel.cxx.kinds import Kind, NumberKind
from isel.cxx.library.containers import Vector
from isel.cxx.places import ElementPlace, Operand, Place, value_of
from isel.cxx.run.expressions import declare, evaluate, guarded, kind_of, operand, unsupported
from isel.cxx.run.frames import Frame, Mark, OutOfStepsError
from isel.cxx.run.paths import run_both
from isel.cxx.text import syntax
from isel.cxx.text.syntax import Statement
from isel.cxx.values import CxxValue, Enumerator, Object, StuckError, Unknown, Unnumbered, elements, integer, truth
from isel.support.tuples import NamedTuple


def execute(node: Statement, frame: Frame) -> str | None:
    machine = frame.machine
    machine.steps -= 1
    if machine.steps < 0:
        raise OutOfStepsError
    frame.line = node.line
    return _EXECUTORS[type(node)](node, frame)


def _block(node: syntax.Block, frame: Frame, index: int = 0) -> str | None:
    outer, statements = frame.variables, node.statements
    frame.variables = dict(outer)
    jump = None
    while index < len(statements):
        jump = execute(statements[index], frame)
        if jump is None:
            index += 1
        elif jump in node.labels:
            index, jump = node.labels[jump], None
        else:
            break
    frame.variables = outer
    return jump


def _evaluation(node: syntax.Evaluation, frame: Frame) -> None:
    for expression in node.expressions:
        operand(expression, frame)


def _if(node: syntax.If, frame: Frame) -> str | None:
    def branch(is_true: bool) -> str | None:
        taken = node.if_true if is_true else node.if_false
        return None if taken is None else execute(taken, frame)

    known = truth(evaluate(node.condition, frame))
    if isinstance(known, Unknown):
        known = frame.placed(known)
        if run_both(frame, known, lambda: branch(True), lambda: branch(False)):
            return None
    return branch(frame.decide(known))


def _jump(node: syntax.Jump, frame: Frame) -> str:
    if node.keyword == "return":
        earlier = frame.machine.last_return
        frame.result = None if node.value is None else operand(node.value, frame)
        frame.line = node.line
        frame.forwards = type(node.value) is syntax.Call and frame.machine.last_return is not earlier
    return node.keyword


def _loop(node: syntax.Loop, frame: Frame) -> str | None:
    turn: Mark | None = None  # the start of the last turn that was taken on an unknown condition
    going: bool | Unknown = not node.tests_first or truth(evaluate(node.condition, frame))
    while True:
        if isinstance(going, Unknown):
            if turn is not None and not _forget_turn(turn, frame.placed(going), frame):
                return None
            going = frame.decide(going)
            turn = frame.machine.mark()
        if not going:
            return None
        jump = execute(node.body, frame)
        if jump is not None and jump != "continue":
            return None if jump == "break" else jump
        frame.line = node.line
        if node.step is not None:
            operand(node.step, frame)
        going = truth(evaluate(node.condition, frame))


def _forget_turn(turn: Mark, doubt: Unknown, frame: Frame) -> bool:
    """With the number of turns unknown, so is all that one changes. Returns whether anything known was lost."""
    machine = frame.machine
    if machine.host.changes(turn.host) is not None:
        raise StuckError(doubt)
    written = machine.store.written(turn.journal, turn.clock)
    known = [cell for cell, value in written.items() if not isinstance(value, Unknown)]
    for cell in known:
        cell.set(doubt)
    return bool(known)


def _range_loop(node: syntax.RangeLoop, frame: Frame) -> str | None:
    given = operand(node.range, frame)
    visited = value_of(given)
    items: Iterable[Operand]
    if isinstance(visited, Vector) and isinstance(given, Place):
        items = [ElementPlace(given, index) for index in range(len(visited.items))]
    elif isinstance(visited, Unknown):
        raise StuckError(visited)
    else:
        items = visited.iterate() if isinstance(visited, Object) else elements(visited)
    outer = frame.variables
    frame.variables = dict(outer)
    jump = None
    for item in items:
        declare(node.variable, item, frame)
        jump = execute(node.body, frame)
        if jump is not None and jump != "continue":
            break
    frame.variables = outer
    return None if jump in ("break", "continue") else jump


class _Cases(NamedTuple):
    numbered: dict[int, int]  # where each starts
    others: list[tuple[CxxValue, int]]
    default: int


def _cases(body: syntax.Block, frame: Frame) -> _Cases:
    cases = _Cases({}, [], len(body.statements))
    for index, statement in enumerate(body.statements):
        if isinstance(statement, syntax.Case):
            if statement.value is None:
                cases = cases._replace(default=index)
            elif isinstance(label := evaluate(statement.value, frame), int):
                cases.numbered[label] = index
            else:
                cases.others.append((label, index))
    return cases


def _switch(node: syntax.Switch, frame: Frame) -> str | None:
    subject = evaluate(node.subject, frame)
    cases = frame.scope.cache.get(node.body) or _cases(node.body, frame)
    if not frame.is_generic:
        frame.scope.cache[node.body] = cases
    is_plain = isinstance(subject, int) and 0 <= subject < 1 << 31  # others may equal a label of another type
    start = cases.numbered.get(integer(subject)) if is_plain else None
    if start is None:
        labels = cases.others if is_plain else [*cases.others, *cases.numbered.items()]
        fitting = (index for label, index in labels if frame.decide(guarded(binary, "==", subject, label)))
        start = next(fitting, cases.default)
    jump = _block(node.body, frame, start)
    return None if jump == "break" else jump


def enum_kind(node: syntax.Enum, frame: Frame) -> NumberKind:
    base = kind_of(node.base, frame) if node.base else None
    return NumberKind(node.name, base.held if isinstance(base, NumberKind) else int, is_enum=True)


def define_enumerators(node: syntax.Enum, prefix: str, frame: Frame) -> None:
    """Into the frame's variables, one after the other."""
    held = enum_kind(node, frame) if node.base else None
    value: CxxValue = -1
    for name, given in node.enumerators:
        if name in frame.variables and prefix:  # the host has its own number for it
            value = frame.variables[name]
            continue
        value = binary("+", value, 1) if given is None else evaluate(given, frame)
        if name == syntax.INCLUDED:
            value = Unknown("an enumeration includes a file")
        elif isinstance(value, int) and held is not None and held.bits >= 32:
            value = held.convert(value)
        if isinstance(value, Unknown):
            frame.variables[name] = Unnumbered(prefix + name, is_distinct=given is None)
        elif isinstance(value, int) and -(1 << 31) <= value < 1 << 31 and (held is None or held.bits < 32):
            frame.variables[name] = Enumerator.named(prefix + name, value)
        else:
            frame.variables[name] = value


def _enum(node: syntax.Enum, frame: Frame) -> None:
    outer = frame.variables
    frame.variables = dict(outer)
    define_enumerators(node, "", frame)
    for name, _ in node.enumerators:
        outer[f"{node.name}::{name}"] = frame.variables[name]
        if not node.is_scoped:
            outer[name] = frame.variables[name]
    frame.variables = outer
    outer[node.name] = enum_kind(node, frame)


def _define(name: str, kind: Kind, frame: Frame) -> None:
    frame.variables[name] = kind


_EXECUTORS: dict[type, Callable[[Any, Frame], str | None]] = {
    syntax.Block: _block,
    syntax.Evaluation: _evaluation,
    syntax.If: _if,
    syntax.Loop: _loop,
    syntax.RangeLoop: _range_loop,
    syntax.Switch: _switch,
    syntax.Case: lambda node, frame: None,
    syntax.Label: lambda node, frame: None,
    syntax.Jump: _jump,
    syntax.Alias: lambda node, frame: _define(node.name, kind_of(node.type, frame), frame),
    syntax.Enum: _enum,
    syntax.Class: lambda node, frame: _define(node.name, frame.scope.local_class(node, frame), frame),
    syntax.Unsupported: unsupported,
}
