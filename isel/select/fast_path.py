"""Turns the part of a table that a busy kind of node uses into a Python function.

The function decides what `isel.select.interpreter` would, and returns None to leave the node to it: when a check is
unknown, when nothing matches, and for the rare steps that it does not cover. Its source is made of the fixed fragments
below and of numbers. Symbols reach it as variables, so no text from a table is ever compiled.

For `(add i32:$a, imm:$b)`:

    def run(root):
        if root.operands[1].node.opcode == k0:
            return morph(root, k1, k2, (root.operands[0], to_target(root.operands[1]), ), ()), k3
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from isel.cxx.values import Unknown
from isel.dag.nodes import CONSTANTS, Node
from isel.select.builder import BUILDING, CONVERTED, Match, kept_memory, result_types
from isel.select.checks import Checks, case_for, placeholder
from isel.select.context import Context
from isel.select.vocabulary import intrinsic_number
from isel.support.valuetypes import GLUE
from isel.table.steps import CHAIN, CURRENT, FINISHING, GLUE_INPUT, MEMREFS, SWITCHES, Op, Step

# It either has selected the node, and gives the result and the finishing step, or leaves the building to its caller.
Shortcut: TypeAlias = "Callable[[Node], tuple[Node, Step] | Match | None]"

_MAX_DEPTH = 60  # Python allows 100 levels of indentation
_MAX_LINES = 600
_MAX_EXPRESSION = 400
_ROOT = "root"
_NOT_BUILT = "not_built"
_TESTS = {
    Op.CHECK_OPCODE: "{0}.node.opcode == {1}",
    Op.CHECK_TYPE: "{0}.type == {1}",
    Op.CHECK_INTEGER: "{0}.node.opcode in constants and {0}.node.value == {1}",
    Op.CHECK_COND_CODE: "{0}.node.opcode == 'ISD::CONDCODE' and {0}.node.value == {1}",
}
_CHECK_OF_SWITCH = {
    Op.SWITCH_OPCODE: Op.CHECK_OPCODE,
    Op.SWITCH_TYPE: Op.CHECK_TYPE,
    Op.SWITCH_INTEGER: Op.CHECK_INTEGER,
    Op.SWITCH_COND_CODE: Op.CHECK_COND_CODE,
}


class _State(NamedTuple):
    """The interpreter's state at a step, with a Python expression in place of each value."""

    depth: int = 1
    stack: tuple[str, ...] = (_ROOT,)
    slots: tuple[tuple[str, str], ...] = ()  # each with its parent
    memory: tuple[str, ...] = ()
    glue: str = "None"
    is_chained: bool = False
    plan: tuple[Step, ...] = ()


def shortcut_for(context: Context, checks: Checks, example: Node) -> Shortcut:
    """For nodes with the opcode, type, number of operands and intrinsic number of `example`, in a complete DAG."""
    writer = _Writer(context, checks, example)
    writer.write(0, _State())
    try:
        exec("\n".join(["def run(root):", *writer.lines, " return None"]), writer.names)
    except (IndentationError, RecursionError, MemoryError):  # nested too deeply for Python's compiler
        return lambda node: None
    shortcut: Shortcut = writer.names["run"]
    return shortcut


