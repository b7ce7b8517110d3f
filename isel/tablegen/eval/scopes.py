"""What names mean at a point of the text."""

from __future__ import annotations

from isel.support.diagnostics import did_you_mean
from isel.tablegen.eval.casts import Cast
from isel.tablegen.eval.drafts import ClassTemplate, Draft, Multiclass
from isel.tablegen.eval.world import World
from isel.tablegen.types import Type
from isel.tablegen.values import COMPLETION, FIELD, OPEN, Fault, UnknownName, Value

UNKNOWN: Value = object()
# Before LLVM 17, a name of a higher rank hid one of a lower rank, whichever was the inner one.
LOOP_RANK, DEFVAR_RANK, ARGUMENT_RANK = range(3)
_BOOLEANS = {"true": 1, "false": 0}


class Scopes:
    """A name is looked for in `inner`, the current record's fields, the open blocks, then the defs and globals."""

    def __init__(self, world: World) -> None:
        self.classes: dict[str, ClassTemplate] = {}
        self.multiclasses: dict[str, Multiclass] = {}
        self.type_aliases: dict[str, Type] = {}
        self.globals: dict[str, Value] = {}
        self.draft: Draft | None = None  # the record whose text is being read
        self.inner: dict[str, Value] = {}  # its defvars, and the variables of operators
        self._world = world
        self._locals: dict[str, Value] = {}
        self._ranks: dict[str, int] = {}
        self._blocks: list[dict[str, tuple[Value, int]]] = []  # for each, what its names have hidden

    @property
    def in_block(self) -> bool:
        return bool(self._blocks)

    def open_block(self) -> None:
        self._blocks.append({})

    def close_block(self) -> None:
        for name, (value, rank) in self._blocks.pop().items():
            if value is UNKNOWN:
                del self._locals[name], self._ranks[name]
            else:
                self._locals[name], self._ranks[name] = value, rank

    def close_record(self) -> None:
        self.draft = None
        self.inner.clear()

    def define_local(self, name: str, value: Value, rank: int) -> None:
        if name in self._blocks[-1]:
            raise Fault(f"'{name}' is defined already in this scope")
        self._blocks[-1][name] = self._locals.get(name, UNKNOWN), self._ranks.get(name, 0)
        if self._may_hide(name, rank):
            self._locals[name], self._ranks[name] = value, rank

    def define_in_record(self, name: str, value: Value) -> None:
        assert self.draft
        if name in self.inner or name in self.draft.shape.index:
            raise Fault(f"'{name}' is defined already in this record")
        if self._may_hide(name, DEFVAR_RANK):
            self.inner[name] = value

    def _may_hide(self, name: str, rank: int) -> bool:
        return bool(self._world.dialect.innermost_name_wins) or rank >= self._ranks.get(name, 0)

    def require_new_global(self, name: str) -> None:
        if name in self.globals or name in self._world.defs:
            raise Fault(f"there is a def or a global variable '{name}' already")

    def local(self, name: str) -> Value:
        """The value of a name that is neither a def nor a global, or `UNKNOWN`."""
        if name in self.inner:
            return self.inner[name]
        draft = self.draft
        if draft is not None and name in draft.shape.index:
            return self._world.variable(name, draft.shape.types[draft.shape.index[name]], FIELD)
        return self._locals.get(name, UNKNOWN)

    def value(self, name: str, position: int) -> Value:
        value = self.local(name)
        if value is UNKNOWN:
            value = self._world.defs.get(name) or self.globals.get(name, UNKNOWN)
        if value is not UNKNOWN:
            return value
        if name in _BOOLEANS:
            return _BOOLEANS[name]
        if self.draft is not None and self.draft.name == name:
            return Cast([name], self.draft.shape.type, OPEN | COMPLETION)
        if name in self.classes:
            raise Fault(f"'{name}' is a class, not a value; write {name}<> for an instance of it", position)
        known = [*self.inner, *(self.draft.shape.index if self.draft else ()), *self._locals, *self.globals]
        raise UnknownName(f"'{name}' is not defined{did_you_mean(name, [*known, *self._world.defs])}", position)

    def word(self, name: str) -> Value:
        """In a record's name or after `#`, an identifier that is not a local stands for itself."""
        value = self.local(name)
        if value is not UNKNOWN:
            return value
        return _BOOLEANS.get(name, name) if self._world.dialect.reserves_true_and_false else name

    def class_named(self, name: str, position: int) -> ClassTemplate:
        if name in self.classes:
            return self.classes[name]
        if name in self.multiclasses:
            raise Fault(f"'{name}' is a multiclass, not a class; instantiate it with defm", position)
        raise UnknownName(f"there is no class '{name}'{did_you_mean(name, self.classes)}", position)

    def multiclass_named(self, name: str, position: int) -> Multiclass:
        if name in self.multiclasses:
            return self.multiclasses[name]
        if name in self.classes:
            raise Fault(f"'{name}' is a class, not a multiclass; instantiate it with def", position)
        raise Fault(f"there is no multiclass '{name}'{did_you_mean(name, self.multiclasses)}", position)
