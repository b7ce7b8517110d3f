"""Memory operands: what a dump says about the access that a node makes."""

from __future__ import annotations

import re
from functools import lru_cache

from isel.support.tuples import NamedTuple


class MemoryOperand(NamedTuple):
    """One `(load 4 from %ir.p, addrspace 1)`, with the suffixes that follow it on a load or store node."""

    text: str  # between the brackets, as printed
    is_load: bool = False
    is_store: bool = False
    qualifiers: frozenset[str] = frozenset()  # volatile, non-temporal, dereferenceable, invariant, target flags
    scope: str = ""  # the name in syncscope("..."); empty is the whole system
    ordering: str = ""  # unordered, monotonic, acquire, release, acq_rel or seq_cst; empty if not atomic
    failure_ordering: str = ""
    bits: int | None = None  # None is an unknown size
    size_type: str = ""  # from LLVM 13 on, the size as printed: "s32", "<4 x s32>", "p1"
    place: str = ""  # "%ir.p", "@g", "%stack.0", "constant-pool", or IR in backquotes
    offset: int = 0
    align: int | None = None  # in bytes, of this access; None if it is not printed and the size is unknown
    address_space: int = 0
    metadata: tuple[str, ...] = ()  # kinds only: "tbaa", "range"
    extension: str = ""  # sext, zext, anyext or trunc
    memory_type: str = ""  # printed only with an extension
    indexing: str = ""  # pre-inc, pre-dec, post-inc or post-dec
    modes: tuple[str, ...] = ()  # other suffixes: "expanding", "signed scaled offset"

    @property
    def is_volatile(self) -> bool:
        return "volatile" in self.qualifiers


_ORDERING = "unordered|monotonic|acquire|release|acq_rel|seq_cst"
_ACCESS = re.compile(
    r'((?:(?:volatile|non-temporal|dereferenceable|invariant|"[^"]*") )*)(load )?(store )?'
    rf'(?:syncscope\("([^"]*)"\) )?(?:({_ORDERING}) )?(?:({_ORDERING}) )?'
    r"(?:(\d{1,20})|\(([^()]*)\)|unknown-size)"
    r'(?: (?:from|into|on) ((?:`[^`]*`|"[^"]*"|[^ ,`"]+| (?![+-] ))++))?(?: ([+-]) (\d{1,20}))?'
    r"((?:, .*)?)",
    re.S,
)
_ATTRIBUTE = re.compile(r", (?:(align|basealign|addrspace) (\d{1,20})|!([\w.]+))")
_SIZE_TYPE = r"(?:<(?:vscale x )?(\d{1,9}) x )?(?:[sif]|bf)(\d{1,9})>?"
_QUOTED = r'`[^`]*`|"[^"]*"'
_EXTENSION = r"(sext|zext|anyext|trunc) (?:from|to) (\S+)"


def parse_memory_operand(text: str, suffixes: str = "") -> MemoryOperand | None:
    """`suffixes` is what follows the closing bracket: ", sext from i8". None if the text is no memory operand."""
    found = _ACCESS.fullmatch(text)
    if not found or not _is_balanced(text):
        return None
    qualifiers, load, store, scope, ordering, failure, size, size_type, place, sign, distance, rest = found.groups("")
    if not load and not store:
        return None
    bits = 8 * int(size) if size else _bits_of(size_type)
    offset = int(sign + distance) if distance else 0
    align, address_space, metadata = _attributes(rest)
    if align is None and bits is not None:
        align = (bits + 7) // 8
    if size and offset and align:
        align = min(align, offset & -offset)  # up to LLVM 12 the alignment printed is that of the base
    return MemoryOperand(
        text,
        bool(load),
        bool(store),
        _qualifiers(qualifiers),
        scope,
        ordering,
        failure,
        bits,
        size_type,
        place,
        offset,
        align,
        address_space,
        metadata,
        *_suffixes(suffixes),
    )


def _is_balanced(text: str) -> bool:
    """A quoted name may hold anything."""
    if '"' in text or "`" in text:
        text = re.sub(_QUOTED, "", text)
        if '"' in text or "`" in text:
            return False
    return text.count("(") == text.count(")") and text.count("<") == text.count(">")


@lru_cache(maxsize=256)
def _qualifiers(text: str) -> frozenset[str]:
    return frozenset(word.strip('"') for word in text.split())


@lru_cache(maxsize=256)
def _bits_of(size_type: str) -> int | None:
    found = re.fullmatch(_SIZE_TYPE, size_type) if size_type else None
    return int(found[1] or 1) * int(found[2]) if found else None


@lru_cache(maxsize=1024)
def _attributes(text: str) -> tuple[int | None, int, tuple[str, ...]]:
    found = _ATTRIBUTE.findall(text)
    numbers = {name: int(number) for name, number, _ in found if name}
    return numbers.get("align"), numbers.get("addrspace", 0), tuple(kind for _, _, kind in found if kind)


@lru_cache(maxsize=256)
def _suffixes(text: str) -> tuple[str, str, str, tuple[str, ...]]:
    extension = memory_type = indexing = ""
    modes = []
    for suffix in filter(None, text.split(", ")):
        if found := re.fullmatch(_EXTENSION, suffix):
            extension, memory_type = found.groups()
        elif suffix.startswith(("<pre-", "<post-")):
            indexing = suffix.strip("<>")
        else:
            modes.append(suffix)
    return extension, memory_type, indexing, tuple(modes)
