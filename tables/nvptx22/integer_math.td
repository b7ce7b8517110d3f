// The intrinsics for integers and their bits.

// An intrinsic names a type as C does.
foreach names = [["s", "s16"], ["us", "u16"], ["i", "s32"], ["ui", "u32"], ["ll", "s64"], ["ull", "u64"]] in {
  defvar type = !cast<ValueType>("i" # !substr(names[1], 1));
  def INT_NVVM_SAD_ # !toupper(names[0]) : Function<"sad." # names[0], "sad." # names[1]>;
  def : Pat<(NVVM<"mulhi." # names[0]>.Op type:$a, type:$b), (Named<"MUL_HI_" # !toupper(names[1]) # "rr">.I $a, $b)>;
}
def INT_NVVM_MUL24_I  : Function<"mul24.i", "mul24.lo.s32">;
def INT_NVVM_MUL24_UI : Function<"mul24.ui", "mul24.lo.u32">;

// Dot products of bytes, and of half-words with the low or high two bytes.
let Predicates = [hasSM<61>, hasPTX<50>] in
  foreach a = ["s", "u"] in
    foreach b = ["s", "u"] in {
      defvar types = "." # a # "32." # b # "32";
      def DOT4_ # a # b : Function<"idp4a." # a # "." # b, "dp4a" # types>;
      foreach part = ["lo", "hi"] in
        def DOT2_ # part # _ # a # b
            : Builtin<"idp2a." # a # "." # b, "dp2a." # part # types, (outs B32:$d), (ins B32:$a, B32:$b, B32:$c),
                      !con((ins B32:$a, B32:$b), Flag<!eq(part, "hi")>.Is, (ins B32:$c))>;
    }

// The position of the highest significant bit, or the shift that would move it to the top.
foreach sign = ["s", "u"] in
  foreach t = [I32, I64] in
    foreach shift = ["", ".shiftamt"] in
      def BFIND # Shout<shift>.Text # _ # sign # t.Bits
          : Builtin<"flo." # sign, "bfind" # shift # "." # sign # t.Bits, (outs B32:$d), (ins t.Regs:$a),
                    !con((ins t.VT:$a), Flag<!ne(shift, "")>.Is)>;

defm INT_FNS_ : OpForms<"fns.b32", int_nvvm_fns, I32, [I32, I32, I32],
                        ["rrr", "rri", "rir", "rii", "irr", "iri", "iir", "iii"]>, Since<30, 60>;

let Predicates = [hasSM<70>, hasPTX<76>] in
  foreach mode = ["clamp", "wrap"] in {
    defvar forms = ["rr", "ri", "ir"];
    defm BMSK_ # mode    : OpForms<"bmsk." # mode # ".b32", NVVM<"bmsk." # mode>.Op, I32, [I32, I32], forms>;
    defm SZEXT_s_ # mode : OpForms<"szext." # mode # ".s32", NVVM<"sext." # mode>.Op, I32, [I32, I32], forms>;
    defm SZEXT_u_ # mode : OpForms<"szext." # mode # ".u32", NVVM<"zext." # mode>.Op, I32, [I32, I32], forms>;
  }

foreach names = [["i16", "b16"], ["i32", "b32"], ["i64", "b64"], ["float", "f32"], ["double", "f64"]] in
  def nvvm_move_ # names[0] : Function<"move." # names[0], "mov." # names[1]>;

def : Pat<(int_nvvm_lohi_i2d i32:$lo, i32:$hi), (V2I32toI64 $lo, $hi)>;
foreach half = [["lo", "L"], ["hi", "H"]] in
  def : Pat<(NVVM<"d2i." # half[0]>.Op f64:$a), (Named<"I64toI32" # half[1]>.I $a)>;
