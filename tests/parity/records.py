"""Compare `isel records` with llvm-tblgen on an LLVM source tree.

    python tests/parity/records.py LLVM_DIR LLVM_TBLGEN tests   [NAME...]   # test/TableGen, with each RUN line's -D
    python tests/parity/records.py LLVM_DIR LLVM_TBLGEN targets [NAME...]   # lib/Target/*
    python tests/parity/records.py LLVM_DIR LLVM_TBLGEN headers [NAME...]   # include/, which an installation has too

LLVM_DIR holds include/ and lib/. Both the text and the JSON must be equal byte for byte, but for the JSON's source
locations. A file that llvm-tblgen rejects must be rejected on the same line.
"""

import argparse
import difflib
import itertools
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from isel.support.diagnostics import IselError
from isel.tablegen.listing import json_listing, text_listing
from isel.tablegen.load import load_records

LOCATIONS = re.compile(r'"!locs":\[[^\]]*\],')
ERROR_PLACE = re.compile(r"^(.*?):(\d+):\d+: error:", re.MULTILINE)
LISTINGS = {"text": (text_listing, []), "json": (json_listing, ["--dump-json"])}


def suite_cases(tree):
    folder = tree / "test" / "TableGen"
    for path in sorted(folder.rglob("*.td")):
        text = path.read_text(errors="replace").replace("\\\n", " ")
        commands = re.findall(r"RUN:.*llvm-tblgen([^|\n]*)", text)
        for defines in sorted({(), *(tuple(re.findall(r"\s-D ?(\w+)", command)) for command in commands)}):
            name = " ".join([str(path.relative_to(folder)), *(f"-D{define}" for define in defines)])
            yield name, path, [tree / "include", path.parent, path.parent / "Common", folder / "Common"], defines


def target_cases(tree):
    for folder in sorted((tree / "lib" / "Target").iterdir()):
        for path in sorted(folder.glob("*.td")):
            if 'include "llvm/Target/Target.td"' in path.read_text(errors="replace") and (
                path.stem in (folder.name, "PPC", "R600")
            ):
                yield path.stem, path, [tree / "include", folder], ()


def header_cases(tree):
    for name in ("Target/Target.td", "IR/Attributes.td", "IR/RuntimeLibcalls.td", "Analysis/TargetLibraryInfo.td"):
        if (path := tree / "include" / "llvm" / name).exists():
            yield name, path, [tree / "include"], ()


SUITES = {"tests": suite_cases, "targets": target_cases, "headers": header_cases}


def first_difference(ours, theirs, form):
    """Reads `theirs` in step with ours, since a listing can take gigabytes."""
    pending = ""
    for piece in ours:
        piece = LOCATIONS.sub("", piece) if form == "json" else piece
        while len(pending) < len(piece) + 8192 and (more := theirs.read(max(len(piece), 1 << 14))):
            pending = LOCATIONS.sub("", pending + more) if form == "json" else pending + more
        if not pending.startswith(piece):
            lines = [text.replace(',"', ',\n"').splitlines() for text in (pending[: len(piece) + 200], piece)]
            changes = itertools.islice(difflib.unified_diff(*lines, "llvm", "isel", n=0, lineterm=""), 2, 9)
            return "\n".join([f"{form} differs at {piece[:60].splitlines()[0]}", *(line[:400] for line in changes)])
        pending = pending[len(piece) :]
    return f"{form} lacks {pending[:80]!r}" if pending else None


def compare(options, path, include_dirs, defines):
    """What differs, or None; and whether llvm-tblgen accepts the file."""
    command = [options.tblgen, path, *(f"-I{folder}" for folder in include_dirs), *(f"-D{name}" for name in defines)]
    records = error = None
    try:
        records = load_records(path, include_dirs, defines, llvm=options.llvm)
    except IselError as failure:
        error = failure
    for form in options.forms.split(","):
        listing, flags = LISTINGS[form]
        with tempfile.TemporaryFile("w+", errors="replace", newline="") as output:
            done = subprocess.run([*command, *flags], stdout=output, stderr=subprocess.PIPE, check=False)
            message = done.stderr.decode(errors="replace")
            if done.returncode:
                place = ERROR_PLACE.search(message)
                if error and (
                    not place or (Path(place[1]), int(place[2])) == (Path(error.location.file), error.location.line)
                ):
                    return None, False
                return f"llvm: {message[place.start() if place else 0 :][:400]}\nisel: {error or 'accepts it'}", False
            if error:
                return f"llvm accepts it\nisel: {error}", True
            output.seek(0)
            if difference := first_difference(listing(records), output, form):
                return difference, True
    return None, True


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path)
    parser.add_argument("tblgen")
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("names", nargs="*", help="only the cases whose names begin so")
    parser.add_argument("--llvm", type=int, help="passed to isel")
    parser.add_argument("--forms", default="text,json")
    options = parser.parse_args()
    results = []
    for name, *case in SUITES[options.suite](options.tree):
        if name.startswith(tuple(options.names) or ""):
            start = time.process_time()
            difference, accepted = compare(options, *case)
            results.append((not difference, accepted))
            if difference or options.suite != "tests":
                print(f"== {name} ({time.process_time() - start:.1f} s): {difference or 'equal'}", flush=True)
    for label, accepted in (("accepted", True), ("rejected", False)):
        group = [same for same, was_accepted in results if was_accepted == accepted]
        print(f"{label} by llvm-tblgen: {sum(group)} of {len(group)} agree")
    return 0 if results and all(same for same, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main())
