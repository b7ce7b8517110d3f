"""C++ text: the preprocessor, the parser, its tree, and an index of a checkout."""
