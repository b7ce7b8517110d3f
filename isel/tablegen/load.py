"""From a TableGen file to its records."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Protocol

from isel.support import collector
from isel.support.diagnostics import IselError, IselErrors, Location, Note, Reporter
from isel.support.releases import NEWEST_SOURCES, OLDEST
from isel.support.source import StrPath, display_name, read_bytes
from isel.support.tuples import NamedTuple
from isel.tablegen import prelude
from isel.tablegen.errors import TableGenError, VocabularyError
from isel.tablegen.eval.context import Context
from isel.tablegen.eval.keeper import RecordKeeper
from isel.tablegen.eval.record_count import refuse_too_many_records
from isel.tablegen.eval.recovery import FaultyRecords, Recovery
from isel.tablegen.eval.statements import Statements
from isel.tablegen.eval.templates import ClassTemplate
from isel.tablegen.records import Class, Record, RecordSet
from isel.tablegen.syntax.lexer import Passage, Tokens
from isel.tablegen.syntax.parser import parse
from isel.tablegen.syntax.preprocessor import MACRO_NAME, Preprocessor
from isel.tablegen.versions import Dialect, dialect_of, infer_version

_RECURSION_LIMIT = 20_000
_TOKENS_PER_REPORT = 4000
_MAX_NOTES = 12


class Evaluated(NamedTuple):
    definitions: tuple[dict[str, Class], dict[str, Record]] | None  # if the file was read to its end
    errors: list[TableGenError]
    locate: Callable[[int], Location]  # for the positions in the records


class Evaluator(Protocol):
    """A stand-in for the plain evaluation, which may use what it knows from earlier loads."""

    def passage(self, new: Passage) -> Passage: ...

    def evaluate(
        self, tokens: Tokens, dialect: Dialect, reporter: Reporter, on_record: Callable[[int], None]
    ) -> Evaluated | None: ...


def load_records(
    path: StrPath,
    include_dirs: Iterable[StrPath] = (),
    defines: Iterable[str] = (),
    *,
    llvm: int | None = None,
    reporter: Reporter | None = None,
    progress: Callable[[int, int], object] | None = None,
    evaluator: Evaluator | None = None,
) -> RecordSet:
    """Evaluate the file as `llvm-tblgen` of version `llvm` does; without it, as the included headers suggest.

    An include is looked for in the current folder, `include_dirs`, the including file's folder, the bundled tables
    and the prelude. That has the names of LLVM 10, or those of 22 if only they suit the file.
    `dump` statements go to `reporter`. `progress(done, total)` is called now and then.
    """
    macros = list(defines)
    for macro in macros:
        if not MACRO_NAME.fullmatch(macro):
            raise IselError(f"'{macro}' cannot be the name of a macro")
    reporter = reporter or Reporter()
    if llvm is not None and llvm < OLDEST:
        raise IselError(f"LLVM {llvm} is not supported: the versions are {OLDEST} to {NEWEST_SOURCES}")
    if llvm is not None and llvm > NEWEST_SOURCES:
        reporter.warn(f"LLVM {llvm} is newer than isel: its files are read as those of LLVM {NEWEST_SOURCES}")
        llvm = NEWEST_SOURCES
    if llvm is not None and llvm >= prelude.NEARER_TO_NEW:
        macros.append(prelude.NEW_VOCABULARY_MACRO)
    folders = [os.fspath(folder) for folder in include_dirs]
    read_once = cache(read_bytes)  # a pipe cannot be read again

    def load(evaluator: Evaluator | None, *more_macros: str) -> _Outcome:
        reader = Preprocessor(folders, [*macros, *more_macros], read_once, evaluator.passage if evaluator else None)
        return _load(reader, os.fspath(path), llvm, reporter, progress, evaluator)

    outcome = load(evaluator)
    if llvm is None and outcome.lacking_vocabulary == prelude.OLD_VOCABULARY:
        retried = load(None, prelude.NEW_VOCABULARY_MACRO)
        if retried.tokens_after_error < outcome.tokens_after_error:
            reporter.warn(prelude.chose_new_vocabulary(display_name(path)))
            outcome = retried
    if outcome.records is None:
        raise outcome.errors[0] if len(outcome.errors) == 1 else IselErrors(outcome.errors)
    if outcome.errors:
        raise FaultyRecords(outcome.errors, outcome.records)
    return outcome.records


class _Outcome(NamedTuple):
    records: RecordSet | None  # if the file was read to its end
    errors: list[IselError]
    tokens_after_error: int = 0  # the first one
    lacking_vocabulary: int | None = None  # the prelude's, if that may be why there are errors


def _load(
    reader: Preprocessor,
    path: str,
    llvm: int | None,
    reporter: Reporter,
    progress: Callable[[int, int], object] | None,
    evaluator: Evaluator | None,
) -> _Outcome:
    collector.catch_up()  # or the records of earlier loads would pile up
    with room_to_evaluate():
        tokens = reader.read(path)
        dialect = dialect_of(llvm or infer_version(reader.sources.values()))
        _apply_dialect(tokens, dialect)
        job = tokens, dialect, reporter, _reporting(progress, len(tokens.texts))
        definitions, faults, locate = (evaluator and evaluator.evaluate(*job)) or _evaluate(*job)
        records = definitions and RecordSet(*definitions, reader.files, [*reader.includes], dialect.version, locate)
    if progress and records:
        progress(len(tokens.texts), len(tokens.texts))
    if not faults:
        return _Outcome(records, [])
    errors = [_located(error, tokens) for error in faults]
    lacking = [place for place, error in enumerate(faults) if isinstance(error, VocabularyError)]
    vocabulary = prelude.vocabulary_used(reader.sources) if lacking else None
    if vocabulary:
        errors[lacking[0]] = _located(faults[lacking[0]], tokens, prelude.stood_in(vocabulary))
    return _Outcome(records, errors, len(tokens.texts) - (faults[0].position or 0), vocabulary)


@contextmanager
def room_to_evaluate() -> Iterator[None]:
    """Allow deep recursion, and pause the garbage collector."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        with collector.paused():
            yield
    finally:
        sys.setrecursionlimit(limit)


