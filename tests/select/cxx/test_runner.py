import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.cxx.values import Unknown
from isel.ir.module import IrModule
from isel.select.hooks import Hooks, Undecided
from isel.select.known_bits import bits_are, known_bits
from isel.table.description import Feature
from tests.support.cxx import context_for

NODES = """
t0: ch = EntryToken
t1: i64,ch = CopyFromReg t0, Register:i64 %0
t2: i32,ch = load<(volatile load (s8) from %ir.p, align 4, addrspace 3), zext from i8> t0, t1, undef:i64
t3: i32 = add nsw t2, Constant:i32<-3>
t4: i32,ch = AtomicCmpSwap<(load store release acquire (s32) on %ir.p)> t2:1, t1, t3, t3
t5: i1 = setcc t4, Constant:i32<0>, setult:ch
t6: f32 = select t5, ConstantFP:f32<-0.000000e+00>, ConstantFP:f32<1.000000e+00>
t7: ch = CopyToReg t4:1, Register:f32 %1, t6
"""


def holds(code, node, operand=None, **options):
    context = context_for(NODES, **options)
    value = context.dag.find(node)
    return context.cxx.node_predicate(code, value if operand is None else value.operands[operand])


@pytest.mark.parametrize(
    ("node", "operand", "code"),
    [
        ("t2", None, "auto *L = cast<LoadSDNode>(N); return L->getExtensionType() == ISD::ZEXTLOAD;"),
        ("t2", None, "N->getMemoryVT() == MVT::i8 && N->getMemoryVT().getScalarType() != MVT::i16"),
        ("t2", None, "N->getAlign() >= N->getMemoryVT().getStoreSize() && N->getAlign().value() == 4"),
        ("t2", None, "N->getAddressSpace() == 3 && !N->isSimple() && N->getAddressingMode() == ISD::UNINDEXED"),
        ("t2", None, "!N->hasOneUse() && SDValue(N, 0).hasOneUse() && !SDValue(N, 0)->hasOneUse()"),
        ("t2", None, "CurDAG->MaskedValueIsZero(SDValue(N, 0), APInt::getHighBitsSet(32, 24))"),
        ("t2", None, "!CurDAG->MaskedValueIsZero(SDValue(N, 0), APInt::getHighBitsSet(32, 25))"),
        ("t3", None, "N->getFlags().hasNoSignedWrap() && !N->getFlags().hasNoUnsignedWrap()"),
        ("t3", None, "if (auto *C = dyn_cast<ConstantSDNode>(N->getOperand(1))) return C->getSExtValue() < 0;"),
        ("t3", None, "!isa<ConstantSDNode>(N->getOperand(0)) && N->getOperand(0).getOpcode() == ISD::LOAD"),
        ("t3", 1, "int64_t Imm = cast<ConstantSDNode>(Node)->getSExtValue(); return isInt<3>(Imm);"),
        ("t3", 1, "N->getZExtValue() == 0xfffffffd"),
        ("t4", None, "N->getMergedOrdering() == AtomicOrdering::AcquireRelease"),
        ("t4", None, "N->getOperand(2) == N->getOperand(3) && N->getOperand(1) != N->getOperand(2)"),
        ("t5", 2, "ISD::isUnsignedIntSetCC(cast<CondCodeSDNode>(Op.getNode())->get())"),
        ("t6", 1, "N->isExactlyValue(-0.0) && !N->isExactlyValue(+0.0) && N->getValueAPF().isZero()"),
        ("t6", 2, "&N->getValueAPF().getSemantics() == &llvm::APFloat::IEEEsingle()"),
        ("t6", 2, "N->getValueAPF().bitcastToAPInt().getZExtValue() == 0x3f800000"),
    ],
)
def test_node_predicates(node, operand, code):
    assert holds(code, node, operand) is True


def test_a_transform_makes_a_target_constant():
    context = context_for(NODES)
    code = "return CurDAG->getTargetConstant(32 - N->getZExtValue(), SDLoc(N), MVT::i8);"
    made = context.cxx.transform(code, context.dag.find("t3").operands[1]).node
    assert (made.opcode, made.type, made.value) == ("ISD::TargetConstant", "i8", 35)


@pytest.mark.parametrize(("name", "flags", "type"), [("memset", 5, "i64"), ("memset", 0, "i32"), ("memcpy", 5, "i32")])
def test_an_external_symbol_that_is_in_the_dag_keeps_its_type(name, flags, type):
    context = context_for("t1: i64 = TISD::Wrapper TargetExternalSymbol:i64'memset' [TF=5]")
    code = f'return CurDAG->getTargetExternalSymbol("{name}", MVT::i32, {flags});'
    assert context.cxx.transform(code, context.dag.find("t1")).node.type == type


