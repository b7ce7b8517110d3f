"""What a library's table lacks, taken from the bundled table of the same target where the two are shown to agree."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from isel.dag.dump.evidence import dag_of
from isel.dag.nodes import Node, Value, is_chain
from isel.select.selector import Selection, Selector
from isel.support.diagnostics import Reporter
from isel.table.model import Table
from isel.table.pattern_text import conjuncts
from isel.table.rules import Check, Rule, intrinsic_operand, rules
from isel.table.steps import CODE_CHECKS, Op

_ANONYMOUS = "anonymous_"  # such instructions are numbered anew by each build


def with_borrowed_names(table: Table, bundled: Table) -> Table:
    """Two rules are the same if they ask the same of the same nodes and build the same, whatever their C++ says.

    A piece of C++ gets a name if all the rules that use it, and have a twin, agree on one.
    """
    twins = _by_outline(bundled)
    names: dict[tuple[Op, int], set[str]] = defaultdict(set)
    for outline, rule in _by_outline(table).items():
        if rule is not None and (twin := twins.get(outline)) is not None and _are_named_alike(rule, twin):
            for check, partner in zip(_code_checks(rule), _code_checks(twin), strict=True):
                names[check.op, int(check.wanted)].add(_name_of(bundled, partner))

    def borrowed(op: Op, number: int) -> str:
        name, *others = names.get((op, number), [""])
        return "" if others or name.startswith(_ANONYMOUS) else name

    conditions = [
        f"{text} /* in LLVM {bundled.llvm}: {name} */" if (name := borrowed(Op.CHECK_PATTERN_PREDICATE, n)) else text
        for n, text in enumerate(table.conditions)
    ]
    predicates = [
        it._replace(name=borrowed(Op.CHECK_PREDICATE, n) or it.name) for n, it in enumerate(table.node_predicates)
    ]
    patterns = [
        it._replace(function=borrowed(Op.CHECK_COMPLEX_PAT, n) or it.function)
        for n, it in enumerate(table.complex_patterns)
    ]
    return table.replaced({"conditions": conditions, "node_predicates": predicates, "complex_patterns": patterns})


def _name_of(table: Table, check: Check) -> str:
    number = int(check.wanted)
    if check.op is Op.CHECK_PATTERN_PREDICATE:
        return ", ".join(sorted(conjuncts(table.conditions[number]))).replace("Subtarget->", "")
    if check.op is Op.CHECK_COMPLEX_PAT:
        return table.complex_patterns[number].function
    return table.node_predicates[number].name if check.op is Op.CHECK_PREDICATE else ""


def _by_outline(table: Table) -> dict[Hashable, Rule | None]:
    """With and without the names of its instructions. None where several rules have the same."""
    found: dict[Hashable, Rule | None] = {}
    for rule in rules(table):
        checks = frozenset(_outline_of(table, rule, check) for check in rule.checks if check.op not in CODE_CHECKS)
        code = tuple((check.op, check.path) for check in _code_checks(rule))
        built = tuple((it.op, it.value * (it.op is Op.EMIT_INTEGER)) for it in rule.actions)
        outlines: list[Hashable] = [(checks, code, built), (checks, code, built, *rule.instructions)]
        for outline in outlines:
            found[outline] = None if outline in found else rule
    return found


def _outline_of(table: Table, rule: Rule, check: Check) -> Hashable:
    if check.op is Op.CHECK_INTEGER and check.path == (intrinsic_operand(rule.opcode),):
        return table.intrinsic_names.get(int(check.wanted))
    return check.op, check.path, check.wanted


def _code_checks(rule: Rule) -> list[Check]:
    return sorted((it for it in rule.checks if it.op in CODE_CHECKS), key=lambda it: (it.op.name, it.path))


def _are_named_alike(rule: Rule, twin: Rule) -> bool:
    return all(_ANONYMOUS in it or it == other for it, other in zip(rule.instructions, twin.instructions, strict=True))


class Speller:
    """Says which instructions of a replayed DAG may be printed as the bundled table spells them.

    The bundled table selects the same block. Where it makes the same instruction of the same node, with the same
    operands, its assembly is right for that node, whatever has changed in LLVM since. Then `Node.opcode` is its symbol;
    any other instruction gets one that it does not describe.
    """

    def __init__(self, bundled: Selector, reporter: Reporter) -> None:
        self._reporter = reporter
        self._stand_ins = _stand_ins(bundled.context.table, bundled.context.settings.features)
        self._bundled = bundled
        self._same: dict[Hashable, str] = {}
        self._symbols = {symbol.rpartition("::")[2]: symbol for symbol in bundled.context.table.instruction_index}

    def respelled(self, selection: Selection) -> Selection:
        dag = selection.dag
        ours: dict[str, list[Node]] = defaultdict(list)
        for node in self._bundled.select(dag_of(dag.dump)).dag.live_nodes() if dag.dump else ():
            if node.is_machine and node.origin and node.origin.covered:
                ours[node.origin.covered[0][0]].append(node)
        theirs = [node for node in dag.live_nodes() if node.is_machine and not node.opcode.startswith("TargetOpcode::")]
        for node in theirs:
            if twin := _twin_of(node, ours, self._stand_ins):
                self._same[_form(node)] = twin.opcode
            elif (_is_slot(node) or _only_moves_bits(node)) and (symbol := self._symbols.get(node.name)):
                self._same[_form(node)] = symbol
        for node in theirs:
            node.opcode = self._same.get(_form(node), f"{node.opcode}?")
            if _form(node) not in self._same:
                self._reporter.warn(
                    f"this output will not assemble: isel cannot show how this LLVM spells {node.name}, and prints "
                    "such instructions as machine IR. --engine llvmlite gives a whole module, from LLVM 22",
                    once="not spelled",
                )
        return selection


def _form(node: Node) -> Hashable:
    """An instruction with its immediates, some of which say how it is spelled."""
    return node.name, tuple(it.node.value if it.node.opcode == "ISD::TargetConstant" else None for it in node.operands)


def _is_slot(node: Node) -> bool:
    """A stack slot, or the instruction that only takes its address. Versions differ in the casts around those."""
    leaves = [operand.node for operand in node.operands] or [node]
    return leaves[0].opcode == "ISD::TargetFrameIndex" and all(leaf.value == 0 for leaf in leaves[1:])


def _only_moves_bits(node: Node) -> bool:
    """It splits one register in several. Which of the nodes that it replaces it stands for is a matter of chance."""
    return len(node.operands) == 1 and len(node.types) > 1 and node.chain is None


def _twin_of(node: Node, ours: Mapping[str, list[Node]], stand_ins: set[tuple[str, str]]) -> Node | None:
    operands = _without_unset_flags(node)
    for twin in (twin for root in _roots(node) for twin in ours.get(root, ())):
        is_named_alike = twin.name == node.name or (node.name.startswith(_ANONYMOUS) and _roots(twin) == _roots(node))
        is_shaped_alike = twin.types == node.types and len(twin.operands) == len(operands)
        pairs = zip(twin.operands, operands, strict=False)
        if (
            is_named_alike
            and is_shaped_alike
            and all(_is_same(a, b) or (a.label, b.label) in stand_ins for a, b in pairs)
        ):
            return twin
    return None


def _stand_ins(bundled: Table, features: str) -> set[tuple[str, str]]:
    """Some instructions hold the version of the instruction set. For one that it lacks, the table has its newest."""
    flags, pairs = [feature.flag for feature in bundled.features], set()
    for stem, asked in re.findall(r"\+([a-z]+)(\d+)\b", features):
        known = [int(flag[len(stem) :]) for flag in flags if re.fullmatch(rf"{stem}\d+", flag)]
        if known and int(asked) > max(known):
            pairs.add((f"TargetConstant:i32<{max(known)}>", f"TargetConstant:i32<{asked}>"))
    return pairs


def _without_unset_flags(node: Node) -> Sequence[Value]:
    """A later LLVM gives a conditional branch a flag that inverts it. While that is 0, it is spelled as before."""
    if not any(operand.node.opcode == "ISD::BasicBlock" for operand in node.operands):
        return node.operands
    return [operand for operand in node.operands if operand.label != "TargetConstant:i1<0>"]


def _roots(node: Node) -> set[str]:
    """The nodes of the input that it stands for."""
    return {id for id, _ in node.origin.covered} if node.origin else {node.id}


def _is_same(ours: Value, theirs: Value) -> bool:
    if is_chain(ours):  # it only orders instructions
        return is_chain(theirs)
    if _is_slot(theirs.node):
        return ours.node.opcode != "ISD::TargetConstant"
    if not ours.node.operands and not ours.node.is_machine:
        return ours.label == theirs.label
    return ours.type == theirs.type and (
        not _roots(theirs.node) or not _roots(ours.node).isdisjoint(_roots(theirs.node))
    )
