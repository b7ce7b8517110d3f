"""Random matcher trees, and a second interpreter that runs a table's steps on an imagined DAG.

It shares no code with `isel.select`, and needs no hooks: a `World` simply decides the answer to each question.
"""

import random

from isel.compiler.matcher import tree
from isel.formats.layout.encode import encode
from isel.table.description import (
    OPERATOR,
    ComplexPattern,
    Description,
    HwMode,
    NodePredicate,
    PatternInfo,
    Transform,
    Tree,
)
from isel.table.modes import by_mode
from isel.table.steps import CURRENT, FINISHING, NOWHERE, Op

OPCODES = ("ISD::ADD", "ISD::MUL", "ISD::Constant")
TYPES = ("i32", "i64", "i16", "f32", "nxv2f64")
MODES = (HwMode("Wide", "(has0())"), HwMode("Odd", "(has8())"))
BY_MODE = tuple(map(by_mode, ({0: "i32", 1: "i64"}, {1: "i16"}, {0: "f32", 2: "nxv2f64"})))
INTEGERS = (0, 1, -1, 63, 64, -64, -65, 127, 128, 4125, 2**63 - 1, -(2**63))
CONDITIONS = ("ISD::SETEQ", "ISD::SETLT")
PREDICATES = [NodePredicate(f"is{n}", f"    SDNode *N = Node;\nreturn f({n});") for n in range(10)]
WITH_OPERANDS = NodePredicate("differ", "return Operands[0] != Operands[1];", takes_operands=True)
COMPLEX = [ComplexPattern(f"Select{n}", f"Select{n}", n % 3, wants_parent=n == 1) for n in range(10)]
TRANSFORMS = [Transform("negate", "ConstantSDNode", "return N;"), Transform("same", "SDNode", "{ return V; }")]

_QUESTIONS = {
    **dict.fromkeys((Op.CHECK_OPCODE, Op.SWITCH_OPCODE), "opcode"),
    **dict.fromkeys((Op.CHECK_TYPE, Op.SWITCH_TYPE), "type"),
    **dict.fromkeys((Op.CHECK_INTEGER, Op.SWITCH_INTEGER), "integer"),
    **dict.fromkeys((Op.CHECK_COND_CODE, Op.SWITCH_COND_CODE), "condition"),
}
_ANSWERS = {"opcode": OPCODES, "type": TYPES, "integer": INTEGERS[:3], "condition": CONDITIONS}
_ALSO_CALLED = {"i64": ("iPTR", BY_MODE[0]), "i16": (BY_MODE[1],), "f32": (BY_MODE[2],)}  # in mode 1
_EFFECTS = {Op.RECORD_MEMREF, Op.CAPTURE_GLUE_INPUT, Op.CAPTURE_DEACTIVATION_SYMBOL}
_BUILDING = {
    Op.EMIT_INTEGER,
    Op.EMIT_REGISTER,
    Op.EMIT_CONVERT_TO_TARGET,
    Op.EMIT_NODE_XFORM,
    Op.EMIT_NODE,
    Op.EMIT_COPY_TO_REG,
}
_WITHOUT_SUBJECT = {Op.CHECK_PATTERN_PREDICATE, Op.CHECK_COMPLEX_PAT, Op.EMIT_MERGE_INPUT_CHAINS}


def random_table(seed, llvm):
    """A valid table that uses every kind of item of that version."""
    maker = _TreeMaker(random.Random(seed), llvm)
    matcher = maker.body(depth=0, slots=0, budget=4)
    patterns = [PatternInfo(Tree(OPERATOR, f"p{n}"), Tree(OPERATOR, "r"), n) for n in range(maker.patterns)]
    description = Description("T", tuple(patterns), node_predicates=(*PREDICATES, WITH_OPERANDS))
    return encode(matcher, description._replace(modes=MODES if llvm >= 23 else ()), llvm)


