"""Sizes, alignments and offsets of IR types, for a target that aligns every scalar and vector to its size."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from isel.ir.module import IrModule
from isel.ir.syntax import MAX_NESTING, IrType
from isel.support.diagnostics import IselError, Location
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import sign_extend


class Extent(NamedTuple):
    """In bytes. The size includes the padding up to the next such value."""

    size: int
    alignment: int
    offsets: tuple[int, ...] = ()  # of a struct's fields


def aligned(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def power_of_two_for(size: int) -> int:
    return 1 << max(size - 1, 0).bit_length()


class NaturalLayout:
    def __init__(
        self, module: IrModule, pointer_bits: Callable[[int], int], least_lane_bits: int = 1, most_aligned: int = 16
    ) -> None:
        """`pointer_bits` gives the width of a pointer into each address space. `most_aligned` is for scalars."""
        self._most_aligned = most_aligned
        self._least_lane_bits = least_lane_bits
        self.module = module
        self._pointer_bits = pointer_bits
        # By identity, because hashing a struct takes as long as it has fields. Each entry keeps its type alive.
        self._extents: dict[int, tuple[IrType, Extent]] = {}

    def scalar_bits(self, of: IrType) -> int:
        """0 for an aggregate or a vector."""
        of = self.module.resolve(of)
        return self._pointer_bits(of.address_space) if of.kind == "pointer" else of.bits

    def lane_bits(self, of: IrType) -> int:
        """The room that each lane of a vector takes. 0 for any other type."""
        return max(self.scalar_bits(of.members[0]), self._least_lane_bits) if of.kind == "vector" else 0

    def extent(self, of: IrType, depth: int = 0) -> Extent:
        if depth > MAX_NESTING:
            message = f"a type contains itself, or nests deeper than the limit of {MAX_NESTING} levels"
            raise IselError(message, Location(self.module.source.name))
        of = self.module.resolve(of)
        if id(of) not in self._extents:
            self._extents[id(of)] = of, self._measure(of, depth + 1)
        return self._extents[id(of)][1]

    def _measure(self, of: IrType, depth: int) -> Extent:
        if of.kind == "array":
            element = self.extent(of.members[0], depth)
            return Extent(element.size * of.length, element.alignment)
        if of.kind == "vector":
            size = (self.lane_bits(of) * of.length + 7) // 8
            return Extent(power_of_two_for(size), power_of_two_for(size))
        if of.kind != "struct":
            size = (self.scalar_bits(of) + 7) // 8
            alignment = min(power_of_two_for(size), self._most_aligned)
            return Extent(aligned(size, alignment), alignment)
        size, alignment, offsets = 0, 1, []
        for member in of.members:
            field = self.extent(member, depth)
            step = 1 if of.packed else field.alignment
            offsets.append(aligned(size, step))
            size, alignment = offsets[-1] + field.size, max(alignment, step)
        return Extent(aligned(size, alignment), alignment, tuple(offsets))

    def preferred_alignment(self, of: IrType) -> int:
        """What a variable that states none is given: structs, and arrays of them, get at least 8."""
        alignment = self.extent(of).alignment
        while (of := self.module.resolve(of)).kind == "array":
            of = of.members[0]
        return max(alignment, 8) if of.kind == "struct" else alignment

    def member(self, of: IrType, index: int) -> tuple[IrType, int]:
        """The type and offset of a field or an element."""
        resolved = self.module.resolve(of)
        if resolved.kind in ("array", "vector"):
            return resolved.members[0], index * self.extent(resolved.members[0]).size
        if resolved.kind != "struct" or not 0 <= index < len(resolved.members):
            raise IselError(
                f"a constant has a member {index}, and its type has none", Location(self.module.source.name)
            )
        return resolved.members[index], self.extent(of).offsets[index]

    def offset(self, of: IrType, indices: Sequence[int]) -> int:
        """What a getelementptr adds."""
        total = indices[0] * self.extent(of).size if indices else 0
        for index in indices[1:]:
            of, offset = self.member(of, index)
            total += offset
        return sign_extend(total, 64)
