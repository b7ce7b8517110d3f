"""What can be told of patterns before they are typed: their roots, and the instructions that they name.

It errs only by finding too much, as for `(bitconvert (add ...))`, whose root is the `add` if the types turn out equal.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from isel.compiler.patterns.reader import MAX_NODES
from isel.compiler.patterns.written import Holder
from isel.compiler.target.fields import listed
from isel.compiler.target.target import Target
from isel.tablegen.records import Record
from isel.tablegen.values import Bits, Dag, Value

_OPERAND = ""  # among the roots of a fragment: it may be whatever one of its operands is
_SPLATS = ("immAllOnesV", "immAllZerosV")


class Survey:
    def __init__(self, target: Target, holders: Sequence[Holder]) -> None:
        self._target = target
        self._holders = holders
        self._roots: dict[Record, frozenset[str]] = {}
        self._contents: dict[Record, set[Record]] = {}
        self.by_root: dict[str, list[Holder]] = {}  # by opcode, in the order given
        self.rootless: list[Holder] = []  # those that are faulty, or match any operation
        named: set[Record] = set()
        unused = target.records.defs.get("null_frag")
        for holder in holders:
            sources = holder.record.items("Pattern") if holder.is_instruction else [holder.record["PatternToMatch"]]
            if unused not in (records := _records_in(sources)):
                named |= records
                if not (roots := self._roots_of(sources[0])):
                    self.rootless.append(holder)
                for root in roots:
                    self.by_root.setdefault(root, []).append(holder)
        self.by_root.pop(_OPERAND, None)
        named = self._with_contents(named)
        nodes = {record.string("Opcode") for record in named if record.is_a("SDNode")}
        carriers = self._opcodes(*{it.carrier for it in map(target.intrinsics.get, named) if it})
        self.opcodes = sorted({*self.by_root, *nodes, *carriers})  # at any depth

    def instructions_of(self, pattern: Record) -> set[Record]:
        """Those that the result of a `Pattern` names."""
        named = self._with_contents(_records_in(pattern.items("ResultInstrs")))
        return {record for record in named if record.is_a("Instruction")}

    @cached_property
    def by_only_instruction(self) -> dict[Record, list[Holder]]:
        """Each `Pattern` whose result names one instruction, in the order given."""
        found: dict[Record, list[Holder]] = {}
        for holder in self._holders:
            if not holder.is_instruction and len(named := self.instructions_of(holder.record)) == 1:
                found.setdefault(named.pop(), []).append(holder)
        return found

    def _with_contents(self, records: set[Record]) -> set[Record]:
        """With all that the fragments among them name."""
        return records.union(*[self._contents_of(it) for it in records if it.is_a("PatFrags")])

    def _contents_of(self, fragment: Record) -> set[Record]:
        if fragment not in self._contents:
            self._contents[fragment] = set()  # it may use itself
            self._contents[fragment] = self._with_contents(_records_in(fragment.items("Fragments")))
        return self._contents[fragment]

    def _roots_of(self, value: Value) -> frozenset[str]:
        if isinstance(value, (int, Bits)):
            return self._opcodes("imm")
        operator, operands = (value.operator, value.args) if isinstance(value, Dag) else (value, ())
        if not isinstance(operator, Record):  # a cast to several types, or `$x`
            return self._roots_of(operands[0]) if operands else frozenset([_OPERAND])
        if operands and (operator.name == "set" or operator.is_a("ValueType")):
            return self._roots_of(operands[-1])
        if operator not in self._roots:
            self._roots[operator] = frozenset()
            self._roots[operator] = self._roots_of_operator(operator)
        roots = self._roots[operator]
        return (roots - {_OPERAND}).union(*map(self._roots_of, operands)) if operands and _OPERAND in roots else roots

    def _roots_of_operator(self, record: Record) -> frozenset[str]:
        if record.is_a("PatFrags"):  # with no alternative it never matches, which is no fault
            return frozenset().union(*map(self._roots_of, record.items("Fragments"))) or frozenset(
                ["ISD::DELETED_NODE"]
            )
        if record.is_a("SDNode"):
            return frozenset([record.string("Opcode"), *[_OPERAND] * (record.name == "bitconvert")])
        if intrinsic := self._target.intrinsics.get(record):
            return self._opcodes(intrinsic.carrier)
        if record.is_a("ComplexPattern"):
            return self._opcodes(*(root.name for root in listed(record, "RootNodes")))
        if record.name in _SPLATS:
            return self._opcodes("build_vector", "splat_vector")
        return frozenset([_OPERAND] * (record.name == "node"))

    def _opcodes(self, *names: str) -> frozenset[str]:
        nodes = filter(None, map(self._target.records.defs.get, names))
        return frozenset([node.string("Opcode") for node in nodes])


def _records_in(values: Iterable[Value]) -> set[Record]:
    found, records = list(values), set()
    for value in found:
        if value.__class__ is Record:
            records.add(value)
        elif value.__class__ is Dag and len(found) <= 2 * MAX_NODES:
            found.append(value.operator)
            found += value.args
    return records
