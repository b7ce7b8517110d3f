"""From the tree of `!name(operands)` to its value: evaluates the operands, and declares `!foreach`'s variables."""

from __future__ import annotations

from collections.abc import Callable

from isel.support.diagnostics import did_you_mean
from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.casts import describe, type_of
from isel.tablegen.eval.operators.operations import Binder, Filter, Foldl, Foreach, Iteration, Sort
from isel.tablegen.eval.operators.signatures import SIGNATURES, Call
from isel.tablegen.eval.resolvers import OPERATOR_VARIABLE, Term, Variable
from isel.tablegen.eval.scopes import Scopes
from isel.tablegen.syntax import tree
from isel.tablegen.types import DAG, STRING, ListType, Type, common_type
from isel.tablegen.values import Value

_ITERATIONS = {"!foreach": 3, "!filter": 3, "!sort": 3, "!foldl": 5}  # with the number of operands
_EACH: dict[str, type[Iteration]] = {"!foreach": Foreach, "!filter": Filter, "!sort": Sort}


class Calls:
    def __init__(self, scopes: Scopes, evaluate: Callable[[tree.Expression, Type | None], Value]) -> None:
        self._scopes = scopes
        self._evaluate = evaluate

    def value(self, node: tree.BangCall, expected: Type | None) -> Value:
        name, position = node.name, node.position
        if name in _ITERATIONS:
            _require_operands(node, _ITERATIONS[name], _ITERATIONS[name])
            if node.type is not None:
                raise TableGenError(f"{name} takes no <type>", position)
            return self._foldl(node) if name == "!foldl" else self._each(node, expected)
        signature = SIGNATURES.get(name)
        if signature is None:
            hint = did_you_mean(name, [*SIGNATURES, *_ITERATIONS])
            raise TableGenError(f"there is no operator '{name}'{hint}", position)
        if signature.takes_type == (node.type is None):
            raise TableGenError(f"{name} {'takes no' if node.type else 'needs a'} <type>", position)
        parameter = None if node.type is None else self._scopes.type_named(node.type)
        if parameter is STRING and isinstance(node.type, tree.Name) and node.type.text == "code":
            raise TableGenError("an operator cannot take the type 'code'; write 'string'", node.type.position)
        _require_operands(node, signature.least, signature.most)
        args = self._operands(node, expected)
        try:
            return signature.build(Call(node, args, parameter, expected, self._scopes.resolver))
        except TableGenError as error:
            raise self._placed(error, position) from None

    def _operands(self, node: tree.BangCall, expected: Type | None) -> list[Value]:
        """Those that may become the result are told its expected type, which is how `[]` gets one."""
        evaluate, operands = self._evaluate, node.operands
        if node.name == "!if":
            return [evaluate(operands[0], None), evaluate(operands[1], expected), evaluate(operands[2], expected)]
        if node.name == "!cond":
            return [evaluate(operand, expected if number % 2 else None) for number, operand in enumerate(operands)]
        if node.name == "!switch":
            results = {*range(2, len(operands), 2), len(operands) - 1}
            return [evaluate(operand, expected if place in results else None) for place, operand in enumerate(operands)]
        if node.name not in ("!listconcat", "!listremove"):
            return [evaluate(operand, None) for operand in operands]
        args = []
        for operand in operands:
            args.append(evaluate(operand, expected))
            own = type_of(args[-1])
            common = common_type(expected, own) if expected and own else own
            expected = common if isinstance(common, ListType) else None
        return args

    def _each(self, node: tree.BangCall, expected: Type | None) -> Value:
        variable_node, subject_node, body_node = node.operands
        subject = self._evaluate(subject_node, None)
        own = type_of(subject)
        maps = node.name == "!foreach"
        if own is None or not (isinstance(own, ListType) or (own is DAG and maps)):
            raise TableGenError(f"{node.name} cannot go through {describe(subject)}", subject_node.position)
        variables = (self._declare(variable_node, own.element if isinstance(own, ListType) else DAG),)
        wanted = expected.element if isinstance(expected, ListType) and maps else None
        body, body_type = self._body(body_node, variables, wanted)
        result_type = body_type.list_of() if maps and own is not DAG else own
        return self._iterate(_EACH[node.name], variables, [subject, body], result_type, node.position)

    def _foldl(self, node: tree.BangCall) -> Value:
        start_node, list_node, total_node, item_node, body_node = node.operands
        start, items = self._evaluate(start_node, None), self._evaluate(list_node, None)
        start_type, list_type = type_of(start), type_of(items)
        if start_type is None:
            raise TableGenError("the start of a !foldl cannot be '?'", start_node.position)
        if not isinstance(list_type, ListType):
            raise TableGenError(f"!foldl cannot go through {describe(items)}", list_node.position)
        variables = self._declare(total_node, start_type), self._declare(item_node, list_type.element)
        if variables[0].name == variables[1].name:
            raise TableGenError("the two variables of a !foldl need different names", item_node.position)
        body, body_type = self._body(body_node, variables, None)
        if body_type is not start_type:
            message = f"this must have the type of the !foldl's start, {start_type}, but has {body_type}"
            raise TableGenError(message, body_node.position)
        return self._iterate(Foldl, variables, [start, items, body], start_type, node.position)

    def _declare(self, node: tree.Expression, variable_type: Type) -> Variable:
        if not isinstance(node, tree.Name):
            raise TableGenError("expected a name for the operator's variable", node.position)
        name, scopes = node.text, self._scopes
        if isinstance(outer := scopes.inner.get(name), Variable) and outer.name == name:
            raise TableGenError(f"'{name}' is the variable of an enclosing operator already", node.position)
        if scopes.prototype is not None and name in scopes.prototype.schema.index:
            raise TableGenError(f"'{name}' is a field, so it cannot be the operator's variable", node.position)
        return scopes.variable(name, variable_type, OPERATOR_VARIABLE)

    def _body(self, node: tree.Expression, variables: tuple[Variable, ...], wanted: Type | None) -> tuple[Value, Type]:
        scopes = self._scopes
        outer = scopes.inner
        scopes.inner = outer | {variable.name: variable for variable in variables}
        try:
            body = self._evaluate(node, wanted)
        finally:
            scopes.inner = outer
        own = type_of(body)
        if own is None:
            raise TableGenError("the type of this expression is unknown", node.position)
        return body, own

    def _iterate(
        self, kind: type[Iteration], variables: tuple[Variable, ...], args: list[Value], result: Type, position: int
    ) -> Value:
        outermost = not any(
            isinstance(value, Term) and value.needs & OPERATOR_VARIABLE for value in self._scopes.inner.values()
        )
        try:
            return kind.of(Binder(variables, args[-1], result, outermost), args, self._scopes.resolver)
        except TableGenError as error:
            raise self._placed(error, position) from None

    def _placed(self, error: TableGenError, position: int) -> TableGenError:
        """Like LLVM, report a failure to fold at the record; but also say where in it."""
        prototype = self._scopes.prototype
        if error.position is None and prototype is not None:
            error.at(prototype.positions[0]).with_note("in this operation", position)
        return error.at(position)


def _require_operands(node: tree.BangCall, least: int, most: int) -> None:
    count = len(node.operands)
    if not least <= count <= most:
        wanted = f"{least}" if least == most else f"at least {least}" if count < least else f"at most {most}"
        raise TableGenError(f"the number of operands of {node.name} must be {wanted}, not {count}", node.position)
