"""Project dependencies, with spaCy's English labels or UD's, into a Penn-style phrase tree."""

from collections.abc import Iterator, Sequence

from antecede.core.document import MAX_SENTENCE_WORDS, Phrase, Sentence, Token
from antecede.core.pronouns import is_third_person, words

_SUBJECTS = words("nsubj nsubjpass csubj csubjpass expl")
_ARGUMENTS = words("nsubj nsubjpass expl dobj pobj attr dative appos poss")
_INSIDE_A_NOUN = words("compound amod nummod nmod det predet quantmod flat case")
_NOMINAL_TAGS = words("NN NNS NNP NNPS PRP CD")
_WH_TAGS = words("WP WDT WP$ WRB")
_FUNCTIONS = {
    **dict.fromkeys(_SUBJECTS, "SBJ"),
    **dict.fromkeys(("attr", "acomp", "oprd"), "PRD"),
    **dict.fromkeys(("npadvmod", "advcl"), "ADV"),
    "appos": "APP",
    "vocative": "VOC",
}
_FROM_UD = {
    "obj": "dobj",
    "iobj": "dative",
    "nsubj:pass": "nsubjpass",
    "nmod:poss": "poss",
    "acl:relcl": "relcl",
    "advcl:relcl": "relcl",
    "compound:prt": "prt",
    "det:predet": "predet",
    "nmod:desc": "compound",
    "obl": "npadvmod",
    "nmod": "npadvmod",
}


def project(tokens: Sequence[Token], *, universal: bool = False) -> Iterator[Sentence]:
    """Give the sentence, or its pieces if it is too long. `universal` means UD's labels."""
    for first in range(0, len(tokens), MAX_SENTENCE_WORDS):
        piece = tokens[first : first + MAX_SENTENCE_WORDS]
        if len(piece) < len(tokens):
            inside = range(first, first + len(piece))
            piece = [
                t._replace(position=i, head=t.head - first if t.head in inside else -1)
                for i, t in enumerate(piece)
            ]
        heads, relations = [t.head for t in piece], [t.relation for t in piece]
        if universal:
            _promote_function_words(piece, heads, relations)
        yield Sentence(piece, _tree(piece, heads, relations))


def _promote_function_words(
    tokens: Sequence[Token], heads: list[int], relations: list[str]
) -> None:
    """UD hangs copulas and prepositions below content words. Put them above, as spaCy does."""
    for i, relation in enumerate(relations):
        relations[i] = _FROM_UD.get(relation) or _FROM_UD.get(r := relation.partition(":")[0], r)
    for i, head in enumerate(heads):
        if relations[i] in ("cc", "punct") and i < head and relations[head] == "conj":
            heads[i] = heads[head]
    for i in [i for i, relation in enumerate(relations) if relation == "cop" and heads[i] >= 0]:
        content = heads[i]
        has_subject = {heads[j] for j, relation in enumerate(relations) if relation in _SUBJECTS}
        for j in [j for j, head in enumerate(heads) if head == content and j != i]:
            clausal = tokens[j].tag.startswith("VB") or j in has_subject
            outside = relations[j] in ("advcl", "parataxis", "csubj", "punct", "nsubj", "expl")
            if j < i < content or outside or (relations[j] == "conj" and clausal):
                heads[j] = i
        heads[i], relations[i] = heads[content], relations[content]
        heads[content] = i
        relations[content] = "attr" if tokens[content].tag in _NOMINAL_TAGS else "acomp"
    for i, head in enumerate(heads):
        if relations[i] == "case" and head >= 0 and tokens[i].tag != "POS":
            heads[i], relations[i] = heads[head], "conj" if relations[head] == "conj" else "prep"
            heads[head], relations[head] = i, "pobj"


def _tree(tokens: Sequence[Token], heads: list[int], relations: list[str]) -> Phrase:
    dependents: list[list[int]] = [[] for _ in range(len(tokens) + 1)]  # The last is the root's.
    for i, head in enumerate(heads):
        dependents[head].append(i)
    order = list(dependents[-1])
    for i in order:  # It grows as it goes: breadth first, so that reversed it is bottom up.
        order += dependents[i]
    built: list[list[Phrase]] = [[] for _ in tokens]
    for i in reversed(order):
        built[i] = _phrases(tokens[i], relations, dependents[i], built)
    top = [phrase for i in dependents[-1] for phrase in built[i]]
    if len(top) == 1 and top[0].label == "S":
        return top[0]
    return Phrase("S", top[0].head, top)


