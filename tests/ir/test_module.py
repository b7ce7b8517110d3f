import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.ir.layout import NaturalLayout
from isel.ir.module import IrModule, read_ir
from isel.ir.syntax import Address
from isel.support.diagnostics import IselError
from isel.targets.nvptx.annotations import is_kernel

MODULE = """\
target triple = "nvptx-nvidia-cuda"
%"class.a b" = type <{ i8, %inner }>
%inner = type { i16, [3 x double], <3 x float>, ptr addrspace(3) }
@table.1 = internal addrspace(4) constant [2 x i32] [i32 -1, i32 2], section "s", align 16
@name = global [3 x i8] c"a\\0A\\00"
@link = global ptr getelementptr inbounds (i32, ptr addrspacecast (ptr addrspace(4) @table.1 to ptr), i64 1)
@outside = external global i64, align 4
declare void @first(i32, ...) nounwind
define internal zeroext i8 @"odd name"(%inner* byval align 8 %s,
    ptr noalias readonly captures(none) %p, ptr byval(%inner), i32 (i8)* %f) #0 "own"="1" {
entry:                                     ; a } in a comment, and 2.5
  %slot = alloca [4 x i32], i32 2, align 32
  %a = getelementptr inbounds nuw i8, ptr %p, i64 4
  br label %loop
loop:
  %b = phi ptr [ %a, %entry ], [ %c, %loop ]
  %c = select i1 true, ptr %b, ptr getelementptr (i8, ptr @name, i64 1)
  %x = load volatile float, ptr %c
  %y = fadd float %x, -1.500000e+00
  br label %loop
}
define void @kernel() { ret void }
attributes #0 = { noinline memory(read, argmem: none) "unsafe-fp-math"="true" }
!nvvm.annotations = !{!0}
!0 = distinct !{ptr @kernel, !"kernel", i32 1, !"maxntidx", i32 64}
"""


def test_functions():
    module = IrModule(MODULE)
    function = module.function("odd name")
    assert (module.triple, module.function_names) == ("nvptx-nvidia-cuda", ["first", "odd name", "kernel"])
    assert (function.linkage, function.result.bits, is_kernel(function)) == ("internal", 8, False)
    assert function.attributes == {"noinline": "", "memory": "read, argmem: none", "unsafe-fp-math": "true", "own": "1"}
    assert [argument.name for argument in function.arguments] == ["s", "p", "0", "f"]
    assert [argument.by_value and argument.by_value.name for argument in function.arguments] == ["inner", None] * 2
    assert (module.function("first").is_variadic, module.function("first").attributes) == (True, {"nounwind": ""})
    assert is_kernel(module.function("kernel"))
    assert module.annotations("nvvm.annotations")["kernel"]["maxntidx"] == [64]
    assert module.function("absent") is None


def test_body():
    body = IrModule(MODULE).function("odd name").body
    assert (body.block_count, body.floats, body.globals) == (2, {0xBFF8 << 48}, {"@name"})
    assert body.loads == [("%c", 0, "loop")]
    assert [(alloca.name, alloca.length, alloca.alignment) for alloca in body.allocas] == [("%slot", 2, 32)]
    assert body.derived_from("%p".__eq__) == {"%p", "%a", "%b", "%c"}
    assert body.derived_from("@name".__eq__) == {"@name", "%b", "%c"}
    assert body.steps_back("%a", 5) == ("%p", 1)


def test_variables():
    module = IrModule(MODULE)
    table = module.variable("table_$_1")
    assert (table.is_constant, table.address_space, table.initializer, table.alignment) == (True, 4, [-1, 2], 16)
    assert module.variable("name").initializer == b"a\n\0"
    link = module.variable("link").initializer
    assert link._replace(steps=()) == Address("table.1", 0)
    assert NaturalLayout(module, lambda space: 64).offset(*link.steps[0]) == 4
    assert (module.variable("outside").is_definition, module.variable("outside").alignment) == (False, 4)


def test_layout():
    module = IrModule(MODULE + '@packed = external global %"class.a b"\n')
    layout = NaturalLayout(module, lambda space: 32 if space else 64)
    assert layout.extent(module.function("odd name").arguments[0].by_value) == (64, 16, (0, 8, 32, 48))
    assert layout.extent(module.variable("packed").type) == (65, 1, (0, 1))


def test_files_as_people_save_them(tmp_path):
    path = tmp_path / "k.ll"
    path.write_text(MODULE, encoding="utf-16", newline="\r\n")
    assert is_kernel(read_ir(path).function("kernel"))
    path.write_text("int main() {}\n")
    with pytest.raises(IselError, match="not LLVM IR"):
        read_ir(path)


def read_everything(text):
    module = IrModule(text, "k.ll")
    layout = NaturalLayout(module, lambda space: 64)
    found = [module.annotations("nvvm.annotations")]
    for function in map(module.function, module.function_names):
        body = function.body
        found += [body.floats, body.loads, body.allocas, body.derived_from(bool)]
        found += [layout.extent(argument.by_value or argument.type) for argument in function.arguments]
    return found + [
        (layout.extent(each.type), each.initializer) for each in map(module.variable, module.variable_names)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ndefine void @f(i32 %a", r"k\.ll:2:22: error: expected ','"),
        ("define void @f() {\n ret void", r"k\.ll:1:18: error: the function's body has no end"),
        ("@g = global " + "[1 x " * 5000, "nests deeper than the limit"),
        ("%t = type { %t }\n@g = external global %t", "contains itself"),
        ("@g = global i64 xor (i64 ptrtoint (ptr @g to i64), i64 2)", "uses 'xor'"),
    ],
)
def test_faults(text, message):
    with pytest.raises(IselError, match=message):
        read_everything(text)


@given(
    st.integers(0, len(MODULE)), st.integers(0, 30), st.sampled_from(["", '"', "{", "(", "<", "%", "9" * 30, "\n", "@"])
)
def test_damaged_ir_is_read_or_is_an_error_in_the_file(start, length, junk):
    try:
        assert read_everything(MODULE[:start] + junk + MODULE[start + length :])
    except IselError as error:
        assert error.location.file == "k.ll"
