"""`isel gen`: compile patterns to a table, or convert a table."""

from __future__ import annotations

from isel.api.observer import Observer
from isel.api.request import TableSpec
from isel.formats.convert import Converter
from isel.formats.isel_file import write_isel
from isel.formats.load import find_source, with_intrinsics
from isel.support.tuples import NamedTuple


class Generated(NamedTuple):
    content: bytes
    files: list[str]  # those that it was made from


def gen(
    spec: TableSpec, observer: Observer, encoding: str | None, comments: bool = True, use_cache: bool = True
) -> Generated:
    """An `.isel` file in that encoding, or with none an `.inc`."""
    source = find_source(spec.name, spec.include_dirs, spec.defines, spec.llvm, spec.llvm_src, spec.target)
    converter = Converter(source, observer.reporter, observer.monitor, use_cache=use_cache)
    if encoding is None:
        content = converter.inc(comments=comments)
    elif spec.intrinsics:
        table = with_intrinsics(converter.table(encoding), source, spec.intrinsics, observer.reporter, use_cache)
        content = write_isel(table)
    else:
        content = converter.isel(encoding)
    names = [spec.intrinsics] if spec.intrinsics and encoding else []
    return Generated(content, converter.files + names)
