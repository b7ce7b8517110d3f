"""The public API is a promise: a program written against it must keep working."""

import importlib.util
import inspect
import json
import os
import re
import subprocess
import sys

import pytest

import isel
from tests.project.test_docs import parser_of
from tests.support.toy import EXAMPLES, ROOT, toy_with
from tests.support.toy import isel as command

MADD = EXAMPLES / "madd.dag"


# What has been released. These lists only ever grow.
NAMES = "DEFAULT Config Hooks IselError Refused Result Table Undecided Unsupported"
SIGNATURES = {
    "select_instructions": "(source, config=None, *, emit='ptx')",
    "trace": "(source, config=None, *, verbose=False)",
    "explain": "(source, config=None)",
    "load_table": "(table, *, include_dirs=(), defines=(), llvm=None, intrinsics=None)",
    "save_table": "(table, path)",
    "needs": "(source, config=None)",
    "show": "(table, *queries)",
    "lint": "(table, *, kinds=(), baseline=None, triple='', hooks=None)",
    "diff": "(before, after, sources=(), config=None)",
    "coverage": "(sources, config=None, *, witness=False)",
    "Config": "(*, table=None, triple='', cpu='', features='', opt=2, options=<factory>, answers=<factory>, ir=None, "
    "hooks=None, llc=None, replay=True, engine='')",
}
TABLE_FLAGS = "-I -D --llvm --intrinsics"
ONE_TABLE_FLAGS = f"{TABLE_FLAGS} --llvm-src --target"
LLC_FLAGS = "--triple --cpu --features -O --option --llc"
SUBTARGET_FLAGS = f"{LLC_FLAGS} --set --ir --hooks"
SELECTING_FLAGS = f"--table {ONE_TABLE_FLAGS} {SUBTARGET_FLAGS}"
FLAGS = {
    "select": f"{SELECTING_FLAGS} --emit --keep-going --function --check --jobs",
    "trace": f"{SELECTING_FLAGS} --function --block --node --style -v --verbose --html --keep-going",
    "explain": f"{SELECTING_FLAGS} --json --node --want --function --block -v --verbose",
    "coverage": f"{SELECTING_FLAGS} --lcov --witness --fail-under --json",
    "diff": f"{TABLE_FLAGS} {SUBTARGET_FLAGS} --json",
    "dag": f"{LLC_FLAGS} --stage --emit --function --keep-going",
    "lint": f"{ONE_TABLE_FLAGS} --kind --baseline --write-baseline --triple --hooks --json",
    "show": f"{ONE_TABLE_FLAGS} --op --intrinsic --instruction --ptx --asm --stats --disassemble --encoding --json",
    "gen": f"{ONE_TABLE_FLAGS} -o -d --encoding --omit-comments --write-if-changed --time-phases --no-cache",
    "records": "-I -D --llvm --json",
}
PATTERN_KEYS = "source result instruction condition file line instantiated_at"
SHADOWED_SUB = "def : Pat<(sub GPR:$a, GPR:$b), (ADDrr GPR:$a, GPR:$b)>;"


def test_the_public_names():
    assert set(dir(isel)) >= {*NAMES.split(), *SIGNATURES, "__version__"}
    assert all(getattr(isel, name) for name in isel.__all__)


def test_no_module_can_hide_a_public_name():
    """Importing `isel.trace`, were there one, would put the module in the function's place."""
    assert [name for name in isel.__all__ if importlib.util.find_spec(f"isel.{name}")] == []


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_promised_arguments(name):
    parameters = inspect.signature(getattr(isel, name)).parameters.values()
    bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
    assert str(bare) == SIGNATURES[name]


@pytest.mark.parametrize("name", FLAGS)
def test_the_promised_flags(name):
    assert (
        set(FLAGS[name].split()) - {flag for action in parser_of(name)._actions for flag in action.option_strings}
        == set()
    )


def keys_in(document):
    if isinstance(document, dict):
        return set(document).union(*map(keys_in, document.values()))
    return set().union(*map(keys_in, document)) if isinstance(document, list) else set()


