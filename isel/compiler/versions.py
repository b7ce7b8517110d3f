"""How the pattern compilers of LLVM 10 to 23 differ, and which of them a set of records was written for."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from isel.support.diagnostics import IselError, Location, Note
from isel.support.releases import NEWEST_SOURCES, OLDEST
from isel.tablegen.records import Record, RecordSet

# An instruction that each release added to the headers that every target includes.
_FIRST_DECLARED = {
    23: "G_CTLZ_ZERO_POISON",
    22: "RELOC_NONE",
    21: "G_FMINIMUMNUM",
    20: "FAKE_USE",
    19: "CONVERGENCECTRL_ANCHOR",
    18: "JUMP_TABLE_DEBUG_INFO",
    17: "G_CONSTANT_FOLD_BARRIER",
    16: "MEMBARRIER",
    15: "G_IS_FPCLASS",
    14: "G_ASSERT_ALIGN",
    13: "ARITH_FENCE",
    12: "PSEUDO_PROBE",
    11: "PREALLOCATED_SETUP",
    10: "G_READCYCLECOUNTER",
}


@dataclass(frozen=True)
class Dialect:
    """Each property is one behaviour, and says in which releases it holds."""

    llvm: int

    # Typing.

    @property
    def scalable_sizes_differ(self) -> bool:
        """A scalable vector never has the size of a fixed one."""
        return self.llvm >= 12

    @property
    def scalable_lengths_differ(self) -> bool:
        return self.llvm >= 13

    @property
    def complex_calls_are_typed(self) -> bool:
        return self.llvm >= 14

    @property
    def pointer_is_integer_only(self) -> bool:
        """Before, iPTR stood for whatever type it met."""
        return self.llvm >= 15

    # The pattern list.

    @property
    def sorts_digits_as_numbers(self) -> bool:
        return self.llvm >= 17

    @property
    def splats_are_constants(self) -> bool:
        """immAllOnesV and immAllZerosV stay on the right of a commutative operator."""
        return self.llvm >= 13

    @property
    def swaps_beside_registers(self) -> bool:
        """A physical register only keeps two operands from being swapped when it is one of them."""
        return self.llvm >= 14

    @property
    def variants_before_modes(self) -> bool:
        return self.llvm >= 13

    @property
    def default_mode_has_condition(self) -> bool:
        return self.llvm >= 13

    @property
    def predicate_order_matters(self) -> bool:
        """Two lists of the same predicates differ when looking for a pattern that makes a variant needless."""
        return self.llvm >= 13

    @property
    def modes_have_predicates(self) -> bool:
        return self.llvm >= 17

    @property
    def drops_repeated_predicates(self) -> bool:
        return self.llvm >= 17

    @property
    def types_by_mode(self) -> bool:
        """A table can hold a type that depends on the hardware mode. Before, each mode had its copy of the pattern."""
        return self.llvm >= 23

    # The matcher.

    @property
    def numbers_register_classes(self) -> bool:
        """Before, a table always names a class, so its number is not worked out."""
        return self.llvm >= 11

    @property
    def largest_symbol(self) -> int | None:
        """A register class or subregister index with a higher number is written as that number."""
        return None if self.llvm < 11 else 127 if self.llvm < 22 else 63

    @property
    def sign_extends_literals(self) -> bool:
        """In a result, (i1 1) is -1."""
        return self.llvm >= 20

    @property
    def scalable_splats(self) -> bool:
        """A scalable vector of all ones or zeros is a SPLAT_VECTOR."""
        return self.llvm >= 12

    @property
    def condition_codes_contradict(self) -> bool:
        return self.llvm >= 13

    @property
    def moves_to_siblings(self) -> bool:
        return self.llvm >= 18

    # The C++ of node predicates.

    @property
    def predicate_node(self) -> str:
        return "Op.getNode()" if self.llvm >= 21 else "Node"

    @property
    def wide_immediate(self) -> str:
        if self.llvm >= 21:
            return "Op->getAsAPIntVal()"
        return "Node->getAsAPIntVal()" if self.llvm >= 18 else "cast<ConstantSDNode>(Node)->getAPIntValue()"

    @property
    def atomic_ordering(self) -> str:
        return "getMergedOrdering" if self.llvm >= 13 else "getOrdering"

    @property
    def atomic_loads_extend(self) -> bool:
        """Before, a fragment that asks for a sign- or zero-extending atomic load matches nothing."""
        return self.llvm >= 21

    @property
    def alignment_test(self) -> str:
        return "getAlign() < Align({})" if self.llvm >= 11 else "getAlignment() < {}"

    @property
    def no_use_test(self) -> str:
        return "N->hasAnyUseOfValue(0)" if self.llvm >= 21 else "!SDValue(N, 0).use_empty()"

    @property
    def one_use_test(self) -> str:
        return "!N->hasNUsesOfValue(1, 0)" if self.llvm >= 21 else "!SDValue(N, 0).hasOneUse()"

    def in_name_order(self, records: RecordSet, class_name: str) -> list[Record]:
        found = records.derived(class_name)
        return sorted(found, key=lambda record: numeric_order(record.name)) if self.sorts_digits_as_numbers else found


_DIGITS = re.compile(r"\d+")


def numeric_order(name: str) -> str:
    """A sort key under which a longer run of digits comes after a shorter one."""
    return _DIGITS.sub(lambda run: f"0{chr(len(run[0]))}{run[0]}", name)


def choose_dialect(records: RecordSet, llvm: int | None) -> Dialect:
    if llvm is None:
        llvm = _infer_version(records)
    if not OLDEST <= llvm <= NEWEST_SOURCES:
        raise IselError(f"LLVM {llvm} is not supported: choose a version from {OLDEST} to {NEWEST_SOURCES}")
    return Dialect(llvm)


def _infer_version(records: RecordSet) -> int:
    if prelude := records.defs.get("IselPrelude"):
        return prelude.integer("LLVM")
    for version, name in _FIRST_DECLARED.items():
        # Older targets have instructions of their own by some of these names.
        if name in records.defs and records.defs[name].is_a("StandardPseudoInstruction"):
            return version
    for file in records.files:
        if file.path.replace(os.sep, "/").endswith("llvm/Target/Target.td"):
            cause = f"these headers are older than LLVM {OLDEST}, the oldest that isel knows, or are not LLVM's own"
            advice = Note(
                f"give the include folder of LLVM {OLDEST} to {NEWEST_SOURCES} with -I, or none for the prelude"
            )
            raise IselError(cause, Location(file.path), [advice])
    raise IselError(
        "cannot tell which LLVM these records are for: "
        f'include "llvm/Target/Target.td", or give --llvm with a version from {OLDEST} to {NEWEST_SOURCES}'
    )
