"""ld.global.nc, vector accesses, and accesses to a named space in place of generic ones."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from isel.machine.code import Statement
from isel.machine.model import Operand
from isel.targets.nvptx.annotations import is_kernel
from isel.targets.nvptx.subtarget import GLOBAL, SPACE_NAMES
from isel.targets.nvptx.wants import edits
from isel.targets.nvptx.wants.pointers import ARGUMENT, LOADED, STACK, Root, address_of, roots_of, space_of
from isel.targets.nvptx.wants.question import Question
from isel.targets.wants import Obstacle, Remedy, Site

_WRITING = ("st", "atom", "red")
_ORDERED = frozenset({"volatile", "relaxed", "acquire", "release", "mmio"})
_WIDEST = 16  # bytes of a vector access, but for global memory from sm_100 on
_IS_ORDERED = Obstacle("The access is volatile or atomic, so it must stay as it is written.")
_LDG = Remedy(
    "If nothing writes that memory while the kernel runs, read it with __ldg().",
    edit=edits.with_accesses_in(GLOBAL, as_invariant_loads=True),
)


def read_only_sites(question: Question) -> Iterator[Site]:
    writes = _writes_in(question)
    for load in question.statements("ld"):
        roots = roots_of(load, question.code)
        may_be_global = space_of(load) == "global" or not (space_of(load) or any(map(_is_elsewhere, roots)))
        if may_be_global and "nc" not in load.words and question.wanted.matches(load.mnemonic, ("nc", "global")):
            yield Site((load,), (*question.too_old(32), *_against_caching(question, load, roots, writes)))


def _writes_in(question: Question) -> list[tuple[Statement, set[Root]]]:
    """Those that may reach global memory."""
    writes = (
        each for each in question.code.statements if each.words[0] in _WRITING and space_of(each) in ("", "global")
    )
    return [(write, roots_of(write, question.code)) for write in writes]


def _is_elsewhere(root: Root) -> bool:
    return root.kind == STACK or root.space not in ("", "global")


def _against_caching(
    question: Question, load: Statement, roots: set[Root], writes: Sequence[tuple[Statement, set[Root]]]
) -> list[Obstacle]:
    ir = question.ir
    if load.is_inline_assembly:
        return [question.written_as_assembly("Call __ldg()." * (not question.is_triton))]
    if not _ORDERED.isdisjoint(load.words):
        return [_IS_ORDERED]
    if own := next(((write, written & roots) for write, written in writes if written & roots - {Root(LOADED)}), None):
        return [Obstacle(f"The function also writes through {_named(question, min(own[1]))}{_at(own[0])}.")]
    if obstacles := question.unoptimised():
        return obstacles
    if ir is not None and not is_kernel(ir):
        return [Obstacle("LLVM proves memory read-only only for the arguments of a kernel, and this is none.", (_LDG,))]
    if other := next((root for root in sorted(roots) if root.kind != ARGUMENT), None if roots else Root(LOADED)):
        return [Obstacle(f"LLVM cannot tell that nothing writes through {_named(question, other)}.", (_LDG,))]
    if ir is None:
        name = _named(question, min(roots))
        cause = f"LLVM did not take {name} for read-only. Whether it is `__restrict__` is in the IR, which isel lacks."
        return [Obstacle(cause, (Remedy(f"Declare {name} as `const T *__restrict__`."),))]
    lacking = {
        word: {int(root.name) for root in roots if word not in ir.arguments[int(root.name)].attributes}
        for word in ("noalias", "readonly")
    }
    positions = lacking["noalias"] | lacking["readonly"]
    if not positions:
        return [Obstacle("LLVM lost track of the argument among the offsets and casts of the address.", (_LDG,))]
    name = _named(question, Root(ARGUMENT, str(min(positions))))
    cause = f"{name.capitalize()} is not " + ("`__restrict__` (noalias)" if lacking["noalias"] else "marked readonly")
    if lacking["noalias"] and writes:
        cause += f", so the {writes[0][0].mnemonic}{_at(writes[0][0])} may change what it points to"
    edit = edits.with_argument_attributes("noalias readonly", positions)
    return [Obstacle(f"{cause}.", (Remedy(f"Declare {name} as `const T *__restrict__`.", edit=edit),))]


def _named(question: Question, root: Root) -> str:
    if root.kind != ARGUMENT:
        return "a pointer that was read from memory" if root.kind == LOADED else root.name or "the stack"
    name = question.ir.arguments[int(root.name)].name if question.ir else "0"
    return f"argument {int(root.name) + 1}" + ("" if name.isdecimal() else f" ({name})")


def _at(statement: Statement) -> str:
    return "".join(f" at {os.path.basename(file)}:{line}" for file, line, _ in statement.places[-1:])


def vector_sites(question: Question) -> Iterator[Site]:
    """Runs of narrower accesses that lie side by side in one block, and fill the wanted vector."""
    wanted = question.wanted
    lanes, writes = _lanes(wanted.parts), _writes_in(question) if "nc" in wanted.parts else []
    by_base: dict[tuple[int, str, Operand | str], list[tuple[int, Statement]]] = {}
    for access in question.statements(*[wanted.opcode] if wanted.opcode else ("ld", "st")):
        address = address_of(access)
        if address and space_of(access) != "param" and wanted.matches(access.mnemonic, (f"v{lanes}", "nc")):
            base = access.instruction.source if access.is_inline_assembly else question.code.original(address.base)
            by_base.setdefault((access.block, access.mnemonic, base), []).append((address.offset, access))
    for accesses in by_base.values():
        first = accesses[0][1]
        size, count = _bytes(first), lanes // _lanes(first.words)
        if first.is_inline_assembly and len(accesses) >= count > 1:
            yield Site(tuple(access for _, access in accesses), (_left_narrow(question, size * count),))
            continue
        by_offset = dict(sorted(accesses, key=lambda pair: pair[0]))
        for start in list(by_offset) if count > 1 else ():
            if all(start + index * size in by_offset for index in range(count)):
                run = tuple(by_offset.pop(start + index * size) for index in range(count))
                obstacles = _against_merging(question, run, size * count)
                if "nc" in wanted.parts and "nc" not in first.words:
                    obstacles += _against_caching(question, first, roots_of(first, question.code), writes)
                yield Site(run, tuple(dict.fromkeys(obstacles)))


def _lanes(words: Sequence[str]) -> int:
    return next((int(word[1]) for word in words if word in ("v2", "v4", "v8")), 1)


def _bytes(access: Statement) -> int:
    bits = access.words[-1].lstrip("bfsu")
    return _lanes(access.words) * max(int(bits) // 8 if bits.isdecimal() else 1, 1)


def _left_narrow(question: Question, size: int) -> Obstacle:
    if not question.is_triton:
        return question.written_as_assembly()
    cause = (
        "Triton chose the width before LLVM ran. It widens an access only if it can prove that each thread's "
        f"addresses are contiguous and aligned to {size} bytes, and that the mask is the same for all of them."
    )
    advice = "Pass pointers, sizes and strides that are multiples of 16, or use tl.multiple_of and tl.max_contiguous."
    return Obstacle(cause, (Remedy(advice),))


def _against_merging(question: Question, run: Sequence[Statement], size: int) -> list[Obstacle]:
    first = run[0]
    is_load = first.words[0] == "ld"
    if not _ORDERED.isdisjoint(first.words):
        return [_IS_ORDERED]
    if size > (2 * _WIDEST if space_of(first) == "global" else _WIDEST):
        return [Obstacle(f"That would be {size} bytes; PTX has 16 at most, or 32 in global memory.")]
    if is_load and _copies_an_argument(question, run):
        cause = (
            "They copy a struct that a call takes by value, and LLVM makes those loads after its vectorizer has run."
        )
        return [Obstacle(cause, (Remedy("Pass a pointer or a reference, or let the function be inlined."),))]
    obstacles = question.unoptimised() + (question.too_old(100, 88) if size > _WIDEST else [])
    alignment = min((memory.align or 1 for memory in first.instruction.memory), default=0)
    if alignment < size:
        has = f"has alignment {alignment}" if alignment else "is not known to be aligned"
        advice = (
            f"If it is aligned, say so: p = (T *)__builtin_assume_aligned(p, {size}), or use a type such as float4."
        )
        remedy = Remedy(advice, edit=edits.with_alignment("load" if is_load else "store", size))
        obstacles.append(Obstacle(f"The first access {has}, and a vector of {size} bytes needs {size}.", (remedy,)))
    if between := _conflict_within(question, run, (*_WRITING, "call", "bar", "barrier", *["ld"] * (not is_load))):
        pointers = range(len(question.ir.arguments)) if question.ir else ()
        remedy = Remedy(
            "Declare the pointers `__restrict__`.", edit=edits.with_argument_attributes("noalias", pointers)
        )
        obstacles.append(
            Obstacle(f"The {between.mnemonic}{_at(between)} comes between them, and may alias.", (remedy,))
        )
    return obstacles


def _copies_an_argument(question: Question, loads: Sequence[Statement]) -> bool:
    """Such loads are not in the IR, so they all name the same pointer of it."""
    pointers = {memory.place for load in loads for memory in load.instruction.memory}
    are_passed = all(space_of(user) == "param" for load in loads for user in question.code.users(load))
    return are_passed and len(pointers) == 1 and question.ir is not None and "byval(" in question.ir.body.text


def _conflict_within(question: Question, run: Sequence[Statement], opcodes: Sequence[str]) -> Statement | None:
    positions = [question.positions[access] for access in run]
    spaces = {"", space_of(run[0])} if space_of(run[0]) else {"", "global", "shared", "local"}
    others = (each for each in question.code.statements[min(positions) : max(positions)] if each not in run)
    return next((each for each in others if each.words[0] in opcodes and space_of(each) in spaces), None)


def space_sites(question: Question) -> Iterator[Site]:
    wanted = question.wanted
    space = next(part for part in wanted.parts if part in SPACE_NAMES.values())
    for access in question.statements(*[wanted.opcode] if wanted.opcode else ("ld", *_WRITING)):
        roots = roots_of(access, question.code)
        others = {"local" if root.kind == STACK else root.space for root in roots}
        could_be = others & {"", space} or not others
        if could_be and not space_of(access) and wanted.matches(access.mnemonic, (space,)):
            yield Site((access,), tuple(_against_naming(question, access, space, roots, others - {"", space})))


def _against_naming(
    question: Question, access: Statement, space: str, roots: set[Root], other_spaces: set[str]
) -> list[Obstacle]:
    if access.is_inline_assembly:
        return [question.written_as_assembly()]
    if other_spaces:
        return [Obstacle(f"On another path the pointer is into {min(other_spaces)} memory, so it must be generic.")]
    if obstacles := question.unoptimised():
        return obstacles
    unknown = min((root for root in roots if not root.space), default=Root(LOADED))
    if unknown.kind == ARGUMENT and question.ir is not None and is_kernel(question.ir) and space != "global":
        return [Obstacle(f"{_named(question, unknown).capitalize()} of a kernel points into global memory.")]
    where = " of a function that was not inlined" * (unknown.kind == ARGUMENT)
    number = next(number for number, name in SPACE_NAMES.items() if name == space)
    advice = f"If it always points into {space} memory, cast it: (__attribute__((address_space({number}))) T *)p."
    cause = f"LLVM infers a space from where a pointer comes from, and this is {_named(question, unknown)}{where}."
    return [Obstacle(cause, (Remedy(advice, edit=edits.with_accesses_in(number)),))]
