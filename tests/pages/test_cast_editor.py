"""Correcting the cast in the report, saving it, and running the command that the page shows."""

import csv
import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect

STORY = (
    "I met Edith Marlow. I bowed. Tom Ashby stood. Kit waved. Edith smiled. Tom left. Kit left. "
    "Tom Ashby came back. Tom sat down."
)
# So that no model has to be right about who is who
GIVEN = "entity,other_names\nEdith Marlow,Edith\nTom Ashby,Tom\nKit,(narrator)\n"


@pytest.fixture
def report(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my story.txt").write_text(STORY)
    (first := tmp_path / "first.csv").write_text(GIVEN)
    command("resolve", "my story.txt", "--format", "html", "--cast", first, "-o", "a.html")
    return (tmp_path / "a.html").as_uri()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def rows(page):
    return page.locator(".cast ul li:visible").evaluate_all(
        "all => Object.fromEntries(all.map(row => ['.name', '.others'].map("
        "part => row.querySelector(part).textContent)))"
    )


def edit(page, row, *, name=None, into=None, split=(), goes_by=None):
    button(page, f"Edit {row}").click()
    for label, choice in (("Merge into", into), ("Goes by", goes_by)):
        if choice:
            page.get_by_label(label).select_option(label=choice)
    for other in split:
        page.get_by_role("checkbox", name=other, exact=True).check()
    if name:
        page.get_by_role("textbox", name="Name").fill(name)
    button(page, "Change").click()


def saved(page):
    with page.expect_download() as download:
        button(page, "Save the cast list").click()
    download.value.save_as(Path(download.value.suggested_filename).resolve())
    with Path("cast.csv").open(encoding="utf-8-sig", newline="") as file:
        return [cells[:3] for cells in csv.reader(file)][1:]


@pytest.mark.parametrize("phone", [False, True])
def test_corrections_are_saved_and_the_command_applies_them(visit, report, command, faults, phone):
    page = visit(report, phone=phone)
    edit(page, "Tom Ashby", split=["Tom"])
    edit(page, "Kit", split=["(narrator)"], name="Zoë, “Kit”", goes_by="they")
    edit(page, "(narrator)", into="Tom")
    wanted = {"Edith Marlow": "Edith", "Tom Ashby": "", "Tom": "(narrator)", "Zoë, “Kit”": "Kit"}
    assert rows(page) == wanted
    assert faults(page) == []
    button(page, "Edit Edith Marlow").click()
    assert faults(page) == []
    button(page, "Cancel").click()
    assert saved(page) == [
        ["Edith Marlow", "Edith", ""],
        ["Tom Ashby", "", ""],
        ["Zoë, “Kit”", "Kit", "they"],
        ["Tom", "(narrator)", ""],
    ]
    assert faults(page) == []
    assert command(*shlex.split(page.locator("pre").text_content())[1:])[0] == 0
    page.reload()
    assert rows(page) == wanted
    expect(page.locator(".text .p").first).to_have_accessible_name("I (Tom)")


def test_by_keyboard_and_undo(visit, report):
    page = visit(report)
    before, keyboard = rows(page), page.keyboard
    button(page, "Edit Kit").focus()
    for key in ("Enter", "Tab", "Tab", "E", "Shift+Tab", "Enter"):
        keyboard.press(key)
    assert rows(page) == {"Edith Marlow": "Edith; Kit; (narrator)", "Tom Ashby": "Tom"}
    expect(button(page, "Edit Edith Marlow")).to_be_focused()
    expect(page.locator(".said")).to_contain_text("Kit is merged into Edith Marlow.")
    for key in ("Enter", "Escape"):
        keyboard.press(key)
    expect(button(page, "Edit Edith Marlow")).to_be_focused()
    button(page, "Undo").press("Enter")
    assert rows(page) == before
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_by_touch_a_search_follows_the_corrections(visit, report):
    page = visit(report, phone=True)
    page.get_by_role("searchbox").fill("tom")
    button(page, "Edit Tom Ashby").tap()
    page.get_by_role("checkbox").tap()
    button(page, "Change").tap()
    assert rows(page) == {"Tom Ashby": "", "Tom": ""}


def test_a_name_stays_text_in_the_page_and_in_a_spreadsheet(visit, report):
    page, name = visit(report), '=1+1"<img src=x>'
    edit(page, "Kit", name=name)
    assert name in rows(page)
    assert [f"'{name}", "Kit; (narrator)", ""] in saved(page)


@pytest.mark.parametrize("name", ["tom ashby", "?"])
def test_a_name_that_is_taken_or_empty_is_refused(visit, report, name):
    page = visit(report)
    edit(page, "Kit", name=name)
    expect(page.locator("#editor input:invalid")).to_be_visible()


def test_unsaved_corrections_are_not_lost_without_a_question(visit, report):
    page = visit(report)
    edit(page, "Kit", into="Tom Ashby")
    with page.expect_event("dialog") as question:
        page.evaluate("setTimeout(() => location.reload())")
    question.value.dismiss()
    assert "Kit" not in rows(page)


def test_a_correction_holds_in_each_document(visit, command, tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": "Kit waved. Kit left."}\n' * 2)
    command("resolve", path, "--format", "html", "-o", tmp_path / "a.html")
    page = visit((tmp_path / "a.html").as_uri())
    button(page, "Edit Kit").last.click()
    page.get_by_role("textbox", name="Name").fill("Christopher")
    button(page, "Change").click()
    expect(page.locator(".cast .name")).to_have_text(["Christopher"] * 2)
