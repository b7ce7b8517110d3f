"""From a generic node of a DAG back to the IR instruction that becomes it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from isel.dag.nodes import UNKNOWN, Node, Value
from isel.dag.opcodes import folded
from isel.dag.versions import value_and_address
from isel.llvm.trials.samples import Sample, function, ir_type, returning
from isel.support.valuetypes import CHAIN, GLUE, shape

# Names are as `folded` gives them: in lower case, without underscores.
_BINARY = {
    name: name
    for name in [
        "add",
        "sub",
        "mul",
        "sdiv",
        "udiv",
        "srem",
        "urem",
        "and",
        "or",
        "xor",
        "shl",
        "fadd",
        "fsub",
        "fmul",
        "fdiv",
        "frem",
    ]
}
_BINARY |= {"srl": "lshr", "sra": "ashr"}
_CASTS = {
    "truncate": "trunc",
    "signextend": "sext",
    "zeroextend": "zext",
    "anyextend": "zext",
    "bitcast": "bitcast",
    "fpround": "fptrunc",
    "fpextend": "fpext",
    "fptosint": "fptosi",
    "fptouint": "fptoui",
    "sinttofp": "sitofp",
    "uinttofp": "uitofp",
}
_MATHEMATICS = """sqrt sin cos tan asin acos atan atan2 sinh cosh tanh pow powi ldexp exp exp2 exp10 log log2 log10
    floor ceil trunc rint nearbyint round roundeven copysign canonicalize
    minnum maxnum minimum maximum minimumnum maximumnum"""
_SAME_NAME = "fabs fma smin smax umin umax ctpop bswap bitreverse fshl fshr lround llround lrint llrint scmp ucmp"
_REDUCTIONS = "add mul and or xor smin smax umin umax fmin fmax fminimum fmaximum"
_INTRINSICS = {
    **{f"f{name}": name for name in _MATHEMATICS.split()},
    **{name: name for name in _SAME_NAME.split()},
    **{f"{name}sat": f"{name}.sat" for name in ("sadd", "uadd", "ssub", "usub", "sshl", "ushl")},
    **{f"vecreduce{name}": f"vector.reduce.{name}" for name in _REDUCTIONS.split()},
    "fptosintsat": "fptosi.sat",
    "fptouintsat": "fptoui.sat",
    "vectorreverse": "vector.reverse",
    **{name: name for name in ("readcyclecounter", "readsteadycounter", "trap", "debugtrap", "ubsantrap")},
}
_WITH_POISON_FLAG = {"abs": "abs", "ctlz": "ctlz", "cttz": "cttz", "ctlzzeroundef": "ctlz", "cttzzeroundef": "cttz"}
_WITHOUT_OPERANDS = {
    "dynamicstackalloc": (["i32"], "alloca i8, i32 %a0", "ptr"),
    "stacksave": ([], "call ptr @llvm.stacksave()", "ptr"),
    "stackrestore": (["ptr"], "call void @llvm.stackrestore(ptr %a0)", "void"),
    "frameaddr": ([], "call ptr @llvm.frameaddress(i32 0)", "ptr"),
    "returnaddr": ([], "call ptr @llvm.returnaddress(i32 0)", "ptr"),
    "prefetch": (["ptr"], "call void @llvm.prefetch(ptr %a0, i32 0, i32 3, i32 1)", "void"),
    "atomicfence": ([], "fence seq_cst", "void"),
}
_ATOMIC_OPERATIONS = "add sub and or xor nand min max umin umax fadd fsub fmin fmax"
_UPDATES = {f"atomicload{name}": name for name in _ATOMIC_OPERATIONS.split()}
_UPDATES |= {"atomicswap": "xchg", "atomicloaduincwrap": "uinc_wrap", "atomicloadudecwrap": "udec_wrap"}
_OTHERS = "fneg setcc select vselect extractvectorelt insertvectorelt scalartovector rotl rotr"
_UNSIGNED = ("ult", "ule", "ugt", "uge")

_Instruction = tuple[Sequence[str], str, str]  # its parameters' types, its text, and its result's type


def sample_of(node: Node, llvm: int) -> Sample | None:
    """None for an operation that is not known here, or a node whose types the paste does not show."""
    return _sample(node, folded(node.opcode), llvm) if node.opcode.startswith("ISD::") else None


def generic_samples(node: Node, llvm: int) -> Iterator[tuple[str, Sample]]:
    """For a target's own node: each generic operation with the same operands, of which it may be the lowered form."""
    for name in (*_BINARY, *_CASTS, *_INTRINSICS, *_WITH_POISON_FLAG, *_OTHERS.split()):
        if node.memory is None and (sample := _sample(node, name, llvm)):
            yield name, sample


def values_of(node: Node) -> list[Value]:
    """Its operands, without the chain, which a paste leaves undefined."""
    operands = node.operands[1:] if CHAIN in node.types else node.operands
    return [value for value in operands if value.type not in (CHAIN, GLUE) and value.node.opcode != "ISD::CONDCODE"]


def _sample(node: Node, name: str, llvm: int) -> Sample | None:
    found = _WITHOUT_OPERANDS.get(name) or (_access(node, name, llvm) if node.memory else _arithmetic(node, name))
    if found is None or not all(found[0]) or not found[2]:
        return None
    wrap = returning if name == "extractvectorelt" else function
    return Sample(wrap(*found), re.findall(r"llvm\.[\w.]+|^(?!call)\w+", found[1])[0].removeprefix("llvm."))


