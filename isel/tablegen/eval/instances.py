"""`Name<arguments>` as a value: an anonymous def, made once for each row of arguments as soon as they are known."""

from __future__ import annotations

from typing import NamedTuple

from isel.tablegen.eval.bindings import Bindings, Shadowed
from isel.tablegen.eval.drafts import ClassTemplate
from isel.tablegen.eval.operations import free_variables
from isel.tablegen.eval.terms import Compound
from isel.tablegen.spelling import Speller, spell
from isel.tablegen.values import COMPLETION, OPEN, OPERATOR_VARIABLE, Term, Value


class Site(NamedTuple):
    """One `Name<arguments>` in the text."""

    template: ClassTemplate
    names: tuple[str, ...]  # qualified, for each argument
    positional: int  # how many of them are given by position
    position: int
    numbered: bool  # how it prints


class Instance(Compound):
    __slots__ = ("site",)
    site: Site

    def resolve(self, bindings: Bindings) -> Value:
        if bindings.final:
            # For LLVM, no look at an argument is the last: the new def has its own.
            bindings = Shadowed(bindings, ())
            bindings.final = False
            bindings.offers &= ~COMPLETION
        return Compound.resolve(self, bindings)

    def rebuild(self, args: list[Value], bindings: Bindings) -> Value:
        return instance(self.site, args, bindings)

    def spell(self, speller: Speller) -> str:
        site = self.site
        texts = speller.each(self.args)
        if site.numbered or site.positional < len(site.names):
            labels = [str(n) if n < site.positional else f'"{name}"' for n, name in enumerate(site.names)]
            texts = [f"{label}: {text}" for label, text in zip(labels, texts, strict=True)]
        return f"{site.template.name}<{', '.join(texts)}>"


def instance(site: Site, args: list[Value], bindings: Bindings) -> Value:
    template = site.template
    identity = args
    for arg in args:
        if isinstance(arg, Term):
            term = Instance(args, template.lineage.type)
            term.site = site
            variables = term.waits & ~(OPEN | COMPLETION)
            if variables and (variables != OPERATOR_VARIABLE or free_variables(term)):
                return term
            # What is left waits for no variable, like a !cast to a def that comes later.
            identity = [spell(arg) if isinstance(arg, Term) else arg for arg in args]
            bindings.world.allow_string(sum([len(part) for part in identity if isinstance(part, str)]))
            break
    key = (site.positional, site.names, *identity, *map(type, args))
    record = template.instances.get(key)
    if record is None:
        arguments = dict(zip(site.names, args, strict=True))
        record = template.instances[key] = bindings.world.instantiate(template, arguments, site.position)
    return record
