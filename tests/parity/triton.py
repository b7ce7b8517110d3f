"""`--engine triton` against the log that the installed Triton prints when it is run without isel.

    python -m tests.parity.triton SOURCE...

A SOURCE is a kernel's folder in Triton's cache, an .ll file, or a folder of either, such as llvm/test/CodeGen/NVPTX. An
.ll file is compiled as its first fitting `RUN: llc` line says; one that Triton does not compile is left out. Patterns
and steps are counted as in replay.py. Each mnemonic that isel prints must also be one that Triton's PTX has, unless a
later pass removes that instruction; those that are not are listed.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from isel.targets.triton_cache import compiled_as
from tests.parity.record import ways_to_compile
from tests.parity.replay import is_whole, score, summary
from tests.support.recording import PLAIN

OPTIONS = ["nvptx-short-ptr", "nvptx-mad-wide-opt"]
TRITON = """
import json, os, sys
os.environ.update(TRITON_ENABLE_LLVM_DEBUG="1", TRITON_LLVM_DEBUG_ONLY="isel,isel-dump")
from triton._C.libtriton import ir, llvm
ir.load_dialects(context := ir.context())
ir.pass_manager(context).run(ir.builder(context).create_module(), "log")
llvm.init_targets()
*subtarget, fuses, flags = json.loads(sys.argv[1])
print(llvm.translate_to_asm(sys.stdin.read(), *subtarget, flags, fuses, False, False))
"""


def cases(source):
    """The input, the flags that isel needs, and the triple, CPU, features and fusion for Triton."""
    for path in [source] if source.is_file() else sorted([*source.glob("*.ll"), *source.rglob("*.llir")]):
        if path.suffix == ".llir":
            yield path, [], (PLAIN["triple"], *compiled_as(str(path)))
            continue
        fitting = ways_to_compile(path.read_text(errors="replace"), PLAIN)
        if settings := next((it for it in fitting if it["triple"].startswith("nvptx64") and not it["options"]), None):
            subtarget = {name: settings[name] for name in ("triple", "cpu", "features")}
            yield path, [f"--{name}={value}" for name, value in subtarget.items()], (*subtarget.values(), False)


def compiled(sources):
    """Each case that Triton compiles, with its log and its PTX."""
    for path, flags, settings in (case for source in sources for case in cases(Path(source))):
        command = [sys.executable, "-P", "-c", TRITON, json.dumps([*settings, OPTIONS])]
        done = subprocess.run(command, input=path.read_bytes(), capture_output=True, check=False)
        log, ptx = done.stderr.decode(errors="replace"), done.stdout.decode(errors="replace")
        if not done.returncode and "Selected selection DAG" in log:
            yield path, flags, settings, log, ptx


def main():
    totals, spelled = Counter(), Counter()
    for path, flags, _, log, ptx in compiled(sys.argv[1:]):
        totals["files"] += 1
        missed, made = score(log, path, ["--engine=triton", *flags], totals)
        if missed:
            print(f"{path.name}: {missed[:5]}")
        texts = [it["assembly"] for it in made if it["covers"] and not re.match("INLINEASM|IMPLICIT", it["opcode"])]
        spelled.update(all=len(texts), some=len(texts) - texts.count(None))
        mnemonics = {re.sub(r"^@\S+\s+", "", text).split()[0].rstrip(";") for text in texts if text}
        if others := sorted(it for it in mnemonics if it not in ptx):
            print(f"{path.name}: not in Triton's PTX: {others[:8]}")
    print(f"{totals['files']} files: {summary(totals)}; PTX for {spelled['some']:,} of {spelled['all']:,} instructions")
    return not is_whole(totals)


if __name__ == "__main__":
    sys.exit(main())
