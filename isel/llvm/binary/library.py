"""An LLVM library, as lists of names and bytes. Each list is read when it is asked for."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import takewhile
from mmap import ACCESS_READ, mmap

from isel.llvm.binary import arrays
from isel.llvm.binary.arrays import NotUnderstood
from isel.llvm.binary.index import index_of
from isel.llvm.binary.signatures import TELLING, Packing, Signature, read_signature
from isel.support.diagnostics import IselError, Location, did_you_mean
from isel.support.tuples import NamedTuple

OLDEST = 22  # before it, most targets' node names are machine code

_LLVMLITE_FILES = ("libllvmlite.so", "libllvmlite.dylib", "llvmlite.dll")
_MASK = 48  # bytes, with a bit for each feature, where rows hold pointers
_REGISTER_ROW = 24
_UNKNOWN_SUBTARGETS = "its lists of features and CPUs are laid out in an unknown way"
_PACKED_LAYOUTS = ((48, 112), (56, 120))  # the bytes of a mask, and of a CPU's row


class Feature(NamedTuple):
    name: str  # as in --features
    description: str
    implies: tuple[str, ...]  # directly


class Processor(NamedTuple):
    name: str
    features: tuple[str, ...]  # without what they imply
    tuning: tuple[str, ...]


class Library:
    """A target is named as its C++ classes are, which is also `Table.target`. Lists are indexed by LLVM's numbers."""

    def __init__(self, path: str) -> None:
        self.path = path
        try:
            with open(path, "rb") as file:
                self._data = mmap(file.fileno(), 0, access=ACCESS_READ)
            self._index = index_of(path, self._data)
        except (NotUnderstood, ValueError) as fault:
            raise self.refusal(str(fault)) from None
        except OSError as fault:
            raise self.refusal(fault.strerror or "it cannot be opened") from None
        self.release = self._index.version  # "22.1.0", or "24.0.0git (b010a18d)"
        self.version = int(self.release.partition(".")[0])
        self.has_assertions = self._index.has_assertions  # so that it can log selection
        self.targets = sorted(key.partition(".")[0] for key in self._index.spans if key.endswith(arrays.MATCHER))
        if self.version < OLDEST:
            raise self.refusal(f"it is LLVM {self.release}, and isel reads the libraries of LLVM {OLDEST} and later")
        if not self.targets:
            raise self.refusal("its symbols name no matcher table")

    def refusal(self, cause: str) -> IselError:
        return IselError(f"cannot read LLVM's tables out of this library: {cause}", Location(self.path))

    def matcher(self, target: str) -> bytes:
        """Other bytes may follow it, where the file does not give its size."""
        return self._array(arrays.MATCHER, target)

    def matcher_offset(self, target: str) -> int:
        return self._index.spans[f"{target}.{arrays.MATCHER}"][0]

    def operand_lists(self, target: str) -> bytes:
        """Empty before LLVM 23."""
        return self._array(arrays.OPERAND_LISTS, target, is_needed=False)

    def instructions(self, target: str) -> list[str]:
        offsets = self._array(arrays.INSTRUCTION_OFFSETS, target)
        names = self._names(self._array(arrays.INSTRUCTION_NAMES, target), offsets, 4)
        if names[:1] != ["PHI"]:
            raise self.refusal(f"the instructions of {target} do not start with PHI")
        return names

    def registers(self, target: str) -> list[str]:
        """The first, for no register, is empty."""
        rows = self._array(arrays.REGISTERS, target)
        return self._names(self._array(arrays.REGISTER_NAMES, target), rows, _REGISTER_ROW)

    def nodes(self, target: str) -> list[str]:
        """The target's own operations, which are numbered after the generic ones. Empty if their names are code."""
        pool = self._array(arrays.NODE_NAMES, target, is_needed=False)
        return list(takewhile(re.compile(r"\w+ISD::\w+").fullmatch, _strings(pool)))

    @cached_property
    def intrinsics(self) -> list[str]:
        """Overloaded ones have their base names. The first is "not_intrinsic"."""
        pool = self._array(arrays.INTRINSIC_NAMES)
        return list(takewhile(re.compile(r"not_intrinsic|llvm\.[\w.]+").fullmatch, _strings(pool)))

    @cached_property
    def intrinsic_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.intrinsics) if number}

    def signature(self, intrinsic: str) -> Signature | None:
        """None if no intrinsic has this base name."""
        number = self.intrinsic_numbers.get(intrinsic)
        if number is None:
            return None
        try:
            return read_signature(*self._signature_tables, number, self._packing)
        except NotUnderstood as fault:
            raise self.refusal(f"{fault} in the signature of {intrinsic}") from None

    @cached_property
    def _packing(self) -> Packing:
        name, expected = TELLING
        for packing in Packing:
            with suppress(NotUnderstood, KeyError):
                if read_signature(*self._signature_tables, self.intrinsic_numbers[name], packing) == expected:
                    return packing
        raise self.refusal("the signatures of its intrinsics are stored in an unknown way")

    @cached_property
    def _signature_tables(self) -> tuple[bytes, bytes]:
        return self._array(arrays.SIGNATURES), self._array(arrays.LONG_SIGNATURES)

    def features(self, target: str) -> list[Feature]:
        rows = list(self._feature_rows(target))
        names = {bit: name for name, _, bit, _ in rows}
        return [Feature(name, description, self._named(mask, names)) for name, description, _, mask in rows]

    def processors(self, target: str) -> list[Processor]:
        names = {bit: name for name, _, bit, _ in self._feature_rows(target)}
        return [
            Processor(name, self._named(features, names), self._named(tuning, names))
            for name, features, tuning in self._processor_rows(target)
        ]

    def _feature_rows(self, target: str) -> Iterator[tuple[str, str, int, bytes]]:
        """Name, description, bit, and the mask of what it implies."""
        for row in self._rows(f"{target}.{arrays.FEATURES}", arrays.FEATURE_ROW):
            bit, mask = struct.unpack_from(f"<16xI4x{_MASK}s", self._data, row)
            yield self._pointed_to(row), self._pointed_to(row + 8), bit, mask
        if (key := f"{target}.{arrays.PACKED_FEATURES}") in self._index.spans:
            mask_size, _ = self._packed_layout(target)
            for row in self._packed_rows(key, 8 + mask_size):
                name, description, bit, mask = struct.unpack_from(f"<HHI{mask_size}s", self._data, row)
                yield self._string(row + name), self._string(row + description), bit, mask

    def _processor_rows(self, target: str) -> Iterator[tuple[str, bytes, bytes]]:
        """Name, and the masks of its features and its tuning."""
        for row in self._rows(f"{target}.{arrays.PROCESSORS}", arrays.PROCESSOR_ROW):
            features, tuning = struct.unpack_from(f"<8x{_MASK}s{_MASK}s", self._data, row)
            yield self._pointed_to(row), features, tuning
        if (key := f"{target}.{arrays.PACKED_PROCESSORS}") in self._index.spans:
            mask_size, width = self._packed_layout(target)
            for row in self._packed_rows(key, width):
                name, features, tuning = struct.unpack_from(f"<H6x{mask_size}s{mask_size}s", self._data, row)
                yield self._string(row + name), features, tuning

    def _packed_layout(self, target: str) -> tuple[int, int]:
        """The one in which the most CPUs are found."""
        key = f"{target}.{arrays.PACKED_PROCESSORS}"
        count, layout = max((len(list(self._packed_rows(key, it[1]))), it) for it in _PACKED_LAYOUTS)
        if count < 2:
            raise self.refusal(_UNKNOWN_SUBTARGETS)
        return layout

    def _rows(self, key: str, width: int) -> range:
        start, size = self._index.spans.get(key, (0, 0))
        return range(start, start + size - width + 1, width)

    def _packed_rows(self, key: str, width: int) -> Iterator[int]:
        """Each starts with the distance to its name. They are sorted by it, and end before the first string."""
        strings, previous = len(self._data), ""
        for row in self._rows(key, width):
            name = row + int.from_bytes(self._data[row : row + 2], "little")
            strings = min(strings, name)
            if row + width > strings or self._data[name - 1] or self._string(name) <= previous:
                return
            previous = self._string(name)
            yield row

    def _named(self, mask: bytes, names: dict[int, str]) -> tuple[str, ...]:
        bits = int.from_bytes(mask, "little")
        # A feature that cannot be named on the command line has a bit, and no row.
        return tuple(names[bit] for bit in range(bits.bit_length()) if bits >> bit & 1 and bit in names)

    def _pointed_to(self, pointer: int) -> str:
        if pointer not in self._index.pointers:
            raise self.refusal(_UNKNOWN_SUBTARGETS)
        return self._string(self._index.pointers[pointer])

    def _string(self, start: int) -> str:
        return self._data[start : self._data.find(b"\0", start)].decode(errors="replace")

    def _array(self, name: str, target: str = "", is_needed: bool = True) -> bytes:
        if target and target not in self.targets:
            raise IselError(f"LLVM {self.release} has no target '{target}'{did_you_mean(target, self.targets)}")
        key = f"{target}.{name}" if target else name
        if is_needed and key not in self._index.spans:
            raise self.refusal(f"it has no {target}{name}")
        start, size = self._index.spans.get(key, (0, 0))
        return self._data[start : start + size]

    def _names(self, pool: bytes, rows: bytes, width: int) -> list[str]:
        """Each row starts with the offset of its name."""
        text = pool.decode("latin-1")
        offsets = struct.iter_unpack(f"<I{width - 4}x", rows[: len(rows) // width * width])
        try:
            return [text[offset : text.index("\0", offset)] for (offset,) in offsets]
        except ValueError:
            raise self.refusal("its lists of names are laid out in an unknown way") from None


def _strings(pool: bytes) -> list[str]:
    return list(filter(None, pool.decode("latin-1").split("\0")))


def file_in_package(package: str, *candidates: str) -> str:
    """The first of these files that an installed package has, found without importing it. Empty if there is none."""
    spec = find_spec(package)
    folders = (spec and spec.submodule_search_locations) or ()
    paths = (os.path.join(folder, *name.split("/")) for folder in folders for name in candidates)
    return next(filter(os.path.isfile, paths), "")


@cache
def llvmlite_library() -> Library:
    """The LLVM of the `llvm` extra."""
    path = file_in_package("llvmlite", *(f"binding/{name}" for name in _LLVMLITE_FILES))
    if not path:
        raise IselError("this needs LLVM's library, which the `llvm` extra brings")
    return Library(path)
