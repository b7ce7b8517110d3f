"""From the node lines of one dump to a DAG: operands resolved, uses counted, and nodes in LLVM's order."""

from __future__ import annotations

from collections import Counter

from isel.dag.dump.syntax import Line, NodeSyntaxError, parse_leaf, parse_line, parse_split, split_lines
from isel.dag.dump.text import DumpText
from isel.dag.nodes import CONSTANTS, INTRINSICS, UNKNOWN, Dag, Node, Value, is_chain, leaf_label
from isel.support.diagnostics import IselError, Note
from isel.support.valuetypes import CHAIN

_MAX_UNKNOWN_RESULTS = 256
_IDS_WRAP_AT = 1 << 16  # LLVM counts every node that it ever makes in a block, dead ones too
_LARGE_BLOCK = 1000
_WITH_A_CHAIN = ("ISD::Copy", "ISD::LOAD", "ISD::STORE", "ISD::ATOMIC_", "ISD::STRICT_", "ISD::INTRINSIC_")
_WITH_SEVERAL_CHAINS = ("ISD::TokenFactor", "ISD::MERGE_VALUES")
# Different nodes of these kinds may print alike, and are then read as one.
_PRINTED_ALIKE = ("ConstantFP", "MDNODE_SDNODE", "RegisterMask", "MCSymbol", "SRCVALUE", "ConstantPool", "Address")


def link(dump: DumpText) -> Dag:
    """The root is the last line, except in a tree."""
    if dump.is_tree:
        return _link_tree(dump)
    lines = split_lines(dump.text())
    if not lines:
        raise IselError("the dump is cut: no node follows its header", dump.location)
    by_id = {line[0]: line for line in lines}
    if len(by_id) < len(lines):
        raise _repeated_id(dump, [line[0] for line in lines])
    linker = _Linker(dump, is_partial=False)
    root_id = lines[-1][0]
    dag = linker.build(by_id, root_id)
    if dump.declared is not None:
        _check_complete(dump, dag, len(lines) + linker.inline_count, root_id)
    if dump.declared is None:
        _check_chains(dump, dag)
    if dump.visits:
        _follow_log(dump, dag, linker.values)
    return dag


def _repeated_id(dump: DumpText, ids: list[str]) -> IselError:
    id = Counter(ids).most_common(1)[0][0]
    first, second, *_ = dump.places(id)
    numbers = [int(id[1:]) for id in ids if id[0] == "t"]
    if _LARGE_BLOCK < len(numbers) <= (dump.declared or len(numbers)) and max(numbers) < _IDS_WRAP_AT:
        cause = f"LLVM's node ids wrap at {_IDS_WRAP_AT:,}, and the block is so large that two nodes are {id}"
        hint = Note("the dump does not say which of them an operand means; split the block, or unroll it less")
        return IselError(cause, second, [Note("the other one", first), hint])
    return IselError(f"node {id} is defined twice", second, [Note("its first definition", first)])


def _link_tree(dump: DumpText) -> Dag:
    """A "Cannot select" tree: the root is the first line, and nodes may be repeated, cut or missing."""
    lines: dict[str, Line] = {}
    for line in split_lines(dump.text()):
        id = line[0]
        try:
            for label in parse_split(line)[1]:
                parse_leaf(label)
        except NodeSyntaxError as fault:
            if not lines:
                raise dump.error(f"cannot read node {id}: {fault}", id) from None
        else:
            lines.setdefault(id, line)
    if not lines:
        raise IselError("there is no node here: expected a line such as 't7: i32 = add t2, t4'", dump.location)
    return _Linker(dump, is_partial=True).build(lines, next(iter(lines)))


