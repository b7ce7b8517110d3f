#include "Pebble.h"
using namespace llvm;

extern "C" void LLVMInitializePebbleTarget() { RegisterTargetMachine<PebbleTargetMachine> Only(pebble()); }

bool llvm::fitsImmediate(int64_t Value, unsigned Bits) { return isIntN(Bits, Value); }

PebbleSubtarget::PebbleSubtarget(const Triple &TT, StringRef CPU, StringRef FS)
    : PebbleGenSubtargetInfo(TT, CPU, CPU, FS), IsHosted(TT.isOSLinux()) {
  ParseSubtargetFeatures(CPU.empty() ? "large" : CPU, CPU, FS);
}

const PebbleSubtarget *PebbleTargetMachine::getSubtargetImpl(const Function &F) const {
  auto chosen = [&](StringRef Key, StringRef Otherwise) {
    return F.hasFnAttribute(Key) ? F.getFnAttribute(Key).getValueAsString() : Otherwise;
  };
  std::string CPU = chosen("target-cpu", TargetCPU), FS = chosen("target-features", TargetFS);
  auto &Slot = Made[CPU + FS];
  if (!Slot)
    Slot = std::make_unique<PebbleSubtarget>(TargetTriple, CPU, FS);
  return Slot.get();
}
