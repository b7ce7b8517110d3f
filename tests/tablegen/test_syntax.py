import itertools
import re
from concurrent.futures import ThreadPoolExecutor

from isel.tablegen.syntax import parser, tree
from isel.tablegen.syntax.parser import parse
from isel.tablegen.syntax.preprocessor import Preprocessor


def parsed(path, text):
    path.write_text(text)
    return parse(Preprocessor([], []).read(str(path)))


def test_a_pattern_becomes_a_typed_tree(tmp_path):
    (statement,), error = parsed(tmp_path / "a.td", "def : Pat<(add GPR:$a, 1), cost = l[0...2]>;")
    assert error is None
    match statement:
        case tree.Def(name=None, parents=[tree.Reference(name="Pat", arguments=[source, cost])]):
            assert (source.operator.text, source.operands[0].label, source.operands[1].text) == ("add", "a", "1")
            assert isinstance(cost.value.pieces[0], tree.Range)
        case _:
            raise AssertionError(statement)


def test_the_statements_before_a_syntax_error_are_kept(tmp_path):
    statements, error = parsed(tmp_path / "a.td", "def A; if 1 then def B; ) def C;")
    assert [type(statement) for statement in statements] == [tree.Def, tree.IfStatement]
    assert error.message == "expected a statement, but found ')'"


def test_threads_can_parse_at_once(tmp_path):
    def names(number):
        statements, _ = parsed(tmp_path / f"{number}.td", f"def A{number};" * 3000)
        return [statement.name.text for statement in statements]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(names, range(3))) == [[f"A{number}"] * 3000 for number in range(3)]


def test_a_copied_tree_is_the_one_that_the_parser_builds(tmp_path, monkeypatch):
    firsts = ["a", "1", '"s"', "[a]", "[]", "C<a>", "(o a)", "!f(a)", "!cond(a: b)", "?", "$x", "{a}", "{{a}, b}", "{}"]
    suffixes = ["", ".f", "[0]", "{0}", " # a", " #", "<T>", ":$x", " = a", ' "t"', " -1"]
    places = [
        "def a : C<@>;",
        "defm : C<[a, @]>, D;",
        "def a # @ : C;",
        "def a { let b{1-0} = @; int c = 2; }",
        "def a { let append b = @; }",
        "if a then def : C<(o:$n @, a)>; else def b {}",
        "multiclass M { def a : C<(o @)>; }",
    ]
    sources = []
    for first, suffix, place in itertools.product(firsts, suffixes, places):
        statement = place.replace("@", first + suffix)
        renamed = re.sub(r"\b[a-cx1]\b", r"\g<0>2", statement)
        (tmp_path / "a.td").write_text(f"{statement} defvar v = 0; {renamed}")
        sources.append(Preprocessor([], []).read(str(tmp_path / "a.td")))

    def outcomes():
        return [(repr(trees), error and (error.position, error.message)) for trees, error in map(parse, sources)]

    with_copies = outcomes()
    copied = [parser.repeats(source, lambda models: parse(models).statements) for source in sources]
    monkeypatch.setattr(parser, "repeats", lambda tokens, parse: [])
    assert outcomes() == with_copies
    assert sum(map(bool, copied)) > len(sources) / 4
