"""The site builds with no warning, and works from a folder with no network."""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
# One question for each page, since each trip to the browser takes about as long as the answer.
MATHEMATICS = """async () => {
    await window.MathJax?.startup?.promise.then(() => document.fonts.ready);
    const count = (selector) => document.querySelectorAll(selector).length;
    return {
        formulas: count("article .math"),
        typeset: count("article mjx-container"),
        errors: count("mjx-merror"),
        text: document.querySelector("article").innerText,
    };
}"""
pytestmark = pytest.mark.skipif(
    not importlib.util.find_spec("myst_parser"), reason="the site needs the docs extra"
)


def test_every_page_opens_with_its_mathematics_and_asks_nothing_of_the_network(python, tmp_path):
    python(DOCS / "make_site.py", "-o", site := tmp_path / "site")
    pages = [
        site / "docs" / page.relative_to(DOCS).with_suffix(".html") for page in DOCS.rglob("*.md")
    ]
    assert all(page.exists() for page in pages)
    for page in site.rglob("*.html"):
        assert not re.search(
            r'<(script|link|img)[^>]+(src|href)="(https?:)?//', page.read_text("utf-8")
        )
    if not (BROWSER and importlib.util.find_spec("playwright")):
        pytest.skip("the rest needs Chromium, and the browser extra")

    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        tab, faults = driver.chromium.launch(executable_path=BROWSER).new_page(offline=True), []
        tab.on(
            "request",
            lambda asked: asked.url.startswith(("file:", "data:")) or faults.append(asked.url),
        )
        tab.on("requestfailed", lambda asked: faults.append(asked.url))
        tab.on("pageerror", lambda error: faults.append(str(error)))
        for page in [site / "index.html", *pages]:
            tab.goto(page.as_uri())
            found = tab.evaluate(MATHEMATICS)
            assert found["typeset"] == found["formulas"] and not found["errors"], page
            assert "$`" not in found["text"], page
        tab.goto((site / "docs/tutorial/03-containment.html").as_uri())
        tab.locator("iframe").scroll_into_view_if_needed()
        tab.frame_locator("iframe").get_by_text("f is not inside g").wait_for()
        assert tab.frame_locator("iframe").locator("#own").is_hidden()
        tab.goto(f"{(site / 'search.html').as_uri()}?q=mahalanobis")
        tab.locator("ul.search a", has_text="The KL divergence").first.wait_for()
    assert faults == []


def test_the_students_copy_has_no_answers(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(DOCS)
    import make_site

    make_site.Copy(tmp_path, left_out=[DOCS / "teaching"]).add(DOCS.parent / "README.md")
    texts = [page.read_text("utf-8") for page in tmp_path.rglob("*.md")]
    assert len(texts) > 40 and not any("BEGIN SOLUTION" in t or "Model answers" in t for t in texts)


def test_it_will_not_replace_a_folder_that_is_not_a_site(tmp_path):
    (tmp_path / "thesis.tex").touch()
    command = [sys.executable, DOCS / "make_site.py", "-o", tmp_path]
    assert subprocess.run(command, capture_output=True).returncode == 2
    assert (tmp_path / "thesis.tex").exists()
