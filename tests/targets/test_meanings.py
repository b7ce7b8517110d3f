"""PTX and RISC-V, on small back ends that have the kinds of fault which LLVM's have had, and their corrections."""

import json
import re
import subprocess

import pytest

import isel as api
from tests.support.toy import EXAMPLES, ROOT, isel

HEAD = """
include "llvm/Target/Target.td"
def Info : InstrInfo;
def TARGET : Target { let InstructionSet = Info; }
class Inst<dag results, dag operands, string text, list<dag> pattern = []> : Instruction {
  let Namespace = "TARGET"; let OutOperandList = results; let InOperandList = operands;
  let AsmString = text; let Pattern = pattern;
}
def X0 : Register<"x0"> { let Namespace = "TARGET"; }
"""
PTX = """
def P : RegisterClass<"NVPTX", [i1], 8, (add X0)>;
def H : RegisterClass<"NVPTX", [i16], 16, (add X0)>;
def W : RegisterClass<"NVPTX", [i32], 32, (add X0)>;
def D : RegisterClass<"NVPTX", [i64], 64, (add X0)>;
def F : RegisterClass<"NVPTX", [f32], 32, (add X0)>;
def Flushing : Predicate<"useF32FTZ()">;
class Spin<string reduce> : Inst<(outs D:$d), (ins D:$x, W:$n),
  "{{ .reg .b64 up, down; .reg .u32 by, rest;\\n" # reduce # "; shl.b64 up, $x, by; sub.u32 rest, 64, by;"
  # "shr.b64 down, $x, rest; or.b64 $d, up, down; }}", [(set D:$d, (rotl D:$x, W:$n))]>;
def WRONG_SPIN : Spin<"mov.u32 by, $n">;
def RIGHT_SPIN : Spin<"and.b32 by, $n, 63">;
class ToBit<string text> : Inst<(outs P:$p), (ins F:$x), text, [(set P:$p, (fp_to_uint F:$x))]>;
def WRONG_BIT : ToBit<"setp.eq.b32 $p, $x, 0;">;
def WRONG_BIT_TOO : ToBit<"setp.neu.f32 $p, $x, 0f00000000;">;
def RIGHT_BIT : ToBit<"setp.ge.f32 $p, $x, 0f3F800000;">;
def LOW : Inst<(outs W:$d), (ins W:$a), "and.b32 $d, $a, 0xFF;">;
foreach name = ["WRONG_BYTES", "RIGHT_BYTES"] in
  def name : Inst<(outs P:$p), (ins W:$a, W:$b), "setp.gt.u32 $p, $a, $b;">;
class Bytes<dag result> : Pat<(i1 (setugt (i16 (and (trunc W:$a), 255)), (i16 (and (trunc W:$b), 255)))), result>;
def : Bytes<(WRONG_BYTES W:$a, W:$b)>;
def : Bytes<(RIGHT_BYTES (LOW W:$a), (LOW W:$b))>;
class Sum<string mode> : Inst<(outs F:$d), (ins F:$a, F:$b), "add" # mode # ".f32 $d, $a, $b;",
  [(set F:$d, (fadd F:$a, F:$b))]>;
def RIGHT_SUM : Sum<".rn">;
def RIGHT_FLUSHED_SUM : Sum<".ftz">, Requires<[Flushing]>;
def WRONG_FLUSHED_SUM : Sum<".ftz">;
def WRONG_ROUNDING : Sum<".rz">;
class Less<string relation> : Inst<(outs P:$p), (ins F:$a, F:$b), "setp." # relation # ".f32 $p, $a, $b;">;
def WRONG_NAN : Less<"lt">;
def RIGHT_NAN : Less<"ltu">;
def RIGHT_ANY_NAN : Less<"ltu">;
def : Pat<(i1 (setult F:$a, F:$b)), (WRONG_NAN F:$a, F:$b)>;
def : Pat<(i1 (setult F:$a, F:$b)), (RIGHT_NAN F:$a, F:$b)>;
def : Pat<(i1 (setlt F:$a, F:$b)), (RIGHT_ANY_NAN F:$a, F:$b)>;
class Carry<string text> : Inst<(outs W:$d), (ins W:$a, W:$b), text # ".u32 $d, $a, $b;",
  [(set W:$d, (adde W:$a, W:$b))]>;
def RIGHT_CARRY : Carry<"addc.cc">;
def WRONG_CARRY : Carry<"addc">;
class Widen<string mode> : Inst<(outs D:$d), (ins W:$a), "cvt" # mode # ".s64.s32 $d, $a;", [(set D:$d, (sext W:$a))]>;
def RIGHT_WIDENING : Widen<"">;
def WRONG_WIDENING : Widen<".rni">;
def WRONG_UNROUNDED : Inst<(outs F:$d), (ins H:$a), "cvt.f32.s16 $d, $a;", [(set F:$d, (sint_to_fp H:$a))]>;
def OPEN_QUOTIENT : Inst<(outs F:$d), (ins F:$a, F:$b), "div.approx.f32 $d, $a, $b;", [(set F:$d, (fdiv F:$a, F:$b))]>;
"""
RISCV = """
def GPR : RegisterClass<"RISCV", [i64], 64, (add X0)>;
class RR<string name> : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), name # "\\t$d, $a, $b">;
class RI<string name> : Inst<(outs GPR:$d), (ins GPR:$a, i64imm:$b), name # "\\t$d, $a, $b">;
def RIGHT_IMMEDIATE : RI<"addi">;
def WRONG_IMMEDIATE : RI<"addi">;
def : Pat<(add GPR:$a, (ImmLeaf<i64, [{ return isInt<12>(Imm); }]>):$i), (RIGHT_IMMEDIATE GPR:$a, imm:$i)>;
def : Pat<(add GPR:$a, (ImmLeaf<i64, [{ return isUInt<12>(Imm); }]>):$i), (WRONG_IMMEDIATE GPR:$a, imm:$i)>;
def word_add : PatFrag<(ops node:$a, node:$b), (add node:$a, node:$b), [{ return hasAllWUsers(N); }]>;
def RIGHT_WORD : RR<"addw">;
def WRONG_WORD : RR<"addw">;
def : Pat<(word_add GPR:$a, GPR:$b), (RIGHT_WORD GPR:$a, GPR:$b)>;
def : Pat<(add GPR:$a, GPR:$b), (WRONG_WORD GPR:$a, GPR:$b)>;
def amount : ComplexPattern<i64, 1, "selectShiftMask32", []>;
def WRONG_SHIFT : RR<"sll">;
def : Pat<(shl GPR:$a, (amount GPR:$b)), (WRONG_SHIFT GPR:$a, GPR:$b)>;
def RIGHT_ZERO : RR<"sltu">;
def : Pat<(i64 (setne GPR:$a, 0)), (RIGHT_ZERO X0, GPR:$a)>;
def WRONG_ORDER : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "sub $d, $b, $a", [(set GPR:$d, (sub GPR:$a, GPR:$b))]>;
def OPEN_VENDOR : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "x.or $d, $a, $b", [(set GPR:$d, (or GPR:$a, GPR:$b))]>;
"""
VERDICTS = {"RIGHT": "proved", "WRONG": "refuted", "OPEN": "unmodelled"}


