"""What stands in for each LLVM version: one of the two bundled tables, with its hooks and its printer."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from isel.dag.nodes import Dag
    from isel.support.diagnostics import Reporter

OLD, NEW = 10, 22
_LAST_OLD = 20  # the nodes for calls, returns and addresses changed after it
_MODELLED = {OLD: range(OLD, 15), NEW: range(NEW, NEW + 1)}  # where the hand-written selection is known to agree

_OLD_NODES = ("RET_FLAG", "Wrapper", "StoreRetval", "StoreParam", "LoadParam", "PrintCall", "CallArg", "Tex", "Suld")
_BY_HAND = "loads, stores, parameters"


def stand_in(llvm: int) -> int:
    return OLD if llvm <= _LAST_OLD else NEW


def is_modelled(llvm: int) -> bool:
    return llvm in _MODELLED[stand_in(llvm)]


def warn_if_approximated(llvm: int, span: str, reporter: Reporter) -> None:
    """`span` is "13 to 17" for an .inc that could be from any of those, and otherwise empty."""
    approximated = f"selects by hand for NVPTX ({_BY_HAND}) is approximated by what LLVM {stand_in(llvm)} does"
    if not is_modelled(llvm):
        reporter.warn(f"what LLVM {span or llvm} {approximated}")
    elif span and not is_modelled(int(span.rpartition(" ")[2])):
        later = f"an LLVM after {_MODELLED[OLD][-1]}"
        reporter.warn(f"the table is from one of LLVM {span} (--llvm says which), and what {later} {approximated}")


def possible_versions(dag: Dag) -> range:
    """Those that the dump's syntax allows, narrowed by the NVPTX nodes in it."""
    versions = dag.llvm_versions
    first, stop = versions.start, versions.stop
    for node in dag.nodes:
        if node.opcode.startswith("NVPTXISD::") and node.opcode[10:].startswith(_OLD_NODES):
            stop = min(stop, _LAST_OLD + 1)
        elif node.opcode == "ISD::ExternalSymbol" and "_param_" in node.details:  # it used to be in its Target form
            first = max(first, _LAST_OLD + 1)
    return range(first, stop) or versions
