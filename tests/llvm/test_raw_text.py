"""LLVM prints names and inline assembly as they are. Whatever they hold, they come out of the reader unchanged."""

import os
import re

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

import isel
from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import dags_in, parse_dags
from isel.llvm.run import STEPS, Codegen

SYNTAX = [
    *"'\"`<>()[]{},:;=#%@&\\ \t\n\u00e9\u4e16",
    *(
        "t1",
        "t1: ",
        "\nt2: ",
        "\n\n",
        "', ",
        "'\n",
        " 0x1f",
        "->",
        ", MDNode:",
        "', MDNode:ch",
        " # D:1",
        " [TF=1]",
        "//",
    ),
    *(
        "i32 = add t1, t2",
        "BasicBlock:ch<",
        "ExternalSymbol:i64'",
        " = inlineasm ",
        "<0x12>",
        ", a.cu:1:2",
        "%bb.1",
        "@[",
    ),
    *("Initial selection DAG: ", "SelectionDAG has 3 nodes:", "selection ends", "selection on root node: ", "=== "),
    *(
        "\nerror: ",
        "LLVM ERROR: ",
        "Cannot select: ",
        "llc: ",
        "# End machine code for function ",
        "DbgVal(",
        "> ",
        "```",
    ),
]
TEXTS = st.lists(st.sampled_from(SYNTAX) | st.text("abx1_.", min_size=1, max_size=3), min_size=1, max_size=6).map(
    "".join
)
CASES = st.lists(st.tuples(TEXTS, TEXTS, TEXTS), min_size=25, max_size=25)
EACH_ALONE = [(text, text, text) for text in SYNTAX]
# Each example is a run of LLVM, so shrinking one would take minutes.
FEW = settings(max_examples=int(os.environ.get("ISEL_EXAMPLES", "3")), phases=(Phase.explicit, Phase.generate))

FUNCTION = """define {linkage} void @{function}(i1 %c, ptr %{value}) {{
  br i1 %c, label %first, label %{block}
first:
  store volatile i32 1, ptr %{value}
  br label %{block}
{block}:
  {call}
  store volatile i32 2, ptr %{value}
  ret void
}}
"""


def quoted(text):
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:02X}" for b in text.encode()) + '"'


def module(cases, has_assembly):
    """A GPU takes any assembly and few names of functions, and with a CPU it is the other way round."""
    return "".join(
        FUNCTION.format(
            linkage="",
            function=f"f{index}" if has_assembly else quoted(f"{index}f{third}"),
            block=quoted(f"{block}"),
            value=quoted(f"v{value}{block}"),
            call=f'call void asm sideeffect {quoted(third)}, ""()' if has_assembly else "",
        )
        for index, (block, value, third) in enumerate(cases)
    )


def log_of(llvm, text, triple):
    done = llvm.call(llvm.arguments(Codegen(triple), STEPS), text.encode())
    log = done.stderr.decode()
    assert done.returncode == 0, log[-2000:]
    return log


def in_chunks(text, lines_in_each):
    lines = [line + "\n" for line in text.split("\n")]
    return ["".join(lines[start : start + lines_in_each]) for start in range(0, len(lines), lines_in_each)]


def assembly_in(dags):
    return [node.operands[1].node.value.name for dag in dags for node in dag.nodes if node.opcode == "ISD::INLINEASM"]


def branch_targets(dag):
    return {node.value for node in dag.nodes if node.opcode == "ISD::BasicBlock"}


@FEW
@given(CASES, st.integers(5, 300), st.sampled_from(["", "", "[12:03:04] "]))
@example(EACH_ALONE, 7, "")
def test_any_assembly_and_block_name_in_a_log(llvm, cases, lines_in_chunk, prefix):
    log = log_of(llvm, module(cases, has_assembly=True), "nvptx64-nvidia-cuda")
    log = "".join(f"{prefix}{line}\n" for line in log.split("\n"))
    dags = list(dags_in(in_chunks(log, lines_in_chunk), "log"))
    assert [dag.function for dag in dags[::3]] == [f"f{index}" for index in range(len(cases))]
    assert assembly_in(dags) == [assembly for _, _, assembly in cases]
    assert [branch_targets(dag) - {"first"} for dag in dags[::3]] == [{block} for block, _, _ in cases]
    assert all(list(dag.machine_code.blocks) == [0, 1, 2] for dag in dags)
    again = list(parse_dags("".join(format_dag(dag, dag.stage) for dag in dags)))
    assert assembly_in(again) == assembly_in(dags)


@FEW
@given(CASES, st.integers(5, 300))
@example(EACH_ALONE, 7)
def test_any_function_name_in_a_log(llvm, cases, lines_in_chunk):
    # A line of its own that a function's name holds cannot be told from the log's.
    cases = [(block, value, re.sub(r"\n+(?=t\d|Initial|Selection)", " ", name)) for block, value, name in cases]
    log = log_of(llvm, module(cases, has_assembly=False), "riscv64")
    titles = [dag.title for dag in dags_in(in_chunks(log, lines_in_chunk), "log")]
    assert titles[2::3] == [f"%bb.2 '{index}f{name}:{block}'" for index, (block, _, name) in enumerate(cases)]


@pytest.mark.usefixtures("llvm")
@FEW
@given(CASES)
@example(EACH_ALONE)
def test_any_assembly_and_name_in_ir(cases):
    result = isel.select_instructions(module(cases, has_assembly=True), isel.Config(cpu="sm_80"))
    assert not result.failures
    assert result.text.count("st.volatile") == 2 * len(cases)
    words = "".join(result.text.split())
    assert all(
        f"//begininlineasm{''.join(assembly.split())}//endinlineasm" in words
        for *_, assembly in cases
        if assembly.strip()
    )
