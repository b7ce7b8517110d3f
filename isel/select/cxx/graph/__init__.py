"""Our models of SelectionDAG and its nodes, one family of classes in each file."""
