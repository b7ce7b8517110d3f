"""Carries out statements, in the order of the text."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from isel.tablegen.eval.arguments import Use
from isel.tablegen.eval.bindings import bind
from isel.tablegen.eval.bits import Span
from isel.tablegen.eval.casts import STUCK, describe, fit
from isel.tablegen.eval.drafts import Check, ClassTemplate, Draft, Entry, Loop, Multiclass, Template
from isel.tablegen.eval.expansion import Expansion, drafts_in
from isel.tablegen.eval.expressions import Expressions
from isel.tablegen.eval.operations import choose, free_variables, is_incomplete, operate
from isel.tablegen.eval.operators import INTEGERS, REPR
from isel.tablegen.eval.scopes import ARGUMENT_RANK, DEFVAR_RANK, LOOP_RANK, Scopes
from isel.tablegen.eval.terms import Variable, concatenate
from isel.tablegen.eval.world import World
from isel.tablegen.records import Parameter, Record
from isel.tablegen.syntax.lexer import Tokens
from isel.tablegen.syntax.parser import Node, position_of
from isel.tablegen.types import BIT, STRING, ListType, RecordType, type_of
from isel.tablegen.values import CLASS_ARGUMENT, LOOP_VARIABLE, MULTICLASS_ARGUMENT, Fault, Value

_ONCE, _NEVER = BIT.list_of().make([True]), BIT.list_of().make()


class _Setting(NamedTuple):
    """One `name = value` of an enclosing `let`."""

    name: str
    value: Value
    spans: list[Span] | None
    position: int


class Statements:
    def __init__(self, tokens: Tokens, world: World, on_record: Callable[[int], None]) -> None:
        self.scopes = Scopes(world)
        self._texts = tokens.texts
        self._world = world
        self._on_record = on_record
        self._expressions = Expressions(tokens, self.scopes, world)
        self._settings: list[_Setting] = []
        self._loops: list[Loop] = []
        self._multiclass: Multiclass | None = None
        self._runners: dict[str, Callable[[Node], None]] = {
            "class": self._class,
            "def": self._def,
            "multiclass": self._define_multiclass,
            "multiclass_alias": self._define_multiclass,
            "defm": self._defm,
            "defset": self._defset,
            "deftype": self._deftype,
            "defvar": self._defvar,
            "let": self._let,
            "foreach": self._foreach,
            "if": self._if,
            "assert": self._check_statement,
            "dump": self._check_statement,
        }

    def run(self, node: Node) -> None:
        try:
            self._runners[node[0]](node)
        except Fault as fault:
            fault.at(position_of(node))
            if node[0] not in ("def", "defm") or node[2] is not None:
                raise
            self._world.go_on_after(fault)  # nothing can miss a def that has no name
            self.scopes.close_record()
        except RecursionError:
            raise Fault("this is nested too deeply to evaluate", position_of(node)) from None

    def _run_all(self, scope: Node) -> None:
        for statement in scope[2] if scope[0] == "block" else scope[1:]:
            self.run(statement)

    def _add(self, entry: Entry) -> None:
        if self._loops:
            self._loops[-1].entries.append(entry)
            return
        sink = self._multiclass.entries.append if self._multiclass else self._world.add_entry
        if isinstance(entry, Loop):
            Expansion(self._world, not self._multiclass, sink).run([entry])
        else:
            sink(entry)

    def _require_top_level(self, what: str, allow_loops: bool = False) -> None:
        if self._multiclass or (self._loops and not allow_loops):
            raise Fault(f"a {what} cannot stand inside {'a multiclass' if self._multiclass else 'a foreach or an if'}")

    def _class(self, node: Node) -> None:
        _, position, parameters, parents, body = node
        name, scopes, world = self._texts[position], self.scopes, self._world
        self._require_top_level("class")
        if name in scopes.type_aliases:
            raise Fault(f"'{name}' is the name of a type already")
        template = scopes.classes.get(name)
        if template is None:
            template = scopes.classes[name] = ClassTemplate(name, world.new_draft(None, position))
        elif template.parameters or template.draft.values or template.draft.shape.parents:
            fault = Fault(f"class '{name}' is defined already")
            fault.notes.append(("the first definition", template.draft.positions[0]))
            raise fault
        draft = scopes.draft = template.draft
        draft.positions = (position,)
        draft.name = self._open_template(template, parameters, CLASS_ARGUMENT)
        self._fill(draft, parents, body, template)
        scopes.close_block()

    def _open_template(self, template: Template, declarations: list[Node] | None, waits: int) -> Value:
        """Open a block with the template's arguments, and return its `NAME`."""
        scopes, world = self.scopes, self._world
        scopes.open_block()
        own_name = world.variable(template.own_name, STRING, waits)
        scopes.define_local("NAME", own_name, ARGUMENT_RANK)
        for _, _, type_node, position, default_node in declarations or ():
            name, declared = self._texts[position], self._expressions.type_named(type_node)
            variable = world.variable(template.prefix + name, declared, waits)
            given = None if default_node is None else self._expressions.value(default_node, declared)
            try:
                scopes.define_local(name, variable, ARGUMENT_RANK)
            except Fault as fault:
                raise fault.at(position) from None
            default = fit(given, declared)
            if default is STUCK:
                message = f"argument '{name}' of type {declared} cannot have the default {describe(given)}"
                raise Fault(message, position_of(default_node))
            required = is_incomplete(default, bool(world.dialect.casts_instance_arguments))
            template.add_parameter(Parameter(name, variable.name, declared, default, required))
        return own_name

    def _def(self, node: Node) -> None:
        _, position, name_node, parents, body = node
        name = self._record_name(name_node)
        if name is None:
            draft = self._world.new_draft(self._world.provisional_name(), position, True)
        else:
            draft = self._world.new_draft(name, position + 1)
        self.scopes.draft = draft
        self._fill(draft, parents, body, None)
        self._add(draft)
        self._on_record(position)

    def _record_name(self, node: Node) -> Value:
        name = None if node is None else self._expressions.name(node, STRING)
        if name is None:
            return None
        if type_of(name) is not STRING:
            raise Fault(f"a record's name must be a string, not {describe(name)}", position_of(node))
        return (
            name if not self._multiclass or self._multiclass.own_name in free_variables(name) else self._qualified(name)
        )

    def _qualified(self, name: Value) -> Value:
        if not self._multiclass:
            return name
        return concatenate(
            [self._world.variable(self._multiclass.own_name, STRING, MULTICLASS_ARGUMENT), name], self._world
        )

    def _fill(self, draft: Draft, parents: list[Node] | None, body: list[Node], template: ClassTemplate | None) -> None:
        for reference in parents or ():
            self._inherit([draft], reference)
            if template:
                template.note_parents()
        if self._settings:
            self._apply_settings(draft)
        for member in body:
            tag = member[0]
            if tag == "override":
                self._override(draft, member)
            elif tag == "declaration":
                self._declare(draft, member, template)
            elif tag == "defvar":
                self._defvar(member)
            else:
                draft.checks += (self._check(member),)
        self.scopes.close_record()

    def _inherit(self, drafts: list[Draft], reference: Node) -> None:
        _, position, argument_nodes = reference
        parent = self.scopes.class_named(self._texts[position], position)
        arguments = self._expressions.arguments.read(parent, argument_nodes or [], position, Use.PARENT_CLASS)
        for draft in drafts:
            if draft is parent.draft or (isinstance(draft.name, Variable) and self._is_ancestor(draft, parent)):
                raise Fault(f"'{parent}' cannot derive from itself", position)
            try:
                parent.merge_into(draft, self._world)
            except Fault as fault:
                raise fault.at(position) from None
            try:
                draft.inherit(parent, arguments, self._world)
            except Fault as fault:
                raise draft.blame(fault) from None

    def _is_ancestor(self, draft: Draft, parent: ClassTemplate) -> bool:
        return any(self.scopes.classes[name].draft is draft for name in parent.draft.shape.superclasses)

    def _apply_settings(self, draft: Draft) -> None:
        for name, value, spans, position in self._settings:
            try:
                draft.assign(name, value, spans)
            except Fault as fault:
                raise draft.blame(fault.at(position)) from None

    def _declare(self, draft: Draft, node: Node, template: ClassTemplate | None) -> None:
        _, loose, type_node, position, value_node = node
        name, declared = self._texts[position], self._expressions.type_named(type_node)
        if name == "NAME" or name in self.scopes.inner:
            raise Fault(f"'{name}' is a variable here, so it cannot be a field", position)
        try:
            draft.declare(name, declared, loose is not None)
            if template:
                template.note_field(name)
            if value_node is not None:
                position = position_of(value_node)
                draft.assign(name, self._expressions.value(value_node, declared))
        except Fault as fault:
            raise fault.at(position) from None

    def _override(self, draft: Draft, node: Node) -> None:
        _, position, pieces, value_node = node
        name = self._texts[position]
        try:
            spans = None if pieces is None else self._expressions.spans(pieces)
            expected = draft.shape.types[draft.slot_of(name)]
            draft.assign(name, self._expressions.value(value_node, None if spans else expected), spans)
        except Fault as fault:
            raise fault.at(position) from None

    def _define_multiclass(self, node: Node) -> None:
        _, position, parameters, parents, *block = node
        name, scopes = self._texts[position], self.scopes
        self._require_top_level("multiclass")
        if name in scopes.multiclasses:
            raise Fault(f"multiclass '{name}' is defined already")
        multiclass = self._multiclass = scopes.multiclasses[name] = Multiclass(name)
        own_name = self._open_template(multiclass, parameters, MULTICLASS_ARGUMENT)
        scopes.draft = self._world.new_draft(None, position)  # for LLVM, the parents' arguments are in a record
        for reference in parents or ():
            multiclass.entries += self._expand(reference, own_name, False, ())
        scopes.draft = None
        if block:
            if not block[0][2]:
                raise Fault("a multiclass needs at least one statement", block[0][1] + 1)
            scopes.open_block()
            self._run_all(block[0])
            scopes.close_block()
        scopes.close_block()
        self._multiclass = None

    def _expand(self, reference: Node, name: Value, final: bool, site: tuple[int, ...]) -> list[Entry]:
        _, position, argument_nodes = reference
        multiclass = self.scopes.multiclass_named(self._texts[position], position)
        use = Use.DEFM if site else Use.PARENT_MULTICLASS
        arguments = self._expressions.arguments.read(multiclass, argument_nodes or [], position, use)
        arguments[multiclass.own_name] = name
        entries: list[Entry] = []
        bindings = multiclass.bindings(arguments, self._world, MULTICLASS_ARGUMENT)
        Expansion(self._world, final, entries.append, site).run(multiclass.entries, bindings)
        return entries

    def _defm(self, node: Node) -> None:
        _, position, name_node, references = node
        name = self._record_name(name_node)
        if name is None:
            name = self._qualified(self._world.provisional_name())
        entries: list[Entry] = []
        classes_begun = False
        for reference in references:
            classes_begun |= reference is not references[0] and self._texts[reference[1]] in self.scopes.classes
            if classes_begun:
                self._inherit(list(drafts_in(entries)), reference)
            else:
                entries += self._expand(reference, name, not (self._multiclass or self._loops), (reference[1],))
        for entry in entries:
            if self._settings:
                for draft in drafts_in([entry]):
                    self._apply_settings(draft)
            self._add(entry)
        self._on_record(position)

    def _defset(self, node: Node) -> None:
        _, type_node, position, block = node
        self._require_top_level("defset", allow_loops=True)
        name, declared = self._texts[position], self._expressions.type_named(type_node)
        if not (isinstance(declared, ListType) and isinstance(declared.element, RecordType)):
            raise Fault(f"the type of a defset must be a list of a class, not {declared}", position)
        self.scopes.require_new_global(name)
        members: list[Record] = []
        self._world.defsets.append((declared.element, members, position))
        self._run_all(block)
        self._world.defsets.pop()
        self.scopes.globals[name] = declared.make(members)

    def _deftype(self, node: Node) -> None:
        _, position, type_node = node
        name, scopes = self._texts[position], self.scopes
        if self._multiclass:
            raise Fault("a deftype cannot stand inside a multiclass")
        if name in scopes.type_aliases or name in scopes.classes:
            raise Fault(f"'{name}' is the name of a type already")
        declared = self._expressions.type_named(type_node)
        if isinstance(declared, RecordType):
            raise Fault(f"a deftype cannot name the class {declared}", position_of(type_node))
        scopes.type_aliases[name] = declared

    def _defvar(self, node: Node) -> None:
        _, position, value_node = node
        name, scopes = self._texts[position], self.scopes
        value = self._expressions.value(value_node)
        try:
            if scopes.draft is not None:
                scopes.define_in_record(name, value)
            elif scopes.in_block:
                scopes.define_local(name, value, DEFVAR_RANK)
            else:
                scopes.require_new_global(name)
                scopes.globals[name] = value
        except Fault as fault:
            raise fault.at(position) from None

    def _let(self, node: Node) -> None:
        _, settings, scope = node
        outer = len(self._settings)
        for _, position, pieces, value_node in settings:
            spans = None if pieces is None else self._expressions.spans(pieces)
            self._settings.append(_Setting(self._texts[position], self._expressions.value(value_node), spans, position))
        if scope[0] == "block":
            self._run_block(scope)
        else:
            self._run_all(scope)
        del self._settings[outer:]

    def _run_block(self, scope: Node) -> None:
        self.scopes.open_block()
        self._run_all(scope)
        self.scopes.close_block()

    def _foreach(self, node: Node) -> None:
        _, position, name_position, piece, scope = node
        tag = None if piece.__class__ is int else piece[0]
        if tag == "bits" and piece[2]:
            items = INTEGERS.make(self._expressions.numbers(piece[2]))
        elif tag in ("range", "hyphenated"):
            items = INTEGERS.make(self._expressions.numbers([piece]))
        elif (items := self._expressions.value(piece)).__class__ is int:
            items = INTEGERS.make(self._expressions.numbers([piece], items))
        own = type_of(items)
        if not isinstance(own, ListType):
            raise Fault(f"a foreach needs a list or a constant range, not {describe(items)}", position_of(piece))
        variable = self._world.variable(self._texts[name_position], own.element, LOOP_VARIABLE)
        self.scopes.open_block()
        self.scopes.define_local(variable.name, variable, LOOP_RANK)
        self._run_loop(Loop(position, variable, items, []), scope)
        self.scopes.close_block()

    def _run_loop(self, loop: Loop, scope: Node) -> None:
        self._loops.append(loop)
        self._run_block(scope)
        self._add(self._loops.pop())

    def _if(self, node: Node) -> None:
        _, position, test_node, then_scope, else_scope = node
        test = self._expressions.value(test_node)
        self._run_loop(Loop(position, None, choose(test, _ONCE, _NEVER, _ONCE.type), []), then_scope)
        if else_scope is not None:
            self._run_loop(Loop(position, None, choose(test, _NEVER, _ONCE, _ONCE.type), []), else_scope)

    def _check_statement(self, node: Node) -> None:
        self._add(self._check(node))

    def _check(self, node: Node) -> Check:
        tag, first, message_node = node
        if tag == "assert":
            return Check(
                position_of(first), False, self._expressions.value(first), self._expressions.value(message_node)
            )
        message = self._expressions.value(message_node)
        if isinstance(message, Record):
            message = operate(REPR, [message], STRING, bind(self._world, {}, 0))
        return Check(first, True, None, message)
