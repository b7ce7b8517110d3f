"""Explains a whole input, whatever it holds: pasted errors, LLVM's matcher log, DAG dumps or IR."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING

from isel.dag.dump.printer import format_node
from isel.dag.nodes import Node
from isel.llvm.engines import TRITON
from isel.session.input import Input
from isel.session.request import Request
from isel.support.diagnostics import IselError, Location, Note, Reporter
from isel.support.source import BITCODE_MAGIC, read_chunks
from isel.table import bundled
from isel.tools.explain.explanation import Explanation
from isel.tools.explain.failure import explain_failure
from isel.tools.explain.paste.find import MAX_FAILURES, PastedFailure, Scan, scan
from isel.tools.explain.paste.tree import PastedTree, plain
from isel.tools.explain.real_llvm.on_demand import RealLlvm

if TYPE_CHECKING:
    from isel.select.replay.decode import LoggedMatch

_KEPT_IN_MEMORY = 1 << 20
_CHUNK = 1 << 16
_TREE_SIZE = 200
_LOOKED_FOR = (
    "isel looks for 'Cannot select: t5: i32 = ...' and 'Cannot select: intrinsic %llvm...' anywhere in the text, "
    "for the matcher lines of -debug-only=isel, for DAG dumps, and for IR"
)


class NoFailureError(IselError):
    """The input was read, and there is nothing in it that can be explained."""


class _Copy:
    """Keeps a stream's text for a second reading, on disk once it is large."""

    def __init__(self) -> None:
        self._chunks: list[str] = []
        self._file: IO[str] | None = None

    def filled_from(self, chunks: Iterable[str]) -> Iterator[str]:
        size = 0
        for chunk in chunks:
            self._chunks.append(chunk)
            size += len(chunk)
            if size > _KEPT_IN_MEMORY:
                self._spill()
            yield chunk

    def _spill(self) -> None:
        import tempfile

        try:
            self._file = self._file or tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n")  # noqa: SIM115
            self._file.writelines(self._chunks)
        except OSError as fault:
            raise IselError(f"cannot keep a copy of the input: {fault.strerror}; give it as a file") from None
        self._chunks = []

    def __iter__(self) -> Iterator[str]:
        if self._file is not None:
            self._file.seek(0)
            while chunk := self._file.read(_CHUNK):
                yield chunk + self._file.readline()
        yield from self._chunks


class _Reread:
    def __init__(self, path: str) -> None:
        self._path = path

    def __iter__(self) -> Iterator[str]:
        return read_chunks(self._path)


