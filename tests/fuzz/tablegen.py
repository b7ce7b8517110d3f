"""Fuzz everything that takes a .td file: any input must give its output or an IselError, and quickly.

    nice python tests/fuzz/tablegen.py [--seconds 600] [--seed N] [--out DIR]
    nice python tests/fuzz/tablegen.py --tblgen LLVM_TBLGEN --llvm N     # also compare with real LLVM

Inputs are random programs and the test fixtures, which are printed as text and JSON; and targets, which are written in
each format of table, read again, shown and linted. Most are damaged first. Each finding is saved in DIR.
"""

import argparse
import io
import itertools
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[0] = str(TESTS.parent)

from isel.cli.main import main as run_isel  # noqa: E402
from isel.support.diagnostics import IselError  # noqa: E402
from isel.tablegen.eval.operators.signatures import SIGNATURES  # noqa: E402
from isel.tablegen.listing import json_listing, text_listing  # noqa: E402
from isel.tablegen.load import load_records  # noqa: E402
from tests.support.random_tablegen import random_program  # noqa: E402
from tests.support.random_targets import random_target  # noqa: E402

HANG_SECONDS = 20
TARGET_SHARE = 0.02  # of the inputs; they take most of the time
PIECE = re.compile(r'\s+|"[^"\n]*"|[!$#]?\w+|.', re.DOTALL)
ODD_VALUES = ["?", "[]", "{}", "()", "[?]", "{?}", "-1", "0", "64", "0b1", "-9223372036854775808", "1000000", "NAME"]
WORDS = (
    '<> [{ }] /* */ // # ... - 0b 0x " \\ \0 é bits<0> code field let in def defm class multiclass foreach if then '
    "else defvar defset deftype assert dump include append prepend"
)
SPECIALS = [*ODD_VALUES, *WORDS.split(), "\n#ifdef A\n", "\n#else\n", "\n#endif\n", "\n#define A\n"]


class Hang(Exception):
    pass


def kind(piece):
    return "operator" if piece[0] == "!" else "word" if piece[0].isalnum() or piece[0] == '"' else "mark"


def damaged(text, chance, gently=False):
    pieces = PIECE.findall(text)
    for _ in range(1 if gently else chance.choice([1, 1, 1, 2, 5])):
        solid = [place for place, piece in enumerate(pieces) if not piece.isspace()] or [0]
        place, other, how = chance.choice(solid), chance.choice(solid), chance.random() * (0.45 if gently else 1)
        if how < 0.65 and pieces:
            # Like for like, so that most inputs get past the parser.
            place = chance.choice([place for place in solid if kind(pieces[place]) != "mark"] or solid)
            alike = [pieces[other] for other in solid if kind(pieces[other]) == kind(pieces[place])]
            others = list(SIGNATURES) if pieces[place][0] == "!" else ODD_VALUES
            pieces[place] = chance.choice(alike if how < 0.4 else others)
        elif how < 0.8:
            pieces.insert(place, chance.choice(SPECIALS))
        elif how < 0.9:
            del pieces[place : place + chance.choice([1, 1, 3, 50, 10**6])]
        else:
            pieces[place:place] = pieces[other : other + chance.randint(1, 12)] * chance.choice([1, 1, 2, 700])
    return "".join(pieces)


def outcome(path, llvm):
    """The listing, or None when the input is refused."""
    try:
        records = load_records(path, llvm=llvm)
        "".join(json_listing(records))
        return "".join(text_listing(records))
    except IselError as error:
        assert error.location, error
        str(error)
        return None


def command(*arguments, allowed=(0,)):
    output, errors = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with redirect_stdout(output), redirect_stderr(errors):
        status = run_isel(list(map(str, arguments)))
    assert status in allowed, f"{arguments[0]} gave status {status}: {errors.getvalue()[-200:]}"
    return status, output.buffer.getvalue().decode()