def _phrases(
    token: Token, relations: list[str], dependents: list[int], built: list[list[Phrase]]
) -> list[Phrase]:
    """What a word and all below it become: one phrase, or loose words for its governor's."""
    i, tag, relation = token.position, token.tag, relations[token.position]
    leaf = Phrase(tag, token)
    if is_third_person(token):
        nominal = bool(dependents) or relation != "poss"
    elif tag in _WH_TAGS or tag == "PRP$" or relation in _INSIDE_A_NOUN:
        nominal = False
    else:
        verbal = tag.startswith(("VB", "IN", "TO"))
        nominal = tag in _NOMINAL_TAGS or (relation in _ARGUMENTS and not verbal)
    function = _FUNCTIONS.get(relation, "")
    if not dependents and not nominal and not function:
        return [leaf]
    built[i] = [leaf]
    ordered = sorted([i, *dependents])
    if nominal:
        phrase = _noun_phrase(token, ordered, relations, built)
    elif relation in _INSIDE_A_NOUN:
        return [phrase for j in ordered for phrase in built[j]]
    elif tag.startswith(("VB", "MD")) or any(relations[j] in _SUBJECTS for j in dependents):
        phrase = _clause(token, ordered, relations, built)
    else:
        label = "WHNP" if tag in _WH_TAGS else "PP" if tag in ("IN", "TO") else "ADVP"
        label = "ADJP" if tag.startswith("JJ") else label
        phrase = Phrase(label, token, [phrase for j in ordered for phrase in built[j]])
    phrase.function = function
    return [phrase]


def _noun_phrase(
    token: Token, ordered: list[int], relations: list[str], built: list[list[Phrase]]
) -> Phrase:
    i = token.position
    base: list[Phrase] = []
    after: list[Phrase] = []
    conjoined: list[Phrase] = []
    has_conjunct = any(j > i and relations[j] == "conj" for j in ordered)
    for j in ordered:
        if j <= i or (not after and not conjoined and relations[j] in _INSIDE_A_NOUN):
            base += built[j]
        elif conjoined or (has_conjunct and relations[j] in ("cc", "conj")):
            for phrase in built[j]:  # spaCy hangs each conjunct below the one before it.
                chained = relations[j] == "conj" and is_coordination(phrase)
                conjoined += phrase.children if chained else [phrase]
        else:
            after += built[j]
    phrase = Phrase("NP", token, base)
    if after:
        phrase = Phrase("NP", token, [phrase, *after])
    return Phrase("NP", token, [phrase, *conjoined]) if conjoined else phrase


def _clause(
    token: Token, ordered: list[int], relations: list[str], built: list[list[Phrase]]
) -> Phrase:
    i = token.position
    subjects = [j for j in ordered if j != i and relations[j] in _SUBJECTS]
    opening: list[Phrase] = []  # "because", "who"
    before: list[Phrase] = []
    predicate: list[Phrase] = []
    conjoined: list[Phrase] = []
    for j in ordered:
        wh = built[j][0].label in _WH_TAGS or built[j][0].label == "WHNP"
        if j < i and not before and not predicate and (relations[j] == "mark" or wh):
            (predicate if built[j][0].label == "TO" else opening).extend(built[j])
        elif j < i and subjects and j <= subjects[0] < i:
            before += built[j]
        elif j > i and (conjoined or relations[j] in ("cc", "conj")):
            conjoined += built[j]
        elif j < i and not predicate and relations[j] in ("ccomp", "advcl", "prep", "punct"):
            before += built[j]
        else:
            predicate += built[j]
    verb_phrase = Phrase("VP", token, predicate)
    full = any(_has_subject(phrase) for phrase in conjoined)
    if conjoined and not full:  # "She sat down and wrote": both verbs have the one subject.
        for phrase in conjoined:
            phrase.label = "VP" if phrase.label == "S" else phrase.label
        verb_phrase = Phrase("VP", token, [verb_phrase, *conjoined])
    clause = Phrase("S", token, [*before, verb_phrase])
    if full:
        clause = Phrase("S", token, [clause, *conjoined])
    if opening or relations[i] == "relcl":
        return Phrase("SBAR", token, [*opening, clause])
    return clause


def _has_subject(phrase: Phrase) -> bool:
    return phrase.label in ("S", "SBAR") and any(
        child.function == "SBJ" or child.label == "S" for child in phrase.children
    )


def is_coordination(phrase: Phrase) -> bool:
    """Say whether a noun phrase joins two or more others with a conjunction."""
    if phrase.label != "NP" or len(phrase.children) < 3:
        return False
    labels = [child.label for child in phrase.children]
    joint = next((i for i, label in enumerate(labels) if label in ("CC", "CONJP")), 0)
    return "NP" in labels[:joint] and "NP" in labels[joint:]
