"""Fuzz the dump reader, the selector and every output: `python -m tests.fuzz.dumps [--seconds N] [TABLE=FOLDER...]`.

A FOLDER holds recorded cases to start from, NAME.log with NAME.json and NAME.ll, of the target whose table is TABLE.
A fault is any exception but `IselError`, a failure inside a bundled hook, use counts that are wrong afterwards, a
selected DAG that cannot be read back, JSON that does not parse, or an input that takes over five CPU-seconds.
"""

import gc
import json
import random
import re
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import isel
from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import parse_dags, parse_tree
from isel.select.selector import Selector, failure_message
from isel.select.settings import Settings
from isel.session.output import FORMATS
from isel.support.diagnostics import IselError
from isel.targets.registry import hooks_for
from isel.tools.trace.llvm_log import LlvmLog
from tests.support import toy
from tests.support.fuzz_loop import fuzz, fuzz_arguments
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
    *(
        "strict_fadd",
        "reloc_none",
        "poison:i64",
        "br_jt",
        "%bb.7",
        "bb.1:",
        " ; 0x55d0c0ffee00",
        "> ",
        "isel_sealed_ff_",
    ),
]
TOKEN = re.compile(r"\w+:\w+<[^<>]*>|[\w.]+(?:::\w+)?|.", re.S)


class Sample(NamedTuple):
    text: str
    table: str
    subtarget: dict = {}  # noqa: RUF012 (nothing changes it)
    ir: Path | None = None


GPU = {"cpu": "sm_75", "features": "+ptx64"}
SAMPLES = [
    Sample(SAMPLE, "nvptx10", GPU),
    Sample(SAMPLE, "nvptx22", GPU),
    Sample((toy.EXAMPLES / "saxpy.dag").read_text(), "nvptx22", GPU, toy.EXAMPLES / "saxpy.ll"),
    Sample((toy.EXAMPLES / "madd.dag").read_text(), "toy"),
]
COMMANDS = [
    *("trace --style llvm", "trace -v", "trace --html {folder}/out.html", "select --check", "select --keep-going"),
    *("dag --emit dot", "dag", "coverage --json", "coverage --lcov {folder}/out.info", "explain", "explain --json"),
]
LONGEST_SAMPLE = 30_000


def samples_in(table, folder, most=40):
    """Whole logs of small functions, and their last dumps alone."""
    logs = sorted(Path(folder).glob("*.log"))
    for log in random.Random(0).sample(logs, min(most, len(logs))):
        case = json.loads(log.with_suffix(".json").read_text())
        subtarget = {key: case.get(key, "") for key in ("triple", "cpu", "features")}
        ir = log.with_suffix(".ll") if log.with_suffix(".ll").exists() else None
        with log.open(errors="replace") as file:
            functions = re.split(r"(?m)^(?=Initial selection DAG: %bb.0 )", file.read(20 * LONGEST_SAMPLE))[1:]
        for text in [text for text in functions if len(text) < LONGEST_SAMPLE][:3]:
            dumps = re.findall(r"(?s)Optimized legalized selection DAG.*?\n\n", text)
            # Most damage to a whole log would fall on the earlier dumps, which nothing reads.
            whole = re.sub(r"(?ms)^(?!Initial|Selected|Optimized leg)[^\n]{1,30} selection DAG: .*?\n\n", "", text)
            yield from (Sample(each, table, subtarget, ir) for each in (whole, *dumps[:2]))


def mutated(rng, samples):
    texts = [sample.text for sample in rng.choices(samples, k=3)]
    sample = rng.choice(samples)
    text = sample.text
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
    return sample._replace(text="".join(tokens))


@cache
def _kind(token):
    kinds = (r"t\d+", r"\d+", r"[vif]\d\w*|ch|glue", r"\w+:\w+<.*", r"\w.+", r".*")
    return next(kind for kind in kinds if re.fullmatch(kind, token, re.S))


@cache
def _table(name):
    return isel.load_table(name)


def check(rng, sample):
    """Returns how many DAGs were read."""
    count = _select(rng, sample)
    if count and rng.random() < 0.8:
        _print(rng, sample)
    elif count or rng.random() < 0.1:
        _run_command(rng, sample)
    return count


def _print(rng, sample):
    ir = rng.choice((None, sample.ir))
    config = isel.Config(table=_table(sample.table), ir=ir, **sample.subtarget)
    for emit in rng.sample([*FORMATS, "trace"], 3):
        try:
            if emit == "trace":
                isel.trace(sample.text, config)
            elif (text := isel.select_instructions(sample.text, config, emit=emit).text) and emit == "json":
                json.loads(text)
        except IselError as error:
            if error.__cause__ is not None:  # a hook failed
                raise


def _run_command(rng, sample):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "input.log").write_text(sample.text)
        command, *flags = rng.choice(COMMANDS).format(folder=folder).split()
        flags += [f"--{name}={value}" for name, value in sample.subtarget.items()]
        done = toy.isel(command, Path(folder, "input.log"), *flags, *(["--table", sample.table] * (command != "dag")))
    assert "the hook " not in done.err, done.err


def _select(rng, sample):
    text, table = sample.text, _table(sample.table)
    selector = Selector(table, Settings(**sample.subtarget), hooks_for(table))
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


def main():
    parser = fuzz_arguments(__doc__.partition("\n")[0], 60)
    parser.add_argument("cases", nargs="*", metavar="TABLE=FOLDER")
    arguments = parser.parse_args()
    kinds = [SAMPLES, *(list(samples_in(*case.split("=", 1))) for case in arguments.cases)]
    for samples in kinds:  # what a table costs once must not count against one input
        _print(random.Random(0), samples[0])
    gc.freeze()  # nor must a collection over all of the tables
    return fuzz(arguments, lambda rng: mutated(rng, rng.choice(kinds)), check, most_seconds=5)


if __name__ == "__main__":
    sys.exit(main())
