"""Holding a selection against LLVM's own."""
