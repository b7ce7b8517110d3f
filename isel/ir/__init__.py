"""What isel reads of LLVM IR."""
