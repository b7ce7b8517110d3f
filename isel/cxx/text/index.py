"""An index of the C++ that a back end is made of and includes. A declaration is parsed when it is first asked for.

The outline of each file is cached, so that after an edit only that file is read again.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from hashlib import sha256
from itertools import compress, repeat
from operator import contains

from isel.cxx.text import syntax
from isel.cxx.text.entries import ENUM, ENUMERATOR, FUNCTION, MACRO, Entry, Outline
from isel.cxx.text.grammar import ENCODING
from isel.cxx.text.parser import parse_member
from isel.cxx.text.preprocess import Macro, MacroError, clean, expand, included, parse_macro
from isel.support import store
from isel.support.source import read_bytes
from isel.support.watching import stamp_of


class Index:
    """Of the `own` files, which are the target's, of `others`, and of the headers that any of them includes."""

    def __init__(
        self,
        own: Sequence[str],
        others: Iterable[str] = (),
        folders: Sequence[str] = (),
        skipped: str = "$^",
        companions: Callable[[str], Iterable[str]] = lambda header: (),
    ) -> None:
        """`folders` are searched for includes, and `skipped` matches those that are not to be read.

        `companions` gives the files that define what a header declares, where those are wanted too.
        """
        self.own = frozenset(own)
        self._folders = folders
        self._outlines: dict[str, Outline] = {}
        self._entries: dict[str, Sequence[Entry]] = {}
        self._sources: dict[str, str] = {}
        self._parsed: dict[tuple[str, int], Sequence[object]] = {}
        self._macros: dict[Entry, Macro] = {}
        self._file_in = cache(_file_in)
        self._read([*own, *others], skipped, companions)
        self._names = [it.names for it in self._outlines.values()]
        self._all_names = set[str]().union(*self._names)
        self._own = {file: self._outlines[file].names for file in sorted(self.own & self._outlines.keys())}
        self._macro_names = {name for it in self._own.values() for name in it if it[name].endswith("\t0\t\t\n")}

    def _read(self, files: list[str], skipped: str, companions: Callable[[str], Iterable[str]]) -> None:
        key = _code_digest(), tuple(self._folders or files)
        cached = store.load_json("cxx", key) or {}
        records = {}
        for file in files:
            if file not in records and (stamp := list(stamp_of(file))):
                record = cached.get(file)
                if record is None or record[0] != stamp:
                    record = [stamp, *self._outline(file, skipped)]
                records[file] = record
                self._outlines[file] = Outline(*record[1:])
                files += [it for header in record[2] for it in (header, *companions(header))]
        if any(record is not cached.get(file) for file, record in records.items()):
            store.save_json("cxx", key, records)

    def _outline(self, file: str, skipped: str) -> Outline:
        """Its includes are paths."""
        from isel.cxx.text.outline import outline

        names, includes, usings = outline(self._source(file))
        headers = [name for name in includes if name.endswith(".h") and not re.search(skipped, name)]
        return Outline(names, list(filter(None, [self._included(name, file) for name in headers])), usings)

    def _included(self, name: str, file: str) -> str:
        """Empty if it is nowhere."""
        return next(filter(None, (self._file_in(it, name) for it in (os.path.dirname(file), *self._folders))), "")

    def _own_entries_with(self, word: str) -> list[Entry]:
        names = dict.fromkeys(name for names in self._own.values() for name, rows in names.items() if word in rows)
        return [entry for name in names for entry in self.entries(name) if entry.file in self.own]

    def derived(self, base: str) -> list[Entry]:
        """The target's classes that derive directly from one."""
        return [entry for entry in self._own_entries_with(base) if base in entry.bases]

    def methods(self, owner: str) -> list[Entry]:
        """Of one of the target's classes."""
        found = self._own_entries_with(f"{owner}\t")
        return [entry for entry in found if entry.kind == FUNCTION and entry.scope.rpartition("::")[2] == owner]

    def own_names(self, pattern: str) -> list[str]:
        fits = re.compile(pattern).fullmatch
        return sorted({name for names in self._own.values() for name in names if fits(name)})

    def own_file_with(self, pattern: str) -> str:
        """Empty if none has it."""
        return next((file for file in self._own if re.search(pattern, self._source(file))), "")

    def usings(self, file: str) -> Sequence[str]:
        return self._outlines[file].usings if file in self._outlines else ()

    def entries(self, name: str) -> Sequence[Entry]:
        """All that has this last name."""
        if name not in self._entries:
            found = self._entries[name] = []
            holds = map(contains, self._names, repeat(name)) if name in self._all_names else ()
            for file in compress(self._outlines, holds):
                for row in self._outlines[file].names[name].splitlines():
                    kind, scope, start, end, line, is_public, bases = row.split("\t")
                    place = file, int(start), int(end), int(line)
                    found.append(Entry(kind, scope, name, *place, bool(is_public), tuple(bases.split())))
        return self._entries[name]

    def text(self, entry: Entry) -> str:
        return self._source(entry.file)[entry.start : entry.end]

    def parsed(self, entry: Entry) -> Sequence[object]:
        """What the entry's text declares, as nodes of `isel.cxx.text.syntax`."""
        key = entry.file, entry.start
        if key not in self._parsed:
            try:
                text = self._expanded(entry)
                self._parsed[key] = parse_member(text, entry.line)
            except MacroError as fault:
                self._parsed[key] = [syntax.Unsupported(f"the huge macro {fault}", entry.line)]
        return self._parsed[key]

    def _expanded(self, entry: Entry) -> str:
        source = self.text(entry)
        text, includes, defines = clean(source)
        pieces, position = [], 0
        for name, offset in [*includes, ("", len(text))]:
            start = entry.start + position
            pieces.append(expand(text[position:offset], partial(self._macro, entry.file, start)))
            position = offset
            if path := name.endswith(".def") and self._included(name, entry.file):
                macros = {it: parse_macro(source[first:end]) for it, first, end in defines if end and first < offset}
                pieces.append(included(self._source(path), macros))
            elif name and entry.kind in (ENUM, ENUMERATOR):
                pieces.append(f"{syntax.INCLUDED},")
        return "".join(pieces)

    def _macro(self, file: str, start: int, name: str, offset: int) -> Macro | None:
        if name not in self._macro_names:
            return None
        defined = [it for it in self.entries(name) if it.kind == MACRO and it.file in self.own]
        earlier = [it for it in defined if it.file == file and it.start < start + offset]
        usable = earlier or [it for it in defined if it.file != file and it.is_visible_from(file)]
        if not usable or not usable[-1].end:
            return None
        if usable[-1] not in self._macros:
            self._macros[usable[-1]] = parse_macro(self.text(usable[-1]))
        return self._macros[usable[-1]]

    def _source(self, file: str) -> str:
        if file not in self._sources:
            self._sources[file] = read_bytes(file).decode(ENCODING).replace("\r\n", "\n")
        return self._sources[file]


def _file_in(folder: str, name: str) -> str:
    path = os.path.normpath(os.path.join(folder, name))
    return path if os.path.isfile(path) else ""


def _code_digest() -> str:
    folder = os.path.dirname(os.path.abspath(__file__))
    names = ("outline.py", "shapes.py", "names.py", "preprocess.py")
    return sha256(b"".join(read_bytes(os.path.join(folder, name)) for name in names)).hexdigest()
