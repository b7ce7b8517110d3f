"""What each bang operator computes. A fold returns `STUCK` while its operands say too little."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.casts import STUCK, as_integer, convert, find_def, type_of, wrap
from isel.tablegen.eval.limits import MAX_STRING_LENGTH
from isel.tablegen.eval.operators.regex import matcher
from isel.tablegen.eval.resolvers import Resolver, Term, Variable
from isel.tablegen.eval.terms import dag_of, items_of, join_strings, make_dag, make_list
from isel.tablegen.records import Record, spell_record
from isel.tablegen.spelling import Code, brief, spell
from isel.tablegen.types import INTEGERS, ListType, RecordType, Type
from isel.tablegen.values import Dag, Value

Args: TypeAlias = Sequence[Value]
# The type is the operator's `<type>` if it takes one, and otherwise that of its result.
Fold: TypeAlias = Callable[[Args, Type, Resolver], Value]

_LARGEST = (1 << 63) - 1


def arithmetic(compute: Callable[[int, int], int]) -> Fold:
    def fold(args: Args, _type: Type, _resolver: Resolver) -> Value:
        left, right = args
        if left.__class__ is not int and (left := as_integer(left)) is None:
            return STUCK
        if right.__class__ is not int and (right := as_integer(right)) is None:
            return STUCK
        result = compute(left, right)
        return result if -_LARGEST <= result <= _LARGEST else wrap(result)

    return fold


def divide(left: int, right: int) -> int:
    if right == 0:
        raise TableGenError("division by zero")
    quotient = abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    if quotient > _LARGEST:
        raise TableGenError("the quotient does not fit in 64 bits")
    return quotient


def shift(compute: Callable[[int, int], int]) -> Fold:
    def fold(args: Args, _type: Type, resolver: Resolver) -> Value:
        number, count = as_integer(args[0]), as_integer(args[1])
        if number is None or count is None:
            return STUCK
        if not 0 <= count < 64 and resolver.context.dialect.checks_shifts:
            raise TableGenError(f"a shift must be by 0 to 63 bits, not {count}")
        return wrap(compute(number, count & 63))

    return fold


def shift_right_logically(number: int, count: int) -> int:
    return (number & (1 << 64) - 1) >> count


def comparison(compare: Callable[[Value, Value], bool]) -> Fold:
    takes_records = compare in (operator.eq, operator.ne)

    def fold(args: Args, _type: Type, resolver: Resolver) -> Value:
        left, right = args
        if isinstance(left, str):
            if not takes_records and isinstance(right, str):
                resolver.context.examined(left + right)
            return compare(left, right) if isinstance(right, str) else STUCK
        if left.__class__ is Record:
            return compare(left, right) if takes_records and right.__class__ is Record else STUCK
        if not left.__class__ is right.__class__ is int:
            left, right = as_integer(left), as_integer(right)
        return STUCK if left is None or right is None else compare(left, right)

    return fold


def logical_not(args: Args, _type: Type, _resolver: Resolver) -> Value:
    number = as_integer(args[0])
    return STUCK if number is None else int(not number)


def logtwo(args: Args, _type: Type, _resolver: Resolver) -> Value:
    number = as_integer(args[0])
    if number is not None and number <= 0:
        raise TableGenError(f"!logtwo needs a number above 0, not {number}")
    return STUCK if number is None else number.bit_length() - 1


def size(args: Args, _type: Type, resolver: Resolver) -> Value:
    value = args[0]
    if isinstance(value, str):
        return len(_bytes_of(value, resolver))
    items = subject.args if (subject := dag_of(value)) else items_of(value)
    return STUCK if items is None else len(items)


def empty(args: Args, result_type: Type, resolver: Resolver) -> Value:
    length = len(args[0]) if isinstance(args[0], str) else size(args, result_type, resolver)
    return STUCK if length is STUCK else int(not length)


def isa(args: Args, wanted: Type, resolver: Resolver) -> Value:
    own = type_of(args[0])
    if own is None:
        return STUCK
    if own.converts_to(wanted):
        return 1
    if not (isinstance(wanted, RecordType) and isinstance(args[0], Term)):
        return 0
    return STUCK if resolver.context.dialect.isa_sees_other_parents or wanted.converts_to(own) else 0


def exists(args: Args, wanted: Type, resolver: Resolver) -> Value:
    if not isinstance(args[0], str):
        return STUCK
    record = resolver.context.defs.get(args[0]) or find_def(args[0], resolver)
    if record is None:
        return 0 if resolver.final else STUCK
    return int(record.schema.type.is_a(wanted))


def instances(args: Args, wanted: Type, resolver: Resolver) -> Value:
    if not isinstance(args[0], str) or (resolver.in_record and not resolver.final):
        return STUCK
    context = resolver.context
    context.budget.spend(len(context.defs) >> 3)
    matches = matcher(args[0], context.budget.spend)
    defs = context.defs.values()
    schemas = {schema for schema in set(map(operator.attrgetter("schema"), defs)) if schema.type.is_a(wanted)}
    found = [it for it in defs if it.schema in schemas and matches(context.examined(it.name))]
    return wanted.list_of().make(sorted(found, key=_in_numeric_order))


def _in_numeric_order(record: Record) -> list[tuple[str, int, str]]:
    """So that `r9` comes before `r10`."""
    pieces = re.findall(r"([0-9]+)|(.)", record.name, re.DOTALL)
    return [(other or "0", len(digits), digits) for digits, other in pieces]


def initialized(args: Args, _type: Type, _resolver: Resolver) -> Value:
    return STUCK if isinstance(args[0], Term) else int(args[0] is not None)


def representation(args: Args, _type: Type, resolver: Resolver) -> Value:
    if isinstance(args[0], Term):
        return STUCK
    text = spell_record(args[0]) if isinstance(args[0], Record) else spell(args[0], 4 * MAX_STRING_LENGTH)
    resolver.context.budget.allow_string(len(text))
    return text


def subst(args: Args, _type: Type, resolver: Resolver) -> Value:
    old, new, subject = args
    if old.__class__ is new.__class__ is subject.__class__ is Record:
        return new if subject is old else subject
    if old.__class__ is new.__class__ is subject.__class__ is Variable:
        return new if subject.name == old.name else subject
    if not (isinstance(old, str) and isinstance(new, str) and isinstance(subject, str)):
        return STUCK
    if not old:
        raise TableGenError("!subst cannot look for an empty string")
    resolver.context.budget.allow_string(len(subject) + subject.count(old) * max(0, len(new) - len(old)))
    return str(resolver.context.examined(subject).replace(old, new))


def change_case(change: Callable[[bytes], bytes]) -> Fold:
    def fold(args: Args, _type: Type, resolver: Resolver) -> Value:
        return change(_bytes_of(args[0], resolver)).decode() if isinstance(args[0], str) else STUCK

    return fold


def substr(args: Args, _type: Type, resolver: Resolver) -> Value:
    text, start, length = args
    if not (isinstance(text, str) and start.__class__ is length.__class__ is int):
        return STUCK
    data = _from(_bytes_of(text, resolver), start, "!substr")
    if length < 0:
        raise TableGenError(f"the length for !substr cannot be {length}")
    part = data[start : start + length].decode(errors="replace")
    return Code(part) if isinstance(text, Code) else part


def find(args: Args, _type: Type, resolver: Resolver) -> Value:
    text, wanted, start = args
    if not (isinstance(text, str) and isinstance(wanted, str) and start.__class__ is int):
        return STUCK
    return _from(_bytes_of(text, resolver), start, "!find").find(wanted.encode(), start)


def _bytes_of(text: str, resolver: Resolver) -> bytes:
    """LLVM measures and cuts strings by the byte."""
    resolver.context.budget.allow_string(len(text))
    return resolver.context.examined(text).encode()


def _from(data: bytes, start: int, name: str) -> bytes:
    if not 0 <= start <= len(data):
        raise TableGenError(f"the start for {name} must be from 0 to {len(data)}, not {start}")
    return data


def match(args: Args, _type: Type, resolver: Resolver) -> Value:
    text, pattern = args
    if not (isinstance(text, str) and isinstance(pattern, str)):
        return STUCK
    return matcher(pattern, resolver.context.budget.spend)(resolver.context.examined(text))


def interleave(args: Args, _type: Type, resolver: Resolver) -> Value:
    items, separator = items_of(args[0]), args[1]
    if items is None or not isinstance(separator, str):
        return STUCK
    resolver.context.budget.allow_list(len(items))
    texts = []
    for item in items:
        if not isinstance(item, str):
            if (number := as_integer(item)) is None:
                return STUCK
            item = str(number)
        texts.append(item)
    return join_strings(texts, separator, resolver.context)


def head(args: Args, _type: Type, _resolver: Resolver) -> Value:
    items = items_of(args[0])
    if items is not None and not items:
        raise TableGenError("an empty list has no !head")
    return STUCK if items is None else items[0]


def tail(args: Args, _type: Type, resolver: Resolver) -> Value:
    items = items_of(args[0])
    if items is None:
        return STUCK
    if not items:
        raise TableGenError("an empty list has no !tail")
    resolver.context.budget.allow_list(len(items))
    return make_list(items[1:], args[0].type)


def listconcat(args: Args, _type: Type, resolver: Resolver) -> Value:
    left, right = items_of(args[0]), items_of(args[1])
    if left is None or right is None:
        return STUCK
    resolver.context.budget.allow_list(len(left) + len(right))
    if isinstance(args[0], Term) or isinstance(args[1], Term):
        return make_list(left + right, args[0].type)
    return args[0].__class__(left + right)


def listsplat(args: Args, _type: Type, resolver: Resolver) -> Value:
    item, count = args
    own = type_of(item)
    if own is None or count.__class__ is not int:
        return STUCK
    if count < 0:
        raise TableGenError(f"the count for !listsplat cannot be {count}")
    resolver.context.budget.allow_list(count)
    return make_list([item] * count, own.list_of())


def listremove(args: Args, _type: Type, resolver: Resolver) -> Value:
    items, unwanted = items_of(args[0]), items_of(args[1])
    if items is None or unwanted is None:
        return STUCK
    resolver.context.budget.allow_list(len(items))
    keys = set(map(_comparable, unwanted)) - {None}
    return make_list([item for item in items if _comparable(item) not in keys], args[0].type)


def _comparable(value: Value) -> Value:
    return value if isinstance(value, (str, Record)) else as_integer(value)


def listflatten(args: Args, _type: Type, resolver: Resolver) -> Value:
    rows = items_of(args[0])
    if rows is None:
        return STUCK
    row_type = args[0].type.element
    if not isinstance(row_type, ListType):
        return args[0]
    known = [items for row in rows if (items := items_of(row)) is not None]
    if len(known) < len(rows):
        return STUCK
    resolver.context.budget.allow_list(sum(map(len, known)))
    return make_list([item for items in known for item in items], row_type)


def integer_range(args: Args, _type: Type, resolver: Resolver) -> Value:
    start, end, step = args
    if not start.__class__ is end.__class__ is step.__class__ is int:
        return STUCK
    if step == 0:
        raise TableGenError("the step of !range cannot be 0")
    resolver.context.budget.allow_list(-((start - end) // step))
    return INTEGERS.make(range(start, end, step))


def inclusive_range(args: Args, result_type: Type, resolver: Resolver) -> Value:
    first, last = args
    if not first.__class__ is last.__class__ is int:
        return STUCK
    step = 1 if first <= last else -1
    return integer_range([first, last + step, step], result_type, resolver)


def element(args: Args, _type: Type, _resolver: Resolver) -> Value:
    items, index = items_of(args[0]), args[1]
    # An index out of range is no error yet: it may be in the branch of an !if that is not taken.
    return items[index] if items is not None and index.__class__ is int and 0 <= index < len(items) else STUCK


def elements(args: Args, _type: Type, resolver: Resolver) -> Value:
    items, indexes = items_of(args[0]), items_of(args[1])
    if items is None or indexes is None or not all(n.__class__ is int and 0 <= n < len(items) for n in indexes):
        return STUCK
    resolver.context.budget.allow_list(len(indexes))
    return make_list([items[index] for index in indexes], args[0].type)


def con(args: Args, _type: Type, resolver: Resolver) -> Value:
    left, right = dag_of(args[0]), dag_of(args[1])
    if left is None or right is None:
        return STUCK
    if not all(dag.operator is None or dag.operator.__class__ is Record for dag in (left, right)):
        return STUCK
    if left.operator and right.operator and left.operator is not right.operator:
        raise TableGenError(f"!con needs dags with one operator, but has {brief(left)} and {brief(right)}")
    resolver.context.budget.allow_list(len(left.args) + len(right.args))
    name = (left.name or right.name) if resolver.context.dialect.con_keeps_dag_names else None
    parts = [left.operator or right.operator, *left.args, *right.args]
    return make_dag(parts, name, left.names + right.names, left.position)


def dag(args: Args, _type: Type, resolver: Resolver) -> Value:
    dag_operator, values, names, position = args[0], items_of(args[1]), items_of(args[2]), args[3]
    if values is None and args[1] is None and names is not None:
        values = (None,) * len(names)
    elif names is None and args[2] is None and values is not None:
        names = (None,) * len(values)
    if values is None or names is None or len(values) != len(names) or any(isinstance(n, Term) for n in names):
        return STUCK
    resolver.context.budget.allow_list(len(values))
    return make_dag([dag_operator, *values], None, tuple(names), position)


def getdagop(args: Args, wanted: Type, _resolver: Resolver) -> Value:
    subject = dag_of(args[0])
    if subject is None:
        return STUCK
    own = type_of(subject.operator)
    if own is None or not own.is_a(wanted):
        raise TableGenError(f"the operator of {brief(subject)} is not a def of class {wanted}")
    return subject.operator


def setdagop(args: Args, _type: Type, _resolver: Resolver) -> Value:
    subject = dag_of(args[0])
    if subject is None or args[1].__class__ is not Record:
        return STUCK
    return make_dag([args[1], *subject.args], None, subject.names, subject.position)


def getdagopname(args: Args, _type: Type, _resolver: Resolver) -> Value:
    subject = dag_of(args[0])
    return STUCK if subject is None else subject.name


def setdagopname(args: Args, _type: Type, _resolver: Resolver) -> Value:
    subject = dag_of(args[0])
    if subject is None or not isinstance(args[1], str):
        return STUCK
    return make_dag([subject.operator, *subject.args], args[1], subject.names, subject.position)


def _argument_number(subject: Dag | None, key: Value) -> int | None:
    if subject is None or not (key.__class__ is int or isinstance(key, str)):
        return None
    if isinstance(key, str):
        if key not in subject.names:
            raise TableGenError(f"{brief(subject)} has no argument named '{key[:200]}'")
        return subject.names.index(key)
    if not 0 <= key < len(subject.args):
        raise TableGenError(f"{brief(subject)} has no argument number {key}")
    return int(key)


def getdagarg(args: Args, wanted: Type, _resolver: Resolver) -> Value:
    number = _argument_number(subject := dag_of(args[0]), args[1])
    if subject is None or number is None:
        return STUCK
    own = type_of(subject.args[number])
    return subject.args[number] if own and own.converts_to(wanted) else None


def getdagname(args: Args, _type: Type, _resolver: Resolver) -> Value:
    number = _argument_number(subject := dag_of(args[0]), args[1])
    return STUCK if subject is None or number is None else subject.names[number]


def setdagarg(args: Args, _type: Type, _resolver: Resolver) -> Value:
    number = _argument_number(subject := dag_of(args[0]), args[1])
    if subject is None or number is None:
        return STUCK
    parts = [subject.operator, *subject.args]
    parts[number + 1] = args[2]
    return make_dag(parts, subject.name, subject.names, subject.position)


def setdagname(args: Args, _type: Type, _resolver: Resolver) -> Value:
    number = _argument_number(subject := dag_of(args[0]), args[1])
    if subject is None or number is None or isinstance(args[2], Term):
        return STUCK
    names = (*subject.names[:number], args[2], *subject.names[number + 1 :])
    return make_dag([subject.operator, *subject.args], subject.name, names, subject.position)


def cond(args: Args, result_type: Type, _resolver: Resolver) -> Value:
    for place in range(0, len(args), 2):
        holds = as_integer(args[place])
        if holds is None:
            return STUCK
        if holds:
            value = convert(args[place + 1], result_type)
            return args[place + 1] if value is STUCK else value
    raise TableGenError("no condition of this !cond holds")
