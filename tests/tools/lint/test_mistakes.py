"""Results that no assembler would take, planted in the toy target, and near misses that are no faults."""

import pytest

from isel.formats.load import load_table
from isel.tools.lint.findings import lint
from tests.support.toy import isel, line_of, toy_with

DECLARATIONS = """
def FeatureWide : SubtargetFeature<"wide", "HasWide", "true", "", [FeatureFuse]>;
def HasWide : Predicate<"Subtarget->hasWide()">;
def Opaque : Predicate<"isFast(MF)">;
def SHL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "shl", [(set GPR:$d, (shl GPR:$a, GPR:$b))]>;
def Halve : SDNodeXForm<imm, [{ return halve(N); }]>;
def even : Operand<i32>, ImmLeaf<i32, [{ return Imm % 2 == 0; }], Halve>;
def XORi : Inst<(outs GPR:$d), (ins GPR:$a, even:$b), "xori", [(set GPR:$d, (xor GPR:$a, even:$b))]>;
def Whatever : ComplexPattern<i32, 1, "SelectAny", []>;
class P<dag source, dag result, list<Predicate> needs = []> : Pat<source, result>, Requires<needs>;
"""
TWICE = "(add (shl GPR:$a, GPR:$b), GPR:$c), (MADD GPR:$a, (SHL (LI 1), GPR:$b), GPR:$c)"
CASES = [
    ("(or GPR:$a, GPR:$b), (ADDri GPR:$a, GPR:$b)", "operand", "gives the register $b as $b of ADDri"),
    ("(or GPR:$a, GPR:$b), (LI (ADDrr GPR:$a, GPR:$b))", "operand", "must be an immediate (i32imm)"),
    ("(or GPR:$a, simm12:$i), (ADDrr GPR:$a, simm12:$i)", "operand", "gives the immediate $i as $b of ADDrr"),
    ("(ctpop GPR:$a), (ADDrr GPR:$a, 1)", "operand", "must be a register of GPR"),
    ("(ctpop GPR:$a), (ADDri GPR:$a, 2048)", "range", "gives 2048 as $b of ADDri, which simm12 does not allow"),
    (TWICE, "ungated", "emits MADD, which needs HasFuse, and it also applies with --features=-fuse"),
    ("(ctpop GPR:$a), (ADDri GPR:$a, -2048)", None, ""),
    ("(ctpop GPR:$a), (XORi GPR:$a, 3)", None, ""),  # the operand holds half of what the predicate tests
    ("(or GPR:$a, (Whatever GPR:$b)), (ADDri GPR:$a, GPR:$b)", None, ""),
    (f"{TWICE}, [HasWide]", None, ""),
    (f"{TWICE}, [Opaque]", None, ""),
    ("(ctpop GPR:$a), (MADD GPR:$a, GPR:$a, GPR:$a)", None, ""),  # lowering may make a ctpop only with the feature
]


@pytest.mark.parametrize(("pattern", "kind", "message"), CASES)
def test_a_mistake(tmp_path, pattern, kind, message):
    table = toy_with(tmp_path, f"{DECLARATIONS}def : P<{pattern}>; // here")
    findings = lint(load_table(str(table)), kinds=("operand", "range", "ungated", "query"))
    assert [(it.kind, it.pattern.line) for it in findings] == [(kind, line_of(table, "// here"))] * bool(kind)
    assert all(message in finding.message for finding in findings)


@pytest.mark.parametrize(
    ("header", "is_found"),
    [
        ("bool hasFuse() const;", False),
        ("bool hasFused() const;", True),
        ("#define GET_SUBTARGETINFO_MACRO(A, B, C)", False),
    ],
)
def test_a_query_that_no_header_declares(tmp_path, header, is_found):
    (tmp_path / "ToySubtarget.h").write_text(header)
    table = load_table("toy").replaced({"checkout": (str(tmp_path), str(tmp_path))})
    messages = [finding.message.partition("depends on ")[2] for finding in lint(table, kinds=["query"])]
    assert messages == ["Subtarget->hasFuse(), which no header of the target declares"] * is_found


def test_ties_are_only_counted_unless_asked_for(tmp_path):
    left, right = "(add (sub GPR:$a, GPR:$b), GPR:$c)", "(add (shl GPR:$a, GPR:$b), GPR:$c)"
    result = "(ADDrr (SUBrr GPR:$a, GPR:$b), GPR:$c)"
    table = toy_with(tmp_path, f"def : Pat<{left}, {result}>;\ndef : Pat<{right}, {result.replace('SUB', 'MUL')}>;")
    folded, listed = isel("lint", table), isel("lint", table, "--kind", "tie")
    assert folded.status == listed.status == 1
    assert ": tie: " in listed.out
    assert ": tie: " not in folded.out
    assert folded.out.splitlines()[-1] == listed.out.splitlines()[-1]
    assert isel("lint", table, "--json").json == isel("lint", table, "--kind", "tie", "--json").json
