"""Loads and stores as LLVM 10 to 14 select them by hand: ld, st, ld.global.nc and ldu, of scalars and vectors."""

from __future__ import annotations

from collections.abc import Sequence

from isel.dag.memory import MemoryOperand
from isel.dag.nodes import Node, Value
from isel.dag.versions import value_and_address
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, shape
from isel.targets.nvptx.accounts import account_for_access
from isel.targets.nvptx.llvm10.addressing import REGISTER, REGISTER_OFFSET, SYMBOL, SYMBOL_OFFSET, address_form
from isel.targets.nvptx.llvm10.invariance import is_invariant
from isel.targets.nvptx.queries import has_ir_pointer, holds, subtarget_of
from isel.targets.nvptx.shapes import bits_of, constant_in, known, memory_of, operands_of
from isel.targets.nvptx.subtarget import CONSTANT, GENERIC, GLOBAL, LOCAL, PARAM, SHARED

hooks = Hooks()

# The immediates of ld and st.
_SPACE_CODES = {GENERIC: 0, GLOBAL: 1, CONSTANT: 2, SHARED: 3, PARAM: 4, LOCAL: 5}
_UNSIGNED, _SIGNED, _FLOAT, _UNTYPED = range(4)
_KINDS = {"f16": _UNTYPED, "v2f16": _UNTYPED, "f32": _FLOAT, "f64": _FLOAT}

_MAY_BE_VOLATILE = (GENERIC, GLOBAL, SHARED)
_SIGN_EXTENDING = 2  # the last operand of a vector load
_ELEMENTS = {name: name for name in ("i8", "i16", "i32", "i64", "f16", "f32", "f64")} | {"i1": "i8", "v2f16": "f16x2"}
_VECTOR_NODES = ("Load", "Store", "LDG", "LDU", "LoadParam", "StoreParam", "StoreRetval")
_LANES = {f"NVPTXISD::{name}V{lanes}": lanes for name in _VECTOR_NODES for lanes in (2, 4)}


class _Access(NamedTuple):
    """What an instruction moves: `lanes` values of one type."""

    lanes: int
    register: str  # the type of each value in the DAG
    bits: int  # of each in memory
    is_signed: bool = False

    @property
    def in_memory(self) -> str:
        return f"i{self.bits}" if shape(self.register).is_integer else self.register


def element_name(node: Node, type: str, lanes: int) -> str:
    """A type as instruction names spell it, if `lanes` of it can be moved at once."""
    if type not in _ELEMENTS:
        raise Refused(f"no instruction for {node.name} moves {type}; the types are {', '.join(_ELEMENTS)}")
    if lanes * shape(type).bits > 128:
        raise Refused(f"one access moves at most 128 bits, and {lanes} values of {type} are more")
    return _ELEMENTS[type]


def lanes_of(node: Node) -> int:
    return _LANES.get(node.opcode, 1)


