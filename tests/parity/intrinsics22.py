"""Hold nvptx22 against LLVM 22 on calls of every NVVM intrinsic.

    python -m tests.parity.intrinsics22 LLVM22_TOOLS [--every N] [--only REGEX] [--wider]

LLVM22_TOOLS holds bin/llc, and bin/llvm-tblgen and include/, from which the calls are made. A call must select exactly
where it does in llc. That llc prints no DAG, so llvmlite makes them, and is the judge of the instructions and their
PTX. All 16 subtargets take about 20 minutes.
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from isel.dag.dump.reader import parse_dags
from isel.select.events import NO_MATCH, REFUSED
from isel.tools.check.dag_diff import Comparer
from tests.support.nvptx_runs import Run
from tests.support.nvvm_calls import SCALARS, generate_calls, llc_failures, run_llvm

# The GPU, then any of: a feature, -m32, an option without its `nvptx-`, and `constants` for constant arguments.
# The most capable comes first: it gives the most DAGs without an abort.
GPUS = ["sm_100a", "sm_120a", "sm_90a", "sm_90", "sm_80", "sm_75", "sm_60", "sm_52"]
SUBTARGETS = [f"{gpu}{version}" for gpu in GPUS for version in (" +ptx90", "")]
WIDER = [
    *("sm_30 +ptx60", "sm_61", "sm_70 +ptx63", "sm_72 +ptx75", "sm_80 +ptx73", "sm_86 +ptx80", "sm_89 +ptx84"),
    *("sm_90 +ptx83", "sm_90a +ptx85", "sm_100", "sm_100a +ptx87", "sm_100f", "sm_101a +ptx88", "sm_101f +ptx90"),
    *("sm_103a", "sm_103f", "sm_110a", "sm_110f", "sm_120f", "sm_121a"),
    *("sm_100a +ptx88 -m32", "sm_100a +ptx88 short-ptr", "sm_100a +ptx88 constants", "sm_60 +ptx60 constants"),
]
VERDICT = "selects or not"
NO_DAG = "stopped before selection, so that there is no DAG"
_REGISTER = re.compile(r"%(?:p|rs|rd|rq|r)\d+\b")
CONSTANTS = {"i1": "true", "i16": "5", "i32": "6", "i64": "7"} | dict.fromkeys(SCALARS.values(), "1.5")


def with_constants(ir, names=None):
    """With constants for the named arguments of the call, or for all that can be."""

    def replaced(found):
        return f"{found[1]} {CONSTANTS[found[1]]}" if names is None or found[2] in names else found[0]

    head, body = ir.split("{\n", 1)
    return head + "{\n" + re.sub(rf"\b({'|'.join(CONSTANTS)}) (%a\d+)", replaced, body)


def data_flow(ptx):
    """The function's statements, with each register named by the statement that sets it. Copies are seen through."""
    body = re.sub(r"//.*", "", ptx[ptx.index("{", ptx.index(" f(")) :])
    origins, found = {}, set()
    for statement in ("".join(part.split()).lstrip("{}") for part in body.split(";")):
        registers, shape = _REGISTER.findall(statement), _REGISTER.sub("%", statement)
        if re.fullmatch(r"mov\.\w+%,%", shape):
            origins[registers[0]] = origins.get(registers[1])
        elif not shape.startswith("."):
            key = shape, hash(tuple(origins.get(register) for register in registers))
            found.add(key)
            for position, register in enumerate(registers):
                origins.setdefault(register, (key, position))
    return found


