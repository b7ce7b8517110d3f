"""From what a user states, by flags or by a `Config`, to a table and a `Request`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from isel.formats.load import find_source, open_source
from isel.support.diagnostics import Reporter
from isel.support.monitor import SILENT, Monitor
from isel.support.source import StrPath
from isel.support.tuples import NamedTuple
from isel.table.model import Table

if TYPE_CHECKING:
    from isel.formats.excerpt.kept import Kept
    from isel.select.hooks import Hooks
    from isel.session.request import Request


class TableSpec(NamedTuple):
    """How a table is named: by `name`, or by `target` with or without `llvm_src`, or not at all."""

    name: str | None = None
    include_dirs: Sequence[StrPath] = ()
    defines: Sequence[str] = ()
    llvm: int | None = None
    intrinsics: str | None = None
    llvm_src: str | None = None
    target: str | None = None
    engine: str = ""  # whose library has the table of a `target` that comes without a checkout
    in_part: bool = False  # an excerpt will do, since the answer shows no offset and needs only the input's operations
    kept: Kept | None = None  # under --watch

    @property
    def is_named(self) -> bool:
        return any(part is not None for part in (self.name, self.llvm_src, self.target))


def open_table(spec: TableSpec, reporter: Reporter, monitor: Monitor = SILENT, encoding: str | None = None) -> Table:
    if spec.target is not None and spec.name is None and spec.llvm_src is None:
        from isel.session.tables import table_of_target

        return table_of_target(spec.target, spec.engine, reporter)
    source = find_source(spec.name, spec.include_dirs, spec.defines, spec.llvm, spec.llvm_src, spec.target)
    is_checkout = spec.llvm_src is not None
    return open_source(source, is_checkout, spec.intrinsics, encoding, reporter, monitor, spec.in_part, spec.kept)


def make_request(
    table: Table | None,
    *,
    triple: str,
    cpu: str | None,
    features: str | None,
    opt: int,
    options: Mapping[str, str],
    answers: Mapping[str, str],
    ir: str | None,
    hooks: Hooks | None,
    llc: str,
) -> Request:
    """A `cpu` or `features` of None is not stated, and an empty one asks for LLVM's default."""
    from isel.select.settings import Settings
    from isel.session.ir import load_ir
    from isel.session.request import Request
    from isel.targets.spellings import check_triple, cpu_name, feature_list

    if table:
        check_triple(triple, table)
    cpu, features = cpu and cpu_name(cpu, table), features and feature_list(features)
    options = {name.lstrip("-"): value for name, value in options.items()}
    settings = Settings(triple, cpu or "", features or "", opt, options, answers, load_ir(ir) if ir else None)
    return Request(table, settings, hooks, llc, states_cpu=cpu is not None, states_features=features is not None)
