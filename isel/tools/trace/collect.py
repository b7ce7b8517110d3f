"""What happened to each node, gathered from the selector's events. The table must be in LLVM's layout."""

from __future__ import annotations

from collections.abc import Container
from textwrap import shorten
from typing import Final

from isel.cxx.values import Unknown
from isel.dag.dump.printer import format_node
from isel.dag.nodes import Node, Origin, Value
from isel.dag.opcodes import name_for
from isel.select import events
from isel.select.context import Context
from isel.select.hook_context import Account
from isel.select.origins import REPLAYED_INSTRUCTION, REPLAYED_OPERANDS
from isel.support.tuples import NamedTuple
from isel.table.description import NodePredicate
from isel.table.model import Table
from isel.table.pattern_text import conjuncts, intrinsic_name, operand_name
from isel.table.rules import Check, Path, Site, intrinsic_operand, locate, patterns_between
from isel.table.shapes import shape_of
from isel.table.steps import SWITCHES, Op, Step
from isel.tools.trace.reasons import code_text, node_facts, values_text

SKIPPED: Final = "skipped"  # an alternative's first check is false
FAILED: Final = "failed"
OTHER_CASES: Final = "other cases"  # a switch went another way
UNKNOWN: Final = "unknown"

_LONGEST_CODE = 120
_PLAIN_WANTS = {
    Op.CHECK_SAME: "the same value as an earlier operand",
    Op.CHECK_IMM_ALL_ONES_V: "a vector of all ones",
    Op.CHECK_IMM_ALL_ZEROS_V: "a vector of all zeros",
    Op.CHECK_FOLDABLE_CHAIN_NODE: "a node that can be folded into its user",
    Op.EMIT_MERGE_INPUT_CHAINS: "chains that can be merged",
}


class Attempt(NamedTuple):
    """A check that ruled some patterns out, or that could not be decided."""

    outcome: str
    offset: int
    op: Op
    patterns: tuple[int, ...]  # best first
    subject: str  # "operand 1 (t4)"; empty for a check that is not about a value
    wanted: str
    found: str  # empty where it is not known, as in a decoded log
    others: str = ""  # "operations" or "intrinsics", if the patterns are for another one altogether
    is_replayed: bool = False  # LLVM's log says that it failed; `found` is then what isel itself could say


class NodeTrace:
    """It ends in one of three ways: a `pattern` won, a `hook` took the node, or there is a `failure`."""

    def __init__(self, id: str, line: str, source: str = "") -> None:
        self.id = id
        self.line = line  # the node before selection
        self.source = source  # as `Node.source`
        self.account = Account()
        self.origin: Origin | None = None
        self.attempts: list[Attempt] = []
        self.pattern: int | None = None
        self.offset: int | None = None  # of the item that finished the match
        self.bindings: list[tuple[str, str]] = []
        self.hook = ""
        self.replayed: list[str] = []  # what LLVM's log gave to the outcome, in words
        self.results: list[str] = []  # the machine nodes, as a dump prints them
        self.has_instruction = False  # it made a machine node, and did not just pass a value on
        self.failure = ""

    @property
    def type(self) -> str:
        """That of the node's first result."""
        return self.line.partition(" = ")[0].rpartition(" ")[2].partition(",")[0]


