// A machine whose registers have 32 bits, or 64 with the feature `wide`.

include "llvm/Target/Target.td"

def DuoInstrInfo : InstrInfo;
def Duo : Target { let InstructionSet = DuoInstrInfo; }

def FeatureWide : SubtargetFeature<"wide", "IsWide", "true", "64-bit registers">;
def IsWide : Predicate<"Subtarget->isWide()">;
def Wide : HwMode<[IsWide]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;

let Namespace = "Duo" in {
  def R0 : Register<"r0">;
  def F0 : Register<"f0">;
}
def GPR : RegisterClass<"Duo", [Word], 32, (add R0)> { let Size = 32; }
def FPR : RegisterClass<"Duo", [f32], 32, (add F0)>;
def HALF : RegisterClass<"Duo", [i32], 32, (add F0)>;

def word : Operand<Word>;
def rounding : OperandWithDefaultOps<Word, (ops (Word 7))>;

class Inst<dag results, dag operands, list<dag> pattern = []> : Instruction {
  let Namespace = "Duo";
  let OutOperandList = results;
  let InOperandList = operands;
  let Pattern = pattern;
  let hasSideEffects = 0;
}

// The same in both modes.
def ADD : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (add GPR:$a, GPR:$b))]>;
def XORI : Inst<(outs GPR:$d), (ins GPR:$a, word:$b), [(set GPR:$d, (xor GPR:$a, imm:$b))]>;
def : Pat<(Word (abs GPR:$a)), (XORI GPR:$a, 5)>;
def SQRT : Inst<(outs FPR:$d), (ins FPR:$a, rounding:$r), [(set FPR:$d, (fsqrt FPR:$a))]>;

// Only where a word is not 32 bits does this get its turn.
def ADDH : Inst<(outs HALF:$d), (ins HALF:$a, HALF:$b), [(set HALF:$d, (add HALF:$a, HALF:$b))]>;

// Only in one mode.
def SUBQ : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
def : Pat<(i64 (sub GPR:$a, GPR:$b)), (SUBQ GPR:$a, GPR:$b)>;
def MULW : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
def : Pat<(i32 (mul i32:$a, i32:$b)), (MULW $a, $b)>;

// A constant that is -1 in one mode only.
def : Pat<(Word (bswap GPR:$a)), (XORI GPR:$a, 0xFFFFFFFF)>;
