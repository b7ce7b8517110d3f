"""Our models of the classes and functions of LLVM and of the standard library that involve no DAG."""
