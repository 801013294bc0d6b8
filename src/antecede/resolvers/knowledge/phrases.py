"""Phrase counts (section 4.2), where the paper asks Google: "knife was sharp", "sharp knife"."""

from collections.abc import Sequence
from math import exp, tanh

from antecede.core.document import Token
from antecede.core.pronouns import Family, form_of
from antecede.resolvers.knowledge import released
from antecede.resolvers.knowledge.analysis import Evidence, Participant, Schema, greater, written
from antecede.resolvers.knowledge.counts import MARGIN, PhraseCounts, Query
from antecede.resolvers.knowledge.estimates import Estimates
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.knowledge.statistics import surprise
from antecede.resolvers.knowledge.tables import PERSON
from antecede.resolvers.reasoner.cloze import Cloze
from antecede.syntax.stems import lemma_of, stems_of

# The model overstates its ratios: on the training sentences, the odds go with their fifth root.
_TRUST = 0.2
_LIMIT = 4  # Log odds are bent to stay within this: a language model is often sure and wrong.


def _is_be(token: Token) -> bool:
    return lemma_of(token.lower, "VB") == "be"


def _verbs(following: Sequence[Token]) -> list[int]:
    """The places of any auxiliaries and then of V, the verb that governs the pronoun."""
    places: list[int] = []
    for place, token in enumerate(following):
        if token.tag.startswith(("VB", "MD")):
            places.append(place)
            if token.tag != "MD" and lemma_of(token.lower, "VB") not in ("be", "have", "do"):
                break
        elif token.tag != "RB":
            break
    return places


def queries(schema: Schema) -> tuple[Query | None, Query | None, Query | None]:
    """With either candidate these are Q1 and Q2, Q3 and Q4, and Q5 and Q6."""
    tokens, pronoun = schema.following, schema.pronoun.mention
    if not (verbs := _verbs(tokens)) or pronoun is None or form_of(pronoun.head).possessive:
        return None, None, None
    end = verbs[-1] + 1
    # "The killer was arrested" is not "the killer arrested".
    passive = len(verbs) > 1 and tokens[end - 1].tag == "VBN" and _is_be(tokens[verbs[-2]])
    verb = ("was",) * passive + (tokens[end - 1].lower,)
    rest = tuple("not" if token.lower == "n't" else token.lower for token in tokens[end:])
    event = next((p.event for p in schema.pronoun.parts if p.event.adjectival), None)
    if event and (event.verb.lemma != "be" or event.negated or event.comparison == "less"):
        event = None
    start = pronoun.head.end
    return (
        Query((), verb, written(tokens[:end], start), unfinished=bool(rest)),
        Query((), verb + rest, written(tokens, start)) if rest else None,
        Query(before=(event.word.lower,)) if event else None,
    )


def _says_nothing(words: Sequence[str]) -> bool:
    return not any(stems.noun or stems.adjective for stems in map(stems_of, words))


def _counted(
    query: Query, nouns: Sequence[str], counts: PhraseCounts
) -> tuple[list[float], list[float], str] | None:
    """Each noun's count, the same corrected for its frequency, and the counts in words."""
    nouns = [noun.removeprefix("the ").lower() for noun in nouns]
    asked, found = counts.count(query, nouns)
    cut = len(query.after) > len(asked.after) > 1
    if not any(found) or (cut and _says_nothing(asked.after[1:])):  # as "was not" does
        return None
    shown = (f'"{" ".join(asked.words(n))}" {c:.0f}' for n, c in zip(nouns, found, strict=True))
    return found, surprise(found, counts.count(Query(), nouns)[1]), " against ".join(shown)


def _estimated(
    query: Query, nouns: Sequence[str], model: Estimates, plural: bool
) -> tuple[list[float], list[float], str] | None:
    if len(query.after) == 1 and lemma_of(query.after[0], "VB") == "be":
        return None  # "The knife was" says only how common knives are.
    lead = float((gains := model.gains(query, nouns, plural=plural))[0] - gains[1])
    phrases = [
        f"{query.before[0]} {noun.removeprefix('the ')}" if query.before else noun + query.written
        for noun in (nouns if lead >= 0 else nouns[::-1])
    ]
    said = f'"{phrases[0]}" is {exp(abs(lead)):,.1f} times as likely as "{phrases[1]}"'
    return [exp(_TRUST * lead), 1], _bent(lead), said


def _bent(lead: float) -> list[float]:
    return [_LIMIT * tanh(lead / _LIMIT), 0]


def query_features(schema: Schema, nouns: Sequence[str], sources: Sources, name: str) -> Evidence:
    """Rules 1 to 4. Features 5 to 7 are the ratios themselves, less the nouns' own frequency."""
    evidence, decisions, source = Evidence.none(), [], sources.phrases
    assert schema.pronoun.mention is not None
    plural = form_of(schema.pronoun.mention.head).family is Family.THEY
    for rule, query in enumerate(queries(schema), 1):
        if query is None or nouns[0] == nouns[1]:
            continue
        if isinstance(source, Estimates):
            answer = _estimated(query, nouns, source, plural)
        else:
            answer = _counted(query, nouns, source)
        if answer is not None:
            found, corrected, said = answer
            decisions.append(greater(found, MARGIN))
            evidence.favour(f"{name}{rule}", decisions[-1])
            evidence.measure(f"{name}{rule + 4}", corrected)
            evidence.reasons.append(said)
    evidence.favour(f"{name}4", next((d for d in decisions if d is not None), None))
    return evidence


def noun_of(candidate: Participant) -> str:
    """Its head as it would open a phrase: "the knife", "Google" or "the Mavericks"."""
    words = candidate.words.split()
    head = next((word for word in words if word.lower() == candidate.head), candidate.head)
    if not candidate.named:
        return f"the {head.lower()}"
    return f"the {head}" if words[0].lower() == "the" else head


def _whole_sentence(schema: Schema, model: Estimates, evidence: Evidence) -> None:
    """G9 is the query over both clauses that section 5.4 wishes for. No corpus would have it."""
    pronoun = schema.pronoun.mention
    assert pronoun is not None
    sentences = {c.mention.sentence for c in schema.candidates if c.mention} | {pronoun.sentence}
    tokens = sorted((t for sentence in sentences for t in sentence.tokens), key=lambda t: t.start)
    at, names = tokens.index(pronoun.head), tuple(c.name for c in schema.candidates)
    before = written(tokens[: at + 1]).removesuffix(pronoun.head.text)
    after = written(tokens[at + 1 :], pronoun.head.end)
    scores = model.in_sentence(Cloze(before, after, names, form_of(pronoun.head).possessive))
    if lead := float(scores[0] - scores[1]):
        evidence.measure("G9", _bent(lead))
        evidence.reasons.append(f'the whole sentence reads better with "{names[lead < 0]}"')


def phrase_counts(schema: Schema, sources: Sources) -> Evidence:
    if all(candidate.key == PERSON for candidate in schema.candidates):
        evidence = Evidence.none()  # What is said of other Eds and Tims tells nothing of these.
    elif sources.version == 1 and not isinstance(sources.phrases, Estimates):
        heads = [candidate.head for candidate in schema.candidates]
        evidence = released.query_features(schema, heads, sources.phrases, "G")
    else:
        evidence = query_features(schema, list(map(noun_of, schema.candidates)), sources, "G")
    if isinstance(sources.phrases, Estimates):
        _whole_sentence(schema, sources.phrases, evidence)
    return evidence
