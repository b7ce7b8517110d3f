"""Faults planted in the toy target, and near misses that are no faults."""

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from isel.formats.load import load_table
from isel.table.rules import rules
from isel.tools.lint.findings import SHADOWED, lint
from isel.tools.witness.search import Witnesses
from tests.parity.lint import NAMED_WINNER, check
from tests.support.toy import isel, line_of, toy_with

DECLARATIONS = """
def FeatureWide : SubtargetFeature<"wide", "HasWide", "true", "", [FeatureFuse]>;
def FeatureDiv : SubtargetFeature<"div", "HasDiv", "true", "">;
def FeatureSoft : SubtargetFeature<"soft", "HasSoft", "true", "">;
def : Processor<"toy3", NoItineraries, [FeatureFuse, FeatureDiv]>;
def Level1 : SubtargetFeature<"level1", "Level", "1", "">;
def Level3 : SubtargetFeature<"level3", "Level", "3", "">;
def HasWide : Predicate<"Subtarget->hasWide()">;
def HasDiv : Predicate<"Subtarget->hasDiv()">;
def HasSoft : Predicate<"Subtarget->hasSoft()">;
def NoFuse : Predicate<"!Subtarget->hasFuse()">;
def NoDiv : Predicate<"!Subtarget->hasDiv()">;
def FuseOrDiv : Predicate<"Subtarget->hasFuse() || Subtarget->hasDiv()">;
def Opaque : Predicate<"isFast(MF)">;
def NotOpaque : Predicate<"!isFast(MF)">;
def Never : Predicate<"false">;
foreach n = 1-4 in {
  def From # n : Predicate<"Subtarget->getLevel() >= " # n>;
  def Below # n : Predicate<"Subtarget->getLevel() < " # n>;
}
def Address : ComplexPattern<i32, 1, "SelectAddress", []>;
def tiny : ImmLeaf<i32, [{ return Imm == 0 || Imm == 1; }]>;
def wily : ImmLeaf<i32, [{ return isSly(Imm); }]>;
def sly : ImmLeaf<i32, [{ return isSly(Imm); }]>;
def even : ImmLeaf<i32, [{ return (Imm & 1) == 0; }]>;
def sole_mul : PatFrag<(ops node:$a, node:$b), (mul node:$a, node:$b), [{ return N->hasOneUse(); }]>;
def either : PatFrags<(ops node:$a, node:$b), [(sdiv node:$a, node:$b), (udiv node:$a, node:$b)]>;
foreach name = ["X", "Y"] in {
  def name # 1 : Inst<(outs GPR:$d), (ins GPR:$a), name, []>;
  def name # 2 : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), name, []>;
  def name # i : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$b), name, []>;
}
class P<dag source, dag result, list<Predicate> needs = [], int boost = 0> : Pat<source, result> {
  let Predicates = needs;
  let AddedComplexity = boost;
}
"""
AB = "GPR:$a, GPR:$b"


def binary(operation, instruction, needs="", boost=0):
    return f"def : P<({operation} {AB}), ({instruction}2 {AB}), [{needs}], {boost}>;"


def two(source, instruction):
    return f"def : P<{source}, ({instruction}2 {AB})>;"


def unary(source, instruction, boost=0):
    return f"def : P<{source}, ({instruction}1 GPR:$a), [], {boost}>;"


def immediate(source, instruction, boost=0):
    return f"def : P<{source}, ({instruction}i GPR:$a, imm:$b), [], {boost}>;"


