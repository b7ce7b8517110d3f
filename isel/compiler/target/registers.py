"""Registers and register classes: their members, types and numbers."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, zip_longest

from isel.compiler.target.fields import listed, qualified
from isel.compiler.target.typesets import TypeSet, TypeUniverse
from isel.compiler.versions import Dialect
from isel.support.diagnostics import IselError
from isel.tablegen.records import Record, RecordSet
from isel.tablegen.spelling import brief
from isel.tablegen.values import Dag, Value

_MAX_SEQUENCE = 1 << 20


@dataclass(eq=False, slots=True)
class MachineRegister:
    """A Register def, or one tuple of a RegisterTuples def."""

    name: str
    record: Record  # for a tuple, that of its first part
    assembly: str
    parts: list[tuple[Record, MachineRegister]]  # by SubRegIndex
    is_covered: bool  # the parts make up all of it
    number: int = 0

    @property
    def symbol(self) -> str:
        return qualified(self.record, self.name)


class RegisterFile:
    def __init__(self, records: RecordSet, universe: TypeUniverse, dialect: Dialect) -> None:
        self._records = records
        self._universe = universe
        self.by_record = {
            record: MachineRegister(
                record.name, record, record.get("AsmName", ""), [], bool(record.get("CoveredBySubRegs"))
            )
            for record in records.derived("Register")
        }
        for record, register in self.by_record.items():
            indexes, parts = listed(record, "SubRegIndices"), listed(record, "SubRegs")
            register.parts = [(index, self._register(part)) for index, part in zip(indexes, parts, strict=False)]
        self._sets: dict[Record, list[MachineRegister] | None] = {}
        self.registers = sorted(self.by_record.values(), key=_register_order)
        for tuples in dialect.in_name_order(records, "RegisterTuples"):
            self.registers += sorted(self.members(tuples), key=_register_order)
        for number, register in enumerate(self.registers, 1):
            register.number = number
        self.classes = dialect.in_name_order(records, "RegisterClass")

    def _register(self, record: Record) -> MachineRegister:
        if record not in self.by_record:
            raise record.error(f"'{record.name}' is used as a register, but is none")
        return self.by_record[record]

    @cached_property
    def _classes_of(self) -> dict[MachineRegister, list[Record]]:
        classes: dict[MachineRegister, list[Record]] = {}
        for register_class in self.classes:
            for register in self.members(register_class):
                classes.setdefault(register, []).append(register_class)
        return classes

    def classes_of(self, register: Record) -> list[Record]:
        return self._classes_of.get(self._register(register), [])

    def types_of(self, register: Record) -> TypeSet:
        """Those of every class that holds it."""
        universe = self._universe
        value_types = {it for holder in self.classes_of(register) for it in holder.records("RegTypes")}
        return universe.union(sorted(value_types, key=lambda it: list(universe.declared(it).masks.items())))

    def members(self, record: Record) -> list[MachineRegister]:
        """Of a register class or of a RegisterTuples def."""
        if record not in self._sets:
            self._sets[record] = None
            is_class = record.is_a("RegisterClass")
            try:
                self._sets[record] = self._evaluate(record["MemberList"], record) if is_class else self._tuples(record)
            except IselError:
                del self._sets[record]
                raise
        members = self._sets[record]
        if members is None:
            raise record.error(f"'{record.name}' is defined in terms of itself")
        return members

    def _tuples(self, record: Record) -> list[MachineRegister]:
        indexes = record.records("SubRegIndices")
        columns = [self._evaluate(column, record) for column in record.items("SubRegs")]
        if len(indexes) != len(columns):
            raise record.error(f"'{record.name}' has {len(indexes)} SubRegIndices but {len(columns)} lists of SubRegs")
        spellings = iter(record.get("RegAsmNames", ()))
        return [
            MachineRegister(
                "_".join([part.name for part in row]),
                row[0].record,
                next(spellings, ""),
                list(zip(indexes, row, strict=True)),
                is_covered=True,
            )
            for row in zip(*columns, strict=False)
        ]

    def _evaluate(self, value: Value, owner: Record) -> list[MachineRegister]:
        if isinstance(value, Record):
            is_set = value.is_a("RegisterClass") or value.is_a("RegisterTuples")
            return self.members(value) if is_set else [self._register(value)]
        if isinstance(value, Dag) and isinstance(value.operator, Record):
            members = self._apply(value.operator.name, value.args, owner)
        else:
            members = self._apply("add", value, owner) if isinstance(value, tuple) else None
        if members is None:
            raise owner.error(f"{brief(value)} in '{owner.name}' is not a set of registers")
        return list(dict.fromkeys(members))

    def _apply(self, operator: str, arguments: tuple[Value, ...], owner: Record) -> list[MachineRegister] | None:
        if operator == "sequence":
            return self._sequence(arguments, owner)
        if operator in ("add", "sub", "and", "interleave"):
            sets = [self._evaluate(argument, owner) for argument in arguments]
            if operator == "add":
                return list(chain(*sets))
            if operator == "interleave":
                return [register for row in zip_longest(*sets) for register in row if register]
            others = set(chain(*sets[1:]))
            return [it for it in sets[0] if (it in others) == (operator == "and")] if len(sets) > 1 else None
        if len(arguments) != 2 or not isinstance(amount := arguments[1], int):
            return None
        members = self._evaluate(arguments[0], owner)
        if operator in ("rotl", "rotr"):
            cut = (amount if operator == "rotl" else -amount) % max(len(members), 1)
            return members[cut:] + members[:cut]
        if operator == "decimate":
            return members[::amount] if amount > 0 else None
        return {"shl": members[amount:], "trunc": members[:amount]}.get(operator) if amount >= 0 else None

    def _sequence(self, arguments: tuple[Value, ...], owner: Record) -> list[MachineRegister] | None:
        match arguments:
            case (str(template), int(first), int(last), *rest) if len(rest) < 2 and abs(last - first) < _MAX_SEQUENCE:
                stride = rest[0] if rest else 1
            case _:
                return None
        if not isinstance(stride, int) or not stride or not re.fullmatch(r"[^%]*%0?\d?[uidxX][^%]*", template):
            return None
        direction = 1 if first <= last else -1
        members = []
        for number in range(first, last + direction, abs(stride) * direction):
            record = self._records.defs.get(template % number)
            if record is None:
                raise owner.error(f"'{owner.name}' lists register '{template % number}', which is not defined")
            members += self._evaluate(record, owner)
        return members


def _register_order(register: MachineRegister) -> tuple[int, int, list[str], list[tuple[int, str]]]:
    """Names with fewer runs of digits come first; then the letters decide, and the numbers last."""
    runs = re.findall(r"\d+|\D+", register.name)
    return register.record.get("PositionOrder", 0), len(runs), runs[::2], [(len(run), run) for run in runs[1::2]]
