"""Values, nodes and the DAG of one block.

A `Value` is one result of a node, and there is one object for each, so values compare with `is`. A `Node` is its
own result 0. Read these objects freely, but change them only through `isel.dag.editor.Editor`, which keeps the use
counts right.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from isel.dag import versions
from isel.dag.dump.text import DumpText
from isel.dag.machine_code import MachineCode
from isel.dag.memory import MemoryOperand
from isel.support.diagnostics import Location
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, GLUE, shape, to_dump

UNKNOWN = "?"  # the opcode and type of an operand that a pasted tree leaves undefined
CONSTANTS = frozenset({"ISD::Constant", "ISD::TargetConstant"})
FLOAT_CONSTANTS = frozenset({"ISD::ConstantFP", "ISD::TargetConstantFP"})
INTRINSICS = frozenset({"ISD::INTRINSIC_WO_CHAIN", "ISD::INTRINSIC_W_CHAIN", "ISD::INTRINSIC_VOID"})


class Symbol(NamedTuple):
    """What a global address, external symbol, constant pool entry, jump table or block address refers to."""

    name: str  # of a global, without `@` or quotes; for the others, the text printed
    offset: int = 0
    target_flags: int = 0
    text: str = ""  # the IR as printed, type included: "float addrspace(1)* @g"


class Origin(NamedTuple):
    """What made a machine node. The nodes that one match emits share one `Origin`."""

    offset: int  # in the table, of the item that finished the match; -1 for a hook
    pattern: int | None  # the pattern's number in the table, where it is known
    hook: str  # the name of the hook or built-in handling; empty for the table
    covered: tuple[tuple[str, str], ...]  # (id, printed name) of the DAG nodes it stands for, the root first
    memory: MemoryOperand | None = None  # the root's, which some instructions drop
    replayed: str = ""  # what LLVM's log gave: "checks" that chose the pattern, "operands", or the whole "instruction"


class Value:
    """One result of a node. `uses` counts the operands that refer to it, and being the DAG's root as one more."""

    __slots__ = ("label", "node", "result", "type", "user_log", "uses")

    def __init__(self, node: Node, result: int, type: str) -> None:
        self.node = node
        self.result = result
        self.type = type
        self.label = f"{node.id}:{result}"  # how a dump prints it as an operand: "t5", "t5:1", "Constant:i32<4>"
        self.uses = 0
        self.user_log: list[Node] = []  # only grows, as removing from it would be quadratic; read `users()`

    def users(self) -> list[Node]:
        """The live nodes that have this value as an operand, each once."""
        return [user for user in dict.fromkeys(self.user_log) if not user.is_dead and self in user.operands]

    def __repr__(self) -> str:
        return f"{self.node!r}:{self.result}"


