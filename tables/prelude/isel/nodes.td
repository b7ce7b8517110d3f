// The target-independent DAG nodes. Those that changed between LLVM versions are in
// llvm10/ and llvm22/.

include "isel/capitals.td"
include "isel/signatures.td"

// Nodes of one kind, from pairs of a name and an opcode.
multiclass IselRenamedNodes<list<list<string>> pairs, SDTypeProfile profile,
                            list<SDNodeProperty> properties = [], string cxxClass = "SDNode"> {
  foreach pair = pairs in
    def pair[0] : SDNode<"ISD::" # pair[1], profile, properties, cxxClass>;
}

// Most opcodes are the node's name in capitals.
multiclass IselNodes<list<string> names, SDTypeProfile profile,
                     list<SDNodeProperty> properties = []> {
  foreach each = names in
    def each : SDNode<"ISD::" # IselCapitals<each>.Text, profile, properties>;
}

// Leaves.

def SDTUNDEF : IselSignature<["any"], []>;
defm "" : IselNodes<["undef"], SDTUNDEF>;

def SDTOther : IselSignature<["other"], []>;
defm "" : IselRenamedNodes<[["bb", "BasicBlock"]], SDTOther, [], "BasicBlockSDNode">;
defm "" : IselRenamedNodes<[["cond", "CONDCODE"]], SDTOther, [], "CondCodeSDNode">;
defm "" : IselRenamedNodes<[["vt", "VALUETYPE"]], SDTOther, [], "VTSDNode">;

def SDTPtrLeaf : IselSignature<["ptr"], []>;
defm "" : IselRenamedNodes<[["mcsym", "MCSymbol"]], SDTPtrLeaf, [], "MCSymbolSDNode">;

// An address, and with a leading `t` its form that needs no further selection.
multiclass IselAddress<string opcode, string cxxClass = opcode # "SDNode"> {
  def NAME : SDNode<"ISD::" # opcode, SDTPtrLeaf, [], cxxClass>;
  def t # NAME : SDNode<"ISD::Target" # opcode, SDTPtrLeaf, [], cxxClass>;
}
defm blockaddress : IselAddress<"BlockAddress">;
defm constpool : IselAddress<"ConstantPool">;
defm externalsym : IselAddress<"ExternalSymbol">;
defm frameindex : IselAddress<"FrameIndex">;
defm globaladdr : IselAddress<"GlobalAddress">;
defm globaltlsaddr : IselAddress<"GlobalTLSAddress", "GlobalAddressSDNode">;
defm jumptable : IselAddress<"JumpTable">;

// Vectors of all ones and of all zeros.
def immAllOnesV;
def immAllZerosV;

// Integer arithmetic.

def SDTIntBinOp : IselSignature<["int"], ["=0", "=0"]>;
defm "" : IselNodes<
    ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"],
    SDTIntBinOp, [SDNPCommutative, SDNPAssociative]>;
defm "" : IselNodes<["mulhs", "mulhu", "saddsat", "uaddsat"], SDTIntBinOp, [SDNPCommutative]>;
defm "" : IselNodes<["sub", "sdiv", "udiv", "srem", "urem", "ssubsat", "usubsat"], SDTIntBinOp>;
defm "" : IselNodes<["addc"], SDTIntBinOp, [SDNPCommutative, SDNPOutGlue]>;
defm "" : IselNodes<["adde"], SDTIntBinOp, [SDNPCommutative, SDNPOutGlue, SDNPInGlue]>;
defm "" : IselNodes<["subc"], SDTIntBinOp, [SDNPOutGlue]>;
defm "" : IselNodes<["sube"], SDTIntBinOp, [SDNPOutGlue, SDNPInGlue]>;

def SDTIntBinHiLoOp : IselSignature<["int", "=0"], ["=0", "=0"]>;
defm "" : IselRenamedNodes<
    [["smullohi", "SMUL_LOHI"], ["umullohi", "UMUL_LOHI"]], SDTIntBinHiLoOp, [SDNPCommutative]>;
defm "" : IselNodes<["sdivrem", "udivrem"], SDTIntBinHiLoOp>;

def SDTIntScaledBinOp : IselSignature<["int"], ["=0", "=0", "int"]>;
defm "" : IselNodes<
    ["smulfix", "smulfixsat", "umulfix", "umulfixsat"], SDTIntScaledBinOp, [SDNPCommutative]>;
