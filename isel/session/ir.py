"""IR as input: the module, the settings that it asks for, and the run of real LLVM that builds its DAGs.

LLVM's modules are imported on use, so that a dump does not pay for them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from isel.select.settings import Settings
from isel.session.input import Input, pieces_of
from isel.session.request import Request
from isel.support.diagnostics import Reporter
from isel.support.source import SourceFile, StrPath, display_name
from isel.targets.registry import target_of_triple
from isel.targets.triples import triple_for

if TYPE_CHECKING:
    from isel.ir.module import IrModule
    from isel.llvm.run import Compilation, Llvm


def load_ir(path: StrPath) -> IrModule:
    """The module of `--ir`. Only bitcode needs LLVM."""
    from isel.ir.module import IrModule, read_ir
    from isel.llvm.newer import for_older_llvm
    from isel.llvm.text import without_surroundings

    if path != "-" and isinstance(data := next(pieces_of(path), ""), bytes):
        from isel.llvm.run import Llvm

        return IrModule(Llvm().module_text(data, display_name(path), Reporter()), display_name(path))
    return read_ir(path, lambda text: for_older_llvm(without_surroundings(text)).text)


def compile_ir(source: Input, request: Request, reporter: Reporter, target: str = "") -> tuple[Compilation, Settings]:
    """What LLVM is to do with the module, and the settings with what the module itself says filled in."""
    from isel.ir.module import IrModule
    from isel.llvm import text as llvm_text
    from isel.llvm.run import Llvm

    llvm, settings = Llvm(request.llc), request.settings
    module = IrModule(llvm.module_text(source.module or b"", source.name, reporter), source.name)
    text = module.source.text
    own = llvm_text.own_triple(text)
    triple = triple_for(request.table.target if request.table else target, settings.triple, own)
    settings = settings._replace(triple=triple, ir=module)
    if own.partition("-")[0] not in ("", triple.partition("-")[0]):
        reporter.note(f"{source.name} is written for {own}, and is compiled for {triple}")
    elif not settings.cpu and (cpu := llvm_text.function_attribute(text, "target-cpu")):
        features = ",".join(filter(None, (llvm_text.function_attribute(text, "target-features"), settings.features)))
        settings = settings._replace(cpu=cpu, features=features)
        reporter.note(f"taking --cpu {cpu} from the IR" + (f", with --features {features}" if features else ""))
    if back_end := target_of_triple(triple):
        back_end.check_ir(module)
        settings = back_end.settings_for_ir(settings, text, llvm.version, reporter)
    return compilation_of(module.source, llvm, settings), settings


def compilation_of(source: SourceFile, llvm: Llvm, settings: Settings) -> Compilation:
    from isel.llvm.run import Codegen, Compilation

    codegen = Codegen(settings.triple, settings.cpu, settings.features, settings.opt, settings.options)
    return Compilation(llvm, source, codegen)
