// Not LLVM's headers: only the few names that the made-up Pebble back end needs and that isel reads from a checkout.
namespace llvm {
namespace ISD {
enum NodeType { DELETED_NODE, EntryToken, TokenFactor, Register, Constant, TargetConstant, FrameIndex, TargetFrameIndex,
                CopyToReg, CopyFromReg, ADD, SUB, MUL, SDIV, UDIV, SHL, XOR, LOAD, FADD, STRICT_FADD,
                BUILTIN_OP_END };
enum MemIndexedMode { UNINDEXED };
enum LoadExtType { NON_EXTLOAD };
}
class TargetLowering : public TargetLoweringBase {};
}
