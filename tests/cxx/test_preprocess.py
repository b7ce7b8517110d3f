import pytest

from isel.cxx.text.preprocess import MacroError, clean, expand, parse_macro


def expanded(text, *definitions):
    macros = {definition.split("(")[0].split()[0]: parse_macro(definition) for definition in definitions}
    return expand(text, lambda name, offset: macros.get(name))


def test_cleaning_keeps_every_offset_and_line():
    text = (
        '#if !defined(NDEBUG) || defined(X)\na\n#elif 1\nb /* ) */\n#else\nc\n#endif\nassert(f(")"));\nLLVM_ABI d "//"'
    )
    cleaned = clean(text).text
    assert cleaned.split() == ["b", ";", "d", '"//"']
    assert [len(line) for line in cleaned.split("\n")] == [len(line) for line in text.split("\n")]


@pytest.mark.parametrize(
    ("text", "definitions", "wanted"),
    [
        ("CASE(ADD, 8)", ["CASE(op, n) case X::op##n: \\\n return #op;"], 'case X::ADD8: return "ADD";'),
        ("TWICE(ONE)", ["TWICE(x) x + x", "ONE 1"], "1 + 1"),
        ("CALL(f, g(1, 2), 3)", ["CALL(f, ...) f(__VA_ARGS__)"], "f(g(1, 2), 3)"),
        ('SELF F "SELF"', ["SELF SELF + 1", "F(x) x"], 'SELF + 1 F "SELF"'),
    ],
)
def test_macros(text, definitions, wanted):
    assert "".join(expanded(text, *definitions).split()) == "".join(wanted.split())


def test_a_use_over_several_lines_keeps_their_number():
    assert expanded("F(1,\n2)\nx", "F(a, b) a\\\n+b").count("\n") == 2


def test_a_macro_that_explodes_is_refused():
    with pytest.raises(MacroError):
        expanded("M0", *(f"M{n} " + f"M{n + 1} " * 40 for n in range(9)))
