"""Each of Rahman and Ng's worked examples, on a sentence of the same build and made-up counts."""

import re
from math import log

import numpy as np
import pytest
from trees import clause, joined, mentions, noun

from antecede.resolvers.knowledge.analysis import Participant, analyse, greater
from antecede.resolvers.knowledge.counts import TableCounts
from antecede.resolvers.knowledge.estimates import Estimates
from antecede.resolvers.knowledge.phrases import queries
from antecede.resolvers.knowledge.ranker import COMPONENTS, Ranker, is_published
from antecede.resolvers.knowledge.sources import Lexicons, Sources
from antecede.resolvers.knowledge.tables import Tables, save_tables


@pytest.fixture
def sources(tmp_path):
    def make(*rows, roles=(), polarity=(), sentiment=(), chains=()):
        save_tables(tmp_path / "tables.sqlite", rows)
        tables = Tables(tmp_path / "tables.sqlite")
        lexicons = Lexicons(dict(roles), dict(polarity), dict(sentiment), chains)
        return Sources(tables, TableCounts(tables), lexicons)

    return make


def schema(brackets, *words):
    found = mentions(brackets)
    return analyse(*(Participant.of(found[some]) for some in words))


def features(name, schema, sources, *wanted):
    found = COMPONENTS[name](schema, sources).features
    kept = [{k: v for k, v in one.items() if k.partition("=")[0] in wanted} for one in found]
    return kept if wanted else list(found)


def adjective(words):
    *degree, word = words.split()
    return f"(ADJP-PRD {''.join(f'(RBR {d}) ' for d in degree)}(JJ {word}))"


TO_CHEAT = "(S (VP (TO to) (VP (VB cheat))))"
FINED = clause("Hugo", "fined", "Paul", joined("because", "he", "tried", TO_CHEAT))


def test_a_chain_picks_the_candidate_in_the_protagonists_role(sources):
    fined = schema(FINED, "he", "Hugo", "Paul")
    one = sources(chains=[["fine-o", "cheat-s"]])
    assert features("narrative chains", fined, one, "NC") == [{}, {"NC": 1}]
    both = sources(chains=[["fine-o", "cheat-s"], ["fine-s", "try-s"]])
    assert features("narrative chains", fined, both, "NC") == [{}, {}]
    assert features("narrative chains", fined, sources()) == [{}, {}]


def test_the_explanation_has_each_components_vote_in_words(sources):
    induced = sources(("mates", "cheat-s", {"fine-o": 1}))
    lead, notes = Ranker(induced, {"NC": 0.5}, sharpness=1).weigh(
        schema(FINED, "he", "Hugo", "Paul")
    )
    assert lead == -0.5
    assert notes["narrative chains"] == "Paul by 0.50: fine-object goes with cheat-subject"
    assert list(notes) == list(COMPONENTS) and notes["FrameNet"] == "no vote"


def asked(schema, word):
    return [query and " ".join(query.words(word)) for query in queries(schema)]


SPLIT = clause(
    noun("axe", "-SBJ"), "split", noun("log"), joined("because", "it", "was", adjective("heavy"))
)


def test_an_adjective_gives_six_queries_and_a_noun_four():
    assert asked(schema(SPLIT, "it", "the axe", "the log"), "axe") == [
        *("axe was", "axe was heavy", "heavy axe")
    ]
    second = joined("because", "they", "were", "(NP-PRD (NNS hunters))")
    ate = schema(
        clause(noun("owls", "-SBJ"), "ate", noun("voles"), second), "they", "the owls", "the voles"
    )
    assert asked(ate, "owls") == ["owls were", "owls were hunters", None]


@pytest.mark.parametrize(
    ("verb", "rest", "expected", "natural"),
    [
        ("had", "(VP (VBN split) (NP (NN oak)))", ["axe split", "axe split oak"], " had split"),
        ("did", "(RB not) (VP (VB bend))", ["axe bend", None], " did not bend"),
        ("was", "(VP (VBN honed))", ["axe was honed", None], " was honed"),
        ("had", "(NP (NN weight))", ["axe had", "axe had weight"], " had"),
        ("was", "(RB not) (ADJP-PRD (JJ dull))", ["axe was", "axe was not dull"], " was"),
    ],
)
def test_queries_take_the_verb_that_governs_the_pronoun(verb, rest, expected, natural):
    tree = clause(noun("axe", "-SBJ"), "split", noun("log"), joined("because", "it", verb, rest))
    split = schema(tree, "it", "the axe", "the log")
    assert (asked(split, "axe"), queries(split)[0].written) == ([*expected, None], natural)


def test_a_query_is_not_cut_down_to_words_that_say_nothing(sources):
    second = joined("because", "it", "was", "(RB not) (ADJP-PRD (JJ dull))")
    tree = clause(noun("axe", "-SBJ"), "split", noun("log"), second)
    counts = sources(("phrase", "axe", {"be not": 9}))
    assert features("phrase counts", schema(tree, "it", "the axe", "the log"), counts) == [{}, {}]


def test_the_four_rules_for_counts(sources):
    counts = sources(
        ("phrase", "axe", {"be": 100, "be heavy": 2}),
        ("phrase", "log", {"be": 110, "be heavy": 9}),
        ("phrase", "heavy", {"axe": 6, "log": 5}),
    )
    split = schema(SPLIT, "it", "the axe", "the log")
    assert features("phrase counts", split, counts, "G1", "G2", "G3", "G4") == [
        {"G3": 1},
        {"G2": 1, "G4": 1},
    ]


def test_greater_by_a_fifth():
    pairs = [(6, 5), (5, 6), (11, 10), (0, 0), (1, 0)]
    assert [greater(pair, 1.2) for pair in pairs] == [0, 1, None, None, 0]


def test_framenet_puts_roles_in_place_of_names(sources):
    tree = clause("Hugo", "robbed", "Paul", joined("so", "he", "was", "(VP (VBN jailed))"))
    rows = [("phrase", "thief", {"be jailed": 7}), ("phrase", "victim", {"be jailed": 1})]
    robbed = schema(tree, "he", "Hugo", "Paul")
    known = sources(*rows, roles={"rob": ["thief", "victim"]})
    assert features("FrameNet", robbed, known) == [{"FN1": 1, "FN4": 1}, {}]
    assert features("FrameNet", robbed, sources(*rows)) == [{}, {}]


def test_a_role_that_names_no_person_is_not_asked_about(sources):
    tree = clause("Hugo", "moved", "Paul", joined("so", "he", "fell"))
    known = sources(("phrase", "theme", {"fall": 7}), roles={"move": ["agent", "theme"]})
    assert features("FrameNet", schema(tree, "he", "Hugo", "Paul"), known) == [{}, {}]


def beaten(connective, description):
    second = joined(connective, "he", "was", adjective(description))
    tree = clause("Hugo", "was", f"(VP (VBN defeated) (PP (IN by) (NP (NNP Paul))) {second})")
    return schema(tree, "he", "Hugo", "Paul")


@pytest.mark.parametrize(
    ("connective", "description", "winner"),
    [
        ("even though", "more gifted", 0),
        ("because", "more gifted", 1),
        ("because", "less gifted", 0),
    ],
)
@pytest.mark.parametrize(("name", "key"), [("heuristic", "HPOL1"), ("learned", "LPOL1")])
def test_polarity_picks_the_candidate_of_the_same_rank(
    sources, name, key, connective, description, winner
):
    lexicons = sources(polarity={"gifted/adj": 1, "defeat": -1}, sentiment={"gifted": 0.9})
    found = features(f"{name} polarity", beaten(connective, description), lexicons, key)
    assert (found[winner], found[1 - winner]) == ({key: 1}, {})


def test_polarity_pairs_are_taken_before_the_connectives_flip(sources):
    lexicon, defeated = sources(polarity={"gifted": 1}), beaten("even though", "more gifted")
    assert features("heuristic polarity", defeated, lexicon, "HPOL2", "HPOL3") == [
        {"HPOL2=positive-negative": 1, "HPOL3=positive-negative-even-though": 1},
        {"HPOL2=positive-positive": 1, "HPOL3=positive-positive-even-though": 1},
    ]
    assert features("heuristic polarity", defeated, sources()) == [{}, {}]


def test_a_comparison_ranks_the_other_candidate_too(sources):
    than = "(ADJP-PRD (JJR wiser) (PP (IN than) (NP (NNP Paul))))"
    tree = clause("Hugo", "was", than, joined("so", "he", "failed"))
    lexicon = sources(polarity={"wise": 1, "fail": -1})
    found = features("heuristic polarity", schema(tree, "he", "Hugo", "Paul"), lexicon, "HPOL1")
    assert found == [{}, {"HPOL1": 1}]


def test_candidates_in_different_clauses_each_get_a_rank(sources):
    tree = clause(
        "Hugo", "shone", joined("while", "Paul", "failed", joined("so", "he", "suffered"))
    )
    lexicon = sources(polarity={"shine": 1, "fail": -1, "suffer": -1})
    posed = schema(tree, "he", "Hugo", "Paul")
    # Neither verb is a contest, so the vote is ours and not the paper's.
    assert features("heuristic polarity", posed, lexicon, "HPOL9") == [{}, {"HPOL9": 1}]
    assert features("heuristic polarity", posed, lexicon, "HPOL1") == [{}, {}]
    lexicon.version = 2
    assert features("heuristic polarity", posed, lexicon, "HPOL1") == [{}, {"HPOL1": 1}]


@pytest.mark.parametrize(
    ("second", "expected"),
    [
        (("he", "needed", noun("help")), [{"CBR": 1}, {}]),
        (("he", "was", adjective("busy")), [{"CBR": 1}, {}]),
        (("he", "was", "(VP (VBN needed))"), [{}, {"CBR": 1}]),
        (("he", "was", adjective("more busy")), [{}, {}]),
        (("he", "slept"), [{}, {}]),
    ],
)
def test_a_frequent_triple_picks_by_role(sources, second, expected):
    counts = sources(("triple", "hire because", {"need": 300, "busy": 120, "sleep": 0}))
    hired = schema(
        clause("Hugo", "hired", "Paul", joined("because", *second)), "he", "Hugo", "Paul"
    )
    assert features("connective relations", hired, counts, "CBR") == expected


def borrowed(*second):
    ladder = "(NP (NP (DT the) (NN farmer) (POS 's)) (NN ladder))"
    tree = clause(noun("painter", "-SBJ"), "borrowed", ladder, joined("because", "he", *second))
    return schema(tree, "he", "the painter", "the farmer")


def test_compatibility_by_mutual_information_and_by_count(sources):
    counts = sources(
        ("argument", "lack-s", {"": 50, "painter": 10, "farmer": 20}),
        ("argument", "poor-s", {"": 50, "painter": 10}),
        ("noun", "painter", {"": 20}),
        ("noun", "farmer", {"": 200}),
        ("total", "", {"argument": 1000}),
    )
    names = ("SC1", "SC2", "SC3")
    assert features("semantic compatibility", borrowed("lacked", noun("gear")), counts, *names) == [
        {"SC1": pytest.approx(log(10)), "SC2": 1},
        {"SC1": pytest.approx(log(2)), "SC3": 1},
    ]
    poor = borrowed("was", adjective("poor"))
    assert features("semantic compatibility", poor, counts, *names) == [{}, {}]


def test_lexical_features_of_both_kinds(sources):
    first, second = features("lexical features", borrowed("was", adjective("poor")), sources())
    assert {"word=poor", "pair=borrow poor", "triple=borrow because poor"} <= set(first)
    assert not {"word=painter", "pair=ladder poor"} & set(first)
    assert {"own verb=farmer borrow", "pronoun's adjective=farmer poor"} <= set(second)
    assert "word=poor" not in second
    assert {value for name, value in (first | second).items() if is_published(name)} == {1}


def test_settled_sentences_lean_a_slot_to_a_role(sources):
    counts = sources(("role", "||s", {"s": 50, "o": 50}), ("role", "fine||cheat-s", {"o": 9}))
    first, second = features("connective relations", schema(FINED, "he", "Hugo", "Paul"), counts)
    assert first["CBR3"] < 0 and "CBR2" not in first and not second


