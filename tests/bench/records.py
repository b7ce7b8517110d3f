"""Time and memory of the TableGen front end alone, cold, as ratios to all of `llvm-tblgen -gen-dag-isel`.

python -m tests.bench.records LLVM_TREE LLVM_TBLGEN [TARGET...]
"""

import sys

from isel.formats.checkout import find_target
from tests.bench.compile import measure

LOAD = "import sys; from isel.tablegen.load import load_records; load_records(sys.argv[1], sys.argv[2:-2])"


def main(tree, tblgen, *names):
    for name in names or ["NVPTX", "X86"]:
        target = find_target(tree, name)
        ours = measure([sys.executable, "-c", LOAD, target.path, *target.include_dirs])
        theirs = measure([tblgen, "-gen-dag-isel", target.path, *(f"-I{folder}" for folder in target.include_dirs)])
        sides = " against ".join(f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in (ours, theirs))
        print(f"{name}: {sides}: time {ours[0] / theirs[0]:.1f}x, memory {ours[1] / theirs[1]:.1f}x", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
