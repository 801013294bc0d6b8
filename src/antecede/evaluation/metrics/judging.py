"""Judge a resolver's links against a document's gold chains."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from antecede.core.document import Document
from antecede.core.errors import InputError
from antecede.core.pronouns import SPEAKERS, THIRD_PERSON
from antecede.core.resolution import Link, Resolution
from antecede.core.text import Span
from antecede.evaluation.metrics.clusters import Chains
from antecede.formats.annotated import Annotated, GoldMention


@dataclass(frozen=True, slots=True)
class Judgement:
    """How one gold pronoun fared. Only those whose chain has a noun phrase are `named`."""

    pronoun: Span
    link: Link | None
    named: bool
    expletive: bool
    link_right: bool
    referent_right: bool

    @property
    def probability(self) -> float | None:
        return self.link.probability if self.link and self.link.referents else None


class Key:
    """A document's gold mentions, looked up by the spans that a resolver gives."""

    def __init__(self, annotated: Annotated) -> None:
        self._annotated = annotated
        pairs = [(m, name) for name, chain in annotated.gold.chains.items() for m in chain]
        self.mentions = [mention for mention, _ in pairs]
        self.chains = [name for _, name in pairs]
        places = [(m.start, m.end, *(m.core or (m.start, m.end))) for m in self.mentions]
        self._places = np.array(places, dtype=int).reshape(-1, 4).T

    def match(self, spans: Sequence[Span]) -> int | None:
        """Of the mentions whose head the spans touch, the closest to them in extent."""
        if not spans:
            return None
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        starts, ends, core_starts, core_ends = self._places
        touched = np.flatnonzero((core_starts < end) & (start < core_ends))
        starts, ends = starts[touched], ends[touched]
        shared = np.minimum(ends, end) - np.maximum(starts, start)
        closeness = shared / (np.maximum(ends, end) - np.minimum(starts, start))
        return int(touched[closeness.argmax()]) if len(touched) else None

    def chain_of(self, span: Span) -> Hashable:
        index = self.match([span])
        return None if index is None else self.chains[index]

    def _words(self, mention: GoldMention) -> str:
        return self._annotated.source[mention.start : mention.end].lower()

    def _is_pronoun(self, mention: GoldMention) -> bool:
        return self._words(mention) in THIRD_PERSON and self._words(mention).isalpha()

    def _is_noun(self, mention: GoldMention) -> bool:
        return (
            mention.nominal
            and not self._is_pronoun(mention)
            and self._words(mention) not in SPEAKERS
        )

    def judge(self, result: Resolution) -> Iterator[Judgement]:
        links = {link.pronoun.start: link for link in result.links}
        source, expletives = self._annotated.source, self._annotated.gold.expletives
        named = {c for m, c in zip(self.mentions, self.chains, strict=True) if self._is_noun(m)}
        for index, (mention, chain) in enumerate(zip(self.mentions, self.chains, strict=True)):
            if not self._is_pronoun(mention) or mention.start in expletives:
                continue
            link = links.get(mention.start)
            antecedent = self.match(link.antecedents) if link else None
            referent = self.match(link.referents) if link else None
            yield Judgement(
                Span(mention.start, mention.end, source[mention.start : mention.end]),
                link,
                named=chain in named,
                expletive=False,
                link_right=antecedent not in (None, index)
                and self.chains[antecedent or 0] == chain,
                referent_right=referent is not None
                and self.chains[referent] == chain
                and not self._is_pronoun(self.mentions[referent]),
            )
        for start in sorted(expletives):
            pronoun = Span(start, start + 2, source[start : start + 2])
            yield Judgement(pronoun, links.get(start), False, True, False, False)

    def clusters(self, result: Resolution) -> tuple[Chains, Chains]:
        """The gold chains that have a pronoun, as ours do, and ours with spans matched to them."""
        key: dict[Hashable, set[Hashable]] = {}
        for index, chain in enumerate(self.chains):
            key.setdefault(chain, set()).add(index)
        wanted = {c for m, c in zip(self.mentions, self.chains, strict=True) if self._is_pronoun(m)}
        taken: set[Hashable] = {None}
        response = []
        for spans in result.chains:
            response.append(matched := set[Hashable]())
            for span in spans:
                found = self.match([span])
                matched.add(span if found in taken else found)
                taken.add(found)
        return [key[name] for name in key if name in wanted and len(key[name]) > 1], response


def content_for(annotated: Annotated, *, gold: bool) -> str | Document:
    """What a resolver is given: raw text, or the gold syntax and the places of the mentions."""
    if not gold:
        return annotated.source
    if annotated.document is None:
        raise InputError(f"{annotated.id} has no trees or dependencies. Leave out --gold.")
    text = annotated.document.text
    places = (m.core or (m.start, m.end) for chain in annotated.gold.chains.values() for m in chain)
    heads = frozenset(i for place in places for i in range(*map(text.clean_offset, place)))
    return Document(text, annotated.document.sentences, heads)
