"""The `isel` command. Only the module of the command that was asked for is imported.

A command's module has `configure(parser)`, and `run(arguments)`, which returns the exit status.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from isel import __version__
from isel.support.diagnostics import IselError
from isel.support.source import recording_reads

OBJECTS_BETWEEN_COLLECTIONS = 150_000  # with Python's 700, collecting takes a quarter to a half of the time

COMMANDS = {
    "select": "select instructions for DAG dumps or IR",
    "trace": "show the patterns tried on each node, and why each failed",
    "explain": "give the cause and the fix of a 'Cannot select' error",
    "needs": "give the oldest GPU and PTX version that compile some IR, and why",
    "compare": "show which instructions change with a setting, or between two versions of a kernel",
    "gen": "compile patterns to a matcher table, or convert a table",
    "show": "find patterns in a table, or list its bytes",
    "lint": "find patterns that can never win",
    "prove": "find patterns that miscompile",
    "diff": "compare the patterns of two tables",
    "coverage": "show which patterns win on some inputs",
    "test": "check the instructions that dumps or IR expect in their comments",
    "dag": "print the DAGs that LLVM builds from IR",
    "records": "print the records of a TableGen file",
    "completion": "print a script that completes commands, flags and GPUs in your shell",
}


def main(argv: Sequence[str] | None = None) -> int:
    _stand_in_for_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may hold what the terminal cannot encode
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches every cache for cycles as it exits
    try:
        with recording_reads():  # so that no output replaces one of them
            status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except IselError as error:
        print(error, file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 141
    except OSError as fault:
        print(IselError(f"{fault.filename or 'cannot write the output'}: {fault.strerror}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status


def _stand_in_for_closed_streams() -> None:
    """After `<&-` or `>&-`, Python has None for the stream."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115 (it lasts as long as the process)


def _dispatch(argv: list[str]) -> int:
    if argv[:1] != ["gen"] and {"-gen-dag-isel", "--gen-dag-isel"} & set(argv):
        argv.insert(0, "gen")  # called the way LLVM's build calls llvm-tblgen
    name = argv[0] if argv and argv[0] in COMMANDS else _overview().parse_args(argv[:1] or ["--help"]).command
    arguments = parser_of(name).parse_intermixed_args(with_joined_values(argv[1:]))
    run = import_module(f"isel.cli.{name}").run
    if getattr(arguments, "watch", False):
        from isel.cli.watch import watch

        watch(run, arguments)
    status: int = run(arguments)
    return status


def parser_of(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"isel {name}", description=COMMANDS[name], allow_abbrev=False)
    import_module(f"isel.cli.{name}").configure(parser)
    return parser


def with_joined_values(argv: list[str]) -> list[str]:
    """argparse would take the value of `--features -a` for another flag. llc takes one dash or two."""
    joined: list[str] = []
    for word in argv:
        if joined and joined[-1] in ("--features", "-mattr", "--option", "--against") and word.startswith("-"):
            joined[-1] += f"={word}"
        elif word.partition("=")[0] in ("--mtriple", "--mcpu", "--mattr"):
            joined.append(word[1:])
        else:
            joined.append(word)
    return joined


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="isel", description="LLVM's instruction selection, explained.")
    parser.add_argument("--version", action="version", version=f"isel {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser
