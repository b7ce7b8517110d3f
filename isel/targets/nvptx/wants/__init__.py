"""The instructions that kernel writers miss, and what keeps LLVM from using each."""