class Tracer:
    """A listener. `nodes` holds the traces of the latest block, for all nodes or those with one of `ids`."""

    def __init__(self, table: Table, context: Context | None = None) -> None:
        self.table = table.llvm_layout
        self.ids: Container[str] | None = None
        self.nodes: list[NodeTrace] = []
        self.current: NodeTrace | None = None
        self._context = context  # the selector's, to say why a predicate is false, and to hear its hooks' reasons
        self._replayed: dict[int, events.Replayed] = {}  # of the node at hand, by offset
        self._operands: list[Node] = []  # its own, before selection
        self._sites: dict[int, Site | None] = {}

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.BlockStarted):
            self.nodes = []
        elif isinstance(event, events.NodeStarted):
            node, self._replayed = event.node, {}
            self._operands = [operand.node for operand in node.operands]
            is_wanted = self.ids is None or name_of(node) in self.ids
            self.current = NodeTrace(name_of(node), format_node(node), node.source) if is_wanted else None
            if self._context is not None:
                self._context.account = self.current.account if self.current else None
        elif self.current is not None:
            self._note(self.current, event)

    def _note(self, trace: NodeTrace, event: events.Event) -> None:
        if isinstance(event, (events.Skipped, events.Failed)):
            if event.mismatch is not None and (site := self._site(event.position)):
                outcome = SKIPPED if isinstance(event, events.Skipped) else FAILED
                attempt = attempt_at(self.table, site, outcome, event.mismatch)
                if replayed := self._replayed.get(event.step.offset):
                    own = "isel finds it true" if replayed.unknown is None else ""
                    trace.attempts.append(attempt._replace(found=own, is_replayed=True))
                else:
                    trace.attempts.append(self._with_values(attempt, event.step, event.mismatch.subject))
        elif isinstance(event, events.Replayed):
            self._replayed[event.step.offset] = event
        elif isinstance(event, events.Assumed):
            if site := self._site(event.position):
                mismatch = events.Mismatch(event.subject, "", event.unknown.reason)
                trace.attempts.append(attempt_at(self.table, site, UNKNOWN, mismatch))
        elif isinstance(event, events.Switched):
            if event.step.offset and (site := self._site(event.step.offset)):
                trace.attempts.append(other_cases(self.table, site, event.position))
        elif isinstance(event, events.Emitted):
            trace.results.append(format_node(event.node))
        elif isinstance(event, events.Matched):
            trace.pattern, trace.offset = event.step.pattern, event.step.offset
            if site := self._site(event.position):
                trace.bindings = _bindings(self.table, site, event.step, event.node)
                held = [check for check in site.checks if check.step.offset in self._replayed]
                trace.replayed = list(dict.fromkeys(wanted_by(self.table, check) for check in held))
        elif isinstance(event, events.Selected):
            trace.hook, trace.origin = event.origin.hook, event.origin
            if event.origin.replayed == REPLAYED_INSTRUCTION:
                trace.replayed = ["the instructions"]
                trace.results = list(map(format_node, _made_with(event.result, event.origin)))
            else:
                trace.results = list(dict.fromkeys([*trace.results, format_node(event.result)]))
            is_new = event.result.is_machine and event.result not in self._operands
            trace.has_instruction = is_new and bool(trace.results)
            if event.origin.replayed == REPLAYED_OPERANDS:
                trace.replayed = ["the operands that transforms make"]
            self._finish(trace)
        elif isinstance(event, events.NotSelected):
            trace.failure, trace.hook = event.failure.reason or "no pattern fits", event.failure.hook
            self._finish(trace)

    def _with_values(self, attempt: Attempt, step: Step, subject: Value | None) -> Attempt:
        """Of a false predicate, say what it read. Of a condition, keep only the parts that are false."""
        if self._context is not None and attempt.op is Op.CHECK_PREDICATE and subject is not None:
            code = self.table.node_predicates[step.value].code
            facts = filter(None, (values_text(self._context.cxx.reads(code, subject)), *node_facts(code, subject)))
            return attempt._replace(found=f"{attempt.found}: {told}" if (told := ", ".join(facts)) else attempt.found)
        if attempt.op is not Op.CHECK_PATTERN_PREDICATE or self._context is None:
            return attempt
        cxx, parts = self._context.cxx, conjuncts(self.table.conditions[step.value])
        false = " && ".join([part for part in parts if cxx.pattern_predicate(part) is False] or parts)
        values = {name: value for name, value in cxx.reads(false).items() if not isinstance(value, Unknown)}
        found = ", ".join(
            f"{name} = {str(value).lower() if isinstance(value, bool) else value}" for name, value in values.items()
        )
        return attempt._replace(wanted=false.replace("Subtarget->", ""), found=found or attempt.found)

    def _finish(self, trace: NodeTrace) -> None:
        self.nodes.append(trace)
        self.current = None

    def _site(self, offset: int) -> Site | None:
        if offset not in self._sites:
            self._sites[offset] = locate(self.table, offset)
        return self._sites[offset]


def _made_with(result: Node, origin: Origin) -> list[Node]:
    """The nodes that have the result's origin, operands first. None, if the log does not show the result."""
    made = [result] if result.origin and origin.covered[0] in result.origin.covered else []
    for node in made:
        made += (it.node for it in node.operands if it.node.origin is origin and it.node not in made)
    return made[::-1]


def name_of(node: Node) -> str:
    """A constant or another leaf has no id in a dump."""
    return node.id or node.label


