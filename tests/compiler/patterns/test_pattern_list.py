"""What written patterns become: their types, alternatives, variants and order."""

import pytest

from isel.compiler.driver import compile_records
from isel.support.diagnostics import IselError
from isel.tablegen.load import load_records
from tests.support.small_target import brief


def rules(description):
    return [f"{brief(pattern.source)} -> {brief(pattern.result)}" for pattern in description.patterns]


def test_an_instructions_own_pattern_gives_its_result(describe):
    text = "def SUB : Inst<(outs GPR:$d), (ins GPR:$b, GPR:$a), [(set GPR:$d, (sub GPR:$a, GPR:$b))]>;"
    (pattern,) = describe(text).patterns
    assert str(pattern.source) == "(sub:{ *:[i32] } GPR:{ *:[i32] }:$a, GPR:{ *:[i32] }:$b)"
    assert str(pattern.result) == "(SUB:{ *:[i32] } GPR:{ *:[i32] }:$b, GPR:{ *:[i32] }:$a)"
    assert (pattern.name, pattern.place.line, pattern.complexity, pattern.cost) == ("SUB", 1, 3, 1)


def test_types_flow_through_vector_constraints_and_from_the_result(describe):
    text = """def LANE : Inst<(outs FPR:$d), (ins VEC:$a)>;
              def : Pat<(extractelt VEC:$a, (i32 0)), (LANE $a)>;"""
    assert rules(describe(text)) == ["(extractelt:f32 VEC:v4f32:$a, 0:i32) -> (LANE:f32 ?:v4f32:$a)"]


def test_a_value_between_two_instructions_takes_the_first_type_that_fits(describe):
    text = """def IN : Inst<(outs VEC:$d), (ins GPR:$a)>;
              def OUT : Inst<(outs GPR:$d), (ins VEC:$a)>;
              def : Pat<(ctpop GPR:$a), (OUT (IN $a))>;"""
    assert rules(describe(text)) == ["(ctpop:i32 GPR:i32:$a) -> (OUT:i32 (IN:v4i32 ?:i32:$a))"]


def test_a_bitconvert_to_the_same_type_disappears(describe):
    text = "def : Pat<(ctpop (i32 (bitconvert GPR:$a))), (ONE $a)>;"
    assert rules(describe(text)) == ["(ctpop:i32 GPR:i32:$a) -> (ONE:i32 ?:i32:$a)"]


def test_alternatives_multiply_with_the_rightmost_fastest(describe):
    text = """def count : PatFrags<(ops node:$x), [(ctlz node:$x), (cttz node:$x)]>;
              def : Pat<(sub (count GPR:$a), (count GPR:$b)), (TWO $a, $b)>;"""
    operators = [[child.name for child in pattern.source.children] for pattern in describe(text).patterns]
    assert operators == [["ctlz", "ctlz"], ["ctlz", "cttz"], ["cttz", "ctlz"], ["cttz", "cttz"]]


def test_a_fragments_transform_applies_in_the_result(describe):
    text = """def negated : SDNodeXForm<imm, [{ return negate(N); }]>;
              def small : ImmLeaf<i32, [{ return Imm < 8; }], negated>;
              def ADDI : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$b)>;
              def : Pat<(sub GPR:$a, small:$b), (ADDI $a, small:$b)>;"""
    assert rules(describe(text)) == [
        "(sub:i32 GPR:i32:$a, (imm:i32)<<P:small>><<X:negated>>:$b)"
        " -> (ADDI:i32 ?:i32:$a, (negated:i32 (imm:i32)<<P:small>>:$b))"
    ]


def test_memory_predicates_are_generated_innermost_first(describe):
    text = """def near : PatFrag<(ops node:$p), (load node:$p)> { let IsLoad = 1; let AddressSpaces = [1, 3]; }
              def : Pat<(i32 (near GPR:$a)), (ONE $a)>;"""
    description = describe(text)
    assert [use.fragment for use in description.patterns[0].source.predicates] == ["unindexedload", "load", "near"]
    assert description.node_predicates[-1].code == (
        "    SDNode *N = Node;\n    (void)N;\n"
        "unsigned AddrSpace = cast<MemSDNode>(N)->getAddressSpace();\n"
        " if (AddrSpace != 1 && AddrSpace != 3)\nreturn false;\nreturn true;\n"
    )


