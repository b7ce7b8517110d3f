"""The page of `isel trace --html`, in a real browser."""

import shutil

import pytest

from tests.support.toy import EXAMPLES, isel

MARKUP = "</script><img src=x onerror=window.broken=1>/*SCRIPT*/"


@pytest.fixture(scope="module")
def browser(unavailable):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or unavailable("needs chromium")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("needs playwright, from the `dev` extra")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def open_trace(browser, tmp_path):
    page, problems = browser.new_page(viewport={"width": 1400, "height": 800}), []
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url.endswith("trace.html") or problems.append(request.url))

    def show(text, *flags):
        (tmp_path / "input.dag").write_text(text)
        isel("trace", tmp_path / "input.dag", "--table", "toy", "--html", tmp_path / "trace.html", *flags)
        page.goto((tmp_path / "trace.html").as_uri())
        return page

    yield show
    page.close()
    assert problems == []


def block(name, text):
    return f"Optimized legalized selection DAG: %bb.0 '{name}:entry'\n{text}\n\n"


def test_a_click_shows_the_trace_and_the_source(open_trace):
    page = open_trace((EXAMPLES / "madd.dag").read_text(), "--cpu", "toy2")
    assert (page.locator("#before .node").count(), page.locator("#after .node").count()) == (8, 6)
    page.click("#before [data-id=t3]")
    trace = page.inner_text("#trace")
    assert "t3 is part of the instruction of t4" in trace
    assert "def MADD : Inst<(outs GPR:$d)" in trace
    assert "MADD" in page.text_content("#after .chosen")


def test_an_instruction_without_operands_is_drawn(open_trace):
    page = open_trace((EXAMPLES / "saxpy.dag").read_text(), "--table", "nvptx22")
    page.click("#before [data-id=t10]")
    assert "TID_X" in page.text_content("#after .chosen").upper()


def test_markup_in_a_name_stays_text_and_the_failure_opens_first(open_trace):
    text = (EXAMPLES / "madd.dag").read_text()
    page = open_trace(block("fine", text) + block(MARKUP, text.replace("mul", "sdiv")))
    assert page.input_value("#block") == f"%bb.0 '{MARKUP}:entry' (fails)"
    assert (page.evaluate("window.broken"), page.locator("img").count()) == (None, 0)
    assert page.inner_text("#trace h3") == "t3: i32 = sdiv t1, t2"
    page.select_option("#block", index=0)
    assert page.locator(".failed").count() == 0


def test_a_block_of_2000_nodes_can_be_searched_and_clicked(open_trace):
    lines = ["t0: ch = EntryToken"]
    lines += (f"t{n}: i32,ch = CopyFromReg t0, Register:i32 %{n}" for n in range(1, 1001))
    lines += (f"t{1000 + n}: i32 = add t{2 * n - 1}, t{2 * n}" for n in range(1, 1000))
    page = open_trace("\n".join(lines) + "\n")
    assert page.locator("#before .node").count() == 2000
    page.fill("#find", "t1234")
    page.press("#find", "Enter")
    assert page.inner_text("#trace h3") == "t1234: i32 = add t467, t468"
    box, pane = (page.locator(selector).bounding_box() for selector in ("#before .chosen", "#before"))
    assert pane["y"] <= box["y"] <= pane["y"] + pane["height"]
    assert pane["x"] <= box["x"] <= pane["x"] + pane["width"]
    page.click("#after [data-id=t1900]")
    assert page.inner_text("#trace h3") == "t1900: i32 = add t1799, t1800"


def test_a_graph_opens_fitted_to_its_pane(open_trace):
    lines = ["t0: ch = EntryToken", "t1: i32,ch = CopyFromReg t0, Register:i32 %0"]
    page = open_trace("\n".join(lines + [f"t{n + 1}: i32 = add t{n}, t1" for n in range(1, 60)]) + "\n")
    for side in "#before", "#after":
        graph, pane = (page.locator(selector).bounding_box() for selector in (f"{side} svg", side))
        assert 0.9 * pane["height"] < graph["height"] <= pane["height"]


def test_source_graph_and_assembly_are_linked_both_ways(browser, library, tmp_path):
    isel("trace", EXAMPLES / "saxpy.ll", "--cpu", "sm_80", "--html", tmp_path / "trace.html")
    page = browser.new_page(viewport={"width": 1400, "height": 800})
    page.goto((tmp_path / "trace.html").as_uri())

    def chosen():
        return [page.text_content(f"#{pane} .chosen") for pane in ("source", "assembly", "before")]

    page.click("#source .linked:has-text('fadd')")
    assert [word in text for word, text in zip(("fadd", "fma.rn.f32", "fma"), chosen(), strict=True)] == [True] * 3
    page.click("#assembly .linked:has-text('st.global')")
    assert [word in text for word, text in zip(("store", "st.global", "store"), chosen(), strict=True)] == [True] * 3
    page.click("#before .node:has-text('MUL_WIDE')")
    assert [word in text for word, text in zip(("getelem", "mul.wide", "MUL"), chosen(), strict=True)] == [True] * 3
    page.close()
