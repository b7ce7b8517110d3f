"""Tiny inputs beside the matchers that they give."""

from textwrap import dedent

import pytest

from tests.support.small_target import compile_text, outline


@pytest.fixture
def check(tmp_path):
    def compare(text, expected, llvm=None):
        assert outline(compile_text(tmp_path, text, llvm).matcher) == dedent(expected).strip().splitlines()

    return compare


def test_shared_steps_are_factored_and_exclusive_ones_switched(check):
    text = """def W : Inst<(outs WIDE:$d), (ins WIDE:$a), [(set WIDE:$d, (ctlz WIDE:$a))]>;
              def : Pat<(cttz GPR:$a), (ONE (ONE $a))>;
              def : Pat<(ctlz GPR:$a), (ONE $a)>;"""
    expected = """
        case ISD::CTLZ
          Record child=0
          case i64
            CheckType i64 child=0
            MorphNodeTo S::W [i64] [0]
          case i32
            CheckType i32 child=0
            MorphNodeTo S::ONE [i32] [0]
        case ISD::CTTZ
          Record child=0
          CheckType i32 child=0
          CheckType i32
          EmitNode S::ONE [i32] [0]
          MorphNodeTo S::ONE [i32] [1]
    """
    check(text, expected)


def test_a_folded_load_records_its_chain_and_memory(check):
    text = """def address : ComplexPattern<iPTR, 2, "selectAddress">;
              def memory : Operand<iPTR> { let MIOperandInfo = (ops GPR, i32imm); }
              def SUBM : Inst<(outs GPR:$d), (ins GPR:$a, memory:$p),
                              [(set GPR:$d, (sub GPR:$a, (load address:$p)))]>;"""
    expected = """
        CheckOpcode ISD::SUB
        Record child=0
        MoveChild 1
        CheckOpcode ISD::LOAD
        RecordMemRef
        Record
        CheckFoldableChainNode
        Record child=1
        CheckPredicate unindexedload
        CheckPredicate load
        MoveParent
        CheckType i32
        CheckComplexPat address 2
        EmitMergeInputChains [1]
        MorphNodeTo S::SUBM [i32] [0, 3, 4] has_chain has_memrefs
    """
    check(text, expected)


def test_physical_registers_and_default_operands(check):
    text = """def mode : OperandWithDefaultOps<i32, (ops (i32 7))>;
              let Defs = [R0, FLAGS] in
                def DIV : Inst<(outs), (ins GPR:$a, mode:$m), [(set R0, (udiv R1, GPR:$a)), (implicit FLAGS)]>;"""
    expected = """
        CheckOpcode ISD::UDIV
        Record child=0
        Record child=1
        CheckType i32
        EmitInteger i32 7
        EmitCopyToReg 0 S::R1 3
        MorphNodeTo S::DIV [i32, i32] [1, 2] glue_input
    """
    check(text, expected)


def test_masks_repeated_names_and_a_result_that_is_an_operand(check):
    expected = """
        CheckOpcode ISD::SUB
        Record child=0
        MoveChild 1
        CheckAndImm 255
        CheckSame 0 child=0
        MoveParent
        CheckType i32
        CompleteMatch [0]
    """
    check("def : Pat<(sub GPR:$a, (and GPR:$a, 255)), (i32 GPR:$a)>;", expected)


def test_a_variadic_node_passes_its_other_operands_on(check):
    text = """def call : SDNode<"SISD::CALL", SDTypeProfile<0, -1, [SDTCisVT<0, i32>]>,
                                [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]>;
              def CALL : Inst<(outs), (ins GPR:$f), [(call GPR:$f)]>;"""
    expected = """
        CheckOpcode SISD::CALL
        Record
        CaptureGlueInput
        Record child=1
        EmitMergeInputChains [0]
        MorphNodeTo S::CALL [] [1] has_chain glue_input glue_output fixed_operands=1
    """
    check(text, expected)


@pytest.mark.parametrize(
    ("llvm", "between"),
    [
        (14, ["MoveParent", "Record child=1", "MoveChild 1", "CheckOpcode ISD::Constant"]),
        (21, ["MoveSibling 1", "CheckOpcode ISD::Constant", "Record"]),
    ],
)
def test_later_versions_move_between_siblings(tmp_path, llvm, between):
    text = "def : Pat<(sub (bswap GPR:$a), imm:$b), (TWO $a, imm:$b)>;"
    assert outline(compile_text(tmp_path, text, llvm).matcher)[4 : 4 + len(between)] == between


def test_a_class_with_a_high_number_is_written_as_that_number(tmp_path):
    text = """foreach n = 100-299 in {
                def X#n : Register<"x">;
                def Only#n : RegisterClass<"S", [i32], 32, (add !cast<Register>("X"#n))>;
              }
              def : Pat<(bswap GPR:$a), (COPY_TO_REGCLASS (ONE (COPY_TO_REGCLASS $a, Only226)), Only227)>;"""
    emitted = [line for line in outline(compile_text(tmp_path, text, 14).matcher) if line.startswith("EmitInteger")]
    assert emitted == ["EmitInteger i32 127 symbol=S::Only226RegClassID", "EmitInteger i32 128"]


def test_a_target_without_patterns_has_an_empty_matcher(tmp_path):
    assert compile_text(tmp_path, "").matcher == []
