"""`isel completion`: a script for the shell, which asks this command what may follow the words so far."""

from __future__ import annotations

import argparse
from collections.abc import Iterable, Sequence

from isel.cli.main import COMMANDS, parser_of

_BASH = """\
_isel() {
  local line=${COMP_LINE:0:COMP_POINT} IFS=$'\\n'
  COMPREPLY=($(isel completion bash --line="$line" 2>/dev/null))
}
complete -o default -F _isel isel"""
# Where isel has nothing to offer, each shell goes on to complete the names of files.
_SCRIPTS = {
    "bash": _BASH,
    "zsh": f"autoload -U +X bashcompinit && bashcompinit\n{_BASH}",
    "fish": "complete -c isel -a '(isel completion fish --line=(commandline -cp) 2>/dev/null)'",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=_SCRIPTS, help='as in: eval "$(isel completion bash)"')
    parser.add_argument("--line", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    if arguments.line is None:
        print(_SCRIPTS[arguments.shell])
        return 0
    *words, partial = (arguments.line + "\0").split()
    partial = partial.removesuffix("\0")
    flag, equals, value = partial.partition("=")
    if not (equals and flag.startswith("-")):
        flag, equals, value = "", "", partial
    start = f"{flag}{equals}" * (arguments.shell != "bash")  # bash ends a word at `=`
    for candidate in _candidates([*words[1:], *filter(None, [flag])], value):
        if candidate.startswith(value):
            print(start + candidate)
    return 0


def _candidates(words: Sequence[str], partial: str) -> Iterable[str]:
    if not words:
        return [*COMMANDS, "--help", "--version"]
    if words[0] not in COMMANDS:
        return ()
    actions = [action for action in parser_of(words[0])._actions if action.help != argparse.SUPPRESS]
    if taking := next((each for each in actions if words[-1] in each.option_strings and each.nargs != 0), None):
        return map(str, taking.choices or _values_of(taking.dest))
    if partial.startswith("-"):
        return [flag for action in actions for flag in action.option_strings]
    return [str(choice) for action in actions if not action.option_strings for choice in action.choices or ()]


def _values_of(flag: str) -> Iterable[str]:
    from isel.table.bundled import BUNDLED
    from isel.targets.registry import DEFAULT, TARGETS

    known = {"cpu": DEFAULT.cpus(), "table": BUNDLED, "target": [target.name for target in TARGETS]}
    return known.get(flag, ())