def _reporting(progress: Callable[[int, int], object] | None, total: int) -> Callable[[int], None]:
    reported = 0

    def on_record(position: int) -> None:
        nonlocal reported
        if progress and position > reported + _TOKENS_PER_REPORT:
            reported = position
            progress(position, total)

    return on_record


def _evaluate(tokens: Tokens, dialect: Dialect, reporter: Reporter, on_record: Callable[[int], None]) -> Evaluated:
    context, recovery, locate = Context(dialect), Recovery(), tokens.places.locate
    statements = Statements(RecordKeeper(context, locate, reporter), recovery, on_record)
    try:
        pending, syntax_error = parse(tokens)
        refuse_too_many_records(pending)
        pending.reverse()
        while pending:
            statements.run(pending.pop())  # which frees its tree
        if syntax_error:
            raise syntax_error
    except TableGenError as error:
        recovery.keep(error)
        return Evaluated(None, recovery.errors, locate)
    definitions = {name: _class_record(it) for name, it in context.classes.items()}, context.defs.copy()
    context.release()  # terms refer to it, so it would keep every def alive until a garbage collection
    return Evaluated(definitions, recovery.errors, locate)


def _apply_dialect(tokens: Tokens, dialect: Dialect) -> None:
    reserved = {"assert": dialect.reserves_assert, "dump": dialect.reserves_dump, "deftype": dialect.reserves_deftype}
    for word, is_reserved in reserved.items():
        if not is_reserved:
            tokens.demote(word)
    if not dialect.rejects_leading_paste:
        tokens.ignore_leading_pastes()


def _class_record(template: ClassTemplate) -> Class:
    prototype = template.prototype
    record = Class(template.name, prototype.id, prototype.schema, prototype.values, prototype.positions, False)
    record.parameters = template.parameters
    return record


def _located(error: TableGenError, tokens: Tokens, *advice: Note) -> IselError:
    locate = tokens.places.locate
    notes = list(dict.fromkeys(error.notes))
    if len(notes) > _MAX_NOTES:
        del notes[_MAX_NOTES // 2 : -_MAX_NOTES // 2]
    placed = [Note(text, locate(position)) for text, position in notes]
    return IselError(error.message, locate(error.position or 0), [*placed, *advice])
