// Machine value types.

// `value` is the type's number in LLVM 10.
class ValueType<int size, int value> {
  string Namespace = "MVT";
  int Size = size;
  int Value = value;
}

class PtrValueType<ValueType scalar, int space> : ValueType<scalar.Size, scalar.Value> {
  int AddrSpace = space;
}

// The number of `item`, when `items` are numbered from `first` in order of size.
class IselNumber<int first, list<int> items, int item> {
  int Value = !foldl(first, items, number, other, !add(number, !lt(other, item)));
}

multiclass IselScalars<int first, list<int> widths> {
  foreach width = widths in
    def NAME # width : ValueType<width, IselNumber<first, widths, width>.Value>;
}

defm i : IselScalars<2, [1, 8, 16, 32, 64, 128]>;
defm f : IselScalars<8, [16, 32, 64, 80, 128]>;
defm ppcf : IselScalars<13, [128]>;

// Vectors of one element type, numbered from `first` in order of length.
multiclass IselVectors<ValueType element, int first, list<int> lengths> {
  foreach n = lengths in
    def "" # NAME # n # element : ValueType<
        !mul(n, element.Size), IselNumber<first, lengths, n>.Value>;
}

defm v : IselVectors<i1, 14, [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024]>;
defm v : IselVectors<i8, 25, [1, 2, 4, 8, 16, 32, 64, 128, 256]>;
defm v : IselVectors<i16, 34, [1, 2, 3, 4, 8, 16, 32, 64, 128]>;
defm v : IselVectors<i32, 43, [1, 2, 3, 4, 5, 8, 16, 32, 64, 128, 256, 512, 1024, 2048]>;
defm v : IselVectors<i64, 57, [1, 2, 4, 8, 16, 32]>;
defm v : IselVectors<i128, 63, [1]>;
defm v : IselVectors<f16, 64, [2, 3, 4, 8, 16, 32]>;
defm v : IselVectors<f32, 70, [1, 2, 3, 4, 5, 8, 16, 32, 64, 128, 256, 512, 1024, 2048]>;
defm v : IselVectors<f64, 84, [1, 2, 4, 8]>;

// Scalable vectors: the size is that of the shortest.
defm nxv : IselVectors<i1, 88, [1, 2, 4, 8, 16, 32]>;
defm nxv : IselVectors<i8, 94, [1, 2, 4, 8, 16, 32]>;
defm nxv : IselVectors<i16, 100, [1, 2, 4, 8, 16, 32]>;
defm nxv : IselVectors<i32, 106, [1, 2, 4, 8, 16, 32]>;
defm nxv : IselVectors<i64, 112, [1, 2, 4, 8, 16, 32]>;
defm nxv : IselVectors<f16, 118, [2, 4, 8]>;
defm nxv : IselVectors<f32, 121, [1, 2, 4, 8, 16]>;
defm nxv : IselVectors<f64, 126, [1, 2, 4, 8]>;

// Registers whose contents have no type of the above.
def untyped : ValueType<8, 133>;
def x86mmx : ValueType<64, 130>;

class IselSizeless<int value> : ValueType<0, value>;

// What is no data.
def OtherVT : IselSizeless<1>;  // chains, blocks, condition codes
def FlagVT : IselSizeless<131>;  // glue
def MetadataVT : IselSizeless<249>;
def exnref : IselSizeless<134>;
def isVoid : IselSizeless<132>;
def token : IselSizeless<248>;

// Stand-ins for the target's pointer type, and for "any type of this kind".
def iPTR : IselSizeless<254>;
def Any : IselSizeless<255>;
def iAny : IselSizeless<253>;
def fAny : IselSizeless<252>;
def vAny : IselSizeless<251>;
def iPTRAny : IselSizeless<250>;
