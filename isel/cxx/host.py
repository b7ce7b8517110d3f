"""What the evaluator asks of the program that it runs in."""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Sequence
from typing import Any

from isel.cxx.kinds import Kind
from isel.cxx.values import CxxValue, Unknown


class Host:
    """This class itself models nothing. A method that has no answer returns NotImplemented, or None for a function."""

    supplied_names: Container[str] = ()  # the last names that `supplied` may answer
    observe: Callable[[str, CxxValue, Sequence[CxxValue], CxxValue], None] | None = None  # what a `.td`'s code asks

    def supplied(self, name: str, receiver: CxxValue, arguments: Sequence[CxxValue]) -> Any:
        """The value that the user gives to a function, variable or member, whatever the C++ says."""
        return NotImplemented

    # Models. They come after the target's own definitions, and before LLVM's generic ones.

    def constant(self, name: str) -> Any:
        return NotImplemented

    def function(self, name: str) -> Callable[..., Any] | None:
        return None

    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None:
        return None

    def method(self, class_name: str, name: str) -> Callable[..., Any] | None:
        """Of a class that the target's classes derive from. A constructor is named like its class."""
        return None

    def is_modelled(self, class_name: str) -> bool:
        """Whether the fields and constructors of a base class are the host's business, and not read from its C++."""
        return False

    def generated_base(self, class_name: str) -> str:
        """The base of a class that TableGen would write."""
        return ""

    def runs_constructor_body(self, classes: Sequence[str]) -> bool:
        """Otherwise the initializers are run and little else, and the fields that are `set_later` are unknown."""
        return True

    def set_later(self, classes: Sequence[str], methods_run: frozenset[str]) -> Container[str]:
        return ()

    # What has neither a model nor a definition.

    def missing_constant(self, name: str, meanings: Sequence[str]) -> CxxValue:
        """`meanings` are the full names that it could have."""
        return Unknown(f"the C++ variable {name} is not known", name)

    def missing_function(self, name: str, receiver: CxxValue, arguments: Sequence[CxxValue]) -> CxxValue:
        return Unknown(f"the C++ function {name}() is not known", name)

    # Effects outside the variables.

    def gives_effects(self, value: CxxValue, is_const: bool) -> bool:
        """Whether code that is given this value can cause them."""
        return False

    def takes_effects(self, value: CxxValue) -> bool:
        """Whether they can change this value."""
        return False

    def mark(self) -> Any:
        return None

    def roll_back(self, mark: Any) -> None:
        pass

    def changes(self, mark: Any) -> Hashable:
        """Equal for equal effects since the mark, and None if there were none."""
        return None
