"""Lists the refuted patterns of the bundled tables, for `isel.select.refuted`: `python -m isel.tools.prove.bundled`."""

from __future__ import annotations

import json

from isel.formats.load import load_table
from isel.select.refuted import PATH
from isel.support.monitor import SILENT
from isel.support.source import write_atomically
from isel.table.bundled import BUNDLED
from isel.table.pattern_text import describe, written_patterns
from isel.table.rules import rules
from isel.tools.prove.prover import prove

_SECONDS = 600.0  # so that a slow machine makes the same list


def refuted_in(name: str) -> dict[str, dict[str, object]]:
    table = load_table(name)
    written = written_patterns(table)
    proofs = prove(table, None, _SECONDS, lambda _: True, SILENT)
    examples = {written[proof.number]: proof.outcome.counterexample for proof in proofs}
    found: dict[str, dict[str, object]] = {}
    for rule in rules(table):
        if example := examples.get(written[rule.pattern]):
            needs = [query for query, value in example.settings.items() if value is True and query.isidentifier()]
            patterns = found.setdefault(rule.actions[-1].symbol, {})
            patterns[str(describe(table, rule.pattern))] = {"example": str(example), "needs": needs}
    return found


if __name__ == "__main__":
    write_atomically(PATH, json.dumps({name: refuted_in(name) for name in BUNDLED}, indent=1, sort_keys=True) + "\n")
