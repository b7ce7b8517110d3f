"""The triple that IR is compiled for when the user gives none."""

from __future__ import annotations

import re

from isel.support.diagnostics import IselError
from isel.targets.registry import DEFAULT, target_named, target_of_triple


def triple_for(table_target: str, asked: str, own: str, cpu: str) -> str:
    """`asked` is the user's triple and `own` the module's. `table_target` is empty if the user names no table.

    IR keeps its own target, unless the table or the CPU is another's, or no back end is for it.
    """
    if table_target:
        target = target_named(table_target)
    else:
        target = DEFAULT if DEFAULT.has_cpu(cpu) else target_of_triple(own) or DEFAULT
    if triple := asked or (own if re.match(target.architectures, own) else target.triple):
        return triple
    raise IselError(f"the IR names no target: give the triple of {table_target} with --triple")
