"""A kernel's IR from a few instructions. With `lines`, the first is at src/k.cu:1, and so on."""

LINES = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "src/k.cu", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
"""


def kernel(arguments, code, lines=False):
    body = [f"  {line}" for line in (*code.split("; "), "ret void")]
    if lines:
        body = [f"{line}, !dbg !DILocation(line: {number}, scope: !3)" for number, line in enumerate(body, 1)]
    head = f"define ptx_kernel void @k({arguments}){' !dbg !3' * lines} {{"
    return "\n".join([head, *body, "}", LINES * lines])
