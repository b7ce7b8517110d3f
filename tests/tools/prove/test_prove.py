"""Right and wrong patterns for the toy target, with meanings given as a user gives them."""

import pytest

import isel as api
from tests.support.toy import isel, line_of, toy_with

pytestmark = pytest.mark.usefixtures("solver")

MEANINGS = """
import z3
from isel import Meanings

meanings = Meanings(true=1)
meanings.instruction("ADDrr", "ADDri")(lambda op, a, b: a + b)
meanings.instruction("SUBrr", "SUBri")(lambda op, a, b: a - b)
meanings.instruction("MULrr", "MULri")(lambda op, a, b: a * b)
meanings.instruction("LI")(lambda op, value: value)
meanings.instruction("MADD")(lambda op, a, b, c: a * b + c)
meanings.instruction("SHL")(lambda op, a, b: a << (b & 31))
meanings.instruction("SHR")(lambda op, a, b: z3.LShR(a, b & 31))
meanings.instruction("LESS")(lambda op, a, b: a < b)
meanings.instruction("DIV")(lambda op, a, b: z3.If(b == 0, 7, z3.UDiv(a, b)))
meanings.instruction("CLZ")(lambda op, a: op.unspecified(32))
meanings.instruction("WIDEN")(lambda op, a: z3.Concat(op.unspecified(16), a))
meanings.instruction("FADD")(lambda op, a, b: z3.fpBVToFP(a, z3.Float32()) + z3.fpBVToFP(b, z3.Float32()))
meanings.node("ToyISD::TWICE")(lambda op, a: a * 2)
meanings.complex_pattern("SelectNegated")(lambda op, matched, operand: matched == -operand)
"""
DECLARATIONS = """
def HALF : RegisterClass<"Toy", [i16], 16, (add R0)>;
def FPR : RegisterClass<"Toy", [f32], 32, (add R1)>;
foreach name = ["SHL", "SHR", "LESS", "DIV", "NEW"] in
  def name : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), name, []>;
def CLZ : Inst<(outs GPR:$d), (ins GPR:$a), "clz", []>;
def WIDEN : Inst<(outs GPR:$d), (ins HALF:$a), "widen", []>;
def FADD : Inst<(outs FPR:$d), (ins FPR:$a, FPR:$b), "fadd", []>;
def twice : SDNode<"ToyISD::TWICE", SDTIntUnaryOp>;
def power : ImmLeaf<i32, [{ return Imm > 0 && isPowerOf2_32(Imm); }]>;
def positive : ImmLeaf<i32, [{ return Imm > 0; }]>;
def sly : ImmLeaf<i32, [{ return isSly(Imm); }]>;
def Log : SDNodeXForm<imm, [{ return CurDAG->getTargetConstant(Log2_32(N->getZExtValue()), SDLoc(N), MVT::i32); }]>;
def Negate : SDNodeXForm<imm, [{ return CurDAG->getTargetConstant(0 - N->getSExtValue(), SDLoc(N), MVT::i32); }]>;
def Sly : SDNodeXForm<imm, [{ return slyly(N); }]>;
def Negated : ComplexPattern<i32, 1, "SelectNegated", []>;
def Hidden : ComplexPattern<i32, 1, "SelectHidden", []>;
class Flagged<SDNode op, string flag> :
  PatFrag<(ops node:$a, node:$b), (op node:$a, node:$b), "return N->getFlags().has" # flag # "();">;
def disjoint_or : Flagged<or, "Disjoint">;
def nsz_add : Flagged<fadd, "NoSignedZeros">;
def sole_xor : PatFrag<(ops node:$a, node:$b), (xor node:$a, node:$b), [{ return N->hasOneUse(); }]>;
def zero : FPImmLeaf<f32, [{ return Imm.isZero(); }]>;
def minus_zero : FPImmLeaf<f32, [{ return Imm.isExactlyValue(-0.0); }]>;
"""
CASES = {
    "swapped": ("(sub 0, (sub GPR:$a, GPR:$b)), (SUBrr GPR:$a, GPR:$b)", "refuted", "$a = 1, $b = 0 the source is -1"),
    "negated": ("(sub 0, (sub GPR:$b, GPR:$a)), (SUBrr GPR:$a, GPR:$b)", "proved", ""),
    "a long shift is poison": ("(shl GPR:$a, GPR:$b), (SHL GPR:$a, GPR:$b)", "proved", ""),
    "wrong shift": ("(sra GPR:$a, GPR:$b), (SHR GPR:$a, GPR:$b)", "refuted", ""),
    "poison in the arm that is not picked": (
        "(select (i32 (setult GPR:$b, 32)), (shl GPR:$a, GPR:$b), 0), (SHL GPR:$a, GPR:$b)",
        "refuted",
        "the source is 0",
    ),
    "division by zero is undefined": ("(udiv GPR:$a, GPR:$b), (DIV GPR:$a, GPR:$b)", "proved", ""),
    "signed division": ("(sdiv GPR:$a, GPR:$b), (DIV GPR:$a, GPR:$b)", "refuted", ""),
    "anyext leaves bits open": ("(i32 (anyext HALF:$a)), (WIDEN HALF:$a)", "proved", ""),
    "zext does not": ("(i32 (zext HALF:$a)), (WIDEN HALF:$a)", "refuted", ""),
    "an instruction leaves bits open": ("(ctlz GPR:$a), (CLZ GPR:$a)", "refuted", ""),
    "booleans": ("(i32 (setgt GPR:$a, GPR:$b)), (LESS GPR:$b, GPR:$a)", "proved", ""),
    "unsigned": ("(i32 (setugt GPR:$a, GPR:$b)), (LESS GPR:$b, GPR:$a)", "refuted", ""),
    "predicate and transform": ("(udiv GPR:$a, power:$i), (SHR GPR:$a, (LI (Log imm:$i)))", "proved", ""),
    "weak predicate": ("(udiv GPR:$a, positive:$i), (SHR GPR:$a, (LI (Log imm:$i)))", "refuted", ""),
    "any immediate": ("(sub GPR:$a, imm:$i), (ADDrr GPR:$a, (LI (Negate imm:$i)))", "proved", ""),
    "opaque predicate": ("(or GPR:$a, sly:$i), (ADDri GPR:$a, imm:$i)", "unknown", "isSly() has no meaning"),
    "needless opaque predicate": ("(add GPR:$a, sly:$i), (ADDrr GPR:$a, (LI imm:$i))", "proved", ""),
    "opaque transform": ("(xor GPR:$a, imm:$i), (ADDri GPR:$a, (Sly imm:$i))", "unmodelled", "the transform Sly"),
    "uses are no excuse": ("(sole_xor GPR:$a, GPR:$b), (ADDrr GPR:$a, GPR:$b)", "refuted", ""),
    "flag": ("(disjoint_or GPR:$a, GPR:$b), (ADDrr GPR:$a, GPR:$b)", "proved", ""),
    "complex": ("(add GPR:$a, Negated:$b), (SUBrr GPR:$a, GPR:$b)", "proved", "SelectNegated()"),
    "wrong complex": ("(sub GPR:$a, Negated:$b), (SUBrr GPR:$a, GPR:$b)", "refuted", ""),
    "opaque complex": ("(add GPR:$a, Hidden:$b), (SUBrr GPR:$a, GPR:$b)", "unknown", "SelectHidden()"),
    "right only by a fold": (
        "(i32 (setlt (srl GPR:$a, (i32 imm:$i)), 0)), (SHR (LESS GPR:$a, GPR:$a), (LI imm:$i))",
        "unknown",
        "right only because LLVM folds srl by 0",
    ),
    "own node": ("(twice GPR:$a), (ADDrr GPR:$a, GPR:$a)", "proved", ""),
    "no instruction": ("(and GPR:$a, GPR:$b), (NEW GPR:$a, GPR:$b)", "unmodelled", "the instruction NEW"),
    "commuted float": ("(fadd FPR:$a, FPR:$b), (FADD FPR:$b, FPR:$a)", "proved", ""),
    "adding -0": ("(fadd FPR:$a, minus_zero), (f32 FPR:$a)", "proved", ""),
    "adding +0": ("(fadd FPR:$a, zero), (f32 FPR:$a)", "refuted", "$a = -0.0"),
    "adding +0 with nsz": ("(nsz_add FPR:$a, zero), (f32 FPR:$a)", "proved", ""),
}


