include "llvm/Target/Target.td"

def PebbleInstrInfo : InstrInfo;
def Pebble : Target { let InstructionSet = PebbleInstrInfo; }

def FeatureFuse : SubtargetFeature<"fuse", "HasFuse", "true", "Fused multiply-add">;
def CanFuse : Predicate<"Subtarget->canFuse()">;
def : Processor<"small", NoItineraries, []>;
def : Processor<"large", NoItineraries, [FeatureFuse]>;

foreach n = 0-3 in
  def R # n : Register<"r" # n> { let Namespace = "Pebble"; }
def GPR : RegisterClass<"Pebble", [i32, f32], 32, (sequence "R%u", 0, 3)>;

class Inst<dag operands, list<dag> pattern = []> : Instruction {
  let Namespace = "Pebble";
  let OutOperandList = (outs GPR:$d);
  let InOperandList = operands;
  let Pattern = pattern;
}

def address : ComplexPattern<i32, 2, "selectAddress<4>">;
def small : ImmLeaf<i32, [{ return fitsImmediate(Imm); }]>;
def twice : SDNode<"PebbleISD::TWICE", SDTIntUnaryOp>;

def ADD : Inst<(ins GPR:$a, GPR:$b), [(set i32:$d, (add GPR:$a, GPR:$b))]>;
def ADDI : Inst<(ins GPR:$a, i32imm:$b), [(set i32:$d, (add GPR:$a, small:$b))]>;
def MUL : Inst<(ins GPR:$a, GPR:$b), [(set i32:$d, (mul GPR:$a, GPR:$b))]>;
def XOR : Inst<(ins GPR:$a, GPR:$b), [(set i32:$d, (xor GPR:$a, GPR:$b))]>;
def MADD : Inst<(ins GPR:$a, GPR:$b, GPR:$c), [(set i32:$d, (add (mul GPR:$a, GPR:$b), GPR:$c))]>, Requires<[CanFuse]>;
def DOUBLE : Inst<(ins GPR:$a), [(set i32:$d, (twice GPR:$a))]>;
def LOAD : Inst<(ins GPR:$base, i32imm:$offset)>;
def : Pat<(i32 (load (address i32:$base, i32:$offset))), (LOAD $base, $offset)>;
def HIGH : Inst<(ins i32imm:$value)>;
def QUADRUPLE : Inst<(ins GPR:$a)>;
def FADD : Inst<(ins GPR:$a, GPR:$b), [(set f32:$d, (any_fadd f32:$a, f32:$b))]>;