# The last pattern of each is the faulty one.
FAULTS = {
    "same shape": ("shadowed", binary("sub", "X")),
    "demoted": ("shadowed", binary("sub", "X", boost=-1)),
    "boosted rival": ("shadowed", binary("xor", "Y", boost=1), binary("xor", "X")),
    "gated under ungated": ("shadowed", binary("xor", "Y", boost=1), binary("xor", "X", "HasFuse")),
    "same gate": ("shadowed", binary("xor", "Y", "HasDiv", 1), binary("xor", "X", "HasDiv")),
    "narrower gate": ("shadowed", binary("xor", "Y", "HasDiv", 1), binary("xor", "X", "HasDiv, HasFuse")),
    "implied feature": ("shadowed", binary("xor", "Y", "HasFuse", 1), binary("xor", "X", "HasWide")),
    "one side of an or": ("shadowed", binary("xor", "Y", "FuseOrDiv", 1), binary("xor", "X", "HasDiv")),
    "higher level": ("shadowed", binary("xor", "Y", "From1", 1), binary("xor", "X", "From3")),
    "opaque gate": ("shadowed", binary("xor", "Y", "Opaque", 1), binary("xor", "X", "Opaque")),
    "two halves": ("shadowed", binary("xor", "Y", "HasDiv", 1), binary("xor", "Y", "NoDiv", 1), binary("xor", "X")),
    "nested under plain": ("shadowed", binary("xor", "Y", boost=9), unary("(xor (shl GPR:$a, GPR:$a), GPR:$a)", "X")),
    "immediate under register": ("shadowed", binary("shl", "Y", boost=9), immediate("(shl GPR:$a, (i32 imm:$b))", "X")),
    "literal under register": ("shadowed", binary("shl", "Y", boost=9), unary("(shl GPR:$a, (i32 1))", "X")),
    "literal under imm": ("shadowed", immediate("(xor GPR:$a, imm:$b)", "Y", 9), unary("(xor GPR:$a, 7)", "X")),
    "literal under leaf": ("shadowed", immediate("(xor GPR:$a, even:$b)", "Y", 9), unary("(xor GPR:$a, 6)", "X")),
    "leaf under imm": ("shadowed", immediate("(xor GPR:$a, imm:$b)", "Y", 9), immediate("(xor GPR:$a, even:$b)", "X")),
    "mask under imm": ("shadowed", immediate("(and GPR:$a, imm:$b)", "Y", 9), unary("(and GPR:$a, 255)", "X")),
    "repeated operand": ("shadowed", binary("xor", "Y", boost=1), unary("(xor GPR:$a, GPR:$a)", "X")),
    "fragment under node": ("shadowed", binary("sole_mul", "X", boost=-5)),
    "every alternative": (
        "shadowed",
        binary("sdiv", "Y", boost=1),
        binary("udiv", "Y", boost=1),
        binary("either", "X"),
    ),
    "load": ("shadowed", unary("(i32 (load GPR:$a))", "X", -1)),
    "complex": ("shadowed", unary("(ctpop Address:$a)", "Y", 1), "def : P<(ctpop Address:$a), (X1 Address:$a)>;"),
    "costlier": ("shadowed", binary("xor", "Y"), f"def : P<(xor {AB}), (X1 (X2 {AB}))>;"),
    "twin of an instruction": ("duplicate", f"def : Pat<(sub {AB}), (SUBrr {AB})>;"),
    "twin": ("duplicate", binary("xor", "X"), binary("xor", "X")),
    "renamed twin": ("duplicate", binary("xor", "X"), "def : P<(xor GPR:$p, GPR:$q), (X2 GPR:$p, GPR:$q)>;"),
    "gated twin": ("duplicate", binary("xor", "X", "HasDiv"), binary("xor", "X", "HasDiv")),
    "two features": ("tie", binary("xor", "Y", "HasFuse"), binary("xor", "X", "HasDiv")),
    "gated before ungated": ("tie", binary("xor", "Y", "HasFuse"), binary("xor", "X")),
    "two leaves": ("tie", immediate("(xor GPR:$a, simm12:$b)", "Y"), immediate("(xor GPR:$a, even:$b)", "X")),
    "left or right": ("tie", two("(sdiv (ctpop GPR:$a), GPR:$b)", "Y"), two("(sdiv GPR:$b, (ctlz GPR:$a))", "X")),
    "contradiction": ("unsatisfiable", binary("xor", "X", "HasFuse, NoFuse")),
    "against an implication": ("unsatisfiable", binary("xor", "X", "HasWide, NoFuse")),
    "empty range": ("unsatisfiable", binary("xor", "X", "From3, Below2")),
    "above every level": ("unsatisfiable", binary("xor", "X", "From4")),
    "neither side": ("unsatisfiable", binary("xor", "X", "FuseOrDiv, NoFuse, NoDiv")),
    "opaque contradiction": ("unsatisfiable", binary("xor", "X", "Opaque, NotOpaque")),
    "false": ("unsatisfiable", binary("xor", "X", "Never")),
    "constant on the left": ("dropped", immediate("(xor imm:$b, GPR:$a)", "X")),
    "literal on the left": ("dropped", unary("(mul 3, GPR:$a)", "X")),
}
NEAR_MISSES = {
    "gated rival": (binary("xor", "Y", "HasFuse", 1), binary("xor", "X")),
    "implication the other way": (binary("xor", "Y", "HasWide", 1), binary("xor", "X", "HasFuse")),
    "exclusive gates": (binary("xor", "Y", "HasDiv"), binary("xor", "X", "NoDiv")),
    "exclusive levels": (binary("xor", "Y", "From3"), binary("xor", "X", "Below3")),
    "features that no processor mixes": (binary("xor", "Y", "HasSoft"), binary("xor", "X", "HasDiv")),
    "gates that C++ may tie together": (binary("xor", "Y", "Opaque"), binary("xor", "X", "From1")),
    "literal outside the leaf": (immediate("(xor GPR:$a, even:$b)", "Y", 9), unary("(xor GPR:$a, 7)", "X")),
    "one alternative left": (binary("sdiv", "Y", boost=1), binary("either", "X")),
    "only constants overlap": (immediate("(sdiv GPR:$a, imm:$b)", "Y"), immediate("(sdiv imm:$b, GPR:$a)", "X")),
    "only an identity overlaps": (immediate("(xor GPR:$a, tiny:$b)", "Y"), immediate("(xor GPR:$a, even:$b)", "X")),
    "special before general": (unary("(xor GPR:$a, GPR:$a)", "Y", 1), binary("xor", "X")),
    "deliberately dropped": (f"def : P<(null_frag {AB}), (X2 {AB})>;",),
}


