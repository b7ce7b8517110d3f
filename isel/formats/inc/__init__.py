"""The `.inc` file that LLVM builds with."""
