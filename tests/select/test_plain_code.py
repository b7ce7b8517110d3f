"""The answers that spare loading the evaluator are the evaluator's."""

import pytest

import isel
from isel.dag.dump.reader import parse_dags
from isel.select.settings import Settings
from isel.select.speed import plain_code
from isel.session.session import make_selector
from isel.support.diagnostics import Reporter
from tests.support.toy import EXAMPLES


@pytest.mark.parametrize("name", ["nvptx10", "nvptx22"])
@pytest.mark.parametrize(
    "settings",
    [
        Settings(cpu="sm_70"),
        Settings(cpu="sm_80", opt=0, options={"nvptx-f32ftz": "1", "nvptx-fma-level": "0"}),
        Settings(cpu="sm_70", answers={"useF32FTZ": "1", "doMulWide": "0"}),
    ],
)
def test_for_all_the_code_of_a_bundled_table(name, settings):
    table = isel.load_table(name)
    selector, dag = (
        make_selector(table, settings, None, Reporter()),
        next(parse_dags((EXAMPLES / "saxpy.dag").read_text())),
    )
    selector.prepare(dag)
    context, cxx = selector.context, selector.context.cxx
    pairs = [(plain_code.pattern_predicate(context, code), cxx.pattern_predicate, (code,)) for code in table.conditions]
    for node in list(dag.nodes):
        for code in (it.code for it in table.node_predicates):
            pairs.append((plain_code.node_predicate(context, code, node), cxx.node_predicate, (code, node)))
        pairs += [(plain_code.transform(context, it.code), cxx.transform, (it.code, node)) for it in table.transforms]
    answered = [(answer, evaluate(*arguments)) for answer, evaluate, arguments in pairs if answer is not None]
    assert bool(answered) != bool(settings.answers)
    assert [ours for ours, _ in answered] == [theirs for _, theirs in answered]
