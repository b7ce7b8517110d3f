"""The meanings against something real, on edge and random values.

    python -m tests.parity.meanings nodes|ptx [--count N]      LLVM's constant folding, by the `llvm` extra
    python -m tests.parity.meanings riscv LLVM_MC [--count N]  qemu-riscv32 and qemu-riscv64, which must be in PATH

LLVM folds some NVVM intrinsics. `ptx` holds what it makes of them against the PTX that `nvptx22` selects for them.
"""

import argparse
import random
import re
import struct
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import z3

from isel.formats.load import load_table
from isel.meanings import floats, generic
from isel.meanings.case import Budget, Case, UnmodelledError, cases
from isel.meanings.operation import Node, Operation
from isel.meanings.registry import NODE, Meanings
from isel.support.valuetypes import shape, sign_extend
from isel.targets.riscv import instructions as riscv
from isel.tools.prove.calls import compute
from isel.tools.prove.code import Code
from isel.tools.prove.evaluate import Evaluation, Sides
from isel.tools.prove.forms import Forms
from isel.tools.prove.prover import all_meanings
from isel.tools.prove.refinement import is_poison, is_wrong

INTEGERS, FLOATS = ("i1", "i8", "i32", "i64"), ("f16", "bf16", "f32", "f64")
IN_IR = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}
EDGES = (0.0, 1.0, 0.5, 1.5, 2.5, 3.0, 127.0, 128.0, 255.5, 256.0, 2.0**31, 2.0**32, 2.0**63, 2.0**64, float("inf"))
_OPERATORS = "ADD SUB MUL AND OR XOR SHL SDIV UDIV SREM UREM FADD FSUB FMUL FDIV"
_UNARY, _BINARY = "CEIL FLOOR TRUNC ROUND ROUNDEVEN RINT NEARBYINT SQRT", "MINNUM MAXNUM MINIMUM MAXIMUM"
OPERATORS = {"SRL": "lshr", "SRA": "ashr"} | {name: name.lower() for name in _OPERATORS.split()}
INTRINSICS = {
    **{name: (name.lower(), 2) for name in ("SMIN", "SMAX", "UMIN", "UMAX")},
    **{f"{name}SAT": (f"{name.lower()}.sat", 2) for name in ("SADD", "UADD", "SSUB", "USUB")},
    **{name: (name.lower(), 1) for name in ("CTPOP", "BITREVERSE", "BSWAP", "FABS")},
    **{f"F{name}": (name.lower(), 1) for name in _UNARY.split()},
    **{f"F{name}": (name.lower(), 2) for name in (*_BINARY.split(), "MINIMUMNUM", "MAXIMUMNUM")},
    "FSHL": ("fshl", 3),
    "FSHR": ("fshr", 3),
    "FMA": ("fma", 3),
    "FCOPYSIGN": ("copysign", 2),
}
CASTS = {"ZERO_EXTEND": "zext", "SIGN_EXTEND": "sext", "TRUNCATE": "trunc", "FP_EXTEND": "fpext", "FP_ROUND": "fptrunc"}
INTEGER_PREDICATES = dict(
    zip(generic.INTEGER_CONDITIONS, ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"], strict=True)
)
FLOAT_PREDICATES = {name: name[3:].lower() for name in generic.FLOAT_CONDITIONS[:12]} | {"SETO": "ord", "SETUO": "uno"}


def some_value(generator, type):
    size = shape(type).bits
    if generator.random() < 0.3:
        value = generator.getrandbits(size)
    elif shape(type).is_integer:
        value = generator.choice((0, 1, 2, 7, size - 1, size, 1 << size - 1, 1 << generator.randrange(size)))
        return generator.choice((value, -value, value - 1, value)) % (1 << size)
    elif generator.random() < 0.2:
        value = generator.choice((1, (1 << floats.FORMATS[type][1] - 1) - 1, (1 << size) - 1))  # denormals, and a NaN
    else:
        edge = z3.simplify(z3.fpToIEEEBV(z3.FPVal(generator.choice(EDGES), floats.sort(type)))).as_long()
        value = max(0, edge + generator.choice((0, 0, -1))) | generator.getrandbits(1) << size - 1
    is_nan = shape(type).is_float and z3.is_true(z3.simplify(z3.fpIsNaN(constant(value, type, typed=True))))
    return value | 1 << floats.FORMATS[type][1] - 2 if is_nan else value  # no meaning tells a signalling NaN apart


def constant(value, type, typed=False):
    bits = z3.BitVecVal(value, shape(type).bits)
    return floats.from_bits(bits, type) if typed and shape(type).is_float else bits


def ir(type):
    return IN_IR.get(type, type)


def call(name, result, types, *more):
    """IR that leaves its value in %r, given %0, %1 and so on."""
    arguments = ", ".join([*(f"{ir(type)} %{number}" for number, type in enumerate(types)), *more])
    return f"%r = call {ir(result)} @llvm.{name}({arguments})"


def generic_nodes():
    """Each as its opcode, its type, those of its operands, the operand that is no value, and its IR."""
    for type in (*INTEGERS, *FLOATS):
        is_float, name, size = type in FLOATS, ir(type), shape(type).bits

        def suits(opcode, is_float=is_float):
            return (opcode[0] == "F" and "SH" not in opcode) == is_float

        for opcode, word in OPERATORS.items():
            if suits(opcode):
                yield opcode, type, [type] * 2, "", f"%r = {word} {name} %0, %1"
        for opcode, (word, count) in INTRINSICS.items():
            if suits(opcode) and (opcode != "BSWAP" or size > 8):
                yield opcode, type, [type] * count, "", call(f"{word}.{type}", type, [type] * count)
        for condition, word in (FLOAT_PREDICATES if is_float else INTEGER_PREDICATES).items():
            yield "SETCC", "i1", [type] * 2, condition, f"%r = {'if'[is_float]}cmp {word} {name} %0, %1"
        yield "SELECT", type, ["i1", type, type], "", f"%r = select i1 %0, {name} %1, {name} %2"
        for other in FLOATS if is_float else INTEGERS:
            for opcode, word in CASTS.items():
                change = shape(other).bits - size
                if suits(opcode) and (change > 0 if "EXTEND" in opcode else change < 0):
                    yield opcode, other, [type], "", f"%r = {word} {name} %0 to {ir(other)}"
        if is_float:
            yield "FNEG", type, [type], "", f"%r = fneg {name} %0"
            for whole, sign in ((whole, sign) for whole in INTEGERS for sign in "su"):
                to_whole = f"FP_TO_{sign.upper()}INT"
                yield to_whole, whole, [type], "", f"%r = fpto{sign}i {name} %0 to {whole}"
                yield f"{to_whole}_SAT", whole, [type], whole, call(f"fpto{sign}i.sat.{whole}.{type}", whole, [type])
                yield f"{sign.upper()}INT_TO_FP", type, [whole], "", f"%r = {sign}itofp {whole} %0 to {name}"
            continue
        for opcode in ("ABS", "CTLZ", "CTTZ", "CTLZ_ZERO_UNDEF", "CTTZ_ZERO_UNDEF"):
            word, is_undefined = opcode[:4].lower(), str("_" in opcode).lower()
            yield opcode, type, [type], "", call(f"{word}.{type}", type, [type], f"i1 {is_undefined}")
        for opcode, word in (("ROTL", "fshl"), ("ROTR", "fshr")):
            yield opcode, type, [type] * 2, "", f"%r = call {name} @llvm.{word}.{type}({name} %0, {name} %0, {name} %1)"
        for opcode, word in (("MULHS", "sext"), ("MULHU", "zext")):
            steps = [f"%{new} = {word} {name} %{old} to i128" for old, new in enumerate("ab")]
            steps += "%p = mul i128 %a, %b", f"%h = lshr i128 %p, {size}", f"%r = trunc i128 %h to {name}"
            yield opcode, type, [type] * 2, "", "\n".join(steps)


def folded(jobs):
    """For each result type, operand types, values and IR: the result's bits, "poison", or None if it is not folded."""
    from llvmlite import binding

    functions = []
    for number, (result, types, values, text) in enumerate(jobs):
        whole = f"i{shape(result).bits}"
        lines = [f"%v{at} = bitcast i{shape(type).bits} {values[at]} to {ir(type)}" for at, type in enumerate(types)]
        lines += re.sub(r"%(\d)", r"%v\1", text), f"%bits = bitcast {ir(result)} %r to {whole}", f"ret {whole} %bits"
        functions.append(f"define {whole} @f{number}() {{\n" + "\n".join(lines) + "\n}")
    binding.initialize_native_target()
    module = binding.parse_assembly("\n".join(functions))
    builder = binding.create_pass_builder(
        binding.Target.from_default_triple().create_target_machine(), binding.create_pipeline_tuning_options(0)
    )
    passes = binding.create_new_module_pass_manager()
    passes.add_instruction_combine_pass()
    passes.run(module, builder)
    words = {"true": 1, "false": 0, "poison": "poison", "undef": "poison"}
    answers = re.findall(r"(?m)^  ret i\d+ (\S+)$", str(module))
    assert len(answers) == len(jobs)
    return [None if answer[0] == "%" else words[answer] if answer in words else int(answer) for answer in answers]


def holds(*terms):
    formula = z3.simplify(z3.And(*terms))
    return z3.is_true(formula) or (not z3.is_false(formula) and z3.SimpleSolver().check(formula) == z3.sat)


def node_agrees(opcode, result, types, label, values, answer):
    case = Case(generic.meanings, Budget(600))
    operands = [Node("", type, constant(value, type)) for value, type in zip(values, types, strict=True)]
    node = Node(f"ISD::{opcode}", result, operands=operands)
    typed = [constant(value, type, typed=True) for value, type in zip(values, types, strict=True)]
    op = Operation(case, node, is_source=True)
    node.value = compute(case.meaning(NODE, node.opcode), opcode, op, *typed, *filter(None, [label]))
    if not holds(*case.facts, z3.Not(is_poison(case, node))):
        return answer == "poison" or bool(case.facts)  # where behaviour is undefined, LLVM may give anything
    return answer != "poison" and not holds(is_wrong(Sides(case, [], node, Node("", result, constant(answer, result)))))


def check_nodes(count, seed=0):
    """How many values were compared, by opcode, and those on which we differ."""
    generator = random.Random(seed)
    trials = [(*node, [some_value(generator, it) for it in node[2]]) for node in generic_nodes() for _ in range(count)]
    answers = folded([(result, types, values, text) for _, result, types, _, text, values in trials])
    compared, wrong = Counter(), []
    for (opcode, result, types, label, _, values), answer in zip(trials, answers, strict=True):
        if answer is not None:
            compared[opcode] += 1
            if not node_agrees(opcode, result, types, label, values, answer):
                wrong.append((opcode, result, types, label, list(map(hex, values)), answer))
    return compared, wrong


def ptx_of_intrinsics():
    """Each scalar intrinsic whose PTX has a meaning, with its inputs and the value of that PTX."""
    table, code, seen = load_table("nvptx22"), Code(), set()
    forms, parameters = Forms(table), {it.ir_name: it.parameter_types for it in table.intrinsics}
    for number, info in enumerate(table.patterns):
        source = info.source
        is_plain = len(source.types) == 1 and all(it.binding and not it.children for it in source.children[1:])
        if source.name != "intrinsic_wo_chain" or not is_plain or forms.beyond_scalars(number):
            continue
        form = forms.form(number)
        if form is None or form.predicates or form.source.name in seen:
            continue
        if parameters[form.source.name] != tuple(it.types[0] for it in source.children[1:]):  # pointers, or overloaded
            continue
        seen.add(form.source.name)
        anything = Meanings()
        anything.node(form.source.name)(lambda op, *operands: 0)
        try:
            every = cases(
                all_meanings(table, anything), Budget(600), lambda it, form=form: Evaluation(form, (), code, it).sides()
            )
            yield form.source.name, next(every)
        except UnmodelledError:
            continue


def check_ptx(count, seed=0):
    generator, trials, jobs = random.Random(seed), [], []
    for name, sides in ptx_of_intrinsics():
        types, result = [it.node.type for it in sides.inputs], sides.source.type
        for _ in range(count):
            values = [some_value(generator, type) for type in types]
            trials.append((name, sides, values))
            jobs.append((result, types, values, call(name.removeprefix("llvm."), result, types)))
    compared, wrong = Counter(), []
    for (name, sides, values), answer in zip(trials, folded(jobs), strict=True):
        if isinstance(answer, int):
            compared[name] += 1
            given = [
                (it.node.value, constant(value, it.node.type)) for it, value in zip(sides.inputs, values, strict=True)
            ]
            expected = Node("", sides.source.type, constant(answer, sides.source.type))
            if holds(z3.substitute(is_wrong(sides._replace(source=expected)), *given)):
                wrong.append((name, list(map(hex, values)), hex(answer)))
    return compared, wrong


def executable(code, xlen):
    """A static ELF file with one segment."""
    start, word = 0x10000, "IQ"[xlen == 64]
    header_size, segment_size = (64, 56) if xlen == 64 else (52, 32)
    offset = header_size + segment_size
    size = offset + len(code)
    fields = 2, 243, 1, start + offset, header_size, 0, 0, header_size, segment_size, 1, 0, 0, 0
    header = b"\x7fELF" + bytes([xlen // 32, 1, 1]) + bytes(9) + struct.pack(f"<HHI3{word}I6H", *fields)
    if xlen == 64:
        return header + struct.pack("<II6Q", 1, 5, 0, start, start, size, size, 0x1000) + code
    return header + struct.pack("<8I", 1, 0, start, start, size, size, 5, 0x1000) + code


def emulated(llvm_mc, xlen, statements):
    """What each statement leaves in a2."""
    store = "sd" if xlen == 64 else "sw"
    write = f"{store} a2, 0(sp)\nli a0, 1\nmv a1, sp\nli a2, {xlen // 8}\nli a7, 64\necall\n"
    program = "".join(f"{statement}\n{write}" for statement in statements) + "li a0, 0\nli a7, 93\necall\n"
    command = [llvm_mc, f"-triple=riscv{xlen}", "-mattr=+m,+zba,+zbb,+zbs,+zbc,+zbkb", "-show-encoding"]
    listing = subprocess.run(command, input=program, capture_output=True, text=True, check=True).stdout
    code = bytes(int(byte, 16) for line in re.findall(r"encoding: \[(.*)\]", listing) for byte in line.split(","))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program")
        path.write_bytes(executable(code, xlen))
        path.chmod(0o700)
        cpu = f"rv{xlen},zba=true,zbb=true,zbs=true,zbc=true,zbkb=true"
        output = subprocess.run([f"qemu-riscv{xlen}", "-cpu", cpu, path], capture_output=True, check=True).stdout
    return [int.from_bytes(output[at : at + xlen // 8], "little") for at in range(0, len(output), xlen // 8)]


def riscv_trials(xlen, count, generator):
    forms = {name: (name, "") for name in riscv.BY_MNEMONIC} | riscv.WITH_IMMEDIATE
    for mnemonic, (name, field) in forms.items():
        only = 64 if mnemonic.endswith("w") else 32 if mnemonic.endswith("zip") else xlen
        if only != xlen or mnemonic.startswith("czero"):  # QEMU has Zicond only from 8.0 on
            continue
        is_unary = re.fullmatch(r"c[lt]zw?|cpopw?|[sz]ext\..|orc\.b|b?rev8|(un)?zip|lui", mnemonic)
        for _ in range(count):
            values = [some_value(generator, generator.choice(("i32", f"i{xlen}"))) for _ in range(1 if is_unary else 2)]
            operands = ["a0", "a1"][: len(values)]
            if field:
                size = {riscv.SIGNED_12: 12, riscv.UNSIGNED_20: 20, riscv.WORD_SHIFT: 5}.get(field, 5 + (xlen == 64))
                values[-1] = some_value(generator, f"i{size}")
                values[-1] = sign_extend(values[-1], 12) if field == riscv.SIGNED_12 else values[-1]
                operands[-1] = str(values[-1])
            loads = "".join(f"li a{at}, {sign_extend(value, xlen)}\n" for at, value in enumerate(values))
            ours = z3.simplify(riscv.BY_MNEMONIC[name](*(z3.BitVecVal(value, xlen) for value in values))).as_long()
            yield mnemonic, f"{loads}{mnemonic} a2, {', '.join(operands)}", ours


def check_riscv(llvm_mc, count, seed=0):
    compared, wrong = Counter(), []
    for xlen in (32, 64):
        trials = list(riscv_trials(xlen, count, random.Random(seed)))
        answers = emulated(llvm_mc, xlen, [statement for _, statement, _ in trials])
        compared.update(mnemonic for mnemonic, _, _ in trials)
        wrong += [(xlen, *trial, answer) for trial, answer in zip(trials, answers, strict=True) if trial[2] != answer]
    return compared, wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("nodes", "ptx", "riscv"))
    parser.add_argument("llvm_mc", nargs="?")
    parser.add_argument("--count", type=int, default=30)
    arguments = parser.parse_args()
    checks = {"nodes": check_nodes, "ptx": check_ptx, "riscv": lambda count: check_riscv(arguments.llvm_mc, count)}
    compared, wrong = checks[arguments.what](arguments.count)
    print(*wrong, " ".join(compared), sep="\n")
    print(f"{compared.total() - len(wrong):,} of {compared.total():,} values agree, for {len(compared)} operations")
    return int(bool(wrong))


if __name__ == "__main__":
    raise SystemExit(main())
