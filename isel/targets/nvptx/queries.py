"""Answers to what the C++ of NVPTX patterns asks about the subtarget, llc's options and the function."""

from __future__ import annotations

from isel.dag.memory import MemoryOperand
from isel.dag.nodes import Value
from isel.select.context import Context
from isel.select.hooks import Hooks, Undecided
from isel.support.diagnostics import IselError, Note
from isel.targets.nvptx import subtarget as spaces
from isel.targets.nvptx.subtarget import NvptxSubtarget, flag_option, number_option, resolve

hooks = Hooks()

_SINCE_SM = {
    **dict.fromkeys(("hasHWROT32", "hasLDG", "hasAtomBitwise64", "hasAtomMinMax64"), 32),
    **dict.fromkeys(("hasAtomAddF64", "hasAtomScope"), 60),
    "hasFP16Math": 53,
}
_ADDRESSES = ("GlobalAddress", "ExternalSymbol", "FrameIndex")
_SPACES = {
    "GENERIC": spaces.GENERIC,
    "GLOBAL": spaces.GLOBAL,
    "SHARED": spaces.SHARED,
    "CONST": spaces.CONSTANT,
    "LOCAL": spaces.LOCAL,
    "SHARED_CLUSTER": spaces.SHARED_CLUSTER,
    "PARAM": spaces.PARAM,
}


def subtarget_of(context: Context) -> NvptxSubtarget:
    # The first blocks may have had no sign of a newer LLVM, whose default GPU is another.
    key = NvptxSubtarget, context.is_input_newer
    found: NvptxSubtarget | None = context.state.get(key)
    if found is None:
        oldest = min(context.dag.llvm_versions, default=0)
        found = context.state[key] = resolve(context.table, context.settings, context.reporter, oldest)
        context.subtarget = found.records
    return found


def holds(context: Context, query: str) -> bool:
    """A query's answer as a pattern would get it: `--set` and a user's hooks come first."""
    if query in context.settings.answers:
        return context.cxx.pattern_predicate(f"{query}()") is True
    return bool(context.hooks.functions[query](context))


@hooks.before_block
def check_subtarget(context: Context) -> None:
    """An unknown GPU or feature gets its warning even when no pattern asks."""
    subtarget_of(context)
    if context.pointer_type == "i32" and context.triple and not context.settings.triple:
        wide = (leaf for leaf in context.dag.leaves.values() if leaf.type == "i64" and leaf.opcode.endswith(_ADDRESSES))
        if leaf := next(wide, None):
            cause = f"the IR's triple {context.triple} has 32-bit pointers, and the dump has {leaf.label}"
            raise IselError(cause, context.dag.location, [Note("give the triple that LLVM was run with, by --triple")])


def _answer_constants() -> None:
    for query, first in _SINCE_SM.items():
        hooks.function(query)(lambda context, first=first: subtarget_of(context).sm >= first)
    for name, number in _SPACES.items():
        hooks.function(f"ADDRESS_SPACE_{name}")(lambda context, number=number: number)


_answer_constants()


@hooks.function("getSmVersion")
def sm_version(context: Context) -> int:
    return subtarget_of(context).sm


@hooks.function("getFullSmVersion")
def full_sm_version(context: Context) -> int:
    return subtarget_of(context).full_sm


@hooks.function("getPTXVersion")
def ptx_version(context: Context) -> int:
    return subtarget_of(context).ptx


@hooks.function("hasArchAccelFeatures", "hasAAFeatures")
def is_architecture_specific(context: Context) -> bool:
    subtarget = subtarget_of(context)
    return subtarget.suffix == "a" and subtarget.ptx >= 80


@hooks.function("is64Bit")
def is_64_bit(context: Context) -> bool:
    return context.pointer_type == "i64"


@hooks.function("useShortPointers")
def has_short_pointers(context: Context) -> bool:
    return subtarget_of(context).has_short_pointers


@hooks.function("allowFP16Math")
def allows_half_math(context: Context) -> bool:
    is_off = flag_option(context.settings, "nvptx-no-f16-math")
    return subtarget_of(context).sm >= _SINCE_SM["hasFP16Math"] and not is_off


@hooks.function("doMulWide")
def widens_multiplies(context: Context) -> bool:
    """Follows -O alone: `optnone` does not turn it off."""
    return context.settings.opt > 0


def function_attribute(context: Context, name: str) -> str | None:
    """None when the function lacks the attribute, as is assumed when there is no IR."""
    return None if context.function is None else context.function.attributes.get(name)


@hooks.function("useF32FTZ")
def flushes_denormals(context: Context) -> bool:
    if subtarget_of(context).llvm <= 10:
        forced = flag_option(context.settings, "nvptx-f32ftz")
        return function_attribute(context, "nvptx-f32ftz") == "true" if forced is None else forced
    # An LLVM after 22 ignores these strings, unless isel has made them of its own attribute.
    reads_strings = not context.is_input_newer or function_attribute(context, "denormal_fpenv") is not None
    for name in ("denormal-fp-math-f32", "denormal-fp-math"):
        stated = function_attribute(context, name) if reads_strings else None
        if stated == "" and subtarget_of(context).llvm >= 22:  # it stands for ieee
            return False
        if mode := stated or context.settings.options.get(name):
            return mode.partition(",")[0] == "preserve-sign"
    return False


@hooks.function("allowUnsafeFPMath", "UnsafeFPMath")
def allows_unsafe_math(context: Context) -> bool:
    stated = function_attribute(context, "unsafe-fp-math")
    return bool(flag_option(context.settings, "enable-unsafe-fp-math")) if stated is None else stated == "true"


@hooks.function("allowFMA")
def allows_fusing(context: Context) -> bool:
    level = number_option(context.settings, "nvptx-fma-level")
    if level is not None:
        return level > 0
    return context.opt_level > 0 and (
        context.settings.options.get("fp-contract") == "fast" or allows_unsafe_math(context)
    )


@hooks.function("getDivF32Level")
def division_level(context: Context) -> int:
    """0 is div.approx, 1 is div.full and 2 is IEEE division."""
    level = number_option(context.settings, "nvptx-prec-divf32")
    return (0 if allows_unsafe_math(context) else 2) if level is None else level


@hooks.function("usePrecSqrtF32")
def needs_exact_square_root(context: Context) -> bool:
    forced = flag_option(context.settings, "nvptx-prec-sqrtf32")
    return not allows_unsafe_math(context) if forced is None else forced


def has_ir_pointer(memory: MemoryOperand) -> bool:
    """Whether the access names a pointer of the IR, not a stack slot or nothing."""
    return memory.place.startswith(("%ir.", "@", "`"))


@hooks.function("ChkMemSDNodeAddressSpace")
def is_in_address_space(context: Context, value: Value, address_space: int | str) -> bool:
    memory = value.node.memory
    if memory is None:
        raise Undecided(f"{value.node.name} is written without its memory operand, which holds the address space")
    if isinstance(address_space, str):
        address_space = _SPACES.get(address_space.rpartition("ADDRESS_SPACE_")[2], -1)
    if has_ir_pointer(memory):
        return memory.address_space == address_space
    return bool(memory.place) and address_space == spaces.GENERIC
