; What llc makes of each of these functions is wrong, in the releases that docs/prove.md lists.
target triple = "nvptx64-nvidia-cuda"

define i64 @rotate(i64 %x, i64 %n) {
  %r = call i64 @llvm.fshl.i64(i64 %x, i64 %x, i64 %n)
  ret i64 %r
}

define float @bit_to_float(i1 %bit) {
  %r = sitofp i1 %bit to float
  ret float %r
}

declare i64 @llvm.fshl.i64(i64, i64, i64)
