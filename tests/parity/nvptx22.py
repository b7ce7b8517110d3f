"""Hold nvptx22 against LLVM 22 (llvmlite) on random functions, for GPUs and options on both sides of each condition.

    python -m tests.parity.nvptx22 [--count N] [--first SEED] [--table TABLE]

Each block must be selected as LLVM selects it, or fail where LLVM fails. Each statement of LLVM's PTX must be printed,
registers aside, but for the moves, branches and frame addresses that later passes write.
"""

import argparse
import re
import sys
from collections import Counter

from isel.dag.dump.reader import parse_dags
from isel.select.events import NO_MATCH, REFUSED
from isel.tools.check.dag_diff import Comparer
from tests.support.nvptx_runs import Run
from tests.support.nvvm_calls import run_llvm
from tests.support.random_ir import RandomChain, RandomFunction

# The GPU, then any of: a feature, -O0, -m32, and an option without its `nvptx-`.
SUBTARGETS = [
    "sm_30",
    "sm_35 -m32",
    "sm_52 +ptx73 short-ptr",
    "sm_53",
    "sm_53 +ptx60 -O0",
    "sm_60 +ptx65 prec-divf32=0 prec-sqrtf32=0",
    "sm_70 fma-level=1",
    "sm_70 +ptx82 -m32",
    "sm_75 +ptx70 prec-divf32=1 approx-log2f32",
    "sm_80",
    "sm_80 +ptx71 mad-wide-opt",
    "sm_86 +ptx83 prec-divf32=3 no-f16-math",
    "sm_89 -O0",
    "sm_90",
    "sm_90 +ptx87",
    "sm_90a +ptx86 short-ptr approx-log2f32",
    "sm_100",
    "sm_100a +ptx88 mad-wide-opt rsqrt-approx-opt=0",
    "sm_103f",
    "sm_120 +ptx88 no-f32x2 prec-divf32=2",
]


def statements(ptx):
    """Without registers."""
    text = re.sub(r"//.*|(?<=%)[a-z]+\d+", "", ptx[ptx.index("{", ptx.index(" f(")) :])
    return {re.sub(r"^(?:[{}]|[\w$]+:(?!:))+", "", "".join(part.split())) for part in text.split(";")}


def outcomes(modules, subtarget, table="nvptx22", reached=None):
    """For each block and each function's PTX: (what was compared, the module's index, the difference or None).

    `reached` is a set that gets the numbers of the patterns with which a block comes out as in LLVM.
    """
    cpu, *words = subtarget.split()
    features = ",".join(word for word in words if word[0] == "+")
    options = [f"nvptx-{word}" for word in words if word[0] not in "+-"]
    machine = {"triple": f"nvptx{'' if '-m32' in words else 64}-nvidia-cuda", "opt": 0 if "-O0" in words else 2}
    settings = {"cpu": cpu, "features": features, "options": dict(option.partition("=")[::2] for option in options)}
    comparer = Comparer()
    for index, outcome in enumerate(run_llvm(modules, cpu, features, options=options, **machine)):
        ptx, log = outcome
        if not outcome.dumps:
            continue  # LLVM stopped before selection
        run = Run(log, table, modules[index], **settings, **machine)
        answers = list(parse_dags(log, stage="Selected")) if "Selected selection DAG" in log else []
        for answer, ours in zip(answers, run.dags, strict=False):
            difference = next(iter(comparer.differences(answer, ours)), None)
            yield "blocks", index, difference
            if reached is not None and not difference:
                reached.update(node.origin.pattern for node in ours.nodes if node.origin)
        if len(answers) < len(run.dags):
            is_refused = any(failure.kind in (NO_MATCH, REFUSED) for failure in run.failures)
            yield "failures", index, None if is_refused else f"LLVM stops: {log[-200:]}"
        elif ptx and not run.failures:
            missing = statements(ptx) - statements(run.assembly())
            yield "PTX", index, next((text for text in missing if not re.search(r"^mov|^\.|bra|%SP", text)), None)


def random_modules(first, count):
    return [(RandomChain if seed % 4 == 0 else RandomFunction)(seed).text for seed in range(first, first + count)]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=200, help="functions for each subtarget")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--table", default="nvptx22")
    arguments = parser.parse_args()
    compared, wrong = Counter(), Counter()
    for position, subtarget in enumerate(SUBTARGETS):
        first = arguments.first + position * arguments.count
        for kind, index, fault in outcomes(random_modules(first, arguments.count), subtarget, arguments.table):
            compared[kind] += 1
            if fault:
                wrong[kind] += 1
                print(f"function {first + index} on {subtarget}: {fault}", flush=True)
    print(*(f"{kind}: {total - wrong[kind]} of {total} agree with LLVM" for kind, total in compared.items()), sep="\n")
    return bool(wrong) or not compared


if __name__ == "__main__":
    sys.exit(main())
