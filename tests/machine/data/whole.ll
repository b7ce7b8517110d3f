@table = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define i32 @walk(i32 %n, ptr %out) !dbg !4 {
  %buffer = alloca [10 x i32], align 4
  br label %1
1:
  %i = phi i32 [ 0, %0 ], [ %next, %6 ]
  %slot = getelementptr [10 x i32], ptr %buffer, i32 0, i32 %i
  store volatile i32 %n, ptr %slot, !dbg !5
  switch i32 %i, label %6 [ i32 0, label %2  i32 1, label %3  i32 2, label %4  i32 3, label %5 ], !dbg !6
2:
  store i8 1, ptr %out
  br label %6
3:
  store i16 2, ptr %out
  br label %6
4:
  %item = load i32, ptr addrspace(1) @table, !range !9
  br label %6
5:
  call void asm sideeffect "membar.gl;", ""(), !srcloc !10
  br label %6
6:
  %step = phi i32 [ 1, %1 ], [ 1, %2 ], [ 1, %3 ], [ %item, %4 ], [ 2, %5 ]
  %next = add i32 %i, %step, !dbg !8
  %more = icmp slt i32 %next, %n
  br i1 %more, label %1, label %7
7:
  ret i32 %i
}

define double @close(double %x) {
  %a = fdiv double 1.0, %x
  %b = fdiv double 0x3FF0000000000001, %a
  %c = call double @llvm.fma.f64(double %b, double 0x3FF0000000000002, double 1.0)
  ret double %c
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "walk.cu", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIFile(filename: "my lib.h", directory: "/src")
!4 = distinct !DISubprogram(name: "walk", file: !1, line: 1, type: !11, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DILocation(line: 4, column: 9, scope: !4)
!6 = !DILocation(line: 5, column: 3, scope: !4)
!7 = distinct !DISubprogram(name: "advance", file: !3, line: 1, type: !11, unit: !0, spFlags: DISPFlagDefinition)
!8 = !DILocation(line: 2, column: 12, scope: !7, inlinedAt: !6)
!9 = !{i32 1, i32 5}
!10 = !{i64 77}
!11 = !DISubroutineType(types: !{})