defm "" : IselNodes<["sdivfix", "udivfix"], SDTIntScaledBinOp>;

def SDTIntShiftOp : IselSignature<["int"], ["=0", "int"]>;
defm "" : IselNodes<["shl", "sra", "srl", "rotl", "rotr"], SDTIntShiftOp>;

def SDTIntShiftDOp : IselSignature<["int"], ["=0", "=0", "int"]>;
defm "" : IselNodes<["fshl", "fshr"], SDTIntShiftDOp>;

def SDTIntUnaryOp : IselSignature<["int"], ["=0"]>;
defm "" : IselNodes<["abs", "bitreverse", "bswap"], SDTIntUnaryOp>;

def SDTIntBitCountUnaryOp : IselSignature<["int"], ["int"]>;
defm "" : IselNodes<
    ["ctpop", "ctlz", "cttz", "ctlz_zero_undef", "cttz_zero_undef"], SDTIntBitCountUnaryOp>;

// For targets' own saturating nodes.
def SDTIntSatNoShOp : IselSignature<["any"], ["=0", "int"]>;

// Floating-point arithmetic.

// An operation, its `strict_` form that may trap, and the `any_` fragment for either.
multiclass IselFloatOp<string opcode, SDTypeProfile profile,
                       list<SDNodeProperty> properties = []> {
  def NAME : SDNode<"ISD::" # opcode, profile, properties>;
  def strict_ # NAME
      : SDNode<"ISD::STRICT_" # opcode, profile, !listconcat([SDNPHasChain], properties)>;

  defvar operands = !cond(!eq(profile.NumOperands, 1): (ops node:$a),
                          !eq(profile.NumOperands, 2): (ops node:$a, node:$b),
                          !eq(profile.NumOperands, 3): (ops node:$a, node:$b, node:$c));
  def any_ # NAME : PatFrags<operands, [!setop(operands, !cast<SDNode>("strict_" # NAME)),
                                        !setop(operands, !cast<SDNode>(NAME))]>;
}

def SDTFPBinOp : IselSignature<["float"], ["=0", "=0"]>;
defm fadd : IselFloatOp<"FADD", SDTFPBinOp, [SDNPCommutative]>;
defm fmul : IselFloatOp<"FMUL", SDTFPBinOp, [SDNPCommutative]>;
defm fsub : IselFloatOp<"FSUB", SDTFPBinOp>;
defm fdiv : IselFloatOp<"FDIV", SDTFPBinOp>;
defm frem : IselFloatOp<"FREM", SDTFPBinOp>;
defm fpow : IselFloatOp<"FPOW", SDTFPBinOp>;
defm fminnum : IselFloatOp<"FMINNUM", SDTFPBinOp, [SDNPCommutative, SDNPAssociative]>;
defm fmaxnum : IselFloatOp<"FMAXNUM", SDTFPBinOp, [SDNPCommutative, SDNPAssociative]>;
defm fminimum : IselFloatOp<"FMINIMUM", SDTFPBinOp, [SDNPCommutative, SDNPAssociative]>;
defm fmaximum : IselFloatOp<"FMAXIMUM", SDTFPBinOp, [SDNPCommutative, SDNPAssociative]>;

def SDTFPUnaryOp : IselSignature<["float"], ["=0"]>;
defm fsqrt : IselFloatOp<"FSQRT", SDTFPUnaryOp>;
defm fsin : IselFloatOp<"FSIN", SDTFPUnaryOp>;
defm fcos : IselFloatOp<"FCOS", SDTFPUnaryOp>;
defm fexp2 : IselFloatOp<"FEXP2", SDTFPUnaryOp>;
defm flog2 : IselFloatOp<"FLOG2", SDTFPUnaryOp>;
defm fceil : IselFloatOp<"FCEIL", SDTFPUnaryOp>;
defm ffloor : IselFloatOp<"FFLOOR", SDTFPUnaryOp>;
defm ftrunc : IselFloatOp<"FTRUNC", SDTFPUnaryOp>;
defm frint : IselFloatOp<"FRINT", SDTFPUnaryOp>;
defm fnearbyint : IselFloatOp<"FNEARBYINT", SDTFPUnaryOp>;
defm fround : IselFloatOp<"FROUND", SDTFPUnaryOp>;
defm "" : IselNodes<["fminnum_ieee", "fmaxnum_ieee"], SDTFPBinOp, [SDNPCommutative]>;
defm "" : IselNodes<["fabs", "fneg", "fcanonicalize"], SDTFPUnaryOp>;

