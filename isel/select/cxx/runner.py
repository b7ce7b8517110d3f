"""Runs a table's predicates and transforms.

A name that the C++ does not declare is looked up by its last component: in `--set`, then among the target's hooks, then
among what isel models of LLVM, then in the feature records. Failing all four, its value is unknown.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from isel.cxx.evaluator import Array, evaluate
from isel.cxx.modelled import instance, invoke
from isel.cxx.values import CxxValue, Float, Int, Object, Symbol, Unknown, UnknownError, smallest_int, truth
from isel.dag.nodes import Value
from isel.select.hook_context import HookContext
from isel.select.hooks import Hooks, call_hook

# The objects that the C++ reaches queries through. Which one it asks makes no difference.
_OWNERS = frozenset({"Subtarget", "TM", "CurDAG", "MF", "this", "TLI", "TII", "HST", "PPCSubTarget", "Options"})
_OWNER_GETTERS = frozenset(
    {"getSubtarget", "getFunction", "getInfo", "getTarget", "getTargetMachine", "getMachineFunction", "getDataLayout"}
)
_CASTS = frozenset({"cast", "dyn_cast", "dyn_cast_or_null", "cast_or_null", "isa"})
_TRUTH_WORDS = {"": True, "true": True, "false": False}


class CxxRunner:
    """`code` is a pattern predicate's expression, or the body of a node predicate or transform."""

    def __init__(self, context: HookContext, hooks: Hooks) -> None:
        self._context = context
        self._hooks = hooks

    def pattern_predicate(self, code: str) -> bool | Unknown:
        return truth(evaluate(code, _Names(self._context, self._hooks), truth))

    def node_predicate(self, code: str, value: Value, operands: Sequence[Value] = ()) -> bool | Unknown:
        return truth(evaluate(code, _Names(self._context, self._hooks, value, operands), truth))

    def transform(self, code: str, value: Value) -> Value | Unknown:
        from isel.select.cxx.nodes import NodePointer

        result = evaluate(code, _Names(self._context, self._hooks, value))
        if isinstance(result, NodePointer):
            return result.value
        return result if isinstance(result, Unknown) else Unknown("the C++ of the transform gives no node")

    def reads(self, code: str, value: Value | None = None) -> dict[str, Any]:
        """The queries that a predicate makes of the subtarget and options, each with its plain value or `Unknown`."""
        names = _Names(self._context, self._hooks, value)
        evaluate(code, names, truth)
        return {name: _to_python(answer) for name, answer in names.queries.items()}


