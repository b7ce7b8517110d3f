// The intrinsics for arithmetic. Each names its own rounding and flushing.

defvar FloatRoundings = ["rn", "rz", "rm", "rp"];

// How an intrinsic's name ends, and how PTX says the same.
class FloatEnding<string name, string ptx, ValueType type = f32> {
  string Name = name;
  string PTX = ptx;
  ValueType VT = type;
}
defvar FloatEndings = [FloatEnding<".f", ".f32">, FloatEnding<".ftz.f", ".ftz.f32">, FloatEnding<".d", ".f64", f64>];
defvar SaturatingEndings = [FloatEnding<".sat.f", ".sat.f32">, FloatEnding<".ftz.sat.f", ".sat.ftz.f32">];

foreach rounding = FloatRoundings in {
  // The f32 square roots that round to nearest serve plain IR too, and are in divide.td.
  foreach op = ["mul", "div", "rcp", "sqrt"] in
    foreach ending = FloatEndings in
      if !or(!ne(op # rounding, "sqrtrn"), !eq(ending.VT, f64)) then
        def INT_NVVM_ # Shout<op # "." # rounding # ending.Name>.Text
            : Function<op # "." # rounding # ending.Name, op # "." # rounding # ending.PTX>;

  foreach ending = FloatEndings # SaturatingEndings in {
    defvar add = "add." # rounding # ending.Name;
    defvar fma = "fma." # rounding # ending.Name;
    defvar fmaMnemonic = "fma." # rounding # !subst(".sat.ftz", ".ftz.sat", ending.PTX);
    defvar registers = !if(!eq(ending.VT, f64), B64, B32);
    def INT_NVVM_ # Shout<!subst(".ftz.sat", ".sat.ftz", add)>.Text : Function<add, "add." # rounding # ending.PTX>;
    def INT_NVVM_FMA # !subst(".", "_", !substr(fmaMnemonic, 3)) : Function<fma, fmaMnemonic>;

    // There is no intrinsic for subtraction: it is written as adding a negation.
    def INT_NVVM_SUB_ # rounding # !subst(".", "_", !substr(ending.Name, 0, !sub(!size(ending.Name), 1)))
        # !if(!eq(ending.VT, f64), "D", "F")
        : Selects<NVVM<add>.Op, (outs registers:$d), (ins registers:$a, registers:$b),
                  "sub." # rounding # ending.PTX # " \t$d, $a, $b;", (ins registers:$a, (fneg registers:$b))>;
  }

  foreach t = [F16, BF16] in
    foreach saturation = ["", "_sat"] in {
      defvar variant = rounding # saturation # "_f32_" # t.Name;
      defvar add = NVVM<"add_" # rounding # saturation # "_f">.Op;
      let Predicates = MixedPrecision in {
        def : Pat<(add (fpextend t.VT:$a), f32:$b), (Named<"INT_NVVM_MIXED_ADD_" # variant>.I $a, $b)>;
        def : Pat<(add (fpextend t.VT:$a), (fneg f32:$b)), (Named<"INT_NVVM_MIXED_SUB_" # variant>.I $a, $b)>;
        def : Pat<(NVVM<"fma_" # rounding # saturation # "_f">.Op (fpextend t.VT:$a), (fpextend t.VT:$b), f32:$c),
                  (Named<"INT_NVVM_MIXED_FMA_" # variant>.I $a, $b, $c)>;
      }
    }
}

// Those that share an instruction with plain IR, and only fix its `.ftz`.

def LG2_APPROX_f64   : Function<"lg2.approx.d", "lg2.approx.f64">;
def RSQRT_APPROX_f64 : Inst<(outs B64:$d), (ins B64:$a, FTZ:$ftz), "rsqrt.approx${ftz}.f64 \t$d, $a;">;
def INT_NVVM_RCP_APPROX_FTZ_F : Function<"rcp.approx.ftz.f", "rcp.approx.ftz.f32">;
def INT_NVVM_RCP_APPROX_FTZ_D : Function<"rcp.approx.ftz.d", "rcp.approx.ftz.f64">;

foreach ftz = ["", ".ftz"] in {
  defvar flush = !if(!empty(ftz), NoFTZ, ForceFTZ);
  foreach op = ["sin", "cos", "lg2", "rsqrt"] in
    def : Pat<(NVVM<op # ".approx" # ftz # ".f">.Op f32:$a), (Named<!toupper(op) # "_APPROX_f32">.I $a, flush)>;
  def : Pat<(NVVM<"rsqrt.approx" # ftz # ".d">.Op f64:$a), (RSQRT_APPROX_f64 $a, flush)>;
  def : Pat<(f32 (NVVM<"ex2.approx" # ftz>.Op f32:$a)), (EX2_APPROX_f32 $a, flush)>;
  def : Pat<(NVVM<"div.approx" # ftz # ".f">.Op f32:$a, f32:$b), (DIV_APPROX_F32_rr $a, $b, flush)>;
  def : Pat<(NVVM<"div.full" # ftz>.Op f32:$a, f32:$b), (FDIV32rr $a, $b, flush)>;
  // LLVM names the form for a constant here, but still puts the constant in a register.
  def : Pat<(NVVM<"div.full" # ftz>.Op f32:$a, fpimm:$b), (FDIV32ri $a, f32imm:$b, flush)>;

  foreach op = ["min", "max"] in {
    def : Pat<(NVVM<"f" # op # ftz # ".f">.Op f32:$a, f32:$b), (Named<!toupper(op) # "_f32_rr">.I $a, $b, flush)>;
    def : Pat<(NVVM<"f" # op # ftz # ".nan.f">.Op f32:$a, f32:$b),
              (Named<!toupper(op) # "_NAN_f32_rr">.I $a, $b, flush)>, Since<80, 70>;
  }
}
foreach op = ["min", "max"] in
  def : Pat<(NVVM<"f" # op # ".d">.Op f64:$a, f64:$b), (Named<!toupper(op) # "_f64_rr">.I $a, $b)>;

foreach t = [F16, F16x2] in
  def : Pat<(t.VT (int_nvvm_ex2_approx t.VT:$a)), (Named<"EX2_APPROX_" # t.Name>.I $a)>, Since<75, 70>;
foreach t = [BF16, BF16x2] in
  def : Pat<(t.VT (int_nvvm_ex2_approx_ftz t.VT:$a)), (Named<"EX2_APPROX_" # t.Name>.I $a)>, Since<90, 78>;

// Clamping to [0, 1] is a saturating cvt. Commuting gives the other three arrangements.
def : Pat<(int_nvvm_fmin_f one_f32, (int_nvvm_fmax_f (f32 float_zero), f32:$a)), (CVT_f32_f32 $a, CvtNONE_SAT)>;
def : Pat<(int_nvvm_fmin_d one_f64, (int_nvvm_fmax_d (f64 float_zero), f64:$a)), (CVT_f64_f64 $a, CvtNONE_SAT)>;

// abs, min, max and fma. bf16 has no `.ftz`, though LLVM selects some scalar forms with it.

multiclass Absolute<PTXType t, bit flushes> {
  def NAME # !toupper(t.Name) : Op<"abs." # t.Name, int_nvvm_fabs, t, [t]>;
  if flushes then
    def NAME # !toupper(t.Name) # _FTZ : Op<"abs.ftz." # t.Name, int_nvvm_fabs_ftz, t, [t]>;
}
defm ABS_ : Absolute<F32, true>;
defm ABS_ : Absolute<F64, false>;
foreach t = [F16, F16x2] in
  defm ABS_ : Absolute<t, true>, Since<53, 65>;
foreach t = [BF16, BF16x2] in {
  defm ABS_ : Absolute<t, false>, Since<80, 70>;
  def INT_NVVM_NEG_ # !toupper(t.Name) : Function<"neg." # t.Name>, Since<80, 70>;
}

foreach op = ["min", "max"] in
  foreach ftz = ["", ".ftz"] in
    foreach nan = ["", ".NaN"] in {
      defvar signed = ftz # nan # ".xorsign.abs";
      def INT_NVVM_ # Shout<"f" # op # signed # ".f">.Text
          : Function<!tolower("f" # op # signed # ".f"), op # signed # ".f32">, Since<86, 72>;

      // FMAN is LLVM's spelling.
      foreach type = !listconcat([".f16", ".f16x2"], !if(!empty(ftz), [".bf16", ".bf16x2"], []<string>)) in
        foreach variant = [ftz # nan, signed] in
          def INT_NVVM_ # !if(!eq(op, "min"), "FMIN", "FMAN") # !subst(".", "_", variant # type)
              : Function<!tolower("f" # op # variant # type), op # variant # type>,
                Requires<!if(!eq(variant, signed), [hasSM<86>, hasPTX<72>], [hasSM<80>, hasPTX<70>])>;
    }

multiclass ShortFMA<list<string> variants, string type> {
  foreach variant = variants in
    def NAME # !subst(".", "_", variant # type) : Function<"fma.rn" # variant # type>;
}
foreach half = [".f16", ".f16x2"] in {
  defm INT_NVVM_FMA_rn : ShortFMA<["", ".ftz", ".sat", ".ftz.sat"], half>, Since<53, 42>;
  defm INT_NVVM_FMA_rn : ShortFMA<[".relu", ".ftz.relu"], half>, Since<80, 70>;
}
defm INT_NVVM_FMA_rn : ShortFMA<["", ".ftz", ".sat", ".ftz.sat", ".relu", ".ftz.relu"], ".bf16">, Since<80, 70>;
defm INT_NVVM_FMA_rn : ShortFMA<["", ".relu"], ".bf16x2">, Since<80, 70>;
