"""Check the layout of LLVM 23 against its headers: python -m tests.parity.headers23 INCLUDE_DIR

The opcodes and the types must have the headers' numbers. A random table's .inc must compile in a subclass of
SelectionDAGISel, and the compiler must agree on the size of its array.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from isel.formats.inc.write import write_inc
from isel.formats.layout.numbers import opcode_order
from isel.formats.layout.type_numbers import type_numbers
from tests.support.tables import COMPLEX, random_table

LLVM = 23
SELECTOR = """
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
using namespace llvm;
namespace T { enum { low = 1, R1 = 1, R300 = 300, A, B, INNER }; }
"""


def build_fault(include):
    source = SELECTOR
    for seed in range(20):
        table = random_table(seed, LLVM)
        # The random table's own C++ is not meant to compile.
        table = table.replaced(
            {
                "conditions": ["true"] * len(table.conditions),
                **{
                    section: [entry._replace(code="return {};") for entry in getattr(table, section)]
                    for section in ("node_predicates", "operand_predicates", "transforms")
                },
            }
        )
        sized = f"static_assert(sizeof MatcherTable == {len(table.code)}); SelectCodeCommon("
        matchers = "".join(f"template <class... A> bool {pattern.function}(A...);" for pattern in COMPLEX)
        text = write_inc(table, comments=bool(seed % 2)).replace("SelectCodeCommon(", sized)
        source += f"struct Selector{seed} : SelectionDAGISel {{ {matchers}\n{text}\n}};\n"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "selector.cpp").write_text(source)
        command = ["g++", "-std=c++17", "-fsyntax-only", "-isystem", include, Path(folder, "selector.cpp")]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    return done.stderr[:2000] if done.returncode else ""


def main(include):
    headers = Path(include, "llvm/CodeGen")
    opcodes = re.findall(r"(?m)^ +OPC_(\w+)", (headers / "SelectionDAGISel.h").read_text())
    types = re.findall(r"(?m)^ +GET_VT_ATTR\((\w+),", (headers / "GenVT.inc").read_text())
    faults = {
        f"{len(opcodes)} opcodes": "differ" * (opcodes != opcode_order(LLVM)),
        f"{len(types)} types": "differ" * (dict(zip(types, range(1, 1000), strict=False)) != type_numbers(LLVM)),
        "20 tables through g++": build_fault(include),
    }
    for what, fault in faults.items():
        print(f"{what}: {fault or 'ok'}")
    return any(faults.values())


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
