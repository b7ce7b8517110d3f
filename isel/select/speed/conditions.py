"""Pattern predicates that only ask one hook, such as `(!allowFMA())`. Many runs need no more C++ than these.

It saves loading the evaluator, which takes longer than selecting a thousand nodes.
"""

from __future__ import annotations

import re
from contextlib import suppress

from isel.cxx.values import UnknownError
from isel.select.context import Context
from isel.select.hooks import call_hook

_ONE_QUERY = re.compile(r"\((!?)(\w+)(?:\(\))?\)")


def answer_of_hook(context: Context, code: str) -> bool | None:
    """What the evaluator would find, or None."""
    found = _ONE_QUERY.fullmatch(code)
    if found and found[2] in context.hooks.functions and not context.settings.answers and not context.table.checkout:
        with suppress(UnknownError):
            if isinstance(answer := call_hook(context.hooks.functions[found[2]], context), bool):
                return answer != bool(found[1])
    return None
