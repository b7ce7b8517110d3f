"""The bang operators as they are written: the operands that each takes, and the type of its result."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import TypeAlias

from isel.support.tuples import NamedTuple
from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.casts import STUCK, cast, convert, describe, type_of
from isel.tablegen.eval.operators import folds
from isel.tablegen.eval.operators.operations import And, Cond, Operation, Operator, Or, choose, operate
from isel.tablegen.eval.resolvers import Resolver
from isel.tablegen.eval.terms import concatenate, items_of
from isel.tablegen.syntax import tree
from isel.tablegen.types import (
    ANY_RECORD,
    BIT,
    CODE,
    DAG,
    INT,
    INTEGERS,
    STRING,
    ListType,
    RecordType,
    Type,
    common_type,
)
from isel.tablegen.values import TypedCode, Value

_NO_LIMIT = 1 << 30
_TO_THE_END = (1 << 63) - 1


class Call(NamedTuple):
    """A use of an operator, with its operands evaluated."""

    node: tree.BangCall
    args: list[Value]
    parameter: Type | None  # the `<type>`
    expected: Type | None  # by the place where the call stands
    resolver: Resolver

    def operand_type(self, number: int, kind: OperandKind) -> Type:
        own = type_of(self.args[number])
        if own is None or not kind.accepts(own):
            message = f"operand {number + 1} of {self.node.name} must be {kind.description}"
            raise TableGenError(f"{message}, but is {describe(self.args[number])}", self.node.operands[number].position)
        return own

    def list_type(self, number: int) -> ListType:
        own = self.operand_type(number, _LIST)
        assert isinstance(own, ListType)
        return own

    def common_type(self, numbers: Iterable[int], start: Type | None = None) -> Type:
        """Of those operands that are not `?`."""
        common = start
        for number in numbers:
            own = type_of(self.args[number])
            merged = common_type(common, own) if common and own else common or own
            if common and not merged:
                message = f"{self.node.name} needs a value of type {common} here, not {describe(self.args[number])}"
                raise TableGenError(message, self.node.operands[number].position)
            common = merged
        if common is None:
            raise TableGenError(f"the type of this {self.node.name} cannot be told from '?' alone", self.node.position)
        return common


class OperandKind(NamedTuple):
    description: str
    accepts: Callable[[Type], bool]
    may_be_unset: bool = False

    def or_unset(self) -> OperandKind:
        return self._replace(may_be_unset=True)


def _is_text(own: Type) -> bool:
    return own is STRING or own is CODE


_TYPED = OperandKind("a value with a type", lambda own: True)
_ANYTHING = _TYPED.or_unset()
_NUMBER = OperandKind("a number", lambda own: own.converts_to(INT))
_INT = OperandKind("an int", lambda own: own is INT)
_STRING = OperandKind("a string", _is_text)
_DAG = OperandKind("a dag", lambda own: own is DAG)
_DEF = OperandKind("a def", lambda own: isinstance(own, RecordType))
_LIST = OperandKind("a list", lambda own: isinstance(own, ListType))
_KEY = OperandKind("an int or a string", lambda own: own is INT or own is STRING)
_SIZED = OperandKind("a string, a list or a dag", lambda own: _is_text(own) or own is DAG or isinstance(own, ListType))
_ORDERED = OperandKind("a number or a string", lambda own: _is_text(own) or own.converts_to(INT))
_EQUATABLE = OperandKind(
    "a number, a string or a def", lambda own: _ORDERED.accepts(own) or isinstance(own, RecordType)
)
_NAMES = OperandKind("a list of strings", lambda own: own is STRING.list_of())
_JOINABLE = OperandKind(
    "a list of strings or numbers", lambda own: isinstance(own, ListType) and _ORDERED.accepts(own.element)
)

_Build: TypeAlias = Callable[[Call], Value]


class Signature(NamedTuple):
    build: _Build
    least: int
    most: int
    takes_type: bool | None = False  # None: it may


def _operator(name: str, fold: folds.Fold, shows_type: bool = False, retried: bool = False) -> Operator:
    return Operator(fold, f"{name}<{{type}}>({{all}})" if shows_type else f"{name}({{all}})", retried)


def _plain(
    name: str, fold: folds.Fold, result: Type, *kinds: OperandKind, defaults: tuple[Value, ...] = ()
) -> Signature:
    bang = _operator(name, fold)

    def build(call: Call) -> Value:
        _check(call, kinds)
        missing = len(kinds) - len(call.args)
        return operate(bang, [*call.args, *defaults[len(defaults) - missing :]], result, call.resolver)

    return Signature(build, len(kinds) - len(defaults), len(kinds))


def _check(call: Call, kinds: tuple[OperandKind, ...]) -> None:
    for number, arg in enumerate(call.args):
        kind = kinds[min(number, len(kinds) - 1)]
        if arg is not None or not kind.may_be_unset:
            call.operand_type(number, kind)


def _chain(bang: Operator, call: Call, result: Type, kind: type[Operation] = Operation) -> Value:
    """`!add(a, b, c)` is `!add(a, !add(b, c))`."""
    value = call.args[-1]
    for arg in reversed(call.args[:-1]):
        value = operate(bang, (arg, value), result, call.resolver, kind=kind)
    return value


def _chained(
    name: str, fold: folds.Fold, result: Type, kind: OperandKind, lazy: type[Operation] = Operation
) -> Signature:
    bang = _operator(name, fold)

    def build(call: Call) -> Value:
        _check(call, (kind,))
        return _chain(bang, call, result, lazy if call.resolver.context.dialect.short_circuits_and_or else Operation)

    return Signature(build, 2, _NO_LIMIT)


def _comparison(name: str, compare: Callable[[Value, Value], bool], kind: OperandKind) -> Signature:
    bang = _operator(name, folds.comparison(compare))

    def build(call: Call) -> Value:
        _check(call, (kind,))
        call.common_type(range(2))
        return operate(bang, call.args, BIT, call.resolver)

    return Signature(build, 2, 2)


def _strconcat(call: Call) -> Value:
    _check(call, (_STRING,))
    # Before code was a kind of string, this never folded, which was an error only where the result was used.
    return concatenate([str(arg) if arg.__class__ is TypedCode else arg for arg in call.args], call.resolver.context)


LISTCONCAT = _operator("!listconcat", folds.listconcat)
_LISTREMOVE = _operator("!listremove", folds.listremove)
_LISTSPLAT = _operator("!listsplat", folds.listsplat)
_LISTFLATTEN = _operator("!listflatten", folds.listflatten)
_HEAD, _TAIL, _SIZE = _operator("!head", folds.head), _operator("!tail", folds.tail), _operator("!size", folds.size)
_RANGE = _operator("!range", folds.integer_range)
_STEPLESS_RANGE = Operator(folds.integer_range, "!range({0}, {1})")
_SUBST = _operator("!subst", folds.subst)
CON = _operator("!con", folds.con)
_EQ = _operator("!eq", folds.comparison(operator.eq))
_COND = _operator("!cond", folds.cond)
_GETDAGOP = _operator("!getdagop", folds.getdagop)
_GETDAGARG = _operator("!getdagarg", folds.getdagarg, shows_type=True)
_ISA = _operator("!isa", folds.isa, shows_type=True)
_EXISTS = _operator("!exists", folds.exists, shows_type=True, retried=True)
_INSTANCES = _operator("!instances", folds.instances, shows_type=True, retried=True)
_MAKE_DAG = Operator(folds.dag, "!dag({0}, {1}, {2})")  # a fourth operand carries the position
REPR = _operator("!repr", folds.representation)
ELEMENT = Operator(folds.element, "{0}[{1}]")
ELEMENTS = Operator(folds.elements, "{0}[{1}]")
INCLUSIVE_RANGE = Operator(folds.inclusive_range, "{0}...{1}")


def _two_lists(bang: Operator) -> _Build:
    def build(call: Call) -> Value:
        _check(call, (_LIST,))
        expected = call.expected if isinstance(call.expected, ListType) else None
        return _chain(bang, call, call.common_type(range(len(call.args)), expected))

    return build


def _listsplat(call: Call) -> Value:
    call.operand_type(1, _INT)
    return operate(_LISTSPLAT, call.args, call.operand_type(0, _TYPED).list_of(), call.resolver)


def _listflatten(call: Call) -> Value:
    own = call.list_type(0)
    return operate(_LISTFLATTEN, call.args, own.element if isinstance(own.element, ListType) else own, call.resolver)


def _head_or_tail(call: Call) -> Value:
    own, items = call.list_type(0), items_of(call.args[0])
    if items is not None and not items:
        raise TableGenError(f"an empty list has no {call.node.name}", call.node.operands[0].position)
    if call.node.name == "!head":
        return operate(_HEAD, call.args, own.element, call.resolver)
    return operate(_TAIL, call.args, own, call.resolver)


def _range(call: Call) -> Value:
    args = call.args
    if len(args) == 1 and isinstance(type_of(args[0]), ListType):
        args = [operate(_SIZE, args, INT, call.resolver)]
    else:
        _check(call, (_INT,))
    bang = _RANGE if len(args) == 3 or call.resolver.context.dialect.range_has_step else _STEPLESS_RANGE
    return operate(bang, [0, *args, 1] if len(args) == 1 else [*args, 1][:3], INTEGERS, call.resolver)


def _if(call: Call) -> Value:
    test, yes, no = call.args
    return choose(test, yes, no, call.common_type(range(1, 3)))


def _cond(call: Call) -> Value:
    return operate(_COND, call.args, call.common_type(range(1, len(call.args), 2)), call.resolver, kind=Cond)


def _switch(call: Call) -> Value:
    """`!switch(key, a: x, default)` is `!cond(!eq(key, a): x, true: default)`."""
    if call.expected and (converted := convert(call.args[-1], call.expected)) is not STUCK:
        call.args[-1] = converted
    key, *cases, default = call.args
    last = len(call.args) - 1
    for number in (0, *range(1, last, 2)):
        call.operand_type(number, _EQUATABLE)
    call.common_type([0, *range(1, last, 2)])
    cases[::2] = [operate(_EQ, (key, case), BIT, call.resolver) for case in cases[::2]]
    return operate(_COND, [*cases, 1, default], call.common_type([*range(2, last, 2), last]), call.resolver, kind=Cond)


def _subst(call: Call) -> Value:
    return operate(_SUBST, call.args, call.operand_type(2, _TYPED), call.resolver)


def _dag(call: Call) -> Value:
    _check(call, (_ANYTHING, _LIST.or_unset(), _NAMES.or_unset()))
    if call.args[1] is None and call.args[2] is None:
        raise TableGenError("!dag needs arguments or names; both are '?'", call.node.operands[1].position)
    return operate(_MAKE_DAG, [*call.args, call.node.position], DAG, call.resolver)


def _cast(call: Call) -> Value:
    assert call.parameter
    return cast(call.args[0], call.parameter, call.resolver)


def _isa(call: Call) -> Value:
    return operate(_ISA, call.args, INT, call.resolver, call.parameter)


def _class_parameter(call: Call) -> Type:
    wanted = call.parameter or ANY_RECORD
    if not isinstance(wanted, RecordType):
        raise TableGenError(f"the type for {call.node.name} must be a class, not {wanted}", call.node.position)
    return wanted


def _exists(call: Call) -> Value:
    call.operand_type(0, _STRING)
    return operate(_EXISTS, call.args, INT, call.resolver, call.parameter)


def _instances(call: Call) -> Value:
    _check(call, (_STRING,))
    wanted = _class_parameter(call)
    return operate(_INSTANCES, call.args or [".*"], wanted.list_of(), call.resolver, wanted)


def _getdagop(call: Call) -> Value:
    call.operand_type(0, _DAG)
    return operate(_GETDAGOP, call.args, _class_parameter(call), call.resolver)


def _getdagarg(call: Call) -> Value:
    assert call.parameter
    _check(call, (_DAG, _KEY))
    return operate(_GETDAGARG, call.args, call.parameter, call.resolver)


SIGNATURES: dict[str, Signature] = {
    "!add": _chained("!add", folds.arithmetic(operator.add), INT, _NUMBER),
    "!mul": _chained("!mul", folds.arithmetic(operator.mul), INT, _NUMBER),
    "!and": _chained("!and", folds.arithmetic(operator.and_), INT, _NUMBER, And),
    "!or": _chained("!or", folds.arithmetic(operator.or_), INT, _NUMBER, Or),
    "!xor": _chained("!xor", folds.arithmetic(operator.xor), INT, _NUMBER),
    "!sub": _plain("!sub", folds.arithmetic(operator.sub), INT, _NUMBER, _NUMBER),
    "!div": _plain("!div", folds.arithmetic(folds.divide), INT, _NUMBER, _NUMBER),
    "!shl": _plain("!shl", folds.shift(operator.lshift), INT, _NUMBER, _NUMBER),
    "!sra": _plain("!sra", folds.shift(operator.rshift), INT, _NUMBER, _NUMBER),
    "!srl": _plain("!srl", folds.shift(folds.shift_right_logically), INT, _NUMBER, _NUMBER),
    "!not": _plain("!not", folds.logical_not, INT, _ANYTHING),
    "!logtwo": _plain("!logtwo", folds.logtwo, INT, _ANYTHING),
    "!eq": _comparison("!eq", operator.eq, _EQUATABLE),
    "!ne": _comparison("!ne", operator.ne, _EQUATABLE),
    "!lt": _comparison("!lt", operator.lt, _ORDERED),
    "!le": _comparison("!le", operator.le, _ORDERED),
    "!gt": _comparison("!gt", operator.gt, _ORDERED),
    "!ge": _comparison("!ge", operator.ge, _ORDERED),
    "!if": Signature(_if, 3, 3),
    "!cond": Signature(_cond, 2, _NO_LIMIT),
    "!switch": Signature(_switch, 4, _NO_LIMIT),
    "!cast": Signature(_cast, 1, 1, True),
    "!isa": Signature(_isa, 1, 1, True),
    "!exists": Signature(_exists, 1, 1, True),
    "!instances": Signature(_instances, 0, 1, True),
    "!initialized": _plain("!initialized", folds.initialized, INT, _ANYTHING),
    "!repr": _plain("!repr", folds.representation, STRING, _ANYTHING),
    "!strconcat": Signature(_strconcat, 2, _NO_LIMIT),
    "!subst": Signature(_subst, 3, 3),
    "!substr": _plain("!substr", folds.substr, STRING, _STRING, _INT, _INT, defaults=(_TO_THE_END,)),
    "!find": _plain("!find", folds.find, INT, _STRING, _STRING, _INT, defaults=(0,)),
    "!match": _plain("!match", folds.match, BIT, _STRING, _STRING),
    "!tolower": _plain("!tolower", folds.change_case(bytes.lower), STRING, _ANYTHING),
    "!toupper": _plain("!toupper", folds.change_case(bytes.upper), STRING, _ANYTHING),
    "!interleave": _plain("!interleave", folds.interleave, STRING, _JOINABLE, _STRING),
    "!size": _plain("!size", folds.size, INT, _SIZED),
    "!empty": _plain("!empty", folds.empty, INT, _SIZED),
    "!head": Signature(_head_or_tail, 1, 1),
    "!tail": Signature(_head_or_tail, 1, 1),
    "!listconcat": Signature(_two_lists(LISTCONCAT), 2, _NO_LIMIT),
    "!listremove": Signature(_two_lists(_LISTREMOVE), 2, 2),
    "!listsplat": Signature(_listsplat, 2, 2),
    "!listflatten": Signature(_listflatten, 1, 1),
    "!range": Signature(_range, 1, 3),
    "!dag": Signature(_dag, 3, 3),
    "!con": _chained("!con", folds.con, DAG, _DAG),
    "!getdagop": Signature(_getdagop, 1, 1, None),
    "!setdagop": _plain("!setdagop", folds.setdagop, DAG, _DAG, _DEF),
    "!getdagopname": _plain("!getdagopname", folds.getdagopname, STRING, _DAG),
    "!setdagopname": _plain("!setdagopname", folds.setdagopname, DAG, _DAG, _STRING),
    "!getdagarg": Signature(_getdagarg, 2, 2, True),
    "!getdagname": _plain("!getdagname", folds.getdagname, STRING, _DAG, _INT),
    "!setdagarg": _plain("!setdagarg", folds.setdagarg, DAG, _DAG, _KEY, _ANYTHING),
    "!setdagname": _plain("!setdagname", folds.setdagname, DAG, _DAG, _KEY, _STRING.or_unset()),
}
SIGNATURES |= {"!getop": SIGNATURES["!getdagop"], "!setop": SIGNATURES["!setdagop"]}
