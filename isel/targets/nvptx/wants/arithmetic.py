"""fma, mad.wide, approximate division and roots, .ftz, and packed halves."""

from __future__ import annotations

import re
from collections.abc import Iterator

from isel.machine.code import Statement
from isel.targets.nvptx.subtarget import flag_option
from isel.targets.nvptx.wants import edits
from isel.targets.nvptx.wants.question import Question, option
from isel.targets.wants import Obstacle, Remedy, Site

_FLOAT = r"(?:b?f16|f32|f64)(?:x2)?"
_CALL_FMA = Remedy("Call fma() or fmaf() in place of the two.", edit=edits.with_calls_of_fma)
_CAN_FLUSH = ("add", "sub", "mul", "fma", "div", "rcp", "sqrt", "rsqrt", "min", "max", "neg", "abs", "setp", "cvt")
_IN_IR = {"add": "fadd", "sub": "fsub", "mul": "fmul", "fma": "fma", "neg": "fneg", "abs": "fabs"}
_IN_IR |= {"min": "minnum", "max": "maxnum"}
_LANES = {"f16": ("half", "__half2"), "bf16": ("bfloat", "__nv_bfloat162"), "f32": ("float", "a vector of two floats")}


def fused_sites(question: Question) -> Iterator[Site]:
    code = question.code
    for total in question.statements("add", "sub"):
        if not re.fullmatch(_FLOAT, total.words[-1]) or not question.has_wanted_type(total.words[-1]):
            continue
        terms = [
            term for each in code.feeding(total) for term in (code.feeding(each) if each.words[0] == "neg" else [each])
        ]
        if product := next((term for term in terms if term.words[0] == "mul"), None):
            yield Site(
                (product, total), (*_against_fusing(question, product, total), *_against_flushing(question, total))
            )


def _against_fusing(question: Question, product: Statement, total: Statement) -> list[Obstacle]:
    if product.is_inline_assembly or total.is_inline_assembly:
        return [question.written_as_assembly("Call the fused form, such as __hfma().")]
    if intrinsic := next((each.operation for each in (product, total) if each.operation.startswith("llvm.")), ""):
        return [Obstacle(f"{intrinsic} rounds its own result, as __fmul_rn() and its like promise.", (_CALL_FMA,))]
    obstacles = question.unoptimised()
    if product.block != total.block:
        cause = "The product is computed in another block than the sum, and selection sees one block at a time."
        return [Obstacle(cause, (_CALL_FMA,))]
    lacking = [each.operation for each in (product, total) if "contract" not in each.instruction.flags]
    if lacking and question.settings.options.get("fp-contract") != "fast":
        cause = f"Fusing changes the rounding, so it must be allowed: the {' and the '.join(lacking)} "
        cause += f"{'lack' if len(lacking) > 1 else 'lacks'} the flag `contract`, and fp-contract is not fast."
        launch = "Launch the kernel with enable_fp_fusion=True."
        remedies = (
            Remedy(
                "Put `contract` on both.",
                clang="-ffp-contract=fast",
                edit=edits.with_flag("contract", "f(?:mul|add|sub)"),
            ),
            option(launch if question.is_triton else "Allow it everywhere.", "fp-contract", "fast")._replace(clang=""),
        )
        obstacles.append(Obstacle(cause, remedies[question.is_triton :]))
    return obstacles or [Obstacle("LLVM's combiner, which comes before selection, left the two apart.", (_CALL_FMA,))]


def wide_sites(question: Question) -> Iterator[Site]:
    for product in question.statements("mul"):
        if "wide" not in product.words or not question.has_wanted_type(product.words[-1]):
            continue
        users = question.code.users(product)
        for total in [user for user in users if user.words[0] == "add"][:1]:
            obstacles = question.unoptimised()
            if len(users) > 1:
                obstacles = [Obstacle(f"The product has {len(users)} uses, and mad.wide takes only one that has 1.")]
            elif total.block != product.block:
                obstacles = [Obstacle("The product is computed in another block than the sum.")]
            elif not flag_option(question.settings, "nvptx-mad-wide-opt"):
                remedy = option("Turn the option on, as Triton does.", "nvptx-mad-wide-opt")
                obstacles.append(
                    Obstacle("Its patterns require the option nvptx-mad-wide-opt, which is off.", (remedy,))
                )
            yield Site((product, total), tuple(obstacles))


def approximate_sites(question: Question) -> Iterator[Site]:
    wanted, code = question.wanted, question.code
    opcodes = {"": ("div", "rcp", "sqrt"), "rsqrt": ("div", "rcp")}.get(wanted.opcode, (wanted.opcode,))
    for exact in question.statements(*opcodes):
        if not re.fullmatch("f32|f64", exact.words[-1]) or not question.has_wanted_type(exact.words[-1]):
            continue
        roots = [each for each in code.feeding(exact) if each.words[0] == "sqrt"]
        if wanted.opcode != "rsqrt" and "approx" not in exact.words:
            yield Site((exact,), (*_against_approximating(question, exact), *_against_flushing(question, exact)))
        elif wanted.opcode == "rsqrt" and roots:
            obstacles = (*_against_approximating(question, exact), *_against_approximating(question, roots[-1]))
            yield Site((roots[-1], exact), (*obstacles, *_against_flushing(question, exact)))


