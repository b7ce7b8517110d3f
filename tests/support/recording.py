"""Has real LLVM compile some IR, and keeps what it did as a case: NAME.json, NAME.ll, NAME.log and NAME.s."""

import json
import subprocess
from pathlib import Path

LLC = Path(__file__).with_name("llvmlite_llc.py")
PLAIN = {"triple": "nvptx64-nvidia-cuda", "cpu": "", "features": "", "opt": 2, "options": []}


def record_case(python, ir, path, **settings):
    """`python` has the llvmlite of the wanted LLVM. Where LLVM fails, this returns False and leaves no NAME.s."""
    json_file, ir_file, log_file, assembly_file = (Path(f"{path}.{kind}") for kind in ("json", "ll", "log", "s"))
    json_file.write_text(json.dumps(PLAIN | settings))
    ir_file.write_text(ir)
    with log_file.open("wb") as log:
        done = subprocess.run([python, "-I", LLC, json_file], stdout=subprocess.PIPE, stderr=log, check=False)
    if done.returncode == 0:
        assembly_file.write_bytes(done.stdout)
    return done.returncode == 0
