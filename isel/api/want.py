"""`isel explain --want`: why an instruction, or a pattern, is not in the code."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from isel.api.observer import Observer
from isel.llvm.trials.runner import Trials
from isel.machine.code import Statement
from isel.session import output
from isel.session.blocks import is_chosen_block
from isel.session.input import Input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import IselError, Location, Note
from isel.support.tuples import NamedTuple
from isel.targets.registry import target_of
from isel.tools.trace.choice import Choice
from isel.tools.trace.program import Program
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


def explain_want(source: Input, request: Request, observer: Observer, want: str, block: str, choice: Choice) -> Wanted:
    """`want` is a mnemonic or some of its parts, an instruction, a pattern's record, or a pattern's FILE:LINE."""
    program = Program(source, choice)
    choice, node = program.choice, "".join(choice.ids[:1])
    session = Session(program.input, request._replace(keep_going=True), observer.reporter)
    guide = target_of(session.table).guide(session.table)
    if guide.sought(guide.mnemonic(want)):
        return _from_the_code(session, request, observer, want, block, choice)
    if choice.ptx:
        raise IselError(f"--ptx goes with a mnemonic as --want, and {want} is none that isel knows")
    table = session.table.llvm_layout
    rules, selector = wanted_rules(table, want, session.settings), session.own_selector(table)
    blocks = (dag for dag in session.dags if is_chosen_block(block, dag.title, dag.block))
    if not node:
        answers = nearest_answers(selector, blocks, rules, choice.has_node)
        return Wanted(want, [], answers, {}, "node that comes near one of its patterns")
    answers = [why_not(selector, dag, node, rules) for dag in likeliest_blocks(blocks, node, rules)]
    if not answers:
        raise IselError(f"there is no node {node}", Location(session.name))
    if len(answers) > 1:
        observer.reporter.note(f"several blocks have a node {node}; choose one with --function and --block")
    return Wanted(want, [], answers, {})


def _from_the_code(
    session: Session, request: Request, observer: Observer, want: str, block: str, choice: Choice
) -> Wanted:
    target = target_of(session.table)
    guide = target.guide(session.table)
    wanted = guide.mnemonic(want)
    if wanted.plain != wanted.text:
        observer.reporter.note(f"{want} and {wanted.plain} are the same instruction, and LLVM may print either")
    result = Wanted(want, [], [], {}, guide.sought(wanted))
    selections = observer.each_of(map(session.selector().select, session.dags))
    asked: list[str] = []
    is_any_chosen = False
    with ExitStack() as stack:
        trials = stack.enter_context(Trials(session.compilation.llvm)) if session.compilation else None
        for code in output.codes(session, request, selections):
            name, ir = code.function.name, code.function.ir
            names = {each.number: each.name for each in code.function.blocks}
            is_chosen = _chooser(block, choice, names)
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
    if not is_any_chosen and (block or any(choice)):
        hint = Note("source lines need IR that was built with them, as by clang's -gline-tables-only")
        where = " ".join(
            filter(None, (block and f"block {block}", *choice.ids, choice.at, str(choice._replace(ids=(), at=""))))
        )
        raise IselError(f"no instruction comes from {where}", Location(session.name), [hint] * bool(choice.at))
    if len(asked) > MOST_FUNCTIONS:
        rest = f"{len(asked) - MOST_FUNCTIONS:,} more functions, such as {asked[MOST_FUNCTIONS]}"
        observer.reporter.note(f"{want} could also be in {rest}; choose one with --function")
    return result


def _chooser(block: str, choice: Choice, block_names: dict[int, str]) -> Callable[[Statement], bool]:
    def is_chosen(statement: Statement) -> bool:
        instruction = statement.instruction
        nodes = [(instruction.node, ""), *(instruction.origin.covered if instruction.origin else ())]
        return (
            is_chosen_block(block, f"%bb.{statement.block}", block_names[statement.block])
            and choice.covers(nodes, instruction.source)
            and choice.has_mnemonic([statement.mnemonic])
        )

    return is_chosen