class Explainer:
    """Text is read twice: from its file again if it has one, and otherwise from a copy."""

    def __init__(self, source: Input, request: Request, reporter: Reporter) -> None:
        self.name = source.name
        self.request = request
        self.explanations: list[Explanation] = []
        self.lost_match: LoggedMatch | None = None  # LLVM's own last attempt, in a log of this table
        self.has_log = False  # a matcher log that the table can decode
        self._reporter = reporter
        again: Iterable[str] | None = _Reread(source.path) if source.path else None
        chunks = source.chunks
        if source.module is not None:
            if not (report := _report_around(source.module)):
                self._explain_ir(source)
                return
            chunks = again = [report]
        if again is None:
            again = copy = _Copy()
            chunks = copy.filled_from(chunks)
        self._again = again
        with RealLlvm() as self._real_llvm:
            self._explain_text(scan(chunks, self.name))

    def matches(self) -> Iterator[LoggedMatch]:
        from isel.select.replay.decode import read_matches
        from isel.tools.explain.paste.tree import plain

        assert self.request.table is not None
        return read_matches(map(plain, self._again), self.name, self.request.table)

    def _explain_ir(self, source: Input) -> None:
        from isel.llvm.trials.runner import Trials
        from isel.session.ir import compile_ir
        from isel.tools.explain.real_llvm.ir import IrExplainer

        compilation, settings = compile_ir(source, self.request, self._reporter)
        with Trials(compilation.llvm) as trials:
            self.explanations = IrExplainer(compilation, self.request, settings, trials, self._reporter).explain()
        if not self.explanations:
            hint = Note("give the --cpu, --features and -O of the build that fails, and --llc if its LLVM is another")
            what = f"function '{self.request.function}'" if self.request.function else "this IR"
            raise NoFailureError(f"LLVM {compilation.llvm.version} compiles {what}", Location(self.name), [hint])

    def _explain_text(self, found: Scan) -> None:
        table = self.request.table
        is_users = table is not None and table.name not in bundled.BUNDLED
        if found.has_matcher_log and table is not None and (is_users or not found.failures):
            for match in self.matches():  # all of it, so that a wrong table is refused before anything is printed
                self.has_log = True
                self.lost_match = match if match.is_lost else None
        self.explanations = [self._explain(failure) for failure in found.failures]
        if found.uncounted:
            self._reporter.note(
                f"only the first {MAX_FAILURES} kinds of failure are explained; {found.uncounted} more follow"
            )
        if not self.explanations and not self.has_log:
            from isel.tools.explain.wordings import explain_other_failures

            self.explanations = explain_other_failures(self._again, self.name, self.request, self._real_llvm)
        if not self.explanations and not self.has_log:
            self._explain_without_error(found)

    def _explain(self, failure: PastedFailure) -> Explanation:
        match, table = self.lost_match, self.request.table
        if self.request.engine == TRITON and table is None:
            from isel.tools.explain.real_llvm.triton import explain_on_triton

            if answer := explain_on_triton(failure, self.request, self._reporter):
                return answer
        if match is None or table is None or f"= {failure.operation}" not in match.root:
            return explain_failure(failure, self.request, real_llvm=self._real_llvm)
        from isel.tools.explain.logdecode_trace import settled_by

        return explain_failure(failure, self.request, settled_by(table, match))

    def _explain_without_error(self, found: Scan) -> None:
        if found.has_matcher_log:
            hint = Note("give the build's own <Target>GenDAGISel.inc with --table, or --llvm-src DIR --target NAME")
            message = (
                "this is LLVM's matcher log, with no 'Cannot select' in it; only the table it came from can decode it"
            )
            raise NoFailureError(message, Location(self.name), [hint])
        if found.bare_mention:
            message = "'Cannot select' is here, but not the node or intrinsic that follows it; paste the whole error"
            raise NoFailureError(message, Location(self.name, found.bare_mention), [Note(_LOOKED_FOR)])
        if found.other_error and not found.has_dump:
            message = f"there is no 'Cannot select' here; LLVM stopped with another error: {plain(found.other_error)}"
            hint = Note("given the IR, isel finds the operation that causes it, and tries other subtargets on LLVM")
            raise NoFailureError(message, Location(self.name), [hint, Note(_LOOKED_FOR)])
        if not found.has_dump:
            raise NoFailureError("there is no selection failure here", Location(self.name), [Note(_LOOKED_FOR)])
        self._explain_dumps()
        if not self.explanations:
            hint = Note("to ask why a node did not get some instruction, give --node tN --want INSTRUCTION")
            raise NoFailureError(
                "there is no 'Cannot select' here, and every node selects", Location(self.name), [hint]
            )

    def _explain_dumps(self) -> None:
        from isel.session.session import Session

        request = self.request
        opened = Session(Input(self.name, self._again), request, self._reporter)
        selector = opened.own_selector()
        seen: set[object] = set()
        request = request._replace(table=opened.table, llvm=opened.table.llvm, states_cpu=True, states_features=True)
        for dag in opened.dags:
            for failure in selector.select(dag).failures[:1]:
                node = failure.node
                if (kind := (node.name, node.types)) not in seen and len(seen) < MAX_FAILURES:
                    seen.add(kind)
                    pasted = PastedFailure(dag.location or Location(self.name), node.name, _tree_of(node))
                    self.explanations.append(explain_failure(pasted._replace(surroundings=("",)), request))


def _report_around(module: bytes) -> str:
    """The text, if it is not just IR: a bug report may show the IR first, and the error far below it."""
    text = "" if module.startswith(BITCODE_MAGIC) else module.decode(errors="replace")
    has_error = "select" in text and scan([re.sub(r"(?m)^[ \t]*[;@!].*", "", text)], "").failures
    return text if has_error else ""


def _tree_of(root: Node) -> PastedTree:
    nodes = {root: None}
    pending = [root]
    for node in pending:
        for operand in (value.node for value in node.operands):
            if operand.operands and operand not in nodes and len(nodes) < _TREE_SIZE:
                nodes[operand] = None
                pending.append(operand)
    lines = [format_node(node).replace("\n", " ") for node in nodes]
    return PastedTree(root.name, "\n".join(lines) if root.id else f"t0: {lines[0]}")