def planted(folder, patterns):
    return toy_with(folder, DECLARATIONS + "\n".join(patterns) + " // last")


@pytest.mark.parametrize("fault", FAULTS)
def test_finds_a_planted_fault(tmp_path, fault):
    kind, *patterns = FAULTS[fault]
    path = planted(tmp_path, patterns)
    done = isel("lint", path, "--json")
    found = [(finding["kind"], finding["file"], finding["line"]) for finding in done.json["findings"]]
    assert (done.status, found) == (1, [(kind, str(path), line_of(path, "// last"))])
    finding = done.json["findings"][0]
    if kind in ("shadowed", "duplicate", "tie"):
        (tmp_path / "witness.dag").write_text(finding["dag"])
        root = finding["dag"].splitlines()[-1].partition(":")[0]
        trace = isel("trace", tmp_path / "witness.dag", "--all", "--table", path, "--node", root, *finding["flags"]).out
        ending = trace[trace.index("??" if fault == "complex" else "win  ") :]
        assert any(f"toy.td:{winner['line']}" in ending for winner in finding["winners"])


@pytest.mark.parametrize("case", NEAR_MISSES)
def test_raises_no_false_alarm(tmp_path, case):
    assert isel("lint", planted(tmp_path, NEAR_MISSES[case])) == (0, "no findings\n", "")


def test_a_finding_says_what_its_dag_assumes(tmp_path):
    rival = immediate("(xor (ctpop GPR:$a), sly:$b)", "Y", 9)
    source = "(xor (ctpop Address:$a), (i32 imm))"
    patterns = rival, *(f"def : P<{source}, ({name}1 Address:$a), [], -{n}>;" for n, name in enumerate("YX"))
    path = planted(tmp_path, patterns)
    (finding,) = isel("lint", path, "--json").json["findings"]
    assert finding["assumes"] == [
        {"check": "SelectAddress()", "node": "t2", "holds": True},
        {"check": "sly", "node": "Constant:i32<5>", "holds": False},
    ]
    remarks = "# assumed true: SelectAddress() on t2\n    # assumed false: sly on Constant:i32<5>\n"
    assert remarks in isel("lint", path).out
    assert check(lambda: load_table(path)) == {NAMED_WINNER: 1, "(assume the outcome of some C++)": 1}


def test_an_assumption_has_the_name_that_the_pattern_uses(tmp_path):
    first = immediate("(shl GPR:$a, wily:$b)", "Y", 9)
    path = planted(tmp_path, [first, *(immediate("(xor GPR:$a, sly:$b)", name) for name in "YX")])
    (finding,) = isel("lint", path, "--json").json["findings"]
    assert finding["assumes"] == [{"check": "sly", "node": "Constant:i32<5>", "holds": True}]
    assert check(lambda: load_table(path))[NAMED_WINNER] == 1


