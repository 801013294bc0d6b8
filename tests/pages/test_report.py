"""What a reader does with the HTML report."""

import re
import textwrap
from dataclasses import replace

import pytest
from commands import LRC
from playwright.sync_api import expect

from antecede.report.page import Report

HOSTILE = "🎉👩‍🎓 Emily passed, and she is a nurse.\n\n<script>window.ran = 1</script> "
HOSTILE += "<img src=x onerror='window.ran = 1'>"
WEATHER = textwrap.fill("The rain fell on the roofs and ran down into the dark streets. " * 6, 70)
SCENES = [
    "CHAPTER I",
    'Susan met Tom at the gate, and she waved. "Come in," he said.',
    *[WEATHER] * 12,
    "Tom called Mary, and she came. He smiled.",
    *[WEATHER] * 12,
    "CHAPTER II",
    "Susan slept. It was raining.",
    *[WEATHER] * 12,
    "Susan said she woke at last, and Tom left.",
]


@pytest.fixture(scope="module")
def story(load, tmp_path_factory):
    """A report of some screens. The speaker is set here, so that no model has to be right."""
    result = load("lrc").resolve("\n\n".join(SCENES))
    tom = next(i for i, cluster in enumerate(result.clusters) if cluster.name.text == "Tom")
    quote = replace(
        result.quotes[0], speaker=result.clusters[tom].name, cluster=tom, probability=0.9
    )
    path, report = tmp_path_factory.mktemp("report") / "story.html", Report()
    report.add("story.txt", replace(result, quotes=(quote,)), None)
    with path.open("w", encoding="utf-8") as stream:
        report.write(stream)
    return path.as_uri()


@pytest.fixture
def written(command, tmp_path):
    def address(*arguments):
        command("resolve", *arguments, "--format", "html", "--output", tmp_path / "out.html")
        return (tmp_path / "out.html").as_uri()

    return address


def button(page, name):
    return page.get_by_role("button", name=name).first


def check_current(page, words, paragraph):
    current = page.locator(".current")
    expect(current).to_have_text(words)
    expect(page.locator(".text p", has=current)).to_contain_text(paragraph)
    expect(current).to_be_in_viewport(ratio=0.9)
    assert current.bounding_box()["y"] < page.locator("#bar").bounding_box()["y"]


def check_hostile(page):
    page.locator(".text .p").focus()
    expect(page.locator("#tip")).to_have_text(re.compile(r"she → Emily, \d+% sure"))
    assert page.locator(".text").text_content() == HOSTILE
    assert page.evaluate("window.ran") is None


def test_text_stays_text(visit, written):
    check_hostile(visit(written("--text", HOSTILE, "--resolver", "fast")))


def test_notebook_view(visit, load):
    page = visit("about:blank")
    page.set_content(load("fast").resolve(HOSTILE)._repr_html_())
    check_hostile(page.frames[1])
    page.frames[1].locator(".text .p").click()
    expect(page.frames[1].locator("#bar-name")).to_have_text("Emily")


def test_the_cast_list_lights_a_character_and_steps_through_their_passages(visit, story):
    page = visit(story)
    expect(page.locator(".cast ul li")).to_have_text(
        ["Susan 5 mentions", "Tom 5 mentions, 1 quotation", "Mary 2 mentions"]
    )
    page.locator(".cast .name", has_text="Tom").click()
    expect(page.locator(".text .m.lit")).to_have_text(["Tom", "he", "Tom", "He", "Tom"])
    expect(page.locator(".quote.lit")).to_have_text('"Come in,"')
    check_current(page, "Tom", "at the gate")
    place = button(page, "Next").bounding_box()
    for paragraph in ("called Mary", "at last", "at the gate"):
        button(page, "Next").click()
        check_current(page, "Tom", paragraph)
    assert button(page, "Next").bounding_box() == place
    button(page, "Previous").click()
    expect(page.locator("#bar-place")).to_have_text("passage 3 of 3, CHAPTER II")
    page.locator(".cast [aria-pressed=true] .name").click()
    expect(page.locator(".lit, #bar:visible")).to_have_count(0)


