// The part of the vocabulary that is LLVM 10's alone.

def IselPrelude {
  int LLVM = 10;
}

defm fma : IselFloatOp<"FMA", SDTFPTernaryOp>;
defm "" : IselNodes<["fmad"], SDTFPTernaryOp>;

// An atomic store takes its address first, unlike `store`.
def SDTAtomicLoad : IselSignature<["int"], ["ptr"]>;
def SDTAtomicStore : IselSignature<[], ["ptr", "int"]>;
def atomic_load : IselRead<"ISD::ATOMIC_LOAD", SDTAtomicLoad>;
def atomic_store : IselWrite<"ISD::ATOMIC_STORE", SDTAtomicStore>;

// Atomics by width: atomic_swap_32, atomic_load_add_64_acquire, ...
foreach type = [i8, i16, i32, i64] in {
  foreach base = [atomic_swap, atomic_store, atomic_load_add, atomic_load_sub,
                  atomic_load_and, atomic_load_clr, atomic_load_or, atomic_load_xor,
                  atomic_load_nand, atomic_load_min, atomic_load_max, atomic_load_umin,
                  atomic_load_umax] in
    defm base # _ # type.Size : IselAtomic<base, type, (ops node:$ptr, node:$value)>;
  defm atomic_cmp_swap_ # type.Size
      : IselAtomic<atomic_cmp_swap, type, (ops node:$ptr, node:$expected, node:$value)>;
  let IsAtomic = 1, MemoryVT = type in
  def atomic_load_ # type.Size : IselLoad<atomic_load>;
}

// Properties of one argument of an intrinsic. An ImmArg reaches the table as `timm`.
class IselArgumentProperty<int index> : IntrinsicProperty {
  int ArgNo = index;
}
class ImmArg<int index> : IselArgumentProperty<index>;
class NoAlias<int index> : IselArgumentProperty<index>;
class NoCapture<int index> : IselArgumentProperty<index>;
class ReadNone<int index> : IselArgumentProperty<index>;
class ReadOnly<int index> : IselArgumentProperty<index>;
class Returned<int index> : IselArgumentProperty<index>;
class WriteOnly<int index> : IselArgumentProperty<index>;

class GCCBuiltin<string name> {
  string GCCBuiltinName = name;
}

include "isel/llvm10/reserved_opcodes.td"
include "isel/llvm10/nvvm.td"
