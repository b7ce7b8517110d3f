"""A short, seeded run of the fuzzer, and lines that once took a regular expression quadratic time."""

import random

import pytest

from isel.dag.dump.reader import parse_dags
from isel.support.diagnostics import IselError
from tests.fuzz import dumps


def test_damaged_dumps_are_read_or_refused():
    rng = random.Random(0)
    read = sum(dumps.check(rng, dumps.mutated(rng, dumps.SAMPLES)) for _ in range(150))
    assert 30 < read < 150


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        ("x t1:", " "),
        ("t1: i32 = add", " "),
        ("t1: i32 = load<", "("),
        ("t1: i32 = load<(load 4 from ", "a "),
        ("t1: i32 = add t1", ", t1:"),
        ("t1: i32 = add t1, a", ":1"),
        ("t1: i32 = add Constant:i32", "<"),
        ("t1: ch = inlineasm ExternalSymbol:i32'", "' [ORD="),
        ("t1: ch = inlineasm ExternalSymbol:i32'", "\nmore"),
        ("t1: i32 = Constant<", "9"),
    ],
)
def test_very_long_lines_are_refused(start, piece):
    with pytest.raises(IselError):
        list(parse_dags(f"{start}{piece * 100_000}!\n"))
