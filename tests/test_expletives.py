import pytest
from trees import document, tagged

from antecede.english.expletives import expletive_kind


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("It/PRP had/VBD been/VBN snowing/VBG", "weather"),
        ("It/PRP was/VBD cold/JJ outside/RB", "weather"),
        ("It/PRP was/VBD cold/JJ", ""),
        ("It/PRP is/VBZ nearly/RB six/CD o'clock/RB", "time"),
        ("It/PRP is/VBZ time/NN to/TO go/VB", "time"),
        ("It/PRP is/VBZ likely/JJ that/IN rents/NNS rise/VBP", "extraposition"),
        ("It/PRP is/VBZ likely/JJ to/TO hit/VB us/PRP", ""),
        ("It/PRP is/VBZ hard/JJ to/TO read/VB Greek/NNP", "extraposition"),
        ("It/PRP is/VBZ hard/JJ to/TO read/VB", ""),
        ("Is/VBZ it/PRP true/JJ that/IN Bo/NNP left/VBD ?/.", "extraposition"),
        ("It/PRP is/VBZ believed/VBN that/IN Bo/NNP left/VBD", "extraposition"),
        ("It/PRP seems/VBZ Bo/NNP left/VBD", "extraposition"),
        ("It/PRP seems/VBZ new/JJ", ""),
        ("It/PRP took/VBD an/DT hour/NN to/TO cross/VB", "extraposition"),
        ("Fog/NN made/VBD it/PRP unsafe/JJ to/TO sail/VB", "extraposition"),
        ("It/PRP was/VBD Bo/NNP who/WP rang/VBD", "cleft"),
        ("It/PRP was/VBD a/DT bell/NN which/WDT rang/VBD", ""),
        ("When/WRB it/PRP comes/VBZ to/IN tea/NN", "idiom"),
        ("Bo/NNP sold/VBD it/PRP", ""),
    ],
)
def test_expletive_it(words, kind):
    tokens = document(tagged(words)).sentences[0].tokens
    position = next(token.position for token in tokens if token.lower == "it")
    assert expletive_kind(tokens, position) == kind
