"""Terms for bang operators that cannot be folded yet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter

from isel.support.tuples import NamedTuple
from isel.tablegen.eval.bits import BitsTerm
from isel.tablegen.eval.casts import STUCK, as_integer
from isel.tablegen.eval.context import Context
from isel.tablegen.eval.operators.folds import Fold, exists, instances, isa
from isel.tablegen.eval.resolvers import (
    FINAL_PASS,
    OPERATOR_VARIABLE,
    UNRESOLVED,
    Resolver,
    ShadowResolver,
    Term,
    Variable,
    apply_in_loop,
)
from isel.tablegen.eval.terms import Compound, dag_of, items_of, make_dag, make_list
from isel.tablegen.records import Record
from isel.tablegen.spelling import Speller
from isel.tablegen.types import ListType, Type
from isel.tablegen.values import Bits, Dag, Value

_MAX_REMEMBERED = 4096


class Operator(NamedTuple):
    fold: Fold
    form: str  # how it prints, with {all}, {type}, or operands by number
    retried: bool = False  # the answer may come only with the final pass over a def


class Operation(Compound):
    __slots__ = ("operator", "parameter")
    operator: Operator
    parameter: Type  # what the fold is given

    def resolve(self, resolver: Resolver) -> Value:
        # As `Compound.resolve`, without the call of `rebuild`: most terms are operations.
        result = resolver.get(self)
        if result is None:
            args = [*self.args]
            for place, term in self.unresolved:
                if term.needs & resolver.provides:
                    args[place] = term.resolve(resolver)
            result = self.operator.fold(args, self.parameter, resolver)
            if result is STUCK:
                result = _operation(self.__class__, self.operator, args, self.type, self.parameter)
            resolver[self] = result
        return result

    def spell(self, speller: Speller) -> str:
        texts = speller.each(self.args)
        return self.operator.form.format(*texts, all=", ".join(texts), type=self.parameter)


def _operation(
    kind: type[Operation], operator: Operator, args: Sequence[Value], result_type: Type, parameter: Type
) -> Operation:
    term = kind(args, result_type, UNRESOLVED | FINAL_PASS if operator.retried else UNRESOLVED)
    term.operator, term.parameter = operator, parameter
    return term


def operate(
    operator: Operator,
    args: Sequence[Value],
    result_type: Type,
    resolver: Resolver,
    parameter: Type | None = None,
    kind: type[Operation] = Operation,
) -> Value:
    result = operator.fold(args, parameter or result_type, resolver)
    return _operation(kind, operator, args, result_type, parameter or result_type) if result is STUCK else result


class Cond(Operation):
    """`!cond`, with each condition before its value."""

    __slots__ = ()

    def spell(self, speller: Speller) -> str:
        texts = speller.each(self.args)
        pairs = zip(texts[::2], texts[1::2], strict=True)
        return f"!cond({', '.join([f'{test}: {value}' for test, value in pairs])})"


class And(Operation):
    """`!and`, which leaves its right operand alone once the left one settles the result."""

    __slots__ = ()
    decisive = 0

    def __init__(self, args: Sequence[Value], result_type: Type, needs: int) -> None:
        # Written with a constant left operand, it folds in the next substitution, whatever that binds.
        super().__init__(args, result_type, -1 if as_integer(args[0]) == self.decisive else needs)

    def resolve(self, resolver: Resolver) -> Value:
        if as_integer(resolver.apply(self.args[0])) == self.decisive:
            return self.decisive
        return Operation.resolve(self, resolver)


class Or(And):
    __slots__ = ()
    decisive = -1


class If(Compound):
    """`!if`. Once the condition is known, the other branch is never looked at, so recursion can end."""

    __slots__ = ()

    def resolve(self, resolver: Resolver) -> Value:
        result = resolver.get(self)
        if result is None:
            test, yes, no = self.args
            provides = resolver.provides
            if isinstance(test, Term) and test.needs & provides:
                test = test.resolve(resolver)
            holds = test if test.__class__ is bool else as_integer(test)
            if holds is None:
                result = If((test, resolver.apply(yes), resolver.apply(no)), self.type)
            else:
                result = yes if holds else no
                if isinstance(result, Term) and result.needs & provides:
                    result = result.resolve(resolver)
            resolver[self] = result
        return result

    def spell(self, speller: Speller) -> str:
        return f"!if({speller.joined(self.args)})"


def choose(test: Value, yes: Value, no: Value, result_type: Type) -> Value:
    holds = as_integer(test)
    return If((test, yes, no), result_type) if holds is None else yes if holds else no


class Binder:
    """What stays the same about one `Iteration` of the text through all substitutions."""

    __slots__ = ("body", "names", "outermost", "type", "variables")

    def __init__(self, variables: tuple[Variable, ...], body: Value, result_type: Type, outermost: bool) -> None:
        self.variables = variables
        self.names = tuple([variable.name for variable in variables])
        self.type = result_type
        self.outermost = outermost  # inside no other
        self.body = body


class Iteration(Compound):
    """An operator that declares variables for its last operand."""

    __slots__ = ("binder",)
    binder: Binder

    @classmethod
    def of(cls, binder: Binder, args: list[Value], resolver: Resolver) -> Value:
        result = cls.fold(binder, args, resolver)
        if result is STUCK:
            result = cls(args, binder.type)
            result.binder = binder
            if binder.outermost and result.needs > 0:
                result.needs &= ~OPERATOR_VARIABLE
        return result

    @staticmethod
    def fold(binder: Binder, args: list[Value], resolver: Resolver) -> Value:
        raise NotImplementedError

    def resolve(self, resolver: Resolver) -> Value:
        result = resolver.get(self)
        if result is None:
            args, binder, provides = [*self.args], self.binder, resolver.provides
            for place, term in self.unresolved:
                if term.needs & provides:
                    hides = place == len(args) - 1 and any(map(resolver.binds, binder.names))
                    args[place] = term.resolve(ShadowResolver(resolver, binder.names) if hides else resolver)
            result = resolver[self] = self.of(binder, args, resolver)
        return result


def _as_function(binder: Binder, body: Value, outer: Resolver) -> Callable[[Value], Value]:
    """What the body gives for an item. Defs and numbers come again and again, so their results are remembered."""
    context, name, in_record = outer.context, binder.names[0], outer.in_record
    provides = context.needs_of_name[name]
    if not (isinstance(body, Term) and body.needs & provides):
        return lambda _item: body
    known = context.loop_results.setdefault(binder, {}) if body is binder.body else {}

    def apply(item: Value) -> Value:
        is_key = item.__class__ is Record or item.__class__ is int
        result = known.get(item) if is_key else None
        if result is None:
            result = apply_in_loop(body, context, {name: item}, provides, in_record)
            if is_key and in_record and len(known) < _MAX_REMEMBERED and not isinstance(result, Term):
                known[item] = result
        return result

    return apply


class Foreach(Iteration):
    __slots__ = ()

    @staticmethod
    def fold(binder: Binder, args: list[Value], resolver: Resolver) -> Value:
        if isinstance(binder.type, ListType):
            items = items_of(args[0])
            if items is None:
                return STUCK
            apply = _as_function(binder, args[1], resolver)
            return make_list([apply(item) for item in resolver.context.budget.counted(items)], binder.type)
        dag = dag_of(args[0])
        return STUCK if dag is None else _map_dag(dag, _as_function(binder, args[1], resolver), resolver.context)

    def spell(self, speller: Speller) -> str:
        return f"!foreach({speller.joined((*self.binder.variables, *self.args))})"


def _map_dag(dag: Dag, apply: Callable[[Value], Value], context: Context) -> Value:
    context.budget.spend(1 + len(dag.args))
    parts = [apply(dag.operator)]
    for arg in dag.args:
        inner = dag_of(arg)
        parts.append(_map_dag(inner, apply, context) if inner else apply(arg))
    unchanged = all(new is old for new, old in zip(parts, (dag.operator, *dag.args), strict=True))
    name = dag.name if unchanged or context.dialect.foreach_keeps_dag_names else None
    return make_dag(parts, name, dag.names, dag.position)


class Filter(Iteration):
    __slots__ = ()

    @staticmethod
    def fold(binder: Binder, args: list[Value], resolver: Resolver) -> Value:
        items = items_of(args[0])
        if items is None:
            return STUCK
        assert isinstance(binder.type, ListType)
        apply, kept = _as_function(binder, args[1], resolver), []
        for item in resolver.context.budget.counted(items):
            holds = as_integer(apply(item))
            if holds is None:
                return STUCK
            if holds:
                kept.append(item)
        return make_list(kept, binder.type)

    def spell(self, speller: Speller) -> str:
        return f"!filter({speller.joined((*self.binder.variables, *self.args))})"


class Sort(Iteration):
    """By a key that is a number or a string. Items with equal keys keep their order."""

    __slots__ = ()

    @staticmethod
    def fold(binder: Binder, args: list[Value], resolver: Resolver) -> Value:
        items = items_of(args[0])
        if items is None:
            return STUCK
        assert isinstance(binder.type, ListType)
        apply, keyed = _as_function(binder, args[1], resolver), []
        for item in resolver.context.budget.counted(items):
            key = apply(item)
            if not isinstance(key, str) and (key := as_integer(key)) is None:
                return STUCK
            keyed.append((resolver.context.examined(key) if isinstance(key, str) else key, item))
        if len({isinstance(key, str) for key, _ in keyed}) > 1:
            return STUCK
        return make_list([item for _, item in sorted(keyed, key=itemgetter(0))], binder.type)

    def spell(self, speller: Speller) -> str:
        return f"!sort({speller.joined((*self.binder.variables, *self.args))})"


class Foldl(Iteration):
    __slots__ = ()

    @staticmethod
    def fold(binder: Binder, args: list[Value], resolver: Resolver) -> Value:
        total, items, body = args[0], items_of(args[1]), args[2]
        if items is None:
            return STUCK
        context, (total_name, item_name) = resolver.context, binder.names
        provides = context.needs_of_name[total_name] | context.needs_of_name[item_name]
        varies = isinstance(body, Term) and body.needs & provides
        for item in context.budget.counted(items):
            values = {total_name: total, item_name: item}
            total = apply_in_loop(body, context, values, provides, resolver.in_record) if varies else body
        return total

    def spell(self, speller: Speller) -> str:
        return f"!foldl({speller.joined((*self.args[:2], *self.binder.variables, self.args[2]))})"


def is_incomplete(default: Value, looks_into_lists: bool) -> bool:
    """Whether LLVM takes a template argument's default for no default. Its rule is odd about some operators."""
    pending, seen = [default], set()
    while pending:
        value = pending.pop()
        if value is None or isinstance(value, Foldl) or (isinstance(value, (Bits, BitsTerm)) and value.unset):
            return True
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, Operation) and value.operator.fold in (isa, exists, instances):
            return True
        if isinstance(value, (If, Cond, Iteration)) or (isinstance(value, Operation) and len(value.args) > 2):
            pending += value.args
        elif looks_into_lists:
            pending += items_of(value) or ()
    return False


def free_variables(value: Value, bound: frozenset[str] = frozenset()) -> set[str]:
    names: set[str] = set()
    pending, seen = [value], set()
    while pending:
        term = pending.pop()
        if not isinstance(term, Term) or term in seen:
            continue
        seen.add(term)
        if isinstance(term, Variable):
            names.add(term.name)
        elif isinstance(term, Iteration):
            pending += term.args[:-1]
            names |= free_variables(term.args[-1], frozenset(term.binder.names))
        else:
            pending += term.parts()
    return names - bound
