// Types that LLVM 10 lacks. Their numbers only put them in order, after LLVM 10's.

def bf16 : ValueType<16, 135>;
defm v : IselVectors<bf16, 136, [2, 3, 4, 8, 16, 32, 64, 128]>;
defm nxv : IselVectors<bf16, 144, [1, 2, 4, 8, 16, 32]>;
defm v : IselVectors<f16, 150, [1, 64, 128]>;
defm v : IselVectors<i64, 153, [3, 64, 128, 256]>;
defm v : IselVectors<f64, 157, [3, 16, 32, 64, 128, 256]>;
defm i : IselScalars<163, [2, 4, 256, 512]>;

// A pointer in any address space.
def pAny : IselSizeless<iPTRAny.Value>;
