"""The queries of the first release, for the folders whose weights were fitted to them.

They take the first verb after the pronoun, often an auxiliary, for the one that governs it.
"""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import dropwhile

from antecede.resolvers.knowledge.analysis import Evidence, Schema, greater
from antecede.resolvers.knowledge.counts import MARGIN, PhraseCounts, Query
from antecede.resolvers.knowledge.statistics import surprise
from antecede.resolvers.reasoner.cloze import Cloze
from antecede.resolvers.reasoner.scoring import reason, softmax
from antecede.runtime.encoder import Encoder


class UncorrectedCounts:
    """Shares out a hundred occurrences as the model expects the nouns. Only ratios matter."""

    def __init__(self, encoder: Encoder) -> None:
        self._reason = lru_cache(maxsize=1024)(partial(reason, encoder))

    def count(self, query: Query, nouns: Sequence[str]) -> tuple[Query, list[float]]:
        before, after = " ".join(("The", *query.before)), "".join(f" {w}" for w in query.after)
        return query, (100 * softmax(self._reason(Cloze(before, after, tuple(nouns))))).tolist()


def _queries(schema: Schema) -> tuple[Query | None, Query | None, Query | None]:
    """With either candidate these are Q1 and Q2, Q3 and Q4, and Q5 and Q6."""
    tokens = list(dropwhile(lambda token: token.tag == "RB", schema.following))
    if not tokens or not tokens[0].tag.startswith(("VB", "MD")):
        return None, None, None
    words = tuple("not" if token.lower == "n't" else token.lower for token in tokens)
    event = next((p.event for p in schema.pronoun.parts if p.event.adjectival), None)
    return (
        Query(after=words[:1]),
        Query(after=words) if len(words) > 1 else None,
        Query(before=(event.word.lower,)) if event and event.verb.lemma == "be" else None,
    )


def query_features(
    schema: Schema, nouns: Sequence[str], counts: PhraseCounts, name: str
) -> Evidence:
    """Rules 1 to 4. Features 5 to 8 are counts corrected for the nouns' frequency."""
    evidence, decisions, alone = Evidence.none(), [], counts.count(Query(), nouns)[1]
    for rule, query in enumerate(_queries(schema), 1):
        if query is None:
            continue
        query, found = counts.count(query, nouns)
        if not any(found):
            continue
        decisions.append(greater(found, MARGIN))
        evidence.favour(f"{name}{rule}", decisions[-1])
        counted = zip(nouns, found, strict=True)
        shown = (f'"{" ".join(query.words(noun))}" {count:.0f}' for noun, count in counted)
        evidence.reasons.append(" against ".join(shown))
        evidence.measure(f"{name}{rule + 4}", surprise(found, alone))
    evidence.favour(f"{name}4", next((d for d in decisions if d is not None), None))
    for part in schema.pronoun.parts[-1:]:  # "They want to eat" asks about "lions eat".
        if (
            part.role == "s"
            and part.event.name not in ("be", "have", "do")
            and not part.event.copular
        ):
            found = counts.count(Query(after=(part.event.verb.lower,)), nouns)[1]
            evidence.measure(f"{name}8", surprise(found, alone))
    return evidence
