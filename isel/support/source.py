"""Reading and writing users' files.

Text comes out the same however it was saved: compressed (gzip, xz), UTF-8 or UTF-16, with or without a byte order
mark, with any line ending. The path `-` is standard input or output.
"""

from __future__ import annotations

import io
import os
import sys
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import accumulate
from typing import IO, TypeAlias, cast

from isel.support.diagnostics import IselError, Location
from isel.support.watching import depends_on

StrPath: TypeAlias = "str | os.PathLike[str]"
FileId: TypeAlias = tuple[int, int]  # the same under every name of a file

MAX_FILE_SIZE = 512 << 20  # for files that are read whole; LLVM's largest table is about 60 MB
MAX_LINE_LENGTH = 16 << 20
BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_CHUNK = 1 << 16
_files_read: ContextVar[set[FileId]] = ContextVar("files read")


class SourceFile:
    """A named text, which turns offsets into locations."""

    __slots__ = ("_line_starts", "name", "text")

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self._line_starts: list[int] = []

    def location(self, offset: int) -> Location:
        if not self._line_starts:
            self._line_starts = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]
        starts = self._line_starts
        line = bisect_right(starts, min(offset, len(self.text)))
        start = starts[line - 1]
        return Location(self.name, line, offset - start + 1, self.text[start : starts[line] - 1])


def display_name(path: StrPath) -> str:
    return "<stdin>" if path == "-" else os.fspath(path)


def file_id(status: os.stat_result) -> FileId:
    return status.st_dev, status.st_ino


@contextmanager
def recording_reads() -> Iterator[set[FileId]]:
    """Collect the files that are opened in the block. An enclosing block does not learn of them."""
    token = _files_read.set(set())
    try:
        yield files_read()
    finally:
        _files_read.reset(token)


def files_read() -> set[FileId]:
    return _files_read.get(set())


@contextmanager
def open_bytes(path: StrPath) -> Iterator[io.BufferedReader]:
    """The file's bytes, decompressed. A failure to read them is an `IselError`."""
    faults: tuple[type[Exception], ...] = (OSError, EOFError)
    depends_on(os.fspath(path))
    try:
        with ExitStack() as stack:
            stream = cast(io.BufferedReader, sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb")))
            with suppress(io.UnsupportedOperation):  # a stand-in for standard input is no file
                files_read().add(file_id(os.fstat(stream.fileno())))
            head = stream.peek(6)
            if head.startswith(b"\x1f\x8b"):
                import gzip
                import zlib

                faults += (zlib.error,)
                stream = cast(io.BufferedReader, stack.enter_context(gzip.open(stream)))
            elif head.startswith(b"\xfd7zXZ\0"):
                import lzma

                faults += (lzma.LZMAError,)
                stream = cast(io.BufferedReader, stack.enter_context(lzma.open(stream)))
            yield stream
    except faults as fault:
        cause = getattr(fault, "strerror", None) or fault
        raise IselError(f"cannot read the file: {cause}", Location(display_name(path))) from None


def read_bytes(path: StrPath) -> bytes:
    with open_bytes(path) as stream:
        chunks, size = [], 0
        while chunk := stream.read(1 << 24):
            chunks.append(chunk)
            size += len(chunk)
            if size > MAX_FILE_SIZE:
                raise IselError(f"the file is over the limit of {MAX_FILE_SIZE >> 20} MB", Location(display_name(path)))
    return b"".join(chunks)


def decode(data: bytes, name: str) -> str:
    return _as_text(io.BytesIO(data), data[:4096], name).read()


def read_text(path: StrPath) -> str:
    return decode(read_bytes(path), display_name(path))


def read_chunks(path: StrPath) -> Iterator[str]:
    """The text in pieces that each end with a whole line, in constant memory."""
    with open_bytes(path) as stream:
        yield from text_chunks(stream, display_name(path))


def text_chunks(stream: io.BufferedReader, name: str) -> Iterator[str]:
    text = _as_text(stream, stream.peek(4096)[:4096], name)
    try:
        while chunk := text.read(_CHUNK):
            rest = text.readline(MAX_LINE_LENGTH)
            if len(rest) == MAX_LINE_LENGTH:
                raise IselError(f"a line is over the limit of {MAX_LINE_LENGTH >> 20} MB", Location(name))
            yield chunk + rest
    finally:
        with suppress(ValueError):
            text.detach()  # the stream is the caller's to close


def read_lines(path: StrPath) -> Iterator[str]:
    """The lines, without their endings, in constant memory."""
    for chunk in read_chunks(path):
        yield from chunk.removesuffix("\n").split("\n")


def _as_text(stream: IO[bytes], head: bytes, name: str) -> io.TextIOWrapper:
    utf16 = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    if not utf16 and b"\0" in head:
        raise IselError("this is a binary file, not text", Location(name))
    return io.TextIOWrapper(stream, "utf-16" if utf16 else "utf-8-sig", errors="replace")


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Replace the file in one step, so that a failure leaves the old one whole."""
    data = content.encode() if isinstance(content, str) else content
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        return
    target = os.path.realpath(path)
    partial = f"{target}.{os.urandom(4).hex()}.tmp"
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:  # /dev/null or a pipe, which must not be replaced
                device.write(data)
            return
        with open(partial, "wb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            os.chmod(partial, os.stat(target).st_mode)
        os.replace(partial, target)
    except OSError as fault:
        raise IselError(f"cannot write the file: {fault.strerror}", Location(os.fspath(path))) from None
    finally:
        with suppress(OSError):
            os.unlink(partial)


def cache_directory() -> str:
    """Where results that can be rebuilt are kept, for this user alone. It may not exist yet."""
    home = os.environ.get("XDG_CACHE_HOME") or os.path.join(os.path.expanduser("~"), ".cache")
    return os.environ.get("ISEL_CACHE_DIR") or os.path.join(home, "isel")


def bundled_path(package: str, *parts: str) -> str:
    """A file of `tables` or `grammar`. This spares start-up the import of `importlib.resources`."""
    module = f"isel.{package}"
    __import__(module)
    return os.path.join(sys.modules[module].__path__[0], *parts)
