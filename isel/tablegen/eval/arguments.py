"""Matches the `<arguments>` of a class or a multiclass with its declarations."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto

from isel.support.diagnostics import did_you_mean
from isel.tablegen.errors import TableGenError, VocabularyError
from isel.tablegen.eval.casts import STUCK, coerce, describe, fit
from isel.tablegen.eval.templates import Arguments, Template
from isel.tablegen.records import Parameter
from isel.tablegen.syntax import tree
from isel.tablegen.types import Type
from isel.tablegen.values import Value
from isel.tablegen.versions import Dialect


class Use(Enum):
    """Where the arguments are given, which decides whether LLVM casts them to the declared types."""

    PARENT_CLASS = auto()
    INSTANCE = auto()
    DEFM = auto()
    PARENT_MULTICLASS = auto()


class ArgumentReader:
    def __init__(self, dialect: Dialect, evaluate: Callable[[tree.Expression, Type], Value]) -> None:
        self._dialect = dialect
        self._evaluate = evaluate

    def read(self, template: Template, reference: tree.Reference, use: Use) -> Arguments:
        parameters, nodes = template.parameters, reference.arguments
        if len(nodes) > len(parameters):
            message = f"too many template arguments: '{template}' takes {len(parameters)}, not {len(nodes)}"
            raise VocabularyError(message, nodes[len(parameters)].position)
        arguments: Arguments = {}
        by_name = False
        for node in nodes:
            parameter = parameters[len(arguments)]
            if isinstance(node, tree.NamedArgument):
                parameter, node, by_name = self._parameter_named(template, node.name, arguments), node.value, True
            elif by_name:
                raise TableGenError("an argument without a name cannot follow one with a name", node.position)
            wanted = parameter.type
            value = self._evaluate(node, wanted)
            if value.__class__ is not wanted.python_class:
                if by_name and value is None:
                    raise TableGenError(f"the named argument '{parameter.name}' cannot be '?'", node.position)
                given, value = value, self._cast(value, wanted, use)
                if value is STUCK:
                    message = f"argument '{parameter.name}' of '{template}' must be of type {wanted}"
                    raise VocabularyError(f"{message}, but is {describe(given)}", node.position)
            arguments[parameter.qualified_name] = value
        if by_name or len(nodes) < template.required:
            for parameter in parameters:
                if parameter.required and parameter.qualified_name not in arguments:
                    hint = "" if parameter.default is None else "; LLVM counts its default as incomplete"
                    raise VocabularyError(
                        f"'{template}' needs a value for its argument '{parameter.name}'{hint}", reference.position
                    )
        return arguments

    def _parameter_named(self, template: Template, node: tree.Expression, given: Arguments) -> Parameter:
        if not (isinstance(node, tree.Name) or (isinstance(node, tree.Literal) and node.text[0] == '"')):
            raise TableGenError("expected an argument's name before '='", node.position)
        name = node.text.strip('"')
        for parameter in template.parameters:
            if parameter.name == name:
                if parameter.qualified_name in given:
                    raise TableGenError(f"the argument '{name}' is given twice", node.position)
                return parameter
        known = [parameter.name for parameter in template.parameters]
        raise VocabularyError(f"'{template}' has no argument '{name}'{did_you_mean(name, known)}", node.position)

    def _cast(self, value: Value, wanted: Type, use: Use) -> Value:
        if use is Use.PARENT_MULTICLASS and not self._dialect.casts_parent_multiclass_arguments:
            return value
        if self._dialect.casts_instance_arguments:
            return coerce(value, wanted)
        if use is Use.DEFM:
            return value
        fitted = fit(value, wanted)
        return value if use is Use.INSTANCE and fitted is not STUCK else fitted
