"""What a reader does on the served page, and on /docs."""

import json
import re
from contextlib import nullcontext

import httpx
import pytest
from playwright.sync_api import expect


@pytest.fixture
def front(visit, server):
    def opened(*, phone=False):
        page = visit(server.address, phone=phone)
        expect(page.locator("#resolver-purpose")).not_to_be_empty()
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
    page.locator("#sure").fill("50")
    expect(page.locator("#rewritten")).to_have_text(text.replace("He", "Tom"))
    expect(page.locator(".text .m")).to_have_text(["Tom", "He"])
    assert (page.locator(".text").text_content(), page.evaluate("window.ran")) == (text, None)


def test_no_result_outlives_its_question(front):
    page = front()
    results, status = page.locator("#results"), page.locator("#resolve .status")
    button(page, "Resolve").click()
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


def test_by_keyboard_the_slider_and_the_menu_need_no_server(front, server):
    page, text = front(), "Emily passed, and she is a nurse."
    press = page.keyboard.press
    page.fill("#text", text)
    for key in ("Tab", "Tab", "Enter"):
        press(key)
    expect(page.locator("#rewritten")).to_have_text("Emily passed, and Emily is a nurse.")
    page.context.set_offline(True)
    for key in ("Tab", "Tab", "End"):
        press(key)
    expect(page.locator("#rewritten")).to_have_text(text)
    expect(page.locator(".text .doubtful")).to_have_accessible_name("she (perhaps Emily)")
    press("Home")
    expect(page.locator("#rewritten")).to_have_text("Emily passed, and Emily is a nurse.")
    expect(page.locator(".text .p.m")).to_have_accessible_name("she (Emily)")
    for key in ("Tab", "Enter"):
        press(key)
    expect(page.locator("#options")).to_be_focused()
    page.focus("#resolver")
    press("ArrowUp")
    expect(page.locator("#resolver-purpose")).to_contain_text("antecede download")
    press("ArrowUp")
    expect(page.locator("#resolver-purpose")).to_contain_text("The best choice")
    assert server.runs == [text]


@pytest.mark.parametrize("options", [{}, {"first_in": "paragraph"}])
def test_the_slider_gives_what_the_library_does(front, load, options):
    text = (
        "Rob met Tom, and he phoned his aunt. She was glad, and she thanked him. 👍🏽 "
        "Their dog barked. It ran to its bowl. It was empty, and he filled it."
    )
    page, result = front(), load("fast").resolve(text)
    resolve(page, text)
    with page.expect_response("**/page/resolve?*first_in*") if options else nullcontext():
        page.select_option("[name=first_in]", options.get("first_in", ""))
    expect(button(page, "Copy")).to_be_enabled()
    assert page.text_content("#rewritten") == result.rewrite(**options)
    shown = page.evaluate("""() => Array.from({ length: 101 }, (_, percent) => {
        sure.value = percent;
        sure.dispatchEvent(new Event("input"));
        return rewritten.textContent;
    })""")
    assert shown == [result.rewrite(min_probability=n / 100, **options) for n in range(101)]
    assert shown[0] != shown[100]


