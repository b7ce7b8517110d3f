"""An instruction's own pattern, such as `(set GPR:$d, (add GPR:$a, GPR:$b))`, as a source and a result."""

from __future__ import annotations

from isel.compiler.faults import PatternFault
from isel.compiler.inference.instructions import InstructionCall, OperandKind
from isel.compiler.inference.nodes import Node
from isel.compiler.inference.symbols import Fragment, Leaf
from isel.compiler.patterns.fragments import Fragments
from isel.compiler.patterns.reader import Reader
from isel.support.diagnostics import did_you_mean
from isel.support.tuples import NamedTuple
from isel.table import description as kinds
from isel.tablegen.records import Record
from isel.tablegen.values import Dag, Value


class Written(NamedTuple):
    source: Node
    result: Node
    implicit_results: tuple[Record, ...] = ()
    result_order: tuple[int, ...] = ()


class OwnPattern:
    def __init__(self, instruction: InstructionCall, reader: Reader, fragments: Fragments) -> None:
        self._instruction = instruction
        self._reader = reader
        self._fragments = fragments
        self._inputs: dict[str, Node] = {}
        self._outputs: dict[str, Node] = {}
        self._implicit: list[Record] = []

    def read(self) -> Written:
        """Only the first entry of the list is matched; the others name registers that it also sets."""
        record = self._instruction.record
        sources = [self._read_entry(entry, record.positions[0]) for entry in record.items("Pattern")]
        if sources[0] is None:
            raise PatternFault("its first entry must be what to match, not (implicit ...)")
        result = Node(self._instruction, (), "", sources[0].position)
        order = self._match_outputs(result)
        result.children = self._match_inputs()
        return Written(sources[0], result, tuple(self._implicit), order)

    def _read_entry(self, entry: Value, position: int) -> Node | None:
        form = entry.operator.name if isinstance(entry, Dag) and isinstance(entry.operator, Record) else ""
        if form not in ("set", "implicit"):
            source = self._reader.read(entry, None, position)
            if source.symbol.result_count and not isinstance(source.symbol, Fragment):
                raise PatternFault(f"the value of {source.spell()} goes nowhere: write (set $output, ...)", source)
            self._find_inputs(source)
            return source
        nodes = [self._reader.read(value, name, entry.position) for value, name in zip(entry.args, entry.names)]  # noqa: B905
        if form == "set" and not nodes:
            raise PatternFault("'set' takes destinations, then a value")
        for destination in nodes[:-1] if form == "set" else nodes:
            self._add_destination(self._resolve(destination), form)
        if form == "implicit":
            return None
        self._find_inputs(nodes[-1])
        return nodes[-1]

    def _resolve(self, node: Node) -> Node:
        if node.symbol.is_leaf:
            return node
        alternatives = self._fragments.inline(node)
        if len(alternatives) != 1:
            raise PatternFault(f"{node.spell()} has {len(alternatives)} alternatives, so it cannot be an operand", node)
        return alternatives[0]

    def _add_destination(self, node: Node, form: str) -> None:
        kind = node.symbol.kind
        if kind == kinds.REGISTER and node.symbol.record:
            self._implicit.append(node.symbol.record)
        elif form == "implicit":
            raise PatternFault(f"'implicit' takes physical registers, and {node.spell()} is none", node)
        elif kind not in (kinds.REGISTER_CLASS, kinds.VALUE_TYPE) or not node.binding:
            raise PatternFault(f"'set' needs a register, such as GPR:$dst, in place of {node.spell()}", node)
        elif self._outputs.setdefault(node.binding, node) is not node:
            raise PatternFault(f"${node.binding} is set twice", node)

    def _find_inputs(self, node: Node) -> None:
        if node.binding:
            node = self._resolve(node)
        for child in node.children:
            self._find_inputs(child)
        if node.binding and node.symbol.name != "srcvalue":
            first = self._inputs.setdefault(node.binding, node)
            if first.symbol is not node.symbol:
                raise PatternFault(f"${node.binding} is both {first.spell()} and {node.spell()}", node)
        elif node.symbol.kind == kinds.REGISTER_CLASS:
            raise PatternFault(f"register class '{node.symbol}' needs a name here, as in {node.symbol}:$src", node)

    def _match_outputs(self, result: Node) -> tuple[int, ...]:
        instruction, outputs = self._instruction, self._outputs
        declared = instruction.operands[: min(len(outputs), instruction.output_count)]
        names = [name for _, name in declared]
        for name, node in outputs.items():
            if name not in names:
                hint = did_you_mean(f"${name}", [f"${known}" for known in names])
                raise PatternFault(f"it sets ${name}, which is not among the first entries of (outs){hint}", node)
        for number, (kind, name) in enumerate(declared):
            node = outputs[name]
            _check_class(node, kind)
            if isinstance(leaf := node.symbol, Leaf) and leaf.named is not None and number < instruction.result_count:
                result.given += tuple([(number, rule, origin) for _, rule, origin in node.given])
                result.given += ((number, leaf.named, leaf.record or instruction.record),)
        instruction.take_outputs(len(declared))
        return tuple([list(outputs).index(name) for name in names])

    def _match_inputs(self) -> tuple[Node, ...]:
        operands = self._instruction.operands[len(self._outputs) :]
        names = [name for _, name in operands]
        for name, node in self._inputs.items():
            if name not in names:
                hint = did_you_mean(f"${name}", [f"${known}" for known in names])
                raise PatternFault(f"it names ${name}, which is not among the instruction's (ins){hint}", node)
        children = []
        for kind, name in operands:
            if name in self._inputs:
                children.append(_as_operand(self._inputs[name], kind))
            elif not kind.has_default:
                raise PatternFault(f"operand ${name} of the instruction does not appear in it")
        return tuple(children)


def _as_operand(node: Node, kind: OperandKind) -> Node:
    _check_class(node, kind)
    operand = node.clone()
    operand.predicates = ()
    if operand.transform is None:
        return operand
    transform, operand.transform = operand.transform, None
    return Node(transform, (operand,), "", operand.position)


def _check_class(node: Node, kind: OperandKind) -> None:
    symbol = node.symbol
    is_free = not symbol.is_leaf or symbol.kind in (kinds.VALUE_TYPE, kinds.COMPLEX)
    if not is_free and symbol.record not in (None, kind.record):
        declared = f"{kind.record.name}:${node.binding}"
        raise PatternFault(f"it has {node.spell()}, but the instruction declares {declared}", node)
