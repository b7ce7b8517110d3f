// What LLVM 22 adds to the declaration of intrinsics, and the NVVM intrinsics by family.

// These do not affect selection.
def IntrNoCallback : IntrinsicProperty;
def IntrNoCreateUndefOrPoison : IntrinsicProperty;
def IntrNoFree : IntrinsicProperty;
def IntrNoMerge : IntrinsicProperty;
def IntrNoSync : IntrinsicProperty;
def IntrStrictFP : IntrinsicProperty;

// The result is value 0, and the arguments follow it.
class AttrIndex<int index> {
  int Value = index;
}
def RetIndex : AttrIndex<0>;
class ArgIndex<int argument> : AttrIndex<!add(argument, 1)>;

// Properties of one value. An ImmArg reaches the table as `timm`.
class IselValueProperty<AttrIndex index> : IntrinsicProperty {
  int ArgNo = index.Value;
}
class ImmArg<AttrIndex index> : IselValueProperty<index>;
class NoAlias<AttrIndex index> : IselValueProperty<index>;
class NoCapture<AttrIndex index> : IselValueProperty<index>;
class NonNull<AttrIndex index> : IselValueProperty<index>;
class NoUndef<AttrIndex index> : IselValueProperty<index>;
class ReadNone<AttrIndex index> : IselValueProperty<index>;
class ReadOnly<AttrIndex index> : IselValueProperty<index>;
class Returned<AttrIndex index> : IselValueProperty<index>;
class WriteOnly<AttrIndex index> : IselValueProperty<index>;
class Range<AttrIndex index, int lower, int upper> : IselValueProperty<index> {
  int Lower = lower;
  int Upper = upper;  // the first value outside
}

class ClangBuiltin<string name> {
  string ClangBuiltinName = name;
}

// The attributes that it adds in LLVM do not affect selection.
class DefaultAttrsIntrinsic<list<LLVMType> results, list<LLVMType> parameters = [],
                            list<IntrinsicProperty> properties = [], string name = "",
                            list<SDNodeProperty> nodeProperties = []>
    : Intrinsic<results, parameters, properties, name, nodeProperties>;

def llvm_bfloat_ty : LLVMType<bf16>;
foreach type = [i128, v2bf16, v4bf16, v8bf16, v128i32] in
  def llvm_ # type # _ty : LLVMType<type>;
def llvm_anyptr_ty : IselOverloaded<pAny>;

// NVPTX's address spaces, by number: llvm_global_ptr_ty, ...
defvar IselSpaces = [?, "global", ?, "shared", "constant", "local", "tmem", "shared_cluster"];
foreach number = [1, 3, 4, 5, 6, 7] in {
  defvar space = IselSpaces[number];
  def llvm_ # space # _ptr_ty : LLVMQualPointerType<number>;
}

let TargetPrefix = "nvvm" in {
include "isel/llvm22/nvvm_core.td"
}
include "isel/llvm22/nvvm_declare.td"
include "isel/llvm22/nvvm_math.td"
include "isel/llvm22/nvvm_threads.td"
include "isel/llvm22/nvvm_memory.td"
include "isel/nvvm/image_intrinsics.td"
include "isel/llvm22/nvvm_matrices.td"
