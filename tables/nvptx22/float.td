// Floating-point arithmetic, but for division and the approximate functions.

// What the instructions of one float type have in common.
class FloatType<PTXType t, bit flushes, bit immediates, list<Predicate> available = []> {
  PTXType T = t;
  string Name = t.Name;
  string UpperName = !subst("X", "x", !toupper(t.Name));
  dag Modifiers = !if(flushes, (ins FTZ:$ftz), (ins));
  string Ftz = !if(flushes, "${ftz}", "");
  string Suffix = Ftz # "." # t.Name;
  bit HasImmediates = immediates;  // 16-bit constants are moved into a register first
  list<string> BinaryForms = !if(immediates, ["rr", "ri"], ["rr"]);
  list<Predicate> Available = available;
}

def Single       : FloatType<F32, true, true>;
def Double       : FloatType<F64, false, true>;
def SinglePair   : FloatType<F32x2, true, false, [hasF32x2Math]>;
def Half         : FloatType<F16, true, false, [hasF16Math]>;
def HalfPair     : FloatType<F16x2, true, false, [hasF16Math]>;
def BFloat       : FloatType<BF16, false, false, [hasSM<80>]>;
def BFloatPair   : FloatType<BF16x2, false, false, [hasSM<80>]>;

defvar ShortFloats = [Half, HalfPair, BFloat, BFloatPair];
defvar AllFloats = [Single, Double, SinglePair] # ShortFloats;

// ptxas may fuse a multiplication and an addition that name no rounding, so .rn is how LLVM forbids it.
multiclass Arithmetic<string mnemonic, SDPatternOperator op> {
  defvar fusable = PatFrag<(ops node:$a, node:$b), (op node:$a, node:$b),
                           [{ return allowFMA() || N->getFlags().hasAllowContract(); }]>;
  foreach f = AllFloats in
    let Predicates = f.Available in {
      defm NAME # f.Name : OpForms<mnemonic # f.Suffix, fusable, f.T, [f.T, f.T], f.BinaryForms, f.Modifiers>;
      defm _rn # f.Name  : OpForms<mnemonic # ".rn" # f.Suffix, op, f.T, [f.T, f.T], f.BinaryForms, f.Modifiers>;
    }
}

defm FADD : Arithmetic<"add", fadd>;
defm FSUB : Arithmetic<"sub", fsub>;
defm FMUL : Arithmetic<"mul", fmul>;

foreach f = AllFloats in
  defm FMA_ # f.UpperName
      : OpForms<"fma.rn" # f.Suffix, fma, f.T, [f.T, f.T, f.T],
                !if(f.HasImmediates, ["rrr", "rri", "rir", "rii", "iir"], ["rrr"]), f.Modifiers>,
        Requires<f.Available>;

// max(fma(a, b, c), 0) in one instruction, which treats NaN and the sign of zero in its own way.
class Provided<dag operation, string condition> : PatFrag<!setdagop(operation, ops), operation, "return " # condition # ";">;
class Assuming<string what> {
  string Holds = "N->getFlags().hasNo" # what # "() || TM.Options.No" # what # "FPMath";
}
def sole_fma_of_numbers : Provided<(fma node:$x, node:$y, node:$addend), "N->hasOneUse() && (" # Assuming<"NaNs">.Holds # ")">;
def max_of_either_zero  : Provided<(fmaxnum node:$x, node:$y), Assuming<"SignedZeros">.Holds>;
def float_zero : FPImmLeaf<fAny, [{ return Imm.isZero(); }]>;

foreach f = ShortFloats in {
  defvar zero = !if(!eq(f.T.Bits, 16), (f.T.VT float_zero), (f.T.VT (bitconvert (i32 0))));
  defvar fma_relu = PatFrag<(ops node:$a, node:$b, node:$c),
                            (max_of_either_zero (sole_fma_of_numbers node:$a, node:$b, node:$c), zero)>;
  def FMARELU_ # !toupper(f.Name)
      : Op<"fma.rn" # f.Ftz # ".relu." # f.Name, fma_relu, f.T, [f.T, f.T, f.T], "rrr", f.Modifiers>,
        Requires<f.Available # [hasSM<80>, hasPTX<70>]>;
}

