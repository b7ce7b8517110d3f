"""Fuzz the readers of .inc and .isel files: python -m tests.fuzz.tables [SECONDS [FIRST_SEED]]

A damaged table must either be refused with an IselError, or be safe for everything that reads tables. Most .isel
mutations get a fresh checksum, or they would never reach the decoders.
"""

import json
import random
import re
import sys
import time
import zlib
from contextlib import suppress
from functools import cache

from isel.dag.dump.reader import parse_dags
from isel.formats.compact.encode import compact
from isel.formats.disassemble import disassemble
from isel.formats.inc.read import read_inc
from isel.formats.inc.write import write_inc
from isel.formats.isel_file import read_isel, write_isel
from isel.formats.stats import table_stats
from isel.select.selector import Selector
from isel.support.diagnostics import IselError
from tests.support.tables import World, random_table, run

VERSIONS = (10, 12, 14, 19, 20, 21, 22)
SLOW = 2.0  # seconds of CPU for one small table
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
]
VALUES = [0, 1, -1, 2, 255, 10**9, 10**30, "", "x", "\ud800", None, True, 1.5, [], [0], [[0]], {}]


@cache
def _sample(number):
    table = random_table(number, VERSIONS[number % len(VERSIONS)])
    text = write_inc(table, comments=number % 3 > 0)
    stored = read_inc(text, "sample.inc", table.llvm) if number % 4 == 0 else table
    return re.sub(r"// Matcher table in.*", "", text), write_isel(compact(stored) if number % 2 else stored)


def mutated_inc(rng):
    text = _sample(rng.randrange(40))[0]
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
        count = len(section[0]) if name in ("llvm", "compact", "results") else directory["sections"][name][0]
        directory["sections"][name] = [count, *(len(part) for part in section for _ in range(2))]
    head = json.dumps(change(directory)).encode()
    checked = b"".join(
        [len(head).to_bytes(4, "little"), head, *(part for section in parts.values() for part in section)]
    )
    return b"\x89ISEL\r\n\x1a" + (1).to_bytes(4, "little") + zlib.crc32(checked).to_bytes(4, "little") + checked


def mutated_isel(rng):
    data = _sample(rng.randrange(40))[1]
    if rng.random() < 0.05:
        return _mutated_bytes(data, rng)[: rng.choice((None, rng.randrange(40)))]
    directory, parts = unpacked(data)
    if rng.random() < 0.15:
        return packed(directory, parts, lambda directory: _mutated_json(directory, rng))
    name = rng.choice([*parts, *[directory["encoding"]] * len(parts)])
    is_json = name not in ("llvm", "compact", "results")
    part = parts[name][0]
    parts[name][0] = json.dumps(_mutated_json(json.loads(part), rng)).encode() if is_json else _mutated_bytes(part, rng)
    return packed(directory, parts)


def exercise(table):
    uses = [
        lambda: [run(table, World(seed)) for seed in range(5)],
        lambda: [Selector(table).select(dag) for dag in parse_dags(DUMP, "dump")],
        lambda: "".join(f"{pattern.source} {pattern.result}" for pattern in table.patterns).encode(),
        lambda: "".join(disassemble(table)).encode(),
        lambda: table_stats(table),
        lambda: write_inc(table),
        lambda: write_isel(compact(table)),
    ]
    for use in uses:
        with suppress(IselError):
            use()


def try_seed(seed):
    """Whether the damaged file was opened. Anything but an IselError escapes."""
    rng = random.Random(seed)
    try:
        if seed % 2:
            table = read_inc(mutated_inc(rng), "fuzz.inc", rng.choice((None, None, *VERSIONS[:3])))
        else:
            table = read_isel(mutated_isel(rng), "fuzz.isel")
    except IselError:
        return False
    exercise(table)
    return True


def main(seconds=60, first=0):
    seed, opened, findings = first, 0, {}
    while (start := time.process_time()) < seconds:
        try:
            opened += try_seed(seed)
            if time.process_time() - start > SLOW:
                raise TimeoutError
        except Exception as fault:
            place = fault.__traceback__
            while place.tb_next:
                place = place.tb_next
            findings.setdefault(
                f"{place.tb_frame.f_code.co_filename}:{place.tb_lineno}", f"seed {seed}: {fault!r:.100}"
            )
        seed += 1
    print(f"{seed - first:,} files, {opened:,} opened, {len(findings)} findings")
    for place, finding in findings.items():
        print(place, finding)
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
