"""Runs only the top-level statements that an edit can have changed.

A statement is remembered with its tokens, all that it looked up, and all that it defined. If it has the same tokens and
would find the same objects, its definitions are taken again. One that runs makes new objects, so those that use them
run too:

    class Op<string s> ...          edited: runs
    def ADD : Op<"add">;            finds another `Op`: runs
    def GPR : RegisterClass<...>;   finds what it found: remembered
    def : Pat<..., (ADD ...)>;      finds another `ADD`: runs

Three things shift for all later statements, and are settled apart: the ids of records, the positions of tokens, and the
numbers of anonymous defs (`names`).
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property

from isel.support.diagnostics import Location, Reporter
from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.context import Context
from isel.tablegen.eval.keeper import RecordKeeper
from isel.tablegen.eval.limits import Budget
from isel.tablegen.eval.record_count import refuse_too_many_records
from isel.tablegen.eval.recovery import Recovery
from isel.tablegen.eval.statements import Statements
from isel.tablegen.incremental.names import MARK, Numbers, fields_with_serials, serial_name
from isel.tablegen.incremental.tracking import Tracked, Traffic
from isel.tablegen.load import Evaluated
from isel.tablegen.records import Record
from isel.tablegen.syntax.lexer import END, Passage, Tokens
from isel.tablegen.syntax.parser import parse_one
from isel.tablegen.values import Value
from isel.tablegen.versions import Dialect

_POSITIONS_PER_ROUND = 1 << 32


class Memory:
    """An `Evaluator` for `load_records`. It gives defs and no classes, and they are only valid until the next load."""

    def __init__(self) -> None:
        self.statements_run = 0  # in the last load
        self._state: _State | None = None
        self._passages: dict[object, Passage] = {}
        self._earlier_passages: dict[object, Passage] = {}

    def passage(self, new: Passage) -> Passage:
        key = new.source.name, new.source.text, new.span
        kept = self._passages[key] = self._earlier_passages.get(key) or _LexedPassage(new.source, *new.span)
        return kept

    def evaluate(
        self, tokens: Tokens, dialect: Dialect, reporter: Reporter, on_record: Callable[[int], None]
    ) -> Evaluated | None:
        """None if the file depends on the numbers of anonymous defs, and so can only be evaluated in the plain way."""
        self._earlier_passages, self._passages = self._passages, {}
        if any(isinstance(it, _LexedPassage) and it.spells_anonymous_name for it in self._earlier_passages.values()):
            return None
        while True:
            if self._state is None or self._state.dialect != dialect:
                self._state = _State(dialect)
            round = _Round(self._state, tokens, on_record)
            try:
                evaluated = round.evaluate()
            except _StartAfresh:
                self._state = None
            except _NumbersMatter:
                self._state = None
                return None
            else:
                self.statements_run = round.statements_run
                round.report_to(reporter)
                return evaluated


class _LexedPassage(Passage):
    def texts(self) -> list[str]:
        return self._texts

    @cached_property
    def _texts(self) -> list[str]:
        return super().texts()

    @cached_property
    def spells_anonymous_name(self) -> bool:
        return any("anonymous" in text or MARK in text for text in set(self._texts))


class _StartAfresh(Exception):
    """A class that was declared ahead changed when it was defined, so nothing can run again in between."""


class _NumbersMatter(Exception):
    pass


class _Statement:
    """What running one did."""

    def __init__(self, texts: list[str], position: int) -> None:
        self.texts = texts
        self.position = position  # that of its first token when it ran, by which its records know their places
        self.traffic: list[Traffic] = []
        self.is_repeatable = False  # it printed nothing, and had no error
        self.completed: list[object] = []
        self.classes: list[object] = []
        self.records: list[Record] = []
        self.named: list[tuple[Record, str]] = []  # the records whose names have serial numbers, with those names
        self.fields: list[tuple[Record, int, Value]] = []  # and likewise the fields
        self.serials = range(0)
        self.ids = range(0)
        self.steps = 0


class _State(Context):
    """All that outlasts a round. Terms refer to the keeper, and schemas to `locate`, so both stay the same."""

    def __init__(self, dialect: Dialect) -> None:
        self.tracked: list[Tracked] = []
        super().__init__(dialect, self._make_names)
        self.keeper = RecordKeeper(self, lambda position: self.locate(position), Reporter())
        self.locate: Callable[[int], Location] = lambda position: Location("")
        self.rounds = 0
        self.statements: list[_Statement] = []
        self.ever_completed: set[object] = set()
        self.completed: list[object] = []  # by the statement that is running

    def _make_names(self) -> Tracked:
        self.tracked.append(Tracked())
        return self.tracked[-1]

    def next_anonymous_name(self) -> str:
        self.anonymous_count += 1
        return serial_name(self.anonymous_count - 1)

    def examined(self, text: str) -> str:
        if MARK in text:
            raise _NumbersMatter
        return text

    def completes(self, template: object) -> None:
        self.ever_completed.add(template)
        self.completed.append(template)

    def start_round(self) -> None:
        self.rounds += 1
        self.budget = Budget()
        self.keeper.defsets.clear()
        self.keeper.formulas.forget_defs()
        for names in self.tracked:
            names.clear()
            names.take_traffic()
        for statement in self.statements:
            for record, name in statement.named:
                record.name = name
            for record, slot, value in statement.fields:
                record.values[slot] = value


class _Round:
    def __init__(self, state: _State, tokens: Tokens, on_record: Callable[[int], None]) -> None:
        self.statements_run = 0
        self._state = state
        self._tokens = tokens
        self._shift = shift = state.rounds * _POSITIONS_PER_ROUND  # of the positions in the statements that run now
        self._places = _Places(tokens, shift)
        self._recovery = Recovery()
        self._statements = Statements(state.keeper, self._recovery, lambda position: on_record(position - shift))
        self._numbers = Numbers()
        self._messages: list[str] = []
        self._done: list[_Statement] = []
        self._earlier = state.statements
        self._unused = dict.fromkeys(range(len(self._earlier)))
        self._expected = 0  # of the earlier statements, the one that should come next
        self._new_classes: set[object] = set()
        self._ahead_of_time: set[object] = set()  # classes that are complete, though they should only be declared
        state.start_round()
        state.locate, state.keeper.reporter = self._places.locate, Reporter(self._messages.append)

    def evaluate(self) -> Evaluated:
        state, start = self._state, 0
        try:
            while self._tokens.kinds[start] != END:
                start += len(self._take(start).texts)
        except TableGenError as error:
            self._recovery.keep(error)
            # Those after the error will be wanted again when it is mended.
            state.statements = self._done + [self._earlier[number] for number in self._unused]
            return Evaluated(None, self._errors(), self._places.locate)
        if self._ahead_of_time:
            raise _StartAfresh
        state.statements = self._done
        return Evaluated(({}, self._numbered_defs()), self._errors(), self._places.locate)

    def _take(self, start: int) -> _Statement:
        """The statement that starts at this token, remembered or run."""
        texts = self._tokens.texts
        if self._expected in self._unused:
            known = self._earlier[self._expected].texts
            end = start + len(known)
            if (
                texts[start:end] == known
                and texts[end] != "else"
                and (statement := self._repeat(self._expected, start))
            ):
                return statement
        node, end = parse_one(self._tokens, start, self._shift)
        for number in self._by_texts.get(tuple(texts[start:end]), ()):
            if number in self._unused and (statement := self._repeat(number, start)):
                return statement
        if self._ahead_of_time:
            raise _StartAfresh
        refuse_too_many_records([node])
        return self._run(_Statement(texts[start:end], self._shift + start), lambda: self._statements.run(node))

    @cached_property
    def _by_texts(self) -> dict[tuple[str, ...], list[int]]:
        numbers: dict[tuple[str, ...], list[int]] = {}
        for number in self._unused:
            numbers.setdefault(tuple(self._earlier[number].texts), []).append(number)
        return numbers

    def _repeat(self, number: int, start: int) -> _Statement | None:
        state, statement = self._state, self._earlier[number]
        self._expected = number + 1
        del self._unused[number]
        if not (statement.is_repeatable and all([it.would_repeat for it in statement.traffic])):  # noqa: C419
            return None
        for traffic in statement.traffic:
            dict.update(traffic.names, traffic.added)
        if moved := state.budget.records - statement.ids.start:
            statement.ids = range(state.budget.records, statement.ids.stop + moved)
            for record in statement.records:
                record.id += moved
        state.budget.records = statement.ids.stop
        state.budget.steps += statement.steps
        if statement.classes or statement.completed:
            self._ahead_of_time.update(state.ever_completed.intersection(statement.classes))
            self._ahead_of_time.difference_update(statement.completed)
        self._places.move(statement.position, start)
        self._numbers.take(statement.serials)
        self._done.append(statement)
        return statement

    def _run(self, statement: _Statement, run: Callable[[], None]) -> _Statement:
        state, budget = self._state, self._state.budget
        serial, id, steps = state.anonymous_count, budget.records, budget.steps
        said = len(self._messages), len(self._recovery.errors)
        state.completed = statement.completed
        state.loop_results.clear()  # they would hide what an earlier statement looked up for them
        self.statements_run += 1
        try:
            run()
        finally:
            statement.serials = range(serial, state.anonymous_count)
            self._numbers.take(statement.serials)
            statement.traffic = [traffic for names in state.tracked if (traffic := names.take_traffic())]
            statement.classes = _added(statement, state.classes)
            self._new_classes.update(statement.classes)
            if not self._new_classes.issuperset(statement.completed):
                raise _StartAfresh
        statement.is_repeatable = said == (len(self._messages), len(self._recovery.errors)) and not said[1]
        statement.ids, statement.steps = range(id, budget.records), budget.steps - steps
        statement.records = _added(statement, state.defs)
        statement.named = [(record, record.name) for record in statement.records if MARK in record.name]
        statement.fields = fields_with_serials(statement.records)
        self._done.append(statement)
        return statement

    def _numbered_defs(self) -> dict[str, Record]:
        numbers = self._numbers
        for statement in self._done:
            for record, name in statement.named:
                record.name = numbers.in_text(name)
            for record, slot, value in statement.fields:
                record.values[slot] = numbers.in_value(value)
        defs = {record.name: record for record in dict.values(self._state.defs)}
        if len(defs) < len(self._state.defs):  # as anonymous_1 # "2" is anonymous_12
            raise _NumbersMatter
        return defs

    def _errors(self) -> list[TableGenError]:
        in_text, index = self._numbers.in_text, self._places.index
        for error in self._recovery.errors:
            error.message, error.position = in_text(error.message), error.position and index(error.position)
            error.notes = [(in_text(text), index(position)) for text, position in error.notes]
        return self._recovery.errors

    def report_to(self, reporter: Reporter) -> None:
        for number, message in enumerate(self._messages):
            reporter.repeat(self._numbers.in_text(message), once=f"evaluation {id(self)} {number}")


def _added(statement: _Statement, names: object) -> list[Value]:
    return [value for traffic in statement.traffic if traffic.names is names for value in traffic.added.values()]


class _Places:
    """Where the tokens are now that records know by their positions in some earlier round."""

    def __init__(self, tokens: Tokens, shift: int) -> None:
        self._locate = tokens.places.locate
        self._indexes = {shift: 0}  # by the first position of a run of tokens
        self._starts: list[int] = []

    def move(self, position: int, index: int) -> None:
        self._indexes[position] = index

    def index(self, position: int) -> int:
        if len(self._starts) < len(self._indexes):
            self._starts = sorted(self._indexes)
        start = self._starts[bisect_right(self._starts, position) - 1]
        return position - start + self._indexes[start]

    def locate(self, position: int) -> Location:
        return self._locate(self.index(position))