foreach f = [Single, Double] in {
  def FABS # f.Name  : Op<"abs" # f.Suffix, fabs, f.T, [f.T], "r", f.Modifiers>;
  def FNEG # f.Name  : Op<"neg" # f.Suffix, fneg, f.T, [f.T], "r", f.Modifiers>;
  def FSQRT # f.Name : Op<"sqrt.rn" # f.Suffix, fsqrt, f.T, [f.T], "r", f.Modifiers>;

  // PTX names the source of the sign first.
  def COPYSIGN_ # f.UpperName # RT
      : Op<"copysign." # f.Name, PatFrag<(ops node:$sign, node:$size), (copysign node:$size, node:$sign)>,
           f.T, [f.T, f.T]>;
}

foreach f = ShortFloats in {
  defvar is_half = !empty(!filter(other, [BFloat, BFloatPair], !eq(other, f)));
  let Predicates = !if(is_half, [hasSM<53>, hasPTX<65>], [hasSM<80>, hasPTX<70>]) in {
    def FABS_H # f.Name : Op<"abs" # f.Suffix, fabs, f.T, [f.T], "r", f.Modifiers>;
    def FNEG_H # f.Name : Op<"neg" # f.Suffix, fneg, f.T, [f.T], "r", f.Modifiers>;
  }
}

// neg.f16 is older than abs.f16, and has a name of its own until PTX 6.5.
let Predicates = [hasF16Math, hasSM<53>, hasPTX<60>] in
  foreach f = [Half, HalfPair] in
    def NEG_ # f.UpperName : Op<"neg" # f.Suffix, fneg, f.T, [f.T], "r", f.Modifiers>;

// min and max return the other operand when one is NaN; with .NaN they return the NaN.
multiclass Extremum<string mnemonic, list<SDPatternOperator> ignoring_nan, SDPatternOperator keeping_nan> {
  defvar number = PatFrags<(ops node:$a, node:$b), !foreach(op, ignoring_nan, (op node:$a, node:$b))>;
  foreach f = [Single, Double] # ShortFloats in {
    defvar needs = f.Available # !if(f.HasImmediates, []<Predicate>, [hasSM<80>, hasPTX<70>]);
    defm _ # f.Name # _ : OpForms<mnemonic # f.Suffix, number, f.T, [f.T, f.T], f.BinaryForms, f.Modifiers>,
                          Requires<needs>;
    if !ne(f, Double) then
      defm _NAN_ # f.Name # _
          : OpForms<mnemonic # f.Ftz # ".NaN." # f.Name, keeping_nan, f.T, [f.T, f.T], f.BinaryForms, f.Modifiers>,
            Requires<f.Available # [hasSM<80>, hasPTX<70>]>;
  }
}

defm MIN : Extremum<"min", [fminnum, fminimumnum], fminimum>;
defm MAX : Extremum<"max", [fmaxnum, fmaximumnum], fmaximum>;

multiclass ExtremumOfThree<string mnemonic, SDPatternOperator op, string nan = "">
    : OpForms<mnemonic # "${ftz}" # nan # ".f32", op, F32, [F32, F32, F32], ["rrr", "rri", "rii"], (ins FTZ:$ftz)>;

let Predicates = [hasSM<100>, hasPTX<88>] in {
  defm FMIN3f32    : ExtremumOfThree<"min", fminnum3>;
  defm FMAX3f32    : ExtremumOfThree<"max", fmaxnum3>;
  defm FMINNAN3f32 : ExtremumOfThree<"min", fminimum3, ".NaN">;
  defm FMAXNAN3f32 : ExtremumOfThree<"max", fmaximum3, ".NaN">;
}
