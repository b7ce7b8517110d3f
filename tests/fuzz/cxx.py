"""Fuzz the C++ parser, the evaluator and its binding to nodes: `python -m tests.fuzz.cxx [--seconds N] [--seed N]`.

A fault is any exception, an input that takes over two CPU-seconds, a DAG that an unknown has left changed, or one whose
use counts are wrong.
"""

import re
import sys

from isel.cxx.library import containers, floats, integers, standard, text
from isel.cxx.text.outline import outline
from isel.cxx.values import Unknown
from isel.dag.dump.printer import format_node
from isel.select.cxx.graph import dag, nodes, queries, types
from isel.select.settings import Settings
from isel.session.session import make_selector
from isel.support.diagnostics import Reporter
from tests.select.cxx.test_checkout import SOURCE, TREE, table_of
from tests.support.cxx import context_for
from tests.support.cxx_text import INTEGER_TYPES, integer_expression
from tests.support.fuzz_loop import fuzz, fuzz_arguments
from tests.support.selection import assert_consistent, dag_of, with_arguments

NODES = """t9: ch = store<(store 1 into %ir.p), trunc to i8> t0, t3, GlobalAddress:i64<i8* @g> + 4, undef:i64
t3: i32 = select t8, t4, Constant:i32<-3>
t4: i32 = or t5, Constant:i128<-9>
t5: i32,ch = AtomicLoadAdd<(load store acquire unknown-size on %ir.p)> t0, FrameIndex:i64<1>, t6
t6: nxv2i1 = setcc ConstantFP:f32<nan>, ConstantFP:bf16<APFloat(16256)>, setolt:ch, ValueType:ch:i8, t7
t7: v2f64 = vector_shuffle<0,u> t10, ConstantFP:f80<APFloat(1)>, ExternalSymbol:i64'x'
t10: i64 = addrspacecast[1 -> 0] t77"""
BLOCK = "t4: i32 = mul t1, Constant:i32<3>\nt5: i32 = add t4, t2\nt6: i32 = xor t5, t4\nt7: i32 = add t6, t3"
CLASSES = (integers.APInt, integers.KnownBits, floats.APFloat, containers.Vector, containers.Optional, containers.Map)
TABLES = [kind.methods for kind in (*CLASSES, nodes.NodeValue, types.ValueType, dag.Graph)]
TABLES += [text.STRING_METHODS, *nodes.NodePointer.by_class.values()]
METHODS = sorted({name for table in TABLES for name in table})
FUNCTIONS = sorted({*standard.FUNCTIONS, *queries.NODE_FUNCTIONS, *types.TYPE_FUNCTIONS, "f", "S", "SDValue", "APInt"})
CHANGES = [
    "ReplaceNode(N, CurDAG->getMachineNode(Pebble::DOUBLE, SDLoc(N), MVT::i32, N->getOperand(0)));",
    "ReplaceUses(Op, CurDAG->getNode(ISD::ADD, SDLoc(N), MVT::i32, N->getOperand(0), Op.getOperand(1)));",
    "N = CurDAG->UpdateNodeOperands(N, N->getOperand(1), N->getOperand(0));",
    "CurDAG->SelectNodeTo(N, Pebble::HIGH, MVT::i32, CurDAG->getTargetConstant(y, SDLoc(N), MVT::i32));",
    "CurDAG->MorphNodeTo(N, ISD::SUB, N->getVTList(), {N->getOperand(0)});",
    "CurDAG->RemoveDeadNodes();",
]
ATOMS = [
    "N",
    "Op",
    "x",
    "y",
    "0",
    "1",
    "2",
    "-1",
    "64",
    "70000",
    "1e308",
    "0.5f",
    "nullptr",
    "true",
    "MVT::i32",
    "MVT::iPTR",
    "MVT::v4f32",
    "MVT::i999999999",
    "ISD::SETLT",
    "A::B",
    "Imm",
    "what",
    "what",
    "v",
    "s.a",
    "CurDAG",
    "&y",
    "v.begin()",
    "[&](auto p) { y += 1; return p; }",
    "Subtarget",
    "Operands",
    '"+a"',
    "APInt(8,3)",
    "APInt(0,0)",
    "N->getValueAPF()",
    "N->getAPIntValue()",
    "N->getValueType(0)",
    "N->getOperand(1)",
    "N->getGlobal()",
    "N->ops()",
    "{1,2}",
    "CurDAG->computeKnownBits(Op)",
    "0xffffffffffffffff",
]
PUNCTUATION = [*"(){}[]<>;:,?*&=\"'\\#\0é", "::", "->", "/*", "++", ">>=", "case", "else", "const", "return", "0x", "."]


