"""The C++ of a fragment's predicate: the checks that its fields ask for, then the code that was written.

Back ends compile this text, and LLVM numbers predicates by it, so it is spaced exactly as llvm-tblgen prints it.
"""

from __future__ import annotations

from collections.abc import Iterator

from isel.compiler.target.fields import place_of
from isel.compiler.versions import Dialect
from isel.table.description import NodePredicate
from isel.tablegen.records import Record

_EXTENSIONS = {
    "IsNonExtLoad": "NON_EXTLOAD",
    "IsAnyExtLoad": "EXTLOAD",
    "IsSignExtLoad": "SEXTLOAD",
    "IsZeroExtLoad": "ZEXTLOAD",
}
_ORDERINGS = ("Monotonic", "Acquire", "Release", "AcquireRelease", "SequentiallyConsistent")


def read_predicate(fragment: Record, node_class: str, dialect: Dialect) -> NodePredicate | None:
    """`node_class` is the C++ class of the fragment's root."""
    node = dialect.predicate_node
    written, immediate = fragment.get("PredicateCode", ""), fragment.get("ImmediateCode", "")
    checks = "".join(_memory_checks(fragment, dialect)) + "".join(_use_checks(fragment, dialect))
    if immediate and (written or checks):
        raise fragment.error(f"'{fragment.name}' cannot have both ImmediateCode and a predicate on the node")
    if immediate:
        if fragment.get("IsAPFloat"):
            code = f"    const APFloat & Imm = cast<ConstantFPSDNode>({node})->getValueAPF();\n"
        elif fragment.get("IsAPInt"):
            code = f"    const APInt & Imm = {dialect.wide_immediate};\n"
        else:
            code = f"    int64_t Imm = cast<ConstantSDNode>({node})->getSExtValue();\n"
        code += immediate
    elif written or checks:
        subject = f"SDNode *N = {node}" if node_class == "SDNode" else f"auto *N = cast<{node_class}>({node})"
        code = f"    {subject};\n    (void)N;\n{checks}" + (written or "return true;\n")
    else:
        return None
    return NodePredicate(fragment.name, code, bool(fragment.get("PredicateCodeUsesOperands")), place_of(fragment))


def _reject(condition: str) -> str:
    return f"if ({condition}) return false;\n"


def _use_checks(fragment: Record, dialect: Dialect) -> Iterator[str]:
    if fragment.get("HasNoUse"):
        yield _reject(dialect.no_use_test)
    if fragment.get("HasOneUse"):
        yield _reject(dialect.one_use_test)


def _memory_checks(fragment: Record, dialect: Dialect) -> Iterator[str]:
    accesses = [kind for kind in ("Load", "Store", "Atomic") if fragment.get(f"Is{kind}")]
    if not accesses:  # LLVM then ignores MemoryVT and the rest
        return
    if len(accesses) > 1:
        raise fragment.error(f"'{fragment.name}' can be only one of IsLoad, IsStore and IsAtomic")
    if spaces := fragment.get("AddressSpaces"):
        yield "unsigned AddrSpace = cast<MemSDNode>(N)->getAddressSpace();\n"
        yield f" if ({' && '.join(f'AddrSpace != {space}' for space in spaces)})\nreturn false;\n"
    if (alignment := fragment.get("MinAlignment", 0)) > 0:
        yield f"if (cast<MemSDNode>(N)->{dialect.alignment_test.format(alignment)})\nreturn false;\n"
    if memory_type := fragment.get("MemoryVT"):
        yield _reject(f"cast<MemSDNode>(N)->getMemoryVT() != MVT::{memory_type.name}")
    access = accesses[0]
    node = f"cast<{access}SDNode>(N)"
    if access == "Atomic":
        yield from _ordering_checks(fragment, f"{node}->{dialect.atomic_ordering}()")
    elif fragment.get("IsUnindexed"):
        yield _reject(f"{node}->getAddressingMode() != ISD::UNINDEXED")
    if access == "Atomic" and not dialect.atomic_loads_extend:
        if fragment.get("IsSignExtLoad") or fragment.get("IsZeroExtLoad"):
            yield "return false;\n"
    elif access != "Store":
        for field, extension in _EXTENSIONS.items():
            if fragment.get(field):
                yield _reject(f"{node}->getExtensionType() != ISD::{extension}")
    elif (truncates := fragment.get("IsTruncStore")) is not None:
        yield " " + _reject(f"{'!' * bool(truncates)}{node}->isTruncatingStore()")
    if access != "Atomic" and (element := fragment.get("ScalarMemoryVT")):
        yield _reject(f"{node}->getMemoryVT().getScalarType() != MVT::{element.name}")


def _ordering_checks(fragment: Record, ordering: str) -> Iterator[str]:
    for name in _ORDERINGS:
        if fragment.get(f"IsAtomicOrdering{name}"):
            yield _reject(f"{ordering} != AtomicOrdering::{name}")
    for bound in "AcquireOrStronger", "ReleaseOrStronger":
        if (wanted := fragment.get(f"IsAtomicOrdering{bound}")) is not None:
            yield _reject(f"{'!' * bool(wanted)}is{bound}({ordering})")
