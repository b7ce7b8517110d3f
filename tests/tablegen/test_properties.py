"""Parts that are built for speed, against plain models."""

import re
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from isel.tablegen.eval.formulas import Formulas
from isel.tablegen.eval.operators.regex import matcher
from isel.tablegen.listing import text_listing

BIT = st.integers(0, 7)
PATTERNS = st.recursive(
    st.sampled_from(["a", "b", ".", "[ab]", "[^a]", "[a-c]", "^", "$", "\\."]),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({}|{})".format, inner, inner),
        st.builds("({}){}".format, inner, st.sampled_from(["*", "+", "?", "{2}", "{1,2}", "{2,}"])),
    ),
    max_leaves=6,
)


@given(PATTERNS, st.text("abc.", max_size=6))
def test_regular_expressions_match_as_pythons_do(pattern, text):
    assert matcher(pattern, lambda steps: None)(text) == bool(re.search(pattern, text))


def test_a_regular_expression_does_not_backtrack():
    assert not matcher("(a*)*(a|aa)+b", lambda steps: None)("a" * 200)


@given(st.lists(st.tuples(BIT, BIT, BIT, st.sampled_from(["known", "open"])), max_size=6), st.integers(0, 255))
def test_runs_of_bits_act_like_single_bits(load, edits, known):
    expected, lets = ["?"] * 8, ""
    for first, last, source, operand in edits:
        targets = list(range(first, last + 1) if first <= last else range(first, last - 1, -1))
        sources = [(source - step) % 8 for step in range(len(targets))]
        lets += f"let b{{{first}-{last}}} = {operand}{{{', '.join(map(str, sources))}}};"
        for target, number in zip(targets, sources, strict=True):
            expected[target] = str(known >> number & 1) if operand == "known" else f"open{{{number}}}"
    records = load(f"class C<bits<8> known> {{ bits<8> open; bits<8> b; {lets} }} def A : C<{known}>;")
    assert f"b = {{ {', '.join(reversed(expected))} }};" in "".join(text_listing(records)).split("def A")[1]


FIELDS = {  # each after those that it reads
    "bit a": ["0", "1"],
    "Kind k": ["K0", "K1"],
    "bit c": ["0", "1"],
    "bit b": ["0", "1", "a"],
    "int n": ["0", "1", "2", "!add(k.Code, 1)"],
    "bits<2> kind": ["1", "k.Code"],
    "bit d": ["0", "1", "!not(c)"],
    "bits<2> w": ["0", "3", "{a, b}"],
    "string s": ['"x"', "!cast<string>(n)"],
}
COMPUTED = """class Kind<bits<2> kind> { bits<2> Code = kind; } def K0 : Kind<1>; def K1 : Kind<2>;
class Wider { int a = 0; }
class C { bits<12> flags; bits<2> open; %s
  int sum = !add(n, !if(b, 10, 20)); string text = s # sum; bits<3> named = {a, open};
  let flags{9-0} = {a, b, c, d, w, kind, !eq(n, 1), !eq(k, K0)}; }
"""
LETS = st.fixed_dictionaries({}, optional={field: st.sampled_from(values) for field, values in FIELDS.items()})


@given(st.lists(st.tuples(st.sampled_from(["C", "C", "Wider, C"]), LETS), min_size=2, max_size=8))
def test_remembered_fields_are_those_of_plain_evaluation(load, defs):
    text = COMPUTED % " ".join(f"{field} = {values[-1]};" for field, values in FIELDS.items())
    for parents, lets in defs:
        body = " ".join(f"let {field.split()[1]} = {value};" for field, value in lets.items())
        text += f"def : {parents} {{ {body} }}\n"
    remembered = "".join(text_listing(load(text)))
    with mock.patch.object(Formulas, "learn"):
        assert "".join(text_listing(load(text))) == remembered
