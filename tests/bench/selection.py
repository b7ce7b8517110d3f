"""Selection's speed and memory, each as a ratio to a peer that runs beside it.

    python -m tests.bench.selection [start] [block] [llc] [scale] [--cases FOLDER] [--llc LLC]

`llc` and `scale` select a real program. FOLDER holds its cases, all for one subtarget, and LLC is of their version:

    clang -x cuda -I$CUDA/include/cccl --cuda-device-only --cuda-gpu-arch=sm_80 -O2 \\
        -S -emit-llvm tests/bench/thrust_scan.cu -o thrust.ll
    python -m tests.parity.record python FOLDER thrust.ll --cpu sm_80 --features +ptx88

Times are the best of several runs of the whole command, in CPU seconds (user and system, children included); `--wall`
compares elapsed time instead. The exit status is 1 if a ratio is over its limit.
"""

import argparse
import compileall
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
ISEL = [sys.executable, "-m", "isel"]
SUBTARGET = {"triple": "nvptx64-nvidia-cuda", "cpu": "sm_70", "features": "+ptx63"}


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def run(commands):
    cpu, megabytes, start = 0, 0, time.perf_counter()
    for command in commands:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            sys.exit(f"failed: {' '.join(map(str, command))}")
        cpu, megabytes = cpu + usage.ru_utime + usage.ru_stime, max(megabytes, usage.ru_maxrss / 1024)
    return Cost(cpu, time.perf_counter() - start, megabytes)


def best(repeats, *jobs):
    """The jobs take turns, so that a busy spell on the machine falls on all of them."""
    rounds = [[run(job) for job in jobs] for _ in range(repeats)]
    return [Cost(*map(min, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def select(path, subtarget=SUBTARGET):
    return [[*ISEL, "select", path, "--emit", "dag", *(f"--{name}={subtarget[name]}" for name in SUBTARGET)]]


def write_dumps(path, logs, copies):
    """Each copy has names of its own, so that it costs as much to read as new code would."""
    with path.open("w") as file:
        for copy in range(copies):
            for log in logs:
                with log.open() as lines:
                    is_wanted = False
                    for line in lines:
                        is_wanted = line.startswith("Optimized legalized") or (is_wanted and line[:5] != "=====")
                        if is_wanted:
                            file.write(re.sub(r"%ir\.|_Z(?=\w)", rf"\g<0>c{copy}", line) if copy else line)


def write_block(path, count):
    """A chain of loads, additions and stores, with constants that are all different."""
    with path.open("w") as file:
        file.write("t0: ch = EntryToken\nt1: i64,ch = CopyFromReg t0, Register:i64 %0\n")
        chain, total = "t0", "t1"
        for n in range(2, count, 4):
            file.write(
                f"t{n}: i64 = add t1, Constant:i64<{n}>\n"
                f"t{n + 1}: i64,ch = load<(load 8 from %ir.p{n})> {chain}, t{n}, undef:i64\n"
                f"t{n + 2}: i64 = add {total}, t{n + 1}\n"
                f"t{n + 3}: ch = store<(store 8 into %ir.q)> t{n + 1}:1, t{n + 2}, t1, undef:i64\n"
            )
            chain, total = f"t{n + 3}", f"t{n + 2}"


def comparisons(parts, repeats, folder, logs, llc):
    """(what, ours, the peer's, the limit of their ratio)."""
    if "start" in parts:
        example = [[*ISEL, "select", ROOT / "docs/examples/saxpy.dag"]]
        yield (
            "saxpy.dag / python -c pass",
            *best(10 * repeats, example, [[sys.executable, "-c", "pass"]]),
            12,
        )
    if {"llc", "scale"} & parts:
        subtarget = json.loads(logs[0].with_suffix(".json").read_text())
        write_dumps(folder / "once.dag", logs, 1)
        once = select(folder / "once.dag", subtarget)
    if "llc" in parts:
        flags = [f"-mtriple={subtarget['triple']}", f"-mcpu={subtarget['cpu']}", f"-mattr={subtarget['features']}"]
        compiles = [[llc, *flags, "-O2", "-o", "-", log.with_suffix(".ll")] for log in logs]
        yield "the program / llc", *best(repeats, once, compiles), 1
    if "scale" in parts:
        write_dumps(folder / "ten.dag", logs, 10)
        yield "10 x the program / once", *best(max(repeats // 2, 1), select(folder / "ten.dag", subtarget), once), 11
    if "block" in parts:
        write_block(folder / "large.dag", 100_000)
        write_block(folder / "small.dag", 10_000)
        yield "100,000 nodes / 10,000", *best(repeats, select(folder / "large.dag"), select(folder / "small.dag")), 12


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["start", "llc", "scale", "block"], help="start llc scale block")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--wall", action="store_true")
    parser.add_argument("--cases", type=Path, metavar="FOLDER")
    parser.add_argument("--only", default="*", metavar="GLOB", help="the names of the cases to take")
    parser.add_argument("--llc", default="llc")
    arguments = parser.parse_args()
    parts = set(arguments.parts)
    logs = sorted(arguments.cases.resolve().glob(f"{arguments.only}.log")) if arguments.cases else []
    if {"llc", "scale"} & parts and not logs:
        parser.error("`llc` and `scale` need --cases")
    compileall.compile_dir(ROOT / "isel", quiet=1)  # as installing does
    is_over = False
    with tempfile.TemporaryDirectory() as folder:
        for what, ours, peer, limit in comparisons(parts, arguments.repeats, Path(folder), logs, arguments.llc):
            cpu, wall, memory = (mine / other for mine, other in zip(ours, peer, strict=True))
            is_over |= (wall if arguments.wall else cpu) > limit
            print(
                f"{what}: CPU {ours.cpu:.3f} s / {peer.cpu:.3f} s = {cpu:.2f}, "
                f"elapsed {ours.wall:.3f} s / {peer.wall:.3f} s = {wall:.2f} (limit {limit})"
            )
            if what.startswith("10 x"):
                is_over |= memory > 1.2 or ours.megabytes > 150
                print(f"  memory {ours.megabytes:.0f} MB / {peer.megabytes:.0f} MB = {memory:.2f} (limits 1.2, 150 MB)")
    return is_over


if __name__ == "__main__":
    sys.exit(main())