@pytest.mark.parametrize(
    ("source", "variants"),
    [
        ("(mul GPR:$a, GPR:$b)", []),
        ("(mul (ctlz GPR:$a), GPR:$b)", ["(mul GPR:$b, (ctlz GPR:$a))"]),
        ("(mul (sub GPR:$a, GPR:$b), 3)", []),
        ("(mul (mul GPR:$a, GPR:$b), 3)", ["(mul (mul GPR:$a, 3), GPR:$b)", "(mul GPR:$b, (mul GPR:$a, 3))"]),
        ("(sub (mul GPR:$a, GPR:$b), GPR:$a)", ["(sub (mul GPR:$b, GPR:$a), GPR:$a)"]),
        ("(mul (sub GPR:$a, GPR:$b), R0)", []),
    ],
)
def test_variants(describe, source, variants):
    patterns = describe(f"def : Pat<{source}, (TWO $a, $b)>;").patterns
    assert [brief(it.source).replace(":i32", "") for it in patterns if it.is_variant] == variants


def test_a_written_pattern_makes_a_variant_needless_only_under_the_same_predicates(describe):
    text = """def Fast : Predicate<"fast()">;
              def : Pat<(mul (ctlz GPR:$a), GPR:$b), (TWO $a, $b)>;
              %s def : Pat<(mul GPR:$b, (ctlz GPR:$a)), (TWO $b, $a)>;"""
    assert len(describe(text % "").patterns) == 2
    assert len(describe(text % "let Predicates = [Fast] in").patterns) == 4


def test_order_is_type_class_then_complexity_then_cost(describe):
    text = """def F : Inst<(outs FPR:$d), (ins FPR:$a)>;
              let AddedComplexity = 50 in def floating : Pat<(fneg FPR:$a), (F $a)>;
              def costly : Pat<(ctlz GPR:$a), (ONE (ONE $a))>;
              def plain : Pat<(cttz GPR:$a), (ONE $a)>;
              def large : Pat<(sub GPR:$a, 1), (ONE $a)>;"""
    order = [(pattern.name, pattern.complexity) for pattern in describe(text).patterns]
    assert order == [("large", 8), ("plain", 3), ("costly", 3), ("floating", 53)]


@pytest.mark.parametrize(("llvm", "default"), [(10, ""), (14, '(!(MF->getSubtarget().checkFeatures("+wide")))')])
def test_each_hardware_mode_gets_a_copy(describe, llvm, default):
    text = """def Wide : HwMode<"+wide">;
              def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
              def WORD : RegisterClass<"S", [Word], 32, (add)> { let Size = 32; }
              def POP : Inst<(outs WORD:$d), (ins WORD:$a), [(set WORD:$d, (ctpop WORD:$a))]>;"""
    copies = [(pattern.source.types, pattern.condition) for pattern in describe(text, llvm).patterns]
    assert copies == [(("i64",), '(MF->getSubtarget().checkFeatures("+wide"))'), (("i32",), default)]


@pytest.mark.parametrize(("llvm", "order"), [(16, ["p9", "p10", "p10", "p9"]), (17, ["p9", "p10", "p9", "p10"])])
def test_variants_follow_the_order_of_the_names(describe, llvm, order):
    text = """def p9 : Pat<(add (ctlz GPR:$a), GPR:$b), (TWO $a, $b)>;
              def p10 : Pat<(add (cttz GPR:$a), GPR:$b), (TWO $a, $b)>;"""
    assert [pattern.name for pattern in describe(text, llvm).patterns] == order


@pytest.mark.parametrize(("llvm", "pointer"), [(14, "iPTR"), (15, "i32")])
def test_a_pointer_in_a_class_that_also_holds_vectors(describe, llvm, pointer):
    text = """def MIXED : RegisterClass<"S", [i32, v2i16], 32, (add)>;
              def LD : Inst<(outs GPR:$d), (ins MIXED:$p), [(set GPR:$d, (load MIXED:$p))]>;"""
    assert describe(text, llvm).patterns[0].source.children[0].types == (pointer,)


