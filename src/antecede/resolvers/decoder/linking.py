"""One pass in text order, which puts each markable in a chain."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import log1p

from antecede.core.cast import NARRATOR
from antecede.core.pronouns import Family
from antecede.resolvers.decoder.chains import Chain, Chains, gender_of
from antecede.resolvers.decoder.characters import Characters
from antecede.resolvers.decoder.markables import Markable, Markables, Sort, nearest
from antecede.resolvers.decoder.splits import count_of, split_antecedent
from antecede.resolvers.decoder.voices import Voices
from antecede.resolvers.decoder.weights import (
    Candidate,
    Features,
    Weights,
    heaviest,
    log_odds,
    logged,
    weigh,
)

_CANDIDATES = 4  # from each pointer
_REACH = 2500  # characters: about that of a pointer, which is right to say "none" of what is beyond
_SURELY_NEW, _LIKELY = 0.98, 0.5
_FAIR_GUESS, _FAIR_VOTE, _VOTE_KEPT = 0.1, 0.3, 0.9


@dataclass(slots=True)
class Choice:
    """What was weighed for a markable. The candidates are sorted, and None is a new chain."""

    number: int
    candidates: list[Candidate[Chain | None]]
    notes: dict[str, str] = field(default_factory=dict)


#: Shown each choice before it is made. It may change the scores.
Review = Callable[[Markables, Choice], None]


class Linker:
    def __init__(
        self,
        markables: Markables,
        voices: Voices,
        characters: Characters,
        weights: Weights,
        review: Review | None,
    ) -> None:
        self._markables, self._voices, self._characters = markables, voices, characters
        self._weights, self._review = weights, review
        self.chains = Chains(len(markables))
        self.choices: dict[int, Choice] = {}  # those of third-person pronouns
        self._votes = _later_votes(markables)
        self._latest: dict[Family, Chain] = {}
        for number in range(len(markables)):
            if number in characters.given:
                self.chains.put(number, characters.given[number])
            elif number in characters.keys:
                self.chains.put(number, characters.bearer(number))

    def link_all(self) -> None:
        for number, markable in enumerate(self._markables):
            links = self._markables.weights(markable.anchor.link)
            none = links.pop(number, 0.0)
            if number in self._characters.given or self._characters.keys.get(number) == NARRATOR:
                pass
            elif markable.sort is Sort.THIRD:
                self._link_pronoun(number, markable, links, none)
            elif markable.sort is Sort.NAME:
                self._link_name(number, markable, links, none)
            else:
                self._link_other(number, markable, links, none)
            self.chains[number].add(number, markable)

    def _choose(self, stage: str, number: int, candidates: list[Candidate[Chain | None]]) -> Choice:
        weigh(self._weights[stage], candidates)
        choice = Choice(number, candidates)
        if self._review is not None:
            self._review(self._markables, choice)
        return choice

    def _take(self, choice: Choice, links: Mapping[int, float]) -> None:
        chains, number, best = self.chains, choice.number, choice.candidates[0]
        own, rivals = chains[number], None
        if not self._markables[number].is_noun:
            rivals = {c.option or own: c.probability for c in choice.candidates[:3]}
        if best.option is not None and best.option is not own:
            chains.sureness[number] = best.probability * chains.way_to(best.option, links)
            if own.members:  # Pronouns came before it.
                best.option.absorb(own)
        chains.put(number, best.option or own, rivals)

    def _is_far(self, chain: Chain, number: int) -> bool:
        """Whether the chain has no noun within the pointers' reach."""
        first, at = bisect_left(chain.nouns, number), self._markables[number].at
        return not first or at - self._markables[chain.nouns[first - 1]].at > _REACH

    def _link_pronoun(
        self, number: int, pronoun: Markable, links: dict[int, float], no_link: float
    ) -> None:
        chains, family = self.chains, pronoun.family
        names = self._markables.weights(pronoun.anchor.name)
        no_name = names.pop(number, 0.0)
        linked = chains.masses(links)
        named = chains.masses({n: w for n, w in names.items() if self._markables[n].is_noun})
        if (overlooked := self._overlooked(number, family)) is not None:
            for masses, none in ((linked, no_link), (named, no_name)):
                barred = sum(m for c, m in masses.items() if c.clash(family) == "the cast list")
                masses[overlooked] = masses.get(overlooked, 0.0) + none + barred
        voted = chains.masses(self._votes.pop(number, {}))
        mates = {chains[near] for near in self._markables.mates(number)}
        speech = self._voices.speech_at(pronoun.at)
        speakers = chains.masses(self._voices.speakers_of(speech)) if speech else {}
        new = {
            **_pointed(no_link, no_name),
            "new": 1.0,
            "new_person": float(family < Family.IT),
            "no_mention": max(0.0, -log_odds(pronoun.anchor.mention)),
        }
        candidates: list[Candidate[Chain | None]] = [Candidate(None, new)]
        latest = [self._latest[family].whole] if family in self._latest else []
        for chain in dict.fromkeys(
            [*heaviest(named, _CANDIDATES), *heaviest(linked, _CANDIDATES), *latest]
        ):
            link, name = linked.get(chain, 0.0), named.get(chain, 0.0)
            others = sum(chain.called) - chain.called[family]
            if not chain.members:  # Only the name pointer looks ahead.
                link += no_link * name
            elif self._is_far(chain, number):
                name += no_name * link
            features = {
                **_pointed(link, name),
                "run": log1p(voted.get(chain, 0.0) / _FAIR_VOTE),
                "ahead": float(not chain.members),
                "other_pronoun": others / (sum(chain.called) + 1),
                "other_kind": self._other_kind(chain, number),
                "speaks": speakers.get(chain, 0.0),
            }
            reason = "same clause" if chain in mates else chain.clash(family)
            candidates.append(Candidate(chain, features, reason))
        choice = self.choices[number] = self._choose("pronouns", number, candidates)
        best, *others_ = choice.candidates
        if family is Family.THEY and (count_of(self._markables, number) or 0) > 2:
            chains[number].parts = split_antecedent(self._markables, self._voices, chains, number)
            choice.candidates.sort(key=lambda c: bool(c.option and chains[number].parts))
        elif best.option is None and pronoun.anchor.mention > 0.5:
            if family is Family.THEY:
                chains[number].parts = split_antecedent(
                    self._markables, self._voices, chains, number
                )
            # A fair candidate with its low probability tells a user more than "nobody" does.
            if others_ and others_[0].probability > _FAIR_GUESS and not chains[number].parts:
                choice.candidates[:2] = others_[0], best
        self._take(choice, links)
        for loser in choice.candidates[1:]:  # Nothing reads theirs again, and a book has many.
            loser.features.clear()
        chains[number].called[family] += 1
        self._latest[family] = chains[number]

    def _other_kind(self, chain: Chain, number: int) -> float:
        """How surely its nearest noun is a thing, for "he" or "she", and a person for "it"."""
        family = self._markables[number].family
        if family is Family.THEY or not chain.nouns or chain.called[family]:
            return 0.0
        noun = self._markables[nearest(chain.nouns, number)]
        return float(noun.personal if family is Family.IT else not noun.animate)

    def _overlooked(self, number: int, family: Family) -> Chain | None:
        """Someone nearby whom no pointer would pick: a Tom who, by the user's list, is "she"."""
        for near in range(number - 1, max(-1, number - 30), -1):
            chain = self.chains[near]
            if chain.goes_by is family and family < Family.IT and chain.names:
                he, she = chain.evidence
                if (he <= she) if family is Family.HE else (she <= he):
                    return chain
        return None

    def _link_name(self, number: int, name: Markable, links: dict[int, float], none: float) -> None:
        """It is its usual bearer's, unless the scene has a namesake. It may also name someone who
        was so far only described.
        """
        assert name.name is not None
        chains, home = self.chains, self.chains[number]
        linked = chains.masses(links)
        namesakes = set(self._characters.namesakes(name.name)) if linked else ()
        own = {"link": logged(linked.pop(home, 0.0) + none), "new": 1.0}
        candidates: list[Candidate[Chain | None]] = [Candidate(home, own)]
        mates = {chains[near] for near in self._markables.mates(number)} if linked else set()
        for chain in heaviest(linked, 2):
            fits = chain in namesakes or (not chain.character and chain.agrees_with(home))
            if fits and chain not in mates:
                candidates.append(
                    Candidate(
                        chain, {"link": logged(linked[chain]), "namesake": float(chain.character)}
                    )
                )
        if len(candidates) == 1:
            return
        best = self._choose("nouns", number, candidates).candidates[0]
        assert best.option is not None
        if best.option.character:
            chains.put(number, best.option)
            chains.sureness[number] = best.probability if best.option is not home else 1.0
        else:
            chains.join(best.option, home, best.probability)

    def _link_other(self, number: int, own: Markable, links: dict[int, float], none: float) -> None:
        if none > _SURELY_NEW or not links:
            return
        chains = self.chains
        linked = chains.masses(links)
        new = {"link": logged(none + linked.pop(chains[number], 0.0)), "new": 1.0}
        candidates: list[Candidate[Chain | None]] = [Candidate(None, new)]
        mates = {chains[near] for near in self._markables.mates(number)} if own.is_noun else set()
        gender, _ = gender_of(own) if own.is_noun else (None, 0)
        for chain in heaviest(linked, 3):
            clash = chain.clash(gender) if gender is not None else ""
            reason = "same clause" if chain in mates else clash
            candidates.append(Candidate(chain, {"link": logged(linked[chain])}, reason))
        choice = self._choose("nouns", number, candidates)
        # A wrong name spoils every pronoun after it, while a description alone does no harm.
        if choice.candidates[0].probability > _LIKELY or not own.is_noun:
            self._take(choice, links)


def _pointed(link: float, name: float) -> Features:
    return {"link": logged(link), "name": logged(name), "either": logged((link + name) / 2)}


def _later_votes(markables: Markables) -> dict[int, dict[int, float]]:
    """By pronoun: the nouns named by the like pronouns whose links lead back to it.

    The first "she" of a run may be in doubt where the fifth is not, and a wrong first spoils all.
    """
    votes: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for number in reversed(range(len(markables))):
        if (pronoun := markables[number]).sort is not Sort.THIRD:
            continue
        own = defaultdict(float, votes.get(number, {}))
        for noun, weight in markables.weights(pronoun.anchor.name).items():
            own[noun] += weight * markables[noun].is_noun
        for earlier, link in markables.weights(pronoun.anchor.link).items():
            other = markables[earlier]
            if earlier < number and other.sort is Sort.THIRD and other.family is pronoun.family:
                for noun, weight in own.items():
                    if weight * link > 0.005:
                        votes[earlier][noun] += weight * link * _VOTE_KEPT
    return dict(votes)
