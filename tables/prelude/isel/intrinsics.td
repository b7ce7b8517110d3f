// How intrinsics are declared. The record int_a_b_c is the intrinsic llvm.a.b.c.

class IntrinsicProperty;

// Memory effects. With none of these, an intrinsic may read and write anything,
// and so has a chain.
def IntrNoMem : IntrinsicProperty;
def IntrReadMem : IntrinsicProperty;
def IntrWriteMem : IntrinsicProperty;
def IntrArgMemOnly : IntrinsicProperty;
def IntrInaccessibleMemOnly : IntrinsicProperty;
def IntrInaccessibleMemOrArgMemOnly : IntrinsicProperty;
def IntrHasSideEffects : IntrinsicProperty;

// Patterns also match with the first two arguments swapped.
def Commutative : IntrinsicProperty;

// These do not affect selection.
def IntrCold : IntrinsicProperty;
def IntrConvergent : IntrinsicProperty;
def IntrNoDuplicate : IntrinsicProperty;
def IntrNoReturn : IntrinsicProperty;
def IntrSpeculatable : IntrinsicProperty;
def IntrWillReturn : IntrinsicProperty;
def Throws : IntrinsicProperty;

class LLVMType<ValueType type> {
  ValueType VT = type;
  int isAny = 0;
}

// The same type as the intrinsic's overloaded type `number`, or one derived from it.
class LLVMMatchType<int number> : LLVMType<OtherVT> {
  int Number = number;
}
class LLVMExtendedType<int number> : LLVMMatchType<number>;
class LLVMTruncatedType<int number> : LLVMMatchType<number>;
class LLVMVectorElementType<int number> : LLVMMatchType<number>;

foreach type = [i1, i8, i16, i32, i64, f80, f128, ppcf128, token,
                v2i1, v4i1, v8i1, v16i1, v32i1, v64i1,
                v1i8, v2i8, v4i8, v8i8, v16i8, v32i8, v64i8,
                v1i16, v2i16, v4i16, v8i16, v16i16, v32i16,
                v1i32, v2i32, v4i32, v8i32, v16i32, v32i32, v64i32,
                v1i64, v2i64, v4i64, v8i64, v16i64, v1i128,
                v2f16, v4f16, v8f16, v1f32, v2f32, v4f32, v8f32, v16f32, v32f32,
                v1f64, v2f64, v4f64, v8f64] in
  def llvm_ # type # _ty : LLVMType<type>;

def llvm_half_ty : LLVMType<f16>;
def llvm_float_ty : LLVMType<f32>;
def llvm_double_ty : LLVMType<f64>;
def llvm_void_ty : LLVMType<isVoid>;
def llvm_vararg_ty : LLVMType<isVoid>;
def llvm_metadata_ty : LLVMType<MetadataVT>;

#ifdef ISEL_LLVM22
// Pointers have an address space and no pointee.
class LLVMQualPointerType<int space> : LLVMType<iPTR> {
  int AddrSpace = space;
}
def llvm_ptr_ty : LLVMQualPointerType<0>;
#else
class LLVMQualPointerType<LLVMType pointee, int space> : LLVMType<iPTR> {
  LLVMType ElTy = pointee;
  int AddrSpace = space;
}
class LLVMPointerType<LLVMType pointee> : LLVMQualPointerType<pointee, 0>;

let isAny = 1 in
class LLVMAnyPointerType<LLVMType pointee> : LLVMType<iPTRAny> {
  LLVMType ElTy = pointee;
}
def llvm_ptr_ty : LLVMPointerType<llvm_i8_ty>;
def llvm_anyptr_ty : LLVMAnyPointerType<llvm_i8_ty>;
#endif

// Each call chooses a type of the kind.
class IselOverloaded<ValueType kind> : LLVMType<kind> {
  let isAny = 1;
}
def llvm_anyint_ty : IselOverloaded<iAny>;
def llvm_anyfloat_ty : IselOverloaded<fAny>;
def llvm_anyvector_ty : IselOverloaded<vAny>;
def llvm_any_ty : IselOverloaded<Any>;

// `name` is needed only where the record's name does not give it: for an underscore.
class Intrinsic<list<LLVMType> results, list<LLVMType> parameters = [],
                list<IntrinsicProperty> properties = [], string name = "",
                list<SDNodeProperty> nodeProperties = []> : SDPatternOperator {
  string LLVMName = name;
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = parameters;
  list<IntrinsicProperty> IntrProperties = properties;
  bit isTarget = 0;
  let Properties = nodeProperties;
}
