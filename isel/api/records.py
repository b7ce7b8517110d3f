"""`isel records`: the classes and defs of a TableGen file."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from isel.api.observer import Observer
from isel.tablegen.listing import json_listing, text_listing
from isel.tablegen.load import load_records


def records(
    path: str,
    observer: Observer,
    include_dirs: Sequence[str] = (),
    defines: Sequence[str] = (),
    llvm: int | None = None,
    as_json: bool = False,
) -> Iterable[str]:
    """What llvm-tblgen prints, in pieces."""
    loaded = load_records(path, include_dirs, defines, llvm=llvm, reporter=observer.reporter)
    return json_listing(loaded) if as_json else text_listing(loaded)
