"""Results for people to read. A user's text is shown as text, never as markup or control codes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from antecede.core.resolution import Choice, NounPhrase, Resolution
from antecede.formats.display import printable, referent_words

_CONTEXT, _WIDEST_REFERENT = 26, 32


def link_lines(result: Resolution, min_probability: float) -> Iterator[Text]:
    """One line for each pronoun: its line number, its referent, how sure, and its context."""
    if not result.links:
        yield Text("No third-person pronouns.", "dim")
        return
    width = min(_WIDEST_REFERENT, max(cell_len(referent_words(link)) for link in result.links))
    longest = max(len(link.pronoun.text) for link in result.links)
    source, line, counted = result.text, 1, 0
    for link in result.links:
        start, end, referent = link.pronoun.start, link.pronoun.end, referent_words(link)
        line, counted = line + source.count("\n", counted, start), start
        doubtful = link.probability is not None and link.probability < min_probability
        before = printable(source[max(0, start - _CONTEXT) : start])
        after = printable(source[end : end + _CONTEXT])
        yield Text.assemble(
            (f"{line:>4}  ", "dim"),
            (printable(link.pronoun.text).ljust(longest), "bold"),
            " → ",
            (
                set_cell_size(referent, max(width, cell_len(referent))),
                "dim" if not link.referents else "yellow" if doubtful else "green",
            ),
            _percentage(link.probability) + ("? " if doubtful else "  "),
            ("…" + before.partition(" ")[2] if start > _CONTEXT else before.lstrip(), "dim"),
            f"[{printable(link.pronoun.text)}]",
            (
                after.rpartition(" ")[0] + "…" if end + _CONTEXT < len(source) else after.rstrip(),
                "dim",
            ),
        )
        if link.evidence is not None:
            for candidate in link.evidence["candidates"]:
                reason = candidate["ruled_out"]
                verdict = f"ruled out: {reason}" if reason else f"score {candidate['score']:g}"
                yield _detail(f"{candidate['text']}: {verdict}")
            yield from _notes(link.evidence)


def _percentage(probability: float | None) -> str:
    return "" if probability is None else f" {min(probability, 0.99):4.0%}"


def _detail(words: str) -> Text:
    return Text(" " * 8 + printable(words), "dim")


def _notes(evidence: Mapping[str, Any]) -> Iterator[Text]:
    return (_detail(f"{name}: {said}") for name, said in evidence["notes"].items())


def choice_lines(choice: Choice) -> Iterator[Text]:
    if choice.index is None:
        yield Text("No decision.", "yellow")
    width = max(cell_len(printable(words)) for words in choice.candidates)
    for index, words in enumerate(choice.candidates):
        chosen = index == choice.index
        share = _percentage(choice.probabilities[index] if choice.probabilities else None)
        line = f"{'→' if chosen else ' '} {set_cell_size(printable(words), width)}{share}"
        yield Text(line.rstrip(), "bold green" if chosen else "")
    if choice.evidence is not None:
        yield from _notes(choice.evidence)


def phrase_lines(phrases: Sequence[NounPhrase]) -> Iterator[Text]:
    widths = (cell_len(printable(phrase.span.text)) for phrase in phrases)
    width = min(_WIDEST_REFERENT, max(widths, default=0))
    for phrase in phrases:
        words, attributes = printable(phrase.span.text), phrase.attributes.items()
        held = [
            name if value is True else f'{name} "{value}"' for name, value in attributes if value
        ]
        line = Text.assemble(
            (set_cell_size(words, max(width, cell_len(words))), "" if phrase.mark else "green"),
            (f"  {printable(', '.join(held))}" if held else "", "dim"),
            (f"  → non-referring: {printable(phrase.mark)}" if phrase.mark else "", "yellow"),
        )
        line.rstrip()
        yield line
