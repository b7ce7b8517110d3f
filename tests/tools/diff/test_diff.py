import shutil
import subprocess

import pytest

from tests.support.toy import EXAMPLES, isel, toy_with

XOR = "def : Pat<(xor GPR:$a, GPR:$b), (SUBrr GPR:$a, GPR:$b)>;"
GATED = "def : Pat<(xor GPR:$a, GPR:$b), (ADDrr GPR:$a, GPR:$b)>, Requires<[HasFuse]>;"
COMPLEX = """def Address : ComplexPattern<i32, 1, "SelectNear", []>;
def : Pat<(xor GPR:$a, Address:$b), (SUBrr GPR:$a, Address:$b)>;"""


def changes(folder, before, after, *more):
    done = isel("diff", toy_with(folder, before, "a.td"), toy_with(folder, after, "b.td"), "--json", *more)
    assert done.status == bool(done.json["changes"])
    return [(change["kind"], change["detail"]) for change in done.json["changes"]]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (XOR, XOR.replace("$a", "$x"), []),
        ("", XOR, [("added", "")]),
        (XOR, "", [("removed", "")]),
        (XOR, XOR.replace("SUBrr", "MULrr"), [("changed", "was (SUBrr $a, $b)")]),
        (XOR, XOR.replace("SUBrr GPR:$a, GPR:$b", "SUBrr GPR:$b, GPR:$a"), [("changed", "was (SUBrr $a, $b)")]),
        (XOR, XOR.replace(";", ", Requires<[HasFuse]>;"), [("re-gated", "from always to HasFuse")]),
        (COMPLEX, COMPLEX.replace("Near", "Far"), [("re-gated", "from SelectNear() to SelectFar()")]),
        (XOR, "let AddedComplexity = 4 in " + XOR, [("re-ranked", "complexity from 3 to 7")]),
        (XOR + GATED, GATED + XOR, [("re-ranked", "now tried before (xor:i32 GPR:$a, GPR:$b) -> (SUBrr $a, $b)")]),
    ],
)
def test_names_each_kind_of_change(tmp_path, before, after, expected):
    assert changes(tmp_path, before, after) == expected


def test_names_a_fragment_whose_code_changed(tmp_path):
    narrower = toy_with(tmp_path, replace=[("isInt<12>", "isInt<11>")])
    isel("gen", narrower, "-o", tmp_path / "narrower.inc")
    for table in (narrower, tmp_path / "narrower.inc"):
        done = isel("diff", "toy", table, "--json")
        assert (done.status, done.json["changes"], done.json["fragments"]) == (1, [], {"changed": ["simm12"]})
    assert "fragments whose C++ changed: 1\n  simm12\n" in isel("diff", "toy", narrower).out


def test_ignores_renumbered_records_and_intrinsics(tmp_path):
    declare = 'let TargetPrefix = "toy" in def int_toy_{} : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>;\n'
    use = 'def : Inst<(outs GPR:$d), (ins GPR:$a), "m $d", [(set GPR:$d, (int_toy_{} GPR:$a))]>;\n'
    before = declare.format("middle") + use.format("middle")
    renumbered = declare.format("first") + "def : InstrInfo;\n" + before
    assert changes(tmp_path, before, renumbered) == []
    for name in ("a", "b"):
        isel("gen", tmp_path / f"{name}.td", "-o", tmp_path / f"{name}.inc")
    assert (tmp_path / "a.inc").read_text() != (tmp_path / "b.inc").read_text()
    assert isel("diff", tmp_path / "a.inc", tmp_path / "b.inc").status == 0
    grown = toy_with(tmp_path, renumbered + use.format("first"), "c.td")
    assert isel("diff", tmp_path / "a.td", grown, "--json").json["intrinsics"] == {
        "added": ["llvm.toy.first"],
        "removed": [],
    }


