"""Changing a DAG as LLVM does: equal nodes merge, and a node that loses its last use dies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from isel.dag.memory import MemoryOperand
from isel.dag.nodes import UNKNOWN, Dag, Node, Symbol, Value, leaf_label
from isel.dag.opcodes import TARGET_FORMS, name_for
from isel.support.valuetypes import CHAIN, GLUE, shape, sign_extend

# A node with more operands is indexed, so that replacing them one by one stays linear, and is not merged with an equal.
_WIDE = 1024
_NEVER_MERGED = frozenset({"ISD::EH_LABEL", "ISD::ANNOTATION_LABEL", "ISD::HANDLENODE"})


class EditError(Exception):
    """The change would leave a value that is in use with no definition."""


class Editor:
    """Makes and replaces the nodes of one DAG at a time."""

    def __init__(self, dag: Dag) -> None:
        self._constant_texts: dict[tuple[int, str], tuple[int, str, str, tuple[str]]] = {}
        self._instruction_names: dict[str, str] = {}
        self.root = Node("", UNKNOWN, UNKNOWN, (UNKNOWN,))  # the node being selected
        self.edits = 0  # counts the changes of operands that can upset the ranks
        self.before_change: Callable[[Node], None] | None = None  # for `isel.dag.transaction`
        self.edit(dag)

    def edit(self, dag: Dag) -> None:
        """Turn to another DAG."""
        self.dag = dag
        self.created: list[Node] = []  # the machine nodes made since the list was last cleared
        self._constants: dict[tuple[int, str], Node] = {}
        self._constant_lists: dict[tuple[int, ...], tuple[Node, ...]] = {}
        # Entries are never removed: each is checked when it is found.
        self._machine_nodes: dict[tuple[str, tuple[str, ...], tuple[Value, ...]], Node] = {}
        self._wide_indexes: dict[Node, dict[Value, list[int]]] = {}
        if len(self._constant_texts) > 1 << 11:
            self._constant_texts.clear()

    def constant(self, value: int, type: str = "i32") -> Node:
        """A TargetConstant: an immediate operand. The value is cut to the type's width."""
        key = value, type
        node = self._constants.get(key)
        if node is None:
            texts = self._constant_texts.get(key)
            if texts is None:
                value = sign_extend(value, shape(type).bits or 64)
                texts = self._constant_texts[key] = value, f"<{value}>", f"TargetConstant:{type}<{value}>", (type,)
            value, details, label, types = texts
            dag = self.dag
            node = dag.leaves.get(label)
            if node is None:
                node = dag.leaves[label] = Node("", "ISD::TargetConstant", "TargetConstant", types, value, details)
                node.label = label
                dag.nodes.append(node)
            self._constants[key] = node
        return node

    def constants(self, values: tuple[int, ...]) -> tuple[Node, ...]:
        """Several immediates of type i32."""
        nodes = self._constant_lists.get(values)
        if nodes is None:
            nodes = self._constant_lists[values] = tuple(map(self.constant, values))
        return nodes

    def register(self, name: str, type: str) -> Node:
        """A Register leaf. `name` is "%5", "$eax" or a symbol ("X86::EAX"); empty is no register."""
        if not name.startswith(("%", "$")):
            name = "$" + (name.rpartition("::")[2].lower() if name not in ("", "0") else "noreg")
        return self.leaf("ISD::Register", type, name, f" {name}")

    def external_symbol(self, name: str, type: str) -> Node:
        """A TargetExternalSymbol."""
        return self.leaf("ISD::TargetExternalSymbol", type, Symbol(name), f"'{name}'")

    def leaf(self, opcode: str, type: str, value: Any = None, details: str = "") -> Node:
        """Any node without operands. `value` and `details` are as `Node` describes them."""
        name = value[5:].lower() if opcode == "ISD::CONDCODE" else name_for(opcode)
        return self._leaf(leaf_label(name, (type,), details), opcode, name, (type,), value, details)

    def to_target(self, value: Value) -> Value:
        """The Target form of a constant, frame index or symbol, which selection leaves alone. Others are unchanged."""
        node = value.node
        opcode = TARGET_FORMS.get(node.opcode)
        if opcode is None:
            return value
        if opcode == "ISD::TargetConstant":
            return self.constant(node.value, node.type)
        name = opcode[5:]
        return self._leaf(name + node.label[len(node.name) :], opcode, name, node.types, node.value, node.details)

    def _leaf(self, label: str, opcode: str, name: str, types: tuple[str, ...], value: Any, details: str) -> Node:
        """A leaf that was selected, or that selection passed as unused, is gone for LLVM, which makes a new one."""
        leaf = self.dag.leaves.get(label)
        if leaf is None or leaf.is_machine or not (leaf.uses or leaf.rank < 0 or name.startswith("Target")):
            leaf = self.dag.leaves[label] = Node("", opcode, name, types, value, details)
            leaf.label = label
            self.dag.nodes.append(leaf)
        return leaf

    @property
    def entry(self) -> Node:
        """The EntryToken."""
        if self.dag.entry is None:
            self.dag.entry = Node(self.new_id(), "ISD::EntryToken", "EntryToken", (CHAIN,))
            self.dag.nodes.append(self.dag.entry)
        return self.dag.entry

    def new_id(self) -> str:
        self.dag.next_id += 1
        return f"t{self.dag.next_id - 1}"

    def node(
        self,
        opcode: str,
        types: Sequence[str],
        operands: Sequence[Value],
        value: Any = None,
        details: str = "",
        memory: Sequence[MemoryOperand] = (),
    ) -> Node:
        """An operation that is not an instruction, such as a TokenFactor."""
        node = Node(self.new_id(), opcode, name_for(opcode), tuple(types), value, details, (), tuple(memory))
        node.operands = tuple(operands)
        twin = self._twin(node)
        if twin is not None:
            return twin
        self._attach(node, tuple(operands))
        self.dag.nodes.append(node)
        return node

    def copy_to_register(self, chain: Value, register: str, value: Value, glue: Value | None = None) -> Node:
        """A CopyToReg, whose results are a chain and glue."""
        operands = [chain, self.register(register, value.type), value]
        return self.node("ISD::CopyToReg", (CHAIN, GLUE), [*operands, glue] if glue else operands)

    def machine_node(
        self, instruction: str, types: Sequence[str], operands: Sequence[Value], memory: Sequence[MemoryOperand] = ()
    ) -> Node:
        """An instruction ("NVPTX::ADDi32rr"), or the equal one that exists. A chain and glue come after the values."""
        key = instruction, tuple(types), tuple(operands)
        node = self._machine_nodes.get(key)
        if node is None or node.is_dead or node.operands != key[2] or node.opcode != instruction:
            node = Node(self.new_id(), instruction, self._name_of(instruction), key[1], is_machine=True)
            node.source = self.root.source
            self._attach(node, key[2])
            self.dag.nodes.append(node)
            self.created.append(node)
            if GLUE not in key[1]:
                self._machine_nodes[key] = node
        if memory:
            self.set_memory(node, memory)
        return node

    def morph(
        self,
        node: Node,
        instruction: str,
        types: Sequence[str],
        operands: Sequence[Value],
        memory: Sequence[MemoryOperand] = (),
    ) -> Node:
        """Turn `node` into an instruction and return it, or merge it into an equal one and return that.

        Users of its chain and glue follow those results to their new numbers. Operands that it alone used die.
        """
        types = tuple(types)
        operands = tuple(operands)
        places = None if types == node.types else _result_places(node, types)
        if GLUE not in types:
            key = instruction, types, operands
            twin = self._machine_nodes.setdefault(key, node)
            if twin is not node:
                if not twin.is_dead and twin.operands == operands and twin.opcode == instruction:
                    return self._merge_into(node, twin, places, memory)
                self._machine_nodes[key] = node
        if self.before_change:
            self.before_change(node)
        old_operands = node.operands
        node.opcode = instruction
        node.name = self._instruction_names.get(instruction) or self._name_of(instruction)
        node.is_machine = True
        node.value = None
        if memory is node.memory_operands and len(memory) == 1:
            node.details = f"<Mem:({memory[0].text})>"
        elif memory:
            self.set_memory(node, memory)
        else:
            node.memory_operands = ()
            node.details = ""
        if not node.id:
            node.id = self.new_id()
        if self._wide_indexes:
            self._wide_indexes.pop(node, None)
        node.operands = operands
        for operand in operands:
            operand.uses += 1
            operand.user_log.append(node)
        if places is not None:
            self._retype(node, types, places)
        node.label = node.id if operands else node.inline_text()
        for operand in old_operands:
            operand.uses -= 1
            if not operand.uses and operand.node.operands:
                self.remove_if_unused(operand.node)
        return node

    def set_memory(self, node: Node, memory: Sequence[MemoryOperand]) -> None:
        """Those of an instruction."""
        if self.before_change:
            self.before_change(node)
        node.memory_operands = tuple(memory)
        texts = memory[0].text if len(memory) == 1 else ") (".join(operand.text for operand in memory)
        node.details = f"<Mem:({texts})>" if memory else ""

    def reshape(self, node: Node, opcode: str, types: Sequence[str], operands: Sequence[Value]) -> Node:
        """Change an operation in place, keeping its other contents. If an equal one exists, return that instead.

        Unlike `morph`, this leaves the users of each result at its number, and lets no operand die.
        """
        wanted = Node("", opcode, "", tuple(types), node.value, node.details, (), node.memory_operands, node.is_machine)
        wanted.operands = tuple(operands)
        if (twin := self._twin(wanted)) is not None:
            return twin
        if any(value.uses for value in node.results[len(types) :]):
            raise EditError(f"a result of {node.name} is in use, and would be dropped")
        if self.before_change:
            self.before_change(node)
        self.edits += 1
        self._wide_indexes.pop(node, None)
        for operand in node.operands:
            operand.uses -= 1
        if opcode != node.opcode:
            node.opcode, node.name = opcode, name_for(opcode)
        node.id = node.id or self.new_id()
        self._retype(node, wanted.types, [index if index < len(types) else None for index in range(len(node.types))])
        self._attach(node, wanted.operands)
        if node.is_machine and GLUE not in types:
            self._machine_nodes[opcode, wanted.types, wanted.operands] = node
        return node

    def put_back(self, node: Node) -> None:
        """Count the uses of a node whose fields have been restored."""
        self._wide_indexes.pop(node, None)
        for value, type in zip(node.results, node.types, strict=False):
            value.type = type
        for operand in node.operands:
            operand.uses += 1
            operand.user_log.append(node)
        if node.is_machine:
            self._twin(node)
        elif not node.id and self.dag.leaves.get(node.label, node).rank < 0:
            self.dag.leaves[node.label] = node

    def unchain(self, node: Node, opcode: str) -> None:
        """Make a node with one value and a chain into this operation, which has no chain."""
        self.replace_uses(node.result_value(1), node.operands[0])
        node.opcode, node.name = opcode, name_for(opcode)
        node.types, node.other_results = node.types[:1], ()
        self.set_operands(node, node.operands[1:])

    def _merge_into(
        self, node: Node, twin: Node, places: list[int | None] | None, memory: Sequence[MemoryOperand]
    ) -> Node:
        if memory:
            self.set_memory(twin, memory)
        for index, value in enumerate(node.results):
            place = index if places is None else places[index]
            if place is not None:
                self.replace_uses(value, twin.result_value(place))
        self.remove_if_unused(node)
        return twin

    def _retype(self, node: Node, types: tuple[str, ...], places: list[int | None]) -> None:
        old_results = node.results
        kept = {index: value for index, value in enumerate(old_results) if places[index] == index}
        node.types = types
        node.other_results = [kept.get(index) or Value(node, index, types[index]) for index in range(1, len(types))]
        for value, type in zip(node.results, types, strict=False):
            value.type = type
        for value, place in zip(old_results, places, strict=True):
            if place is not None and place != value.result:
                self.replace_uses(value, node.result_value(place))

    def replace(self, node: Node, results: Node | Sequence[Value]) -> Node:
        """Give the users of each result of `node` another value, or another node's. Returns the first one's node."""
        values = results.results if isinstance(results, Node) else results
        if not values or any(value.uses for value in node.results[len(values) :]):
            raise EditError(f"{node.name} has {len(node.types)} results, and its replacement only {len(values)}")
        for old, new in zip(node.results, values, strict=False):
            self.replace_uses(old, new)
        self.remove_if_unused(node)
        return values[0].node

    def replace_uses(self, old: Value, new: Value) -> None:
        """Every user of `old` takes `new` instead. A user that then equals another node merges into it."""
        self.edits += 1
        pending = [(old, new)]
        merged: list[Node] = []
        forwarded: dict[Value, Value] = {}
        while pending:
            old, new = pending.pop()
            while new in forwarded:
                new = forwarded[new]
            if old is new:
                continue
            if self.dag.root is old:
                self.dag.root = new
                old.uses -= 1
                new.uses += 1
            users, old.user_log = old.user_log, []
            for user in dict.fromkeys(users):
                if user is new.node:
                    old.user_log.append(user)  # a replacement may be built on what it replaces
                elif not user.is_dead and self._swap_operand(user, old, new) and user not in forwarded:
                    twin = self._twin(user)
                    if twin is not None and twin not in forwarded:
                        pairs = list(zip(user.results, twin.results, strict=True))
                        pending += pairs
                        forwarded.update(pairs)
                        merged.append(user)
        for user in merged:
            self.remove_if_unused(user)

    def _swap_operand(self, user: Node, old: Value, new: Value) -> bool:
        operands = user.operands
        if self.before_change:
            self.before_change(user)
        if len(operands) <= _WIDE:
            count = operands.count(old)
            if count:
                user.operands = tuple([new if operand is old else operand for operand in operands])
        else:
            count = self._swap_wide_operand(user, old, new)
        old.uses -= count
        new.uses += count
        new.user_log += [user] * count
        return count > 0

    def _swap_wide_operand(self, user: Node, old: Value, new: Value) -> int:
        if not isinstance(user.operands, list):
            user.operands = list(user.operands)
        index = self._wide_indexes.get(user)
        if index is None:
            index = self._wide_indexes[user] = {}
            for position, operand in enumerate(user.operands):
                index.setdefault(operand, []).append(position)
        positions = index.pop(old, [])
        for position in positions:
            user.operands[position] = new
        index.setdefault(new, []).extend(positions)
        return len(positions)

    def set_operands(self, node: Node, operands: Sequence[Value]) -> None:
        """Change a node's operands in place."""
        if self.before_change:
            self.before_change(node)
        self.edits += 1
        old_operands = node.operands
        self._wide_indexes.pop(node, None)
        self._attach(node, tuple(operands))
        for operand in old_operands:
            operand.uses -= 1
        for operand in old_operands:
            self.remove_if_unused(operand.node)

    def rank_again(self) -> None:
        """After changes, put the nodes in an order that has operands first, new nodes included."""
        dag = self.dag
        live = dag.live_nodes()
        known = set(live)
        for node in dag.nodes:
            if node not in known:
                self.remove_if_unused(node)
        dag.nodes, dag.logged_order = live, []
        for rank, node in enumerate(live):
            node.rank = rank

    def remove_if_unused(self, node: Node) -> None:
        pending = [node]
        while pending:
            node = pending.pop()
            if node.uses or node.is_dead or not node.operands or (node.other_results and node.total_uses):
                continue
            if self.before_change:
                self.before_change(node)
            node.is_dead = True
            for operand in node.operands:
                operand.uses -= 1
                if not operand.uses:
                    pending.append(operand.node)

    def _attach(self, node: Node, operands: tuple[Value, ...]) -> None:
        node.operands = operands
        node.label = node.id if operands else node.inline_text()
        for operand in operands:
            operand.uses += 1
            operand.user_log.append(node)

    def _twin(self, node: Node) -> Node | None:
        """Another live node that computes the same. A machine node that has none is listed for later ones to find."""
        operands = node.operands
        if GLUE in node.types or not 0 < len(operands) <= _WIDE or node.opcode in _NEVER_MERGED:
            return None
        if node.is_machine:
            key = node.opcode, node.types, tuple(operands)
            twin = self._machine_nodes.get(key)
            if twin is not None and twin is not node and _same_operation(twin, node):
                return twin
            self._machine_nodes[key] = node
            return None
        candidates = min((operand.user_log for operand in operands), key=len)
        return next((other for other in candidates if other is not node and _same_operation(other, node)), None)

    def _name_of(self, instruction: str) -> str:
        name = self._instruction_names[instruction] = instruction.rpartition("::")[2]
        return name


def _same_operation(other: Node, node: Node) -> bool:
    if other.is_dead or (other.opcode, other.types, other.operands) != (node.opcode, node.types, node.operands):
        return False
    if node.is_machine:
        return True
    if node.memory is None or other.memory is None:
        return other.details == node.details
    ignored: dict[str, Any] = {"text": "", "place": "", "offset": 0, "align": None, "metadata": ()}
    return node.memory._replace(**ignored) == other.memory._replace(**ignored)


def _result_places(node: Node, types: tuple[str, ...]) -> list[int | None]:
    """For each result of `node`, its number among `types`. None if it has none, which only unused ones may."""
    value_count = sum(type not in (CHAIN, GLUE) for type in types)
    places: list[int | None] = []
    for value in node.results:
        is_flags = value is node and value.type == CHAIN and node.chain is None  # some targets type their flags so
        if value.type in (CHAIN, GLUE) and not (is_flags and value_count):
            place = types.index(value.type) if value.type in types else None
        else:
            place = value.result if value.result < value_count else None
        if place is None and value.uses:
            raise EditError(f"result {value.result} of {node.name} is in use, and the instruction has no such result")
        places.append(place)
    return places
