"""The public functions, which `isel/__init__.py` exports. Bad input raises `IselError`, and nothing is printed.

A `source` is text if it is a `str`, and a file if it is a path object. It holds what the command's INPUT may hold.
"""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, TypeVar
from weakref import WeakKeyDictionary

from isel.api.observer import Observer, Unselected
from isel.api.request import TableSpec, make_request, open_table
from isel.llvm.engines import ENGINES
from isel.meanings.registry import Meanings
from isel.select.hooks import Hooks
from isel.session.input import Input, open_input, text_input
from isel.session.request import Request
from isel.support.diagnostics import IselError, Reporter
from isel.support.source import FileId, StrPath, decode, recording_reads
from isel.table.model import Table

DEFAULT: Final = "<default>"  # as a `Config`'s `cpu` or `features`: LLVM's default, whatever the input says

_PATH = str, os.PathLike
_NOTHING = type(None)
_Item = TypeVar("_Item")

# What was said while a table was loaded, which each result made with it repeats.
_inputs_of: WeakKeyDictionary[Table, set[FileId]] = WeakKeyDictionary()
_notes_of: WeakKeyDictionary[Table, list[str]] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class Config:
    """The table, and what a dump does not say. Each field is the flag of the same name; `answers` is `--set`."""

    table: Table | StrPath | None = None
    triple: str = ""
    cpu: str = ""
    features: str = ""
    opt: int = 2
    options: Mapping[str, str | int] = field(default_factory=dict)
    answers: Mapping[str, str | int] = field(default_factory=dict)
    ir: StrPath | None = None
    hooks: Hooks | None = None
    llc: StrPath | None = None
    replay: bool = True
    engine: str = ""

    def __post_init__(self) -> None:
        _expect("table", self.table, Table, *_PATH, _NOTHING)
        for name in ("triple", "cpu", "features", "engine"):
            _expect(name, getattr(self, name), str)
        for name in ("ir", "llc"):
            _expect(name, getattr(self, name), *_PATH, _NOTHING)
        for name in ("options", "answers"):
            _expect(name, pairs := getattr(self, name), Mapping)
            for key, value in pairs.items():
                _expect(f"a key of {name}", key, str)
                _expect(f"a value of {name}", value, str, int)
        _expect("hooks", self.hooks, Hooks, _NOTHING)
        _expect("replay", self.replay, bool)
        _expect("opt", self.opt, int)
        if self.opt not in range(4):
            raise IselError(f"opt is 0 to 3, not {self.opt!r}")
        if self.engine not in ("", *ENGINES):
            raise IselError(f"engine is {' or '.join(ENGINES)}, not {self.engine!r}")


@dataclass(frozen=True, kw_only=True)
class Result:
    text: str  # what the command prints with --keep-going
    failures: tuple[str, ...]  # a message for each node that was not selected, and for each abort of LLVM
    notes: tuple[str, ...]  # the notes and warnings that the command prints on standard error


def load_table(
    table: StrPath,
    *,
    include_dirs: Iterable[StrPath] = (),
    defines: Iterable[str] = (),
    llvm: int | None = None,
    intrinsics: StrPath | None = None,
) -> Table:
    """Open a bundled table, an `.isel` or an `.inc`, or compile a `.td`."""
    _expect("table", table, *_PATH)
    _expect("llvm", llvm, int, _NOTHING)
    _expect("intrinsics", intrinsics, *_PATH, _NOTHING)
    spec = TableSpec(
        _file(table),
        _listed("include_dirs", include_dirs, *_PATH),
        _listed("defines", defines, str),
        llvm,
        None if intrinsics is None else _file(intrinsics),
    )
    with recording_reads() as inputs:
        loaded = open_table(spec, reporter := Reporter())
    _inputs_of[loaded] = inputs
    _notes_of[loaded] = reporter.messages
    return loaded


