"""Check that `isel gen` writes llvm-tblgen's table for the targets of an LLVM source tree.

    python -m tests.parity.tables LLVM_TREE LLVM_TBLGEN [TARGET...] [--keep DIR]

Every element of the array, every numbered C++ body and every Src and Dst comment must be equal.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from isel.formats.checkout import find_target
from isel.support.diagnostics import IselError
from tests.support.same_tables import first_difference, run_tblgen


def compare(tree, tblgen, name, folder):
    """The verdict, and whether it is good. Targets that llvm-tblgen makes no table for are passed over."""
    try:
        target = find_target(str(tree), name)
    except IselError as error:
        return error.message, False
    theirs, ours = folder / f"{name}.llvm.inc", folder / f"{name}.isel.inc"
    if not theirs.exists():
        done = run_tblgen(tblgen, target.path, target.include_dirs)
        if done.returncode:
            return "llvm-tblgen makes no table", True
        theirs.write_text(done.stdout)
    includes = [f"-I{it}" for it in target.include_dirs]
    command = [sys.executable, "-m", "isel", "gen", target.path, *includes, "-o", ours]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        return done.stderr[:2000], False
    difference = first_difference(ours.read_text(), theirs.read_text())
    return difference or "equal", difference is None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, help="the folder that holds include/ and lib/Target/")
    parser.add_argument("tblgen", help="llvm-tblgen of the same version")
    parser.add_argument("targets", nargs="*", help="default: all")
    parser.add_argument("--keep", type=Path, help="keep both tables here, and reuse LLVM's on the next run")
    arguments = parser.parse_intermixed_args()
    names = arguments.targets or sorted(it.name for it in (arguments.tree / "lib/Target").iterdir() if it.is_dir())
    failures = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            verdict, is_good = compare(arguments.tree, arguments.tblgen, name, folder)
            failures += not is_good
            print(f"{name:12} {verdict}", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
