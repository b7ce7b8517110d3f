"""What the names in a pattern stand for. Each kind of symbol knows the type constraints that it puts on its node."""

from __future__ import annotations

from isel.compiler.faults import PatternFault, count
from isel.compiler.inference.nodes import Constraints, Node, PatternSymbol
from isel.compiler.inference.rules import TypeRule, TypeRules
from isel.compiler.target.fields import place_of, property_names
from isel.compiler.target.intrinsics import IntrinsicInfo
from isel.compiler.target.properties import COMMUTATIVE, HAS_CHAIN, properties_of
from isel.support.valuetypes import POINTER
from isel.table import description as kinds
from isel.table.description import ComplexPattern, NodePredicate, Transform
from isel.tablegen.records import Record


def _small_count(record: Record, field: str) -> int:
    number = record.integer(field)
    if not 0 <= number <= 255:
        raise record.error(f"{field} of '{record.name}' must be from 0 to 255, but is {number}")
    return number


def value_of(node: Node, user: Node) -> int:
    """The variable of the node's first result."""
    if not node.symbol.result_count:
        raise PatternFault(f"{node.spell()} has no result, so it cannot be an operand of '{user.symbol}'", node)
    return node.variable


class Leaf(PatternSymbol):
    """A register class and a value type mean one thing with a name (`GPR:$a`), and another without."""

    is_leaf = True

    def __init__(
        self,
        kind: str,
        name: str,
        record: Record | None,
        named: TypeRule | None = None,
        unnamed: TypeRule | None = None,
        declared: bool = False,
    ) -> None:
        """A `declared` type is a wish of the pattern, which the matcher has to check."""
        super().__init__(kind, name, record)
        self.named = named
        self.unnamed = named if unnamed is None else unnamed
        self.structural_named = None if declared else named
        self.structural_unnamed = self.structural_named if unnamed is None else unnamed

    def constrain(self, node: Node, constraints: Constraints) -> None:
        if constraints.structural:
            rule = self.structural_named if node.binding else self.structural_unnamed
        else:
            rule = self.named if node.binding else self.unnamed
        if rule is not None:
            constraints.steps.append((rule, node.variable, -1, node, self.record))


class Literal(Leaf):
    def __init__(self, value: int, rules: TypeRules) -> None:
        super().__init__(kinds.INTEGER, str(value), None, rules.holds(value))
        self.value = value


class Complex(Leaf):
    """A complex pattern, as a leaf or as an operator whose children name its results."""

    def __init__(self, record: Record, rule: TypeRule | None, is_leaf: bool) -> None:
        super().__init__(kinds.COMPLEX if is_leaf else kinds.COMPLEX_CALL, record.name, record, rule, declared=True)
        self.is_leaf = is_leaf
        names = property_names(record)
        self.properties = properties_of(record) if is_leaf else 0
        self.machine_operands = _small_count(record, "NumOperands")
        self.roots = record.records("RootNodes")
        complexity = record.get("Complexity", -1)
        self.complexity: int = 3 * self.machine_operands if complexity == -1 else complexity
        self.info = ComplexPattern(
            record.name,
            record.string("SelectFunc"),
            self.machine_operands,
            "SDNPHasChain" in names,
            "SDNPWantRoot" in names or bool(record.get("WantsRoot")),
            "SDNPWantParent" in names or bool(record.get("WantsParent")),
            place_of(record),
        )

    def constrain(self, node: Node, constraints: Constraints) -> None:
        super().constrain(node, constraints)
        PatternSymbol.constrain(self, node, constraints)


class TransformCall(PatternSymbol):
    def __init__(self, record: Record) -> None:
        super().__init__(kinds.TRANSFORM, record.name, record)
        node_class = record.record("Opcode").string("SDClass")
        self.info = Transform(record.name, node_class, record.string("XFormFunction"), place_of(record))

    def constrain(self, node: Node, constraints: Constraints) -> None:
        if len(node.children) != 1:
            raise PatternFault(f"transform '{self}' takes 1 operand, but has {len(node.children)}", node, self.record)
        super().constrain(node, constraints)


class Fragment(PatternSymbol):
    record: Record
    result_count = 255  # a cast on a use applies to as many results as each alternative has

    def __init__(self, record: Record) -> None:
        super().__init__(kinds.OTHER_CALL, record.name, record)
        self.formals: tuple[str, ...] = ()
        self.alternatives: list[Node] = []
        self.predicate: NodePredicate | None = None
        self.conflict = ""  # between its types, when inlining would hide that from its users


