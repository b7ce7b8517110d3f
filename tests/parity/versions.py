"""Check isel against installations of LLVM, with no source tree: python -m tests.parity.versions PREFIX...

Each PREFIX holds bin/llvm-tblgen and include/. The version must be told from its headers, a random target and random
programs must give llvm-tblgen's table and records, and g++ must accept our .inc in a subclass of its SelectionDAGISel.
"""

import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from isel.compiler.driver import compile_records
from isel.formats.inc.write import write_inc
from isel.formats.layout.encode import encode
from isel.tablegen.listing import text_listing
from isel.tablegen.load import load_records
from tests.support.random_tablegen import random_program
from tests.support.random_targets import random_target
from tests.support.same_tables import first_difference, run_tblgen

PROBE = Path(__file__).parents[1] / "formats" / "data" / "probe.td"
SELECTOR = """
#include "llvm/CodeGen/SelectionDAGISel.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#define GET_INSTRINFO_ENUM
#include "instr-info.inc"
#define GET_REGINFO_ENUM
#include "register-info.inc"
using namespace llvm;
struct Selector : SelectionDAGISel {
  struct { bool hasAdd() const; } *Subtarget;
  bool SelectAddress(SDValue, SDValue &, SDValue &);
};
struct Inline : Selector {
#include "table.inc"
};
struct Apart : Selector {
#define GET_DAGISEL_DECL
#include "table.inc"
};
#define GET_DAGISEL_BODY Apart
#include "table.inc"
"""


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


def table_fault(prefix, llvm, folder):
    path = folder / "target.td"
    path.write_text(random_target(llvm, llvm, 600))
    records = load_records(path, [prefix / "include"])
    compiled = compile_records(records)
    if (records.llvm, compiled.llvm) != (llvm, llvm):
        return f"taken for LLVM {records.llvm} and {compiled.llvm}"
    theirs = run_tblgen(prefix / "bin/llvm-tblgen", path, [prefix / "include"])
    return theirs.stderr[-2000:] if theirs.returncode else first_difference(write_inc(encode(*compiled)), theirs.stdout)


def records_fault(prefix, llvm, folder):
    path = folder / "program.td"
    for seed in range(40):
        path.write_text(random_program(random.Random(seed), llvm))
        theirs = run(prefix / "bin/llvm-tblgen", path)
        if theirs.returncode == 0 and "".join(text_listing(load_records(path, llvm=llvm))) != theirs.stdout:
            return f"the records of program {seed} differ"
    return None


def build_fault(prefix, llvm, folder):
    include, target = f"-I{prefix / 'include'}", folder / "probe.td"
    target.write_text(PROBE.read_text() + "defm : RemapAllTargetPseudoPointerOperands<GPR>;" * (llvm >= 22))
    (folder / "selector.cpp").write_text(SELECTOR)
    commands = [
        (prefix / "bin/llvm-tblgen", f"-gen-{part}", include, target, "-o", folder / f"{part}.inc")
        for part in ("instr-info", "register-info")
    ]
    commands.append((sys.executable, "-m", "isel", "gen", include, target, "-o", folder / "table.inc"))
    strict = ("-std=c++17", "-fsyntax-only", "-Wall", "-Werror", "-isystem", prefix / "include")
    commands.append(("g++", *strict, folder / "selector.cpp"))
    return next((done.stderr[:2000] for command in commands if (done := run(*command)).returncode), None)


def main(prefixes):
    failed = not prefixes
    for prefix in map(Path, prefixes):
        llvm = int(re.search(r"LLVM version (\d+)", run(prefix / "bin/llvm-tblgen", "--version").stdout)[1])
        with tempfile.TemporaryDirectory() as folder:
            faults = [check(prefix, llvm, Path(folder)) for check in (table_fault, records_fault, build_fault)]
        print(f"LLVM {llvm}: {'; '.join(filter(None, faults)) or 'ok'}", flush=True)
        failed |= any(faults)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
