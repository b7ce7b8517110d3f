"""The LLVM versions that isel knows. What differs between them is in each package's own `versions` module."""

from typing import Final

OLDEST: Final = 10
NEWEST: Final = 22
