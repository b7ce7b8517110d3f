// A target whose table has each kind of integer, register, predicate and type that the versions spell differently.
include "llvm/Target/Target.td"

def ProbeInstructions : InstrInfo;
def Probe : Target { let InstructionSet = ProbeInstructions; }

let Namespace = "Probe" in {
  def low : SubRegIndex<32>;
  foreach number = 0-299 in def R#number : Register<"r"#number>;
  def FLAGS : Register<"flags">;
}
def GPR : RegisterClass<"Probe", [i32, i64, f32, nxv2f64, i8, i16], 32, (add (sequence "R%u", 0, 299), FLAGS)>;

class Inst<dag inputs> : Instruction {
  let Namespace = "Probe";
  let OutOperandList = (outs GPR:$result);
  let InOperandList = inputs;
}
def memory : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }
def IMMEDIATE : Inst<(ins GPR:$a, i32imm:$b)>;
def WIDTHS : Inst<(ins i64imm:$a, i16imm:$b, i8imm:$c)>;
def BINARY : Inst<(ins GPR:$a, GPR:$b)>;
def LOAD : Inst<(ins memory:$address)> { let mayLoad = 1; }

def HasAdd : Predicate<"Subtarget->hasAdd()">;
def address : ComplexPattern<i32, 2, "SelectAddress", [], []>;
def negated : SDNodeXForm<imm, [{ return CurDAG->getTargetConstant(-N->getSExtValue(), SDLoc(N), MVT::i32); }]>;
def small : ImmLeaf<i32, [{
  switch (Imm) {
  case 1: return false; // a brace in a comment: }
  }
  return Imm < 10;
}]>;
def unequal_sub : PatFrag<(ops node:$a, node:$b), (sub node:$a, node:$b), [{ return Operands[0] != Operands[1]; }]> {
  let PredicateCodeUsesOperands = 1;
}

let Predicates = [HasAdd] in def : Pat<(i32 (add GPR:$a, small:$b)), (IMMEDIATE $a, (negated imm:$b))>;
def : Pat<(i32 (add GPR:$a, -200)), (IMMEDIATE $a, -3)>;
def : Pat<(i32 (add GPR:$a, 100)), (IMMEDIATE $a, 100)>;
def : Pat<(i64 (shl (i64 2), (i64 1))), (WIDTHS 0x8000000000000000, 64, -64)>;
def : Pat<(i32 (and GPR:$a, -256)), (IMMEDIATE $a, 5000)>;
def : Pat<(i32 (unequal_sub GPR:$a, GPR:$b)), (BINARY $a, $b)>;
def : Pat<(i32 (load address:$a)), (LOAD address:$a)>;
def : Pat<(i32 (mul GPR:$a, GPR:$a)), (BINARY (i32 R1), (i32 R299))>;
def : Pat<(i32 (xor GPR:$a, (i32 R299))), (BINARY $a, (i32 zero_reg))>;
def : Pat<(i32 (or GPR:$a, (i32 FLAGS))), (BINARY $a, (f32 R2))>;
def : Pat<(i32 (trunc (i64 GPR:$a))), (EXTRACT_SUBREG $a, low)>;
def : Pat<(f32 (bitconvert (i32 GPR:$a))), (COPY_TO_REGCLASS $a, GPR)>;
def : Pat<(nxv2f64 (fadd GPR:$a, GPR:$b)), (BINARY $a, $b)>;
def : Pat<(f32 (fadd GPR:$a, GPR:$b)), (BINARY $a, $b)>;
def : Pat<(i32 (ctpop (i32 GPR:$a))), (i32 GPR:$a)>;
def : Pat<(i32 (setcc (i32 GPR:$a), GPR:$b, SETLT)), (BINARY $a, $b)>;
