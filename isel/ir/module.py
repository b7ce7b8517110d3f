"""What a DAG dump lacks, read from the IR that it was made from.

One pass finds where each top-level entity starts; an entity is parsed when it is first asked for. This is no verifier:
text that nobody asks about may be anything.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from isel.ir.names import letters_of, may_print_as
from isel.ir.syntax import NAME, Constant, Cursor, IrType, unquote
from isel.support.diagnostics import IselError, Location
from isel.support.source import SourceFile, StrPath, display_name, read_text
from isel.support.tuples import NamedTuple

if TYPE_CHECKING:
    from isel.ir.body import IrBody

_ENTITY = (
    rf"\n[ \t]*+(?:(?:define|declare)\b[^@]{{0,4000}}+@(?P<function>{NAME})|@(?P<variable>{NAME})\s*="
    rf"|%(?P<type>{NAME}) *= *type\b|attributes *#(?P<attributes>\d+) *=|!(?P<metadata>{NAME}) *="
    r"|target +(?P<target>triple|datalayout) *=)"
)
_LINKAGES = frozenset(
    {"private", "internal", "available_externally", "common", "appending", "extern_weak"}
    | {"linkonce", "linkonce_odr", "weak", "weak_odr"}
)
_TYPED_ATTRIBUTES = frozenset({"byval", "byref", "sret", "inalloca", "preallocated", "elementtype"})


class IrArgument(NamedTuple):
    name: str  # without its `%`; an unnamed argument has its number
    type: IrType
    attributes: dict[str, str]  # `noalias` gives "", `align 8` gives "8"
    by_value: IrType | None = None  # what a `byval` pointer points to


class IrFunction:
    """A definition or declaration. `attributes` holds keywords and quoted attributes alike, groups resolved."""

    def __init__(self, module: IrModule, name: str, offset: int) -> None:
        cursor = Cursor(module.source, offset)
        self.module = module
        self.name = name
        self.is_definition = cursor.take() == "define"
        # Linkage, calling convention and the result's attributes.
        self.prefix: dict[str, str] = {}
        while not cursor.at_type():
            _read_attribute(cursor, self.prefix)
        self.linkage = next((word for word in self.prefix if word in _LINKAGES), "external")
        self.result = cursor.type()
        cursor.take()
        cursor.expect("(")
        self.arguments: list[IrArgument] = []
        self.is_variadic = False
        self._read_arguments(cursor)
        self.attributes: dict[str, str] = {}
        self._read_attributes(cursor)
        self._offset, self._body_offset = offset, cursor.start

    def _read_arguments(self, cursor: Cursor) -> None:
        unnamed = 0
        for _ in cursor.each_until(")"):
            if cursor.accept("..."):
                self.is_variadic = True
                continue
            of, by_value = cursor.type(), None
            attributes: dict[str, str] = {}
            while cursor.token not in (",", ")") and not cursor.token.startswith("%"):
                by_value = _read_attribute(cursor, attributes) or by_value
            name = unquote(cursor.take()[1:]) if cursor.token.startswith("%") else str(unnamed)
            unnamed += name == str(unnamed)
            if "byval" in attributes and by_value is None and of.members:
                by_value = of.members[0]
            self.arguments.append(IrArgument(name, of, attributes, by_value if "byval" in attributes else None))

    def _read_attributes(self, cursor: Cursor) -> None:
        # A declaration has no closing mark: it ends where the next entity starts, or with its line.
        end = len(cursor.source.text) if self.is_definition else self.module.end_of_line(cursor.previous_end)
        while cursor.token != "{" and cursor.start < end:
            if cursor.token.startswith("#"):
                self.attributes.update(self.module.attribute_group(cursor.take()[1:]))
            elif cursor.token in ("personality", "prefix", "prologue"):
                cursor.take()
                cursor.type()
                if cursor.token in ("{", "[", "<"):
                    cursor.skip_group()
            else:
                _read_attribute(cursor, self.attributes)
        if self.is_definition and cursor.token != "{":
            raise cursor.expected("the function's body")

    @property
    def span(self) -> tuple[int, int]:
        """Where a definition starts and ends in the module's text."""
        return self._offset, self._body_offset + len(self.body.text) + 1

    @cached_property
    def body(self) -> IrBody:
        """The instructions, for underlying objects, loads and float constants. A declaration has none."""
        from isel.ir.body import IrBody

        return IrBody(self.module.source, self._body_offset if self.is_definition else None)


