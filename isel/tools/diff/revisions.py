"""The TableGen files of a git revision, in a folder of their own."""

from __future__ import annotations

import io
import os
import re
import subprocess

from isel.support.diagnostics import IselError, Location
from isel.table.description import Place
from isel.table.model import Table

# All that compiling reads: CMakeLists.txt names a target's top file, and it or LLVMVersion.cmake the version.
_WANTED = re.compile(r"\.td$|(?:^|llvm/|lib/Target/[^/]+/)CMakeLists\.txt$|LLVMVersion\.cmake$")
_REGULAR_FILE = b"100"


def extract(revision: str, within: str, into: str) -> str:
    """`within` is a folder of the repository. Returns its copy, which is `into` or lies in it."""
    prefix = _git(within, "rev-parse", "--show-prefix").decode().strip()
    listing = _git(within, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", revision)
    entries = (entry.split(b"\t", 1) for entry in listing.split(b"\0") if entry.startswith(_REGULAR_FILE))
    blobs = {os.fsdecode(path): details.split()[2] for details, path in entries}
    blobs = {path: blob for path, blob in blobs.items() if _WANTED.search(path) and ".." not in path.split("/")}
    contents = io.BytesIO(
        _git(within, "cat-file", "--batch", request=b"".join(blob + b"\n" for blob in blobs.values()))
    )
    for path in blobs:
        *_, size = contents.readline().split()
        if not size.isdigit():
            raise IselError(f"git does not have {path} of {revision}", Location(within))
        os.makedirs(os.path.dirname(copy := os.path.join(into, path)), exist_ok=True)
        with open(copy, "wb") as file:
            file.write(contents.read(int(size) + 1)[:-1])
    return os.path.join(into, prefix)


def with_places_in(revision: str, table: Table, folder: str) -> Table:
    """Its patterns are said to be at `REVISION:/path`, since the folder does not last."""

    def moved(place: Place) -> Place:
        return (
            place._replace(file=os.path.normpath(place.file).replace(folder, f"{revision}:")) if place.file else place
        )

    patterns = [
        info._replace(place=moved(info.place), instantiated_at=tuple(map(moved, info.instantiated_at)))
        for info in table.patterns
    ]
    return table.replaced({"patterns": patterns})


def _git(folder: str, *arguments: str, request: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], input=request, capture_output=True, check=False)
    except OSError as fault:
        raise IselError(f"cannot run git: {fault.strerror}") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
        raise IselError(f"git says: {cause}", Location(folder))
    return done.stdout
