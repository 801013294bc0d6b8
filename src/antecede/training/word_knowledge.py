"""Compute `knowledge`'s lexicons from NLTK's data: FrameNet roles and two kinds of polarity."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from antecede.resolvers.knowledge.analysis import Features
from antecede.resolvers.knowledge.sources import Lexicons
from antecede.resolvers.knowledge.tone import sentiment_features
from antecede.training.svm import fit_svm

_SPACE = "{http://framenet.icsi.berkeley.edu}"
_SENTIMENT_COST, _FAINTEST = 0.1, 0.05
_LEXICON_REPEATS = 5


def compute_lexicons(nltk_data: Path) -> Lexicons:
    corpora = nltk_data / "corpora"
    polarity = {
        word: value
        for name, value in (("positive", 1), ("negative", -1))
        for word in _lines(corpora / "opinion_lexicon" / f"{name}-words.txt")
    }
    weights = fit_svm(list(_sentiment_examples(corpora, polarity)), _SENTIMENT_COST)
    sentiment = {stem: round(w, 2) for stem, w in weights.items() if abs(w) > _FAINTEST}
    return Lexicons(_frame_roles(corpora / "framenet_v17"), polarity, sentiment)


def _lines(path: Path) -> list[str]:
    lines = path.read_text(encoding="latin-1").split("\n")
    return [line.strip() for line in lines if line.strip() and not line.startswith(";")]


def _sentiment_examples(corpora: Path, polarity: dict[str, int]) -> Iterator[Features]:
    """Pang and Lee's sentences from reviews, and the lexicon's words as phrases of their own."""
    phrases = [([word], value) for word, value in polarity.items()] * _LEXICON_REPEATS
    for ending, value in (("pos", 1), ("neg", -1)):
        lines = _lines(corpora / "sentence_polarity" / f"rt-polarity.{ending}")
        phrases += [(line.split(), value) for line in lines]
    for words, value in phrases:
        yield {stem: sign * value for stem, sign in sentiment_features(words).items()}


def _frame_roles(framenet: Path) -> dict[str, list[str]]:
    """For each verb's most annotated sense, the roles that most often fill subject and object."""
    index = ElementTree.fromstring((framenet / "luIndex.xml").read_bytes())
    units = [u.attrib for u in index.iter(f"{_SPACE}lu") if u.attrib["name"].endswith(".v")]
    units.sort(key=lambda unit: int(unit.get("numAnnotInstances", 0)))
    commonest = {unit["name"][:-2].replace(" ", "_"): unit["ID"] for unit in units}
    roles = {
        verb: _roles(framenet / "lu" / f"lu{id}.xml") for verb, id in sorted(commonest.items())
    }
    return {verb: found for verb, found in roles.items() if found}


def _roles(path: Path) -> list[str]:
    core: set[str] = set()
    filled = {"Ext": Counter[str](), "Obj": Counter[str](), "Dep": Counter[str]()}
    with path.open("rb") as stream:
        for _, node in ElementTree.iterparse(stream):
            if node.tag == f"{_SPACE}FE" and node.get("type") == "Core":
                core.add(node.attrib["name"])
            elif node.tag == f"{_SPACE}FERealization":
                for pattern in node.iter(f"{_SPACE}pattern"):
                    for unit in (u.attrib for u in pattern.iter(f"{_SPACE}valenceUnit")):
                        nominal = unit["PT"].startswith(("NP", "PP["))
                        if nominal and unit["FE"] in core and unit["GF"] in filled:
                            filled[unit["GF"]][unit["FE"]] += int(pattern.attrib["total"])
            elif node.tag == f"{_SPACE}valences":
                break  # The annotated sentences follow.
    filled["Ext"].subtract(filled["Obj"])  # The subjects of passives are among them.
    subject = [role for role, _ in filled["Ext"].most_common(1)]
    objects = (r for key in ("Obj", "Dep") for r, _ in filled[key].most_common() if [r] != subject)
    pair = [*subject, next(objects, "")]
    nouns = [re.sub(r"_?\d$", "", role).rpartition("_")[2].lower() for role in pair]
    return nouns if len(set(filter(None, nouns))) == 2 else []
