"""Lowers tree-sitter's concrete tree to `isel.cxx.text.syntax`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from tree_sitter import Node

from isel.cxx.text import syntax
from isel.cxx.text.grammar import concrete_tree, number, operator_of, plain_name, text_of, unescaped
from isel.cxx.text.preprocess import clean
from isel.cxx.text.syntax import Expression, Statement, Type, Unsupported, Variable
from isel.cxx.values import I8

MAX_SIZE = 100_000  # characters of one predicate or transform
MAX_DEPTH = 150

_NAMES = ("identifier", "field_identifier", "type_identifier", "qualified_identifier", "namespace_identifier")
_TEMPLATED = ("template_function", "template_method", "template_type", "dependent_name")
_DECLARED = (*_NAMES, *_TEMPLATED, "operator_name", "destructor_name", "structured_binding_declarator")
_CASTS = ("static_cast", "const_cast", "reinterpret_cast")
_WORDS = {"true": True, "false": False, "null": None, "nullptr": None}
_SPELLED_OPERATORS = {"and": "&&", "or": "||", "not": "!"}
_AUTO = Type("auto")


@lru_cache(maxsize=4096)
def parse_code(code: str) -> syntax.Block:
    """The C++ of a `.td` file: an expression, which becomes a `return`, or a function's body."""
    if len(code) > MAX_SIZE:
        return _block([Unsupported(f"code over the limit of {MAX_SIZE:,} characters")], 1)
    text = (clean(code).text if any(sign in code for sign in ("/", "#", "assert", "LLVM_")) else code).rstrip()
    body = text if text.endswith((";", "}")) else f"return ({text}\n);"
    root = concrete_tree(f"void f() {{{body}\n}}")
    block = root.children[0].child_by_field_name("body") if root.child_count == 1 else None
    return Lowering(1).block(block) if block else _block([Unsupported("code that does not parse")], 1)


def parse_member(text: str, line: int) -> list[syntax.Function | Variable | Statement]:
    """One declaration, from a namespace or a class, whose text starts at `line`."""
    lowering = Lowering(line)
    root = concrete_tree(text + ";")
    if root.has_error or (root.children and root.children[0].type == "expression_statement"):
        inner = concrete_tree(f"struct _ {{ {text};}};")
        members = inner.children[0].child_by_field_name("body")
        if members is not None and (not inner.has_error or root.children[0].type != "function_definition"):
            root = members
    return [member for child in root.named_children[:1] for member in lowering.members(child)]


def _block(statements: Sequence[Statement], line: int) -> syntax.Block:
    return syntax.Block(lambda: statements, line)


class _NotLoweredError(Exception):
    pass


def _part(node: Node, field: str) -> Node:
    if (found := node.child_by_field_name(field)) is None:
        raise _NotLoweredError
    return found


def _has(node: Node, *words: str) -> bool:
    kinds = ("type_qualifier", "storage_class_specifier")
    return any(child.type in kinds and text_of(child) in words for child in node.children)


def inner_declarator(node: Node) -> Node | None:
    if node.type in ("reference_declarator", "parenthesized_declarator", "attributed_declarator"):
        return node.named_children[0] if node.named_child_count else None
    return node.child_by_field_name("declarator")


def _declarator_chain(node: Node | None) -> Iterator[Node]:
    """From the outermost declarator to the name that is declared."""
    while node is not None:
        yield node
        node = None if node.type in _DECLARED else inner_declarator(node)


