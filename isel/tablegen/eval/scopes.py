"""What names mean at a point of the text."""

from __future__ import annotations

from isel.support.diagnostics import did_you_mean
from isel.tablegen.errors import TableGenError, UnknownNameError, VocabularyError
from isel.tablegen.eval.casts import Cast
from isel.tablegen.eval.context import Context
from isel.tablegen.eval.limits import MAX_BITS_WIDTH
from isel.tablegen.eval.prototypes import Prototype
from isel.tablegen.eval.resolvers import FIELD, FINAL_PASS, UNRESOLVED, Resolver, Variable, bind
from isel.tablegen.eval.templates import ClassTemplate, Multiclass
from isel.tablegen.syntax import tree
from isel.tablegen.syntax.lexer import integer_value
from isel.tablegen.types import BIT, CODE, DAG, INT, STRING, Type, bits_type
from isel.tablegen.values import Value

UNKNOWN: Value = object()
# Before LLVM 17, a name of a higher rank hid one of a lower rank, whichever was the inner one.
LOOP_RANK, DEFVAR_RANK, ARGUMENT_RANK = range(3)
_SIMPLE_TYPES = {"bit": BIT, "int": INT, "string": STRING, "dag": DAG, "code": STRING}
_BOOLEANS = {"true": 1, "false": 0}


class Scopes:
    """A name is looked for in `inner`, the current record's fields, the open blocks, then the defs and globals."""

    def __init__(self, context: Context) -> None:
        self.classes: dict[str, ClassTemplate] = context.classes
        self.multiclasses: dict[str, Multiclass] = context.multiclasses
        self.type_aliases: dict[str, Type] = context.type_aliases
        self.globals = context.globals
        self.prototype: Prototype | None = None  # the record whose text is being read
        self.inner: dict[str, Value] = {}  # its defvars, and the variables of operators
        self._context = context
        self._in_record, self._outside = bind(context, {}, 0, True), bind(context, {}, 0, False)
        self._variables: dict[tuple[str, Type, int], Variable] = {}
        self._locals: dict[str, Value] = {}
        self._ranks: dict[str, int] = {}
        self._blocks: list[dict[str, tuple[Value, int]]] = []  # for each, what its names have hidden

    def variable(self, name: str, variable_type: Type, needs: int) -> Variable:
        """Equal variables are one object, so that a resolver works out each `x.field` once."""
        key = name, variable_type, needs
        variable = self._variables.get(key)
        if variable is None:
            variable = self._variables[key] = Variable(name, variable_type, needs)
            self._context.needs_of_name[name] = self._context.needs_of_name.get(name, 0) | needs
        return variable

    @property
    def resolver(self) -> Resolver:
        """One that substitutes nothing, for folding the operators that stand here."""
        return self._in_record if self.prototype or self.inner else self._outside

    def open_block(self) -> None:
        self._blocks.append({})

    def close_block(self) -> None:
        for name, (value, rank) in self._blocks.pop().items():
            if value is UNKNOWN:
                del self._locals[name], self._ranks[name]
            else:
                self._locals[name], self._ranks[name] = value, rank

    def close_record(self) -> None:
        self.prototype = None
        self.inner.clear()

    def define_local(self, name: str, value: Value, rank: int) -> None:
        if name in self._blocks[-1]:
            raise TableGenError(f"'{name}' is defined already in this scope")
        self._blocks[-1][name] = self._locals.get(name, UNKNOWN), self._ranks.get(name, 0)
        if self._may_hide(name, rank):
            self._locals[name], self._ranks[name] = value, rank

    def define_variable(self, node: tree.Defvar, value: Value) -> None:
        try:
            if self.prototype is not None:
                self._define_in_record(node.name, value, self.prototype)
            elif self._blocks:
                self.define_local(node.name, value, DEFVAR_RANK)
            else:
                self.require_new_global(node.name)
                self.globals[node.name] = value
        except TableGenError as error:
            raise error.at(node.position) from None

    def _define_in_record(self, name: str, value: Value, prototype: Prototype) -> None:
        if name in self.inner or name in prototype.schema.index:
            raise TableGenError(f"'{name}' is defined already in this record")
        if self._may_hide(name, DEFVAR_RANK):
            self.inner[name] = value

    def _may_hide(self, name: str, rank: int) -> bool:
        return bool(self._context.dialect.innermost_name_wins) or rank >= self._ranks.get(name, 0)

    def require_new_global(self, name: str) -> None:
        if name in self.globals or name in self._context.defs:
            raise TableGenError(f"there is a def or a global variable '{name}' already")

    def local(self, name: str) -> Value:
        """The value of a name that is neither a def nor a global, or `UNKNOWN`."""
        if name in self.inner:
            return self.inner[name]
        prototype = self.prototype
        if prototype is not None and name in prototype.schema.index:
            return self.variable(name, prototype.schema.types[prototype.schema.index[name]], FIELD)
        return self._locals.get(name, UNKNOWN)

    def value(self, node: tree.Name) -> Value:
        name = node.text
        value = self.local(name)
        if value is UNKNOWN:
            value = self._context.defs.get(name) or self.globals.get(name, UNKNOWN)
        if value is not UNKNOWN:
            return value
        if name in _BOOLEANS:
            return _BOOLEANS[name]
        if self.prototype is not None and self.prototype.name == name:
            return Cast([name], self.prototype.schema.type, UNRESOLVED | FINAL_PASS)
        if name in self.classes:
            raise TableGenError(
                f"'{name}' is a class, not a value; write {name}<> for an instance of it", node.position
            )
        known = [*self.inner, *(self.prototype.schema.index if self.prototype else ()), *self._locals, *self.globals]
        raise UnknownNameError(
            f"'{name}' is not defined{did_you_mean(name, [*known, *self._context.defs])}", node.position
        )

    def word(self, name: str) -> Value:
        """In a record's name or after `#`, an identifier that is not a local stands for itself."""
        value = self.local(name)
        if value is not UNKNOWN:
            return value
        return _BOOLEANS.get(name, name) if self._context.dialect.reserves_true_and_false else name

    def type_named(self, node: tree.TypeName) -> Type:
        if isinstance(node, tree.ListTypeName):
            return self.type_named(node.element).list_of()
        if isinstance(node, tree.BitsTypeName):
            return bits_type(_width(node.width))
        if node.text == "code" and not self._context.dialect.code_is_string:
            return CODE
        known = _SIMPLE_TYPES.get(node.text) or self.type_aliases.get(node.text)
        return known or self.class_named(node.text, node.position).info.type

    def class_named(self, name: str, position: int) -> ClassTemplate:
        if name in self.classes:
            return self.classes[name]
        if name in self.multiclasses:
            raise TableGenError(f"'{name}' is a multiclass, not a class; instantiate it with defm", position)
        raise UnknownNameError(f"there is no class '{name}'{did_you_mean(name, self.classes)}", position)

    def multiclass_named(self, name: str, position: int) -> Multiclass:
        if name in self.multiclasses:
            return self.multiclasses[name]
        if name in self.classes:
            raise TableGenError(f"'{name}' is a class, not a multiclass; instantiate it with def", position)
        raise VocabularyError(f"there is no multiclass '{name}'{did_you_mean(name, self.multiclasses)}", position)


def _width(node: tree.Literal) -> int:
    try:
        width = integer_value(node.text)
    except TableGenError as error:
        raise error.at(node.position) from None
    if node.text.startswith("0b") or not 0 <= width <= MAX_BITS_WIDTH:
        raise TableGenError(f"the width of bits must be a number from 0 to {MAX_BITS_WIDTH:,}", node.position)
    return width
