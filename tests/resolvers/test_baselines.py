from trees import clause, mentions, noun, referents, resolve

from antecede.resolvers.rules.mention_features import mention_features

RAIN = clause("(NP-SBJ (NN rain))", "fell")


def chains(brackets):
    return [[span.text for span in chain] for chain in resolve(brackets, "sieve").chains]


def test_the_sieve_joins_heads_unless_a_modifier_is_new():
    first, end = clause(noun("red van", "-SBJ"), "came"), clause("It", "left")
    same = first + clause(noun("van", "-SBJ"), "stopped") + end
    assert chains(same) == [["the red van", "the van", "It"]]
    assert chains(first + clause(noun("blue van", "-SBJ"), "stopped") + end) == [
        ["the blue van", "It"]
    ]


def test_the_sieve_looks_back_three_sentences_and_combined_goes_on():
    near, far = (clause("Susan", "sang") + RAIN * n + clause("She", "sat") for n in (2, 3))
    assert (referents(near, "sieve"), referents(far, "sieve")) == (["Susan"], [""])
    assert referents(far, "combined") == ["Susan"]


def test_the_baseline_ranker_has_the_39_features():
    found = mentions(clause("Susan", "sang") + clause("They", "sat"))
    features = mention_features(found["Susan"], found["They"])
    assert len(features) == 39
    wanted = {"SUBJECT_1": "Y", "NUMBER": "I", "NUMBER'": "singular-plural", "GENDER": "NA"}
    wanted |= {"PRO_TYPE_2": "THEY", "BOTH_PRONOUNS": "NA", "DISTANCE": "1", "MAXIMALNP": "C"}
    assert wanted.items() <= features.items()


def test_random_is_fair_and_repeats_itself(load):
    def draws():
        texts = (f"Ed met Tim {n} times, and he left." for n in range(200))
        return [load("random").choose(text, "he", ["Ed", "Tim"]).index for text in texts]

    assert draws() == draws()
    assert 75 < sum(draws()) < 125
