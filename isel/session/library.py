"""A target's table, out of the library of the LLVM that isel runs: checked against that LLVM's log, and cached."""

from __future__ import annotations

from isel.dag.dump.reader import dags_in
from isel.formats import cache
from isel.formats.isel_file import read_isel, write_isel
from isel.formats.layout.raw import Names, raw_table
from isel.formats.layout.versions import CHECK_UNDEF
from isel.formats.load import load_table
from isel.formats.source import Source
from isel.llvm.binary.generic import generic_names
from isel.llvm.binary.index import identity
from isel.llvm.binary.library import OLDEST, Library
from isel.llvm.compilation import Compilation
from isel.llvm.run import Codegen, Llvm
from isel.select.replay.decode import ForeignLogError
from isel.select.replay.trial import count_own_matches
from isel.session.borrow import with_borrowed_names
from isel.support.diagnostics import IselError, Location, Note
from isel.support.source import SourceFile
from isel.support.store import digest
from isel.table.description import Feature, Intrinsic, Processor, Register
from isel.table.model import Table, intrinsic_sections
from isel.targets import registry
from isel.targets.target import Target

_LAST_SHARED = "G_"  # the instructions that all targets share end with those of GlobalISel
_SAMPLE = """define i32 @sample(ptr %p, i32 %a, i32 %b) {
  %c = load volatile i32, ptr %p
  %d = xor i32 %a, %c
  %e = sub i32 %d, %b
  store volatile i32 %e, ptr %p
  ret i32 %d
}
"""


def library_table(llvm: Llvm, target: Target, triple: str = "") -> Table:
    library = llvm.library
    selector = _selector_of(library, target, triple)
    name = f"{selector} of {llvm.name}"
    source = Source(name, library.path, identity(library.path).encode(), (), (), None)
    if cached := cache.lookup(source, selector):
        return read_isel(cached[0].content, name)
    table = _read(library, selector, target, name)
    _check(table, llvm, target.triple if selector == _selector_of(library, target, "") else triple)
    if target.tables:
        table = with_borrowed_names(table, load_table(target.tables[max(target.tables)]))
    content = write_isel(table, compression=1)
    itself = cache.Dependency(-1, library.path, digest(source.data), source.stored_names([library.path])[library.path])
    cache.store(source, selector, cache.Entry(content, [itself], []))
    return read_isel(content, name)


def _selector_of(library: Library, target: Target, triple: str) -> str:
    """What the library calls it. A back end may have a second one, for an architecture of the same name."""
    names = [name for name in library.targets if registry.target_named(name) is target]
    if not names:
        hint = Note(f"it has {', '.join(library.targets)}; for any other target, give --llvm-src and --target")
        raise IselError(
            f"LLVM {library.release} has no selector for {target.name} here", Location(library.path), [hint]
        )
    return min(names, key=lambda name: (not triple.startswith(name.lower()), name != target.name))


def _read(library: Library, selector: str, target: Target, name: str) -> Table:
    generic = generic_names(library)
    own_nodes = library.nodes(selector) or library.nodes(_selector_of(library, target, ""))
    own_nodes = own_nodes or list(target.nodes_of_release(library.version))
    instructions = library.instructions(selector)
    shared = 1 + max(n for n, it in enumerate(instructions) if it.startswith(_LAST_SHARED))
    registers = [Register(it, f"{selector}::{it}", n) for n, it in enumerate(library.registers(selector)) if n]
    names = Names(
        dict(enumerate([*generic.operations, *own_nodes])),
        {n: f"{'TargetOpcode' if n < shared else selector}::{it}" for n, it in enumerate(instructions)},
        {register.number: register.symbol for register in registers},
        generic.types,
    )
    table = _decoded(library, selector, name, names)
    intrinsics = [Intrinsic(f"int_{it[5:].replace('.', '_')}", it, n) for it, n in library.intrinsic_numbers.items()]
    sections = {
        "header": [table.header._replace(release=library.release)],
        "registers": registers,
        "features": [
            Feature(it.name, it.name, "", "", it.description, it.implies) for it in library.features(selector)
        ],
        "processors": [Processor(it.name, it.features + it.tuning) for it in library.processors(selector)],
    }
    return table.replaced(sections | intrinsic_sections(intrinsics))


def _decoded(library: Library, selector: str, name: str, names: Names) -> Table:
    """A build between two releases may have the layout of either."""
    code, operand_lists = library.matcher(selector), library.operand_lists(selector)
    faults = []
    for llvm in range(min(library.version, CHECK_UNDEF), OLDEST - 1, -1):
        try:
            return raw_table(name, selector, llvm, code, operand_lists, names)
        except IselError as fault:
            faults.append(fault.message)
    raise library.refusal(f"the table of {selector} in LLVM {library.release} has an unknown layout ({faults[0]})")


def _check(table: Table, llvm: Llvm, triple: str) -> None:
    """LLVM's log of a small function must fit the bytes, and our own run must find the same nodes under these names."""
    compilation = Compilation(llvm, SourceFile("<sample>", _SAMPLE), Codegen(triple))
    try:
        agreeing, total = count_own_matches(table, dags_in(list(compilation.log()), "<sample>"), triple)
    except ForeignLogError as fault:
        raise llvm.library.refusal(f"LLVM's own log does not fit the table of {table.target}: {fault}") from None
    # Hand-written code may change a node or two before the table sees them.
    if 2 * agreeing <= total:
        raise llvm.library.refusal(f"the names read for {table.target} are not those in LLVM's own log")
