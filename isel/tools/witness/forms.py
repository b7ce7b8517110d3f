"""The ways in which one part of a pattern might be written in a dump, likeliest first.

C++ predicates cannot be solved, so these are guesses to try: common values, and the numbers and types in the C++.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import product

from isel.dag.opcodes import CONDITION_NAMES, name_for
from isel.dag.versions import value_and_address
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape, sign_extend
from isel.table.model import Table
from isel.table.shapes import Shape
from isel.table.steps import Op

REGISTER = "register"
REGISTER_PLUS_CONSTANT = "register + constant"

_POWERS = [1 << bits for bits in range(64)]
_INTEGERS = [5, 0x12345, 0x123456789A, -0x12345, 0x1234, 100, -7, *range(33), -1, *_POWERS]
_INTEGERS += [near for power in _POWERS for near in (power - 1, -power, ~power, power - 4, 3 * power, 0xFF * power)]
_FLOATS = (2.5, 1.0, 0.0, -1.0, -0.0, 2.0, 0.5)
_HALVES = {"f16": (0x4100, 0x3C00, 0, 0xBC00, 0x8000), "bf16": (0x4020, 0x3F80, 0, 0xBF80, 0x8000)}
_ORDERINGS = ("monotonic", "acquire", "release", "acq_rel", "seq_cst", "unordered")
_ADDRESS_SPACES = (0, 1, 3, 4, 5, 7, 101)
_SYMBOL_DETAILS = {
    "GlobalAddress": "<i32* @g> 0",
    "GlobalTLSAddress": "<i32* @g> 0",
    "ExternalSymbol": "'symbol'",
    "FrameIndex": "<0>",
    "JumpTable": "<0>",
    "ConstantPool": "<i32 5> 0",
    "BlockAddress": "<@f, %label> 0",
    "BasicBlock": "<next 0x10>",
    "Register": " %9",
    "MCSymbol": "",
    "undef": "",
    "poison": "",
}


class Form(NamedTuple):
    name: str  # as a dump prints it; or REGISTER or REGISTER_PLUS_CONSTANT
    details: str = ""
    is_leaf: bool = False
    flags: str = ""


def forms_of(table: Table, part: Shape, type: str, allows_target_form: bool) -> list[Form]:
    """There is always at least one. A literal may be a TargetConstant only where its user `allows_target_form`."""
    name = name_for(part.opcode)
    codes = [table.node_predicates[number].code for number in part.all_wanted(Op.CHECK_PREDICATE)]
    code = "\n".join(codes)
    if (integer := part.wanted(Op.CHECK_INTEGER)) is not None:
        return [
            Form(name or kind, f"<{integer}>", True)
            for kind in ("Constant", "TargetConstant")[: 1 + allows_target_form]
        ]
    if condition := part.wanted(Op.CHECK_COND_CODE):
        return [Form(name_for(str(condition)), is_leaf=True)]
    if (value_type := part.wanted(Op.CHECK_VALUE_TYPE)) or part.opcode == "ISD::VALUETYPE":
        return [Form("ValueType", f":{value_type or 'i8'}", True)]
    if part.opcode == "ISD::CONDCODE":
        return [Form(condition, is_leaf=True) for condition in sorted(CONDITION_NAMES)]
    if name.endswith("Constant") and "::" not in name:
        values = integers_to_try(code, type)
        return [Form(name, f"<{value}>", True) for value in values]
    if name.endswith("ConstantFP"):
        details = [f"<APFloat({bits})>" for bits in _HALVES.get(type, ())] or [f"<{value:e}>" for value in _FLOATS]
        return [Form(name, text, True) for text in details]
    if name.removeprefix("Target") in _SYMBOL_DETAILS:
        return [Form(name, _SYMBOL_DETAILS[name.removeprefix("Target")], True)]
    if not name:
        return _addresses() if part.wanted(Op.CHECK_COMPLEX_PAT) is not None else [Form(REGISTER)]
    if name == "addrspacecast":
        return [
            Form(name, f"[{pair[0]} -> {pair[1]}]") for pair in product(_ADDRESS_SPACES, repeat=2) if len(set(pair)) > 1
        ]
    if name == "vector_shuffle":
        return [Form(name, f"<{','.join(map(str, range(shape(type).lanes)))}>")]
    if part.has_memory or (part.has_chain and codes):
        return [Form(name, details) for details in _accesses(table, part, type, code)]
    return [
        Form(name, flags=flags) for flags in ("", " nuw nsw", " nnan ninf nsz arcp contract afn reassoc", " disjoint")
    ]


def _numbers_in(code: str) -> list[int]:
    return [int(text, 16 if "x" in text else 10) for text in re.findall(r"\b(0x[0-9a-fA-F]{1,16}|\d{1,19})", code)[:32]]


def integers_to_try(code: str, type: str) -> Iterable[int]:
    bits = shape(type).bits or 64
    hinted = [near for number in _numbers_in(code) for near in (number, -number, number - 1, number + 1)]
    return dict.fromkeys(sign_extend(value, bits) for value in (*_INTEGERS[:7], *hinted, *_INTEGERS[7:]))


def _addresses() -> list[Form]:
    leaves = ("TargetGlobalAddress", "TargetExternalSymbol", "FrameIndex")
    symbols = [Form(name, _SYMBOL_DETAILS[name.removeprefix("Target")], True) for name in leaves]
    return [Form(REGISTER_PLUS_CONSTANT), Form(REGISTER), *symbols, Form("Constant", "<8>", True)]


def _accesses(table: Table, part: Shape, type: str, code: str) -> list[str]:
    is_store, is_atomic = "STORE" in part.opcode, part.opcode.startswith("ISD::ATOMIC_")
    stored = part.operands.get(value_and_address(part.opcode, table.llvm)[0])
    own = (stored.type if stored and is_store else type) or "i32"
    is_plain = part.opcode in ("ISD::LOAD", "ISD::STORE", "ISD::MLOAD", "ISD::MSTORE", "ISD::ATOMIC_LOAD")
    direction = "store" if is_store else "load" if is_plain or not is_atomic else "load store"
    place = {"load": "from", "store": "into"}.get(direction, "on")
    named = [name for name in dict.fromkeys(re.findall(r"MVT::(\w+)", code)) if shape(name).bits and name != own]
    sizes = [(own, "")]
    for narrow in named or (["i8"] if re.search("Exten|Trunc", code) else []):
        lanes = shape(own).lanes if "ScalarType" in code else 0
        narrow = f"v{lanes}{narrow}" if lanes else narrow
        kinds = ["trunc to"] if is_store else ["anyext from", "sext from", "zext from"]
        sizes += [(narrow, "")] * is_atomic + [(narrow, f", {kind} {narrow}") for kind in kinds if is_plain]
    spaces = dict.fromkeys((*_ADDRESS_SPACES, *_numbers_in(code))) if re.search("(?i)addr(ess)?_?space", code) else [0]
    orderings = (_ORDERINGS if "Ordering" in code else _ORDERINGS[:1]) if is_atomic else [""]
    scopes = ["", "block", "cluster", "device"] if is_atomic and "Scope" in code else [""]
    qualifiers = (
        ["", "volatile ", "non-temporal ", "invariant "] if re.search("Volatile|Temporal|Invariant", code) else [""]
    )
    indexings = ["", ", <post-inc>", ", <pre-inc>"] if "getAddressingMode" in code else [""]
    accesses = []
    for indexing, qualifier, scope, ordering, space, (memory_type, suffix) in product(
        indexings, qualifiers, scopes, orderings, spaces, sizes
    ):
        bits = shape(memory_type).bits or 32
        failure = "monotonic" if "CMP_SWAP" in part.opcode else ""
        size = f"(s{bits})" if table.llvm >= 13 else str((bits + 7) // 8)
        words = qualifier + direction, scope and f'syncscope("{scope}")', ordering, failure, size, place, "%ir.p"
        accesses.append(
            f"<({' '.join(filter(None, words))}{f', addrspace {space}' if space else ''}){suffix}{indexing}>"
        )
    return accesses
