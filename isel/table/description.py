"""What the compiler knows about a target, as plain data: no records, and only tuples, strings and numbers.

A `symbol` is a name as the table spells it (`ISD::ADD`, `NVPTX::ADDi32rr`); a `name` is that of the `.td` record.
"""

from __future__ import annotations

from typing import Final

from isel.support.tuples import NamedTuple
from isel.table.modes import type_set_text

# What a Tree is. The first five are printed in parentheses, with their children.
OPERATOR: Final = "operator"  # an SDNode; an intrinsic is `intrinsic_*` with its number as the first child
INSTRUCTION: Final = "instruction"
TRANSFORM: Final = "transform"
COMPLEX_CALL: Final = "complex call"  # a complex pattern used as an operator
OTHER_CALL: Final = "other call"
INTEGER: Final = "integer"  # `name` is the number in decimal
COMPLEX: Final = "complex"
REGISTER_CLASS: Final = "register class"  # also a register operand or a pointer-like class
REGISTER: Final = "register"
OPERAND: Final = "operand"  # an Operand record, such as i32imm
VALUE_TYPE: Final = "value type"
CONDITION_CODE: Final = "condition code"
SUBREGISTER_INDEX: Final = "subregister index"
OTHER_LEAF: Final = "other leaf"  # node, srcvalue, zero_reg, immAllOnesV, `?`

CALL_KINDS: Final = frozenset({OPERATOR, INSTRUCTION, TRANSFORM, COMPLEX_CALL, OTHER_CALL})


class Place(NamedTuple):
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class PredicateUse(NamedTuple):
    """A fragment's predicate on a node."""

    fragment: str  # the name of a NodePredicate
    scope: int = 0  # not 0 when the predicate takes operands: those marked with the same scope


class Tree(NamedTuple):
    """One side of a pattern, with fragments inlined and every type known. `str()` gives LLVM's Src and Dst text."""

    kind: str
    name: str
    types: tuple[str, ...] = ()  # one for each result; chain and glue are not counted
    children: tuple[Tree, ...] = ()
    binding: str = ""  # `x` for `$x`
    predicates: tuple[PredicateUse, ...] = ()  # in the order they are checked
    transform: str = ""  # what a fragment applies to this node when the result uses it
    predicate_operands: tuple[tuple[int, str], ...] = ()  # (scope, formal name) of each predicate it is passed to

    def __str__(self) -> str:
        text = self.name
        for value_type in self.types:
            text += f":{type_set_text(value_type)}"
        if self.children:
            text = f"({text} {', '.join(map(str, self.children))})"
        elif self.kind in CALL_KINDS:
            text = f"({text})"
        for fragment, scope in self.predicates:
            text += f"<<P:{scope}:Predicate_{fragment}>>" if scope else f"<<P:Predicate_{fragment}>>"
        if self.transform:
            text += f"<<X:{self.transform}>>"
        if self.binding:
            text += f":${self.binding}"
        for scope, formal in self.predicate_operands:
            text += f":$pred:{scope}:{formal}"
        return text


class PatternInfo(NamedTuple):
    """One entry of the ordered pattern list. A written pattern gives several: alternatives, modes and variants."""

    source: Tree
    result: Tree
    complexity: int  # includes added_complexity
    added_complexity: int = 0
    cost: int = 0
    code_size: int = 0
    predicates: tuple[str, ...] = ()  # names of PatternPredicates
    condition: str = ""  # their C++ joined, with the hardware mode's: the text of the CheckPatternPredicate
    name: str = ""  # of the Pat or instruction record
    place: Place = Place()  # the def that holds the pattern
    instantiated_at: tuple[Place, ...] = ()  # the defm lines that led to it, innermost first
    is_variant: bool = False  # made by swapping or regrouping the operands of the written pattern


class DroppedPattern(NamedTuple):
    """A written pattern that is not in the table, although it is no error."""

    name: str
    place: Place
    kind: str  # a few fixed words, such as "null_frag" or "constant on the left": docs/patterns.md lists them
    reason: str
    source: str = ""


