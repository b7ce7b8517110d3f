"""Our models of what surrounds a DAG: the function, the target machine, and the classes that TableGen writes."""
