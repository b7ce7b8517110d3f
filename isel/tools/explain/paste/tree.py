"""Repairs a pasted "Cannot select" tree: prefixes, wrapped and joined lines, escapes, cuts and the syntax of old LLVMs.

It errs towards dropping a line, which makes that operand unknown, rather than towards reading it wrongly.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from isel.dag.dump.reader import parse_tree
from isel.dag.dump.syntax import NodeSyntaxError, parse_leaf, parse_line
from isel.dag.nodes import Dag
from isel.support import pasted
from isel.support.diagnostics import IselError
from isel.support.tuples import NamedTuple

_ID = r"(?:t\d{1,18}|0x[0-9a-fA-F]{1,16})"
NODE_START = rf"(?<![\w.%]){_ID}:\s{{0,3}}[A-Za-z][\w,]{{0,400}}\s{{1,3}}=\s{{1,3}}(?=[A-Za-z_]|<<)"
MAX_NODES = 400  # patterns look only a few levels down
_MAX_PIECES = 40
_LINE_START = rf"{_ID}:|In function|PLEASE|Stack dump|\d\.\\t"
_ENDS_THE_TREE = r"In function|PLEASE submit|Stack dump|Stacktrace|```"
_BARE_NAME = r"\S+ \S+ = [\w:.]+(?: [a-z]+)*"
_MARKS = r"\s*(?:\[(?:ORD|ID)=-?\d+\]|# D:\d|dbg:\S+)"
_OLD_ACCESS = r"<(Volatile )?(LDST|LD|ST)(\d{1,9})\[(.*)\]((?:\([^()]*\))*)((?:, [^<>]*)?)>"
_OLD_KINDS = {"LD": "load {} from", "ST": "store {} into", "LDST": "load store {} on"}
_MEMORY_WORDS = "load store from into on to align basealign addrspace volatile dereferenceable invariant temporal"
_ORDERINGS = "unordered monotonic acquire release acq_rel seq_cst"
_FLAGS = "sext zext anyext trunc nuw nsw exact nnan ninf nsz arcp contract afn reassoc nofpexcept disjoint nneg"
_WORDS = frozenset(f"{_MEMORY_WORDS} {_ORDERINGS} {_FLAGS} Volatile".split())


class PastedTree(NamedTuple):
    operation: str
    text: str  # one clean line for each node, the root first; empty if not even the root can be read
    is_root_cut: bool = False  # the root's line is damaged, and lacks some of its details or operands
    has_old_memory_syntax: bool = False  # that of LLVM 6 and before, which prints no atomic ordering

    def dag(self) -> Dag:
        """A new DAG each time, since selection changes it."""
        return parse_tree(self.text)

    @property
    def ends_at_name(self) -> bool:
        """Nothing follows the operation's name, so even that may be cut."""
        return self.is_root_cut and self.text.endswith(f"= {self.operation}")

    def with_flag(self, flag: str) -> PastedTree:
        return self._replace(text=re.sub(r"= [\w:.]+", lambda name: f"{name[0]} {flag}", self.text, count=1))


def plain(text: str) -> str:
    """The text without colours, and without the escapes of HTML, Markdown and string literals."""
    return pasted.unescaped(text, _LINE_START)


def read_tree(text: str, error_prefix: str = "") -> PastedTree:
    """`text` starts at the root's id. `error_prefix` is what stands before "Cannot select" on its line."""
    text, *after = re.split(_ENDS_THE_TREE, text, maxsplit=1)
    starts = [found.start() for found in islice(re.finditer(NODE_START, text), MAX_NODES + 1)]
    if not starts:
        return PastedTree("?", "")
    spans = [text[start:end] for start, end in pairwise([*starts, len(text)])][:MAX_NODES]
    sample = spans[0].rpartition("\n")[2] if len(spans) > 1 else _leading_marks(error_prefix)
    prefix = pasted.prefix_like(sample) if len(sample.strip()) < 80 and "," not in sample else None
    lines = [_repaired(span, prefix, span is spans[-1]) for span in spans]
    if not after and re.fullmatch(_BARE_NAME, lines[-1]):
        lines[-1] = ""  # the paste may end in the middle of the name, or before the operands
    root = lines[0] or _shortened(spans[0])
    name = re.search(r"=\s+(<<[^<>]*>>|[\w.]+(?:::[\w.]+)*)", root or spans[0])
    is_old = bool(re.search(_OLD_ACCESS, spans[0][:2000]))
    tree = PastedTree(name[1] if name else "?", "", not lines[0], is_old)
    for kept in ([root, *filter(None, lines[1:])], [root]) if root else ():
        try:
            parse_tree(joined := "\n".join(kept))
        except IselError:  # lines that contradict each other
            continue
        return tree._replace(text=joined)
    return tree


