"""Targets compiled against LLVM 23's own headers. The expected types are those of 23's pattern compiler."""

from pathlib import Path

import pytest

import isel
from isel.compiler.driver import compile_records
from isel.compiler.matcher import tree
from isel.compiler.matcher.relations import contradict
from isel.compiler.versions import Dialect
from isel.tablegen.load import load_records

TWO_MODES = Path(__file__).parent / "two_modes.td"
WORD = "{(*:i32),(m1:i64)}"


@pytest.fixture(scope="module")
def headers(oracle):
    return oracle("headers23") / "include"


@pytest.fixture(scope="module", params=["headers", "prelude"])
def duo(request):
    if request.param == "prelude":
        return isel.load_table(TWO_MODES, llvm=23)
    return isel.load_table(TWO_MODES, include_dirs=[request.getfixturevalue("headers")])


def selected(table, features, value_type, operation):
    dag = f"""t0: ch = EntryToken
        t1: {value_type},ch = CopyFromReg t0, Register:{value_type} %0
        t2: {value_type} = {operation}
        t3: ch = CopyToReg t0, Register:{value_type} %1, t2
    """
    result = isel.select_instructions(dag, isel.Config(table=table, features=features), emit="dag")
    return None if result.failures else next(line.split(" = ")[1] for line in result.text.splitlines() if "t2:" in line)


@pytest.mark.parametrize(
    ("value_type", "operation", "narrow", "wide"),
    [
        ("i32", "add t1, t1", "ADD t1, t1", "ADDH t1, t1"),
        ("i64", "add t1, t1", None, "ADD t1, t1"),
        ("i32", "abs t1", "XORI t1, TargetConstant:i32<5>", None),
        ("i64", "abs t1", None, "XORI t1, TargetConstant:i64<5>"),
        ("i64", "sub t1, t1", None, "SUBQ t1, t1"),
        ("i32", "sub t1, t1", None, None),
        ("i32", "mul t1, t1", "MULW t1, t1", None),
        ("i32", "bswap t1", "XORI t1, TargetConstant:i32<-1>", None),
        ("i64", "bswap t1", None, "XORI t1, TargetConstant:i64<4294967295>"),
        ("f32", "fsqrt t1", "SQRT t1, TargetConstant:i32<7>", "SQRT t1, TargetConstant:i64<7>"),
    ],
)
def test_each_mode_selects_by_its_own_types(duo, value_type, operation, narrow, wide):
    assert [selected(duo, features, value_type, operation) for features in ("", "+wide")] == [narrow, wide]


def test_a_pattern_that_fits_all_modes_is_one_pattern(duo):
    adds = [(it.source.types, it.condition) for it in duo.patterns if it.result.name == "ADD"]
    assert (duo.llvm, adds) == (23, [((WORD,), "")])


def test_modes_need_no_default(tmp_path):
    text = TWO_MODES.read_text().replace("[DefaultMode, Wide]", "[Narrow, Wide]")
    narrow = 'def Narrow : HwMode<[Predicate<"!Subtarget->isWide()">]>;'
    (tmp_path / "duo.td").write_text(text.replace("def Wide :", f"{narrow} def Wide :"))
    table = isel.load_table(tmp_path / "duo.td", llvm=23)
    assert [selected(table, features, "i32", "add t1, t1") for features in ("", "+wide")] == [
        "ADD t1, t1",
        "ADDH t1, t1",
    ]
    assert sum(it.result.name == "ADD" for it in table.patterns) == 1


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("i32", False),
        ("i64", False),
        ("iPTR", False),
        ("f32", True),
        ("{(*:i64),(m1:i32)}", True),
        ("{(m2:i32)}", False),
    ],
)
def test_types_by_mode_contradict_only_if_they_do_in_every_mode(other, expected):
    assert contradict(tree.CheckType(WORD), tree.CheckType(other), Dialect(23)) == expected


def test_the_toy_selects_as_it_does_on_the_prelude(root, headers):
    table = isel.load_table(root / "tables/toy/toy.td", include_dirs=[headers])
    dag = next(path for path in (root / "docs/examples").glob("*.dag") if "ToyISD" in path.read_text())
    ours, bundled = (
        isel.select_instructions(dag, isel.Config(table=it, cpu="toy2"), emit="dag") for it in (table, "toy")
    )
    assert (table.llvm, ours.failures, ours.text) == (23, (), bundled.text)
    assert "MADD" in ours.text


def test_intrinsics_have_the_types_and_effects_of_llvm_23(headers, tmp_path):
    declarations = """
        def int_duo_late : Intrinsic<[llvm_anyvector_ty],
            [LLVMVectorOfAnyPointersToElt<0>, llvm_anyfloat_ty, LLVMMatchType<2>], [IntrNoMem]>;
        def int_duo_reads : Intrinsic<[llvm_float_ty], [llvm_float_ty], [IntrReadOnly]>;
        def int_duo_pure : Intrinsic<[llvm_float_ty], [llvm_float_ty], [IntrReadOnly, IntrWriteOnly]>;
        def READ : Inst<(outs FPR:$d), (ins FPR:$a), [(set FPR:$d, (int_duo_reads FPR:$a))]>;
        def PURE : Inst<(outs FPR:$d), (ins FPR:$a), [(set FPR:$d, (int_duo_pure FPR:$a))]>;
    """
    (tmp_path / "duo.td").write_text(TWO_MODES.read_text() + declarations)
    description = compile_records(load_records(tmp_path / "duo.td", [headers])).description
    late = next(it for it in description.intrinsics if it.name == "int_duo_late")
    assert late.parameter_types == ("vAny", "fAny", "fAny")
    carriers = {it.result.name: it.source.name for it in description.patterns}
    assert (carriers["READ"], carriers["PURE"]) == ("intrinsic_w_chain", "intrinsic_wo_chain")
