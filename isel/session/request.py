"""`Request`: all that the user said about an input, whether by flags or by a `Config`."""

from __future__ import annotations

from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.support.tuples import NamedTuple
from isel.table.model import Table


class Request(NamedTuple):
    table: Table | None = None  # None leaves the choice to isel
    settings: Settings = Settings()
    hooks: Hooks | None = None  # the user's, which go on top of the target's
    llc: str = ""
    engine: str = ""  # one of `isel.llvm.engines.ENGINES`; empty leaves the choice to isel
    function: str = ""  # only this one
    keep_going: bool = False  # past a block that does not select, or a function on which LLVM aborts
    replay: bool = True  # LLVM's log may settle what isel cannot
    llvms_order: bool = False  # the answer shows the order in which nodes are selected, so it must be LLVM's own
    llvm: int | None = None  # the user's version
    # An empty CPU or feature list that was stated means LLVM's default. Otherwise the input may say.
    states_cpu: bool = False
    states_features: bool = False
