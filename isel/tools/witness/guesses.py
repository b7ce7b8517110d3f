"""Which form to try next for a part of a pattern, given what earlier tries have shown.

A leaf or a memory access is judged by itself, so a predicate that is false of such a form is taken to be false of it in
any DAG. Thousands of patterns share their predicates, and then most guesses need no DAG to be built.
"""

from __future__ import annotations

from collections import defaultdict

from isel.table.model import Table
from isel.table.rules import Check
from isel.table.shapes import Shape
from isel.table.steps import Op
from isel.tools.fit.conditions import Model
from isel.tools.fit.facts import TAKE_PLAIN_CONSTANTS
from isel.tools.witness.forms import Form, forms_of


class Guesses:
    """The forms of one part, in turn. `form` is the one to try, or None when none is left."""

    def __init__(self, forms: list[Form], refusals: dict[object, set[Form]]) -> None:
        self._shared = forms
        self._refusals = refusals  # by node predicate
        self._pending = iter(tuple(forms))
        self.form = self._next()

    def refuse(self, check: Check) -> None:
        if self.form and self.form.details and check.op is Op.CHECK_PREDICATE:
            self._refusals[check.wanted].add(self.form)

    def accept(self) -> None:
        """Parts that are checked alike will start with this form."""
        if self.form and self.form != self._shared[0]:
            self._shared.remove(self.form)
            self._shared.insert(0, self.form)

    def advance(self) -> None:
        self.form = self._next()

    def vary(self) -> bool:
        """Move to a form that might get past a rule of higher priority, if there is one."""
        is_free = self.form and (self.form.is_leaf or self.form.details or self.form.name.startswith("register"))
        other = self._next() if is_free else None
        self.form = other or self.form
        return other is not None

    def _next(self) -> Form | None:
        refusals = self._refusals.values()
        return next((form for form in self._pending if not any(form in refused for refused in refusals)), None)


class FormMemory:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._forms: dict[object, list[Form]] = {}
        self._refusals: dict[object, set[Form]] = defaultdict(set)
        self.hopeless: set[tuple[frozenset[int], str]] = set()  # node predicates that no form of a type passes together

    def guesses(self, root: Shape, part: Shape, type: str, model: Model) -> Guesses:
        allows_target_form = part is not root and root.at(part.path[:-1]).opcode not in TAKE_PLAIN_CONSTANTS
        stored = tuple(operand.type for operand in part.operands.values()) if part.has_chain else ()
        checks = frozenset((check.op, check.wanted) for check in part.checks)
        likeness = checks, type, stored, part.has_memory, allows_target_form
        if likeness not in self._forms:
            self._forms[likeness] = forms_of(self._table, part, type, allows_target_form)
        predicates = part.all_wanted(Op.CHECK_PREDICATE)
        guesses = Guesses(self._forms[likeness], {n: self._refusals[n, type, stored, model] for n in predicates})
        if guesses.form is None:
            self.hopeless.add((frozenset(predicates), part.type))
        return guesses
