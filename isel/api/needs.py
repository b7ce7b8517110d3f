"""`isel needs`: the oldest subtarget that compiles a whole module, and what sets that floor."""

from __future__ import annotations

from isel.api.observer import Observer
from isel.llvm.trials.operations import without_subtargets
from isel.llvm.trials.runner import Trials
from isel.session.input import Input
from isel.session.ir import compile_ir
from isel.session.library import library_table
from isel.session.request import Request
from isel.support.diagnostics import IselError, Location, Note, Reporter
from isel.targets.registry import target_of_triple
from isel.targets.target import Target
from isel.tools.explain.real_llvm.back_end import back_end_of
from isel.tools.needs.floor import Floor, FloorSearch


def needs(source: Input, request: Request, observer: Observer) -> Floor:
    if source.module is None:
        hint = Note("a dump is already legalised for one subtarget; clang writes IR with -S -emit-llvm")
        raise IselError("`needs` takes IR, as text or bitcode", Location(source.name), [hint])
    # What is said of the module's own CPU does not apply, since every CPU is tried.
    compilation, _ = compile_ir(source, request, Reporter())
    llvm, base = compilation.llvm, compilation.codegen
    module = without_subtargets(compilation.text_of(compilation.wanted(request.function)))
    target = target_of_triple(base.triple) or Target(base.triple)
    if llvm.is_triton and not request.engine:
        observer.reporter.note(f"Triton made this IR, so the answer is that of {llvm.name}; see --engine")
    ladder = target.ladder(llvm.version, observer.reporter)
    if ladder and llvm.is_triton:
        ladder.take_lists(library_table(llvm, target))
    back_end = None if ladder else back_end_of(target, llvm)
    with Trials(llvm) as trials:
        error = trials.compile(module, base).error
        if error and (refusal := llvm.refusal(error, compilation.source)):
            raise refusal
        search = FloorSearch(module, base, target, trials, ladder)
        if ladder is not None:
            return search.on_ladder(ladder)
        if back_end is not None:
            return search.among(back_end.subtargets)
    raise IselError(f"the features of {target.name} are read from the `llvm` extra, which does not have them")