def _leading_marks(line: str) -> str:
    """The quotation marks, tags and time stamps that a line starts with."""
    found = re.match(r"(?:\s*(?:>|\[[^\]\s]*\]|[\d:.TZ-]+(?=\s)))*", line[:200])
    return found[0] if found else ""


def _repaired(span: str, prefix: re.Pattern[str] | None, is_last: bool) -> str:
    """The one line that a node's text was before it was wrapped; empty if it cannot be read."""
    first, *rest = span.split("\n", _MAX_PIECES + 1)[: _MAX_PIECES + 1]
    pieces = [first, *(prefix.sub("", piece) if prefix else piece for piece in rest)]
    is_double_spaced = not any(piece.strip() for piece in pieces[1::2])
    pieces = pieces[::2] if is_double_spaced else pieces
    joins = [first]
    for piece in pieces[1:]:
        if not piece.strip() or (is_last and _is_readable(joins[-1]) and re.match(r"\s*[A-Z][a-z]+ [a-z]", piece)):
            break
        joins.append(joins[-1] + _joint(joins[-1], piece) + piece)
    return next((line for joined in reversed(joins) for line in _readings(joined) if _is_readable(line)), "")


def _joint(left: str, right: str) -> str:
    """The space, if any, that was lost where a line was broken."""
    if left[-1:].isspace() or right[0].isspace() or right[0] in ",)>]:<.":
        return ""
    before, after = re.split(r"\W", left[-40:])[-1], re.split(r"\W", right[:40])[0]
    if not after:
        return " " if right[0] in "(%@$`=!+" and not left.endswith(("<", "(", ".")) else ""
    if not before:
        is_type_list = left.endswith(",") and "=" not in left
        return " " if left[-1] in ",)>=" and not is_type_list else ""
    if before + after in _WORDS:
        return ""
    starts_operand = re.match(rf"{_ID}\b", right) and not re.fullmatch(r"\d+|0x\w*", before)
    starts_leaf = re.search(r"= \S+$", left[-80:]) and re.match(r"(?:[A-Z][A-Za-z]+|undef):\w", right)
    return " " if before in _WORDS or after in _WORDS or starts_operand or starts_leaf else ""


def _readings(line: str) -> Iterator[str]:
    line = re.sub(r"\s*:\s*", ": ", re.sub(_MARKS, "", line.strip()), count=1)
    line = re.sub(r"^(\S+ \S+ = [\w:]+) ((?:0x\w+(?::\d+)?(?:, )?)+)(<.*>|\[\d+ -> \d+\])$", r"\1\3 \2", line)
    line = re.sub(_OLD_ACCESS, _modern_access, line[:8000], count=1) + line[8000:]
    yield line
    for closer in islice(re.finditer(r"""['"`](?![\w%@(])""", line), _MAX_PIECES):
        yield line[: closer.start()]  # the end of a quotation around the message


def _modern_access(found: re.Match[str]) -> str:
    volatile, kind, size, place, attributes, suffixes = found.groups("")
    ordering = "seq_cst " if "= Atomic" in found.string[: found.start()] else ""
    facts = dict(re.findall(r"\((addrspace|align)=(\d{1,9})\)", (place + attributes).replace(" ", "")))
    name = re.sub(r"\(.*|[^\w.]", "", place) or "p"
    access = f"{volatile.lower()}{_OLD_KINDS[kind].format(ordering + size)} %ir.{name}"
    return f"<({access}{''.join(f', {key} {facts[key]}' for key in ('align', 'addrspace') if key in facts)}){suffixes}>"


def _is_readable(line: str) -> bool:
    try:
        for label in parse_line(line.partition(":")[2].strip())[1]:
            parse_leaf(label)
    except NodeSyntaxError:
        return False
    return True


def _shortened(span: str) -> str:
    """As much of a damaged root as can be read: it loses operands from the end, and then its details."""
    line = next(_readings(span[:4000].partition("\n")[0]))
    cuts = [found.start() for found in re.finditer(r",| |(?<=\w)[<\['](?!<)", line)]
    if re.fullmatch(_BARE_NAME, line) and _is_readable(line):
        return line
    return next((line[:cut] for cut in reversed(cuts[:200]) if _is_readable(line[:cut])), "")
