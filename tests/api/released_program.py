"""A program written against release 0.1.0, which uses each name of its API. It must run unchanged: never edit it."""

import dataclasses
import json
import sys
from pathlib import Path

import isel
from isel import Config, Hooks, IselError, Refused, Result, Table, Undecided, Unsupported

DAG = """
t0: ch = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: i32 = mul t1, t1
t3: i32 = add t2, t1
t4: ch = CopyToReg t0, Register:i32 %1, t3
"""
folder = Path(sys.argv[1])

isel.save_table(isel.load_table("toy", include_dirs=[], defines=[], llvm=None, intrinsics=None), folder / "toy.isel")
table = isel.load_table(folder / "toy.isel")
assert isinstance(table, Table)
assert (table.target, table.llvm) == ("Toy", 10)

config = Config(table=table, triple="", cpu="", features="", opt=2, options={}, answers={}, ir=None, llc=None)
assert "madd" not in isel.select_instructions(DAG, config).text
fused = dataclasses.replace(config, features="+fuse")
result = isel.select_instructions(source=DAG, config=fused, emit="asm")
assert isinstance(result, Result)
assert ("madd" in result.text, result.failures, type(result.notes)) == (True, (), tuple)
assert json.loads(isel.select_instructions(DAG, fused, emit="json").text)["target"] == "Toy"
assert "MADD" in isel.trace(DAG, fused, verbose=True).text

for kind in (Refused, Undecided, Unsupported):
    hooks = Hooks()

    @hooks.select("ISD::MUL")
    def decline(context, node, kind=kind):
        raise kind("not today")

    assert "not today" in isel.select_instructions(DAG, dataclasses.replace(config, hooks=hooks)).failures[0]

# An empty CPU leaves it to the paste.
paste = "llc -mcpu=sm_60 k.ll\nLLVM ERROR: Cannot select: intrinsic %llvm.nvvm.shfl.sync.bfly.i32\n"
answer = isel.explain(paste, Config(cpu="", features=""))
assert (answer["failures"][0]["fix"], type(answer["notes"])) == ({"features": "+ptx60"}, list)

try:
    isel.select_instructions("t0: i32 = add t8, t9\nt1 i32", config)
except IselError as error:
    print(error.location.file, isel.__version__.count("."), error.message in str(error))
