"""What is read out of llvmlite's library, against what that same LLVM says when it runs."""

import subprocess
import sys

import pytest

from isel.llvm.binary.library import Library
from isel.llvm.binary.signatures import Derived, Overloaded, Packing, read_signature
from isel.support.diagnostics import IselError

TYPES_OF_KIND = {
    "any": "i32",
    "integer": "<4 x i32>",
    "float": "<4 x float>",
    "vector": "<4 x i32>",
    "pointer": "ptr",
    "pointers": "<4 x ptr>",
}


def test_the_lists_of_features_and_cpus_are_those_that_llvm_prints(library):
    script = (
        "from llvmlite import binding as b; b.initialize_all_targets();"
        "b.Target.from_triple('riscv64').create_target_machine('help', codemodel='default')"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr
    cpus, features = (
        [line.split()[0] for line in part.splitlines() if " - " in line] for part in printed.split("features for")
    )
    assert [cpu.name for cpu in library.processors("RISCV")] == cpus
    assert [feature.name for feature in library.features("RISCV")] == features


def test_implications_and_names(library):
    features = {feature.name: feature for feature in library.features("X86")}
    assert features["avx2"].implies == ("avx",)
    assert "avx2" in next(cpu for cpu in library.processors("X86") if cpu.name == "haswell").features
    assert len(library.targets) == 20
    assert {"ADDI", "PseudoRET"} <= set(library.instructions("RISCV"))
    assert library.registers("X86")[:3] == ["", "AH", "AL"]
    assert "RISCVISD::SELECT_CC" in library.nodes("RISCV")
    assert library.intrinsics[1] == "llvm.abs"


def test_llvm_accepts_a_call_with_each_signature(library):
    from llvmlite import binding

    checked = 0
    for name in library.intrinsics[1::23]:
        signature = library.signature(name)
        types = signature.with_types([TYPES_OF_KIND[kind] for kind in signature.overloads])
        if types is None or {"metadata", "..."} & set(types[1]):
            continue
        result, parameters = types
        arguments = ", ".join(f"{type} poison" for type in parameters)
        # The parser declares an intrinsic from its call, and refuses types that do not fit.
        binding.parse_assembly(f"define void @f() {{\n call {result} @{name}({arguments})\n ret void\n}}")
        checked += 1
    assert checked > 650
    with pytest.raises(RuntimeError, match="invalid intrinsic signature"):
        binding.parse_assembly("define void @f() {\n call i32 @llvm.smax(i32 0, i64 0)\n ret void\n}")


def test_an_unknown_target_or_intrinsic(library):
    assert library.signature("llvm.no.such") is None
    with pytest.raises(IselError, match="no target 'RISC'; did you mean 'RISCV'"):
        library.instructions("RISC")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"hello", "names no LLVM version"), (b"LLVM version 22.1.0", "neither an ELF")],
)
def test_a_file_that_is_no_llvm_is_refused(library, tmp_path, content, cause):
    (tmp_path / "lib.so").write_bytes(content)
    with pytest.raises(IselError, match=cause):
        Library(str(tmp_path / "lib.so"))


@pytest.mark.parametrize(
    ("packing", "codes"),
    [
        (Packing.KIND_IN_LOW_BITS, [15, 3, 15, 8 | 4, 15, 7, 35, 10, 4]),
        (Packing.KIND_IN_HIGH_BITS, [15, 3 << 5, 15, 1 | 4 << 5, 15, 7 << 5, 10, 35, 4]),
        (Packing.SEPARATE_BYTES, [15, 0, 16, 15, 1, 3, 20, 0, 10, 35, 4]),
    ],
)
def test_each_packing_of_overloaded_types(packing, codes):
    signature = read_signature(b"\0\x80", bytes(codes), 1, packing)
    assert signature.results == (Overloaded(0, "vector"),)
    assert signature.parameters == (Overloaded(1, "pointer"), Derived(0, "same"), "<vscale x 4 x i32>")
    assert signature.with_types(["<2 x i8>", "ptr"]) == ("<2 x i8>", ["ptr", "<2 x i8>", "<vscale x 4 x i32>"])
