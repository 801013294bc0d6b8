"""Phrase counts (section 4.2), where the paper asks Google: "knife was sharp", "sharp knife"."""

from collections.abc import Sequence
from itertools import dropwhile

from antecede.resolvers.knowledge.analysis import Evidence, Schema, greater
from antecede.resolvers.knowledge.counts import PhraseCounts, Query
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.knowledge.statistics import surprise
from antecede.resolvers.knowledge.tables import PERSON

_MARGIN = 1.2


def queries(schema: Schema) -> tuple[Query | None, Query | None, Query | None]:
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
    for rule, query in enumerate(queries(schema), 1):
        if query is None:
            continue
        query, found = counts.count(query, nouns)
        if not any(found):
            continue
        decisions.append(greater(found, _MARGIN))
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


def phrase_counts(schema: Schema, sources: Sources) -> Evidence:
    if all(candidate.key == PERSON for candidate in schema.candidates):
        return Evidence.none()  # What is said of other Eds and Tims tells nothing of these.
    return query_features(schema, [c.head for c in schema.candidates], sources.phrases, "G")