@pytest.mark.parametrize(
    ("arguments", "keys"),
    [
        (["lint", "{}"], f"findings kind message id pattern winners dag flags assumes in_baseline {PATTERN_KEYS}"),
        (
            ["diff", "toy", "{}"],
            "changes kind before after detail intrinsics added removed fragments changed bytes nodes",
        ),
        (
            ["coverage", MADD, "--table", "toy", "--witness"],
            "total files families selected_by_hand not_selected patterns name covered wins witness dag flags assumes",
        ),
        (["show", "toy", "madd"], f"patterns pattern complexity spellings available instructions {PATTERN_KEYS}"),
        (["show", "toy", "--stats"], "patterns bytes"),
    ],
)
def test_the_promised_json_keys(tmp_path, arguments, keys):
    path = toy_with(tmp_path, SHADOWED_SUB)
    assert keys_in(command(*(path if word == "{}" else word for word in arguments), "--json").json) >= set(keys.split())


def test_a_released_baseline_still_holds(tmp_path):
    (tmp_path / "baseline.json").write_text('{"findings": [{"id": "d53f5af7bdd8"}]}')
    done = command("lint", toy_with(tmp_path, SHADOWED_SUB), "--baseline", tmp_path / "baseline.json")
    assert done[:2] == (0, "no findings (1 more in the baseline)\n")


def test_a_hook_has_every_member_that_the_manual_lists():
    rows = re.findall(
        r"(?m)^\| (`.*?) \|", (ROOT / "docs" / "hooks.md").read_text("utf-8").partition("## Values and")[2]
    )
    members = re.findall(r"`([\w.]+)", " ".join(rows))
    hooks, missing = isel.Hooks(), []

    @hooks.select("ISD::MUL")
    def look(context, node):
        for member in members:
            first, *rest = member.split(".")
            owner = {"value": node.operands[0], "node": node}.get(first) if rest else None
            for name in rest if owner else [first, *rest]:
                owner = getattr(owner or context, name, missing)
            missing.extend([member] if owner is missing else [])
        raise isel.Refused("looked")

    assert "looked" in isel.select_instructions(MADD, isel.Config(table="toy", hooks=hooks)).failures[0]
    assert (len(members) > 30, missing) == (True, [])


def test_selects_from_a_path_or_from_text():
    config = isel.Config(table="toy", features="+fuse")
    result = isel.select_instructions(MADD, config)
    assert (result.text, result.failures) == ("\tmadd %2, %0, %1, %0\n\tstore %2, 8(%1)\n\tret\n", ())
    assert isel.select_instructions(MADD.read_text(), config) == result
    assert json.loads(isel.select_instructions(MADD, config, emit="json").text)["target"] == "Toy"
    assert "win  (add:i32 (mul GPR:$a, GPR:$b), GPR:$c) -> MADD" in isel.trace(MADD, config).text


def test_a_failure_is_a_result_and_bad_input_an_error():
    config = isel.Config(table="toy")
    (failure,) = isel.select_instructions(MADD.read_text().replace("mul", "sdiv"), config).failures
    assert failure.startswith("sdiv is not in the table")
    with pytest.raises(isel.IselError, match="there is no DAG here"):
        isel.select_instructions("hello", config)
    with pytest.raises(isel.IselError, match=r"pass pathlib\.Path"):
        isel.select_instructions(str(MADD), config)


@pytest.mark.parametrize("name", ["toy.isel", "toy.inc"])
def test_saves_and_loads_a_table(tmp_path, name):
    isel.save_table(isel.load_table("toy"), tmp_path / name)
    table = isel.load_table(tmp_path / name)
    assert (table.target, table.llvm) == ("Toy", 10)
    assert "MADD" in isel.select_instructions(MADD, isel.Config(table=table, answers={"hasFuse": 1}), emit="dag").text


def test_hooks_answer_queries():
    hooks = isel.Hooks()
    hooks.function("hasFuse")(lambda context: True)
    assert "madd" in isel.select_instructions(MADD, isel.Config(table="toy", hooks=hooks)).text


def test_explains():
    message = "LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.match.any.sync.i32"
    (failure,) = isel.explain(message, isel.Config(table="nvptx10", cpu="sm_60"))["failures"]
    assert (failure["verdict"], failure["fix"]["cpu"]) == ("gated", "sm_70")


def test_explain_returns_what_json_would_load():
    answer = isel.explain("LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32")
    assert answer == json.loads(json.dumps(answer))
    assert set(answer) == {"failures", "notes"}


def test_a_result_has_the_notes_from_loading_its_table(tmp_path):
    (tmp_path / "names.tsv").write_text("1\tllvm.trap\n")
    table = isel.load_table("toy", intrinsics=tmp_path / "names.tsv")
    config = isel.Config(table=table)
    for notes in (
        isel.trace(MADD, config).notes,
        isel.explain(MADD.read_text().replace("mul", "sdiv"), config)["notes"],
    ):
        assert notes[0].startswith("note: toy names its own intrinsics")


