"""What selection needs and a dump lacks: the subtarget, llc's options and the IR."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

from isel.support.tuples import NamedTuple

if TYPE_CHECKING:
    from isel.ir.module import IrModule


class Settings(NamedTuple):
    """An empty triple, CPU or feature list means the target's default."""

    triple: str = ""
    cpu: str = ""
    features: str = ""  # "+ptx63,-short-ptr"
    opt: int = 2
    options: Mapping[str, str] = MappingProxyType({})  # llc's, without dashes; one given without a value maps to ""
    answers: Mapping[str, str] = MappingProxyType({})  # `--set NAME=VALUE`
    ir: IrModule | None = None
