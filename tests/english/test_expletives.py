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
        ("how/WRB odd/JJ it/PRP is/VBZ to/TO win/VB", "extraposition"),
        ("what/WP it/PRP costs/VBZ to/TO park/VB", "extraposition"),
        ("what/WP it/PRP costs/VBZ", ""),
        ("Why/WRB is/VBZ it/PRP that/IN cats/NNS purr/VBP", "extraposition"),
        ("It/PRP seems/VBZ to/IN us/PRP ,/, frankly/RB", "extraposition"),
        ("It/PRP follows/VBZ from/IN this/DT that/IN Bo/NNP lied/VBD", "extraposition"),
        ("It/PRP follows/VBZ the/DT river/NN", ""),
        ("It/PRP helps/VBZ if/IN Bo/NNP sings/VBZ", "extraposition"),
        ("It/PRP was/VBD nice/JJ meeting/VBG Bo/NNP", "extraposition"),
        ("It/PRP is/VBZ worrying/VBG that/IN Bo/NNP left/VBD", "extraposition"),
        ("It/PRP was/VBD her/PRP$ turn/NN to/TO deal/VB", "extraposition"),
        ("It/PRP is/VBZ a/DT pity/NN that/WDT you/PRP left/VBD", "extraposition"),
        ("It/PRP is/VBZ a/DT hat/NN that/WDT you/PRP left/VBD", ""),
        ("It/PRP is/VBZ odd/JJ ,/, for/IN a/DT cat/NN of/IN ten/CD ,/, that/IN", "extraposition"),
        ("It/PRP is/VBZ so/RB odd/JJ that/IN Bo/NNP stares/VBZ", ""),
        ("It/PRP is/VBZ written/VBN that/IN all/DT ends/VBZ", "extraposition"),
        ("It/PRP came/VBD to/IN light/NN that/IN Bo/NNP lied/VBD", "extraposition"),
        ("It/PRP may/MD be/VB that/IN Bo/NNP lied/VBD", "extraposition"),
        ("What/WP marks/VBZ it/PRP is/VBZ that/IN Bo/NNP lied/VBD", ""),
        ("It/PRP is/VBZ thought/VBN rude/JJ to/TO ask/VB twice/RB", "extraposition"),
        ("It/PRP is/VBZ unclear/JJ if/IN Bo/NNP lied/VBD", "extraposition"),
        ("It/PRP pains/VBZ me/PRP to/TO ask/VB", "extraposition"),
        ("It/PRP was/VBD only/RB luck/NN that/WDT saved/VBD Bo/NNP", "cleft"),
        ("It/PRP was/VBD the/DT only/JJ boat/NN that/WDT sank/VBD", ""),
        ("Bo/NNP made/VBD it/PRP his/PRP$ job/NN to/TO ask/VB", "extraposition"),
        ("Bo/NNP took/VBD it/PRP upon/IN himself/PRP to/TO ask/VB", "idiom"),
        ("It/PRP is/VBZ enough/JJ to/TO feed/VB ten/CD men/NNS", ""),
        ("Bo/NNP sold/VBD it/PRP", ""),
    ],
)
def test_expletive_it(words, kind):
    tokens = document(tagged(words)).sentences[0].tokens
    position = next(token.position for token in tokens if token.lower == "it")
    assert expletive_kind(tokens, position) == kind
