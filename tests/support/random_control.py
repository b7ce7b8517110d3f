"""Random integer programs with loops, phis and switches: their IR, and the value that the IR means.

The control-flow graph is arbitrary, irreducible loops and critical edges included. A counter that runs down makes
every program end. Phis prefer to take each other's values, and a block may use any value of a block that dominates it,
which is how swaps and lost copies arise. The IR has typed pointers, so that every LLVM from 10 on reads it.
"""

import operator
from random import Random
from typing import NamedTuple

WIDTHS = (1, 8, 16, 32, 32, 32, 64)
FUEL = 40
ARRAYS = {"%words": (32, 8), "%pairs": (64, 2)}  # the width and number of their elements
HELPERS = {"plus": ("add", operator.add), "minus": ("sub", operator.sub)}
PRELUDE = "".join(
    f"define i32 @{name}(i32 %a, i32 %b) {{\n  %r = {opcode} i32 %a, %b\n  ret i32 %r\n}}\n"
    for name, (opcode, _) in HELPERS.items()
)
BINARY = {"add": "add", "sub": "sub", "mul": "mul", "and": "and_", "or": "or_", "xor": "xor"}
RELATIONS = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")


class Value(NamedTuple):
    text: str  # a name or a number
    bits: int

    def __str__(self):
        return f"i{self.bits} {self.text}"

    def of(self, state):
        return state[self.text] if self.text[0] == "%" else int(self.text) % (1 << self.bits)

    def signed(self, state):
        return self.of(state) - (self.of(state) >> self.bits - 1 << self.bits)


class Block:
    def __init__(self):
        self.label = ""
        self.targets = []  # once the fuel is spent, the way goes to the first, and so to the end
        self.phis = {}  # for each result, the value from each predecessor
        self.lines, self.actions, self.values = [], [], []
        self.fuel = self.digest = self.choice = None
        self.cases = []


