"""Read Penn Treebank brackets, with their function tags and empty elements."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from antecede.core.document import CLAUSES, Document, Phrase, Sentence, Token
from antecede.core.errors import InputError
from antecede.core.text import Text
from antecede.english.grammar import COPULAS
from antecede.english.heads import head_child
from antecede.formats.annotated import Annotated, Gold, Place, SourceBuilder, make_token

_PIECE = re.compile(r"[()]|[^\s()]+")
_MAX_TREE_WORDS = 1000


@dataclass(slots=True)
class Bracket:
    """A node as it was written. A leaf has a word, and later a place in the text."""

    label: str = ""
    children: list["Bracket"] = field(default_factory=list)
    word: str = ""
    place: Place = (0, 0)


def parse_brackets(lines: Iterable[tuple[int, str]]) -> Iterator[list[Bracket]]:
    """Give each tree as the list of its nodes, children before their parent."""
    stack: list[Bracket] = []
    closed: list[Bracket] = []
    began, previous = 0, ""
    for number, line in lines:
        if not stack and line.startswith(("*x*", "#")):  # the Treebank's copyright banner
            continue
        for piece in _PIECE.findall(line):
            if piece == "(":
                began = began if stack else number
                stack.append(Bracket())
            elif not stack:
                raise InputError(f"line {number}: {piece!r:.30} stands outside any tree.")
            elif piece == ")":
                node = stack.pop()
                if node.word and node.children:
                    raise InputError(f"line {number}: the word {node.word!r:.30} has no tag.")
                if (node.word and node.label != "-NONE-") or node.children:
                    closed.append(node)
                    if stack:
                        stack[-1].children.append(node)
                if len(closed) > 4 * _MAX_TREE_WORDS:
                    raise InputError(
                        f"line {began}: a tree of over {len(closed) - 1} nodes. Split it."
                    )
                if not stack and closed:
                    yield closed
                    closed = []
            elif previous == "(":
                stack[-1].label = piece
            elif stack[-1].word:
                raise InputError(f"line {number}: the word {piece!r:.30} has no tag.")
            else:
                stack[-1].word = piece
            previous = piece
    if stack:
        raise InputError(f"line {began}: the tree that opens here lacks a closing bracket.")


def read_brackets(lines: Iterable[str], name: str) -> Iterator[Annotated]:
    """A file of trees is one document."""
    trees, builder = list(parse_brackets(enumerate(lines, 1))), SourceBuilder()
    for leaf in (node for tree in trees for node in tree if node.word):
        leaf.place = builder.add_unspaced(leaf.word)
    text = Text(builder.source())
    yield Annotated(name, text.source, build_document(text, trees), Gold())


def build_document(text: Text, trees: Sequence[list[Bracket]]) -> Document:
    tagged = any("-SBJ" in node.label for tree in trees for node in tree)
    return Document(text, [_sentence(text, tree, tagged) for tree in trees])


def _sentence(text: Text, nodes: list[Bracket], tagged: bool) -> Sentence:
    tokens: list[Token] = []
    built: dict[int, Phrase] = {}
    for node in nodes:
        if node.word:
            tokens.append(make_token(text, len(tokens), node.place, node.label))
            built[id(node)] = Phrase(node.label, tokens[-1])
            continue
        label, *functions = re.split("[-=]", node.label)
        children = [built[id(child)] for child in node.children]
        if label in ("", "ROOT", "TOP") and len(children) == 1 and children[0].label in CLAUSES:
            built[id(node)] = children[0]
            continue
        label = "S" if label in ("", "ROOT", "TOP") else label
        if label == "NP":
            children = _with_conjuncts(children)
            _tag_appositive(children)
        elif not tagged:
            _tag_subject_and_predicate(label, children)
        function = "-".join(f for f in functions if not f.isdigit())
        built[id(node)] = Phrase(label, head_child(label, children).head, children, function)
    return Sentence(tokens, built[id(nodes[-1])])


def _with_conjuncts(children: list[Phrase]) -> list[Phrase]:
    """The Treebank leaves "Nora and Felix" flat. Give each a noun phrase."""
    labels = [child.label for child in children]
    if labels.count("CC") != 1 or "NP" in labels or labels[-1] == "POS":
        return children
    at = labels.index("CC")
    sides = children[:at], children[at + 1 :]
    nouns = all(side and side[-1].label.startswith(("NN", "PRP")) for side in sides)
    if not nouns or children[at].head.text == "&" or sides[0][-1].label[:3] != labels[-1][:3]:
        return children
    first, second = (Phrase("NP", side[-1].head, side) for side in sides)
    return [first, children[at], second]


def _tag_appositive(children: list[Phrase]) -> None:
    labels = [child.label for child in children]
    if labels[:3] == ["NP", ",", "NP"] and "CC" not in labels and not children[2].function:
        children[2].function = "APP"


def _tag_subject_and_predicate(label: str, children: list[Phrase]) -> None:
    """For trees with no function tags, such as CoNLL-2012's."""
    labels = [child.label for child in children]
    if label in CLAUSES and "NP" in labels:
        before = labels.index("VP") if label == "S" and "VP" in labels else len(labels)
        if subjects := [child for child in children[:before] if child.label == "NP"]:
            subjects[-1 if label == "S" else 0].function = "SBJ"
    elif label == "VP" and "NP" in labels and children[0].head.lemma in COPULAS:
        children[labels.index("NP")].function = "PRD"
