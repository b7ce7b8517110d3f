"""Carries out statements, in the order of the text."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.arguments import Use
from isel.tablegen.eval.bodies import Bodies, OuterLet
from isel.tablegen.eval.casts import STUCK, describe, fit, type_of
from isel.tablegen.eval.expansion import Expansion, prototypes_in
from isel.tablegen.eval.expressions import Expressions
from isel.tablegen.eval.keeper import RecordKeeper
from isel.tablegen.eval.operators.operations import choose, free_variables, is_incomplete
from isel.tablegen.eval.operators.ranges import constant_index
from isel.tablegen.eval.prototypes import Entry, Loop
from isel.tablegen.eval.recovery import Recovery
from isel.tablegen.eval.resolvers import CLASS_ARGUMENT, LOOP_VARIABLE, MULTICLASS_ARGUMENT
from isel.tablegen.eval.scopes import ARGUMENT_RANK, LOOP_RANK, Scopes
from isel.tablegen.eval.templates import ClassTemplate, Multiclass, Template
from isel.tablegen.eval.terms import concatenate
from isel.tablegen.records import Parameter, Record
from isel.tablegen.syntax import tree
from isel.tablegen.syntax.builder import MAX_NESTING
from isel.tablegen.types import BIT, INTEGERS, STRING, ListType, RecordType
from isel.tablegen.values import Value

_ONCE, _NEVER = BIT.list_of().make([True]), BIT.list_of().make()


class Statements:
    """`on_record` is told the position of each def and defm that is done."""

    def __init__(self, keeper: RecordKeeper, recovery: Recovery, on_record: Callable[[int], None]) -> None:
        self.scopes = Scopes(keeper.context)
        self._keeper = keeper
        self._context = keeper.context
        self._recovery = recovery
        self._on_record = on_record
        self._expressions = Expressions(self.scopes, keeper, recovery)
        self._bodies = Bodies(self.scopes, self._expressions, keeper.context)
        # What the current statement stands in.
        self._loops: list[Loop] = []
        self._multiclass: Multiclass | None = None
        self._depth = 0
        self._runners: dict[type, Callable[[Any], None]] = {
            tree.ClassDefinition: self._class,
            tree.Def: self._def,
            tree.MulticlassDefinition: self._define_multiclass,
            tree.Defm: self._defm,
            tree.Defset: self._defset,
            tree.Deftype: self._deftype,
            tree.Defvar: self._defvar,
            tree.Let: self._let,
            tree.ForeachLoop: self._foreach,
            tree.IfStatement: self._if,
            tree.Assert: self._check,
            tree.Dump: self._check,
        }

    def run(self, node: tree.Statement) -> None:
        try:
            self._runners[node.__class__](node)
        except TableGenError as error:
            error.at(node.position)
            if not isinstance(node, (tree.Def, tree.Defm)) or node.name is not None:
                raise
            self._recovery.go_on_after(error)  # nothing can miss a def that has no name
            self.scopes.close_record()
        except RecursionError:
            raise TableGenError("this is nested too deeply to evaluate", node.position) from None

    def _run_all(self, body: tree.Body) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise TableGenError("this is nested too deeply", body.position)
        for statement in tree.statements_of(body):
            self.run(statement)
        self._depth -= 1

    def _run_in_new_scope(self, body: tree.Body) -> None:
        self.scopes.open_block()
        self._run_all(body)
        self.scopes.close_block()

    def _add(self, entry: Entry) -> None:
        """To the innermost loop, or else the multiclass, or else the file's defs."""
        if self._loops:
            self._loops[-1].entries.append(entry)
            return
        sink = self._multiclass.entries.append if self._multiclass else self._keeper.add
        if isinstance(entry, Loop):
            Expansion(self._keeper, not self._multiclass, sink).run([entry])
        else:
            sink(entry)

    def _require_top_level(self, what: str, allow_loops: bool = False) -> None:
        if self._multiclass or (self._loops and not allow_loops):
            place = "a multiclass" if self._multiclass else "a foreach or an if"
            raise TableGenError(f"a {what} cannot stand inside {place}")

    def _class(self, node: tree.ClassDefinition) -> None:
        name, scopes = node.name, self.scopes
        self._require_top_level("class")
        if name in scopes.type_aliases:
            raise TableGenError(f"'{name}' is the name of a type already")
        if name in scopes.classes:  # it may have been declared ahead, as `class Name;`
            self._context.completes(scopes.classes[name])
        else:
            scopes.classes[name] = ClassTemplate(name, self._keeper.new_prototype(None, node.position))
        template = scopes.classes[name]
        prototype = scopes.prototype = template.prototype
        if template.parameters or prototype.values or prototype.schema.parents:
            error = TableGenError(f"class '{name}' is defined already")
            raise error.with_note("the first definition", prototype.positions[0])
        prototype.positions = (node.position,)
        prototype.name = self._open_template(template, node.parameters, CLASS_ARGUMENT)
        self._bodies.fill(prototype, node, template)
        self._keeper.formulas.learn(prototype)
        scopes.close_block()

    def _open_template(self, template: Template, declarations: list[tree.Declaration], needs: int) -> Value:
        """Open a block with the template's arguments, and return its `NAME`."""
        scopes = self.scopes
        scopes.open_block()
        own_name = scopes.variable(template.own_name, STRING, needs)
        scopes.define_local("NAME", own_name, ARGUMENT_RANK)
        for node in declarations:
            name, declared = node.name.text, scopes.type_named(node.type)
            variable = scopes.variable(template.prefix + name, declared, needs)
            given = None if node.value is None else self._expressions.value(node.value, declared)
            try:
                scopes.define_local(name, variable, ARGUMENT_RANK)
            except TableGenError as error:
                raise error.at(node.name.position) from None
            default = fit(given, declared)
            if default is STUCK:
                message = f"argument '{name}' of type {declared} cannot have the default {describe(given)}"
                raise TableGenError(message, (node.value or node.name).position)
            required = is_incomplete(default, bool(self._context.dialect.casts_instance_arguments))
            template.add_parameter(Parameter(name, variable.name, declared, default, required))
        return own_name

    def _def(self, node: tree.Def) -> None:
        name = self._record_name(node.name)
        if name is None:
            prototype = self._keeper.new_prototype(self._keeper.provisional_name(), node.position, anonymous=True)
        else:
            prototype = self._keeper.new_prototype(name, node.position + 1)
        self._bodies.fill(prototype, node, None)
        self._add(prototype)
        self._on_record(node.position)

    def _record_name(self, node: tree.Expression | None) -> Value:
        if node is None or (name := self._expressions.name(node, STRING)) is None:
            return None
        if type_of(name) is not STRING:
            raise TableGenError(f"a record's name must be a string, not {describe(name)}", node.position)
        if self._multiclass and self._multiclass.own_name in free_variables(name):
            return name
        return self._qualified(name)

    def _qualified(self, name: Value) -> Value:
        """In a multiclass, `NAME # name`."""
        if not self._multiclass:
            return name
        prefix = self.scopes.variable(self._multiclass.own_name, STRING, MULTICLASS_ARGUMENT)
        return concatenate([prefix, name], self._context)

    def _define_multiclass(self, node: tree.MulticlassDefinition) -> None:
        scopes = self.scopes
        self._require_top_level("multiclass")
        if node.name in scopes.multiclasses:
            raise TableGenError(f"multiclass '{node.name}' is defined already")
        multiclass = self._multiclass = scopes.multiclasses[node.name] = Multiclass(node.name)
        own_name = self._open_template(multiclass, node.parameters, MULTICLASS_ARGUMENT)
        # For LLVM, the parents' arguments are in a record.
        scopes.prototype = self._keeper.new_prototype(None, node.position)
        for parent in node.parents:
            multiclass.entries += self._expand(parent, own_name, Use.PARENT_MULTICLASS)
        scopes.prototype = None
        if node.body:
            if not node.body.statements:
                raise TableGenError("a multiclass needs at least one statement", node.body.position + 1)
            self._run_in_new_scope(node.body)
        scopes.close_block()
        self._multiclass = None

    def _expand(self, reference: tree.Reference, name: Value, use: Use) -> list[Entry]:
        """A copy of a multiclass's entries, with its arguments and its `NAME` substituted."""
        multiclass = self.scopes.multiclass_named(reference.name, reference.position)
        arguments = self._expressions.arguments.read(multiclass, reference, use)
        arguments[multiclass.own_name] = name
        entries: list[Entry] = []
        final = not (self._multiclass or self._loops)
        expansion = Expansion(self._keeper, final, entries.append, (reference.position,) if use is Use.DEFM else ())
        expansion.run(multiclass.entries, multiclass.resolver(arguments, self._context, MULTICLASS_ARGUMENT))
        return entries

    def _defm(self, node: tree.Defm) -> None:
        name = self._record_name(node.name)
        if name is None:
            name = self._qualified(self._keeper.provisional_name())
        entries: list[Entry] = []
        classes_begun = False  # the parents are multiclasses, then classes
        for parent in node.parents:
            classes_begun |= parent is not node.parents[0] and parent.name in self.scopes.classes
            if classes_begun:
                self._bodies.inherit(list(prototypes_in(entries)), parent)
            else:
                entries += self._expand(parent, name, Use.DEFM)
        for entry in entries:
            if self._bodies.outer_lets:
                for prototype in prototypes_in([entry]):
                    self._bodies.apply_outer_lets(prototype)
            self._add(entry)
        self._on_record(node.position)

    def _defset(self, node: tree.Defset) -> None:
        self._require_top_level("defset", allow_loops=True)
        name, declared = node.name, self.scopes.type_named(node.type)
        if not (isinstance(declared, ListType) and isinstance(declared.element, RecordType)):
            raise TableGenError(f"the type of a defset must be a list of a class, not {declared}", name.position)
        self.scopes.require_new_global(name.text)
        members: list[Record] = []
        self._keeper.defsets.append((declared.element, members, name.position))
        self._run_all(node.body)
        self._keeper.defsets.pop()
        self.scopes.globals[name.text] = declared.make(members)

    def _deftype(self, node: tree.Deftype) -> None:
        scopes = self.scopes
        if self._multiclass:
            raise TableGenError("a deftype cannot stand inside a multiclass")
        if node.name in scopes.type_aliases or node.name in scopes.classes:
            raise TableGenError(f"'{node.name}' is the name of a type already")
        declared = scopes.type_named(node.type)
        if isinstance(declared, RecordType):
            raise TableGenError(f"a deftype cannot name the class {declared}", node.type.position)
        scopes.type_aliases[node.name] = declared

    def _defvar(self, node: tree.Defvar) -> None:
        self.scopes.define_variable(node, self._expressions.value(node.value))

    def _let(self, node: tree.Let) -> None:
        lets, outer_count = self._bodies.outer_lets, len(self._bodies.outer_lets)
        for item in node.items:
            spans = None if item.bits is None else self._expressions.ranges.spans(item.bits)
            lets.append(OuterLet(item, self._expressions.value(item.value), spans))
        if isinstance(node.body, tree.Block):
            self._run_in_new_scope(node.body)
        else:
            self._run_all(node.body)
        del lets[outer_count:]

    def _foreach(self, node: tree.ForeachLoop) -> None:
        items = self._loop_items(node.items)
        own = type_of(items)
        if not isinstance(own, ListType):
            message = f"a foreach needs a list or a constant range, not {describe(items)}"
            raise TableGenError(message, node.items.position)
        variable = self.scopes.variable(node.variable, own.element, LOOP_VARIABLE)
        self.scopes.open_block()
        self.scopes.define_local(variable.name, variable, LOOP_RANK)
        self._run_loop(Loop(node.position, variable, items, []), node.body)
        self.scopes.close_block()

    def _loop_items(self, node: tree.Piece) -> Value:
        if isinstance(node, tree.Range):
            return INTEGERS.make(self._expressions.ranges.numbers([node]))
        if isinstance(node, tree.BitsLiteral) and node.pieces:
            return INTEGERS.make(self._expressions.ranges.numbers(node.pieces))
        items = self._expressions.value(node)
        return INTEGERS.make([constant_index(items, node)]) if items.__class__ is int else items

    def _if(self, node: tree.IfStatement) -> None:
        test = self._expressions.value(node.condition)
        self._run_loop(Loop(node.position, None, choose(test, _ONCE, _NEVER, _ONCE.type), []), node.then_body)
        if node.else_body is not None:
            self._run_loop(Loop(node.position, None, choose(test, _NEVER, _ONCE, _ONCE.type), []), node.else_body)

    def _run_loop(self, loop: Loop, body: tree.Body) -> None:
        self._loops.append(loop)
        self._run_in_new_scope(body)
        self._add(self._loops.pop())

    def _check(self, node: tree.Assert | tree.Dump) -> None:
        self._add(self._bodies.check(node))
