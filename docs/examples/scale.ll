; 1  __global__ void scale(const float *x, __nv_bfloat16 *by, float *y) {
; 2    float a = x[0], b = x[1];
; 3    float factor = *by;
; 4    y[0] = a * factor + b;
; 5  }
define ptx_kernel void @scale(ptr %x, ptr %by, ptr %y) !dbg !3 {
  %a = load float, ptr %x, align 4, !dbg !12
  %second = getelementptr inbounds float, ptr %x, i64 1, !dbg !12
  %b = load float, ptr %second, align 4, !dbg !12
  %narrow = load bfloat, ptr %by, align 2, !dbg !13
  %factor = fpext bfloat %narrow to float, !dbg !13
  %product = fmul float %a, %factor, !dbg !14
  %sum = fadd float %product, %b, !dbg !14
  store float %sum, ptr %y, align 4, !dbg !14
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "scale.cu", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "scale", file: !1, line: 1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!12 = !DILocation(line: 2, scope: !3)
!13 = !DILocation(line: 3, scope: !3)
!14 = !DILocation(line: 4, scope: !3)
