"""A whole record set as text: what `llvm-tblgen` prints by default, and with `--dump-json`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from json.encoder import encode_basestring

from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.bits import BitOf, BitsTerm
from isel.tablegen.eval.resolvers import Variable
from isel.tablegen.eval.terms import dag_of, items_of
from isel.tablegen.records import Record, RecordSet, spell_record
from isel.tablegen.schema import Schema
from isel.tablegen.spelling import spell
from isel.tablegen.values import Bits, Value
from isel.tablegen.versions import dialect_of

_MAX_ARRAY_LENGTH = 1 << 26


def text_listing(records: RecordSet) -> Iterator[str]:
    for heading, keyword, group in (("Classes", "class", records.classes), ("Defs", "def", records.defs)):
        yield f"------------- {heading} -----------------\n"
        for name in sorted(group):
            yield f"{keyword} {_printed(spell_record, group[name])}"


def json_listing(records: RecordSet) -> Iterator[str]:
    defs = records.defs
    members: dict[str, list[str]] = {name: [] for name in records.classes}
    for name in sorted(defs):
        for superclass in defs[name].superclasses:
            members[superclass].append(name)
    printer = _JsonRecords(bool(dialect_of(records.llvm).json_has_locations))
    summary = {"!instanceof": _object({name: _strings(group) for name, group in members.items()})}
    summary["!tablegen_json_version"] = "1"
    separator = "{"
    for name in sorted({*defs, *summary}):
        text = summary.get(name) or _printed(printer.text, defs[name])
        yield f"{separator}{encode_basestring(name)}:{text}"
        separator = ","
    yield "}\n"


def _printed(printer: Callable[[Record], str], record: Record) -> str:
    try:
        return printer(record)
    except (TableGenError, RecursionError):
        raise record.error(f"a value in '{record.name}' is too large to print") from None


class _JsonRecords:
    """Most of a def's values are its class's, so each schema remembers the last text of each field."""

    def __init__(self, with_locations: bool) -> None:
        self._with_locations = with_locations
        self._last: dict[Schema, tuple[list[tuple[str, int]], list[Value], list[str]]] = {}

    def text(self, record: Record) -> str:
        schema = record.schema
        if schema not in self._last:
            self._last[schema] = sorted(schema.index.items()), [self] * len(schema.index), [""] * len(schema.index)
        slots, values, texts = self._last[schema]
        for place, (name, slot) in enumerate(slots):
            if (value := record.values[slot]) is not values[place]:
                values[place], texts[place] = value, f',"{name}":{_json(value)}'
        nonconcrete = [name for name in schema.index if name in schema.nonconcrete] if schema.nonconcrete else []
        head = f'{{"!anonymous":{"true" if record.anonymous else "false"},"!fields":{_strings(nonconcrete)},'
        if self._with_locations:
            places = [record.location, *record.instantiations]
            head += f'"!locs":{_strings(f"{os.path.basename(place.file)}:{place.line}" for place in places)},'
        head += f'"!name":{encode_basestring(record.name)},"!superclasses":{_strings(record.superclasses)}'
        return f"{head}{''.join(texts)}}}"


def _object(entries: dict[str, str]) -> str:
    return f"{{{','.join([f'{encode_basestring(key)}:{entries[key]}' for key in sorted(entries)])}}}"


def _strings(texts: Iterable[str]) -> str:
    return f"[{','.join(map(encode_basestring, texts))}]"


def _array(texts: Iterable[str]) -> str:
    kept, length = [], 0
    for text in texts:
        kept.append(text)
        length += len(text)
        if length > _MAX_ARRAY_LENGTH:
            raise TableGenError("a value is too large to print")
    return f"[{','.join(kept)}]"


def _json(value: Value) -> str:
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, str):
        return encode_basestring(value)
    if value is None:
        return "null"
    if isinstance(value, (Bits, BitsTerm)):
        return _array(map(_json, value.each_bit()))
    if (items := items_of(value)) is not None:
        return _array(map(_json, items))
    printable = encode_basestring(spell(value))
    if isinstance(value, Record):
        return f'{{"def":{printable},"kind":"def","printable":{printable}}}'
    entries = {"kind": '"complex"', "printable": printable}
    if dag := dag_of(value):
        pairs = (f"[{_json(arg)},{_json(name)}]" for arg, name in zip(dag.args, dag.names, strict=True))
        entries |= {"kind": '"dag"', "operator": _json(dag.operator), "args": _array(pairs)}
        if dag.name is not None:
            entries["name"] = encode_basestring(dag.name)
    elif isinstance(value, Variable):
        entries |= {"kind": '"var"', "var": printable}
    elif isinstance(value, BitOf) and isinstance(value.base, Variable):
        entries |= {"kind": '"varbit"', "var": encode_basestring(value.base.name), "index": str(value.number)}
    return _object(entries)
