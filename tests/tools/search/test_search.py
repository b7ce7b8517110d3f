import re

import pytest

from isel.formats.load import load_table
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.targets.nvptx.statements import mnemonics_in
from isel.targets.registry import printer_for
from isel.tools.search.find import ANYTHING, INSTRUCTION, INTRINSIC, OPERATION, SPELLING, Query, Search
from isel.tools.search.mnemonics import Speller
from tests.support.toy import EXAMPLES, isel


@pytest.fixture(scope="module")
def nvptx():
    return Search(load_table("nvptx10"))


@pytest.mark.parametrize(
    ("words", "instructions"),
    [
        (["--op", "mul"], ["MULri", "MADD", "MADD", "MULrr"]),
        (["--op", "load"], ["LOAD", "LOAD"]),
        (["--instruction", "SUB*"], ["SUBri", "SUBrr"]),
        (["--ptx", "addi"], ["ADDri"]),
        (["mul", "add"], ["MADD", "MADD"]),
    ],
)
def test_finds_patterns_in_priority_order(words, instructions):
    hits = isel("show", "toy", *words, "--json").json["patterns"]
    assert [hit["pattern"]["instruction"] for hit in hits] == instructions


def test_suggests_a_name_when_nothing_matches():
    assert isel("show", "toy", "maddd") == (1, "", "note: nothing in toy matches 'maddd'; did you mean 'madd'?\n")


def test_gives_the_processors(nvptx):
    assert isel("show", "toy", "madd", "--json").json["patterns"][0]["available"] == "toy2"
    assert {hit.available for hit in nvptx.find([Query(ANYTHING, "mul.wide.s32")])} == {"any GPU"}
    matches = nvptx.find([Query(INTRINSIC, "int_nvvm_match_any_sync_i32")])
    assert {hit.available for hit in matches} == {"sm_70 or later, with PTX 6.0 or later"}


def test_spellings_have_the_modes_that_the_pattern_fixes(nvptx):
    hits = list(nvptx.find([Query(SPELLING, "cvt.rzi.ftz.s32.f32"), Query(OPERATION, "fp_to_sint")]))
    assert [(hit.pattern.instruction, hit.spellings) for hit in hits] == [("CVT_s32_f32", ["cvt.rzi.ftz.s32.f32"])]


def test_names_instructions_that_have_no_pattern(nvptx):
    assert nvptx.without_patterns([Query(INSTRUCTION, "BFE_U32rii")]) == ["BFE_U32rii"]


def test_reads_the_instructions_of_ptx():
    text = """
    .version 7.3
    .visible .func (.param .b32 out) f(
        .param .b64 f_param_0
    )
    {
        .reg .b32 %r<3>; /* add.s32 in a
        comment; */ mov.u32 %r1, 5;  // sub.s32 too
    $L__BB0_1: @!%p1 bra $L__BB0_1;
        { .reg .u64 c; add.cc.u64 c, c, 1; addc.u64 c, 0, 0; }
        call.uni (retval0),
        helper,
        (
        param0
        );
        ld.shared::cta.u32 %r2, [%rd1];
        ret;
    }
    """
    expected = ["mov.u32", "bra", "add.cc.u64", "addc.u64", "call.uni", "ld.shared::cta.u32", "ret"]
    assert mnemonics_in(text.splitlines()) == dict.fromkeys(expected, 1)


def test_tells_the_three_sources_of_an_instruction_apart(nvptx):
    found = [nvptx.source_of(mnemonic, 1) for mnemonic in ("xor.b32", "ld.global.u64", "madc.hi.cc.u64")]
    assert [(bool(source.patterns), bool(source.instructions)) for source in found] == [
        (True, True),
        (False, True),
        (False, False),
    ]


def test_accounts_for_every_instruction_that_nvcc_wrote(shared):
    path = next((shared / "seeds").glob("002_*"))
    lines = [line.split("//")[0].strip() for line in path.read_text().splitlines()]
    words = [line.split()[line.startswith("@")].rstrip(";") for line in lines if line]
    expected = {word for word in words if word[0].islower() and ("." in word or word in ("bra", "ret"))}
    assert {
        entry["mnemonic"] for entry in isel("show", "nvptx10", "--asm", path, "--json").json["instructions"]
    } == expected


@pytest.mark.parametrize("table", ["nvptx10", "nvptx22"])
def test_every_instruction_that_starts_with_a_word_has_a_spelling(table):
    speller = Speller(printer_for(load_table(table), Settings(), Reporter()))
    worded = [each for each in speller.instructions() if re.match(r"(\$\{\w+\})?[a-z]", each.assembly)]
    assert len(worded) > 1000
    assert [each.name for each in worded if not speller.of_instruction(each.symbol)] == []


def test_accounts_for_all_that_select_prints(tmp_path):
    ptx = isel("select", EXAMPLES / "saxpy.dag").out + "prototype_0 : .callprototype ()_ (.param .b32 _);\n"
    (tmp_path / "saxpy.ptx").write_text(ptx)
    found = isel("show", "--asm", tmp_path / "saxpy.ptx", "--json").json["instructions"]
    assert "ld.global.b32" in [entry["mnemonic"] for entry in found]
    assert [entry["mnemonic"] for entry in found if not entry["instructions"]] == []


@pytest.mark.parametrize("prefix", ["", "> "])
def test_a_message_around_assembly_holds_no_instructions(tmp_path, prefix):
    message = "Hello there, look:\n\n```\nk:\n\tld.param.b64 \t%rd0, [k_param_0];\n\tret;\n```\n\nAny idea? Thanks\n"
    (tmp_path / "mail.ptx").write_text("".join(prefix + line for line in message.splitlines(keepends=True)))
    found = isel("show", "--asm", tmp_path / "mail.ptx", "--json").json["instructions"]
    assert [each["mnemonic"] for each in found] == ["ld.param.b64", "ret"]
