"""Reading .inc files: versions, damage, and files as people save them."""

import re

import pytest

from isel.compiler.matcher import tree
from isel.formats.inc.read import read_inc
from isel.formats.inc.write import write_inc
from isel.formats.layout.encode import encode
from isel.formats.load import load_table
from isel.support.diagnostics import IselError
from isel.table import description
from isel.table.steps import Op, walk
from tests.support.inc_text import code_of

FINISH = "OPC_MorphNodeTo0, TARGET_VAL(T::A), 0, 0,"


def inc(*lines, byte="unsigned char", head="", after=""):
    return "\n".join([f"{head}static const {byte} MatcherTable[] = {{", *lines, "0", "};" + after])


def integers(table):
    return [step.value for step in walk(table.steps) if step.op == Op.CHECK_INTEGER]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["OPC_RecordNode,", "OPC_RecordNod,", FINISH], "x.inc:3: .* offset 1: unknown opcode OPC_RecordNod.*did you"),
        (["OPC_RecordNode,", "OPC_Scope, 90,", FINISH, "0,"], "x.inc:3: .* offset 2: this scope runs to offset 93"),
        (["OPC_Scope, 4,", FINISH, "0,"], "runs to offset 6 by its size, but its items end at 7"),
        (["OPC_RecordNode,"], "offset 1: expected an opcode, found '0'"),
        ([FINISH, FINISH], "x.inc:3: .* a single 0 should follow"),
        (["OPC_Scope, 5,", FINISH], "the array ends in the middle of the table"),
        (["OPC_RecordNode,", "OPC_MoveParent,", FINISH], "x.inc:3: .* offset 1: the item moves above the root"),
        (["OPC_RecordNode,", "OPC_CheckSame, 1,", FINISH], "x.inc:3: .* slot 1 is used, but only 1 are filled"),
        (["OPC_EmitMergeInputChains, 0,", FINISH], "there are no chains to merge"),
        (["OPC_CheckPredicate, 0,", FINISH], "x.inc:2: .* does not define node predicate 0"),
        (["OPC_CheckOpcode, ISD::ADD,", FINISH], r"expected TARGET_VAL\(...\), found 'ISD::ADD'"),
        (["OPC_CheckInteger, " + "1|128," * 11 + "0,", FINISH], "a number is longer than 64 bits"),
        (["OPC_MoveChild0,"] * 5000 + [FINISH], "over the limit of 4000 items"),
    ],
)
def test_damage_is_refused_with_its_line_and_offset(lines, message):
    with pytest.raises(IselError, match=message):
        read_inc(inc(*lines), "x.inc")


def test_deep_nesting_is_refused():
    body, size = FINISH, 5
    for _ in range(300):
        body, size = f"OPC_Scope, {size & 127}|128,{size >> 7},\n{body} 0,", size + 4
    with pytest.raises(IselError, match="nested over the limit of 200"):
        read_inc(inc(body), "x.inc")


def test_a_wrong_total_is_refused():
    with pytest.raises(IselError, match=r"x.inc:4: .* offset 6: .* the file says that it has 7 bytes"):
        read_inc(inc(FINISH, after=" // Total Array size is 7 bytes"), "x.inc")


def test_a_file_cut_anywhere_before_its_last_function_ends_is_refused(toy_inc):
    start, end = toy_inc.index("MatcherTable[] = {") + 20, toy_inc.rindex("  }\n}")
    for cut in range(start, end, 97):
        with pytest.raises(IselError, match=r"x.inc:\d+: .*(cut short|does not define)"):
            read_inc(toy_inc[:cut], "x.inc")


def with_integer(*comment, indent=" "):
    return inc(f"{indent}OPC_CheckInteger, 7,", indent + FINISH, *comment)


def source(value):
    return f"// Src: {value}:{{ *:[i32] }} - Complexity = 5\n// Dst: (A)"


@pytest.mark.parametrize(
    ("text", "llvm", "versions", "value"),
    [
        (with_integer(source(7)), 12, "11 to 12", 7),
        (with_integer(source(-3)), 14, "13 to 17", -3),
        (with_integer(indent="  "), 10, "", 7),
        (with_integer(source(-3), indent="  "), 14, "13 to 17", -3),
        (inc("OPC_CheckInteger, 7, OPC_EmitStringInteger, MVT::i32, T::low,", FINISH), 14, "13 to 17", -3),
        (inc("OPC_CheckInteger, 7, OPC_EmitInteger, MVT::i32, T::low,", FINISH), 12, "11 to 12", 7),
        (inc("OPC_CheckInteger, 7, OPC_CheckTypeI32,", FINISH), 19, "18 to 19", -3),
        (
            inc(
                "OPC_CheckInteger, 7, OPC_RecordNode, OPC_EmitCopyToReg2, 0, TARGET_VAL(T::R),",
                source(7),
                FINISH,
                source(7),
            ),
            12,
            "11 to 12",
            7,
        ),
        (inc("OPC_CheckInteger, 7, OPC_CheckType, /*MVT::v4i16*/49,", FINISH), 20, "", -3),
        (inc("OPC_CheckInteger, 7, OPC_CheckType, /*MVT::v4i16*/50,", FINISH), 21, "", -3),
        (inc("OPC_CheckInteger, 7, OPC_CheckType, 12,", FINISH, head="// COVERAGE_IDX_VAL\n"), 21, "20 to 21", -3),
        (inc("OPC_CheckInteger, 125,", FINISH, byte="uint8_t"), 22, "", -3),
    ],
)
def test_the_version_is_inferred(text, llvm, versions, value):
    table = read_inc(text, "x.inc")
    assert (table.llvm, table.header.versions, integers(table)) == (llvm, versions, [value])


