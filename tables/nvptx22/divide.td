// Division, square roots and the approximate functions: all that comes in several precisions.

class FloatIs<ValueType vt, string value> : FPImmLeaf<vt, "return Imm.isExactlyValue(" # value # ");">;
def one_f32       : FloatIs<f32, "1.0">;
def one_f64       : FloatIs<f64, "1.0">;
def minus_one_f64 : FloatIs<f64, "-1.0">;

class Reciprocal<SDPatternOperator divide, SDPatternOperator one> : PatFrag<(ops node:$a), (divide one, node:$a)>;

defm FDIV64 : OpForms<"div.rn.f64", fdiv, F64, [F64, F64], ["rr", "ri"]>;
def FRCP64r : Op<"rcp.rn.f64", Reciprocal<fdiv, one_f64>, F64, [F64]>;
def : Pat<(fdiv minus_one_f64, f64:$a), (FNEGf64 (FRCP64r $a))>;

// The precision of an f32 division is the value of -nvptx-prec-divf32. Without that option it is
// 0 for a node with the afn flag, and otherwise 2.
class DivisionAtLevel<int level>
    : PatFrag<(ops node:$a, node:$b), (fdiv node:$a, node:$b), "return getDivF32Level(N) == " # level # ";">;
def fdiv_approx : DivisionAtLevel<0>;
def fdiv_full   : DivisionAtLevel<1>;
def fdiv_exact  : DivisionAtLevel<2>;

class FlushableOp<string mnemonic, SDPatternOperator op, list<PTXType> types = [F32], string form = "">
    : Op<mnemonic # "${ftz}.f32", op, F32, types, form, (ins FTZ:$ftz)>;

def RCP_APPROX_F32_r : FlushableOp<"rcp.approx", Reciprocal<fdiv_approx, one_f32>>;
def FRCP32r_prec     : FlushableOp<"rcp.rn", Reciprocal<fdiv_exact, one_f32>>;
def : Pat<(fdiv_full one_f32, f32:$a), (RCP_APPROX_F32_r $a)>;

foreach form = ["rr", "ri"] in {
  def DIV_APPROX_F32_ # form : FlushableOp<"div.approx", fdiv_approx, [F32, F32], form>;
  def FDIV32 # form          : FlushableOp<"div.full", fdiv_full, [F32, F32], form>;
  def FDIV32 # form # _prec  : FlushableOp<"div.rn", fdiv_exact, [F32, F32], form>;
}

// Level 3 is exact, and keeps denormals even in a function that flushes them.
def : Pat<(fdiv one_f32, f32:$divisor), (FRCP32r_prec $divisor, NoFTZ)>;
def : Pat<(fdiv f32:$dividend, f32:$divisor), (FDIV32rr_prec $dividend, $divisor, NoFTZ)>;
def : Pat<(fdiv f32:$dividend, fpimm:$divisor), (FDIV32ri_prec $dividend, fpimm:$divisor, NoFTZ)>;

// Square roots. -nvptx-prec-sqrtf32 decides; without it the afn flag allows the approximation.
def INT_NVVM_SQRT_RN_F         : Op<"sqrt.rn.f32", int_nvvm_sqrt_rn_f, F32, [F32]>;
def INT_NVVM_SQRT_RN_FTZ_F     : Op<"sqrt.rn.ftz.f32", int_nvvm_sqrt_rn_ftz_f, F32, [F32]>;
def INT_NVVM_SQRT_APPROX_F     : Op<"sqrt.approx.f32", int_nvvm_sqrt_approx_f, F32, [F32]>;
def INT_NVVM_SQRT_APPROX_FTZ_F : Op<"sqrt.approx.ftz.f32", int_nvvm_sqrt_approx_ftz_f, F32, [F32]>;

defvar SquareRoots = !foreach(root, [fsqrt, int_nvvm_sqrt_f], (root node:$square));
def sqrt_approx : PatFrags<(ops node:$square), SquareRoots, "return !usePrecSqrtF32(N);">;

def : Pat<(sqrt_approx f32:$a), (INT_NVVM_SQRT_APPROX_FTZ_F $a)>, Requires<[flushesF32]>;
def : Pat<(sqrt_approx f32:$a), (INT_NVVM_SQRT_APPROX_F $a)>;
def : Pat<(int_nvvm_sqrt_f f32:$a), (INT_NVVM_SQRT_RN_FTZ_F $a)>, Requires<[flushesF32]>;
def : Pat<(int_nvvm_sqrt_f f32:$a), (INT_NVVM_SQRT_RN_F $a)>;

let hasSideEffects = false in
def RSQRT_APPROX_f32 : FlushableOp<"rsqrt.approx", null_frag>;

let Predicates = [mayUseRsqrt] in {
  def : Pat<(fdiv one_f32, (int_nvvm_sqrt_approx_f f32:$a)), (RSQRT_APPROX_f32 $a, NoFTZ)>;
  def : Pat<(fdiv one_f32, (int_nvvm_sqrt_approx_ftz_f f32:$a)), (RSQRT_APPROX_f32 $a, ForceFTZ)>;
  def : Pat<(fdiv one_f32, (sqrt_approx f32:$a)), (RSQRT_APPROX_f32 $a)>;
}

// PTX has no exact sine, cosine or tanh: without the afn flag these do not select.
class IfApproximate<SDPatternOperator op>
    : PatFrag<(ops node:$a), (op node:$a), [{ return N->getFlags().hasApproximateFuncs(); }]>;
def fsin_afn  : IfApproximate<fsin>;
def fcos_afn  : IfApproximate<fcos>;
def ftanh_afn : IfApproximate<ftanh>;

def SIN_APPROX_f32  : FlushableOp<"sin.approx", fsin_afn>;
def COS_APPROX_f32  : FlushableOp<"cos.approx", fcos_afn>;
def TANH_APPROX_f32 : Op<"tanh.approx.f32", ftanh_afn, F32, [F32]>, Since<75, 70>;

// Lowering leaves these nodes only where the approximation is acceptable.
def LG2_APPROX_f32 : FlushableOp<"lg2.approx", flog2>;
def EX2_APPROX_f32 : FlushableOp<"ex2.approx", fexp2>;
foreach t = [F16, F16x2] in
  def EX2_APPROX_ # t.Name : Op<"ex2.approx." # t.Name, fexp2, t, [t]>, Requires<[hasF16Math, hasSM<75>, hasPTX<70>]>;
foreach t = [BF16, BF16x2] in
  def EX2_APPROX_ # t.Name : Op<"ex2.approx.ftz." # t.Name, fexp2, t, [t]>, Since<90, 78>;