def test_a_rounded_float_is_noted_once():
    context = context_for(NODES)
    one = context.dag.find("t6").operands[2]
    assert [context.cxx.node_predicate("N->isExactlyValue(1.0)", one) for _ in range(2)] == [True, True]
    assert ["seven digits" in message for message in context.reporter.messages] == [True]


def test_the_ir_gives_the_exact_value_of_a_float():
    text = "define float @f(float %x) {\n  %y = fdiv float 0x3FF0000020000000, %x\n  ret float %y\n}\n"
    assert holds("!N->isExactlyValue(1.0)", "t6", 2, ir=IrModule(text, "f.ll")) is True


def test_condition_codes_have_their_numbers():
    code = "ISD::SETEQ == 17 && (ISD::SETUGT & 8) && N->get() == 12 && !ISD::SETFALSE && N->get() != ISD::SETLT"
    assert holds(code, "t5", 2) is True
    assert "is not known" in holds("ISD::SEXTLOAD == 2", "t5").reason


def test_a_pasted_tree_hides_uses_and_operands():
    context = context_for("t2: i32 = add t1, Constant:i32<1>", pasted=True)
    root = context.dag.root
    assert "every use" in context.cxx.node_predicate("N->hasOneUse()", root).reason
    assert "does not show t1" in context.cxx.node_predicate("isa<ConstantSDNode>(N->getOperand(0))", root).reason


def test_set_comes_before_hooks_and_hooks_before_features():
    hooks = Hooks()
    hooks.function("hasA", "hasB")(lambda context: False)
    features = [Feature(name, name.lower(), f"Has{name}", "true") for name in "ABC"]
    context = context_for(hooks=hooks, features=features, answers={"hasA": "true"})
    code = "Subtarget->hasA() && !Subtarget->hasB() && !Subtarget->hasC()"
    assert context.cxx.pattern_predicate(code) is True
    assert context.cxx.reads(code) == {"hasA": True, "hasB": False, "hasC": False}


def test_hooks_take_and_give_plain_values():
    hooks = Hooks()
    hooks.function("level")(lambda context, node, space: "Exact" if node.memory.address_space == space else "Rough")
    hooks.function("SHARED")(lambda context: 3)
    assert holds("level(N, llvm::SHARED) == Toy::Level::Exact", "t2", hooks=hooks) is True
    assert holds("level(N, 1) == Toy::Level::Exact", "t2", hooks=hooks) is False


def test_what_nothing_answers_names_its_query():
    def undecided(context):
        raise Undecided("the moon")

    hooks = Hooks()
    hooks.function("phase")(undecided)
    runner = context_for(hooks=hooks).cxx
    assert runner.pattern_predicate("TM.Options.Fast").query == "Fast"
    assert runner.pattern_predicate("phase() > 1").reason == "the moon"
    assert isinstance(runner.pattern_predicate("Toy::First == Toy::Second"), Unknown)


_OPERATIONS = {
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "add": lambda a, b: a + b,
    "mul": lambda a, b: a * b,
    "shl": lambda a, b: a << b,
    "srl": lambda a, b: a >> b,
    "sra": lambda a, b: (a - (a & 128) * 2) >> b,
}


@given(st.lists(st.tuples(st.sampled_from(sorted(_OPERATIONS)), st.integers(-128, 127)), min_size=1, max_size=5))
def test_known_bits_hold_for_every_input(chain):
    lines, values = ["t0: ch = EntryToken", "t1: i8,ch = CopyFromReg t0, Register:i8 %0"], set(range(256))
    for number, (name, constant) in enumerate(chain, 2):
        constant = constant % 8 if name.startswith("s") else constant
        lines.append(f"t{number}: i8 = {name} t{number - 1}, Constant:i8<{constant}>")
        values = {_OPERATIONS[name](value, constant) & 255 for value in values}
    zero, one, _ = known_bits(context_for("\n".join(lines)).dag.root)
    assert all(not value & zero and value & one == one for value in values)


def test_bits_of_a_target_node_are_unknown():
    root = context_for("t1: i8 = ToyISD::MAGIC Constant:i8<1>\nt2: i8 = shl t1, Constant:i8<2>").dag.root
    assert bits_are(root, 3, 0) is True
    assert bits_are(root, 1, 1) is False
    assert isinstance(bits_are(root, 7, 0), Unknown)


@pytest.mark.parametrize(("attributes", "wanted"), [("optsize", True), ("", Unknown)])
def test_a_profile_may_make_a_block_be_optimized_for_size(attributes, wanted):
    text = f'define void @f() {attributes} {{\n  ret void\n}}\n!0 = !{{i32 1, !"ProfileSummary", !1}}\n'
    answer = context_for(ir=IrModule(text, "f.ll")).cxx.pattern_predicate("CurDAG->shouldOptForSize()")
    assert wanted in (answer, type(answer))
