"""Writing what a user asked for. An output never replaces a file that was read, or one that is plainly a user's own."""

from __future__ import annotations

import os
from collections.abc import Container, Mapping
from contextlib import suppress

from isel.support import file_kinds
from isel.support.diagnostics import IselError, Location
from isel.support.source import FileId, StrPath, file_id, files_read, open_bytes, recording_reads, write_atomically

_NAMED_KINDS = {
    ".td": file_kinds.PATTERNS,
    **dict.fromkeys((".ll", ".bc"), file_kinds.IR),
    **dict.fromkeys((".dag", ".log"), file_kinds.DUMP),
    **dict.fromkeys((".c", ".cc", ".cpp", ".cu", ".h", ".py", ".mir", ".ptx", ".s"), file_kinds.SOURCE),
}


def write_outputs(outputs: Mapping[str, str | bytes], inputs: Container[FileId] | None = None) -> None:
    """Write each path's content, or if one is refused, none. `inputs` are by default the files read so far."""
    # A file's name that is not UTF-8 is written as the bytes that it has.
    contents = {
        path: it.encode(errors="surrogateescape") if isinstance(it, str) else it for path, it in outputs.items()
    }
    for path, content in contents.items():
        if path != "-" and os.path.isfile(path):
            _check(path, content, files_read() if inputs is None else inputs)
    for path, content in contents.items():
        write_atomically(path, content)


def _check(path: str, content: bytes, inputs: Container[FileId]) -> None:
    if file_id(os.stat(path)) in inputs:
        raise IselError("this is an input, and the output would replace it", Location(path))
    kind = _kind_of_file(path)
    if kind not in ("", file_kinds.REPORT, file_kinds.kind_of(content)):
        cause = f"this is {kind}, and the output would replace it: name another file, or delete this one first"
        raise IselError(cause, Location(path))


def _kind_of_file(path: StrPath) -> str:
    """By its content, or else by its name, or by that of the file that it is a link to. An empty file is none."""
    if not os.path.getsize(path):
        return ""
    with suppress(IselError), recording_reads(), open_bytes(path) as stream:
        if kind := file_kinds.kind_of(stream.read(file_kinds.TELLING_LENGTH)):
            return kind
    name = os.path.realpath(path).lower().removesuffix(".gz").removesuffix(".xz")
    return _NAMED_KINDS.get(os.path.splitext(name)[1], "")
