"""Time and memory of a cold `isel gen`, as ratios to llvm-tblgen on the same target.

    python -m tests.bench.compile LLVM_TREE LLVM_TBLGEN [TARGET...] [--runs N]

Time is processor time, and the best of the runs. Memory is the peak resident size.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from isel.formats.checkout import find_target


def measure(command):
    """Seconds and megabytes, with an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"ISEL_CACHE_DIR": folder}
        process = subprocess.Popen([*command, "-o", f"{folder}/table.inc"], env=environment, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, help="the folder that holds include/ and lib/Target/")
    parser.add_argument("tblgen", help="llvm-tblgen of the same version")
    parser.add_argument("targets", nargs="*", default=["NVPTX", "X86"])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_intermixed_args()
    print(f"{'target':10} {'isel':>16} {'llvm-tblgen':>16} {'time':>6} {'memory':>7}")
    for name in arguments.targets:
        target = find_target(str(arguments.tree), name)
        inputs = [target.path, *(f"-I{folder}" for folder in target.include_dirs)]
        commands = [sys.executable, "-m", "isel", "gen", *inputs], [arguments.tblgen, "-gen-dag-isel", *inputs]
        runs = [[measure(command) for command in commands] for _ in range(arguments.runs)]
        ours, theirs = (min(side) for side in zip(*runs, strict=True))
        sides = " ".join(f"{seconds:6.2f} s {megabytes:4.0f} MB" for seconds, megabytes in (ours, theirs))
        print(f"{name:10} {sides} {ours[0] / theirs[0]:5.1f}x {ours[1] / theirs[1]:6.1f}x", flush=True)


if __name__ == "__main__":
    main()
