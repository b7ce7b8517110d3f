"""Fuzz every command on damaged .inc and .isel files.

    python -m tests.fuzz.tables [--seconds N] [--seed N] [--sample TABLE DUMP]...

A damaged table must either be refused with an IselError, or be safe for everything that reads tables. Most .isel
mutations get a fresh checksum, or they would never reach the decoders. The tables are random ones of every layout, the
toy target's, and each sample: a real target's table, with a dump or a log of that target to select.
"""

import io
import json
import random
import re
import sys
import tempfile
import zlib
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from isel.cli.main import main as isel
from isel.formats.compact.encode import compact
from isel.formats.inc.read import read_inc
from isel.formats.inc.write import write_inc
from isel.formats.isel_file import read_isel, write_isel
from isel.formats.load import load_table
from isel.support.diagnostics import IselError
from tests.support.fuzz_loop import fuzz, fuzz_arguments
from tests.support.tables import World, random_table, run

VERSIONS = (10, 12, 14, 19, 20, 21, 22, 23)
TOY = "toy", Path(__file__).resolve().parents[2] / "docs/examples/madd.dag"
SLOW = 20  # seconds of CPU for one table and a few commands
BYTES = ("llvm", "compact", "results", "operand_lists")
COMMANDS = [
    *(f"select DUMP --table TABLE --keep-going --emit {emit}" for emit in ("ptx", "asm", "mir", "dag", "json")),
    *(f"trace DUMP --table TABLE --keep-going {how}" for how in ("", "--all", "-v", "--style llvm")),
    *(f"trace DUMP --table TABLE {how}" for how in ("--html OUT.html", "--op add", "--ptx add")),
    *(f"explain DUMP --table TABLE {how}" for how in ("", "--json", "--no-replay")),
    *(f"coverage DUMP --table TABLE {how}" for how in ("", "--json", "--lcov OUT.info", "--witness")),
    *(f"show TABLE {how}" for how in ("", "--json", "--op add", "--ptx add", "--stats", "--stats --json")),
    *(f"show TABLE --disassemble --encoding {encoding}" for encoding in ("llvm", "compact")),
    *(f"gen TABLE --no-cache -o {out}" for out in ("OUT.inc", "OUT.inc --omit-comments", "OUT.isel")),
    *("lint TABLE", "lint TABLE --json", "diff WHOLE TABLE", "diff TABLE WHOLE DUMP --json"),
]
DUMP = """t0: ch = EntryToken
t2: i32,ch = CopyFromReg t0, Register:i32 %0
t3: i32 = mul t2, Constant:i32<1>
t4: i32 = add t3, t2
t6: ch = CopyToReg t0, Register:i32 %1, t4
"""
WORDS = [
    *("0", "1", "127", "128", "255", "256", "70000", "5|128", "-1", "", ",", "}", "{", "/*", "*/", "//", "\n", '"'),
    *("OPC_Scope", "OPC_MoveParent", "OPC_SwitchType", "OPC_CompleteMatch", "OPC_EmitCopyToReg2", "MVT::iPTR"),
    *("TARGET_VAL(", "TARGET_VAL(7)", "case 0:", "(", ")", "<<P:", "\u00b2", "9" * 5000, "(" * 300, "/*MVT::x*/1"),
    *("OPC_CheckTypeByHwMode0", "OPC_CheckUndef", "OperandLists", "MVT()", "default:", "m1:[", "MVT::Other"),
]
VALUES = [
    0,
    1,
    -1,
    2,
    255,
    10**9,
    10**30,
    "",
    "x",
    "{",
    "{(m9:x)}",
    "ISD::ADD",
    "i32",
    "\ud800",
    None,
    True,
    1.5,
    [],
    [0],
    [[0]],
    {},
]


class Sample(NamedTuple):
    inc: str
    isel: bytes
    dump: str


@cache
def _random_sample(number):
    table = random_table(number, VERSIONS[number % len(VERSIONS)])
    text = write_inc(table, comments=number % 3 > 0)
    stored = read_inc(text, "sample.inc", table.llvm) if number % 5 == 0 else table
    return Sample(
        re.sub(r"// Matcher table in.*", "", text), write_isel(compact(stored) if number % 7 > 2 else stored), DUMP
    )


@cache
def _real_sample(table, dump, encoding):
    table = load_table(table, encoding=encoding)
    return Sample(write_inc(table), write_isel(table), Path(dump).read_text())


