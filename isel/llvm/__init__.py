"""Running a real LLVM."""