def SDTFPSignOp : IselSignature<["float"], ["=0", "float"]>;
defm "" : IselNodes<["fcopysign"], SDTFPSignOp>;

// For fma, which is in llvm10/ and llvm22/.
def SDTFPTernaryOp : IselSignature<["float"], ["=0", "=0", "=0"]>;

// Conversions.

def SDTUnaryOp : IselSignature<["any"], ["any"]>;
defm "" : IselRenamedNodes<[["bitconvert", "BITCAST"]], SDTUnaryOp>;
defm "" : IselNodes<["addrspacecast"], SDTUnaryOp>;

def SDTIntExtendOp : IselWidening<"int">;
defm "" : IselRenamedNodes<
    [["sext", "SIGN_EXTEND"], ["zext", "ZERO_EXTEND"], ["anyext", "ANY_EXTEND"]], SDTIntExtendOp>;

def SDTIntTruncOp : IselNarrowing<"int">;
defm "" : IselRenamedNodes<[["trunc", "TRUNCATE"]], SDTIntTruncOp>;

def SDTExtInreg : IselSignature<["int"], ["=0", "other"], [SDTCisVTSmallerThanOp<2, 1>]>;
defm "" : IselRenamedNodes<[["sext_inreg", "SIGN_EXTEND_INREG"]], SDTExtInreg>;

def SDTExtInvec
    : IselSignature<["vector"], ["vector"], [SDTCisOpSmallerThanOp<1, 0>, SDTCisInt<0>, SDTCisInt<1>]>;
defm "" : IselRenamedNodes<
    [["sext_invec", "SIGN_EXTEND_VECTOR_INREG"], ["zext_invec", "ZERO_EXTEND_VECTOR_INREG"]],
    SDTExtInvec>;

def SDT_assertext : IselSignature<["int"], ["=0"]>;
defm "" : IselRenamedNodes<
    [["assertsext", "AssertSext"], ["assertzext", "AssertZext"]], SDT_assertext>;

def SDTIntToFPOp : IselConversion<"float", "int">;
defm "" : IselRenamedNodes<[["f16_to_fp", "FP16_TO_FP"]], SDTIntToFPOp>;

def SDTFPToIntOp : IselConversion<"int", "float">;
defm "" : IselRenamedNodes<[["fp_to_f16", "FP_TO_FP16"]], SDTFPToIntOp>;
defm "" : IselNodes<["fgetsign"], SDTFPToIntOp>;

def SDTFPExtendOp : IselWidening<"float">;
defm fpextend : IselFloatOp<"FP_EXTEND", SDTFPExtendOp>;

def SDTFPRoundOp : IselNarrowing<"float">;
defm fpround : IselFloatOp<"FP_ROUND", SDTFPRoundOp>;
defm sint_to_fp : IselFloatOp<"SINT_TO_FP", SDTIntToFPOp>;
defm uint_to_fp : IselFloatOp<"UINT_TO_FP", SDTIntToFPOp>;
defm fp_to_sint : IselFloatOp<"FP_TO_SINT", SDTFPToIntOp>;
defm fp_to_uint : IselFloatOp<"FP_TO_UINT", SDTFPToIntOp>;
defm lrint : IselFloatOp<"LRINT", SDTFPToIntOp>;
defm llrint : IselFloatOp<"LLRINT", SDTFPToIntOp>;
defm lround : IselFloatOp<"LROUND", SDTFPToIntOp>;
defm llround : IselFloatOp<"LLROUND", SDTFPToIntOp>;

// Comparison and selection.

def SDTSetCC : IselSignature<["int"], ["any", "=1", "other"]>;
defm "" : IselNodes<["setcc"], SDTSetCC>;

def SDTSelect : IselSignature<["any"], ["int", "=0", "=0"]>;
defm "" : IselNodes<["select"], SDTSelect>;

def SDTVSelect : IselSignature<["vector"], ["int", "=0", "=0"], [SDTCisSameNumEltsAs<0, 1>]>;
defm "" : IselNodes<["vselect"], SDTVSelect>;

def SDTSelectCC : IselSignature<["any"], ["any", "=1", "=0", "=0", "other"]>;
defm "" : IselRenamedNodes<[["selectcc", "SELECT_CC"]], SDTSelectCC>;

