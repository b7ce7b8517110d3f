"""Gives numbers to the symbols of a table while its bytes are made."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from isel.table.model import POOLS


class Pools:
    """Symbols are numbered as they come, but for the types in `type_numbers`, whose number decides their width."""

    def __init__(self, type_numbers: Mapping[str, int]) -> None:
        self._numbers: dict[str, dict[str, int]] = {pool: {} for pool in (*POOLS, "form_pool")}
        self._numbers["name_pool"][""] = 0  # no register
        self._fixed_types = type_numbers
        self._reserved = set(type_numbers.values())
        self._next_type = 0

    def number_of(self, pool: str, symbol: str) -> int:
        numbers = self._numbers[pool]
        if symbol not in numbers:
            numbers[symbol] = self._new_type(symbol) if pool == "type_pool" else len(numbers)
        return numbers[symbol]

    def _new_type(self, name: str) -> int:
        if name in self._fixed_types:
            return self._fixed_types[name]
        while self._next_type in self._reserved:
            self._next_type += 1
        self._next_type += 1
        return self._next_type - 1

    def sections(self) -> dict[str, Any]:
        sections = {}
        for pool, numbers in self._numbers.items():
            symbols = [""] * (max(numbers.values(), default=-1) + 1)
            for symbol, number in numbers.items():
                symbols[number] = symbol
            sections[pool] = symbols
        return sections