class PatternPredicate(NamedTuple):
    name: str
    condition: str
    place: Place = Place()


class NodePredicate(NamedTuple):
    name: str  # of the fragment; the table calls it Predicate_<name>
    code: str  # the C++ body of its case in CheckNodePredicate, with the generated prologue and checks
    takes_operands: bool = False
    place: Place = Place()


class ComplexPattern(NamedTuple):
    name: str
    function: str
    operand_count: int  # a chained one appends one slot more
    has_chain: bool = False
    wants_root: bool = False
    wants_parent: bool = False
    place: Place = Place()


class Transform(NamedTuple):
    name: str
    node_class: str  # the C++ class of `N`, such as ConstantSDNode
    code: str  # as written
    place: Place = Place()


class Operator(NamedTuple):
    name: str
    symbol: str
    result_count: int = 0
    operand_count: int = 0  # -1 for any number
    properties: tuple[str, ...] = ()  # SDNPCommutative, SDNPHasChain...


class Intrinsic(NamedTuple):
    name: str  # int_nvvm_barrier0
    ir_name: str  # llvm.nvvm.barrier0
    number: int
    result_types: tuple[str, ...] = ()
    parameter_types: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()  # IntrNoMem, Commutative...


class Operand(NamedTuple):
    name: str  # without `$`
    record: str  # a register class, or an Operand record such as i32imm
    register_class: str = ""
    print_method: str = "printOperand"
    parts: tuple[tuple[str, str], ...] = ()  # (record, name) of MIOperandInfo; it takes max(1, len) machine operands


class Instruction(NamedTuple):
    name: str
    symbol: str
    outputs: tuple[Operand, ...] = ()
    inputs: tuple[Operand, ...] = ()
    assembly: str = ""  # AsmString
    # The bit fields that are set (isCall, isTerminator...), with mayLoad, mayStore and hasSideEffects inferred from
    # the patterns where the record leaves them open, and "variadic".
    flags: tuple[str, ...] = ()
    implicit_defs: tuple[str, ...] = ()  # register symbols
    implicit_uses: tuple[str, ...] = ()
    constraints: str = ""
    place: Place = Place()
    predicates: tuple[str, ...] = ()  # names of the PatternPredicates that a subtarget must meet to have it


class Register(NamedTuple):
    name: str
    symbol: str
    number: int
    assembly: str = ""


class RegisterClass(NamedTuple):
    name: str
    symbol: str  # NVPTX::Int32RegsRegClassID
    types: tuple[str, ...] = ()  # in any hardware mode
    registers: tuple[str, ...] = ()  # symbols


class Feature(NamedTuple):
    name: str  # of the record
    flag: str  # as in --features
    field: str  # the subtarget member that it sets
    value: str
    description: str = ""
    implies: tuple[str, ...] = ()  # flags


class Processor(NamedTuple):
    name: str  # as in --cpu
    features: tuple[str, ...] = ()  # flags, with those for tuning


class HwMode(NamedTuple):
    name: str
    condition: str  # C++, as of a pattern predicate


class Description(NamedTuple):
    target: str = ""
    patterns: tuple[PatternInfo, ...] = ()  # in priority order; finishing items hold an index into this
    dropped: tuple[DroppedPattern, ...] = ()
    pattern_predicates: tuple[PatternPredicate, ...] = ()
    node_predicates: tuple[NodePredicate, ...] = ()  # those that patterns use
    operators: tuple[Operator, ...] = ()
    intrinsics: tuple[Intrinsic, ...] = ()  # by number; all that are declared, for every target
    instructions: tuple[Instruction, ...] = ()
    registers: tuple[Register, ...] = ()
    register_classes: tuple[RegisterClass, ...] = ()
    features: tuple[Feature, ...] = ()
    processors: tuple[Processor, ...] = ()
    type_numbers: tuple[tuple[str, int], ...] = ()  # (MVT name, Value) of the ValueType records
    modes: tuple[HwMode, ...] = ()  # from mode 1 on; only types that depend on the mode at run time need them
    generated: tuple[str, ...] = ()  # for the target's C++: see `isel.compiler.target.generated`
