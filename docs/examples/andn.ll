target triple = "riscv64"

define i64 @clear(i64 %a, i64 %mask) {
  %keep = xor i64 %mask, -1
  %kept = and i64 %a, %keep
  %sum = add i64 %kept, 123456
  ret i64 %sum
}
