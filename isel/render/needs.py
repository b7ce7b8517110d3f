"""What a module needs: the subtarget, then the operations that set each part of it."""

from __future__ import annotations

from itertools import groupby

from rich.text import Text

from isel.render.console import make_console, text, wrap
from isel.tools.explain.explanation import listed
from isel.tools.needs.floor import Floor, Reason

_PLACES_SHOWN = 5


def print_floor(floor: Floor) -> None:
    console = make_console()
    flags = [f"-mcpu={floor.cpu}"] * bool(floor.cpu) + [f"-mattr={floor.features}"] * bool(floor.features)
    lines = [text(f"Needs {floor.summary}", "title")] if floor.summary else [Text("No subtarget compiles it", "bad")]
    lines += [Text("  llc ") + text(" ".join(flags), "instruction")] * bool(flags)
    for needs, reasons in groupby(floor.because, key=lambda reason: reason.needs):
        lines += Text(), text(f"{needs}, because of" if needs else "Even the newest fails, because of", "title")
        lines += (line for reason in reasons for line in _reason(reason, console.width))
    console.print(Text("\n").join(lines), soft_wrap=True)


def _reason(reason: Reason, width: int) -> list[Text]:
    name = f"{reason.operation} (inline assembly)" if reason.is_assembly else reason.operation or "the module"
    places = reason.places or [f"line {line}" for line in reason.lines]
    details = [f"at {listed(list(places), 'and', _PLACES_SHOWN)}"] * bool(places)
    details += [reason.message] * (not reason.operation or not reason.needs)
    lines = [Text(f"  {line}", "instruction") for line in wrap(name, width - 2, "  ")]
    return lines + [Text(f"      {line}", "place") for detail in details for line in wrap(detail, width - 6)]
