"""What a file plainly is, told from its first bytes. Each kind is named by the words that a message uses for it."""

from __future__ import annotations

import re
from typing import Final

from isel.support.source import BITCODE_MAGIC

DUMP: Final = "a dump of a DAG"
IR: Final = "LLVM IR"
PATTERNS: Final = "a file of patterns"
SOURCE: Final = "a source file"
REPORT: Final = "a report"

ISEL_MAGIC: Final = b"\x89ISEL\r\n\x1a"
TELLING_LENGTH: Final = 1 << 16
SIGN_OF_INC: Final = r"MatcherTable ?\[\]|OPC_MorphNodeTo|#if defined\(GET_DAGISEL_DECL"

_MAGIC = {ISEL_MAGIC: "a table", b"\x7fELF": "a program", **dict.fromkeys(BITCODE_MAGIC, IR)}
# In order: a report quotes dumps and patterns, and the comments of patterns may quote anything.
_SIGNS = {
    REPORT: r'\A(?:<!(?i:doctype html)|TN:|\{\s*"|-+ Classes -+)',
    PATTERNS: r'(?m)^[ \t]*(?:include[ \t]*"|(?:defm?|class|multiclass)\b[ \t]*[\w#]*[ \t]*[:<{;]|foreach \w+ ?=)',
    "a table": rf"(?m)^(?:(?!//).){{0,400}}?(?:{SIGN_OF_INC})",
    DUMP: r"\bt\d+: [\w,]+ = |selection DAG: |Cannot select",
    IR: r"(?m)^(?:define |declare |target (?:triple|datalayout) |; ModuleID)",
    SOURCE: r'(?m)^(?:#include ["<]|#!/|from [\w.]+ import |\.version \d)',
}


def kind_of(head: bytes) -> str:
    """Empty if it is none of these."""
    if kind := next((kind for magic, kind in _MAGIC.items() if head.startswith(magic)), ""):
        return kind
    # Without its zeros and its byte order mark, UTF-16 shows the same signs.
    text = head[:TELLING_LENGTH].replace(b"\0", b"").decode("ascii", "ignore")
    return next((kind for kind, sign in _SIGNS.items() if re.search(sign, text)), "")