class _TreeMaker:
    def __init__(self, rng, llvm):
        self.rng, self.llvm, self.patterns = rng, llvm, 0
        self.types = TYPES + BY_MODE * (llvm >= 23)

    def body(self, depth, slots, budget):
        rng, items = self.rng, []
        for _ in range(rng.randrange(5)):
            item, moved, filled = rng.choice(self._choices(depth, slots))
            items.append(item)
            depth, slots = depth + moved, slots + filled
        if not budget or rng.random() < 0.2:
            return items + self._result(slots)
        kind, labels = rng.choice(
            [(None, "abc"), (None, "abc"), (tree.SwitchOpcode, OPCODES), (tree.SwitchType, TYPES)]
        )
        cases = [(label, self.body(depth, slots, budget - 1)) for label in rng.sample(labels, rng.randint(2, 3))]
        return [*items, kind(cases) if kind else tree.Scope([body for _, body in cases])]

    def _choices(self, depth, slots):
        pick = self.rng.choice
        child = pick((None, 0, 1, 3))
        checks = [
            tree.CheckOpcode(pick(OPCODES)),
            tree.CheckType(pick((*self.types, "iPTR")), child),
            tree.CheckType(pick(self.types), result=1),
            tree.CheckInteger(pick(INTEGERS), child),
            tree.CheckCondCode(pick(CONDITIONS), pick((None, 2))),
            tree.CheckPredicate(pick(PREDICATES)),
            tree.CheckPatternPredicate(f"(has{self.rng.randrange(10)}())"),
            pick((tree.CheckValueType("i16"), tree.CheckAndImm(pick(INTEGERS)), tree.CheckOrImm(255))),
            pick((tree.CheckImmAllOnesV(), tree.CheckImmAllZerosV(), tree.CheckFoldableChainNode())),
            pick((tree.RecordMemRef(), tree.CaptureGlueInput())),
        ]
        choices = [(check, 0, 0) for check in checks]
        choices += [(tree.Record(child, slots, "$x"), 0, 1), (tree.MoveChild(pick((0, 1, 9))), 1, 0)] * 3
        if depth:
            choices += [(tree.MoveParent(), -1, 0)] * 3
            choices += [(tree.MoveSibling(pick((0, 1, 9))), 0, 0)] * (self.llvm >= 18)
        if slots:
            slot, pattern = self.rng.randrange(slots), pick(COMPLEX)
            choices.append((tree.CheckSame(slot, child), 0, 0))
            choices.append((tree.CheckPredicate(WITH_OPERANDS, (slot, 0)), 0, 0))
            choices.append((tree.CheckComplexPat(pattern, slot), 0, pattern.operand_count))
        return choices

    def _result(self, slots):
        rng, pick = self.rng, self.rng.choice
        items = [tree.EmitMergeInputChains(pick(((0,), (slots - 1, 0))))] * (slots > 0 and rng.random() < 0.3)
        for _ in range(rng.randrange(3)):
            choices = [
                tree.EmitInteger(pick(self.types), pick(INTEGERS)),
                tree.EmitInteger(pick(self.types), 1, "T::low"),
                tree.EmitRegister(pick(self.types), *pick((("", 0), ("T::R1", 1), ("T::R300", 300)))),
                tree.EmitNode("T::INNER", (pick(self.types),), tuple(range(slots)), has_chain=pick((False, True))),
            ]
            if slots:
                choices += [tree.EmitConvertToTarget(slots - 1), tree.EmitNodeXForm(pick(TRANSFORMS), 0)]
            items.append(pick(choices))
            slots += 1
        if slots and rng.random() < 0.2:
            items.append(tree.EmitCopyToReg(slots - 1, *pick((("T::R1", 1), ("T::R300", 300)))))
        self.patterns += 1
        if slots and rng.random() < 0.1:
            return [*items, tree.CompleteMatch((slots - 1,), self.patterns - 1)]
        flags = {name: rng.random() < 0.2 for name in ("has_chain", "glue_input", "glue_output", "has_memrefs")}
        types, fixed = TYPES[: rng.randrange(4)], pick((None, None, None, 0, 6))
        if self.llvm >= 23 and rng.random() < 0.4:
            types = (pick(BY_MODE), *types[1:])
        node = tree.EmitNode(pick(("T::A", "T::B")), types, tuple(range(slots)), **flags, fixed_operands=fixed)
        return [*items, node._replace(pattern=self.patterns - 1)]


