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


def speeches_of(source, is_person=lambda place: True):
    text = Text(source)
    return [(t.speaker, text.clean[t.start : t.end].strip()) for t in turns_in(text, is_person)]


SPEECHES = [("edith", "Is it ready?"), ("tom", "Not yet."), ("edith", "I see."), ("tom", "Get in.")]


@pytest.mark.parametrize("label", ["{}\n", "{}\n\n", "{}\t", "{}. ", "_{}._ ", "{} (aside)\n"])
@pytest.mark.parametrize("case", [str.upper, str.title])
def test_a_plays_labels_in_any_layout(label, case):
    play = "\n\n".join(label.format(case(who)) + said for who, said in SPEECHES)
    assert speeches_of(play) == SPEECHES


def test_a_few_names_that_open_paragraphs_make_no_play():
    assert speeches_of("Edith. That was her name.\n\nTom. That was his.\n\nEdith. Yes.") == []
    assert speeches_of("Tom\n\nEdith\n\n" * 2 + "come in\n\n" * 20) == []
    assert speeches_of("Tom.\n\ncome in\n\nEdith.\n\ncome in\n\n" * 2) == []


def test_a_list_of_the_characters_has_no_speeches():
    play = "\n\n".join(f"{who.upper()}\n{said}" for who, said in SPEECHES)
    assert speeches_of(f"DRAMATIS PERSONAE\n\nEDITH\nTOM\n\nACT I\n\n{play}") == SPEECHES


def test_chapters_that_are_named_for_people_make_no_play():
    chapters = (f"{who.upper()}\n\n{'The tide rose. ' * 100}" for who, _ in SPEECHES)
    assert speeches_of("\n\n".join(chapters)) == []


@pytest.mark.parametrize(
    "after",
    [
        " [Exit.]",
        "\n\n[Enter LADY GREY.]",
        "\n\n(They row.)\n\nCURTAIN",
        "\n\nExeunt.\n\nACT II\n\nSCENE I. The island.\n\nNight has come.",
        "\n\nEnter LADY GREY, with a lamp.",
    ],
)
def test_a_speech_ends_before_directions_and_headings(after):
    play = "\n\n".join(f"{who.upper()}: {said}{after}" for who, said in SPEECHES)
    assert speeches_of(play) == SPEECHES


def test_a_memos_fields_are_no_speakers_and_a_question_has_no_name():
    assert speeches_of("From: Ana\nTo: Tom\nSubject: I need help") == []
    turns = turns_in(Text("Q: How do I pay?\nA: You click Pay."), lambda place: True)
    assert [(turn.speaker, turn.label) for turn in turns] == [("q", None), ("a", None)]


def test_a_heading_is_no_speaker():
    assert (
        turns_in(Text("Note: I rang.\nWarning: it is hot.\nPrice: I paid 5."), lambda place: False)
        == []
    )
