"""Fuzz the C++ parser, the evaluator and its binding to nodes: `python -m tests.fuzz.cxx [--seconds N] [--seed N]`.

A fault is any exception, or an input that takes over two CPU-seconds.
"""

import sys

from isel.cxx import library, numbers
from isel.cxx.lexer import SHIFT_HALF, tokenize
from isel.select.cxx import dag as cxx_dag
from isel.select.cxx import nodes as cxx_nodes
from isel.select.cxx import types as cxx_types
from tests.support.cxx import INTEGER_TYPES, context_for, integer_expression
from tests.support.fuzz_loop import fuzz, fuzz_arguments

NODES = """t9: ch = store<(store 1 into %ir.p), trunc to i8> t0, t3, GlobalAddress:i64<i8* @g> + 4, undef:i64
t3: i32 = select t8, t4, Constant:i32<-3>
t4: i32 = or t5, Constant:i128<-9>
t5: i32,ch = AtomicLoadAdd<(load store acquire unknown-size on %ir.p)> t0, FrameIndex:i64<1>, t6
t6: nxv2i1 = setcc ConstantFP:f32<nan>, ConstantFP:bf16<APFloat(16256)>, setolt:ch, ValueType:ch:i8, t7
t7: v2f64 = vector_shuffle<0,u> t10, ConstantFP:f80<APFloat(1)>, ExternalSymbol:i64'x'
t10: i64 = addrspacecast[1 -> 0] t77"""
CLASSES = (numbers.APInt, numbers.APFloat, cxx_nodes.NodePointer, cxx_nodes.NodeValue, cxx_types.ValueType)
METHODS = sorted({name for kind in (*CLASSES, cxx_types.Bits, cxx_types.Size) for name in kind.methods})
FUNCTIONS = sorted({*library._FUNCTIONS, *cxx_dag.DAG_FUNCTIONS, *cxx_types.TYPE_FUNCTIONS, "SignExtend64"})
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
    if depth:
        forms += ["if (E) S else S", "{ S S S }", "while (E) S", "for (auto x : E) S", "do S while (E);"]
        forms += ["for (int y = 0; y < E; ++y) S", "switch (E) { case E: S default: S }"]
    fill = {"E": lambda: expression(generator, 2), "S": lambda: statement(generator, depth - 1)}
    return "".join(fill[letter]() if letter in fill else letter for letter in generator.choice(forms))


def mutated(generator, text):
    tokens = [token.replace(SHIFT_HALF, ">") for token in tokenize(text)]
    for _ in range(generator.randrange(1, 4)):
        start = generator.randrange(len(tokens) + 1)
        end = start + generator.randrange(4)
        tokens[start:end] = generator.choice([[], [generator.choice(PUNCTUATION)], tokens[start:end] * 150])
    return " ".join(tokens)


def code(generator):
    body = "auto x = N; int y = 1;" + statement(generator, 2) + statement(generator, 1)
    text = generator.choice([body, expression(generator, 2), expression(generator, 3)])
    return mutated(generator, text) if generator.random() < 0.4 else text


def main():
    context = context_for(NODES, pasted=True)
    nodes = list(context.dag.nodes)

    def run(generator, text):
        generator.choice([context.cxx.node_predicate, context.cxx.transform])(text, generator.choice(nodes))

    return fuzz(fuzz_arguments(__doc__, 600).parse_args(), code, run, most_seconds=2)


if __name__ == "__main__":
    sys.exit(main())
