"""Score the reader's tags and dependencies, from the raw text of CoNLL-U files.

python benchmarks/parse.py gum/dev

Each figure is a share of all the gold words, so a word that the reader cut otherwise is wrong.
"""

import argparse
from collections import Counter
from pathlib import Path

from udapi import Document

from antecede.core.text import Text
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.network import Network


def gold_words(path: Path) -> tuple[str, list[tuple[int, int, str, int, str]]]:
    """The text, and for each word its start, end, tag, head's start (or -1) and relation."""
    text, words = "", []
    for tree in Document(str(path)).trees:
        text += "\n\n" if tree.newpar and text else " " * bool(text)
        starts, cursor = {tree: -1}, len(text)
        text += tree.compute_text()
        for node in tree.descendants:
            found = text.find(node.form, cursor, cursor + len(node.form) + 1)
            starts[node] = cursor if found < 0 else found
            cursor = starts[node] + len(node.form) * (found >= 0)
        words += [
            (starts[n], starts[n] + len(n.form), n.xpos, starts[n.parent], n.deprel)
            for n in tree.descendants
        ]
    return text, words


def count(network: Network, path: Path) -> Counter[str]:
    source, gold = gold_words(path)
    text, said, counts = Text(source), {}, Counter(words=len(gold))
    for reading in network.read(text, references=False):
        for sentence in reading.sentences:
            spans = [text.span(word.start, word.end) for word in sentence]
            for word, span in zip(sentence, spans, strict=True):
                head = spans[word.head].start if word.head >= 0 else -1
                said[span.start, span.end] = word.tag, head, word.relation.partition(":")[0]
    for start, end, tag, head, relation in gold:
        own = said.get((start, end), ("", None, ""))
        counts["tags"] += own[0] == tag
        counts["heads"] += own[1] == head
        counts["heads with relations"] += own[1:] == (head, relation.partition(":")[0])
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", type=Path, default=SHIPPED / "standard")
    arguments = parser.parse_args()
    network = Network.of(ModelFolder.open(arguments.model), threads=0)
    total = sum((count(network, path) for path in arguments.folder.glob("*.conllu")), Counter())
    words = total.pop("words")
    print(", ".join(f"{name} {100 * right / words:.1f}" for name, right in total.items()))