class Trial:
    """The calls on one subtarget. Each method gives (what was compared, the call, the difference or None)."""

    def __init__(self, subtarget, tools):
        self.cpu, *words = subtarget.split()
        self.features = ",".join(word for word in words if word[0] == "+")
        self.options = ["nvptx-short-ptr"] * ("short-ptr" in words)
        self.triple = f"nvptx{'' if '-m32' in words else 64}-nvidia-cuda"
        self.has_constants = "constants" in words
        self.llc = [Path(tools, "bin", "llc"), f"-mtriple={self.triple}", f"-mcpu={self.cpu}"]
        self.llc += [f"-mattr={self.features}", *(f"--{name}" for name in self.options)]

    def outcomes(self, calls, known_dumps):
        """`known_dumps` has DAGs from other subtargets, and gets those that are made here."""
        rest = []
        for call in calls:
            call = call._replace(ir=with_constants(call.ir)) if self.has_constants else call
            dump = known_dumps.get((call.ir, self.triple, *self.options))
            if dump and self._both_refuse_intrinsic(call, dump):
                yield VERDICT, call, None
            else:
                rest.append(call)
        answers = run_llvm([call.ir for call in rest], self.cpu, self.features, self.triple, options=self.options)
        known_dumps |= {
            (call.ir, self.triple, *self.options): it.dumps for call, it in zip(rest, answers, strict=True) if it.dumps
        }
        yield from self._with_own_dags(rest, answers)

    def _select(self, call, dump):
        options = dict.fromkeys(self.options, "")
        return Run(dump, "nvptx22", call.ir, cpu=self.cpu, features=self.features, triple=self.triple, options=options)

    def _both_refuse_intrinsic(self, call, dump):
        """If llc names the intrinsic, its node reached selection as it was written, so any of its DAGs will do."""
        refused = [it.node.name for it in self._select(call, dump).failures if it.kind in (NO_MATCH, REFUSED)]
        if refused != [call.intrinsic]:
            return False
        (failure,) = llc_failures(self.llc, [call.ir])
        return bool(failure) and failure.endswith(f"Cannot select: intrinsic %{call.intrinsic}")

    def _with_own_dags(self, calls, answers):
        comparer = Comparer()
        selected = []
        for call, answer in zip(calls, answers, strict=True):
            run = answer.dumps and self._select(call, answer.dumps)
            if not run:
                yield NO_DAG, call, None if any(llc_failures(self.llc, [call.ir])) else "llc selects it"
            elif run.failures:
                is_refused = any(failure.kind in (NO_MATCH, REFUSED) for failure in run.failures)
                fault = f"{run.failures[0].node.name} {'does not select' if is_refused else 'is undecided'}"
                yield VERDICT, call, None if is_refused and any(llc_failures(self.llc, [call.ir])) else fault
            else:
                selected.append(call)
                if "Selected selection DAG" in answer.log:
                    theirs = next(parse_dags(answer.log, stage="Selected"))
                    yield "instructions", call, next(iter(comparer.differences(theirs, run.dags[0])), None)
                if answer.ptx:
                    differing = data_flow(answer.ptx) ^ data_flow(run.assembly())
                    yield "PTX", call, min((shape for shape, _ in differing), default=None)
        for call, failure in zip(selected, llc_failures(self.llc, [call.ir for call in selected]), strict=True):
            yield VERDICT, call, failure and f"llc stops: {failure}"


def sweep(calls, subtargets, tools, every=1):
    """Each subtarget gets another share of the calls."""
    known_dumps = {}
    for position, subtarget in enumerate(subtargets):
        for kind, call, fault in Trial(subtarget, tools).outcomes(calls[position % every :: every], known_dumps):
            yield kind, call, fault and f"{call.label} on {subtarget}: {fault}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tools")
    parser.add_argument("--every", type=int, default=1, help="take one call in N for each subtarget")
    parser.add_argument("--only", default="", help="only the intrinsics whose name matches")
    parser.add_argument("--wider", action="store_true", help="other GPUs, pointer widths and constant arguments")
    arguments = parser.parse_args()
    calls = [call for call in generate_calls(arguments.tools) if re.search(arguments.only, call.label)]
    compared, wrong, stopped = Counter(), Counter(), Counter()
    for kind, call, fault in sweep(calls, WIDER if arguments.wider else SUBTARGETS, arguments.tools, arguments.every):
        compared[kind] += 1
        if kind == NO_DAG:
            stopped[call.intrinsic] += 1
        if fault:
            wrong[kind] += 1
            print(fault, flush=True)
    print("without a DAG:", ", ".join(f"{intrinsic} ({count})" for intrinsic, count in stopped.items()) or "none")
    print(*(f"{kind}: {total - wrong[kind]} of {total} agree with LLVM" for kind, total in compared.items()), sep="\n")
    return bool(wrong) or not compared


if __name__ == "__main__":
    sys.exit(main())
