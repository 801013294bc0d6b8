"""The decoder's steps, in order: the cast, the links, and then who speaks."""

from dataclasses import dataclass
from math import log

from antecede.core.cast import Cast
from antecede.resolvers.decoder.chains import Chains
from antecede.resolvers.decoder.characters import Characters
from antecede.resolvers.decoder.descriptions import join_descriptions
from antecede.resolvers.decoder.linking import Choice, Linker, Review
from antecede.resolvers.decoder.markables import Markables
from antecede.resolvers.decoder.referents import Referents
from antecede.resolvers.decoder.speakers import Speakers, Utterance
from antecede.resolvers.decoder.voices import Voices
from antecede.resolvers.decoder.weights import Features, Weights, log_odds


@dataclass(frozen=True, slots=True)
class Decoding:
    markables: Markables
    voices: Voices
    characters: Characters
    chains: Chains
    choices: dict[int, Choice]  # of the third-person pronouns
    speakers: Speakers
    referents: Referents

    def speaker_features(self, utterance: Utterance) -> Features:
        """What the calibration reads."""
        way = (
            self.chains.way_to(utterance.speaker.whole, utterance.pointed)
            if utterance.speaker
            else 1.0
        )
        return {
            "choice": log_odds(utterance.probability),
            "weakest": log(0.05 + 0.95 * way),
            "bias": 1,
        }


def decode(
    markables: Markables,
    voices: Voices,
    weights: Weights,
    cast: Cast = (),
    review: Review | None = None,
) -> Decoding:
    characters = Characters(markables, voices, cast)
    linker = Linker(markables, voices, characters, weights, review)
    linker.link_all()
    join_descriptions(markables, linker.chains)
    speakers = Speakers(markables, voices, linker.chains, weights)
    speakers.settle()
    join_descriptions(markables, linker.chains)  # Now it is known whose "my father" is.
    referents = Referents(markables, linker.chains)
    return Decoding(
        markables, voices, characters, linker.chains, linker.choices, speakers, referents
    )
