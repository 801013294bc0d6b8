"""Find the mentions of a text: its noun phrases, with nested, possessive and conjoined ones."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from antecede.core.document import CLAUSES, Phrase, Sentence, Token
from antecede.core.mention import Animacy, Kind, Mention, Passage, Role, Traits, Utterance
from antecede.core.pronouns import SPEAKERS, is_third_person, words
from antecede.core.text import Text
from antecede.english.agreement import traits_of
from antecede.english.expletives import expletive_kind
from antecede.english.grammar import is_quantifier_noun
from antecede.syntax.parser import Parser
from antecede.syntax.projection import is_coordination

_PASSAGE_CHARACTERS = 6000
_LONGEST_OF_PHRASE = 6
_NOT_MENTIONS = words("EX WP WDT WP$ WRB POS , . : `` '' -LRB- -RRB- HYPH NFP")
_EDGE_TAGS = _NOT_MENTIONS | words("CC RB UH IN")
_NAME_PARTICLES = words("de van von der del della di da du la le al bin ibn el - & '")


def read_passages(
    text: Text, sentences: Iterable[Sentence], heads: Container[int] | None = None
) -> Iterator[Passage]:
    """Find each sentence's mentions, and hand them on a few thousand characters at a time."""
    passage: Passage = []
    paragraph, done, quoted = 0, 0, False
    for number, sentence in enumerate(sentences):
        start = sentence.tokens[0].start
        if "\n" in text.clean[done:start]:
            paragraph, quoted = paragraph + 1, False
        if passage and start - passage[0].sentence.tokens[0].start > _PASSAGE_CHARACTERS:
            yield passage
            passage = []
        done = sentence.tokens[-1].end
        quotes = [t.position for t in sentence.tokens if t.text in ('"', "``", "''")]
        mentions = find_mentions(sentence)
        for mention in mentions:
            mention.utterance, mention.paragraph = number, paragraph
            own = _own_quotes(mention, quotes)
            before = sum(q < mention.head.position for q in quotes if q not in own)
            mention.quoted = quoted != (before % 2 == 1)
        if heads is not None:
            mentions = [m for m in mentions if m.kind is Kind.PRONOUN or m.head.start in heads]
        quoted ^= len(quotes) % 2 == 1
        passage.append(Utterance(sentence, mentions))
    if passage:
        yield passage


def passages_from(parser: Parser) -> Callable[[Text], Iterator[Passage]]:
    return lambda text: read_passages(text, parser.parse(text))


def _own_quotes(mention: Mention, quotes: list[int]) -> list[int]:
    """Those of a title, or of 'his "boss"', are no one's speech."""
    first, last = mention.tokens[0].position, mention.tokens[-1].position
    near = [position for position in quotes if first - 1 <= position <= last + 1]
    return near if len(near) == 2 else []


def find_mentions(sentence: Sentence) -> list[Mention]:
    """The mentions of one sentence, in the order of their heads. A group follows its members."""
    mentions: list[Mention] = []
    stack: list[tuple[Phrase, Phrase | None, Mention | None, int]] = [
        (sentence.tree, None, None, 0)
    ]
    while stack:
        node, clause, container, depth = stack.pop()
        if node.label in CLAUSES:
            clause, container = node, None
        elif _is_new_mention(node, container):
            container = _mention(sentence, node, clause, container, depth)
            mentions.append(container)
        for child in node.children:
            if child.children or child.label == "PRP$" or is_third_person(child.head):
                stack.append((child, clause, container, depth + 1))
    for mention in reversed(mentions):  # Inner ones first: a group's traits are its members'.
        mention.traits = traits_of(mention)
        if mention.role is Role.CONJUNCT and mention.container is not None:
            mention.container.members = (*mention.container.members, mention)
    _find_aliases(mentions)
    for mention in mentions:
        if mention.head.lower == "it" and mention.kind is Kind.PRONOUN:
            mention.expletive = expletive_kind(sentence.tokens, mention.head.position)
        elif mention.kind in (Kind.NAME, Kind.DESCRIPTION) and is_quantifier_noun(mention):
            mention.traits = Traits()
    mentions += _pairs(mentions)
    mentions.sort(key=lambda m: (m.tokens[-1].position, 1) if m.members else (m.head.position, 0))
    return mentions