def test_a_dash_is_a_file_and_nothing_is_printed(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    isel.save_table(isel.load_table("toy"), "-")
    assert isel.load_table("-").target == "Toy"
    assert isel.trace(MADD, isel.Config(table="-")).notes
    assert (os.listdir(), capfd.readouterr()) == (["-"], ("", ""))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: isel.select_instructions(b"t0: ch = EntryToken"), "source must be str or PathLike, not bytes"),
        (lambda: isel.trace(MADD, {"table": "toy"}), "config must be Config or None, not dict"),
        (lambda: isel.Config(features=["+fuse"]), "features must be str, not list"),
        (lambda: isel.Config(opt="2"), "opt must be int, not str"),
        (lambda: isel.Config(options=["nvptx-fma-level=0"]), "options must be Mapping, not list"),
        (lambda: isel.Config(answers={"hasFuse": None}), "a value of answers must be str or int, not NoneType"),
        (lambda: isel.Config(hooks="my_hooks.py"), "hooks must be Hooks or None, not str"),
        (lambda: isel.load_table("toy", include_dirs="include"), "include_dirs must be a list, not str"),
        (lambda: isel.load_table("toy", llvm="21"), "llvm must be int or None, not str"),
        (lambda: isel.save_table("toy", "toy.isel"), "table must be Table, not str"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, cause):
    with pytest.raises(TypeError, match=cause):
        call()


def test_an_error_has_its_cause_and_place(tmp_path):
    with pytest.raises(isel.IselError, match="opt is 0 to 3") as caught:
        isel.Config(opt=7)
    assert caught.value.location is None
    (tmp_path / "bad.td").write_text("\ndef A : B;")
    with pytest.raises(isel.IselError) as caught:
        isel.load_table(tmp_path / "bad.td")
    place = caught.value.location
    assert (place.file, place.line, place.column) == (str(tmp_path / "bad.td"), 2, 9)
    assert str(caught.value).startswith(f"{place.file}:2:9: error: {caught.value.message}")


@pytest.mark.parametrize("answer", [True, False])
def test_an_answer_may_be_a_bool(answer):
    result = isel.select_instructions(MADD, isel.Config(table="toy", answers={"hasFuse": answer}))
    assert ("madd" in result.text) == answer


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        (["lint", "{}"], isel.lint),
        (["lint", "{}", "--kind", "tie"], lambda path: isel.lint(path, kinds=["tie"])),
        (["diff", "toy", "{}", MADD], lambda path: isel.diff("toy", path, [MADD])),
        (["show", "{}", "sub"], lambda path: isel.show(path, "sub")),
        (
            ["coverage", MADD, "--table", "{}", "--witness"],
            lambda path: isel.coverage([MADD], isel.Config(table=path), witness=True),
        ),
    ],
)
def test_a_function_returns_what_its_command_prints(tmp_path, arguments, call):
    path = toy_with(tmp_path, SHADOWED_SUB)
    done = command(*(path if word == "{}" else word for word in arguments), "--json")
    answer = call(path)
    assert answer.pop("failures", []) == []
    assert answer == {**done.json, "notes": done.err.splitlines()}


@pytest.mark.parametrize(
    ("flags", "config", "verdict"),
    [
        ([], isel.Config(cpu="", features=""), "selects"),
        (["--cpu=", "--features="], isel.Config(cpu=isel.DEFAULT, features=isel.DEFAULT), "gated"),
    ],
)
def test_an_empty_cpu_is_not_stated_and_default_is_what_an_empty_flag_asks_for(tmp_path, flags, config, verdict):
    paste = tmp_path / "paste.txt"
    paste.write_text("llc -mcpu=sm_80 k.ll\nLLVM ERROR: Cannot select: intrinsic %llvm.nvvm.match.any.sync.i32\n")
    failures = isel.explain(paste, config)["failures"]
    assert failures == command("explain", paste, "--json", *flags).json["failures"]
    assert failures[0]["verdict"] == verdict


def test_a_program_written_against_the_first_release_still_runs(tmp_path):
    program = [sys.executable, ROOT / "tests" / "api" / "released_program.py", tmp_path]
    done = subprocess.run(program, capture_output=True, text=True, check=False)
    assert (done.stderr, done.stdout) == ("", "<text> 2 True\n")
