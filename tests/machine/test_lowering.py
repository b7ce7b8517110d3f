import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.machine.document import machine_document
from isel.support.diagnostics import IselError
from tests.support.nvptx_runs import Run

ENTRY = "t0: ch = EntryToken\n"
SUM = f"""{ENTRY}\
t1: i32,ch = CopyFromReg t0, Register:i32 %7
t2: i32 = add t1, Constant:i32<8>
t3: i32,ch = load<(load 4 from %ir.p)> t0, t2, undef:i32
t4: i32 = mul t3, t1
t5: ch = CopyToReg t3:1, Register:i32 %3, t4
t6: ch = CopyToReg t5, Register:i32 %4, t4
t7: ch = ToyISD::RET t6
"""


def dump(title, nodes):
    return f"Optimized legalized selection DAG: {title}\n{ENTRY}{nodes}\n\n"


def test_registers_of_the_dump_keep_their_numbers():
    assert Run(SUM, "toy").mir().splitlines() == [
        "bb.0:",
        "  %8:gpr = LOAD %7:gpr, 8 :: (load 4 from %ir.p)",
        "  %3:gpr = MULrr %8:gpr, %7:gpr",
        "  %4:gpr = COPY %3:gpr",
        "  RET",
    ]


def test_assembly_for_any_target():
    assert Run(SUM, "toy").statements() == ["load %8, 8(%7)", "mul %3, %8, %7", "COPY %4, %3", "ret"]


def test_json_says_where_each_instruction_came_from():
    run = Run(SUM, "toy")
    document = json.loads(json.dumps(machine_document(run.functions(), run.table, run.printer())))
    load, _, copy, _ = document["functions"][0]["blocks"][0]["instructions"]
    pattern = load.pop("pattern")
    assert (pattern["name"], pattern["file"].endswith("toy.td"), pattern["line"] > 0) == ("LOAD", True, True)
    assert load == {
        "opcode": "LOAD",
        "selected": True,
        "outputs": [{"kind": "register", "number": 8, "class": "GPR", "type": "i32"}],
        "inputs": [{"kind": "register", "number": 7, "class": "GPR", "type": "i32"}, {"kind": "immediate", "value": 8}],
        "memory": ["load 4 from %ir.p"],
        "assembly": "load %8, 8(%7)",
        "node": "t3",
        "covers": [{"id": "t3", "operation": "load"}, {"id": "t2", "operation": "add"}],
        "hook": None,
        "location": None,
        "replayed": None,
    }
    assert (copy["opcode"], copy["pattern"], copy["covers"]) == ("COPY", None, [])


def test_a_register_that_is_read_and_written_is_copied():
    swap = """\
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: i32,ch = CopyFromReg t1:1, Register:i32 $r1
t3: ch = CopyToReg t2:1, Register:i32 %0, t2
t4: ch = CopyToReg t3, Register:i32 $r1, t1
"""
    assert Run(ENTRY + swap, "toy").statements() == ["COPY %1, %0", "COPY %2, r1", "COPY %0, %2", "COPY r1, %1"]


def test_operands_of_a_later_branch_come_before_the_first():
    branches = """\
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: i1 = setcc t1, Constant:i32<1>, seteq:ch
t3: i1 = setcc t1, Constant:i32<2>, seteq:ch
t4: ch = brcond t0, t2, BasicBlock:ch<one 0x10>
t5: ch = brcond t4, t3, BasicBlock:ch< 0x20>"""
    text = dump("%bb.0 'f:'", branches) + dump("%bb.2 'f:one'", "t1: ch = NVPTXISD::RET_FLAG t0")
    run = Run(text)
    name, obstacle, *code = run.statements()
    assert (name, obstacle[:45]) == ("f:", '.error "only a listing: a bare dump has no ph')
    assert code == [
        "$L__BB0:",
        "setp.eq.s32 %p1, %r0, 1;",
        "setp.eq.s32 %p2, %r0, 2;",
        "@%p1 bra $L__BB2;",
        "@%p2 bra $L__BBunnamed_1;",
        "$L__BB2: // one",
        "ret;",
    ]


def test_a_cycle_through_glue_is_an_error():
    nodes = """\
t1: i32,ch,glue = CopyFromReg t0, Register:i32 $r1
t2: i32 = mul t1, t1
t3: ch,glue = CopyToReg t0, Register:i32 $r2, t2, t1:2
"""
    with pytest.raises(IselError, match="has a cycle"):
        Run(ENTRY + nodes, "toy").mir()


def test_a_deep_dag_needs_no_recursion():
    depth = 5000
    nodes = "".join(f"t{n + 1}: i32 = mul t{n}, t1\n" for n in range(1, depth + 1))
    assert Run(f"{ENTRY}t1: i32,ch = CopyFromReg t0, Register:i32 %0\n{nodes}", "toy").mir().count("MULrr") == depth


def test_an_unselected_node_is_marked():
    run = Run(f"{ENTRY}t1: i32,ch = CopyFromReg t0, Register:i32 %0\nt2: i32 = xor t1, t1\n", "toy")
    assert run.statements() == ["%1:gpr = xor %0:gpr, %0:gpr # t2 was not selected"]


def test_an_unselected_leaf_is_not_passed_off_as_an_immediate():
    run = Run(f"{ENTRY}t1: ch = CopyToReg t0, Register:f32 %0, ConstantFP:f32<1.5>\n", "toy")
    assert run.statements() == ["%0:_(f32) = ConstantFP float 1.500000e+00 # ConstantFP was not selected"]


@given(st.lists(st.tuples(st.sampled_from(["add", "mul", "load", "store", "glued"]), st.integers(0), st.integers(0))))
def test_the_order_respects_data_chains_and_glue(steps):
    lines = [ENTRY, "t1: i32,ch = CopyFromReg t0, Register:i32 %0\n"]
    values, chain, accesses = ["t1"], "t0", []
    for number, (kind, first, second) in enumerate(steps, 1):
        node, left, right = f"t{2 * number}", values[first % len(values)], values[second % len(values)]
        if kind == "load":
            lines.append(f"{node}: i32,ch = load<(load 4 from %ir.m{number})> {chain}, {left}, undef:i32\n")
            values, chain = [*values, node], f"{node}:1"
        elif kind == "store":
            lines.append(f"{node}: ch = store<(store 4 into %ir.m{number})> {chain}, {left}, {right}, undef:i32\n")
            chain = node
        elif kind == "glued":
            lines.append(f"{node}: ch,glue = CopyToReg {chain}, Register:i32 $r1, {left}\n")
            chain = f"t{2 * number + 1}"
            lines.append(f"{chain}: ch,glue = CopyToReg {node}, Register:i32 $r2, {right}, {node}:1\n")
        else:
            lines.append(f"{node}: i32 = {kind} {left}, {right}\n")
            values.append(node)
        accesses += [str(number)] if kind in ("load", "store") else []
    code = Run("".join(lines) + f"t9999: ch = ToyISD::RET {chain}\n", "toy").mir().splitlines()[1:]

    assert re.findall(r"%ir\.m(\d+)", "\n".join(code)) == accesses
    assert code[-1] == "  RET"
    defined = {"0"}
    for line, following in pairwise(code):
        outputs, _, inputs = line.rpartition(" = ")
        assert set(re.findall(r"%(\d+):", inputs)) <= defined
        new = re.findall(r"%(\d+):", outputs)
        assert defined.isdisjoint(new)
        defined.update(new)
        assert line.startswith("  $r1") == following.startswith("  $r2")
