"""Logic over pattern predicates: whether some subtarget makes these true and those false, and which one.

Each C++ query is a free variable, bound only by what feature records say. The C++ may tie queries together in ways
that we cannot see, so "impossible" is a proof, while "possible" is one only if the model `is_attested`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TypeAlias

from isel.cxx.text import syntax
from isel.cxx.text.parser import parse_code
from isel.select.settings import Settings
from isel.support.tuples import NamedTuple
from isel.table.description import Feature
from isel.table.model import Table

_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MAX_STEPS = 20_000
_MAX_VARIABLES = 200


class _Variable(NamedTuple):
    key: str  # its C++, in a normal form
    query: str = ""  # the NAME of `--set NAME=VALUE`, if that can give it a value
    enumerator: str = ""  # if set, the variable is `query() == enumerator`


class _Test(NamedTuple):
    variable: _Variable
    comparison: str = "!="
    constant: int = 0


class _Join(NamedTuple):
    needs_all: bool
    parts: tuple[_Formula, ...]


class _Not(NamedTuple):
    part: _Formula


_Formula: TypeAlias = "bool | _Test | _Join | _Not"


class Model(NamedTuple):
    """Values for the queries that matter."""

    features: tuple[str, ...] = ()  # "+fuse", "-slow"
    answers: tuple[tuple[str, str], ...] = ()
    is_all_features: bool = True  # no other query has a part in it

    def applied_to(self, settings: Settings) -> Settings:
        features = ",".join(filter(None, (settings.features, *self.features)))
        return settings._replace(features=features, answers={**settings.answers, **dict(self.answers)})

    @property
    def flags(self) -> list[str]:
        features = [f"--features={','.join(self.features)}"] if self.features else []
        return features + [f"--set={name}={value}" for name, value in self.answers]


class Conditions:
    """The reasoning for one table. A condition is the C++ text of a pattern predicate."""

    def __init__(self, table: Table) -> None:
        self._features = {feature.flag: feature for feature in table.features}
        self._setters: dict[str, list[Feature]] = {}
        for feature in table.features:
            self._setters.setdefault(feature.field.lower(), []).append(feature)
        self._processors = table.processors
        self._formulas: dict[str, _Formula] = {}
        self._models: dict[tuple[frozenset[str], frozenset[str]], Model | None] = {}

    def model(self, true: Iterable[str], false: Iterable[str] = ()) -> Model | None:
        """None if no subtarget can make all of `true` hold and none of `false`."""
        key = frozenset(true), frozenset(false)
        if key not in self._models:
            parts = [self._formula(text) for text in sorted(key[0])] + [_Not(self._formula(t)) for t in sorted(key[1])]
            self._models[key] = self._solve(_Join(True, tuple(parts)))
        return self._models[key]

    def is_attested(self, model: Model) -> bool:
        """Whether a processor, or one feature, brings all that the model turns on.

        Only C++ knows which other mixtures are allowed: RISC-V refuses `+f,+zfinx`.
        """
        wanted = {feature[1:] for feature in model.features if feature.startswith("+")}
        return model.is_all_features and (not wanted or any(wanted <= bundle for bundle in self._bundles))

    @cached_property
    def _bundles(self) -> list[set[str]]:
        starts = [*(processor.features for processor in self._processors), *([flag] for flag in self._features)]
        return [self._implied_by(*flags) for flags in starts]

    def _formula(self, text: str) -> _Formula:
        if text not in self._formulas:
            self._formulas[text] = _translate_text(text)
        return self._formulas[text]

    def _solve(self, formula: _Formula) -> Model | None:
        domains: dict[_Variable, set[int]] = {}
        for variable, _, constant in _tests(formula):
            domains.setdefault(variable, {0, 1}).update((constant - 1, constant, constant + 1) if constant else ())
        if len(domains) > _MAX_VARIABLES:
            return Model(is_all_features=False)
        for variable, comparison, _ in _tests(formula):
            domains[variable].update(() if comparison in ("==", "!=") else [-1])
        flags = {variable: flag for variable in domains if (flag := self._flag_of(variable))}
        implications = [
            _Join(False, (_Not(_Test(variable)), _Test(other)))
            for variable, flag in flags.items()
            for other in flags
            if other != variable and flags[other] in self._implied_by(flag)
        ]
        choices = {variable: self._choices(variable, values) for variable, values in domains.items()}
        pending: list[tuple[_Formula, dict[_Variable, int]]] = [(_Join(True, (formula, *implications)), {})]
        for _ in range(_MAX_STEPS):
            if not pending:
                return None
            rest, values = pending.pop()
            rest = _simplified(rest, values)
            if rest is True:
                return _model_of(values, flags)
            if rest is not False:
                variable = next(_tests(rest)).variable
                pending += ((rest, {**values, variable: value}) for value in reversed(choices[variable]))
        return Model(is_all_features=False)

    def _setters_of(self, variable: _Variable) -> list[Feature]:
        name = variable.query.lower() if "Subtarget" in variable.key and not variable.enumerator else ""
        return (name and (self._setters.get(name) or self._setters.get(name.removeprefix("get")))) or []

    def _flag_of(self, variable: _Variable) -> str:
        setters = self._setters_of(variable)
        return setters[0].flag if len(setters) == 1 and setters[0].value == "true" else ""

    def _choices(self, variable: _Variable, values: set[int]) -> list[int]:
        """A numeric member takes the greatest value that a feature gives it, so it is never above all of them."""
        given = [setter.value for setter in self._setters_of(variable)]
        if given and all(value.isdecimal() and len(value) < 20 for value in given) and any(map(int, given)):
            values = {min(value, max(map(int, given))) for value in values}
        return sorted(values, key=lambda value: (value < 0, value))

    def _implied_by(self, *flags: str) -> set[str]:
        found, pending = set(), list(flags)
        while pending:
            if (flag := pending.pop()) not in found and flag in self._features:
                found.add(flag)
                pending += self._features[flag].implies
        return found


def _model_of(values: dict[_Variable, int], flags: dict[_Variable, str]) -> Model:
    features = sorted(
        f"{'+' if value else '-'}{flags[variable]}" for variable, value in values.items() if variable in flags
    )
    answers: dict[str, str] = {}
    for variable, value in values.items():
        if variable.enumerator and not value:
            answers.setdefault(variable.query, "Other")
        elif variable.query and variable not in flags:
            answers[variable.query] = variable.enumerator or str(value)
    return Model(tuple(features), tuple(answers.items()), len(features) == len(values))


def _tests(formula: _Formula) -> Iterator[_Test]:
    if isinstance(formula, _Test):
        yield formula
    elif isinstance(formula, _Not):
        yield from _tests(formula.part)
    elif isinstance(formula, _Join):
        for part in formula.parts:
            yield from _tests(part)


def _simplified(formula: _Formula, values: dict[_Variable, int]) -> _Formula:
    if isinstance(formula, _Test) and formula.variable in values:
        return _COMPARISONS[formula.comparison](values[formula.variable], formula.constant)
    if isinstance(formula, _Not):
        part = _simplified(formula.part, values)
        return not part if isinstance(part, bool) else _Not(part)
    if not isinstance(formula, _Join):
        return formula
    parts = [part for part in (_simplified(p, values) for p in formula.parts) if part is not formula.needs_all]
    if any(isinstance(part, bool) for part in parts):
        return not formula.needs_all
    return _Join(formula.needs_all, tuple(parts)) if parts else formula.needs_all


def _translate_text(text: str) -> _Formula:
    if not text.strip():
        return True
    statements = parse_code(text).statements
    is_expression = (
        len(statements) == 1 and "Unsupported(" not in repr(statements) and "Lambda(" not in repr(statements)
    )
    if is_expression and isinstance(statements[0], syntax.Jump) and statements[0].value is not None:
        return _translate(statements[0].value)
    return _Test(_Variable(text))


def _translate(expression: syntax.Expression) -> _Formula:
    if (constant := _constant(expression)) is not None:
        return bool(constant)
    if isinstance(expression, syntax.Unary) and expression.operator == "!":
        return _Not(_translate(expression.operand))
    if isinstance(expression, syntax.Binary):
        sign, left, right = expression
        if sign in ("&&", "||"):
            return _Join(sign == "&&", (_translate(left), _translate(right)))
        if sign in _COMPARISONS:
            return _comparison(sign, left, right) or _Test(_Variable(repr(expression)))
    return _Test(_variable(expression))


def _comparison(sign: str, left: syntax.Expression, right: syntax.Expression) -> _Formula | None:
    first, second = _constant(left), _constant(right)
    if first is not None and second is not None:
        return _Join(True, (_COMPARISONS[sign](first, second),))
    if second is not None:
        return _Test(_variable(left), sign, second)
    if first is not None:
        return _Test(_variable(right), _MIRRORED.get(sign, sign), first)
    if sign in ("==", "!=") and isinstance(right, syntax.Name):
        query = _variable(left).query
        equal = _Test(_Variable(repr((left, right)), query, right.name if query else ""))
        return equal if sign == "==" else _Not(equal)
    return None


def _constant(expression: syntax.Expression) -> int | None:
    value = expression.value if isinstance(expression, syntax.Literal) else None
    return int(value) if isinstance(value, int) else None


def _variable(expression: syntax.Expression) -> _Variable:
    named = expression.callee if isinstance(expression, syntax.Call) else expression
    query = named.name.rpartition("::")[2] if isinstance(named, (syntax.Name, syntax.Member)) else ""
    return _Variable(repr(expression), query)