def save_table(table: Table, path: StrPath) -> None:
    """Write an `.isel` file in the compact encoding, or under any other name an annotated `.inc`."""
    from isel.formats.compact.encode import compact
    from isel.formats.inc.write import write_inc
    from isel.formats.isel_file import write_isel
    from isel.support.outputs import write_outputs

    _expect("table", table, Table)
    _expect("path", path, *_PATH)
    is_isel = os.fspath(path).lower().endswith(".isel")
    content = write_isel(compact(table)) if is_isel else write_inc(table)
    write_outputs({_file(path): content}, _inputs_of.get(table, ()))


def select_instructions(source: str | os.PathLike[str], config: Config | None = None, *, emit: str = "ptx") -> Result:
    """`isel select`. `emit` is ptx, asm, mir, dag or json."""
    from isel.api.select import select

    _expect("emit", emit, str)
    request = _request(config)
    run = _Run(request.table)
    return run.result("".join(select(_input(source), request, run).text(emit)))


def trace(source: str | os.PathLike[str], config: Config | None = None, *, verbose: bool = False) -> Result:
    """`isel trace`, as plain text of 80 columns."""
    from isel.api.trace import trace
    from isel.render.console import make_console
    from isel.render.trace import Detail, print_blocks

    request = _request(config)
    run = _Run(request.table)
    tracing, console = trace(_input(source), request, run, attempts_only=verbose), make_console(text := io.StringIO())
    detail = Detail.OFFSETS if verbose else Detail.BRIEF
    print_blocks(console, tracing.table, tracing.program, tracing.blocks(), detail)
    return run.result(text.getvalue())


def explain(source: str | os.PathLike[str], config: Config | None = None) -> dict[str, Any]:
    """`{"failures": ...}` as `isel explain --json` prints it, with the `"notes"` of a `Result`."""
    from isel.api.explain import explain

    request = _request(config)
    run = _Run(request.table)
    return run.document(explain(_input(source), request, run).document())


def needs(source: str | os.PathLike[str], config: Config | None = None) -> dict[str, Any]:
    """`isel needs --json`, with `"notes"`."""
    from isel.api.needs import needs

    request = _request(config)
    run = _Run(request.table)
    return run.document(needs(_input(source), request, run).document())


def show(table: Table | StrPath, *queries: str) -> dict[str, Any]:
    """`isel show TABLE QUERY... --json`, with `"notes"`."""
    from isel.api.show import show
    from isel.tools.search.find import ANYTHING, Query

    asked = [Query(ANYTHING, query) for query in _listed("queries", queries, str)]
    run = _Run(table := _table(table))
    return run.document(show(table, run, asked).document())


def lint(
    table: Table | StrPath,
    *,
    kinds: Iterable[str] = (),
    baseline: StrPath | None = None,
    triple: str = "",
    hooks: Hooks | None = None,
) -> dict[str, Any]:
    """`isel lint --json`, with `"notes"`."""
    from isel.api.lint import lint, read_baseline

    _expect("baseline", baseline, *_PATH, _NOTHING)
    _expect("triple", triple, str)
    _expect("hooks", hooks, Hooks, _NOTHING)
    known = read_baseline(_file(baseline)) if baseline else set()
    run = _Run(table := _table(table))
    return run.document(lint(table, run, _listed("kinds", kinds, str), known, triple, hooks).document())


def prove(
    table: Table | StrPath,
    *,
    meanings: Meanings | None = None,
    only: Iterable[str] = (),
    timeout: float | None = None,
    baseline: StrPath | None = None,
) -> dict[str, Any]:
    """`isel prove --json`, with `"notes"`."""
    from isel.api.lint import read_baseline
    from isel.api.prove import prove

    _expect("meanings", meanings, Meanings, _NOTHING)
    _expect("timeout", timeout, int, float, _NOTHING)
    _expect("baseline", baseline, *_PATH, _NOTHING)
    known = read_baseline(_file(baseline)) if baseline else set()
    run = _Run(table := _table(table))
    return run.document(prove(table, run, meanings, _listed("only", only, str), timeout, known).document())


