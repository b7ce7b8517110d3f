; What llc makes of each of these functions is wrong, in the releases that docs/prove.md lists.
target triple = "nvptx64-nvidia-cuda"

define i1 @float_to_bit(float %x) {
  %bit = fptoui float %x to i1
  ret i1 %bit
}

define bfloat @bit_to_bfloat(i1 %bit) {
  %r = sitofp i1 %bit to bfloat
  ret bfloat %r
}

define <4 x i8> @signed_bytes(<4 x i8> %a, <4 x i8> %b) {
  %less = icmp slt <4 x i8> %a, %b
  %r = sext <4 x i1> %less to <4 x i8>
  ret <4 x i8> %r
}

define i1 @flushed_bfloats(bfloat %a, bfloat %b) "denormal-fp-math-f32"="preserve-sign" {
  %less = fcmp olt bfloat %a, %b
  ret i1 %less
}

define bfloat @flushed_sum(bfloat %a, bfloat %b) "denormal-fp-math-f32"="preserve-sign" {
  %sum = fadd bfloat %a, %b
  ret bfloat %sum
}
