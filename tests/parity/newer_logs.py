"""Select the logs of the installed Triton with the bundled table: `python -m tests.parity.newer_logs SOURCE...`.

A SOURCE is as in triton.py.
The statements of each function that isel prints must be LLVM's, apart from registers, labels, jumps, copies, how often
one occurs, and what LLVM's later passes rewrite. Where ptxas assembles LLVM's module, it must assemble ours.
"""

import re
import sys
from collections import Counter

import isel
from tests.parity.ptxas import complaints
from tests.parity.triton import OPTIONS, compiled

HEAD = r"(?ms)^[.\w ]*\.(?:func|entry)\s+(?:\([^)]*\)\s*)?([\w$]+)[^;{]*^\{(.*?)"
OURS, THEIRS = re.compile(HEAD + r"^\}"), re.compile(HEAD + "// -- End function")
FRAME = r"add\.u(?:32|64) R,R\d*,\d+$|cvta(?:\.to)?\.local|cvt\.u\d+\.u\d+"
IGNORED = rf"\.|L :|mov\.\w+ R,[\w$-]+$|(?:@!?R )?bra\b|not\.pred|{FRAME}"
RESPELLED = {
    r"(?m)//.*|^\s*\.loc.*|^\s*[\w$]+:(?!:)": "",
    r"%(?:r|rs|rd|rq|p|f|fd)\d+|%SPL?": "R",
    r"\$L_\w+|prototype_\d+|__local_depot\d+|JTI\d+_\d+": "L",
    r"::(?:func|entry)\b": "",
    r"0x([0-9a-f]+)U": lambda found: str(int(found[1], 16)),
    r"(ld|st)\.(?:local|param)(\S+)\s(.*?)\[(?!param\d|retval|func_retval)[^\]]*\]": r"\1.own\2 \3[]",  # frames, byval
    r"(?m)^(\s*(?:tex|suld|sust|txq|suq)\.[^\[]*\[)\w+": r"\1R",  # handles of images
}


def statements(body):
    for old, new in RESPELLED.items():
        body = re.sub(old, new, body)
    found = (re.sub(r" ?([,{}()]) ?", r"\1", " ".join(statement.split())).lstrip("{}") for statement in body.split(";"))
    return {statement for statement in found if statement and not re.match(IGNORED, statement)}


def main():
    counts = Counter()
    for path, _, (triple, cpu, features, fuses), log, ptx in compiled(sys.argv[1:]):
        options = dict.fromkeys(OPTIONS, "") | {"fp-contract": "fast" if fuses else "on"}
        config = isel.Config(table="nvptx22", triple=triple, cpu=cpu, features=features, options=options, ir=path)
        theirs = dict(THEIRS.findall(ptx))
        if not theirs:
            continue
        try:
            result = isel.select_instructions(log, config)
        except isel.IselError as error:
            counts["refused"] += len(theirs)
            print(f"REFUSED {path.stem}: {error}"[:400])
            continue
        failed = set(re.findall(r"in function '([^']*)'", " ".join(result.failures)))
        ours = {name: body for name, body in OURS.findall(result.text) if name not in failed}
        if not any("newer than" in note for note in result.notes):
            print(f"UNWARNED {path.stem}")
        if not result.failures and (said := complaints(result.text)) and not complaints(ptx):
            counts["modules that ptxas rejects"] += 1
            print(f"REJECTED {path.stem}: {said}"[:400])
        for failure in result.failures:
            print(f"REPORTED {path.stem}: {' '.join(failure.split())}"[:500])
        for name, body in theirs.items():
            if name not in ours:
                counts["reported"] += 1
            elif (mine := statements(ours[name])) == (wanted := statements(body)):
                counts["the same"] += 1
            else:
                counts["different"] += 1
                only_ours, only_theirs = sorted(mine - wanted)[:4], sorted(wanted - mine)[:4]
                print(f"DIFFERENT {path.stem} {name}: ours {only_ours}, LLVM's {only_theirs}")
    print(dict(counts))
    return bool(counts["different"] or counts["refused"] or counts["modules that ptxas rejects"])


if __name__ == "__main__":
    sys.exit(main())
