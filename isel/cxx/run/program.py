"""What names mean: the target's own definitions first, then the host's models, then LLVM's generic definitions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

from isel.cxx.kinds import AUTO, Kind, arithmetic_kind
from isel.cxx.library.containers import UNIQUE_POINTER_METHODS
from isel.cxx.library.text import STRING_METHODS
from isel.cxx.modelled import invoke
from isel.cxx.places import Cell, Operand, Place, Pointer, value_of
from isel.cxx.run.classes import ClassKind, Instance
from isel.cxx.run.expressions import guarded, initialize, kind_of
from isel.cxx.run.frames import Callee, Choices, Frame, Function, Machine, Scope
from isel.cxx.run.functions import Definition, Overloads
from isel.cxx.run.statements import define_enumerators, enum_kind
from isel.cxx.text import entries, syntax
from isel.cxx.text.entries import Entry
from isel.cxx.values import CxxValue, Object, Unknown, UnknownError

if TYPE_CHECKING:
    from isel.cxx.text.index import Index

_TYPES = (entries.CLASS, entries.ENUM, entries.ALIAS)
_VALUES = (entries.OPTION, entries.ENUMERATOR, entries.VARIABLE, entries.FUNCTION)


class Program:
    """Without an index there are only the host's models."""

    def __init__(self, machine: Machine, index: Index | None = None) -> None:
        self.machine = machine
        self.index = index
        self.scope = cache(self._scope)
        self._meanings: dict[object, Any] = {}
        self._methods: dict[tuple[object, str], Callee | None] = {}

    def _scope(self, path: str, file: str, viewpoint: str = "") -> Names:
        return Names(self, path, file, viewpoint or file)

    def entries(self, name: str) -> Sequence[Entry]:
        return self.index.entries(name) if self.index else ()

    def is_own(self, entry: Entry) -> bool:
        return self.index is not None and entry.file in self.index.own

    def parsed(self, entry: Entry, kind: type[Any]) -> list[Any]:
        assert self.index is not None
        return [node for node in self.index.parsed(entry) if isinstance(node, kind)]

    def is_in(self, entry: Entry, path: str) -> bool:
        """A definition may leave out the start of its scope, where a `using` supplies it."""
        if entry.scope == path:
            return True
        rest = path.removesuffix("::" + entry.scope)
        return rest != path and self.index is not None and rest in self.index.usings(entry.file)

    def meaning(self, entry: Entry) -> Any:
        """The kind, place or value that an entry declares."""
        key = entry.file, entry.start, entry.name
        if key not in self._meanings:
            self._meanings[key] = Unknown(f"the C++ defines {entry.name} in terms of itself")
            frame = Frame(self.scope(entry.scope, entry.file), None, {}, Choices())
            frame.line = entry.line
            try:
                self._meanings[key] = self._define(entry, frame)
            except UnknownError as fault:
                self._meanings[key] = frame.placed(fault.unknown)
            except BaseException:
                del self._meanings[key]
                raise
            if frame.choices.doubt is not None:
                self._meanings[key] = frame.choices.doubt
        return self._meanings[key]

    def _define(self, entry: Entry, frame: Frame) -> Any:
        if entry.kind == entries.CLASS:
            return self._class(entry)
        if entry.kind in (entries.ENUM, entries.ENUMERATOR):
            for enum in self.parsed(entry, syntax.Enum):
                return enum_kind(enum, frame) if entry.kind == entries.ENUM else self._enumerator(entry, enum, frame)
        for alias in self.parsed(entry, syntax.Alias):
            if alias.name == entry.name:
                return kind_of(alias.type, frame)
        for node in self.parsed(entry, syntax.Variable):
            if node.name.rpartition("::")[2] == entry.name or entry.kind == entries.OPTION:
                return self._global(node, frame)
        raise UnknownError(f"isel cannot read the declaration of {entry.name}")

    def _global(self, node: syntax.Variable, frame: Frame) -> Place:
        store, kind = self.machine.store, kind_of(node.type, frame)
        cell, length = Cell(store, None, kind, node.type.is_const), len(store.journal)
        initialize(cell, kind, node, frame)
        cell.born = 0
        del store.journal[length:]  # it was there from the start, whichever way through the code first needs it
        return cell

    def _enumerator(self, entry: Entry, enum: syntax.Enum, frame: Frame) -> CxxValue:
        key = entry.file, entry.start
        if key not in self._meanings:
            path = entry.scope if enum.is_scoped else entry.scope.removesuffix(enum.name).removesuffix("::")
            prefix = f"{path}::" if path else ""
            self._meanings[key] = frame.variables
            for name, _ in enum.enumerators:
                if (modelled := self.machine.host.constant(prefix + name)) is not NotImplemented and prefix:
                    frame.variables[name] = modelled
            define_enumerators(enum, prefix, frame)
        values: dict[str, CxxValue] = self._meanings[key]
        return values.get(entry.name, Unknown(f"the C++ defines {entry.name} in terms of itself"))

    def enumerators(self, entry: Entry) -> Mapping[str, CxxValue]:
        """All of one enumeration."""
        for enum in self.parsed(entry, syntax.Enum):
            self._enumerator(entry, enum, Frame(self.scope(entry.scope, entry.file), None, {}, Choices()))
        values: Mapping[str, CxxValue] = self._meanings.get((entry.file, entry.start), {})
        return values

    def _class(self, entry: Entry) -> ClassKind:
        outside = self.scope(entry.scope, entry.file)
        bases = [outside.base_class(name) for name in entry.bases]

        def fields() -> Sequence[syntax.Variable]:
            return [field for node in self.parsed(entry, syntax.Class) for field in node.fields]

        def method(name: str) -> Overloads | None:
            found = [it for it in self.entries(name) if it.kind == entries.FUNCTION and self.is_in(it, entry.full_name)]
            found = [it for it in found if it.file == entry.file or not entry.file.endswith(".cpp")]
            return self.overloads(found) if found else None

        return ClassKind(entry.name, self.scope(entry.full_name, entry.file), bases, fields, cache(method))

    def overloads(self, found: Sequence[Entry]) -> Overloads:
        def definitions() -> list[Definition]:
            return [
                Definition(self._with_defaults(node, entry), self.scope(entry.scope, entry.file))
                for entry in found
                for node in self.parsed(entry, syntax.Function)
            ]

        is_virtual = any(self.index and self.index.text(entry).startswith("virtual") for entry in found)
        return Overloads(found[0].name, definitions, is_virtual)

    def _with_defaults(self, node: syntax.Function, entry: Entry) -> syntax.Function:
        """Default arguments are written in the declaration."""
        for other in self.entries(entry.name):
            if other.kind == entries.PROTOTYPE and self.is_in(entry, other.scope):
                for declared in self.parsed(other, syntax.Function):
                    if _signature(declared) == _signature(node):
                        pairs = zip(node.parameters, declared.parameters, strict=True)
                        return node._replace(parameters=tuple(own._replace(value=it.value) for own, it in pairs))
        return node

    def method(self, receiver: CxxValue, name: str) -> Callee | None:
        if isinstance(receiver, str):
            return STRING_METHODS.get(name)
        if receiver is None or isinstance(receiver, Pointer):
            return UNIQUE_POINTER_METHODS.get(name)
        if not isinstance(receiver, Object):
            return getattr(receiver, "methods", {}).get(name)  # some of LLVM's classes are integers with methods
        if isinstance(receiver, Instance):
            key: tuple[object, str] = receiver.kind, name
        else:
            model = receiver.method(name)
            if self.index is None or (model is not None and not getattr(model, "may_decline", False)):
                return model
            key = receiver.classes, name
        if key not in self._methods:
            self._methods[key] = self._find_method(receiver, name)
        return self._methods[key]

    def _find_method(self, receiver: Object, name: str) -> Callee | None:
        if isinstance(receiver, Instance):
            return self._inherited(receiver.kind, name)
        if name in receiver.classes:  # a constructor
            return None
        everywhere = self.scope("", "")
        kinds = [kind for it in receiver.classes if (kind := everywhere.written_class(it))]
        written = next((found for kind in kinds if (found := kind.own_method(name))), None)
        return with_fallback(name, receiver.method(name), written)

    def _inherited(self, kind: ClassKind, name: str) -> Callee | None:
        """`Base::name` starts the search at that base."""
        base, _, name = name.rpartition("::")
        ancestry = kind.ancestry
        if base:
            ancestry = next((it.ancestry for it in ancestry if it.name == base.rpartition("::")[2]), ())
        may_be_overridden = False
        for owner in ancestry:
            if name == owner.name:
                return None
            model, written = self.machine.host.method(owner.name, name), owner.own_method(name)
            if written is not None and may_be_overridden and written.is_virtual:
                return model
            if model is not None or written is not None:
                return with_fallback(name, model, written)
            may_be_overridden |= owner.is_generated
        return None