// Control flow.

// A target declares its own callseq_start and callseq_end with these.
class IselCallMark<list<SDTypeConstraint> sizes> : IselSignature<[], ["any", "any"], sizes>;
class SDCallSeqStart<list<SDTypeConstraint> sizes> : IselCallMark<sizes>;
class SDCallSeqEnd<list<SDTypeConstraint> sizes> : IselCallMark<sizes>;

def SDTBr : IselSignature<[], ["other"]>;
defm "" : IselNodes<["br"], SDTBr, [SDNPHasChain]>;

def SDTBrcond : IselSignature<[], ["int", "other"]>;
defm "" : IselNodes<["brcond"], SDTBrcond, [SDNPHasChain]>;

def SDTBrCC : IselSignature<[], ["other", "any", "=1", "other"]>;
defm "" : IselRenamedNodes<[["brcc", "BR_CC"]], SDTBrCC, [SDNPHasChain]>;

def SDTBrind : IselSignature<[], ["ptr"]>;
defm "" : IselNodes<["brind"], SDTBrind, [SDNPHasChain]>;

def SDTNone : IselSignature<[], []>;
defm "" : IselNodes<["cleanupret"], SDTNone, [SDNPHasChain]>;

def SDTCatchret : IselSignature<[], ["other", "other"]>;
defm "" : IselNodes<["catchret"], SDTCatchret, [SDNPHasChain, SDNPSideEffect]>;
defm "" : IselNodes<["catchpad", "trap", "debugtrap"], SDTNone, [SDNPHasChain, SDNPSideEffect]>;
defm "" : IselNodes<["readcyclecounter"], SDTIntLeaf, [SDNPHasChain, SDNPSideEffect]>;

// Memory. Patterns mostly use the fragments built on these: load, store, ...

