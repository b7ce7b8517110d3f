"""Terms for bang operators that cannot be folded yet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from isel.tablegen.eval.bindings import Bindings, Shadowed, bind
from isel.tablegen.eval.bits import BitsTerm
from isel.tablegen.eval.casts import STUCK, as_integer
from isel.tablegen.eval.folds import Fold, exists, instances, isa
from isel.tablegen.eval.terms import Compound, Variable, dag_of, items_of, make_dag, make_list
from isel.tablegen.records import Record
from isel.tablegen.spelling import Speller
from isel.tablegen.types import ListType, Type
from isel.tablegen.values import COMPLETION, OPEN, OPERATOR_VARIABLE, Bits, Dag, Term, Value

if TYPE_CHECKING:
    from isel.tablegen.eval.world import World

_MAX_REMEMBERED = 4096


class Operator(NamedTuple):
    fold: Fold
    form: str  # how it prints, with {all}, {type}, or operands by number
    retried: bool = False  # the answer may come only with the last look at a def


class Operation(Compound):
    __slots__ = ("operator", "parameter")
    operator: Operator
    parameter: Type  # what the fold is given

    def rebuild(self, args: list[Value], bindings: Bindings) -> Value:
        result = self.operator.fold(args, self.parameter, bindings)
        return _operation(self.__class__, self.operator, args, self.type, self.parameter) if result is STUCK else result

    def spell(self, speller: Speller) -> str:
        texts = speller.each(self.args)
        return self.operator.form.format(*texts, all=", ".join(texts), type=self.parameter)


def _operation(
    kind: type[Operation], operator: Operator, args: Sequence[Value], result_type: Type, parameter: Type
) -> Operation:
    term = kind(args, result_type, OPEN | COMPLETION if operator.retried else OPEN)
    term.operator, term.parameter = operator, parameter
    return term


def operate(
    operator: Operator,
    args: Sequence[Value],
    result_type: Type,
    bindings: Bindings,
    parameter: Type | None = None,
    kind: type[Operation] = Operation,
) -> Value:
    result = operator.fold(args, parameter or result_type, bindings)
    return _operation(kind, operator, args, result_type, parameter or result_type) if result is STUCK else result


class Cases(Operation):
    """`!cond`, with each condition before its value."""

    __slots__ = ()

    def spell(self, speller: Speller) -> str:
        texts = speller.each(self.args)
        pairs = zip(texts[::2], texts[1::2], strict=True)
        return f"!cond({', '.join([f'{test}: {value}' for test, value in pairs])})"


class Conjunction(Operation):
    """`!and`, which leaves its right operand alone once the left one settles the result."""

    __slots__ = ()
    decisive = 0

    def __init__(self, args: Sequence[Value], result_type: Type, waits: int) -> None:
        # Written with a constant left operand, it folds in the next substitution, whatever that binds.
        super().__init__(args, result_type, -1 if as_integer(args[0]) == self.decisive else waits)

    def resolve(self, bindings: Bindings) -> Value:
        if as_integer(bindings.apply(self.args[0])) == self.decisive:
            return self.decisive
        return Operation.resolve(self, bindings)


class Disjunction(Conjunction):
    __slots__ = ()
    decisive = -1


class Choice(Compound):
    """`!if`. Once the condition is known, the other branch is never looked at, so recursion can end."""

    __slots__ = ()

    def resolve(self, bindings: Bindings) -> Value:
        result = bindings.get(self)
        if result is None:
            test, yes, no = self.args
            offers = bindings.offers
            if isinstance(test, Term) and test.waits & offers:
                test = test.resolve(bindings)
            holds = test if test.__class__ is bool else as_integer(test)
            if holds is None:
                result = Choice((test, bindings.apply(yes), bindings.apply(no)), self.type)
            else:
                result = yes if holds else no
                if isinstance(result, Term) and result.waits & offers:
                    result = result.resolve(bindings)
            bindings[self] = result
        return result

    def spell(self, speller: Speller) -> str:
        return f"!if({speller.row(self.args)})"


def choose(test: Value, yes: Value, no: Value, result_type: Type) -> Value:
    holds = as_integer(test)
    return Choice((test, yes, no), result_type) if holds is None else yes if holds else no


class Binder:
    """What stays the same about one `!foreach`, `!filter` or `!foldl` of the text through all substitutions."""

    __slots__ = ("body", "names", "outermost", "results", "type", "variables")

    def __init__(self, variables: tuple[Variable, ...], body: Value, result_type: Type, outermost: bool) -> None:
        self.variables = variables
        self.names = tuple([variable.name for variable in variables])
        self.type = result_type
        self.outermost = outermost  # inside no other
        self.body = body
        self.results: dict[Value, Value] = {}  # of the body as it was written, by item


class Iteration(Compound):
    """An operator that declares variables for its last operand."""

    __slots__ = ("binder",)
    binder: Binder

    @classmethod
    def of(cls, binder: Binder, args: list[Value], bindings: Bindings) -> Value:
        result = cls.fold(binder, args, bindings)
        if result is STUCK:
            result = cls(args, binder.type)
            result.binder = binder
            if binder.outermost and result.waits > 0:
                result.waits &= ~OPERATOR_VARIABLE
        return result

    @staticmethod
    def fold(binder: Binder, args: list[Value], bindings: Bindings) -> Value:
        raise NotImplementedError

    def resolve(self, bindings: Bindings) -> Value:
        result = bindings.get(self)
        if result is None:
            args, binder, offers = list(self.args), self.binder, bindings.offers
            for place, term in self.holes:
                if term.waits & offers:
                    hides = place == len(args) - 1 and any(map(bindings.binds, binder.names))
                    args[place] = term.resolve(Shadowed(bindings, binder.names) if hides else bindings)
            result = bindings[self] = self.of(binder, args, bindings)
        return result


def _as_function(binder: Binder, body: Value, outer: Bindings) -> Callable[[Value], Value]:
    """What the body gives for an item. Defs and numbers come again and again, so their results are remembered."""
    world, name, in_record = outer.world, binder.names[0], outer.in_record
    offers = world.kinds_of_name[name]
    if not (isinstance(body, Term) and body.waits & offers):
        return lambda _item: body
    known = binder.results if body is binder.body else {}

    def apply(item: Value) -> Value:
        is_key = item.__class__ is Record or item.__class__ is int
        result = known.get(item) if is_key else None
        if result is None:
            result = bind(world, {name: item}, offers, in_record).apply_once(body)
            if is_key and in_record and len(known) < _MAX_REMEMBERED and not isinstance(result, Term):
                known[item] = result
        return result

    return apply


class Foreach(Iteration):
    __slots__ = ()

    @staticmethod
    def fold(binder: Binder, args: list[Value], bindings: Bindings) -> Value:
        if isinstance(binder.type, ListType):
            items = items_of(args[0])
            if items is None:
                return STUCK
            apply = _as_function(binder, args[1], bindings)
            return make_list([apply(item) for item in bindings.world.paced(items)], binder.type)
        dag = dag_of(args[0])
        return STUCK if dag is None else _map_dag(dag, _as_function(binder, args[1], bindings), bindings.world)

    def spell(self, speller: Speller) -> str:
        return f"!foreach({speller.row((*self.binder.variables, *self.args))})"


def _map_dag(dag: Dag, apply: Callable[[Value], Value], world: World) -> Value:
    world.spend(1 + len(dag.args))
    parts = [apply(dag.operator)]
    for arg in dag.args:
        inner = dag_of(arg)
        parts.append(_map_dag(inner, apply, world) if inner else apply(arg))
    unchanged = all(new is old for new, old in zip(parts, (dag.operator, *dag.args), strict=True))
    name = dag.name if unchanged or world.dialect.foreach_keeps_dag_names else None
    return make_dag(parts, name, dag.names, dag.position)


class Filter(Iteration):
    __slots__ = ()

    @staticmethod
    def fold(binder: Binder, args: list[Value], bindings: Bindings) -> Value:
        items = items_of(args[0])
        if items is None:
            return STUCK
        assert isinstance(binder.type, ListType)
        apply, kept = _as_function(binder, args[1], bindings), []
        for item in bindings.world.paced(items):
            holds = as_integer(apply(item))
            if holds is None:
                return STUCK
            if holds:
                kept.append(item)
        return make_list(kept, binder.type)

    def spell(self, speller: Speller) -> str:
        return f"!filter({speller.row((*self.binder.variables, *self.args))})"


class Foldl(Iteration):
    __slots__ = ()

    @staticmethod
    def fold(binder: Binder, args: list[Value], bindings: Bindings) -> Value:
        total, items, body = args[0], items_of(args[1]), args[2]
        if items is None:
            return STUCK
        world, (total_name, item_name) = bindings.world, binder.names
        offers = world.kinds_of_name[total_name] | world.kinds_of_name[item_name]
        for item in world.paced(items):
            total = bind(world, {total_name: total, item_name: item}, offers, bindings.in_record).apply_once(body)
        return total

    def spell(self, speller: Speller) -> str:
        return f"!foldl({speller.row((*self.args[:2], *self.binder.variables, self.args[2]))})"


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
        if isinstance(value, (Choice, Cases, Iteration)) or (isinstance(value, Operation) and len(value.args) > 2):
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
