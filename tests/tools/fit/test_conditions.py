from itertools import product

from hypothesis import example, given
from hypothesis import strategies as st

from isel.formats.load import load_table
from isel.tools.fit.conditions import Conditions

ATOMS = st.one_of(
    st.sampled_from(["a()", "b()", "true", "false"]),
    st.builds("n() {} {}".format, st.sampled_from(["<", "<=", "==", "!=", ">", ">="]), st.integers(0, 4)),
    st.builds("{} < n()".format, st.integers(0, 4)),
)
FORMULAS = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("!({})".format, inner) | st.builds("({}) {} ({})".format, inner, st.sampled_from(["&&", "||"]), inner)
    ),
)


def holds(text, a, b, n):
    text = text.replace("&&", "and").replace("||", "or").replace("!(", "not (").replace("()", "")
    return bool(eval(text, {"a": a, "b": b, "n": n, "true": True, "false": False}))


@example("n() <= 0", "n() == 0")
@given(FORMULAS, FORMULAS)
def test_agrees_with_trying_every_value(true, false):
    model = Conditions(load_table("toy")).model([true], [false])
    cases = product((0, 1), (0, 1), range(-1, 7))
    assert (model is not None) == any(holds(true, *case) and not holds(false, *case) for case in cases)
    if model is not None:
        values = [int(dict(model.answers).get(name, 0)) for name in "abn"]
        assert holds(true, *values)
        assert not holds(false, *values)
