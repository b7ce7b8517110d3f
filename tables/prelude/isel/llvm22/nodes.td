// Nodes that came, or changed, after LLVM 10.

// Integer arithmetic.

defm "" : IselNodes<
    ["abds", "abdu", "avgceils", "avgceilu", "avgfloors", "avgflooru", "clmulh", "clmulr"],
    SDTIntBinOp, [SDNPCommutative]>;
defm "" : IselNodes<["scmp", "ucmp", "ptradd"], SDTIntBinOp>;
defm "" : IselNodes<["sshlsat", "ushlsat"], SDTIntShiftOp>;
defm "" : IselNodes<["sdivfixsat", "udivfixsat"], SDTIntScaledBinOp>;

def SDTIntShiftPairOp : IselSignature<["int", "=0"], ["=0", "=0", "int"]>;
defm "" : IselNodes<["shl_parts", "sra_parts", "srl_parts"], SDTIntShiftPairOp>;
defm "" : IselNodes<["clmul"], SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
defm "" : IselNodes<["ctls"], SDTIntBitCountUnaryOp>;
defm "" : IselNodes<["vscale"], SDTIntUnaryOp>;

// Floating-point arithmetic. The factors of a fused multiply-add now commute.

defm fma : IselFloatOp<"FMA", SDTFPTernaryOp, [SDNPCommutative]>;
defm "" : IselNodes<["fmad", "fmuladd"], SDTFPTernaryOp, [SDNPCommutative]>;
defm "" : IselNodes<["fminimumnum", "fmaximumnum"], SDTFPBinOp, [SDNPCommutative, SDNPAssociative]>;
foreach name = ["facos", "fasin", "fatan", "fcosh", "fsinh", "ftan", "ftanh", "froundeven"] in
  defm name : IselFloatOp<!toupper(name), SDTFPUnaryOp>;
defm fatan2 : IselFloatOp<"FATAN2", SDTFPBinOp>;

def SDTFPExpOp : IselSignature<["float"], ["=0", "int"]>;
defm fldexp : IselFloatOp<"FLDEXP", SDTFPExpOp>;
defm "" : IselNodes<["fexp10"], SDTFPUnaryOp>;

// Conversions and tests.

defm bf16_to_fp : IselFloatOp<"BF16_TO_FP", SDTIntToFPOp>;
defm fp_to_bf16 : IselFloatOp<"FP_TO_BF16", SDTFPToIntOp>;

def SDTFPToIntSatOp : IselSignature<["int"], ["float", "other"], [SDTCisSameNumEltsAs<0, 1>]>;
defm "" : IselNodes<["fp_to_sint_sat", "fp_to_uint_sat"], SDTFPToIntSatOp>;
defm "" : IselRenamedNodes<
    [["truncssat_s", "TRUNCATE_SSAT_S"], ["truncssat_u", "TRUNCATE_SSAT_U"],
     ["truncusat_u", "TRUNCATE_USAT_U"]], SDTIntTruncOp>;

def SDTFSetCC : IselSignature<["int"], ["float", "=1", "other"]>;
defm "" : IselNodes<["strict_fsetcc", "strict_fsetccs"], SDTFSetCC, [SDNPHasChain]>;

def SDIsFPClassOp : IselSignature<["int"], ["float", "int"], [SDTCisSameNumEltsAs<0, 1>]>;
defm "" : IselNodes<["is_fpclass"], SDIsFPClassOp>;

def SDTFreeze : IselSignature<["any"], ["=0"]>;
defm "" : IselNodes<["freeze"], SDTFreeze>;
defm "" : IselRenamedNodes<[["assertalign", "AssertAlign"]], SDT_assertext>;

// The machine's state.

def SDTGetFPStateOp : IselSignature<["int"], []>;
def SDTSetFPStateOp : IselSignature<[], ["int"]>;
foreach state = ["fpenv", "fpmode"] in {
  def get_ # state : SDNode<"ISD::GET_" # !toupper(state), SDTGetFPStateOp, [SDNPHasChain]>;
  def set_ # state : SDNode<"ISD::SET_" # !toupper(state), SDTSetFPStateOp, [SDNPHasChain]>;
  def reset_ # state : SDNode<"ISD::RESET_" # !toupper(state), SDTNone, [SDNPHasChain]>;
}
defm "" : IselNodes<["readsteadycounter"], SDTIntLeaf, [SDNPHasChain, SDNPSideEffect]>;
defm "" : IselNodes<["membarrier"], SDTNone, [SDNPHasChain, SDNPSideEffect]>;
defm "" : IselNodes<["ubsantrap"], IselSignature<[], ["any"]>, [SDNPHasChain, SDNPSideEffect]>;

// Memory. An atomic store now takes its value first, as `store` does, and either may be a float.

def SDTAtomicLoad : IselSignature<["any"], ["ptr"]>;
def atomic_load : IselRead<"ISD::ATOMIC_LOAD", SDTAtomicLoad>;

def SDTAtomicStore : IselSignature<[], ["any", "ptr"]>;
def atomic_store : IselWrite<"ISD::ATOMIC_STORE", SDTAtomicStore>;
foreach name = ["uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"] in
  def atomic_load_ # name : IselUpdate<"ISD::ATOMIC_LOAD_" # !toupper(name), SDTAtomic2>;
foreach name = ["fmin", "fmax", "fminimum", "fmaximum"] in
  def atomic_load_ # name : IselUpdate<"ISD::ATOMIC_LOAD_" # !toupper(name), SDTFPAtomic2>;

// Vectors.

defm "" : IselNodes<["splat_vector"], IselSignature<["vector"], ["any"]>>;
defm "" : IselNodes<["step_vector"], IselSignature<["vector"], ["int"]>>;
defm "" : IselNodes<["vector_reverse"], IselSignature<["vector"], ["=0"]>>;
defm "" : IselRenamedNodes<
    [["vector_insert_subvec", "INSERT_SUBVECTOR"]],
    IselSignature<["vector"], ["=0", "vector", "int"]>>;

def SDTFPVecReduce : IselSignature<["float"], ["vector"]>;
foreach name = ["fadd", "fmin", "fmax", "fminimum", "fmaximum"] in
  def vecreduce_ # name : SDNode<"ISD::VECREDUCE_" # !toupper(name), SDTFPVecReduce>;
