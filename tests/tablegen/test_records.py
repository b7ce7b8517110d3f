import hashlib
import json
import weakref

import pytest

from isel.support import collector
from isel.support.diagnostics import IselError, Reporter
from isel.tablegen.values import Bits


def test_getters_check_types(load):
    records = load('class C; def B : C; def A : C { bits<3> n = 5; string s = "x"; list<C> l = [B]; int unset; }')
    record = records.defs["A"]
    assert (record["n"], record.integer("n"), record.string("s")) == (Bits(3, 5), 5, "x")
    assert record.records("l") == (records.defs["B"],)
    assert record.get("unset", 7) == record.get("missing", 7) == 7
    assert [found.name for found in records.derived("C")] == ["A", "B"]
    with pytest.raises(IselError, match="field 's' of 'A' must be a dag, but is \"x\""):
        record.dag("s")


def test_ids_follow_creation_and_places_follow_the_text(load):
    records = load("def o;\nmulticlass M {\n def b { dag d =\n (o 1); }\n def a; }\ndef z;\ndefm m : M;")
    assert [record.name for record in sorted(records.defs.values(), key=lambda r: r.id)] == ["o", "z", "mb", "ma"]
    record = records.defs["mb"]
    assert (record.location.line, [place.line for place in record.instantiations]) == (3, [7])
    assert record.locate(record.dag("d").position)[1:3] == (4, 2)


def test_includes_are_listed_with_who_asked_for_them(load, tmp_path):
    (tmp_path / "first").mkdir()
    guarded = b'#ifndef PART\n#define PART\ninclude "part.td"\ndef part;\n#endif\n'
    (tmp_path / "part.td").write_bytes(guarded)
    records = load('include "part.td"\ninclude "part.td"\ndef after;', include_dirs=[tmp_path / "first"])
    assert [record.location[:2] for record in records.defs.values()] == [
        (str(tmp_path / "part.td"), 4),
        (str(tmp_path / "main.td"), 3),
    ]
    assert records.files[1:] == [(str(tmp_path / "part.td"), hashlib.sha256(guarded).hexdigest())]
    assert records.includes == [
        (str(tmp_path / it), "part.td", str(tmp_path / "part.td")) for it in ("main.td", "part.td")
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_read_alike_however_saved(load, encoding):
    text = "#ifdef A\r\ndef a { code c = [{é\r\n}]; }\r\n#endif\r\n"
    assert load(text.encode(encoding), defines=["A"]).defs["a"]["c"] == "é\n"


def test_an_empty_file_has_no_records(load):
    assert load("").defs == load("// nothing").defs == {}


def test_old_versions_have_fewer_keywords_and_a_leading_paste(load):
    records = load(
        'def true; def A { bit dump = 1; bit assert = dump; string s = #"a" ## 1; dag d = (true); }', llvm=10
    )
    assert [value for _, value in records.defs["A"].fields()][:3] == [True, True, "a1"]
    assert records.defs["A"].dag("d").operator is records.defs["true"]


def test_an_outer_defvar_hid_a_loop_variable_before_llvm_17(load):
    text = "foreach j = [0] in { defvar i = 1; foreach i = [2] in def A { int x = i; } }"
    assert [load(text, llvm=llvm).defs["A"]["x"] for llvm in (16, 18)] == [1, 2]


def test_a_range_prints_its_step_from_llvm_18(load):
    text = "class C<int n> { list<int> l = !range(n); }"
    printed = [repr(load(text, llvm=llvm).classes["C"]["l"]) for llvm in (17, 18)]
    assert printed == ["!range(0, C:n)", "!range(0, C:n, 1)"]


def test_dumps_and_dropped_defs_are_reported(load):
    reporter = Reporter()
    records = load('multiclass M { def a; dump "here"; } foreach i = [1, 2] in defm : M;', reporter=reporter)
    assert list(records.defs) == ["anonymous_0a"]
    assert [message.split(":")[0] for message in reporter.messages] == ["note", "warning", "note"]


def test_progress_rises_to_the_total(load):
    calls = []
    load("def;" * 5000, progress=lambda done, total: calls.append(done / total))
    assert len(calls) > 1
    assert calls == sorted(calls)
    assert calls[-1] == 1


def test_the_command(run_isel, tmp_path):
    text = "#ifdef ON\ndef A { int x = 1; }\n#endif\n"
    assert run_isel("records", "-", "-DON", stdin=text).stdout.endswith("def A {\n  int x = 1;\n}\n")
    run_isel("records", "-", "-D", "ON", "--json", "-o", tmp_path / "out.json", stdin=text)
    assert json.loads((tmp_path / "out.json").read_text())["A"]["x"] == 1
    failed = run_isel("records", "-", stdin="def A : B;")
    assert (failed.returncode, failed.stderr) == (
        2,
        "<stdin>:1:9: error: there is no class 'B'\n  def A : B;\n          ^\n",
    )


def test_records_are_freed_without_the_garbage_collector(load):
    class Marker(str):
        pass

    records = load("class C<int n> { int x = n; } multiclass M { def a : C<C<1>.x>; } defm m : M;")
    records.defs["ma"].values.append(marker := Marker())
    alive = weakref.ref(marker)
    with collector.paused():
        del records, marker
        assert alive() is None


def test_a_newer_llvm_is_read_as_the_newest_known_with_a_warning(load):
    reporter = Reporter()
    assert load("def A;", llvm=31, reporter=reporter).llvm == 23
    assert reporter.messages == ["warning: LLVM 31 is newer than isel: its files are read as those of LLVM 23"]
