"""Items with what the optimiser needs to know about them. A step is made once, and shared by all patterns."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from isel.compiler.matcher import tree
from isel.compiler.matcher.tree import Item
from isel.compiler.target.symbols import Operator
from isel.compiler.versions import Dialect
from isel.support.valuetypes import CHAIN, POINTER, shape

_HAS_CHILD_FORM = {"Record": range(8), "CheckType": range(8), "CheckSame": range(4), "CheckInteger": range(5)}
_HAS_CHILD_FORM["CheckCondCode"] = range(2, 3)

# Fields that play no part in whether two steps can be shared. LLVM ignores a type check's result number too.
_IGNORED = {"note", "new_slot", "first_result", "result"}


class Step:
    """Steps that do the same have the same `key`. Two of one `family` with different keys cannot both succeed."""

    __slots__ = ("family", "is_check", "is_passable", "item", "key", "kind", "on_child", "operator")

    def __init__(self, item: Any, kind: str, key: object, family: object = None) -> None:
        self.item = item
        self.kind = kind  # tells the child forms from the plain ones
        self.key = key
        self.family = family
        self.is_check = kind.startswith("Check") and kind != "CheckComplexPat"
        self.is_passable = self.is_check or kind in ("Record", "RecordChild")  # a later check may move before it
        self.operator: Operator | None = None
        self.on_child: dict[int, Step | None] = {}


class Steps(dict[tuple[Any, ...], Step]):
    """`steps[tree.CheckType, "i32"]` is the step of the item with those fields."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._tokens: dict[Hashable, object] = {}
        self._opcodes: dict[Operator, Step] = {}

    def __missing__(self, recipe: tuple[Callable[..., Item], ...]) -> Step:
        step = self[recipe] = self.make(recipe[0](*recipe[1:]))
        return step

    def make(self, item: Item) -> Step:
        kind = item.kind + "Child" * (item.kind in _HAS_CHILD_FORM and getattr(item, "child") is not None)  # noqa: B009
        family = self._family(item)
        return Step(item, kind, self._token(_identity(item)), family and self._token(family))

    def _token(self, value: Hashable) -> object:
        return self._tokens.setdefault(value, value)

    def _family(self, item: Item) -> Hashable:
        match item:
            case tree.CheckOpcode() | tree.CheckValueType():
                return item.kind
            case tree.CheckType() if item.type == POINTER:
                return None
            case tree.CheckCondCode() if not self._dialect.condition_codes_contradict:
                return None
            case tree.CheckType() | tree.CheckInteger() | tree.CheckCondCode():
                return item.kind, item.child
            case tree.CheckImmAllOnesV() | tree.CheckImmAllZerosV():
                return "splat"
        return None

    def opcode(self, operator: Operator) -> Step:
        step = self._opcodes.get(operator)
        if step is None:
            step = self._opcodes[operator] = self.make(tree.CheckOpcode(operator.opcode))
            step.operator = operator
        return step

    def child_form(self, step: Step, child: int) -> Step | None:
        """The step that does the same to a child without moving there."""
        if child not in step.on_child:
            fits = child in _HAS_CHILD_FORM.get(step.kind, ()) and not getattr(step.item, "result", 0)
            step.on_child[child] = self.make(step.item._replace(child=child)) if fits else None
        return step.on_child[child]


def _identity(item: Any) -> Hashable:
    if isinstance(item, tree.Record):
        return item.kind, item.child
    if isinstance(item, tree.CheckPredicate):
        return item.kind, item.predicate.name
    if isinstance(item, tree.EmitNode):
        return (*item[:-3], item.pattern is None)
    return tuple([value for field, value in zip(item._fields, item, strict=True) if field not in _IGNORED])


def contradict(first: Step, second: Step) -> bool:
    """Whether no node can pass both."""
    if first.family is not None and first.family is second.family:
        return first.key is not second.key
    if first.kind == second.kind:
        is_type_check = first.kind in ("CheckType", "CheckTypeChild")
        return is_type_check and first.item.child == second.item.child and _conflict(first.item.type, second.item.type)
    operator, check = (first.operator, second) if first.operator else (second.operator, first)
    if operator is None or check.kind != "CheckType":
        return False
    if check.item.result >= operator.result_count:
        return True
    return operator.fixed_type not in ("", CHAIN) and _conflict(operator.fixed_type, check.item.type)


def _conflict(first: str, second: str) -> bool:
    if first != second and POINTER in (first, second):
        other = shape(second if first == POINTER else first)
        return not other.is_integer or other.is_vector
    return first != second
