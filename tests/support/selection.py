"""Small targets written in a test, and DAGs selected with them."""

import re
import tempfile
from functools import cache
from pathlib import Path

from isel.dag.dump.printer import format_dag, format_node
from isel.dag.dump.reader import parse_dags
from isel.formats.load import load_table
from isel.select.selector import Selector

TARGET = """
include "llvm/Target/Target.td"
def TInstrInfo : InstrInfo;
def T : Target { let InstructionSet = TInstrInfo; }
foreach n = 0-3 in def R # n : Register<"r" # n> { let Namespace = "T"; }
def G32 : RegisterClass<"T", [i32], 32, (add R0, R1)>;
def G64 : RegisterClass<"T", [i64], 64, (add R2)>;
def V128 : RegisterClass<"T", [v4i32, v2i64], 128, (add R3)>;
class I<dag results, dag operands, list<dag> pattern = []> : Instruction {
  let Namespace = "T";
  let OutOperandList = results;
  let InOperandList = operands;
  let Pattern = pattern;
}
"""


@cache
def table_of(patterns, encoding="llvm", llvm=None):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "t.td")
        path.write_text(TARGET + patterns)
        return load_table(path, encoding=encoding, llvm=llvm)


def dag_of(text):
    (dag,) = parse_dags(text)
    return dag


def with_arguments(text, types=("i32", "i32", "i32")):
    """`text` after an entry token t0 and registers t1, t2..."""
    lines = [f"t{n}: {type},ch = CopyFromReg t0, Register:{type} %{n}" for n, type in enumerate(types, 1)]
    return "\n".join(["t0: ch = EntryToken", *lines, text])


def selected(table, text, **options):
    """Id -> text of each node that is left, the entry token and the arguments aside."""
    dag, failures = Selector(table, **options).select(dag_of(text))
    assert not failures, failures
    lines = (format_node(node).split(": ", 1) for node in dag.live_nodes() if node.operands)
    return {id: text for id, text in lines if "CopyFromReg" not in text}


def outcome(selector, text, listener=None):
    """All that a user would see of selecting `text`."""
    dag, failures = selector.select(dag_of(text), listener)
    origins = [node.origin for node in dag.live_nodes()]
    return format_dag(dag), [(failure.kind, failure.node.id, failure.reason) for failure in failures], origins


def assert_consistent(dag):
    """Use counts equal the operands that exist, and nothing live refers to a dead node."""
    counts = {dag.root: 1}
    for node in dag.nodes:
        for operand in () if node.is_dead else node.operands:
            assert not operand.node.is_dead
            assert node in operand.users()
            counts[operand] = counts.get(operand, 0) + 1
    for node in dag.nodes:
        assert [value.uses for value in node.results] == [counts.get(value, 0) for value in node.results], node


def numbered(text):
    """The text with its ids renumbered in order of appearance."""
    ids = {}
    return re.sub(r"\bt\d+\b", lambda found: ids.setdefault(found[0], f"t{len(ids)}"), text)
