"""Measure the runs of tokens that the .td files in tables/ share with LLVM's: the names are LLVM's, the text is ours.

    python -m tests.parity.own_text LLVM_FOLDER... [--show N]

Every .td file under the folders counts. Comments and layout do not. It fails if a run is longer than the limit.
"""

import argparse
import re
import sys
from collections import defaultdict
from pathlib import Path

TABLES = Path(__file__).resolve().parents[2] / "tables"
LIMIT = 40
SHORTEST = 12  # of the runs that are looked for
COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|("(?:[^"\\\n]|\\.)*")', re.DOTALL)
TOKEN = re.compile(r"\w+|\S")  # inside strings and code too, which makes runs longer than TableGen's tokens would


def tokens_of(path):
    return TOKEN.findall(COMMENT_OR_STRING.sub(lambda found: found[1] or " ", path.read_text(errors="replace")))


def windows(tokens):
    return zip(*(tokens[offset:] for offset in range(SHORTEST)), strict=False)


def shared_runs(ours, their_paths):
    """For each of our files and each place in it, the longest run that ends there, and whose it is."""
    places = defaultdict(list)
    for path, tokens in ours.items():
        for start, window in enumerate(windows(tokens)):
            places[window].append((path, start))
    runs = {path: {} for path in ours}
    for their_path in their_paths:
        lengths = {}
        for window in windows(tokens_of(their_path)):
            found = places.get(window, ())
            if found or lengths:
                lengths = {(path, start): lengths.get((path, start - 1), SHORTEST - 1) + 1 for path, start in found}
                for (path, start), length in lengths.items():
                    if length > runs[path].get(start + SHORTEST, (0,))[0]:
                        runs[path][start + SHORTEST] = length, their_path
    return runs


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="source trees, or the include folders of installations")
    parser.add_argument("--show", type=int, default=LIMIT + 1, metavar="N", help="print runs of at least N tokens")
    options = parser.parse_args()
    ours = {path: tokens_of(path) for path in sorted(TABLES.rglob("*.td"))}
    theirs = [path for folder in options.folders for path in sorted(folder.rglob("*.td"))]
    longest = 0
    for path, runs in shared_runs(ours, theirs).items():
        for end, (length, their_path) in sorted(runs.items()):
            longest = max(longest, length)
            if length >= options.show and runs.get(end + 1, (0,))[0] <= length:
                text = " ".join(ours[path][end - length : end])
                print(f"{path.relative_to(TABLES)}: {length} tokens of {their_path.name}: {text}")
    print(f"the longest run that {len(ours)} files share with {len(theirs)} of LLVM's is {longest} tokens")
    return not theirs or longest > LIMIT


if __name__ == "__main__":
    sys.exit(main())