@pytest.fixture(scope="module")
def meanings(tmp_path_factory):
    path = tmp_path_factory.mktemp("meanings") / "meanings.py"
    path.write_text(MEANINGS)
    return path


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory, meanings):
    patterns = "".join(f"def : Pat<{case[0]}>; // <{name}>\n" for name, case in CASES.items())
    table = toy_with(tmp_path_factory.mktemp("prove"), DECLARATIONS + patterns)
    done = isel("prove", table, "--meanings", meanings, "--json", "--timeout", 600)
    assert done.status == 1, done.err
    by_line = {entry["pattern"]["line"]: entry for entry in done.json["patterns"]}
    return {name: by_line[line_of(table, f"<{name}>")] for name in CASES}


@pytest.mark.parametrize("name", CASES)
def test_verdict(verdicts, name):
    _, verdict, reason = CASES[name]
    assert verdicts[name]["verdict"] == verdict, verdicts[name]
    assert reason in verdicts[name]["reason"]
    assert (verdicts[name]["counterexample"] is not None) == (verdict == "refuted")


SWAPPED = [("(add (mul GPR:$a, GPR:$b), GPR:$c)", "(add (mul GPR:$a, GPR:$c), GPR:$b)")]


def test_a_counterexample_is_one(tmp_path, meanings):
    done = isel("prove", toy_with(tmp_path, replace=SWAPPED), "--meanings", meanings, "--only", "MADD", "--json")
    (example,) = [entry["counterexample"] for entry in done.json["patterns"]]
    a, b, c = (int(example["inputs"][f"${name}"], 0) for name in "abc")
    assert (int(example["source"]), int(example["result"])) == (a * c + b, a * b + c)
    assert b * a + c != c * a + b


