"""Finds a table's patterns by operation, intrinsic, instruction or assembly spelling."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Final

from isel.dag.dump.reader import parse_tree
from isel.dag.opcodes import folded, name_for
from isel.select.context import Context
from isel.select.settings import Settings
from isel.session.session import make_selector
from isel.support.diagnostics import Reporter
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.pattern_text import PatternText, conjuncts, describe, source_of
from isel.table.rules import Rule, intrinsic_operand, rules
from isel.table.steps import Op
from isel.targets import registry
from isel.tools.search.mnemonics import Mnemonic, Speller, mnemonic_text

OPERATION: Final = "operation"
INTRINSIC: Final = "intrinsic"
INSTRUCTION: Final = "instruction"
SPELLING: Final = "spelling"
ANYTHING: Final = "anything"

_PROCESSORS_SHOWN = 6


class Query(NamedTuple):
    kind: str
    text: str  # may hold `*`


class Hit(NamedTuple):
    pattern: PatternText
    complexity: int
    spellings: list[str]
    available: str  # the processors that have it, in words; empty if the table does not tell


class Source(NamedTuple):
    """Where one instruction of an assembly file can come from."""

    mnemonic: str
    occurrences: int
    patterns: list[int]  # the plainest first
    instructions: list[str]  # all that can be spelled so, with or without a pattern


class Search:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._speller = Speller(registry.printer_for(table, Settings(), Reporter()))
        self._contexts: dict[tuple[str, str], Context] = {}
        self._availability: dict[tuple[str, ...], str] = {}
        self._opcodes: dict[Query, set[str]] = {}
        self._fitting: dict[Query, set[str]] = {}

    def find(self, queries: Iterable[Query]) -> Iterator[Hit]:
        """The patterns that answer all of the queries, best first."""
        found = self._rules
        for query in queries:
            found = [rule for rule in found if self._answers(rule, query)]
        # A compiled table lists its patterns by priority. An imported one has only the order of its items.
        for rule in sorted(found, key=lambda rule: rule.pattern):
            spellings = list(dict.fromkeys(map(mnemonic_text, self._speller.of_rule(rule))))
            complexity = self.table.patterns[rule.pattern].complexity
            yield Hit(describe(self.table, rule.pattern), complexity, spellings, self.available(rule))

    def without_patterns(self, queries: Iterable[Query]) -> list[str]:
        """The instructions that answer the queries, and that no pattern emits."""
        fitting = [self._instructions_for(query) for query in queries]
        found = set.intersection(*fitting) - self._emitters.keys() if fitting else set()
        return sorted(symbol.rpartition("::")[2] for symbol in found)

    def source_of(self, mnemonic: str, occurrences: int) -> Source:
        speller = self._speller
        symbols = [
            symbol
            for symbol in self._by_initials.get(mnemonic[:2], ())
            if any(speller.can_be(spelling, mnemonic) for spelling in speller.of_instruction(symbol))
        ]
        emitters = (rule for symbol in symbols for rule in self._emitters.get(symbol, ()))
        patterns = {
            rule.pattern for rule in emitters if any(speller.can_be(s, mnemonic) for s in speller.of_rule(rule))
        }
        plainest = sorted(patterns, key=lambda pattern: (self._sizes[pattern], pattern))
        width = "".join(filter(str.isdigit, mnemonic.rpartition(".")[2]))
        symbols.sort(key=lambda symbol: (speller.operand_count(symbol), f"i{width}" not in symbol.lower()))
        return Source(mnemonic, occurrences, plainest, [symbol.rpartition("::")[2] for symbol in symbols])

    def names(self) -> set[str]:
        """What a query can name, for suggestions."""
        names = {name_for(opcode) for opcode in self.table.opcode_pool} | set(self.table.intrinsic_names.values())
        for symbol in self._emitters:
            names |= {symbol.rpartition("::")[2], *map(mnemonic_text, self._speller.of_instruction(symbol))}
        return names

    def available(self, rule: Rule) -> str:
        """Conditions on options and function attributes are no matter of the processor, and are left out."""
        if self.table.header.release:  # its conditions are only numbers
            return ""
        parts = (part for number in rule.conditions for part in conjuncts(self.table.conditions[number]))
        needs = tuple(part for part in parts if "Subtarget" in part)
        if needs not in self._availability:
            self._availability[needs] = self._processors_with(needs)
        return self._availability[needs]

    def _processors_with(self, needs: tuple[str, ...]) -> str:
        def works(settings: Settings) -> bool:
            return all(self._context(settings).cxx.pattern_predicate(need) is True for need in needs)

        advisor = registry.target_of(self.table).advisor(self.table)
        if needs and (words := advisor.availability(Settings(), works)):
            return words
        everything = [processor.name for processor in self.table.processors]
        able = [name for name in everything if works(Settings(cpu=name))]
        if able == everything:
            return f"any {advisor.processor_word}" if works(Settings()) else ""
        more = f" and {len(able) - _PROCESSORS_SHOWN} more" if len(able) > _PROCESSORS_SHOWN else ""
        return ", ".join(able[:_PROCESSORS_SHOWN]) + more

    def _context(self, settings: Settings) -> Context:
        key = settings.cpu, settings.features
        if key not in self._contexts:
            selector, dag = make_selector(self.table, settings, None, Reporter()), parse_tree("t0: ch = EntryToken")
            selector.select(dag)  # so that the target's hooks set up their subtarget
            self._contexts[key] = selector.context
        return self._contexts[key]

    @cached_property
    def _rules(self) -> list[Rule]:
        return list(rules(self.table))

    @cached_property
    def _sizes(self) -> dict[int, tuple[int, int]]:
        """How much each pattern prints, and how much it checks."""
        return {rule.pattern: (len(self._speller.of_rule(rule)), len(rule.checks)) for rule in self._rules}

    @cached_property
    def _emitters(self) -> dict[str, list[Rule]]:
        found = defaultdict(list)
        for rule in self._rules:
            for symbol in dict.fromkeys(rule.instructions):
                found[symbol].append(rule)
        return dict(found)

    @cached_property
    def _by_initials(self) -> dict[str, dict[str, None]]:
        """Instructions by the first two letters of their mnemonics."""
        found: dict[str, dict[str, None]] = defaultdict(dict)
        for instruction in self._speller.instructions():
            for mnemonic in self._speller.of_instruction(instruction.symbol):
                found[mnemonic_text(mnemonic)[:2]][instruction.symbol] = None
        return found

    def _answers(self, rule: Rule, query: Query) -> bool:
        kind, text = query
        if not self._instructions_for(query).isdisjoint(rule.instructions):
            if kind != SPELLING and any(_is_named(symbol, text) for symbol in rule.instructions):
                return True
            if any(self._is_spelled(mnemonic, text) for mnemonic in self._speller.of_rule(rule)):
                return True
        opcodes = {check.path: str(check.wanted) for check in rule.checks if check.op is Op.CHECK_OPCODE}
        if kind in (OPERATION, ANYTHING) and not self._opcodes_for(query).isdisjoint(opcodes.values()):
            return True
        if kind == OPERATION and self._has_fragment(rule, text):
            return True
        numbers = (
            int(check.wanted)
            for check in rule.checks
            if check.op is Op.CHECK_INTEGER
            and check.path
            and intrinsic_operand(opcodes.get(check.path[:-1], "")) == check.path[-1]
        )
        return kind in (INTRINSIC, ANYTHING) and any(self._is_intrinsic(number, text) for number in numbers)

    def _has_fragment(self, rule: Rule, text: str) -> bool:
        source = source_of(self.table, rule.pattern)
        return any(fnmatchcase(name, text) for name in (source.name, *(use.fragment for use in source.predicates)))

    def _is_intrinsic(self, number: int, text: str) -> bool:
        """`llvm.nvvm.shfl`, `int_nvvm_shfl` and `shfl` all find `llvm.nvvm.shfl.up.i32`."""
        name = self.table.intrinsic_names.get(number, "").replace("_", ".")
        wanted = text.removeprefix("int_").replace("_", ".")
        tails = (name.split(".", skipped)[-1] for skipped in range(3 if name else 0))
        return text == str(number) or any(fnmatchcase(f"{tail}.", f"{wanted}.*") for tail in tails)

    def _is_spelled(self, mnemonic: Mnemonic, text: str) -> bool:
        return fnmatchcase(mnemonic_text(mnemonic), text) if "*" in text else self._speller.can_be(mnemonic, text, True)

    def _opcodes_for(self, query: Query) -> set[str]:
        if query not in self._opcodes:
            written = {operator.symbol for operator in self.table.operators if fnmatchcase(operator.name, query.text)}
            wanted = folded(query.text)
            self._opcodes[query] = written | {
                opcode
                for opcode in self.table.opcode_pool
                if any(fnmatchcase(folded(name), wanted) for name in (opcode, name_for(opcode)))
            }
        return self._opcodes[query]

    def _instructions_for(self, query: Query) -> set[str]:
        if query not in self._fitting:
            kind, text = query
            symbols = {*self.table.instruction_index, *self.table.instruction_pool}
            found = (
                {symbol for symbol in symbols if _is_named(symbol, text)} if kind in (INSTRUCTION, ANYTHING) else set()
            )
            if kind in (SPELLING, ANYTHING):
                starts = self._by_initials.values() if "*" in text[:2] else [self._by_initials.get(text[:2], {})]
                for symbol in (symbol for start in starts for symbol in start):
                    if any(self._is_spelled(mnemonic, text) for mnemonic in self._speller.of_instruction(symbol)):
                        found.add(symbol)
            self._fitting[query] = found
        return self._fitting[query]


def _is_named(symbol: str, text: str) -> bool:
    return fnmatchcase(symbol.rpartition("::")[2], text.rpartition("::")[2])