def _signature(node: syntax.Function) -> list[tuple[str, int]]:
    return [(it.type.name.rpartition("::")[2].removesuffix(" int"), it.type.pointers) for it in node.parameters]


def with_fallback(name: str, model: Callable[..., Any] | None, written: Function | None) -> Callee | None:
    """A model that `may_decline` leaves to LLVM's own code what it cannot answer."""
    if written is None or model is None or not getattr(model, "may_decline", False):
        return model or written
    return _ModelFirst(name, model, written)


class _ModelFirst(Function):
    def __init__(self, name: str, model: Callable[..., Any], written: Function) -> None:
        self._name = name
        self._model = model
        self._written = written

    def call(self, this: Place | None, template: Sequence[CxxValue], operands: Sequence[Operand]) -> Operand:
        result = invoke(self._name, self._model, this, template, operands)
        if isinstance(result, Unknown) and not any(isinstance(value_of(it), Unknown) for it in operands):
            return self._written.call(this, template, operands)
        return result


class Names(Scope):
    def __init__(self, program: Program, path: str, file: str, viewpoint: str) -> None:
        """`viewpoint` is the file whose private definitions are visible: a `.td`'s code is compiled as part of one."""
        super().__init__(program.machine, file)
        self._program = program
        self._path = path
        self._viewpoint = viewpoint
        self._variables: dict[str, Operand] = {}
        self._callees: dict[str, Callee | None] = {}
        self._kinds: dict[str, Kind | None] = {"auto": AUTO}

    def method(self, receiver: CxxValue, name: str) -> Callee | None:
        return self._program.method(receiver, name)

    @cached_property
    def _prefixes(self) -> Sequence[str]:
        """Where a name is looked for, in order."""
        program, (outer, _, last) = self._program, self._path.rpartition("::")
        if not last:
            return ["", *(program.index.usings(self._viewpoint) if program.index else ())]
        outside = program.scope(outer, self.file, self._viewpoint)
        kind = outside.written_class(last)
        inherited = [it.scope._path for it in kind.ancestry if isinstance(it.scope, Names)] if kind else []
        homes = [path.rpartition("::")[0] for path in inherited[:1] if "::" in path]
        return list(dict.fromkeys([self._path, *inherited, *homes, *outside._prefixes]))

    def _find(self, name: str, kinds: Iterable[str]) -> list[Entry]:
        program, (qualifier, _, last) = self._program, name.rpartition("::")
        found = [it for it in program.entries(last) if it.kind in kinds and it.is_visible_from(self._viewpoint)]
        if not found:
            return []
        for prefix in [""] if name.startswith("::") else self._prefixes:
            path = "::".join(filter(None, (prefix, qualifier.removeprefix("::"))))
            if here := [it for it in found if program.is_in(it, path)]:
                return [it for it in here if it.file == self._viewpoint and it.kind != entries.FUNCTION] or here
        owner = self.written_class(qualifier) if qualifier else None
        for kind in owner.ancestry if owner else ():
            if here := [it for it in found if isinstance(kind.scope, Names) and program.is_in(it, kind.scope._path)]:
                return here
        return []

    def written_class(self, name: str) -> ClassKind | None:
        kinds = map(self._program.meaning, self._find(name, (entries.CLASS, entries.ALIAS))[:1])
        return next((kind for kind in kinds if isinstance(kind, ClassKind)), None)

    def base_class(self, name: str) -> ClassKind:
        if (written := self.written_class(name)) is not None:
            return written
        generic = self.machine.host.generated_base(name)
        kind = ClassKind(name, self, [self.base_class(generic)] if generic else [], tuple, lambda _: None)
        kind.is_generated = True
        return kind

    def variable(self, name: str) -> Operand:
        if name not in self._variables:
            self._variables[name] = self._find_variable(name)
        return self._variables[name]

    def _find_variable(self, name: str) -> Operand:
        program, host = self._program, self.machine.host
        found = sorted(self._find(name, _VALUES), key=lambda entry: _VALUES.index(entry.kind))
        if not (found and program.is_own(found[0])) and (modelled := host.constant(name)) is not NotImplemented:
            return modelled  # type: ignore[no-any-return]
        if found:
            return program.overloads(found) if found[0].kind == entries.FUNCTION else program.meaning(found[0])
        qualifier, _, last = name.rpartition("::")
        for enum in self._find(qualifier, [entries.ENUM]) if qualifier else ():  # it may include a file
            if last in (values := program.enumerators(enum)):
                return values[last]
        return host.missing_constant(name, ["::".join(filter(None, (prefix, name))) for prefix in self._prefixes])

    def callee(self, name: str, template: Sequence[CxxValue]) -> Callee | None:
        if name not in self._callees:
            self._callees[name] = self._find_function(name)
        return self._callees[name] or self.kind(name, template) or self._callable_variable(name)

    def _find_function(self, name: str) -> Callee | None:
        program, last = self._program, name.rpartition("::")[2]
        found = [it for it in self._find(name, [entries.FUNCTION]) if it.scope.rpartition("::")[2] != last]
        if not found and name == last:
            found = self._by_argument(name)
        written = program.overloads(found) if found else None
        if any(map(program.is_own, found)):
            return written
        model = self.machine.host.function(name) or (self.machine.host.function(found[0].full_name) if found else None)
        return with_fallback(name, model, written)

    def _by_argument(self, name: str) -> list[Entry]:
        """C++ also looks in the namespaces of a call's arguments. That is clear if only one has such a function."""
        program = self._program
        found = [it for it in program.entries(name) if it.kind == entries.FUNCTION and it.is_visible_from("")]
        found = [it for it in found if not program.scope("", it.file).written_class(it.scope)]
        is_clear = len({it.scope for it in found}) == 1 and self.machine.host.function(name) is None
        return found if is_clear and self.kind(name, ()) is None else []

    def _callable_variable(self, name: str) -> Callee | None:
        held = value_of(self.variable(name)) if self._find(name, [entries.VARIABLE]) else None
        return held if isinstance(held, Function) else None

    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None:
        """Of class templates, only those that do no more than hold their arguments' types can be constructed."""
        if template:
            modelled = self.machine.host.kind(name, template)
            written = None if modelled else self.written_class(name)
            return modelled or (written if written and written.is_plain_data else None)
        if name not in self._kinds:
            self._kinds[name] = arithmetic_kind(name) or self._find_kind(name)
        return self._kinds[name]

    def _find_kind(self, name: str) -> Kind | None:
        program, found = self._program, self._find(name, _TYPES)
        if not (found and program.is_own(found[0])) and (modelled := self.machine.host.kind(name, ())) is not None:
            return modelled
        kind = guarded(program.meaning, found[0]) if found else None
        return kind if isinstance(kind, Kind) else None

    def closure(self, node: syntax.Lambda, variables: dict[str, Any], frame: Frame) -> Function:
        return Definition(node.function, self, frame, variables)

    def local_class(self, node: syntax.Class, frame: Frame) -> Kind:
        variables = dict(frame.variables)

        def method(name: str) -> Overloads | None:
            found = [Definition(it, self, None, variables) for it in node.methods() if it.name == name]
            return Overloads(name, lambda: found) if found else None

        kind = variables[node.name] = ClassKind(node.name, self, (), lambda: node.fields, cache(method), variables)
        return kind
