"""Lexical features (section 4.8): words, pairs and triples, weighted by the training sentences."""

from collections.abc import Iterable, Iterator
from math import sqrt

from antecede.resolvers.knowledge.analysis import Evidence, Features, Participant, Schema, spelled
from antecede.resolvers.knowledge.sources import Sources
from antecede.syntax.stems import lemma_of

#: These features are the axes of one set of tables, and mean nothing under another.
VECTOR = "vector="
_WORDS_ON_A_SIDE, _STEM = 20, 5


def _independent(schema: Schema) -> Iterator[str]:
    before, after = (
        [(lemma_of(token.lower, token.tag), token.tag[:2]) for token in tokens]
        for tokens in (schema.before[-_WORDS_ON_A_SIDE:], schema.after[:_WORDS_ON_A_SIDE])
    )
    yield from (f"word={word}" for word, _ in before + after)
    for one, tag in before:
        for other, other_tag in after:
            if {tag, other_tag} != {"JJ", "NN"}:
                yield f"pair={one} {other}"
                yield f"triple={one} {schema.connective} {other}"


def _dependent(candidate: Participant, noun: str, pronoun: Participant) -> Iterator[str]:
    for whose, one in (("own", candidate), ("pronoun's", pronoun)):
        for event in (part.event for part in one.parts):
            kind = "adjective" if event.adjectival else "verb"
            yield f"{whose} {kind}={noun} {event.name}"
        yield from (f"{whose} adjective={noun} {word}" for word in one.adjectives)


def _forms(schema: Schema) -> Iterator[str]:
    """The build of the pronoun's clause, alone and with what leads up to it."""
    if not schema.pronoun.parts:
        return
    (event, role, _), shared = schema.pronoun.parts[0], schema.shared_event()
    verbs = (part.head for part in event.parts if part.head.tag.startswith(("VB", "MD")))
    first = next(verbs, event.verb)
    forms = (
        "passive" if event.passive else spelled(f"deep-{role}"),
        "copula" if event.copular else "verb",
        "negated" if event.negated else "affirmed",
        event.comparison or "no comparison",
        "pronoun object"
        if any(o.head.tag == "PRP" for o in event.objects[event.passive :])
        else "",
        first.lower if first.tag == "MD" else first.tag,
        "control" if len(schema.pronoun.parts) > 1 else "one verb",
    )
    contexts = ["any", schema.relation]
    if shared:
        turn, earlier = "contrast" if schema.relation == "contrast" else "flow", shared[0].event
        contexts += [f"{turn} from {'negated' if earlier.negated else 'affirmed'}"]
        contexts += [f"{turn} from {earlier.comparison or 'no comparison'}"]
    yield from (f"form={form}, {context}" for form in forms if form for context in contexts)


def _openings(schema: Schema) -> Iterator[str]:
    following = [token.lower for token in schema.following]
    yield from (f"opening={' '.join(following[:n])}" for n in (1, 2, 3) if following)


def _echoes(schema: Schema, candidate: Participant) -> Iterator[str]:
    """In "the judge ... he judged" the noun is described, but in "... he paid the judge" not."""
    predicates = {part.event.word for part in schema.pronoun.parts}
    own = candidate.mention.tokens if candidate.mention else ()
    modifiers = {
        t.lower[:_STEM] for t in own if t.tag[:2] in ("NN", "JJ") and t.lower != candidate.head
    }
    for token in schema.following:
        if token.lower[:_STEM] in modifiers:
            yield "echo=of a modifier"
        elif token.lower[:_STEM] == candidate.head[:_STEM]:
            yield "echo=in the predicate" if token in predicates else "echo=of the noun"


def _spread(names: Iterable[str], length: float) -> Features:
    """A group of features has one length, so that a long sentence does not drown the rest."""
    distinct = sorted(set(names))
    return dict.fromkeys(distinct, length / sqrt(len(distinct) or 1))


def lexical_features(schema: Schema, sources: Sources) -> Evidence:
    """What is the same for both candidates would cancel, so it is joined to a position or a role.

    Slots, forms, openings, echoes and vectors are our additions. They recur more than words do.
    """
    evidence, slots = Evidence.none(), schema.pronoun.slots
    first, subject = evidence.features[0], evidence.features[schema.roles().index("s")]
    words = _independent(schema)
    first |= _spread(words, 4) if sources.version == 1 else dict.fromkeys(words, 1)
    relations = ("any", "contrast" if schema.relation == "contrast" else "flow")
    first |= _spread((f"slot={slot}, {relation}" for slot in slots for relation in relations), 3.5)
    subject |= _spread(_forms(schema), 3.5) | _spread(_openings(schema), 2.5)
    if (vector := sources.tables.vector("chain", slots)) is not None:
        subject |= {f"{VECTOR}{i}": 3 * value for i, value in enumerate(vector.tolist())}
    for features, candidate in zip(evidence.features, schema.candidates, strict=True):
        if sources.version == 1:
            features |= _spread(_dependent(candidate, candidate.key, schema.pronoun), 1)
        else:
            features |= dict.fromkeys(_dependent(candidate, candidate.head, schema.pronoun), 1)
        features |= dict.fromkeys(_echoes(schema, candidate), 2)
    return evidence
