"""What a build tool or a mail program puts before each line of a log."""

from __future__ import annotations

import re

_LONGEST_PREFIX = 200


def prefix_pattern(prefix: str) -> re.Pattern[str] | None:
    """Matches the like of `prefix`: time stamps and line numbers change from line to line."""
    words = prefix[:_LONGEST_PREFIX].split()
    if not words:
        return None
    return re.compile("".join(r"\s*+" + re.sub(r"\d+", r"\\s*+\\d++", re.escape(word)) for word in words) + " ?")
