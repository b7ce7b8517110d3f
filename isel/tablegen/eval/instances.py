"""`Name<arguments>` as a value: an anonymous def, made once for each list of arguments as soon as they are known."""

from __future__ import annotations

from isel.support.tuples import NamedTuple
from isel.tablegen.eval.keeper import RecordKeeper
from isel.tablegen.eval.operators.operations import free_variables
from isel.tablegen.eval.resolvers import (
    FINAL_PASS,
    OPERATOR_VARIABLE,
    UNRESOLVED,
    Resolver,
    ShadowResolver,
    Term,
    Variable,
)
from isel.tablegen.eval.templates import ClassTemplate
from isel.tablegen.eval.terms import Compound
from isel.tablegen.spelling import Speller, spell
from isel.tablegen.values import Value


class InstanceSite(NamedTuple):
    """One `Name<arguments>` in the text."""

    keeper: RecordKeeper
    template: ClassTemplate
    names: tuple[str, ...]  # qualified, for each argument
    positional: int  # how many of them are given by position
    position: int


class Instance(Compound):
    __slots__ = ("site",)
    site: InstanceSite

    def resolve(self, resolver: Resolver) -> Value:
        if not resolver.final:
            return Compound.resolve(self, resolver)
        # For LLVM, no pass over an argument is the final one: the new def has its own.
        result = resolver.get(self)
        if result is None:
            inner = ShadowResolver(resolver, ())
            inner.final = False
            inner.provides &= ~FINAL_PASS
            result = resolver[self] = Compound.resolve(self, inner)
        return result

    def rebuild(self, args: list[Value], resolver: Resolver) -> Value:
        return instance(self.site, args, resolver)

    def spell(self, speller: Speller) -> str:
        site = self.site
        texts = speller.each(self.args)
        if site.keeper.context.dialect.numbers_arguments or site.positional < len(site.names):
            labels = [str(n) if n < site.positional else f'"{name}"' for n, name in enumerate(site.names)]
            texts = [f"{label}: {text}" for label, text in zip(labels, texts, strict=True)]
        return f"{site.template.name}<{', '.join(texts)}>"


def _needs_a_variable(term: Instance) -> bool:
    needs = term.needs & ~(UNRESOLVED | FINAL_PASS)
    if needs != OPERATOR_VARIABLE:
        return bool(needs)
    # The variable may be one that an operator inside the term declares.
    return Variable in map(type, term.args) or bool(free_variables(term))


def instance(site: InstanceSite, args: list[Value], resolver: Resolver) -> Value:
    template = site.template
    identity = args
    for arg in args:
        if isinstance(arg, Term):
            term = Instance(args, template.info.type)
            term.site = site
            if _needs_a_variable(term):
                return term
            # What is left waits for no variable, like a !cast to a def that comes later.
            identity = [spell(arg) if isinstance(arg, Term) else arg for arg in args]
            resolver.context.budget.allow_string(sum([len(part) for part in identity if isinstance(part, str)]))
            break
    key = (template, site.positional, site.names, *identity, *map(type, args))
    record = resolver.context.instances.get(key)
    if record is None:
        arguments = dict(zip(site.names, args, strict=True))
        record = resolver.context.instances[key] = site.keeper.instantiate(template, arguments, site.position)
    return record