class Node(Value):
    """An operation, a leaf or a machine instruction.

    `opcode` is the table's symbol ("ISD::ADD", "NVPTXISD::Wrapper", "NVPTX::ADDi32rr") and `name` is what a dump
    prints ("add", "llvm.nvvm.barrier0", "ADDi32rr"). `id` is "t5" or "0x55d0", and empty for an inline leaf.
    `details` is the text printed after the name and flags, and `value` is its meaning:

    | Opcode (Target forms too)                                      | `value`                                    |
    |----------------------------------------------------------------|--------------------------------------------|
    | Constant                                                       | int, sign-extended (i1 true is -1)         |
    | ConstantFP                                                     | float; see `isel.dag.floats.is_rounded`    |
    | FrameIndex, AssertAlign                                        | int                                        |
    | GlobalAddress, ExternalSymbol, ConstantPool, JumpTable and kin | `Symbol`                                   |
    | CONDCODE; VALUETYPE                                            | "ISD::SETLT"; "i8"                         |
    | Register; BasicBlock                                           | "%5", "$envreg0"; the IR block's name      |
    | ADDRSPACECAST; VECTOR_SHUFFLE                                  | (from, to); the mask, with -1 for `u`      |
    | an intrinsic                                                   | its name, "llvm.nvvm.barrier0"             |
    | anything else                                                  | None                                       |
    """

    __slots__ = (
        "details",
        "flags",
        "id",
        "is_dead",
        "is_divergent",
        "is_machine",
        "memory_operands",
        "name",
        "opcode",
        "operands",
        "origin",
        "other_results",
        "rank",
        "source",
        "types",
        "value",
    )

    def __init__(
        self,
        id: str,
        opcode: str,
        name: str,
        types: tuple[str, ...],
        value: Any = None,
        details: str = "",
        flags: tuple[str, ...] = (),
        memory_operands: tuple[MemoryOperand, ...] = (),
        is_machine: bool = False,
        is_divergent: bool | None = None,
        source: str = "",
    ) -> None:
        self.node = self
        self.result = 0
        self.type = types[0] if types else ""
        self.uses = 0
        self.user_log = []
        self.id: str = id
        self.label = id
        self.opcode = opcode
        self.name = name
        self.types = types
        self.value = value
        self.details = details
        self.flags = flags  # "nuw", "nsw", "contract"
        self.memory_operands = memory_operands
        self.is_machine = is_machine
        self.is_divergent = is_divergent  # None where the dump does not say
        self.source = source  # its place in the program: "k.cu:12:3", or if inlined "k.h:5:1 @[ k.cu:12:3 ]"
        self.is_dead = False  # it lost its last use, and its operands no longer count it
        self.operands: Sequence[Value] = ()
        self.origin: Origin | None = None
        self.rank = -1  # the place in the order of selection: operands rank below their users
        if len(types) < 2:
            self.other_results: Sequence[Value] = ()
        elif len(types) == 2:
            self.other_results = (Value(self, 1, types[1]),)
        else:
            self.other_results = [Value(self, result, types[result]) for result in range(1, len(types))]

    @property
    def results(self) -> list[Value]:
        return [self, *self.other_results]

    def result_value(self, result: int) -> Value:
        return self.other_results[result - 1] if result else self

    @property
    def total_uses(self) -> int:
        """The uses of all results; `uses` counts those of result 0."""
        uses = self.uses
        for value in self.other_results:
            uses += value.uses
        return uses

    def all_users(self) -> list[Node]:
        """The live nodes that use any result, each once."""
        return list(dict.fromkeys(user for value in self.results for user in value.users()))

    @property
    def memory(self) -> MemoryOperand | None:
        return self.memory_operands[0] if self.memory_operands else None

    @property
    def memory_type(self) -> str | None:
        """The type in memory of a load, store or atomic operation; None where the dump does not settle it."""
        memory = self.memory
        if memory is None or memory.memory_type:
            return memory.memory_type if memory else None
        if self.opcode in ("ISD::LOAD", "ISD::MLOAD", "ISD::MGATHER"):
            return self.type
        if self.opcode in ("ISD::STORE", "ISD::MSTORE", "ISD::MSCATTER") and len(self.operands) > 1:
            return self.operands[1].type if self.operands[1].type != UNKNOWN else None
        if self.opcode.startswith("ISD::ATOMIC_"):
            return _atomic_memory_type(self, memory)
        return None

    @property
    def float_bits(self) -> int | None:
        """The bits of a ConstantFP that the dump prints as such: any type but f32 and f64."""
        return int(self.details[9:-2]) if self.details.startswith("<APFloat(") else None

    @property
    def block_number(self) -> int | None:
        """Of a BasicBlock, where a whole log has settled it."""
        number = self.details.rpartition("%bb.")[2].removesuffix(">")
        return int(number) if number.isdecimal() and len(number) < 10 else None

    @property
    def chain(self) -> Value | None:
        """The input chain: the first operand of an operation, and after the values on a machine node."""
        return next((operand for operand in self.operands if is_chain(operand)), None)

    @property
    def glue(self) -> Value | None:
        return self.operands[-1] if self.operands and self.operands[-1].type == GLUE else None

    def inline_text(self) -> str:
        """How a dump prints a node that has no operands, in place of its id."""
        return leaf_label(self.name, self.types, self.details, self.flags)

    def __repr__(self) -> str:
        return f"<{self.id or self.type}: {self.name}{self.details}>"


_TYPED_LIKE_CHAINS = frozenset(
    f"ISD::{name}"
    for name in ("CONDCODE", "VALUETYPE", "BasicBlock", "MDNODE_SDNODE", "SRCVALUE", "MCSymbol", "TargetExternalSymbol")
)


def leaf_label(name: str, types: tuple[str, ...], details: str, flags: tuple[str, ...] = ()) -> str:
    return " ".join((f"{name}:{','.join(map(to_dump, types))}", *flags)) + details


def block_details(name: str, number: int) -> str:
    """A BasicBlock with its number, where LLVM prints its address."""
    return f"<{name} %bb.{number}>" if name else f"<%bb.{number}>"


def is_chain(value: Value) -> bool:
    """Condition codes, value types and blocks have the type `ch` too, and are not chains."""
    return value.type == CHAIN and value.node.opcode not in _TYPED_LIKE_CHAINS


def _atomic_memory_type(node: Node, memory: MemoryOperand) -> str | None:
    # The operand order of an atomic store depends on the version, but an integer's size says it all.
    values = [operand.type for operand in node.operands[1:]] if node.type == CHAIN else [node.type]
    if UNKNOWN in values or memory.bits is None:
        return None
    other = next((name for name in values if shape(name).is_float or shape(name).is_vector), None)
    if other is not None:
        return other if shape(other).bits == memory.bits else None
    return f"i{memory.bits}"


