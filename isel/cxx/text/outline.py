"""Finds where each function, class, enumerator, variable and macro of one file is."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate

from tree_sitter import Node

from isel.cxx.text.entries import ALIAS, CLASS, ENUM, ENUMERATOR, FUNCTION, MACRO, OPTION, PROTOTYPE, VARIABLE
from isel.cxx.text.grammar import concrete_tree, plain_name, text_of
from isel.cxx.text.parser import declarator_chain
from isel.cxx.text.preprocess import clean, without_bodies
from isel.support.tuples import NamedTuple

_CLASSES = ("class_specifier", "struct_specifier")


class Outline(NamedTuple):
    # By last name, a line for each: kind, scope, start, end, line, whether other files see it, and a class's bases.
    # Text loads much faster than lists would, and few names are ever asked for.
    names: dict[str, str]
    includes: list[str]
    usings: list[str]  # the namespaces that `using` opens anywhere in the file, or takes a name from


def outline(source: str) -> Outline:
    text, includes, defines = clean(source)
    usings = re.findall(r"using(?<!\wusing)\s+(?:namespace\s+([\w:]+)|([\w:]+)::\w+)\s*;", text)
    opened = dict.fromkeys((whole or part).removeprefix("::").removeprefix("llvm::") for whole, part in usings)
    skeleton = _Squeezed(without_bodies(text))
    finder = _Finder(skeleton)
    finder.visit_all(concrete_tree(skeleton.text), (), is_public=True)
    for name, start, end in defines:
        finder.names[name] = finder.names.get(name, "") + f"{MACRO}\t\t{start}\t{end}\t0\t\t\n"
    return Outline(finder.names, [name for name, _ in includes], list(opened))


class _Squeezed:
    """A text without its long runs of blanks, which are most of it, and which the parser is slow to pass over."""

    def __init__(self, whole: str) -> None:
        gaps = [(found.start() + 1, found.end() - 1) for found in re.finditer(r"[ \n][ \n]{15,}+", whole)]
        self._starts = [0, *(end for _, end in gaps)]  # of each piece that is kept
        pieces = [whole[start:end] for start, (end, _) in zip(self._starts, [*gaps, (len(whole), 0)], strict=True)]
        self._squeezed_starts = list(accumulate(map(len, pieces), initial=0))[:-1]
        self._line_ends = list(accumulate([len(line) + 1 for line in whole.split("\n")]))
        self.text = "".join(pieces)

    def _offset(self, squeezed: int) -> int:
        piece = bisect_right(self._squeezed_starts, squeezed) - 1
        return self._starts[piece] + squeezed - self._squeezed_starts[piece]

    def place(self, node: Node) -> str:
        start = self._offset(node.start_byte)
        return f"{start}\t{self._offset(node.end_byte)}\t{bisect_right(self._line_ends, start) + 1}"


class _Finder:
    def __init__(self, skeleton: _Squeezed) -> None:
        self._skeleton = skeleton
        self.names: dict[str, str] = {}

    def add(self, kind: str, scope: tuple[str, ...], name: str, node: Node, is_public: bool, bases: str = "") -> None:
        *inner, last = name.split("::")
        path = "::".join(part for part in (*scope, *inner) if part != "llvm")
        place = self._skeleton.place(node)
        self.names[last] = self.names.get(last, "") + f"{kind}\t{path}\t{place}\t{'1' * is_public}\t{bases}\n"

    def visit_all(self, node: Node, scope: tuple[str, ...], is_public: bool) -> None:
        for child in node.named_children:
            self.visit(child, child, scope, is_public)

    def visit(self, node: Node, whole: Node, scope: tuple[str, ...], is_public: bool) -> None:
        """`whole` is `node` with its `template <...>`."""
        kind, name, body = node.type, node.child_by_field_name("name"), node.child_by_field_name("body")
        if kind in ("function_definition", "declaration", "field_declaration", "type_definition"):
            self._declaration(node, whole, scope, is_public)
        elif kind == "linkage_specification" and body is not None and body.type != "declaration_list":
            self.visit(body, body, scope, is_public)
        elif kind in ("namespace_definition", "linkage_specification") and body is not None:
            inner = (*scope, *plain_name(name).split("::")) if name else scope
            self.visit_all(body, inner, is_public and (name is not None or kind != "namespace_definition"))
        elif kind == "template_declaration":
            self.visit(node.named_children[-1], node, scope, is_public)
        elif kind in _CLASSES and name is not None and name.type != "template_type" and body is not None:
            clauses = [child for child in node.children if child.type == "base_class_clause"]
            bases = [plain_name(it) for clause in clauses for it in clause.named_children if "specifier" not in it.type]
            self.add(CLASS, scope, plain_name(name), node, False, " ".join(bases))
            self.visit_all(body, (*scope, *plain_name(name).split("::")), is_public=False)
        elif kind == "enum_specifier" and body is not None:
            self._enum(node, body, scope, plain_name(name) if name else "")
        elif kind == "alias_declaration" and name is not None:
            self.add(ALIAS, scope, text_of(name), node, False)
        elif kind == "ERROR":
            self.visit_all(node, scope, is_public)

    def _enum(self, node: Node, body: Node, scope: tuple[str, ...], name: str) -> None:
        is_scoped = any(child.type in ("class", "struct") for child in node.children)
        scopes = ([] if is_scoped else [scope]) + ([(*scope, name)] if name else [])
        if name:
            self.add(ENUM, scope, name, node, False)
        for enumerator in body.named_children:
            if (label := enumerator.child_by_field_name("name")) is not None:
                for visible in scopes:
                    self.add(ENUMERATOR, visible, text_of(label), node, False)

    def _declaration(self, node: Node, whole: Node, scope: tuple[str, ...], is_public: bool) -> None:
        if (base := node.child_by_field_name("type")) is not None and base.type.endswith("_specifier"):
            self.visit(base, base, scope, is_public)
        storage = [text_of(child) for child in node.children if child.type == "storage_class_specifier"]
        is_public = is_public and "static" not in storage
        for declarator in node.children_by_field_name("declarator"):
            chain = list(declarator_chain(declarator))
            call = next((it for it in chain if it.type.endswith("function_declarator")), None)
            name = plain_name(chain[0] if chain[0].type == "operator_cast" else chain[-1])
            if node.type == "type_definition":
                self.add(ALIAS, scope, name, node, False)
            elif node.type == "function_definition":
                if node.child_by_field_name("body") is not None:
                    self.add(FUNCTION, scope, name, whole, is_public)
            elif call is not None:
                if "=" in text_of(call):
                    self.add(PROTOTYPE, scope, name, whole, is_public)
            elif node.type == "declaration" and "extern" not in storage:
                self.add(VARIABLE, scope, name, node, is_public)
                for stored in re.findall(r"cl::location\(([\w:]+)\)", text_of(declarator)):
                    self.add(OPTION, scope, stored.removeprefix("llvm::"), node, True)
            elif "static" in storage and node.child_by_field_name("default_value") is not None:
                self.add(VARIABLE, scope, name, node, False)