class IrVariable:
    """A global variable."""

    def __init__(self, cursor: Cursor, name: str) -> None:
        self.name = name
        words: dict[str, str] = {}
        self.address_space = 0
        while cursor.token not in ("global", "constant", "alias", "ifunc"):
            if cursor.token == "addrspace":
                self.address_space = cursor.address_space()
            else:
                _read_attribute(cursor, words)
        self.kind = cursor.take()
        self.linkage = next((word for word in words if word in _LINKAGES), "external")
        self.is_definition = "external" not in words and "extern_weak" not in words
        self.type = cursor.type()
        self._source, self._rest = cursor.source, cursor.start if self.is_definition else cursor.previous_end

    @property
    def is_constant(self) -> bool:
        return self.kind == "constant"

    @property
    def has_data(self) -> bool:
        """Whether its initializer is written out. This is quick, however large that is."""
        blank = "zeroinitializer", "undef", "poison", ","
        return self.is_definition and Cursor(self._source, self._rest).token not in blank

    @cached_property
    def _definition(self) -> tuple[Constant, int]:
        cursor = Cursor(self._source, self._rest)

        def unsupported(word: str) -> IselError:
            return cursor.error(f"the initializer of @{self.name} uses '{word[:40]}', which isel cannot evaluate")

        of = self.type
        if self.kind in ("alias", "ifunc"):  # its target has a type of its own, unless it is an expression
            cursor.expect(",")
            of = cursor.type() if cursor.at_type() else IrType("pointer")
        value = cursor.constant(of, unsupported) if self.is_definition else None
        words: dict[str, str] = {}
        while cursor.accept(","):
            _read_attribute(cursor, words)
            if (
                cursor.token.startswith(('"', "!"))
                and "\n" not in self._source.text[cursor.previous_end : cursor.start]
            ):
                cursor.take()
        return value, int(words["align"]) if words.get("align", "").isdecimal() else 0

    @property
    def initializer(self) -> Constant:
        return self._definition[0]

    @property
    def alignment(self) -> int:
        """In bytes; 0 when the IR states none."""
        return self._definition[1]


def _read_attribute(cursor: Cursor, into: dict[str, str]) -> IrType | None:
    """Read one attribute or keyword, and return the type that it names, if any."""
    if not cursor.token:
        raise cursor.expected("more")
    word = cursor.take()
    key, value, named_type = unquote(word), "", None
    if word in _TYPED_ATTRIBUTES and cursor.accept("("):
        named_type = cursor.type()
        cursor.expect(")")
    elif cursor.token == "(":
        value = cursor.skip_group().strip()
    elif cursor.accept("=") or word in ("align", "cc"):
        value = unquote(cursor.take())
    into[key] = value
    return named_type if word == "byval" else None