def test_the_strips_and_the_picture_lead_into_the_text(visit, story):
    page = visit(story)
    strip = page.locator(".strip").first
    strip.click(position={"x": strip.bounding_box()["width"] * 2 / 3, "y": 4})
    check_current(page, "Susan", "slept")
    page.locator(".picture g", has_text="Mary").locator("circle").click()
    check_current(page, "Mary", "called Mary")
    expect(page.locator(".picture line.lit")).to_have_text(["Tom and Mary: 1 passage"])


def test_a_tooltip_goes_when_the_page_scrolls(visit, story):
    page = visit(story)
    page.locator(".text .speaker").hover()
    expect(page.locator("#tip")).to_have_text("Said by Tom, 90% sure")
    button(page, "she (Susan)").hover()
    expect(page.locator("#tip")).to_have_text("she → Susan")
    page.mouse.wheel(0, 400)
    expect(page.locator("#tip")).to_be_hidden()


def test_selecting_words_pins_nothing(visit, story):
    page = visit(story)
    box = page.locator(".text .m").first.bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + 35, box["y"] + 8)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()").startswith("Su")
    expect(page.locator("#bar")).to_be_hidden()


def test_by_keyboard(visit, story):
    page = visit(story)
    press = page.keyboard.press
    button(page, "she (Mary)").focus()
    press("Tab")
    expect(page.locator(":focus")).to_have_accessible_name("He (Tom)")
    expect(page.locator(":focus")).to_have_css("outline-width", "3px")
    expect(page.locator("#tip")).to_have_text("He → Tom")
    for key in ("Enter", "Tab", "Enter"):
        press(key)
    check_current(page, "Tom", "called Mary")
    expect(page.locator(":focus")).to_have_text("Back to “He”")
    press("Enter")
    check_current(page, "He", "called Mary")
    press("ArrowRight")
    check_current(page, "Tom", "at last")
    expect(page.locator("#bar").get_by_role("status")).to_contain_text(
        "woke at last, and Tom left."
    )
    press("ArrowLeft")
    press("Escape")
    expect(page.locator("#bar")).to_be_hidden()
    press("Tab")  # goes on from the passage
    expect(page.locator(":focus")).to_have_accessible_name("she (Mary)")


def test_by_touch(visit, story):
    page = visit(story, phone=True)
    button(page, "she (Mary)").tap()
    expect(page.locator("#bar-note")).to_have_text("she → Mary")
    expect(page.locator("#tip")).to_be_hidden()
    button(page, "Go to “Mary”").tap()
    check_current(page, "Mary", "called Mary")
    button(page, "Back to “she”").tap()
    check_current(page, "she", "called Mary")
    button(page, "Close").tap()
    expect(page.locator(".lit, #bar:visible")).to_have_count(0)
    button(page, "It (refers to nothing)").tap()
    expect(page.locator("#bar-note")).to_contain_text("as in “it is raining”")
    page.locator(".cast .name").first.tap()
    button(page, "Next").tap()
    check_current(page, "Susan", "slept")
    button(page, "It (refers to nothing)").tap()
    page.get_by_role("link", name="Cast list").tap()
    expect(page.locator(".cast button").first).to_be_in_viewport()
    strip = page.locator(".strip").first
    strip.tap(position={"x": strip.bounding_box()["width"] - 3, "y": 12})
    check_current(page, "Susan", "at last")


@pytest.mark.parametrize("width", [320, 390])
def test_no_two_buttons_of_the_bar_overlap(visit, story, width):
    page = visit(story, phone=True)
    page.set_viewport_size({"width": width, "height": 700})
    page.locator(".cast .name").first.tap()
    close, following = (button(page, name).bounding_box() for name in ("Close", "Next"))
    assert close["y"] + close["height"] <= following["y"]


def test_back_undoes_a_jump_and_stays_in_the_report(visit, story):
    page = visit(story, phone=True)
    page.locator(".cast .name", has_text="Mary").tap()
    button(page, "she (Mary)").tap()
    button(page, "Go to “Mary”").tap()
    page.go_back()
    check_current(page, "she", "called Mary")
    page.go_forward()
    check_current(page, "Mary", "called Mary")
    page.evaluate("history.go(-2)")
    expect(page.locator("#bar")).to_be_hidden()
    expect(page.locator(".cast button").first).to_be_in_viewport()


@pytest.mark.parametrize("phone", [False, True])
def test_a_chapter_is_a_link_away(visit, story, phone):
    page = visit(story, phone=phone)
    page.get_by_text("Chapters").click()
    page.get_by_role("link", name="CHAPTER II").click()
    expect(page.get_by_role("heading", name="CHAPTER II")).to_be_in_viewport()


