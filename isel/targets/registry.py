"""The list of targets, and how a table, a triple or a name finds its own. To add a target, add it to `TARGETS`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Final

from isel.support.diagnostics import IselError, Note, Reporter
from isel.targets import others
from isel.targets.amdgpu.target import Amdgpu
from isel.targets.nvptx.target import Nvptx
from isel.targets.riscv.target import RiscV
from isel.targets.target import Target
from isel.targets.x86.target import X86

if TYPE_CHECKING:
    from isel.dag.nodes import Dag
    from isel.machine.assembly import AssemblyPrinter
    from isel.machine.instruction_set import InstructionSet
    from isel.select.hooks import Hooks
    from isel.select.settings import Settings
    from isel.table.model import Table

DEFAULT: Final[Target] = Nvptx()  # for an input that names no target and comes with no table
TARGETS: Final = (
    DEFAULT,
    RiscV(),
    X86(
        "X86",
        "x86_64-unknown-linux-gnu",
        architectures="x86|i[3-6]86|amd64",
        intrinsics="x86",
        clues=others.X86_CLUES,
        trials=others.X86,
    ),
    Target(
        "AArch64",
        "aarch64-unknown-linux-gnu",
        architectures="aarch64|arm64",
        clues=others.AARCH64_CLUES,
        trials=others.AARCH64,
    ),
    Target(
        "ARM", "armv7-unknown-linux-gnueabihf", architectures="arm(?!64)|thumb", intrinsics="arm", trials=others.ARM
    ),
    Amdgpu(
        "AMDGPU",
        "amdgcn-amd-amdhsa",
        architectures="amdgcn|r600",
        intrinsics="amdgcn|r600",
        aliases=("si", "r600"),
        clues=others.AMD_CLUES,
        trials=others.AMDGPU,
    ),
    Target(
        "PowerPC",
        "powerpc64le-unknown-linux-gnu",
        architectures="powerpc|ppc",
        intrinsics="ppc",
        aliases=("ppc",),
        trials=others.POWER_PC,
    ),
    Target(
        "WebAssembly", "wasm32-unknown-unknown", architectures="wasm", intrinsics="wasm", trials=others.WEB_ASSEMBLY
    ),
    Target("Mips", "mips-unknown-linux-gnu", trials=others.MIPS),
    Target("SystemZ", "s390x-unknown-linux-gnu", architectures="s390x|systemz", intrinsics="s390"),
    Target("Hexagon", "hexagon-unknown-elf", trials=others.HEXAGON),
    Target(
        "LoongArch",
        "loongarch64-unknown-linux-gnu",
        architectures="loongarch",
        intrinsics="loongarch",
        trials=others.LOONG_ARCH,
    ),
    Target("BPF", "bpfel", architectures="bpf", intrinsics="bpf", clues=others.BPF_CLUES, trials=others.BPF),
    Target("Sparc", "sparc-unknown-linux-gnu", aliases=("sp",)),
    Target("AVR", "avr"),
    Target("MSP430", "msp430"),
    Target("Lanai", "lanai"),
    Target("VE", "ve-unknown-linux-gnu", architectures=r"ve\b"),
    Target("XCore", "xcore"),
    Target("Xtensa", "xtensa"),
    Target("M68k", "m68k"),
)


def target_named(word: str) -> Target:
    """The target that a table, a node (`PPCISD`) or a pass ('RISC-V DAG->DAG') names. Any other gets the defaults."""
    folded = re.sub(r"\W", "", word).lower()
    for target in TARGETS:
        name = target.name.lower()
        if folded in (name, *target.aliases) or (len(name) > 2 and folded.startswith(name)):
            return target
    return Target(word)


def target_of(table: Table) -> Target:
    """Only the exact name counts: a fork's table must not get the hooks of the target that it came from."""
    return next((target for target in TARGETS if target.name == table.target), None) or Target(table.target)


def target_of_triple(triple: str) -> Target | None:
    return next((target for target in TARGETS if target.triple and re.match(target.architectures, triple)), None)


def target_of_intrinsic(name: str) -> Target | None:
    return next((target for target in TARGETS if re.match(rf"llvm\.(?:{target.intrinsics})\.", name)), None)


def hooks_for(table: Table, reporter: Reporter | None = None) -> Hooks | None:
    return target_of(table).hooks(table, reporter or Reporter())


def instructions_for(table: Table) -> InstructionSet:
    return target_of(table).instructions(table)


def printer_for(table: Table, settings: Settings, reporter: Reporter) -> AssemblyPrinter:
    return target_of(table).printer(table, settings, reporter)


def bundled_table_for(dag: Dag, reporter: Reporter) -> str:
    """The name of the bundled table that fits a dump best. A note says which, and whether it is approximate."""
    node = next((node for node in dag.nodes if "ISD::" in node.name and not node.name.startswith(DEFAULT.name)), None)
    if node is not None:
        cause = f"{node.name} is not an {DEFAULT.name} node, and only {DEFAULT.name} tables are bundled"
        hint = Note("give that target's patterns with --table: its .td (with -I), its GenDAGISel.inc, or an .isel")
        raise IselError(cause, dag.location, [hint])
    return _bundled_table(DEFAULT, DEFAULT.possible_versions(dag), reporter)


def bundled_table_for_version(llvm: int, reporter: Reporter) -> str:
    """The same for a version that the user names."""
    return _bundled_table(DEFAULT, range(llvm, llvm + 1), reporter)


def _bundled_table(target: Target, versions: range, reporter: Reporter) -> str:
    chosen = target.nearest_table(versions)
    name = target.tables[chosen]
    if chosen in versions:
        reporter.note(f"using the bundled table {name} (LLVM {chosen})")
    else:
        span = str(versions.start) if len(versions) == 1 else f"{versions.start} to {versions[-1]}"
        reporter.note(
            f"the input is from LLVM {span}, so the bundled table {name} is approximate; for that version's own "
            f"patterns, give --table LLVM/lib/Target/{target.name}/{target.name}.td -I LLVM/include"
        )
    return name
