"""A table that is compiled root by root, against the whole one: `python -m tests.parity.excerpts TREE TARGET...`.

Every root, in a random order, must have the same steps, and every instruction the same description.
"""

import sys

from isel.formats.load import find_source
from tests.support.excerpts import differences, excerpt_and_whole


def main():
    tree, *targets = sys.argv[1:]
    has_differences = False
    for target in targets:
        excerpt, whole = excerpt_and_whole(find_source(None, (), (), None, tree, target))
        found = list(differences(excerpt, whole))
        has_differences |= bool(found)
        print(
            f"{target}: {len(whole.steps[0].cases)} roots, {len(found)} differences", *found[:5], sep="\n  ", flush=True
        )
    return has_differences


if __name__ == "__main__":
    sys.exit(main())