def test_a_chapters_link_stays_within_a_notebooks_frame(visit, load):
    page = visit("about:blank")
    page.set_content(load("lrc").resolve("\n\n".join(SCENES))._repr_html_())
    view = page.frames[1]
    view.get_by_text("Chapters").click()
    view.get_by_role("link", name="CHAPTER II").click()
    expect(view.get_by_role("heading", name="CHAPTER II")).to_be_in_viewport()
    view.locator(".cast .name", has_text="Mary").click()
    expect(view.locator(".current")).to_have_text("Mary")


def test_the_search_finds_other_names_and_rows_that_are_folded_away(visit, written):
    names = "Susan Mary Emily Alice Laura Helen Sarah Julia Nancy Karen Linda"
    text = " ".join(f"{name} said that she was ready." for name in names.split())
    page = visit(
        written(
            "--text", f"{text} Anne Hale said she won. Anne said she ran. Anne said she sat.", *LRC
        )
    )
    rows, search = page.locator(".cast .name:visible"), page.get_by_role("searchbox")
    for words, found in (("LIND", ["Linda"]), ("hale ánne", ["Anne"]), ("Tom", [])):
        search.fill(words)
        expect(rows).to_have_text(found)
    expect(page.locator(".found")).to_have_text("None found")
    search.press("Escape")
    expect(rows).to_have_count(10)
    expect(page.locator(".others").first).to_have_text("Anne Hale")


def test_the_contents_of_many_documents_are_open(visit, written, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Ana left. She waved."}\n' * 25)
    page = visit(written(tmp_path / "a.jsonl", *LRC), phone=True)
    page.get_by_role("link", name="Contents").last.tap()
    expect(page.locator("nav a").first).to_be_in_viewport()


@pytest.mark.parametrize("phone", [False, True])
def test_the_scroll_bar_is_true(visit, written, phone):
    talk = 'Ana sat down.\n\n"No."\n\n' * 20
    text = f"{WEATHER}\n\n{talk}{WEATHER}\n{WEATHER}\n\n" * 3
    path = written("--text", text, *LRC)
    page = visit(path, phone=phone)
    page.locator(".text").evaluate("text => text.innerHTML = text.innerHTML.repeat(60)")
    page.evaluate("dispatchEvent(new Event('resultchange'))")
    estimate = page.evaluate("document.body.scrollHeight")
    page.add_style_tag(content=".text > div { content-visibility: visible }")
    assert estimate == pytest.approx(page.evaluate("document.body.scrollHeight"), rel=0.1)


def test_main_characters_have_colours_of_their_own(visit, written):
    names = "Susan Mary Emily Alice Laura Helen Sarah Julia Nancy Karen Linda"
    page = visit(
        written("--text", " ".join(f"{n} said that she was ready." for n in names.split()), *LRC)
    )
    fills = page.locator(".strip").evaluate_all("all => all.map(s => getComputedStyle(s).fill)")
    assert len(set(fills)) == len(fills) == 11


def test_several_documents(visit, written, faults, tmp_path):
    rows = ['{"id": "<one>", "text": "Ana left. She waved."}', "{", '{"text": "Tom said he won."}']
    (tmp_path / "a.jsonl").write_text("\n".join(rows))
    page = visit(written(tmp_path / "a.jsonl", *LRC), phone=True)
    expect(page).to_have_title(re.compile(r"^<one>; .*a.jsonl, line 2 and 1 more$"))
    expect(page.locator("h2")).to_contain_text(["1. <one>", "line 2", "line 3"])
    expect(page.locator("nav .count")).to_contain_text(["Ana left.", "(failed)", "Tom said"])
    page.locator("nav a").last.tap()
    expect(page.locator("h2:target")).to_contain_text("3. ")
    button(page, "he (Tom)").tap()
    expect(page.locator(".lit")).to_have_text(["Tom", "he"])
    assert faults(page) == []


@pytest.mark.parametrize("phone", [False, True])
def test_accessibility(visit, story, faults, phone):
    page = visit(story, phone=phone)
    page.get_by_text("What the marks mean").click()
    page.get_by_text("Chapters").click()
    assert faults(page) == []
    button(page, "he (Tom)").click()
    assert faults(page) == []
