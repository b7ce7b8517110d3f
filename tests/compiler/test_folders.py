from tests.project.test_layers import OWN_IMPORTS

ORDER = ["versions", "faults", "target", "inference", "patterns", "matcher", "driver", "on_demand"]


def test_each_folder_of_the_compiler_imports_only_from_those_before_it():
    def rank(module):
        return ORDER.index(module.split(".")[2])

    inside = [module for module in OWN_IMPORTS if module.startswith("isel.compiler.")]
    uses = [(module, used) for module in inside for used in OWN_IMPORTS[module] if used in inside]
    assert len(uses) > 50
    assert [(module, used) for module, used in uses if rank(used) > rank(module)] == []
