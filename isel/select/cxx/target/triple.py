"""Triple. isel reads the parts, and the checkout's header answers the questions about them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from isel.cxx.arithmetic import binary
from isel.cxx.modelled import spelled
from isel.cxx.text import entries
from isel.cxx.values import CxxValue, Object, Unknown
from isel.select.cxx.environment import Environment
from isel.select.triples import architecture_name, is_64_bit, is_big_endian, object_format, pointer_type_for

# Where a triple spells a part otherwise than its enumerator.
_SPELLINGS = {"macos": "MacOSX", "windows": "Win32", "mingw": "Win32", "cygwin": "Win32", "visionos": "XROS"}
_POSITIONS = {"VendorType": 0, "OSType": 1, "EnvironmentType": 2}
_IMPLIED_ENVIRONMENTS = {"mingw": "GNU", "cygwin": "Cygnus"}


class _Either(Object):
    """One of two enumerators."""

    def __init__(self, values: tuple[CxxValue, CxxValue], doubt: Unknown) -> None:
        self._values = values
        self._doubt = doubt

    def operate(self, operator: str, other: CxxValue) -> Any:
        first, second = (binary(operator, value, other) for value in self._values)
        return first if first is second else self._doubt

    def number(self) -> Unknown:
        return self._doubt


class Triple(Object):
    def __init__(self, env: Environment, text: str, is_literal: bool = False) -> None:
        """llc takes the parts of a triple in any order. Other drivers take them as they stand, which `is_literal`."""
        self._is_literal = is_literal
        self.env = env
        self.text = text
        self.architecture, *self.rest = text.split("-")

    def _enumerators(self, enum: str) -> Mapping[str, CxxValue]:
        program = self.env.evaluator.program
        found = [it for it in program.entries(enum) if it.scope == "Triple" and it.kind == entries.ENUM]
        return program.enumerators(found[0]) if found else {}

    def _part(self, enum: str, spellings: Mapping[str, str]) -> str:
        parts = self.rest[_POSITIONS[enum] :][:1] if self._is_literal else self.rest
        names = {name.lower(): name for name in self._enumerators(enum) if not name.startswith(("Unknown", "Last"))}
        names |= spellings
        fitting = (word for part in parts for word in sorted(names, key=len, reverse=True) if part.startswith(word))
        return names.get(next(fitting, ""), "")

    def field(self, name: str) -> Any:
        """The back end is set up as by llc. What selection itself asks of the triple must hold for any driver."""
        value = self._read(name)
        if self.env.attributes is not None or name not in ("OS", "Environment", "ObjectFormat"):
            return value
        literal = Triple(self.env, self.text, is_literal=True)._read(name)
        reason = f"drivers read the triple {self.text} differently: give its architecture, vendor and system"
        return value if value is literal else _Either((value, literal), Unknown(reason))

    def _read(self, name: str) -> Any:
        system = self._part("OSType", _SPELLINGS) if name in ("OS", "ObjectFormat") else ""
        match name:
            case "Data":
                return self.text
            case "Arch":
                return self._named("ArchType", architecture_name(self.architecture))
            case "SubArch":
                return self._variant()
            case "Vendor":
                return self._named("VendorType", self._part("VendorType", {}) or "UnknownVendor")
            case "OS":
                return self._named("OSType", system or "UnknownOS")
            case "Environment":
                return self._named(
                    "EnvironmentType", self._part("EnvironmentType", _IMPLIED_ENVIRONMENTS) or "UnknownEnvironment"
                )
            case "ObjectFormat":
                formats = {it.lower(): it for it in self._enumerators("ObjectFormatType")}
                stated = [formats[word] for word in formats if self.rest and self.rest[-1].endswith(word)]
                return self._named(
                    "ObjectFormatType", max(stated, key=len, default=object_format(self.architecture, system))
                )
        return NotImplemented

    def _named(self, enum: str, name: str) -> CxxValue:
        return self._enumerators(enum).get(name, Unknown(f"isel cannot read the triple {self.text}"))

    def _variant(self) -> CxxValue:
        """The enumerators are like `ARMSubArch_v7em`, `AArch64SubArch_arm64e` and `MipsSubArch_r6`."""
        word = re.sub(r"^(?:arm|thumb)(?:eb)?(?=v)|eb$|el$", "", self.architecture).replace(".", "_")
        variants = {name.partition("SubArch_")[2].replace("_", ""): name for name in self._enumerators("SubArchType")}
        if word.startswith("v") and word[1:2].isdigit():
            word = word.replace("_", "").replace("main", "mainline").replace("base", "baseline")
            return self._named("SubArchType", variants.get(word) or variants.get(word.rstrip("arl"), ""))
        ending = next(
            (name for key, name in variants.items() if key and not key.startswith("v") and word.endswith(key)), ""
        )
        return self._named("SubArchType", ending or "NoSubArch")


Triple.methods = spelled(
    {
        "str getTriple normalize": lambda it: it.text,
        "getArchName": lambda it: it.architecture,
        "isArch64Bit": lambda it: bool(is_64_bit(it.text)) and not it.architecture.endswith("_32"),
        "isArch32Bit": lambda it: pointer_type_for(it.architecture) == "i32",
        "isArch16Bit": lambda it: pointer_type_for(it.architecture) == "i16",
        "isLittleEndian": lambda it: not is_big_endian(it.architecture),
    }
)
