"""Compare NVPTX's hand-written selection with real LLVM on random programs, over several subtargets.

    python -m tests.parity.hand_written PYTHON [--table TABLE] [--rounds N]

PYTHON has the llvmlite of the table's LLVM (10 or 14). A function may differ only where isel warns that the dump and
the IR do not settle a load.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from tests.support.nvptx_programs import SUBTARGETS, differences, mixed_module, read_only_module, record

FUNCTIONS = 100


def modules(rounds):
    for round in range(rounds):
        for name, subtarget in SUBTARGETS.items():
            yield "mixed", mixed_module(Random(f"{name} {round}"), FUNCTIONS), subtarget
        yield "read-only", read_only_module(Random(round), FUNCTIONS), {}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python")
    parser.add_argument("--table", default="nvptx10")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    counts = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for kind, ir, subtarget in modules(arguments.rounds):
            case = record(ir, Path(folder, "case"), arguments.python, **subtarget)
            if case is None:
                counts[kind, "in modules on which LLVM aborts"] += FUNCTIONS
                continue
            run = case.run(arguments.table)
            doubted = set(re.findall(r"warning: in (\w+),", "\n".join(run.warnings)))
            wrong = differences(case, run)
            counts[kind, "agree"] += FUNCTIONS - len(wrong)
            counts[kind, "agree, with a warning"] += len(doubted - wrong.keys())
            for function, found in wrong.items():
                counts[kind, "differ, with a warning" if function in doubted else "differ silently"] += 1
                if function not in doubted:
                    print(subtarget, function, found[0])
    for (kind, outcome), count in sorted(counts.items()):
        print(f"{kind}: {count} functions {outcome}")
    return any(outcome == "differ silently" for _, outcome in counts)


if __name__ == "__main__":
    sys.exit(main())
