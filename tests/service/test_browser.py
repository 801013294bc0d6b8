"""The served page and the HTML report, in headless Chromium."""

import re
import shutil
import subprocess

import pytest
from commands import ANTECEDE, LRC
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
TEXT = "🎉👩‍🎓 Emily passed, and she is a nurse.\n\n<script>window.ran = 1</script> "
TEXT += "<img src=x onerror='window.ran = 1'>"
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="needs chromium on the PATH")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-background-networking"]
        )


@pytest.fixture(scope="module")
def address():
    arguments = [*ANTECEDE, "serve", "--port", "0", "--resolver", "fast"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(m[0] for line in server.stderr if (m := re.search(r"http://127\S+", line)))
        finally:
            server.terminate()


def check_view(page):
    pronoun = page.locator(".text .p")
    expect(pronoun).to_have_text("she")
    assert page.locator(".text").text_content() == TEXT
    pronoun.focus()
    expect(page.locator("#tip")).to_have_text(re.compile(r"she → Emily, \d+% sure"))
    page.locator(".text .none", has_text="a nurse").hover()
    expect(page.locator("#tip")).to_have_text("Non-referring: indefinite, predicate")
    assert page.evaluate("window.ran") is None


def test_report(browser, command, tmp_path):
    options = ("--format", "html", "--resolver", "fast", "--output", tmp_path / "a.html")
    command("resolve", "--text", TEXT, *options)
    page = browser.new_page()
    page.goto((tmp_path / "a.html").as_uri())
    check_view(page)


def test_a_long_report_lists_its_characters(browser, command):
    text = "Ana sat down. She read.\n\n" * 150 + "Tom came in. He sang."
    page = browser.new_page()
    page.set_content(command("resolve", "--text", text, "--format", "html", *LRC)[1])
    expect(page.locator(".cast li")).to_have_text(["Ana 300 mentions", "Tom 2 mentions"])
    assert page.locator(".text").text_content() == text


def test_notebook_view(browser, load):
    page = browser.new_page()
    page.set_content(load("fast").resolve(TEXT)._repr_html_())
    check_view(page.frames[1])


def test_served_page(browser, address):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    page.fill("#text", TEXT)
    page.get_by_role("button", name="Resolve").click()
    expect(page.locator("#rewritten")).to_contain_text("and Emily is a nurse")
    check_view(page)
    page.fill("#sure", "1")
    expect(page.locator("#rewritten")).to_contain_text("and she is a nurse")
    expect(page.locator(".text .doubtful")).to_have_text("she")
    page.select_option("#resolver", "hobbs")
    expect(page.locator("#rewritten")).to_contain_text("and Emily is a nurse")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator(".verdict").last).to_contain_text("→ ")
    page.fill("#pronoun", "she")
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#choose .error")).to_contain_text("not in the text")
    page.get_by_role("link", name="the HTTP API").click()
    expect(page.locator("h2")).to_have_text(["GET /healthz", "POST /v1/resolve", "POST /v1/choose"])
    assert all(url.startswith(address) for url in requests)
