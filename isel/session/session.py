"""An input made ready for selection: its DAGs, with the table, the settings and the hooks that go with them.

Dumps are streamed. IR first goes through real LLVM, which builds and legalises the DAGs.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from typing import TYPE_CHECKING, NamedTuple

from isel.dag.dump.reader import STAGES, dags_in
from isel.dag.nodes import UNKNOWN, Dag, Node
from isel.formats.load import load_table
from isel.select.hooks import Hooks
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.support.diagnostics import IselError, Location, Reporter, did_you_mean
from isel.support.source import BITCODE_MAGIC, MAX_FILE_SIZE, SourceFile, StrPath, display_name, open_bytes, text_chunks
from isel.table.model import Table
from isel.targets import registry

if TYPE_CHECKING:
    from isel.ir.module import IrModule
    from isel.llvm.run import Compilation, Llvm, Stop

BEFORE_SELECTION = STAGES[-2]

_IR_SUFFIXES = tuple(kind + packing for kind in (".ll", ".bc") for packing in ("", ".gz", ".xz"))
_IR_LINE = r"(?m)^[ \t]*(?:(?:define|declare) [^@\n]*@|target (?:triple|datalayout) *=|source_filename *=|; ModuleID)"
_LOG_LINE = r"(?m)^[^;\n]*?(?:selection DAG:|Cannot select|IR Dump |\bt\d+: [\w,]+ = )"
_MAX_NAMES_REMEMBERED = 2000


class Input(NamedTuple):
    name: str
    chunks: Iterable[str] = ()  # of text that holds dumps, each ending with a whole line
    module: bytes | None = None  # or else IR, as text or bitcode


class Request(NamedTuple):
    table: Table | None = None  # None is the bundled table that fits the input
    settings: Settings = Settings()
    hooks: Hooks | None = None  # the user's, which go on top of the target's
    llc: str = ""
    function: str = ""  # only this one
    keep_going: bool = False  # past a function on which LLVM aborts


def open_input(path: StrPath) -> Input:
    """Tell IR from dumps by the file's name, or else by its first lines."""
    name = display_name(path)
    pieces = _pieces(path)
    first = next(pieces, "")
    if isinstance(first, bytes):
        return Input(name, module=first)
    return text_input(name, chain([first], map(str, pieces)))


def text_input(name: str, chunks: Iterable[str]) -> Input:
    chunks = iter(chunks)
    head = "".join(islice(chunks, 1))
    chunks = chain([head], chunks)
    may_be_ir = name.endswith(_IR_SUFFIXES) or ("election DAG:" not in head and re.search(_IR_LINE, head))
    if not may_be_ir or re.search(_LOG_LINE, head):
        return Input(name, chunks)
    module = bytearray()
    for chunk in chunks:
        module += chunk.encode()
        _check_size(len(module), name)
    return Input(name, module=bytes(module))


def _pieces(path: StrPath) -> Iterator[str | bytes]:
    with open_bytes(path) as stream:
        if not stream.peek(4).startswith(BITCODE_MAGIC):
            yield from text_chunks(stream, display_name(path))
            return
        data = stream.read(MAX_FILE_SIZE + 1)
    _check_size(len(data), display_name(path))
    yield data


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_SIZE:
        raise IselError(f"the file is over the limit of {MAX_FILE_SIZE >> 20} MB", Location(name))


def load_ir(path: StrPath) -> IrModule:
    """The module of `--ir`. Only bitcode needs LLVM."""
    from isel.ir.module import IrModule, read_ir
    from isel.llvm.newer import for_older_llvm

    if path != "-" and isinstance(data := next(_pieces(path), ""), bytes):
        from isel.llvm.run import Llvm

        return IrModule(Llvm().module_text(data, display_name(path), Reporter()), display_name(path))
    return IrModule(for_older_llvm(read_ir(path).source.text).text, display_name(path))


def compile_ir(source: Input, request: Request, reporter: Reporter, target: str = "") -> tuple[Compilation, Settings]:
    """What LLVM is to do with the module, and the settings with what the module itself says filled in."""
    from isel.ir.module import IrModule
    from isel.llvm import text as llvm_text
    from isel.llvm.run import Llvm
    from isel.targets.nvptx.ir_settings import with_known_ptx, with_module_options
    from isel.targets.triples import triple_for

    llvm, settings = Llvm(request.llc), request.settings
    module = IrModule(llvm.module_text(source.module or b"", source.name, reporter), source.name)
    text = module.source.text
    own = llvm_text.own_triple(text)
    triple = triple_for(request.table.target if request.table else target, settings.triple, own)
    settings = settings._replace(triple=triple, ir=module)
    if own.partition("-")[0] not in ("", triple.partition("-")[0]):
        reporter.note(f"{source.name} is written for {own}, and is compiled for {triple}")
    elif not settings.cpu and (cpu := llvm_text.function_attribute(text, "target-cpu")):
        features = ",".join(filter(None, (llvm_text.function_attribute(text, "target-features"), settings.features)))
        settings = settings._replace(cpu=cpu, features=features)
        reporter.note(f"taking --cpu {cpu} from the IR" + (f", with --features {features}" if features else ""))
    if triple.startswith("nvptx"):
        settings = with_known_ptx(with_module_options(settings, text, llvm.version, reporter), llvm.version, reporter)
    return compilation_of(module.source, llvm, settings), settings