def expression(generator, depth):
    def inner():
        return expression(generator, depth - 1)

    pick = generator.choice
    arguments = ", ".join(inner() for _ in range(pick([0, 0, 1, 1, 2, 3]))) if depth else ""
    match generator.randrange(9) if depth else 0:
        case 0 | 1:
            return pick(ATOMS)
        case 2 | 3:
            return f"{inner()}{pick(['.', '->'])}{pick(METHODS)}({arguments})"
        case 4:
            return f"{pick(FUNCTIONS)}{pick(['', '', '<8>', '<uint32_t>', '<3, 99>'])}({arguments})"
        case 5:
            return f"{pick(['cast', 'dyn_cast', 'isa'])}<{pick(['ConstantSDNode', 'MemSDNode', 'Z'])}>({inner()})"
        case 6:
            return pick([f"({pick([*INTEGER_TYPES, 'float'])}){inner()}", f"{pick('!~-*&')}({inner()})"])
        case 7:
            return pick(
                [f"{inner()}[{inner()}]", f"({inner()} ? {inner()} : {inner()})", integer_expression(generator)]
            )
    return f"({inner()} {pick(['+', '-', '*', '/', '%', '<<', '>>', '<', '==', '!=', '&', '|', '&&', '||'])} {inner()})"


def statement(generator, depth):
    forms = ["return E;", "auto x = E;", "uint8_t y = E;", "x = E;", "y <<= E;", "x *= x;", "E;", "break;"]
    forms += [
        "v.push_back(E);",
        "s.a = E;",
        "v[E] = E;",
        "*E = E;",
        "goto again;",
        "auto [p, q] = E;",
        "int &r = y;",
        "C",
        "C",
    ]
    if depth:
        forms += ["if (E) S else S", "{ S S S }", "while (E) S", "for (auto x : E) S", "do S while (E);"]
        forms += ["for (int y = 0; y < E; ++y) S", "switch (E) { case E: S default: S }"]
    fill = {"E": lambda: expression(generator, 2), "S": lambda: statement(generator, depth - 1)}
    fill["C"] = lambda: generator.choice(CHANGES)
    return "".join(fill[letter]() if letter in fill else letter for letter in generator.choice(forms))


def mutated(generator, text):
    tokens = re.findall(r"\w+|::|->|\n|[^\w\s]", text)
    for _ in range(generator.randrange(1, 4)):
        start = generator.randrange(len(tokens) + 1)
        end = start + generator.randrange(4)
        tokens[start:end] = generator.choice([[], [generator.choice(PUNCTUATION)], tokens[start:end] * 150])
    return " ".join(tokens)


def code(generator):
    start = (
        "auto x = N; int y = 1; SmallVector<int> v = {1}; struct S { int a; } s{2}; auto f = [&](int n) { return n; };"
    )
    body = f"{start} again: {statement(generator, 2)}{statement(generator, 1)}"
    text = generator.choice([body, body, expression(generator, 2), expression(generator, 3)])
    return mutated(generator, text) if generator.random() < 0.3 else text


def main():
    pasted = context_for(NODES, pasted=True)
    selector = make_selector(table_of(TREE), Settings("pebble"), None, Reporter())
    for context in (pasted, selector.context):
        context.cxx.env.evaluator.max_steps = 2000  # or endless loops would take all the time
    source = (TREE / SOURCE).read_text()

    def run(generator, text):
        if generator.random() < 0.01:
            outline(mutated(generator, source))
        run = generator.choice([pasted.cxx.node_predicate, pasted.cxx.transform])
        run(text, generator.choice(pasted.dag.nodes[:20]))
        block = dag_of(with_arguments(BLOCK))
        selector.prepare(block)
        before = list(map(format_node, block.live_nodes()))
        result = selector.context.cxx.node_predicate(text, block.find(generator.choice(["t4", "t5", "t6"])))
        assert not isinstance(result, Unknown) or list(map(format_node, block.live_nodes())) == before
        assert_consistent(block)

    return fuzz(fuzz_arguments(__doc__, 600).parse_args(), code, run, most_seconds=2)


if __name__ == "__main__":
    sys.exit(main())