@pytest.mark.parametrize("phone", [False, True])
def test_edits_are_rejected_and_reworded_by_pointer_and_copied(front, faults, phone):
    page, first = front(phone=phone), "Ana met the twins and a baker. "
    resolve(page, f"{first}She waved. Her hat fell. She left.", "hobbs")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    edits = page.locator("#rewritten [role=button]")
    expect(edits).to_have_count(3)
    page.context.set_offline(True)

    def choose(target):
        target.tap() if phone else target.click()

    choose(edits.nth(0))
    assert faults(page) == []
    choose(button(page, "Keep “She”"))
    choose(edits.nth(1))
    page.get_by_label("entities").select_option(label="the twins")
    choose(button(page, "Use these words"))
    choose(edits.nth(2))
    page.get_by_label("Words to write").fill("<b>Eva</b>")
    choose(button(page, "Use these words"))
    expect(page.locator("#rewrite-status")).to_have_text("2 changes, 1 rejected")
    choose(button(page, "Copy"))
    expect(page.locator("#rewrite-status")).to_have_text("Copied.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == f"{first}She waved. The twins' hat fell. <b>Eva</b> left."
    assert faults(page) == []


def test_edits_are_rejected_and_reworded_by_keyboard(front):
    page, first = front(), "The plums fell on Tom. "
    rewritten, edit = page.locator("#rewritten"), page.locator("#rewritten [role=button]")

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
        expect(edit).to_be_focused()
        return expect(rewritten)

    resolve(page, f"{first}They're sour.", "lrc")
    expect(edit).to_be_visible()
    rewritten.focus()
    after("Tab", "Enter", "Escape").to_have_text(f"{first}The plums are sour.")
    after("Enter", "Enter").to_have_text(f"{first}They're sour.")
    expect(edit).to_have_accessible_name("They, kept")
    after("Space", "Tab", "Enter").to_have_text(f"{first}The plums are sour.")
    after("Enter", "Tab", "T", "o", "Tab", "Enter").to_have_text(f"{first}Tom is sour.")
    typed = ("Enter", "Tab", "Tab", "Tab", *"Figs", "Tab", "Space", "Tab", "Enter")
    after(*typed).to_have_text(f"{first}Figs are sour.")


def test_a_reload_and_back_lose_nothing_and_run_no_model(front, server):
    page, text = front(), "Eva left. She waved."
    resolve(page, text, "hobbs")
    page.get_by_label("First candidate").fill("Ivo")
    page.locator("#rewritten mark").click()
    button(page, "Keep “She”").click()
    expect(page.locator("#rewritten")).to_have_text(text)
    page.reload()
    page.get_by_role("link", name="the HTTP API").click()
    page.go_back()
    for field, value in (("#text", text), ("#resolver", "hobbs"), ("#first-candidate", "Ivo")):
        expect(page.locator(field)).to_have_value(value)
    button(page, "Resolve").click()
    expect(page.locator("#rewrite-status")).to_have_text("No changes, 1 rejected")
    resolve(page, "Ida left. She waved.")
    expect(page.locator("#rewritten")).to_have_text("Ida left. Ida waved.")
    assert [run for run in server.runs if run != "load hobbs"] == [text, "Ida left. She waved."]


def test_an_option_that_cannot_be_fetched_leaves_the_result(front):
    page = front()
    resolve(page, "Ana left. She waved.", "hobbs")
    page.select_option("[name=style]", "annotate")
    expect(page.locator("#rewritten")).to_have_text("Ana left. She [Ana] waved.")
    page.context.set_offline(True)
    page.select_option("[name=style]", "replace")
    expect(page.locator("#rewrite-status")).to_contain_text("The server cannot be reached")
    expect(page.locator("[name=style]")).to_have_value("annotate")
    expect(page.locator("#rewritten")).to_have_text("Ana left. She [Ana] waved.")


@pytest.mark.parametrize("phone", [False, True])
def test_a_long_text_leaves_the_controls_at_hand(front, phone):
    page = front(phone=phone)
    resolve(page, "Ana left. She waved.\n\n" * 100, "hobbs")
    expect(page.locator("#rewritten mark")).to_have_count(100)
    for control in ("#copy", "#sure"):
        assert page.locator(control).bounding_box()["y"] < page.viewport_size["height"]
    assert page.locator("#options").bounding_box()["y"] < 2 * page.viewport_size["height"]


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
    expect(page.locator("#rewritten")).to_have_text("Ana left. She waved.")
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
    page.locator("#sure").press("Home")
    page.get_by_label("in a transcript").check()
    expect(page.locator("#rewritten")).to_contain_text("Susan likes the garden")


def test_twin_sentences(front):
    page = front()
    verdicts = compare(page, "Ed said that he saw Tim.", "Tim told Ed that he knew he won.")
    expect(verdicts.first.locator(".chosen")).to_have_text("→ Ed")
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
    button(page, "Resolve").click()
    compare(page, "Ed thanked Tim because he helped.", "Ed left.", "knowledge")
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
