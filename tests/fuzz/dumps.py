"""Fuzz the dump reader, the selector and the printer: `python -m tests.fuzz.dumps [--seconds N] [--seed N] [LOG...]`.

A fault is any exception but `IselError`, a failure inside a bundled hook, use counts that are wrong afterwards, a
selected DAG that cannot be read back, or an input that takes over two CPU-seconds.
"""

import argparse
import random
import re
import signal
import sys
import time
import traceback
from functools import cache
from pathlib import Path

from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import parse_dags, parse_tree
from isel.formats.load import load_table
from isel.select.selector import Selector, failure_message
from isel.select.settings import Settings
from isel.support.diagnostics import IselError
from isel.targets.registry import hooks_for
from isel.tools.trace.llvm_log import LlvmLog
from tests.support.selection import assert_consistent

SAMPLE = """Optimized legalized selection DAG: %bb.0 'f:entry'
SelectionDAG has 20 nodes:
  t0: ch = EntryToken
  t1: i64,ch = load<(load 8 from `i64* null`, addrspace 101)> t0, TargetExternalSymbol:i64'f_param_0', undef:i64
  t2: i32 = llvm.nvvm.read.ptx.sreg.tid.x TargetConstant:i64<4600>
  t3: i64 = addrspacecast[0 -> 1] t1
  t4: i64 = add nuw t3, Constant:i64<8>
  t5: f32,ch = load<(load 4 from %ir.p + 4, addrspace 1)> t1:1, t4, undef:i64, a.cu:3:1
  t6: i1 = setcc t2, Constant:i32<-1>, setlt:ch
  t7: f32 = select t6, t5, ConstantFP:f32<1.500000e+00>
  t8: ch,glue = inlineasm t5:1, TargetExternalSymbol:i64'a;
 b;', MDNode:ch<null>, TargetConstant:i64<1>, TargetConstant:i32<196622>, t4
  t9: ch = store<(volatile store 4 into %stack.0)> t8, t7, FrameIndex:i64<0>, undef:i64
  t10: ch = brcond t9, t6, BasicBlock:ch<exit 0x10>

ISEL: Starting selection on root node: t10: ch = brcond t9, t6, BasicBlock:ch<exit 0x10>
ISEL: Starting selection on root node: t20: i32 = Constant<-1>
"""
PIECES = [
    *"<>'\"`(),:=[]@%$#\n \t\r\x00\x1b\xa0\u0663",
    *(", ", "t0", "t1:1", "t99", "0x1f", ":9", "<null>", "-", "9" * 30, "9" * 5000, "glue", "ch", "i0", "v0i8", "f80"),
    *(" [TF=1]", " # D:1", " [ORD=1]", "APFloat(", "nan", "Mem:", "Cannot select: ", "SelectionDAG has ", "inlineasm"),
    *("TokenFactor", "AssertZext", "patchpoint", "stackmap", "freeze", "EntryToken", "<<Unknown DAG Node>>", "COPY"),
]
TOKEN = re.compile(r"\w+:\w+<[^<>]*>|[\w.]+(?:::\w+)?|.", re.S)


def mutated(rng, texts):
    text = rng.choice(texts)
    if rng.random() < 0.6:
        text = re.sub(r"SelectionDAG has.*\n", "", text)
    if rng.random() < 0.2:
        text = text.partition("\n")[2]
    tokens = TOKEN.findall(text)
    for _ in range(rng.choice((1, 1, 2, 4))):
        index, draw = rng.randrange(len(tokens)), rng.random()
        if draw < 0.6:  # a token of the same kind keeps the text readable, so that the selector is reached
            words = [at for at, token in enumerate(tokens) if len(token) > 1] or [index]
            index = rng.choice(words)
            donors = tokens if re.match(r"t\d", tokens[index]) else TOKEN.findall(rng.choice(texts))
            tokens[index] = rng.choice([token for token in donors if _kind(token) == _kind(tokens[index])] or [""])
        elif draw < 0.8:
            tokens[index : index + rng.randrange(2)] = [rng.choice(PIECES)]
        else:
            tokens[index : index + rng.choice((1, 3, 3, 6, 1000))] = [""]
    return "".join(tokens)


def _kind(token):
    kinds = (r"t\d+", r"\d+", r"[vif]\d\w*|ch|glue", r"\w+:\w+<.*", r"\w.+", r".*")
    return next(kind for kind in kinds if re.fullmatch(kind, token, re.S))


@cache
def _table(name):
    return load_table(name)


def check(text, rng):
    """Returns how many DAGs were read."""
    table = _table(rng.choice(("nvptx10", "nvptx22")))
    selector = Selector(table, Settings(cpu="sm_75", features="+ptx64"), hooks_for(table))
    selector.shortcuts.matches_before_use = rng.choice((0, 100))
    listener = rng.choice((None, None, LlvmLog(table, len)))
    try:
        dags = [parse_tree("\n".join(text.split("\n")[::-1]))] if rng.random() < 0.15 else list(parse_dags(text))
    except IselError as error:
        assert str(error)
        return 0
    for dag in dags:
        assert dag.llvm_versions
        _, failures = selector.select(dag, listener)
        assert all(failure_message(failure, dag) for failure in failures)
        printed = format_dag(dag)
        assert_consistent(dag)
        if not failures and not dag.is_partial and "'" not in dag.title.strip("'").partition("'")[2]:
            assert len(list(parse_dags(printed, stage="Selected"))) == 1
    return len(dags)


def _too_slow(*_):
    raise TimeoutError("over two CPU-seconds")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path, help="more dumps to start from")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    dumps = [
        dump
        for log in arguments.logs
        for dump in re.findall(r"(?s)Optimized legalized selection DAG.*?\n\n", log.read_text())[:10]
        if len(dump) < 3000
    ]
    texts, rng = [SAMPLE] * (1 + len(dumps) // 5) + dumps, random.Random(arguments.seed)
    signal.signal(signal.SIGVTALRM, _too_slow)
    runs, read, faults = 0, 0, set()
    while time.process_time() < arguments.seconds:
        text = mutated(rng, texts)
        signal.setitimer(signal.ITIMER_VIRTUAL, 2)
        try:
            read += check(text, rng)
        except Exception as fault:
            place = traceback.extract_tb((fault.__cause__ or fault).__traceback__)[-1]
            if place[:2] not in faults:
                faults.add(place[:2])
                print(
                    f"--- {place.filename}:{place.lineno}: {type(fault).__name__}: {fault}"[:700], text[:1500], sep="\n"
                )
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        runs += 1
    print(f"{runs} inputs, {read} DAGs read, {len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
