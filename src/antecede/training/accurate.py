"""The reasoner's examples, from hard sentences and from documents, and its passes through them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from antecede.english.mentions import passages_from
from antecede.evaluation.choice_sets import ChoiceExample
from antecede.resolvers.decoder.linking import Choice
from antecede.resolvers.decoder.markables import Markables
from antecede.resolvers.decoder.second_opinion import cloze_of, rivals_in
from antecede.resolvers.decoder.weights import Weights
from antecede.resolvers.questions import pose
from antecede.resolvers.reasoner.scoring import cloze_for, reason
from antecede.runtime.checkpoint import Floats
from antecede.runtime.encoder import Encoder
from antecede.syntax.parser import Parser
from antecede.training import public_data
from antecede.training.logit import Case, fit_choice
from antecede.training.reader.known import Known
from antecede.training.reasoner import Example, mix, shuffle_twins

#: One pass: from its name, examples, learning rate and first tensors to its last.
Teach = Callable[[str, list[Example], float, Mapping[str, Floats]], dict[str, Floats]]
_FROM_DOCUMENTS, _BLANKS_FOR_CALIBRATION = 2800, 300


def sentence_examples(examples: Sequence[ChoiceExample], parser: Parser) -> list[Example]:
    read = passages_from(parser)
    return [
        Example(cloze_for(pose(one.text, one.pronoun, one.candidates), read), one.answer, one.twin)
        for one in examples
    ]


def document_examples(texts: Sequence[Known], weights: Weights) -> list[Example]:
    """The pronouns on which the reader errs, or most nearly does."""
    found: list[tuple[float, Example]] = []

    def note(text: Known, markables: Markables, choice: Choice) -> None:
        if (rivals := rivals_in(markables, choice)) and sum(right := text.right(choice)[:2]) == 1:
            cloze = cloze_of(markables.text.clean, markables[choice.number], rivals)
            if len(set(cloze.candidates)) == len(rivals):
                example = Example(cloze, right.index(True), f"document-{len(found)}")
                found.append((rivals[example.answer][0].probability, example))

    for text in texts:
        text.decode(weights, partial(note, text))
    return [example for _, example in sorted(found, key=lambda pair: pair[0])[:_FROM_DOCUMENTS]]


def on_public_data(
    teach: Teach, doubtful: list[Example], start: Mapping[str, Floats], data: Path, parser: Parser
) -> dict[str, Floats]:
    """The mean of three of four passes, which overfits less than the last does."""
    dpr, winobias, winogrande, hard = (
        sentence_examples(examples(data), parser)
        for examples in (
            public_data.dpr_training,
            public_data.winobias_training,
            public_data.winogrande_training,
            public_data.winogrande_debiased,
        )
    )
    first = teach("sentences", mix(winogrande + winobias, dpr, 0), 6e-4, start)
    second = teach("debiased", shuffle_twins(hard + dpr + winobias, 5), 8e-4, first)
    # A pass with one kind of example loses some of the others, so the last two have every kind.
    blanks, some = shuffle_twins(winogrande, 6), shuffle_twins(doubtful, 10)[:500]
    third = teach("documents", mix(doubtful + winobias + blanks[:5000], dpr, 7), 4e-4, second)
    last = teach("last", mix(blanks[5000:13000] + some, dpr, 11), 6e-4, third)
    return {name: np.mean([first[name], third[name], last[name]], 0) for name in last}


def fit_sharpness(encoder: Encoder, data: Path, parser: Parser) -> dict[str, float]:
    """For pronouns and for blanks, the factor that makes probabilities of the reasoner's scores."""
    sets = {
        "pronoun": public_data.dpr_development(data),
        "blank": public_data.winogrande_development(data)[:_BLANKS_FOR_CALIBRATION],
    }
    found = {}
    for name, examples in sets.items():
        cases: list[Case] = []
        for one in sentence_examples(examples, parser):
            scores = reason(encoder, one.cloze)
            cases.append((scores[:, None], list(np.arange(len(scores)) == one.answer)))
        found[name] = fit_choice(cases, {"sharpness": 1.0}, pull=1)["sharpness"]
    return found
