import pytest

from antecede.runtime.language import foreign_paragraphs

SPANISH = "Pedro llegó tarde y he comido."


@pytest.mark.parametrize(
    "paragraph",
    [
        SPANISH,
        SPANISH.upper() + " LE HE DICHO QUE NO HAY NADA PARA LOS NIÑOS.",
        "Er ist her gekommen und hat es gesehen.",
        "Zij heeft hem gezien, he?",
        "Ali her gün okula gider.",
        "Anna ja Pekka tulivat, ja he söivät.",
        "Marie est partie. Elle a souri.",
        "Она ушла домой.",
        "她昨天走了,他今天也走了。",
    ],
)
def test_another_language_is_found(paragraph):
    assert foreign_paragraphs(paragraph) == [(0, len(paragraph))]


@pytest.mark.parametrize(
    "paragraph",
    [
        "Pt c/o chest pain; he denies SOB.",
        "José Núñez met María Álvarez; he left.",
        "Ludwig van der Rohe de la Cruz died. He was 80.",
        "Tom: ur gonna luv it",
        "Add tofu, jalapeño, dashi. Stir it.",
        "王伟 met 李小龙先生. He left.",
        'She said "que será, será" and left.',
        "Well you can cut em too short.",
        "mkdb — create a new SQLite database",
        "x = y + 1; est. 1999",
        "",
    ],
)
def test_short_or_odd_english_is_english(paragraph):
    assert foreign_paragraphs(paragraph) == []


def test_a_short_paragraph_goes_with_most_of_the_text():
    assert len(foreign_paragraphs("\n".join([SPANISH] * 4 + ["He comido."]))) == 5
    assert len(foreign_paragraphs(f"{SPANISH}\nHe left.")) == 1


def test_another_language_is_left_alone_with_a_warning(load, caplog):
    text = f"Tom left. He waved.\n\n{SPANISH}"
    result = load("lrc").resolve(text)
    assert result.rewrite() == text.replace("He waved", "Tom waved")
    assert [link.status for link in result.links] == ["resolved", "unresolved"]
    assert [[span.text for span in chain] for chain in result.chains] == [["Tom", "He"]]
    [warning] = [record for record in caplog.records if record.name == "antecede"]
    assert warning.levelname == "WARNING"
    assert warning.getMessage() == "Leaving 1 paragraph alone, as not English, starting at line 3."
