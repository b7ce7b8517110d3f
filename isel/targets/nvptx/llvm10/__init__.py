"""NVPTX's hand-written selection in LLVM 10 to 14."""
