"""Parts that are built for speed, against plain models."""

import re

from hypothesis import given
from hypothesis import strategies as st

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
