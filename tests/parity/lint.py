"""Checks lint's dead patterns on a real table: `python -m tests.parity.lint TABLE [LOG...] [table flags]`.

The interpreter runs each finding's DAG, on its subtarget and with no outcomes of C++ but those that it lists. The dead
pattern must match on its own, and another must win in the whole table. No instruction that LLVM's logs show being
selected may be one that only dead patterns emit, and no dead pattern may win when isel selects those logs.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

from isel.cli import options
from isel.compiler.matcher import tree
from isel.compiler.matcher.factor import factor
from isel.select.matcher.interpreter import Interpreter
from isel.select.matcher.match import Match
from isel.select.settings import Settings
from isel.session.input import open_input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import Reporter
from isel.table.pattern_text import describe, written_patterns
from isel.table.rules import rules
from isel.tools.coverage.count import Coverage
from isel.tools.fit.assumptions import AssumingChecks
from isel.tools.lint.findings import DUPLICATE, SHADOWED, lint
from isel.tools.witness.trials import Trials

NAMED_WINNER = "matches on its own, and loses to a pattern that the finding names"
OTHER_WINNER = "matches on its own, and loses to a pattern earlier still"


class Runner(Interpreter):
    def __init__(self, trials, witness):
        context = trials.started(witness.dag, witness.model)
        checks = AssumingChecks(context)
        checks.assume(witness.assumed)
        super().__init__(context, checks, context.root, None)

    def sure_matches(self, position):
        """Every pattern that matches from there on, and not only the first."""
        while (match := self._next_match(position)) is not None:
            if not match.doubts:
                yield match.plan[-1].pattern
            position = self._back_track()


def compiled_apart(open_table, patterns):
    """A table of only these patterns, with no item shared. LLVM's optimiser leaves no trace of an exact duplicate."""

    def keep_apart(sequences, dialect):
        kept = [factor([sequence], dialect) for sequence in sequences if sequence[-1].pattern in patterns]
        return [tree.Scope(kept)] if len(kept) > 1 else kept[0]

    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, ISEL_CACHE_DIR=cache):  # noqa: SIM117
        with mock.patch("isel.compiler.driver.factor", keep_apart):
            return open_table().llvm_layout


def starts_of(table):
    """For each pattern, the positions from which the interpreter comes to it soonest."""
    first, starts = table.steps[0], defaultdict(list)
    for offset, pattern in zip(table.finish_offsets, table.finish_patterns, strict=True):
        is_scope = not first.cases and first.targets
        starts[pattern].append(max(target for target in first.targets if target <= offset) if is_scope else 0)
    return starts


def run_findings(table, findings, open_table):
    """What comes of each finding's DAG."""
    dead = {finding.dead_pattern for finding in findings}
    apart = compiled_apart(open_table, dead) if dead and not table.imported else table.llvm_layout
    whole, own, starts = Trials(table), Trials(apart), starts_of(apart)
    written = written_patterns(table)
    for finding in findings:
        pattern, witness = finding.dead_pattern, finding.witness
        if witness is None:
            yield "proved, with no DAG found"
        elif not any(pattern in Runner(own, witness).sure_matches(start) for start in starts[pattern]):
            yield "WRONG: does not match its own DAG"
        elif not isinstance(match := Runner(whole, witness).run(), Match):
            yield "WRONG: its DAG is undecided, in spite of what it assumes"
        elif written[match.plan[-1].pattern] == written[pattern]:
            yield "WRONG: wins on its own DAG"
        else:
            yield NAMED_WINNER if describe(table, match.plan[-1].pattern) in finding.others else OTHER_WINNER


def winners_in(table, logs):
    coverage, morphed = Coverage(table), set()
    for log in logs:
        case = json.loads(log.with_suffix(".json").read_text())
        flags = dict(option.partition("=")[::2] for option in case["options"])
        settings = Settings(case["triple"], case["cpu"], case["features"], case["opt"], flags)
        session = Session(open_input(log), Request(table, settings), Reporter())
        selector = session.selector()
        for dag in session.dags:
            selector.select(dag, coverage)
        morphed.update(re.findall(r"(?m)^  Morphed node: \w+: \S+ = (\w+)", log.read_text()))
    return {pattern for pattern, wins in coverage.wins.items() if wins}, morphed


def wins_in_logs(table, findings, logs):
    written = written_patterns(table)
    dead = {written[finding.dead_pattern] for finding in findings}
    won, morphed = winners_in(table, logs)
    live_rules = (rule for rule in rules(table) if written[rule.pattern] not in dead)
    alive = {symbol.rpartition("::")[2] for rule in live_rules for symbol in rule.instructions}
    only_dead = {describe(table, pattern).instruction for pattern in dead} - alive
    return len(dead & won) + sum("anonymous" not in name for name in only_dead & morphed)


def check(open_table, logs=()):
    """How many findings fall under each outcome. Those that start with WRONG are faults."""
    table = open_table()
    findings = lint(table, kinds=(SHADOWED, DUPLICATE))
    outcomes = Counter(run_findings(table, findings, open_table))
    assumptions = [finding.witness.assumed for finding in findings if finding.witness]
    outcomes["(assume the outcome of some C++)"] = sum(map(bool, assumptions))
    outcomes["(assume that of a pattern predicate)"] = sum(any(not one.node for one in each) for each in assumptions)
    outcomes["WRONG: wins in the logs"] = wins_in_logs(table, findings, logs) if logs else 0
    return +outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    options.add_table_argument(parser)
    parser.add_argument("logs", nargs="*", type=Path, help="each with its .json beside it")
    arguments = parser.parse_intermixed_args()
    outcomes = check(lambda: options.open_table(arguments.name, arguments, Reporter()), arguments.logs)
    print(*(f"{count:6} {outcome}" for outcome, count in outcomes.most_common()), sep="\n")
    return any(outcome.startswith("WRONG") for outcome in outcomes)


if __name__ == "__main__":
    sys.exit(main())
