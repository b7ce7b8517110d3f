"""What `SelectionDAG::getNode` simplifies before it makes a node. Where it might do more, the result is unknown."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from isel.cxx.values import UnknownError
from isel.dag.editor import Editor
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Node, Value
from isel.support.valuetypes import shape, sign_extend, zero_extend

_UNDEFINED = ("ISD::UNDEF", "ISD::POISON")
_EXTENSIONS = ("ISD::ZERO_EXTEND", "ISD::SIGN_EXTEND", "ISD::ANY_EXTEND")
_SHIFTS = ("ISD::SHL", "ISD::SRL", "ISD::SRA", "ISD::ROTL", "ISD::ROTR")
_COMMUTATIVE = ("ISD::ADD", "ISD::MUL", "ISD::AND", "ISD::OR", "ISD::XOR")
_ARITHMETIC: dict[str, Callable[[int, int, int], int]] = {
    "ISD::ADD": lambda a, b, bits: a + b,
    "ISD::SUB": lambda a, b, bits: a - b,
    "ISD::MUL": lambda a, b, bits: a * b,
    "ISD::AND": lambda a, b, bits: a & b,
    "ISD::OR": lambda a, b, bits: a | b,
    "ISD::XOR": lambda a, b, bits: a ^ b,
    "ISD::SHL": lambda a, b, bits: a << b,
    "ISD::SRL": lambda a, b, bits: zero_extend(a, bits) >> b,
    "ISD::SRA": lambda a, b, bits: a >> b,
}
# These look into an operand that has one of the opcodes listed.
_LOOKS_INTO = {
    "ISD::EXTRACT_VECTOR_ELT": (
        "BUILD_VECTOR",
        "CONCAT_VECTORS",
        "INSERT_VECTOR_ELT",
        "EXTRACT_SUBVECTOR",
        "SPLAT_VECTOR",
    ),
    "ISD::EXTRACT_SUBVECTOR": ("CONCAT_VECTORS", "INSERT_SUBVECTOR"),
    "ISD::EXTRACT_ELEMENT": ("BUILD_PAIR",),
    "ISD::INSERT_SUBVECTOR": ("EXTRACT_SUBVECTOR",),
    "ISD::SCALAR_TO_VECTOR": ("EXTRACT_VECTOR_ELT",),
    "ISD::BUILD_VECTOR": ("EXTRACT_VECTOR_ELT",),
    "ISD::CONCAT_VECTORS": ("EXTRACT_SUBVECTOR", "BUILD_VECTOR"),
    "ISD::FNEG": ("FNEG", "FSUB"),
    "ISD::FABS": ("FNEG",),
}
_NEVER_FOLDED = ("CopyToReg", "CopyFromReg", "BRIND", "BR", "INTRINSIC_WO_CHAIN", "INTRINSIC_W_CHAIN", "INTRINSIC_VOID")


def integer_constant(editor: Editor, value: int, type: str, is_opaque: bool = False) -> Node:
    value = sign_extend(value, shape(type).bits)
    if is_opaque:
        raise UnknownError("the C++ makes an opaque constant")
    return editor.leaf("ISD::Constant", type, value, f"<{value}>")


def _number(value: Value) -> int | None:
    node = value.node
    return node.value if node.opcode in CONSTANTS and not node.name.startswith("Opaque") else None


def _is_fixed(value: Value) -> bool:
    """Whether LLVM could compute with it."""
    node = value.node
    if node.opcode in ("ISD::BUILD_VECTOR", "ISD::SPLAT_VECTOR"):
        return all(map(_is_fixed, node.operands))
    return node.opcode in CONSTANTS or node.opcode in FLOAT_CONSTANTS or node.opcode in _UNDEFINED


def made(editor: Editor, opcode: str, types: Sequence[str], operands: Sequence[Value]) -> Value:
    """The node, or the simpler value that stands for it."""
    if opcode.startswith("ISD::") and opcode[5:] not in _NEVER_FOLDED and len(types) == 1 and operands:
        if opcode in _COMMUTATIVE and _is_fixed(operands[0]) and not _is_fixed(operands[-1]):
            operands = operands[::-1]
        if (simpler := _folded(editor, opcode, types[0], operands)) is not None:
            return simpler
    if not operands and len(types) == 1:
        return editor.leaf(opcode, types[0])
    return editor.node(opcode, types, operands)


def _folded(editor: Editor, opcode: str, type: str, operands: Sequence[Value]) -> Value | None:
    first = operands[0]
    if opcode == "ISD::TokenFactor":
        if len(operands) == 2 and (first is operands[1] or editor.entry in operands):
            return operands[first is editor.entry]
        return first if len(operands) == 1 else None
    if opcode in (*_EXTENSIONS, "ISD::TRUNCATE", "ISD::BITCAST"):
        return first if first.type == type else _converted(editor, opcode, type, first)
    if opcode in _ARITHMETIC and len(operands) == 2:
        return _computed(editor, opcode, type, *operands)
    inner = {operand.node.opcode[5:] for operand in operands}
    is_safe = opcode == "ISD::BUILD_VECTOR" or (
        opcode == "ISD::SCALAR_TO_VECTOR" and first.node.opcode not in _UNDEFINED
    )
    is_safe |= opcode == "ISD::INSERT_SUBVECTOR" and not _is_fixed(operands[1]) and operands[1].type != type
    is_safe |= opcode.startswith("ISD::EXTRACT_") and not _is_fixed(first) and first.type != type
    if inner.intersection(_LOOKS_INTO.get(opcode, ())) or not (is_safe or _is_plain(opcode, type, operands)):
        raise _doubt(opcode)
    return None


def _is_plain(opcode: str, type: str, operands: Sequence[Value]) -> bool:
    if opcode in _SHIFTS:
        return not _is_fixed(operands[0]) and _number(operands[1]) != 0
    is_choice = opcode in ("ISD::SELECT", "ISD::VSELECT", "ISD::SETCC") and len(set(operands)) < len(operands)
    is_narrowing = operands[-1].node.opcode == "ISD::VALUETYPE" and operands[-1].node.value == type
    return not is_choice and not is_narrowing and not any(map(_is_fixed, operands))


def _doubt(opcode: str) -> UnknownError:
    return UnknownError(f"LLVM may simplify the {opcode} that the C++ makes")


def _converted(editor: Editor, opcode: str, type: str, operand: Value) -> Value | None:
    node, number = operand.node, _number(operand)
    if number is not None and opcode != "ISD::BITCAST":
        value = number if opcode == "ISD::SIGN_EXTEND" else zero_extend(number, shape(operand.type).bits)
        return editor.constant(value, type) if node.name.startswith("Target") else integer_constant(editor, value, type)
    if node.opcode in _UNDEFINED and opcode not in _EXTENSIONS[:2]:
        return editor.leaf("ISD::UNDEF", type)
    if _is_fixed(operand) and not (opcode == "ISD::BITCAST" and shape(operand.type).is_vector):
        raise _doubt(opcode)
    absorbed = {"ISD::SIGN_EXTEND": _EXTENSIONS[:2], "ISD::ANY_EXTEND": _EXTENSIONS}.get(opcode, (opcode,))
    if node.opcode in absorbed:
        return made(editor, node.opcode, [type], node.operands)
    if opcode == "ISD::TRUNCATE" and node.opcode in _EXTENSIONS:
        is_narrower = shape(node.operands[0].type).element_bits < shape(type).element_bits
        return made(editor, node.opcode if is_narrower else opcode, [type], node.operands)
    if node.opcode == "ISD::TRUNCATE" and node.operands[0].type == type and opcode in _EXTENSIONS:
        if opcode == "ISD::ZERO_EXTEND":
            raise _doubt(opcode)
        return node.operands[0] if opcode == "ISD::ANY_EXTEND" else None
    return None


def _computed(editor: Editor, opcode: str, type: str, left: Value, right: Value) -> Value | None:
    first, second, bits = _number(left), _number(right), shape(type).element_bits
    is_shift = opcode in _SHIFTS
    if {left.node.opcode, right.node.opcode}.intersection(_UNDEFINED) or bits == 1:
        raise _doubt(opcode)
    if is_shift and (first == 0 or (second is not None and not 0 <= second < bits)):
        raise _doubt(opcode)
    if first is not None and second is not None:
        return integer_constant(editor, _ARITHMETIC[opcode](first, second, bits), type)
    if second == 0 and opcode != "ISD::MUL":
        return right if opcode == "ISD::AND" else left
    if second == -1 and opcode == "ISD::AND":
        return left
    is_address = opcode in ("ISD::ADD", "ISD::SUB") and left.node.opcode == "ISD::GlobalAddress"
    if _is_fixed(right) and (_is_fixed(left) or is_address or (second is None and (is_shift or opcode == "ISD::AND"))):
        raise _doubt(opcode)
    return None
