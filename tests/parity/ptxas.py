"""Check that ptxas assembles our module for every function whose PTX from LLVM it assembles.

    python -m tests.parity.ptxas FOLDER... [--table TABLE] [--only REGEX]

A folder holds cases: NAME.json, NAME.ll, NAME.log, NAME.s. A case's functions are assembled together; those that ptxas
complains of are set aside, and each is then held against LLVM's own PTX for it.
"""

import argparse
import importlib.util
import re
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from itertools import product
from pathlib import Path

from tests.support.nvptx_runs import cases_in

OLDEST_GPUS = 50, 75  # ptxas 12 and 13 take the PTX of older GPUs, but make code only for these and later
EXCUSED = "excused"
DECLARATION = re.compile(r"(?m)^(?:\.(?:visible|weak) )?\.func\s+(?:\([^)]*\)\s*)?([\w$]+)\s*\([^;{]*;")
DEFINITION = re.compile(r"(?ms)^(?:\.\w+ )?\.(?:func|entry)\s+(?:\([^)]*\)\s*)?([\w$]+)\s*\([^;{]*\{\n.*?^\}\n")


@cache
def assemblers():
    """The ptxas of NVIDIA's nvidia-cuda-nvcc-cu12 package, which takes old GPUs, and CUDA's on the PATH."""
    spec = importlib.util.find_spec("nvidia") and importlib.util.find_spec("nvidia.cuda_nvcc")
    paths = [Path(folder, "bin", "ptxas") for folder in spec.submodule_search_locations] if spec else []
    return [str(path) for path in paths if path.exists()] + list(filter(None, [shutil.which("ptxas")]))


def complaints(module):
    """What ptxas says when it rejects the module, or nothing. Each is tried until one knows its version and GPU."""
    number, suffix = re.search(r"\.target sm_(\d+)(\w?)", module).groups()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "module.ptx")
        source.write_text(module)
        for assembler, oldest in product(assemblers(), OLDEST_GPUS):
            gpu = f"sm_{max(int(number), oldest)}{suffix}"
            command = [assembler, "-c", "-O0", f"-arch={gpu}", source, "-o", source.with_suffix(".cubin")]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if not re.search(r"Unsupported \.version|is not defined for option", done.stderr):
                break
    return "" if done.returncode == 0 else done.stderr or f"exit status {done.returncode}"


def names_in(module):
    return [found[1] for found in DEFINITION.finditer(module)]


def with_only(module, names):
    """The other functions become external."""

    def kept(found):
        if found[1] in names:
            return found[0]
        header = re.sub(r"^(?:\.(?:visible|weak) )?", ".extern ", found[0].partition("\n{\n")[0])
        return f"{header};\n" if ".func" in header and module.count(found[1]) > found[0].count(found[1]) else ""

    bodies = DEFINITION.sub(kept, module)
    return DECLARATION.sub(
        lambda found: found[0] if found[1] in names else f".extern {found[0][found[0].index('.func') :]}", bodies
    )


def faults_in(module, llvm_module):
    """{function: complaint or EXCUSED}. `llvm_module()` gives LLVM's PTX for the same IR, if it has any."""
    if not complaints(module):
        return {}
    faults = rejected(names_in(module), lambda names: with_only(module, set(names))) or {"": complaints(module)}
    theirs = llvm_module()
    if theirs and complaints(theirs):
        is_spoilt = complaints(with_only(theirs, ()))
        faults |= dict.fromkeys(
            faults if is_spoilt else rejected(faults, lambda names: with_only(theirs, set(names))), EXCUSED
        )
    return faults


def rejected(names, module_of):
    """{name: complaint} for the functions that keep ptxas from assembling `module_of(names)`."""
    faults, batches = {}, [list(names)]
    while batches:
        batch = batches.pop()
        module = module_of(batch) if batch else ""
        if not module or not (said := complaints(module)):
            continue
        blamed = _blamed(module, said, batch)
        if blamed or len(batch) == 1:
            faults |= blamed or {batch[0]: said}
            batches.append([name for name in batch if name not in faults])
        else:
            batches += batch[: len(batch) // 2], batch[len(batch) // 2 :]
    return faults


def _blamed(module, said, names):
    errors = [(int(line), text) for line, text in re.findall(r"line (\d+); (?:error|fatal) *: (.*)", said)]
    blamed = {}
    for found in DEFINITION.finditer(module):
        first = module.count("\n", 0, found.start()) + 1
        inside = [text for line, text in errors if first <= line < first + found[0].count("\n")]
        if inside and found[1] in names:
            blamed[found[1]] = inside[0]
    return blamed


def compare(case, table):
    """(function, outcome) for each function: None, ptxas's complaint, or EXCUSED if it rejects LLVM's too."""
    module = case.run(table).assembly()
    faults = faults_in(module, lambda: case.text(".s"))
    for name in dict.fromkeys([*names_in(module), *faults]):
        yield f"{case.path.stem}: {name}", faults.get(name)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--table", default="nvptx10")
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    if not assemblers():
        parser.error("needs ptxas: pip install nvidia-cuda-nvcc-cu12")
    results = [
        result for case in cases_in(arguments.folders, arguments.only) for result in compare(case, arguments.table)
    ]
    counted = [(name, fault) for name, fault in results if fault != EXCUSED]
    faults = [f"{name}: {fault.strip()[:300]}" for name, fault in counted if fault]
    summary = f"ptxas: {len(counted) - len(faults)} of {len(counted)} functions assemble"
    print(*faults[:20], f"{summary}; it rejects LLVM's PTX for {len(results) - len(counted)} more", sep="\n")
    return bool(faults) or not counted


if __name__ == "__main__":
    sys.exit(main())