def test_lists_the_nodes_that_select_differently(tmp_path):
    ungated = toy_with(tmp_path, replace=[(", Requires<[HasFuse]>", "")])
    done = isel("diff", "toy", ungated, EXAMPLES / "madd.dag", "--json")
    assert [(node["node"], node["before"], node["after"]) for node in done.json["nodes"]] == [
        ("t4: add", "ADDrr t3, t1", "MADD t1, t2, t1"),
        ("t3: mul", "MULrr t1, t2", "part of another node's instruction"),
    ]
    assert done.json["bytes"]["after"] < done.json["bytes"]["before"]
    assert "nodes that select differently: 2" in isel("diff", "toy", ungated, EXAMPLES / "madd.dag").out


def test_a_table_without_comments_equals_the_one_with_them(tmp_path):
    isel("gen", "toy", "-o", tmp_path / "bare.inc", "--omit-comments")
    assert isel("diff", "toy", tmp_path / "bare.inc", "--llvm", 10).status == 0


FORMS = """multiclass Both<SDNode op> {
  def : Pat<(op GPR:$a, GPR:$b), (SUBrr GPR:$a, GPR:$b)>;
  def : Pat<(op GPR:$a, 1), (SUBrr GPR:$a, GPR:$a)>;
}
defm : Both<srl>;
defm : Both<sra>;
"""


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (FORMS.replace("(SUBrr GPR:$a, GPR:$b)", "(MULrr GPR:$a, GPR:$b)"), [("changed", 2)]),
        (FORMS + "defm : Both<rotl>;\ndefm : Both<rotr>;", [("added", 2), ("added", 2)]),
    ],
)
def test_one_entry_for_each_written_pattern(tmp_path, after, expected):
    tables = toy_with(tmp_path, FORMS, "a.td"), toy_with(tmp_path, after, "b.td")
    assert [(each["kind"], each["forms"]) for each in isel("diff", *tables, "--json").json["changes"]] == expected
    assert "and 1 more of its forms" in isel("diff", *tables).out


def test_an_instruction_that_was_only_renamed_is_paired(tmp_path):
    done = isel("diff", "toy", toy_with(tmp_path, replace=[("MADD", "MULADD")]), "--json")
    assert (done.status, done.json["changes"], done.json["renamed"]) == (1, [], [{"before": "MADD", "after": "MULADD"}])


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Of the toy target, in which the second commit adds a pattern."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    folder = tmp_path / "project/llvm/lib/Target/Toy"
    folder.mkdir(parents=True)
    (tmp_path / "project/llvm/include").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    for added in ("", XOR):
        shutil.rmtree(tmp_path / "earlier", ignore_errors=True)
        shutil.copytree("llvm", tmp_path / "earlier")
        toy_with(folder, added, "Toy.td")
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", "."], check=True)


@pytest.mark.parametrize(
    "sides",
    [
        "../earlier . --target Toy",
        "HEAD~1 HEAD --llvm-src . --target Toy",
        "HEAD~1 llvm --llvm-src llvm --target Toy",
        "HEAD~1:llvm/lib/Target/Toy/Toy.td HEAD:llvm/lib/Target/Toy/Toy.td",
    ],
)
def test_takes_checkouts_and_revisions(checkout, sides):
    (change,) = isel("diff", *sides.split(), "--json").json["changes"]
    assert change["kind"] == "added"
    assert change["after"]["file"].startswith("HEAD:/llvm/") == sides.split()[1].startswith("HEAD")


@pytest.mark.parametrize(
    ("sides", "message"),
    [
        ("nowhere HEAD --llvm-src . --target Toy", "git says: Not a valid object name nowhere"),
        ("HEAD:no.td toy", "revision HEAD has no no.td"),
        (". toy", "name one target with --target"),
    ],
)
def test_a_side_that_is_not_there(checkout, sides, message):
    done = isel("diff", *sides.split())
    assert (done.status, message in done.err) == (2, True)