def mutated_inc(text, rng):
    pieces = text.splitlines(keepends=True) if rng.random() < 0.3 else re.findall(r"\w+|\W", text)
    for _ in range(rng.choice((1, 1, 2, 4))):
        at = rng.choice(
            [rng.randrange(len(pieces))] + [n for n in rng.sample(range(len(pieces)), 9) if pieces[n].isdigit()]
        )
        other = rng.choice(pieces)
        pieces[at] = rng.choice(("", other, pieces[at] + other, rng.choice(WORDS), str(rng.randrange(12))))
    text = "".join(pieces)
    return text[: rng.randrange(len(text))] if rng.random() < 0.1 else text


def _mutated_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 8))):
        at = rng.randrange(len(data))
        data[at : at + rng.choice((1, 1, 1, 0, 3))] = [rng.choice((0, 63, 128, 255, data[at] ^ 1, rng.randrange(256)))]
    return bytes(data)


def _mutated_json(value, rng):
    if not value or not isinstance(value, list | dict) or rng.random() < 0.1:
        return rng.choice([*VALUES, rng.randrange(30)])
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = _mutated_json(value[key], rng)
    return value


def unpacked(data):
    """The directory of an .isel file, and the inflated parts of each section."""
    position = 20 + int.from_bytes(data[16:20], "little")
    directory, parts = json.loads(data[20:position]), {}
    for name, numbers in directory["sections"].items():
        parts[name] = []
        for stored, size in zip(numbers[1::2], numbers[2::2], strict=True):
            part = data[position : position + stored]
            parts[name].append(part if stored == size else zlib.decompress(part))
            position += stored
    return directory, parts


def packed(directory, parts, change=lambda directory: directory):
    """An .isel file with a right checksum."""
    for name, section in parts.items():
        count = len(section[0]) if name in BYTES else directory["sections"][name][0]
        directory["sections"][name] = [count, *(len(part) for part in section for _ in range(2))]
    head = json.dumps(change(directory)).encode()
    checked = b"".join(
        [len(head).to_bytes(4, "little"), head, *(part for section in parts.values() for part in section)]
    )
    return b"\x89ISEL\r\n\x1a" + (1).to_bytes(4, "little") + zlib.crc32(checked).to_bytes(4, "little") + checked


def mutated_isel(data, rng):
    if rng.random() < 0.05:
        return _mutated_bytes(data, rng)[: rng.choice((None, rng.randrange(40)))]
    directory, parts = unpacked(data)
    if rng.random() < 0.15:
        return packed(directory, parts, lambda directory: _mutated_json(directory, rng))
    name = rng.choice([*parts, *[directory["encoding"]] * len(parts)])
    index = rng.randrange(len(parts[name]))
    part = parts[name][index]
    parts[name][index] = (
        _mutated_bytes(part, rng) if name in BYTES else json.dumps(_mutated_json(json.loads(part), rng)).encode()
    )
    return packed(directory, parts)


def exercise(table, data, sample, commands):
    """A command reports an IselError itself, and lets anything else through."""
    with suppress(IselError):
        for seed in range(5):
            run(table, World(seed))
    with tempfile.TemporaryDirectory() as folder:
        for name, content in ("TABLE", data), ("WHOLE", sample.isel), ("DUMP", sample.dump.encode()):
            Path(folder, name).write_bytes(content)
        for command in commands:
            words = [f"{folder}/{word}" if word[:3].isupper() else word for word in command.split()]
            with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")), redirect_stderr(io.StringIO()):
                assert isel(words) in (0, 1, 2), command


def try_seed(seed, samples=(TOY,), command_count=4):
    """Whether the damaged file was opened. Anything but an IselError escapes."""
    rng = random.Random(seed)
    if rng.random() < 0.7:
        sample = _random_sample(rng.randrange(40))
    else:
        sample = _real_sample(*rng.choice(samples), rng.choice(("llvm", "compact")))
    try:
        if seed % 2:
            text = mutated_inc(sample.inc, rng)
            table = read_inc(text, "fuzz.inc", rng.choice((None, None, None, *VERSIONS[:3])))
            data = write_isel(table)  # a command would read the text again, and fill the cache
        else:
            data = mutated_isel(sample.isel, rng)
            table = read_isel(data, "fuzz.isel")
    except IselError:
        return False
    exercise(table, data, sample, rng.sample(COMMANDS, command_count))
    return True


def main():
    parser = fuzz_arguments(__doc__, seconds=60)
    parser.add_argument("--sample", nargs=2, action="append", default=[], metavar=("TABLE", "DUMP"))
    arguments = parser.parse_args()
    samples = [TOY, *map(tuple, arguments.sample)]
    return fuzz(arguments, lambda rng: str(rng.getrandbits(32)), lambda _, seed: try_seed(int(seed), samples), SLOW)


if __name__ == "__main__":
    sys.exit(main())