def compilation_of(source: SourceFile, llvm: Llvm, settings: Settings) -> Compilation:
    from isel.llvm.run import Codegen, Compilation

    codegen = Codegen(settings.triple, settings.cpu, settings.features, settings.opt, settings.options)
    return Compilation(llvm, source, codegen)


class Session:
    """`dags` can be read once. `answers`, if asked for, gives LLVM's own selected DAGs, in step with it."""

    def __init__(self, source: Input, request: Request, reporter: Reporter, with_answers: bool = False) -> None:
        self.name = source.name
        self.reporter = reporter
        self.settings = request.settings
        self.compilation: Compilation | None = None
        self._request = request
        chunks = source.chunks
        if source.module is not None:
            self.compilation, self.settings = compile_ir(source, request, reporter)
            chunks = self.compilation.log(request.keep_going, request.function)
        self._log_name = f"LLVM's log of {self.name}" if self.compilation else self.name
        self.answers: Iterator[Dag] = iter(())
        if with_answers:
            chunks, copy = tee(chunks)
            answers = dags_at(STAGES[-1], copy, self._log_name, may_be_absent=True)
            self.answers = (dag for dag in answers if request.function in ("", dag.function))
        dags = self._of_function(self._before_selection(chunks))
        first = next(dags, None)
        self.dags = chain([first], dags) if first else dags
        self.table = request.table or load_table(self._bundled_table(first), reporter=reporter)
        if request.table:
            self._check_version(first)

    def _check_version(self, first: Dag | None) -> None:
        table = self.table
        if self.compilation and (version := self.compilation.llvm.version) != table.llvm:
            self.reporter.warn(
                f"LLVM {version} builds the DAGs, and {table.name} is a table of LLVM {table.llvm}; "
                "--llc takes an llc of the table's version"
            )
        # A list typed by hand is of no version, and an .inc may not settle its own.
        elif first and first.stage and not table.header.versions and table.llvm not in first.llvm_versions:
            self.reporter.warn(
                f"{self.name} is not written as LLVM {table.llvm} prints dumps, and {table.name} is a table of that "
                "version, so the answer may not be that of the LLVM that printed it",
                once="dump of another version",
            )

    @property
    def stops(self) -> list[Stop]:
        """Where LLVM has aborted so far."""
        return self.compilation.stops if self.compilation else []

    def selector(self, table: Table | None = None, keep_origins: bool = True) -> Selector:
        return make_selector(table or self.table, self.settings, self._request.hooks, self.reporter, keep_origins)

    def _before_selection(self, chunks: Iterable[str]) -> Iterator[Dag]:
        if self.compilation is None:
            yield from dags_in(chunks, self.name)
            return
        for dag in dags_at("", chunks, self._log_name, may_be_absent=True):
            if dag.stage == BEFORE_SELECTION:  # an earlier one is the last only where LLVM aborted
                dag.location = Location(self.name)  # the lines are those of a log that nobody sees
                dag.llvm_versions = range(self.compilation.llvm.version, self.compilation.llvm.version + 1)
                yield dag

    def _of_function(self, dags: Iterator[Dag]) -> Iterator[Dag]:
        wanted = self._request.function
        return of_function(dags, wanted, self.name) if wanted and not self.compilation else dags

    def _bundled_table(self, first: Dag | None) -> str:
        if first is None and not self.stops:
            raise IselError("the IR defines no function", Location(self.name))
        nothing = Dag([], Node("", UNKNOWN, UNKNOWN, (UNKNOWN,)), None)
        return registry.bundled_table_for(first or nothing, self.reporter if first else Reporter())


def make_selector(
    table: Table, settings: Settings, hooks: Hooks | None, reporter: Reporter, keep_origins: bool = True
) -> Selector:
    layers = [layer for layer in (registry.hooks_for(table, reporter), hooks) if layer is not None]
    merged = layers[0] if len(layers) == 1 else Hooks(*layers)
    return Selector(table, settings, merged, reporter, keep_origins=keep_origins)


def dags_at(stage: str, chunks: Iterable[str], name: str, may_be_absent: bool = False) -> Iterator[Dag]:
    """The dumps of one stage. With `may_be_absent`, a text without any gives none, in place of an error."""
    if may_be_absent:
        chunks, marker = iter(chunks), f"{stage} selection DAG:"
        previous = ""
        for chunk in chunks:
            if marker in chunk:
                chunks = chain([previous, chunk], chunks)
                break
            previous = chunk if not stage else ""
        else:
            return
    yield from dags_in(chunks, name, stage)


def of_function(dags: Iterable[Dag], wanted: str, name: str) -> Iterator[Dag]:
    others: set[str] = set()
    is_found = False
    for dag in dags:
        if dag.function == wanted:
            is_found = True
            yield dag
        elif len(others) < _MAX_NAMES_REMEMBERED:
            others.add(dag.function)
    if not is_found:
        raise IselError(f"there is no function '{wanted}'{did_you_mean(wanted, others)}", Location(name))
