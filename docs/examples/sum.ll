; *out = x[0] + ... + x[n - 1], for n > 0
define ptx_kernel void @sum(ptr addrspace(1) %out, ptr addrspace(1) %x, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi float [ 0.0, %entry ], [ %added, %loop ]
  %address = getelementptr float, ptr addrspace(1) %x, i32 %i
  %item = load float, ptr addrspace(1) %address
  %added = fadd float %total, %item
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  store float %added, ptr addrspace(1) %out
  ret void
}
