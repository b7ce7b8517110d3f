"""A matcher table: its bytes, and all that they refer to.

A table is a set of named sections. One that comes from an `.isel` file decodes each section, and each run of patterns
or instructions, only when it is first used.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, Final, Generic, TypeVar

from isel.support.monitor import Monitor
from isel.support.tuples import NamedTuple
from isel.table.description import (
    ComplexPattern,
    DroppedPattern,
    Feature,
    HwMode,
    Instruction,
    Intrinsic,
    NodePredicate,
    Operator,
    PatternInfo,
    PatternPredicate,
    Processor,
    Register,
    RegisterClass,
    Transform,
)
from isel.table.steps import Step

LLVM_LAYOUT: Final = "llvm"
COMPACT: Final = "compact"

POOLS: Final = ("opcode_pool", "instruction_pool", "type_pool", "name_pool", "mode_pool")

_Entry = TypeVar("_Entry")


class Header(NamedTuple):
    target: str = ""
    llvm: int = 10
    imported: bool = False  # read from an .inc, which says nothing of instructions, registers, features or places
    origin: str = ""  # that .inc
    versions: str = ""  # "13 to 17", where an .inc could be from any of several that read alike and `llvm` is one
    release: str = ""  # "22.1.0", of the library that an imported table was read from. Its C++ is then only numbered


class PatternComment(NamedTuple):
    """What an .inc says about a pattern. Without comments, the texts are empty."""

    source: str = ""
    result: str = ""
    complexity: int = 0
    condition: int = -1  # its pattern predicate
    instruction: str = ""
    line: int = 0


class Section(Generic[_Entry]):
    """Declares an attribute of `Table` as a sequence that is stored in the section of the same name."""

    def __init__(self, entry: type[_Entry]) -> None:
        self.entry = entry
        self._name = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, table: Table, owner: type) -> Sequence[_Entry]:
        entries: Sequence[_Entry] = table.sections.get(self._name, ())
        table.__dict__[self._name] = entries
        return entries


class Table(ABC):
    """Read it through `steps`, starting at position 0. It never changes once made.

    How bytes become steps is for `isel.formats` to say: its `EncodedTable` is the class of every table.
    """

    # What steps refer to by number, besides `patterns`.
    conditions = Section(str)  # the C++ expression of each CHECK_PATTERN_PREDICATE
    node_predicates = Section(NodePredicate)  # fragments with equal code share a number, and the first names it
    operand_predicates = Section(NodePredicate)
    complex_patterns = Section(ComplexPattern)
    transforms = Section(Transform)

    # What patterns refer to by name, and the rest of the target. An imported table has only `fragments`.
    fragments = Section(NodePredicate)
    pattern_predicates = Section(PatternPredicate)
    dropped = Section(DroppedPattern)
    operators = Section(Operator)
    intrinsics = Section(Intrinsic)
    instructions = Section(Instruction)
    registers = Section(Register)
    register_classes = Section(RegisterClass)
    features = Section(Feature)
    processors = Section(Processor)
    modes = Section(HwMode)  # from mode 1 on
    generated = Section(str)  # for the target's C++: see isel.compiler.target.generated

    # Indexes beside `instructions` and `intrinsics`, which spare decoding them.
    instruction_index = Section(str)
    intrinsic_number_index = Section(int)
    intrinsic_name_index = Section(str)

    # The symbols that the bytes hold as indexes. Only the table's own codecs need these, and the sections below.
    opcode_pool = Section(str)
    instruction_pool = Section(str)
    type_pool = Section(str)
    name_pool = Section(str)  # registers, condition codes and symbolic integers
    cond_code_pool = Section(str)  # only where the bytes hold LLVM's own numbers, which overlap with registers'
    mode_pool = Section(str)  # the types of the items that go by the hardware mode
    form_pool = Section(str)  # the opcodes of LLVM's layout

    overflow = Section(int)  # offset, value, offset, value...: elements that LLVM writes although no byte holds them
    finish_offsets = Section(int)  # of the finishing items in LLVM's layout, ascending
    finish_patterns = Section(int)  # the pattern of each
    note_offsets = Section(int)
    note_texts = Section(str)
    valued_symbols = Section(str)
    values_of_symbols = Section(int)
    pattern_comments = Section(PatternComment)

    def __init__(self, name: str, sections: Mapping[str, Any], encoding: str = LLVM_LAYOUT) -> None:
        self.name = name  # for messages: the file, or the bundled name
        self.sections = sections
        self.encoding = encoding
        header: Header = sections["header"][0]
        self.header = header
        self.target = header.target  # "NVPTX"
        self.llvm = header.llvm  # the major version
        self.imported = header.imported

    def __repr__(self) -> str:
        return f"<Table {self.name}: {self.target}, LLVM {self.llvm}, {self.encoding} encoding>"

    @property
    def code(self) -> bytes:
        """The bytes that run."""
        code: bytes = self.sections[self.encoding]
        return code

    @property
    def operand_lists(self) -> bytes:
        """From LLVM 23 on, LLVM's layout keeps the slots of each instruction's operands here."""
        lists: bytes = self.sections.get("operand_lists", b"")
        return lists

    @property
    def size(self) -> int:
        """The bytes of every array that is read to match and to build results."""
        return len(self.code) + len(
            self.sections.get("results", b"") if self.encoding == COMPACT else self.operand_lists
        )

    @property
    @abstractmethod
    def steps(self) -> Mapping[int, Step]:
        """The item at each position, decoded on first use. Index it: it lists only what was decoded so far."""

    @property
    @abstractmethod
    def patterns(self) -> Sequence[PatternInfo]:
        """In priority order. An imported table has one for each finishing item, with only what its comments say."""

    @cached_property
    def llvm_layout(self) -> Table:
        """The same table as LLVM lays it out: with LLVM's offsets, and each pattern's checks in LLVM's order."""
        return self if self.encoding == LLVM_LAYOUT else self.replaced({}, LLVM_LAYOUT)

    def cover(self, opcode: str) -> None:  # noqa: B027 (most tables have nothing to do)
        """Before a match on a node with this opcode. An excerpt of a table gains its patterns only now."""

    def whole(self, monitor: Monitor) -> Table:
        """For an excerpt, the table with all patterns, and with LLVM's offsets."""
        return self

    def remember(self, monitor: Monitor) -> None:  # noqa: B027
        """After an answer. An excerpt keeps what it has gained in the cache."""

    @cached_property
    def derived(self) -> dict[Hashable, Any]:
        """For others to keep what they work out from the table, as long as it lives."""
        return {}

    @property
    def checkout(self) -> tuple[str, ...]:
        """The llvm folder and the target's own, where the table was made from a checkout. It is never stored."""
        return tuple(self.sections.get("checkout", ()))

    @cached_property
    def without_checkout(self) -> Table:
        return self.replaced({"checkout": ()}) if self.checkout else self

    @cached_property
    def notes(self) -> Mapping[int, str]:
        """The comments of LLVM's layout by offset, such as `#0 = $src` or `Predicate_load`."""
        return dict(zip(self.note_offsets, self.note_texts, strict=False))

    @cached_property
    def symbol_values(self) -> Mapping[str, int]:
        """The number behind each symbolic integer (`X86::sub_8bit`), but for an .inc and LLVM 10's classes."""
        return dict(zip(self.valued_symbols, self.values_of_symbols, strict=False))

    @cached_property
    def pools(self) -> Mapping[str, Sequence[Any]]:
        """All that an item's operands can be indexes into."""
        pools = {pool: getattr(self, pool) for pool in POOLS}
        return pools | {"cond_code_pool": self.cond_code_pool or self.name_pool, "operand_lists": self.operand_lists}

    @cached_property
    def overflowed(self) -> Mapping[int, int]:
        return dict(zip(self.overflow[::2], map(abs, self.overflow[1::2]), strict=False))

    @cached_property
    def intrinsic_names(self) -> Mapping[int, str]:
        """The IR name (`llvm.nvvm.barrier0`) of each intrinsic number. An .inc has none without `--intrinsics`."""
        return dict(zip(self.intrinsic_number_index, self.intrinsic_name_index, strict=False))

    @cached_property
    def intrinsic_numbers(self) -> Mapping[str, int]:
        return dict(zip(self.intrinsic_name_index, self.intrinsic_number_index, strict=False))

    def instruction(self, symbol: str) -> Instruction | None:
        """The description of `NVPTX::ADDi32rr`, if the table has it."""
        index = self._instruction_places.get(symbol)
        return None if index is None else self.instructions[index]

    @cached_property
    def _instruction_places(self) -> Mapping[str, int]:
        return dict(zip(self.instruction_index, range(len(self.instructions)), strict=False))

    def as_version(self, llvm: int, versions: str = "") -> Table:
        """The same bytes, read as those of another version."""
        return self.replaced({"header": [self.header._replace(llvm=llvm, versions=versions)]})

    def replaced(self, sections: dict[str, Any], encoding: str | None = None) -> Table:
        """A table with some other sections."""
        joined = ChainMap(sections, self.sections) if sections else self.sections  # type: ignore[arg-type]
        return type(self)(self.name, joined, encoding or self.encoding)


def intrinsic_sections(intrinsics: Sequence[Intrinsic]) -> dict[str, Any]:
    return {
        "intrinsics": intrinsics,
        "intrinsic_number_index": [intrinsic.number for intrinsic in intrinsics],
        "intrinsic_name_index": [intrinsic.ir_name for intrinsic in intrinsics],
    }


def instruction_sections(instructions: Sequence[Instruction]) -> dict[str, Any]:
    return {"instructions": instructions, "instruction_index": [instruction.symbol for instruction in instructions]}
