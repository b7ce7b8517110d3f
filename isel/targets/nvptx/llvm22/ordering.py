"""The PTX memory model as LLVM 22 applies it: the ordering and scope of an access, and fences."""

from __future__ import annotations

import re
from typing import Final

from isel.dag.memory import MemoryOperand
from isel.dag.nodes import Node, Value
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused, Undecided, Unsupported
from isel.support.releases import NEWEST
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN
from isel.targets.nvptx.queries import has_ir_pointer, subtarget_of
from isel.targets.nvptx.shapes import constant_in, memory_of, operands_of
from isel.targets.nvptx.subtarget import DEVICE_PARAM, GENERIC, GLOBAL, PARAM, SHARED, SHARED_CLUSTER, SPACE_NAMES

hooks = Hooks()

# The immediates of ld, st and atom. An ordering's number is also that on an AtomicFence node.
NOT_ATOMIC: Final = 0
RELAXED: Final = 2
ACQUIRE: Final = 4
RELEASE: Final = 5
ACQ_REL: Final = 6
SEQ_CST: Final = 7
VOLATILE: Final = 8
MMIO: Final = 9
THREAD, BLOCK, CLUSTER, DEVICE, SYSTEM, UNSTATED = range(6)
SCOPE_NAMES: Final = {BLOCK: "cta", CLUSTER: "cluster", DEVICE: "gpu", SYSTEM: "sys"}

_FENCE_NAMES = {ACQUIRE: "acquire", RELEASE: "release", ACQ_REL: "acq_rel", SEQ_CST: "seq_cst"}
_ORDERINGS = {"unordered": RELAXED, "monotonic": RELAXED} | {name: number for number, name in _FENCE_NAMES.items()}
_SYNC_SCOPES = {"singlethread": THREAD, "": SYSTEM, "block": BLOCK, "cluster": CLUSTER, "device": DEVICE}
_BUILT_IN_SCOPES = ("singlethread", "")  # numbers 0 and 1
_BARRIER_LEVELS = {BLOCK: "CTA", DEVICE: "GL", SYSTEM: "SYS"}
_SHARED_BY_THREADS = (GENERIC, GLOBAL, SHARED, SHARED_CLUSTER)


class Qualifiers(NamedTuple):
    """The operands that say how a load, store or atomic operation is done."""

    ordering: int
    scope: int
    space: int


def _since(context: Context, sm: int, ptx: int) -> bool:
    subtarget = subtarget_of(context)
    return subtarget.sm >= sm and subtarget.ptx >= ptx


def _has_orderings(context: Context) -> bool:
    return _since(context, 70, 60)


def space_of(context: Context, memory: MemoryOperand) -> int:
    """LLVM 22 takes a space that PTX lacks, such as Julia's 10 and 13, as generic. Later ones give some a meaning."""
    space = memory.address_space
    if space in SPACE_NAMES or space in (GENERIC, SHARED_CLUSTER):
        return space
    if context.table.llvm <= NEWEST and not context.is_input_newer:
        if space != DEVICE_PARAM or has_ir_pointer(memory):
            return GENERIC
        context.take_input_as_newer()  # no pointer of the program is in that space, so LLVM chose it
    if space != DEVICE_PARAM:
        raise Unsupported(f"isel does not know what address space {space} is in an LLVM newer than {NEWEST}")
    return PARAM


def _scope_named(name: str) -> int:
    if name not in _SYNC_SCOPES:
        raise Refused(f'NVPTX has no syncscope "{name}": there are "block", "cluster", "device" and the default')
    return _SYNC_SCOPES[name]


def _scope_among_threads(context: Context, name: str, what: str) -> int:
    scope = _scope_named(name)
    if scope == THREAD:
        raise Refused(f'{what} needs a scope wider than "singlethread"')
    if scope == CLUSTER and not _since(context, 90, 78):
        raise Refused(f'{what} with the scope "cluster" needs sm_90 and PTX 7.8')
    return scope


def _fence_instruction(context: Context, ordering: int, scope: int) -> str:
    if not _has_orderings(context):
        return f"NVPTX::INT_MEMBAR_{_BARRIER_LEVELS[scope]}"
    if ordering in (ACQUIRE, RELEASE) and not _since(context, 90, 86):
        ordering = ACQ_REL
    return f"NVPTX::atomic_thread_fence_{_FENCE_NAMES[ordering]}_{SCOPE_NAMES[scope]}"


