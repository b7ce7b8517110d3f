"""Decode LLVM's matcher logs against the tables of the same LLVM, and offer each log to the other targets' tables.

    python -m tests.parity.log_decoding LLVM_TREE FOLDER...

Every offset must decode, each match must end in the instruction that the log names, and every other table must be
refused.
"""

import argparse
import json
import re
import sys
from pathlib import Path

from isel.formats.load import load_table
from isel.select.replay.decode import read_matches
from isel.support.diagnostics import IselError
from isel.support.source import read_chunks
from isel.table.steps import Op
from isel.targets.registry import target_of_triple
from isel.tools.explain.logdecode_trace import LogTracer


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, help="the folder that holds include/ and lib/Target/")
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--table", action="append", default=[], metavar="TARGET=FILE", help="one built from the tree")
    return parser.parse_args()


def cases_by_target(arguments):
    """Each target's logs. Beside each NAME.log, NAME.json gives the triple."""
    cases = {}
    for path in sorted(path for folder in arguments.folders for path in folder.glob("*.json")):
        cases.setdefault(target_of_triple(json.loads(path.read_text())["triple"]).name, []).append(
            path.with_suffix(".log")
        )
    return cases


def table_of(arguments, target):
    built = dict(pair.split("=", 1) for pair in arguments.table)
    return load_table(built[target]) if target in built else load_table(llvm_src=arguments.tree, target=target)


def decode(table, path):
    """How many offsets were decoded, and the faults."""
    tracer, offsets, faults = LogTracer(table), 0, []
    text = path.read_text()
    try:
        matches = list(read_matches(read_chunks(path), path.name, table))
    except IselError as error:
        return 0, [str(error)]
    for match in matches:
        offsets += len(tracer.trace(match).attempts)
        if match.finish is None:
            faults += [] if match.is_lost else [f"{path.name}: {match.root}: the match has no end"]
        elif match.finish.op is Op.MORPH_NODE_TO:
            name = match.finish.symbol.rpartition("::")[2]
            if not re.search(rf"= {name}\b", match.results[-1]):
                faults.append(f"{path.name}: {match.results[-1]}: decoded as {name}")
    if len(matches) != text.count("Starting pattern match"):
        faults.append(f"{path.name}: {len(matches)} of {text.count('Starting pattern match')} matches were read")
    return offsets, faults


def is_refused(table, path):
    try:
        return (
            not list(read_matches(read_chunks(path), path.name, table)) and "Starting pattern" not in path.read_text()
        )
    except IselError as error:
        return "is not from the table" in error.message


def main():
    arguments = parse_arguments()
    cases = cases_by_target(arguments)
    all_faults = []
    for target, own in cases.items():
        table = table_of(arguments, target)
        decoded = [decode(table, path) for path in own]
        others = [path for other, logs in cases.items() if other != target for path in logs]
        accepted = [f"{path.name}: accepted by the {target} table" for path in others if not is_refused(table, path)]
        faults = [fault for _, faults in decoded for fault in faults] + accepted
        print(*faults[:10], sep="\n", end="\n" * bool(faults))
        print(
            f"{target}: {sum(not faults for _, faults in decoded)} of {len(own)} logs decode"
            f" ({sum(count for count, _ in decoded)} checks);"
            f" {len(others) - len(accepted)} of {len(others)} others refused"
        )
        all_faults += faults
    return bool(all_faults)


if __name__ == "__main__":
    sys.exit(main())
