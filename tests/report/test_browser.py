"""The pages in a real browser."""

import os
import shutil
from xml.etree import ElementTree

import pytest

from metaframe import compare
from support import quick, toy

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
CUT_LABELS = """() => [...document.querySelectorAll("svg text")].filter(text => {
    const own = text.getBoundingClientRect(), room = text.ownerSVGElement.getBoundingClientRect();
    return Math.max(room.left - own.left, own.right - room.right, room.top - own.top, own.bottom - room.bottom) > 1;
}).map(text => text.textContent)"""


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def comparison(awkward_names):
    data = {name: toy(20, 12, seed=seed) for seed, name in enumerate(awkward_names[:2])}
    recipes = [quick("ga") | {"name": name} for name in awkward_names[:5]]
    return compare(data, recipes, n_genes=2, budget=100, seeds=1, folds=2)


@pytest.mark.parametrize("name", ["plain", "awkward", "comparison"])
def test_the_page_is_quiet_fits_a_phone_and_saves_its_figures(browser, name, request, tmp_path):
    result, page, events = request.getfixturevalue(name), browser.new_page(offline=True), []
    result.save(tmp_path / "run")
    address = (tmp_path / "run" / "report.html").as_uri()
    page.on("request", lambda asked: asked.url == address or events.append(asked.url))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error))
    page.goto(address)
    assert events == []
    assert page.locator("main > :first-child p").text_content() == result.verdict[0]
    assert page.evaluate(CUT_LABELS) == []

    for width in (1200, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    figure = page.locator("figure").first
    with page.expect_download() as download:
        figure.get_by_role("button", name="Save SVG").click()
    saved = ElementTree.parse(download.value.path()).getroot()
    assert download.value.suggested_filename == f"{figure.get_attribute('id')}.svg"
    assert [text.text for text in saved.iterfind(".//{*}text")] == figure.locator("text").all_text_contents()
