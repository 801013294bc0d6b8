"""Find the words of the treebanks whose lemmas the spelling rules get wrong."""

import json
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

from lemminflect import getAllInflections

from antecede.core.atomic import write_whole
from antecede.formats.rows import read_annotated
from antecede.syntax.lemmas import RULES, by_rule
from antecede.training.public_data import commercial

_PAST = {"VBD": "VBN", "VBN": "VBD"}


def build_lemmas(data: Path, output: Path) -> None:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for annotated in commercial(read_annotated([data / "gum" / "train", data / "ewt"])):
        for sentence in annotated.document.sentences if annotated.document else ():
            for token in (t for t in sentence.tokens if t.tag in RULES and t.lemma.isalpha()):
                counts[token.tag, token.lower][token.lemma] += 10
                counts[_PAST.get(token.tag, token.tag), token.lower][token.lemma] += 1
    unseen: dict[tuple[str, str], set[str]] = defaultdict(set)
    for verb in {lemma for (tag, _), some in counts.items() if tag[0] == "V" for lemma in some}:
        forms = getAllInflections(verb, "VERB")  # The treebanks have "sings", but not "sang".
        for tag, word in product(_PAST, (*forms.get("VBD", ()), *forms.get("VBN", ()))):
            unseen[tag, word].add(verb)
    for key in unseen.keys() - counts.keys():
        counts[key].update(sorted(unseen[key]))
    exceptions: dict[str, dict[str, str]] = {tag: {} for tag in RULES}
    for (tag, word), lemmas in sorted(counts.items()):
        if (lemma := lemmas.most_common(1)[0][0]) != by_rule(word, tag):
            exceptions[tag][word] = lemma
    write_whole(output, json.dumps(exceptions, separators=(",", ":")) + "\n")
