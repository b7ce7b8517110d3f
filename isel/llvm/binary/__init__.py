"""Reads the tables and names that TableGen compiled into an LLVM library."""
