"""Compare `--emit mir` with the "MachineFunction at end of ISel" of LLVM's logs.

    python -m tests.parity.mir FOLDER... [--table TABLE] [--only REGEX]

A folder holds cases: NAME.json, NAME.ll, NAME.log. Two functions agree when they have the same stack objects, jump
tables and blocks, laid out alike. Two blocks agree when they have the same successors, phis and instructions, as many
of each, computed from the same values, and leave the same values in the registers that other blocks read. Order, the
numbers of other registers, copies and flags such as `nsw` do not count. Floats are compared bit for bit.
"""

import argparse
import re
import struct
import sys
from collections import Counter

from tests.support.nvptx_runs import cases_in

FUNCTION = re.compile(r"(?ms)^# Machine code for function ([^\n]*?): IsSSA.*?^# End machine code")
BLOCK = re.compile(r"(?m)^bb\.(\d+)\b.*\n")
REGISTER = re.compile(r"%(\d+):\w+")
DEFINITION = re.compile(r"\bdef (?:early-clobber )?%(\d+):\w+")
NOISE = re.compile(
    r'("[^"]*")|\b(?:killed|dead|undef|nuw|nsw|exact|nnan|ninf|nsz|arcp|contract|afn|reassoc|nofpexcept|disjoint|nneg'
    r"|samesign|inbounds|unpredictable|noconvergent) |,? debug-location (?:!\d+|<0x\w+>)|(?<=%stack\.)(\d+)\.[-\w.$]+"
    r"|, (?:!\d+|<0x\w+>)(?=,|$| ;)|(?<=\[mem):\w+|<(?:0x\w+|\.\.\.)>| ?;.*"
)
FLOAT = re.compile(r"\b(float|double) (-?\d\.\d+e[-+]\d+)")
SKIPPED = ("successors", "liveins", "DBG_")


def functions(text):
    return {found[1]: found[0] for found in FUNCTION.finditer(text)}


def structure(function):
    """What joins the instructions: stack objects, jump tables, and the blocks in order with their successors."""
    heading, *parts = BLOCK.split(function)
    successors = (re.findall(r"%bb\.\d+", "".join(re.findall("successors: ([^;\n]*)", body))) for body in parts[1::2])
    return (
        re.findall(r"fi#(-?\d+): size=(\d+), align=(\d+)", heading),
        re.findall(r"%jump-table\.\d+:|%bb\.\d+", heading),
        list(zip(parts[::2], successors, strict=True)),
    )


def blocks(function):
    _, *parts = BLOCK.split(function)
    return {int(number): lines(body) for number, body in zip(parts[::2], parts[1::2], strict=True)}


def lines(body):
    kept = (line for line in body.splitlines() if line[:1] == " ")
    plain = (NOISE.sub(lambda found: found[1] or found[2] or "", line).strip() for line in kept)
    return [FLOAT.sub(as_bits, line) for line in plain if line and not line.startswith(SKIPPED)]


def as_bits(found):
    return f"{found[1]} 0x{int.from_bytes(struct.pack('>d', float(found[2]))):X}"


def without_unshared_names(ours, theirs):
    """Instructions that LLVM leaves nameless have other numbers, or names of our own, so their names do not count."""
    if "anonymous_" in theirs:
        known = set(re.findall(r"\w+", theirs)) | {"COPY", "successors"}
        named = r"(?m)(^  | = )([A-Za-z_]\w*)(?!#)\b"
        ours = re.sub(named, lambda found: found[0] if found[2] in known else found[1] + "anonymous", ours)
    return (re.sub(r"\banonymous_\d+", "anonymous", text) for text in (ours, theirs))


def data_flow(block, numbers):
    """How often each computation occurs, and the value of each register. `numbers` names the computations."""
    values, found = {}, Counter()
    for line in block:
        outputs, _, rest = line.partition(" = ") if line.startswith("%") else ("", "", line)
        if rest.startswith("PHI"):  # its registers are in the DAGs, so they keep their numbers
            found[numbers.setdefault((line,), len(numbers))] += 1
            continue
        inputs = [values.get(number, f"%{number}") for number in REGISTER.findall(DEFINITION.sub("", rest))]
        if rest.startswith("COPY") and inputs and outputs:
            values[REGISTER.match(outputs)[1]] = inputs[0]
            continue
        key = numbers.setdefault((re.sub(r"%\d+", "%", f"{outputs} = {rest}"), *inputs), len(numbers))
        found[key] += 1
        defined = REGISTER.findall(outputs) + DEFINITION.findall(rest)
        values.update((number, (key, index)) for index, number in enumerate(defined))
    return found, values


def block_difference(wanted, got, shared_registers):
    numbers = {}
    (wanted_flow, wanted_values), (got_flow, got_values) = data_flow(wanted, numbers), data_flow(got, numbers)
    shapes = [key[0] for key in numbers]
    if wanted_flow != got_flow:
        only_llvm, only_isel = wanted_flow - got_flow, got_flow - wanted_flow
        return f"LLVM has {[shapes[key] for key in only_llvm][:1]}, isel {[shapes[key] for key in only_isel][:1]}"
    differing = (number for number in wanted_values if wanted_values[number] != got_values.get(number))
    return next((f"%{number} holds another value" for number in differing if number in shared_registers), None)


def read_from_elsewhere(block):
    written = {number for line in block for number in DEFINITION.findall(line)}
    written.update(number for line in block if line[0] == "%" for number in REGISTER.findall(line.partition(" = ")[0]))
    by_phis = {number for line in block if " = PHI" in line for number in REGISTER.findall(line)}
    return {number for line in block for number in REGISTER.findall(line)} - written | by_phis


def difference(theirs, ours):
    """Between two functions as text, or None."""
    ours, theirs = without_unshared_names(ours, theirs)
    if "; rounded" in ours:
        return "a float is rounded"
    for what, wanted, got in zip(("stack", "jump tables", "blocks"), structure(theirs), structure(ours), strict=True):
        if wanted != got:
            return f"{what}: LLVM has {wanted}, isel {got}"[:400]
    wanted, got = blocks(theirs), blocks(ours)
    shared_registers = set().union(*map(read_from_elsewhere, wanted.values()))
    faults = ((number, block_difference(wanted[number], got[number], shared_registers)) for number in wanted)
    return next((f"bb.{number}: {fault}" for number, fault in faults if fault), None)


def compare(case, table):
    """(function, difference or None) for each function of the case."""
    ours = functions(case.run(table).mir())
    for name, theirs in functions(case.text(".log")).items():
        yield f"{case.path.stem}: {name}", difference(theirs, ours[name]) if name in ours else "no output"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+")
    parser.add_argument("--table", default="nvptx10")
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    results = [
        result for case in cases_in(arguments.folders, arguments.only) for result in compare(case, arguments.table)
    ]
    faults = [f"{function}: {fault}" for function, fault in results if fault]
    print(*faults[:20], f"mir: {len(results) - len(faults)} of {len(results)} functions agree with LLVM", sep="\n")
    return bool(faults) or not results


if __name__ == "__main__":
    sys.exit(main())
