#include "llvm/CodeGen/SelectionDAGISel.h"

namespace llvm {
namespace PebbleISD {
enum NodeType : unsigned { FIRST_NUMBER = ISD::BUILTIN_OP_END, TWICE };
}

bool fitsImmediate(int64_t Value, unsigned Bits = 8);

class PebbleLowering : public TargetLowering {};

class PebbleSubtarget : public PebbleGenSubtargetInfo {
  bool HasFuse = false;
  bool IsHosted;
  PebbleLowering Lowering;

public:
  PebbleSubtarget(const Triple &TT, StringRef CPU, StringRef FS);
  bool canFuse() const { return HasFuse && !IsHosted; }
  const PebbleLowering *getTargetLowering() const { return &Lowering; }
  const void *getInstrInfo() const { return nullptr; }
};

class PebbleTargetMachine : public LLVMTargetMachine {
  mutable StringMap<std::unique_ptr<PebbleSubtarget>> Made;

public:
  PebbleTargetMachine(const Target &T, const Triple &TT, StringRef CPU, StringRef FS, const TargetOptions &Options,
                      Optional<int> RM, Optional<int> CM, int Level, bool JIT)
      : LLVMTargetMachine(T, "e-p:32:32", TT, CPU, FS, Options, 0, 0, Level) {}
  const PebbleSubtarget *getSubtargetImpl(const Function &F) const;
};
}