def names_in(title: str) -> tuple[str, str]:
    """The function and the IR block of "%bb.0 'f:entry'"."""
    quoted = title.partition("'")[2].removesuffix("'")
    function, colon, block = quoted.rpartition(":")
    return (function, block) if colon else (quoted, "")


class Dag:
    """One block. `nodes` holds the nodes read, by rank and inline leaves included, then all that were made since."""

    __slots__ = (
        "_llvm_versions",
        "dump",
        "entry",
        "has_exact_floats",
        "is_partial",
        "is_replayed",
        "leaves",
        "location",
        "logged_order",
        "machine_code",
        "names",
        "next_id",
        "nodes",
        "opt_level",
        "root",
        "stage",
        "title",
    )

    def __init__(
        self, nodes: list[Node], root: Value, entry: Node | None, title: str = "", location: Location | None = None
    ) -> None:
        self.nodes = nodes
        self.root = root
        self.entry = entry  # the EntryToken, which a hand-typed list may lack
        self.title = title  # "%bb.0 'f:entry'"; empty for a bare list of nodes
        self.names: tuple[str, str] | None = None  # function and block, where the title's last colon does not part them
        self.location = location
        self.leaves: dict[str, Node] = {}  # by label
        self.next_id = 0  # above the number in every id
        self.stage = ""  # "Optimized legalized"
        self.is_partial = False  # a pasted tree: it may have UNKNOWN nodes, and use counts are only lower bounds
        self._llvm_versions = range(0)
        self.opt_level: int | None = None  # where the log says that the function has a level of its own
        self.machine_code: MachineCode | None = None  # LLVM's own for the function, which a whole log ends with
        self.has_exact_floats = False  # each is the nearest value to its digits, even where those are only seven
        self.dump: DumpText | None = None  # its text, where a log goes on to say how LLVM selected it
        self.is_replayed = False  # it was selected with the help of that log
        self.logged_order: list[Node] = []  # the nodes in the order LLVM's log visits them, if it was there

    @property
    def llvm_versions(self) -> range:
        """The versions that could have printed this. Ask before selecting."""
        if self._llvm_versions:
            return self._llvm_versions
        if self.is_newer:
            return versions.NEWER
        clues = [clue for n in self.nodes for clue in versions.clues_in(n.name, n.flags, n.details, n.memory_operands)]
        if self.entry is not None:  # last, because people type `ch = EntryToken` whatever their version
            clues.append(versions.clue_of_entry(self.entry.types))
        return versions.within_all(clues)

    @llvm_versions.setter
    def llvm_versions(self, known: range) -> None:
        self._llvm_versions = known

    @property
    def is_newer(self) -> bool:
        """Whether an LLVM after 22 printed it. Those give a plain load or store the offset poison, and not undef."""
        if self._llvm_versions:
            return self._llvm_versions.start >= versions.NEWER.start
        if "undef:i64" in self.leaves and "poison:i64" not in self.leaves:  # nearly every older block
            return False
        for node in self.nodes:
            if node.memory_operands and not node.is_machine:
                has_offset = node.opcode in ("ISD::LOAD", "ISD::STORE") and node.operands
                if len(node.memory_operands) > 1 or (has_offset and node.operands[-1].node.name == "poison"):
                    return True
            elif node.name in versions.NEWER_OPERATIONS:
                return True
        return False

    @property
    def function(self) -> str:
        return (self.names or names_in(self.title))[0]

    @property
    def block(self) -> str:
        """The IR block's name, which may be empty."""
        return (self.names or names_in(self.title))[1]

    @property
    def block_number(self) -> int | None:
        number = self.title.partition(" ")[0].removeprefix("%bb.")
        return int(number) if number.isdecimal() and len(number) < 10 else None

    def discard(self) -> None:
        """Make the DAG unusable, so that its memory is freed at once. Python is slow to collect cycles."""
        for node in self.nodes:
            del node.node, node.user_log, node.other_results, node.operands

    def respell(self, leaf: Node, details: str) -> None:
        """Give a leaf other text, before selection."""
        self.leaves.pop(leaf.label, None)
        leaf.details = details
        leaf.label = leaf.inline_text()
        self.leaves[leaf.label] = leaf

    def find(self, id: str) -> Node | None:
        return next((node for node in self.nodes if node.id == id), None)

    def live_nodes(self) -> list[Node]:
        """The nodes that the root depends on, operands before their users."""
        root = self.root.node
        ordered, seen = [], {root}
        stack = [(root, iter(root.operands))]
        while stack:
            for operand in stack[-1][1]:
                node = operand.node
                if node not in seen:
                    seen.add(node)
                    if node.operands:
                        stack.append((node, iter(node.operands)))
                        break
                    ordered.append(node)
            else:
                ordered.append(stack.pop()[0])
        return ordered