class IselRead<string opcode, SDTypeProfile profile>
    : SDNode<opcode, profile, [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
class IselWrite<string opcode, SDTypeProfile profile>
    : SDNode<opcode, profile, [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;
class IselUpdate<string opcode, SDTypeProfile profile>
    : SDNode<opcode, profile, [SDNPHasChain, SDNPMayStore, SDNPMayLoad, SDNPMemOperand]>;

def SDTLoad : IselSignature<["any"], ["ptr"]>;
def ld : IselRead<"ISD::LOAD", SDTLoad>;

def SDTMaskedLoad
    : IselSignature<["vector"], ["ptr", "ptr", "vector", "=0"], [SDTCisSameNumEltsAs<0, 3>]>;
def masked_ld : IselRead<"ISD::MLOAD", SDTMaskedLoad>;

def SDTStore : IselSignature<[], ["any", "ptr"]>;
def st : IselWrite<"ISD::STORE", SDTStore>;

def SDTIStore : IselSignature<["ptr"], ["any", "=0", "ptr"]>;
def ist : IselWrite<"ISD::STORE", SDTIStore>;  // also yields the updated address

def SDTMaskedStore
    : IselSignature<[], ["vector", "ptr", "ptr", "vector"], [SDTCisSameNumEltsAs<0, 3>]>;
def masked_st : IselWrite<"ISD::MSTORE", SDTMaskedStore>;

def SDTPrefetch : IselSignature<[], ["ptr", "int", "=1", "=1"]>;
def prefetch : IselUpdate<"ISD::PREFETCH", SDTPrefetch>;

def SDTAtomic2 : IselSignature<["int"], ["ptr", "=0"]>;
def atomic_swap : IselUpdate<"ISD::ATOMIC_SWAP", SDTAtomic2>;
def atomic_load_add : IselUpdate<"ISD::ATOMIC_LOAD_ADD", SDTAtomic2>;
def atomic_load_sub : IselUpdate<"ISD::ATOMIC_LOAD_SUB", SDTAtomic2>;
def atomic_load_and : IselUpdate<"ISD::ATOMIC_LOAD_AND", SDTAtomic2>;
def atomic_load_clr : IselUpdate<"ISD::ATOMIC_LOAD_CLR", SDTAtomic2>;
def atomic_load_or : IselUpdate<"ISD::ATOMIC_LOAD_OR", SDTAtomic2>;
def atomic_load_xor : IselUpdate<"ISD::ATOMIC_LOAD_XOR", SDTAtomic2>;
def atomic_load_nand : IselUpdate<"ISD::ATOMIC_LOAD_NAND", SDTAtomic2>;
def atomic_load_min : IselUpdate<"ISD::ATOMIC_LOAD_MIN", SDTAtomic2>;
def atomic_load_max : IselUpdate<"ISD::ATOMIC_LOAD_MAX", SDTAtomic2>;
def atomic_load_umin : IselUpdate<"ISD::ATOMIC_LOAD_UMIN", SDTAtomic2>;
def atomic_load_umax : IselUpdate<"ISD::ATOMIC_LOAD_UMAX", SDTAtomic2>;

def SDTFPAtomic2 : IselSignature<["float"], ["ptr", "=0"]>;
def atomic_load_fadd : IselUpdate<"ISD::ATOMIC_LOAD_FADD", SDTFPAtomic2>;
def atomic_load_fsub : IselUpdate<"ISD::ATOMIC_LOAD_FSUB", SDTFPAtomic2>;

def SDTAtomic3 : IselSignature<["int"], ["ptr", "=0", "=0"]>;
def atomic_cmp_swap : IselUpdate<"ISD::ATOMIC_CMP_SWAP", SDTAtomic3>;

def SDTAtomicFence : IselSignature<[], ["ptr", "=0"]>;
defm "" : IselNodes<["atomic_fence"], SDTAtomicFence, [SDNPHasChain, SDNPSideEffect]>;

// Vectors.

defm "" : IselNodes<["build_vector"], SDTypeProfile<1, -1, []>>;
defm "" : IselNodes<["scalar_to_vector"], SDTUnaryOp>;

def SDTVecExtract : IselSignature<["any"], ["any", "ptr"], [SDTCisEltOfVec<0, 1>]>;
defm "" : IselRenamedNodes<[["extractelt", "EXTRACT_VECTOR_ELT"]], SDTVecExtract>;

def SDTVecInsert : IselSignature<["any"], ["=0", "any", "ptr"], [SDTCisEltOfVec<2, 1>]>;
defm "" : IselRenamedNodes<[["insertelt", "INSERT_VECTOR_ELT"]], SDTVecInsert>;

def SDTSubVecExtract : IselSignature<["any"], ["any", "int"], [SDTCisSubVecOfVec<0, 1>]>;
defm "" : IselNodes<["extract_subvector"], SDTSubVecExtract>;

def SDTSubVecInsert : IselSignature<["any"], ["=0", "any", "int"], [SDTCisSubVecOfVec<2, 1>]>;
defm "" : IselNodes<["insert_subvector"], SDTSubVecInsert>;

def SDTVecShuffle : IselSignature<["any"], ["=0", "=0"]>;
defm "" : IselNodes<["vector_shuffle"], SDTVecShuffle>;
defm "" : IselNodes<
    ["concat_vectors"], IselSignature<["any"], ["any", "=1"], [SDTCisSubVecOfVec<1, 0>]>>;

def SDTVecReduce : IselSignature<["int"], ["vector"]>;
defm "" : IselNodes<
    ["vecreduce_add", "vecreduce_smin", "vecreduce_smax", "vecreduce_umin", "vecreduce_umax"],
    SDTVecReduce>;

// Looser forms, where the element may be wider than the vector's own.
defm "" : IselRenamedNodes<
    [["vector_extract", "EXTRACT_VECTOR_ELT"]], IselSignature<["any"], ["any", "ptr"]>>;
defm "" : IselRenamedNodes<
    [["vector_insert", "INSERT_VECTOR_ELT"]],
    IselSignature<["any"], ["=0", "any", "ptr"]>>;
defm "" : IselRenamedNodes<
    [["vector_extract_subvec", "EXTRACT_SUBVECTOR"]],
    IselSignature<["vector"], ["vector", "int"]>>;

// An intrinsic in a pattern becomes one of these, with its number as first operand.
defm "" : IselNodes<["intrinsic_void"], SDTypeProfile<0, -1, [SDTCisPtrTy<0>]>, [SDNPHasChain]>;
defm "" : IselNodes<["intrinsic_w_chain"], SDTypeProfile<1, -1, [SDTCisPtrTy<1>]>, [SDNPHasChain]>;
defm "" : IselNodes<["intrinsic_wo_chain"], SDTypeProfile<1, -1, [SDTCisPtrTy<1>]>>;