def attempt_at(table: Table, site: Site, outcome: str, mismatch: events.Mismatch | None = None) -> Attempt:
    """The failure of the item at `site`. Without a mismatch, what it wanted is read from the table."""
    step = table.llvm_layout.steps[site.position]
    check = site.check(step) or Check(step.op, (*site.path, step.child), "", (), step)
    subject = "" if check.op in (Op.CHECK_PATTERN_PREDICATE, Op.EMIT_MERGE_INPUT_CHAINS) else operand_name(check.path)
    if mismatch and mismatch.subject is not None and check.path and mismatch.subject.node.operands:
        subject += f" ({mismatch.subject.label})"
    is_number = _is_intrinsic_number(site, check)
    others = "intrinsics" if is_number else "operations" if check.op is Op.CHECK_OPCODE and not check.path else ""
    is_code = check.op in (Op.CHECK_PATTERN_PREDICATE, Op.CHECK_PREDICATE, Op.CHECK_PREDICATE_WITH_OPERANDS)
    wanted = mismatch.wanted if mismatch and mismatch.wanted and not is_code else wanted_by(table, check)
    if is_number:
        wanted = intrinsic_name(table, int(check.wanted))
    patterns = tuple(patterns_between(table, site.position, site.end))
    return Attempt(
        outcome, step.offset, check.op, patterns, subject, wanted, mismatch.found if mismatch else "", others
    )


def other_cases(table: Table, site: Site, chosen: int) -> Attempt:
    """The patterns that the switch at `site` rules out by going to the offset `chosen`."""
    step = table.llvm_layout.steps[site.position]
    end = step.ends[step.targets.index(chosen)]
    patterns = (*patterns_between(table, site.position, chosen), *patterns_between(table, end, site.end))
    labels = {target: name_for(str(label)) for label, target in step.cases.items()}
    found = labels.pop(chosen, "")
    return Attempt(
        OTHER_CASES, step.offset, step.op, patterns, operand_name(site.path), " or ".join(labels.values()), found
    )


def wanted_by(table: Table, check: Check) -> str:
    """What a check asks for, in a few words."""
    op, wanted = check.op, check.wanted
    if check.step.op in SWITCHES and not wanted:
        return " or ".join(name_for(str(label)) for label in check.step.cases)
    if op is Op.CHECK_PATTERN_PREDICATE:
        return " && ".join(conjuncts(table.conditions[int(wanted)])).replace("Subtarget->", "") or "true"
    if op in (Op.CHECK_PREDICATE, Op.CHECK_PREDICATE_WITH_OPERANDS):
        predicate = predicate_of(table, check)
        is_named = predicate.name and not predicate.name.startswith("anonymous_")
        return f"predicate {predicate.name}" if is_named else shorten(code_text(predicate.code), _LONGEST_CODE)
    if op is Op.CHECK_COMPLEX_PAT:
        return f"a match of {table.complex_patterns[int(wanted)].function}"
    if op in (Op.CHECK_AND_IMM, Op.CHECK_OR_IMM):
        return f"{'and' if op is Op.CHECK_AND_IMM else 'or'} with {int(wanted):#x}"
    return _PLAIN_WANTS.get(op) or name_for(str(wanted)) or "an operand"


def predicate_of(table: Table, check: Check) -> NodePredicate:
    """Fragments with equal code share a number, and only the table's note at the check has the right name."""
    predicate = (table.node_predicates if check.op is Op.CHECK_PREDICATE else table.operand_predicates)[
        int(check.wanted)
    ]
    return predicate._replace(name=table.notes.get(check.step.offset, "").removeprefix("Predicate_") or predicate.name)


def value_at(node: Node, path: Path) -> Value | None:
    value: Value = node
    for number in path:
        if number >= len(value.node.operands):
            return None
        value = value.node.operands[number]
    return value


def _is_intrinsic_number(site: Site, check: Check) -> bool:
    if check.op is not Op.CHECK_INTEGER or not check.path:
        return False
    opcodes = (c.wanted for c in site.checks if c.op is Op.CHECK_OPCODE and c.path == check.path[:-1])
    return intrinsic_operand(str(next(opcodes, ""))) == check.path[-1]


def _bindings(table: Table, site: Site, finish: Step, node: Node) -> list[tuple[str, str]]:
    found: dict[str, str] = {}
    for shape in shape_of(table, site.rule(finish)).walk():
        if shape.tree and shape.tree.binding and (value := value_at(node, shape.path)) is not None:
            found.setdefault(shape.tree.binding, value.label)
    return list(found.items())
