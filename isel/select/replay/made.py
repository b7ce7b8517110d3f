"""Which instructions of LLVM's selected DAG each turn of its log made.

For a pattern, the log says. For hand-written code it is silent, and the result is found through the node's users: they
were selected earlier, and in the selected DAG they have the result where the log shows them to have had the node.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from isel.dag.dump.syntax import parse_leaf
from isel.dag.nodes import Dag, Node, leaf_label
from isel.select.replay.decode import LoggedNode, Visit


class Attribution:
    def __init__(self, visits: Sequence[Visit], selected: Dag, first_new_id: int) -> None:
        self._nodes = {node.id: node for node in selected.nodes if node.id} | selected.leaves
        self._first_new_id = first_new_id
        self._uses: dict[str, list[tuple[LoggedNode, int]]] = defaultdict(list)
        self._results: dict[str, Node] = {}  # by the id of a node that hand-written code took
        self._taken: set[Node] = set()  # the result of some turn, or what the target's clean-up put in its place
        lines = [line for visit in visits for _, made in visit.matches for line in made]
        self._note_uses([*lines, *(visit.node for visit in visits if not visit.matches)])
        # A node that only gives way to its operand, such as an assertion, hands its users on.
        by_hand = []
        for line, matches in visits:
            if line.operands and (line.name.startswith("Assert") or (matches and not matches[-1][1])):
                self._uses[_node_of(line.operands[0])] += self._uses[line.id]
            elif not matches:
                by_hand.append(line)
        for line in lines:
            self._taken.update(filter(None, (self.kept(line), self._stand_in(line))))
        self._find_results(by_hand)

    def kept(self, line: LoggedNode) -> Node | None:
        """The node of the selected DAG that is still what the line says."""
        node = self._nodes.get(_label(line))
        return node if node is not None and node.name == line.name else None

    def helpers_of(self, line: LoggedNode) -> list[Node]:
        """What a complex pattern or a transform made for an instruction: operands that had no turn of their own."""
        operands = (self._nodes.get(_node_of(label)) for label in line.operands)
        return self._claim(filter(None, operands))

    def by_hand(self, line: LoggedNode) -> list[Node]:
        """What hand-written code made of a node, the result first. Empty if it made none, or the log does not show."""
        result = self._results.get(line.id)
        return [] if result is None else [result, *self._claim(operand.node for operand in result.operands)]

    def _note_uses(self, lines: Iterable[LoggedNode]) -> None:
        for line in lines:
            for place, label in enumerate(line.operands):
                self._uses[_node_of(label)].append((line, place))

    def _stand_in(self, line: LoggedNode) -> Node | None:
        """What a user that has stayed as it was now has in this node's place."""
        for user, place in self._uses[_label(line)]:
            if (node := self.kept(user)) is not None and len(node.operands) == len(user.operands):
                return node.operands[place].node
        return None

    def _find_results(self, lines: Sequence[LoggedNode]) -> None:
        for line in lines:
            result = self._nodes.get(line.id) or self._stand_in(line)
            if result is not None and (result.id == line.id or self._is_free(result)):
                self._results[line.id] = result
                self._taken.add(result)
        turns = {_label(line): (turn, line) for turn, line in enumerate(lines)}
        for line in lines:
            if (result := self._results.get(line.id)) is not None and result.is_machine:
                labels = set(map(_node_of, line.operands))
                waiting = sorted(turns[it] for it in labels if it in turns and turns[it][1].id not in self._results)
                self._pair([operand for _, operand in waiting], result)

    def _pair(self, waiting: Sequence[LoggedNode], user: Node) -> None:
        """Where the user is hand-written too, only the ids tell: they rise as nodes are made, operands first."""
        if not waiting:
            return
        group = [user, *self._reach((it.node for it in user.operands), lambda node: _number(node) < _number(user))]
        later = {it.node for node in group for it in node.operands if self._is_free(it.node)}.difference(group)
        if len(later) == len(waiting):
            self._results |= {line.id: node for line, node in zip(waiting, sorted(later, key=_number), strict=True)}
            self._taken |= later

    def _claim(self, starts: Iterable[Node]) -> list[Node]:
        nodes = self._reach(starts, lambda node: True)
        self._taken.update(nodes)
        return nodes

    def _reach(self, starts: Iterable[Node], is_wanted: Callable[[Node], bool]) -> list[Node]:
        found: dict[Node, None] = {}
        pending = list(starts)
        while pending:
            node = pending.pop()
            if node not in found and self._is_free(node) and is_wanted(node):
                found[node] = None
                pending += (operand.node for operand in node.operands)
        return list(found)

    def _is_free(self, node: Node) -> bool:
        """Whether it was made during selection, and is not known to be another turn's."""
        is_made = node.is_machine or node.opcode in ("ISD::CopyToReg", "ISD::CopyFromReg")
        return is_made and node not in self._taken and (not node.id or _number(node) >= self._first_new_id)


def _label(line: LoggedNode) -> str:
    """How its users print it."""
    _, name, types, _, details, flags, *_ = line.head
    return line.id if line.operands else leaf_label(name, types, details, flags)


def _node_of(operand: str) -> str:
    """The label of its node: "t5" for "t5:1"."""
    return operand if parse_leaf(operand) else operand.partition(":")[0]


def _number(node: Node) -> int:
    return int(node.id[1:]) if node.id[1:].isdecimal() else -1
