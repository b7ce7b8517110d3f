"""LLVM's own layout of the matcher table."""
