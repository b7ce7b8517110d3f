"""`Meanings`: what a target's instructions and nodes compute. Bundled targets and `--meanings` use the same API:

    from isel import Meanings

    meanings = Meanings()

    @meanings.instruction("MADD")
    def multiply_add(op, a, b, c):
        return a * b + c

Every meaning gets an `Operation` first, and then its operands as Z3 terms.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final, TypeAlias, TypeVar

Term: TypeAlias = Any  # an expression of Z3, which has no type annotations
Meaning: TypeAlias = Callable[..., Term]
_Meaning = TypeVar("_Meaning", bound=Meaning)

INSTRUCTION: Final = "instruction"
NODE: Final = "node"
REGISTER: Final = "register"
COMPLEX_PATTERN: Final = "complex pattern"
FUNCTION: Final = "C++ function"
CONVENTION: Final = "convention"  # what holds for a whole target: the names below

ANY_INSTRUCTION: Final = "*"
TRUE: Final = "true"  # (op) -> the value of a true comparison
FLUSHES: Final = "flushes"  # (op, type) -> whether float operations may take denormals for zero
POINTER_BITS: Final = "pointer bits"  # (op) -> the width of iPTR


class Meanings:
    """The meanings of one target. Each method that takes names is a decorator."""

    def __init__(self, *bases: Meanings, true: int | None = None) -> None:
        """Later `bases` take precedence. `true` is 1 or -1: what a comparison wider than `i1` gives when it holds."""
        if true not in (None, 1, -1):
            raise ValueError("true must be 1 or -1")
        self._known: dict[tuple[str, str], Meaning] = {}
        for base in bases:
            self._known |= base.known
        if true is not None:
            self.convention(TRUE)(lambda op: true)

    @property
    def known(self) -> Mapping[tuple[str, str], Meaning]:
        """By kind and name."""
        return self._known

    def instruction(self, *names: str) -> Callable[[_Meaning], _Meaning]:
        """By the record's name. `*` stands for every instruction that has no meaning of its own."""
        return self._define(INSTRUCTION, names)

    def node(self, *names: str) -> Callable[[_Meaning], _Meaning]:
        """By the opcode (`ToyISD::AVG`), or an intrinsic's name in IR."""
        return self._define(NODE, names)

    def register(self, *names: str) -> Callable[[_Meaning], _Meaning]:
        """The value of a register that is hard-wired."""
        return self._define(REGISTER, names)

    def complex_pattern(self, *names: str) -> Callable[[_Meaning], _Meaning]:
        """By the C++ function: `(op, *template arguments, matched, *operands)` gives what holds when it matches."""
        return self._define(COMPLEX_PATTERN, names)

    def function(self, *names: str) -> Callable[[_Meaning], _Meaning]:
        """A C++ function or member that predicates and transforms use."""
        return self._define(FUNCTION, names)

    def convention(self, name: str) -> Callable[[_Meaning], _Meaning]:
        return self._define(CONVENTION, (name,))

    def _define(self, kind: str, names: tuple[str, ...]) -> Callable[[_Meaning], _Meaning]:
        if not names or not all(isinstance(name, str) for name in names):
            raise TypeError(f"give the name of the {kind}, as a string")

        def define(meaning: _Meaning) -> _Meaning:
            self._known.update({(kind, name): meaning for name in names})
            return meaning

        return define


def is_bundled(meaning: Meaning) -> bool:
    return str(getattr(getattr(meaning, "func", meaning), "__module__", "")).startswith("isel.")
