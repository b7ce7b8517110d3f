"""Patterns as people read them: close to how they are written, with LLVM's type sets left out."""

from __future__ import annotations

import os

from isel.dag.opcodes import name_for
from isel.support.tuples import NamedTuple
from isel.table import description
from isel.table.description import PatternInfo, Place, PredicateUse, Tree
from isel.table.model import Table
from isel.table.rules import Path, Rule, rule_at
from isel.table.shapes import Shape, shape_of
from isel.table.steps import Op

_LEAF_CHECKS = {
    Op.CHECK_INTEGER: description.INTEGER,
    Op.CHECK_COND_CODE: description.CONDITION_CODE,
    Op.CHECK_VALUE_TYPE: description.VALUE_TYPE,
}


class PatternText(NamedTuple):
    source: str  # (add:i32 GPR:$a, simm12:$b)
    result: str  # (ADDri $a, $b)
    instruction: str  # the outermost of the result, or nothing
    condition: str  # by name where the table has names, and else as C++
    file: str
    line: int
    instantiated_at: tuple[Place, ...] = ()

    @property
    def name(self) -> str:
        return f"the pattern for {self.instruction}" if self.instruction else "the pattern"

    @property
    def place(self) -> str:
        """Short: the file's name without its folders."""
        return f"{os.path.basename(self.file)}:{self.line}" if self.line else os.path.basename(self.file)

    @property
    def definition(self) -> str:
        """The line that makes this very pattern: for one of a multiclass, the outermost `defm`."""
        file, line = self.instantiated_at[-1] if self.instantiated_at else (self.file, self.line)
        return self._replace(file=file, line=line).place

    @property
    def origin(self) -> str:
        """The place, and for a pattern of a multiclass that of the outermost `defm`."""
        if not self.instantiated_at:
            return self.place
        file, line = self.instantiated_at[-1]
        return f"{self.place} via {line if file == self.file else f'{os.path.basename(file)}:{line}'}"

    def __str__(self) -> str:
        return f"{self.source} -> {self.result}" if self.result else self.source

    def as_json(self) -> dict[str, object]:
        places = [{"file": file, "line": line} for file, line in self.instantiated_at]
        return {**self._asdict(), "instantiated_at": places}


def describe(table: Table, pattern: int) -> PatternText:
    info = table.patterns[pattern]
    outermost = info.result.name if info.result.kind == description.INSTRUCTION else ""
    source = source_text(table, source_of(table, pattern))
    return PatternText(
        source, result_text(info.result), outermost, condition_text(info), *info.place, info.instantiated_at
    )


def written_patterns(table: Table) -> list[int]:
    """For each pattern of the table, the first of those that come from the same record. An .inc does not say."""
    if table.imported:
        return list(range(len(table.patterns)))
    firsts: dict[str, int] = {}
    return [firsts.setdefault(info.name, index) for index, info in enumerate(table.patterns)]


def condition_text(info: PatternInfo) -> str:
    if info.predicates and not any(name.startswith("anonymous_") for name in info.predicates):
        return ", ".join(info.predicates)
    return " && ".join(conjuncts(info.condition)).replace("Subtarget->", "") or "true" * bool(info.condition)


def conjuncts(condition: str) -> list[str]:
    """The predicates that `(a) && (b)` was joined from, less those that are always true."""
    parts, depth, start = [], 0, 0
    for position, character in enumerate(condition):
        depth += (character == "(") - (character == ")")
        if depth == 0 and condition.startswith("&&", position):
            parts.append(condition[start:position])
            start = position + 2
    bare = (_unbracketed(" ".join(part.split())) for part in (*parts, condition[start:]))
    return [part for part in bare if part not in ("", "true")]


def _unbracketed(text: str) -> str:
    depth = 0
    for position, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if depth == 0 and position < len(text) - 1:
            return text
    return text[1:-1].strip() if text.startswith("(") and "||" not in text else text


def source_text(table: Table, tree: Tree, shows_type: bool = True) -> str:
    """A fragment's predicate follows its node in angle brackets: `(ld<load> ...)`, `imm<simm12>:$b`."""
    name, children = tree.name, tree.children
    if name.startswith("intrinsic_") and children and children[0].kind == description.INTEGER:
        name, children = intrinsic_name(table, int(children[0].name)), children[1:]
    named = [use.fragment for use in tree.predicates if not use.fragment.startswith("anonymous_")]
    if tree.predicates:
        name += f"<{named[-1] if named else '...'}>"
    if shows_type and tree.types and (children or not tree.binding or tree.kind == description.OPERATOR):
        name += ":" + ",".join(tree.types)
    if children:
        keeps_type = [bool(child.children) and child.types != tree.types for child in children]
        name = f"({name} {', '.join(map(source_text, [table] * len(children), children, keeps_type))})"
    elif name == "?" and tree.binding:
        return f"${tree.binding}"
    return f"{name}:${tree.binding}" if tree.binding else name


def result_text(tree: Tree) -> str:
    if tree.binding and not tree.children:
        return f"${tree.binding}"
    if tree.kind not in description.CALL_KINDS:
        return tree.name
    return f"({tree.name} {', '.join(map(result_text, tree.children))})" if tree.children else f"({tree.name})"


def intrinsic_name(table: Table, number: int) -> str:
    return table.intrinsic_names.get(number) or f"intrinsic#{number}"


def operand_name(path: Path) -> str:
    """Operands are numbered as in a dump, where a chain counts."""
    return f"operand {'.'.join(map(str, path))}" if path else "the node"


def source_of(table: Table, pattern: int) -> Tree:
    """The pattern's source. For a table that was written without comments, it is rebuilt from the checks."""
    source = table.patterns[pattern].source
    if source.name != "?" or not table.imported:
        return source
    if pattern >= len(table.finish_offsets):
        return source
    rule = rule_at(table, table.finish_offsets[pattern])  # there, each finishing item is a pattern
    return source if rule is None else checked_tree(table, rule)


def checked_tree(table: Table, rule: Rule) -> Tree:
    """What the rule's checks alone say of its source."""
    return _tree_of(table, shape_of(table, rule))


def _tree_of(table: Table, shape: Shape) -> Tree:
    checked_type = shape.wanted(Op.CHECK_TYPE)
    types = (str(checked_type),) if checked_type else ()
    for op, kind in _LEAF_CHECKS.items():
        if (wanted := shape.wanted(op)) is not None:
            return Tree(kind, str(wanted).removeprefix("ISD::"), types)
    if (complex_pattern := shape.wanted(Op.CHECK_COMPLEX_PAT)) is not None:
        return Tree(description.COMPLEX, table.complex_patterns[int(complex_pattern)].function, types)
    uses = tuple(PredicateUse(table.node_predicates[n].name) for n in shape.all_wanted(Op.CHECK_PREDICATE))
    if not shape.opcode:
        return Tree(description.OTHER_LEAF, "?", types, predicates=uses)
    numbers = range(shape.has_chain, max(shape.operands, default=-1) + 1)
    children = [_tree_of(table, shape.at((number,))) for number in numbers]
    for op in (Op.CHECK_AND_IMM, Op.CHECK_OR_IMM):
        if (mask := shape.wanted(op)) is not None:
            children[1:] = [Tree(description.INTEGER, str(mask))]
    return Tree(description.OPERATOR, name_for(shape.opcode), types, tuple(children), predicates=uses)