class Program:
    """`define i64 @NAME(i32, i32, i64)`."""

    def __init__(self, seed):
        self.name, self._random, self._count = f"f{seed}", Random(seed), 0
        self.arguments = [Value("%a", 32), Value("%b", 32), Value("%c", 64)]
        self.blocks = self._graph()
        self._dominators = dominators(self.blocks)
        for block in sorted(self.blocks, key=lambda block: len(self._dominators[block])):
            self._fill(block)
        for block in self.blocks[1:]:
            self._connect(block)

    def _graph(self):
        random = self._random
        blocks, latches = [Block() for _ in range(random.randint(3, 8))], []
        for index, block in enumerate(blocks[:-1]):
            others = random.choices([block, *blocks][not index :], k=random.choice([0, 1, 1, 1, 2, 5, 7]))
            block.targets = [blocks[index + 1], *(other for other in others if other is not blocks[0])]
            if len(block.targets) > 1 and random.random() < 0.5:  # an edge that is not critical
                latches.append(Block())
                latches[-1].targets, block.targets[1] = [block.targets[1]], latches[-1]
        blocks += latches
        prefix = random.choice(["b", ""])
        for index, block in enumerate(blocks):
            block.label = f"{prefix}{index}"
        return blocks

    def _name(self, bits):
        self._count += 1
        return Value(f"%v{self._count}", bits)

    def _visible(self, block):
        above = (each for each in self.blocks if each in self._dominators[block])
        return [*self.arguments, *(value for each in above for value in each.values)]

    def _pick(self, block, bits):
        fitting = [value for value in self._visible(block) if value.bits == bits]
        if fitting and self._random.random() < 0.85:
            return self._random.choice(fitting)
        return Value(str(self._random.choice([0, 1, -1, self._random.getrandbits(bits)])), bits)

    def _add(self, block, bits, text, meaning):
        result = self._name(bits)
        block.lines.append(f"{result.text} = {text}")
        block.actions.append(lambda state: state.update({result.text: int(meaning(state)) % (1 << bits)}))
        return result

    def _binary(self, block, opcode, left, right):
        meaning = {"shl": operator.lshift, "lshr": operator.rshift, "udiv": operator.floordiv, "urem": operator.mod}
        function = meaning.get(opcode) or getattr(operator, BINARY.get(opcode, "rshift"))
        read = Value.signed if opcode == "ashr" else Value.of
        text = f"{opcode} {left}, {right.text}"
        return self._add(block, left.bits, text, lambda state: function(read(left, state), right.of(state)))

    def _compare(self, block, relation, left, right):
        read, function = Value.signed if relation[0] == "s" else Value.of, getattr(operator, relation[-2:])
        text = f"icmp {relation} {left}, {right.text}"
        return self._add(block, 1, text, lambda state: function(read(left, state), read(right, state)))

    def _select(self, block, test, first, second):
        text = f"select {test}, {first}, {second}"
        return self._add(block, first.bits, text, lambda state: (first if test.of(state) else second).of(state))

    def _resize(self, block, value, bits, extension="zext"):
        if value.bits == bits:
            return value
        text = f"{extension if value.bits < bits else 'trunc'} {value} to i{bits}"
        return self._add(block, bits, text, value.signed if extension == "sext" else value.of)

    def _access(self, block, array, index, stored=None):
        (bits, length), pointer = ARRAYS[array], self._name(0).text
        type = f"[{length} x i{bits}]"
        block.lines.append(f"{pointer} = getelementptr {type}, {type}* {array}, i32 0, {index}")
        if stored is None:
            return self._add(block, bits, f"load i{bits}, i{bits}* {pointer}", lambda at: at[array, index.of(at)])
        block.lines.append(f"store {stored}, i{bits}* {pointer}")
        block.actions.append(lambda state: state.update({(array, index.of(state)): stored.of(state)}))
        return stored

    def _call(self, block):
        test, left, right, callee = self._pick(block, 1), self._pick(block, 32), self._pick(block, 32), self._name(0)
        block.lines.append(
            f"{callee.text} = select {test}, " + ", ".join(f"i32 (i32, i32)* @{name}" for name in HELPERS)
        )

        def meaning(state):
            return HELPERS["plus" if test.of(state) else "minus"][1](left.of(state), right.of(state))

        return self._add(block, 32, f"call i32 {callee.text}({left}, {right})", meaning)

    def _operation(self, block):
        random = self._random
        bits, kind = random.choice(WIDTHS), random.random()
        left, right = self._pick(block, bits), self._pick(block, bits)
        if kind < 0.4 or (bits == 1 and kind < 0.55):
            return self._binary(block, random.choice(list(BINARY)), left, right)
        if kind < 0.5:
            amount = self._binary(block, "and", right, Value(str(bits - 1), bits))
            return self._binary(block, random.choice(["shl", "lshr", "ashr"]), left, amount)
        if kind < 0.55:
            divisor = self._binary(block, "or", right, Value("1", bits))
            return self._binary(block, random.choice(["udiv", "urem"]), left, divisor)
        if kind < 0.65:
            return self._compare(block, random.choice(RELATIONS), left, right)
        if kind < 0.75:
            return self._select(block, self._pick(block, 1), left, right)
        if kind < 0.85:
            return self._resize(block, left, random.choice(WIDTHS), random.choice(["zext", "sext"]))
        if kind < 0.97:
            array, (bits, length) = random.choice(list(ARRAYS.items()))
            index = self._binary(block, "and", self._pick(block, 32), Value(str(length - 1), 32))
            return self._access(block, array, index, random.choice([None, self._pick(block, bits)]))
        return self._call(block)

    def _fill(self, block):
        random = self._random
        if block is self.blocks[0]:
            fuel, digest = Value(str(FUEL), 32), self.arguments[2]
            for array, (bits, length) in ARRAYS.items():
                block.lines.append(f"{array} = alloca [{length} x i{bits}]")
                for index in range(length):
                    self._access(block, array, Value(str(index), 32), self._pick(block, bits))
        else:
            fuel, digest = self._name(32), self._name(64)
            block.values = [
                self._name(bits) for bits in random.choices(WIDTHS, k=2) for _ in range(random.randint(1, 3))
            ]
            block.phis = {phi: {} for phi in (fuel, digest, *block.values)}
        for _ in range(random.randint(0, 5)):
            block.values.append(self._operation(block))
        visible = self._visible(block)
        for value in random.sample(visible, min(len(visible), 3 if block.targets else 12)):
            digest = self._binary(block, "mul", digest, Value("1000003", 64))
            digest = self._binary(block, "add", digest, self._resize(block, value, 64))
        block.fuel, block.digest = self._binary(block, "sub", fuel, Value("1", 32)), digest
        if len(block.targets) > 1:
            self._choose(block)

    def _choose(self, block):
        has_fuel = self._compare(block, "sgt", block.fuel, Value("0", 32))
        bits = self._resize(block, self._binary(block, "lshr", block.digest, Value("9", 64)), 32)
        if len(block.targets) == 2:
            is_likely = self._compare(block, "ugt", self._resize(block, bits, 8), Value("60", 8))
            block.choice, block.cases = self._binary(block, "and", has_fuel, is_likely), [1]
            return
        limit = self._random.choice([7, 7, 15, 63])
        block.cases = self._random.sample(range(limit + 1), len(block.targets) - 1)
        masked = self._binary(block, "and", bits, Value(str(limit), 32))
        block.choice = self._select(block, has_fuel, masked, Value("1000", 32))

    def _connect(self, block):
        fuel, digest, *others = block.phis
        for source in (each for each in self.blocks if block in each.targets):
            block.phis[fuel][source], block.phis[digest][source] = source.fuel, source.digest
            for phi in others:
                siblings = [each for each in others if each.bits == phi.bits and block in self._dominators[source]]
                takes_sibling = siblings and self._random.random() < 0.6
                value = self._random.choice(siblings) if takes_sibling else self._pick(source, phi.bits)
                block.phis[phi][source] = value

    @property
    def text(self):
        lines = [f"define i64 @{self.name}({', '.join(map(str, self.arguments))}) {{"]
        for block in self.blocks:
            lines.append(f"{block.label}:")
            for phi, values in block.phis.items():
                edges = [source for source in values for target in source.targets if target is block]
                incoming = ", ".join(f"[{values[source].text}, %{source.label}]" for source in edges)
                lines.append(f"  {phi.text} = phi i{phi.bits} {incoming}")
            lines += [f"  {line}" for line in (*block.lines, terminator(block))]
        return "\n".join([*lines, "}\n"])

    def meaning(self, *arguments):
        state = {value.text: number for value, number in zip(self.arguments, arguments, strict=True)}
        block, previous = self.blocks[0], None
        while True:
            state.update({phi.text: values[previous].of(state) for phi, values in block.phis.items()})
            for action in block.actions:
                action(state)
            if not block.targets:
                return block.digest.of(state)
            taken = dict(zip(block.cases, block.targets[1:], strict=True))
            block, previous = taken.get(block.choice and block.choice.of(state), block.targets[0]), block


def terminator(block):
    labels = [f"label %{target.label}" for target in block.targets]
    if len(labels) < 2:
        return f"br {labels[0]}" if labels else f"ret {block.digest}"
    if len(labels) == 2:
        return f"br {block.choice}, {labels[1]}, {labels[0]}"
    cases = " ".join(f"i32 {case}, {label}" for case, label in zip(block.cases, labels[1:], strict=True))
    return f"switch {block.choice}, {labels[0]} [{cases}]"


def dominators(blocks):
    found = {block: set(blocks) for block in blocks[1:]} | {blocks[0]: {blocks[0]}}
    for _ in blocks:
        for block in blocks[1:]:
            found[block] = {block} | set.intersection(*(found[each] for each in blocks if block in each.targets))
    return found
