"""The plainest C++ of a table: code that only counts a node's uses, or only asks one hook.

Most runs with a bundled table need no other, and loading the evaluator takes longer than selecting a thousand nodes.
Each function gives what the evaluator would, or None to leave the code to it.
"""

from __future__ import annotations

import re
from contextlib import suppress

from isel.cxx.values import UnknownError
from isel.dag.nodes import Node, Value
from isel.select.context import Context
from isel.select.hooks import call_hook

_QUERY = r"\((!?)(\w+)(?:\(\))?\)"
_ONE_USE = r"\s*SDNode \*N = Op\.getNode\(\);\s*\(void\)N;\s*return N->hasOneUse\(\);\s*"
_FLAG = r"\s*return CurDAG->getTargetConstant\((\w+)\(\) \? 1 : 0, SDLoc\(N\), MVT::(i\d+)\);\s*"


def pattern_predicate(context: Context, code: str) -> bool | None:
    found = _is_plain(context) and re.fullmatch(_QUERY, code)
    answer = _ask(context, found[2]) if found else None
    return None if not found or answer is None else answer != bool(found[1])


def node_predicate(context: Context, code: str, value: Value) -> bool | None:
    is_sure = _is_plain(context) and not (context.dag.is_partial or context.uncertain_uses)
    return value.node.total_uses == 1 if is_sure and re.fullmatch(_ONE_USE, code) else None


def transform(context: Context, code: str) -> Node | None:
    found = _is_plain(context) and re.fullmatch(_FLAG, code)
    answer = _ask(context, found[1]) if found else None
    return None if not found or answer is None else context.constant(int(answer), found[2])


def _is_plain(context: Context) -> bool:
    return not context.settings.answers and not context.table.checkout


def _ask(context: Context, name: str) -> bool | None:
    hook = context.hooks.functions.get(name)
    with suppress(UnknownError):
        if hook and isinstance(answer := call_hook(hook, context), bool):
            return answer
    return None