class _Linker:
    def __init__(self, dump: DumpText, is_partial: bool) -> None:
        self.dump = dump
        self.is_partial = is_partial
        self.values: dict[str, Value] = {}  # by label
        self.leaves: dict[str, Node] = {}
        self.sources: list[Node] = []  # the nodes without operands
        self.inline_count = 0
        self.entry: Node | None = None

    def build(self, lines: dict[str, Line], root_id: str) -> Dag:
        # Ids count up as nodes are made, and LLVM's order of selection follows from the order of making.
        ids = sorted(lines)
        ids.sort(key=len)
        pending = self._make_nodes(ids, lines)
        self._connect(pending)
        root = self.values[root_id].node
        value = next((result for result in root.results if result.type == CHAIN), root)
        if self.is_partial:
            value = root
        value.uses += 1
        dag = Dag(self._in_order(pending), value, self.entry, self.dump.title, self.dump.location)
        dag.stage, dag.opt_level, dag.is_partial = self.dump.stage, self.dump.opt_level, self.is_partial
        dag.leaves = self.leaves
        dag.next_id = next((int(id[1:]) + 1 for id in reversed(ids) if id[0] == "t"), 0)
        return dag

    def _make_nodes(self, ids: list[str], lines: dict[str, Line]) -> list[tuple[Node, list[str]]]:
        values = self.values
        pending = []
        id = ""
        try:
            for id in ids:
                head, labels = parse_split(lines[id])
                values[id] = node = Node(id, *head)
                for result in node.other_results:
                    values[result.label] = result
                if labels:
                    pending.append((node, labels))
                else:
                    self._add_source(node)
        except NodeSyntaxError as fault:
            raise self.dump.error(f"cannot read node {id}: {fault}", id) from None
        return pending

    def _add_source(self, node: Node) -> None:
        """A line without operands. It is the same node as any inline leaf with its text."""
        if node.opcode == "ISD::EntryToken":
            self.entry = self.entry or node
            self.sources.insert(0, node)
        elif node.opcode in INTRINSICS:
            self._own_number(node, [])
            self.sources.append(node)
        else:
            node.label = node.inline_text()
            if node.label in self.leaves:
                self.values[node.id] = self.leaves[node.label]
            else:
                self.values[node.label] = self.leaves[node.label] = node
                self.sources.append(node)

    def _connect(self, pending: list[tuple[Node, list[str]]]) -> None:
        known, resolve = self.values.get, self._resolve
        node = None
        try:
            for node, labels in pending:
                operands = []
                for label in labels:
                    operand = known(label) or resolve(label)
                    operand.uses += 1
                    operand.user_log.append(node)
                    operands.append(operand)
                if node.opcode in INTRINSICS:
                    self._own_number(node, operands)
                node.operands = tuple(operands)
                node.rank = -len(operands)
        except NodeSyntaxError as fault:
            assert node is not None
            raise self.dump.error(f"cannot read node {node.id}: {fault}", node.id) from None

    def _resolve(self, label: str) -> Value:
        head = parse_leaf(label)
        if head is None:
            value = self.values[label] = self._result(label)
            return value
        if "_sealed_" in label:
            _, name, types, _, details, flags, *_ = head
            if (label := leaf_label(name, types, details, flags)) in self.values:
                return self.values[label]
        self.values[label] = self.leaves[label] = leaf = Node("", *head)
        leaf.label = label
        self.sources.append(leaf)
        self.inline_count += 1
        return leaf

    def _result(self, label: str) -> Value:
        id, _, number = label.partition(":")
        result = int(number or 0)
        if id not in self.values and self.is_partial:
            self.values[id] = unknown = Node(id, UNKNOWN, UNKNOWN, (UNKNOWN,))
            self.sources.append(unknown)
        if id not in self.values:
            raise NodeSyntaxError(f"its operand {id} is not defined")
        node = self.values[id].node
        if node.opcode == UNKNOWN and len(node.types) <= result < _MAX_UNKNOWN_RESULTS:
            added = [Value(node, index, UNKNOWN) for index in range(len(node.types), result + 1)]
            node.other_results = [*node.other_results, *added]
            node.types = (UNKNOWN,) * (result + 1)
        if result and result >= len(node.types):
            raise NodeSyntaxError(f"it uses result {result} of {id}, whose last is result {len(node.types) - 1}")
        return node.result_value(result)

    def _own_number(self, node: Node, operands: list[Value]) -> None:
        """Give an intrinsic a leaf of its own for its number, which selection translates to the table's."""
        index = node.opcode != "ISD::INTRINSIC_WO_CHAIN"
        if index >= len(operands) or operands[index].node.opcode not in CONSTANTS:
            if self.is_partial:
                return
            raise NodeSyntaxError(f"{node.name} lacks its number, an operand such as TargetConstant:i64<4125>")
        shared = operands[index].node
        shared.uses -= 1
        shared.user_log.pop()
        operands[index] = own = Node("", shared.opcode, shared.name, shared.types, shared.value, shared.details)
        own.label = shared.label
        own.uses = 1
        own.user_log.append(node)
        self.sources.append(own)

    def _in_order(self, pending: list[tuple[Node, list[str]]]) -> list[Node]:
        """Breadth first from the leaves, and the newest user first. Until a node is placed, its rank counts up to 0."""
        order = self.sources
        expected = len(order) + len(pending)
        for rank, node in enumerate(order):
            node.rank = rank
            users = node.user_log
            for result in node.other_results:
                more = result.user_log
                if not users:
                    users = more
                elif more:
                    users = users + more
                    if len(users) > 2 or users[0] is not users[1]:
                        users.sort(key=_age)
            for user in reversed(users):
                user.rank += 1
                if not user.rank:
                    order.append(user)
        if len(order) < expected:
            raise self._cycle_error(next(node for node, _ in pending if node.rank < 0))
        return order

    def _cycle_error(self, node: Node) -> IselError:
        path: dict[Node, None] = {}
        while node not in path:
            path[node] = None
            node = next(operand.node for operand in node.operands if operand.node.rank < 0)
        ids = [member.id for member in path]
        cycle = ids[ids.index(node.id) :]
        shown = cycle if len(cycle) <= 8 else [*cycle[:6], "...", cycle[-1]]
        return self.dump.error(f"the nodes form a cycle: {' uses '.join([*shown, node.id])}", node.id)


