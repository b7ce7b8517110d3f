"""Which functions, variables and aliases a PTX module declares, each before its first use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from isel.ir.module import IrFunction, IrModule, IrVariable
from isel.ir.syntax import Address
from isel.machine.model import MachineFunction, SymbolOperand
from isel.support.diagnostics import IselError, Location, Reporter
from isel.targets.nvptx.ptx.signatures import Signatures
from isel.targets.nvptx.ptx.spelling import identifier
from isel.targets.nvptx.ptx.variables import Variables

_FOR_THE_COMPILER = ("llvm.", "nvvm.")


class Declarations:
    def __init__(
        self,
        ir: IrModule,
        functions: Sequence[MachineFunction],
        signatures: Signatures,
        variables: Variables,
        reporter: Reporter,
    ) -> None:
        self.aliases: list[str] = []  # they come after the functions that they name
        self._ir = ir
        self._functions = functions
        self._signatures = signatures
        self._variables = variables
        self._reporter = reporter
        self._defined = {function.ir.name for function in functions if function.ir}
        self._seen: set[str] = set()
        self._function_lines: list[str] = []
        self._variable_lines: list[str] = []

    def lines(self, is_excerpt: bool) -> list[str]:
        """All that the code names. Unless it is an excerpt, also every variable and alias: the host may want them."""
        self._refuse_names_spelled_alike()
        for name in dict.fromkeys(self._names_in_code()):
            self._declare(name)
        for name in () if is_excerpt else self._ir.variable_names:
            try:
                self._declare_unused(name)
            except IselError as fault:
                self._reporter.warn(f"@{name}, which no function uses, is left out: {fault.message}")
        return self._function_lines + self._variable_lines

    def _names_in_code(self) -> Iterator[str]:
        yield from _words(self._ir.assembly)
        for function in self._functions:
            for operand in function.operands():
                if isinstance(operand, SymbolOperand):  # an external one may be the text of inline assembly
                    yield from _words([operand.name]) if operand.kind == "external" else [operand.name]

    def _declare_unused(self, name: str) -> None:
        variable = self._ir.variable(name)
        if variable is None or not variable.is_definition:
            return
        if name in ("llvm.global_ctors", "llvm.global_dtors") and variable.type.length:
            self._reporter.warn(f"PTX has no @{name}, so nothing calls the functions that it lists")
        elif not name.startswith(_FOR_THE_COMPILER):
            self._declare(name)

    def _declare(self, first: str) -> None:
        """A variable comes after those whose addresses it holds."""
        todo = [(first, False)]
        while todo:
            name, is_ready = todo.pop()
            variable, function = self._ir.variable(name), self._ir.function(name)
            entity = variable or function
            if is_ready and variable:
                self._variable_lines.append(self._variables.declaration(variable))
            elif entity and entity.name not in self._seen:
                self._seen.add(entity.name)
                if function:
                    self._declare_function(function, function.name, function.linkage, function.name in self._defined)
                elif variable and variable.kind in ("alias", "ifunc"):
                    self._declare_alias(variable)
                elif variable:
                    todo.append((name, True))
                    todo += [(symbol, False) for symbol in self._variables.symbols_in(variable)]

    def _refuse_names_spelled_alike(self) -> None:
        """LLVM tells them apart by a counter, which neither the IR nor a log shows."""
        ir, owners = self._ir, dict[str, str]()
        for name in (*ir.variable_names, *ir.function_names):
            if (other := owners.setdefault(identifier(name), name)) != name:
                entities = filter(None, (ir.variable(it) or ir.function(it) for it in (name, other)))
                if len({identifier(entity.name, entity.linkage) for entity in entities}) == 1:
                    message = f"PTX would spell both @{other} and @{name} as {identifier(name)}; rename one of them"
                    raise IselError(message, Location(ir.source.name))

    def _declare_function(self, like: IrFunction, name: str, linkage: str, is_defined: bool) -> None:
        *lines, last = self._signatures.header(like, is_defined, name, linkage)
        self._function_lines += *lines, f"{last};"

    def _declare_alias(self, alias: IrVariable) -> None:
        function = self._aliased(alias)
        if function is None:
            raise self._ir.error(f"@{alias.name} is an {alias.kind}, and PTX has only aliases of functions", alias.name)
        is_defined = function.name in self._defined
        self._declare_function(function, alias.name, alias.linkage, is_defined)
        if is_defined:
            names = identifier(alias.name, alias.linkage), identifier(function.name, function.linkage)
            self.aliases.append(f".alias {', '.join(names)};")

    def _aliased(self, alias: IrVariable | None) -> IrFunction | None:
        passed: set[str] = set()
        while alias and alias.kind == "alias" and alias.name not in passed:
            passed.add(alias.name)
            target = alias.initializer
            if not isinstance(target, Address) or target.steps:
                return None
            if function := self._ir.function(target.symbol):
                return function
            alias = self._ir.variable(target.symbol)
        return None


def _words(texts: Iterable[str]) -> list[str]:
    return [word for text in texts for word in re.findall(r"(?<![\w$.%])[A-Za-z_][\w$]*", text)]