def test_an_ambiguous_version_is_asked_for():
    with pytest.raises(IselError, match=r"(?s)LLVM 10 to 12 or from LLVM 13 to 17.*--llvm N"):
        read_inc(with_integer(), "x.inc")
    assert integers(read_inc(with_integer(), "x.inc", 11)) == [7]
    assert integers(read_inc(with_integer(), "x.inc", 16)) == [-3]
    numeric = inc("OPC_CheckType, 50,", FINISH, head="// COVERAGE_IDX_VAL\n")
    with pytest.raises(IselError, match="from LLVM 20 or from LLVM 21"):
        read_inc(numeric, "x.inc")
    assert [read_inc(numeric, "x.inc", llvm).steps[0].types for llvm in (20, 21)] == [("v8i16",), ("v4i16",)]


@pytest.mark.parametrize(("llvm", "versions"), [(11, "11 to 12"), (16, "13 to 17")])
def test_without_comments_the_numbers_of_intrinsics_tell_the_version(llvm, versions):
    calls = [[tree.CheckInteger(number, 0), tree.EmitNode("T::A", (), (), pattern=0)] for number in range(100, 140)]
    matcher = [tree.SwitchOpcode([("ISD::INTRINSIC_WO_CHAIN", [tree.Scope(calls)])])]
    pattern = description.PatternInfo(*[description.Tree(description.OPERATOR, "a")] * 2, 3)
    text = write_inc(encode(matcher, description.Description("T", (pattern,)), llvm), comments=False)
    table = read_inc(text[text.index("static const") :].replace(" OPC_", "OPC_"), "x.inc")
    assert (table.header.versions, integers(table)) == (versions, list(range(100, 140)))


def test_a_version_that_the_file_contradicts_is_refused():
    with pytest.raises(IselError, match="from LLVM 13 to 17, not from LLVM 12"):
        read_inc(with_integer(source(-3)), "x.inc", 12)


def test_a_type_that_a_fork_added_is_named_by_its_comment():
    table = read_inc(inc("OPC_CheckType, /*MVT::i24*/7,", FINISH), "x.inc")
    assert table.steps[0].types == ("i24",)


def test_an_instrumented_table_runs_but_is_not_written():
    table = read_inc(inc("OPC_Coverage, TARGET_VAL(3),", FINISH), "x.inc")
    assert [step.op for step in walk(table.steps)] == [Op.COVERAGE, Op.MORPH_NODE_TO]
    with pytest.raises(IselError, match="instrumented"):
        write_inc(table)


def numbered(text):
    return "".join(f"{number:6}\t{line}" for number, line in enumerate(text.splitlines(keepends=True), 1))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"gen/Toy.inc\n\nreference, declaration → definition\n{text}Generated by a browser\n".encode(),
        lambda text: numbered(text).encode(),
        lambda text: re.sub("(?m)^", "> ", text).encode(),
        lambda text: re.sub(r"(?m)^(/\* *\d+\*/)", r"\1 /* two\nlines } // */", text).encode(),
    ],
)
def test_a_saved_or_pasted_file_reads_like_a_clean_one(toy_inc, tmp_path, save):
    (tmp_path / "saved.txt").write_bytes(save(toy_inc))
    table, clean = load_table(tmp_path / "saved.txt"), read_inc(toy_inc, "clean.inc")
    assert list(walk(table.steps)) == list(walk(clean.steps))
    assert [pattern[:3] for pattern in table.patterns] == [pattern[:3] for pattern in clean.patterns]
    assert re.sub(r"\\t|\s", "", repr(code_of(table))) == re.sub(r"\s", "", repr(code_of(clean)))


def test_comments_become_patterns(toy_inc):
    compiled, imported = load_table("toy"), read_inc(toy_inc, "toy.inc")
    lines = toy_inc.split("\n")
    for index, pattern in zip(compiled.finish_patterns, imported.patterns, strict=True):
        original = compiled.patterns[index]
        assert (str(pattern.source), str(pattern.result)) == (str(original.source), str(original.result))
        assert (pattern.complexity, pattern.condition) == (original.complexity, original.condition)
        assert (pattern.source.name, len(pattern.source.children)) == (
            original.source.name,
            len(original.source.children),
        )
        assert pattern.result.kind == description.INSTRUCTION
        assert f"::{pattern.result.name})" in lines[pattern.place.line - 1]


@pytest.mark.parametrize(
    "content",
    [
        "7\tllvm.toy.first\n8\tllvm.toy.second\n",
        "name,number\n# made by hand\nllvm.toy.first,7\nllvm.toy.second, 8\n",
        "enum Toy {\n  toy_first = 7,  // llvm.toy.first\n  toy_second, // llvm.toy.second (T.td:3)\n};",
    ],
)
def test_intrinsics_are_named_by_two_columns_or_a_header(toy_inc, tmp_path, content):
    (tmp_path / "toy.inc").write_text(toy_inc)
    (tmp_path / "names").write_text(content)
    table = load_table(tmp_path / "toy.inc", intrinsics=tmp_path / "names")
    assert table.intrinsic_names == {7: "llvm.toy.first", 8: "llvm.toy.second"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no intrinsics"),
        ("1 llvm.a\n2\n", "names:2: .*expected a number"),
        ("1 llvm.a\n1 llvm.b", "already llvm.a"),
    ],
)
def test_a_bad_list_of_intrinsics_is_refused(tmp_path, content, message):
    (tmp_path / "names").write_text(content)
    with pytest.raises(IselError, match=message):
        load_table("toy", intrinsics=tmp_path / "names")
