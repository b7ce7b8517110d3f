"""The spelling of a name by which the index and the evaluator know it."""

from __future__ import annotations

import re


def plain(name: str) -> str:
    """Without spaces, template arguments or a leading `llvm::`."""
    if name.replace("::", "").isidentifier():
        return name.removeprefix("::llvm::").removeprefix("llvm::")
    scope, keyword, operator = name.partition("operator") if re.search(r"\boperator\b", name) else (name, "", "")
    count = 1
    while count:
        scope, count = re.subn(r"<[^<>]*>|\b(?:template|typename)\b", "", scope)
    operator = re.sub(r"\(\s*\)\s*(const)?$", "", operator) if operator.strip() != "()" else operator
    return "".join((scope + keyword + operator).split()).removeprefix("::llvm::").removeprefix("llvm::")
