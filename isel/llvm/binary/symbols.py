"""Finds the arrays by the symbol table of an ELF or Mach-O file."""

from __future__ import annotations

import re
from bisect import bisect_right

import lief

from isel.llvm.binary import arrays
from isel.llvm.binary.arrays import Arrays, NotUnderstood, pointer_places

_OF_A_TARGET = (
    *(arrays.INSTRUCTION_NAMES, arrays.INSTRUCTION_OFFSETS, arrays.REGISTER_NAMES, arrays.REGISTERS, arrays.NODE_NAMES),
    *(arrays.FEATURES, arrays.PROCESSORS, arrays.PACKED_FEATURES, arrays.PACKED_PROCESSORS),
)
_MANGLED = re.compile(
    rf"_?_Z(?:N4llvmL?\d+(\w+?)({'|'.join(_OF_A_TARGET)})E"
    rf"|ZN(?:4llvm|12_GLOBAL__N_1)\d+(\w+?)DAGToDAGISel10SelectCode\w+?\d({arrays.MATCHER}|{arrays.OPERAND_LISTS})"
    rf"|L\d+()({arrays.INTRINSIC_NAMES}|{arrays.SIGNATURES}|{arrays.LONG_SIGNATURES}))"
)


def arrays_by_symbol(path: str) -> Arrays:
    lief.logging.disable()
    lief.disable_leak_warning()  # the command skips collection at exit, which its bindings would report
    if lief.is_elf(path):
        config = lief.ELF.ParserConfig()
        config.parse_symbol_versions = config.parse_notes = config.parse_overlay = False
        if elf := lief.ELF.parse(path, config):
            return _in_elf(elf)
    elif lief.is_macho(path):
        file = lief.MachO.parse(path, lief.MachO.ParserConfig.quick)  # it owns its images, and must outlive them
        if file and (image := file.at(0)):
            return _in_mach_o(image)
    raise NotUnderstood("it is neither an ELF nor a Mach-O file")


def _key(symbol: str | bytes) -> str:
    found = _MANGLED.fullmatch(symbol) if isinstance(symbol, str) else None
    return ".".join(filter(None, found.groups())) if found else ""


def _in_elf(elf: lief.ELF.Binary) -> Arrays:
    spans, offsets = {}, dict[int, int]()
    for symbol in elf.symtab_symbols:
        if (key := _key(symbol.name)) and symbol.size and (section := symbol.section):
            start = section.file_offset + symbol.value - section.virtual_address
            spans[key] = start, symbol.size
            offsets |= {symbol.value + place: start + place for place in pointer_places(key, symbol.size)}
    # The loader fills in each pointer, from the addend of a relocation.
    relocations = (relocation for relocation in elf.dynamic_relocations if relocation.address in offsets)
    return Arrays(spans, {offsets[it.address]: _offset(elf, it.addend) for it in relocations} if offsets else {})


def _in_mach_o(image: lief.MachO.Binary) -> Arrays:
    """Its symbols have no sizes, so an array reaches to the next one."""
    symbols = [(symbol.value, symbol.name) for symbol in image.symbols if symbol.numberof_sections]
    ends = sorted([*(address for address, _ in symbols), *(it.virtual_address + it.size for it in image.sections)])
    spans, pointers = {}, {}
    for address, name in symbols:
        if key := _key(name):
            start, size = spans[key] = _offset(image, address), ends[bisect_right(ends, address)] - address
            for place in pointer_places(key, size):
                pointer = int.from_bytes(image.get_content_from_virtual_address(address + place, 8), "little")
                pointers[start + place] = _offset(image, pointer)
    return Arrays(spans, pointers)


def _offset(image: lief.ELF.Binary | lief.MachO.Binary, address: int) -> int:
    offset = image.virtual_address_to_offset(address)
    if not isinstance(offset, int):
        raise NotUnderstood(f"nothing is at its address {address:#x}")
    return offset
