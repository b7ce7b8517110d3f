"""Why one table does not select one node under given settings, and the smallest changes that make it.

A change is offered only after the node has been tried again with it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from isel.cxx.values import Unknown
from isel.dag.nodes import UNKNOWN
from isel.select import events
from isel.select.settings import Settings
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, shape
from isel.table.pattern_text import describe
from isel.table.rules import Rule, intrinsic_operand
from isel.table.shapes import shape_of
from isel.table.steps import Op
from isel.tools.explain import gaps
from isel.tools.explain.explanation import FAILS, GATED, HAND_WRITTEN, NO_PATTERN, SELECTS, UNDECIDED, listed
from isel.tools.explain.probe import Probe, is_gated
from isel.tools.explain.rows import by_distance, lined_up
from isel.tools.fit.compare import Comparer, Comparison

_FAST_MATH_FLAGS = ("afn", "contract", "arcp", "nnan", "nsz", "ninf", "reassoc")
_MOST_FORMS = 6


class Change(NamedTuple):
    settings: Settings
    flag: str = ""  # a fast-math flag that the operation must carry


class Verdict(NamedTuple):
    kind: str
    reason: str
    changes: tuple[Change, ...] = ()  # the first is the one to offer; the others are for when real LLVM rejects it
    works: Callable[[Settings], bool] | None = None  # what the changes satisfy
    comparer: Comparer | None = None
    nearest: Sequence[Comparison] = ()
    remarks: tuple[str, ...] = ()


def judge(probe: Probe, settings: Settings, names_other_forms: bool = True) -> Verdict:
    """Finding the forms of the node that would be selected takes many trials, and bears only on the words."""
    if probe.node is not None and (reason := probe.advisor.missing_libcall(probe.node, probe.surroundings)):
        return Verdict(NO_PATTERN, reason)
    if probe.illegal_types:
        patterns = {shape_of(probe.table, rule).type for rule in probe.rules} - {""}
        fitting = listed(sorted(patterns))
        reason = f"No register of this table holds {listed(probe.illegal_types)}, so no pattern can match it."
        return Verdict(NO_PATTERN, f"{reason} There are patterns for {fitting}." if fitting else reason)
    comparer, is_taken, failure = probe.trial(settings, uses_log=True)
    if failure is not None and failure.kind == events.REFUSED:
        return _refused(probe, settings, failure.reason)
    if probe.tree is None and probe.has_hooks and not probe.rules:
        reason = "LLVM selects it by hand, and declined this call. The message has no operands to say why."
        return Verdict(HAND_WRITTEN, reason)
    if failure is not None and probe.tree is not None:
        if failure.kind == events.UNSUPPORTED:
            return Verdict(
                HAND_WRITTEN, f"LLVM selects it by hand, on a condition that is not known: {failure.reason}."
            )
        return Verdict(UNDECIDED, f"LLVM selects it by hand, and {failure.reason}. {_how_to_supply(failure.unknowns)}")
    if is_taken and probe.tree is not None:
        return Verdict(SELECTS, f"Hand-written code selects it for {probe.advisor.describe(settings)}.")
    rules = probe.rules if probe.tree else sorted(probe.rules, key=lambda rule: len(rule.checks))  # the plainest first
    comparisons = by_distance(map(comparer.compare, rules))
    if probe.tree is None:
        verdict = _by_name(probe, settings, comparer, comparisons)
    else:
        verdict = _by_tree(probe, settings, comparer, comparisons, names_other_forms)
    if probe.tree is None and comparisons:
        verdict = _with_constants(probe, _with_operand_values(probe, settings, comparer, comparisons, verdict))
    return verdict._replace(comparer=comparer, nearest=verdict.nearest or comparisons)


def _remembered(works: Callable[[Settings], bool]) -> Callable[[Settings], bool]:
    answers: dict[object, bool] = {}

    def remembered(settings: Settings) -> bool:
        key = settings.cpu, settings.features, *settings.options.items(), *settings.answers.items()
        if key not in answers:
            answers[key] = works(settings)
        return answers[key]

    return remembered


def _changes(
    probe: Probe, settings: Settings, rules: Sequence[Rule], works: Callable[[Settings], bool]
) -> Iterator[Change]:
    return map(Change, probe.advisor.fixes(settings, probe.conditions(rules), works))


def _refused(probe: Probe, settings: Settings, condition: str) -> Verdict:
    works = _remembered(lambda changed: probe.works(changed, probe.rules))
    changes = tuple(islice(_changes(probe, settings, probe.rules, works), 1))
    reason = f"LLVM handles it outside its table, and refuses it: {condition.rstrip('.')}."
    spaces = [] if changes else gaps.working_address_spaces(probe, settings)
    remarks = (f"It would be selected in address space {listed([*map(str, spaces)])}.",) if spaces else ()
    return Verdict(HAND_WRITTEN, reason, changes, works if changes else None, remarks=remarks)


def _by_tree(
    probe: Probe, settings: Settings, comparer: Comparer, comparisons: Sequence[Comparison], names_other_forms: bool
) -> Verdict:
    if fitting := [each for each in comparisons if not each.objections]:
        return Verdict(SELECTS, _fits(probe, settings, fitting[0]), nearest=fitting[:1])
    gated = [each for each in comparisons if is_gated(each)]
    doubtful = [each for each in comparisons if not each.failures]
    if doubtful:  # a pattern that may fit outweighs one that is gated and in doubt too
        gated = [each for each in gated if len(each.doubts) < len(doubtful[0].doubts)]
    if gated and (verdict := _unlocked(probe, settings, comparer, gated)):
        return verdict
    if doubtful:
        doubts = doubtful[0].doubts
        reason = f"{_name(probe, doubtful[0])} may fit, but {listed([doubt.reason for doubt in doubts], 'and', 3)}."
        return Verdict(UNDECIDED, f"{reason} {_how_to_supply(doubts)}")
    if closed := [each for each in gated if each.fails_only(Op.CHECK_PATTERN_PREDICATE)]:
        return Verdict(GATED, _gate(probe, comparer, closed[0]) + " No CPU or feature was found that changes this.")
    if probe.has_hooks and not comparisons:
        return Verdict(HAND_WRITTEN, "LLVM selects it only by hand, and that code passes this form of it by.")
    if not comparisons:
        return Verdict(NO_PATTERN, f"The table has no pattern for {probe.operation}, of any type.")
    forms = gaps.forms_that_fit(probe, settings, comparisons) if names_other_forms else []
    return Verdict(
        NO_PATTERN, "No pattern fits this node." + (f" There are patterns {'; '.join(forms)}." if forms else "")
    )


def _unlocked(probe: Probe, settings: Settings, comparer: Comparer, gated: Sequence[Comparison]) -> Verdict | None:
    """The verdict `gated`, if some change lets one of these patterns fit."""
    assert probe.tree is not None and probe.node is not None
    rules = [each.rule for each in gated]
    works = _remembered(lambda changed: probe.works(changed, rules))
    values = probe.node, *probe.node.operands[CHAIN in probe.node.types :]
    may_have_floats = any(shape(value.type).is_float or value.type == UNKNOWN for value in values)
    flagged = {flag: probe.tree.with_flag(flag) for flag in _FAST_MATH_FLAGS if may_have_floats}
    flags = (Change(settings, flag) for flag, tree in flagged.items() if probe.works(settings, rules, tree))
    may_change = any(all(map(comparer.depends_on_settings, each.failures)) for each in gated)
    changes = tuple(islice(chain(flags, _changes(probe, settings, rules, works) if may_change else ()), 1))
    if not changes:
        return None
    tree = flagged.get(changes[0].flag)
    opened = next((each for each in gated if probe.works(changes[0].settings, [each.rule], tree)), gated[0])
    nearest = [opened, *(each for each in gated if each is not opened)]
    remarks = tuple(f"Whether it then fits is not certain: {doubt.reason}." for doubt in opened.doubts[:1])
    return Verdict(GATED, _gate(probe, comparer, opened), changes, None if tree else works, None, nearest, remarks)


def _by_name(probe: Probe, settings: Settings, comparer: Comparer, comparisons: Sequence[Comparison]) -> Verdict:
    """An intrinsic, whose operands are not known. Each form of it that is not available may be the one that failed."""
    if not comparisons:
        return Verdict(NO_PATTERN, f"The table declares {probe.operation}, but has no pattern for it.")
    forms: dict[frozenset[object], list[Comparison]] = {}
    for comparison in comparisons:
        forms.setdefault(_form(probe, comparison.rule), []).append(comparison)
    open_forms = [form for form, members in forms.items() if not all(each.failures for each in members)]
    gates: dict[frozenset[int], list[Comparison]] = {}  # forms with the same conditions stand or fall together
    for form, members in forms.items():
        if not any(other <= form for other in open_forms):
            gates.setdefault(frozenset(number for each in members for number in each.rule.conditions), members)
    if gates and (verdict := _unlocked_forms(probe, settings, comparer, list(gates.values())[:_MOST_FORMS])):
        return verdict
    best = comparisons[0]
    if best.failures:
        return Verdict(GATED, _gate(probe, comparer, best) + " No CPU or feature was found that changes this.")
    if best.doubts:
        return Verdict(
            UNDECIDED, f"{_name(probe, best)} may fit, but {best.doubts[0].reason}. {_how_to_supply(best.doubts)}"
        )
    remark = "The message has no operands, so it may also be that their types or forms are not those of any pattern."
    is_picky = any(check.path and check.op is not Op.CHECK_INTEGER for check in best.rule.checks) or len(forms) > 1
    return Verdict(SELECTS, _fits(probe, settings, best), remarks=(remark,) * is_picky)


def _with_constants(probe: Probe, verdict: Verdict) -> Verdict:
    """An operand that every pattern takes as a constant need not be one in IR, unless it is an `immarg`."""
    constants = [
        {check.path[0] for check in rule.checks if len(check.path) == 1 and check.wanted == "ISD::Constant"}
        for rule in probe.rules
    ]
    if not (operands := set.intersection(*constants)):
        return verdict
    need = f"Every pattern needs a constant as {_arguments(probe, operands)}"
    if verdict.kind == SELECTS:
        return Verdict(NO_PATTERN, f"{need}, and with one it selects. So this call most likely passes a variable.")
    return verdict._replace(remarks=(*verdict.remarks, f"{need}: a variable there fails in the same way."))


def _with_operand_values(
    probe: Probe, settings: Settings, comparer: Comparer, comparisons: Sequence[Comparison], verdict: Verdict
) -> Verdict:
    """Some values of a constant operand may have a pattern only on a later CPU than the others."""
    if verdict.kind != SELECTS and not verdict.changes:
        return verdict

    def values_of(rule: Rule) -> frozenset[tuple[int, object]]:
        checks = (check for check in rule.checks if len(check.path) == 1 and check.op is Op.CHECK_PREDICATE)
        return frozenset((check.path[0], check.wanted) for check in checks)

    fixed = verdict.changes[0].settings if verdict.changes else settings
    plain = [each for each in comparisons if all(len(check.path) < 2 for check in each.rule.checks)]
    if len({values_of(each.rule) for each in plain}) < 2:
        return verdict
    allowed = {values_of(each.rule) for each in plain if probe.works(fixed, [each.rule])}
    closed = [each for each in plain if values_of(each.rule) not in allowed]
    rules = [each.rule for each in closed]
    works = _remembered(lambda changed: probe.works(changed, rules))
    if not allowed or not closed or (change := next(_changes(probe, fixed, rules, works), None)) is None:
        return verdict
    differing = _arguments(probe, {operand for operand, _ in values_of(rules[0]) ^ next(iter(allowed))})
    need = f"Some values of {differing} need {probe.advisor.describe(change.settings)}"
    if verdict.kind != SELECTS:
        return verdict._replace(remarks=(*verdict.remarks, f"{need}, and the message does not give the operands."))
    reason = f"{need}. With the others it selects, so this call most likely has one of those."
    return Verdict(GATED, reason, (change,), works, None, closed[:1])


def _arguments(probe: Probe, operands: set[int]) -> str:
    """Those operands of the node, as the arguments of the call, which count from 1."""
    opcode = next(str(check.wanted) for check in probe.rules[0].checks if check.op is Op.CHECK_OPCODE)
    first = intrinsic_operand(opcode) or 0
    numbers = [str(operand - first) for operand in sorted(operands)]
    return f"argument{'s' * (len(numbers) > 1)} {listed(numbers, 'and')}"


def _form(probe: Probe, rule: Rule) -> frozenset[object]:
    """What a rule asks of the call itself. Folding a load or a constant into it makes no other form."""
    root = shape_of(probe.table, rule)
    types = [(path, root.at(path).type) for path in ((), *((number,) for number in root.operands))]
    own = ((Op.CHECK_INTEGER, 1), (Op.CHECK_PREDICATE, 0))
    values = [check[:3] for check in rule.checks if (check.op, len(check.path)) in own]
    return frozenset([*(pair for pair in types if pair[1]), *values])


def _unlocked_forms(
    probe: Probe, settings: Settings, comparer: Comparer, gates: Sequence[Sequence[Comparison]]
) -> Verdict | None:
    """The fix opens every form that this CPU can have, or if it can have no more, every form."""

    def test_for(members: Sequence[Comparison]) -> Callable[[Settings], bool]:
        return _remembered(lambda changed: probe.works(changed, [each.rule for each in members]))

    tests = [test_for(members) for members in gates]
    firsts = [
        next(_changes(probe, settings, [each.rule for each in members], test), None)
        for members, test in zip(gates, tests, strict=True)
    ]
    fixes = {index: change for index, change in enumerate(firsts) if change is not None}
    if not fixes:
        return None
    aimed = [index for index, change in fixes.items() if change.settings.cpu == settings.cpu] or list(fixes)

    def works(changed: Settings) -> bool:
        return all(tests[index](changed) for index in aimed)

    rules = [each.rule for index in aimed for each in gates[index]]
    overall = next(_changes(probe, settings, rules, works), fixes[aimed[0]])
    opened = {
        index: next(each for each in gates[index] if probe.works(change.settings, [each.rule]))
        for index, change in fixes.items()
    }
    needs = {probe.advisor.describe(change.settings): _name(probe, opened[index]) for index, change in fixes.items()}
    remarks: tuple[str, ...] = ()
    if len(needs) > 1:
        each_form = listed([f"{name} needs {subtarget}" for subtarget, name in needs.items()], "and")
        remarks = (f"The message does not say which form of the intrinsic was called: {each_form}.",)
    nearest = [opened[index] for index in dict.fromkeys((*aimed, *fixes))]
    changes = (overall, *(change for change in fixes.values() if change != overall))
    return Verdict(GATED, _gate(probe, comparer, nearest[0]), changes, works, None, nearest, remarks)


def _name(probe: Probe, comparison: Comparison) -> str:
    pattern = describe(probe.table, comparison.rule.pattern)
    is_named = pattern.instruction and not pattern.instruction.startswith("anonymous_")
    return pattern.instruction if is_named else f"The pattern at {pattern.place}" if pattern.line else "A pattern"


def _fits(probe: Probe, settings: Settings, comparison: Comparison) -> str:
    return f"{_name(probe, comparison)} matches it for {probe.advisor.describe(settings)}."


def _gate(probe: Probe, comparer: Comparer, comparison: Comparison) -> str:
    rows = [row for row in lined_up(comparer, comparison).rows if row.mark == FAILS]
    wanted = listed([row.wanted for row in rows], "and")
    if all(row.found == f"{row.wanted.removesuffix('()')} is false" for row in rows):
        return (
            f"{_name(probe, comparison)} fits, but requires {wanted}, which {'is' if len(rows) == 1 else 'are'} false."
        )
    found = listed([fact for row in rows for fact in row.found.split(", ")], "and")
    return probe.advisor.in_words(f"{_name(probe, comparison)} fits, but requires {wanted}; here {found}.")


def _how_to_supply(doubts: Sequence[Unknown]) -> str:
    if any("not shown" in doubt.reason or "paste" in doubt.reason for doubt in doubts) or not doubts:
        return "Paste the whole error, or give the IR or LLVM's -debug-only=isel log."
    answers = " ".join(f"--set {doubt.query}=VALUE" for doubt in doubts if doubt.query)
    return (
        f"Give {answers + ', ' if answers else ''}a --hooks module, or LLVM's -debug-only=isel log, which settles it."
    )
