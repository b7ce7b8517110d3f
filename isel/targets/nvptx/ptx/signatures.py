"""PTX signatures of the functions of an IR module, as each version of LLVM lays out their parameters."""

from __future__ import annotations

import re
from collections.abc import Iterator

from isel.ir.layout import NaturalLayout
from isel.ir.module import IrArgument, IrFunction
from isel.ir.syntax import IrType
from isel.support.releases import NEWEST
from isel.targets.nvptx.annotations import annotations_of, is_kernel
from isel.targets.nvptx.ptx.spelling import identifier, linkage_text, scalar_type
from isel.targets.nvptx.subtarget import GENERIC, LOCAL, SPACE_NAMES, NvptxSubtarget

IMAGE_ARGUMENTS = {"rdoimage": "texref", "wroimage": "surfref", "rdwrimage": "surfref", "sampler": "samplerref"}
_GENERIC_POINTER = IrType("pointer")
_MOST_ALIGNED = 128


def _number(attributes: dict[str, str], name: str) -> int:
    text = attributes.get(name, "")
    return int(text) if re.fullmatch("[0-9]{1,10}", text) else 0


class Signatures:
    def __init__(self, layout: NaturalLayout, subtarget: NvptxSubtarget, is_opencl: bool) -> None:
        self._layout = layout
        self._subtarget = subtarget
        self._is_recent = subtarget.llvm > 14
        self._describes_pointers = is_opencl or self._is_recent

    def header(self, function: IrFunction, is_definition: bool, name: str = "", linkage: str = "") -> list[str]:
        """The lines before the function's body, or before the `;` of a declaration. An alias has its own name."""
        linkage = linkage or function.linkage
        name = identifier(name or function.name, linkage)
        opening = linkage_text(linkage, is_definition) + (".entry " if is_kernel(function) else ".func ")
        if function.result.kind != "void" and not is_kernel(function):
            result = _GENERIC_POINTER if function.result.kind == "pointer" else function.result
            opening += f"({self._value(function, 0, result, function.prefix, 'func_retval0')}) "
        arguments = list(function.arguments)
        if function.is_variadic and self._is_recent:
            space = LOCAL if self._subtarget.llvm > NEWEST else GENERIC
            arguments.append(IrArgument("", IrType("pointer", address_space=space), {}))  # to a buffer with the rest
        parameters = [
            self._parameter(function, index, argument, f"{name}_param_{index}")
            for index, argument in enumerate(arguments)
        ]
        ending = [".noreturn"] if self._never_returns(function) else []
        if not parameters:
            return [f"{opening}{name}()", *ending]
        listed = [f"\t{parameter}," for parameter in parameters[:-1]] + [f"\t{parameters[-1]}"]
        return [f"{opening}{name}(", *listed, ")", *ending]

    def _never_returns(self, function: IrFunction) -> bool:
        can_say_so = self._subtarget.llvm >= 16 and self._subtarget.ptx >= 64 and not is_kernel(function)
        return can_say_so and "noreturn" in function.attributes and function.result.kind == "void"

    def kernel_directives(self, function: IrFunction) -> Iterator[str]:
        def numbers(key: str, axes: tuple[str, ...] = ()) -> str:
            """From annotations, or from the attribute that later took their place."""
            if any(key + axis in annotations_of(function) for axis in axes or ("",)):
                return ", ".join(str(annotations_of(function).get(key + axis, [1])[0]) for axis in axes or ("",))
            return ", ".join(re.findall("[0-9]+", function.attributes.get(f"nvvm.{key}", "")))

        directives = {name: numbers(name, ("x", "y", "z")) for name in ("reqntid", "maxntid")}
        directives |= {"minnctapersm": numbers("minctasm"), "maxnreg": numbers("maxnreg")}
        yield from (f".{name} {values}" for name, values in directives.items() if values)
        if self._subtarget.sm < 90:
            return
        cluster = numbers("cluster_dim", ("_x", "_y", "_z"))
        counts_clusters = "nvvm.blocksareclusters" in function.attributes
        if cluster and not counts_clusters:
            yield ".explicitcluster"
        if cluster and not cluster.startswith("0"):
            yield f".reqnctapercluster {cluster}"
        if counts_clusters:
            yield ".blocksareclusters"
        if rank := numbers("maxclusterrank"):
            yield f".maxclusterrank {rank}"

    def _parameter(self, function: IrFunction, index: int, argument: IrArgument, name: str) -> str:
        stated = _number(argument.attributes, "align")
        if argument.by_value is not None:
            natural = self._alignment(function, index + 1, argument.by_value, argument.attributes)
            alignment = (
                max(stated, natural) if self._is_recent else max(stated or natural, 1 if is_kernel(function) else 4)
            )
            return self._bytes(argument.by_value, name, alignment)
        if not is_kernel(function) or not self._is_scalar(argument.type):
            return self._value(function, index + 1, argument.type, argument.attributes, name)
        for key, kind in IMAGE_ARGUMENTS.items():
            if index in annotations_of(function).get(key, ()):
                return f".param .u64 .ptr .{kind} {name}"
        text = f".param .{scalar_type(argument.type.kind, self._layout.extent(self._as_passed(argument.type)).size)}"
        if argument.type.kind == "pointer" and self._describes_pointers:
            space = SPACE_NAMES.get(argument.type.address_space)
            text += f" .ptr{f' .{space}' if space else ''} .align {stated or 1}"
        return f"{text} {name}"

    def _as_passed(self, of: IrType) -> IrType:
        return _GENERIC_POINTER if of.kind == "pointer" and not self._is_recent else of

    def _is_scalar(self, of: IrType) -> bool:
        return 0 < self._layout.scalar_bits(of) <= 64 and not (self._is_recent and of.kind in ("half", "bfloat"))

    def _value(self, function: IrFunction, position: int, of: IrType, attributes: dict[str, str], name: str) -> str:
        if not self._is_scalar(of):
            return self._bytes(of, name, self._alignment(function, position, of, attributes))
        return f".param .b{32 if self._layout.scalar_bits(self._as_passed(of)) <= 32 else 64} {name}"

    def _alignment(self, function: IrFunction, position: int, of: IrType, attributes: dict[str, str]) -> int:
        """The result has position 0. An `align` annotation holds the position above the 16 bits of the alignment."""
        annotated = (word & 0xFFFF for word in annotations_of(function).get("align", ()) if word >> 16 == position)
        if stated := _number(attributes, "alignstack") or next(annotated, 0):
            return stated
        natural = self._layout.extent(of).alignment
        if not self._is_recent:
            return natural
        # Where LLVM sees every caller, it aligns for the widest accesses.
        is_hidden = function.linkage in ("internal", "private") and function.name not in function.module.address_taken
        return min(max(natural, 16 if is_hidden else 1), _MOST_ALIGNED)

    def _bytes(self, of: IrType, name: str, alignment: int) -> str:
        return f".param .align {alignment} .b8 {name}[{self._layout.extent(of).size}]"
