"""The reasons why a table cannot speak of a failure at all. Each says what is missing, and how to supply it."""

from __future__ import annotations

import re

from isel.support.valuetypes import CHAIN, GLUE, shape
from isel.table.model import Table
from isel.targets.registry import DEFAULT, target_named, target_of, target_of_intrinsic
from isel.tools.explain.build import Build, versions_text
from isel.tools.explain.paste.find import PastedFailure
from isel.tools.explain.probe import Probe
from isel.tools.explain.versions import is_bundled

_WITH_THE_EXTRA = 'After `pip install ".[llvm]"` in a checkout of isel, this command asks real LLVM for the fix.'


def in_the_paste(failure: PastedFailure) -> str:
    if failure.is_global_isel:
        return (
            "This is GlobalISel, which has tables of its own; isel covers only SelectionDAG. Give llc -global-isel=0, "
            "or -global-isel-abort=2 to fall back to SelectionDAG."
        )
    if failure.tree is not None and not failure.tree.text:
        return "The node's line is too damaged to read. Paste the error again, as plain text."
    return ""


def is_for_another_target(table: Table, build: Build) -> bool:
    return bool(build.target and table.target) and target_named(table.target).name != build.target


def missing_table(build: Build, given: Table | None) -> str:
    from isel.tools.explain.real_llvm.back_end import has_extra

    target = build.target
    have = f"the table given is for {given.target}" if given else f"only {DEFAULT.name} tables are bundled"
    sources = versions_text(build.versions) if len(build.versions) == 1 else "your LLVM"
    extra = "" if given or not build.back_end.triple or has_extra() else f" {_WITH_THE_EXTRA}"
    return (
        f"It failed on {target}, and {have}.{extra} Give the {target} table of {sources}: --llvm-src DIR --target "
        f"{target} for a checkout, or --table {target}GenDAGISel.inc from a build."
    )


def unnamed_target(newest: Probe) -> str:
    """Why the bundled target should not be assumed, for a paste that names none."""
    legal = {type for kind in newest.table.register_classes for type in kind.types}
    nodes = newest.tree.dag().nodes if newest.tree else []
    typed = [node for node in nodes if node.operands or node.opcode == "ISD::Constant"]
    has_other_type = any(shape(type).bits and type not in legal for node in typed for type in node.types)
    has_other_type |= any(not shape(type).bits for node in typed for type in node.types if type not in (CHAIN, GLUE))
    has_physical_register = any(node.opcode == "ISD::Register" and node.value.startswith("$") for node in nodes)
    has_other_node = newest.node is not None and not newest.knows_operation and not newest.operation.startswith("<<")
    has_other_operand = any(re.fullmatch(r"[A-Z0-9]+_\w+", node.opcode) for node in nodes)  # as AMDGPU names its own
    if not (has_other_type or has_physical_register or has_other_node or has_other_operand):
        return ""
    return (
        f"The paste names no target, and does not look like {newest.table.target}, whose tables are the bundled ones. "
        "Name yours with --triple, or give its table with --llvm-src DIR --target NAME."
    )


def newer_cpu(probe: Probe, build: Build) -> str:
    """The user's LLVM may know a CPU that no bundled one does, and then nothing is known of what that CPU has."""
    table, cpu, newest = probe.table, build.settings.cpu, max(target_of(probe.table).tables, default=0)
    may_be_newer = is_bundled(table) and table.llvm == newest < build.versions[-1]
    if not may_be_newer or build.rejected_cpu or probe.advisor.knows_cpu(cpu):
        return ""
    return (
        f"It depends on the subtarget, and {cpu} is misspelt or newer than LLVM {newest}. Give the right name with "
        f"--cpu, or your LLVM's own table with --llvm-src DIR --target {table.target}."
    )


def in_the_table(probe: Probe, build: Build) -> str:
    table, operation = probe.table, probe.operation
    if is_for_another_target(table, build) and (is_bundled(table) or not probe.knows_operation):
        return missing_table(build, table)
    if operation.startswith(("<<", "#")):
        return "LLVM printed no name for the operation. Give the IR, or an error from a newer LLVM."
    if operation.startswith("llvm.") and not table.intrinsic_numbers:
        return "An .inc has only the numbers of intrinsics. Name them with --intrinsics FILE, or give the .td."
    if operation.startswith("llvm.") and not probe.knows_operation and not target_of_intrinsic(operation):
        return (
            "It is not a target's intrinsic, and the table does not know it. Most such intrinsics must be removed by "
            "an IR pass before code generation, so check that the pass ran."
        )
    if not probe.knows_operation and (longer := _completions(table, operation)):
        return f"That is only the start of an intrinsic's name, such as {longer[0]}. Paste the whole error."
    if not probe.knows_operation and (is_bundled(table) or probe.tree is None):
        return (
            f"The table of LLVM {table.llvm} does not know {operation}, so the error is from another version or a "
            f"fork. Give that LLVM's own table, with --llvm-src DIR --target {table.target}"
            f"{', or for an error of Triton with --engine triton' * is_bundled(table)}."
        )
    if probe.tree is not None and probe.tree.is_root_cut and (probe.rules or probe.has_hooks):
        return "The failing node's line is cut, and its details and operands decide. Paste the whole line."
    return ""


def _completions(table: Table, operation: str) -> list[str]:
    return [name for name in table.intrinsic_numbers if name.startswith(operation)] if "llvm." in operation else []
