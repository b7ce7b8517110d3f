"""`isel lint`: patterns that can never win, or that win only by source order."""

from __future__ import annotations

import argparse
import gc
import json

from isel.cli import options
from isel.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from isel.render.progress import Progress
from isel.select.hooks import load_hooks
from isel.select.settings import Settings
from isel.support.diagnostics import IselError, Location
from isel.support.source import read_text, write_atomically
from isel.tools.lint.findings import KINDS, Finding, lint


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_table_argument(parser)
    parser.add_argument("--kind", action="append", choices=KINDS, help="only this kind of finding; may be repeated")
    parser.add_argument("--baseline", metavar="FILE", help="leave out the findings in this file")
    parser.add_argument("--write-baseline", metavar="FILE", help="save all findings as a baseline, and exit with 0")
    parser.add_argument("--triple", default="", metavar="T", help="gives the pointer type of the DAGs that are shown")
    parser.add_argument("--hooks", metavar="MODULE", help="a Python module that stands in for the target's C++")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    gc.set_threshold(10 * OBJECTS_BETWEEN_COLLECTIONS)  # nearly all that lint builds lives to the end
    options.check_output(arguments.write_baseline, arguments.name, arguments.table)
    reporter = options.make_reporter()
    known = _read_baseline(arguments.baseline) if arguments.baseline else set()
    hooks = load_hooks(arguments.hooks) if arguments.hooks else None
    table = options.open_table(arguments.name or arguments.table, arguments, reporter)
    if table.imported:
        reporter.note("an .inc does not hold costs or dropped patterns, so ties and drops are found only in a .td")
    with Progress() as progress:
        findings = lint(table, Settings(arguments.triple), hooks, progress, arguments.kind or KINDS)
    if arguments.write_baseline:
        entries = [{"id": f.id, "kind": f.kind, "pattern": str(f.pattern)} for f in findings]
        write_atomically(arguments.write_baseline, json.dumps({"findings": entries}, indent=1) + "\n")
        known |= {finding.id for finding in findings}
    new = [finding for finding in findings if finding.id not in known]
    if arguments.write_baseline == "-":
        return 0
    if arguments.json:
        print(json.dumps({"findings": list(map(_as_json, new)), "in_baseline": len(findings) - len(new)}, indent=1))
    else:
        from isel.render.lint import print_findings

        print_findings(new, len(findings) - len(new))
    return int(bool(new))


def _as_json(finding: Finding) -> dict[str, object]:
    pattern, witness = finding.pattern, finding.witness
    return {
        "kind": finding.kind,
        "file": pattern.file,
        "line": pattern.line,
        "message": finding.message,
        "id": finding.id,
        "pattern": pattern.as_json(),
        "winners": [other.as_json() for other in finding.others],
        **(witness.as_json() if witness else {"dag": None, "flags": [], "assumes": []}),
    }


def _read_baseline(path: str) -> set[str]:
    try:
        return {str(entry["id"]) for entry in json.loads(read_text(path))["findings"]}
    except (ValueError, LookupError, TypeError, RecursionError) as fault:
        place = Location(path, getattr(fault, "lineno", 0))
        raise IselError("this is not a baseline: write one with --write-baseline", place) from None
