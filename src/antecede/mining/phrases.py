"""Count the phrases that Rahman and Ng's queries ask about. This needs no parse."""

import re
from collections.abc import Iterator

from antecede.resolvers.knowledge.tables import LONGEST_PHRASE
from antecede.syntax.stems import PASSED_OVER, stems_of

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|\S|\n")


def phrase_keys(clean: str) -> Iterator[str]:
    """Nouns and verbs alone, an adjective before a noun, and a noun, a verb and what follows.

    The keys are those that `stem_phrase` gives for these words.
    """
    plain = clean.lower().replace("cannot", "can not").replace("can't", "can not")
    plain = plain.replace("won't", "will not").replace("n't", " not")
    found = [word for word in _WORD.findall(plain) if word not in PASSED_OVER]
    stems = [stems_of(word) for word in found]
    for i, (noun, _, adjective) in enumerate(stems[:-1]):
        if not noun and not adjective:
            continue
        first, following = noun or found[i], stems[i + 1]
        yield f"phrase\t{first}\t"
        if noun and following.verb:
            key = f"phrase\t{first}\t{following.verb}"
            yield key
            for j in range(i + 2, min(i + LONGEST_PHRASE, len(found))):
                if not found[j][0].isalpha():
                    break
                yield (key := f"{key} {stems[j].noun or found[j]}")
        elif adjective and following.noun:
            yield f"phrase\t{first}\t{following.verb or following.noun}"
