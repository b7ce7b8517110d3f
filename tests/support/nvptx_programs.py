"""Random modules in typed IR, aimed at what LLVM 10 and 14 select by hand, and the recording of their answers."""

import itertools

from isel.dag.dump.reader import parse_dags
from isel.tools.check.dag_diff import Comparer
from tests.support.nvptx_runs import Case
from tests.support.recording import record_case

SCALARS = {"i8": "i8", "i16": "i16", "i32": "i32", "i64": "i64", "half": "f16", "float": "f32", "double": "f64"}
WIDER = {"i8": ["i16", "i32", "i64"], "i16": ["i32", "i64"], "i32": ["i64"], "half": ["float"], "float": ["double"]}
SPACES = {"store": [0, 1, 3, 5], "atomic": [0, 3], "ldg": [0, 1], "ldu": [0, 1]}
SUBTARGETS = {
    "wide": {},
    "narrow": {"triple": "nvptx-nvidia-cuda"},
    "short-pointers": {"options": ["nvptx-short-ptr"]},
    "unoptimised": {"opt": 0},
    "sm_30": {"cpu": "sm_30", "features": ""},
    "forced": {"options": ["nvptx-prec-divf32=1", "nvptx-prec-sqrtf32=0", "nvptx-fma-level=1", "nvptx-no-f16-math"]},
}
ATTRIBUTES = [
    "",
    '"nvptx-f32ftz"="true"',
    '"unsafe-fp-math"="true"',
    '"denormal-fp-math-f32"="preserve-sign"',
    '"denormal-fp-math"="ieee,preserve-sign"',
    'noinline optnone "unsafe-fp-math"="true"',
]
COMPARISONS = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno"]


def _vector(lanes, element):
    return f"<{lanes} x {element}>" if lanes > 1 else element


def _address(random, name, type, space, declarations):
    """Instructions that leave a pointer in %q, and its type."""
    form = random.choice(["register", "symbol"] if space in (0, 1, 3, 4) else ["register"])
    pointer = f"{type} addrspace({space})*" if space else f"{type}*"
    base, code = "%p", ""
    if form == "symbol":
        base = f"@{name}_data"
        declarations.append(f"{base} = external addrspace({space}) {random.choice(['global', 'constant'])} {type}")
    elif space == 0 and random.random() < 0.3:
        base, code = "%slot", f"%slot = alloca {type}, i32 9, align 32\n"
    return f"{code}%q = getelementptr {type}, {pointer} {base}, i64 {random.choice([0, 0, 1, 5])}\n", pointer


def memory_access(random, name, declarations):
    kind = random.choice(["load", "load", "store", "extend", "ldg", "ldu", "atomic", "call"])
    element = random.choice(list(WIDER if kind == "extend" else SCALARS))
    lanes = random.choice({"atomic": [1], "ldg": [1, 2], "ldu": [1, 2]}.get(kind, [1, 1, 2, 3, 4, 8]))
    type = result = _vector(lanes, element)
    space = random.choice(SPACES.get(kind, [0, 1, 1, 1, 3, 4, 5, 7]))
    if kind == "extend" and lanes > 1 and element[0] != "i":
        space = 3  # LLVM aborts on a non-coherent load that extends a vector of floats
    code, pointer = _address(random, name, type, space, declarations)
    volatile, align = random.choice(["", "", "volatile"]), random.choice([1, 4, 16, 32, 32])
    load = f"load {volatile} {type}, {pointer} %q, align {align}{random.choice(['', ', !invariant.load !0'])}"
    if kind == "store":
        code += f"store {volatile} {type} %x, {pointer} %q, align {align}\n%v = load {type}, {type}* %out\n"
    elif kind == "extend":
        result = _vector(lanes, random.choice(WIDER[element]))
        cast = random.choice(["sext", "zext"]) if element[0] == "i" else "fpext"
        code += f"%w = {load}\n%v = {cast} {type} %w to {result}\n"
    elif kind in ("ldg", "ldu"):
        suffix = f"v{lanes}" * (lanes > 1) + SCALARS[element]
        callee = f"{type} @llvm.nvvm.{kind}.global.{SCALARS[element][0]}.{suffix}.p{space}{suffix}"
        declarations.append(f"declare {callee}({pointer}, i32)")
        code += f"%v = call {callee}({pointer} %q, i32 {align})\n"
    elif kind == "atomic":
        code = f"%v = load atomic {type}, {pointer} %p {random.choice(['monotonic', 'unordered'])}, align 8\n"
        code += f"store atomic {type} %x, {pointer} %p {random.choice(['monotonic', 'unordered'])}, align 8\n"
    elif kind == "call":
        pair = f"{{i8, {type}}}"
        declarations.append(f"declare {type} @{name}_callee({type}, {pair})")
        code += f"%z = insertvalue {pair} undef, {type} %x, 1\n%v = call {type} @{name}_callee({type} %x, {pair} %z)\n"
    else:
        code += f"%v = {load}\n"
    promise = "" if kind in ("store", "atomic") else random.choice(["", "noalias readonly", "noalias"])
    arguments = f"{pointer} {promise} %p, {type} %x, {result}* %out"
    if space > 1 or random.random() < 0.3:
        return f"define {result} @{name}({arguments}) {{\n{code}ret {result} %v\n}}"
    return f"define ptx_kernel void @{name}({arguments}) {{\n{code}store {result} %v, {result}* %out\nret void\n}}"


