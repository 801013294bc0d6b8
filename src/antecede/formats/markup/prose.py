"""Collect what a parser says is prose. Whatever it does not name is markup, and is hidden."""

import re
from collections.abc import Callable
from html import unescape

from antecede.core.pronouns import words
from antecede.core.text import BLANKS, CODE, Substitution, Text

INLINE = words(
    "a abbr b bdi bdo big c cite data dfn em font i ins lang mark nobr ruby s small span strong "
    "time u wbr"
)
BLOCKS = words(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main "
    "nav ol option p pre section summary table tbody td tfoot th thead title tr ul"
)
_CODE = words("code kbd math samp tt var")
_NOT_PROSE = words("iframe noembed noframes noscript pre script style svg template textarea xmp")
_ASIDE = words("del rp rt s strike")  # struck out, or a guide to pronunciation
_RAISED = {
    "sup": str.maketrans("0123456789+-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    "sub": str.maketrans("0123456789+-", "₀₁₂₃₄₅₆₇₈₉₊₋"),
}
_ENCLOSING = _CODE | _NOT_PROSE | _ASIDE | _RAISED.keys()

#: A character reference. HTML, unlike Markdown, lets some go without their semicolon.
REFERENCE = r"&(?:#\d{1,7};?|#[xX][0-9a-fA-F]{1,6};?|\w{2,32};?)"
#: An address, or a template's field.
VERBATIM = r"(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)\"'*_]|\{\{[^{}\n]{0,200}\}\}"
_LETTERS = str.maketrans("0123456789", "oabcfghkmp")  # none that could end an inflection
_WORD = re.compile(r"\w+")
_ENDS_A_WORD = re.compile(r"[A-Za-z][a-z]{2}[.,]?\Z")
_SET_APART = words("a small span time")  # by a style sheet, as in "Tom Reed<span>Admin</span>"


class Prose:
    """Takes a source's parts in order. `escape` writes prose so that it cannot become markup."""

    def __init__(self, source: str, escape: Callable[[str], str] = str) -> None:
        self.source, self.escape = source, escape
        self._hidden: list[Substitution] = []
        self._codes: dict[str, int] = {}
        self._done, self._blank = 0, ""
        self._latest, self._apart = "", False  # the last prose, and whether such a tag has followed
        # The open element whose content is not plain prose, and what has come inside it.
        self._element, self._depth, self._linked = "", 0, False
        self._inside: list[Substitution] = []

    def text(self) -> Text:
        self.close_all()
        self._skip_to(len(self.source))
        return Text(self.source, self._hidden, self.escape)

    def words(self, start: int, end: int) -> None:
        self._add(Substitution(start, end, self.source[start:end], "layout"))

    def fixed_words(self, start: int, end: int) -> None:
        """Words that are read, but never changed."""
        for word in _WORD.finditer(self.source, start, end):
            self.words(start, word.start())
            self._add(Substitution(*word.span(), word[0], "code", self.escape(word[0])))
            start = word.end()
        self.words(start, end)

    def character(self, start: int, end: int, character: str, copy: str) -> None:
        self._add(Substitution(start, end, character, "character", copy))

    def reference(self, start: int, end: int) -> None:
        """A match of `REFERENCE`, which may stand for nothing but itself, as in "R&Ds"."""
        spelled = self.source[start:end]
        meant = unescape(spelled)
        while len(meant) > 1 and meant[-1] == spelled[-1]:  # "&ampere" is "&amp" and "ere".
            spelled, meant = spelled[:-1], meant[:-1]
        if meant != spelled:
            self.character(start, start + len(spelled), meant, spelled.rstrip(";") + ";")
            start += len(spelled)
        self.words(start, end)

    def code(self, start: int, end: int, copy: str) -> None:
        """Each piece of code has a name of its own, or all would be taken for one entity."""
        number = self._codes.setdefault(copy, len(self._codes))
        name = CODE + str(number or "").translate(_LETTERS)
        self._add(Substitution(start, end, name, "code", copy))

    def blank(self, blank: str) -> None:
        """Say that the markup here parts words, lines or paragraphs: one of `BLANKS`."""
        if not self._element:
            self._blank = max(self._blank, blank, key=BLANKS.index)
        elif self._inside and blank:
            end = self._inside[-1].end
            self._inside.append(Substitution(end, end, " "))

    def tag(self, name: str, *, closes: bool) -> None:
        """An HTML tag, with its name in lower case."""
        if name in BLOCKS and self._element not in _NOT_PROSE:
            self.close_all()  # An inline element that was left open ends with its block.
        if self._element:
            self._linked |= name == "a"
            self._depth += (name == self._element) * (-1 if closes else 1)
            if not self._depth:
                self.close_all()
            return
        if name in BLOCKS or name == "br":
            self.blank("\r" if name == "br" else "\n")
        elif name not in INLINE and name not in _ENCLOSING:
            self.blank(" ")
        self._apart |= name in _SET_APART
        if name in _ENCLOSING and not closes:
            self._element, self._depth, self._linked = name, 1, False

    def close_all(self) -> None:
        name, inside = self._element, self._inside
        self._element, self._inside = "", []
        content = " ".join("".join(part.new for part in inside).split())
        if not content:
            return
        start, end = inside[0].start, inside[-1].end
        if name in _CODE:
            copy = "".join(part.copy if part.kind == "code" else part.new for part in inside)
            self.code(start, end, self.escape(" ".join(copy.split())))
        elif name in _RAISED and not self._is_a_footnote(name, content):
            if content.lstrip("+-").isdecimal():  # Without its tags, 10³ must not become 103.
                raised = content.translate(_RAISED[name])
                self._add(Substitution(start, end, content, "code", raised))
            else:
                for part in inside:
                    self._add(part)

    def _is_a_footnote(self, name: str, content: str) -> bool:
        """A raised number after a word is one, unlike that of "km²" or "10³"."""
        after_a_word = name == "sup" and content.isdecimal() and _ENDS_A_WORD.search(self._latest)
        return self._linked or content.startswith("[") or bool(after_a_word)

    def _add(self, part: Substitution) -> None:
        if part.start == part.end:
            return
        if self._element:
            self._inside.append(part)
            return
        if self._apart and self._latest[-1:].islower() and part.new[:1].isupper():
            self.blank(" ")
        self._skip_to(part.start)
        self._done, self._latest, self._apart = part.end, part.new[-4:], False
        if part.kind != "layout":
            self._hidden.append(part)

    def _skip_to(self, start: int) -> None:
        if start > self._done:
            self._hidden.append(Substitution(self._done, start, self._blank))
        self._blank = ""
