"""`Target`: all that isel knows of a back end beyond its table. No other package knows a target's name.

A back end with nothing but a name needs only an instance, in `registry.py`. One with hooks, a printer, bundled tables
or advice of its own is a subclass, as `nvptx/target.py` is. Methods import what they need when they are called, so
that a command pays only for the target that it uses.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from isel.llvm.trials.rules import TrialRules
from isel.support.tuples import NamedTuple

if TYPE_CHECKING:
    from isel.dag.nodes import Dag, Node
    from isel.ir.module import IrModule
    from isel.machine.assembly import AssemblyPrinter
    from isel.machine.instruction_set import InstructionSet
    from isel.meanings.registry import Meanings
    from isel.select.hooks import Hooks
    from isel.select.settings import Settings
    from isel.support.diagnostics import Reporter
    from isel.table.model import Table
    from isel.targets.advice import Advisor, FirstSupport
    from isel.targets.ladder import Ladder
    from isel.targets.wants import Guide


class Clues(NamedTuple):
    """How a pasted report shows a target: regular expressions whose first group is the value."""

    tree: str = ""  # in the failing tree, where it is a sure sign
    text: str = ""  # anywhere around the error
    cpus: Sequence[str] = ()  # the best evidence first, which is a flag; with none, `-mcpu` and its like count
    features: Sequence[str] = ()  # the first is the flag itself; with none, `-mattr` and its like count
    cpu_flags: Sequence[tuple[str, str]] = ()  # an unusual flag of clang for the CPU, with the sign that it applies
    errors: str = ""  # the whole of a message in the words of its own code, or of its assembler


class Target:
    tables: Mapping[int, str] = MappingProxyType({})  # the names of the bundled ones by LLVM version, oldest first
    example_cpu = example_features = ""  # for help texts

    def __init__(
        self,
        name: str,
        triple: str = "",
        architectures: str = "",
        intrinsics: str = "",
        aliases: Sequence[str] = (),
        clues: Clues = Clues(),  # noqa: B008 (it is immutable)
        trials: TrialRules = TrialRules(),  # noqa: B008
    ) -> None:
        self.name = name  # as its table and its folder in LLVM spell it
        self.triple = triple  # the usual one
        # Regular expressions for the start of its triples, and for the word after `llvm.` in its intrinsics' names.
        self.architectures = architectures or re.escape(triple.partition("-")[0])
        self.intrinsics = intrinsics or re.escape(triple.partition("-")[0])
        self.aliases = aliases  # what its nodes and passes call it, in lower case: `PPCISD::` is PowerPC's
        self.clues = clues
        self.trials = trials  # how `explain` and `needs` search its features and CPUs on real LLVM

    # Selection

    def hooks(self, table: Table, reporter: Reporter) -> Hooks | None:
        """The stand-ins for the back end's C++. With a checkout, only what fills in a dump for that C++."""
        return None

    def nodes_of_release(self, llvm: int) -> Sequence[str]:
        """The symbols of its own operations by number, where that release's library has them only as code."""
        return ()

    def has_cpu(self, cpu: str) -> bool:
        """Whether the name alone shows that the CPU is this target's."""
        return False

    def is_for_triton(self, module: str) -> bool:
        """Whether Triton made this IR, and compiles it with the LLVM in its main library."""
        return False

    def triton_settings(self, settings: Settings) -> Settings:
        """With the options that Triton always gives to LLVM."""
        return settings

    def check_ir(self, module: IrModule) -> None:
        """Refuse a module that is over a limit, before LLVM spends time and memory on it."""

    def settings_for_ir(self, settings: Settings, module: str, llvm: int, reporter: Reporter) -> Settings:
        """With what the text of the module asks for, beyond its triple and its functions' CPU and features."""
        return settings

    def settings_of_producer(self, settings: Settings, module: str, llvm: int, reporter: Reporter) -> Settings:
        """With the options that the module's front end would pass. Not for a dump, which anyone may have made."""
        return settings

    def cpu_named(self, word: str) -> str:
        """LLVM's name for a CPU that other tools spell differently."""
        return word

    def possible_versions(self, dag: Dag) -> range:
        """The LLVM versions that can have printed this dump."""
        return dag.llvm_versions

    def nearest_table(self, versions: range, /) -> int:
        """The key of `tables` that stands in best for an LLVM among `versions`."""
        exact = [llvm for llvm in self.tables if llvm in versions]
        return exact[-1] if exact else min(self.tables, key=lambda llvm: abs(llvm - versions.start))

    def meanings(self) -> Meanings | None:
        """What its instructions and nodes compute, for proofs."""
        return None

    # Output

    def instructions(self, table: Table) -> InstructionSet:
        """What `isel.machine` needs to know to turn selected DAGs into instructions."""
        from isel.machine.instruction_set import InstructionSet

        return InstructionSet(table)

    def printer(self, table: Table, settings: Settings, reporter: Reporter) -> AssemblyPrinter:
        from isel.machine.assembly import AssemblyPrinter

        return AssemblyPrinter(self.instructions(table), settings, reporter)

    def mnemonics_in(self, lines: Iterable[str]) -> Counter[str]:
        """How often each instruction occurs in the lines of an assembly file."""
        from isel.targets.statements import mnemonics_by_line

        return mnemonics_by_line(lines)

    # Explanations

    def advisor(self, table: Table) -> Advisor:
        """Which changes of the subtarget to try when a node does not select, and how to spell them."""
        from isel.targets.advice import Advisor

        return Advisor(table)

    def ladder(self, llvm: int, reporter: Reporter) -> Ladder | None:
        """For `isel needs`, where the subtargets are in an order that LLVM's lists do not tell."""
        return None

    def guide(self, table: Table) -> Guide:
        """Where an instruction that the user wants could have been, and what stops it."""
        from isel.targets.wants import Guide

        return Guide()

    def cpus(self) -> Sequence[str]:
        """Those that are known without a table."""
        return ()

    def cpu_for(self, clue: str) -> str:
        """The CPU that a match of `clues.cpus` stands for."""
        return clue

    def feature_for(self, clue: str) -> str:
        """The flag that a match of `clues.features` stands for."""
        return clue

    def first_support_of(self, node: Node) -> FirstSupport | None:
        """The first LLVM that compiles a node which older ones could not select, if that is known."""
        return None
