import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.machine.coalesce import coalesced
from isel.machine.copies import without_phis
from isel.machine.mir import mir_lines
from isel.machine.model import (
    PHI,
    BlockOperand,
    MachineBlock,
    MachineFunction,
    MachineInstruction,
    SymbolOperand,
    VirtualRegister,
)

R = [VirtualRegister(number, "i32", "R") for number in range(10)]


def phi(result, *incoming):
    pairs = zip(incoming[::2], incoming[1::2], strict=True)
    return MachineInstruction(PHI, (R[result],), tuple(x for value, at in pairs for x in (R[value], label(at))))


def label(number):
    return BlockOperand(number, "")


def op(name, outputs, *inputs):
    return MachineInstruction(name, tuple(R[number] for number in outputs), inputs)


def lowered(*blocks):
    numbered = [MachineBlock(number, "", code, successors) for number, (code, successors) in enumerate(blocks)]
    return coalesced(without_phis(MachineFunction("", numbered, R)))


def loop(body, after):
    function = lowered(([], (1,)), (body, (1, 2)), (after, ()))
    lines = (line.text.strip().replace(":r", "") for line in mir_lines([function]))
    return "; ".join(line for line in lines if not line.startswith("successors"))


COUNT = [phi(1, 0, 0, 2, 1), op("INC", [2], R[1])]


def test_a_counter_needs_no_copy():
    code = loop([*COUNT, op("BR", [], R[2], label(1))], [op("RET", [], R[2])])
    assert code == "bb.0:; bb.1:; %0 = INC %0; BR %0, %bb.1; bb.2:; RET %0"


def test_a_value_that_is_wanted_after_the_loop_is_not_lost():
    code = loop([*COUNT, op("BR", [], R[2], label(1))], [op("RET", [], R[1])])
    assert code == "bb.0:; bb.1:; %1 = COPY %0; %0 = INC %1; BR %0, %bb.1; bb.2:; RET %1"


def test_nor_is_one_that_the_branch_reads():
    assert "%1 = COPY %0; %0 = INC %1; BR %1, %bb.1" in loop([*COUNT, op("BR", [], R[1], label(1))], [])


DEFINES, READS, TIED_TO_FIRST = 10, 9, 9 - (1 << 31)  # the words before the operands of inline assembly


@pytest.mark.parametrize(("word", "copies"), [(TIED_TO_FIRST, 0), (READS, 1)])
def test_inline_assembly_shares_only_a_tied_register_between_input_and_output(word, copies):
    assembly = op("INLINEASM", [], SymbolOperand("external", "op"), 0, 0, DEFINES, R[2], word, R[1])
    assert loop([COUNT[0], assembly, op("BR", [], label(1))], []).count("COPY") == copies


@given(st.lists(st.integers(0, 7), min_size=1, max_size=8))
def test_the_phis_of_a_block_take_their_values_at_once(sources):
    count = len(sources)
    first = [VirtualRegister(20 + number, "i32", "R") for number in range(count)]
    entry = [MachineInstruction("SET", (register,), (number,)) for number, register in enumerate(first)]
    body = [
        MachineInstruction(PHI, (R[result],), (first[result], label(0), R[source % count], label(1)))
        for result, source in enumerate(sources)
    ]
    blocks = [MachineBlock(0, "", entry, (1,)), MachineBlock(1, "", [*body, op("SHOW", [], *R[:count])], (1,))]
    entry, body = (
        block.instructions for block in coalesced(without_phis(MachineFunction("", blocks, R + first))).blocks
    )
    values, wanted = {}, list(range(count))
    for name, outputs, inputs, *_ in entry + 3 * body:
        if name == "SHOW":
            assert [values[register] for register in inputs] == wanted
            wanted = [wanted[source % count] for source in sources]
        else:
            values[outputs[0]] = inputs[0] if name == "SET" else values[inputs[0]]
