"""IR as input: the module, the settings that it asks for, and the run of real LLVM that builds its DAGs.

LLVM's modules are imported on use, so that a dump does not pay for them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from isel.llvm.engines import TRITON, open_llvm
from isel.select.settings import Settings
from isel.session.input import Input, pieces_of
from isel.session.request import Request
from isel.support.diagnostics import IselError, Reporter
from isel.support.source import SourceFile, StrPath, display_name
from isel.targets.registry import DEFAULT, target_of_triple
from isel.targets.triples import triple_for
from isel.targets.triton_cache import compiled_as

if TYPE_CHECKING:
    from isel.ir.module import IrModule
    from isel.llvm.compilation import Compilation
    from isel.llvm.run import Codegen, Llvm


def load_ir(path: StrPath) -> IrModule:
    """The module of `--ir`. Only bitcode needs LLVM."""
    from isel.ir.module import IrModule, read_ir
    from isel.llvm.newer import for_older_llvm
    from isel.llvm.text import without_surroundings

    if path != "-" and isinstance(data := next(pieces_of(path), ""), bytes):
        from isel.llvm.run import Llvm

        return IrModule(Llvm().module_text(data, display_name(path), Reporter()), display_name(path))
    return read_ir(path, lambda text: for_older_llvm(without_surroundings(text)).text)


def compile_ir(source: Input, request: Request, reporter: Reporter) -> tuple[Compilation, Settings]:
    """What LLVM is to do with the module, and the settings with what the module itself says filled in."""
    from isel.ir.module import IrModule
    from isel.llvm import text as llvm_text
    from isel.llvm.newer import FIRST_NEWER, for_older_llvm

    llvm, settings = _llvm_for(source, request, reporter), _with_kernel_settings(source, request, reporter)
    text = llvm.module_text(source.module or b"", source.name, reporter)
    # A newer LLVM is given the text as it is, but isel reads only the older spelling of floats.
    module = IrModule(for_older_llvm(text).text if llvm.version >= FIRST_NEWER else text, source.name)
    own = llvm_text.own_triple(text)
    triple = triple_for(request.table.target if request.table else "", settings.triple, own, settings.cpu)
    settings = settings._replace(triple=triple, ir=module)
    if own.partition("-")[0] not in ("", triple.partition("-")[0]):
        reporter.note(f"{source.name} is written for {own}, and is compiled for {triple}")
    elif not settings.cpu and (cpu := llvm_text.function_attribute(text, "target-cpu")):
        features = ",".join(filter(None, (llvm_text.shared_features(text), settings.features)))
        settings = settings._replace(cpu=cpu, features=features)
        reporter.note(f"taking --cpu {cpu} from the IR" + (f", with --features {features}" if features else ""))
    for option in llvm.unknown_among(request.settings.options):
        reporter.warn(f"llvmlite's LLVM {llvm.version} has no option '{option}', so the DAGs are built without it")
    if back_end := target_of_triple(triple):
        back_end.check_ir(module)
        settings = back_end.settings_of_producer(settings, text, llvm.version, reporter)
        settings = back_end.settings_for_ir(settings, text, llvm.version, reporter)
        settings = back_end.triton_settings(settings) if llvm.is_triton else settings
    return compilation_of(SourceFile(source.name, text), llvm, settings), settings


def _llvm_for(source: Input, request: Request, reporter: Reporter) -> Llvm:
    """Triton's for IR that Triton made, unless the request needs a table whose every check isel can decide."""
    from isel.llvm.triton import triton_library

    is_free = not (request.engine or request.llc or request.table or request.hooks) and request.replay
    if is_free and triton_library() and _is_tritons(source, request.settings.triple):
        from isel.session.library import library_table

        try:
            library_table(llvm := open_llvm("", TRITON), DEFAULT)
        except IselError as fault:
            reporter.warn(f"the installed Triton is not used: {fault.message}")
        else:
            reporter.note(f"Triton made this IR, so {llvm.name} compiles it; see --engine")
            return llvm
    return open_llvm(request.llc, request.engine)


def _is_tritons(source: Input, triple: str) -> bool:
    from isel.llvm.text import own_triple

    text = (source.module or b"").decode(errors="replace")
    return (target_of_triple(triple or own_triple(text)) or DEFAULT).is_for_triton(text)


def _with_kernel_settings(source: Input, request: Request, reporter: Reporter) -> Settings:
    """For a kernel in Triton's cache, what it was compiled with, as far as the user has not said otherwise."""
    settings, (cpu, features, fuses_floats) = request.settings, compiled_as(source.path)
    if cpu and not request.states_cpu:
        settings = settings._replace(cpu=cpu, features=settings.features if request.states_features else features)
        reporter.note(f"taking --cpu {cpu} from Triton's cache" + f", with --features {features}" * bool(features))
    if fuses_floats is not None:
        settings = settings._replace(options={"fp-contract": "fast" if fuses_floats else "on", **settings.options})
    return settings


def compilation_of(source: SourceFile, llvm: Llvm, settings: Settings) -> Compilation:
    from isel.llvm.compilation import Compilation

    return Compilation(llvm, source, codegen_of(settings))


def codegen_of(settings: Settings) -> Codegen:
    from isel.llvm.run import Codegen

    return Codegen(settings.triple, settings.cpu, settings.features, settings.opt, settings.options)
