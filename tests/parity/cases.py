"""Hold isel against what real LLVM did on recorded cases (see record.py).

    python -m tests.parity.cases dags  FOLDER... [-- FLAGS]    the selected DAG of each block
    python -m tests.parity.cases steps FOLDER... [-- FLAGS]    each skip, failure and offset of the matcher

isel is given the DAGs before selection, the IR and the settings, and none of LLVM's answers. FLAGS go to isel. `steps`
needs that LLVM's own table, from `--llvm-src TREE --target NVPTX` or from the .inc that llvm-tblgen writes.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path

from isel.dag.dump.reader import parse_dags
from isel.tools.check.dag_diff import Comparer
from tests.support.nvptx_runs import cases_in
from tests.support.toy import isel

BEFORE_SELECTION = re.compile(r"(?ms)^Optimized legalized .*?(?=^===== )")
AFTER_SELECTION = re.compile(r"(?ms)^Selected selection DAG:.*?(?=^Total amount|^[\w -]+ selection DAG:|^\*\*\* |\Z)")


def run_on_dumps(case, command, flags):
    settings = case.config
    flags = [*flags, *(f"--{name}={settings[name]}" for name in ("triple", "cpu", "features")), f"-O{settings['opt']}"]
    flags += [f"--option={option}" for option in settings["options"]]
    with tempfile.TemporaryDirectory() as folder:
        dumps = Path(folder, "before.dag")
        dumps.write_text("".join(BEFORE_SELECTION.findall(case.text(".log"))))
        return isel(command, dumps, "--ir", case.path.with_suffix(".ll"), "--keep-going", *flags).out


def selected_blocks(text):
    """From the dumps alone, so that LLVM's side has no more exact floats and block numbers than ours."""
    dumps = "".join(AFTER_SELECTION.findall(text))
    return {dag.title: dag for dag in parse_dags(dumps, stage="Selected")} if dumps else {}


def compare_dags(case, flags):
    """For each block: its name, and what differs or None."""
    ours, comparer = selected_blocks(run_on_dumps(case, "select", ["--emit=dag", *flags])), Comparer()
    for title, theirs in selected_blocks(case.text(".log")).items():
        yield title, next(iter(comparer.differences(theirs, ours[title])), None) if title in ours else "not selected"


def matches_in(log):
    """(block, node) -> the lines that the matcher printed for it."""
    lines = r"(?m)^  (?:Skipped scope|Match failed|Continuing at|\w+Switch).*"
    return {
        (number, visit.partition(":")[0]): re.findall(lines, visit)
        for number, block in enumerate(log.split("===== Instruction selection begins")[1:])
        for visit in block.split("ISEL: Starting selection on root node: ")[1:]
        if "Starting pattern match" in visit
    }


def compare_steps(case, flags):
    """Only nodes that have a line in the dump count. The ids of inline leaves and of new nodes are not LLVM's."""
    log = case.text(".log")
    ours = matches_in(run_on_dumps(case, "trace", ["--style=llvm", *flags]))
    given = [set(re.findall(r"(?m)^ *(t\d+): ", dump)) for dump in BEFORE_SELECTION.findall(log)]
    for (block, node), theirs in matches_in(log).items():
        if node in given[block]:
            found = ours.get((block, node))
            yield f"block {block}, {node}", None if found == theirs else f"LLVM {theirs[-1:]}, isel {found}"


def main():
    words = [*sys.argv[1:], "--"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("check", choices=["dags", "steps"])
    parser.add_argument("folders", nargs="+")
    arguments, flags = parser.parse_args(words[: words.index("--")]), words[words.index("--") + 1 : -1]
    compare = compare_dags if arguments.check == "dags" else compare_steps
    results = [(case, *result) for case in cases_in(arguments.folders) for result in compare(case, flags)]
    faults = [f"{case.path.stem}: {what}: {fault}"[:300] for case, what, fault in results if fault]
    print(*faults[:20], f"{len(results) - len(faults)} of {len(results)} agree with LLVM", sep="\n")
    return bool(faults) or not results


if __name__ == "__main__":
    sys.exit(main())
