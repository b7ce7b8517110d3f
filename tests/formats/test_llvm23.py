"""The table of LLVM 23 and later: operand lists, types by hardware mode, and bare bytes from a binary."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isel
from isel.formats.compact.encode import compact
from isel.formats.inc.read import read_inc
from isel.formats.inc.write import write_inc
from isel.formats.isel_file import read_isel, write_isel
from isel.formats.layout.numbers import opcode_order
from isel.formats.layout.operand_lists import lay_out
from isel.formats.layout.raw import Names, raw_table
from isel.formats.operands import read_variable
from isel.formats.stats import table_stats
from isel.select.events import NO_MATCH, UNDECIDED
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.support.diagnostics import IselError
from isel.table.description import HwMode
from isel.table.modes import by_mode, from_type_set_text, type_set_text, types_by_mode
from isel.table.steps import Op, walk
from tests.support import tables
from tests.support.reencode import encoded_again
from tests.support.selection import dag_of, selected, with_arguments

TEXT = (Path(__file__).parent / "data/modes23.inc").read_text()
WORD = "{(*:i32),(m1:i64)}"


def stored(table):
    return read_isel(write_isel(table), table.name)


@pytest.fixture(params=["inc", "isel", "compact", "inc again", "inc without comments"])
def table(request):
    table = read_inc(TEXT, "w.inc")
    return {
        "inc": lambda: table,
        "isel": lambda: stored(table),
        "compact": lambda: stored(compact(table)),
        "inc again": lambda: read_inc(write_inc(table), "w.inc"),
        "inc without comments": lambda: read_inc(write_inc(table, comments=False), "w.inc"),
    }[request.param]()


def block(text, type):
    return with_arguments(text.replace("T", type), (type, type))


def in_mode(mode):
    return Settings(answers={"getHwMode": str(mode)})


def failure_of(table, text, settings):
    return Selector(table, settings).select(dag_of(text)).failures[0]


def test_each_mode_has_its_own_type(table):
    for mode, own, other in (0, "i32", "i64"), (1, "i64", "i32"), (2, "i32", "i64"):
        assert selected(table, block("t3: T = add t1, t2", own), settings=in_mode(mode)) == {
            "t3": f"{own} = ADD t1, t2"
        }
        assert failure_of(table, block("t3: T = add t1, t2", other), in_mode(mode)).kind == NO_MATCH


def test_an_emitted_integer_has_the_type_of_the_mode(table):
    text = block("t3: T = add t1, Constant:T<7>", "i64")
    assert selected(table, text, settings=in_mode(1)) == {"t3": "i64 = ADD7 t1, TargetConstant:i32<-3>"}
    assert "none in this hardware mode" in failure_of(table, text.replace("i64", "i32"), in_mode(0)).reason


def test_an_unknown_mode_is_never_guessed(table):
    failure = failure_of(table, block("t3: T = add t1, t2", "i64"), Settings())
    assert failure.kind == UNDECIDED
    assert {unknown.query for unknown in failure.unknowns} == {"getHwMode"}
    assert failure_of(table, block("t3: T = add t1, t2", "i16"), Settings()).kind == NO_MATCH


def test_a_described_mode_goes_by_its_condition(table):
    table = table.replaced({"modes": [HwMode("Wide", "(Subtarget->isWide())")]})
    for answer, type in ("0", "i32"), ("1", "i64"):
        found = selected(table, block("t3: T = add t1, t2", type), settings=Settings(answers={"isWide": answer}))
        assert found == {"t3": f"{type} = ADD t1, t2"}


def test_patterns_keep_the_types_of_every_mode():
    table = read_inc(TEXT, "w.inc")
    assert (table.llvm, table.header.versions, list(table.mode_pool)) == (23, "23 to 24", [WORD, "{(m1:i32)}"])
    assert [pattern.source.types for pattern in table.patterns[:2]] == [("{(m1:i64)}",), (WORD,)]
    assert all(f"Src: {pattern.source} -" in TEXT for pattern in table.patterns[:2])
    assert sum(share.bytes for share in table_stats(table).kinds) == table.size == 47 + 4


def test_check_undef_is_of_llvm_24():
    table = read_inc(TEXT.replace("CheckImmAllZerosV", "CheckUndef"), "w.inc")
    assert table.llvm == 24
    for each in table, stored(compact(table)):
        for leaf in "undef", "poison":
            assert selected(each, block(f"t3: T = sub t1, {leaf}:T", "v4i32")) == {"t3": "v4i32 = MOVE t1"}
        assert failure_of(each, block("t3: T = sub t1, t2", "v4i32"), Settings()).kind == NO_MATCH


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("/*OperandList*/2", "/*OperandList*/3", r"w.inc:11: .* offset 14: .* out of range"),
        ("/* 2 */ 0, 2,", "/* 2 */ 0, 9,", "slot 9 is used"),
        ("/* 2 */ 0, 2,", "/* 2 */ 0, two,", "w.inc:32: .*expected a byte in OperandLists, found 'two'"),
        ("(m1:i32)}*/1,", "(m1:i32)}*/2,", "offset 9: .* out of range"),
        ("return MVT::i64;", "return pick();", "cannot tell which type this case gives"),
        ("// EndSwitchOpcode", "0,", "nothing should follow"),
        ("  case 0:\n", "  case 2:\n", "expected case 0 of getValueTypeForHwMode, found case 1"),
    ],
)
def test_damage_is_refused(old, new, message):
    assert old in TEXT
    with pytest.raises(IselError, match=message):
        read_inc(TEXT.replace(old, new), "w.inc")


def test_a_file_cut_anywhere_is_refused():
    for cut in range(TEXT.index("OPC_"), TEXT.rindex("  }\n}"), 23):
        with pytest.raises(IselError):
            read_inc(TEXT[:cut], "w.inc")


@pytest.mark.parametrize("seed", range(12))
def test_random_tables_survive_every_format(seed):
    table = tables.random_table(seed, 23)
    for comments in True, False:
        assert list(walk(read_inc(write_inc(table, comments), "t.inc").steps)) == [
            step._replace(pattern=table.finish_offsets.index(step.offset)) if step.pattern >= 0 else step
            for step in walk(table.steps)
        ]
    assert list(tables.disagreements(table, stored(compact(table)))) == []


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from([0, 1, 2, 127, 128, 129, 300]), max_size=5).map(tuple)))
def test_every_operand_list_reads_back_and_tails_take_no_room(lists):
    array, indexes = lay_out(lists)
    for slots in filter(None, lists):
        index = indexes[slots]
        for slot in slots:
            found, index = read_variable(array, index)
            assert found == slot
    assert lay_out([*lists, *(slots[1:] for slots in lists)])[0] == array


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.dictionaries(st.integers(0, 20), st.sampled_from(tables.TYPES), min_size=1))
def test_a_type_by_mode_reads_back(types):
    assert types_by_mode(by_mode(types)) == types
    assert from_type_set_text(type_set_text(by_mode(types))) == by_mode(types)


def raw(llvm, *items):
    order = opcode_order(llvm)
    return bytes(order.index(item) if isinstance(item, str) else item for item in items)


def test_bare_bytes_get_names_patterns_and_result_counts():
    first = ["RecordChild0", "CheckComplexPat0", 0, "MorphNodeTo1None", 1, 0, 7, 2, 0]
    second = ["RecordChild0", "CheckComplexPat1", 0, "CheckComplexPat0", 0, "CheckChild2CondCode", 20]
    second += ["EmitRegisterI32", 20, "MorphNodeToByHwMode", 2, 0, 0, 1, 0, 1, 2]
    code = raw(24, "SwitchOpcode", len(first), 5, 0, *first, len(second), 6, 0, *second, 0)
    names = Names({5: "ISD::ADD"}, {1: "T::A", 2: "T::B"}, {20: "T::R20"})
    table = raw_table("lib", "T", 24, code + b"padding", bytes([1, 2, 6]), names)
    assert [pattern.operand_count for pattern in table.complex_patterns] == [2, 3]
    assert list(table.steps[0].cases) == ["ISD::ADD", "opcode#6"]
    assert [step.symbol for step in walk(table.steps) if step.symbol] == ["T::A", "ISD::SETLT", "T::R20", "T::B"]
    assert [pattern.result.name for pattern in table.patterns] == ["A", "B"]
    assert encoded_again(table) == (code, bytes([1, 2, 6]))
    symbols = [step.symbol for step in walk(compact(table).steps) if step.op is Op.CHECK_COND_CODE]
    assert symbols == ["ISD::SETLT"]
    with pytest.raises(IselError, match="damaged table"):
        raw_table("lib", "T", 22, code, b"", names)


def test_the_opcodes_are_numbered_as_in_each_version():
    assert [len(opcode_order(llvm)) for llvm in (22, 23, 24)] == [168, 193, 194]
    assert [opcode_order(llvm).index("CompleteMatch") for llvm in (22, 23, 24)] == [166, 191, 192]


def test_lint_finds_a_dead_pattern_whose_types_go_by_mode(tmp_path):
    text = TEXT.replace("OPC_CheckChild1Integer, 7,", "OPC_CheckChild0TypeByHwMode, 0,").replace("{(m1:i32)}*/1", "*/0")
    (tmp_path / "w.inc").write_text(text.replace("*:[] m1", "*:[i32] m1"))
    (finding,) = isel.lint(tmp_path / "w.inc")["findings"]
    assert (finding["kind"], finding["pattern"]["instruction"]) == ("shadowed", "ADD")
    assert finding["flags"] == ["--set=getHwMode=0"]


def test_an_explanation_names_the_type_of_the_mode():
    config = isel.Config(table=read_inc(TEXT, "w.inc"), answers={"getHwMode": 0})
    assert "wanted i32, found i64" in isel.trace(block("t3: T = add t1, t2", "i64"), config, verbose=True).text
