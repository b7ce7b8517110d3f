"""Contexts to run C++ in."""

from isel.dag.dump.reader import parse_dags, parse_tree
from isel.formats.encoded import EncodedTable
from isel.select.context import Context
from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.table.model import Header


def context_for(nodes="t0: ch = EntryToken", hooks=None, features=(), processors=(), pasted=False, **settings):
    table = EncodedTable("test", {"header": [Header("Test")], "features": features, "processors": processors})
    context = Context(table, Settings(**settings), hooks or Hooks(), Reporter())
    context.start_block(parse_tree(nodes) if pasted else next(iter(parse_dags(nodes, "test"))))
    return context
