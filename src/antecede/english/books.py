"""The parts of a document that are no prose: headings, front matter and a licence."""

import re
from collections.abc import Iterator

from antecede.core.findings import Place
from antecede.core.text import Text

_NUMBER = (
    r"(?:\d{1,3}|(?-i:[IVXLC]{1,8})|(?:the )?(?:(?:twen|thir|for|fif)ty[- ]?)?(?:one|two|three|four"
    r"|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|\w{3,4}ty|first|second|third|\w+th|last))"
)
_CHAPTER = re.compile(
    rf"(?:chapter|book|part|volume|act|scene|stave|canto|letter) {_NUMBER}\b[.:]?"
    r"|(?:(?-i:[IVXLC]{1,8})|\d{1,3})\.?$|(?-i:[IVXLC]{1,8}\.(?= [A-Z\"']))"
    r"|(?:prologue|epilogue|preface)\.?$",
    re.IGNORECASE,
)
_OPENS_A_BOOK = re.compile(r"(?i)(?:by\b|author:|(?:table of )?contents\b|.{0,80}, by )")
_GUTENBERG = re.compile(r"(?i)(START|END) OF (?:THE |THIS )?PROJECT GUTENBERG(?:'s)? ?[^\n]*")
_ENDS_A_SENTENCE = re.compile(r"[.?!:;,—-][\"')\]]*$")
_LONGEST_HEADING, _LONGEST_TITLE, _SHORTEST_CHAPTER = 70, 120, 1000  # characters
_SHORTEST_PROSE = 8  # lower-case words


def paragraphs_of(text: Text) -> Iterator[Place]:
    return (match.span() for match in re.finditer(r"[^\n]+", text.clean))


def headings_in(text: Text) -> list[Place]:
    """Short paragraphs that are no sentences."""
    return [
        (start, end)
        for start, end in paragraphs_of(text)
        if end - start <= _LONGEST_HEADING and not _ENDS_A_SENTENCE.search(text.clean, start, end)
    ]


def chapters_in(text: Text) -> list[Place]:
    """The heading of each chapter, with its title. A table of contents has none.

    >>> text = Text("CHAPTER I.\\nTHE QUAY\\n\\nAna came.\\n\\nII\\n\\nThe Boat\\n\\nAna left.")
    >>> [text.clean[start:end] for start, end in chapters_in(text)]
    ['CHAPTER I. THE QUAY', 'II\\nThe Boat']
    """
    clean, found, (body, last) = text.clean, list[Place](), _body(text)
    for start, end in (place for place in paragraphs_of(text) if body <= place[0] < last):
        follows = bool(found) and found[-1][1] + 1 == start
        if number := _CHAPTER.match(clean, start, end):
            if not _is_title(clean[number.end() : end]):  # The text follows in one paragraph.
                end = number.end()
                if not number[0].isupper() and end not in text.line_ends:  # "Part one was dull."
                    continue
            found.append((found.pop()[0] if follows else start, end))
        elif follows and _is_title(clean[start:end]) and clean[start] not in "\"'—":
            found[-1] = (found[-1][0], end)
    return found


def sections_in(text: Text) -> list[Place]:
    """The chapters' headings, or where none has a number, the titles that long prose follows."""
    if chapters := chapters_in(text):
        return chapters
    clean, (body, last) = text.clean, _body(text)
    titles = [
        (start, end)
        for start, end in headings_in(text)
        if end < last and clean[start].isupper() and not _OPENS_A_BOOK.match(clean, start, end)
    ]
    stops = [*(start for start, _ in titles[1:]), last]
    found = [
        title
        for title, stop in zip(titles, stops, strict=False)
        if stop - max(title[1], body) >= _SHORTEST_CHAPTER
    ]
    return found if len(found) > 1 else []


def paratext_in(text: Text) -> list[Place]:
    """What is no part of the story: all before and after it, and the chapters' headings."""
    body, last = _body(text)
    places = [(0, body), *chapters_in(text), (last, len(text.clean))]
    return [(start, end) for start, end in places if start < end]


def _is_title(words: str) -> bool:
    spoken = words.endswith((".", "?", "!", '"', "'")) and not words.isupper()
    return len(words) <= _LONGEST_TITLE and not (spoken and not words.istitle())


def _body(text: Text) -> Place:
    """It lies within Project Gutenberg's marks, and after any title page and table of contents."""
    clean = text.clean
    marks = [(m[1].upper(), m) for m in _GUTENBERG.finditer(clean)]
    first = max((m.end() for side, m in marks if side == "START"), default=0)
    last = min((m.start() for side, m in marks if side == "END" and m.start() > first), default=0)
    last = clean.rfind("\n", 0, last) + 1 if last else len(clean)
    is_book, chapter = False, None
    for start, end in (place for place in paragraphs_of(text) if place[0] >= first):
        words = clean[start:end]
        listed = len(re.findall(r"(?i)\bchapter \w|\b(?-i:[IVXL]+)\.? (?-i:[A-Z])", words)) > 3
        lower_case = sum(word.islower() for word in words.split())
        is_prose = words[0] in "\"'—" or lower_case >= (_SHORTEST_PROSE if len(words) > 80 else 2)
        ended = _ENDS_A_SENTENCE.search(words) or lower_case > 2 * _SHORTEST_PROSE
        if is_prose and ended and not listed:
            return (start if chapter is None else chapter) if is_book else first, last
        is_book = is_book or listed or bool(_OPENS_A_BOOK.match(words))
        if _CHAPTER.match(words) and not listed:
            chapter = start
        elif _OPENS_A_BOOK.match(words):
            chapter = None
    return first, last
