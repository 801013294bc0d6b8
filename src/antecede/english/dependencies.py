"""Questions about a sentence, answered from its Universal Dependencies."""

from collections.abc import Sequence

from antecede.core.document import Token

_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer")
_ROLES = {
    **dict.fromkeys(("nsubj", "obl:agent"), "agent"),
    **dict.fromkeys(("obj", "nsubj:pass"), "patient"),
    "nmod:poss": "possessor",
}


class Parse:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self._children: list[list[Token]] = [[] for _ in range(len(tokens) + 1)]
        for token in tokens:
            self._children[token.head].append(token)

    def children(self, token: Token, *relations: str) -> list[Token]:
        return [child for child in self._children[token.position] if child.relation in relations]

    def child(self, token: Token, *relations: str) -> Token | None:
        return next(iter(self.children(token, *relations)), None)

    def head_within(self, phrase: Sequence[Token], token: Token) -> Token:
        """The word of a phrase that this one hangs from, at any remove."""
        while phrase[0].position <= token.head <= phrase[-1].position:
            token = self.tokens[token.head]
        return token

    def verbs_above(self, noun: Token) -> list[Token]:
        """Those of the nearest clause that it is in, in order, with their auxiliaries."""
        head = noun
        while head.head >= 0 and not head.tag.startswith("VB") and not self.child(head, "cop"):
            head = self.tokens[head.head]
        while head.relation in ("xcomp", "conj") and not self.child(head, *_SUBJECTS, "aux"):
            head = self.tokens[head.head]
        verbs = [*self.children(head, "aux", "aux:pass", "cop"), head]
        return [verb for verb in verbs if verb.tag.startswith(("VB", "MD"))]

    def conjunctions(self, noun: Token) -> list[Token]:
        """The "and" or "or" of any coordination that it is part of."""
        first = self.tokens[noun.head] if noun.relation == "conj" else noun
        return [cc for other in self.children(first, "conj") for cc in self.children(other, "cc")]

    def is_nominal(self, token: Token) -> bool:
        """As in "the wounded" and "her singing"."""
        return self.child(token, "det", "nmod:poss") is not None

    def is_said_of_another(self, noun: Token) -> bool:
        """As "pilot" is in "Ana is a pilot", "Ana became a pilot" and "Ana, a pilot"."""
        return noun.relation in ("appos", "xcomp") or self.child(noun, "cop") is not None

    def clause_of(self, noun: Token) -> int:
        """The offset of the verb whose subject or object a noun is, or -1. Two such nouns are two
        entities: "Tom blamed him", "Tom wants to talk to him". In "The box has a label on it" and
        "She shut the door behind her", the pronoun is free.
        """
        if noun.head < 0 or noun.relation not in (*_SUBJECTS, "obj", "iobj", "obl"):
            return -1
        verb = self.tokens[noun.head]
        if noun.relation == "obl":
            preposition = self.child(noun, "case")
            if self.child(verb, "obj") or not preposition or preposition.lower not in ("to", "at"):
                return -1
        while noun.relation not in _SUBJECTS and verb.relation == "xcomp":
            if self.child(self.tokens[verb.head], "obj", "iobj"):  # "Tom told Ed to follow him."
                break
            verb = self.tokens[verb.head]
        return verb.start

    def roles_of(self, noun: Token) -> tuple[tuple[str, str], ...]:
        """The lemmas of what a noun does, undergoes, has and is."""
        roles = [("modifier", adjective.lemma) for adjective in self.children(noun, "amod")]
        if role := _ROLES.get(noun.relation):
            governor = self.tokens[noun.head]
            joined = self.children(governor, "conj") if noun.relation in _SUBJECTS else []
            for word in (governor, *(one for one in joined if not self.child(one, *_SUBJECTS))):
                if role == "possessor" or word.tag.startswith("VB"):
                    roles.append((role, word.lemma))
                elif word.tag.startswith(("JJ", "NN")) and not self.child(word, "case"):
                    roles.append(("modifier", word.lemma))
        return tuple(roles)
