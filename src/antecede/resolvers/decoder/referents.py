"""The mention that names a pronoun's entity, and what the chance that it is right depends on."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from math import exp, log
from typing import NamedTuple

from antecede.resolvers.decoder.chains import Chain, Chains
from antecede.resolvers.decoder.linking import Choice
from antecede.resolvers.decoder.markables import Markables, nearest
from antecede.resolvers.decoder.weights import Features, log_odds, logged

_SURE_OF_A_NAME = 0.75
_WELL_KNOWN = 5  # nouns. More say no more, and a book has far more than the texts fitted on.


class Referent(NamedTuple):
    number: int
    trust: float  # that it belongs with the nouns that the pronoun points at


class Referents:
    def __init__(self, markables: Markables, chains: Chains) -> None:
        self._markables, self._chains = markables, chains

    def of(self, number: int) -> list[Referent]:
        """Two or more for a split antecedent, and none if the text has only pronouns for it."""
        chain = self._chains[number]
        if chain.parts and not chain.nouns:
            found = [self.within(self._chains[part], part + 1, {part: 1}) for part in chain.parts]
            return [one for one in found if one] if all(found) else []
        names = self._markables.weights(self._markables[number].anchor.name)
        return [one] if (one := self.within(chain, number, names)) else []

    def within(self, chain: Chain, number: int, weights: Mapping[int, float]) -> Referent | None:
        """A name if the chain surely has it, and else the description that was pointed at."""
        markables, chains = self._markables, self._chains
        if not chain.nouns:
            return None
        own = {n: w for n, w in weights.items() if markables[n].is_noun and chains[n] is chain}
        last = nearest(chain.nouns, number)
        own[last] = own.get(last, 0.0) + 0.01
        total, trust = sum(own.values()), chains.way_to(chain, own)
        pointed = [n for n in own if markables[n].name and own[n] > 0.1 * total]
        if chain.names and (trust >= _SURE_OF_A_NAME or pointed):
            latest = nearest(chain.names, number)
            best = max(pointed, key=own.__getitem__, default=latest)
            usual = chains.sureness[latest] == 1 and markables[latest].head.relation != "vocative"
            return Referent(latest if usual else best, trust)

        def merit(noun: int) -> float:
            label = markables[noun].label
            return (
                (own[noun] + 0.02)
                * (1 if label and label.copyable else 0.05)
                * (1 + (noun < number))
            )

        first = bisect_left(chain.nouns, number)
        own = dict.fromkeys(chain.nouns[max(0, first - 3) : first], 0.0) | own
        best = max((n for n in own if not markables[n].name), key=merit, default=last)
        return Referent(best, 1.0 if own[best] > 0.2 * total else chains.sureness[last])

    def link_features(self, choice: Choice, referents: Sequence[Referent]) -> Features:
        """What the calibration reads. A link is no surer than the weakest on its way to a noun."""
        markables, chains, number = self._markables, self._chains, choice.number
        pronoun, best = markables[number], choice.candidates[0]
        links = markables.weights(pronoun.anchor.link)
        links.pop(number, None)
        inherited = chains.way_to(
            chains[number], {n: w for n, w in links.items() if not markables[n].is_noun}
        )
        weakest = min(inherited, *(referent.trust for referent in referents))
        names = markables.weights(pronoun.anchor.name)
        no_name = min(1.0, names.get(number, 0.0))
        heads = {markables[referent.number].head.lower for referent in referents}
        worded = sum(weight for n, weight in names.items() if markables[n].head.lower in heads)
        split = len(referents) > 1  # No one noun names it.
        return {
            "choice": log_odds(best.probability),
            "link": log_odds(exp(best.features["link"])),
            "name": best.features["name"],
            "worded": best.features["name"] if split else logged(worded),
            "no_name": logged(1 - no_name if split else no_name),
            "nouns": log(min(len(chains[number].nouns), _WELL_KNOWN) or 1),
            "weakest": log(0.05 + 0.95 * weakest),
            "mention": logged(pronoun.anchor.mention),
            "bias": 1.0,
        }
