"""What a reader does on the served page, and on /docs."""

import json
import re

import httpx
import pytest
from playwright.sync_api import expect


@pytest.fixture
def front(visit, server):
    def opened(*, phone=False):
        page = visit(server.address, phone=phone)
        expect(page.locator("#rewritten")).to_contain_text("Nora Quill")
        server.runs.clear()
        return page

    return opened


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def resolve(page, text, resolver=None):
    page.fill("#text", text)
    if resolver:
        page.select_option("#resolver", resolver)
    button(page, "Resolve").click()


def compare(page, first, second, resolver="hobbs"):
    page.get_by_label("First sentence").fill(first)
    page.get_by_label("Second sentence").fill(second)
    page.select_option("#chooser", resolver)
    button(page, "Compare").click()
    return page.locator(".verdict")


def test_markup_and_emoji_stay_text(front):
    page = front()
    text = "<b>Tom</b> left. 👍🏽He waved. <img src=x onerror='window.ran = 1'>"
    resolve(page, text)
    expect(page.locator("#rewritten")).to_have_text(text.replace("He", "Tom"))
    expect(page.locator(".text .m")).to_have_text(["Tom", "He"])
    assert (page.locator(".text").text_content(), page.evaluate("window.ran")) == (text, None)


def test_no_result_outlives_its_question(front):
    page = front()
    results, status = page.locator("#results"), page.locator("#resolve .status")
    page.locator(".text .p").first.click()
    page.locator("#text").press("x")
    expect(page.locator("#results:visible, #bar:visible")).to_have_count(0)
    resolve(page, "Ana left. She waved.")
    expect(results).to_be_visible()
    page.select_option("#resolver", "hobbs")
    expect(results).to_be_hidden()
    resolve(page, " \n")
    expect(status).to_contain_text("The box is empty")
    resolve(page, "Nothing here.")
    expect(status).to_contain_text("The text has no “he”")
    page.route("**/page/resolve?*", lambda route: route.abort())
    button(page, "Resolve").click()
    expect(status).to_contain_text("The server cannot be reached")
    expect(results).to_be_hidden()


def test_a_late_answer_is_dropped(front):
    page, held = front(), []
    page.route("**/page/resolve?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/page/resolve?*"):
        resolve(page, "Ana left. She waved.")
    with page.expect_event("requestfailed"):
        page.fill("#text", "Tom left. He waved.")
    expect(page.locator("#resolve .status")).to_have_text("Press Resolve to see the results.")
    expect(page.locator("#results")).to_be_hidden()


@pytest.mark.parametrize("secure", [True, False])
def test_copy(front, secure):
    page = front()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("() => { window.clipboard = navigator.clipboard; }")
    if not secure:
        page.evaluate("() => { delete Navigator.prototype.clipboard; }")
    resolve(page, f"Ana left.\n\nShe said {secure}.", "hobbs")
    button(page, "Copy").click()
    expect(page.locator("#rewrite-status")).to_have_text("Copied.")
    assert page.evaluate("clipboard.readText()") == f"Ana left.\n\nAna said {secure}."


def test_by_keyboard_the_slider_and_the_menu_run_no_model(front, server):
    page, text = front(), "Emily passed, and she is a nurse."
    press = page.keyboard.press
    page.fill("#text", text)
    for key in ("Tab", "Tab", "Enter"):
        press(key)
    expect(page.locator("#rewritten")).to_have_text("Emily passed, and Emily is a nurse.")
    for key in ("Tab", "Enter"):
        press(key)
    expect(page.locator("#rewriting")).to_be_focused()
    page.focus("#sure")
    for key in (*["ArrowRight"] * 5, "End"):
        press(key)
    expect(page.locator("#rewritten")).to_have_text(text)
    expect(page.locator(".text .doubtful")).to_have_text("she")
    page.focus("#resolver")
    press("ArrowUp")
    expect(page.locator("#resolver-purpose")).to_contain_text("antecede download")
    press("ArrowUp")
    expect(page.locator("#resolver-purpose")).to_contain_text("The best choice")
    assert server.runs == [text]


def test_a_missing_model_is_not_downloaded(front, server):
    page = front()
    page.select_option("#chooser", "accurate")
    button(page, "Compare").click()
    expect(page.locator("#choose .status")).to_contain_text("antecede download --resolver accurate")
    assert server.runs == []