def bit_field(random, name, declarations):
    bits = random.choice([16, 32, 64])
    type, length = f"i{bits}", random.randrange(1, bits)
    mask = ((1 << length) - 1) << random.choice([0, 0, random.randrange(bits - length + 1)])
    right, left = (
        f"{shift} {type} {{}}, {random.randrange(1, bits)}" for shift in (random.choice(["lshr", "ashr"]), "shl")
    )
    masked = f"and {type} {{}}, {mask}"
    first, second = random.choice([(right, masked), (masked, right), (left, right)])
    return (
        f"define {type} @{name}({type} %a) {{\n%t = {first.format('%a')}\n%r = {second.format('%t')}\nret {type} %r\n}}"
    )


def space_cast(random, name, declarations):
    source, result = (f"i8 addrspace({space})*" for space in random.sample([0, random.choice([1, 3, 4, 5])], 2))
    return f"define {result} @{name}({source} %p) {{\n%r = addrspacecast {source} %p to {result}\nret {result} %r\n}}"


def float_options(random, name, declarations):
    declarations.append("declare float @llvm.sqrt.f32(float)")
    return f"""define <2 x i1> @{name}(<2 x half> %a, <2 x half> %b, float %x, float* %p) {random.choice(ATTRIBUTES)} {{
%y = fdiv float %x, {random.choice(["3.0", "0x3FB99999A0000000"])}
%z = fadd float %y, %x
%root = call float @llvm.sqrt.f32(float %z)
store float %root, float* %p
%r = fcmp {random.choice(["", "nnan"])} {random.choice(COMPARISONS)} <2 x half> %a, %b
ret <2 x i1> %r
}}"""


def mixed_module(random, count):
    declarations = ["!0 = !{}"]
    makers = random.choices([memory_access, bit_field, space_cast, float_options], [12, 5, 1, 2], k=count)
    functions = [make(random, f"f{index}", declarations) for index, make in enumerate(makers)]
    return "\n".join([*dict.fromkeys(declarations), *functions]) + "\n"


def _read_only_kernel(random, name):
    pointer = random.choice(["float*", "float addrspace(1)*"])
    bases = ["%a", "%b", "%c", *(["@table"] if pointer != "float*" else [])]
    names = map(random.choice(["%v{}x", "%{}"]).format, itertools.count())
    code = ["entry:"]

    def read(indices):
        for _ in range(random.randint(1, 3)):
            address = random.choice(bases)
            for _ in range(random.choice([0, 1, 1, 1, 2, 2, 3, 7])):
                step = f"getelementptr float, {pointer} {address}, i64 {random.choice([*indices, 4])}"
                choice = f"select i1 %s, {pointer} {address}, {pointer} {random.choice(bases)}"
                address = next(names)
                code.append(f"{address} = {choice if random.random() < 0.1 else step}")
            value = next(names)
            code.append(f"{value} = load float, {pointer} {address}")
            code.append(f"store volatile float {value}, float addrspace(3)* @sink")

    read(["%n"])
    if shape := random.choice(["", "if", "loop"]):
        code.append("br i1 %t, label %body, label %end\nbody:")
        code.append("%i = phi i64 [0, %entry], [%j, %body]" if shape == "loop" else "%i = xor i64 %n, 1")
        read(["%i"])
        code.append("%j = add nsw i64 %i, 1\n%more = icmp slt i64 %j, %n")
        code.append(f"br i1 %more, label {'%body' if shape == 'loop' else '%end'}, label %end\nend:")
    promises = ["noalias readonly", "noalias readonly", "noalias", ""]
    arguments = "".join(f"{pointer} {random.choice(promises)} %{letter}, " for letter in "abc")
    return "\n".join([f"define ptx_kernel void @{name}({arguments}i64 %n, i1 %s, i1 %t) {{", *code, "ret void\n}"])


def read_only_module(random, count):
    """Kernels that read through arguments with and without `noalias readonly`, across blocks and in loops."""
    head = ["@table = external addrspace(1) constant float", "@sink = addrspace(3) global float undef"]
    return "\n".join(head + [_read_only_kernel(random, f"k{index}") for index in range(count)]) + "\n"


def record(ir, path, python, **changes):
    """The case that the llvmlite of `python` makes of the IR, or None if LLVM fails."""
    is_compiled = record_case(python, ir, path, **({"cpu": "sm_70", "features": "+ptx63"} | changes))
    return Case(path.with_suffix(".json")) if is_compiled else None


def differences(case, run):
    """{function: what differs} between the run's selection and the one in the case's log."""
    comparer = Comparer()
    answers = list(parse_dags(case.text(".log"), stage="Selected"))
    assert answers
    pairs = zip(answers, run.dags, strict=True)
    return {ours.function: found for theirs, ours in pairs if (found := list(comparer.differences(theirs, ours)))}
