"""Replay recorded logs (see record.py), and hold isel's account of each match against the log's own.

    python -m tests.parity.replay FOLDER... [-- FLAGS]

FLAGS go to isel: `--llvm-src TREE --target RISCV`, or none for logs of the `llvm` extra. Two things are counted, for
each folder. Patterns: an instruction that a match made, and that LLVM kept, is in `select --emit json` with a pattern,
for the same node. Steps: `trace --style llvm` has the same skips, failures and offsets for the node.
"""

import argparse
import json
import re
import sys
from collections import Counter

from tests.parity.cases import BEFORE_SELECTION, matches_in
from tests.support.nvptx_runs import cases_in
from tests.support.toy import isel

FOLDED_AWAY = re.compile(r"COPY\w*|\w*SUBREG\w*|IMPLICIT_DEF|REG_SEQUENCE")


def lasting_matches(log):
    """(node, instruction), once for each time that a node of the input was turned into one that LLVM kept."""
    for block in log.split("Optimized legalized selection DAG: ")[1:]:
        before, _, rest = block.partition("===== Instruction selection begins")
        steps, _, after = rest.partition("\nSelected selection DAG: ")
        given = set(re.findall(r"(?m)^ *(t\d+): ", before))
        kept = dict(re.findall(r"(?m)^ *(t\d+): \S+ = (\w+)", after.partition("Total amount")[0]))
        for visit in steps.split("ISEL: Starting selection on root node: ")[1:]:
            node, made = visit.partition(":")[0], re.findall(r"Morphed node: (t\d+): \S+ = (\w+)", visit)
            if len(made) == 1 and node in given and kept.get(made[0][0]) == made[0][1]:
                yield from () if FOLDED_AWAY.fullmatch(made[0][1]) else [(node, made[0][1])]


def score(log, source, flags, totals):
    """Adds to the counts. Gives what was missed, and isel's instructions."""
    flags = [source, "--keep-going", *flags]
    functions = json.loads(isel("select", "--emit=json", *flags).out or "{}").get("functions", [])
    made = [it for function in functions for block in function["blocks"] for it in block["instructions"]]
    ours = Counter((it["covers"][0]["id"], it["opcode"]) for it in made if it["pattern"])
    theirs = Counter(lasting_matches(log))
    our_steps, their_steps = matches_in(isel("trace", "--style=llvm", *flags).out), matches_in(log)
    if "--llvm-src" in flags:  # the nodes that isel's run of the C++ makes have other ids
        given = [set(re.findall(r"(?m)^ *(t\d+): ", dump)) for dump in BEFORE_SELECTION.findall(log)]
        their_steps = {(block, node): steps for (block, node), steps in their_steps.items() if node in given[block]}
    other_steps = [key for key, steps in their_steps.items() if our_steps.get(key) != steps]
    totals.update(patterns=theirs.total(), found=(theirs & ours).total())
    totals.update(matches=len(their_steps), same=len(their_steps) - len(other_steps))
    return [*(theirs - ours), *other_steps], made


def summary(totals):
    return f"patterns {totals['found']:,} of {totals['patterns']:,}; steps {totals['same']:,} of {totals['matches']:,}"


def is_whole(totals):
    return 0 < totals["patterns"] == totals["found"] and totals["matches"] == totals["same"]


def main():
    words = [*sys.argv[1:], "--"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+")
    arguments, flags = parser.parse_args(words[: words.index("--")]), words[words.index("--") + 1 : -1]
    status = 0
    for folder in arguments.folders:
        totals = Counter()
        for case in cases_in([folder]):
            settings = [f"--{name}={case.config[name]}" for name in ("triple", "cpu", "features")]
            settings += [f"-O{case.config['opt']}", "--ir", case.path.with_suffix(".ll")]
            missed, _ = score(case.text(".log"), case.path.with_suffix(".log"), [*settings, *flags], totals)
            if missed:
                print(f"{case.path.stem}: {missed[:5]}")
        print(f"{folder}: {summary(totals)}", flush=True)
        status |= not is_whole(totals)
    return status


if __name__ == "__main__":
    sys.exit(main())
