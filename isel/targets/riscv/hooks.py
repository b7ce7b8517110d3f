"""The complex patterns of RISC-V's loads and stores, up to LLVM 14. Its hand-written selection is not modelled."""

from __future__ import annotations

from isel.dag.nodes import UNKNOWN, Value
from isel.select.context import Context
from isel.select.hooks import Hooks, Undecided

hooks = Hooks()


@hooks.complex_pattern("SelectAddrFI")
def match_frame_slot(context: Context, value: Value) -> list[Value] | None:
    if value.node.opcode == UNKNOWN:
        raise Undecided(f"the address, {value.label}, is not defined in the input")
    return [context.to_target(value)] if value.node.opcode in ("ISD::FrameIndex", "ISD::TargetFrameIndex") else None


@hooks.complex_pattern("SelectBaseAddr")
def match_base(context: Context, value: Value) -> list[Value]:
    return match_frame_slot(context, value) or [value]
