"""Floating point in LLVM 22: what its patterns ask about precision, comparison modes, and bf16 on sm_80."""

from __future__ import annotations

from typing import Final

from isel.dag.nodes import Node, Value
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.targets.nvptx.queries import flushes_denormals, function_attribute, subtarget_of
from isel.targets.nvptx.shapes import known, operands_of
from isel.targets.nvptx.subtarget import flag_option, number_option

hooks = Hooks()

# The mode of setp is an index of this. On integers, the `u` that follows an order means unsigned.
COMPARISONS: Final = ("eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan")

_MODES = {
    "ISD::SETO": COMPARISONS.index("num"),
    "ISD::SETUO": COMPARISONS.index("nan"),
    **{
        f"ISD::SET{kind}{name.upper()}": COMPARISONS.index(name + suffix)
        for name in COMPARISONS[:6]
        for kind, suffix in (("", ""), ("O", ""), ("U", "u"))
    },
}

# Each operation as fma(x, y, z): a letter is an operand, and a pair is a constant's value and bf16 bits.
_AS_FMA: dict[str, tuple[str | tuple[float, int], ...]] = {
    "ISD::FADD": ("a", (1.0, 0x3F80), "b"),
    "ISD::FSUB": ("b", (-1.0, 0xBF80), "a"),
    "ISD::FMUL": ("a", "b", (-0.0, 0x8000)),
}


@hooks.function("allowFMA")
def allows_fusing(context: Context) -> bool:
    level = number_option(context.settings, "nvptx-fma-level")
    if level is not None:
        return level > 0
    return context.opt_level > 0 and context.settings.options.get("fp-contract") == "fast"


@hooks.function("getDivF32Level")
def division_level(context: Context, division: Value) -> int:
    """0 is div.approx, 1 is div.full, 2 is IEEE division, and 3 is IEEE division that never flushes."""
    level = number_option(context.settings, "nvptx-prec-divf32")
    return (0 if "afn" in division.node.flags else 2) if level is None else level


@hooks.function("usePrecSqrtF32")
def needs_exact_square_root(context: Context, root: Value) -> bool:
    forced = flag_option(context.settings, "nvptx-prec-sqrtf32")
    return "afn" not in root.node.flags if forced is None else forced


@hooks.function("doRsqrtOpt")
def fuses_reciprocal_roots(context: Context) -> bool:
    return flag_option(context.settings, "nvptx-rsqrt-approx-opt") is not False


@hooks.function("doMADWideOpt")
def fuses_wide_products(context: Context) -> bool:
    return bool(flag_option(context.settings, "nvptx-mad-wide-opt"))


@hooks.function("hasF32x2Instructions")
def has_float_pairs(context: Context) -> bool:
    subtarget = subtarget_of(context)
    return subtarget.sm >= 100 and subtarget.ptx >= 86 and not flag_option(context.settings, "nvptx-no-f32x2")


def _assumes(context: Context, attribute: str) -> bool:
    stated = function_attribute(context, attribute)
    return bool(flag_option(context.settings, f"enable-{attribute}")) if stated is None else stated == "true"


@hooks.function("NoNaNsFPMath")
def assumes_no_nans(context: Context) -> bool:
    """An LLVM after 22 has neither the attribute nor the option, and goes by the flags of each node."""
    return not context.is_input_newer and _assumes(context, "no-nans-fp-math")


@hooks.function("NoSignedZerosFPMath")
def ignores_sign_of_zero(context: Context) -> bool:
    return _assumes(context, "no-signed-zeros-fp-math")


@hooks.function("getPTXCmpMode")
def comparison_mode(context: Context, condition: Value) -> Value:
    mode = _MODES.get(known(condition, "the condition code").value)
    if mode is None:
        raise Refused(f"setp has no comparison for {condition.node.name}")
    return context.constant(mode)


@hooks.select("NVPTXISD::SETP_F16X2", "NVPTXISD::SETP_BF16X2")
def select_pair_comparison(context: Context, node: Node) -> Node:
    left, right, condition = operands_of(node, 3, "two pairs and a condition code")[:3]
    operands = (left, right, comparison_mode(context, condition), context.constant(flushes_denormals(context), "i1"))
    return context.morph(node, f"NVPTX::SETP_{node.opcode.rpartition('_')[2].lower()}rr", node.types, operands)


def _bfloat_constant(context: Context, type: str, value: float, bits: int) -> Node:
    if type == "v2bf16":
        return context.machine_node("NVPTX::MOV_B32_i", (type,), (context.constant(bits << 16 | bits),))
    immediate = context.leaf("ISD::TargetConstantFP", type, value, f"<APFloat({bits})>")
    return context.machine_node("NVPTX::MOV_BF16_i", (type,), (immediate,))


@hooks.select(*_AS_FMA)
def select_bfloat_as_fma(context: Context, node: Node) -> Node | None:
    """Before sm_90 the only arithmetic on bf16 is fma."""
    if node.type not in ("bf16", "v2bf16"):
        return None
    subtarget = subtarget_of(context)
    if subtarget.sm >= 90 and subtarget.ptx >= 78:
        return None
    if subtarget.sm < 80:
        raise Refused(f"{node.name} of {node.type} needs sm_80; for an older GPU, LLVM widens it before selection")
    named = dict(zip("ab", operands_of(node, 2, "two values"), strict=False))
    operands = [
        named[part] if isinstance(part, str) else _bfloat_constant(context, node.type, *part)
        for part in _AS_FMA[node.opcode]
    ]
    instruction = "NVPTX::FMA_BF16rrr" if node.type == "bf16" else "NVPTX::FMA_BF16x2rrr"
    return context.morph(node, instruction, node.types, operands)
