"""Trials on real LLVM: many small compilations, to find out what it takes for some IR to compile."""
