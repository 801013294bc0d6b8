"""Which format a file's ending gives, and which files are in none that we read."""

import re
from pathlib import Path

from identify.identify import tags_from_filename

from antecede.core.errors import InputError
from antecede.core.pronouns import words
from antecede.formats.files import NOT_PLAIN, ending_of

FORMATS = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".srt": "srt",
    ".vtt": "vtt",
    ".epub": "epub",
    ".docx": "docx",
    **dict.fromkeys((".jsonl", ".jsonlines", ".jl", ".ndjson", ".ldjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), "csv"),
    ".parquet": "parquet",
    ".conllu": "conllu",
    **dict.fromkeys((".conll", ".conll2012", ".v4_gold_conll", ".gold_conll"), "conll2012"),
    **dict.fromkeys((".ptb", ".mrg", ".parse"), "ptb"),
}
TABLES = ("jsonl", "csv", "unquoted-tsv", "parquet")
BOOKS = ("epub", "docx")

# `identify` knows the endings of code and configuration, but not these.
_DOCUMENTS = words(
    ".ass .atom .dita .eml .emlx .fb2 .fodt .latex .ltx .lyx .mbox .mbx .mediawiki .mht .mhtml "
    ".opml .org .pod .pot .ps .rdf .rest .rmd .rnw .rss .sbv .sgm .sgml .ssa .sub .tei .texi "
    ".textile .tmx .ttl .ttml .typ .vcf .warc .wiki"
)
_SIGNATURE = re.compile(
    r"\s*(?:%PDF-|%!PS|\{\\rtf|<\?xml|<\?php|#!/|\\documentclass|BEGIN:V[A-Z]+\s|WARC/\d"
    r"|From \S+ +\w{3} \w{3} +\d+ \d\d:\d\d"
    # Mail has headers that no one types, unlike a memo's "From:" and "To:".
    r"|(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,60}?(?i:Received: (?:from|by) |(?:Delivered-To|Return-Path"
    r"|MIME-Version|Message-ID|Content-Type|Content-Transfer-Encoding): )"
    r"|(?:\{|\[\s*\{)\s*\"[^\"\n]*\"\s*:)"  # JSON
)
_ADVICE = "To read all of it as prose, pass --input-format text."


def is_unread(path: Path) -> bool:
    """Say whether a file's name gives a structured kind that we have no reader for.

    >>> [is_unread(Path(name)) for name in ("a.py", "a.eml.gz", "Makefile", "a.md", "chapter.1")]
    [True, True, True, False, False]
    """
    if (ending := ending_of(path)) in FORMATS:
        return False
    tags = tags_from_filename(f"file{ending}" if ending else path.name)
    return ending in (*_DOCUMENTS, *NOT_PLAIN) or bool(tags and "plain-text" not in tags)


def refuse_unread(path: Path) -> None:
    if is_unread(path):
        kind = ending_of(path) or path.name
        raise InputError(f"antecede does not read {kind} files. Save it as text. {_ADVICE}")


def refuse_structured(text: str) -> None:
    """A pipe has no ending, and a file's may be wrong."""
    if start := _SIGNATURE.match(text):
        raise InputError(
            f"This begins with {start[0].strip()!r:.40}, so it is not plain text. "
            f"Name its format, or save it as text. {_ADVICE}"
        )
