"""Write a table's steps again, with the symbols numbered as they were."""

from isel.formats.layout.operand_lists import lay_out
from isel.formats.layout.writer import Writer
from isel.formats.pools import Pools
from isel.table.steps import BRANCHES, NOWHERE, Op, walk

_NODES = (Op.EMIT_NODE, Op.MORPH_NODE_TO)
_WITH_REGISTER = (Op.EMIT_REGISTER, Op.EMIT_COPY_TO_REG)


def encoded_again(table):
    """The bytes of the matcher and of the operand lists. Nothing is copied: forms, sizes and lists are chosen anew."""
    steps, pools = table.steps, Pools({})
    for pool, symbols in {**table.pools, "form_pool": table.form_pool}.items():
        pools.assign(pool, ((symbol, number) for number, symbol in enumerate(symbols)))
    lists, indexes = lay_out(step.slots for step in walk(steps) if step.op in _NODES and table.operand_lists)
    pools.assign("operand_lists", indexes.items())
    writer, written = Writer(table.name, table.llvm, pools), {}

    def write(position):
        line = []
        while position != NOWHERE:
            line.append(steps[position])
            position = line[-1].next
        for step in reversed(line):
            if step.op in BRANCHES:
                labels = {target: label for label, target in step.cases.items()}
                writer.branch(step.op, [(labels.get(target, ""), target) for target in step.targets], write)
            elif step.op in _NODES:
                writer.prepend(writer.node(step.op, step.symbol, step.types, step.slots, step.flags))
            else:
                key = step.op, step.child, step.value, step.symbol, step.types, step.slots
                if key not in written:
                    number = pools.number_of("name_pool", step.symbol) if step.op in _WITH_REGISTER else step.value
                    written[key] = writer.item(step, {}, wide=number > 255)
                writer.prepend(written[key])

    write(0)
    return writer.code(), lists
