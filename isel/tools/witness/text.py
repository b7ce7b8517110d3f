"""Writes the nodes of a shape as a dump, given a form for each part."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from isel.support.valuetypes import POINTER, shape, sign_extend, to_dump
from isel.table.model import Table
from isel.table.rules import Path, Rule, intrinsic_operand
from isel.table.shapes import MASK_OPCODES, Shape
from isel.table.steps import GLUE_OUTPUT, Op
from isel.tools.witness.forms import REGISTER, REGISTER_PLUS_CONSTANT, Form

_ENTRY = "t0"
_UNTYPED_LEAVES = ("ISD::CONDCODE", "ISD::VALUETYPE", "ISD::BasicBlock")
_OPERAND_COUNTS = {"ISD::ADD": 2, "ISD::OR": 2, "ISD::LOAD": 2, "ISD::STORE": 3}  # besides the chain


def types_of(root: Shape, rule: Rule, actual: Callable[[str], str]) -> dict[Path, str]:
    """Where neither checks nor pattern give one, a value gets the type of its user."""
    built = rule.actions[-1].types
    types: dict[Path, str] = {(): root.type or (built[0] if built and root.tree is None else "")}
    for part in root.walk():
        is_untyped = (
            part.opcode in _UNTYPED_LEAVES or part.wanted(Op.CHECK_COND_CODE) or part.wanted(Op.CHECK_VALUE_TYPE)
        )
        if part.path:
            types[part.path] = "Other" if is_untyped else part.type or types[part.path[:-1]] or POINTER
    return {path: actual(type) for path, type in types.items()}


class DumpWriter:
    def __init__(
        self,
        table: Table,
        root: Shape,
        types: Mapping[Path, str],
        forms: Mapping[Path, Form],
        actual: Callable[[str], str],
    ) -> None:
        self._table = table
        self._root = root
        self._types = types
        self._forms = forms
        self._actual = actual  # resolves iPTR, and types that depend on the hardware mode
        self._pointer = actual(POINTER)
        self._lines = [f"{_ENTRY}: ch = EntryToken"]
        self._labels: dict[Path, str] = {}

    def text(self, rule: Rule) -> str:
        """The last line is the node that the rule is for."""
        form, has_glue = self._forms[()], any(step.flags & GLUE_OUTPUT for step in rule.actions)
        if form.is_leaf:
            self._add(f"{to_dump(self._types[()])} = {form.name}{form.details}")
        else:
            self._operation(self._root, has_glue)
        return "\n".join(self._lines) + "\n"

    def _add(self, text: str) -> str:
        label = f"t{len(self._lines)}"
        self._lines.append(f"{label}: {text}")
        return label

    def _label(self, part: Shape) -> str:
        if part.path not in self._labels:
            self._labels[part.path] = _ENTRY  # only a table that asks a node to be its own operand ever sees this
            twin = next((check.others[0] for check in part.checks if check.op is Op.CHECK_SAME), None)
            self._labels[part.path] = self._value(part) if twin is None else self._label(self._root.at(twin))
        return self._labels[part.path]

    def _value(self, part: Shape) -> str:
        form, type = self._forms[part.path], to_dump(self._types[part.path])
        if form.is_leaf:
            return f"{form.name}:{type}{form.details}"
        if any(check.op in (Op.CHECK_IMM_ALL_ONES_V, Op.CHECK_IMM_ALL_ZEROS_V) for check in part.checks):
            return self._splat(type, part.wanted(Op.CHECK_IMM_ALL_ONES_V) is not None)
        if form.name == REGISTER_PLUS_CONSTANT:
            return self._add(f"{type} = add {self._register(type)}, Constant:{type}<8>")
        return self._register(type) if form.name == REGISTER else self._operation(part)

    def _register(self, type: str) -> str:
        return self._add(f"{type},ch = CopyFromReg {_ENTRY}, Register:{type} %{len(self._lines)}")

    def _splat(self, type: str, with_ones: bool) -> str:
        lane = f"Constant:i{shape(type).element_bits}<{-with_ones}>"
        if shape(type).is_scalable:
            return self._add(f"{type} = splat_vector {lane}")
        return self._add(f"{type} = BUILD_VECTOR {', '.join([lane] * max(min(shape(type).lanes, 1024), 1))}")

    def _operation(self, part: Shape, has_glue: bool = False) -> str:
        form, type = self._forms[part.path], self._types[part.path]
        if part is self._root and any(
            check.op in (Op.CHECK_IMM_ALL_ONES_V, Op.CHECK_IMM_ALL_ZEROS_V) for check in part.checks
        ):
            return self._splat(type, part.wanted(Op.CHECK_IMM_ALL_ONES_V) is not None)
        count = max(max(part.operands, default=-1) + 1, part.has_chain + _OPERAND_COUNTS.get(part.opcode, 0))
        operands = [self._operand(part, number) for number in range(max(count, 2 * bool(_mask_of(part))))]
        later = map(self._actual, part.tree.types[1:] if part.tree else ())
        results = [*filter(None, [type]), *later, *["ch"] * part.has_chain, *["glue"] * has_glue]
        name = form.name if part.intrinsic is None else self._table.intrinsic_names.get(part.intrinsic, form.name)
        head = f"{','.join(map(to_dump, results)) or 'glue'} = {name}{form.flags}{form.details}"
        return self._add(f"{head} {', '.join(operands)}".rstrip())

    def _operand(self, user: Shape, number: int) -> str:
        type = self._types[user.path] or self._pointer
        if user.has_chain and number == 0:
            return _ENTRY
        if number == intrinsic_operand(user.opcode) and user.intrinsic is not None:
            return f"TargetConstant:{self._pointer}<{user.intrinsic}>"
        if number == 1 and (masks := _mask_of(user)):
            return f"Constant:{type}<{sign_extend(masks[0], shape(type).bits or 64)}>"
        if number in user.operands:
            return self._label(user.operands[number])
        if user.opcode in ("ISD::LOAD", "ISD::STORE") and number == _OPERAND_COUNTS[user.opcode]:
            return f"undef:{self._types.get((*user.path, number - 1), self._pointer)}"
        return f"Constant:{type}<8>" if number == 1 and not user.operands else self._register(type)


def _mask_of(part: Shape) -> list[int]:
    return [int(check.wanted) for check in part.checks if check.op in MASK_OPCODES]
