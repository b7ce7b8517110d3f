"""From records to a matcher tree: the whole compiler, in the order in which it runs."""

from __future__ import annotations

from isel.compiler.faults import refusing_deep_nesting
from isel.compiler.matcher.contract import contract
from isel.compiler.matcher.factor import factor
from isel.compiler.matcher.generate import generate, node_predicates
from isel.compiler.matcher.tree import Item
from isel.compiler.patterns.context import Context
from isel.compiler.patterns.effects import infer_effects
from isel.compiler.patterns.expansion import expand
from isel.compiler.patterns.order import rank
from isel.compiler.patterns.written import read_patterns
from isel.compiler.target.describe import InstructionDescriber, describe_target
from isel.compiler.target.target import Target
from isel.compiler.versions import choose_dialect
from isel.support.monitor import SILENT, Monitor
from isel.support.tuples import NamedTuple
from isel.table.description import Description
from isel.tablegen.load import room_to_evaluate
from isel.tablegen.records import RecordSet


class Compiled(NamedTuple):
    matcher: list[Item]
    description: Description
    llvm: int


def compile_records(records: RecordSet, llvm: int | None = None, monitor: Monitor = SILENT) -> Compiled:
    """Compile as llvm-tblgen of version `llvm` does; without it, as the records suggest.

    All faulty patterns are reported together, in one IselError.
    """
    with room_to_evaluate(), refusing_deep_nesting():
        monitor.phase("read target")
        dialect = choose_dialect(records, llvm)
        context = Context(Target(records, dialect))

        monitor.phase("infer types")
        patterns = read_patterns(context, monitor)

        monitor.phase("expand variants")
        patterns = expand(patterns, context)

        monitor.phase("order patterns")
        effects = infer_effects(patterns, context)
        ranked = rank(patterns, context)

        monitor.phase("generate matchers")
        sequences = [contract(steps, dialect) for steps in generate(ranked, context, monitor)]
        context.faults.stop_if_any()
        predicates = node_predicates(sequences)

        monitor.phase("factor matchers")
        matcher = factor(sequences, dialect)

        monitor.phase("describe target")
        describe = InstructionDescriber().describe
        description = describe_target(context.target)._replace(
            instructions=tuple([describe(it, effects.get(it)) for it in records.derived("Instruction")]),
            patterns=tuple([info for _, info in ranked]),
            dropped=tuple(context.dropped),
            node_predicates=predicates,
        )
    return Compiled(matcher, description, dialect.llvm)
