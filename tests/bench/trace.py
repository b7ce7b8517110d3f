"""How long the default trace is: python -m tests.bench.trace IR...

A `cases.tsv` beside a file, with a name, a CPU and features on each line, gives its subtarget. The exit status is 1 if
a node takes over five lines on average, a name is one that TableGen made up, or a line is over 80 columns. A block's
title may be, so that a long function name can be copied whole.
"""

import re
import sys
from pathlib import Path

import isel

MOST_LINES = 5


def config_for(path):
    cases = path.with_name("cases.tsv")
    rows = [line.split("\t") for line in cases.read_text().splitlines()] if cases.exists() else []
    return next((isel.Config(cpu=cpu, features=features) for name, cpu, features in rows if name == path.name), None)


def main(paths):
    nodes = lines = faults = 0
    for path in map(Path, paths):
        text = isel.trace(path, config_for(path)).text.splitlines()
        count = sum(bool(re.match(r"t\d+: ", line)) for line in text)
        for line in text:
            if (len(line) > 80 and not line.startswith("%bb.")) or "anonymous_" in line:
                faults += 1
                print(line)
        nodes, lines = nodes + count, lines + len(text)
        print(f"{path.name}: {count:,} nodes, {len(text) / max(count, 1):.1f} lines each", flush=True)
    print(f"{nodes:,} nodes, {lines / nodes:.2f} lines each; {faults} lines are too long or have an anonymous name")
    return lines > MOST_LINES * nodes or bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
