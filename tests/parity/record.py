"""Record what real LLVM does on some IR, as cases for the other parity checks and the benchmarks.

    python -m tests.parity.record PYTHON OUT SOURCE... [--count N] [--seed S] [--cpu C --features F --triple T]

PYTHON has the llvmlite of the wanted LLVM: 0.36 for LLVM 10, 0.43 for 14, 0.50 for 22. A SOURCE is an .ll file or a
folder of them, such as llvm/test/CodeGen/NVPTX. A file is compiled as one of its own `RUN: llc` lines says, or else
with the flags given here. Files that this LLVM does not compile are left out.
"""

import argparse
import re
from pathlib import Path
from random import Random

from tests.support.recording import PLAIN, record_case

TRIPLE_OF_MARCH = {"x86-64": "x86_64", "x86": "i686", "arm64": "aarch64", "systemz": "s390x", "bpf": "bpfel"}
WITHOUT_EFFECT = re.compile(r"-+(verify-machineinstrs|asm-verbose|o$|wasm-|disable-wasm-)")


def settings_of(command, own_triple):
    """What an llc command asks for, or None if it has a flag that llvmlite cannot pass on."""
    settings = PLAIN | {"triple": own_triple, "options": []}
    for word in re.sub(r"(-m(?:triple|arch|cpu|attr)) +", r"\1=", command).split():
        name, _, value = word.lstrip("-").partition("=")
        if not word.startswith("-") or word == "-" or WITHOUT_EFFECT.match(word):
            continue
        if name in ("mtriple", "mcpu"):
            settings[name[1:]] = value
        elif name == "march":
            settings["triple"] = settings["triple"] or TRIPLE_OF_MARCH.get(value, value)
        elif name == "mattr":
            settings["features"] = ",".join(filter(None, [settings["features"], value]))
        elif re.fullmatch(r"O\d", name):
            settings["opt"] = int(name[1])
        elif name.startswith("nvptx-"):
            settings["options"].append(word.lstrip("-"))
        else:
            return None
    return settings if settings["triple"] else None


def ways_to_compile(text, given):
    commands = re.findall(r"RUN:\s+llc\s([^|\n]*)", re.sub(r"\\\n;\s*RUN:", " ", text))
    own_triple = next(iter(re.findall(r'target triple = "(.*)"', text)), "")
    ways = [settings_of(command, own_triple) for command in commands]
    return [way for way in ways if way] if "RUN:" in text else [given]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python")
    parser.add_argument("out", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--count", type=int, help="a random sample of so many files (default: all)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--largest", type=int, default=1 << 30, metavar="BYTES", help="leave out IR longer than this")
    for name in ("triple", "cpu", "features"):
        parser.add_argument(f"--{name}", default=PLAIN[name])
    arguments = parser.parse_args()
    given = {name: getattr(arguments, name) for name in ("triple", "cpu", "features")}
    files = [file for source in arguments.sources for file in sorted(source.glob("*.ll")) or [source]]
    random, recorded = Random(arguments.seed), 0
    arguments.out.mkdir(parents=True, exist_ok=True)
    for file in random.sample(files, len(files)):
        text = file.read_text(errors="replace")
        ir, ways = re.sub(r"(?m)^\s*;.*\n", "", text), ways_to_compile(text, given)
        if recorded == arguments.count or not ways or "define " not in ir or len(ir) > arguments.largest:
            continue
        path = arguments.out / file.stem.replace(".", "_")
        if record_case(arguments.python, ir, path, **random.choice(ways)):
            recorded += 1
        else:
            for left in arguments.out.glob(f"{path.name}.*"):
                left.unlink()
    print(f"{recorded} cases in {arguments.out}")


if __name__ == "__main__":
    main()
