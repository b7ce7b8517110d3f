"""A rule's checks arranged as the tree of nodes that it asks for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from isel.table.description import OPERATOR, Tree
from isel.table.model import Table
from isel.table.rules import Check, Path, Rule, intrinsic_operand
from isel.table.steps import Op

MASK_OPCODES = {Op.CHECK_AND_IMM: "ISD::AND", Op.CHECK_OR_IMM: "ISD::OR"}


class Shape:
    """What a rule demands of one value. An operand that the rule never looks at may be absent."""

    __slots__ = ("checks", "has_chain", "has_memory", "operands", "path", "takes_glue", "tree")

    def __init__(self, path: Path) -> None:
        self.path = path
        self.checks: list[Check] = []
        self.operands: dict[int, Shape] = {}  # by number, counting the chain
        self.has_chain = False
        self.has_memory = False
        self.takes_glue = False
        self.tree: Tree | None = None  # this part of the written pattern, where the table has it

    def wanted(self, op: Op) -> str | int | None:
        for check in self.checks:
            if check.op is op:
                return check.wanted
        return None

    def all_wanted(self, op: Op) -> list[int]:
        """The numbers of the predicates or complex patterns of one kind."""
        return [int(check.wanted) for check in self.checks if check.op is op]

    @property
    def opcode(self) -> str:
        if checked := self.wanted(Op.CHECK_OPCODE):
            return str(checked)
        masks = [MASK_OPCODES[check.op] for check in self.checks if check.op in MASK_OPCODES]
        return masks[0] if masks else ""

    @property
    def type(self) -> str:
        """The type that is checked, or else the one that the pattern implies, or nothing."""
        return str(self.wanted(Op.CHECK_TYPE) or (self.tree.types[0] if self.tree and self.tree.types else ""))

    @property
    def intrinsic(self) -> int | None:
        at = intrinsic_operand(self.opcode)
        number = self.operands[at].wanted(Op.CHECK_INTEGER) if at is not None and at in self.operands else None
        return None if number is None else int(number)

    def at(self, path: Path) -> Shape:
        """The shape some levels down, which is made if need be."""
        shape = self
        for number in path:
            if number not in shape.operands:
                shape.operands[number] = Shape((*shape.path, number))
            shape = shape.operands[number]
        return shape

    def walk(self) -> Iterator[Shape]:
        """This shape and all below it, users first."""
        pending = [self]
        while pending:
            shape = pending.pop()
            yield shape
            if shape.operands:
                pending += map(shape.operands.__getitem__, sorted(shape.operands, reverse=True))


def shape_of(table: Table, rule: Rule) -> Shape:
    root = Shape(())
    for path in rule.visited:
        root.at(path)
    for step, path in rule.steps:
        if step.op is Op.RECORD_MEMREF:
            root.at(path).has_memory = True
        elif step.op is Op.CAPTURE_GLUE_INPUT:
            root.at(path).takes_glue = True
    for check in rule.checks:
        if check.op is Op.EMIT_MERGE_INPUT_CHAINS:
            for chained in check.others:
                if chained is not None:
                    root.at(chained).has_chain = True
        elif check.op is not Op.CHECK_PATTERN_PREDICATE:
            root.at(check.path).checks.append(check)
    if 0 <= rule.pattern < len(table.patterns) and (source := table.patterns[rule.pattern].source).name != "?":
        _attach(root, source)
    return root


def _attach(root: Shape, source: Tree) -> None:
    pending = [(root, source)]
    while pending:
        shape, tree = pending.pop()
        shape.tree = tree
        if tree.kind == OPERATOR and shape.opcode and shape.wanted(Op.CHECK_COMPLEX_PAT) is None:
            pending += ((shape.at((number,)), child) for number, child in enumerate(tree.children, shape.has_chain))


def merged(shapes: Sequence[Shape]) -> Shape:
    """What all of the shapes demand together."""
    if len(shapes) == 1:
        return shapes[0]
    root = Shape(())
    for part in (part for shape in shapes for part in shape.walk()):
        joint = root.at(part.path)
        joint.checks += part.checks
        joint.has_chain |= part.has_chain
        joint.has_memory |= part.has_memory
        joint.takes_glue |= part.takes_glue
        joint.tree = joint.tree or part.tree
    return root
