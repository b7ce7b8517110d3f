"""The defs so far, and the last steps that turn a draft into one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from isel.support.diagnostics import Location, Reporter
from isel.tablegen.eval.bindings import Bindings, Completion
from isel.tablegen.eval.bits import BitOf, BitsTerm
from isel.tablegen.eval.casts import as_integer, describe
from isel.tablegen.eval.drafts import Arguments, Check, ClassTemplate, Draft, Entry, resolve_fields
from isel.tablegen.eval.recovery import MAX_FAULTS, STAND_IN
from isel.tablegen.eval.terms import AnonymousName, FieldAccess, Variable
from isel.tablegen.records import Record
from isel.tablegen.shapes import Shape
from isel.tablegen.spelling import brief
from isel.tablegen.types import BIT, RecordType, Type
from isel.tablegen.values import (
    CLASS_ARGUMENT,
    LARGE,
    MAX_LIST_LENGTH,
    MAX_STRING_LENGTH,
    OWN_NAME,
    Fault,
    OverLimit,
    Term,
    Value,
)
from isel.tablegen.versions import Dialect

MAX_DRAFTS = 2_000_000
MAX_STEPS = 10_000_000
MAX_INSTANCE_DEPTH = 1000
_LONG_LOOP = 100


def too_many_records() -> Fault:
    return OverLimit(f"this makes more than the limit of {MAX_DRAFTS:,} records")


class World:
    def __init__(self, dialect: Dialect, locate: Callable[[int], Location], reporter: Reporter) -> None:
        self.dialect = dialect
        self.defs: dict[str, Record] = {}
        self.empty_shape = Shape(locate)
        self.drafts = 0  # how many there have been, which numbers them
        self.kinds_of_name: dict[str, int] = {}  # what the variables of each name wait for
        self.defsets: list[tuple[RecordType, list[Record], int]] = []  # the open ones, with their positions
        self.steps = 0
        self.faults: list[Fault] = []
        self._reporter = reporter
        self._variables: dict[tuple[str, Type, int], Variable] = {}
        self._anonymous_names = 0
        self._instance_depth = 0
        self._dumps = 0

    def variable(self, name: str, variable_type: Type, waits: int) -> Variable:
        key = name, variable_type, waits
        variable = self._variables.get(key)
        if variable is None:
            variable = self._variables[key] = Variable(name, variable_type, waits)
            self.kinds_of_name[name] = self.kinds_of_name.get(name, 0) | waits
        return variable

    def next_anonymous_name(self) -> str:
        self._anonymous_names += 1
        return f"anonymous_{self._anonymous_names - 1}"

    def provisional_name(self) -> Value:
        name = self.next_anonymous_name()
        return AnonymousName(name) if self.dialect.renames_anonymous_defs else name

    def new_draft(self, name: Value, position: int, anonymous: bool = False) -> Draft:
        self.drafts += 1
        return Draft(name, self.drafts, self.empty_shape, (position,), anonymous)

    def go_on_after(self, fault: Fault) -> None:
        """Keep the fault for the end, unless it is time to stop."""
        if isinstance(fault, OverLimit) or len(self.faults) + 1 == MAX_FAULTS:
            raise fault
        if STAND_IN not in fault.message:
            self.faults.append(fault)

    def stand_in(self, position: int) -> Record:
        return Record(STAND_IN, 0, self.empty_shape, [], (position,), False)

    def spend(self, steps: int, drafts: int = 0) -> None:
        """Count work, and stop when it and the records that are about to be made pass the limits."""
        self.steps += steps
        if self.drafts + drafts > MAX_DRAFTS:
            raise too_many_records()
        if self.steps > MAX_STEPS:
            raise OverLimit(f"this takes more than the limit of {MAX_STEPS:,} steps of evaluation")

    def allow_list(self, length: int) -> None:
        if length > MAX_LIST_LENGTH:
            raise Fault(f"a list of {length:,} elements is over the limit of {MAX_LIST_LENGTH:,}")
        if length > LARGE:
            self.spend(length >> 3)

    def allow_string(self, length: int) -> None:
        if length > MAX_STRING_LENGTH:
            raise Fault(f"a string is over the limit of {MAX_STRING_LENGTH:,} characters")
        if length > LARGE:
            self.spend(length >> 6)

    def paced(self, items: Sequence[Value]) -> Iterable[Value]:
        """The items of a loop, counted as work."""
        self.spend(len(items))
        return items if len(items) < _LONG_LOOP else self._watched(items)

    def _watched(self, items: Sequence[Value]) -> Iterator[Value]:
        # When even the cheapest of the first rounds, repeated, passes a limit, do not wait to get there.
        costs = []
        for item in items[:3]:
            steps, drafts = self.steps, self.drafts
            yield item
            costs.append((self.steps - steps, self.drafts - drafts))
        steps, drafts = (min(column) * (len(items) - 3) for column in zip(*costs, strict=True))
        self.spend(steps, drafts)
        self.steps -= steps
        yield from items[3:]

    def add_entry(self, entry: Entry) -> None:
        """Take a def or a check that stands in no loop and no multiclass."""
        if isinstance(entry, Draft):
            self._add_def(entry)
        elif isinstance(entry, Check):
            self._run_check(entry.substituted(Completion(self, None)) if entry.is_dump else entry)

    def _add_def(self, draft: Draft) -> None:
        try:
            record = self._complete(draft, self._final_name(draft))
            for slot in draft.open:
                if not (self.dialect.tolerates_unread_fields and _reads_unset_field(record.values[slot])):
                    _require_resolved(record, slot)
            self._run_checks(draft)
            for wanted, members, position in self.defsets:
                if not record.shape.type.is_a(wanted):
                    fault = Fault(f"'{record.name}' is in a defset, but is not of its class {wanted}")
                    fault.notes.append(("the defset", position))
                    raise fault
                members.append(record)
        except Fault as fault:
            raise draft.blame(fault) from None
        if self.defs.setdefault(record.name, record) is not record:
            message = (
                f"{record.location}: LLVM drops this second def '{record.name}' of an anonymous defm; name the defm"
            )
            self._reporter.warn(message)

    def _final_name(self, draft: Draft) -> str:
        name = draft.name
        if name.__class__ is not str:
            name = name.name if name.__class__ is AnonymousName else Completion(self, None).apply(name)
            if not isinstance(name, str):
                raise Fault(f"the name of this record does not resolve to a string: {brief(name)}")
        if name not in self.defs:
            return str(name)
        if draft.anonymous:
            return self.next_anonymous_name()
        if isinstance(draft.name, Term) and draft.name.waits & OWN_NAME:
            return str(name)
        fault = Fault(f"def '{name[:200]}' is defined already")
        fault.notes.append(("the first definition", self.defs[name].positions[0]))
        raise fault

    def _complete(self, draft: Draft, name: str) -> Record:
        record = Record(name, draft.id, draft.shape, draft.values, draft.positions, draft.anonymous)
        if len(draft.values) > LARGE:
            self.allow_list(len(draft.values))
        if draft.open or draft.checks:
            completion = Completion(self, record, draft.name)
            draft.open = resolve_fields(draft.values, draft.open, draft.shape, completion)
            if draft.checks:
                draft.checks = tuple([check.substituted(completion) for check in draft.checks])
        return record

    def _run_checks(self, draft: Draft) -> None:
        if draft.checks:
            for check in sorted(draft.checks, key=lambda check: check.is_dump):
                self._run_check(check)

    def _run_check(self, check: Check) -> None:
        if check.is_dump:
            if not isinstance(check.message, str):
                raise Fault(f"the message of this dump does not resolve: {brief(check.message)}", check.position)
            self._dumps += 1
            place = self.empty_shape.locate(check.position)
            self._reporter.note(f"{place.file}:{place.line}: {check.message}", once=f"dump {id(self)} {self._dumps}")
            return
        holds = as_integer(check.condition)
        if holds is None:
            raise Fault(f"an assert needs a bit or a number, not {describe(check.condition)}", check.position)
        if not holds:
            message = check.message if isinstance(check.message, str) else brief(check.message)
            raise Fault(f"assertion failed: {message[:2000]}", check.position)

    def instantiate(self, template: ClassTemplate, arguments: Arguments, position: int) -> Record:
        """The anonymous def for `Name<arguments>`."""
        if self._instance_depth == MAX_INSTANCE_DEPTH:
            message = f"'{template.name}' is instantiated {MAX_INSTANCE_DEPTH:,} levels deep; does its recursion end?"
            raise Fault(message, position)
        self.spend(1)
        source = template.draft
        draft = self.new_draft(self.next_anonymous_name(), position, True)
        self._instance_depth += 1
        try:
            draft.shape = template.merge_into(draft, self).shape
            draft.values = source.values.copy()
            if source.open or source.checks:
                bindings: Bindings = template.bindings(arguments, self, CLASS_ARGUMENT)
                draft.open = resolve_fields(draft.values, source.open, draft.shape, bindings)
                if source.checks:
                    draft.checks = tuple([check.substituted(bindings) for check in source.checks])
            record = self._complete(draft, draft.name)
            self.defs.setdefault(record.name, record)
            self._run_checks(draft)
        except Fault as fault:
            raise draft.blame(fault) from None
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
    value, shape = record.values[slot], record.shape
    if isinstance(value, BitsTerm) and all(_names_field(run[2], shape) for run in value.runs):
        return
    if not any(shape.index[name] == slot for name in shape.loose):
        name = list(shape.index)[slot]
        raise Fault(f"field '{name}' of '{record.name}' does not resolve: {brief(value)}")


def _names_field(term: Term, shape: Shape) -> bool:
    base = term.base if isinstance(term, BitOf) else term
    return isinstance(base, Variable) and (base.type is BIT or base.name in shape.index)
