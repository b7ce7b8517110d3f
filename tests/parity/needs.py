"""Holds `isel needs` against llc and ptxas: its answer is accepted by both, and no older one is.

python -m tests.parity.needs LLC FILE.ll...

Every older GPU is tried with the newest PTX version, and every older PTX version with the answer's GPU. isel is
asked again with ptxas out of its sight, and its own list of instructions must then give the same answer.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from isel.llvm.newer import for_older_llvm
from isel.targets.nvptx import gpus

LLVM = 22
TRITON_FLAGS = ["-nvptx-short-ptr", "-fp-contract=fast"]


def is_accepted(llc, ptxas, text, gpu, ptx):
    flags = [f"-mcpu={gpu}", f"-mattr=+ptx{ptx}", *TRITON_FLAGS * ("@global_smem" in text or '"triton"' in text)]
    environment = {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}
    with tempfile.TemporaryDirectory() as folder:
        llc = [llc, "-mtriple=nvptx64-nvidia-cuda", *flags, "-o", f"{folder}/k.ptx"]
        if subprocess.run(llc, input=text, capture_output=True, text=True, env=environment, check=False).returncode:
            return False
        architecture = max(gpu, "sm_75", key=gpus.split_gpu)
        command = [ptxas, "-c", "-O0", f"-arch={architecture}", f"{folder}/k.ptx", "-o", f"{folder}/k.o"]
        return not subprocess.run(command, capture_output=True, check=False).returncode


def answer_for(path, search_path):
    command, environment = [sys.executable, "-m", "isel", "needs", path, "--json"], {**os.environ, "PATH": search_path}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    return json.loads(done.stdout or '{"cpu": null, "features": null}')


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("llc")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    ptxas, wrong = shutil.which("ptxas"), 0
    for path in arguments.files:
        before = sum(os.times()[2:4])
        answer = answer_for(path, os.environ["PATH"])
        seconds = sum(os.times()[2:4]) - before
        text = re.sub(r'"target-(cpu|features)"="[^"]*"', "nounwind", for_older_llvm(path.read_text()).text)
        verdict = "no answer"
        if gpu := answer["cpu"]:
            ptx, versions = int(answer["features"].removeprefix("+ptx")), gpus.ptx_versions(LLVM)
            older = [(each, versions[-1]) for each in gpus.gpus(LLVM)[: gpus.gpus(LLVM).index(gpu)]]
            older += [(gpu, version) for version in versions if gpus.minimum_ptx(gpu) <= version < ptx]
            accepted = next((each for each in older if is_accepted(arguments.llc, ptxas, text, *each)), None)
            verdict = f"{accepted} is accepted too" if accepted else "right"
            verdict = verdict if is_accepted(arguments.llc, ptxas, text, gpu, ptx) else "refused"
        if verdict == "right" and ((alone := answer_for(path, ""))["cpu"], alone["features"]) != (
            gpu,
            answer["features"],
        ):
            verdict = f"right, but without ptxas it is {alone['cpu']} {alone['features']}"
        wrong += verdict != "right"
        print(f"{path.name}: {gpu} {answer.get('features')} in {seconds:.1f} s: {verdict}", flush=True)
    print(f"{len(arguments.files) - wrong} of {len(arguments.files)} are right")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
