"""PTX declarations of the variables of an IR module, with their initializers."""

from __future__ import annotations

from collections.abc import Iterator

from isel.ir.layout import NaturalLayout
from isel.ir.module import IrModule, IrVariable
from isel.ir.syntax import Address, Constant, IrType
from isel.support.diagnostics import IselError
from isel.support.valuetypes import sign_extend, zero_extend
from isel.targets.nvptx.annotations import annotations_in
from isel.targets.nvptx.ptx.spelling import float_text, identifier, linkage_text, scalar_type
from isel.targets.nvptx.subtarget import CONSTANT, GENERIC, GLOBAL, SPACE_NAMES, NvptxSubtarget

MAX_INITIALIZER_SIZE = 64 << 20

_IMAGE_KINDS = {"texture": "texref", "surface": "surfref", "sampler": "samplerref"}


class Variables:
    def __init__(self, layout: NaturalLayout, subtarget: NvptxSubtarget) -> None:
        self._subtarget = subtarget
        self._layout = layout
        self._module = layout.module

    def declaration(self, variable: IrVariable) -> str:
        name = identifier(variable.name, variable.linkage)
        space = variable.address_space or GLOBAL
        is_common = (
            variable.linkage == "common"
            and space == GLOBAL
            and self._subtarget.llvm >= 19
            and self._subtarget.ptx >= 50
        )
        linkage = ".common " if is_common else linkage_text(variable.linkage, variable.is_definition)
        opening = f"{linkage}.{SPACE_NAMES.get(space, 'global')}"
        for key, kind in _IMAGE_KINDS.items():
            if key in annotations_in(self._module, variable.name):
                return f"{opening} .{kind} {name};"
        if "managed" in annotations_in(self._module, variable.name):
            opening += " .attribute(.managed)"
        extent = self._layout.extent(variable.type)
        opening += f" .align {variable.alignment or self._layout.preferred_alignment(variable.type)}"
        value = variable.initializer if space in (GLOBAL, CONSTANT) else None
        bits = self._layout.scalar_bits(variable.type)
        if 0 < bits <= 64:
            type = scalar_type(variable.type.kind, extent.size)
            if isinstance(value, Address):
                return f"{opening} .{type} {name} = {self._address(value)};"
            if not value or not isinstance(value, int):
                return f"{opening} .{type} {name};"
            text = sign_extend(value, max(bits, 2)) if type[0] == "u" else float_text(type, value)
            return f"{opening} .{type} {name} = {text};"
        if not value:
            return f"{opening} .b8 {name}[{extent.size or ('' if not variable.is_definition else 1)}];"
        type, items = self._items(variable, value, extent.size)
        length = extent.size // (int(type[1:]) // 8)
        return f"{opening} .{type} {name}[{length}] = {{{', '.join(items or ['0'])}}};"

    def _items(self, variable: IrVariable, value: Constant, size: int) -> tuple[str, list[str]]:
        """The initializer as bytes, or words if it holds addresses, and the type of each. PTX adds zeros."""
        _check_size(self._module, variable, size)
        data = bytearray(size)
        addresses: dict[int, tuple[str, int]] = {}  # by offset, with the width
        for of, offset, scalar in self._scalars(variable.type, value):
            room = self._layout.extent(of).size
            if isinstance(scalar, Address):
                addresses[offset] = self._address(scalar), room
            elif isinstance(scalar, bytes):
                data[offset : offset + len(scalar)] = scalar
            else:
                bits = zero_extend(scalar, self._layout.scalar_bits(of))
                data[offset : offset + room] = bits.to_bytes(room, "little")
        if not addresses:
            return "b8", list(map(str, data.rstrip(b"\0") if self._subtarget.llvm > 14 else data))
        width = max(1, *(room for _, room in addresses.values()))
        if size % width or any(offset % width or room != width for offset, (_, room) in addresses.items()):
            return "u8", self._masked_bytes(variable, data, addresses)
        words = {at: str(int.from_bytes(data[at : at + width], "little")) for at in range(0, size, width)}
        return f"u{8 * width}", [addresses[at][0] if at in addresses else word for at, word in words.items()]

    def _masked_bytes(self, variable: IrVariable, data: bytearray, addresses: dict[int, tuple[str, int]]) -> list[str]:
        """In a packed struct, each byte of an address is picked by a mask: 0xFF00(name)."""
        if self._subtarget.ptx < 71:
            problem = "holds addresses that are not aligned words of one size, which needs PTX 7.1"
            raise self._module.error(f"the initializer of @{variable.name} {problem}", variable.name)
        items = list(map(str, data))
        for offset, (text, room) in addresses.items():
            items[offset : offset + room] = (f"0x{0xFF << 8 * byte:X}({text})" for byte in range(room))
        return items

    def _scalars(self, of: IrType, value: Constant) -> Iterator[tuple[IrType, int, int | bytes | Address]]:
        """The parts that are not zero, with their types and offsets."""
        todo = [(of, 0, value)]
        while todo:
            of, offset, value = todo.pop()
            lane_bits = self._layout.lane_bits(of)
            if isinstance(value, list) and lane_bits % 8:  # lanes of less than a byte are packed
                lanes = (zero_extend(lane, lane_bits) if isinstance(lane, int) else 0 for lane in value)
                packed = sum(lane << index * lane_bits for index, lane in enumerate(lanes))
                yield of, offset, packed.to_bytes((len(value) * lane_bits + 7) // 8, "little")
            elif isinstance(value, list):
                for index, member in enumerate(value):
                    member_type, distance = self._layout.member(of, index)
                    todo.append((member_type, offset + distance, member))
            elif isinstance(value, Address) and not value.symbol:
                yield of, offset, self._offset(value)
            elif value:
                yield of, offset, value

    def symbols_in(self, variable: IrVariable) -> list[str]:
        """The globals whose addresses the initializer holds."""
        parts = self._scalars(variable.type, variable.initializer)
        return [scalar.symbol for _, _, scalar in parts if isinstance(scalar, Address)]

    def _address(self, address: Address) -> str:
        offset = self._offset(address)
        if not address.symbol:
            return str(offset)
        variable = self._module.variable(address.symbol)
        target = variable or self._module.function(address.symbol)
        text = identifier(address.symbol, target.linkage if target else "external")
        if address.address_space == GENERIC and variable is not None and variable.kind != "alias":
            text = f"generic({text})"
        return f"{text}+{offset}" if offset else text  # ptxas takes +-8, but not -8

    def _offset(self, address: Address) -> int:
        return sum(self._layout.offset(of, indices) for of, indices in address.steps)


def check_initializers(module: IrModule) -> None:
    """Before LLVM is run, which would build each initializer in memory. What isel cannot read is left to LLVM."""
    layout = NaturalLayout(module, lambda _: 64)
    for name in module.variable_names:
        try:
            variable = module.variable(name)
            size = layout.extent(variable.type).size if variable and variable.has_data else 0
        except IselError:
            continue
        if variable:
            _check_size(module, variable, size)


def _check_size(module: IrModule, variable: IrVariable, size: int) -> None:
    if size > MAX_INITIALIZER_SIZE:
        limit = f"the initializer of @{variable.name} is over the limit of {MAX_INITIALIZER_SIZE >> 20} MB"
        raise module.error(limit, variable.name)