def _arithmetic(node: Node, name: str) -> _Instruction | None:
    result, values = ir_type(node.type), values_of(node)
    is_uniform = name in _BINARY or name == "fneg" or (name.startswith("f") and name in _INTRINSICS)
    types = [result if value.type == UNKNOWN and is_uniform else ir_type(value.type) for value in values]
    typed = [f"{type} {_operand(value, index)}" for index, (type, value) in enumerate(zip(types, values, strict=True))]
    flags = " ".join(flag for flag in node.flags if flag in ("afn", "contract", "nnan", "ninf", "nsz", "arcp"))
    if name in _BINARY and len(values) == 2 and types[0] == result:
        second = _operand(values[1], 1) if not shape(node.type).is_vector else "%a1"
        return [result, result], f"{_BINARY[name]} {flags} {typed[0]}, {second}", result
    if name in _CASTS and values and types[0] != result:
        return types[:1], f"{_CASTS[name]} {types[0]} %a0 to {result}", result
    if name in _INTRINSICS:
        returned = result or "void"
        arguments = typed[:1] if name.endswith("intsat") else typed
        return (
            types[: len(arguments)],
            f"call {flags} {returned} @llvm.{_INTRINSICS[name]}({', '.join(arguments)})",
            returned,
        )
    if name in _WITH_POISON_FLAG and len(values) == 1:
        return types, f"call {result} @llvm.{_WITH_POISON_FLAG[name]}({typed[0]}, i1 {int('undef' in name)})", result
    if name in ("rotl", "rotr") and len(values) == 2:
        return [result] * 2, f"call {result} @llvm.fsh{name[-1]}({result} %a0, {result} %a0, {result} %a1)", result
    return _on_lanes(node, name, types, typed) if values else None


def _on_lanes(node: Node, name: str, types: list[str], typed: list[str]) -> _Instruction | None:
    """Comparisons, choices, and moves between scalars and vectors."""
    result, first = ir_type(node.type), shape(values_of(node)[0].type)
    mask = ir_type(node.type.removesuffix(shape(node.type).element) + "i1")
    if name == "fneg" and types == [result]:
        return types, f"fneg {typed[0]}", result
    if name == "setcc" and len(types) == 2 and node.operands[-1].node.opcode == "ISD::CONDCODE":
        condition = node.operands[-1].node.name.removeprefix("set")
        if first.is_float:
            condition = {"o": "ord", "uo": "uno"}.get(condition, "o" * (len(condition) == 2) + condition)
        elif condition not in ("eq", "ne", *_UNSIGNED):
            condition = f"s{condition}"
        return [types[0]] * 2, f"{'fcmp' if first.is_float else 'icmp'} {condition} {types[0]} %a0, %a1", mask
    if name in ("select", "vselect") and len(types) == 3:
        condition = mask if name == "vselect" else "i1"
        return [condition, result, result], f"select {condition} %a0, {result} %a1, {result} %a2", result
    if name == "extractvectorelt" and len(types) == 2 and first.is_vector:
        return types, f"extractelement {', '.join(typed)}", ir_type(first.element)
    element = ir_type(shape(node.type).element)
    if name == "insertvectorelt" and len(types) == 3 and shape(node.type).is_vector:
        return [result, element, types[2]], f"insertelement {result} %a0, {element} %a1, {typed[2]}", result
    if name == "scalartovector" and len(types) == 1 and shape(node.type).is_vector:
        return [element], f"insertelement {result} poison, {element} %a0, i32 0", result
    return None


def _operand(value: Value, index: int) -> str:
    is_constant = value.node.opcode in ("ISD::Constant", "ISD::TargetConstant") and isinstance(value.node.value, int)
    return str(value.node.value) if is_constant else f"%a{index}"


def _access(node: Node, name: str, llvm: int) -> _Instruction | None:
    memory = node.memory
    assert memory is not None
    value_type = node.type
    if name in ("store", "atomicstore") and len(node.operands) > 2:
        value_type = node.operands[value_and_address(node.opcode, llvm)[0]].type
    is_narrower = memory.bits and shape(value_type).is_integer and not shape(value_type).is_vector
    type = ir_type(memory.memory_type or (f"i{memory.bits}" if is_narrower else value_type))
    pointer, ordering = ir_type(f"p{memory.address_space}"), memory.ordering or "seq_cst"
    order = f'syncscope("{memory.scope}") {ordering}' if memory.scope else ordering
    align = f"align {memory.align or 1}"
    instructions: dict[str, _Instruction] = {
        "load": ([pointer], f"load {type}, {pointer} %a0, {align}", type),
        "store": ([pointer, type], f"store {type} %a1, {pointer} %a0, {align}", "void"),
        "atomicload": ([pointer], f"load atomic {type}, {pointer} %a0 {order}, {align}", type),
        "atomicstore": ([pointer, type], f"store atomic {type} %a1, {pointer} %a0 {order}, {align}", "void"),
    }
    if name.startswith("atomiccmpswap"):
        text = f"cmpxchg {pointer} %a0, {type} %a1, {type} %a2 {order} {memory.failure_ordering or 'monotonic'}"
        return [pointer, type, type], text, f"{{ {type}, i1 }}"
    if name in _UPDATES:
        return [pointer, type], f"atomicrmw {_UPDATES[name]} {pointer} %a0, {type} %a1 {order}", type
    return instructions.get(name)
