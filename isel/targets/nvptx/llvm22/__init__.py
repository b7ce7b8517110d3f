"""NVPTX's hand-written selection and operand spelling in LLVM 22."""
