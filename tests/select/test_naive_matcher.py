"""On random patterns and DAGs, the table selects what trying each pattern in priority order selects."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isel.dag.nodes import CONSTANTS
from isel.select import events
from isel.select.hooks import Hooks
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.table import description as kinds
from tests.support.selection import assert_consistent, dag_of, outcome, table_of, with_arguments

OPERATORS = ("add", "sub", "mul", "xor")
CONDITIONS = ("SETEQ", "SETLT", "SETUGT")
NUMBERS = (0, 1, -1, 7, 200)
CLASSES = {"i32": "G32", "i64": "G64"}
DECLARATIONS = """
def HasA : Predicate<"Subtarget->hasA()">;
def HasB : Predicate<"!Subtarget->hasB()">;
def small : PatLeaf<(imm), [{ return isInt<4>(N->getSExtValue()); }]>;
def lone_sub : PatFrag<(ops node:$a, node:$b), (sub node:$a, node:$b), [{ return N->hasOneUse(); }]>;
def halves_i32 : ComplexPattern<i32, 2, "SelectHalves">;
def halves_i64 : ComplexPattern<i64, 2, "SelectHalves">;
def pair_i32 : Operand<i32> { let MIOperandInfo = (ops G32, G32); }
def pair_i64 : Operand<i64> { let MIOperandInfo = (ops G64, G64); }
"""
hooks = Hooks()
hooks.select("T::NOTHING")(lambda context, node: None)


@hooks.complex_pattern("SelectHalves")
def halves(context, value):
    return list(value.node.operands) if value.node.opcode == "ISD::XOR" else None


def random_patterns(seed):
    rng = random.Random(seed)

    def operand(type, inputs, depth, may_be_constant):
        name, draw = f"$x{len(inputs)}", rng.random()
        registers = [other for other, kind in inputs if kind == CLASSES[type]]
        if depth and draw < 0.35:
            return operation(type, inputs, depth - 1)
        if may_be_constant and draw < 0.5:
            return f"({type} {rng.choice(NUMBERS)})"
        if may_be_constant and draw < 0.65:
            inputs.append((name, f"{type}imm"))
            return f"({type} {rng.choice(('imm', 'small'))}:{name})"
        if registers and draw < 0.75:
            return f"{CLASSES[type]}:{rng.choice(registers)}"
        if draw > 0.93:
            inputs.append((name, f"pair_{type}"))
            return f"halves_{type}:{name}"
        inputs.append((name, CLASSES[type]))
        return f"{CLASSES[type]}:{name}"

    def operation(type, inputs, depth):
        operands = f"{operand(type, inputs, depth, False)}, {operand(type, inputs, depth, True)}"
        if rng.random() < 0.15:
            return f"({type} (setcc {operands}, {rng.choice(CONDITIONS)}))"
        return f"({type} ({rng.choice((*OPERATORS, 'lone_sub'))} {operands}))"

    lines = [DECLARATIONS]
    for number in range(60):
        type, inputs = rng.choice(list(CLASSES)), []
        source = operation(type, inputs, rng.choice((0, 1, 1, 2)))
        operands = ", ".join(f"{kind}:{name}" for name, kind in inputs)
        requires = rng.choice(("", "", "HasA", "HasB", "HasA, HasB"))
        lines.append(f"def I{number} : I<(outs {CLASSES[type]}:$d), (ins {operands})>;")
        lines.append(f"let AddedComplexity = {rng.choice((0, 0, 0, 2, 9))}, Predicates = [{requires}]<Predicate> in")
        lines.append(f"def : Pat<{source}, (I{number} {operands.replace(type + 'imm', 'imm')})>;")
    for type, registers in CLASSES.items():  # so that whole DAGs select
        binary = f"(outs {registers}:$d), (ins {registers}:$a, {registers}:$b)"
        for op in OPERATORS:
            lines.append(f"def {op}_{type} : I<{binary}, [(set {type}:$d, ({op} {type}:$a, {type}:$b))]>;")
        lines.append(f"def li_{type} : I<(outs {registers}:$d), (ins {type}imm:$v), [(set {type}:$d, imm:$v)]>;")
    return "\n".join(lines)


def random_dag(rng):
    type = rng.choice(list(CLASSES))
    ids, lines = ["t1", "t2"], []
    for number in range(3, rng.randint(5, 16)):
        left, right = (
            f"Constant:{type}<{rng.choice(NUMBERS)}>" if rng.random() < share else rng.choice(ids[-3:])
            for share in (0.05, 0.4)
        )
        text = f"{rng.choice(OPERATORS)} {left}, {right}"
        if rng.random() < 0.05:
            text = f"setcc {left}, {right}, {rng.choice(CONDITIONS).lower()}:ch"
        ids.append(f"t{number}")
        lines.append(f"{ids[-1]}: {type} = {text}")
    return with_arguments("\n".join(lines), (type, type))


PREDICATES = {"small": lambda node: -8 <= node.value < 8, "lone_sub": lambda node: node.uses == 1}


def fits(tree, value, bound):
    node = value.node
    if tree.binding in bound:
        return bound[tree.binding][0] is value
    if tree.binding:
        bound[tree.binding] = value, tree
    if tree.kind == kinds.CONDITION_CODE:
        return node.name == tree.name.lower()
    if value.type != tree.types[0]:
        return False
    if tree.kind == kinds.INTEGER:
        return node.opcode in CONSTANTS and node.value == int(tree.name)
    if tree.kind == kinds.COMPLEX:
        return halves(None, value) is not None
    if tree.kind == kinds.OPERATOR:
        return (
            node.name == {"imm": "Constant"}.get(tree.name, tree.name)
            and all(fits(child, operand, bound) for child, operand in zip(tree.children, node.operands, strict=True))
            and all(PREDICATES[use.fragment](node) for use in tree.predicates)
        )
    return True


def naive_choice(table, node, answers):
    """The first pattern that fits: its instruction, and its operands as values or as the labels of immediates."""
    holding = {name for name, holds in (("HasA", answers["hasA"] == "1"), ("HasB", answers["hasB"] == "0")) if holds}
    for pattern in table.patterns:
        bound = {}
        if holding.issuperset(pattern.predicates) and fits(pattern.source, node, bound):
            operands = []
            for value, tree in (bound[child.binding] for child in pattern.result.children):
                if tree.kind == kinds.COMPLEX:
                    operands += halves(None, value)
                else:
                    operands.append(f"TargetConstant:{value.type}<{value.value}>" if tree.name == "imm" else value)
            return pattern.result.name, operands
    return None


def settings_for(rng):
    return Settings(answers={"hasA": rng.choice("01"), "hasB": rng.choice("01")})


TABLES = [(1, 10), (2, 14), (3, 22)]


@pytest.mark.parametrize("encoding", ["llvm", "compact"])
@pytest.mark.parametrize(("seed", "llvm"), TABLES)
def test_every_node_gets_the_naive_choice(seed, llvm, encoding):
    table = table_of(random_patterns(seed), encoding, llvm)
    winners = set()

    @settings(max_examples=150)
    @given(st.integers(0, 2**32))
    def check(number):
        rng = random.Random(number)
        chosen, wanted = settings_for(rng), []

        def listen(event):
            if isinstance(event, events.TableStarted):
                wanted.append(naive_choice(table, event.node, chosen.answers))
            elif isinstance(event, events.Selected):
                operands = [v.label if v.node.name == "TargetConstant" else v for v in event.result.operands]
                assert (event.result.name, operands) == wanted.pop()
                winners.add(event.result.name)
            elif isinstance(event, events.NotSelected):
                assert (event.failure.kind, wanted.pop()) == (events.NO_MATCH, None)

        dag, _ = Selector(table, chosen, hooks).select(dag_of(random_dag(rng)), listen)
        assert not wanted
        assert_consistent(dag)

    check()
    assert len(winners) > 20  # or the DAGs would be missing the random patterns


@pytest.mark.parametrize("encoding", ["llvm", "compact"])
@pytest.mark.parametrize(("seed", "llvm"), TABLES)
def test_the_shortcuts_equal_the_interpreter(seed, llvm, encoding):
    table, rng = table_of(random_patterns(seed), encoding, llvm), random.Random(seed)
    for _ in range(3):
        chosen = settings_for(rng)
        fast, plain = Selector(table, chosen, hooks), Selector(table, chosen, hooks)
        fast.shortcuts.matches_before_use = 0
        for _ in range(40):
            text = random_dag(rng)
            assert outcome(fast, text) == outcome(plain, text, lambda event: None)


@pytest.mark.parametrize(("seed", "llvm"), TABLES)
def test_what_is_decided_without_an_answer_holds_for_both_answers(seed, llvm):
    table, rng = table_of(random_patterns(seed), "compact", llvm), random.Random(seed)
    decided = undecided = 0
    for _ in range(120):
        text = random_dag(rng)
        unknown, *known = (
            outcome(Selector(table, Settings(answers={"hasB": "0", **answer}), hooks), text)
            for answer in ({}, {"hasA": "0"}, {"hasA": "1"})
        )
        if unknown[1] and unknown[1][0][0] == events.UNDECIDED:
            undecided += 1
        else:
            decided += 1
            assert unknown[:2] == known[0][:2] == known[1][:2]
    assert decided > 10
    assert undecided > 10
