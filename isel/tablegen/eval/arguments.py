"""Matches the `<arguments>` of a class or a multiclass with its declarations."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto

from isel.support.diagnostics import did_you_mean
from isel.tablegen.eval.casts import STUCK, coerce, describe, fit
from isel.tablegen.eval.drafts import Arguments, Template
from isel.tablegen.records import Parameter
from isel.tablegen.syntax.lexer import Tokens
from isel.tablegen.syntax.parser import Node, position_of
from isel.tablegen.types import Type
from isel.tablegen.values import Fault, Value
from isel.tablegen.versions import Dialect


class Use(Enum):
    """Where the arguments are given, which decides whether LLVM casts them to the declared types."""

    PARENT_CLASS = auto()
    INSTANCE = auto()
    DEFM = auto()
    PARENT_MULTICLASS = auto()


def is_named(node: Node) -> bool:
    return node.__class__ is not int and node[0] == "named"


class ArgumentReader:
    def __init__(self, tokens: Tokens, dialect: Dialect, evaluate: Callable[[Node, Type], Value]) -> None:
        self._tokens = tokens
        self._dialect = dialect
        self._evaluate = evaluate

    def read(self, template: Template, nodes: list[Node], position: int, use: Use) -> Arguments:
        parameters = template.parameters
        if len(nodes) > len(parameters):
            message = f"too many template arguments: '{template}' takes {len(parameters)}, not {len(nodes)}"
            raise Fault(message, position_of(nodes[len(parameters)]))
        arguments: Arguments = {}
        by_name = False
        for parameter, node in zip(parameters, nodes, strict=False):
            if node.__class__ is not int and node[0] == "named":
                parameter, node, by_name = self._parameter_named(template, node[1], arguments), node[2], True
            elif by_name:
                raise Fault("an argument without a name cannot follow one with a name", position_of(node))
            wanted = parameter.type
            value = self._evaluate(node, wanted)
            if value.__class__ is not wanted.plain or wanted.needs_check:
                if by_name and value is None:
                    raise Fault(f"the named argument '{parameter.name}' cannot be '?'", position_of(node))
                given, value = value, self._cast(value, wanted, use)
                if value is STUCK:
                    message = f"argument '{parameter.name}' of '{template}' must be of type {wanted}"
                    raise Fault(f"{message}, but is {describe(given)}", position_of(node))
            arguments[parameter.qualified_name] = value
        if by_name or len(nodes) < template.required:
            for parameter in parameters:
                if parameter.required and parameter.qualified_name not in arguments:
                    hint = "" if parameter.default is None else "; LLVM counts its default as incomplete"
                    raise Fault(f"'{template}' needs a value for its argument '{parameter.name}'{hint}", position)
        return arguments

    def _parameter_named(self, template: Template, node: Node, given: Arguments) -> Parameter:
        if node.__class__ is not int or self._tokens.kinds[node] not in ("NAME", "STRING"):
            raise Fault("expected an argument's name before '='", position_of(node))
        name = self._tokens.texts[node].strip('"')
        for parameter in template.parameters:
            if parameter.name == name:
                if parameter.qualified_name in given:
                    raise Fault(f"the argument '{name}' is given twice", node)
                return parameter
        known = [parameter.name for parameter in template.parameters]
        raise Fault(f"'{template}' has no argument '{name}'{did_you_mean(name, known)}", node)

    def _cast(self, value: Value, wanted: Type, use: Use) -> Value:
        if use is Use.PARENT_MULTICLASS:
            return value
        if self._dialect.casts_instance_arguments:
            return coerce(value, wanted)
        if use is Use.DEFM:
            return value
        fitted = fit(value, wanted)
        return value if use is Use.INSTANCE and fitted is not STUCK else fitted
