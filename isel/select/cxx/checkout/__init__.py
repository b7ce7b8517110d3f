"""Runs a back end's own C++, from a checkout of LLVM."""
