"""How lint grows with patterns of one shape: `python -m tests.bench.lint_growth [COUNT]`."""

import sys
import tempfile
from pathlib import Path

from tests.bench.lint import cpu_seconds
from tests.support.crowds import KINDS, crowd
from tests.support.toy import toy_with

if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as folder:
            small, large = (str(toy_with(Path(folder), crowd(kind, n), f"{n}.td")) for n in (count, 4 * count))
            gen = cpu_seconds("gen", small, "-o", "{folder}/out.inc")
            few, many = (cpu_seconds("lint", "--json", path) for path in (small, large))
        print(f"{kind:20} {few:5.1f} s, {few / gen:4.1f} times gen; 4 times as many: {many / few:.1f} times as long")
