"""From a TableGen file to its records."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from isel.support import collector
from isel.support.diagnostics import IselError, IselErrors, Note, Reporter
from isel.support.releases import NEWEST, OLDEST
from isel.support.source import StrPath
from isel.tablegen.eval.drafts import ClassTemplate
from isel.tablegen.eval.forecast import refuse_too_many_records
from isel.tablegen.eval.recovery import FaultyRecords, join_errors
from isel.tablegen.eval.statements import Statements
from isel.tablegen.eval.world import World
from isel.tablegen.records import Class, RecordSet
from isel.tablegen.syntax.lexer import Tokens
from isel.tablegen.syntax.parser import Node, parse
from isel.tablegen.syntax.preprocessor import MACRO_NAME, Preprocessor
from isel.tablegen.values import Fault
from isel.tablegen.versions import dialect_of, infer_version

_NEW_PRELUDE = 18  # from this version on, the prelude offers LLVM 22's vocabulary
_RECURSION_LIMIT = 20_000
_TOKENS_PER_REPORT = 4000
_MAX_NOTES = 12


def load_records(
    path: StrPath,
    include_dirs: Iterable[StrPath] = (),
    defines: Iterable[str] = (),
    *,
    llvm: int | None = None,
    reporter: Reporter | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> RecordSet:
    """Evaluate the file as `llvm-tblgen` of version `llvm` does; without it, as the included headers suggest.

    An include is looked for in the current folder, `include_dirs`, the including file's folder, the bundled tables
    and the prelude. `dump` statements go to `reporter`. `progress(done, total)` is called now and then.
    """
    macros = list(defines)
    for macro in macros:
        if not MACRO_NAME.fullmatch(macro):
            raise IselError(f"'{macro}' cannot be the name of a macro")
    if llvm is not None and not OLDEST <= llvm <= NEWEST:
        raise IselError(f"LLVM {llvm} is not supported: the versions are {OLDEST} to {NEWEST}")
    if llvm is not None and llvm >= _NEW_PRELUDE:
        macros.append("ISEL_LLVM22")
    collector.catch_up()  # or the records of earlier loads would pile up
    with room_to_evaluate():
        reader = Preprocessor([os.fspath(folder) for folder in include_dirs], macros)
        tokens = reader.read(os.fspath(path))
        dialect = dialect_of(llvm or infer_version(reader.sources.values()))
        world = World(dialect, tokens.places.locate, reporter or Reporter())
        classes = _evaluate(tokens, world, progress)
        records = RecordSet(
            classes, world.defs, reader.files, [*reader.absent_files], dialect.version, tokens.places.locate
        )
    if world.faults:
        raise FaultyRecords([_error(fault, tokens) for fault in world.faults], records)
    return records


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


def _evaluate(tokens: Tokens, world: World, progress: Callable[[int, int], object] | None) -> dict[str, Class]:
    dialect, total, reported = world.dialect, len(tokens.texts), 0
    reserved = {"assert": dialect.reserves_assert, "dump": dialect.reserves_dump, "deftype": dialect.reserves_deftype}
    for word, is_reserved in reserved.items():
        if not is_reserved:
            tokens.demote(word)
    if not dialect.rejects_leading_paste:
        tokens.ignore_leading_pastes()

    def on_record(position: int) -> None:
        nonlocal reported
        if progress and position > reported + _TOKENS_PER_REPORT:
            reported = position
            progress(position, total)

    statements = Statements(tokens, world, on_record)
    try:
        for statement in _parsed_ahead(tokens):
            statements.run(statement)
    except Fault as fault:
        errors = join_errors([_error(it, tokens) for it in world.faults], _error(fault, tokens))
        raise (errors[0] if len(errors) == 1 else IselErrors(errors)) from None
    if progress:
        progress(total, total)
    return {name: _class_record(template) for name, template in statements.scopes.classes.items()}


def _parsed_ahead(tokens: Tokens) -> Iterator[Node]:
    """The statements, once their size is known to be bearable. A syntax error still comes in its turn."""
    statements: deque[Node] = deque()
    syntax_error = None
    try:
        statements.extend(parse(tokens))
    except Fault as fault:
        syntax_error = fault
    refuse_too_many_records(statements, tokens)
    while statements:
        yield statements.popleft()
    if syntax_error:
        raise syntax_error


def _class_record(template: ClassTemplate) -> Class:
    draft = template.draft
    record = Class(template.name, draft.id, draft.shape, draft.values, draft.positions, False)
    record.parameters = template.parameters
    return record


def _error(fault: Fault, tokens: Tokens) -> IselError:
    locate = tokens.places.locate
    notes = list(dict.fromkeys(fault.notes))
    if len(notes) > _MAX_NOTES:
        del notes[_MAX_NOTES // 2 : -_MAX_NOTES // 2]
    return IselError(fault.message, locate(fault.position or 0), [Note(text, locate(place)) for text, place in notes])
