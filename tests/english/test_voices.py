import pytest

from antecede.core.text import Text
from antecede.english.quotations import speeches
from antecede.english.turns import turns_in


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ('"Go," she said. "Now."', ['"Go,"', '"Now."']),
        ("“Go,” she said.", ["“Go,”"]),
        ("‘It’s the boys’ turn,’ she said.", ["‘It’s the boys’ turn,’"]),
        ("'Tis the '90s, and the dogs' day.", []),
        ("' Walk in, ' he said. ' Sit down. '", ["' Walk in, '", "' Sit down. '"]),
        ("\"He said 'no, never.' Then he left.\"", ["\"He said 'no, never.' Then he left.\""]),
        ('"It began.\n\n"It ended."\n\nShe left.', ['"It began.\n\n"It ended."']),
        ('"It never closed.\n\nShe left.', ['"It never closed.']),
        ('The "expert" bought a 6" nail.', []),
    ],
)
def test_speech_is_found_by_its_marks(source, wanted):
    text = Text(source)
    assert [text.span(*place).text for place in speeches(text)] == wanted


@pytest.mark.parametrize(
    "label", ["{}:", "[10:02] {}:", "{} (10:02 AM):", "12/03/24, 9:15 - {}:", "00:01:05 {}:"]
)
def test_turns_with_and_without_times(label):
    text = Text(f"{label.format('Ana')} I rang at 10:30.\n{label.format('Tom Lee')} Did you?")
    turns = turns_in(text, lambda place: True)
    said = [(turn.speaker, text.clean[turn.start : turn.end].strip()) for turn in turns]
    assert said == [("ana", "I rang at 10:30."), ("tom lee", "Did you?")]


def test_a_heading_is_no_speaker():
    assert turns_in(Text("Note: I rang.\nWarning: it is hot."), lambda place: False) == []
