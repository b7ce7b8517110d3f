"""The flags that several commands share, and what they come to."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from isel.api.observer import Observer
from isel.api.request import TableSpec, make_request, open_table
from isel.render.progress import Progress
from isel.support.diagnostics import IselError
from isel.table.bundled import BUNDLED
from isel.table.model import Table

if TYPE_CHECKING:
    from isel.select.hooks import Hooks
    from isel.session.request import Request

INPUT_HELP = "a log, DAG dumps or a list of nodes; IR (.ll, .bc) with the `llvm` extra; or - for standard input"
TABLE_HELP = f"a .td, .inc or .isel file, or a bundled name: {', '.join(BUNDLED)}"


def add_table_options(parser: argparse.ArgumentParser, with_flag: bool = True, with_checkout: bool = True) -> None:
    """Without the flag, the command has its own `table` argument."""
    group = parser.add_argument_group("the table")
    if with_flag:
        group.add_argument("--table", help=f"{TABLE_HELP} (default: a bundled one, or LLVM's own)")
    group.add_argument("-I", dest="include_dirs", action="append", default=[], metavar="DIR", help="look for includes")
    group.add_argument("-D", dest="defines", action="append", default=[], metavar="NAME", help="define a macro")
    group.add_argument("--llvm", type=int, metavar="N", help="the table's LLVM version (default: inferred)")
    parser.set_defaults(llvm_src=None, target=None)
    if with_checkout:
        group.add_argument("--llvm-src", metavar="DIR", help="a checkout of LLVM, with --target in place of a table")
        group.add_argument(
            "--target", metavar="NAME", help="a target of that checkout; without one, of the `llvm` extra"
        )
    group.add_argument("--intrinsics", metavar="FILE", help="names for the intrinsic numbers of an .inc")


def add_table_argument(parser: argparse.ArgumentParser) -> None:
    """For a command that is about a table: `name` holds it, unless `--table` does."""
    parser.add_argument("name", nargs="?", metavar="TABLE", help=TABLE_HELP)
    parser.add_argument("--table", help=argparse.SUPPRESS)
    add_table_options(parser, with_flag=False)


def add_watch(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--watch", action="store_true", help="answer again whenever a .td, the C++ or an input changes")


def add_ways_in(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--at", default="", metavar="FILE:LINE", help="only what comes from this line, or FIRST-LAST")
    parser.add_argument("--op", default="", metavar="NAME", help="only nodes of this operation or intrinsic")
    parser.add_argument("--value", default="", metavar="NAME", help="only what comes from this IR value, such as %%x")
    parser.add_argument("--ptx", default="", metavar="MNEMONIC", help="only what became this instruction, or its start")


def add_subtarget_options(parser: argparse.ArgumentParser, selects: bool = True) -> None:
    """A command that does not select takes only those that LLVM needs."""
    from isel.llvm.engines import ENGINES
    from isel.targets.registry import DEFAULT

    group = parser.add_argument_group("what a dump does not say" if selects else "for IR as input")
    group.add_argument("--triple", "-mtriple", default="", metavar="T", help=f"such as {DEFAULT.triple}")
    group.add_argument("-march", "--march", default="", metavar="A", help="the triple's first part, as in llc")
    group.add_argument("--cpu", "-mcpu", metavar="C", help=f"such as {DEFAULT.example_cpu}")
    example = f"such as {DEFAULT.example_features}"
    group.add_argument("--features", "-mattr", action="append", metavar="+a,-b", help=example)
    group.add_argument("-O", dest="opt", type=int, choices=range(4), default=2, metavar="N", help="0 to 3 (default: 2)")
    group.add_argument("--option", action="append", default=[], metavar="NAME[=VALUE]", help="an option of llc")
    parser.set_defaults(set=[], ir=None, hooks=None)
    if selects:
        group.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="answer a C++ query")
        group.add_argument("--ir", metavar="FILE.ll", help="the IR of the dump: attributes, arguments, exact floats")
        group.add_argument("--hooks", metavar="MODULE", help="a Python module that stands in for the target's C++")
        group.add_argument("--no-replay", action="store_true", help="decide without the outcomes in LLVM's log")
    engine = "the LLVM to run: the `llvm` extra's, or the installed Triton's (default: Triton's for its own IR)"
    group.add_argument("--engine", choices=ENGINES, default="", help=engine)
    group.add_argument("--llc", default="", metavar="PATH", help="for IR as input: an llc built with assertions")


def table_spec(name: str | None, arguments: argparse.Namespace) -> TableSpec:
    flags = vars(arguments)
    return TableSpec(name, **{field: flags[field] for field in TableSpec._fields[1:] if field in flags})


def table_from(spec: TableSpec, observer: Observer, encoding: str | None = None) -> Table:
    with Progress() as progress:
        return open_table(spec, observer.reporter, progress, encoding)


def remember(table: Table) -> None:
    """After the answer is out."""
    sys.stdout.flush()
    with Progress() as progress:
        table.remember(progress)


def hooks_from(arguments: argparse.Namespace) -> Hooks | None:
    from isel.select.hooks import load_hooks

    return load_hooks(arguments.hooks) if arguments.hooks else None


def request_from(arguments: argparse.Namespace, observer: Observer, table: Table | None = None) -> Request:
    """A flag that the command does not have counts as not given. `table` is the one that they name, if it is open."""
    from isel.targets.spellings import with_architecture

    flags = vars(arguments)
    if bare := next((item for item in arguments.set if "=" not in item), None):
        raise IselError(f"--set takes NAME=VALUE, as in --set {bare}=1")
    spec = table_spec(arguments.table, arguments) if "table" in flags else TableSpec()
    request = make_request(
        table or (table_from(spec, observer) if spec.is_named else None),
        triple=with_architecture(arguments.triple, arguments.march) if arguments.march else arguments.triple,
        cpu=arguments.cpu,
        features=arguments.features and ",".join(filter(None, arguments.features)),
        opt=arguments.opt,
        options=_pairs(arguments.option),
        answers=_pairs(arguments.set),
        ir=arguments.ir,
        hooks=hooks_from(arguments),
        llc=arguments.llc,
    )
    return request._replace(
        function=flags.get("function", ""),
        keep_going=flags.get("keep_going", False),
        engine=arguments.engine,
        replay=not flags.get("no_replay"),
        llvm=spec.llvm,
    )


def _pairs(items: Iterable[str]) -> dict[str, str]:
    return {name: value for name, _, value in (item.partition("=") for item in items if item)}