def mention_at(sentence: Sentence, words: Sequence[Token], head: Token) -> Mention:
    """The mention of these words, where something other than the tree has found it."""
    node, clause, container = sentence.tree, None, None
    while node.children and not (node.label == "NP" and node.head.position == head.position):
        if node.label in CLAUSES:
            clause, container = node, None
        elif node.label == "NP":
            container = node
        inner = [child for child in node.children if child.start <= head.position < child.end]
        node = min(inner, key=lambda child: child.end - child.start, default=Phrase(head.tag, head))
    kind = Kind.DESCRIPTION if len(words) > 1 else Kind.SPEAKER
    kind = Kind.PRONOUN if is_third_person(head) else kind
    joined = is_coordination(node) or bool(node.parent and is_coordination(node.parent))
    role = Role.CONJUNCT if joined else _role(sentence, node, contained=container is not None)
    mention = Mention(kind, sentence, node, tuple(words), head, role, clause, None, 0)
    mention.traits = traits_of(mention)
    return mention


def _is_new_mention(node: Phrase, container: Mention | None) -> bool:
    if container is not None and container.head is node.head:
        parent = node.parent
        return parent is not None and container.kind is Kind.GROUP and is_coordination(parent)
    if node.children:
        return node.label == "NP" and (
            node.head.tag not in _NOT_MENTIONS or is_third_person(node.head)
        )
    return True


def _mention(
    sentence: Sentence, node: Phrase, clause: Phrase | None, container: Mention | None, depth: int
) -> Mention:
    head, base = node.head, node
    while not is_coordination(base) and (inner := _same_head(base)):
        base = inner
    if is_coordination(base):
        last = [child for child in base.children if child.label == "NP"][-1]
        end = _bare_tokens(sentence, _innermost(last))[-1].position + 1
        start = _bare_tokens(sentence, _innermost(base))[0].position
        kind, tokens = Kind.GROUP, tuple(sentence.tokens[start : max(end, head.position + 1)])
    elif is_third_person(head):
        kind, tokens = Kind.PRONOUN, (head,)
    elif head.lower in SPEAKERS and head.tag.startswith("PRP"):
        kind, tokens = Kind.SPEAKER, (head,)
    elif head.tag == "DT" and head.lower in ("this", "that", "these", "those"):
        kind, tokens = Kind.DEMONSTRATIVE, (head,)
    else:
        tokens = _bare_tokens(sentence, base)
        common = tokens[0].lower in ("a", "an", "every", "no") or head.text.islower()
        kind = Kind.NAME if head.tag.startswith("NNP") and not common else Kind.DESCRIPTION
        tokens = _name_alone(tokens, head) if kind is Kind.NAME else tokens
    determiners = [c.head.lower for c in base.children if c.label in ("DT", "PDT")]
    determiner = determiners[-1] if determiners and kind is not Kind.GROUP else ""
    if head.lower in ("nobody", "nothing", "none"):
        determiner = "no"
    role = _role(sentence, node, contained=container is not None)
    grouped = container is not None and container.kind is Kind.GROUP
    if grouped and not node.function and node.parent and is_coordination(node.parent):
        role = Role.CONJUNCT
    return Mention(kind, sentence, node, tokens, head, role, clause, container, depth, determiner)


def _same_head(phrase: Phrase) -> Phrase | None:
    for child in phrase.children:
        if child.head is phrase.head and child.label == "NP":
            return child
    return None


def _innermost(phrase: Phrase) -> Phrase:
    while inner := _same_head(phrase):
        phrase = inner
    return phrase


def _bare_tokens(sentence: Sentence, base: Phrase) -> tuple[Token, ...]:
    """The base phrase, with a short "of" phrase if it has one: "the Bank of Ghana"."""
    tokens, head = sentence.tokens, base.head.position
    start, end = base.start, base.end
    parent = base.parent
    if parent is not None and parent.head is base.head and parent.label == "NP":
        for sibling in parent.children:
            if sibling.start == end and sibling.label == "PP" and sibling.head.lower == "of":
                inner = sibling.child("NP")
                if inner is not None and not is_coordination(inner):
                    inner = _innermost(inner)
                if inner is not None and 0 < inner.end - end <= _LONGEST_OF_PHRASE:
                    end = inner.end
    while start < head and _is_edge(tokens[start]):
        start += 1
    while end - 1 > head and _is_edge(tokens[end - 1]):
        end -= 1
    for opening, closing in ('""', "()"):  # Never cut 'her "boss"' short of its last quote.
        marks = [t for t in tokens[start:end] if t.text in (opening, closing)]
        if len(marks) % 2 and marks[0].position > head:
            end = marks[0].position
        elif len(marks) % 2 and end < len(tokens) and tokens[end].text == closing:
            end += 1
        elif len(marks) % 2 and start and tokens[start - 1].text == opening:
            start -= 1
    return tuple(tokens[start:end])


