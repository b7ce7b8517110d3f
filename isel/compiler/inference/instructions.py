"""Instructions as the operators of result patterns."""

from __future__ import annotations

from dataclasses import dataclass

from isel.compiler.faults import PatternFault, count
from isel.compiler.inference.nodes import Constraints, Node, PatternSymbol
from isel.compiler.inference.rules import TypeRule
from isel.compiler.inference.symbols import value_of
from isel.compiler.target.fields import qualified
from isel.compiler.target.properties import EFFECT_FIELDS
from isel.table import description as kinds
from isel.tablegen.records import Record


@dataclass(frozen=True, slots=True)
class OperandKind:
    """What an entry of `outs` or `ins` refers to: a register class, an Operand and so on."""

    record: Record
    rule: TypeRule | None
    parts: tuple[OperandKind, ...]
    has_default: bool


class InstructionCall(PatternSymbol):
    record: Record

    def __init__(
        self,
        record: Record,
        outputs: list[tuple[OperandKind, str]],
        inputs: list[tuple[OperandKind, str]],
        is_variadic: bool,
        implicit_result: TypeRule | None,
        same: TypeRule,
    ) -> None:
        super().__init__(kinds.INSTRUCTION, record.name, record)
        self.opcode = qualified(record, record.name)
        self.operands = outputs + inputs
        self.output_count = len(outputs)
        self.is_variadic = is_variadic
        self._same = same
        self._results = [(kind.rule, kind.record) for kind, _ in outputs if not kind.has_default]
        # The first implicitly defined register is one more result, if it can have only one type.
        self.implicit_result: Record | None = None
        if implicit_result is not None:
            self.implicit_result = record.records("Defs")[0]
            self._results.append((implicit_result, self.implicit_result))
        self.result_count = len(self._results)
        self.effects = sum(effect for field, effect in EFFECT_FIELDS.items() if record.get(field))
        self.cost = 11 if record.get("usesCustomInserter") else 1
        self.code_size: int = record.get("CodeSize", 0)
        self.chained_by_pattern: bool | None = None  # None when no pattern of its own has said
        self.take_outputs(len(outputs))

    def take_outputs(self, number: int) -> None:
        """Outputs that the instruction's own pattern does not set count as inputs."""
        self.inputs = [kind for kind, _ in self.operands[number:]]
        self.first_optional = len(self.inputs)  # defaults before this one cannot be overridden
        while self.first_optional and self.inputs[self.first_optional - 1].has_default:
            self.first_optional -= 1

    def constrain(self, node: Node, constraints: Constraints) -> None:
        children, steps = node.children, constraints.steps
        constraints.declare(children)
        for variable, (rule, origin) in enumerate(self._results, node.variable):
            if rule is not None:
                steps.append((rule, variable, -1, node, origin))
        if self.name == "INSERT_SUBREG" and children and self.result_count:
            steps.append((self._same, node.variable, value_of(children[0], node), node, self.record))
        elif self.name == "REG_SEQUENCE":
            _check_sequence(node)
        taken = 0
        for number, kind in enumerate(self.inputs):
            if kind.has_default and (number < self.first_optional or taken == len(children)):
                continue
            is_whole = taken == len(children) or children[taken].symbol.machine_operands >= len(kind.parts)
            for part in (kind,) if is_whole else kind.parts:
                if taken == len(children):
                    raise self._miscounted(node, "too few")
                variable = value_of(children[taken], node)
                if part.rule is not None:
                    steps.append((part.rule, variable, -1, node, part.record))
                taken += 1
        if taken < len(children) and not self.is_variadic:
            raise self._miscounted(node, "too many")
        for child in children:
            child.symbol.constrain(child, constraints)

    def _miscounted(self, node: Node, problem: str) -> PatternFault:
        inputs = self.operands[len(self.operands) - len(self.inputs) :]
        declared = ", ".join(f"{kind.record.name}:${name}" for kind, name in inputs)
        given = count(len(node.children), "operand")
        return PatternFault(f"'{self}' is given {given}, {problem} for (ins {declared})", node, self.record)


def _check_sequence(node: Node) -> None:
    shape = [child.symbol.kind for child in node.children]
    indexes = set(shape[2::2])
    if len(shape) % 2 == 0 or shape[0] != kinds.REGISTER_CLASS or indexes != {kinds.SUBREGISTER_INDEX}:
        raise PatternFault("REG_SEQUENCE takes a register class, then pairs of a value and a subregister index", node)
