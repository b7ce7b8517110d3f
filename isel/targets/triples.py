"""The triple that IR is compiled for when the user gives none."""

from __future__ import annotations

import re

from isel.support.diagnostics import IselError, Note
from isel.targets.registry import DEFAULT, target_named

ANY_TARGET = "*"  # no table is involved, so the user may ask for any triple


def triple_for(name: str, asked: str, own: str) -> str:
    """`asked` is the user's triple and `own` the module's. `name` is the table's target, or empty for a bundled one."""
    target = DEFAULT if name in ("", ANY_TARGET) else target_named(name)
    if asked and not name and not re.match(target.architectures, asked):
        hint = Note("give that target's patterns with --table, or with --llvm-src and --target")
        raise IselError(f"no bundled table is for {asked}", None, [hint])
    if triple := asked or (own if re.match(target.architectures, own) else target.triple):
        return triple
    raise IselError(f"the IR names no target: give the triple of {name} with --triple")
