"""A shift and a mask, or two shifts, that together extract a field: one `bfe`."""

from __future__ import annotations

from collections.abc import Callable

from isel.dag.nodes import CONSTANTS, Node, Value
from isel.select.context import Context
from isel.select.hook_context import Account
from isel.select.hooks import Hooks
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape, zero_extend
from isel.targets.nvptx.shapes import known

hooks = Hooks()


class _Step(NamedTuple):
    """An operation of a value with a constant."""

    opcode: str
    value: Value
    constant: int  # unsigned
    constant_bits: int


class Field(NamedTuple):
    start: int
    length: int
    is_signed: bool = False


def _step(node: Node) -> _Step | None:
    if len(node.operands) != 2:
        return None
    value, constant = node.operands
    if node.opcode == "ISD::AND" and value.node.opcode in CONSTANTS and constant.node.opcode not in CONSTANTS:
        value, constant = constant, value
    if known(constant, f"the second operand of {node.name}").opcode not in CONSTANTS:
        return None
    bits = shape(constant.type).bits
    return _Step(node.opcode, value, zero_extend(constant.node.value, bits), bits)


def _ones(mask: int) -> range:
    """The set bits, if they are one run."""
    run = range((mask & -mask).bit_length() - 1, mask.bit_length())
    return run if mask.bit_count() == len(run) else range(0)


def _mask_of_shift(shift: _Step, mask: _Step) -> Field | None:
    ones = _ones(mask.constant)
    # LLVM measures the room above the field in the width of the shift amount, not of the value.
    overruns = shift.constant <= shift.constant_bits < shift.constant + len(ones)
    return Field(shift.constant, len(ones)) if 0 in ones and not overruns else None


def _shift_of_mask(mask: _Step, shift: _Step) -> Field | None:
    ones = _ones(mask.constant)
    return Field(shift.constant, ones.stop - shift.constant) if ones and ones.start <= shift.constant else None


def _shift_of_shift(left: _Step, right: _Step) -> Field | None:
    width = shape(left.value.type).bits
    if not left.constant <= right.constant < width:
        return None
    return Field(right.constant - left.constant, width - right.constant, right.opcode == "ISD::SRA")


# By the opcodes of the inner and the outer step.
_RULES: dict[tuple[str, str], Callable[[_Step, _Step], Field | None]] = {
    pair: rule
    for right_shift in ("ISD::SRL", "ISD::SRA")
    for pair, rule in (
        ((right_shift, "ISD::AND"), _mask_of_shift),
        (("ISD::AND", right_shift), _shift_of_mask),
        (("ISD::SHL", right_shift), _shift_of_shift),
    )
}


_NEEDS = {
    _mask_of_shift: "the mask must be a run of ones from bit 0, within what the shift leaves",
    _shift_of_mask: "the mask must be one run of ones, and start no higher than the shift",
    _shift_of_shift: "the shift right must be at least as long as the shift left",
}


def extracted_field(node: Node, account: Account | None = None) -> tuple[Value, Field] | None:
    """The value that an `and`, `srl` or `sra` takes a field from, and the field."""
    outer = _step(node) if node.type in ("i32", "i64") else None
    if outer is None:
        return None
    rule = _RULES.get((known(outer.value, f"the first operand of {node.name}").opcode, node.opcode))
    inner = _step(outer.value.node) if rule else None
    field = rule(inner, outer) if rule and inner else None
    if account and rule and inner and field:
        account.reason = (
            f"{inner.value.label} is shifted and masked: a field of {field.length} bits from bit {field.start}"
        )
    elif account and rule and inner:
        account.declined.append(("bfe", _NEEDS[rule]))
    return (inner.value, field) if inner and field else None


@hooks.select("ISD::AND", "ISD::SRL", "ISD::SRA")
def select_bit_field(context: Context, node: Node) -> Node | None:
    found = extracted_field(node, context.account)
    if found is None:
        return None
    value, field = found
    instruction = f"NVPTX::BFE_{'S' if field.is_signed else 'U'}{node.type[1:]}rii"
    return context.morph(node, instruction, node.types, (value, *map(context.constant, field[:2])))