@pytest.mark.parametrize(("target", "patterns", "count"), [("NVPTX", PTX, 20), ("RISCV", RISCV, 8)])
def test_each_pattern_gets_the_verdict_in_its_name(solver, tmp_path, target, patterns, count):
    (tmp_path / "target.td").write_text(HEAD.replace("TARGET", target) + patterns)
    entries = api.prove(tmp_path / "target.td", timeout=600)["patterns"]
    verdicts = {entry["pattern"]["instruction"]: entry["verdict"] for entry in entries}
    assert len(verdicts) == count
    assert verdicts == {name: VERDICTS[name.partition("_")[0]] for name in verdicts}


def test_the_list_of_refuted_patterns_is_up_to_date(solver):
    from isel.tools.prove.bundled import refuted_in

    stored = json.loads((ROOT / "tables" / "refuted.json").read_text())["nvptx22"]
    # Another release of Z3 may find other counterexamples.
    names = {symbol: sorted(patterns) for symbol, patterns in refuted_in("nvptx22").items()}
    assert names == {symbol: sorted(it) for symbol, it in stored.items()}, "run `python -m isel.tools.prove.bundled`"


@pytest.mark.parametrize(
    ("llvm", "function", "wrong"),
    [
        *[(llvm, "float_to_bit", r"setp\.eq\.b32") for llvm in (21, 22)],
        *[(llvm, "bit_to_bfloat", r"selp\.\w+\s+%r\d+, 1, 0") for llvm in (21, 22)],
        *[(llvm, "flushed_bfloats", r"setp\.lt\.ftz\.bf16") for llvm in (21, 22)],
        (21, "signed_bytes", r"0x7770U;\s+setp\.lt\.s32"),
        *[(llvm, "rotate", r"shl\.b64\s+%lhs, %rd1, %r1") for llvm in (10, 14)],
        *[(llvm, "bit_to_float", r"selp\.u32\s+%r1, 1, 0") for llvm in (10, 14)],
        *[(llvm, "wide_shift", r"mul\.wide\.s32.*-2147483648") for llvm in (10, 14)],
    ],
)
def test_llc_shows_the_faults_that_the_manual_lists(oracle, llvm, function, wrong):
    file, flags = (
        ("miscompiled", ["-mcpu=sm_90", "-mattr=+ptx80"]) if llvm > 14 else ("miscompiled-old", ["-mcpu=sm_30"])
    )
    command = [oracle(f"tools{llvm}") / "bin" / "llc", EXAMPLES / f"{file}.ll", *flags, "-o", "-"]
    ptx = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert re.search(wrong, ptx.partition(f"Begin function {function}\n")[2].partition("End function")[0])


TO_BIT = "t0: ch = EntryToken\nt1: f32,ch = CopyFromReg t0, Register:f32 %0\nt2: TYPE = fp_to_uint t1\n"


@pytest.mark.parametrize("table", ["nvptx10", "nvptx22"])
@pytest.mark.parametrize("command", [["select"], ["select", "--emit", "dag"], ["trace"]])
def test_a_refuted_pattern_wins_with_a_warning(tmp_path, table, command):
    (tmp_path / "bit.dag").write_text(TO_BIT.replace("TYPE", "i1"))
    (tmp_path / "word.dag").write_text(TO_BIT.replace("TYPE", "i32"))
    done = isel(*command, tmp_path / "bit.dag", "--table", table)
    assert done.status == 0
    assert f"is wrong, and {table} follows it: for $" in done.err
    assert "= 1.0 the source is true, and the result false" in done.err
    assert "is wrong" not in isel(*command, tmp_path / "word.dag", "--table", table).err


def test_a_fault_of_one_mode_is_no_warning_in_another(tmp_path):
    nodes = "t1: bf16,ch = CopyFromReg t0, Register:bf16 %0\nt2: i1 = setcc t1, t1, setolt:ch"
    (tmp_path / "less.dag").write_text(f"t0: ch = EntryToken\n{nodes}\n")
    command = "select", tmp_path / "less.dag", "--table", "nvptx22", "--cpu", "sm_90"
    assert "setp.ftz.bf16" in isel(*command, "--set", "useF32FTZ=1").err
    done = isel(*command)
    assert (done.status, "is wrong" in done.err) == (0, False)
