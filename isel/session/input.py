"""Opens an input, and tells IR from text that holds dumps or pasted errors. Such text is streamed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from isel.support.diagnostics import IselError, Location
from isel.support.source import BITCODE_MAGIC, MAX_FILE_SIZE, StrPath, display_name, open_bytes, text_chunks
from isel.support.tuples import NamedTuple

_IR_SUFFIXES = tuple(kind + packing for kind in (".ll", ".llir", ".bc") for packing in ("", ".gz", ".xz"))


class Input(NamedTuple):
    name: str
    chunks: Iterable[str] = ()  # of text that holds dumps, each ending with a whole line
    module: bytes | None = None  # or else IR, as text or bitcode
    path: str = ""  # of a file that can be read again, as a pipe cannot


def open_input(path: StrPath) -> Input:
    """Tell IR from dumps by the file's name, or else by its first lines. A folder is a kernel's in Triton's cache."""
    if os.path.isdir(path):
        from isel.targets.triton_cache import kernel_in

        path = kernel_in(os.fspath(path))
    name = display_name(path)
    pieces = pieces_of(path)
    first = next(pieces, "")
    if isinstance(first, bytes):
        return Input(name, module=first)
    is_file = path != "-" and os.path.isfile(path)
    return text_input(name, chain([first], map(str, pieces)))._replace(path=os.fspath(path) if is_file else "")


def text_input(name: str, chunks: Iterable[str]) -> Input:
    chunks = iter(chunks)
    head = "".join(islice(chunks, 1))
    chunks = chain([head], chunks)
    if not _is_ir(name, head):
        return Input(name, chunks)
    module = bytearray()
    for chunk in chunks:
        module += chunk.encode()
        _check_size(len(module), name)
    return Input(name, module=bytes(module))


def _is_ir(name: str, head: str) -> bool:
    is_named_so = name.endswith(_IR_SUFFIXES)
    may_be_ir = "\nSelectionDAG has " not in head and re.search("define|declare|target|ModuleID|source_", head)
    if not is_named_so and not may_be_ir:
        return False  # a dump does not pay for LLVM's modules
    from isel.llvm.text import is_module

    return is_module(head, is_named_so)


def pieces_of(path: StrPath) -> Iterator[str | bytes]:
    """Chunks of text, or all of a bitcode file."""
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
