"""Rules are tested on written-out trees, so that a new parser cannot break them."""

import antecede
from antecede.core.mention import Kind
from antecede.english.mentions import read_passages
from antecede.formats.brackets import read_brackets


def document(brackets):
    return next(read_brackets([brackets], "test")).document


def mentions(brackets):
    """The mentions by their words. Of several with the same words, the last."""
    read = document(brackets)
    passages = read_passages(read.text, read.sentences)
    found = [m for passage in passages for utterance in passage for m in utterance.mentions]
    return {read.text.clean[m.start : m.end]: m for m in found if m.kind is not Kind.PAIR}


def resolve(brackets, resolver="hobbs", filter=None):
    return antecede.load(resolver, filter=filter).resolve(document(brackets), explain=True)


def referents(brackets, resolver="hobbs", filter=None):
    return named_by(resolve(brackets, resolver, filter))


def tagged(words):
    """A flat sentence from "It/PRP rained/VBD"."""
    leaves = (word.rpartition("/") for word in words.split())
    return "(S " + " ".join(f"({tag} {word})" for word, _, tag in leaves) + ")"


def clause(subject, verb, *rest):
    """A past-tense sentence of names, pronouns and written-out phrases."""

    def phrase(words, function=""):
        if words.startswith("("):
            return words
        pronoun = words.lower() in ("he", "she", "it", "they", "him", "her", "them")
        tag = "PRP" if pronoun or words.endswith(("self", "selves")) else "NNP"
        return f"(NP{function} {' '.join(f'({tag} {word})' for word in words.split())})"

    return f"(S {phrase(subject, '-SBJ')} (VP (VBD {verb}) {' '.join(map(phrase, rest))}) (. .))"


def joined(connective, *second):
    """A subordinate clause, such as "because he won"."""
    opener = " ".join(f"(IN {word})" for word in connective.split())
    return f"(SBAR {opener} {clause(*second).replace('(. .)', '')})"


def noun(words, function=""):
    """A definite noun phrase: any adjectives, and then a noun."""
    *adjectives, head = words.split()
    leaves = [f"(JJ {word})" for word in adjectives]
    leaves.append(f"({'NNS' if head.endswith('s') else 'NN'} {head})")
    return f"(NP{function} (DT the) {' '.join(leaves)})"


def named_by(result):
    return [" + ".join(span.text for span in link.referents) for link in result.links]
