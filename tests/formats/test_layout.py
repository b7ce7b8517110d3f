"""LLVM's layout: from a tree to bytes, to steps, and to and from the text of an .inc."""

import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isel.compiler.matcher import tree
from isel.formats.inc.read import read_inc
from isel.formats.inc.write import write_inc
from isel.formats.layout.encode import encode
from isel.formats.load import load_table
from isel.support.diagnostics import IselError
from isel.table.description import OPERATOR, Description, PatternInfo, Tree
from isel.table.steps import CHAIN, Op, walk
from isel.tools.coverage.count import Coverage
from tests.support.inc_text import code_of, elements
from tests.support.tables import COMPLEX, random_table

ONE_PATTERN = Description("T", (PatternInfo(Tree(OPERATOR, "add"), Tree(OPERATOR, "A"), 3),))
FINISH = tree.EmitNode("T::A", ("i32",), (), pattern=0)
SMALL = [
    tree.CheckOpcode("ISD::ADD"),
    tree.Record(0),
    tree.CheckInteger(-3, 1),
    tree.CheckType("i32"),
    tree.EmitInteger("i32", 1, "T::low"),
    tree.EmitCopyToReg(0, "T::FAR", 300),
    tree.EmitNode("T::A", ("f32",), (0, 1), has_chain=True, pattern=0),
]
START = "OPC_CheckOpcode,TARGET_VAL(ISD::ADD),OPC_RecordChild0,OPC_CheckChild1Integer,"
SPELLINGS = {
    10: f"{START}125|128,{'127|128,' * 8}1,OPC_CheckType,MVT::i32,OPC_EmitInteger,MVT::i32,T::low,"
    "OPC_EmitCopyToReg2,0,TARGET_VAL(T::FAR),OPC_MorphNodeTo1,TARGET_VAL(T::A),0|OPFL_Chain,MVT::f32,2,0,1,0",
    14: f"{START}7,OPC_CheckType,MVT::i32,OPC_EmitStringInteger,MVT::i32,T::low,"
    "OPC_EmitCopyToReg2,0,TARGET_VAL(T::FAR),OPC_MorphNodeTo1,TARGET_VAL(T::A),0|OPFL_Chain,MVT::f32,2,0,1,0",
    21: f"{START}7,OPC_CheckTypeI32,OPC_EmitStringInteger32,T::low,"
    "OPC_EmitCopyToRegTwoByte,0,TARGET_VAL(T::FAR),OPC_MorphNodeTo1Chain,TARGET_VAL(T::A),12,2,0,1,0",
    22: f"{START}125,OPC_CheckTypeI32,OPC_EmitIntegerI32,T::low,"
    "OPC_EmitCopyToRegTwoByte,0,TARGET_VAL(T::FAR),OPC_MorphNodeTo1Chain,TARGET_VAL(T::A),MVT::f32,2,0,1,0",
}


@pytest.mark.parametrize("llvm", SPELLINGS)
def test_each_version_has_its_spelling_and_the_same_steps(llvm):
    table = encode(SMALL, ONE_PATTERN, llvm)
    assert ",".join(elements(write_inc(table))) == SPELLINGS[llvm]
    assert [(step.op, step.value, step.symbol, step.types, step.flags) for step in walk(table.steps)][2:] == [
        (Op.CHECK_INTEGER, -3, "", (), 0),
        (Op.CHECK_TYPE, 0, "", ("i32",), 0),
        (Op.EMIT_INTEGER, 0, "T::low", ("i32",), 0),
        (Op.EMIT_COPY_TO_REG, 0, "T::FAR", (), 0),
        (Op.MORPH_NODE_TO, 0, "T::A", ("f32",), CHAIN),
    ]
    assert table.symbol_values == {"T::low": 1}


@settings(max_examples=60)
@given(st.integers(0, 10**6), st.integers(10, 22), st.booleans())
def test_an_inc_reads_back_as_the_table_that_wrote_it(seed, llvm, comments):
    table = random_table(seed, llvm)
    text = write_inc(table, comments)
    again = read_inc(text, "again.inc")
    assert (again.llvm, again.size) == (llvm, table.size)
    assert list(walk(again.steps)) == list(walk(table.steps))
    assert code_of(again) == code_of(table)
    assert elements(write_inc(again)) == elements(text)


def guarded(*conditions):
    return [tree.Scope([[tree.CheckPatternPredicate(condition), FINISH] for condition in conditions])]


def test_predicates_are_numbered_by_first_use_and_later_by_use_count():
    matcher = guarded("a", "b", "c", "c", "b", "c")
    assert list(encode(matcher, ONE_PATTERN, 14).conditions) == ["a", "b", "c"]
    assert list(encode(matcher, ONE_PATTERN, 21).conditions) == ["c", "b", "a"]


@pytest.mark.parametrize(("llvm", "spelling"), [(14, "Predicate,299,"), (21, "PredicateTwoByte,TARGET_VAL(299),")])
def test_a_predicate_number_above_a_byte_is_kept(llvm, spelling):
    text = write_inc(encode(guarded(*(f"has({n})" for n in range(300))), ONE_PATTERN, llvm))
    assert spelling in ",".join(elements(text))
    steps = walk(read_inc(text, "wide.inc").steps)
    assert [step.value for step in steps if step.op == Op.CHECK_PATTERN_PREDICATE] == list(range(300))


