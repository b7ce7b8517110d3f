import pytest

from isel.machine.assembly import AssemblyPrinter
from isel.machine.instruction_set import InstructionSet
from isel.machine.model import MachineInstruction, VirtualRegister
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.table.description import Instruction, Operand
from tests.support.nvptx_runs import Run, cached_table

OUTPUT = Operand("d", "GPR", "GPR")
INPUTS = (Operand("a", "GPR", "GPR"), Operand("m", "MEM", "", "printMemory", (("GPR", "base"), ("i32imm", "offset"))))


def spelled(assembly, constraints="", count=1):
    reporter = Reporter()
    printer = AssemblyPrinter(InstructionSet(cached_table("toy")), Settings(), reporter)
    description = Instruction("OP", "Toy::OP", (OUTPUT,), INPUTS, assembly, constraints=constraints)
    result, first, base = (VirtualRegister(number, "i32", "GPR") for number in range(3))
    instruction = MachineInstruction("OP", (result,), (first, base, -4), description)
    return [
        line.text.strip() for _ in range(count) for line in printer.instruction_lines(instruction)
    ], reporter.messages


@pytest.mark.parametrize(
    ("assembly", "expected"),
    [
        ("op $d, ${a}x, ${offset}($base)", ["op %0, %1x, -4(%2)"]),
        ("op{l|} {$a, $d|$d, $a}", ["opl %1, %0"]),
        ("op {{$d, $a}} \\{$$1\\} a|b", ["op {%0, %1} {$1} a|b"]),
        ("{{\n\tmov {$d, x};\n}}", ["{", "mov {%0, x};", "}"]),
        ("op\\n${:comment} why", ["op", "# why"]),
    ],
)
def test_assembly_strings(assembly, expected):
    assert spelled(assembly) == (expected, [])


def test_a_tied_operand_is_copied_first():
    assert spelled("inc $a", "$a = $d")[0] == ["COPY %0, %1", "inc %0"]


@pytest.mark.parametrize("assembly", ["", "\t", "op $nothing"])
def test_without_a_spelling_machine_ir_is_shown_with_one_note(assembly):
    lines, (note,) = spelled(assembly, count=2)
    assert lines == ["%0:gpr = OP %1:gpr, %2:gpr, -4"] * 2
    assert "no assembly string" in note


def test_an_unknown_print_method_gets_a_note():
    lines, (note,) = spelled("op [$m]")
    assert lines == ["op [%2, -4]"]
    assert "printMemory" in note


def test_inline_assembly():
    groups = [(589834, "Register:i32 %0"), (-2147483639, "Register:i32 %1"), (13, "TargetConstant:i32<7>")]
    groups.append((196622, "FrameIndex:i64<0>"))
    operands = ", ".join(f"TargetConstant:i32<{word}>, {operand}" for word, operand in groups)
    run = Run(
        "t0: ch = EntryToken\n"
        "t1: ch,glue = inlineasm t0, TargetExternalSymbol:i64'add.u32 $0, $1, ${2:n};\nst.u32 $3, $$x${:uid};', "
        f"MDNode:ch<null>, TargetConstant:i32<0>, {operands}\n"
    )
    assert run.statements() == [
        "mov.u32 %r0, %r1;",
        "// begin inline asm",
        "add.u32 %r0, %r0, 7;",
        "st.u32 [%SP0], $x0;",
        "// end inline asm",
    ]