def _access(node: Node, register: str, is_signed: bool = False) -> _Access:
    lanes, stated = lanes_of(node), memory_of(node).memory_type
    if stated and shape(stated).is_vector and stated != "v2f16":
        raise Refused(f"a scalar {node.name} cannot access {stated}")
    return _Access(lanes, register, shape(stated).bits if stated else bits_of(node) // lanes, is_signed)


def _space(memory: MemoryOperand) -> int:
    """The space to name in the instruction. An access that has lost its IR pointer is generic."""
    return memory.address_space if memory.address_space in _SPACE_CODES and has_ir_pointer(memory) else GENERIC


def _check_plain(node: Node, memory: MemoryOperand) -> None:
    if memory.indexing:
        raise Refused(f"PTX has no {memory.indexing} addressing")
    if memory.ordering not in ("", "unordered", "monotonic"):
        raise Refused(
            f"an atomic {'load' if memory.is_load else 'store'} is selected only when it is unordered or monotonic, "
            f"whatever the GPU, and this one is {memory.ordering}"
        )


class _Recipe(NamedTuple):
    """All that an ld or st takes from the kind of access, and not from its address."""

    instructions: dict[str, str]  # by the form of the address
    qualifiers: tuple[int, ...]
    offset_type: str


def _recipe(context: Context, node: Node, memory: MemoryOperand, access: _Access) -> _Recipe:
    space = _space(memory)
    is_volatile = (memory.is_volatile or memory.ordering == "monotonic") and space in _MAY_BE_VOLATILE
    kind = _SIGNED if access.is_signed else _KINDS.get(access.register, _UNSIGNED)
    qualifiers = (int(is_volatile), _SPACE_CODES[space], access.lanes, kind, max(access.bits, 8))

    family = "ST" if "store" in node.opcode.lower() else "LD"
    if access.lanes == 1:
        stem = f"NVPTX::{family}_{element_name(node, access.register, 1)}"
    else:
        register = "i32" if access.register == "v2f16" else access.register  # pairs of halves move as words
        stem = f"NVPTX::{family}V_{element_name(node, register, access.lanes)}_v{access.lanes}"
    pointer_bits = subtarget_of(context).pointer_bits(memory.address_space, shape(context.pointer_type).bits)
    instructions = {form: f"{stem}_{form}" for form in (SYMBOL, SYMBOL_OFFSET)}
    instructions |= {form: f"{stem}_{form}{'_64' * (pointer_bits == 64)}" for form in (REGISTER, REGISTER_OFFSET)}
    return _Recipe(instructions, qualifiers, f"i{pointer_bits}")


def _plain_access(
    context: Context, node: Node, values: Sequence[Value], address: Value, is_signed: bool = False
) -> Node:
    """An ld when there are no `values`, and otherwise an st."""
    memory = node.memory_operands[0]
    register = values[0].type if values else node.type
    access = memory.bits, memory.memory_type, memory.qualifiers, memory.ordering, memory.address_space
    kind = node.opcode, register, is_signed, access, has_ir_pointer(memory), context.pointer_type
    recipe = context.state.get(kind)
    if recipe is None:
        recipe = context.state[kind] = _recipe(context, node, memory, _access(node, register, is_signed))
    instructions, qualifiers, offset_type = recipe
    form, place = address_form(context, address, offset_type)
    operands = (*values, *context.constants(qualifiers), *place, node.operands[0])
    return context.morph(node, instructions[form], (CHAIN,) if values else node.types, operands, node.memory_operands)


def _cached_load(context: Context, node: Node, family: str, access: _Access, address: Value) -> Node:
    """An ld.global.nc (LDG) or ldu (LDU). These do not extend, so a conversion may follow."""
    element = element_name(node, access.in_memory, access.lanes)
    form, place = address_form(context, address, context.pointer_type, symbol_offsets=False)
    if form in (REGISTER, REGISTER_OFFSET) and (context.pointer_type == "i64" or access.lanes > 1):
        form += context.pointer_type[1:]
    name = f"GLOBAL_{element}{form}" if access.lanes == 1 else f"G_v{access.lanes}{element}_ELE_{form}"
    instruction, operands = f"NVPTX::INT_PTX_{family}_{name}", [*place, node.operands[0]]
    if node.opcode != "ISD::LOAD" and shape(access.register).bits != max(access.bits, 16):
        raise Refused(f"{node.name} through the non-coherent or uniform cache cannot extend to {access.register}")
    if node.opcode != "ISD::LOAD" or access.register == access.in_memory:
        return context.morph(node, instruction, node.types, operands, node.memory_operands)
    if access.bits < 8:
        raise Refused("a non-coherent load cannot extend from i1")
    loaded = context.machine_node(instruction, (f"i{max(access.bits, 16)}", CHAIN), operands, node.memory_operands)
    sign = "s" if access.is_signed else "u"
    conversion = f"NVPTX::CVT_{sign}{shape(access.register).bits}_{sign}{access.bits}"
    extended = context.machine_node(conversion, (access.register,), (loaded, context.constant(0)))
    return context.replace(node, (extended, loaded.result_value(1)))


@hooks.select("ISD::LOAD", "ISD::ATOMIC_LOAD", "NVPTXISD::LoadV2", "NVPTXISD::LoadV4")
def select_load(context: Context, node: Node) -> Node:
    address = operands_of(node, 2, "a chain and an address")[1]
    memory = memory_of(node)
    _check_plain(node, memory)
    if node.opcode in _LANES:
        is_signed = constant_in(node.operands[-1], "the kind of extension") == _SIGN_EXTENDING
    else:
        is_signed = memory.extension == "sext"
    is_cached = (
        memory.address_space == GLOBAL
        and has_ir_pointer(memory)
        and holds(context, "hasLDG")
        and is_invariant(context, node, address)
    )
    if context.account:
        account_for_access(context, context.account, node, _space(memory), is_cached)
    if is_cached:
        if node.opcode == "ISD::ATOMIC_LOAD":
            raise Refused("from sm_32 on, a load of read-only global memory is non-coherent, and cannot be atomic")
        return _cached_load(context, node, "LDG", _access(node, node.type, is_signed), address)
    return _plain_access(context, node, (), address, is_signed)


@hooks.select("ISD::STORE", "ISD::ATOMIC_STORE", "NVPTXISD::StoreV2", "NVPTXISD::StoreV4")
def select_store(context: Context, node: Node) -> Node:
    lanes = lanes_of(node)
    operands = operands_of(node, lanes + 2, "a chain, what to store and an address")
    first, place = value_and_address(node.opcode, subtarget_of(context).llvm)
    values, address = operands[first : first + lanes], operands[place + lanes - 1]
    memory = memory_of(node)
    _check_plain(node, memory)
    if lanes > 1 and _space(memory) == CONSTANT:
        raise Refused("a vector cannot be stored to constant memory (address space 4)")
    known(values[0], "the value to store")
    if context.account:
        account_for_access(context, context.account, node, _space(memory))
    return _plain_access(context, node, values, address)


@hooks.select("llvm.nvvm.ldg.global.*", "llvm.nvvm.ldu.global.*")
def select_cached_load(context: Context, node: Node) -> Node:
    address = operands_of(node, 3, "a chain, its number and an address")[2]
    return _cached_load(context, node, node.value.split(".")[2].upper(), _access(node, node.type), address)


@hooks.select("NVPTXISD::LDGV2", "NVPTXISD::LDGV4", "NVPTXISD::LDUV2", "NVPTXISD::LDUV4")
def select_cached_vector_load(context: Context, node: Node) -> Node:
    address = operands_of(node, 2, "a chain and an address")[1]
    return _cached_load(context, node, node.opcode[-5:-2], _access(node, node.type), address)
