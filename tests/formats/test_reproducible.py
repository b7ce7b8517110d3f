"""The same sources give the same .isel and the same cache entry, wherever they are and wherever isel runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from isel import load_table, save_table
from tests.support.toy import ROOT, TOY, isel

EXTRA = 'def %s : Inst<(outs GPR:$d), (ins GPR:$a), "", [(set GPR:$d, (%s GPR:$a))]>;\n'


def make_project(folder):
    for name in "src", "include/deep", "build":
        (folder / name).mkdir(parents=True)
    (folder / "src/main.td").write_text(TOY + 'include "deep/extra.td"\n')
    (folder / "include/deep/extra.td").write_text(EXTRA % ("POP", "ctpop"))
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(make_project(tmp_path / "one"))
    return tmp_path / "one"


def files_of(table):
    return {pattern.place.file for pattern in table.patterns}


def test_another_installation_and_another_copy_of_the_sources_give_the_same_bytes(project, tmp_path):
    assert isel("gen", "src/main.td", "-I", "include", "-o", "here.isel").status == 0
    other, site = make_project(tmp_path / "elsewhere" / "two"), tmp_path / "site"
    for folder, place in ("isel", "isel"), ("tables", "isel/tables"), ("grammar", "isel/grammar"):
        shutil.copytree(ROOT / folder, site / place)
    script = "import sys, isel.tables, isel.cli.main as m; print(isel.tables.__path__[0]); m.main(sys.argv[1:])"
    command = [sys.executable, "-c", script, "gen", other / "src/main.td", "-I", other / "include", "-o", "there.isel"]
    done = subprocess.run(command, cwd=site, capture_output=True, text=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert done.stdout == f"{site}/isel/tables\n", done.stderr
    assert (site / "there.isel").read_bytes() == Path("here.isel").read_bytes()


def test_the_api_stores_what_the_command_does(project):
    isel("gen", "src/main.td", "-I", "include", "-o", "command.isel")
    for name in "cold.isel", "cached.isel":
        save_table(load_table(project / "src/main.td", include_dirs=[project / "include"]), name)
        assert Path(name).read_bytes() == Path("command.isel").read_bytes()


def test_an_inc_is_stored_alike_from_any_folder(project):
    isel("gen", "toy", "-o", "src/toy.inc")
    shutil.copy("src/toy.inc", "build")
    isel("gen", "src/toy.inc", "-o", "a.isel")
    isel("gen", project / "build/toy.inc", "-o", "b.isel")
    assert Path("a.isel").read_bytes() == Path("b.isel").read_bytes()
    assert files_of(load_table("src/toy.inc")) == {"src/toy.inc"}


def test_the_cache_serves_any_folder_with_paths_that_hold_there(project, monkeypatch):
    def compiles(main, include):
        done = isel("gen", main, "-I", include, "-o", "out.inc", "-d", "out.d", "--time-phases")
        assert all(map(os.path.isfile, Path("out.d").read_text().split()[1:]))
        assert files_of(load_table(main, include_dirs=[include])) >= {str(main), f"{include}/deep/extra.td"}
        return "read records" in done.err

    assert compiles("src/main.td", "include")
    monkeypatch.chdir("build")
    assert not compiles("../src/main.td", "../include")
    assert not compiles(project / "src/main.td", project / "include")


def test_the_current_folder_still_comes_first_for_includes(project, monkeypatch):
    def text():
        isel("gen", project / "src/main.td", "-I", project / "include", "-o", "out.inc")
        return Path("out.inc").read_text()

    assert "ISD::CTPOP" in text()
    Path("build/deep").mkdir()
    Path("build/deep/extra.td").write_text(EXTRA % ("SWAP", "bswap"))
    monkeypatch.chdir("build")
    assert "ISD::BSWAP" in text()


def test_a_stored_table_finds_its_sources_beside_it_and_in_include_folders(project):
    isel("gen", "src/main.td", "-I", "include", "-o", "src/main.isel")
    assert files_of(load_table("src/main.isel")) == {"src/main.td", "deep/extra.td"}
    assert files_of(load_table("src/main.isel", include_dirs=["include"])) == {"src/main.td", "include/deep/extra.td"}


def test_two_files_of_one_name_stay_apart(project):
    Path("src/main.td").write_text(TOY + 'include "extra.td"\ninclude "../src/extra.td"\n')
    Path("src/extra.td").write_text(EXTRA % ("SWAP", "bswap"))
    for _ in "cold", "cached":
        files = files_of(load_table("src/main.td", include_dirs=["include/deep"]))
        assert set(map(os.path.normpath, files)) == {"src/main.td", "src/extra.td", "include/deep/extra.td"}