class _Writer:
    """A failed check falls out of its `if`, to the next alternative."""

    def __init__(self, context: Context, checks: Checks, example: Node) -> None:
        self.context = context
        self.checks = checks
        self.example = example
        number = intrinsic_number(example)
        self.number = "" if number is None else f"root.operands[{example.operands.index(number)}]"
        self.lines: list[str] = []
        self.names: dict[str, Any] = {
            "__builtins__": {"len": len, "type": type},
            "constants": CONSTANTS,
            "converted": CONVERTED,
            "context": context,
            "morph": context.morph,
            "constant": context.constant,
            "to_target": context.to_target,
            "condition": checks.condition,
            "complex_pattern": checks.complex_pattern,
            "kept_memory": kept_memory,
            "Match": Match,
            "Unknown": Unknown,
            _NOT_BUILT: placeholder(),
        }

    def name(self, thing: object) -> str:
        name = f"k{len(self.names)}"
        self.names[name] = thing
        return name

    def line(self, state: _State, text: str) -> None:
        self.lines.append(" " * state.depth + text)

    def open(self, state: _State, test: str, keyword: str = "if") -> _State:
        self.line(state, f"{keyword} {test}:")
        state = state._replace(depth=state.depth + 1)
        self.line(state, "pass")
        return state

    def write(self, position: int, start: _State, nesting: int = 0) -> bool:
        """Returns whether the code cannot fall through, so that later alternatives need not be written."""
        state: _State | None = start
        while state is not None:
            step = self.context.table.steps[position]
            is_too_big = max(state.depth, nesting) > _MAX_DEPTH or len(self.lines) > _MAX_LINES
            if is_too_big or len(state.stack[-1]) > _MAX_EXPRESSION or not self.covers(step, state):
                self.line(state, "return None")
                return state.depth == start.depth
            if step.op in FINISHING:
                self.finish(position, step, state)
                return state.depth == start.depth
            if step.op == Op.SCOPE:
                is_final = any(self.write(target, state, nesting + 1) for target in step.targets)
                return is_final and state.depth == start.depth
            if step.op in SWITCHES:
                return self.switch(step, state, nesting + 1) and state.depth == start.depth
            state, position = self.advance(step, state), step.next
        return False

    def covers(self, step: Step, state: _State) -> bool:
        if step.op == Op.EMIT_MERGE_INPUT_CHAINS:
            return bool(self.example.operands) and [state.slots[slot][0] for slot in step.slots] == [_ROOT]
        if state.plan and step.op not in BUILDING | FINISHING and step.op != Op.SCOPE:
            return False
        return step.op not in (
            Op.CHECK_FOLDABLE_CHAIN_NODE,
            Op.CHECK_PREDICATE_WITH_OPERANDS,
            Op.CAPTURE_DEACTIVATION_SYMBOL,
        )

    def child(self, state: _State, number: int) -> tuple[_State, str] | None:
        """The state in which the operand exists, and its expression."""
        current = state.stack[-1]
        if number == CURRENT:
            return state, current
        if current == _ROOT:
            return (state, f"root.operands[{number:d}]") if number < len(self.example.operands) else None
        return self.open(state, f"len({current}.node.operands) > {number:d}"), f"{current}.node.operands[{number:d}]"

    def fixed(self, op: Op, subject: str) -> Node | None:
        """The example's node, if a check of this kind has the same answer on every node like it."""
        if subject == _ROOT and op in (Op.CHECK_OPCODE, Op.CHECK_TYPE):
            return self.example
        return intrinsic_number(self.example) if subject == self.number and op == Op.CHECK_INTEGER else None

    def switch(self, step: Step, state: _State, nesting: int) -> bool:
        found = self.child(state, step.child)
        if found is None:
            return False
        inner, subject = found
        op = _CHECK_OF_SWITCH[step.op]
        if node := self.fixed(op, subject):
            label = case_for(step, node, self.context.pointer_type)
            return isinstance(label, (str, int)) and self.write(step.cases[label], inner, nesting)
        for index, (label, target) in enumerate(step.cases.items()):
            if len(self.lines) > _MAX_LINES or index > _MAX_DEPTH:
                self.line(self.open(inner, "True", "elif" if index else "if"), "return None")
                break
            wanted = self.context.actual_type(label) if isinstance(label, str) else label
            test = _TESTS[op].format(subject, self.name(wanted))
            self.write(target, self.open(inner, test, "elif" if index else "if"), nesting)
        return False

    def advance(self, step: Step, state: _State) -> _State | None:
        """Write a step that neither branches nor finishes. None if it always fails."""
        op, current = step.op, state.stack[-1]
        if op in BUILDING:
            added = self.context.table.steps[step.next].recorded - len(state.slots)
            return state._replace(plan=(*state.plan, step), slots=state.slots + ((_NOT_BUILT, "None"),) * added)
        match op:
            case Op.RECORD:
                return self.record(step, state)
            case Op.MOVE_PARENT:
                return state._replace(stack=state.stack[:-1])
            case Op.MOVE_CHILD | Op.MOVE_SIBLING:
                found = self.child(
                    state._replace(stack=state.stack[:-1]) if op == Op.MOVE_SIBLING else state, step.child
                )
                return found and found[0]._replace(stack=(*found[0].stack, found[1]))
            case Op.RECORD_MEMREF:
                return state._replace(memory=(*state.memory, f"{current}.node.memory_operands[:1]"))
            case Op.CAPTURE_GLUE_INPUT:
                operands, name = f"{current}.node.operands", f"glue{len(self.lines)}"
                test = f"{operands} and {operands}[-1].type == {self.name(GLUE)}"
                self.line(state, f"{name} = {operands}[-1] if {test} else {state.glue}")
                return state._replace(glue=name)
            case Op.EMIT_MERGE_INPUT_CHAINS:
                return state._replace(is_chained=True)
            case Op.CHECK_COMPLEX_PAT:
                return self.complex_pattern(step, state)
            case Op.COVERAGE:
                return state
        found = self.child(state, step.child)
        return found and self.check(step, *found)

    def record(self, step: Step, state: _State) -> _State | None:
        for number in step.slots:
            found = self.child(state, number)
            if found is None:
                return None
            state, value = found
            parents = state.stack[:-1] if number == CURRENT else state.stack
            state = state._replace(slots=(*state.slots, (value, f"{parents[-1]}.node" if parents else "None")))
        return state

    def check(self, step: Step, state: _State, subject: str) -> _State | None:
        op = step.op
        if node := self.fixed(op, subject):
            return state if self.checks.by_op[op](step, node) is True else None
        if op in _TESTS:
            wanted = self.context.actual_type(step.types[0]) if op == Op.CHECK_TYPE else step.symbol or step.value
            return self.open(state, _TESTS[op].format(subject, self.name(wanted)))
        if op == Op.CHECK_SAME:
            return self.open(state, f"{subject} is {state.slots[step.slots[0]][0]}")
        call = f"{self.name(self.checks.by_op[op])}({self.name(step)}, {subject})"
        if op == Op.CHECK_PATTERN_PREDICATE:
            call = f"condition({step.value:d})"
        state = self.open(state, f"(answer := {call}) is not False")
        self.line(state, "if answer is not True: return None")
        return state

    def complex_pattern(self, step: Step, state: _State) -> _State:
        value, parent = state.slots[step.slots[0]]
        name = f"parts{len(self.lines)}"
        state = self.open(state, f"({name} := complex_pattern({step.value:d}, {value}, {parent})) is not None")
        self.line(state, f"if type({name}) is Unknown: return None")
        added = self.context.table.steps[step.next].recorded - len(state.slots)
        return state._replace(slots=(*state.slots, *((f"{name}[{index}]", "None") for index in range(added))))

    def finish(self, position: int, step: Step, state: _State) -> None:
        slots = [value for value, _ in state.slots]
        memory = " + ".join(state.memory) or "()"
        is_plain = all(
            (other.op == Op.EMIT_INTEGER and not other.symbol) or other.op == Op.EMIT_CONVERT_TO_TARGET
            for other in state.plan
        )
        if not is_plain or step.op != Op.MORPH_NODE_TO or step.variadic is not None or len(state.plan) > _MAX_DEPTH:
            chains = "(root,), (root.operands[0],)" if state.is_chained else "(), None"
            plan = self.name((*state.plan, step))
            self.line(
                state, f"return Match({position:d}, {plan}, [{', '.join(slots)}], {memory}, {state.glue}, {chains})"
            )
            return
        for other in state.plan:
            if other.op == Op.EMIT_INTEGER:
                made = f"constant({self.name(other.value)}, {self.name(self.context.actual_type(other.types[0]))})"
            else:
                made = "to_target({0}) if {0}.node.opcode in converted else {0}".format(slots[other.slots[0]])
            slots[other.recorded] = f"slot{other.recorded:d}"
            self.line(state, f"{slots[other.recorded]} = {made}")
        operands = [slots[slot] for slot in step.slots]
        if step.flags & CHAIN:
            operands.append("root.operands[0]" if state.is_chained else "context.entry")
        listed = "".join(f"{operand}, " for operand in operands)
        listed = f"({listed})"
        if step.flags & GLUE_INPUT and state.glue != "None":
            listed = f"{listed} if {state.glue} is None else {listed[:-1]}{state.glue},)"
        symbol, types = self.name(step.symbol), self.name(result_types(self.context, step))
        memory = f"kept_memory(context, {symbol}, {memory})" if step.flags & MEMREFS and state.memory else "()"
        self.line(state, f"return morph(root, {symbol}, {types}, {listed}, {memory}), {self.name(step)}")
