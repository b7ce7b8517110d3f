"""The LLVM versions that isel knows. What differs between them is in each package's own `versions` module."""

from typing import Final

OLDEST: Final = 10
NEWEST: Final = 22
NEWEST_SOURCES: Final = 23  # of the TableGen language and LLVM's headers; a newer tree is tried as this one
NEWEST_TABLE: Final = 24  # tables are read further, because Triton is built on an LLVM that is not yet released
