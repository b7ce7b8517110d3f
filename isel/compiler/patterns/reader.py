"""From the dags of a pattern to nodes."""

from __future__ import annotations

from collections.abc import Iterable

from isel.compiler.faults import PatternFault, count
from isel.compiler.inference.nodes import Node, PatternSymbol
from isel.compiler.inference.symbol_table import SymbolTable
from isel.compiler.inference.symbols import IntrinsicCall
from isel.support.valuetypes import sign_extend
from isel.table import description as kinds
from isel.tablegen.records import Record
from isel.tablegen.spelling import brief
from isel.tablegen.values import Bits, Dag, Value

MAX_DEPTH = 100
MAX_NODES = 2_000  # of one side of a pattern, with its fragments inlined

# The operators that may stand in a result: they are operands of machine instructions as they are, or become so.
_RESULT_OPERATORS = frozenset(
    {
        *("imm", "timm", "fpimm", "tglobaltlsaddr", "tconstpool", "tjumptable", "tframeindex", "texternalsym"),
        *("tblockaddress", "tglobaladdr", "bb", "vt", "mcsym"),
    }
)


def mentions_null_frag(values: Iterable[Value]) -> bool:
    found = list(values)
    for value in found:
        if isinstance(value, Record):
            if value.name == "null_frag":
                return True
        elif isinstance(value, Dag) and len(found) <= 2 * MAX_NODES:
            found.append(value.operator)
            found += value.args
    return False


def too_big() -> PatternFault:
    return PatternFault(f"it is over the limit of {MAX_NODES:,} nodes or {MAX_DEPTH} levels, or uses itself")


class Reader:
    """Reads one side of patterns: sources or results."""

    def __init__(self, symbols: SymbolTable, is_result: bool) -> None:
        self._symbols = symbols
        self._is_result = is_result
        self._node_count = 0
        self._operators: dict[Record, PatternSymbol] = {}
        self._operands: dict[Record, PatternSymbol] = {}

    def read(self, value: Value, name: str | None, position: int, depth: int = 0) -> Node:
        try:
            if isinstance(value, Record):
                return Node(self._operands.get(value) or self._operand(value), (), name or "", position)
            if isinstance(value, Dag):
                position = value.position
                return self._read_dag(value, name, depth)
            return Node(self._constant(value, name), (), name or "", position)
        except PatternFault as fault:
            if fault.position < 0:
                fault.position = position
            raise

    def _constant(self, value: Value, name: str | None) -> PatternSymbol:
        if value is None:
            if not name:
                raise PatternFault("'?' needs a name in a pattern, as in ?:$x")
            return self._symbols.unset
        if isinstance(value, Bits) and not value.unset:
            value = value.value
        if not isinstance(value, int):
            raise PatternFault(f"{brief(value)} cannot be part of a pattern")
        if name:
            raise PatternFault(f"the constant {int(value)} cannot have a name, but is called ${name}")
        return self._symbols.literal(sign_extend(value, 64))

    def _operand(self, record: Record) -> PatternSymbol:
        is_call = record.is_a("SDNode") or record.is_a("PatFrags")  # `imm` is short for `(imm)`
        symbol = self._operands[record] = self._operator(record) if is_call else self._symbols.leaf(record)
        return symbol

    def _operator(self, record: Record) -> PatternSymbol:
        symbol = self._symbols.operator(record)
        if self._is_result and symbol.kind == kinds.OPERATOR and symbol.name not in _RESULT_OPERATORS:
            raise PatternFault(f"'{symbol}' is not an instruction, so it cannot be part of a result", related=record)
        if not self._is_result and symbol.kind in (kinds.INSTRUCTION, kinds.TRANSFORM):
            raise PatternFault(f"{symbol.kind} '{symbol}' can only be part of a result", related=record)
        self._operators[record] = symbol
        return symbol

    def _read_dag(self, dag: Dag, name: str | None, depth: int) -> Node:
        self._node_count = (self._node_count if depth else 0) + len(dag.args)
        if depth > MAX_DEPTH or self._node_count > MAX_NODES:
            raise too_big()
        operator, position = dag.operator, dag.position
        if not isinstance(operator, Record) or operator.is_a("ValueType"):
            return self._read_cast(dag, name, depth)
        symbol = self._operators.get(operator) or self._operator(operator)
        children = [self.read(value, label, position, depth + 1) for value, label in zip(dag.args, dag.names)]  # noqa: B905
        if isinstance(symbol, IntrinsicCall):
            children.insert(0, Node(self._symbols.literal(symbol.number), (), "", position))
        elif symbol.kind == kinds.COMPLEX_CALL and not all(child.binding for child in children):
            raise PatternFault(f"every operand of complex pattern '{symbol}' needs a name")
        return Node(symbol, tuple(children), dag.name or name or "", position)

    def _read_cast(self, dag: Dag, name: str | None, depth: int) -> Node:
        """`(i32 x)`, or `([i32, i1] x)` for several results."""
        value_types = dag.operator if isinstance(dag.operator, tuple) else (dag.operator,)
        if not all(isinstance(it, Record) and it.is_a("ValueType") for it in value_types):
            raise PatternFault(f"{brief(dag.operator)} cannot be the operator of a pattern")
        if len(dag.args) != 1:
            raise PatternFault(f"a cast to {brief(dag.operator)} takes 1 operand, but has {len(dag.args)}")
        if name:
            raise PatternFault(f"a cast cannot have a name: put ${name} on its operand")
        node = self.read(dag.args[0], dag.names[0], dag.position, depth + 1)
        if len(value_types) > node.symbol.result_count:
            results = count(node.symbol.result_count, "result")
            raise PatternFault(f"{node.spell()} has {results}, so it cannot be cast to {brief(dag.operator)}")
        node.given += tuple([(result, self._symbols.declared(it), it) for result, it in enumerate(value_types)])
        return node
