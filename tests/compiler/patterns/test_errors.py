"""Faulty patterns beside the exact words that they get."""

import os
import random
import re

import pytest

from isel.compiler.driver import compile_records
from isel.formats.load import load_table
from isel.support.diagnostics import IselError
from isel.tablegen.load import load_records
from tests.support.random_targets import random_target
from tests.support.small_target import compile_text


@pytest.fixture
def errors(describe):
    def compile_faulty(text):
        with pytest.raises(IselError) as caught:
            describe(text)
        return getattr(caught.value, "errors", [caught.value])

    return compile_faulty


def report(error):
    """Each message with its file, and its line unless the file is the prelude's."""

    def place(location):
        name = os.path.basename(location.file) if location else ""
        return f"{name}:{location.line}: " if name in ("patterns.td", "small.td") else "prelude: " if name else ""

    return [place(it.location) + it.message for it in (error, *error.notes)]


CONFLICTS = {
    "def : Pat<(add GPR:$a,\n (mul WIDE:$b, WIDE:$b)), (TWO $a, $b)>;": [
        "patterns.td:1: in a pattern: $b is i64, but must be of the same type as $a, which is i32",
        "small.td:6: $b must be i64, by the definition of 'WIDE'",
        "small.td:5: $a must be i32, by the definition of 'GPR'",
        "prelude: 'add' requires one type there",
        "prelude: 'mul' requires one type there",
        "if the DAG converts it, match that too: (i32 (trunc (mul WIDE:$b, WIDE:$b)))",
    ],
    "def : Pat<(fneg FPR:$a),\n (ONE $a)>;": [
        "patterns.td:2: in a pattern: $a is f32, but must be i32",
        "small.td:7: $a must be f32, by the definition of 'FPR'",
        "small.td:13: $a must be i32, as operand 1 of 'ONE', declared GPR",
        "to pass it on as i32, write (i32 (COPY_TO_REGCLASS $a, GPR))",
    ],
    "def : Pat<(i32 (zext WIDE:$a)), (ONE $a)>;": [
        "patterns.td:1: in a pattern: $a is i64, but must be smaller than (zext WIDE:$a), which is i32",
        "prelude: $a must be smaller than (zext WIDE:$a), as operand 1 of 'zext'",
        "small.td:6: $a must be i64, by the definition of 'WIDE'",
        "(zext WIDE:$a) must be i32, as it is written",
    ],
    "def V : Inst<(outs VEC:$d), (ins VEC:$a), [(set VEC:$d, (bitconvert VEC:$a))]>;": [
        "patterns.td:1: in the pattern of 'V': a type is not decided: $a could be v4i32 or v4f32",
        "say which with a cast, such as (v4i32 VEC:$a)",
    ],
    "multiclass M<RegisterClass c> {\ndef : Pat<(i32 (load c:$a)), (TWO $a, $a)>;\n}\ndefm: M<GPR>;\ndefm: M<WIDE>;": [
        "patterns.td:2: in a pattern: $a is i64, but must be i32",
        "small.td:6: $a must be i64, by the definition of 'WIDE'",
        "small.td:14: $a must be i32, as operand 1 of 'TWO', declared GPR",
        "to pass it on as i32, convert $a with an instruction, or through a subregister",
        "patterns.td:5: instantiated here",
    ],
}


@pytest.mark.parametrize("text", CONFLICTS)
def test_a_type_error_gives_both_origins_and_a_remedy(errors, text):
    (error,) = errors(text)
    assert report(error) == CONFLICTS[text]


MISTAKES = {
    "def : Pat<(add GPR:$left, GPR:$right), (TWO $left, $rigth)>;": (
        "in a pattern: the result uses $rigth, which the source does not name; did you mean '$right'?"
    ),
    "def : Pat<(ctlz GPR:$a), (ONE $q)>;": (
        "in a pattern: the result uses $q, which the source does not name; it has $a"
    ),
    "def : Pat<(add GPR:$a, GPR:$b), (ONE $a)>;": (
        "in a pattern: $b is not used in the result: use it, or write srcvalue in its place"
    ),
    "def : Pat<(add GPR:$a, GPR:$b), (ONE $a, $b)>;": (
        "in a pattern: 'ONE' is given 2 operands, too many for (ins GPR:$a)"
    ),
    "def : Pat<(add GPR:$a), (ONE $a)>;": "in a pattern: 'add' takes 2 operands, but has 1",
    "def : Pat<(ONE GPR:$a), (ONE $a)>;": "in a pattern: instruction 'ONE' can only be part of a result",
    "def : Pat<(ctlz GPR:$a), (cttz $a)>;": (
        "in a pattern: 'cttz' is not an instruction, so it cannot be part of a result"
    ),
    "def : Pat<(add GPR:$a, i32imm:$b), (TWO $a, $b)>;": (
        "in a pattern: 'i32imm' cannot be matched: write imm or timm in its place"
    ),
    "def : Pat<(i32 (sext (i8 300))), (ONE 0)>;": ("in a pattern: 300 is i8, but must be an integer of 9 bits or more"),
    'def : Pat<(add GPR:$a, "one"), (ONE $a)>;': 'in a pattern: "one" cannot be part of a pattern',
    "def A : Inst<(outs GPR:$dst), (ins GPR:$a), [(set GPR:$dts, (ctlz GPR:$a))]>;": (
        "in the pattern of 'A': it sets $dts, which is not among the first entries of (outs); did you mean '$dst'?"
    ),
    "def B : Inst<(outs GPR:$d), (ins WIDE:$a), [(set GPR:$d, (ctlz GPR:$a))]>;": (
        "in the pattern of 'B': it has GPR:$a, but the instruction declares WIDE:$a"
    ),
    "let mayLoad = 0 in def C : Inst<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (load GPR:$a))]>;": (
        "in the pattern of 'C': the source may load, but 'C' has mayLoad = 0"
    ),
    "def f : PatFrag<(ops node:$x), (add node:$y, 1)>; def : Pat<(f GPR:$a), (ONE $a)>;": (
        "in fragment 'f': $y is not among its operands"
    ),
    "def h : PatFrag<(ops node:$x), (sub (i64 node:$x), (i32 1))>; def : Pat<(h GPR:$a), (ONE $a)>;": (
        "in a pattern: in fragment 'h': 1 is i32, but must be of the same type as $x, which is i64"
    ),
    'def g : PatFrag<(ops), (ctlz (!cast<PatFrag>("g")))>;': (
        "in fragment 'g': it is over the limit of 2,000 nodes or 100 levels, or uses itself"
    ),
}