class _Names(Object):
    """The meaning of the code's free names. It also plays every object in `_OWNERS`."""

    __slots__ = ("context", "hooks", "operands", "queries", "subject")
    is_shared = True

    def __init__(
        self, context: HookContext, hooks: Hooks, subject: Value | None = None, operands: Sequence[Value] = ()
    ) -> None:
        self.context = context
        self.hooks = hooks
        self.subject = subject
        self.operands = operands
        self.queries: dict[str, CxxValue] = {}

    def variable(self, name: str) -> CxxValue:
        if name in _OWNERS:
            return self
        if self.subject is not None and name in ("N", "Node", "Op", "V", "Operands", "Imm"):
            return self._argument(name, self.subject)
        last = name.rpartition("::")[2]
        is_generic = name.startswith(("ISD::", "MVT::", "AtomicOrdering::"))
        if not is_generic and (answer := self._supplied(name, last, ())) is not None:
            return answer
        if "::" in name:
            return Symbol(name, is_distinct=is_generic)
        from isel.cxx.library import CONSTANTS

        return CONSTANTS.get(name) or self._record(name, Unknown(f"the C++ variable {name} has no hook", name))

    def field(self, name: str) -> CxxValue:
        return self.variable(name)

    def function(self, name: str, template: Sequence[CxxValue], arguments: Sequence[CxxValue]) -> CxxValue:
        if name in _CASTS and len(template) == len(arguments) == 1:
            return _cast(name, instance(template[0], Symbol).name, arguments[0])
        last = name.rpartition("::")[2]
        if (answer := self._supplied(name, last, arguments)) is not None:
            return answer
        if name in _OWNER_GETTERS:
            return self
        if (result := self._modelled(name, template, arguments)) is not None:
            return result
        if arguments or template:
            return self._record(last, Unknown(f"the C++ function {name}() has no hook", last))
        return self._record(last, self._from_python(self.context.subtarget.query(last)))

    def call(self, method: str, template: Sequence[CxxValue], arguments: Sequence[CxxValue]) -> CxxValue:
        return self.function(method, template, arguments)

    def _argument(self, name: str, subject: Value) -> CxxValue:
        from isel.select.cxx.nodes import NodePointer, NodeValue

        if name == "Operands":
            return Array([NodeValue(self.context, operand) for operand in self.operands])
        if name in ("Op", "V"):
            return NodeValue(self.context, subject)
        pointer = NodePointer(self.context, subject.node)
        return pointer.call("getSExtValue", (), ()) if name == "Imm" else pointer

    def _supplied(self, name: str, last: str, arguments: Sequence[CxxValue]) -> CxxValue:
        """The answer of `--set` or of a hook; None if neither has one."""
        answers = self.context.settings.answers
        for key in (name, last, last + "()") if answers else ():
            if key in answers:
                return self._record(last, self._from_python(parse_answer(answers[key])))
        hook = self.hooks.functions.get(last)
        if hook is None:
            return None
        plain = [_to_python(argument) for argument in arguments if argument is not self]
        answer: CxxValue = next((argument for argument in plain if isinstance(argument, Unknown)), None)
        if answer is None:
            try:
                answer = self._from_python(call_hook(hook, self.context, *plain))
            except UnknownError as fault:
                answer = fault.unknown
        return self._record(last, answer)

    def _modelled(self, name: str, template: Sequence[CxxValue], arguments: Sequence[CxxValue]) -> CxxValue:
        from isel.cxx.library import call_library
        from isel.select.cxx.dag import DAG_FUNCTIONS
        from isel.select.cxx.types import TYPE_FUNCTIONS

        if function := DAG_FUNCTIONS.get(name):
            result = invoke(name, function, (self.context, *arguments))
            if self.subject is None:  # in a pattern predicate, each of these is a query
                shown = ", ".join(f'"{text}"' for text in arguments if isinstance(text, str))
                self._record(f"{name}({shown})" if shown else name, result)
            return result
        if function := TYPE_FUNCTIONS.get(name):
            return invoke(name, function, arguments)
        return call_library(name, template, arguments)

    def _record(self, name: str, answer: CxxValue) -> CxxValue:
        self.queries[name] = answer
        return answer

    def _from_python(self, value: object) -> CxxValue:
        if isinstance(value, (bool, Unknown)):
            return value
        if isinstance(value, int):
            return smallest_int(value)
        if isinstance(value, float):
            return Float(value)
        if isinstance(value, str):
            return Symbol(value)
        if isinstance(value, Value):
            from isel.select.cxx.nodes import NodeValue

            return NodeValue(self.context, value)
        return Unknown("a hook gave a value that C++ cannot use")


def parse_answer(text: str) -> bool | int | str:
    """The VALUE of `--set NAME=VALUE`: a truth value, a number, or the name of an enumerator."""
    with suppress(ValueError):
        return int(text, 0)
    return _TRUTH_WORDS.get(text.lower(), text)


def _cast(kind: str, target: str, argument: CxxValue) -> CxxValue:
    from isel.select.cxx.nodes import NodePointer

    if argument is None:
        return False if kind == "isa" else None
    pointer = instance(instance(argument, Object).pointee(), NodePointer)
    if kind.startswith("cast"):
        return pointer
    fits = pointer.is_a(target)
    return fits if kind == "isa" or isinstance(fits, Unknown) else pointer if fits else None


def _to_python(value: CxxValue) -> Any:
    if isinstance(value, (Int, Float)):
        return value.value
    if isinstance(value, Symbol):
        return value.name.removeprefix("MVT::")
    if not isinstance(value, Object):
        return value
    from isel.cxx.numbers import APFloat, APInt
    from isel.select.cxx.nodes import NodePointer
    from isel.select.cxx.types import Size, ValueType

    if isinstance(value, (NodePointer, APInt, APFloat, Size)):
        return value.value
    return value.name if isinstance(value, ValueType) else Unknown("a hook cannot be given this C++ object")
