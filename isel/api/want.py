"""`isel explain --want`: why an instruction, or a pattern, is not in the code."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, NamedTuple

from isel.api.observer import Observer
from isel.dag.nodes import Dag, Node
from isel.llvm.trials.runner import Trials
from isel.machine.code import Statement
from isel.machine.sources import is_at
from isel.session import output
from isel.session.blocks import is_chosen_block
from isel.session.input import Input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import IselError, Location, Note
from isel.targets.registry import target_of
from isel.tools.want.findings import Finding, findings_in, lines_of
from isel.tools.want.patterns import WantAnswer, likeliest_blocks, nearest_answers, why_not
from isel.tools.want.rules import wanted_rules
from isel.tools.want.trials import Experiment

MOST_FUNCTIONS = 8  # on which fixes are tried in one run


class Wanted(NamedTuple):
    """`findings` are in the target's terms. For an instruction that it knows nothing of, the table has `answers`."""

    want: str
    findings: list[Finding]
    answers: list[WantAnswer]
    present: dict[str, list[Statement]]  # by function, where the instruction is already
    sought: str = ""  # what was looked for, in words

    def document(self) -> dict[str, Any]:
        present = self.present.items()
        return {
            "answers": [answer.document() for answer in self.answers],
            "findings": [finding.document() for finding in self.findings],
            "present": [{"function": name, "count": len(found), "lines": lines_of(found)} for name, found in present],
        }


class Scope(NamedTuple):
    """Where to look, beside `Request.function`."""

    block: str = ""
    node: str = ""
    at: str = ""  # FILE:LINE

    def has_block(self, dag: Dag) -> bool:
        return is_chosen_block(self.block, dag.title, dag.block)

    def has_node(self, node: Node) -> bool:
        return self.node in ("", node.id) and (not self.at or is_at(node.source, self.at))


def explain_want(source: Input, request: Request, observer: Observer, want: str, scope: Scope) -> Wanted:
    """`want` is a mnemonic or some of its parts, an instruction, a pattern's record, or a pattern's FILE:LINE."""
    session = Session(source, request._replace(keep_going=True), observer.reporter)
    guide = target_of(session.table).guide(session.table)
    if guide.sought(guide.mnemonic(want)):
        return _from_the_code(session, request, observer, want, scope)
    table = session.table.llvm_layout
    rules, selector = wanted_rules(table, want, session.settings), session.own_selector(table)
    blocks = filter(scope.has_block, session.dags)
    if not scope.node:
        answers = nearest_answers(selector, blocks, rules, scope.has_node)
        return Wanted(want, [], answers, {}, "node that one of its patterns starts with")
    answers = [why_not(selector, dag, scope.node, rules) for dag in likeliest_blocks(blocks, scope.node, rules)]
    if not answers:
        raise IselError(f"there is no node {scope.node}", Location(session.name))
    if len(answers) > 1:
        observer.reporter.note(f"several blocks have a node {scope.node}; choose one with --function and --block")
    return Wanted(want, [], answers, {})


def _from_the_code(session: Session, request: Request, observer: Observer, want: str, scope: Scope) -> Wanted:
    target = target_of(session.table)
    guide = target.guide(session.table)
    wanted = guide.mnemonic(want)
    result = Wanted(want, [], [], {}, guide.sought(wanted))
    selections = observer.each_of(map(session.selector().select, session.dags))
    asked: list[str] = []
    is_any_chosen = False
    with ExitStack() as stack:
        trials = stack.enter_context(Trials(session.compilation.llvm)) if session.compilation else None
        for code in output.codes(session, request, selections):
            name, ir = code.function.name, code.function.ir
            names = {block.number: block.name for block in code.function.blocks}
            is_chosen = _chooser(scope, names)
            is_any_chosen = is_any_chosen or any(map(is_chosen, code.statements))
            if present := [each for each in code.statements if wanted.matches(each.mnemonic) and is_chosen(each)]:
                result.present[name] = present
            sites = [
                site for site in guide.sites(wanted, code, session.settings) if any(map(is_chosen, site.statements))
            ]
            asked += [name] * bool(sites)
            if sites and len(asked) <= MOST_FUNCTIONS:
                experiment = Experiment(trials, ir, session.settings, target, wanted) if trials and ir else None
                result.findings.extend(findings_in(name, sites, experiment))
    observer.finished(session.name, session.stops)
    if not is_any_chosen and any(scope):
        hint = Note("source lines need IR that was built with them, as by clang's -gline-tables-only")
        where = " ".join(filter(None, (scope.block and f"block {scope.block}", scope.node, scope.at)))
        raise IselError(f"no instruction comes from {where}", Location(session.name), [hint] * bool(scope.at))
    if len(asked) > MOST_FUNCTIONS:
        rest = f"{len(asked) - MOST_FUNCTIONS:,} more functions, such as {asked[MOST_FUNCTIONS]}"
        observer.reporter.note(f"{want} could also be in {rest}; choose one with --function")
    return result


def _chooser(scope: Scope, block_names: dict[int, str]) -> Callable[[Statement], bool]:
    def is_chosen(statement: Statement) -> bool:
        instruction = statement.instruction
        ids = {instruction.node, *(id for id, _ in (instruction.origin.covered if instruction.origin else ()))}
        return (
            is_chosen_block(scope.block, f"%bb.{statement.block}", block_names[statement.block])
            and (not scope.node or scope.node in ids)
            and (not scope.at or is_at(instruction.source, scope.at))
        )

    return is_chosen
