"""The default trace: assembly, the winner, and only the near misses."""

import re

import pytest

import isel
from tests.support.selection import table_of, with_arguments
from tests.support.toy import EXAMPLES
from tests.support.toy import isel as run

PATTERNS = """
def FeatureFuse : SubtargetFeature<"fuse", "HasFuse", "true", "">;
def HasFuse : Predicate<"Subtarget->hasFuse()">;
def ADD : I<(outs G32:$d), (ins G32:$a, G32:$b), [(set G32:$d, (add G32:$a, G32:$b))]>;
def ADD64 : I<(outs G64:$d), (ins G64:$a, G64:$b), [(set G64:$d, (add G64:$a, G64:$b))]>;
def MUL : I<(outs G32:$d), (ins G32:$a, G32:$b), [(set G32:$d, (mul G32:$a, G32:$b))]>;
def SUB : I<(outs G32:$d), (ins G32:$a, G32:$b), [(set G32:$d, (sub G32:$a, G32:$b))]>;
def LI : I<(outs G32:$d), (ins i32imm:$a), [(set G32:$d, imm:$a)]>;
def ADDI : I<(outs G32:$d), (ins G32:$a, i32imm:$b),
             [(set G32:$d, (add G32:$a, ImmLeaf<i32, [{ return isInt<8>(Imm); }]>:$b))]>;
def MADD : I<(outs G32:$d), (ins G32:$a, G32:$b, G32:$c),
             [(set G32:$d, (add (PatFrag<(ops node:$x, node:$y), (mul node:$x, node:$y), [{ return N->hasOneUse(); }]>
                                 G32:$a, G32:$b), G32:$c))]>;
let Predicates = [HasFuse] in
  def MSUB : I<(outs G32:$d), (ins G32:$a, G32:$b, G32:$c), [(set G32:$d, (sub (mul G32:$a, G32:$b), G32:$c))]>;
def MULN : I<(outs G32:$d), (ins G32:$a, G32:$b),
             [(set G32:$d, (PatFrag<(ops node:$x, node:$y), (mul node:$x, node:$y),
                                    [{ return N->getFlags().hasNoSignedWrap(); }]> G32:$a, G32:$b))]>;
"""


def near_misses(text):
    """By node: what follows each `near`, without its place."""
    out = isel.trace(with_arguments(text), isel.Config(table=table_of(PATTERNS))).text
    assert "anonymous" not in out
    trees = re.findall(r"(?m)^(t\d+): .*\n((?:[│├└ ].*\n)*)", out)
    return {id: re.findall(r"near (.*?)(?: +t\.td:\d+)?\n", tree) for id, tree in trees if "near" in tree}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("t4: i32 = add t1, t2", {}),
        ("t4: i32 = add t1, Constant:i32<5>", {}),
        ("t4: i32 = add t1, Constant:i32<500>", {"t4": ["ADDI: needs isInt<8>(Imm); the constant is 500"]}),
        ("t4: i32 = mul t1, t2", {"t4": ["MULN: needs the flag nsw; t4 has no flags"]}),
        ("t4: i32 = mul nsw t1, t2\nt5: i32 = sub t4, t3", {"t5": ["MSUB: needs +fuse"]}),
        (
            "t4: i32 = mul nsw t1, t2\nt5: i32 = add t4, t3\nt6: i32 = sub t5, t4",
            {"t5": ["MADD: t4 has 2 uses; the pattern needs 1"]},
        ),
    ],
)
def test_a_near_miss_fails_by_one_thing_that_can_be_changed(text, wanted):
    assert near_misses(text) == wanted


def test_the_answer_comes_first_in_program_order():
    assert isel.trace(EXAMPLES / "madd.dag", isel.Config(table="toy")).text.startswith(
        "t3: i32 = mul t1, t2\n"
        "├─ asm  mul %2, %0, %1\n"
        "├─ win  (mul:i32 GPR:$a, GPR:$b) -> MULrr                              toy.td:38\n"
        "└─ skip 1 better pattern is for other types, operands or subtargets\n"
        "t4: i32 = add t3, t1\n"
        "├─ asm  add %3, %2, %0\n"
        "├─ win  (add:i32 GPR:$a, GPR:$b) -> ADDrr                              toy.td:36\n"
        "├─ near MADD: needs +fuse                                              toy.td:44\n"
    )


def test_a_gpu_that_is_too_old_is_named():
    text = with_arguments("t3: bf16 = fminnum t1, t2", ("bf16", "bf16"))
    result = isel.trace(text, isel.Config(table="nvptx22", cpu="sm_70", features="+ptx70"))
    assert re.search(r"├─ stop .*\n.─ near MIN_bf16_rr: needs sm_80; this is sm_70", result.text)


def test_hand_written_selection_gives_its_reasons():
    text = with_arguments(
        "t3: i32,ch = load<(load (s32) from %ir.p)> t0, t1, undef:i64\n"
        "t4: i32 = srl t3, Constant:i32<4>\nt5: i32 = and t4, Constant:i32<15>\n"
        "t6: i32 = srl t5, Constant:i32<1>\nt7: i32 = and t6, Constant:i32<5>",
        ("i64", "i32"),
    )
    out = " ".join(isel.trace(text, isel.Config(table="nvptx22", cpu="sm_80")).text.split())
    assert "hook load from a generic address, aligned to 4, by LLVM's tryLoad" in out
    assert "near ld.global and kin: LLVM cannot tell which memory it points to" in out
    assert "near bfe: the mask must be a run of ones from bit 0" in out
    assert "hook t4 is shifted and masked: a field of 3 bits from bit 1" in out


def test_the_assembly_is_that_of_select():
    config = isel.Config(cpu="sm_80")
    traced = re.findall(r"asm  (.*)", isel.trace(EXAMPLES / "saxpy.dag", config).text)
    selected = isel.select_instructions(EXAMPLES / "saxpy.dag", config).text.splitlines()[1:]
    assert traced == [" ".join(line.split()) for line in selected]


def test_many_nodes_that_are_alike_are_shown_once(tmp_path):
    lines = [f"t{n + 1}: i32 = mul t{n}, t1" for n in range(3, 23)]
    (tmp_path / "many.dag").write_text(with_arguments("\n".join(lines)))
    narrowed, whole = (run("trace", tmp_path / "many.dag", "--table", "toy", *it).out for it in (["--op", "mul"], []))
    assert (narrowed.count(" = mul "), whole.count(" = mul ")) == (1, 20)
    assert "same 19 more of this instruction" in narrowed


def test_a_busy_line_shows_its_own_instructions_and_counts_those_inlined(tmp_path):
    lines = [f"t{n + 1}: i32 = mul t{n}, t1, lib.h:7:1 @[ k.cu:3:1 ]" for n in range(3, 13)]
    (tmp_path / "line.dag").write_text(with_arguments("\n".join([*lines, "t14: i32 = add t13, t2, k.cu:3:9"])))
    own, inlined = (run("trace", tmp_path / "line.dag", "--table", "toy", "--at", at).out for at in ("3", "lib.h:7"))
    assert re.findall(r"asm  (\w+)", own) == ["add"]
    assert "-- inlined from lib.h:7: 10 mul\n" in own
    assert re.findall(r"asm  (\w+)", inlined) == ["mul"]
