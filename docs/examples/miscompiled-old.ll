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

define i32 @rotate_word(i32 %x, i32 %n) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
  ret i32 %r
}

define i64 @wide_shift(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %wide = sext i32 %sum to i64
  %r = shl i64 %wide, 31
  ret i64 %r
}

define i1 @low_bytes(i32 %a, i32 %b) {
  %quotient = udiv i32 %a, %b
  %rest = urem i32 %b, %a
  %x = trunc i32 %quotient to i8
  %y = trunc i32 %rest to i8
  %r = icmp ugt i8 %x, %y
  ret i1 %r
}

declare i64 @llvm.fshl.i64(i64, i64, i64)
declare i32 @llvm.fshl.i32(i32, i32, i32)
