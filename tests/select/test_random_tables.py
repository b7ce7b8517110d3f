"""Tables made of every kind of item in any order: none may crash the selector, and all ways to run them agree."""

import random

import pytest

from isel.dag.dump.reader import parse_tree
from isel.select.hooks import Hooks, Undecided
from isel.select.selector import Selector
from isel.select.settings import Settings
from tests.support import tables
from tests.support.selection import assert_consistent, dag_of, outcome

hooks = Hooks()


def _coin(*question):
    draw = random.Random(repr(question)).random()
    if draw < 0.03:
        raise Undecided("the coin fell on its edge")
    return draw < 0.8


for _pattern in tables.COMPLEX:
    hooks.complex_pattern(_pattern.function)(
        lambda context, value, count=_pattern.operand_count: [value] * count if _coin(count, value.type) else None
    )
for _predicate in (*tables.PREDICATES, tables.WITH_OPERANDS):
    hooks.predicate(_predicate.name)(lambda context, node, *operands, name=_predicate.name: _coin(name, node.type))
hooks.transform("negate", "same")(lambda context, node: context.constant(len(node.operands)))
SETTINGS = Settings(answers={f"has{number}": str(int(number < 7)) for number in range(9)})


def random_dag(rng):
    lines, labels, chains = ["t0: ch = EntryToken"], [], ["t0"]
    for number in range(1, 9):
        type = rng.choice(tables.TYPES[:4])
        leaves = [f"Constant:i64<{rng.choice(tables.INTEGERS[:4])}>", "seteq:ch", "ValueType:ch:i16"]
        operands = rng.choices(labels[-4:] * 2 + leaves, k=rng.choice((1, 2, 4, 4, 10)))
        types = rng.choice(([type], [type], [type, "ch"], [type, "i32", "ch", "glue"]))
        memory = rng.choice(("", "<(load 4)>"))
        if "ch" in types and rng.random() < 0.5:
            operands[0] = rng.choice(chains)
        lines.append(f"t{number}: {','.join(types)} = {rng.choice(('add', 'mul'))}{memory} {', '.join(operands)}")
        labels.append(f"t{number}")
        for result in range(1, len(types)):
            if rng.random() < 0.3:
                (chains if types[result] == "ch" else labels).append(f"t{number}:{result}")
    return "\n".join(lines)


@pytest.mark.parametrize("llvm", [10, 14, 21, 23])
def test_interpreter_and_shortcuts_agree(llvm):
    rng, selected = random.Random(llvm), 0
    for seed in range(50):
        table = tables.random_table(seed, llvm)
        fast, plain = Selector(table, SETTINGS, hooks), Selector(table, SETTINGS, hooks)
        fast.shortcuts.matches_before_use = 0
        for _ in range(6):
            text = random_dag(rng)
            result = outcome(fast, text)
            assert result == outcome(plain, text, lambda event: None), (seed, text)
            selected += sum(origin is not None for origin in result[2])
            assert_consistent(fast.select(dag_of(text)).dag)
    assert selected > 50


def test_a_tree_with_missing_operands_gets_an_answer():
    rng, kinds = random.Random(0), set()
    for seed in range(60):
        lines = random_dag(rng).split("\n")[::-1]
        tree = parse_tree("\n".join(lines[:1] + rng.sample(lines[1:], 3)))
        _, failures = Selector(tables.random_table(seed, 22), SETTINGS, hooks).select(tree, lambda event: None)
        kinds.add(failures[0].kind if failures else "selected")
    assert {"selected", "undecided", "no-match"} <= kinds
