// The part of the vocabulary that is LLVM 22's alone.

def IselPrelude {
  int LLVM = 22;
}

// From LLVM 22 on, a target says which registers its pseudo-instructions take for pointers.
// That matters only after selection.
multiclass RemapAllTargetPseudoPointerOperands<RegisterClass pointers> {
  def { RegisterClass Pointers = pointers; }
}

include "isel/llvm22/types.td"
include "isel/llvm22/nodes.td"
include "isel/llvm22/fragments.td"
include "isel/llvm22/intrinsics.td"
