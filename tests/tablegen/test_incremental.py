"""After any edit, a load that remembers earlier ones equals one that starts afresh."""

import random
import re

import pytest

from isel.support.diagnostics import IselError, Reporter
from isel.tablegen.incremental.memory import Memory
from isel.tablegen.load import load_records
from isel.tablegen.records import spell_record
from isel.tablegen.values import Dag
from tests.support.random_tablegen import random_program

HEAD = """class Ahead;
class Box<int n> { int N = n; string Own = NAME; }
class Holder<Box b> { Box Inner = b; int N = !add(b.N, 1); list<Box> Many = !foreach(i, [1, 2], Box<i>); }
class Ahead { int A = 1; }
def op; def box : Box<1>;
multiclass Pair<int n> { def : Box<n>; def _b : Holder<Box<n>>; def _c : Holder<!cast<Holder>(NAME # _b).Inner>; }
defvar global = 3;
"""
STATEMENTS = [
    *("def : Box<{n}>;", "def : Holder<Box<{n}>>;", "def own{n} : Holder<box>;", "def : Ahead;", "def : Box<global>;"),
    *("defm : Pair<{n}>;", "defm pair{n} : Pair<{n}>;", "foreach i = 0-{n} in def : Holder<Box<i>>;", "// {n}\n"),
    "def {{ dag D = (op Box<{n}>, !cast<string>(Box<1>)); list<string> L = [!cast<string>(Box<{n}>)]; }}",
    'def {{ bit Has = !exists<Holder>("own{n}"); }}',
    "def x{n} : Ahead;",
    'def {{ list<Ahead> All = !instances<Ahead>("^x"); }}',
    "let N = {n} in {{ def : Box<1>;\n def : Holder<box>; }}",
    "if !eq(global, {n}) then def : Box<7>;",
    "if !lt(global, {n}) then def : Box<8>; else def : Box<9>;",
    "defset list<Box> set{n} = {{ def : Box<2>; }} def {{ list<Box> L = set{n}; }}",
    'dump "seen " # Box<{n}>;',
    "class Late{n} : Box<{n}>; def : Late{n};",
]
RARE = [
    *(
        "def : Box<{n}",
        "def : Missing;",
        "def {{ dag D = (op typo); }}",
        "else def : Box<1>;",
        "class Late{n} {{ int L; }}",
    ),
    *(
        "def {{ int Size = !size(!cast<string>(Box<{n}>)); }}",
        "def {{ Box B = anonymous_{n}; }}",
        'include "missing.td"',
    ),
    "multiclass Digit{n} {{ def 1 : Box<1>; }} defm : Digit{n};",
]


def outcome(path, evaluator=None, llvm=21):
    reporter = Reporter()
    try:
        records = load_records(path, llvm=llvm, reporter=reporter, evaluator=evaluator)
    except IselError as error:
        return str(error), reporter.messages
    defs = records.defs.values()
    places = [(it.name, it.id, it.location, it.instantiations) for it in defs]
    dags = [it.locate(value.position) for it in defs for value in it.values if isinstance(value, Dag)]
    return list(map(spell_record, defs)), places, dags, reporter.messages


def edit(generator, lines, new_line):
    lines, draw = list(lines), generator.random()
    place = generator.randrange(len(lines) + 1)
    if draw < 0.4 or place == len(lines):
        lines.insert(place, new_line())
    elif draw < 0.6:
        del lines[place]
    elif draw < 0.7:
        lines.insert(generator.randrange(len(lines)), lines.pop(place))
    else:
        lines[place] = re.sub(r"(?<=[<, ])\d", lambda _: str(generator.randrange(4)), lines[place], count=1)
    return lines


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_of_defs_classes_and_includes(tmp_path, seed):
    generator, memory = random.Random(seed), Memory()

    def new_line():
        return generator.choice(RARE if generator.random() < 0.1 else STATEMENTS).format(n=generator.randrange(30))

    files = {"head.td": HEAD.splitlines(), "part.td": [], "main.td": ['include "head.td"', 'include "part.td"']}
    sound = 0
    for _ in range(60):
        name = generator.choice(["head.td", "part.td", "part.td", "main.td", "main.td"])
        edited = files | {name: edit(generator, files[name], new_line)}
        for name, lines in edited.items():
            (tmp_path / name).write_text("\n".join(lines) + "\n")
        expected = outcome(tmp_path / "main.td")
        assert outcome(tmp_path / "main.td", memory) == expected
        if len(expected) > 2:  # an edit that breaks the file is undone with the next
            files, sound = edited, sound + 1
    assert sound > 20


@pytest.mark.parametrize("llvm", [10, 14, 18, 23])
def test_random_edits_of_random_programs(tmp_path, llvm):
    generator, path = random.Random(llvm), tmp_path / "main.td"
    for _ in range(8):
        memory, lines = Memory(), random_program(generator, llvm).splitlines()
        for number in range(6):
            path.write_text("\n".join(edit(generator, lines, lambda: "def : Box<4>;") if number else lines))
            assert outcome(path, memory, llvm) == outcome(path, None, llvm)


def test_only_what_an_edit_can_change_runs_again(tmp_path):
    memory, path = Memory(), tmp_path / "main.td"

    def statements_run(text):
        path.write_text(text)
        assert outcome(path, memory) == outcome(path)
        return memory.statements_run

    users = "def first : Box<5>;\ndef : Holder<first>;\n" + "defm : Pair<7>;\n" * 20
    assert statements_run(HEAD + users) == 30
    assert statements_run(HEAD + "\n// moved\n" + users) == 0
    assert statements_run(HEAD + "def : Box<9>;\n" + users) == 1
    assert statements_run(HEAD + users.replace("<5>", "<6>")) == 2
    statements_run(HEAD + "def : ;" + users)
    assert statements_run(HEAD + users.replace("<5>", "<6>")) == 0
