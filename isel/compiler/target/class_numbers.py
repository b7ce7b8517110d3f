"""The numbers of register classes, which a table spells out when they are too high for a symbol.

LLVM numbers the declared classes together with those that it adds so that every question about subclasses has an
answer. So the same closure is built here, with sets of registers as bit masks.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from isel.compiler.target.registers import RegisterFile
from isel.compiler.target.typesets import TypeUniverse, members
from isel.support.tuples import NamedTuple
from isel.table.modes import DEFAULT_MODE
from isel.tablegen.records import Record

MAX_CLASSES = 5_000
_LONGEST_NAME = 200  # names only break ties with declared classes

_Sizes = tuple[int, int, int]  # of a register, of its spill slot, and that slot's alignment


class RegisterSet(NamedTuple):
    name: str
    registers: int
    sizes: _Sizes
    origin: Record  # the declared class that it is, or is a subset of
    is_declared: bool = False


def classes_in_order(
    registers: RegisterFile, subregisters: dict[str, dict[int, int]], universe: TypeUniverse
) -> list[RegisterSet]:
    """Small spill sizes come first, then large classes, then names."""
    declared = [
        RegisterSet(
            it.name, _mask(register.number for register in registers.members(it)), _sizes(it, universe), it, True
        )
        for it in registers.classes
    ]
    artificial = _mask(register.number for register in registers.registers if register.record.get("isArtificial"))
    closure = _Closure([it for it in declared if it.registers & ~artificial], artificial)
    closure.complete(subregisters)
    classes = declared + [it for it in closure.classes if not it.is_declared]
    return sorted(classes, key=lambda it: (it.sizes, -it.registers.bit_count(), it.name))


def _sizes(record: Record, universe: TypeUniverse) -> _Sizes:
    """Those of the lowest hardware mode that the class says anything about."""
    infos = universe.by_mode(record["RegInfos"]) if record.get("RegInfos") else {}
    first = universe.union(record.records("RegTypes")[:1]).simple
    if infos and (DEFAULT_MODE in infos or not first):
        info = infos[min(infos)]
        return info.integer("RegSize"), info.integer("SpillSize"), info.integer("SpillAlignment")
    size = record.get("Size") or (universe.sizes[universe.names.index(first)] if first else 0)
    return size, size, record.get("Alignment", 0)


class _Index:
    """A subregister index, and for each class the registers whose part at this index is in that class."""

    def __init__(self, name: str, parts: dict[int, int], real: int) -> None:
        self.name = name
        self.holders = _mask(parts) & real
        self._image = _mask(set(parts.values()))
        self._wholes: dict[int, list[int]] = {}
        for whole, part in parts.items():
            self._wholes.setdefault(part, []).append(whole)
        self._seen = {0}
        self.preimages: list[tuple[int, int]] = []  # the first class that gives each, and the registers

    def meet(self, number: int, registers: int) -> None:
        hit = registers & self._image
        if hit not in self._seen:
            self._seen.add(hit)
            self.preimages.append((number, _mask([it for part in members(hit) for it in self._wholes[part]])))


def _mask(numbers: Iterable[int]) -> int:
    return sum([1 << number for number in numbers])


class _Closure:
    def __init__(self, declared: list[RegisterSet], artificial: int) -> None:
        self.classes = declared
        self._real = ~artificial
        self._known = {(it.registers, it.sizes) for it in declared}
        self._indexes: list[_Index] = []

    def complete(self, subregisters: dict[str, dict[int, int]]) -> None:
        real = self._real
        for name, parts in subregisters.items():
            if any(real >> whole & real >> part & 1 for whole, part in parts.items()):
                self._indexes.append(_Index(name, parts, real))
                for number, it in enumerate(self.classes):
                    self._indexes[-1].meet(number, it.registers)
        done, generation_end = 0, len(self.classes)
        while done < len(self.classes):
            current = self.classes[done]
            for index in self._indexes:
                self._add(current, current.registers & index.holders, "_with_", index.name)
            for other in self.classes[:]:
                if common := current.registers & other.registers:
                    first, second = (other, current) if other.sizes[1:] > current.sizes[1:] else (current, other)
                    self._add(first, common, "_and_", second.name)
            self._add_preimages(current, 0)
            done += 1
            if done == generation_end:
                generation_end = len(self.classes)
                for older in self.classes[:done]:
                    self._add_preimages(older, done)

    def _add_preimages(self, current: RegisterSet, start: int) -> None:
        """Those of the classes from number `start` on."""
        for index in self._indexes:
            if current.registers & index.holders == current.registers:
                for number, preimage in index.preimages[bisect_left(index.preimages, (start, 0)) :]:
                    registers = current.registers & preimage
                    self._add(current, registers, "_with_", index.name, "_in_", self.classes[number].name)

    def _add(self, parent: RegisterSet, registers: int, *suffixes: str) -> None:
        if not registers or registers == parent.registers or (registers, parent.sizes) in self._known:
            return
        self._known.add((registers, parent.sizes))
        for index in self._indexes:
            index.meet(len(self.classes), registers)
        self.classes.append(
            RegisterSet("".join([parent.name, *suffixes])[:_LONGEST_NAME], registers, parent.sizes, parent.origin)
        )
        if len(self.classes) > MAX_CLASSES:
            raise self.classes[0].origin.error(
                f"the register classes have more than {MAX_CLASSES:,} distinct intersections"
            )
