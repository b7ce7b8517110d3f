"""For a node that no pattern fits: the forms that would fit, and a pattern to start from."""

from __future__ import annotations

import re
from collections.abc import Sequence

from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, UNKNOWN, Node, Value, is_chain
from isel.dag.opcodes import folded
from isel.select.settings import Settings
from isel.support.valuetypes import CHAIN, GLUE, shape
from isel.table.model import Table
from isel.table.pattern_text import operand_name
from isel.table.shapes import shape_of
from isel.table.steps import CODE_CHECKS, Op
from isel.tools.explain.explanation import listed
from isel.tools.explain.probe import Probe
from isel.tools.explain.rows import is_other_type
from isel.tools.fit.compare import Comparison
from isel.tools.trace.collect import wanted_by

_TYPE_CHECKS = (Op.CHECK_TYPE, Op.CHECK_TYPE_RES, Op.CHECK_VALUE_TYPE)


def forms_that_fit(probe: Probe, settings: Settings, comparisons: Sequence[Comparison]) -> list[str]:
    """Clauses that each name one way in which the node could differ and be selected."""
    spaces = working_address_spaces(probe, settings)
    if spaces:
        return [f"in address space {listed([*map(str, spaces)])}"]
    clauses = []
    mistyped = [each for each in comparisons if each.fails_only(*_TYPE_CHECKS, *CODE_CHECKS)]
    sources: dict[str, list[str]] = {}
    for result, source in (_signature(probe, each) for each in mistyped if not each.fails_only(*CODE_CHECKS)):
        sources.setdefault(result if source else "", []).append(source or result)
    for result, types in sorted(sources.items()):
        if named := listed(sorted(filter(None, types), key=lambda text: (len(text), text))):
            clauses.append(f"for {result} from {named}" if result else f"for {named}")
    wants: dict[str, list[str]] = {}
    for comparison in comparisons:
        failures = [check for check in comparison.failures if check.op is not Op.CHECK_PATTERN_PREDICATE]
        if len(failures) == 1 and failures[0].op not in _TYPE_CHECKS and _has_the_types(probe, comparison):
            wants.setdefault(operand_name(failures[0].path), []).append(wanted_by(probe.table, failures[0]))
    return clauses + [f"with {subject} as {listed(wanted, most=5)}" for subject, wanted in wants.items()]


def working_address_spaces(probe: Probe, settings: Settings) -> list[int]:
    if probe.tree is None or probe.node is None or probe.node.memory is None:
        return []
    tree, text, spaces = probe.tree, probe.node.memory.text, probe.advisor.address_spaces
    bare = re.sub(r", addrspace \d+", "", text)
    moved = {space: tree._replace(text=tree.text.replace(text, f"{bare}, addrspace {space}", 1)) for space in spaces}
    return [space for space in spaces if probe.works(settings, probe.rules, moved[space])]


def _has_the_types(probe: Probe, comparison: Comparison) -> bool:
    """A table leaves out the type checks that others imply, so their passing is not enough."""
    assert probe.node is not None
    root, operands = shape_of(probe.table, comparison.rule), probe.node.operands
    pairs = ((root.operands[number].type, operands[number].type) for number in root.operands if number < len(operands))
    return not any(is_other_type(wanted, found) for wanted, found in pairs)


def _signature(probe: Probe, comparison: Comparison) -> tuple[str, str]:
    """The pattern's type, and that of an operand if it is the one at fault."""
    root = shape_of(probe.table, comparison.rule)
    others = [str(check.wanted) for check in comparison.failures if check.op in _TYPE_CHECKS and check.path]
    is_root_wrong = any(check.op in _TYPE_CHECKS and not check.path for check in comparison.failures)
    if is_root_wrong or not others:
        return root.type, ""
    return root.type, others[0]


def skeleton(probe: Probe) -> str:
    """TableGen that matches the node, for the user to put an instruction in."""
    if probe.node is not None:
        return _node_skeleton(probe.table, probe.node)
    if (declared := probe.intrinsic) is None:
        return ""
    name = declared.name or "int_" + declared.ir_name.removeprefix("llvm.").replace(".", "_")
    types = [type if shape(type).bits else "node" for type in declared.parameter_types]
    return _pattern(name, (), [f"{type}:{_variable(index)}" for index, type in enumerate(types)])


def _node_skeleton(table: Table, node: Node) -> str:
    values = [value for value in node.operands if not is_chain(value) and value.type != GLUE]
    if node.chain is None and CHAIN in node.types:
        values = values[1:]  # a paste leaves the chain undefined
    results = [type for type in node.types if type not in (CHAIN, GLUE)]
    operands = [_operand(value, _variable(index)) for index, value in enumerate(values)]
    if node.name.startswith("llvm."):
        return _pattern("int_" + node.name.removeprefix("llvm.").replace(".", "_"), results, operands[1:])
    if declared := next((operator.name for operator in table.operators if operator.symbol == node.opcode), ""):
        return _pattern(declared, results, operands)
    name = folded(node.opcode) + "_node"
    return _declaration(name, node, len(results), len(values)) + _pattern(name, results, operands)


def _variable(index: int) -> str:
    return f"${chr(ord('a') + index)}" if index < 26 else f"$operand{index}"


def _operand(value: Value, variable: str) -> str:
    node = value.node
    if node.opcode == "ISD::CONDCODE":
        return node.name.upper()
    if node.opcode == "ISD::VALUETYPE":
        return str(node.value)
    if node.opcode in CONSTANTS | FLOAT_CONSTANTS and node.opcode.startswith("ISD::Target"):
        return f"({value.type} {'timm' if node.opcode in CONSTANTS else 'tfpimm'}:{variable})"
    return f"{'node' if value.type in (UNKNOWN, CHAIN) else value.type}:{variable}"


def _declaration(name: str, node: Node, result_count: int, operand_count: int) -> str:
    properties = ["SDNPHasChain"] * (CHAIN in node.types) + ["SDNPMemOperand"] * (node.memory is not None)
    profile = f"SDTypeProfile<{result_count}, {operand_count}, []>"
    return f'def {name} : SDNode<"{node.opcode}",\n    {profile}, [{", ".join(properties)}]>;\n'


def _pattern(operator: str, results: Sequence[str], operands: Sequence[str]) -> str:
    source = f"({' '.join(filter(None, (operator, ', '.join(operands))))})"
    source = f"({results[0]} {source})" if len(results) == 1 else source
    variables = ", ".join(re.findall(r"\$\w+", source))
    return f"def : Pat<{source},\n          ({' '.join(filter(None, ('INSTRUCTION', variables)))})>;"
