"""C++ gives the same answer for an immediate that stands for many values as for each plain one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isel.cxx.evaluator import Evaluator
from isel.cxx.library.integers import APInt
from isel.cxx.library.standard import StandardHost
from isel.cxx.values import I64, Unknown

pytestmark = pytest.mark.usefixtures("solver")

FUNCTIONS = [
    *("isInt<12>", "isUInt<5>", "isInt<64>", "isShiftedInt<12, 2>", "isShiftedUInt<20, 12>", "isPowerOf2_32"),
    *("isPowerOf2_64", "isMask_32", "isMask_64", "isShiftedMask_32", "isShiftedMask_64", "Log2_32", "Log2_64"),
    *("SignExtend64<32>", "SignExtend32<9>", "countTrailingZeros", "countLeadingOnes", "llvm::countr_one"),
    *(
        "llvm::popcount",
        "llvm::countl_zero",
        "Hi_32",
        "-",
        "~",
        "!",
        "(unsigned)",
        "(uint8_t)",
        "(short)",
        "(uint64_t)",
    ),
]
METHODS = [
    *("getZExtValue()", "isSignedIntN(9)", "isIntN(9)", "isMask()", "isMask(8)", "isShiftedMask()", "isPowerOf2()"),
    *("sge(-3)", "ult(300)", "trunc(8).getSExtValue()", "countr_zero()", "isAllOnes()", "byteSwap().getZExtValue()"),
]
OPERATORS = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">=", "&&", "||"]
LEAVES = st.sampled_from(
    ["Imm", "Imm", "0", "3", "31", "-5", "40u", "0xffffffff", "1ull", *(f"A.{it}" for it in METHODS)]
)
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda parts: (
        st.builds("{}({})".format, st.sampled_from(FUNCTIONS), parts)
        | st.builds("({} {} {})".format, parts, st.sampled_from(OPERATORS), parts)
    ),
    max_leaves=4,
)
VALUES = st.sampled_from([0, 1, -1, 255, 2047, 2048, -2048, 1 << 31, -(1 << 63), 0xFF00]) | st.integers(
    -(1 << 63), (1 << 63) - 1
)


@settings(max_examples=150)
@given(EXPRESSIONS, VALUES)
def test_open_and_plain_integers_agree(expression, value):
    import z3

    from isel.meanings.case import Budget, Case
    from isel.meanings.operation import Node
    from isel.meanings.registry import Meanings
    from isel.tools.prove.code import Code

    plain = Evaluator(StandardHost()).evaluate(expression, "int64_t", {"Imm": I64(value), "A": APInt(64, value)})
    code = f"""auto Imm = N->getSExtValue(); const APInt &A = N->getAPIntValue();
        return CurDAG->getTargetConstant((int64_t)({expression}), SDLoc(N), MVT::i64);"""
    case, variable = Case(Meanings(), Budget(600)), z3.BitVec("x", 64)
    case.facts.append(variable == value)
    made = Code().transformed(case, code, Node("ISD::Constant", "i64", variable, is_constant=True))
    assert isinstance(made, Unknown) == isinstance(plain, Unknown)
    if not isinstance(plain, Unknown):
        assert z3.simplify(z3.substitute(made.value, (variable, z3.BitVecVal(value, 64)))).as_signed_long() == plain
