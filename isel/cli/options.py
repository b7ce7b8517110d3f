"""The flags that several commands share, and what they come to."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from isel.formats.load import load_table
from isel.render.progress import Progress
from isel.select.settings import Settings
from isel.support.diagnostics import IselError, Location, Reporter
from isel.table.bundled import BUNDLED
from isel.table.model import Table
from isel.targets.registry import DEFAULT, bundled_table_for_version

if TYPE_CHECKING:
    from isel.session.session import Request

INPUT_HELP = "a log, DAG dumps or a list of nodes; IR (.ll, .bc) with the `llvm` extra; or - for standard input"
TABLE_HELP = f"a .td, .inc or .isel file, or a bundled name: {', '.join(BUNDLED)}"


def add_table_options(parser: argparse.ArgumentParser, with_flag: bool = True, with_checkout: bool = True) -> None:
    """Without the flag, the command has its own `table` argument."""
    group = parser.add_argument_group("the table")
    if with_flag:
        group.add_argument("--table", help=f"{TABLE_HELP} (default: the bundled one that fits the input)")
    group.add_argument("-I", dest="include_dirs", action="append", default=[], metavar="DIR", help="look for includes")
    group.add_argument("-D", dest="defines", action="append", default=[], metavar="NAME", help="define a macro")
    group.add_argument("--llvm", type=int, metavar="N", help="the table's LLVM version (default: inferred)")
    parser.set_defaults(llvm_src=None, target=None)
    if with_checkout:
        group.add_argument("--llvm-src", metavar="DIR", help="a checkout of LLVM, with --target in place of a table")
        group.add_argument("--target", metavar="NAME", help="a target of that checkout, as its folder is named")
    group.add_argument("--intrinsics", metavar="FILE", help="names for the intrinsic numbers of an .inc")


def add_table_argument(parser: argparse.ArgumentParser) -> None:
    """For a command that is about a table: `name` holds it, unless `--table` does."""
    parser.add_argument("name", nargs="?", metavar="TABLE", help=TABLE_HELP)
    parser.add_argument("--table", help=argparse.SUPPRESS)
    add_table_options(parser, with_flag=False)


def add_subtarget_options(parser: argparse.ArgumentParser, selects: bool = True) -> None:
    """A command that does not select takes only those that LLVM needs."""
    group = parser.add_argument_group("what a dump does not say" if selects else "for IR as input")
    group.add_argument("--triple", default="", metavar="T", help=f"such as {DEFAULT.triple}")
    group.add_argument("--cpu", default="", metavar="C", help=f"such as {DEFAULT.example_cpu}")
    group.add_argument(
        "--features", action="append", default=[], metavar="+a,-b", help=f"such as {DEFAULT.example_features}"
    )
    group.add_argument("-O", dest="opt", type=int, choices=range(4), default=2, metavar="N", help="0 to 3 (default: 2)")
    group.add_argument("--option", action="append", default=[], metavar="NAME[=VALUE]", help="an option of llc")
    parser.set_defaults(set=[], ir=None)
    if selects:
        group.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="answer a C++ query")
        group.add_argument("--ir", metavar="FILE.ll", help="the IR of the dump: attributes, arguments, exact floats")
        group.add_argument("--hooks", metavar="MODULE", help="a Python module that stands in for the target's C++")
    group.add_argument("--llc", default="", metavar="PATH", help="for IR as input: an llc built with assertions")


def check_output(output: str | None, *inputs: str | None) -> None:
    """Refuse to write over a file that the command reads."""
    files = (path for path in inputs if path and os.path.isfile(path))
    if output and os.path.isfile(output) and any(os.path.samefile(output, path) for path in files):
        raise IselError("this is an input, and the output would replace it", Location(output))


def make_reporter() -> Reporter:
    return Reporter(lambda message: print(message, file=sys.stderr))


def open_table(
    spec: str | None, arguments: argparse.Namespace, reporter: Reporter, encoding: str | None = None
) -> Table:
    """A table named by `spec`, or by --llvm-src and --target."""
    with Progress() as progress:
        return load_table(
            spec,
            include_dirs=arguments.include_dirs,
            defines=arguments.defines,
            llvm=arguments.llvm,
            intrinsics=arguments.intrinsics,
            encoding=encoding,
            llvm_src=arguments.llvm_src,
            target=arguments.target,
            reporter=reporter,
            monitor=progress,
        )


def table_from(arguments: argparse.Namespace, reporter: Reporter) -> Table | None:
    """None if the user leaves the choice to isel."""
    if arguments.table is not None or arguments.llvm_src is not None or arguments.target is not None:
        return open_table(arguments.table, arguments, reporter)
    if arguments.llvm is None:
        return None
    return load_table(bundled_table_for_version(arguments.llvm, reporter), reporter=reporter)


def settings_from(arguments: argparse.Namespace) -> Settings:
    from isel.session.session import load_ir

    if bare := next((item for item in arguments.set if "=" not in item), None):
        raise IselError(f"--set takes NAME=VALUE, as in --set {bare}=1")
    return Settings(
        arguments.triple,
        arguments.cpu,
        ",".join(filter(None, arguments.features)),
        arguments.opt,
        _pairs(option.lstrip("-") for option in arguments.option),
        _pairs(arguments.set),
        load_ir(arguments.ir) if arguments.ir else None,
    )


def request_from(arguments: argparse.Namespace, reporter: Reporter, table: Table | None = None) -> Request:
    from isel.select.hooks import load_hooks
    from isel.session.session import Request

    return Request(
        table or table_from(arguments, reporter),
        settings_from(arguments),
        load_hooks(arguments.hooks) if arguments.hooks else None,
        arguments.llc,
        getattr(arguments, "function", ""),
        getattr(arguments, "keep_going", False),
    )


def _pairs(items: Iterable[str]) -> dict[str, str]:
    return {name: value for name, _, value in (item.partition("=") for item in items if item)}
