"""Select and print in this process, and read the cases that real LLVM recorded."""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import parse_dags
from isel.formats.load import load_table
from isel.ir.module import IrModule
from isel.machine.lower import by_function, lower_function
from isel.machine.mir import mir_lines
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.targets.registry import hooks_for, printer_for

cached_table = cache(load_table)


class Run:
    """One selection of some dumps. `ir` is text, and other keywords are those of `Settings`."""

    def __init__(self, dumps, table="nvptx10", ir=None, **settings):
        self.table = cached_table(table) if isinstance(table, str) else table
        self.settings = Settings(ir=IrModule(ir) if ir else None, **settings)
        self.reporter = Reporter()
        selector = Selector(self.table, self.settings, hooks_for(self.table, self.reporter), self.reporter)
        self.dags = list(parse_dags(dumps))
        self.failures = [failure for dag in self.dags for failure in selector.select(dag).failures]

    @property
    def warnings(self):
        """Those that doubt our agreement with LLVM, and not the ones about LLVM's own wrong patterns."""
        return [message for message in self.reporter.messages if re.match(r"warning: (?!LLVM's pattern )", message)]

    def printer(self):
        return printer_for(self.table, self.settings, self.reporter)

    def functions(self):
        instructions = self.printer().instructions
        return [lower_function(dags, instructions, self.settings, self.reporter) for dags in by_function(self.dags)]

    def dag(self):
        return "\n\n".join(format_dag(dag, "Selected") for dag in self.dags)

    def mir(self):
        return "\n".join(line.text for line in mir_lines(self.functions()))

    def assembly(self, functions=None):
        return "\n".join(line.text for line in self.printer().lines(functions or self.functions())) + "\n"

    def statements(self):
        """The lines of the assembly, with single spaces."""
        return [" ".join(line.split()) for line in self.assembly().splitlines() if line.strip()]


class Case(NamedTuple):
    """NAME.json (triple, cpu, features, opt, options) beside NAME.ll, NAME.log and NAME.s."""

    path: Path

    @property
    def config(self):
        return json.loads(self.path.read_text())

    def text(self, suffix):
        return self.path.with_suffix(suffix).read_text()

    def run(self, table="nvptx10"):
        config = self.config
        options = dict(option.partition("=")[::2] for option in config["options"])
        settings = {key: config[key] for key in ("triple", "cpu", "features", "opt")}
        return Run(self.text(".log"), table, self.text(".ll"), options=options, **settings)


def cases_in(folders, only=""):
    paths = (path for folder in folders for path in sorted(Path(folder).glob("*.json")))
    return [Case(path) for path in paths if re.search(only, path.stem) and path.with_suffix(".s").exists()]
