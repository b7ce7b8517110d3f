"""Gives numbers to the symbols of a table while its bytes are made."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from isel.table.model import POOLS


class Pools:
    """Symbols are numbered as they come, but for the types in `type_numbers`, whose number decides their width."""

    def __init__(self, type_numbers: Mapping[str, int]) -> None:
        self._numbers: dict[str, dict[Any, int]] = {pool: {} for pool in (*POOLS, "form_pool", "operand_lists")}
        self._numbers["cond_code_pool"] = self._numbers["name_pool"] = {"": 0}  # no register
        self._fixed_types = type_numbers
        self._reserved = set(type_numbers.values())
        self._next_type = 0

    def assign(self, pool: str, numbers: Iterable[tuple[Hashable, int]]) -> None:
        """Settle a pool's numbers beforehand."""
        self._numbers[pool] = dict(numbers)

    def can_number(self, pool: str, symbol: Hashable) -> bool:
        """False for a type that is not one of `type_numbers`, if there are any."""
        return pool != "type_pool" or not self._fixed_types or symbol in self._fixed_types

    def number_of(self, pool: str, symbol: Hashable) -> int:
        numbers = self._numbers[pool]
        if symbol not in numbers:
            numbers[symbol] = self._new_type(str(symbol)) if pool == "type_pool" else len(numbers)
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
        for pool in (*POOLS, "form_pool"):
            numbers = self._numbers[pool]
            symbols = [""] * (max(numbers.values(), default=-1) + 1)
            for symbol, number in numbers.items():
                symbols[number] = symbol
            sections[pool] = symbols
        return sections
