"""Train the two pairwise rankers, `knowledge` and `baseline-ranker`, into a folder."""

import json
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from antecede.core.errors import InputError
from antecede.english.mentions import passages_from
from antecede.evaluation.choice_sets import ChoiceExample
from antecede.resolvers.base import locate
from antecede.resolvers.knowledge.lexical import VECTOR
from antecede.resolvers.knowledge.ranker import COMPONENTS, difference
from antecede.resolvers.knowledge.sources import (
    FEATURES_VERSION,
    LEXICONS_FILE,
    NGRAMS_FILE,
    SCALES_FILE,
    Lexicons,
    Sources,
    base_of,
    home_of,
)
from antecede.resolvers.knowledge.tables import TABLES_FILE, Tables
from antecede.resolvers.questions import pose
from antecede.resolvers.reasoner.scoring import REASONER_FILE
from antecede.resolvers.rules.mention_features import one_hot
from antecede.runtime.folder import (
    SHIPPED,
    WEIGHTS_FILE,
    ModelFolder,
    read_tensors,
    read_weights,
    write_tensors,
)
from antecede.syntax.parser import Parser
from antecede.training.logit import fit_logistic
from antecede.training.outside_knowledge import convert_ngrams, read_mpqa, read_schemas
from antecede.training.pairs import (
    cross_validated_leads,
    fit_gaps,
    fit_pairs,
    knowledge_pairs,
)
from antecede.training.word_knowledge import compute_lexicons

logger = logging.getLogger("antecede")


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What replaces the knowledge of the model that a run starts from."""

    tables: Path | None = None
    nltk_data: Path | None = None
    ngrams: Path | None = None
    schemas: Path | None = None
    mpqa: Path | None = None
    language_model: bool = False


def _write_json(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, separators=(",", ":"), sort_keys=True), encoding="utf-8")


def _gather(knowledge: Knowledge, start: ModelFolder, output: Path) -> dict[str, Any]:
    """Put all that the components consult in the folder, and give the settings for it."""
    given, home = knowledge.nltk_data, home_of(start.path, start.settings)
    lexicons = compute_lexicons(given) if given else Lexicons.open(home)
    if knowledge.schemas:
        lexicons = replace(lexicons, chains=read_schemas(knowledge.schemas))
    if knowledge.mpqa:
        lexicons = replace(lexicons, polarity=read_mpqa(knowledge.mpqa))
    _write_json(output / LEXICONS_FILE, asdict(lexicons))
    tables = (knowledge.tables or home) / TABLES_FILE
    Tables(tables).check()
    shutil.copyfile(tables, output / TABLES_FILE)
    if knowledge.ngrams:
        convert_ngrams(knowledge.ngrams, output / NGRAMS_FILE)
        return {"phrases": "ngrams"}
    if knowledge.language_model:
        # The published model, without the reasoner's adapters, which have learnt from DPR.
        tensors = read_tensors(SHIPPED / "accurate" / REASONER_FILE)
        scales = {name: tensor for name, tensor in tensors.items() if name.endswith(".smooth")}
        write_tensors(output / SCALES_FILE, scales)
        encoder = ModelFolder.open(SHIPPED / "accurate").settings["encoder"]
        return {"phrases": "language-model", "encoder": encoder}
    # Weights for the language model's estimates would trust a table's counts far too much.
    estimated = start.settings["phrases"] == "language-model" and "features" in start.settings
    if knowledge.tables and not estimated:
        return {"phrases": "tables"}
    for name in (name for name in (NGRAMS_FILE, SCALES_FILE) if (start.path / name).exists()):
        shutil.copyfile(start.path / name, output / name)
    return {key: start.settings[key] for key in ("phrases", "encoder") if key in start.settings}


def train_knowledge(
    examples: Sequence[ChoiceExample],
    knowledge: Knowledge,
    start: ModelFolder,
    output: Path,
    parser: Parser,
    threads: int,
) -> dict[str, Any]:
    """With no examples, the weights stay those of `start`."""
    settings = _gather(knowledge, start, output)
    shutil.copytree(SHIPPED / "fast", base_of(output), dirs_exist_ok=True)
    if not examples:
        weights = read_weights(start.path).items()
        kept = {n: w for n, w in weights if not (knowledge.tables and n.startswith(VECTOR))}
        _write_json(output / WEIGHTS_FILE, kept)
        return settings | {
            k: v for k, v in start.settings.items() if k in ("sharpness", "features")
        }
    settings["features"] = FEATURES_VERSION
    pairs = list(knowledge_pairs(examples, Sources.open(output, settings, threads), parser))
    if not any(pair.schema for pair in pairs):
        raise InputError("No example has a third-person pronoun, so there is nothing to learn.")
    _write_json(output / WEIGHTS_FILE, fit_pairs(pairs, list(COMPONENTS)))
    leads = cross_validated_leads(pairs, list(COMPONENTS))
    logger.info("Cross-validated, %d of %d pairs are right", sum(x > 0 for x in leads), len(leads))
    return {**settings, **fit_logistic([([x], True) for x in leads], {"sharpness": 1.0}, pull=1)}


def train_baseline_ranker(examples: Sequence[ChoiceExample], output: Path, parser: Parser) -> None:
    gaps = []
    for example in examples:
        question = pose(example.text, example.pronoun, example.candidates)
        pronoun, mentions = locate(question, passages_from(parser))
        if pronoun is not None and (right := mentions.pop(example.answer)) is not None:
            own = one_hot(right, pronoun)
            gaps += [difference((own, one_hot(wrong, pronoun))) for wrong in mentions if wrong]
    if not gaps:
        raise InputError("No example has a pronoun and two candidates that are in its text.")
    _write_json(output / WEIGHTS_FILE, fit_gaps(gaps))