def qualify_access(context: Context, node: Node) -> tuple[Qualifiers, Value]:
    """The qualifiers of a load or store, and the chain to give it: a seq_cst access comes after a fence."""
    memory, chain = memory_of(node), node.operands[0]
    space = space_of(context, memory)
    ordering = _ORDERINGS.get(memory.ordering, NOT_ATOMIC)
    if space not in _SHARED_BY_THREADS or (ordering == NOT_ATOMIC and not memory.is_volatile):
        return Qualifiers(NOT_ATOMIC, THREAD, space), chain
    if ordering == RELAXED and memory.is_volatile and space == GLOBAL and _since(context, 70, 82):
        return Qualifiers(MMIO, SYSTEM, space), chain
    if ordering == NOT_ATOMIC or (ordering == RELAXED and (memory.is_volatile or not _has_orderings(context))):
        return Qualifiers(VOLATILE, THREAD, space), chain

    kind, one_way = ("load", ACQUIRE) if memory.is_load else ("store", RELEASE)
    what = f"an atomic {kind} that is {memory.ordering}"
    if not _has_orderings(context):
        raise Refused(f"{what} needs sm_70 and PTX 6.0; older GPUs have only unordered and monotonic")
    if ordering not in (RELAXED, one_way, SEQ_CST):
        raise Refused(f"an atomic {kind} cannot be {memory.ordering}")
    scope = _scope_among_threads(context, memory.scope, what)
    if memory.is_volatile:
        scope = SYSTEM
    if ordering == SEQ_CST:
        chain = context.machine_node(_fence_instruction(context, SEQ_CST, scope), (CHAIN,), (chain,))
        ordering = one_way
    return Qualifiers(ordering, scope, space), chain


def qualify_update(context: Context, node: Node) -> Qualifiers:
    """The qualifiers of a compare-and-swap or exchange. What the GPU cannot express is left out."""
    memory = memory_of(node)
    orderings = {_ORDERINGS.get(name, NOT_ATOMIC) for name in (memory.ordering, memory.failure_ordering)}
    ordering = ACQ_REL if orderings == {ACQUIRE, RELEASE} else max(orderings)
    scope = _scope_named(memory.scope) if subtarget_of(context).sm >= 60 else UNSTATED
    return Qualifiers(ordering if _has_orderings(context) else NOT_ATOMIC, scope, space_of(context, memory))


@hooks.function("atomicOrderingOperand")
def ordering_operand(context: Context, value: Value) -> Value:
    return context.constant(qualify_update(context, value.node).ordering)


@hooks.function("atomicScopeOperand")
def scope_operand(context: Context, value: Value) -> Value:
    return context.constant(qualify_update(context, value.node).scope)


@hooks.function("addressSpaceOperand")
def space_operand(context: Context, value: Value) -> Value:
    return context.constant(space_of(context, memory_of(value.node)))


def _named_scopes(ir: str) -> list[str]:
    """Those that the text mentions, in order, less the two that LLVM always has."""
    # A comment or another string is matched whole, so that what it holds is passed over.
    mentions = re.findall(r'syncscope\s*\(\s*"([^"]*)"|;[^\n]*|"[^"]*"', ir)
    return [name for name in dict.fromkeys(mentions) if name not in _BUILT_IN_SCOPES]


def _scope_numbered(context: Context, number: int) -> str:
    """LLVM numbers the scopes as it meets them in the module. The answer must be one that the function uses."""
    if 0 <= number < len(_BUILT_IN_SCOPES):
        return _BUILT_IN_SCOPES[number]
    function = context.function
    if function is None:
        raise Undecided(f"the fence's scope is number {number}, and only the module (--ir) says which scope that is")
    if _named_scopes not in context.function_state:
        context.function_state[_named_scopes] = _named_scopes(function.body.text)
    if _named_scopes not in context.state:
        context.state[_named_scopes] = dict(
            enumerate(_named_scopes(function.module.source.text), len(_BUILT_IN_SCOPES))
        )
    used: list[str] = context.function_state[_named_scopes]
    name: str = used[0] if len(used) == 1 else context.state[_named_scopes].get(number, "")
    if name not in used:
        raise Undecided(f"the fence's scope is number {number}, which is none of those that the function's IR names")
    return name


@hooks.select("ISD::ATOMIC_FENCE")
def select_fence(context: Context, node: Node) -> Node:
    chain, ordering_value, scope_value = operands_of(node, 3, "a chain, an ordering and a scope")[:3]
    ordering = constant_in(ordering_value, "the ordering of a fence")
    number = constant_in(scope_value, "the scope of a fence")
    if ordering not in _FENCE_NAMES:
        raise Refused(f"a fence is acquire (4), release (5), acq_rel (6) or seq_cst (7), not {ordering}")
    scope = _scope_among_threads(context, _scope_numbered(context, number), "a fence")
    return context.morph(node, _fence_instruction(context, ordering, scope), (CHAIN,), (chain,))