class IrModule:
    """A module of textual IR. Names are given without their sigil or quotes."""

    def __init__(self, text: str, name: str = "<ir>") -> None:
        self.source = SourceFile(name, text)
        self._functions: dict[str, IrFunction] = {}
        self._variables: dict[str, IrVariable] = {}
        self._groups: dict[str, dict[str, str]] = {}
        self._types: dict[str, IrType] = {}
        self._annotations: dict[str, dict[str, dict[str, list[int]]]] = {}

    @cached_property
    def _offsets(self) -> dict[str, dict[str, int]]:
        pattern = re.compile(_ENTITY)
        offsets: dict[str, dict[str, int]] = {kind: {} for kind in pattern.groupindex}
        # The search text has one more character at its front than the source.
        for found in pattern.finditer("\n" + self.source.text):
            kind = found.lastgroup or ""
            offsets[kind][unquote(found[kind])] = found.start() if kind == "function" else found.end() - 1
        return offsets

    @cached_property
    def _names_by_letters(self) -> dict[str, list[str]]:
        names: dict[str, list[str]] = {}
        for name in (*self._offsets["function"], *self._offsets["variable"]):
            names.setdefault(letters_of(name), []).append(name)
        return names

    def _original(self, kind: str, printed: str) -> str:
        if "$" not in printed or printed in self._offsets[kind]:
            return printed
        alike = self._names_by_letters.get(letters_of(printed), ())
        return next((name for name in alike if may_print_as(name, printed)), printed)

    def _cursor(self, kind: str, name: str) -> Cursor | None:
        offset = self._offsets[kind].get(name)
        return None if offset is None else Cursor(self.source, offset)

    def error(self, message: str, variable: str) -> IselError:
        """At the variable's line."""
        return IselError(message, self.source.location(self._offsets["variable"][variable])._replace(column=0))

    def end_of_line(self, offset: int) -> int:
        end = self.source.text.find("\n", offset)
        return len(self.source.text) if end < 0 else end

    @property
    def is_empty(self) -> bool:
        return not any(self._offsets.values())

    @property
    def triple(self) -> str:
        cursor = self._cursor("target", "triple")
        return unquote(cursor.token) if cursor else ""

    @property
    def function_names(self) -> list[str]:
        return list(self._offsets["function"])

    @property
    def variable_names(self) -> list[str]:
        return list(self._offsets["variable"])

    def function(self, name: str) -> IrFunction | None:
        name = self._original("function", name)
        if name not in self._functions and name in self._offsets["function"]:
            self._functions[name] = IrFunction(self, name, self._offsets["function"][name])
        return self._functions.get(name)

    def function_of_block(self, name: str) -> IrFunction | None:
        """A bare list of nodes names no function: it belongs to the module's only one."""
        names = self._offsets["function"]
        return self.function(next(iter(names)) if not name and len(names) == 1 else name)

    def variable(self, name: str) -> IrVariable | None:
        name = self._original("variable", name)
        if name not in self._variables and (cursor := self._cursor("variable", name)):
            self._variables[name] = IrVariable(cursor, name)
        return self._variables.get(name)

    def attribute_group(self, number: str) -> dict[str, str]:
        if number not in self._groups:
            attributes: dict[str, str] = {}
            if cursor := self._cursor("attributes", number):
                cursor.expect("{")
                while cursor.token != "}":
                    _read_attribute(cursor, attributes)
            self._groups[number] = attributes
        return self._groups[number]

    def resolve(self, of: IrType) -> IrType:
        """The definition of a named type, or the type itself. An undefined name is opaque."""
        seen: set[str] = set()
        while of.kind == "named" and of.name not in seen:
            seen.add(of.name)
            if of.name not in self._types:
                cursor = self._cursor("type", of.name)
                self._types[of.name] = cursor.type() if cursor else IrType("opaque")
            of = self._types[of.name]
        return of

    @cached_property
    def address_taken(self) -> set[str]:
        """The globals that are named anywhere but before an argument list."""
        return {unquote(name) for name in set(re.findall(rf"@((?>{NAME}))(?!\s*\()", self.source.text))}

    def annotations(self, listing: str) -> dict[str, dict[str, list[int]]]:
        """Named metadata with nodes such as `!{ptr @f, !"key", i32 1}`: for each global, the values of each key."""
        if listing not in self._annotations:
            found = self._annotations[listing] = {}
            for number in dict.fromkeys(re.findall(r"!(\d+)", self._metadata(listing))):
                text = self._metadata(number)
                if subject := re.search(rf"@({NAME})", text):
                    keys = found.setdefault(unquote(subject[1]), {})
                    for key, value in re.findall(r'!"([^"]*)"\s*,\s*i\d+\s+(-?\d{1,20})', text):
                        keys.setdefault(key, []).append(int(value))
        return self._annotations[listing]

    @cached_property
    def source_paths(self) -> dict[str, str]:
        """The path of each file that the debug information names."""
        files = re.findall(r'!DIFile\(filename: ("[^"\n]*"), directory: ("[^"\n]*")', self.source.text)
        return {unquote(name): posixpath.join(unquote(folder), unquote(name)) for name, folder in reversed(files)}

    @property
    def assembly(self) -> list[str]:
        """The lines of `module asm`."""
        return list(map(unquote, re.findall(r'(?m)^[ \t]*module asm[ \t]+("[^"]*")', self.source.text)))

    def _metadata(self, name: str) -> str:
        cursor = self._cursor("metadata", name)
        if cursor is None:
            return ""
        cursor.accept("distinct")
        return cursor.skip_group() if cursor.accept("!") else ""


def read_ir(path: StrPath, prepare: Callable[[str], str] = str) -> IrModule:
    module = IrModule(prepare(read_text(path)), display_name(path))
    if module.is_empty:
        raise IselError("this is not LLVM IR in text form: it has no function or global", Location(display_name(path)))
    return module
