import html
import json
import textwrap
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isel.dag.dump.printer import format_node
from isel.session.request import Request
from isel.tools.explain.build import build_of
from isel.tools.explain.paste.find import MAX_FAILURES, scan

ERROR = """\
LLVM ERROR: Cannot select: t9: i32,ch = AtomicLoadAdd<(load store monotonic (s32) on %ir.sum, addrspace 5)> t0, t7, t8
  t7: i64 = add nuw t2, Constant:i64<1024>
    t2: i64,ch = CopyFromReg t0, Register:i64 %0
  t8: i32 = zero_extend t4
    t4: i16,ch = CopyFromReg t0, Register:i16 %1
In function: count
"""
LINES = ERROR.splitlines()


def failures_in(text):
    return scan([text], "paste").failures


def nodes_in(text):
    (failure,) = failures_in(text)
    nodes = (node for node in failure.tree.dag().nodes if node.operands)
    return sorted(format_node(node).removesuffix(f", {node.source}") for node in nodes)


def each_line(spell):
    return "".join(spell(number, line) + "\n" for number, line in enumerate(LINES))


def hard_wrapped(text, width):
    pieces = (line[start : start + width] for line in text.splitlines() for start in range(0, len(line), width))
    return "".join(piece.rstrip() + "\n" for piece in pieces)


def with_locations(place):
    return each_line(lambda _, line: f"{line}, {place}" if " = " in line else line)


