"""The selector against LLVM's own matcher logs, and at sizes that recursion could not reach."""

import gc
import json
import re

import pytest

from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import read_dags
from isel.formats.load import load_table
from isel.ir.module import read_ir
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.targets.registry import hooks_for
from isel.tools.trace.llvm_log import LlvmLog
from tests.support.selection import dag_of, outcome, with_arguments


def selector_for(table, case):
    config = json.loads(case.read_text())
    options = dict(option.partition("=")[::2] for option in config["options"])
    ir = read_ir(case.with_suffix(".ll"))
    settings = Settings(config["triple"], config["cpu"], config["features"], config["opt"], options, ir=ir)
    return Selector(table, settings, hooks_for(table))


def matcher_lines(log):
    """Each run of the table on an operation. New nodes' ids are not LLVM's, and it also visits some dead leaves."""
    kept = r"(?m)^(?:ISEL: (?:Starting pattern|Match).*|  (?:Init|Skip|Match f|Cont|Type|Opcode).*|  \w+ node)"
    visits = (visit.partition("\n") for visit in log.split("ISEL: Starting selection on root node: ")[1:])
    return [
        (node.partition(":")[0], steps)
        for node, _, rest in visits
        if not re.search(r"= Constant", node) and (steps := re.findall(kept, rest))
    ]


@pytest.mark.parametrize("name", ["llvm10-ops", "llvm10-lit", "llvm10-stress"])
def test_a_whole_log_is_repeated_step_for_step_and_in_order(corpus, reference_table, shared, name):
    table = load_table(reference_table, intrinsics=shared / "facts" / "seed-intrinsics.tsv")
    cases = sorted(corpus(name).glob("*.json"))[::8]
    for case in cases:
        lines = []
        selector, log = selector_for(table, case), LlvmLog(table, lines.append)
        for dag in read_dags(case.with_suffix(".log")):
            selector.select(dag, log)
        assert matcher_lines("".join(lines)) == matcher_lines(case.with_suffix(".log").read_text()), case
    assert cases


@pytest.mark.parametrize(
    ("name", "table"), [("llvm10-ops", "nvptx10"), ("llvm10-intrinsics", "nvptx10"), ("llvm22-lit", "nvptx22")]
)
def test_the_shortcuts_equal_the_interpreter_on_real_dags(corpus, name, table):
    table, blocks = load_table(table), 0
    for case in sorted(corpus(name).glob("*.json"))[::10]:
        fast, plain = selector_for(table, case), selector_for(table, case)
        fast.shortcuts.matches_before_use = 0
        for dag in read_dags(case.with_suffix(".log")):
            text = format_dag(dag, dag.stage)
            assert outcome(fast, text) == outcome(plain, text, lambda event: None), case
            blocks += 1
    assert blocks > 50


def test_a_dag_100000_deep_selects(request):
    gc.disable()  # it would double the time
    request.addfinalizer(gc.enable)
    lines = "\n".join(f"t{n}: i32 = add t{n - 1}, t1" for n in range(4, 100_004))
    dag, failures = Selector(load_table("toy"), keep_origins=False).select(dag_of(with_arguments(lines)))
    assert not failures
    assert format_dag(dag).count(" = ADDrr ") == 100_000
    dag.discard()
