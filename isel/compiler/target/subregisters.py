"""Every part of every register, under the index that reaches it.

A register lists only its direct parts. The parts of those keep their index where it is still free, and otherwise get
a composed one. A register that is made of parts of another is a part of it too, under a concatenated index.
"""

from __future__ import annotations

from isel.compiler.target.fields import listed
from isel.compiler.target.registers import MachineRegister
from isel.tablegen.records import Record

_Parts = dict[int, MachineRegister]


def subregisters_by_index(registers: list[MachineRegister], declared: list[Record]) -> dict[str, dict[int, int]]:
    """For each index's name: the number of each register that has it, and of its part there."""
    graph = _Graph(declared)
    for register in registers:
        graph.parts_of(register)
    graph.add_concatenations(registers)
    by_index: dict[str, dict[int, int]] = {name: {} for name in graph.names}
    for register in registers:
        for index, part in graph.parts_of(register).items():
            by_index[graph.names[index]][register.number] = part.number
    return by_index


class _Graph:
    def __init__(self, declared: list[Record]) -> None:
        self.names = [record.name for record in declared]
        self._numbers = numbers = {record: number for number, record in enumerate(declared)}
        self._composed: dict[int, dict[int, int]] = {}
        self._pieces: dict[int, list[int]] = {}  # of an index that is a concatenation
        self._parts: dict[MachineRegister, _Parts] = {}
        for record, number in numbers.items():
            if len(path := listed(record, "ComposedOf")) == 2:
                self._composed.setdefault(numbers[path[0]], {})[numbers[path[1]]] = number
            if pieces := listed(record, "CoveringSubRegIndices"):
                self._pieces[number] = [numbers[piece] for piece in pieces]

    def _new_index(self, name: str) -> int:
        self.names.append(name)
        return len(self.names) - 1

    def parts_of(self, register: MachineRegister) -> _Parts:
        if register in self._parts:
            return self._parts[register]
        direct = {self._numbers[index]: part for index, part in register.parts}
        parts = self._parts[register] = dict(direct)
        unreached = set()
        for part in direct.values():
            for index, inner in sorted(self.parts_of(part).items()):
                if index in parts:
                    unreached.add(inner)
                parts.setdefault(index, inner)
        self._compose(parts, list(direct), unreached)
        index_of = {part: index for index, part in parts.items()}
        for index, part in direct.items():
            pieces = [index_of[it] for _, it in part.parts if it in index_of and not it.record.get("isArtificial")]
            if part.is_covered and len(pieces) == len(part.parts) > 1:
                self._pieces.setdefault(index, pieces)
        return parts

    def _compose(self, parts: _Parts, outers: list[int], unreached: set[MachineRegister]) -> None:
        """Reach them by compositions that exist already, and failing that by new ones."""
        for outer in outers:
            below = self.parts_of(parts[outer])
            for inner, composed in sorted(self._composed.get(outer, {}).items()):
                if below.get(inner) in unreached and composed not in parts:
                    unreached.remove(below[inner])
                    parts[composed] = below[inner]
                    outers.append(composed)
        for outer in reversed(outers):
            for inner, part in sorted(self.parts_of(parts[outer]).items()) if unreached else ():
                if part in unreached:
                    unreached.remove(part)
                    known = self._composed.setdefault(outer, {})
                    if inner not in known:
                        known[inner] = self._new_index(f"{self.names[outer]}_then_{self.names[inner]}")
                    parts[known[inner]] = part

    def _smallest_pieces(self, index: int) -> tuple[int, ...]:
        pieces = [piece for piece in self._pieces.get(index, ()) if piece != index]
        return tuple([it for piece in pieces for it in self._smallest_pieces(piece)]) or (index,)

    def add_concatenations(self, registers: list[MachineRegister]) -> None:
        pieces_of = {index: self._smallest_pieces(index) for index in range(len(self.names))}
        by_pieces = {pieces: index for index, pieces in reversed(pieces_of.items())}
        starting_with: dict[MachineRegister, list[MachineRegister]] = {}
        for register in registers:
            if register.is_covered and len(register.parts) > 1:
                starting_with.setdefault(register.parts[0][1], []).append(register)
        for register in registers:
            parts = self._parts[register]
            index_of = {part: index for index, part in parts.items()}
            waiting = [parts[index] for index in sorted(parts)] if register.is_covered else []
            for first in waiting:
                for whole in starting_with.get(first, ()):
                    if whole is register or whole in index_of or not all(it in index_of for _, it in whole.parts):
                        continue
                    pieces = tuple([piece for _, it in whole.parts for piece in pieces_of[index_of[it]]])
                    if pieces not in by_pieces:
                        by_pieces[pieces] = self._new_index("_".join([self.names[piece] for piece in pieces]))
                        pieces_of[by_pieces[pieces]] = pieces
                    if parts.setdefault(by_pieces[pieces], whole) is whole:
                        index_of[whole] = by_pieces[pieces]
                        waiting.append(whole)
