"""Whether LLVM can have made float constants of its own in a function, beside the literals of its IR.

LLVM makes one when it folds an operation or replaces it by others, and then the DAGs no longer have the operations of
the IR, kind for kind. The few ways that leave those counts alone are looked for in the IR. This errs towards yes.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from isel.ir.body import read_operand
from isel.ir.module import IrFunction
from isel.ir.syntax import FLOAT_BITS, Cursor, IrType, unquote
from isel.support.diagnostics import IselError

_ARITHMETIC = ("fadd", "fsub", "fmul", "fdiv", "frem")
_CONVERSIONS = ("fptrunc", "sitofp", "uitofp", "fptosi", "fptoui")
_OPCODES = (*_ARITHMETIC, *_CONVERSIONS, "fneg", "bitcast", "load", "store", "call")
_FLAGS = frozenset({"nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "fast", "nneg"})
_SIGN_ONLY = ("fneg", "ffabs", "fcopysign")
_FUSED = ("fma", "fmad", "ffma", "ffmuladd")
_OVERLOADS = r"(?:\.(?:v\d+)?(?:b?f|i|p)\d\w*)+$"
_TWO = r"2\.0*(?:e\+?0+)?|0x4000000000000000"
_MOST_CASTS = 64  # between a pointer and its object
_RAW_BYTES = IrType("integer", 8)

# What an instruction, or a node by its printed name, counts as. The intrinsic llvm.X is called fX, like its node.
_KINDS = {
    **dict.fromkeys(_FUSED, ("fmul", "fadd")),
    **dict.fromkeys(("sitofp", "uitofp", "uint_to_fp"), ("sint_to_fp",)),
    **dict.fromkeys(_SIGN_ONLY, ()),
    "fsub": ("fadd",),
    "fptrunc": ("fp_round",),
    "fptosi": ("fp_to_sint",),
    "fptoui": ("fp_to_uint",),
}


class _Step(NamedTuple):
    """An instruction that computes with floats. An operand that is a constant is empty."""

    result: str
    operation: str
    operands: tuple[str, ...]
    lanes: int
    may_reassociate: bool

    @property
    def has_constant(self) -> bool:
        """A value that is added to itself has the factor 2."""
        return "" in self.operands or (self.operation == "fadd" and len(set(self.operands)) == 1)


class FloatWork:
    def __init__(self, function: IrFunction, is_unsafe_math: bool) -> None:
        self._function = function
        self._body = function.body
        self._is_unsafe_math = is_unsafe_math or function.attributes.get("unsafe-fp-math") == "true"
        self._steps: list[_Step] = []
        self._loads: set[tuple[str, IrType]] = set()  # that may give floats: the pointer, and the type of a lane
        self._stores: set[tuple[str, IrType]] = set()
        self._is_understood = True
        try:
            for result, opcode, cursor in self._body.occurrences(_OPCODES):
                self._read(result, opcode, cursor)
            self._is_understood &= not self._may_load_other_bits()
        except IselError:  # such as a constant expression
            self._is_understood = False

    @property
    def changes_signs(self) -> bool:
        return any(step.operation in (*_SIGN_ONLY, "fsub") for step in self._steps)

    def may_make_constants(self, nodes: Iterable[tuple[str, int]]) -> bool:
        """`nodes` has the printed name and the number of lanes of every operation in the function's DAGs."""
        nodes = list(nodes)
        wanted, found = _count((step.operation, step.lanes) for step in self._steps), _count(nodes)
        return (
            not self._is_understood
            or any(wanted[kind] != found[kind] for kind in (*wanted, *_ARITHMETIC))
            or self._may_merge_constants()
            or (any(name in _FUSED for name, _ in nodes) and self._shares_a_product())
        )

    def _read(self, result: str, opcode: str, cursor: Cursor) -> None:
        flags = set()
        while cursor.token in _FLAGS or (
            opcode == "call" and cursor.token not in ("", "call") and not cursor.at_type()
        ):
            flags.add(cursor.skip_group() if cursor.token == "(" else cursor.take())
        if opcode == "bitcast":
            self._read_cast(cursor)
            return
        of = cursor.type()
        if opcode in ("load", "store"):
            self._read_access(opcode, of, cursor)
            return
        of = of.members[0] if of.kind == "function" else of
        operation, operands = _read_call(of, cursor) if opcode == "call" else _read_operation(opcode, of, cursor)
        if operation == "memory":
            self._stores.add(("", _RAW_BYTES))
        elif operation:
            lanes = of.length if of.kind == "vector" and operation != "callseq_start" else 1
            may_reassociate = self._is_unsafe_math or not flags.isdisjoint(("reassoc", "fast"))
            self._steps.append(_Step(result, operation, operands, lanes, may_reassociate))

    def _read_cast(self, cursor: Cursor) -> None:
        """Any bits but an argument's may turn out to be constant."""
        cursor.accept("(")
        cursor.type()
        source = read_operand(cursor)
        cursor.expect("to")
        if _is_float(cursor.type()) and (not source or self._body.defines(source)):
            self._is_understood = False

    def _read_access(self, opcode: str, of: IrType, cursor: Cursor) -> None:
        if opcode == "store":
            read_operand(cursor)
        cursor.expect(",")
        cursor.type()
        lane = _lane(of)
        if lane.kind != "pointer" and (opcode == "store" or lane.kind != "integer"):
            (self._stores if opcode == "store" else self._loads).add((read_operand(cursor), lane))

    def _object(self, pointer: str) -> str:
        """The argument, global or alloca that a pointer is based on, or nothing if it may be any."""
        base = self._body.steps_back(pointer, _MOST_CASTS)[0]
        return base if self._body.origin(base).opcode in ("", "alloca") else ""

    def _may_load_other_bits(self) -> bool:
        """Whether a load may be replaced by part of an initializer, or of a value that was stored as another type."""
        written: dict[str, set[IrType]] = {"": set()}
        for pointer, lane in self._stores:
            written.setdefault(self._object(pointer), set()).add(lane)
        for name in self._body.globals:
            variable = self._function.module.variable(name[1:])
            if variable and variable.is_constant and variable.is_definition:
                written[name] = {_RAW_BYTES}
        anywhere = set().union(*written.values())
        for pointer, lane in self._loads:
            base = self._object(pointer)
            reaching = (written.get(base, set()), written[""]) if base else (anywhere,)
            if not all(lanes <= {lane} for lanes in reaching):
                return True
        return False

    def _may_merge_constants(self) -> bool:
        """(x + a) + b may become x + (a + b) beside another use of x + a, even by way of memory."""
        return any(step.may_reassociate for step in self._steps) and sum(step.has_constant for step in self._steps) > 1

    def _shares_a_product(self) -> bool:
        """Each sum that is fused with it counts it again, and LLVM 10 may merge its factor with the sum's."""
        products = (step.result for step in self._steps if step.operation == "fmul")
        return any(self._body.mentions[product] > 2 for product in products)


