"""All that LLVM 10 to 14 do in C++ for NVPTX."""

from __future__ import annotations

from isel.select.hooks import Hooks
from isel.targets.nvptx import bit_fields, queries
from isel.targets.nvptx.llvm10 import addressing, invariance
from isel.targets.nvptx.llvm10 import casts as casts10
from isel.targets.nvptx.llvm10 import halves as halves10
from isel.targets.nvptx.llvm10 import images as images10
from isel.targets.nvptx.llvm10 import memory as memory10
from isel.targets.nvptx.llvm10 import parameters as parameters10

hooks = Hooks(
    queries.hooks,
    addressing.hooks,
    invariance.hooks,
    memory10.hooks,
    parameters10.hooks,
    bit_fields.hooks,
    casts10.hooks,
    halves10.hooks,
    images10.hooks,
)
