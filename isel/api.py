"""The public functions, which `isel/__init__.py` exports. Bad input raises `IselError`, and nothing is printed.

A `source` is text if it is a `str`, and a file if it is a path object. It holds what the command's INPUT may hold.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from isel.formats import load
from isel.select.hooks import Hooks
from isel.select.selector import Selection, failure_message
from isel.select.settings import Settings
from isel.session import output
from isel.session.session import Input, Request, Session, load_ir, open_input, text_input
from isel.support.diagnostics import IselError, Reporter
from isel.support.source import StrPath, decode, write_atomically
from isel.table.model import Table

_PATH = str, os.PathLike
_NOTHING = type(None)
_Item = TypeVar("_Item")

# What was said while a table was loaded, which each result made with it repeats.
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

    def __post_init__(self) -> None:
        _expect("table", self.table, Table, *_PATH, _NOTHING)
        for name in ("triple", "cpu", "features"):
            _expect(name, getattr(self, name), str)
        for name in ("ir", "llc"):
            _expect(name, getattr(self, name), *_PATH, _NOTHING)
        for name in ("options", "answers"):
            _expect(name, pairs := getattr(self, name), Mapping)
            for key, value in pairs.items():
                _expect(f"a key of {name}", key, str)
                _expect(f"a value of {name}", value, str, int)
        _expect("hooks", self.hooks, Hooks, _NOTHING)
        _expect("opt", self.opt, int)
        if self.opt not in range(4):
            raise IselError(f"opt is 0 to 3, not {self.opt!r}")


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
    reporter = Reporter()
    loaded = load.load_table(
        _file(table),
        include_dirs=_listed("include_dirs", include_dirs, *_PATH),
        defines=_listed("defines", defines, str),
        llvm=llvm,
        intrinsics=None if intrinsics is None else _file(intrinsics),
        reporter=reporter,
    )
    _notes_of[loaded] = reporter.messages
    return loaded


def save_table(table: Table, path: StrPath) -> None:
    """Write an `.isel` file in the compact encoding, or under any other name an annotated `.inc`."""
    from isel.formats.compact.encode import compact
    from isel.formats.inc.write import write_inc
    from isel.formats.isel_file import write_isel

    _expect("table", table, Table)
    _expect("path", path, *_PATH)
    is_isel = os.fspath(path).lower().endswith(".isel")
    write_atomically(_file(path), write_isel(compact(table)) if is_isel else write_inc(table))


def select_instructions(source: str | os.PathLike[str], config: Config | None = None, *, emit: str = "ptx") -> Result:
    """`isel select`. `emit` is ptx, asm, mir, dag or json."""
    _expect("emit", emit, str)

    def run(session: Session, noted: Callable[[Selection], Selection]) -> Iterator[str]:
        return output.text(session, map(noted, map(session.selector().select, session.dags)), emit)

    return _result(source, config, run)


def trace(source: str | os.PathLike[str], config: Config | None = None, *, verbose: bool = False) -> Result:
    """`isel trace`, as plain text of 80 columns."""
    from isel.render.console import make_console
    from isel.render.trace import print_traces
    from isel.tools.trace.collect import tracing

    def run(session: Session, noted: Callable[[Selection], Selection]) -> Iterator[str]:
        selector, tracer = tracing(session)
        console = make_console(text := io.StringIO())
        for dag in session.dags:
            noted(selector.select(dag, tracer))
            print_traces(console, tracer.table, dag.title, tracer.nodes, verbose)
        yield text.getvalue()

    return _result(source, config, run)


def explain(source: str | os.PathLike[str], config: Config | None = None) -> dict[str, Any]:
    """`{"failures": ...}` as `isel explain --json` prints it, with the `"notes"` of a `Result`."""
    from isel.tools.explain import situation as explain_situation
    from isel.tools.explain.input import Inquiry

    reporter = Reporter()
    table, settings, hooks, llc, *_ = _request(config)
    request = explain_situation.Request(settings, table, hooks, None, bool(settings.cpu), bool(settings.features))
    failures = [found.document() for found in Inquiry(_input(source), request, reporter, llc=llc).explanations]
    return {"failures": failures, "notes": _notes(table, reporter)}


def _result(
    source: str | os.PathLike[str],
    config: Config | None,
    run: Callable[[Session, Callable[[Selection], Selection]], Iterable[str]],
) -> Result:
    reporter, request, failures = Reporter(), _request(config), list[str]()
    session = Session(_input(source), request, reporter)

    def noted(selection: Selection) -> Selection:
        failures.extend(failure_message(failure, selection.dag) for failure in selection.failures)
        return selection

    text = "".join(run(session, noted))
    stops = [str(stop) for stop in session.stops if not (stop.cannot_select and failures)]
    return Result(text=text, failures=(*failures, *stops), notes=tuple(_notes(request.table, reporter)))


def _notes(table: Table | None, reporter: Reporter) -> list[str]:
    return [*(_notes_of.get(table, ()) if table else ()), *reporter.messages]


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
    table = config.table if config.table is None or isinstance(config.table, Table) else load_table(config.table)
    options = {name.lstrip("-"): _as_flag(value) for name, value in config.options.items()}
    answers = {name: _as_flag(value) for name, value in config.answers.items()}
    ir = load_ir(_file(config.ir)) if config.ir else None
    settings = Settings(config.triple, config.cpu, config.features, config.opt, options, answers, ir)
    return Request(table, settings, config.hooks, os.fspath(config.llc or ""), keep_going=True)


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
