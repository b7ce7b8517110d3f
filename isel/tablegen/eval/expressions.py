"""From the tree of a value or a type to the value, with names looked up, types checked and constants folded."""

from __future__ import annotations

from collections.abc import Callable

from isel.support.diagnostics import did_you_mean
from isel.tablegen.eval.arguments import ArgumentReader, Use, is_named
from isel.tablegen.eval.bindings import Bindings, bind
from isel.tablegen.eval.bits import BitsTerm, Span, gather
from isel.tablegen.eval.casts import STUCK, cast, coerce, describe
from isel.tablegen.eval.instances import Site, instance
from isel.tablegen.eval.operations import Binder, Filter, Foldl, Foreach, Iteration, operate
from isel.tablegen.eval.operators import ELEMENT, ELEMENTS, INCLUSIVE_RANGE, INTEGERS, LISTCONCAT, SIGNATURES, Call
from isel.tablegen.eval.scopes import Scopes
from isel.tablegen.eval.terms import Variable, access, concatenate, items_of, make_dag, make_list
from isel.tablegen.eval.world import World
from isel.tablegen.records import Record
from isel.tablegen.syntax.lexer import Tokens, code_value, integer_value, string_value
from isel.tablegen.syntax.parser import Node, position_of
from isel.tablegen.types import (
    BIT,
    CODE,
    DAG,
    INT,
    STRING,
    BitsType,
    ListType,
    RecordType,
    Type,
    bits_type,
    common_type,
    type_of,
)
from isel.tablegen.values import (
    MAX_BITS_WIDTH,
    MAX_LIST_LENGTH,
    OPERATOR_VARIABLE,
    Bits,
    Fault,
    Term,
    UnknownName,
    UnmarkedName,
    Value,
)

_SIMPLE_TYPES = {"bit": BIT, "int": INT, "string": STRING, "dag": DAG, "code": STRING}
_ITERATIONS = ("!foreach", "!filter", "!foldl")
_DAG_OPERATORS = ("!cast", "!getdagop", "!getop")
_AFTER_TRAILING_PASTE = (":", ";", "{")