def test_vectors_decide_where_no_pair_was_counted(sources):
    vectors = {"cheat-s": [50, 0], "fine-o": [25, 0], "fine-s": [0, 50]}
    tables = sources(*(("chain vector", slot, {"": row}) for slot, row in vectors.items()))
    fined = schema(FINED, "he", "Hugo", "Paul")
    assert features("narrative chains", fined, tables) == [{}, {"NC3": 2}]


@pytest.mark.parametrize(("description", "lean"), [("kind", 2), ("cruel", -2)])
def test_clauses_alike_in_tone_lean_to_the_subject(sources, description, lean):
    tree = clause("Hugo", "helped", "Paul", joined("because", "he", "was", adjective(description)))
    lexicon = sources(polarity={"help": 1, "kind": 1, "cruel": -1})
    found = features("heuristic polarity", schema(tree, "he", "Hugo", "Paul"), lexicon, "HPOL6")
    assert found == [{"HPOL6": lean}, {}]


def test_a_noun_that_comes_again_in_the_pronouns_clause_is_marked(sources):
    painted = features("lexical features", borrowed("painted", noun("farmer")), sources(), "echo")
    assert painted == [{"echo=in the predicate": 2}, {"echo=of the noun": 2}]


@pytest.mark.parametrize(
    ("first", "connective", "second", "lean"),
    [
        ("more", "because", "more", 2),
        ("more", "because", "less", -2),
        ("less", "because", "less", 2),
        ("more", "although", "more", -2),
    ],
)
def test_the_one_with_more_goes_on_to_have_more(sources, first, connective, second, lean):
    than = f"(ADJP-PRD (RBR {first}) (JJ tanned) (PP (IN than) (NP (NNP Paul))))"
    tree = clause("Hugo", "was", than, joined(connective, "he", "was", adjective(f"{second} idle")))
    found = features("heuristic polarity", schema(tree, "he", "Hugo", "Paul"), sources(), "HPOL7")
    assert found == [{"HPOL7": lean}, {}]


class Model:
    """Stands for an encoder with a piece for each word. `odds` multiply a noun's own frequency."""

    first, last, mask = 0, 1, 2

    def __init__(self, odds):
        self.pieces, self.words, self.asked, self._odds = self, ["", "", "_"], set(), odds

    def ids(self, text):
        found = re.findall(r"[\w']+|\S", text)
        self.words += [word for word in found if word not in self.words]
        return [self.words.index(word) for word in found]

    def run(self, ids, rows, hidden):
        self.asked.add(text := " ".join(self.words[i] for i in ids[1:-1]))
        nouns = [self.words[i] for (i,) in hidden]
        shares = [[(50 if n == "log" else 1) * self._odds.get((text, n), 1) / 1e4] for n in nouns]
        return [np.log(shares)]


@pytest.mark.parametrize(("odds", "rules"), [(9, [{"G2", "G4"}, set()]), (2, [set(), set()])])
def test_a_language_model_is_corrected_for_frequency_and_abstains(sources, odds, rules):
    estimated, model = sources(), Model({("The _ was heavy .", "axe"): odds})
    estimated.phrases = Estimates(model)
    found = features("phrase counts", schema(SPLIT, "it", "the axe", "the log"), estimated)
    assert [set(filter(is_published, one)) for one in found] == rules
    assert found[0]["G6"] == pytest.approx(log(odds), rel=0.1) and found[0]["G9"] < 0
    assert model.asked == {
        *("The _ was _ .", "The _ was heavy .", "The heavy _ was _ ."),
        "the axe split the log because the _ was heavy .",
    }


def test_the_first_releases_queries_and_values_are_kept_for_its_folders(sources):
    old = sources(("phrase", "axe", {"have": 9, "split": 0}))
    old.version = 1
    second = joined("because", "it", "had", "(VP (VBN split))")
    split = schema(
        clause(noun("axe", "-SBJ"), "hit", noun("log"), second), "it", "the axe", "the log"
    )
    assert features("phrase counts", split, old, "G1") == [{"G1": 1}, {}]
    assert features("lexical features", split, old, "word")[0]["word=hit"] != 1