def test_every_faulty_pattern_is_reported_in_one_run(errors):
    found = [(error.location.line, error.message) for error in errors("\n".join(MISTAKES))]
    assert found == list(enumerate(MISTAKES.values(), 1))


SLIPS = {
    "def : Pat<(addd GPR:$a, GPR:$b), (TWO $a, $b)>;": "'addd' is not defined; did you mean 'add'?",
    "def : Pat<(add GPR:$a), (ONE $a)>;": "in a pattern: 'add' takes 2 operands, but has 1",
    "def A : Inst<(outs GPR:$d), (ins GRP:$a), [(set GPR:$d, (ctlz GPR:$a))]>;": (
        "'GRP' is not defined; did you mean 'GPR'?"
    ),
    "def f : PatFrag<(ops node:$x), (ctlzz node:$x)>; def : Pat<(f GPR:$a), (A $a)>;": (
        "'ctlzz' is not defined; did you mean 'ctlz'?"
    ),
    "def : Patt<(ctlz GPR:$a), (ONE $a)>;": "there is no class 'Patt'; did you mean 'Pat'?",
    "def : Pat<(ctlz GPR:$a)>;": "'Pat' needs a value for its argument 'result'",
    "def : Pat<(fneg FPR:$a), (ONE $a)>;": "in a pattern: $a is f32, but must be i32",
}


def test_misspelt_names_and_faulty_patterns_are_reported_together(tmp_path):
    with pytest.raises(IselError):
        compile_text(tmp_path, "\n".join(SLIPS))
    with pytest.raises(IselError) as caught:
        load_table(tmp_path / "small.td")
    assert [(error.location.line, error.message) for error in caught.value.errors] == list(enumerate(SLIPS.values(), 1))


def test_a_mode_without_a_type_is_put_in_words(errors):
    text = """def Big : HwMode<"+big">; def Word : ValueTypeByHwMode<[DefaultMode, Big], [i32, i64]>;
    def WORD : RegisterClass<"S", [Word], 32, (add GPR)>;
    def : Pat<(i64 (zext (i64 WORD:$a))), (ONE $a)>;
    def : Pat<(fneg (i32 WORD:$a)), (ONE $a)>;"""
    assert [error.message.split(" is ")[1].partition(",")[0] for error in errors(text)] == [
        "i64 in mode Big",
        "i32 (not in mode Big)",
    ]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (
            "def : Pat<!foldl((ctlz GPR:$a), !listsplat(0, 16), x, _, (sub x, x)), (ONE $a)>;",
            "it is over the limit of 2,000 nodes or 100 levels, or uses itself",
        ),
        (
            "def two : PatFrags<(ops node:$x), [(ctlz node:$x), (cttz node:$x)]>;"
            "def : Pat<!foldl((ctlz GPR:$a), !listsplat(0, 40), x, _, (two x)), (ONE $a)>;",
            "its fragments expand to more than 50,000 nodes",
        ),
        (
            "def : Pat<!foldl((ctlz GPR:$a), !listsplat(0, 30), x, _, (smin (bswap x), (i32 srcvalue))), (ONE $a)>;",
            "its commutative operators give more than 10,000 variants",
        ),
    ],
)
def test_patterns_that_explode_are_refused(errors, text, limit):
    assert [error.message for error in errors(text)] == [f"in a pattern: {limit}"]


WORDS = """add sext store call both either small tiny negated address shifted memory MOVE REG_SEQUENCE low
I32 VEC i64 Word FLAGS node imm set implicit SETLT int_rand_poke immAllOnesV guard zero_reg"""


def test_mangled_patterns_get_errors_on_their_own_lines(tmp_path):
    rng = random.Random(1)
    header = random_target(1, 10, 0)
    lines = random_target(1, 10, 500)[len(header) - 1 :].splitlines()
    for number, line in enumerate(lines):
        start = max(line.find("Pat<"), line.find("[("))
        spots = [
            found.span() for found in re.finditer(r"(?<![$\w])(?!Pat)[A-Za-z]\w*", line) if found.start() > start >= 0
        ]
        if spots:
            first, last = rng.choice(spots)
            lines[number] = line[:first] + rng.choice(WORDS.split()) + line[last:]
    path = tmp_path / "mangled.td"
    path.write_text(header + "\n".join(lines))
    with pytest.raises(IselError) as caught:
        compile_records(load_records(path))
    places = {(error.location.file, error.location.line > header.count("\n")) for error in caught.value.errors}
    assert places == {(str(path), True)}
    assert len(caught.value.errors) > 350
