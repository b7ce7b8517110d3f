"""Calls a meaning, which may be a user's, and may meet operands that its author did not expect."""

from __future__ import annotations

from typing import Any

import z3

from isel.meanings import bits, floats
from isel.meanings.case import EmptyCaseError, GaveUpError, UnmodelledError
from isel.meanings.operation import Operation
from isel.meanings.registry import Meaning, Term, is_bundled
from isel.select.hooks import hook_error
from isel.support.diagnostics import IselError, Location


def call(meaning: Meaning, name: str, op: Operation, *operands: Any) -> Term:
    try:
        return meaning(op, *operands)
    except (EmptyCaseError, GaveUpError, UnmodelledError):
        raise
    except Exception as fault:
        if not is_bundled(meaning):
            error = hook_error(f"the meaning of {name} fails", fault, _place(meaning).file)
            raise IselError(error.message, error.location if error.location[1] else _place(meaning)) from None  # type: ignore[index]
        if isinstance(fault, (z3.Z3Exception, TypeError, LookupError, ValueError)):
            raise UnmodelledError(f"{name} with such operands") from None
        raise


def compute(meaning: Meaning, name: str, op: Operation, *operands: Any) -> Term:
    """The bits of the result. A meaning may also give a float, a condition or a Python integer."""
    result = call(meaning, name, op, *operands)
    if isinstance(result, int):
        result = z3.BitVecVal(result, op.bits)
    elif z3.is_fp(result):
        result = floats.to_bits(result, op.unspecified)
    elif z3.is_bool(result):
        result = bits.bit(result, op.bits)
    if z3.is_bv(result) and result.size() == op.bits:
        return result
    if is_bundled(meaning):
        raise UnmodelledError(f"{name} with a result of type {op.type}")
    found = f"{result.size()} bits" if z3.is_bv(result) else type(result).__name__
    raise IselError(f"the meaning of {name} gives {found}, and its result is an {op.type}", _place(meaning))


def _place(meaning: Meaning) -> Location:
    code = getattr(meaning, "__code__", None)
    return Location(code.co_filename, code.co_firstlineno) if code else Location("the meanings")
