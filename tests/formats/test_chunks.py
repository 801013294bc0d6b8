"""Where `--split` cuts, and where other splitters' chunks are found."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_text_splitters import RecursiveCharacterTextSplitter

from antecede import UsageError
from antecede.formats.markup.reading import read_text
from antecede.formats.placing import place
from antecede.formats.splitting import split

PROSE = ["Ana left. ", "She ", "waved", ". ", " ", "\n", "\n\n"]
ODD = [
    "\r\n",
    "\u2028",
    "👍🏽",
    "\ud800",
    "<p>",
    "</p>",
    "**",
    "`a b`",
    "```\n",
    "&amp;",
    "# ",
    "- ",
]


def texts(pieces):
    return st.lists(st.sampled_from(pieces), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("markup", "size", "chunks"),
    [
        (None, 30, ["Ana left.", "\n\n", "Tom came. He sat on the quay."]),
        (None, 40, ["Ana sold the kiln.", " ", "She met\r\nTom Pell at the\r\nquay."]),
        (None, 25, ["Ana left.", " ", "She met Dr. J. Pell."]),
        (None, 32, ["Ana: we sold it\nTom: good", "\n", "Ana: and the van"]),
        ("markdown", 30, ["Ana left.", "\n\n", "## Tom\n\nHe came late.", " ", "He sat down."]),
        ("markdown", 30, ["**Ana left.**", " ", "[Tom](a.html?Page) came."]),
        ("markdown", 25, ["Run this.", "\n\n", "```\na = 1\n\nb = 2\n```", "\n\n", "It ends."]),
        ("html", 48, ["<p>Ana left.</p>", "", '<p>Tom came. <a title="A. B">He</a> sat.</p>']),
        ("html", 32, ["<p>\n Ana left.\n</p>", "\n", "<p>\n Tom came. He sat.\n</p>"]),
        ("srt", 50, ["1\n0:01 --> 0:02\nAna left.", "\n\n", "2\n0:03 --> 0:04\nShe ran."]),
    ],
)
def test_it_cuts_at_paragraphs_and_then_sentences(markup, size, chunks):
    """Every other item is what lies between two chunks."""
    source = "".join(chunks)
    assert [source[a:b] for a, b in split(read_text(source, markup), size)] == chunks[::2]


@given(texts(PROSE + ODD), st.sampled_from([None, "markdown", "html"]), st.integers(1, 60))
def test_chunks_fit_and_only_white_space_is_left_out(source, markup, size):
    places = list(split(read_text(source, markup), size))
    assert all(0 < end - start <= size for start, end in places)
    for (_, end), (start, _) in pairwise([(0, 0), *places, (len(source), 0)]):
        assert end <= start and not source[end:start].strip()


@given(texts(PROSE), st.integers(12, 40), st.sampled_from([0, 5, 11]), st.booleans())
def test_another_splitters_chunks_cite_the_source_and_cover_it(source, size, overlap, strip):
    chunks = RecursiveCharacterTextSplitter(
        chunk_size=size, chunk_overlap=overlap, strip_whitespace=strip
    ).split_text(source)
    places = place(source, chunks)
    assert [source[a:b].strip() for a, b in places] == [chunk.strip() for chunk in chunks]
    covered = {at for start, end in places for at in range(start, end)}
    assert all(at in covered for at, character in enumerate(source) if character.strip())


@pytest.mark.parametrize(
    ("source", "chunks", "starts"),
    [
        ("Go. Go. Go. Go.", ["Go. Go.", "Go. Go."], [0, 8]),
        ("Go. Go. Go. Go.", ["Go. Go.", "Go. Go.", "Go. Go."], [0, 4, 8]),
        ("Ana ran. She ran. She ran.", ["Ana ran. She ran.", "She ran."], [0, 18]),
        ("a b|a b|a b", ["a b", "a b", "a b"], [0, 4, 8]),
        ("a b c", ["a", "a b", "b c"], [0, 0, 2]),
        ("a\n\nb", ["a", "", "\n\nb"], [0, 1, 1]),
    ],
)
def test_repeats_and_overlaps(source, chunks, starts):
    assert [start for start, _ in place(source, chunks)] == starts


@pytest.mark.parametrize(
    ("chunks", "message"),
    [(["Ana", "LEFT"], "the words of the chunk 'LEFT'"), (["left", "Ana"], "their order")],
)
def test_a_chunk_that_cannot_be_placed_is_named(chunks, message):
    with pytest.raises(UsageError, match=message):
        place("Ana left", chunks)