def test_a_right_target_exits_with_0_and_names_what_is_missing(meanings):
    done = isel("prove", "toy", "--meanings", meanings)
    assert done.status == 0
    assert "5  memory and other side effects" in done.out
    assert done.out.endswith("8 proved, 5 unmodelled\n")


def test_a_baseline_outlives_moved_lines(tmp_path, meanings):
    table, baseline = toy_with(tmp_path, replace=SWAPPED), tmp_path / "known.json"
    done = isel("prove", table, "--meanings", meanings)
    assert done.status == 1
    assert f"toy.td:{line_of(table, 'def MADD')}: refuted: " in done.out
    assert isel("prove", table, "--meanings", meanings, "--write-baseline", baseline).status == 0
    table.write_text("\n\n" + table.read_text())
    done = isel("prove", table, "--meanings", meanings, "--baseline", baseline, "--json")
    assert (done.status, done.json["in_baseline"]) == (0, 1)


def test_a_changed_meaning_is_never_answered_from_the_cache():
    def verdict(compute):
        meanings = api.Meanings()
        meanings.instruction("ADDrr")(compute)
        return api.prove("toy", meanings=meanings, only=["ADDrr"])["patterns"][0]["verdict"]

    assert api.prove("toy", only=["ADDrr"])["patterns"][0]["verdict"] == "unmodelled"
    assert [verdict(lambda op, a, b: a + b), verdict(lambda op, a, b: a | b)] == ["proved", "refuted"]


def test_a_second_run_needs_no_solver(monkeypatch):
    first = api.prove("nvptx22", only=["CVT_bf16_s32"])
    monkeypatch.setattr("isel.tools.prove.judge.Judge.judge", None)
    assert api.prove("nvptx22", only=["CVT_bf16_s32"]) == first


def test_the_time_limit_makes_a_pattern_unknown():
    entries = api.prove("nvptx22", only=["SETP_i32rr"], timeout=1e-9)["patterns"]
    assert "the solver gave up after 1e-09 s" in {entry["reason"] for entry in entries}


def test_booleans_are_never_guessed(tmp_path):
    meanings = api.Meanings()
    meanings.instruction("SUBrr")(lambda op, a, b: a - b)
    table = toy_with(tmp_path, "def : Pat<(i32 (setlt GPR:$a, GPR:$b)), (SUBrr GPR:$a, GPR:$b)>;")
    assert "holds booleans" in api.prove(table, meanings=meanings)["patterns"][-1]["reason"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("meanings = 1", "m.py: error: a meanings module must define `meanings = Meanings()`"),
        (
            "meanings.instruction('LI')(lambda op, a: a / nothing)",
            "m.py:3: error: the meaning of the instruction LI fails",
        ),
        (
            "meanings.instruction('LI')(lambda a: a)",
            "m.py:3: error: the meaning of the instruction LI fails: TypeError",
        ),
        (
            "meanings.instruction('LI')(lambda op, a: None)",
            "m.py:3: error: the meaning of the instruction LI gives None",
        ),
        ("@meanings.instruction\ndef LI(op, a): return a", "m.py:3: error: cannot load the meanings: TypeError: give"),
    ],
)
def test_a_fault_in_meanings_is_an_error_at_its_line(tmp_path, text, message):
    (tmp_path / "m.py").write_text(f"from isel import Meanings\nmeanings = Meanings()\n{text}\n")
    done = isel("prove", "toy", "--meanings", tmp_path / "m.py")
    assert done.status == 2
    assert message in done.err


def test_bad_usage(tmp_path, monkeypatch):
    isel("gen", "toy", "-o", tmp_path / "toy.inc")
    assert "does not describe its instructions" in isel("prove", tmp_path / "toy.inc").err
    assert "no pattern has the instruction, file or place ADD" in isel("prove", "toy", "--only", "ADD").err
    assert "positive number" in isel("prove", "toy", "--timeout", "nan").err
    monkeypatch.setattr("isel.api.prove.find_spec", lambda name: None)
    assert "`prove` extra" in isel("prove", "toy").err
