"""Functions from a whole log. data/whole.log is what LLVM 22 logged for data/whole.ll, less the earlier stages."""

import json
import re
from pathlib import Path

import pytest

import isel
from tests.parity import mir, ptxas

DATA = Path(__file__).parent / "data"
LOG = (DATA / "whole.log").read_text()
BARE = "".join(re.findall(r"(?ms)^Optimized legalized.*?(?=^Selected)", LOG))
ADDRESS = r"0x[0-9a-f]{8}"
needs_ptxas = pytest.mark.skipif(not ptxas.assemblers(), reason="needs the nvidia-cuda-nvcc-cu12 package")


def select(text=LOG, emit="ptx", ir=DATA / "whole.ll"):
    return isel.select_instructions(text, isel.Config(table="nvptx22", cpu="sm_80", ir=ir), emit=emit)


def statements(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_machine_code_is_llvms():
    result = select(emit="mir")
    theirs, ours = mir.functions(LOG), mir.functions(result.text)
    assert {name: mir.difference(theirs[name], ours[name]) for name in theirs} == {"walk": None, "close": None}
    assert (result.failures, result.notes) == ((), ())


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("size=40", "size=44"),
        (r"(PHI %\d+:b32, %bb.)0", r"\g<1>2"),
        (r"(successors: %bb.1), %bb.7", r"\1"),
        ("BRX_ITEM %bb.3", "BRX_ITEM %bb.4"),
        ("0x3FF0000000000002", "0x3FF0000000000001"),
        (r"ADD32rr %\d+", "ADD32rr %99"),
    ],
)
def test_that_comparison_sees_a_difference(right, wrong):
    theirs, ours = mir.functions(LOG), mir.functions(re.sub(right, wrong, select(emit="mir").text))
    assert any(mir.difference(theirs[name], ours[name]) for name in theirs)


@needs_ptxas
def test_the_module_assembles():
    assert ptxas.complaints(select().text) == ""


def test_json_has_the_graph():
    walk, _ = json.loads(select(emit="json").text)["functions"]
    assert (walk["missing"], walk["stack"]) == (None, [{"number": 0, "size": 40, "align": 4}])
    assert walk["jump_tables"] == [{"number": 0, "blocks": [2, 3, 4, 5]}]
    successors = {block["number"]: block["successors"] for block in walk["blocks"]}
    assert (list(successors), successors[6], successors[7]) == ([0, 1, 8, 2, 3, 4, 5, 6, 7], [1, 7], [])
    phi = walk["blocks"][1]["instructions"][0]
    assert (phi["opcode"], [each["number"] for each in phi["inputs"][1::2]]) == ("PHI", [0, 6])


def test_constants_that_print_alike_are_told_apart_before_selection():
    text = select().text
    assert "rcp.rn.f64" in text
    assert "div.rn.f64" in text
    assert re.findall(r"0d3FF0+(\d)\b", text) == ["1", "2", "0"]
    assert "ConstantFP:f64<1.0000000000000002e+00>" in select(emit="dag").text


def test_check_compares_bits(run_isel, tmp_path):
    (tmp_path / "hooks.py").write_text(
        "from isel import Hooks\nhooks = Hooks()\n"
        "@hooks.select('ISD::FMA')\ndef swap(context, node):\n"
        "    context.set_operands(node, [node.operands[at] for at in (0, 2, 1)])\n"
    )
    flags = ["select", DATA / "whole.log", "--cpu", "sm_80", "--check"]
    assert run_isel(*flags).stdout == "2 functions: 2 selected as LLVM does\n"
    assert "1 selected differently" in run_isel(*flags, "--hooks", tmp_path / "hooks.py").stdout


def test_check_does_not_vouch_for_bits_that_it_lacks(run_isel):
    log = re.sub(r"(?s)\*\*\* Machine.*", "", LOG[LOG.index("Optimized legalized selection DAG: %bb.0 'close") :])
    done = run_isel("select", "-", "--cpu", "sm_80", "--check", stdin=log)
    assert done.returncode == 1
    assert "selected as LLVM does" not in done.stdout


@pytest.mark.parametrize("emit", ["ptx", "mir", "json", "dag"])
def test_no_address_of_llvms_heap_reaches_the_output(emit):
    assert re.search(rf"MDNode:ch<{ADDRESS}", LOG)
    assert not re.search(ADDRESS, select(emit=emit).text)
    assert emit == "dag" or not re.search(ADDRESS, select(BARE, emit).text)


def test_source_lines_are_in_every_format():
    ptx = statements(select().text)
    assert [line for line in ptx if ".file" in line] == ['.file 1 "/src/walk.cu"', '.file 2 "/src/my lib.h"']
    assert ptx[ptx.index(".loc 2 2 12 // my lib.h:2:12 @[ walk.cu:5:3 ]") + 1].startswith("add.s32")
    assert '.file 1 "walk.cu"' in select(ir=None).text
    assert re.search(r"ST_i32 .*volatile.* ; walk\.cu:4:9\n", select(emit="mir").text)
    assert re.search(r"ST_i32<.*volatile.*, walk\.cu:4:9\n", select(emit="dag").text)
    blocks = json.loads(select(emit="json").text)["functions"][0]["blocks"]
    (add,) = (each for each in blocks[7]["instructions"] if each["opcode"] == "ADD32rr")
    call = {"file": "walk.cu", "line": 5, "column": 3, "inlined_at": None}
    assert add["location"] == {"file": "my lib.h", "line": 2, "column": 12, "inlined_at": call}


@pytest.mark.parametrize("prefix", ["> ", "12:00:01 [build] "])
def test_a_log_with_a_prefix_is_as_whole(prefix):
    assert select(re.sub("(?m)^", prefix, LOG)).text == select().text


LOOP = """\
Optimized legalized selection DAG: %bb.0 'walk:'
t0: ch,glue = EntryToken
t1: ch = CopyToReg t0, Register:i32 %1, Constant:i32<0>

Optimized legalized selection DAG: %bb.1 'walk:again'
t0: ch,glue = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: ch = CopyToReg t0, Register:i32 %2, t1
t3: ch = br t2, BasicBlock:ch<again 0x55aa00112233>
"""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LOOP, "a bare dump has no phis"),
        (re.sub(r"(?s)Optimized legalized selection DAG: %bb\.3 .*?(?=Optimized|\*\*\*)", "", LOG), "no DAG for %bb.3"),
    ],
)
def test_what_is_not_whole_says_why_and_does_not_assemble(text, cause):
    result = select(text)
    assert [cause in note for note in result.notes] == [True]
    assert re.search(rf'\.error "only a listing: .*{cause}', result.text)
    assert cause in json.loads(select(text, "json").text)["functions"][0]["missing"]
    assert not ptxas.assemblers() or "'.error'" in ptxas.complaints(result.text)
