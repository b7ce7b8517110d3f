import pytest

from isel.cxx.values import Unknown
from isel.select.subtarget import Subtarget
from isel.select.triples import pointer_type_for
from isel.support.diagnostics import Reporter
from isel.table.description import Feature, Processor

FEATURES = [
    Feature("FeatureMul", "mul", "HasMul", "true"),
    Feature("FeatureFuse", "fuse", "HasFuse", "true", implies=("mul",)),
    Feature("FeatureNoCache", "no-cache", "HasCache", "false"),
    Feature("Rev2", "rev2", "Revision", "2"),
    Feature("Rev10", "rev10", "Revision", "10"),
    Feature("FeatureVec1", "vec1", "VecLevel", "VEC1"),
    Feature("FeatureVec2", "vec2", "VecLevel", "VEC2", implies=("vec1",)),
    Feature("Feature64Bit", "64bit", "IsWide", "true"),
]
PROCESSORS = [Processor("generic", ("rev2",)), Processor("big", ("fuse", "vec2"))]


def subtarget(cpu="", features="", reporter=None, triple=""):
    return Subtarget(FEATURES, PROCESSORS, cpu, features, reporter, triple)


def test_a_feature_answers_its_query_and_those_it_implies():
    assert [subtarget(features="+fuse").query(name) for name in ("hasFuse", "hasMul", "hasCache")] == [True] * 3
    assert subtarget().query("hasFuse") is False
    assert subtarget(features="+no-cache").query("hasCache") is False


def test_removing_a_feature_removes_what_implies_it():
    assert subtarget("big", "-mul").features == {"vec1", "vec2"}
    assert subtarget("big", "-mul,+fuse").has("mul")


def test_a_number_is_the_greatest_that_is_set():
    assert subtarget().query("getRevision") == 2
    assert subtarget(features="+rev10,+rev2").query("getRevision") == 10
    assert subtarget("big").query("getRevision") == 0


def test_levels():
    assert [subtarget(features="+vec1").query(name) for name in ("hasVEC1", "hasVEC2")] == [True, False]


def test_unknown_names_are_warned_about_and_ignored():
    reporter = Reporter()
    assert subtarget("bog", "+fuze", reporter).features == set()
    assert ["'bog'" in reporter.messages[0], "did you mean 'fuse'?" in reporter.messages[1]] == [True, True]


def test_what_no_record_answers_is_unknown():
    assert subtarget().query("useMagic").query == "useMagic"


def test_the_width_follows_the_triple():
    assert isinstance(subtarget().check("+64bit"), Unknown)
    assert subtarget(triple="toy64").check("+64bit,-fuse") is True
    assert subtarget(triple="toy32").query("is64Bit") is False


def test_a_table_without_records_knows_only_the_features_given():
    bare = Subtarget((), (), "", "+sse4.1,-aes")
    assert (bare.query("hasSSE41"), bare.query("hasAES")) == (True, False)
    assert isinstance(bare.query("hasAVX"), Unknown)


@pytest.mark.parametrize(
    ("triple", "type"),
    [
        ("", ""),
        ("nvptx-nvidia-cuda", "i32"),
        ("bpfel", "i64"),
        ("avr", "i16"),
        ("x86_64-linux-gnux32", "i32"),
        ("mips64-linux-gnuabin32", "i32"),
        ("arm64_32-apple-watchos", "i64"),
    ],
)
def test_the_type_of_a_pointer(triple, type):
    assert pointer_type_for(triple) == type


def test_without_a_cpu_the_triple_picks_one():
    processors = [Processor("generic", ()), Processor("v8", ()), Processor("v9", ("mul",))]
    answers = [
        Subtarget(FEATURES, processors, cpu, triple=triple).query("hasMul")
        for cpu, triple in [("", "sparcv9-linux"), ("generic", "sparcv9-linux"), ("v8", "sparcv9-linux"), ("", "sparc")]
    ]
    assert answers == [True, True, False, False]


def test_where_llvms_default_cpu_is_not_known_neither_are_its_features():
    assert "give --cpu" in subtarget(triple="armv7-linux").query("hasMul").reason
    assert subtarget(features="-mul", triple="armv7-linux").query("hasMul") is False
    assert subtarget("big", triple="armv7-linux").query("hasMul") is True


@pytest.mark.parametrize(
    ("triple", "flag", "state"),
    [
        ("x86_64", "cmov", True),
        ("thumbv7m", "thumb-mode", True),
        ("armv7", "thumb-mode", False),
        ("i686", "cmov", None),
    ],
)
def test_features_that_a_back_end_turns_on_itself(triple, flag, state):
    answer = Subtarget([Feature("F", flag, "HasIt", "true")], (), triple=triple).query("hasIt")
    assert isinstance(answer, Unknown) if state is None else answer is state


@pytest.mark.parametrize(
    ("triple", "answers"),
    [("x86_64-linux", [True, False]), ("x86_64-linux-gnux32", [False, True]), ("i686", [False] * 2)],
)
def test_the_data_model_follows_the_triple(triple, answers):
    assert [subtarget(triple=triple).query(f"isTarget64Bit{model}") for model in ("LP64", "ILP32")] == answers
