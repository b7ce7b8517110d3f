"""Evaluates expressions. Each gives a value or, where C++ has an lvalue, a place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from isel.cxx.arithmetic import binary, in_common_type, unary
from isel.cxx.kinds import AUTO, Braces, Kind, NumberKind, PointerKind, ScalarKind, arithmetic_kind, kind_like
from isel.cxx.library.containers import Tie, Vector, VectorKind
from isel.cxx.modelled import invoke
from isel.cxx.places import Cell, ElementPlace, FieldPlace, Indexed, Operand, Place, Pointer, value_of
from isel.cxx.run.frames import Callee, Frame, Function
from isel.cxx.text import syntax
from isel.cxx.text.syntax import Expression
from isel.cxx.values import (
    U64,
    AbortError,
    CxxValue,
    Object,
    StuckError,
    Unknown,
    UnknownError,
    Unnumbered,
    elements,
    integer,
    truth,
)

_Result = TypeVar("_Result")
_NULL = "the C++ uses a null pointer"


def operand(node: Expression, frame: Frame) -> Operand:
    return _EVALUATORS[type(node)](node, frame)


def evaluate(node: Expression, frame: Frame) -> CxxValue:
    result = _EVALUATORS[type(node)](node, frame)
    return result.get() if isinstance(result, Place) else result


def guarded(action: Callable[..., _Result], *arguments: Any) -> _Result | Unknown:
    """The result, or the unknown that the action raises."""
    try:
        return action(*arguments)
    except StuckError:
        raise
    except UnknownError as fault:
        return fault.unknown


# Types and declarations


def kind_of(node: syntax.Type, frame: Frame) -> Kind:
    kind: Kind | None = frame.variables.get(node.name)
    if node.pointers:
        kind = _pointer_kind(kind.name if isinstance(kind, Kind) else node.name)
    elif node.definition is not None:
        kind = frame.scope.local_class(node.definition, frame)
    elif not isinstance(kind, Kind):
        kind = frame.scope.kind(node.name, template_arguments(node.template, frame)) or Kind(node.name)
    for size in reversed(node.dimensions):
        kind = VectorKind("array", kind, None if size is None else integer(evaluate(size, frame)))
    return kind


_POINTER_KINDS: dict[str, PointerKind] = {}


def _pointer_kind(name: str) -> PointerKind:
    return _POINTER_KINDS.get(name) or _POINTER_KINDS.setdefault(name, PointerKind(name.rpartition("::")[2]))


def template_arguments(nodes: Sequence[Expression], frame: Frame) -> Sequence[CxxValue]:
    return [evaluate(node, frame) for node in nodes] if nodes else ()


def _type(node: syntax.Type, frame: Frame) -> Operand:
    """A type where an expression may stand too. The grammar takes every plain name there for a type."""
    if node == syntax.Type(node.name) and not arithmetic_kind(node.name):
        if node.name in frame.variables:
            return frame.variables[node.name]  # type: ignore[no-any-return]
        if frame.scope.kind(node.name, ()) is None:
            host = frame.machine.host
            observe, host.observe = host.observe, None  # it is most likely a class, and no query
            try:
                value = _name(syntax.Name(node.name), frame)
            finally:
                host.observe = observe
            if not isinstance(value_of(value), Unknown):
                return value
    return guarded(kind_of, node, frame)


def bound(node: syntax.Type, kind: Kind, given: Operand, frame: Frame) -> Place:
    """The variable or parameter of a type that is initialized with an operand."""
    value = given.get() if isinstance(given, Place) else given
    if isinstance(given, Place):
        if node.is_reference and not node.is_const:
            return given
        if isinstance(value, Vector) and (node.pointers or node.dimensions):
            return Cell(frame.machine.store, Pointer.into(given), kind if node.pointers else AUTO)
    converted = guarded(kind.convert, value)
    if node.is_reference and converted is value and isinstance(given, Place):
        return given
    is_const = node.is_const and not node.pointers
    return Cell(frame.machine.store, converted, kind_like(converted) if kind is AUTO else kind, is_const)


def initialize(place: Place, kind: Kind, node: syntax.Variable, frame: Frame) -> None:
    """Give a variable or a field the value that its declaration or initializer says."""
    if node.arguments is not None and kind.takes_places:
        kind.initialize(place, [operand(argument, frame) for argument in node.arguments])  # type: ignore[attr-defined]
    elif node.arguments is not None:
        place.set(_constructed(kind, [operand(argument, frame) for argument in node.arguments]))
    elif node.value is not None:
        place.set(guarded(kind.convert, evaluate(node.value, frame)))
    else:
        place.set(guarded(kind.default, node.name))


def _constructed(kind: Kind, operands: Sequence[Operand]) -> CxxValue:
    made = guarded(kind.construct, operands if kind.takes_places else [value_of(it) for it in operands])
    if type(kind) is Kind and isinstance(made, Unknown):  # of a class that isel knows nothing about
        for given in operands:
            forget(given, made)
    return made


def declare(node: syntax.Variable, given: Operand, frame: Frame) -> Place:
    place = bound(node.type, kind_of(node.type, frame), given, frame)
    if node.bindings:
        whole = place.get()
        parts = [whole] * len(node.bindings) if isinstance(whole, Unknown) else elements(whole)
        for name, part in zip(node.bindings, parts, strict=False):
            is_shared = node.type.is_reference and not node.type.is_const
            copy = Cell(frame.machine.store, value_of(part), kind_like(part))
            frame.variables[name] = _ReadOnly(copy) if is_shared else copy
    frame.variables[node.name] = place
    return place


class _ReadOnly(Place):
    """A reference that is modelled by a copy, which is right until it is assigned to."""

    def __init__(self, copy: Place) -> None:
        self.get = copy.get  # type: ignore[method-assign]


def _variable(node: syntax.Variable, frame: Frame) -> Operand:
    is_constant = node.is_static and node.type.is_const and not frame.is_generic
    if is_constant and (known := frame.scope.cache.get(id(node))):
        frame.variables[node.name] = known[1]
        return known[1]  # type: ignore[no-any-return]
    first = node.arguments[0] if node.arguments and node.type.is_reference else node.value
    if first is not None:
        place = declare(node, operand(first, frame), frame)
    else:
        kind = kind_of(node.type, frame)
        place = frame.variables[node.name] = Cell(frame.machine.store, None, kind, node.type.is_const)
        initialize(place, kind, node, frame)
    if is_constant and isinstance(place, Cell) and node.value is not None:
        frame.scope.cache[id(node)] = node, place
    return place


# Names and members


def _name(node: syntax.Name, frame: Frame) -> Operand:
    name = node.name
    found: Operand = frame.variables.get(name)
    if found is not None:
        if node.template:
            raise StuckError(f"the grammar takes `{name} <` for the start of a template")
        return found
    this, host = frame.this, frame.machine.host
    owner = this.get() if this else None
    if name == "this" and this is not None:
        return owner if isinstance(owner, Object) and owner.is_handle else Pointer(this)
    if node.template and (model := host.function(name)) is not None:  # `numeric_limits<T>::digits`
        return invoke(name, model, None, template_arguments(node.template, frame), ())
    found = NotImplemented
    if name.rpartition("::")[2] in host.supplied_names:
        found = host.supplied(name, None, ())
    if found is NotImplemented and this is not None:
        found = owner if isinstance(owner, Unknown) else _field(this, owner, name)
    if found is NotImplemented:
        found = frame.scope.variable(name)
        if isinstance(found, Function) and node.template:
            return _Instantiation(found, template_arguments(node.template, frame))
    if host.observe and not frame.scope.file:
        host.observe(name, None, (), value_of(found))
    return frame.placed(found) if isinstance(found, Unknown) else found


class _Instantiation(Function):
    def __init__(self, function: Function, template: Sequence[CxxValue]) -> None:
        self._function = function
        self._template = template

    def call(self, this: Place | None, template: Sequence[CxxValue], operands: Sequence[Operand]) -> Operand:
        return self._function.call(this, self._template, operands)


def _field(place: Operand, owner: CxxValue, name: str) -> Any:
    value = guarded(owner.field, name) if isinstance(owner, Object) else NotImplemented
    if value is NotImplemented or isinstance(value, Place) or not isinstance(place, Place):
        return value
    return value if isinstance(owner, Object) and owner.is_handle else FieldPlace(place, name)


def _owner(node: syntax.Member, frame: Frame) -> Operand:
    owner = operand(node.owner, frame)
    if not node.is_arrow:
        return owner
    pointer = owner.get() if isinstance(owner, Place) else owner
    return guarded(pointer.arrow) if isinstance(pointer, Object) else pointer


def _member(node: syntax.Member, frame: Frame) -> Operand:
    place = _owner(node, frame)
    owner, host = value_of(place), frame.machine.host
    found: Operand = host.supplied(node.name, owner, ()) if node.name in host.supplied_names else NotImplemented
    if found is NotImplemented:
        found = owner if isinstance(owner, Unknown) else _field(place, owner, node.name)
    if found is NotImplemented and isinstance(owner, Object):
        found = frame.scope.variable(f"{owner.classes[0]}::{node.name}")
    if found is NotImplemented or isinstance(found, Unnumbered):
        found = Unknown(_NULL if owner is None else f"the C++ member {node.name} is not modelled")
    if host.observe and not frame.scope.file:
        host.observe(node.name, owner, (), value_of(found))
    return frame.placed(found) if isinstance(found, Unknown) else found


# Calls


def _call(node: syntax.Call, frame: Frame) -> Operand:
    target, host = node.callee, frame.machine.host
    frame.machine.steps -= 1
    is_named = type(target) is syntax.Member or (type(target) is syntax.Name and target.name not in frame.variables)
    name = getattr(target, "name", "an expression")
    template = template_arguments(target.template, frame) if is_named else ()  # type: ignore[union-attr]
    this = _owner(target, frame) if type(target) is syntax.Member else None
    receiver = this.get() if isinstance(this, Place) else this
    held = None if is_named else evaluate(target, frame)
    operands = [operand(argument, frame) for argument in node.arguments]
    result: Operand = NotImplemented
    if name.rpartition("::")[2] in host.supplied_names:
        result = host.supplied(name, receiver, [value_of(it) for it in operands])
    if result is NotImplemented:
        callee: Callee | CxxValue = held
        if type(target) is syntax.Member:
            callee = frame.scope.method(receiver, name) or _callable_field(receiver, name)
        elif is_named:
            callee = frame.scope.method(frame.this.get(), name) if frame.this and name[:2] != "::" else None
            this, callee = (frame.this, callee) if callee else (None, frame.scope.callee(name, template))
        result = _apply(name, callee, this, template, operands, frame)
    if host.observe and not frame.scope.file:
        host.observe(name, receiver, [*template, *map(value_of, operands)], value_of(result))
    return frame.placed(result) if type(result) is Unknown else result


def _callable_field(receiver: CxxValue, name: str) -> Function | Unknown | None:
    if receiver is None or isinstance(receiver, Unknown):
        return Unknown(_NULL) if receiver is None else receiver
    held = _field(None, receiver, name)
    return held if isinstance(held, Function) else None


def _apply(
    name: str,
    callee: Callee | CxxValue,
    this: Operand,
    template: Sequence[CxxValue],
    operands: Sequence[Operand],
    frame: Frame,
) -> Operand:
    if isinstance(callee, Function):
        place = this if this is None or isinstance(this, Place) else Cell(frame.machine.store, this)
        return callee.call(place, template, operands)
    if isinstance(callee, Kind):
        return _constructed(callee, operands)
    if callable(callee):
        return invoke(name, callee, this, template, operands)
    return _opaque_call(name, callee if isinstance(callee, Unknown) else value_of(this), this, operands, frame)


def _opaque_call(name: str, receiver: CxxValue, this: Operand, operands: Sequence[Operand], frame: Frame) -> CxxValue:
    """A function that has neither model nor definition may have changed whatever it was given."""
    host, arguments = frame.machine.host, [value_of(it) for it in operands]
    result = receiver if isinstance(receiver, Unknown) else host.missing_function(name, receiver, arguments)
    if not isinstance(result, Unknown):
        return result
    result = frame.placed(result)
    may_be_method = this is None and frame.this is not None and any(map(host.takes_effects, arguments))
    given = [receiver, *arguments, frame.this.get() if may_be_method and frame.this else None]
    if any(host.gives_effects(value, is_const=False) for value in given):
        raise StuckError(result)
    is_reader = name.startswith(("get", "is", "has"))  # by LLVM's conventions, it changes no object and no string
    for changed in (*operands, *([this] if isinstance(receiver, Object) and not is_reader else ())):
        if not (is_reader and isinstance(value_of(changed), str)):
            forget(changed, result)
    return result


def forget(given: Operand, doubt: Unknown) -> None:
    """Make unknown what a callee may have assigned to. What has an identity, or is shared, stays as it is."""
    value = value_of(given)
    if isinstance(value, Pointer):
        given, value = value.place, value.place.get()
    root = given
    while isinstance(root, (FieldPlace, ElementPlace)):
        root = root.owner
    is_kept = isinstance(value, Object) and (value.is_handle or isinstance(value, Function))
    if isinstance(given, Place) and isinstance(root, Cell) and not root.is_const and root.born and not is_kept:
        given.set(doubt)
        forget_referents(value, doubt)


def forget_referents(value: CxxValue, doubt: Unknown) -> None:
    for place in value.referents() if isinstance(value, Object) else ():
        forget(place, doubt)


def _lambda(node: syntax.Lambda, frame: Frame) -> Operand:
    variables = dict(frame.variables)
    for name, held in frame.variables.items() if node.copies_all else ():
        if isinstance(held, Place) and name not in node.referred:
            variables[name] = Cell(frame.machine.store, held.get(), held.kind)
    for capture in node.copied:
        given = operand(capture.value or syntax.Literal(None), frame)
        variables[capture.name] = bound(capture.type, AUTO, given, frame)
    return frame.scope.closure(node, variables, frame)


# Operators


def _unary(node: syntax.Unary, frame: Frame) -> Operand:
    given = operand(node.operand, frame)
    value = given.get() if isinstance(given, Place) else given
    if node.operator == "&":
        return _address(given, value, frame)
    if node.operator == "sizeof":
        return guarded(_size_of, value if isinstance(value, (Kind, Vector, str)) else kind_like(value))
    if node.operator != "*":
        return guarded(unary, node.operator, value)
    if isinstance(value, Vector):
        return Pointer.into(given).place
    if isinstance(value, Object):
        return guarded(value.pointee)
    return value if isinstance(value, Unknown) else frame.placed(Unknown(_NULL))


def _size_of(what: CxxValue) -> CxxValue:
    if isinstance(what, str):  # a literal
        return U64(len(what) + 1)
    if isinstance(what, Vector):
        return binary("*", U64(len(what.items)), _size_of(what.kind))
    return U64(what.bits // 8) if isinstance(what, NumberKind) else Unknown("the size of a C++ class is not known")


def _address(given: Operand, value: CxxValue, frame: Frame) -> CxxValue:
    is_variable = isinstance(given, Place) and isinstance(given.kind, ScalarKind)
    stands_for_itself = isinstance(value, (Unknown, Unnumbered, Function)) or getattr(value, "is_handle", False)
    if stands_for_itself and not is_variable:
        return value
    return Pointer(given if isinstance(given, Place) else Cell(frame.machine.store, value))


def _binary(node: syntax.Binary, frame: Frame) -> Operand:
    operator = node.operator
    if operator == "&&" or operator == "||":
        return _logic(node, frame)
    given = operand(node.left, frame)
    if operator == ",":
        return operand(node.right, frame)
    left = given.get() if isinstance(given, Place) else given
    right = evaluate(node.right, frame)
    try:
        if operator == "[]":
            return _element(given, left, right)
        if isinstance(right, Unknown):
            forget_referents(left if operator == "<<" else None, right)
        if type(left) is Vector and operator == "+":
            return Pointer.into(given, integer(right))
        return binary(operator, left, right)
    except StuckError:
        raise
    except UnknownError as fault:
        return fault.unknown


def _element(given: Operand, owner: CxxValue, index: CxxValue) -> Operand:
    if isinstance(owner, Unknown):
        return owner
    if isinstance(index, Unknown):
        return _Anywhere(given, index)
    if isinstance(owner, Object) and (found := owner.operate("[]", index)) is not NotImplemented:
        return found  # type: ignore[no-any-return]
    key = index if isinstance(owner, Indexed) and not isinstance(owner, Vector) else integer(index)
    return Pointer.into(given, key).place  # type: ignore[arg-type]


class _Anywhere(Place):
    """An element with an unknown index."""

    def __init__(self, container: Operand, doubt: Unknown) -> None:
        self._container = container
        self._doubt = doubt

    def get(self) -> CxxValue:
        return self._doubt

    def set(self, value: CxxValue) -> None:
        if not isinstance(self._container, Place) or not isinstance(self._container.get(), Indexed):
            raise StuckError(self._doubt)
        self._container.set(self._doubt)


def _logic(node: syntax.Binary, frame: Frame) -> CxxValue:
    """Three-valued, so that `unknown && false` is false."""
    deciding = node.operator == "||"
    first = truth(evaluate(node.left, frame))
    if first is deciding:
        return deciding
    if not isinstance(first, Unknown):
        return truth(evaluate(node.right, frame))
    machine = frame.machine
    start = machine.mark()
    try:
        second = truth(evaluate(node.right, frame))
        if machine.is_unchanged(start):
            return deciding if second is deciding else frame.placed(first)
    except (StuckError, AbortError):
        pass
    machine.roll_back(start)
    return deciding if frame.decide(first) is deciding else truth(evaluate(node.right, frame))


def _conditional(node: syntax.Conditional, frame: Frame) -> Operand:
    taken, other = node[1:] if frame.decide(evaluate(node.condition, frame)) else node[:0:-1]
    given = operand(taken, frame)
    value = value_of(given)
    if not isinstance(value, (int, float)) or isinstance(value, bool) or not (value < 0 or _is_plain(other)):
        return given
    start = frame.machine.mark()  # the other arm is run only for its type, which the result shares
    try:
        sample = evaluate(other, frame)
    except (UnknownError, AbortError):
        sample = Unknown("the type of a C++ conditional is not known")
    frame.machine.roll_back(start)
    return given if type(sample) is type(value) else in_common_type(value, sample)


def _is_plain(node: Expression) -> bool:
    """Whether it is without calls, and so cheap to run."""
    if isinstance(node, (syntax.Unary, syntax.Cast)):
        return _is_plain(node.operand)
    if isinstance(node, (syntax.Binary, syntax.Conditional)):
        return _is_plain(node[1]) and _is_plain(node[2])
    return isinstance(node, (syntax.Literal, syntax.Name))


def _assignment(node: syntax.Assignment, frame: Frame) -> Operand:
    value = evaluate(node.value, frame)
    place = operand(node.target, frame)
    if isinstance(place, Tie):
        for part, given in place.pairs(value):
            part.set(guarded(part.kind.convert, given))
        return None
    if not isinstance(place, Place):
        if isinstance(place, Unknown) and not isinstance(node.target, syntax.Unary):
            return place  # a variable or member of which nothing is known anyway
        raise StuckError(place if isinstance(place, Unknown) else "the C++ assigns to what is not modelled")
    old = place.get()
    if node.operator:
        if isinstance(old, Object) and isinstance(
            own := frame.scope.method(old, f"operator{node.operator}="), Function
        ):
            return own.call(place, (), [value])
        value = guarded(binary, node.operator, old, value)
    elif isinstance(old, Object) and (assigned := guarded(old.operate, "=", value)) is not NotImplemented:
        value = assigned
    place.set(guarded(place.kind.convert, value))
    return old if node.yields_old_value else place


def _cast(node: syntax.Cast, frame: Frame) -> Operand:
    given = operand(node.operand, frame)
    if isinstance(frame.variables.get(node.type.name), Place):
        raise StuckError(f"the grammar takes `({node.type.name})` for a cast")
    if node.type.is_reference:
        return given
    kind, value = kind_of(node.type, frame), value_of(given)
    if type(kind) is Kind and kind is not AUTO and not isinstance(value, Unknown):
        return frame.placed(Unknown(f"the C++ type {kind.name} is not known")) if kind.name != "void" else None
    return guarded(kind.convert, value)


def unsupported(node: syntax.Unsupported, frame: Frame) -> Any:
    frame.line = node.line or frame.line
    raise StuckError(f"isel cannot run {node.what}")


_EVALUATORS: dict[type, Callable[[Any, Frame], Operand]] = {
    syntax.Literal: lambda node, frame: node.value,
    syntax.Name: _name,
    syntax.Member: _member,
    syntax.Call: _call,
    syntax.Braces: lambda node, frame: Braces([evaluate(item, frame) for item in node.items]),
    syntax.Unary: _unary,
    syntax.Binary: _binary,
    syntax.Assignment: _assignment,
    syntax.Conditional: _conditional,
    syntax.Cast: _cast,
    syntax.Variable: _variable,
    syntax.Lambda: _lambda,
    syntax.Type: _type,
    syntax.Unsupported: unsupported,
}
