"""Selects recorded cases with a checkout's own C++, and ranks what leaves the most blocks undecided.

    python -m tests.parity.checkout LLVM_SOURCE_TREE TARGET=CASES...

CASES is a folder that `tests.parity.record` made with the same version of LLVM. Only the dump before selection and the
IR are used. The status is 1 if any block is selected otherwise than by LLVM, or is wrongly said not to select.
"""

import argparse
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path

from isel.dag.dump.printer import format_dag, format_node
from isel.dag.dump.reader import parse_dags
from isel.formats.checkout import find_target
from isel.formats.load import checkout_of, load_table
from isel.ir.module import read_ir
from isel.select.settings import Settings
from isel.session.session import make_selector
from isel.support.diagnostics import Reporter
from isel.tools.check.dag_diff import Comparer

DUMP = r"(?ms)^{} selection DAG: .*?(?=^===== |^Total amount|^[\w/ -]+ selection DAG: |^\*\*\* |\Z)"


def blocks(log, stage):
    return [next(parse_dags(text, "log", stage)) for text in re.findall(DUMP.format(stage), log)]


def outcomes(table, case):
    """For each block: where it is, what is wrong with it, and the failures that leave it undecided."""
    config, log = json.loads(case.read_text()), case.with_suffix(".log").read_text(errors="replace")
    options = dict(option.partition("=")[::2] for option in config["options"])
    ir = read_ir(case.with_suffix(".ll"))
    settings = Settings(config["triple"], config["cpu"], config["features"], config["opt"], options, ir=ir)
    selector, comparer = make_selector(table, settings, None, Reporter()), Comparer()
    for dag, answer in zip(blocks(log, "Optimized legalized"), blocks(log, "Selected"), strict=False):
        failures = selector.select(dag).failures
        wrong = [f"cannot select {format_node(it.node)}: {it.reason}" for it in failures if it.is_sure]
        if not failures:
            ours = next(parse_dags(format_dag(dag), "isel", "Selected"))
            wrong = [
                f"{it.remark}\n    LLVM {it.left}\n    isel {it.right}" for it in comparer.differences(answer, ours)
            ]
        yield f"{case.stem} {dag.title}", wrong, failures


def score(table, folder, arguments):
    right = total = mistakes = 0
    causes, examples = Counter(), {}
    for case in sorted(Path(folder).glob("*.json")):
        for where, wrong, failures in outcomes(table, case) if re.search(arguments.only, case.stem) else ():
            total, right, mistakes = total + 1, right + (not wrong and not failures), mistakes + bool(wrong)
            if wrong and mistakes <= arguments.show:
                print(f"  WRONG {where}: {wrong[0][:700]}")
            for failure in failures[:1] if not wrong else ():
                cause = re.sub(r"\bt\d+\b", "tN", failure.unknowns[0].reason if failure.unknowns else failure.reason)
                causes[cause] += 1
                examples.setdefault(cause, f"{where} {failure.node.name}")
    for cause, count in causes.most_common(arguments.show):
        print(f"  {count:4} {cause[:200]}   [{examples[cause][:90]}]")
    return right, total, mistakes


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tree")
    parser.add_argument("sets", nargs="+", metavar="TARGET=CASES")
    parser.add_argument("--tables", help="the path of each target's .isel, with {} for its name, to spare compiling it")
    parser.add_argument("--only", default="", help="only the cases whose name matches")
    parser.add_argument("--show", type=int, default=10, help="how many causes and mistakes to print")
    arguments, status = parser.parse_args(), 0
    for target, _, folder in (text.partition("=") for text in arguments.sets):
        if arguments.tables:
            checkout = checkout_of(find_target(arguments.tree, target).path)
            table = load_table(arguments.tables.format(target)).replaced({"checkout": checkout})
        else:
            table = load_table(llvm_src=arguments.tree, target=target)
        start = time.process_time()
        right, total, mistakes = score(table, folder, arguments)
        share, seconds = 100 * right / max(total, 1), time.process_time() - start
        print(
            f"{target}: {right} of {total} blocks as LLVM ({share:.1f}%), {mistakes} wrong, in {seconds:.0f} s",
            flush=True,
        )
        status |= bool(mistakes)
    return status


if __name__ == "__main__":
    sys.exit(main())
