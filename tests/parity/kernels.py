"""Hold isel against LLVM and ptxas on whole modules of IR, such as clang's, Triton's or CUDA's libdevice.

    python -m tests.parity.kernels PATH... [--cpu CPU] [--features FEATURES] [-O LEVEL] [--only REGEX] [--keep FOLDER]

A path is an .ll or .bc file, or a folder of them. A folder's cases.tsv, if it has one, gives each file its CPU and
features. For every function that LLVM compiles:

    check   `select --check` agrees
    mir     our machine IR is LLVM's, as tests.parity.mir compares them
    ptxas   ptxas assembles our module; a function that it also rejects in LLVM's own PTX does not count
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from isel.select.settings import Settings
from isel.session import output
from isel.session.input import open_input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import IselError, Reporter
from isel.tools.check.check import Checker
from tests.parity import mir, ptxas
from tests.support.nvvm_calls import run_llvm


def modules_in(paths, only):
    """Each file, with the CPU and features that a cases.tsv beside it gives."""
    for path in map(Path, paths):
        listing = (path if path.is_dir() else path.parent) / "cases.tsv"
        rows = [line.split("\t") for line in listing.read_text().splitlines()] if listing.exists() else []
        subtargets = {name: (cpu, features) for name, cpu, features in rows}
        for file in sorted([*path.glob("*.ll"), *path.glob("*.bc")]) if path.is_dir() else [path]:
            if re.search(only, file.name):
                yield file, *subtargets.get(file.name, ("", ""))


def outcomes(path, keep=None, **flags):
    """(kind of check, function, fault or None)."""
    reporter = Reporter()
    request = Request(settings=Settings(**flags), keep_going=True)
    session = Session(open_input(path), request, reporter, with_answers=True)
    checker = Checker(session, lambda line: None)
    selections = list(map(checker.check, map(session.selector().select, session.dags)))
    checker.finish()
    compiled = {dag.function: dag.machine_code for dag, _ in selections if dag.machine_code}
    yield from (("stopped", stop.function, stop.cause) for stop in session.stops)
    yield from (("check", name, checker.fault_in(name)) for name in compiled)
    ours = mir.functions("".join(output.text(session, request, selections, "mir")))
    yield from (("mir", name, mir.difference(code.text, ours[name])) for name, code in compiled.items())
    module = "".join(output.text(session, request, selections, "ptx"))
    if keep:
        Path(keep, path.with_suffix(".ptx").name).write_text(module)
    faults = ptxas.faults_in(module, lambda: llvm_ptx(session))
    yield from (("ptxas", name, faults.get(name)) for name in {*ptxas.names_in(module), *faults})


def llvm_ptx(session):
    settings = session.settings
    text = re.sub(r"(?m)^target (?:triple|datalayout) .*", "", settings.ir.source.text)
    options = [f"{name}={value}" if value else name for name, value in settings.options.items() if "nvptx" in name]
    (outcome,) = run_llvm([text], settings.cpu, settings.features, settings.triple, settings.opt, options)
    return outcome[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--cpu", default="")
    parser.add_argument("--features", default="")
    parser.add_argument("-O", dest="opt", type=int, default=2)
    parser.add_argument("--only", default="")
    parser.add_argument("--keep", help="a folder for isel's PTX")
    arguments = parser.parse_args()
    if not ptxas.assemblers():
        parser.error("needs ptxas: CUDA's on the PATH, or pip install nvidia-cuda-nvcc-cu12")
    totals, wrong = Counter(), Counter()
    for path, cpu, features in modules_in(arguments.paths, arguments.only):
        flags = {"cpu": arguments.cpu or cpu, "features": arguments.features or features, "opt": arguments.opt}
        try:
            results = list(outcomes(path, arguments.keep, **flags))
        except IselError as refusal:
            results = [("refused", "", refusal.message)]
        for kind, function, fault in results:
            kind = "excused" if fault == ptxas.EXCUSED else kind
            totals[kind] += 1
            if fault and kind != "excused":
                wrong[kind] += 1
                print(f"{path.name}: {kind}: {function}: {fault.strip()}"[:600], flush=True)
    for kind in ("check", "mir", "ptxas"):
        print(f"{kind}: {totals[kind] - wrong[kind]:,} of {totals[kind]:,} functions")
    print(f"LLVM stops {totals['stopped']} times; ptxas rejects {totals['excused']} functions of LLVM's own too")
    return any(wrong[kind] for kind in ("check", "mir", "ptxas", "refused")) or not totals["check"]


if __name__ == "__main__":
    sys.exit(main())
