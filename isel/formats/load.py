"""Open a table, whether it is a bundled name or a .td, .inc or .isel file."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from isel.formats.isel_file import is_isel_file, read_isel
from isel.formats.source import Source, beside_its_sources, open_stored
from isel.support.diagnostics import IselError, Location, Note, Reporter, did_you_mean
from isel.support.monitor import SILENT, Monitor
from isel.support.releases import NEWEST_TABLE, OLDEST
from isel.support.source import StrPath, display_name, read_bytes
from isel.table import bundled
from isel.table.model import COMPACT, LLVM_LAYOUT, Table, intrinsic_sections

if TYPE_CHECKING:
    from isel.formats.excerpt.kept import Kept


def load_table(
    spec: StrPath | None = None,
    *,
    include_dirs: Iterable[StrPath] = (),
    defines: Iterable[str] = (),
    llvm: int | None = None,
    intrinsics: StrPath | None = None,
    encoding: str | None = None,
    llvm_src: StrPath | None = None,
    target: str | None = None,
    reporter: Reporter | None = None,
    monitor: Monitor | None = None,
) -> Table:
    """The kind of a file is told from its content. What was made from a .td or an .inc is cached.

    `llvm_src` and `target` name a target of an LLVM checkout in place of `spec`. `intrinsics` is a file that names
    the intrinsic numbers of an .inc. Without `encoding`, an .isel is as it was stored, and any other in LLVM's layout.
    """
    if encoding not in (None, LLVM_LAYOUT, COMPACT):
        raise IselError(f"unknown encoding '{encoding}': expected '{LLVM_LAYOUT}' or '{COMPACT}'")
    source = find_source(spec, include_dirs, defines, llvm, llvm_src, target)
    return open_source(source, llvm_src is not None, intrinsics, encoding, reporter or Reporter(), monitor or SILENT)


def open_source(
    source: Source,
    is_checkout: bool,
    intrinsics: StrPath | None,
    encoding: str | None,
    reporter: Reporter,
    monitor: Monitor,
    in_part: bool = False,
    kept: Kept | None = None,
) -> Table:
    """With `in_part`, the table may be an excerpt. `kept` has what earlier answers of this process have left."""
    if is_isel_file(source.data) and encoding != COMPACT:
        table = beside_its_sources(open_stored(source), source)
        table = table.llvm_layout if encoding else table
    else:
        from isel.formats.convert import Converter
        from isel.formats.excerpt.supply import open_in_part

        converter = (kept.converter if kept else Converter)(source, reporter, monitor)
        table = open_in_part(converter) if in_part else converter.table(encoding or LLVM_LAYOUT)
        converter.monitor = SILENT  # an excerpt goes on using it
    if is_checkout and (checkout := checkout_of(source.path)):
        table = table.replaced({"checkout": checkout})
    return table if intrinsics is None else with_intrinsics(table, source, intrinsics, reporter)


def checkout_of(top_file: str) -> tuple[str, ...]:
    """As `Table.checkout`. Empty if the target's folder has no selector, or LLVM's headers are not there."""
    folder = os.path.dirname(os.path.abspath(top_file))
    root = os.path.normpath(os.path.join(folder, "..", "..", ".."))
    has_headers = os.path.isfile(os.path.join(root, "include", "llvm", "CodeGen", "SelectionDAGISel.h"))
    return (root, folder) if has_headers and any("DAGToDAG" in name for name in os.listdir(folder)) else ()


def find_source(
    spec: StrPath | None,
    include_dirs: Iterable[StrPath],
    defines: Iterable[str],
    llvm: int | None,
    llvm_src: StrPath | None,
    target: str | None,
) -> Source:
    folders, defines = tuple(os.fspath(folder) for folder in include_dirs), tuple(defines)
    if llvm_src is not None or target is not None:
        if llvm_src is None or target is None or spec is not None:
            raise IselError("--llvm-src and --target go together, in place of a table's name or file")
        from isel.formats.checkout import find_target

        found = find_target(os.fspath(llvm_src), target)
        spec, folders, llvm = found.path, folders + found.include_dirs, llvm or found.llvm
    if spec is None:
        raise IselError(f"no table: give a file, one of {', '.join(bundled.BUNDLED)}, or --llvm-src and --target")
    if llvm is not None and (llvm < OLDEST or (llvm > NEWEST_TABLE and llvm_src is None)):  # a newer checkout is tried
        raise IselError(f"isel knows the tables of LLVM {OLDEST} to {NEWEST_TABLE}, and not those of LLVM {llvm}")
    path = os.fspath(spec)
    if path in bundled.BUNDLED and not os.path.isfile(path):
        return _bundled_source(path, folders, defines, llvm)
    if path != "-" and not os.path.exists(path) and not {".", os.sep} & set(path):
        hint = Note(f"the bundled tables are {', '.join(bundled.BUNDLED)}")
        raise IselError(f"no table or file is named '{path}'{did_you_mean(path, bundled.BUNDLED)}", None, [hint])
    return Source(display_name(path), path, read_bytes(path), folders, defines, llvm)


def _bundled_source(name: str, include_dirs: tuple[str, ...], defines: tuple[str, ...], llvm: int | None) -> Source:
    """The compiled table, unless the options ask for another compilation of its patterns."""
    path = bundled.compiled_path(name)
    if not include_dirs and not defines and os.path.exists(path):
        data = read_bytes(path)
        if llvm is None or llvm == read_isel(data, name).llvm:
            return Source(name, path, data, (), (), llvm)
    path = bundled.source_path(name)
    return Source(name, path, read_bytes(path), include_dirs, defines, llvm)


def with_intrinsics(table: Table, source: Source, path: StrPath, reporter: Reporter, use_cache: bool = True) -> Table:
    """Names from another build of LLVM are refused: each would lead to another intrinsic's instruction."""
    from isel.formats.convert import Converter
    from isel.formats.intrinsics import read_intrinsics

    intrinsics = read_intrinsics(path)
    if not table.imported:
        reporter.note(f"{table.name} names its own intrinsics, so {display_name(path)} is not used")
        return table
    names = {intrinsic.number: intrinsic.ir_name for intrinsic in intrinsics}
    if evidence := Converter(source, reporter, SILENT, use_cache).misnumbering(table, names):
        hint = Note("numbers shift between builds of LLVM: take the names from the build that made the table")
        cause = f"this file numbers intrinsics otherwise than {table.name}: {evidence}"
        raise IselError(cause, Location(display_name(path)), [hint])
    return table.replaced(intrinsic_sections(intrinsics))