class World:
    """Answers depend only on the seed and the question, and not on the order of asking. `facts` fixes some."""

    def __init__(self, seed, facts=()):
        self._seed, self._facts = seed, dict(facts)

    def _draw(self, *question):
        return random.Random(repr((self._seed, question))).random()

    def exists(self, path):
        return all(self._facts.get(("exists", path[:n])) or self._draw(path[:n]) < 0.9 for n in range(1, len(path) + 1))

    def answer(self, question, path):
        choices = _ANSWERS[question]
        return self._facts.get((question, path), choices[int(self._draw(question, path) * len(choices))])

    def holds(self, *question):
        return self._draw(*question) < 0.8


def _label(step):
    return step.value if step.op == Op.CHECK_INTEGER else step.symbol or "".join(step.types)


def _subject(step, path):
    path = path[:-1] if step.op in (Op.MOVE_SIBLING, Op.MOVE_PARENT) else path
    return path if step.child == CURRENT else (*path, step.child)


def facts_of_patterns(table):
    """For each finishing item, the facts under which its own opcodes, types and integers fit."""
    pending = [(0, (), ())]
    while pending:
        position, path, facts = pending.pop()
        step = table.steps[position]
        subject = _subject(step, path)
        facts += ((("exists", subject), True),)
        if step.op in FINISHING:
            yield facts
        elif step.cases:
            question = (_QUESTIONS[step.op], subject)
            pending += [(target, path, (*facts, (question, label))) for label, target in step.cases.items()]
        elif step.op == Op.SCOPE:
            pending += [(target, path, facts) for target in step.targets]
        else:
            if step.op in _QUESTIONS and _label(step) not in ("iPTR", *BY_MODE):
                facts += (((_QUESTIONS[step.op], subject), _label(step)),)
            elif step.op == Op.RECORD:
                facts += tuple((("exists", (*path, child)), True) for child in step.slots)
            moves = step.op in (Op.MOVE_CHILD, Op.MOVE_SIBLING, Op.MOVE_PARENT)
            pending.append((step.next, subject if moves else path, facts))


def run(table, world):
    """The winning pattern, with all that it records and builds, or None."""
    pending = [(0, (), (), ())]
    while pending:
        position, path, slots, effects = pending.pop()
        while position != NOWHERE:
            step = table.steps[position]
            op, subject, position = step.op, _subject(step, path), step.next
            assert step.recorded == len(slots)
            used = () if op == Op.RECORD else tuple(slots[slot] for slot in step.slots)
            what = (op.name, step.value, step.symbol, step.types, used, step.flags)
            if not world.exists(subject):
                break
            if op in FINISHING:
                return step.pattern, what, effects
            if op == Op.SCOPE:
                pending += [(target, path, slots, effects) for target in reversed(step.targets)]
            elif op in _QUESTIONS:
                answer = world.answer(_QUESTIONS[op], subject)
                if step.next == NOWHERE:
                    position = step.cases.get(answer, NOWHERE)
                elif _label(step) not in (answer, *_ALSO_CALLED.get(answer, ())):
                    break
            elif op in (Op.MOVE_CHILD, Op.MOVE_SIBLING, Op.MOVE_PARENT):
                path = subject
            elif op == Op.RECORD:
                recorded = tuple(path if child == CURRENT else (*path, child) for child in step.slots)
                if not all(map(world.exists, recorded)):
                    break
                slots += recorded
            elif op in _EFFECTS:
                effects += ((what, subject),)
            elif op in _BUILDING or op == Op.COVERAGE or world.holds(what, op in _WITHOUT_SUBJECT or subject):
                effects += (what,) * (op in _BUILDING or op == Op.EMIT_MERGE_INPUT_CHAINS)
                slots += tuple((what, n) for n in range(table.steps[position].recorded - len(slots)))
            else:
                break
    return None


def disagreements(first, second, every=1, seeds=2):
    """The worlds, made to suit each pattern of the first table, in which two tables build different things."""
    for number, facts in enumerate(facts_of_patterns(first)):
        for seed in range(seeds if number % every == 0 else 0):
            world = World((number, seed), facts)
            if (one := run(first, world)) != (other := run(second, world)):
                yield facts, one, other