NOISE = {
    "quoted": each_line(lambda _, line: f"> {line}"),
    "tagged": each_line(lambda _, line: f"[PTX] {line}"),
    "changing time stamps": each_line(lambda number, line: f"2024-03-0{number}T10:1{number}:07.123Z {line}"),
    "build clock": each_line(lambda number, line: f"194:35.{number:02} {line}"),
    "literal newlines": json.dumps({"stderr": ERROR}),
    "a Python bytes literal": repr(ERROR.encode()),
    "newlines lost": " ".join(ERROR.split()),
    "root on the next line": ERROR.replace("select: ", "select:\n"),
    "root on the next line, quoted": ERROR.replace("select: ", "select:\n").replace("\n", "\n> "),
    "rustc": "rustc-" + ERROR,
    "clang": ERROR.replace("LLVM ERROR:", "fatal error: error in backend:"),
    "twice": ERROR + "make: *** [all] Error 1\n" + ERROR,
    "repeated in a title": f"# Crash: {LINES[0]}\n\nI get\n```\n{ERROR}```\n",
    "quoted in a title": f"# `{LINES[0]}` with -O2\n\n{ERROR}",
    "PTX header": ".version 6.3\n.target sm_75\n.address_size 64\n" + ERROR,
    "thread dump": ERROR + 'Fatal Python error: Aborted\n\nThread 0x00007f3 (most recent call first):\n  File "a.py"\n',
    "divergence marks": ERROR.replace("zero_extend ", "zero_extend # D:1 ").replace("5)> ", "5)> # D:1 "),
    "order marks": ERROR.replace("zero_extend ", "zero_extend [ORD=8] [ID=44] "),
    "order marks after the operands": each_line(lambda _, line: line + " [ORD=8] [ID=44]" * (" = " in line)),
    "Windows paths": with_locations(r"C:\Users\nina\new project\kernel.jl:12 @[ C:\temp\main.jl:3 ]"),
    "nested locations": with_locations("/src/a.jl:45 @[ /src/b.jl:166 @[ REPL[11]:2 ] ]"),
    "colours": ERROR.replace("LLVM ERROR:", "\x1b[1;31mLLVM ERROR:\x1b[0m").replace("t7", "\x1b[0;32mt7\x1b[0m"),
    "spelled-out colours": ERROR.replace("t7", "^[[0;32mt7^[[0m"),
    "HTML": html.escape(ERROR).replace("  ", "&nbsp; "),
    "double-spaced": ERROR.replace("\n", "\n\n"),
    "wrapped at spaces": each_line(lambda _, line: textwrap.fill(line, 72)),
    "wrapped and quoted": textwrap.indent(hard_wrapped(ERROR, 70), "> "),
    "shortened by hand": ERROR.replace("In function: count", "      ...\n"),
    "no last line": ERROR.replace("In function: count", "error: could not compile `kernels`"),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_changes_nothing(kind):
    assert nodes_in(NOISE[kind]) == nodes_in(ERROR)
    assert len(nodes_in(ERROR)) == 5


@pytest.mark.parametrize("width", range(44, 120))
def test_a_line_wrapped_anywhere(width):
    assert nodes_in(hard_wrapped(ERROR, width)) == nodes_in(ERROR)


def test_a_cut_loses_nodes_but_invents_none():
    for length, failure in ((end, each) for end in range(len(ERROR)) for each in failures_in(ERROR[:end])):
        if length > len(LINES[0]):
            assert not failure.tree.is_root_cut
            assert format_node(failure.tree.dag().root) == LINES[0].partition("select: ")[2]
        elif length > ERROR.index("<("):
            assert failure.operation == "AtomicLoadAdd"


def test_a_cut_root_is_marked():
    (failure,) = failures_in(ERROR[: ERROR.index("space 5")])
    assert (failure.operation, failure.tree.is_root_cut) == ("AtomicLoadAdd", True)


def test_inline_assembly_over_several_lines():
    text = "Cannot select: t3: bf16 = bitcast t2\n t2: i16,ch = CopyFromReg t1, Register:i16 %9\n"
    text += "  t1: ch,glue = inlineasm t0, TargetExternalSymbol:i64'ld.b16 {$0}, [$1];\n   @!$4 mov.u32"
    assert [line.partition(":")[0] for line in nodes_in(text)] == ["t2", "t3"]


@pytest.mark.parametrize(
    "line",
    [
        "t4: i16,ch = AtomicSwap<Volatile LDST1[%flag(addrspace=3)](align=2)> t0, t1, t2",
        "0x1f0: i16,ch = AtomicSwap 0x100, 0x110, 0x120<Volatile LDST1[%flag(addrspace=3)](align=2)> [ORD=2] [ID=9]",
    ],
)
def test_the_memory_operands_of_old_versions(line):
    (failure,) = failures_in(f"Cannot select: {line}\n")
    root = failure.tree.dag().root
    assert (root.memory.bits, root.memory.address_space, root.memory.align, len(root.operands)) == (8, 3, 2, 3)
    assert build_of(failure, Request()).versions[-1] == 6


@pytest.mark.parametrize(
    ("text", "operation"),
    [
        ("Cannot select: intrinsic %llvm.nvvm.barrier.sync\n", "llvm.nvvm.barrier.sync"),
        ("It says 'Cannot select: intrinsic %llvm.nvvm.barrier.sync'. Why?", "llvm.nvvm.barrier.sync"),
        ("Cannot select: intrinsic %llvm.nvvm.shfl.sy\nnc.bfly.i32\nPLEASE", "llvm.nvvm.shfl.sync.bfly.i32"),
        ("Cannot select: intrinsic %llvm.nvvm.fns\nsetup.py\n", "llvm.nvvm.fns"),
        ("Cannot select: intrinsic %llvm.nvvm.fns\nAborted\n", "llvm.nvvm.fns"),
        ("Cannot\nselect: intrinsic\n%llvm.nvvm.fns\n", "llvm.nvvm.fns"),
        ("Cannot select: unknown intrinsic #77\n", "#77"),
        (
            "Cannot select: 0x1a: f32,ch = <<Unknown DAG Node>><(load store acquire 4 on %ir.p)> 0x1b\n",
            "<<Unknown DAG Node>>",
        ),
        ("Cannot select: 0x1a: v4f32 = X86ISD::SHUFP 0x1b, 0x1c\n", "X86ISD::SHUFP"),
        ("LLVM ERROR: cannot select: %2:gpr(p0) = G_GLOBAL_VALUE @g (in function: f)\n", "G_GLOBAL_VALUE"),
    ],
)
def test_the_operation(text, operation):
    assert [failure.operation for failure in failures_in(text)] == [operation]


def test_a_mention_in_prose_is_no_failure():
    found = scan(["Title\nI got a Cannot select error, and I cannot select the text.\n"], "paste")
    assert (found.failures, found.bare_mention) == ([], 2)


@pytest.mark.parametrize(
    ("around", "target", "cpu", "features", "version"),
    [
        ("llc-17 -march=nvptx64 -mcpu sm_61 -mattr=+ptx63 k.ll", "NVPTX", "sm_61", "+ptx63", 17),
        ("clang++ -mllvm --x86-asm-syntax=intel --target=nvptx64-nvidia-cuda -march=sm_70", "NVPTX", "sm_70", "", None),
        (
            'clang-15 "-cc1" "-triple" "nvptx64-nvidia-cuda" "-aux-triple" "x86_64-pc-linux-gnu" "-aux-target-cpu" '
            '"x86-64" "-target-cpu" "sm_52" "-target-feature" "+ptx75"',
            *("NVPTX", "sm_52", "+ptx75", 15),
        ),
        (".version 6.3\n.target sm_75", "NVPTX", "sm_75", "+ptx63", None),
        ("rustc -C target-cpu=sm_86 --target nvptx64-nvidia-cuda\nLLVM version: 19.1.7", "NVPTX", "sm_86", "", 19),
        ("LLVM: libLLVM-15.0.7 (ORCJIT, znver3)\n  0: RTX (sm_89, 23.1 GiB / 24 GiB)", "NVPTX", "sm_89", "", 15),
        ("nvptx, on a GeForce RTX 5070 Ti", "NVPTX", "sm_120", "", None),
        ("CUDA on our H100, and -mcpu=sm_80", "NVPTX", "sm_80", "", None),
        ("CUDA on SM103, in /src/llvm-project-20.1.2.src", "NVPTX", "sm_103", "", 20),
        ("CUDA on a Quadro RTX 5000, with 0xA100 and /data/A100/", "NVPTX", "", "", None),
        ("On my H100: llc -march=nvptx64 k_sm_90.ll", "NVPTX", "", "", None),
        ("[929cbde3] LLVM v14.1.0\nApple clang version 15.0.0\nCUDA 12.1", "NVPTX", "", "", None),
        ("llc -mtriple=riscv64 -mcpu=sifive-u74 -mattr=+m,+a -mattr=-c", "RISCV", "sifive-u74", "+m,+a,-c", None),
        ("Running pass 'RISC-V DAG->DAG Pattern Instruction Selection'", "RISCV", "", "", None),
        ("#8 (anonymous namespace)::PPCDAGToDAGISel::Select(llvm::SDNode*) libLLVM.so.18.1", "PowerPC", "", "", 18),
        ("clang version 9.0.1", "", "", "", None),  # the tree's syntax is newer, so that is another tool
    ],
)
def test_what_the_surroundings_say(around, target, cpu, features, version):
    for text in (f"{around}\n{ERROR}", f"{ERROR}{around}\n"):
        found = build_of(failures_in(text)[0], Request())
        assert (found.target, found.settings.cpu, found.settings.features) == (target, cpu, features)
        assert (found.versions[0] if len(found.versions) == 1 else None) == version


def test_each_failure_gets_its_own_command_line():
    text = "".join(
        f"Cannot select: intrinsic %llvm.nvvm.{name}\n0. Program arguments: llc -mcpu={cpu}\n"
        for name, cpu in (("fns", "sm_35"), ("nanosleep", "sm_60"))
    )
    assert [build_of(failure, Request()).settings.cpu for failure in failures_in(text)] == ["sm_35", "sm_60"]


def test_a_long_log_is_scanned_in_constant_memory():
    filler = "[12/99] Building CXX object Path.cpp.o\n" * 1600

    def peak(chunk_count):
        tracemalloc.start()
        found = scan((filler + ERROR * (index % 10 == 9) for index in range(chunk_count)), "log")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert [(failure.location.line, failure.occurrences) for failure in found.failures] == [
            (16001, chunk_count // 10)
        ]
        return size

    assert peak(400) < 1.2 * peak(40)


def test_only_so_many_kinds_are_kept():
    found = scan([f"Cannot select: intrinsic %llvm.x.n{number}\n" for number in range(MAX_FAILURES + 5)], "log")
    assert (len(found.failures), found.uncounted) == (MAX_FAILURES, 5)


@settings(max_examples=150)
@given(
    st.integers(0, len(ERROR)), st.integers(0, 12), st.sampled_from(["", "\n", "<", ")", "'", "t9", ", ", " = ", "\\n"])
)
def test_damage_leaves_a_readable_tree_or_none(start, length, junk):
    for failure in failures_in(ERROR[:start] + junk + ERROR[start + length :]):
        assert not failure.tree.text or failure.tree.dag().root.name == failure.operation


@pytest.mark.parametrize("width", range(28, 110, 3))
def test_wrapping_keeps_the_root_of_an_old_llvm(width):
    line = "LLVM ERROR: Cannot select: 0x55d0c0de: i16,ch = AtomicSwap<Volatile LDST1[%p(addrspace=3)]> t0, t11, t2"
    error = f"{line}\n  t2: i16 = abs t1\nIn function: f\n"
    assert nodes_in(hard_wrapped(error, width)) == nodes_in(error)
    assert nodes_in(error.replace(line, textwrap.fill(line, width))) == nodes_in(error)