def test_a_target_without_patterns_has_one_byte():
    table = read_inc(write_inc(encode([], Description("T"), 10)), "empty.inc")
    assert table.size == 1
    assert [(step.op, step.targets) for step in walk(table.steps)] == [(Op.SCOPE, ())]


def test_one_byte_that_is_not_the_closing_one_is_refused():
    with pytest.raises(IselError, match="out of range"):
        write_inc(encode([], Description("T"), 10).replaced({"llvm": b"\x07"}))


def test_a_pattern_that_no_item_finishes_is_counted_apart():
    unknown = PatternInfo(Tree(OPERATOR, "?"), Tree(OPERATOR, "A"), 3)
    table = encode([tree.CheckOpcode("ISD::ADD"), FINISH], Description("T", (unknown, unknown._replace(name="b"))), 10)
    damaged = table.replaced({"finish_patterns": [0, 1]})
    assert [(share.name, share.patterns) for share in Coverage(damaged).by_family()] == [("?", 1), ("add", 1)]


def test_any_item_can_be_looked_up_by_offset():
    expected = {step.offset: step for step in walk(random_table(5, 21).steps)}
    steps = random_table(5, 21).steps
    for offset in reversed(range(max(expected) + 20)):
        if offset in expected:
            assert steps[offset] == expected[offset]
        else:
            with pytest.raises(KeyError):
                steps[offset]


def test_a_type_without_a_number_is_refused():
    with pytest.raises(IselError, match="LLVM 21 has no number for the type v24i32"):
        encode([tree.CheckType("v24i32"), FINISH], ONE_PATTERN, 21)


SELECTOR = """
#include <cstdint>
#include <utility>
struct SDNode {}; struct ConstantSDNode : SDNode { long getSExtValue(); };
struct SDValue { SDNode *getNode() const; };
template <class T> struct SmallVectorImpl { unsigned size(); void resize(unsigned); T &operator[](unsigned) const; };
[[noreturn]] void llvm_unreachable(const char *);
enum { OPC_RecordChild0, OPC_CheckPatternPredicate, OPC_CheckComplexPat, OPC_MorphNodeTo1 };
namespace MVT { enum { i32 }; } namespace T { enum { A = 300 }; }
struct Base {
  void SelectCodeCommon(SDNode *, const unsigned char *, unsigned);
  virtual bool CheckPatternPredicate(unsigned) const;
  virtual bool CheckComplexPattern(SDNode *, SDNode *, SDValue, unsigned,
                                   SmallVectorImpl<std::pair<SDValue, SDNode *>> &);
};
#define MEMBERS bool ready() const; bool Select1(SDNode *, SDValue, SDValue &);
struct Inline : Base { MEMBERS
#include "table.inc"
};
struct Apart : Base { MEMBERS
#define GET_DAGISEL_DECL
#include "table.inc"
};
#define GET_DAGISEL_BODY Apart
#include "table.inc"
"""


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_the_inc_compiles_inside_its_class_and_outside(tmp_path):
    matcher = [tree.Record(0), tree.CheckPatternPredicate("(ready())"), tree.CheckComplexPat(COMPLEX[1], 0), FINISH]
    (tmp_path / "table.inc").write_text(write_inc(encode(matcher, ONE_PATTERN, 10)))
    (tmp_path / "selector.cpp").write_text(SELECTOR)
    done = subprocess.run(["g++", "-fsyntax-only", "selector.cpp"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("llvm", [10, 14, 21, 22])
def test_llvm_tblgen_writes_the_same_table_and_ours_reads_it(oracle, probe, llvm):
    tools = oracle(f"tools{llvm}")
    ours = load_table(probe, include_dirs=[tools / "include"])
    for flags in ([], ["-omit-comments"]):
        command = [tools / "bin" / "llvm-tblgen", "-gen-dag-isel", "-I", tools / "include", probe, *flags]
        text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        theirs = read_inc(text, "theirs.inc")
        assert (theirs.llvm, theirs.target) == (llvm, "Probe")
        assert elements(write_inc(ours)) == elements(write_inc(theirs)) == elements(text)
        assert code_of(ours) == code_of(theirs)
        if not flags:
            assert {str(pattern.source) for pattern in theirs.patterns} == {str(each.source) for each in ours.patterns}


@pytest.mark.parametrize(("llvm", "spelling"), [(21, "/*MVT::f32*/12,"), (22, "/*MVT::nxv2f64*/81|128,1")])
def test_types_get_llvms_numbers_with_the_prelude_too(probe, llvm, spelling):
    assert spelling in write_inc(load_table(probe, llvm=llvm))


def test_a_symbol_has_its_value_or_none(probe):
    assert load_table(probe, llvm=10).symbol_values == {"Probe::low": 1}
    assert load_table(probe, llvm=14).symbol_values == {"Probe::low": 1, "Probe::GPRRegClassID": 0}
