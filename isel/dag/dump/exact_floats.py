"""Gives a DAG's float constants the bits that they have in the log's machine code.

Usually only one constant of the block prints as a leaf's digits. Where several do, the dump shows them as one leaf, so
each use of it is followed to LLVM's selected DAG, from there to its instruction, and given a leaf of its own.
"""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

from isel.dag.dump.instruction_pairs import Use, float_operand, logged_bits
from isel.dag.dump.linker import link
from isel.dag.dump.text import DumpText
from isel.dag.floats import exact_details, float_value, is_rounded, nearest_bits, seven_digits
from isel.dag.machine_code import LoggedBlock, LoggedInstruction
from isel.dag.nodes import Dag, Node, is_chain

_ABSORBED = -1  # in place of bits, for a constant that no instruction has as an operand
_LARGEST_MATCH = 200  # operands, of a node and all that selection folds into it


def make_floats_exact(dag: Dag, selected: DumpText | None, block: LoggedBlock) -> None:
    """`selected` is LLVM's dump after selection, unless `dag` is that."""
    leaves = list(filter(is_rounded, dag.leaves.values()))
    instructions = block.instructions if leaves else []
    alike: dict[tuple[str, str], set[int]] = {}
    for type, bits in filter(None, (float_operand(text) for each in instructions for text in each.operands)):
        alike.setdefault((type, seven_digits(float_value(bits, type))), set()).add(bits)
    nearest = {leaf: nearest_bits(leaf.value, leaf.type) for leaf in leaves}
    candidates = {leaf: alike.get((leaf.type, seven_digits(leaf.value)), set()) for leaf in leaves}
    candidates |= {leaf: {*candidates[leaf], nearest[leaf]} for leaf in leaves if _may_be_absorbed(leaf)}
    is_plain = all(len(bits) == 1 for bits in candidates.values())
    traced = {} if is_plain else _traced(dag, selected, instructions)
    dag.has_exact_floats = True
    for leaf in leaves:
        uses = [(user, at) for user in leaf.users() for at, operand in enumerate(user.operands) if operand is leaf]
        if len(candidates[leaf]) == 1:
            found = dict.fromkeys(uses, min(candidates[leaf]))
        else:
            found = {use: nearest[leaf] if traced[use] == _ABSORBED else traced[use] for use in uses if use in traced}
        dag.has_exact_floats &= len(found) == len(uses)
        others = {use: bits for use, bits in found.items() if bits != nearest[leaf]}
        if len(others) == len(uses) and len(values := set(others.values())) == 1:
            leaf.value = float_value(min(values), leaf.type)
            dag.respell(leaf, exact_details(min(values), leaf.type))
        elif others:
            _split(dag, leaf, others)


def _traced(dag: Dag, selected: DumpText | None, instructions: list[LoggedInstruction]) -> dict[Use, int]:
    if dag.stage == "Selected":
        return logged_bits(dag, instructions)
    if selected is None:
        return {}
    answer = link(selected)
    return _Counterparts(dag, answer).bits(logged_bits(answer, instructions))


def _may_be_absorbed(leaf: Node) -> bool:
    """A pattern may test for a round number, as in `1.0 / x`, and then no instruction has it as an operand."""
    return Decimal(leaf.value) == Decimal(leaf.details[1:-1])


def _split(dag: Dag, old: Node, uses: dict[Use, int]) -> None:
    leaves: dict[int, Node] = {}
    for (user, position), bits in uses.items():
        if bits not in leaves:
            leaves[bits] = new = Node("", old.opcode, old.name, old.types, float_value(bits, old.type))
            new.rank = old.rank
            dag.respell(new, exact_details(bits, old.type))
        user.operands = (*user.operands[:position], leaves[bits], *user.operands[position + 1 :])
        old.uses -= 1
        leaves[bits].uses += 1
        leaves[bits].user_log.append(user)
    place = dag.nodes.index(old)
    dag.nodes[place:place] = leaves.values()


class _Counterparts:
    """Pairs the nodes of a DAG before and after selection.

    A node that the table selects keeps its id. The others are replaced or folded, and are found by their place among
    the operands of a pair that is known.
    """

    def __init__(self, before: Dag, after: Dag) -> None:
        ours = {node.id: node for node in before.nodes if node.operands}
        self._pairs = {ours[node.id]: node for node in after.nodes if node.operands and node.id in ours}
        self._kept = {*self._pairs, *self._pairs.values()}
        self._pairs.setdefault(before.root.node, after.root.node)

    def bits(self, logged: dict[Use, int]) -> dict[Use, int]:
        """For each use of a float before selection, given those after it."""
        found: dict[Use, int] = {}
        pending = list(self._pairs.items())
        while pending:
            before, after = pending.pop()
            (our_uses, our_effects), (their_uses, their_effects) = self._reach(before), self._reach(after)
            for key, uses in our_uses.items():
                counterparts = their_uses.get(key, [])
                if len(uses) == len(counterparts):
                    found |= {
                        use: logged[other] for use, other in zip(uses, counterparts, strict=True) if other in logged
                    }
                elif not counterparts and all(_may_be_absorbed(user.operands[at].node) for user, at in uses):
                    found |= dict.fromkeys(uses, _ABSORBED)
            if len(our_effects) == len(their_effects):
                new = [pair for pair in zip(our_effects, their_effects, strict=True) if pair[0] not in self._pairs]
                self._pairs.update(new)
                pending += new
        return found

    def _reach(self, root: Node) -> tuple[dict[tuple[str, str], list[Use]], list[Node]]:
        """The floats that a node and those folded into it use, by their text, and the replaced nodes with a chain."""
        uses: dict[tuple[str, str], list[Use]] = {}
        effects = [each.node for each in root.operands if is_chain(each) and self._is_replaced(each.node)]
        for count, (user, position) in enumerate(self._operands_within(root)):
            node = user.operands[position].node
            if count > _LARGEST_MATCH + len(root.operands):
                return {}, []
            if is_rounded(node):
                uses.setdefault((node.type, node.details), []).append((user, position))
            elif self._is_replaced(node) and node.chain is not None:
                effects.append(node)
        return uses, effects

    def _operands_within(self, root: Node) -> Iterator[Use]:
        pending = [(root, position) for position in reversed(range(len(root.operands)))]
        while pending:
            user, position = pending.pop()
            operand = user.operands[position]
            if not is_chain(operand):
                yield user, position
                if self._is_replaced(operand.node) and operand.node.chain is None:
                    pending += [(operand.node, at) for at in reversed(range(len(operand.node.operands)))]

    def _is_replaced(self, node: Node) -> bool:
        return bool(node.operands) and node not in self._kept
