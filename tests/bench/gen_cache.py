"""An unchanged rerun of `isel gen` against llvm-tblgen, and the time to open a stored table.

    python -m tests.bench.gen_cache LLVM_TBLGEN CHECKOUT TARGET...

Times are CPU seconds, the best of three.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time

from isel.formats.checkout import find_target
from isel.formats.load import load_table
from isel.table import bundled


def cpu_seconds(command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seconds_to_open(name):
    start = time.process_time()
    load_table(name).steps[0]
    return time.process_time() - start


def main(tblgen, checkout, *targets):
    python = min(cpu_seconds([sys.executable, "-c", "pass"]) for _ in range(3))
    for name in bundled.BUNDLED:
        opening = min(seconds_to_open(name) for _ in range(3))
        print(f"open {name}: {opening * 1000:.1f} ms, {opening / python:.2f} times `python -c pass`")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ISEL_CACHE_DIR"] = folder
        for target in targets:
            path, include_dirs, _ = find_target(checkout, target)
            arguments = ["-gen-dag-isel", path, *(f"-I{each}" for each in include_dirs), "-o", f"{folder}/out.inc"]
            cold, *reruns = [cpu_seconds([sys.executable, "-m", "isel", *arguments]) for _ in range(4)]
            theirs = min(cpu_seconds([tblgen, *arguments]) for _ in range(3))
            print(
                f"{target}: llvm-tblgen {theirs:.2f} s, first run {cold:.2f} s ({cold / theirs:.1f} times), "
                f"rerun {min(reruns):.2f} s ({min(reruns) / theirs:.2f} times)"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
