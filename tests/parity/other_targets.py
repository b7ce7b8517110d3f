"""On targets other than NVPTX, each node on which LLVM ran its table must get LLVM's instruction or be undecided.

    python tests/parity/other_targets.py LLVM_SOURCE_TREE LOGS [TARGET...]

LOGS is a folder of `-debug-only=isel` logs from that version, each beside a `.json` with its triple, CPU and features.
Only the dump before selection is used, and the log's order of visits is not.
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

from isel.dag.dump.printer import format_node
from isel.dag.dump.reader import read_dags
from isel.formats.load import load_table
from isel.select import events
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.targets.registry import hooks_for

# How triples begin, where that is not the target's name in lower case.
ARCHITECTURES = {
    "AArch64": ("aarch64", "arm64"),
    "X86": ("x86", "i386", "i686"),
    "ARM": ("armv", "thumb"),
    "SystemZ": "s390x",
    "WebAssembly": "wasm",
}
LINE = r"(t\d+): (\S+) = ([^\s<]+)(.*)"


def instruction(name, rest, has_operands=True):
    """The name, then the immediates and frame slots, unless some operand is a symbol that has no number here."""
    return name, re.findall(
        r"Target(?:Constant|FrameIndex):\w+<-?\d+>", rest
    ) if has_operands and "::" not in rest else None


def agree(ours, theirs):
    return ours[0] == theirs[0] and (ours[1] == theirs[1] or None in (ours[1], theirs[1]))


def llvm_choices(log):
    """For each block: node id -> (its operation, the instruction that the table morphed it to or made last)."""
    for section in re.findall(r"(?s)===== Instruction selection begins(.*?)===== Instruction selection ends", log):
        choices = {}
        for visit in section.split("ISEL: Starting selection on root node: ")[1:]:
            made = re.findall(r"(?:Morphed|Created) node: " + LINE, visit)
            if visit.count("ISEL: Starting pattern match") == 1 and made:
                id, _, operation, _ = re.match(LINE, visit).groups()
                choices[id] = operation, instruction(*made[-1][2:], has_operands=len(made) == 1)
        yield choices


def our_choices(selector, dag):
    """Node id -> (its operation, its instruction or a Failure). None is a node that was folded into another."""
    choices = {node.id: (node.name, None) for node in dag.nodes if node.operands}

    def listen(event):
        if isinstance(event, events.Selected) and event.node.id in choices:
            choices[event.node.id] = (
                choices[event.node.id][0],
                instruction(*re.match(LINE, format_node(event.result)).groups()[2:]),
            )
        elif isinstance(event, events.NotSelected) and event.failure.node.id in choices:
            choices[event.failure.node.id] = event.failure.node.name, event.failure

    dag.logged_order = []
    selector.select(dag, listen)
    return choices


def compare(table, hooks, case, counts, reasons):
    config = json.loads(case.read_text())
    selector = Selector(table, Settings(config["triple"], config["cpu"], config["features"], config["opt"]), hooks)
    log = case.with_suffix(".log")
    for dag, wanted in zip(read_dags(log), llvm_choices(log.read_text()), strict=False):
        for id, (operation, ours) in our_choices(selector, dag).items():
            if wanted.get(id, ("",))[0] != operation:
                continue
            if type(ours) is tuple and agree(ours, wanted[id][1]):
                counts["same"] += 1
            elif isinstance(ours, events.Failure) and ours.kind == events.UNDECIDED:
                counts["undecided"] += 1
                reasons.update(unknown.reason for unknown in ours.unknowns)
            else:
                counts["different"] += 1
                print(f"{case.stem} {dag.title} {id} {operation}: LLVM {wanted[id][1]}, isel {ours}"[:200])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tree")
    parser.add_argument("logs", type=Path)
    parser.add_argument("targets", nargs="*", default=["RISCV", "AArch64", "X86"])
    parser.add_argument("--reasons", type=int, default=0, help="how many of the commonest unknowns to list")
    parser.add_argument("--no-hooks", action="store_true", help="leave out the bundled complex patterns too")
    arguments = parser.parse_args()
    different = 0
    for target in arguments.targets:
        table = load_table(None, llvm_src=arguments.tree, target=target)
        counts, reasons = Counter(), Counter()
        for case in sorted(arguments.logs.glob("*.json")):
            if json.loads(case.read_text())["triple"].startswith(ARCHITECTURES.get(target, target.lower())):
                compare(table, None if arguments.no_hooks else hooks_for(table), case, counts, reasons)
        print(f"{target}: {dict(counts)}; {100 * counts['same'] / max(counts.total(), 1):.1f}% decided")
        for reason, count in reasons.most_common(arguments.reasons):
            print(f"  {count:5} {reason}")
        different += counts["different"]
    return different > 0


if __name__ == "__main__":
    sys.exit(main())
