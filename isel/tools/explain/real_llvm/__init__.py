"""Answers that come from trials on real LLVM, and need no table."""
