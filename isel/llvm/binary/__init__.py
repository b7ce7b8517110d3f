"""Reads the tables and names that TableGen compiled into an LLVM library. The file is read, and never loaded."""