def diff(
    before: Table | StrPath,
    after: Table | StrPath,
    sources: Iterable[str | os.PathLike[str]] = (),
    config: Config | None = None,
) -> dict[str, Any]:
    """`isel diff --json`, with `"notes"`. `config` is for the sources, and its table is not used."""
    from isel.api.diff import diff

    inputs = map(_input, _listed("sources", sources, *_PATH))
    run = _Run(before := _table(before), after := _table(after))
    return run.document(diff(before, after, inputs, _request(config), run).document())


def coverage(
    sources: Iterable[str | os.PathLike[str]], config: Config | None = None, *, witness: bool = False
) -> dict[str, Any]:
    """`isel coverage --json`, with `"notes"`, and the `"failures"` of a `Result`."""
    from isel.api.coverage import coverage

    inputs, request = map(_input, _listed("sources", sources, *_PATH)), _request(config)
    run = _Run(request.table)
    return run.document({**coverage(inputs, request, run, witness).document(), "failures": run.failures})


class _Run(Observer):
    """Keeps what the command would print on standard error."""

    def __init__(self, *tables: Table | None) -> None:
        super().__init__(Reporter(), self._keep)
        self.failures: list[str] = []
        self._notes_of_tables = [note for table in tables if table for note in _notes_of.get(table, ())]

    def _keep(self, failure: Unselected) -> None:
        self.failures += failure.messages

    @property
    def notes(self) -> list[str]:
        return [*self._notes_of_tables, *self.reporter.messages]

    def result(self, text: str) -> Result:
        return Result(text=text, failures=tuple(self.failures), notes=tuple(self.notes))

    def document(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """As a reader of the command's JSON would get it, with lists in place of tuples."""
        document: dict[str, Any] = json.loads(json.dumps({**fields, "notes": self.notes}))
        return document


def _table(table: Table | StrPath) -> Table:
    _expect("table", table, Table, *_PATH)
    return table if isinstance(table, Table) else load_table(table)


def _input(source: str | os.PathLike[str]) -> Input:
    _expect("source", source, *_PATH)
    if not isinstance(source, str):
        return open_input(_file(source))
    if "\n" not in source and len(source) < 1000 and os.path.isfile(source):
        raise IselError(f"a str is taken as the text itself: to read the file, pass pathlib.Path({source!r})")
    return text_input("<text>", [decode(source.encode(errors="replace"), "<text>")])


def _request(config: Config | None) -> Request:
    _expect("config", config, Config, _NOTHING)
    config = config or Config()
    request = make_request(
        None if config.table is None else _table(config.table),
        triple=config.triple,
        cpu=_stated(config.cpu),
        features=_stated(config.features),
        opt=config.opt,
        options={name: _as_flag(value) for name, value in config.options.items()},
        answers={name: _as_flag(value) for name, value in config.answers.items()},
        ir=_file(config.ir) if config.ir else None,
        hooks=config.hooks,
        llc=os.fspath(config.llc or ""),
    )
    return request._replace(keep_going=True, replay=config.replay, engine=config.engine)


def _stated(value: str) -> str | None:
    """In a `Config`, empty means not stated. `DEFAULT` is what `--cpu=` is on the command line."""
    return "" if value == DEFAULT else value or None


def _file(path: StrPath) -> str:
    """`-` is a file like any other: a library must leave standard input and output alone."""
    name = os.fspath(path)
    return os.path.join(os.curdir, name) if name == "-" else name


def _expect(name: str, value: object, *types: type) -> None:
    if not isinstance(value, types):
        wanted = " or ".join("None" if each is _NOTHING else each.__name__ for each in types)
        raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def _listed(name: str, values: Iterable[_Item], *types: type) -> list[_Item]:
    if isinstance(values, _PATH) or not isinstance(values, Iterable):  # a str would be taken letter by letter
        raise TypeError(f"{name} must be a list, not {type(values).__name__}")
    listed = list(values)
    for value in listed:
        _expect(f"an item of {name}", value, *types)
    return listed


def _as_flag(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
