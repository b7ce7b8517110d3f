"""How many of a checkout's scalar patterns get a verdict, and whether wrong ones are caught.

    python -m tests.parity.proofs TABLE [--mutations N] [--timeout SECONDS]

TABLE is what `isel gen --llvm-src TREE --target NVPTX -o TABLE` writes, or the same for RISCV. A mutation changes one
thing in a proved pattern. Those that are proved again are printed, to be read: each must leave the result as it was.
"""

import argparse
import random
import re
import time
from collections import Counter, defaultdict

from isel.formats.load import load_table
from isel.meanings.case import Budget
from isel.support.monitor import SILENT
from isel.table.description import INTEGER
from isel.table.steps import Op
from isel.tools.prove.forms import Forms
from isel.tools.prove.judge import Judge
from isel.tools.prove.prover import all_meanings, prove
from isel.tools.prove.verdicts import PROVED, REFUTED

RISCV_FILES = r"RISCVInstrInfo(M|Zb)?\.td$"
RISCV_EXTENSIONS = r"HasStdExt(M|Zmmul|Zba|Zbb|Zbs)(Or|\b)"
KINDRED = [
    *(
        "ADD SUB XOR OR AND",
        "SHL SRL SRA",
        "ROTL ROTR",
        "SDIV UDIV SREM UREM",
        "SMIN SMAX UMIN UMAX",
        "MULHS MULHU MUL",
    ),
    *("ZERO_EXTEND SIGN_EXTEND", "FADD FSUB FMUL FDIV", "FMINNUM FMAXNUM FMINIMUM", "FCEIL FFLOOR FTRUNC FRINT"),
    *("SINT_TO_FP UINT_TO_FP", "FP_TO_SINT FP_TO_UINT", "FNEG FABS", "CTLZ CTTZ CTPOP"),
]


def is_counted(table, text):
    if "llvm." in text.source:
        return False
    if table.target != "RISCV":
        return True
    extensions = [name for name in text.condition.split(", ") if name.startswith("Has")]
    return re.search(RISCV_FILES, text.file) and all(re.match(RISCV_EXTENSIONS, name) for name in extensions)


def with_part(tree, path, change):
    if not path:
        return change(tree)
    children = list(tree.children)
    children[path[0]] = with_part(children[path[0]], path[1:], change)
    return tree._replace(children=tuple(children))


def parts(tree, path=()):
    yield path, tree
    for number, child in enumerate(tree.children):
        yield from parts(child, (*path, number))


def signature(instruction):
    return tuple(operand.record for operand in (*instruction.outputs, *instruction.inputs))


def mutations(form, alike, generator):
    """Each with its description. `alike` has the instructions of proved patterns, by signature."""

    def with_action(number, **changes):
        actions = list(form.actions)
        actions[number] = actions[number]._replace(**changes)
        return form._replace(actions=tuple(actions))

    for number, action in enumerate(form.actions):
        if action.op is Op.EMIT_INTEGER and not action.symbol:
            value = action.value + generator.choice((-1, 1))
            yield f"{value} for {action.value} in the result", with_action(number, value=value)
        if action.instruction is None:
            continue
        name, records = action.instruction.name, signature(action.instruction)[1:]
        if others := sorted(alike[signature(action.instruction)] - {action.instruction}):
            other = generator.choice(others)
            yield f"{other.name} for {name}", with_action(number, instruction=other)
        for first in range(len(records) - 1) if len(records) == len(action.operands) else ():
            slots = list(action.operands)
            if records[first] == records[first + 1] and slots[first] != slots[first + 1]:
                slots[first : first + 2] = slots[first + 1], slots[first]
                yield f"operands {first} and {first + 1} of {name} swapped", with_action(number, operands=tuple(slots))
    for path, part in parts(form.source):
        names = [str(int(part.name) + generator.choice((-1, 1)))] if part.kind == INTEGER else []
        for family in ([f"ISD::{name}" for name in names.split()] for names in KINDRED):
            names += [name for name in family if name != part.name] if part.name in family else []
        if names:
            name = generator.choice(names)
            source = with_part(form.source, path, lambda tree, name=name: tree._replace(name=name))
            yield f"{name} for {part.name} in the source", form._replace(source=source)
    for predicate in form.predicates:
        rest = tuple(other for other in form.predicates if other is not predicate)
        yield f"without {predicate.name}", form._replace(predicates=rest)


def mutate(table, proofs, count, seconds, seed=0):
    generator, forms, judge = random.Random(seed), Forms(table), Judge(all_meanings(table), table.modes)
    right = [(proof, forms.form(proof.number)) for proof in proofs if proof.outcome.verdict == PROVED]
    alike = defaultdict(set)
    for instruction in {action.instruction for _, form in right for action in form.actions if action.instruction}:
        alike[signature(instruction)].add(instruction)
    generator.shuffle(right)
    for proof, form in right:
        if count and (options := list(mutations(form, alike, generator))):
            change, mutant = generator.choice(options)
            yield proof, change, judge.judge(mutant, Budget(seconds))
            count -= 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--mutations", type=int, default=0)
    parser.add_argument("--timeout", type=float, default=20)
    arguments = parser.parse_args()
    table = load_table(arguments.table)
    forms = Forms(table)
    proofs = prove(table, None, arguments.timeout, lambda text: is_counted(table, text), SILENT)
    proofs = [proof for proof in proofs if not forms.beyond_scalars(proof.number)]
    for pattern, outcome, _ in proofs:
        if outcome.verdict != PROVED:
            print(f"{pattern.place}: {outcome.verdict}: {pattern}: {outcome.reason}")
    counts = Counter(proof.outcome.verdict for proof in proofs)
    trusting = sum(proof.outcome.verdict == PROVED and bool(proof.outcome.reason) for proof in proofs)
    share = (counts[PROVED] + counts[REFUTED]) / len(proofs)
    print(f"{len(proofs)} patterns, {share:.1%} decided: {dict(counts)}; {trusting} proofs rest on a meaning of C++")
    print(f"{time.process_time():.0f} s of CPU", flush=True)
    verdicts = Counter()
    for proof, change, outcome in mutate(table, proofs, arguments.mutations, arguments.timeout):
        verdicts[outcome.verdict if outcome else "never matches"] += 1
        if not outcome or outcome.verdict != REFUTED:
            print(f"{outcome and outcome[:2]}: {proof.pattern} with {change}", flush=True)
    print(f"mutations: {dict(verdicts)}")


if __name__ == "__main__":
    main()