def test_a_repeat_names_its_own_original_and_not_a_look_alike(tmp_path):
    plain, addressed = (f"def : P<(ctpop {kind}:$a), (X1 {kind}:$a)>;" for kind in ("GPR", "Address"))
    path = planted(tmp_path, [plain, f"{addressed} // original", addressed])
    (finding,) = isel("lint", path, "--json").json["findings"]
    assert [winner["line"] for winner in finding["winners"]] == [line_of(path, "// original")]


def test_the_repeats_of_a_loop_are_reported_together(tmp_path):
    path = planted(tmp_path, ["foreach unused = 1-4 in", binary("xor", "X")])
    lines = isel("lint", path).out.splitlines()
    assert lines[0].endswith(
        "the pattern for X2 is made more than once, by a loop or a multiclass that leaves it the same"
    )
    assert lines[-3:] == ["  and 2 more from the same lines, which --json lists", "", "3 duplicate, at 1 place"]
    assert check(lambda: load_table(path)) == {NAMED_WINNER: 3}


def test_a_tie_is_found_among_many_like_pairs_that_are_none(tmp_path):
    leaf = 'ImmLeaf<i32, "return Imm == " # !if(!lt(n, 12), n, 11) # " && " # n # ";">'
    loop = f"foreach n = 1-12 in def : P<(xor GPR:$a, {leaf}), (Xi GPR:$a, (i32 n))>;"
    (finding,) = isel("lint", planted(tmp_path, [loop]), "--json").json["findings"]
    assert (finding["kind"], finding["dag"].splitlines()[-1]) == ("tie", "t2: i32 = xor t1, Constant:i32<11>")


def test_the_toy_is_clean():
    assert isel("lint", "toy", "--json") == (0, '{\n "findings": [],\n "in_baseline": 0\n}\n', "")


def test_a_baseline_outlives_moved_lines(tmp_path):
    baseline = tmp_path / "baseline.json"
    assert isel("lint", planted(tmp_path, [binary("sub", "X")]), "--write-baseline", baseline).status == 0
    grown = planted(tmp_path, [binary("xor", "X", "Never"), "", binary("sub", "X")])
    report = isel("lint", grown, "--baseline", baseline, "--json").json
    assert ([finding["kind"] for finding in report["findings"]], report["in_baseline"]) == (["unsatisfiable"], 1)
    baseline.write_text("[1")
    assert isel("lint", "toy", "--baseline", baseline) == (
        2,
        "",
        f"{baseline}:1: error: this is not a baseline: write one with --write-baseline\n",
    )


OPERANDS = st.sampled_from(["srcvalue", "GPR:$a", "imm", "even", "simm12", "6", "(ctpop GPR:$a)"])
GATES = st.sampled_from(["", "HasFuse", "NoFuse", "HasWide", "FuseOrDiv"])


@settings(max_examples=12, phases=[Phase.explicit, Phase.generate])  # shrinking compiles a target at each step
@example([("imm", "", 5), ("6", "", 0)])
@given(st.lists(st.tuples(OPERANDS, GATES, st.integers(0, 6)), min_size=3, max_size=7))
def test_a_pattern_that_can_win_is_never_called_shadowed(tmp_path_factory, specifications):
    patterns = [
        f"def : P<(xor GPR:$a, {operand}), (X1 GPR:$a), [{gate}], {boost}>;" for operand, gate, boost in specifications
    ]
    table = load_table(planted(tmp_path_factory.mktemp("random"), patterns))
    dead = {finding.pattern.line for finding in lint(table) if finding.kind == SHADOWED}
    search = Witnesses(table)
    winning = {table.patterns[rule.pattern].place.line for rule in rules(table) if search.reaching(rule)}
    assert winning
    assert not dead & winning


def test_findings_on_the_reference_table_hold(shared, reference_table, corpus):
    table = load_table(reference_table, intrinsics=shared / "facts" / "seed-intrinsics.tsv")
    logs = [log for name in ("llvm10-intrinsics", "llvm10-lit") for log in sorted(corpus(name).glob("*.log"))]
    assert check(lambda: table, logs) == {NAMED_WINNER: 141}
