from hypothesis import given
from hypothesis import strategies as st

from isel.machine.mir import mir_lines
from isel.machine.model import PHI, BlockOperand, MachineBlock, MachineFunction, MachineInstruction, VirtualRegister
from isel.machine.phis import without_phis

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
    return without_phis(MachineFunction("", numbered, R))


def loop(body, after):
    function = lowered(([], (1,)), (body, (1, 2)), (after, ()))
    lines = (line.text.strip().replace(":r", "") for line in mir_lines([function]))
    return "; ".join(line for line in lines if not line.startswith("successors"))


COUNT = [phi(1, 0, 0, 2, 1), op("INC", [2], R[1])]


def test_a_predecessor_writes_the_register_of_a_phi():
    assert loop([*COUNT, op("BR", [], R[2], label(1))], [op("RET", [], R[2])]) == (
        "bb.0:; %1 = COPY %0; bb.1:; %2 = INC %1; %1 = COPY %2; BR %2, %bb.1; bb.2:; RET %2"
    )


def test_a_value_that_is_wanted_after_the_loop_is_not_lost():
    assert loop([*COUNT, op("BR", [], R[2], label(1))], [op("RET", [], R[1])]) == (
        "bb.0:; %10 = COPY %0; bb.1:; %1 = COPY %10; %2 = INC %1; %10 = COPY %2; BR %2, %bb.1; bb.2:; RET %1"
    )


def test_nor_is_one_that_the_branch_reads():
    assert "%10 = COPY %2; BR %1, %bb.1" in loop([*COUNT, op("BR", [], R[1], label(1))], [])


@given(st.lists(st.integers(0, 9), min_size=1, max_size=8))
def test_the_phis_of_a_block_take_their_values_at_once(sources):
    phis = [phi(result, 9, 0, source, 1) for result, source in enumerate(sources)]
    function = lowered(([], (1,)), (phis, (1,)))
    values = {register: register.number for register in R}
    for copy in function.blocks[1].instructions:
        values[copy.outputs[0]] = values[copy.inputs[0]]
    assert [values[register] for register in R] == [*sources, *range(len(sources), 10)]
    assert set(values) == set(function.registers)
    assert len(function.blocks[1].instructions) <= len(sources) * 3 // 2
