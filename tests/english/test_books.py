import pytest

from antecede.core.text import Text
from antecede.english.books import chapters_in, paratext_in, sections_in

PROSE = "Ana came down to the quay at dusk, and waited there for the boat to come in."


def shown(find, source):
    text = Text(source)
    return [text.clean[start:end].strip() for start, end in find(text)]


@pytest.mark.parametrize(
    "heading",
    [
        "CHAPTER I.",
        "Chapter 12: The Quay",
        "Chapter Twenty-One",
        "XIV",
        "7",
        "II. The Quay",
        "BOOK THE FIRST",
    ],
)
def test_a_chapters_heading_is_found(heading):
    assert shown(chapters_in, f"{PROSE}\n\n{heading}\n\n{PROSE}") == [heading]


@pytest.mark.parametrize(
    "line", ["Part one was dull, and so was the rest of it.", "I did.", '"No."']
)
def test_prose_is_no_heading(line):
    assert shown(chapters_in, f"{PROSE}\n\n{line}\n\n{PROSE}") == []


def test_titles_part_a_book_whose_chapters_have_no_numbers():
    long = f"{PROSE} " * 15
    book = f"THE QUAY\n\nby Vera Quill\n\nThe Letter\n\n{long}\n\nThe Marsh\n\n{long}\n\nThe End"
    assert shown(sections_in, book) == ["The Letter", "The Marsh"]
    assert shown(sections_in, f"{book}\n\nCHAPTER II\n\n{long}") == ["CHAPTER II"]
    assert shown(sections_in, f"Flour\n\n{PROSE}\n\nSalt\n\n{PROSE}") == []


def test_a_table_of_contents_has_no_chapters():
    front = "THE QUAY\n\nby Vera Quill\n\nCONTENTS\n\nCHAPTER I\n\nCHAPTER II"
    book = f"{front}\n\nCHAPTER I\n\n{PROSE}\n\nCHAPTER II\n\n{PROSE}"
    assert shown(chapters_in, book) == ["CHAPTER I", "CHAPTER II"]
    assert shown(paratext_in, book)[0] == front.replace("\n\n", "\n")


def test_an_articles_title_is_part_of_it():
    assert shown(paratext_in, f"Vera Quill\n\nEarly life\n\n{PROSE}") == []