def every_format(path, llvm):
    """Whether the target compiles. If so, each of its tables must be of use, and all must be the same table."""
    source, folder = (path, "--llvm", llvm), path.parent
    status, _ = command("gen", *source, "-d", folder / "table.d", "-o", folder / "table.inc", allowed=(0, 2))
    if status:
        return False
    _, bare = command("gen", *source, "--omit-comments")
    tables = [folder / "table.inc"]
    for encoding in ("llvm", "compact"):
        tables.append(folder / f"{encoding}.isel")
        command("gen", *source, "--encoding", encoding, "-o", tables[-1])
        assert command("gen", tables[-1], "--omit-comments")[1] == bare, f"the {encoding} encoding changes the table"
    for table in tables:
        for view in (["--stats"], ["--disassemble"], ["--op", "add"]):
            command("show", table, *view, allowed=(0, 1, 2) if "--op" in view else (0,))
        json.loads(command("show", table, "--stats", "--json")[1])
    command("lint", tables[-1], allowed=(0, 1))
    json.loads(command("lint", tables[-1], "--json", allowed=(0, 1))[1])
    return True


def some_target(chance):
    """Its text, and the LLVM version to compile it for."""
    if chance.random() < 0.4:
        return random_target(chance.randrange(1 << 30), 10, 12), chance.choice([10, 14, 16])
    if chance.random() < 0.5:
        return (TESTS / "compiler" / "two_modes.td").read_text(), chance.choice([22, 23, 24])
    return (TESTS.parent / "tables" / "toy" / "toy.td").read_text(), chance.choice([10, 11, 13, 14, 17, 18, 21, 23])


def disagreement(tblgen, llvm, path, listing):
    try:
        done = subprocess.run([tblgen, path], capture_output=True, timeout=HANG_SECONDS, check=False)
    except subprocess.TimeoutExpired:
        return None
    if done.returncode < 0:
        return None  # LLVM crashed, so it has no answer
    if done.returncode:
        # Old versions refuse much that newer ones accept, and isel accepts it in all.
        return None if listing is None or llvm < 21 else "only LLVM refuses"
    return "only isel refuses" if listing is None else None if listing.encode() == done.stdout else "records differ"


def raise_hang(*_):
    raise Hang


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir(), "isel-fuzz"))
    parser.add_argument("--tblgen")
    parser.add_argument("--llvm", type=int)
    parser.add_argument("--damage", type=float, default=0.85, help="the share of inputs that are damaged")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    fixtures = [path.read_text() for path in sorted((TESTS / "tablegen" / "fixtures").glob("*.td"))]
    signal.signal(signal.SIGVTALRM, raise_hang)
    scratch = tempfile.TemporaryDirectory()
    os.environ["ISEL_CACHE_DIR"] = scratch.name
    path, counts, findings = Path(scratch.name, "input.td"), Counter(), Counter()
    for number in itertools.takewhile(lambda _: time.process_time() < options.seconds, itertools.count()):
        chance = random.Random(f"{options.seed} {number}")
        is_target = not options.tblgen and chance.random() < TARGET_SHARE
        if is_target:
            text, llvm = some_target(chance)
        else:
            llvm = options.llvm or chance.choice([10, 14, 21, 22, 23])
            text = random_program(chance, llvm)
        if chance.random() < options.damage:
            text = damaged(text if is_target or chance.random() < 0.5 else chance.choice(fixtures), chance, is_target)
        path.write_text(text)
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
        try:
            if is_target:
                counts["compiled" if every_format(path, llvm) else "refused"] += 1
                finding = None
            else:
                listing = outcome(path, llvm)
                counts["refused" if listing is None else "loaded"] += 1
                finding = options.tblgen and disagreement(options.tblgen, llvm, path, listing)
        except Exception as fault:
            frame = traceback.extract_tb(fault.__traceback__)[-1]
            finding = f"{fault!r:.300} at {Path(frame.filename).name}:{frame.lineno}"
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if finding:
            findings[finding] += 1
            if findings[finding] <= (20 if options.tblgen else 1):
                saved = options.out / f"{options.seed}-{number}.td"
                saved.write_text(text)
                print(f"{saved} (LLVM {llvm}): {finding}", flush=True)
    scratch.cleanup()
    print(*(f"{counts[end]} {end}," for end in ("loaded", "compiled", "refused")), f"{findings.total()} findings")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
