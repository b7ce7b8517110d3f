"""Machine code: functions of blocks of instructions, in virtual registers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Final, TypeAlias

from isel.dag.machine_code import StackObject
from isel.dag.memory import MemoryOperand
from isel.dag.nodes import Origin
from isel.support.tuples import NamedTuple
from isel.table.description import Instruction

if TYPE_CHECKING:
    from isel.ir.module import IrFunction

# Instructions that every target has.
COPY: Final = "COPY"
PHI: Final = "PHI"  # its inputs are each value, followed by the block that it comes from
IMPLICIT_DEF: Final = "IMPLICIT_DEF"
INLINE_ASSEMBLY: Final = ("INLINEASM", "INLINEASM_BR")
MARKERS: Final = ("LIFETIME_START", "LIFETIME_END", "EH_LABEL", "ANNOTATION_LABEL", "PSEUDO_PROBE", "FAKE_USE")


class VirtualRegister:
    """One object for each register of a function. The class is empty where the table does not say."""

    __slots__ = ("number", "register_class", "type")

    def __init__(self, number: int, type: str, register_class: str) -> None:
        self.number = number
        self.type = type
        self.register_class = register_class

    def __repr__(self) -> str:
        return f"%{self.number}"


class PhysicalRegister(NamedTuple):
    name: str  # as a dump prints it, without the `$`


class FloatConstant(NamedTuple):
    type: str
    bits: int
    is_exact: bool  # if not, `bits` is only the nearest value to the digits printed
    printed: str


class SymbolOperand(NamedTuple):
    kind: str  # global, external, constant-pool, jump-table or block-address
    name: str
    offset: int = 0
    target_flags: int = 0


class BlockOperand(NamedTuple):
    """A branch target. In a bare dump, its number is known only if no other block has its name."""

    number: int | None
    name: str
    stand_in: int = 0  # tells apart the blocks of a function whose numbers are not known


class FrameSlot(NamedTuple):
    number: int  # negative for a fixed object


class OtherOperand(NamedTuple):
    """A register mask, metadata or any other leaf, as the dump prints it."""

    text: str


Register: TypeAlias = VirtualRegister | PhysicalRegister
Operand: TypeAlias = int | Register | FloatConstant | SymbolOperand | BlockOperand | FrameSlot | OtherOperand


class MachineInstruction(NamedTuple):
    name: str  # "ADDi32rr" or "COPY"; for a node that was not selected, its operation
    outputs: tuple[Register, ...]
    inputs: tuple[Operand, ...]
    description: Instruction | None = None
    memory: tuple[MemoryOperand, ...] = ()
    node: str = ""  # its id in the selected DAG
    origin: Origin | None = None
    is_selected: bool = True
    source: str = ""  # as `Node.source`
    flags: tuple[str, ...] = ()  # "nsw", "contract"

    @property
    def is_terminator(self) -> bool:
        if self.description is not None:
            return "isTerminator" in self.description.flags
        return self.name != PHI and any(isinstance(operand, BlockOperand) for operand in self.inputs)


class MachineBlock(NamedTuple):
    number: int
    name: str  # of the IR block; may be empty
    instructions: list[MachineInstruction]  # its phis first
    successors: tuple[int, ...] | None = None  # None where only a bare dump is known
    dropped: tuple[MachineInstruction, ...] = ()  # LLVM's log shows them selected, but nothing uses them; no operands


class MachineFunction(NamedTuple):
    name: str  # empty for a bare list of nodes
    blocks: list[MachineBlock]  # one that does not end in a jump runs into the next
    registers: list[VirtualRegister]
    ir: IrFunction | None = None
    oldest_llvm: int = 0  # that can have printed the dump
    stack: Mapping[int, StackObject] | None = None  # by frame index; None where only a bare dump is known
    jump_tables: Mapping[int, tuple[int, ...]] = MappingProxyType({})
    missing: str = ""  # why this is not all of the function, and so only a listing
    has_failed: bool = False  # a node was not selected, or LLVM stopped in it

    def operands(self) -> Iterator[Operand]:
        """The inputs of every instruction."""
        return (each for block in self.blocks for instruction in block.instructions for each in instruction.inputs)


class Line(NamedTuple):
    """A line of output, with the instruction that starts on it."""

    text: str
    instruction: MachineInstruction | None = None