def _count(operations: Iterable[tuple[str, int]]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for name, lanes in operations:
        for kind in _KINDS.get(name, (re.sub(_OVERLOADS, "", name),)):
            counts[kind] += lanes
    return counts


def _lane(of: IrType) -> IrType:
    return of.members[0] if of.kind == "vector" else of


def _is_float(of: IrType) -> bool:
    return _lane(of).kind in FLOAT_BITS


def _read_operation(opcode: str, of: IrType, cursor: Cursor) -> tuple[str, tuple[str, ...]]:
    if opcode not in _CONVERSIONS and not _is_float(of):  # `atomicrmw fadd` goes on with a pointer
        return "", ()
    first = read_operand(cursor)
    if opcode not in _ARITHMETIC:
        return opcode, (first,)
    cursor.expect(",")
    if opcode == "fmul" and re.fullmatch(_TWO, cursor.token):  # LLVM adds instead
        return "fadd", (first, first)
    return opcode, (first, read_operand(cursor))


def _read_call(result: IrType, cursor: Cursor) -> tuple[str, tuple[str, ...]]:
    """A call of a library function can be folded too, so all calls are counted."""
    callee = cursor.take()
    if not callee.startswith("@llvm."):
        return "" if callee == "asm" else "callseq_start", ()
    if callee.startswith("@llvm.mem"):
        return "memory", ()
    cursor.expect("(")
    operands, has_floats = [], _is_float(result)
    for _ in cursor.each_until(")"):
        has_floats |= _is_float(cursor.type())
        word = ""
        while cursor.token not in (",", ")", ""):
            word = cursor.token
            if word in "([{<":
                cursor.skip_group()
            else:
                cursor.take()
        operands.append("%" + unquote(word[1:]) if word.startswith("%") else "")
    name = re.sub(_OVERLOADS, "", callee[1:])
    operation = name if name.count(".") > 1 else "f" + name.removeprefix("llvm.")
    return operation if has_floats else "", tuple(operands)
