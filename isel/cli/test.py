"""`isel test`: dumps or IR that must select the instructions in their comments."""

from __future__ import annotations

import argparse
import os
from typing import NoReturn, TypeAlias

from isel.api.observer import Observer
from isel.api.test import Tested, run_test
from isel.cli import options, report
from isel.cli.main import with_joined_values
from isel.support.diagnostics import IselError, Location
from isel.support.source import display_name, read_text, write_atomically
from isel.table.bundled import BUNDLED
from isel.table.model import Table
from isel.tools.expectations.files import Expectations

Tables: TypeAlias = dict[str, Table]
_PATHS = ("table", "llvm_src", "intrinsics", "ir")
_RUN_CODE = ("hooks", "llc")  # a file that is only read must not be able to start a program


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a dump or IR, with `; expect:` comments")
    parser.add_argument("--update", action="store_true", help="write what is selected now into the comments")
    options.add_watch(parser)
    _add_shared_flags(parser)
    parser.set_defaults(in_part=True)


def _add_shared_flags(parser: argparse.ArgumentParser) -> None:
    options.add_table_options(parser)
    options.add_subtarget_options(parser)


class _FileFlags(argparse.ArgumentParser):
    """Those of the `; isel:` lines. Paths there start at the file's folder."""

    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)
        _add_shared_flags(self)
        self._place = Location("")

    def error(self, message: str) -> NoReturn:
        raise IselError(message, self._place)

    def of(self, file: Expectations, given: argparse.Namespace) -> argparse.Namespace:
        """With those of the command line on top."""
        flags = self.parse_args([])
        defaults = dict(vars(flags))
        for self._place, words in file.flags:
            self.parse_args(with_joined_values(words), flags)
            if name := next((name for name in _RUN_CODE if getattr(flags, name)), None):
                self.error(f"--{name} runs code, so only the command line may give it")
        folder = os.path.dirname(file.name)
        flags.include_dirs = [os.path.join(folder, path) for path in flags.include_dirs]
        for name in _PATHS:
            if (path := getattr(flags, name)) and path not in BUNDLED:
                setattr(flags, name, os.path.join(folder, path))
        if options.table_spec(given.table, given).is_named:
            flags.table = flags.llvm_src = flags.target = None
        for name, default in defaults.items():
            if (value := getattr(given, name)) != default:
                setattr(flags, name, [*(getattr(flags, name) or ()), *value] if isinstance(value, list) else value)
        return flags


def tested(file: Expectations, given: argparse.Namespace, observer: Observer, tables: Tables) -> Tested:
    """`tables` keeps those that were opened, as most files name the same."""
    flags = _FileFlags().of(file, given)
    spec = options.table_spec(flags.table, argparse.Namespace(**vars(given) | vars(flags)))
    if spec.is_named and repr(spec) not in tables:
        tables[repr(spec)] = options.table_from(spec, observer)
    return run_test(file, options.request_from(flags, observer, tables.get(repr(spec))), observer.reporter)


def flags_that_run_code(given: argparse.Namespace) -> argparse.Namespace:
    """The only ones that a test cannot hold."""
    flags = _FileFlags().parse_args([])
    vars(flags).update({name: getattr(given, name) for name in _RUN_CODE})
    return flags


def flags_for(folder: str, table: str, given: argparse.Namespace) -> list[str]:
    """Those that a test in `folder` needs in order to select as `given` does. `table` is the one that isel chose."""

    def path(name: str) -> str:
        return name if name in BUNDLED else os.path.relpath(name, folder)

    named = given.table or (table if table in BUNDLED else None)
    values = {
        "--table": [named and path(named)],
        "--llvm-src": [given.llvm_src and path(given.llvm_src)],
        "--target": [given.target],
        "-I": map(path, given.include_dirs),
        "-D": given.defines,
        "--llvm": [given.llvm],
        "--intrinsics": [given.intrinsics and path(given.intrinsics)],
        "--triple": [given.triple],
        "--march": [given.march],
        "--cpu": [given.cpu],
        "--features": given.features or (),
        "-O": [str(given.opt)] * (given.opt != _FileFlags().get_default("opt")),
        "--option": given.option,
        "--set": given.set,
    }
    return [f"{flag}{'=' * flag.startswith('--')}{value}" for flag, each in values.items() for value in each if value]


def run(arguments: argparse.Namespace) -> int:
    from isel.render.test import print_failure, print_summary

    observer = report.make_observer()
    tables: Tables = {}
    passed = updated = failed = 0
    for path in arguments.files:
        if arguments.update and (path == "-" or path.endswith((".gz", ".xz"))):
            raise IselError("--update needs a plain file", Location(display_name(path)))
        result = tested(Expectations(display_name(path), read_text(path)), arguments, observer, tables)
        if result.passes:
            passed += 1
        elif arguments.update and result.selected and not result.failures:
            write_atomically(path, result.file.expecting(result.selected))
            updated += 1
        else:
            print_failure(result.file, result.selected, [error for it in result.failures for error in it.messages])
            failed += 1
    print_summary(passed, updated, failed)
    for table in tables.values():
        options.remember(table)
    return int(bool(failed))
