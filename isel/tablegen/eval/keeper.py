"""Turns finished prototypes into defs: names them, resolves their fields, and runs their asserts."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter

from isel.support.diagnostics import Location, Reporter
from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.bits import BitOf, BitsTerm
from isel.tablegen.eval.casts import as_integer, describe
from isel.tablegen.eval.context import Context
from isel.tablegen.eval.formulas import Formulas
from isel.tablegen.eval.limits import LARGE, MAX_INSTANCE_DEPTH
from isel.tablegen.eval.prototypes import Check, Entry, Prototype, resolve_fields
from isel.tablegen.eval.recovery import PLACEHOLDER
from isel.tablegen.eval.resolvers import CLASS_ARGUMENT, OWN_NAME, RecordResolver, Term, Variable
from isel.tablegen.eval.templates import Arguments, ClassTemplate
from isel.tablegen.eval.terms import AnonymousName, FieldAccess
from isel.tablegen.records import Record
from isel.tablegen.schema import Schema
from isel.tablegen.spelling import brief
from isel.tablegen.types import BIT, RecordType
from isel.tablegen.values import Value


class RecordKeeper:
    def __init__(self, context: Context, locate: Callable[[int], Location], reporter: Reporter) -> None:
        self.context = context
        self.defsets: list[tuple[RecordType, list[Record], int]] = []  # the open ones, with their positions
        self.formulas = Formulas()
        self._defs = context.defs
        self._empty_schema = Schema(locate)
        self.reporter = reporter
        self._instance_depth = 0
        self._dumps = 0

    def provisional_name(self) -> Value:
        name = self.context.next_anonymous_name()
        return AnonymousName(name) if self.context.dialect.renames_anonymous_defs else name

    def new_prototype(self, name: Value, position: int, anonymous: bool = False) -> Prototype:
        self.context.budget.records += 1
        return Prototype(name, self.context.budget.records, self._empty_schema, (position,), anonymous)

    def placeholder(self, position: int) -> Record:
        """A def to go on with, in place of an unknown name."""
        return Record(PLACEHOLDER, 0, self._empty_schema, [], (position,), False)

    def add(self, entry: Entry) -> None:
        """Take a def or a check that stands in no loop and no multiclass."""
        if isinstance(entry, Prototype):
            self._add_def(entry)
        elif isinstance(entry, Check):
            self._run_check(entry.substituted(RecordResolver(self.context, None)) if entry.is_dump else entry)

    def _add_def(self, prototype: Prototype) -> None:
        try:
            record = self._complete(prototype, self._final_name(prototype))
            for slot in prototype.unresolved:
                if not (self.context.dialect.tolerates_unread_fields and _reads_unset_field(record.values[slot])):
                    _require_resolved(record, slot)
            self._run_checks(prototype)
            for wanted, members, position in self.defsets:
                if not record.schema.type.is_a(wanted):
                    error = TableGenError(f"'{record.name}' is in a defset, but is not of its class {wanted}")
                    error.notes.append(("the defset", position))
                    raise error
                members.append(record)
        except TableGenError as error:
            raise prototype.locate_error(error) from None
        if self._defs.setdefault(record.name, record) is not record:
            message = (
                f"{record.location}: LLVM drops this second def '{record.name}' of an anonymous defm; name the defm"
            )
            self.reporter.warn(message)

    def _final_name(self, prototype: Prototype) -> str:
        name = prototype.name
        if name.__class__ is not str:
            name = name.name if name.__class__ is AnonymousName else RecordResolver(self.context, None).apply(name)
            if not isinstance(name, str):
                raise TableGenError(f"the name of this record does not resolve to a string: {brief(name)}")
        if name not in self._defs:
            return str(name)
        if prototype.anonymous:
            return self.context.next_anonymous_name()
        if isinstance(prototype.name, Term) and prototype.name.needs & OWN_NAME:
            return str(name)
        error = TableGenError(f"def '{name[:200]}' is defined already")
        error.notes.append(("the first definition", self._defs[name].positions[0]))
        raise error

    def _complete(self, prototype: Prototype, name: str) -> Record:
        record = Record(
            name, prototype.id, prototype.schema, prototype.values, prototype.positions, prototype.anonymous
        )
        if len(prototype.values) > LARGE:
            self.context.budget.allow_list(len(prototype.values))
        if prototype.unresolved or prototype.checks:
            resolver = RecordResolver(self.context, record, prototype.name)
            unresolved = self.formulas.apply(prototype, resolver)
            prototype.unresolved = resolve_fields(prototype.values, unresolved, prototype.schema, resolver)
            if prototype.checks:
                prototype.checks = tuple([check.substituted(resolver) for check in prototype.checks])
        return record

    def _run_checks(self, prototype: Prototype) -> None:
        if prototype.checks:
            for check in sorted(prototype.checks, key=attrgetter("is_dump")):
                self._run_check(check)

    def _run_check(self, check: Check) -> None:
        if check.is_dump:
            if not isinstance(check.message, str):
                raise TableGenError(
                    f"the message of this dump does not resolve: {brief(check.message)}", check.position
                )
            self._dumps += 1
            place = self._empty_schema.locate(check.position)
            self.reporter.note(f"{place.file}:{place.line}: {check.message}", once=f"dump {id(self)} {self._dumps}")
            return
        holds = as_integer(check.condition)
        if holds is None:
            raise TableGenError(f"an assert needs a bit or a number, not {describe(check.condition)}", check.position)
        if not holds:
            message = check.message if isinstance(check.message, str) else brief(check.message)
            raise TableGenError(f"assertion failed: {message[:2000]}", check.position)

    def instantiate(self, template: ClassTemplate, arguments: Arguments, position: int) -> Record:
        """The anonymous def for `Name<arguments>`."""
        if self._instance_depth == MAX_INSTANCE_DEPTH:
            message = f"'{template.name}' is instantiated {MAX_INSTANCE_DEPTH:,} levels deep; does its recursion end?"
            raise TableGenError(message, position)
        self.context.budget.spend(1)
        source = template.prototype
        prototype = self.new_prototype(self.context.next_anonymous_name(), position, True)
        self._instance_depth += 1
        try:
            prototype.schema = template.inheritance(prototype, self.context).schema
            prototype.values = source.values.copy()
            if source.unresolved or source.checks:
                resolver = template.resolver(arguments, self.context, CLASS_ARGUMENT)
                prototype.unresolved = resolve_fields(prototype.values, source.unresolved, prototype.schema, resolver)
                if source.checks:
                    prototype.checks = tuple([check.substituted(resolver) for check in source.checks])
            record = self._complete(prototype, prototype.name)
            self._defs.setdefault(record.name, record)
            self._run_checks(prototype)
        except TableGenError as error:
            raise prototype.locate_error(error) from None
        finally:
            self._instance_depth -= 1
        return record


def _reads_unset_field(value: Value) -> bool:
    return (
        isinstance(value, FieldAccess)
        and isinstance(value.base, Record)
        and value.name in value.base
        and not isinstance(value.base[value.name], Term)
    )


def _require_resolved(record: Record, slot: int) -> None:
    """Bits may go on naming other fields of the record, as `Inst` names its operands."""
    value, schema = record.values[slot], record.schema
    if isinstance(value, BitsTerm) and all(_names_field(run[2], schema) for run in value.runs):
        return
    if not any(schema.index[name] == slot for name in schema.nonconcrete):
        name = list(schema.index)[slot]
        raise TableGenError(f"field '{name}' of '{record.name}' does not resolve: {brief(value)}")


def _names_field(term: Term, schema: Schema) -> bool:
    base = term.base if isinstance(term, BitOf) else term
    return isinstance(base, Variable) and (base.type is BIT or base.name in schema.index)