class Operator(PatternSymbol):
    """An SDNode. Its constraints number the results first and the operands after them."""

    record: Record

    def __init__(self, record: Record, rules: TypeRules) -> None:
        super().__init__(kinds.OPERATOR, record.name, record)
        profile = record.record("TypeProfile")
        self.opcode = record.string("Opcode")
        self.node_class: str = record.get("SDClass", "SDNode")
        self.result_count = _small_count(profile, "NumResults")
        self.operand_count = profile.integer("NumOperands")
        self.properties = properties_of(record)
        self.fixed_type = ""  # of a result, when the profile names one
        self._rules = rules
        self._constraints = [self._read(constraint) for constraint in profile.records("Constraints")]
        self._highest = max((max(first, second) for _, first, second in self._constraints), default=-1)

    def _read(self, constraint: Record) -> tuple[TypeRule | None, int, int]:
        rules, universe = self._rules, self._rules.universe
        this = constraint.integer("OperandNum")
        if this < 0:
            raise self.record.error(f"a type constraint of '{self.name}' is about operand {this}")
        if constraint.is_a("SDTCisVT") or constraint.is_a("SDTCisPtrTy"):
            types = (
                universe.declared(constraint.record("VT"))
                if "VT" in constraint
                else universe.plain(universe.any_pointer)
            )
            if this < self.result_count and not self.fixed_type:
                self.fixed_type = types.simple if "VT" in constraint else POINTER
            return rules.within(types), this, -1
        if constraint.is_a("SDTCVecEltisVT"):
            return rules.vector_of(universe.declared(constraint.record("VT"))), this, -1
        for name, rule in ("SDTCisInt", rules.integer), ("SDTCisFP", rules.floating), ("SDTCisVec", rules.vector):
            if constraint.is_a(name):
                return rule, this, -1
        for name, field, relation, this_first in (
            ("SDTCisSameAs", "OtherOperandNum", rules.same, True),
            ("SDTCisVTSmallerThanOp", "OtherOperandNum", None, True),
            ("SDTCisOpSmallerThanOp", "BigOperandNum", rules.smaller, True),
            ("SDTCisEltOfVec", "OtherOpNum", rules.has_element, False),
            ("SDTCisSubVecOfVec", "OtherOpNum", rules.has_subvector, False),
            ("SDTCisSameNumEltsAs", "OtherOperandNum", rules.same_length, False),
            ("SDTCisSameSizeAs", "OtherOperandNum", rules.same_size, False),
        ):
            if constraint.is_a(name) and (other := constraint.integer(field)) >= 0:
                return (relation, this, other) if this_first else (relation, other, this)
        raise self.record.error(f"'{self.name}' has a type constraint of an unknown kind")

    def constrain(self, node: Node, constraints: Constraints) -> None:
        children = node.children
        if len(children) != self.operand_count >= 0:
            wanted = count(self.operand_count, "operand")
            raise PatternFault(f"'{self}' takes {wanted}, but has {len(children)}", node, self.record)
        constraints.declare(children)
        variables = list(range(node.variable, node.variable + self.result_count))
        for child in children:
            child.symbol.constrain(child, constraints)
            variables.append(value_of(child, node))
        if self._highest >= len(variables):
            missing = self._highest - self.result_count + 1
            raise PatternFault(f"'{self}' constrains its operand {missing}, which is missing", node, self.record)
        variables.append(-1)
        steps, record = constraints.steps, self.record
        for rule, first, second in self._constraints:
            if rule is None:
                steps.append((self._larger_than_operand(node, first), variables[second], -1, node, record))
            else:
                steps.append((rule, variables[first], variables[second], node, record))

    def _larger_than_operand(self, node: Node, number: int) -> TypeRule:
        operand = node.children[number - self.result_count].symbol if number >= self.result_count else self
        if operand.kind != kinds.VALUE_TYPE or operand.record is None:
            place = number - self.result_count + 1
            raise PatternFault(f"operand {place} of '{self}' must be a value type, such as i8", node, self.record)
        return self._rules.larger_than(self._rules.universe.declared(operand.record))


class IntrinsicCall(Operator):
    """One of the three intrinsic operators, with the intrinsic's number as its first child."""

    hidden_operands = 1

    def __init__(self, carrier: Record, intrinsic: IntrinsicInfo, rules: TypeRules) -> None:
        super().__init__(carrier, rules)
        self.carrier = carrier
        self.record = intrinsic.record
        self.written_name = intrinsic.record.name
        self.number = intrinsic.number
        self.effects = intrinsic.effects
        self.result_count = len(intrinsic.results)
        self.properties = self.properties & HAS_CHAIN | properties_of(intrinsic.record) & ~(HAS_CHAIN | COMMUTATIVE)
        self.properties |= COMMUTATIVE * ("Commutative" in intrinsic.properties)
        pointer = rules.universe.named(POINTER)
        self._results = [rules.within(types) for types in intrinsic.results]
        self._parameters = [rules.within(types) for types in (pointer, *intrinsic.parameters)]

    def constrain(self, node: Node, constraints: Constraints) -> None:
        if len(node.children) != len(self._parameters):
            wanted = count(len(self._parameters) - 1, "operand")
            raise PatternFault(f"'{self}' takes {wanted}, but has {len(node.children) - 1}", node, self.record)
        constraints.declare(node.children)
        steps, record = constraints.steps, self.record
        for variable, rule in enumerate(self._results, node.variable):
            steps.append((rule, variable, -1, node, record))
        for number, (child, rule) in enumerate(zip(node.children, self._parameters, strict=True)):
            if number:
                child.symbol.constrain(child, constraints)
            steps.append((rule, value_of(child, node), -1, node, record))
