"""Run random integer programs with loops, phis and switches, and compare their values with what the IR means.

    python -m tests.parity.execution [--count N] [--first SEED]

Each is compiled at -O0 and -O2, and run on tests/support/ptx_machine.py: first LLVM's PTX, which tests that
interpreter, and then isel's.
"""

import argparse
import sys
from collections import Counter
from random import Random

import isel
from tests.support.nvvm_calls import run_llvm
from tests.support.ptx_machine import Machine, PtxError
from tests.support.random_control import PRELUDE, Program

CPU = "sm_80"
RUNS = 4  # of each program
BATCH = 50


def module_of(programs):
    return PRELUDE + "".join(program.text for program in programs)


def llvm_ptx(programs, level):
    ((ptx, log),) = run_llvm([module_of(programs)], CPU, "", opt=level)
    assert ptx, log[-2000:]
    return ptx


def isel_ptx(programs, level):
    result = isel.select_instructions(module_of(programs), isel.Config(table="nvptx22", cpu=CPU, opt=level))
    assert not result.failures, result.failures
    return result.text


def faults(programs, ptx):
    """{name: what went wrong}."""
    machine, found = Machine(ptx), {}
    for program in programs:
        random = Random(program.name)
        for _ in range(RUNS):
            arguments = [random.getrandbits(value.bits) for value in program.arguments]
            try:
                got = machine.run(program.name, *arguments)
            except PtxError as fault:
                got = fault
            if got != (wanted := program.meaning(*arguments)):
                found[program.name] = f"on {arguments} the IR means {wanted}, and the PTX gives: {got}"
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    seeds, wrong = range(arguments.first, arguments.first + arguments.count), Counter()
    makers = {"LLVM": llvm_ptx, "isel": isel_ptx}
    for start in range(0, len(seeds), BATCH):
        programs = list(map(Program, seeds[start : start + BATCH]))
        for whose, level in ((whose, level) for whose in makers for level in (0, 2)):
            found = faults(programs, makers[whose](programs, level))
            wrong[whose, level] += len(found)
            for name, fault in found.items():
                print(f"{whose} -O{level} {name}: {fault}", flush=True)
    for (whose, level), count in wrong.items():
        print(f"{whose} -O{level}: {len(seeds) - count:,} of {len(seeds):,} programs give the right values")
    return any(wrong.values())


if __name__ == "__main__":
    sys.exit(main())
