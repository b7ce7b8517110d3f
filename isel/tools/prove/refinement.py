"""When a result is wrong: the source is not poison, and no choice that it leaves open gives the result's value."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import z3

from isel.meanings import bits, floats
from isel.meanings.case import Case
from isel.meanings.generic import ARMS
from isel.meanings.operation import Node
from isel.meanings.registry import Term
from isel.support.valuetypes import shape
from isel.tools.prove.evaluate import Sides
from isel.tools.prove.solve import subterms

_MOST_SPELLED_OUT = 6  # two-way choices; the solver is far quicker without a quantifier
_OPTIONS = {"nnan": "NoNaNsFPMath", "ninf": "NoInfsFPMath", "nsz": "NoSignedZerosFPMath"}
_WRAPPING = {"ISD::ADD": lambda a, b: a + b, "ISD::SUB": lambda a, b: a - b, "ISD::MUL": lambda a, b: a * b}
_ROUNDING = ("ISD::FADD", "ISD::FSUB", "ISD::FMUL", "ISD::FDIV", "ISD::FMA", "ISD::FSQRT")


def nodes_of(root: Node) -> Iterator[Node]:
    yield root
    for operand in root.operands:
        yield from nodes_of(operand)


def is_wrong(sides: Sides) -> Term:
    case = sides.case
    is_valid = z3.And([requirement.holds for requirement in case.requirements])
    # An invalid instruction is a fault even where its value does not matter.
    wrong = z3.And(z3.Not(is_poison(case, sides.source)), z3.Not(_are_equal(sides)))
    used = {term.get_id() for term in subterms(wrong)} if case.choices else set()
    choices = [choice for choice in case.choices if choice.get_id() in used]
    spelled_out = [choice for choice in choices if z3.is_bool(choice)][:_MOST_SPELLED_OUT]
    if spelled_out:
        ways = product(*([(choice, z3.BoolVal(way)) for way in (False, True)] for choice in spelled_out))
        wrong = z3.And([z3.substitute(wrong, *way) for way in ways])
    if rest := [choice for choice in choices if not any(choice is other for other in spelled_out)]:
        wrong = z3.ForAll(rest, wrong)
    return z3.Or(wrong, z3.Not(is_valid))


def _has_flag(case: Case, node: Node, flag: str) -> bool:
    return flag in node.flags or bool(case.settings.get(_OPTIONS[flag]))


def _are_equal(sides: Sides) -> Term:
    source, result = sides.source, sides.result
    if shape(source.type).is_float:
        a, b = (floats.from_bits(side.value, source.type) for side in (source, result))
        ignores_sign = _has_flag(sides.case, source, "nsz")
        return z3.Or(a == b, z3.And(ignores_sign, z3.fpIsZero(a), z3.fpIsZero(b)))
    size = min(source.used_bits or source.value.size(), source.value.size())
    are_equal = bits.zext(source.value, size) == bits.zext(result.value, size)
    if source.carry is None:
        return are_equal
    return z3.And(are_equal, result.carry is not None and source.carry == result.carry)


def is_poison(case: Case, node: Node) -> Term:
    """An input that is poison needs no case of its own: its register holds some value, and all values are tried."""
    operands = [is_poison(case, operand) for operand in node.operands]
    if node.opcode in ARMS and z3.is_app_of(picked := _picking(node), z3.Z3_OP_ITE):
        yes, no = ARMS[node.opcode]
        operands[yes], operands[no] = z3.If(picked.arg(0), operands[yes], operands[no]), z3.BoolVal(False)
    return z3.Or([*operands, *node.poison, *_broken_flags(case, node)])


def _picking(node: Node) -> Term:
    return floats.from_bits(node.value, node.type) if shape(node.type).is_float else node.value


def _broken_flags(case: Case, node: Node) -> Iterator[Term]:
    if not node.operands:
        return
    for flag, is_excluded in (("nnan", z3.fpIsNaN), ("ninf", z3.fpIsInf)):
        for part in (node, *node.operands) if _has_flag(case, node, flag) else ():
            if shape(part.type).is_float:
                yield is_excluded(floats.from_bits(part.value, part.type))
    values = [operand.value for operand in node.operands]
    if "disjoint" in node.flags and node.opcode == "ISD::OR":
        yield values[0] & values[1] != 0
    if "nneg" in node.flags and node.opcode in ("ISD::ZERO_EXTEND", "ISD::UINT_TO_FP"):
        yield values[0] < 0
    for flag, is_signed in (("nsw", True), ("nuw", False)):
        if flag in node.flags and node.opcode in _WRAPPING:
            a, b, result = (bits.extend(value, 2 * node.value.size(), is_signed) for value in (*values, node.value))
            yield _WRAPPING[node.opcode](a, b) != result


def licences(sides: Sides) -> Iterator[str]:
    """The flags that let the result differ from the source in ways that have no exact meaning."""
    nodes = list(nodes_of(sides.source))
    flags = {flag for node in nodes for flag in node.flags}
    if sides.case.settings.get("UnsafeFPMath"):
        flags |= {"afn", "arcp", "reassoc", "nsz"}
    rounding = [node.opcode for node in nodes if node.opcode in _ROUNDING]
    applies = {
        "afn": bool({"ISD::FDIV", "ISD::FSQRT"} & {*rounding}),
        "arcp": "ISD::FDIV" in rounding,
        "contract": len(rounding) > 1,
        "reassoc": len(rounding) > 1,
        "nsz": any(_has_flag(sides.case, node, "nsz") and node.operands for node in nodes[1:]),
        "exact": True,
        "samesign": True,
        **{flag: any(flag in it.flags and it.opcode not in _WRAPPING for it in nodes) for flag in ("nsw", "nuw")},
    }
    yield from (f"the flag {flag} may allow it" for flag in sorted(flags) if applies.get(flag))