@pytest.mark.parametrize(("llvm", "check"), [(20, "\nreturn false;\n"), (21, "!= ISD::ZEXTLOAD) return false;\n")])
def test_an_extending_atomic_load_matches_nothing_before_llvm_21(describe, llvm, check):
    text = """def z : PatFrag<(ops node:$p), (atomic_load node:$p)> { let IsAtomic = 1; let IsZeroExtLoad = 1; }
              def : Pat<(i32 (z GPR:$a)), (ONE $a)>;"""
    assert describe(text, llvm).node_predicates[-1].code.endswith(check + "return true;\n")


def test_dropped_patterns_keep_their_reasons(describe):
    text = """def nothing : Pat<(null_frag GPR:$a), (ONE $a)>;
              def mirrored : Pat<(add 1, GPR:$a), (ONE $a)>;
              def ANY : Inst<(outs GPR:$d), (ins unknown:$a)>;
              def opaque : SDNode<"SISD::OPAQUE", SDTypeProfile<1, 1, []>>;
              def untyped_operand : Pat<(i32 (opaque node:$a)), (ANY $a)>;"""
    description = describe(text)
    assert not description.patterns
    assert [(it.name, it.place.line, it.kind, it.reason) for it in description.dropped] == [
        ("mirrored", 2, "constant on the left", "LLVM moves constants to the right of 'add', so it can never match"),
        ("nothing", 1, "null_frag", "it uses null_frag"),
        ("untyped_operand", 5, "no possible type", "nothing says what type node:$a has: give it one with a cast"),
    ]


def test_flags_come_from_the_first_pattern_or_are_guessed(describe):
    text = """def LD : Inst<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (load GPR:$a))]>;
              def : Pat<(ctlz GPR:$a), (ONE $a)>;"""
    effects = {"mayLoad", "mayStore", "hasSideEffects"}
    flags = {it.name: effects.intersection(it.flags) for it in describe(text).instructions}
    assert (flags["LD"], flags["ONE"], flags["TWO"]) == ({"mayLoad"}, set(), {"hasSideEffects"})


def test_an_alias_is_a_processor_with_the_features_of_another(describe):
    text = """def Fuse : SubtargetFeature<"fuse", "HasFuse", "true", "">;
              def : Processor<"big", NoItineraries, [Fuse]>;
              class ProcessorAlias<string name, string other> { string Name = name; string Alias = other; }
              def : ProcessorAlias<"large", "big">;"""
    assert describe(text).processors == (("big", ("fuse",)), ("large", ("fuse",)))


def test_register_sets_and_numbers(describe):
    text = """foreach n = [10, 2, 3] in def R#n : Register<"r"#n>;
              def lo : SubRegIndex<32>; def hi : SubRegIndex<32, 32>;
              def ALL : RegisterClass<"S", [i32], 32, (sub (add (sequence "R%u", 3, 0), R10), R1)>;
              def Twos : RegisterTuples<[lo, hi], [(trunc ALL, 2), (rotl ALL, 1)]>;
              def PAIRS : RegisterClass<"S", [i64], 64, (add Twos)>;"""
    description = describe(text)
    members = {it.name: it.registers for it in description.register_classes}
    assert (members["ALL"], members["PAIRS"]) == (("R3", "R2", "S::R0", "R10"), ("R3_R2", "R2_R0"))
    assert [it.name for it in description.registers] == ["FLAGS", "R0", "R1", "R2", "R3", "R10", "R2_R0", "R3_R2"]


def test_the_version_is_asked_for_when_no_header_tells_it(tmp_path):
    path = tmp_path / "bare.td"
    path.write_text("class Target; def T : Target;")
    with pytest.raises(IselError, match=r"cannot tell which LLVM these records are for: .* give --llvm"):
        compile_records(load_records(path))
    assert compile_records(load_records(path), 14).llvm == 14


def test_a_targets_own_instruction_does_not_pass_for_a_later_llvms(tmp_path):
    path = tmp_path / "own.td"
    path.write_text(
        """class Target; def T : Target; class StandardPseudoInstruction;
           def G_ASSERT_ALIGN : StandardPseudoInstruction; def MEMBARRIER;"""
    )
    assert compile_records(load_records(path)).llvm == 14
