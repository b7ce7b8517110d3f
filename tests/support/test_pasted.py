"""Every reader takes a text as people paste it."""

import html

import pytest

import isel
from isel.llvm.text import is_module, without_surroundings
from isel.support import pasted
from tests.support.toy import EXAMPLES


def each_line(spell):
    return lambda text: "".join(spell(number, line) + "\n" for number, line in enumerate(text.splitlines(), 1))


def in_a_message(text):
    return f"Hi all, I see this:\n\n```llvm\n{text}```\n\nAny idea? Thanks\n"


DAMAGE = {
    "quoted": each_line(lambda _, line: f"> {line}".rstrip()),
    "quoted twice": each_line(lambda _, line: f"> > {line}"),
    "time stamps": each_line(lambda number, line: f"2026-01-02T10:11:{number:02}.5Z {line}"),
    "line numbers": each_line(lambda number, line: f"{number:4} | {line}"),
    "a worker's tag": each_line(lambda _, line: f"(Worker pid=77) {line}"),
    "colours": each_line(lambda _, line: f"\x1b[1;32m{line}\x1b[0m"),
    "hard spaces": lambda text: text.replace("  ", "\xa0 "),
    "curly quotes": lambda text: text.replace("'", "\u2019").replace('"', "\u201d"),
    "HTML": html.escape,
    "a message": in_a_message,
    "a message without fences": lambda text: f"Hello,\nThis fails:\n\n{text}\nThanks,\nKim\n",
    "a quoted message": lambda text: each_line(lambda _, line: f"> {line}")(in_a_message(text)),
}


def code_of(text):
    return [line.strip() for line in text.splitlines() if line.strip() and not line.lstrip().startswith(";")]


@pytest.mark.parametrize("kind", DAMAGE)
def test_ir(kind):
    clean = (EXAMPLES / "saxpy.ll").read_text()
    damaged = DAMAGE[kind](clean)
    repaired = without_surroundings(damaged)
    assert is_module(damaged, is_named_so=False)
    assert code_of(repaired) == code_of(clean)
    assert repaired[: repaired.index("fmul")].count("\n") == damaged[: damaged.index("fmul")].count("\n")


@pytest.mark.parametrize("kind", DAMAGE)
@pytest.mark.parametrize("name", ["saxpy.dag", "madd.dag"])
def test_dumps(name, kind):
    clean, config = (EXAMPLES / name).read_text(), isel.Config(table="nvptx22" if name == "saxpy.dag" else "toy")
    assert isel.select_instructions(DAMAGE[kind](clean), config).text == isel.select_instructions(clean, config).text


def test_a_modules_own_strings_are_not_repaired():
    text = '@s = constant [8 x i8] c"\xa0&lt;ab" ; it\u2019s\n'
    assert without_surroundings(text) == text


def test_words_before_one_line_are_no_prefix():
    text = "I get: start\nI never\n"
    assert pasted.Prefixes("start").removed(text) == text


def test_the_prefix_may_change():
    assert pasted.Prefixes("start").removed("> start\n> a\nstart\n> b\n[1] start\n[22] c\n") == (
        "start\na\nstart\n> b\nstart\nc\n"
    )
