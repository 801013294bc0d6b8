"""The naive algorithm of Hobbs (1978), in its nine steps."""

from collections import deque
from collections.abc import Iterable, Iterator

from antecede.core.document import CLAUSES, Phrase
from antecede.core.mention import Kind, Mention, Utterance
from antecede.resolvers.rules.search import Order, breadth_first


def _is_bounding(node: Phrase) -> bool:
    return node.label == "NP" or node.label in CLAUSES


def _scan(
    path: list[Phrase], *, right: bool = False, shielded_only: bool = False
) -> Iterator[Phrase]:
    """Go breadth first through what lies under X, the last of the path, to one side of it."""
    on_path = dict(zip(path[1:], path, strict=False))
    queue = deque([(path[-1], False)])
    while queue:
        node, shielded = queue.popleft()
        children: Iterable[Phrase] = node.children
        if node in on_path:
            at = node.children.index(on_path[node])
            children = node.children[at:] if right else node.children[: at + 1]
        elif node is path[0]:  # The earlier X has been searched already.
            continue
        else:
            if shielded or not shielded_only:
                yield node
            if right and _is_bounding(node):
                continue
        below = shielded or (node is not path[-1] and _is_bounding(node))
        queue.extend((child, below) for child in children)


def _climb(start: Phrase) -> list[Phrase]:
    """The path up to the next NP or S, or to the top of the sentence."""
    path = [start]
    for node in start.ancestors():
        path.append(node)
        if _is_bounding(node):
            break
    return path


def _through_n_bar(path: list[Phrase]) -> bool:
    """Penn trees have no N-bar. We count the head and an "of" phrase as inside it."""
    child, noun = path[-2], path[-1]
    return child.head is noun.head or (child.label == "PP" and child.head.lower == "of")


def _own_sentence(start: Phrase) -> Iterator[Phrase]:
    path = _climb(start)  # Steps 1 and 2
    yield from _scan(path, shielded_only=True)  # Step 3
    while path[-1].parent is not None:  # Steps 4 and 9
        path = _climb(path[-1])  # Step 5
        if path[-1].label == "NP" and not _through_n_bar(path):
            yield path[-1]  # Step 6
        yield from _scan(path)  # Step 7
        if path[-1].label in CLAUSES:
            yield from _scan(path, right=True)  # Step 8


def _within(pronoun: Mention, utterance: Utterance) -> Iterator[Mention]:
    mentions = {m.phrase: m for m in utterance.mentions if m.kind is not Kind.PAIR}
    return (mentions[node] for node in _own_sentence(pronoun.phrase) if node in mentions)


HOBBS = Order(_within, lambda utterance: breadth_first(utterance.mentions))
