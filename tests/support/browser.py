"""Open a report in a real browser, with no network."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

MARKUP = '</script><!-- <img src=x onerror="window.ran=1"><script>window.ran=1</script> {{ 7 * 7 }}'
PHONE = {"width": 390, "height": 800}


@pytest.fixture
def open_page(tmp_path):
    chromium = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if chromium is None and not os.environ.get("CI"):
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        page = (
            playwright.chromium.launch(executable_path=chromium)
            .new_context(offline=True)
            .new_page()
        )
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda request: request.url.startswith("file:") or faults.append(request)
        )

        def show(html):
            (tmp_path / "report.html").write_text(html, encoding="utf-8")
            page.goto((tmp_path / "report.html").as_uri())
            return page

        yield show
    assert faults == []


def go(page, address):
    """Load the page afresh at an address, as a reader who was sent the link would."""
    report = page.url.partition("#")[0]
    # Within one page, `goto` can return early, when the report saves the reader's place.
    page.goto("about:blank")
    page.goto(f"{report}#{address}")


def tab(page, name):
    page.click(f"nav a[href^='#{name}']")
    page.wait_for_selector(f"#{name}")


def links(page, selector):
    """The addresses of some links, whether or not they are shown."""
    return page.locator(selector).evaluate_all("links => links.map(link => link.hash.slice(1))")


def follow(page, address):
    """Go to an address within the page, and wait until the page has shown it."""
    page.evaluate(
        """address => new Promise(done => {
            addEventListener("hashchange", () => done(), {once: true});
            location.hash = address;
        })""",
        address,
    )


def too_narrow(page):
    """The tables and texts that are cut off, and the labels that do not fit their menus."""
    return page.evaluate(
        """() => {
            const pen = document.createElement("canvas").getContext("2d");
            const boxes = [document.documentElement, ...document.querySelectorAll(".table, pre")];
            const labels = [...document.querySelectorAll("option")].filter(option => {
                pen.font = getComputedStyle(option.parentNode).font;
                const room = option.parentNode.clientWidth;
                return room && pen.measureText(option.text).width + 25 > room;
            });
            const cut = boxes.filter(box => box.scrollWidth > box.clientWidth + 1);
            return [...cut, ...labels].map(each => each.textContent.slice(0, 80));
        }"""
    )