def _is_edge(token: Token) -> bool:
    return token.tag in _EDGE_TAGS or not (token.tag == "$" or any(map(str.isalnum, token.text)))


def _name_alone(tokens: tuple[Token, ...], head: Token) -> tuple[Token, ...]:
    """Cut "the Irish singer Mary Byrne" and "poor Tom" down to the name."""
    start = head.position - tokens[0].position
    while start and (
        (tokens[start - 1].tag.startswith("NNP") and not tokens[start - 1].text.islower())
        or tokens[start - 1].lower in _NAME_PARTICLES
    ):
        start -= 1
    described = any(token.tag == "NN" and token.text.islower() for token in tokens[:start])
    if described or (start == 1 and tokens[0].tag == "JJ" and tokens[0].text.islower()):
        return tokens[start:]
    return tokens


def _role(sentence: Sentence, node: Phrase, *, contained: bool) -> Role:
    parent = node.parent
    if "SBJ" in node.function:
        return Role.SUBJECT
    if "PRD" in node.function:
        return Role.PREDICATE
    if "APP" in node.function:
        return Role.APPOSITIVE
    if parent is None or "ADV" in node.function or "TMP" in node.function:
        return Role.OTHER
    if node.head.tag == "PRP$" or sentence.tokens[node.end - 1].tag == "POS":
        return Role.POSSESSOR if contained else Role.OBJECT
    return {"VP": Role.OBJECT, "PP": Role.OBLIQUE}.get(parent.label, Role.OTHER)


def _find_aliases(mentions: list[Mention]) -> None:
    """Equate a description with the name beside it, or with the subject it is said of."""
    subjects = {m.clause: m for m in mentions if m.role is Role.SUBJECT}
    for mention in mentions:
        if mention.role is Role.APPOSITIVE:
            other = mention.container
        elif (
            mention.role is Role.PREDICATE and mention.clause and mention.clause.head.lemma == "be"
        ):
            other = subjects.get(mention.clause)
            if any(t.lower in ("not", "n't", "no", "never") for t in mention.sentence.tokens):
                continue
        else:
            continue
        if other is None or {mention.kind, other.kind} != {Kind.NAME, Kind.DESCRIPTION}:
            continue
        name, description = (mention, other) if mention.kind is Kind.NAME else (other, mention)
        one, two = name.traits, description.traits
        clash = (
            one.sure
            and two.sure
            and (one.animacy is Animacy.PERSON) != (two.animacy is Animacy.PERSON)
        )
        if one.plural == two.plural and not clash:
            description.alias = name


def _pairs(mentions: list[Mention]) -> Iterator[Mention]:
    """A subject and one other person in its clause, who together may become "they"."""
    people = [
        m
        for m in mentions
        if m.container is None
        and m.traits.plural is False
        and (
            m.traits.animacy is Animacy.PERSON
            or (m.kind is Kind.NAME and m.traits.animacy is Animacy.UNKNOWN)
        )
    ]
    for subject in people:
        if subject.role is Role.SUBJECT:
            others = [
                m
                for m in people
                if m.clause is subject.clause
                and m.role in (Role.OBJECT, Role.OBLIQUE)
                and m.start > subject.end
                and not m.head.lower.endswith("self")
            ]
            if others:
                other = min(others, key=lambda m: m.start)
                tokens = subject.sentence.tokens
                yield Mention(
                    Kind.PAIR,
                    subject.sentence,
                    subject.phrase,
                    tuple(tokens[subject.tokens[0].position : other.tokens[-1].position + 1]),
                    other.head,
                    Role.OTHER,
                    subject.clause,
                    None,
                    other.depth,
                    traits=Traits(True, animacy=Animacy.PERSON),
                    members=(subject, other),
                )