def _against_approximating(question: Question, exact: Statement) -> list[Obstacle]:
    is_root, is_full = exact.words[0] == "sqrt", "full" in question.wanted.parts
    if "approx" in exact.words:
        return []
    if exact.is_inline_assembly:
        return [question.written_as_assembly()]
    if exact.words[-1] == "f64" and question.wanted.opcode != "rsqrt":
        return [Obstacle(f"LLVM has no approximate {exact.words[0]} of doubles; it does of floats.")]
    if found := re.fullmatch(r"llvm\.nvvm\.(div|sqrt)\.(r[nzmp](\.ftz)?\.f|full(\.ftz)?)", exact.operation):
        cause = f"{exact.operation} names its own precision."
        advice = "Call libdevice.fast_dividef()." if question.is_triton else "Call __fdividef()."
        edit = edits.with_intrinsics_renamed(rf"{found[1]}\.{found[2]}\b", f"{found[1]}.approx.f")
        return [
            Obstacle(
                cause, () if is_full else (Remedy("Call the approximate root." if is_root else advice, edit=edit),)
            )
        ]
    name = "nvptx-prec-sqrtf32" if is_root else "nvptx-prec-divf32"
    what = "square root" if is_root else "division"
    everywhere = option(f"Approximate every {what} of floats.", name, "1" if is_full else "0")
    if is_full or name in question.settings.options:
        return [
            Obstacle(
                f"The option {name} decides, and is {question.settings.options.get(name, 'not set')}.", (everywhere,)
            )
        ]
    edit = edits.with_flag("afn", r"call(?=.*@llvm\.sqrt)" if is_root else "fdiv")
    flagged = Remedy(f"Put `afn` on the {what}.", clang="-fapprox-func", edit=edit)
    return [Obstacle(f"The {what} lacks the flag `afn`, so it must be rounded exactly.", (flagged, everywhere))]


def flushing_sites(question: Question) -> Iterator[Site]:
    for statement in question.statements(*_CAN_FLUSH):
        if "f32" in statement.words and question.wanted.matches(statement.mnemonic, ignoring=["ftz"]):
            yield Site((statement,), tuple(_against_flushing(question, statement)))


def _against_flushing(question: Question, statement: Statement) -> list[Obstacle]:
    if "ftz" not in question.wanted.parts or "ftz" in statement.words:
        return []
    if statement.is_inline_assembly:
        return [question.written_as_assembly()]
    flag = "-fgpu-flush-denormals-to-zero"
    if statement.operation.startswith("llvm.nvvm."):
        remedy = Remedy("Have libdevice choose the other, as it does when it is linked.", clang=flag)
        return [Obstacle(f"{statement.operation} keeps denormals; its .ftz form is another intrinsic.", (remedy,))]
    attribute = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"'
    remedy = Remedy(f"Give it the attribute {attribute}.", clang=flag, edit=edits.with_attribute(attribute))
    return [Obstacle("The function keeps denormal floats: its denormal-fp-math-f32 is not preserve-sign.", (remedy,))]


def packed_sites(question: Question) -> Iterator[Site]:
    """Two alike operations on single values in one block. Those on 16 bits may have been widened to f32."""
    type = next(part for part in question.wanted.parts if part.endswith("x2")).removesuffix("x2")
    opcodes = [question.wanted.opcode] if question.wanted.opcode else list(_IN_IR)
    alike: dict[tuple[int, str], list[Statement]] = {}
    for each in question.statements(*opcodes, *["fma"] * (type == "bf16")):
        is_widened = each.words[-1] == "f32" and any(_widens(feed, type) for feed in question.code.feeding(each))
        if each.words[-1].removesuffix("x2") == type or is_widened:
            alike.setdefault((each.block, each.mnemonic), []).append(each)
    for statements in alike.values():
        if len(statements) > 1 or statements[0].mnemonic.endswith("x2"):
            yield Site(tuple(statements), tuple(_against_packing(question, statements[0], type)))


def _widens(statement: Statement, type: str) -> bool:
    return statement.words[0] == "cvt" and statement.words[-2:] == ["f32", type]


def _against_packing(question: Question, statement: Statement, type: str) -> list[Obstacle]:
    opcode = question.wanted.opcode or statement.words[0]
    lane, pair = _LANES[type]
    first = {"f16": (80 if opcode in ("min", "max") else 53, 0), "f32": (100, 86)}
    obstacles = question.too_old(*first.get(type, (90, 78) if opcode in ("add", "sub", "mul") else (80, 70)))
    name = "nvptx-no-f32x2" if type == "f32" else "nvptx-no-f16-math"
    if type != "bf16" and flag_option(question.settings, name):
        obstacles.append(Obstacle(f"The option {name} is on.", (option("Turn it off.", name, "0"),)))
    if question.ir is None or not re.search(
        rf"\b(?:f(?:add|sub|mul|neg)|call)\b[\w ]*<\d+ x {lane}>", question.ir.body.text
    ):
        widened = ", as floats" if statement.words[-1] == "f32" != type else ""
        advice = f"Keep the values as {type}, two or more to a thread." if question.is_triton else f"Compute on {pair}."
        remedy = Remedy(advice, edit=edits.with_paired_operation(_IN_IR[opcode], lane), is_elsewhere=True)
        cause = f"The IR does {opcode} on one value at a time{widened}, and LLVM's back end never pairs those."
        obstacles.append(Obstacle(cause, (remedy,)))
    return obstacles
