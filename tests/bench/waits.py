"""The long waits: the first answer from a checkout, the answer after an edit, and a large module of IR.

    python -m tests.bench.waits first watch --tree TREE --tblgen LLVM_TBLGEN [--target RISCV] [--edits 50]
    python -m tests.bench.waits module --ir libdevice.10.bc --llc LLC [--cpu sm_80]

Times are CPU seconds, children included, and the best of `--runs`. An edit is timed from saving the file to the end of
the new answer, in elapsed time, and the median counts. The checkout is not changed. The exit status is 1 if a ratio is
over its limit.
"""

import argparse
import compileall
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from isel.formats.checkout import find_target
from tests.bench.selection import ISEL, ROOT, best, run

FUNCTION = "define i64 @f(i64 %a, i64 %b) {\n  %x = add i64 %a, %b\n  ret i64 %x\n}\n"
# The triple, the file to edit, a register class, and instructions that an edit makes `add` select, with their assembly.
TARGETS = {
    "RISCV": ("riscv64", "RISCVInstrInfo.td", "GPR", {"SUB": "sub", "XOR": "xor"}),
    "X86": ("x86_64", "X86InstrCompiler.td", "GR64", {"SUB64rr": "subq", "XOR64rr": "xorq"}),
}


def own_copy(tree, target, folder):
    """A checkout in which only the target's folder is a copy."""
    original = Path(find_target(str(tree), target).path).parent.resolve()
    for depth, parent in enumerate(reversed(original.parents[:4])):
        here = folder.joinpath(*original.parts[-4:][:depth])
        here.mkdir(parents=True, exist_ok=True)
        for entry in parent.iterdir():
            if entry.name != original.parts[depth - 4]:
                (here / entry.name).symlink_to(entry)
    shutil.copytree(original, folder.joinpath(*original.parts[-4:]))
    return folder.joinpath(original.parts[-4])


def with_empty_cache(command):
    with tempfile.TemporaryDirectory() as os.environ["ISEL_CACHE_DIR"]:
        return run([command])


def edited(text, target, number):
    """With one or two more patterns before the first, so that all later anonymous names shift. And the assembly."""
    _, _, registers, instructions = TARGETS[target]
    instruction = list(instructions)[number % 2]
    operands = f"{registers}:$a, {registers}:$b"
    pattern = f"def : Pat<(i64 (add {operands})), ({instruction} {operands})>;\n"
    added = "".join(f"let AddedComplexity = {900 + number + more} in {pattern}" for more in range(1 + number % 2))
    return re.sub(r"(?m)^(?=def : Pat<)", lambda _: added, text, count=1), instructions[instruction]


def watch(select, path, target, edits):
    """The seconds of each edit, and the most megabytes."""

    def answer():
        lines = []
        for line in process.stdout:
            lines.append(line)
            if "waiting for a change" in line:
                return "".join(lines)
        sys.exit(f"--watch has ended: {''.join(lines)}")

    text, seconds = path.read_text(), []
    process = subprocess.Popen([*select, "--watch"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        answer()
        for number in range(edits):
            time.sleep(1)  # nobody saves again at once
            new, mnemonic = edited(text, target, number)
            path.write_text(new)
            start = time.perf_counter()
            printed = answer()
            seconds.append(time.perf_counter() - start)
            if f"\t{mnemonic}\t" not in printed:
                sys.exit(f"no {mnemonic} in the answer: {printed}")
    finally:
        process.terminate()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        path.write_text(text)
    return seconds, usage.ru_maxrss / 1024


def checkout_waits(arguments, target, folder):
    """(what, ours, the peer's, the limit of their ratio)."""
    tree = own_copy(arguments.tree, target, folder / target)
    found, (triple, file, _, _) = find_target(str(tree), target), TARGETS[target]
    (folder / "add.ll").write_text(FUNCTION)
    select = [*ISEL, "select", folder / "add.ll", f"--triple={triple}", f"--llvm-src={tree}", f"--target={target}"]
    tblgen = [arguments.tblgen, "-gen-dag-isel", found.path, *(f"-I{it}" for it in found.include_dirs)]
    rounds = [(with_empty_cache(select), run([tblgen])) for _ in range(arguments.runs)]
    cold, peer = (min(costs) for costs in zip(*rounds, strict=True))
    if "first" in arguments.parts:
        yield f"{target}: first select / llvm-tblgen, in s", cold.cpu, peer.cpu, 1.6
    if "watch" in arguments.parts:
        os.environ["ISEL_CACHE_DIR"] = str(folder / "cache")
        seconds, megabytes = watch(select, Path(found.path).with_name(file), target, arguments.edits)
        yield f"{target}: an edit / llvm-tblgen, in s", statistics.median(seconds), peer.cpu, 0.4
        yield f"{target}: after {arguments.edits} edits / first select, in MB", megabytes, cold.megabytes, 2


def module_waits(arguments, folder):
    subtarget = ["-mtriple=nvptx64-nvidia-cuda", f"-mcpu={arguments.cpu}"]
    select, llc = [*ISEL, "select", arguments.ir, *subtarget], [arguments.llc, arguments.ir, *subtarget, "-o", "-"]
    rounds = [(with_empty_cache(select), run([llc])) for _ in range(arguments.runs)]
    cold, peer = (min(costs) for costs in zip(*rounds, strict=True))
    yield "select / llc, in s", cold.cpu, peer.cpu, 25
    os.environ["ISEL_CACHE_DIR"] = str(folder / "cache")
    printed = subprocess.run(select, capture_output=True, text=True, check=True).stdout
    again = run([select])
    yield "LLVM's share of that / llc, in s", cold.cpu - again.cpu, peer.cpu, None
    bodies = re.findall(r"(?ms)^[.\w ]*\.(?:func|entry)\s+(?:\([^)]*\)\s*)?([\w$]+)[^;{]*^\{(.*?)^\}", printed)
    typical = sorted(bodies, key=lambda body: len(body[1]))[len(bodies) * 3 // 4][0]
    for command in ("select", "trace"):
        (second,) = best(arguments.runs, [[*ISEL, command, arguments.ir, *subtarget, f"--function={typical}"]])
        yield f"then {command} --function {typical}, in s", second.cpu, 1, 1


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=("first", "watch", "module"))
    parser.add_argument("--tree", type=Path)
    parser.add_argument("--tblgen", default="llvm-tblgen")
    parser.add_argument("--target", action="append", choices=TARGETS)
    parser.add_argument("--edits", type=int, default=50)
    parser.add_argument("--ir", type=lambda path: Path(path).resolve())
    parser.add_argument("--llc", default="llc")
    parser.add_argument("--cpu", default="sm_80")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    compileall.compile_dir(ROOT / "isel", quiet=1)  # as installing does
    is_over = False
    with tempfile.TemporaryDirectory() as folder:
        targets = (arguments.target or TARGETS) if {"first", "watch"} & {*arguments.parts} else ()
        jobs = [checkout_waits(arguments, target, Path(folder)) for target in targets]
        jobs += [module_waits(arguments, Path(folder))] * ("module" in arguments.parts)
        for what, ours, peer, limit in (row for job in jobs for row in job):
            is_over |= bool(limit) and ours / peer > limit
            print(
                f"{what}: {ours:.2f} / {peer:.2f} = {ours / peer:.2f}" + f" (limit {limit})" * bool(limit), flush=True
            )
    return is_over


if __name__ == "__main__":
    sys.exit(main())
