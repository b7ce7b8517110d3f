"""Asks `isel explain` about intrinsics that fail on a plain CPU, and tries each fix on llc.

python -m tests.parity.explain_intrinsics LLVM_TREE LLC [--count 300] [--seed 1] [--keep DIR]

The calls are those of the tree's own tests, one for each sampled intrinsic, taken out into a function. A call counts if
llc fails on it for the plain CPU, and compiles it with its test's flags. `explain` gets the IR, and apart from that
only llc's message, if that is a "Cannot select": LLVM's other messages name no operation.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from isel.llvm.trials.operations import module_of, operations_in

# The folder of a target's tests, its intrinsics' prefix, and its plain triple and CPU.
TARGETS = {
    "X86": ("x86", "x86_64-unknown-linux-gnu", ""),
    "AArch64": ("aarch64", "aarch64-unknown-linux-gnu", ""),
    "RISCV": ("riscv", "riscv64-unknown-linux-gnu", ""),
    "AMDGPU": ("amdgcn", "amdgcn--", "gfx900"),
    "ARM": ("arm", "armv7-unknown-linux-gnueabihf", ""),
    "WebAssembly": ("wasm", "wasm32-unknown-unknown", ""),
}
LEAST_FIXED = {"message": 0.85, "IR": 0.95}
MOST_SECONDS = 2


def error_of(llc, case, cpu, features, triple=None):
    command = [llc, f"-mtriple={triple or case['triple']}", f"-mcpu={cpu}", f"-mattr={features}", "-o", os.devnull]
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    done = subprocess.run(command, input=case["ir"], capture_output=True, text=True, env=environment, check=False)
    return (done.stderr.partition("PLEASE submit")[0] or "crash") if done.returncode else ""


def cases_of(tree, llc, target, count, chance):
    prefix, triple, cpu = TARGETS[target]
    files = defaultdict(list)
    for folder in (target, "Thumb2") if target == "ARM" else (target,):
        for path in sorted(Path(tree, "llvm/test/CodeGen", folder).rglob("*.ll")):
            for name in set(re.findall(rf"call .*?@(llvm\.{prefix}\.[\w.]+)\(", path.read_text(errors="replace"))):
                base = re.sub(r"(\.(?:(?:nx)?v\d+)?(?:p|i|f|bf)\d+|\.triscv.*)+$", "", name)
                files[base].append((path, name))
    found = 0
    for base in chance.sample(sorted(files), len(files)):
        path, name = chance.choice(sorted(files[base]))
        text = re.sub(r"(?m)^;(?! RUN).*", "", path.read_text(errors="replace")).replace("iXLen", "i64")
        calls = [each for each in operations_in(text) if each.name == name]
        if not calls:
            continue
        ir = f'target triple = "{triple}"\n{module_of([chance.choice(calls)], text)}\n'
        case = {"target": target, "name": name, "triple": triple, "cpu": cpu, "ir": ir}
        case["message"] = error_of(llc, case, cpu, "")
        runs = re.findall(r"llc .*", text.replace("\\\n; RUN:", ""))[:3]
        flags = (
            ["".join(re.findall(rf"-{flag}[= ]\"?([-+\w.,]+)", run)[-1:]) for flag in ("mcpu", "mattr")] for run in runs
        )
        if case["message"] and (known := next((each for each in flags if not error_of(llc, case, *each)), None)):
            yield {**case, "known": known}
            if (found := found + 1) == count:
                return


def explained(text, *flags):
    """The first failure, and the processor time of the answer."""
    before = os.times()
    command = [sys.executable, "-m", "isel", "explain", "-", "--json", *flags]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr, done.stderr
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return (json.loads(done.stdout or "{}").get("failures") or [{}])[0], seconds


def judged(llc, case, fix):
    if not fix.keys() & {"cpu", "features"}:
        return "no fix"
    cpu, features = fix.get("cpu", case["cpu"]), fix.get("features", "")
    if error_of(llc, case, cpu, features):
        return "wrong"
    flags = features.split(",") if features else []
    fewer = (",".join(other for other in flags if other != flag) for flag in flags)
    return "fixed" if all(error_of(llc, case, cpu, rest) for rest in fewer) else "needless"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree")
    parser.add_argument("llc")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", help="a folder that keeps the sample for another run")
    parser.add_argument("--only", default="", help="a regular expression for the cases to run, as they are printed")
    parser.add_argument("--every", type=int, default=1, help="run only one case in so many")
    parser.add_argument("--start", type=int, default=0, help="from this one on")
    arguments = parser.parse_args()
    kept = Path(arguments.keep or tempfile.mkdtemp(), f"sample-{arguments.count}-{arguments.seed}.json")
    if not kept.exists():
        cases, chance = [], random.Random(arguments.seed)
        for left, target in enumerate(reversed(TARGETS)):  # the small ones first, so that the others make up for them
            share = (arguments.count - len(cases)) // (len(TARGETS) - left)
            cases += cases_of(arguments.tree, arguments.llc, target, share, chance)
        kept.write_text(json.dumps(cases))
    counts, times = {kind: Counter() for kind in LEAST_FIXED}, {kind: [] for kind in LEAST_FIXED}
    for case in json.loads(kept.read_text())[arguments.start :: arguments.every]:
        inputs = {"IR": (case["ir"], f"--cpu={case['cpu']}")}
        inputs |= {"message": (case["message"],)} if "Cannot select" in case["message"] else {}
        for kind, given in inputs.items():
            if re.search(arguments.only, title := f"{kind} {case['name']}"):
                failure, seconds = explained(*given)
                outcome = judged(arguments.llc, case, failure.get("fix", {}))
                counts[kind][outcome] += 1
                times[kind].append(seconds)
                if outcome != "fixed":
                    print(f"{outcome}: {title}: {failure.get('fix')}; its test has {case['known']}", flush=True)
    is_met = True
    for kind, count in counts.items():
        if count:
            share, median = count["fixed"] / count.total(), statistics.median(times[kind])
            print(f"{kind}: {dict(count)}, {share:.1%}; median {median:.2f} s, most {max(times[kind]):.1f} s")
            is_met &= share >= LEAST_FIXED[kind] and not count["wrong"] + count["needless"] and median <= MOST_SECONDS
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
