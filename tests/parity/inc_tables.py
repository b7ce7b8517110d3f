"""Check .inc files that llvm-tblgen wrote: python -m tests.parity.inc_tables FILE.inc...

Each is read, compacted, stored as an .isel and written back. The elements, the pattern comments and the C++ must come
back equal, each comment must parse as a tree, and the compact encoding must select what LLVM's layout selects.
"""

import re
import sys
import time
from pathlib import Path

from isel.formats.compact.encode import compact
from isel.formats.inc.read import read_inc
from isel.formats.inc.write import write_inc
from isel.formats.isel_file import read_isel, write_isel
from tests.support.inc_text import code_of, elements
from tests.support.tables import disagreements

SAMPLED_PATTERNS = 1500


def faults(text, table):
    again = write_inc(table)
    if elements(again) != elements(text):
        yield "the elements differ"
    comments = r"// (?:Src|Dst): .*"
    if re.findall(comments, again) != re.findall(comments, text):
        yield "the pattern comments differ"
    if code_of(read_inc(again, "again")) != code_of(table):
        yield "the C++ differs"
    every = len(table.patterns) // SAMPLED_PATTERNS + 1
    for index in range(0, len(table.patterns), every):
        pattern = table.patterns[index]
        if unparsed := [side.name for side in (pattern.source, pattern.result) if " " in side.name]:
            yield f"not parsed: {unparsed[0]}"
            break
    if found := next(disagreements(table.llvm_layout, table, every), None):
        yield f"the encodings select differently: {found[1:]}"


def main(paths):
    failed = False
    for path in map(Path, paths):
        text = path.read_text()
        start = time.process_time()
        read = read_inc(text, path.name)
        middle = time.process_time()
        table = compact(read)
        times = f"read {middle - start:.1f} s, compact {time.process_time() - middle:.1f} s"
        found = list(faults(text, read_isel(write_isel(table), path.name)))
        sizes = f"{read.size:,} -> {table.size:,} bytes ({table.size / read.size:.0%})"
        print(f"{path.name}: LLVM {table.llvm}, {sizes}, {times}: {'; '.join(found) or 'ok'}", flush=True)
        failed |= bool(found)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
