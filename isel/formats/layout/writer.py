"""Write steps as the bytes of LLVM's layout, each in the form that `llvm-tblgen` would choose."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

from isel.formats.layout import versions
from isel.formats.layout.versions import Form
from isel.formats.operands import FIRST, is_list, variable, write_operands
from isel.formats.pools import Pools
from isel.support.diagnostics import IselError, Location
from isel.table.modes import is_by_mode
from isel.table.steps import Op, Step

_Body = TypeVar("_Body")
_OPERANDS = [Step._fields.index(name) for name in ("child", "value", "symbol", "types", "slots", "flags")]


class Writer:
    """Writes from the end to the start, so that the size of a body is known when its header is written."""

    def __init__(self, name: str, llvm: int, pools: Pools) -> None:
        self._name = name
        self._llvm = llvm
        self._pools = pools
        self._pieces: list[bytes] = []
        self._nodes: dict[Hashable, bytes] = {}
        self._forms: dict[Op, list[Form]] = {}
        for form in versions.forms(llvm).values():
            self._forms.setdefault(form.implied.op, []).append(form)
        self.size = 0
        self.prepend(versions.closing(llvm))

    def code(self) -> bytes:
        return b"".join(reversed(self._pieces))

    def prepend(self, piece: bytes) -> None:
        self._pieces.append(piece)
        self.size += len(piece)

    def branch(self, op: Op, bodies: Sequence[tuple[str, _Body]], write: Callable[[_Body], None]) -> None:
        """Prepend a scope or a switch. Each body has its label, which is empty in a scope."""
        self.prepend(b"\0")
        for label, body in reversed(bodies):
            end = self.size
            write(body)
            head = bytearray(variable(self.size - end))
            if label:
                write_operands([versions.label_field(op, self._llvm)], Step(op).case(label), head, self._number_of, {})
            self.prepend(bytes(head))
        self.prepend(self.item(Step(op), {}))

    def node(self, op: Op, instruction: str, types: tuple[str, ...], slots: tuple[int, ...], flags: int) -> bytes:
        """As `item`, but quicker: many nodes differ only in their instruction, the two bytes after the opcode."""
        key = op, types, slots, flags
        if key not in self._nodes:
            self._nodes[key] = self.item(Step(op, symbol=instruction, types=types, slots=slots, flags=flags), {})
        piece = self._nodes[key]
        number = self._pools.number_of("instruction_pool", instruction)
        if number > 0xFFFF:
            raise self._error("the table cannot hold over 65,536 instructions")
        return piece[:1] + number.to_bytes(2, "little") + piece[3:]

    def item(self, step: Step, overflow: dict[int, int], wide: bool = False) -> bytes:
        """`wide` if its register or predicate has a number above 255. `overflow` gains what no byte can hold."""
        form = next((form for form in self._forms.get(step.op, ()) if self._holds(form, step, wide)), None)
        if form is None:
            what = " ".join([step.op.spelling, *filter(is_by_mode, step.types)])
            raise self._error(f"the tables of LLVM {self._llvm} cannot hold {what}")
        code = bytearray([self._pools.number_of("form_pool", form.key)])
        try:
            write_operands(form.fields, step, code, self._number_of, overflow)
        except (OverflowError, ValueError):
            cause = "over 255 operands, or a number over 65,535"
            raise self._error(f"{step.symbol or step.op.spelling} has {cause}") from None
        return bytes(code)

    def _holds(self, form: Form, step: Step, wide: bool) -> bool:
        if (form.wide and not wide) or form.is_by_mode != any(map(is_by_mode, step.types)):
            return False
        for attribute in _OPERANDS:
            fields = [operand for operand in form.fields if operand.attribute == attribute]
            value: Any = step[attribute]
            if not fields and value != form.implied[attribute]:
                return False
            if fields and is_list(fields[0]) and not fields[0].counted and len(value) != len(fields):
                return False
            if fields and fields[0].width == FIRST and self._number_of(fields[0].pool, value[0]):
                return False
        return True

    def _number_of(self, pool: str, symbol: Hashable) -> int:
        if not self._pools.can_number(pool, symbol):
            raise self._error(f"LLVM {self._llvm} has no number for the type {symbol}")
        return self._pools.number_of(pool, symbol)

    def _error(self, cause: str) -> IselError:
        return IselError(cause, Location(self._name))