def test_options_that_a_resolver_lacks_are_off_and_say_why(front):
    page = front()
    resolve(page, "Ana left. She waved.", "hobbs")
    expect(page.locator("#sure")).to_have_accessible_description(re.compile("hobbs gives no prob"))
    expect(page.locator("#sure")).to_be_disabled()
    expect(page.get_by_label("Descriptions")).to_be_disabled()
    page.get_by_label("Pronouns", exact=True).uncheck()
    expect(page.locator("#rewrite-status")).to_have_text("Tick something to replace.")
    expect(button(page, "Copy")).to_be_disabled()
    button(page, "Resolve").click()
    expect(page.locator("#rewritten")).to_have_text("Ana left. Ana waved.")


def test_rewriting_options_by_touch(front, server):
    page, text = front(phone=True), 'Edith Marlow came. Marlow said she knew she won. "She won."'
    rewritten = page.locator("#rewritten")
    resolve(page, text, "lrc")
    expect(rewritten).to_contain_text('said Marlow knew Marlow won. "Marlow won."')
    page.get_by_label("Leave quotations").tap()
    page.select_option("[name=style]", "annotate")
    page.select_option("[name=names]", "full")
    page.select_option("[name=first_in]", "sentence")
    expect(rewritten).to_contain_text('said she [Edith Marlow] knew she won. "She won."')
    assert server.runs.count(text) == 1
    page.locator(".text .p").first.tap()
    expect(page.locator("#bar-note")).to_have_text("she → Marlow")


def test_standard_replaces_speakers(front):
    page = front()
    resolve(page, "Susan: I like the garden.\nTom: I like the house.", "standard")
    page.get_by_label("in a transcript").check()
    expect(page.locator("#rewritten")).to_contain_text("Susan likes the garden")


def test_twin_sentences(front):
    page = front()
    verdicts = compare(page, "Ed said that he won.", "Tim told Ed that he knew he won.")
    expect(verdicts.first.locator(".chosen")).to_have_text("→ Ed")
    expect(verdicts.locator(".warning")).to_contain_text("“Tim” is not in this sentence")
    expect(verdicts.first).to_contain_text("The higher wins")
    expect(verdicts.locator(".error")).to_contain_text("Second sentence: “he” occurs 2 times")
    compare(page, "Ed left.", "Tim told Ed that [he] knew he won.")
    expect(verdicts.locator(".error")).to_contain_text("First sentence: “he” is not in it")
    expect(verdicts.last.locator(".chosen")).to_have_text("→ Tim")
    page.get_by_label("Second candidate").fill("")
    expect(verdicts).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator("#choose .error")).to_contain_text("The second candidate is empty")


@pytest.mark.parametrize("phone", [False, True])
def test_accessibility(front, faults, phone):
    page = front(phone=phone)
    compare(page, "Ed thanked Tom because he helped.", "Ed left.", "knowledge")
    page.get_by_text("Why", exact=True).click()
    expect(page.locator(".verdict dt")).to_have_count(8)
    page.locator(".text .p").first.click()
    assert faults(page) == []
    page.get_by_role("link", name="the HTTP API").click()
    expect(page.locator("#Span")).to_be_attached()
    assert faults(page) == []


def test_docs(visit, server):
    page = visit(f"{server.address}docs")
    routes = ["GET /healthz", "POST /v1/resolve", "POST /v1/choose"]
    expect(page.locator("h2")).to_have_text([*routes, "The shapes of replies"])
    expect(page.locator("dt", has_text="keep_quotes")).to_contain_text("boolean; default false")
    examples = page.locator("pre").all_text_contents()
    assert len(examples) == 2 * len(routes)
    for call, reply in zip(examples[::2], examples[1::2], strict=True):
        body = re.search("-d '(.*)'", call)
        sent = {"method": "POST", "json": json.loads(body[1])} if body else {"method": "GET"}
        assert httpx.request(url=call.split()[1], trust_env=False, **sent).json() == json.loads(
            reply
        )
    page.get_by_role("link", name="Resolution").click()
    page.get_by_role("link", name="Quote").click()
    expect(page.locator("h3:target + p + dl dt").first).to_have_text("quote Span")