def _age(node: Node) -> tuple[int, str]:
    return len(node.id), node.id


def _check_complete(dump: DumpText, dag: Dag, count: int, last_id: str) -> None:
    assert dump.declared is not None
    if count < dump.declared:
        alike = sum(max(leaf.uses - 1, 0) for leaf in dag.leaves.values() if leaf.opcode.endswith(_PRINTED_ALIKE))
        if count + alike < dump.declared:
            hint = Note("if you removed nodes on purpose, remove the line 'SelectionDAG has ...' too")
            raise dump.error(f"the dump is cut: it has {count} of its {dump.declared} nodes", last_id, [hint])
    if dump.ends_mid_line and any(node.operands and not node.total_uses for node in dag.nodes):
        raise dump.error("the dump is cut: the file ends in the middle of this line", last_id)


def _check_chains(dump: DumpText, dag: Dag) -> None:
    """A slip in a list typed by hand. People leave out the `ch` result of a node that takes one, so that is allowed."""
    for node in dag.nodes:
        if node.opcode.startswith("ISD::") and node.opcode not in _WITH_SEVERAL_CHAINS:
            takes_chain = CHAIN in node.types or node.memory_operands or node.opcode.startswith(_WITH_A_CHAIN)
            if chain := next(filter(is_chain, node.operands[bool(takes_chain) :]), None):
                cause = f"{node.name} takes a value there, and {chain.label} is a chain, which is no value"
                raise dump.error(f"cannot read node {node.id}: {cause}", node.id)


def _follow_log(dump: DumpText, dag: Dag, values: dict[str, Value]) -> None:
    """Take LLVM's own order of visits, and the ids that it shows for inline leaves."""
    for id, text in dump.visits:
        if id[0] == "t":
            dag.next_id = max(dag.next_id, int(id[1:]) + 1)
        value = values.get(id)
        if value is None:
            try:
                head, labels = parse_line(text)
            except NodeSyntaxError:
                continue
            _, name, types, _, details, flags, *_ = head
            value = None if labels else dag.leaves.get(leaf_label(name, types, details, flags))
            if value is None or value.node.id:
                continue
            value.node.id = id
            values[id] = value
        dag.logged_order.append(value.node)