class Expressions:
    """`expected` is the type that the place asks for, which is how `[]` gets its type."""

    def __init__(self, tokens: Tokens, scopes: Scopes, world: World) -> None:
        self._texts, self._kinds = tokens.texts, tokens.kinds
        self._scopes = scopes
        self._world = world
        self.arguments = ArgumentReader(tokens, world.dialect, self.value)
        self._literals: dict[str, Value] = {"?": None}
        self._in_record, self._outside = bind(world, {}, 0, True), bind(world, {}, 0, False)
        self._evaluators: dict[str, Callable[[Node, Type | None], Value]] = {
            "joined": self._joined,
            "bits": self._bits,
            "list": self._list,
            "dag": self._dag,
            "named_dag": self._dag,
            "instance": self._instance,
            "field": self._field,
            "slice": self._slice,
            "bit_range": self._bit_range,
            "paste": self._paste,
            "operation": self._operation,
            "cond": self._cond,
        }

    @property
    def _bindings(self) -> Bindings:
        return self._in_record if self._scopes.draft or self._scopes.inner else self._outside

    def type_named(self, node: Node) -> Type:
        if node.__class__ is int:
            name = self._texts[node]
            if name == "code" and not self._world.dialect.code_is_string:
                return CODE
            known = _SIMPLE_TYPES.get(name) or self._scopes.type_aliases.get(name)
            return known or self._scopes.class_named(name, node).lineage.type
        if node[0] == "list_type":
            return self.type_named(node[2]).list_of()
        width = self.value(node[2])
        if width.__class__ is not int or not 0 <= width <= MAX_BITS_WIDTH:
            raise Fault(f"the width of bits must be a number from 0 to {MAX_BITS_WIDTH:,}", node[2])
        return bits_type(width)

    def value(self, node: Node, expected: Type | None = None) -> Value:
        if node.__class__ is not int:
            return self._evaluators[node[0]](node, expected)
        text = self._texts[node]
        if self._kinds[node] == "NAME":
            return self._scopes.value(text, node)
        if text not in self._literals:
            self._literals[text] = self._literal(text, node)
        return self._literals[text]

    def name(self, node: Node, expected: Type | None = None) -> Value:
        """As `value`, but a first identifier that is not a local stands for itself."""
        if node.__class__ is int:
            return self._scopes.word(self._texts[node]) if self._kinds[node] == "NAME" else self.value(node)
        if node[0] in ("field", "slice", "paste"):
            first = self.name(node[1], expected)
            return {"field": self._field_of, "slice": self._slice_of, "paste": self._pasted}[node[0]](
                first, node, expected
            )
        return self.value(node, expected)

    def _literal(self, text: str, position: int) -> Value:
        try:
            if text[0] == '"':
                return string_value(text)
            if text[0] == "[":
                return code_value(text, not self._world.dialect.code_is_string)
            number = integer_value(text)
        except Fault as fault:
            raise fault.at(position) from None
        return Bits(len(text) - 2, number & (1 << 64) - 1) if text.startswith("0b") else number

    def _joined(self, node: Node, _expected: Type | None) -> Value:
        parts = []
        while node.__class__ is not int:
            _, node, last = node
            parts.append(self.value(last))
        return "".join([self.value(node), *reversed(parts)])

    def _bits(self, node: Node, _expected: Type | None) -> Value:
        pieces = []
        for piece in node[2] or ():
            if _is_range(piece):
                raise Fault("expected a bit here, not a range", position_of(piece))
            value = self.value(piece)
            own = type_of(value)
            if isinstance(own, BitsType) and (own.width != 1 or isinstance(value, (Bits, BitsTerm, Variable))):
                pieces.append((value, 0, own.width))
            elif (bit := coerce(value, BIT)) is not STUCK:
                pieces.append((bit, 0, 1))
            else:
                raise Fault(f"expected a bit, not {describe(value)}", position_of(piece))
        if sum(piece[2] for piece in pieces) > MAX_BITS_WIDTH:
            raise Fault(f"this is over the limit of {MAX_BITS_WIDTH:,} bits", node[1])
        return gather(pieces[::-1])

    def _list(self, node: Node, expected: Type | None) -> Value:
        _, position, item_nodes, _, type_node = node
        wanted = expected.element if isinstance(expected, ListType) else None
        items = [self.value(item, wanted) for item in item_nodes] if item_nodes else []
        element = None
        for item in items:
            own = type_of(item)
            if own is not element and own is not None:
                merged = common_type(element, own) if element else own
                if merged is None:
                    raise Fault(f"a list of {element} cannot hold {describe(item)}", position)
                element = merged
        if type_node is not None:
            given = self.type_named(type_node)
            if element and not element.converts_to(given):
                raise Fault(f"a list of {given} cannot hold values of type {element}", position)
            element = given
        if element and wanted and not element.converts_to(wanted):
            raise Fault(f"expected a list of {wanted}, not of {element}", position)
        element = element or wanted
        if element is None:
            raise Fault("the type of this list is unknown; write it as in []<int>", position)
        return make_list(items, element.list_of())

    def _dag(self, node: Node, _expected: Type | None) -> Value:
        _, position, operator, *label, operands = node
        texts = self._texts
        if self._kinds[position + 1] not in ("NAME", "'?'", "'['") and texts[position + 1] not in _DAG_OPERATORS:
            raise Fault("a dag must begin with its operator's name", position + 1)
        parts = [self._in_dag(operator)]
        names: list[str | None] = []
        for operand in operands or ():
            tag = None if operand.__class__ is int else operand[0]
            if tag == "labelled":
                parts.append(self._in_dag(operand[1]))
                names.append(texts[operand[2]][1:])
            elif tag == "label":
                parts.append(None)
                names.append(texts[operand[1]][1:])
            else:
                parts.append(self._in_dag(operand))
                names.append(None)
        name = texts[label[0]][1:] if label else None
        if name and not self._world.dialect.marks_dag_names:
            name = UnmarkedName(name)
        return make_dag(parts, name, tuple(names), position)

    def _in_dag(self, node: Node) -> Value:
        """A dag holds values of any type, so evaluation can go on with a stand-in."""
        try:
            return self.value(node)
        except UnknownName as fault:
            self._world.go_on_after(fault)
            return self._world.stand_in(position_of(node))

    def _instance(self, node: Node, _expected: Type | None) -> Value:
        _, position, argument_nodes = node
        template = self._scopes.class_named(self._texts[position], position)
        arguments = self.arguments.read(template, argument_nodes, position, Use.INSTANCE)
        positional = len(argument_nodes) - sum(map(is_named, argument_nodes))
        site = Site(template, tuple(arguments), positional, position, bool(self._world.dialect.numbers_arguments))
        return instance(site, list(arguments.values()), self._in_record)

    def _field(self, node: Node, expected: Type | None) -> Value:
        return self._field_of(self.value(node[1], expected), node, expected)

    def _field_of(self, base: Value, node: Node, _expected: Type | None) -> Value:
        name = self._texts[node[2]]
        if isinstance(base, Record):
            if name in base.shape.index:
                return access(base, name, base.shape.types[base.shape.index[name]], self._in_record)
            known = list(base.shape.index)
        elif isinstance(base, Term) and isinstance(base.type, RecordType):
            if field_type := base.type.field_type(name):
                return access(base, name, field_type, self._in_record)
            known = [field for lineage in base.type.classes for field in lineage.field_types]
        else:
            known = []
        raise Fault(f"{describe(base)} has no field '{name}'{did_you_mean(name, known)}", node[2])

    def _slice(self, node: Node, expected: Type | None) -> Value:
        return self._slice_of(self.value(node[1], expected), node, expected)

    def _slice_of(self, base: Value, node: Node, _expected: Type | None) -> Value:
        _, _, position, pieces, trailing_comma = node
        own, bindings = type_of(base), self._bindings
        if not isinstance(own, ListType):
            raise Fault(f"only a list can be indexed, not {describe(base)}", position)
        groups: list[Value] = []  # lists of indexes
        singles: list[Value] = []
        for piece in pieces:
            index = self._index(piece, bindings)
            if type_of(index) is INT:
                singles.append(index)
            else:
                groups += [make_list(singles, INTEGERS), index] if singles else [index]
                singles = []
        gives_element = trailing_comma is None and (self._world.dialect.indexes_known_lists or items_of(base) is None)
        if len(singles) == 1 and not groups and gives_element:
            return operate(ELEMENT, (base, singles[0]), own.element, bindings)
        indexes, *others = [*groups, make_list(singles, INTEGERS)] if singles else groups
        for group in others:
            indexes = operate(LISTCONCAT, (indexes, group), INTEGERS, bindings)
        if not self._world.dialect.computes_slices and isinstance(indexes, tuple):
            return make_list([operate(ELEMENT, (base, index), own.element, bindings) for index in indexes], own)
        return operate(ELEMENTS, (base, indexes), own, bindings)

    def _index(self, piece: Node, bindings: Bindings) -> Value:
        ends = self._range_ends(piece)
        for end in ends:
            if type_of(end) is not INT and (len(ends) > 1 or type_of(end) is not INTEGERS):
                raise Fault(f"an index must be an int or a list of them, not {describe(end)}", position_of(piece))
        return ends[0] if len(ends) == 1 else operate(INCLUSIVE_RANGE, ends, INTEGERS, bindings)

    def _range_ends(self, piece: Node) -> list[Value]:
        if not _is_range(piece):
            return [self.value(piece)]
        first, last = self.value(piece[1]), self.value(piece[2])
        if piece[0] == "hyphenated":
            if last.__class__ is not int or last > 0:
                raise Fault("expected ',' or '...' before this number", piece[2])
            last = -last
        return [first, last]

    def numbers(self, pieces: list[Node], first_value: Value = STUCK) -> list[int]:
        """Those of a list of constant ranges, in order. `first_value` is a lone piece that is evaluated already."""
        numbers: list[int] = []
        for piece in pieces:
            ends = self._range_ends(piece) if first_value is STUCK else [first_value]
            for end in ends:
                if end.__class__ is not int or end < 0:
                    raise Fault(f"expected a constant number from 0 up, not {describe(end)}", position_of(piece))
            first, last = ends[0], ends[-1]
            if len(numbers) + abs(first - last) >= MAX_LIST_LENGTH:
                raise Fault(f"this range is over the limit of {MAX_LIST_LENGTH:,} numbers", position_of(piece))
            numbers += range(first, last + 1) if first <= last else range(first, last - 1, -1)
        self._world.spend(len(numbers) >> 4)
        return numbers

    def spans(self, pieces: list[Node]) -> list[Span]:
        """The bits that `{pieces}` names, as runs, from the last."""
        spans: list[Span] = []
        for number in reversed(self.numbers(pieces)):
            if spans and sum(spans[-1]) == number:
                spans[-1] = spans[-1][0], spans[-1][1] + 1
            else:
                spans.append((number, 1))
        return spans

    def _bit_range(self, node: Node, expected: Type | None) -> Value:
        _, base_node, position, pieces = node
        base, spans = self.value(base_node, expected), self.spans(pieces)
        own = type_of(base)
        if base.__class__ is not int and not isinstance(own, BitsType):
            raise Fault(f"only bits or a constant int has a range of bits, not {describe(base)}", position)
        width = own.width if isinstance(own, BitsType) else 64
        highest = max(low + count for low, count in spans) - 1
        if highest >= width or sum(count for _, count in spans) > MAX_BITS_WIDTH:
            raise Fault(f"this range, up to bit {highest}, does not fit a value of {width} bits", position)
        return gather([(base, low, count) for low, count in spans])

    def _paste(self, node: Node, expected: Type | None) -> Value:
        return self._pasted(self.value(node[1], expected), node, expected)

    def _pasted(self, left: Value, node: Node, expected: Type | None) -> Value:
        _, _, position, right_node = node
        if right_node is None and self._texts[position + 1] not in _AFTER_TRAILING_PASTE:
            raise Fault("expected a value after '#'", position + 1)
        own = type_of(left)
        if isinstance(own, ListType):
            if right_node is None:
                return left
            right = self.value(right_node, expected)
            if not isinstance(type_of(right), ListType):
                raise Fault(f"only a list can be pasted to a list, not {describe(right)}", position)
            return operate(LISTCONCAT, (left, right), own, self._bindings)
        left = self._text(left, position)
        return concatenate(
            [left, "" if right_node is None else self._text(self.name(right_node), position)], self._world
        )

    def _text(self, value: Value, position: int) -> Value:
        if value is None:
            raise Fault("'?' cannot be pasted", position)
        return value if type_of(value) is STRING else cast(value, STRING, self._in_record)

    def _cond(self, node: Node, expected: Type | None) -> Value:
        _, position, cases, _ = node
        args, positions = [], []
        for _, test, result in cases:
            args += [self.value(test), self.value(result, expected)]
            positions += [position_of(test), position_of(result)]
        return self._call(Call("!cond", args, positions, position, None, expected, self._bindings))

    def _operation(self, node: Node, expected: Type | None) -> Value:
        _, position, type_node, operands = node
        name, operands = self._texts[position], operands or []
        if name in _ITERATIONS:
            _require_operands(name, operands, *((5, 5) if name == "!foldl" else (3, 3)), position)
            if type_node is not None:
                raise Fault(f"{name} takes no <type>", position)
            return (
                self._foldl(operands, position) if name == "!foldl" else self._each(name, operands, expected, position)
            )
        signature = SIGNATURES.get(name)
        if signature is None:
            raise Fault(f"there is no operator '{name}'{did_you_mean(name, [*SIGNATURES, *_ITERATIONS])}", position)
        if signature.takes_type == (type_node is None):
            raise Fault(f"{name} needs a <type>" if type_node is None else f"{name} takes no <type>", position)
        parameter = None if type_node is None else self.type_named(type_node)
        if parameter is STRING and self._texts[type_node] == "code":
            raise Fault("an operator cannot take the type 'code'; write 'string'", type_node)
        _require_operands(name, operands, signature.least, signature.most, position)
        if name == "!if":
            args = [self.value(operands[0]), self.value(operands[1], expected), self.value(operands[2], expected)]
        elif name in ("!listconcat", "!listremove"):
            args, wanted = [], expected
            for operand in operands:
                args.append(self.value(operand, wanted))
                own = type_of(args[-1])
                wanted = common_type(wanted, own) if wanted and own else own
                wanted = wanted if isinstance(wanted, ListType) else None
        else:
            args = [self.value(operand) for operand in operands]
        positions = [position_of(operand) for operand in operands]
        return self._call(Call(name, args, positions, position, parameter, expected, self._bindings))

    def _call(self, call: Call) -> Value:
        try:
            return SIGNATURES[call.name].build(call)
        except Fault as fault:
            raise self._placed(fault, call.position) from None

    def _placed(self, fault: Fault, position: int) -> Fault:
        """Like LLVM, lay a failure to fold at the record's door; but also say where in it."""
        draft = self._scopes.draft
        if fault.position is None and draft is not None:
            fault.position = draft.positions[0]
            fault.notes.append(("in this operation", position))
        return fault.at(position)

    def _declared(self, node: Node, variable_type: Type) -> Variable:
        if node.__class__ is not int or self._kinds[node] != "NAME":
            raise Fault("expected a name for the operator's variable", position_of(node))
        name, draft = self._texts[node], self._scopes.draft
        if isinstance(self._scopes.inner.get(name), Variable) and self._scopes.inner[name].name == name:
            raise Fault(f"'{name}' is the variable of an enclosing operator already", node)
        if draft is not None and name in draft.shape.index:
            raise Fault(f"'{name}' is a field, so it cannot be the operator's variable", node)
        return self._world.variable(name, variable_type, OPERATOR_VARIABLE)

    def _body(self, node: Node, variables: tuple[Variable, ...], expected: Type | None) -> tuple[Value, Type]:
        scopes = self._scopes
        outer = scopes.inner
        scopes.inner = outer | {variable.name: variable for variable in variables}
        try:
            body = self.value(node, expected)
        finally:
            scopes.inner = outer
        own = type_of(body)
        if own is None:
            raise Fault("the type of this expression is unknown", position_of(node))
        return body, own

    def _each(self, name: str, operands: list[Node], expected: Type | None, position: int) -> Value:
        subject = self.value(operands[1])
        own = type_of(subject)
        filters = name == "!filter"
        if own is None or not (isinstance(own, ListType) or (own is DAG and not filters)):
            raise Fault(f"{name} cannot go through {describe(subject)}", position_of(operands[1]))
        variables = (self._declared(operands[0], own.element if isinstance(own, ListType) else DAG),)
        wanted = expected.element if isinstance(expected, ListType) and not filters else None
        body, body_type = self._body(operands[2], variables, wanted)
        result_type = own if filters or own is DAG else body_type.list_of()
        return self._iterate(Filter if filters else Foreach, variables, [subject, body], result_type, position)

    def _foldl(self, operands: list[Node], position: int) -> Value:
        start, items = self.value(operands[0]), self.value(operands[1])
        start_type, list_type = type_of(start), type_of(items)
        if start_type is None:
            raise Fault("the start of a !foldl cannot be '?'", position_of(operands[0]))
        if not isinstance(list_type, ListType):
            raise Fault(f"!foldl cannot go through {describe(items)}", position_of(operands[1]))
        variables = self._declared(operands[2], start_type), self._declared(operands[3], list_type.element)
        if variables[0].name == variables[1].name:
            raise Fault("the two variables of a !foldl need different names", operands[3])
        body, body_type = self._body(operands[4], variables, None)
        if body_type is not start_type:
            message = f"this must have the type of the !foldl's start, {start_type}, but has {body_type}"
            raise Fault(message, position_of(operands[4]))
        return self._iterate(Foldl, variables, [start, items, body], start_type, position)

    def _iterate(
        self, kind: type[Iteration], variables: tuple[Variable, ...], args: list[Value], result: Type, position: int
    ) -> Value:
        outermost = not any(
            isinstance(value, Term) and value.waits & OPERATOR_VARIABLE for value in self._scopes.inner.values()
        )
        try:
            return kind.of(Binder(variables, args[-1], result, outermost), args, self._bindings)
        except Fault as fault:
            raise self._placed(fault, position) from None


def _is_range(node: Node) -> bool:
    return node.__class__ is not int and node[0] in ("range", "hyphenated")


def _require_operands(name: str, operands: list[Node], least: int, most: int, position: int) -> None:
    if not least <= len(operands) <= most:
        wanted = f"{least}" if least == most else f"at least {least}" if len(operands) < least else f"at most {most}"
        raise Fault(f"the number of operands of {name} must be {wanted}, not {len(operands)}", position)
