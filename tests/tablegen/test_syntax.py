import functools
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


def test_the_grammars_shortcuts_change_nothing(tmp_path, root, monkeypatch):
    firsts = ["a", "1", '"s"', "[a]", "[]", "[a, b,]", "C<a>", "(o a)", "!f(a)", "?", "$x", "{a}"]
    suffixes = ["", ".f", "[0]", "{0}", " # a", "<T>", ":$x", " = a", ' "t"', " -1"]
    places = [
        "[@]",
        "[@]<T>",
        "[a, @]",
        "C<@>",
        "C<a, @>",
        "!f(@)",
        "!f(@, a)",
        "(o @)",
        "(@ a)",
        "(o a, @)",
        "(o:$n @, a)",
    ]
    sources = []
    for first, suffix, place in itertools.product(firsts, suffixes, places):
        (tmp_path / "a.td").write_text(f"defvar v = {place.replace('@', first + suffix)};")
        sources.append(Preprocessor([], []).read(str(tmp_path / "a.td")))

    def outcomes():
        return [(repr(statements), error and error.position) for statements, error in map(parse, sources)]

    with_shortcuts = outcomes()
    grammar = (root / "grammar" / "tablegen.lark").read_text()
    plain, count = re.subn(r"    // Shortcuts\n(    \|.*\n)+", "", grammar)
    monkeypatch.setattr(parser, "read_text", lambda path: plain)
    monkeypatch.setattr(parser, "_lark", functools.cache(parser._lark.__wrapped__))
    assert count > 0
    assert outcomes() == with_shortcuts
    assert sum(error is None for _, error in with_shortcuts) > len(sources) / 3
