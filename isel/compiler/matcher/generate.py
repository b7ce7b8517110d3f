"""Turn each pattern into the plain sequence of steps that matches its source and builds its result.

For `def : Pat<(sub GPR:$a, 1), (DEC $a)>` that is:

    CheckOpcode ISD::SUB                                    walk the source, and record its operands in slots
    MoveChild 0, Record, MoveParent
    MoveChild 1, CheckInteger 1, MoveParent
    CheckType i32
                                                            here come Predicates, then complex patterns, if any
    EmitNode DEC [slot 0]                                   build the result, whose value goes to slot 1
    CompleteMatch [slot 1]                                  replace the root with it

Nothing here is done to save bytes or time: see `contract` and `factor`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from isel.compiler.inference.symbols import Complex
from isel.compiler.matcher import tree
from isel.compiler.matcher.emitting import Emission
from isel.compiler.matcher.matching import Match, check_opcode
from isel.compiler.matcher.tree import Item, shared
from isel.compiler.patterns.context import Context
from isel.compiler.patterns.terms import Pattern, Term
from isel.support.monitor import Monitor, counted
from isel.table.description import NodePredicate, PatternInfo


def generate(ranked: Sequence[tuple[Pattern, PatternInfo]], context: Context, monitor: Monitor) -> Iterator[list[Item]]:
    matches: dict[Term, Match] = {}  # many patterns have the same source
    for index, (pattern, info) in enumerate(counted(ranked, monitor)):
        with context.faults.blaming(pattern.record):
            source = pattern.source
            match = matches.get(source) or matches.setdefault(source, Match(source, context.symbols))
            guard: list[Item] = [shared(tree.CheckPatternPredicate, info.condition)] if info.condition else []
            steps = match.structure + guard + match.complex_checks + Emission(pattern, match, context).build(index)
            if isinstance(source.symbol, Complex):  # it has no opcode of its own, but lists those that it may match
                yield from ([check_opcode(context.symbols.dag_operator(root)), *steps] for root in source.symbol.roots)
            else:
                yield steps


def node_predicates(sequences: list[list[Item]]) -> tuple[NodePredicate, ...]:
    """Those that are checked, in the order of their first use."""
    return tuple({step.predicate: None for steps in sequences for step in steps if type(step) is tree.CheckPredicate})