class Lowering:
    def __init__(self, first_line: int) -> None:
        self._first_line = first_line
        self._depth = 0

    def line(self, node: Node) -> int:
        return self._first_line + node.start_point[0]

    def _unsupported(self, node: Node) -> Unsupported:
        text = " ".join(text_of(node)[:200].split())
        return Unsupported(f"`{text if len(text) <= 40 else text[:37] + '...'}`", self.line(node))

    # Declarations

    def members(self, node: Node) -> Sequence[syntax.Function | Variable | Statement]:
        """What a declaration in a namespace or class declares."""
        try:
            if node.type == "template_declaration":
                template = tuple(map(self._template_parameter, _part(node, "parameters").named_children))
                inner = self.members(node.named_children[-1])
                return [it._replace(template=template) for it in inner if isinstance(it, syntax.Function)]
            if node.type not in ("function_definition", "declaration", "field_declaration"):
                return self.statements(node)
            chain = list(_declarator_chain(node.child_by_field_name("declarator")))
            if any(it.type in ("function_declarator", "operator_cast") for it in chain):
                return [self._function(node, chain)]
            return [*self._definitions_in(node), *self._variables(node)]
        except _NotLoweredError:
            return [self._unsupported(node)]

    def _template_parameter(self, node: Node) -> Variable:
        if "type_parameter" not in node.type:
            return self._parameter(node)
        default = node.child_by_field_name("default_type")
        name = plain_name(node.named_children[0]) if node.named_child_count else ""
        return Variable(Type("typename"), name, default and self._type(default))

    def _function(self, node: Node, chain: list[Node]) -> syntax.Function:
        declarator = next((it for it in chain if it.type.endswith("function_declarator")), None)
        if declarator is None or declarator.has_error:
            raise _NotLoweredError
        result = self._declared_type(node, chain[: chain.index(declarator)])
        body = node.child_by_field_name("body")
        lists = [child for child in node.children if child.type == "field_initializer_list"]
        return syntax.Function(
            plain_name(chain[-1]),
            self._type(_part(chain[0], "type")) if chain[0].type == "operator_cast" else result,
            self._parameters(declarator),
            body and self.block(body),
            self.line(node),
            initializers=tuple(self._initializer(it) for inits in lists for it in inits.named_children),
            is_const=_has(declarator, "const"),
            is_static=_has(node, "static"),
        )

    def _initializer(self, node: Node) -> Variable:
        if node.has_error or node.named_child_count < 2:
            raise _NotLoweredError
        return self._initialized(Variable(_AUTO, plain_name(node.named_children[0])), node.named_children[-1])

    def _parameters(self, declarator: Node) -> tuple[Variable, ...]:
        nodes = _part(declarator, "parameters").named_children
        return tuple(self._parameter(node) for node in nodes if text_of(node) != "void")

    def _parameter(self, node: Node) -> Variable:
        if not node.type.endswith("parameter_declaration") or node.type.startswith("variadic"):
            raise _NotLoweredError
        variable = self._variable(node, node.child_by_field_name("declarator"))
        default = node.child_by_field_name("default_value")
        return variable._replace(value=default and self.expression(default))

    def _variables(self, node: Node) -> list[Variable]:
        variables: list[Variable] = []
        if node.has_error and not any(child.type == "init_declarator" for child in node.children):
            raise _NotLoweredError
        for index, child in enumerate(node.children):
            field = node.field_name_for_child(index)
            if field == "declarator":
                variables.append(self._variable(node, child))
            elif field in ("default_value", "value") and variables:
                variables[-1] = self._initialized(variables[-1], child)
            elif child.is_error or child.is_missing:
                raise _NotLoweredError
        return variables

    def _variable(self, holder: Node, declarator: Node | None) -> Variable:
        chain = list(_declarator_chain(declarator))
        named = chain[-1] if chain and chain[-1].type in _DECLARED else None
        variable = Variable(self._declared_type(holder, chain), "", is_static=_has(holder, "static"))
        if named is not None and named.type == "structured_binding_declarator":
            variable = variable._replace(bindings=tuple(map(text_of, named.named_children)))
        elif named is not None:
            variable = variable._replace(name=plain_name(named))
        if chain and chain[0].type == "init_declarator":
            if any(child.is_error for child in chain[0].children):
                raise _NotLoweredError
            return self._initialized(variable, _part(chain[0], "value"))
        calls = [it for it in chain if it.type == "function_declarator" and it.children[0].type in _NAMES]
        if calls:  # without knowing the types, the grammar reads `SDLoc DL(N);` as declaring a function
            call = Lowering(self.line(calls[0])).reparsed("f" + text_of(_part(calls[0], "parameters")))
            return variable._replace(arguments=call.arguments if isinstance(call, syntax.Call) else (call,))
        return variable

    def reparsed(self, text: str) -> Expression:
        root = concrete_tree(f"auto _ = ({text});")
        if root.has_error or root.child_count != 1:
            raise _NotLoweredError
        return self.expression(_part(_part(root.children[0], "declarator"), "value"))

    def _initialized(self, variable: Variable, value: Node) -> Variable:
        if value.type == "argument_list":
            return variable._replace(arguments=self._expressions(value))
        return variable._replace(value=self.expression(value))

    def _declared_type(self, holder: Node, chain: Sequence[Node]) -> Type:
        base = holder.child_by_field_name("type")
        found = self._type(base) if base else Type("void")
        kinds = [it.type.removeprefix("abstract_") for it in chain]
        sizes = [it.child_by_field_name("size") for it in reversed(chain) if it.type.endswith("array_declarator")]
        return found._replace(
            pointers=kinds.count("pointer_declarator"),
            is_const=_has(holder, "const", "constexpr"),
            is_reference="reference_declarator" in kinds,
            dimensions=tuple(size and self.expression(size) for size in sizes),
        )

    def _type(self, node: Node) -> Type:
        if node.type == "type_descriptor":
            return self._declared_type(node, list(_declarator_chain(node.child_by_field_name("declarator"))))
        if node.type in ("primitive_type", "sized_type_specifier"):
            return Type(" ".join(text_of(node).split()))
        if node.type.endswith("_specifier") and node.type != "placeholder_type_specifier":
            name = node.child_by_field_name("name")
            if name is None and node.type == "struct_specifier" and node.child_by_field_name("body"):
                return Type("struct", definition=self._class(node))
            return Type(plain_name(name) if name else "int" if node.type == "enum_specifier" else "anonymous")
        if node.type in (*_NAMES, *_TEMPLATED, "dependent_type"):
            return Type(plain_name(node), self._template_arguments(node))
        return _AUTO

    def _template_arguments(self, node: Node) -> tuple[Expression, ...]:
        if node.type == "template_argument_list":
            return self._expressions(node)
        return tuple(argument for child in node.named_children for argument in self._template_arguments(child))

    def _definitions_in(self, declaration: Node) -> Sequence[Statement]:
        """The class or enumeration that a declaration defines as its type."""
        base = declaration.child_by_field_name("type")
        return self.statements(base) if base is not None and base.child_by_field_name("body") else ()

    def _enum(self, node: Node) -> syntax.Enum:
        if node.has_error:
            raise _NotLoweredError
        enumerators = []
        for it in _part(node, "body").named_children:
            value = it.child_by_field_name("value")
            enumerators.append((text_of(_part(it, "name")), value and self.expression(value)))
        name, base = node.child_by_field_name("name"), node.child_by_field_name("base")
        is_scoped = any(child.type in ("class", "struct") for child in node.children)
        return syntax.Enum(
            plain_name(name) if name else "", base and self._type(base), tuple(enumerators), is_scoped, self.line(node)
        )

    def _class(self, node: Node) -> syntax.Class:
        fields: list[Variable] = []
        members = _part(node, "body").named_children
        for member in members:
            if member.type == "field_declaration" and not _has(member, "static"):
                chain = _declarator_chain(member.child_by_field_name("declarator"))
                if not any(it.type == "function_declarator" for it in chain):
                    fields += [it for it in self.members(member) if isinstance(it, Variable)]

        def methods() -> list[syntax.Function]:
            found = [it for member in members if member.type == "function_definition" for it in self.members(member)]
            return [it for it in found if isinstance(it, syntax.Function) and it.body]

        return syntax.Class(
            plain_name(name) if (name := node.child_by_field_name("name")) else "struct",
            tuple(fields),
            methods,
            self.line(node),
        )

    # Statements

    def block(self, node: Node) -> syntax.Block:
        def lower() -> list[Statement]:
            if node.type != "compound_statement" or node.children[-1].is_missing:
                return [self._unsupported(node)]
            return [it for child in node.named_children for it in self.statements(child)]

        return syntax.Block(lower, self.line(node))

    def _statement(self, node: Node) -> Statement:
        statements = self.statements(node)
        is_plain = len(statements) == 1 and node.type != "declaration"
        return statements[0] if is_plain else _block(statements, self.line(node))

    def statements(self, node: Node) -> Sequence[Statement]:
        self._depth += 1
        try:
            if self._depth > MAX_DEPTH:
                return [Unsupported(f"code over {MAX_DEPTH} levels deep", self.line(node))]
            if node.type != "compound_statement" and any(it.is_error or it.is_missing for it in node.children):
                raise _NotLoweredError
            return self._statements(node, self.line(node))
        except _NotLoweredError:
            return [self._unsupported(node)]
        finally:
            self._depth -= 1

    def _statements(self, node: Node, line: int) -> Sequence[Statement]:
        children = node.named_children
        match node.type:
            case "compound_statement":
                return [self.block(node)]
            case "expression_statement":
                return [syntax.Evaluation(self._expressions(node), line)] if children else []
            case "declaration":
                return [*self._definitions_in(node), syntax.Evaluation(tuple(self._variables(node)), line)]
            case "return_statement":
                return [syntax.Jump("return", self.expression(children[0]) if children else None, line)]
            case "break_statement" | "continue_statement":
                return [syntax.Jump(node.type.removesuffix("_statement"), None, line)]
            case "goto_statement":
                return [syntax.Jump(text_of(children[0]), None, line)]
            case "labeled_statement":
                return [syntax.Label(text_of(children[0]), line), *self.statements(children[-1])]
            case "case_statement":
                value = node.child_by_field_name("value")
                body = [it for child in children[value is not None :] for it in self.statements(child)]
                return [syntax.Case(value and self.expression(value), line), *body]
            case "attributed_statement" | "else_clause" | "init_statement":
                return self.statements(children[-1])
            case "if_statement" | "switch_statement" | "while_statement":
                return [self._conditional_statement(node, line)]
            case "do_statement":
                condition, body_node = self.expression(_part(node, "condition")), _part(node, "body")
                return [syntax.Loop(condition, self._statement(body_node), None, False, line)]
            case "for_statement":
                return [self._for(node, line)]
            case "for_range_loop":
                variable, visited = self._variable(node, _part(node, "declarator")), _part(node, "right")
                return [syntax.RangeLoop(variable, self.expression(visited), self._statement(children[-1]), line)]
            case "alias_declaration":
                return [syntax.Alias(text_of(children[0]), self._type(_part(node, "type")), line)]
            case "type_definition":
                aliases = [syntax.Alias(it.name, it.type, line) for it in self._variables(node)]
                return [*self._definitions_in(node), *aliases]
            case "enum_specifier":
                return [self._enum(node)]
            case "struct_specifier" | "class_specifier":
                return [self._class(node)]
            case "using_declaration" | "union_specifier" | "comment":
                return []  # the index applies a `using` to its whole file
        raise _NotLoweredError

    def _conditional_statement(self, node: Node, line: int) -> Statement:
        clause = _part(node, "condition")
        if any(child.is_error or child.is_missing for child in clause.children):
            raise _NotLoweredError
        condition = self.expression(_part(clause, "value"))
        statement: Statement
        if node.type == "if_statement":
            other = node.child_by_field_name("alternative")
            statement = syntax.If(
                condition, self._statement(_part(node, "consequence")), other and self._statement(other), line
            )
        elif node.type == "while_statement":
            statement = syntax.Loop(condition, self._statement(_part(node, "body")), None, True, line)
        else:
            statement = syntax.Switch(condition, self._cases(_part(node, "body")), line)
        first = clause.child_by_field_name("initializer")
        if first is None and not isinstance(condition, Variable):
            return statement
        return _block([*(self.statements(first) if first else ()), statement], line)

    def _cases(self, body: Node) -> syntax.Block:
        """Every label must be at the top of the block, where a switch looks for it."""
        for case in body.named_children:
            for inner in (case, *case.named_children):
                text = inner.text or b"" if inner.type == "compound_statement" else b""
                if inner.is_error or (b" case " in text and any(it.type == "case_statement" for it in inner.children)):
                    raise _NotLoweredError
        return self.block(body)

    def _for(self, node: Node, line: int) -> Statement:
        first, condition, step = (node.child_by_field_name(it) for it in ("initializer", "condition", "update"))
        test = self.expression(condition) if condition else syntax.Literal(True)
        loop = syntax.Loop(test, self._statement(_part(node, "body")), step and self.expression(step), True, line)
        if first is None:
            return loop
        is_declaration = first.type == "declaration"
        start = self.statements(first) if is_declaration else [syntax.Evaluation((self.expression(first),), line)]
        return _block([*start, loop], line)

    # Expressions

    def _expressions(self, node: Node) -> tuple[Expression, ...]:
        if any(child.is_missing for child in node.children):
            raise _NotLoweredError
        return tuple(map(self.expression, node.named_children))

    def expression(self, node: Node) -> Expression:
        self._depth += 1
        try:
            if self._depth > MAX_DEPTH:
                return Unsupported(f"code over {MAX_DEPTH} levels deep", self.line(node))
            if node.has_error and (node.is_missing or any(it.is_error or it.is_missing for it in node.children)):
                raise _NotLoweredError
            return self._expression(node)
        except _NotLoweredError:
            return self._unsupported(node)
        finally:
            self._depth -= 1

    def _expression(self, node: Node) -> Expression:
        kind = node.type
        if kind in _NAMES or kind in _TEMPLATED or kind in ("this", "operator_name"):
            return syntax.Name(plain_name(node), self._template_arguments(node))
        if kind in _WORDS:
            return syntax.Literal(_WORDS[kind])
        children = node.named_children
        match kind:
            case "call_expression":
                return self._call(self.expression(children[0]), self._expressions(children[-1]))
            case "field_expression":
                field, is_arrow = children[-1], text_of(_part(node, "operator")) == "->"
                name = plain_name(field).rpartition("::")[2]
                return syntax.Member(self.expression(children[0]), name, self._template_arguments(field), is_arrow)
            case "binary_expression" | "comma_expression":
                operator = operator_of(node)
                return syntax.Binary(_SPELLED_OPERATORS.get(operator, operator), *map(self.expression, children))
            case "number_literal":
                return self._number(text_of(node))
            case "unary_expression" | "pointer_expression" | "sizeof_expression":
                operator = node.children[0].type
                return syntax.Unary(_SPELLED_OPERATORS.get(operator, operator), self.expression(children[0]))
            case "parenthesized_expression":
                return self.expression(children[0])
            case "assignment_expression":
                target, value = map(self.expression, children)
                return syntax.Assignment(node.children[1].type[:-1], target, value)
            case "update_expression":
                operator, is_postfix = text_of(_part(node, "operator"))[0], node.children[0].is_named
                return syntax.Assignment(operator, self.expression(children[0]), syntax.Literal(1), is_postfix)
            case "conditional_expression" if len(children) == 3:
                return syntax.Conditional(*map(self.expression, children))
            case "subscript_expression" if children[1].named_child_count == 1:
                return syntax.Binary("[]", self.expression(children[0]), *self._expressions(children[1]))
            case "cast_expression" | "compound_literal_expression":
                return syntax.Cast(self._type(children[0]), self.expression(children[-1]))
            case "initializer_list":
                return syntax.Braces(self._expressions(node))
            case "type_descriptor" | "primitive_type" | "sized_type_specifier":
                return self._type(node)
            case "string_literal" | "concatenated_string":
                return syntax.Literal("".join(unescaped(text_of(it)) for it in _strings_of(node)))
            case "char_literal" if len(character := unescaped(text_of(node))) == 1:
                return syntax.Literal(I8.of(ord(character)))
            case "declaration" if len(variables := self._variables(node)) == 1:
                return variables[0]
            case "lambda_expression":
                return self._lambda(node)
            case "new_expression":
                given = node.child_by_field_name("arguments")
                callee = syntax.Name("new", (self._type(_part(node, "type")),))
                return syntax.Call(callee, self._expressions(given) if given else ())
        raise _NotLoweredError

    def _number(self, text: str) -> Expression:
        if text[0] in "+-":
            return syntax.Unary(text[0], self._number(text[1:]))
        if (value := number(text)) is None:
            raise _NotLoweredError
        return syntax.Literal(value)

    def _call(self, callee: Expression, arguments: tuple[Expression, ...]) -> Expression:
        if isinstance(callee, syntax.Name) and callee.name in _CASTS:
            match callee.template, arguments:
                case (Type() as target,), (operand,):
                    return syntax.Cast(target, operand)
        return syntax.Call(callee, arguments)

    def _lambda(self, node: Node) -> syntax.Lambda:
        declarator = node.child_by_field_name("declarator")
        results = [it for it in declarator.named_children if it.type == "trailing_return_type"] if declarator else []
        function = syntax.Function(
            "a lambda",
            self._type(results[0].named_children[0]) if results else _AUTO,
            self._parameters(declarator) if declarator else (),
            self.block(_part(node, "body")),
            self.line(node),
        )
        captures = _part(node, "captures")
        copied, referred = [], []
        for capture in captures.named_children:
            before = capture.prev_sibling
            if capture.type == "identifier" and before is not None and before.type == "&":
                referred.append(text_of(capture))
            elif capture.type == "identifier":
                copied.append(Variable(_AUTO, text_of(capture), self.expression(capture)))
            elif capture.type == "lambda_capture_initializer":
                kind = _AUTO._replace(is_reference=text_of(capture).startswith("&"))
                copied.append(Variable(kind, text_of(_part(capture, "left")), self.expression(_part(capture, "right"))))
        copies_all = any(text_of(capture) == "=" for capture in captures.named_children)
        return syntax.Lambda(function, copies_all, tuple(copied), tuple(referred))


def _strings_of(node: Node) -> Sequence[Node]:
    parts = node.named_children if node.type == "concatenated_string" else [node]
    if any(part.type != "string_literal" for part in parts):
        raise _NotLoweredError
    return parts
