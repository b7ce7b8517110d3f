"""What `--watch` keeps of its tables from one answer to the next."""

from __future__ import annotations

from isel.formats.convert import Converter
from isel.formats.source import Source
from isel.support.diagnostics import Reporter
from isel.support.monitor import Monitor
from isel.tablegen.incremental.memory import Memory


class Kept:
    def __init__(self) -> None:
        self._converters: dict[object, Converter] = {}
        self._memories: dict[object, Memory] = {}

    def converter(self, source: Source, reporter: Reporter, monitor: Monitor) -> Converter:
        """The last one, with its records and its table, while the files are unchanged. No edit is worth caching."""
        key = source._replace(data=b"")
        converter = self._converters.pop(key, None)
        if converter is None or not converter.resume(source, reporter, monitor):
            memory = self._memories.setdefault(key, Memory())
            converter = Converter(source, reporter, monitor, use_cache=False, evaluator=memory)
        self._converters[key] = converter
        return converter
