"""What stands in for each LLVM version: one of the two bundled tables, with its hooks and its printer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from isel.dag.nodes import Dag
from isel.select.hooks import Hooks
from isel.support.diagnostics import IselError, Note, Reporter

if TYPE_CHECKING:
    from isel.targets.nvptx.ptx.printer import PtxPrinter

OLD, NEW = 10, 22
_LAST_OLD = 20  # the nodes for calls, returns and addresses changed after it
_MODELLED = {OLD: range(OLD, 15), NEW: range(NEW, NEW + 1)}  # where the hand-written selection is known to agree

_OLD_NODES = ("RET_FLAG", "Wrapper", "StoreRetval", "StoreParam", "LoadParam", "PrintCall", "CallArg", "Tex", "Suld")
_BY_HAND = "loads, stores, parameters"
_OWN_SOURCES = "for that version's own patterns, give --table LLVM/lib/Target/NVPTX/NVPTX.td -I LLVM/include"


def stand_in(llvm: int) -> int:
    return OLD if llvm <= _LAST_OLD else NEW


def is_modelled(llvm: int) -> bool:
    return llvm in _MODELLED[stand_in(llvm)]


def hooks_for_version(llvm: int, span: str, reporter: Reporter) -> Hooks:
    """`span` is "13 to 17" for an .inc that could be from any of those, and otherwise empty."""
    approximated = f"selects by hand for NVPTX ({_BY_HAND}) is approximated by what LLVM {stand_in(llvm)} does"
    if not is_modelled(llvm):
        reporter.warn(f"what LLVM {span or llvm} {approximated}")
    elif span and not is_modelled(int(span.rpartition(" ")[2])):
        later = f"an LLVM after {_MODELLED[OLD][-1]}"
        reporter.warn(f"the table is from one of LLVM {span} (--llvm says which), and what {later} {approximated}")
    if stand_in(llvm) == OLD:
        from isel.targets.nvptx.llvm10 import hooks as hooks10

        return hooks10.hooks
    from isel.targets.nvptx.llvm22 import hooks as hooks22

    return hooks22.hooks


def printer_for_version(llvm: int) -> type[PtxPrinter]:
    if stand_in(llvm) == OLD:
        from isel.targets.nvptx.ptx.printer import PtxPrinter

        return PtxPrinter
    from isel.targets.nvptx.llvm22.printer import Ptx22Printer

    return Ptx22Printer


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


def choose_table(dag: Dag, reporter: Reporter) -> str:
    foreign = next((node for node in dag.nodes if "ISD::" in node.name and not node.name.startswith("NVPTX")), None)
    if foreign is not None:
        hint = Note("give that target's patterns with --table: its .td (with -I), its GenDAGISel.inc, or an .isel")
        raise IselError(f"{foreign.name} is not an NVPTX node, and only NVPTX tables are bundled", dag.location, [hint])
    return table_for_versions(possible_versions(dag), reporter)


def table_for_versions(versions: range, reporter: Reporter) -> str:
    chosen = NEW if NEW in versions else stand_in(versions.start)
    name = f"nvptx{chosen}"
    if chosen in versions:
        reporter.note(f"using the bundled table {name} (LLVM {chosen})")
    else:
        span = str(versions.start) if len(versions) == 1 else f"{versions.start} to {versions[-1]}"
        reporter.note(f"the input is from LLVM {span}, so the bundled table {name} is approximate; {_OWN_SOURCES}")
    return name
