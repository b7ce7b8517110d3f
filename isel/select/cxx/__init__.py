"""LLVM's classes, for the C++ evaluator."""
