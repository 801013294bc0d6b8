"""Join a description to the character that it keeps standing for, as "the vicar" may."""

from collections import defaultdict
from collections.abc import Hashable

from antecede.resolvers.decoder.chains import Chain, Chains
from antecede.resolvers.decoder.markables import Markables, Sort

_LEAST_SHARE = 0.5
_SLIPS = 0.1  # of a chain's members: the meetings that are put down to errors
_STRAY = 0.2  # the weight that a member's pointer may give to anyone nearby
_DOUBT = 0.7  # in mentions: the weight of its standing for no one known


def _key(markables: Markables, chains: Chains, number: int) -> Hashable | None:
    """Its words, or for "her husband", whose he is. Other descriptions say too little."""
    own = markables[number]
    label = own.label
    if own.sort is not Sort.DESCRIPTION or label is None or label.plural or not own.animate:
        return None
    first = label.tokens[0]
    if first.tag == "PRP$" or any(token.tag == "POS" for token in label.tokens):
        owners = markables.within(label.start, own.at)
        owner = chains[owners[-1]] if owners else None
        return (owner, own.head.lower) if owner and owner.character else None
    titled = len(label.tokens) == 1 and first.tag == "NNP"
    whole = own.place[1] == own.anchor.end and (first.lower == "the" or titled)
    return tuple(token.lower for token in label.tokens) if whole else None


def _pointed(markables: Markables, chains: Chains) -> dict[Chain, dict[Chain, float]]:
    """For someone who is only described: the pointers' weight between them and each character."""
    found: dict[Chain, dict[Chain, float]] = defaultdict(lambda: defaultdict(float))
    for number, markable in enumerate(markables):
        own = chains[number]
        if not markable.animate or markable.sort > Sort.THIRD or own.plurals >= 0:
            continue
        pointer = markable.anchor.link if markable.is_noun else markable.anchor.name
        for near, weight in markables.weights(pointer).items():
            if (other := chains[near]).character != own.character and other.plurals < 0:
                described, character = (other, own) if own.character else (own, other)
                found[described][character] += weight
    return found


def join_descriptions(markables: Markables, chains: Chains) -> None:
    """Each like description that has joined a character is a vote, beside the pointers' own."""
    votes: dict[Hashable, dict[Chain, float]] = defaultdict(lambda: defaultdict(float))
    waiting: dict[Chain, dict[Hashable, None]] = defaultdict(dict)
    for number in range(len(markables)):
        if (key := _key(markables, chains, number)) is not None:
            if chains[number].character:
                votes[key][chains[number]] += chains.sureness[number]
            else:
                waiting[chains[number]][key] = None
    pointed = _pointed(markables, chains)
    for chain in dict.fromkeys([*waiting, *pointed]):
        tally: dict[Chain, float] = defaultdict(float)
        stray = _STRAY * len(chain.members)
        beyond = {character: w - stray for character, w in pointed[chain].items() if w > stray}
        for own in (beyond, *(votes[key] for key in waiting[chain])):
            for character, weight in own.items():
                if chain.agrees_with(character):
                    tally[character] += weight
        for best in sorted(tally, key=tally.__getitem__)[-1:]:
            share = tally[best] / (sum(tally.values()) + _DOUBT)
            if share > _LEAST_SHARE and not _act_together(markables, chains, chain, best):
                chains.join(chain, best, share)


def _act_together(markables: Markables, chains: Chains, chain: Chain, character: Chain) -> bool:
    met = sum(chains[mate] is character for n in chain.members for mate in markables.mates(n))
    return met > _SLIPS * len(chain.members)
