"""The bundled .td files and the prelude, held against real llvm-tblgen and LLVM's own include files."""

import json
import subprocess
import sys
from functools import cache

import pytest

from tests.support.same_tables import first_difference, run_tblgen


@pytest.fixture(scope="module")
def generate(root, run_isel, tmp_path_factory):
    """A bundled table as an .inc file, on LLVM's include folder or on the prelude."""
    folder = tmp_path_factory.mktemp("inc")

    @cache
    def run(name, include=None):
        output = folder / f"{name}-{'llvm' if include else 'prelude'}.inc"
        options = ["-I", include] if include else []
        done = run_isel("gen", root / "tables" / name / f"{name}.td", *options, "-o", output)
        assert done.returncode == 0, done.stderr
        return output

    return run


def shared_patterns(shared, one, other):
    command = [sys.executable, shared / "tools" / "same_table.py", one, other, "--patterns"]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


@pytest.mark.parametrize("name", ["toy", "nvptx10"])
def test_our_table_equals_that_of_llvm_tblgen(root, oracle, generate, name):
    tools, tables = oracle("tools10"), root / "tables"
    theirs = run_tblgen(tools / "bin" / "llvm-tblgen", tables / name / f"{name}.td", [tools / "include", tables])
    assert theirs.returncode == 0, theirs.stderr
    assert first_difference(generate(name, tools / "include").read_text(), theirs.stdout) is None


@pytest.mark.parametrize(("name", "count"), [("toy", 14), ("nvptx10", 5641)])
def test_the_prelude_gives_the_same_patterns(shared, oracle, generate, name, count):
    answer = shared_patterns(shared, generate(name, oracle("tools10") / "include"), generate(name))
    assert answer == f"{count} of {count} patterns shared, 0 extra\n"


def test_nvptx10_has_the_patterns_of_the_reference_table(shared, reference_table, generate):
    assert shared_patterns(shared, reference_table, generate("nvptx10")) == "5641 of 5641 patterns shared, 0 extra\n"


def test_llvm_tblgen_accepts_the_prelude(root, oracle, generate):
    tables = root / "tables"
    theirs = run_tblgen(oracle("tools10") / "bin" / "llvm-tblgen", tables / "toy" / "toy.td", [tables / "prelude"])
    assert theirs.returncode == 0, theirs.stderr
    assert first_difference(generate("toy").read_text(), theirs.stdout) is None


def meaning(constraints):
    """Type constraints without their order, and with each value standing for all that must have its type."""
    alike = {number: frozenset([number]) for number in range(8)}
    for kind, fields in constraints:
        if kind == "SDTCisSameAs":
            group = alike[fields["OperandNum"]] | alike[fields["OtherOperandNum"]]
            alike |= dict.fromkeys(group, group)
    others = {
        (kind, *sorted((key, alike[it] if key.endswith("Num") else it) for key, it in fields.items()))
        for kind, fields in constraints
        if kind != "SDTCisSameAs"
    }
    return set(alike.values()), others


class Records:
    """What `--dump-json` says of some records, in terms that do not depend on how they were written."""

    def __init__(self, text):
        self._all = json.loads(text)

    def named(self, kind):
        return {name: self._all[name] for name in self._all["!instanceof"][kind] if not self._all[name]["!anonymous"]}

    def plain(self, value):
        if isinstance(value, list):
            return [self.plain(item) for item in value]
        if not isinstance(value, dict):
            return value
        if value["kind"] == "dag":
            return value["operator"]["def"], [self.plain(argument) for argument, _ in value["args"]]
        record = self._all[value["def"]]
        if "LLVMType" in record["!superclasses"]:
            return record["VT"]["def"], record.get("Number")
        if "SDTypeProfile" in record["!superclasses"]:
            return record["NumResults"], record["NumOperands"], meaning(self.plain(record["Constraints"]))
        if record["!anonymous"]:
            return record["!superclasses"][-1], {key: self.plain(it) for key, it in record.items() if key[0] != "!"}
        return value["def"]

    def nodes(self):
        return {
            name: (node["Opcode"], node["SDClass"], self.plain(node["TypeProfile"]), {*self.plain(node["Properties"])})
            for name, node in self.named("SDNode").items()
        }

    def fragments(self):
        """Their C++ is each side's own."""
        return {
            name: {key: self.plain(it) for key, it in fragment.items() if key[0] != "!" and not key.endswith("Code")}
            for name, fragment in self.named("PatFrags").items()
        }

    def intrinsics(self):
        found = {}
        for name, record in self.named("Intrinsic").items():
            if name.startswith("int_nvvm_"):
                properties = [self._all[item["def"]] for item in record["IntrProperties"]]
                flags = {item["!name"] for item in properties}
                found[record["LLVMName"] or "llvm." + name[4:].replace("_", ".")] = (
                    self.plain(record["RetTypes"]),
                    self.plain(record["ParamTypes"]),
                    {item["ArgNo"] for item in properties if "ImmArg" in item["!superclasses"]},
                    "IntrNoMem" in flags and "IntrHasSideEffects" not in flags,
                    "Commutative" in flags,
                )
        return found


@pytest.fixture(scope="module")
def both_sides(root, oracle, run_isel):
    """LLVM's records from one of its include files, and those of the prelude."""

    @cache
    def load(llvm, file):
        include = oracle(f"tools{llvm}") / "include"
        command = [include.parent / "bin" / "llvm-tblgen", "--dump-json", "-I", include, include / file]
        theirs = subprocess.run(command, capture_output=True, text=True, check=True)
        ours = run_isel("records", root / "tables/prelude/llvm/Target/Target.td", "--json", "--llvm", llvm)
        return Records(theirs.stdout), Records(ours.stdout)

    return load


@pytest.mark.parametrize("read", [Records.nodes, Records.fragments, Records.intrinsics])
def test_the_prelude_declares_what_llvm_10_does(both_sides, read):
    theirs, ours = both_sides(10, "llvm/Target/Target.td")
    assert read(ours) == read(theirs) != {}


def test_the_prelude_declares_the_nvvm_intrinsics_of_llvm_22(both_sides):
    theirs, ours = both_sides(22, "llvm/IR/Intrinsics.td")
    assert ours.intrinsics() == theirs.intrinsics() != {}
