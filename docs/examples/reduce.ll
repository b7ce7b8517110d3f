target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @reduce(ptr %out, i32 %x) {
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  %old = call i32 asm sideeffect "ld.global.L1::evict_last.b32 $0, [$1];", "=r,l"(ptr %out)
  %new = add i32 %old, %sum
  store i32 %new, ptr %out
  ret void
}

declare i32 @llvm.nvvm.redux.sync.add(i32, i32)
