"""The types that a value may still have, in each hardware mode.

A set of types is a bit mask. Type sets are interned, so they compare by identity and make cheap cache keys.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from isel.compiler.versions import Dialect
from isel.support.valuetypes import CHAIN, GLUE, POINTER, TypeShape, shape
from isel.table.modes import DEFAULT_MODE, by_mode
from isel.tablegen.records import Record, RecordSet

_ENUMERATORS = {"OtherVT": CHAIN, "FlagVT": GLUE, "untyped": "Untyped", "MetadataVT": "Metadata"}


class TypeSet:
    """`masks` maps a mode to its types; a mode that is absent has those of the default mode."""

    __slots__ = ("canonical", "is_concrete", "is_possible", "masks", "name", "simple", "varies")

    def __init__(self, masks: dict[int, int], names: list[str]) -> None:
        self.masks = masks
        self.is_possible = any(masks.values())
        self.is_concrete = not any(mask & mask - 1 for mask in masks.values())  # nothing is left to choose
        self.varies = any(mode != DEFAULT_MODE for mode in masks)
        only = self.is_concrete and self.is_possible and not self.varies
        self.simple = names[masks[DEFAULT_MODE].bit_length() - 1] if only else ""
        self.name = self.simple  # as a table has it: `i32`, or `{(*:i32),(m1:i64)}`
        if self.varies and self.is_concrete and self.is_possible:
            self.name = by_mode({mode: names[mask.bit_length() - 1] for mode, mask in masks.items() if mask})
        self.canonical = self  # the same for sets that give every mode the same types

    def of_mode(self, mode: int) -> int:
        return self.masks.get(mode, self.masks.get(DEFAULT_MODE, 0))


def members(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


class TypeUniverse:
    """A target's value types and hardware modes."""

    def __init__(self, records: RecordSet, dialect: Dialect) -> None:
        self.modes = [mode for mode in dialect.in_name_order(records, "HwMode") if mode.name != "DefaultMode"]
        self._mode_numbers = {mode: number for number, mode in enumerate(self.modes, 1)}
        self.names: list[str] = []
        self.numbers: list[int] = []
        self.sizes: list[int] = []
        self._indexes: dict[int | str, int] = {}
        for record in sorted(records.derived("ValueType"), key=lambda record: record.id):
            if not record.is_a("HwModeSelect") and _identity(record) not in self._indexes:
                self._declare(record)
        self.shapes = [shape(name) for name in self.names]
        self._masks = {name: 1 << index for index, name in enumerate(self.names)}
        self.pointer = self.mask(POINTER)
        self.integers = self.where(lambda it: it.is_integer)
        self.floats = self.where(lambda it: it.is_float)
        self.vectors = self.where(lambda it: it.is_vector)
        self._sets: dict[tuple[tuple[int, int], ...], TypeSet] = {}
        self._declared: dict[Record, TypeSet] = {}
        self.unknown = self.intern({})
        self.legal = 0
        for register_class in records.derived("RegisterClass"):
            for mask in self.union(register_class.records("RegTypes")).masks.values():
                self.legal |= mask
        # Where a target has CHERI capabilities, a pointer may be one of those too.
        self.capabilities = self.where(lambda it: it.element in ("c64", "c128"))
        self.any_pointer = self.pointer | (self.mask("cPTR") if self.legal & self.capabilities else 0)

    def _declare(self, record: Record) -> None:
        name = record.get("LLVMName")
        if not isinstance(name, str):  # an anonymous def leaves it unresolved
            name = _ENUMERATORS.get(record.name, record.name)
        self._indexes[_identity(record)] = len(self.names)
        self.names.append(name)
        self.numbers.append(record.get("Value", len(self.names)))
        self.sizes.append(shape(name).bits or record.get("Size", 0))

    def where(self, test: Callable[[TypeShape], bool]) -> int:
        return sum(1 << index for index, it in enumerate(self.shapes) if test(it))

    def mask(self, name: str) -> int:
        return self._masks.get(name, 0)

    def intern(self, masks: dict[int, int]) -> TypeSet:
        key = tuple(sorted(masks.items()))
        found = self._sets.get(key)
        if found is None:
            found = self._sets[key] = TypeSet(dict(key), self.names)
            default = masks.get(DEFAULT_MODE, 0)
            found.canonical = self.intern({mode: mask for mode, mask in key if mask != default or not mode})
        return found

    def plain(self, mask: int) -> TypeSet:
        return self.intern({DEFAULT_MODE: mask})

    def named(self, name: str) -> TypeSet:
        return self.plain(self.mask(name))

    def by_mode(self, selection: Record) -> dict[int, Record]:
        """What a HwModeSelect record chooses in each mode."""
        modes, objects = selection.records("Modes"), selection.records("Objects")
        if len(modes) != len(objects):
            raise selection.error(f"'{selection.name}' lists {len(modes)} modes but {len(objects)} objects")
        return {self._mode_numbers.get(mode, DEFAULT_MODE): it for mode, it in zip(modes, objects, strict=True)}

    def declared(self, value_type: Record) -> TypeSet:
        """The set of a ValueType record, in which iAny and its like are still single types."""
        found = self._declared.get(value_type)
        if found is None:
            choices = self.by_mode(value_type) if value_type.is_a("HwModeSelect") else {DEFAULT_MODE: value_type}
            masks = {}
            for mode, choice in choices.items():
                if not choice.is_a("ValueType") or choice.is_a("HwModeSelect"):
                    raise value_type.error(f"'{choice.name}' is not a plain value type")
                masks[mode] = 1 << self._indexes[_identity(choice)]
            found = self._declared[value_type] = self.intern(masks)
        return found

    def union(self, value_types: Iterable[Record]) -> TypeSet:
        """A mode starts empty when it is first named, so it lacks the types listed before that, as in LLVM."""
        masks: dict[int, int] = {}
        for value_type in value_types:
            added = self.declared(value_type)
            for mode in {*masks, *added.masks}:
                masks[mode] = masks.get(mode, 0) | added.of_mode(mode)
        return self.intern(masks)

    def expand(self, types: TypeSet) -> TypeSet:
        """Replace iAny and its like by the legal types that they stand for."""
        meanings = {
            "iPTRAny": self.pointer,
            "pAny": self.any_pointer,
            "iAny": self.legal & self.integers,
            "fAny": self.legal & self.floats,
            "vAny": self.legal & self.vectors,
            "Any": self.legal,
        }
        masks = dict(types.masks)
        for name, meaning in meanings.items():
            overloaded = self.mask(name)
            for mode, mask in masks.items():
                if mask & overloaded:
                    masks[mode] = mask & ~overloaded | meaning
        return self.intern(masks)

    def list_names(self, mask: int) -> list[str]:
        return [self.names[index] for index in members(mask)]

    def spell(self, types: TypeSet) -> str:
        """For messages: `i32`, `i32 or f32`, `i32 (i64 in mode RV64)`, `i32 (not in mode RV64)`."""
        masks = dict(types.canonical.masks)
        default = masks.pop(DEFAULT_MODE, None)
        special = ", ".join(
            f"{self._spell(mask) if mask else 'not'} in mode {self.modes[mode - 1].name}"
            for mode, mask in masks.items()
        )
        if default is None or (special and not default):
            return special or "any type"
        return self._spell(default) + (f" ({special})" if special else "")

    def _spell(self, mask: int) -> str:
        names = self.list_names(mask) or ["nothing"]
        if len(names) > 8:
            names[7:] = [f"{len(names) - 7} others"]
        return " or ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _identity(value_type: Record) -> int | str:
    """A PtrValueType repeats the number, or since LLVM 22 the name, of the type that it stands for."""
    return value_type.integer("Value") if "Value" in value_type else value_type.get("LLVMName", value_type.name)
