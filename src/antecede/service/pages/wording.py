"""What the served page says of each resolver and of its evidence, in plain words."""

#: By the heading that they have in the menu.
PURPOSES = {
    "For everyday use": {
        "standard": "The best choice for most texts. It also follows names, descriptions and who "
        "is speaking.",
        "accurate": "Like standard, but it asks a larger model about pronouns that need common "
        "sense. It is slower.",
        "fast": "For a great deal of text or a small machine. It does all that standard does, "
        "and is wrong more often.",
        "knowledge": "For seeing why: it weighs what words tend to go together, and gives its "
        "reasons for twin sentences.",
        "knowledge-lm": "Like knowledge, but for twin sentences it also asks a language model "
        "which phrases are usual. It is right more often, and slower.",
    },
    "Classic methods, for study": {
        "hobbs": "Hobbs's rule: it walks the sentence's grammar in a fixed order, and takes the "
        "first phrase that fits.",
        "lrc": "Left-right centering: it takes the first phrase that fits, from the left of this "
        "sentence and then of earlier ones.",
        "bfp": "Centering: it prefers the reading in which the text keeps to the same topic.",
        "cot": "Centering as ranked rules: it takes the reading that best keeps the most "
        "important ones.",
        "sieve": "It tries a series of rules, the most reliable first.",
    },
    "Baselines, to compare with": {
        "most-recent": "It takes the nearest earlier phrase that fits.",
        "baseline-ranker": "It scores each phrase by simple traits, such as distance and gender.",
        "combined": "It uses the sieve, and baseline-ranker where that has no answer.",
        "random": "It draws lots. Anything useful does better.",
    },
}
OWN_PURPOSE = "The trained model that this server was started with."

#: By a note's name: its title, and how to read it.
EVIDENCE = {
    "scores": ("Scores", "The higher wins. They are ranks or weights, not probabilities."),
    "decided by": ("Decided by", "The part of the resolver that gave the answer."),
    "reasoner": (
        "How natural it sounds",
        "A language model reads the sentence with each candidate in the pronoun's place. "
        "The higher number is the more natural.",
    ),
    "reader": ("First reading", "Each candidate's share before the larger model was asked."),
    "standard": ("First reading", "Each candidate's share before the larger model was asked."),
    "nothing so far": ("Someone else", "The share, from 0 to 1, for nobody who is mentioned."),
    "expletive": ("Refers to nothing", "The sign that “it” only fills a place, as in “it rains”."),
    "transition": (
        "Topic",
        "“continue” keeps the last sentence's topic, “retain” prepares to leave it, and a "
        "“shift” changes it.",
    ),
    "narrative chains": (
        "What happens next",
        "Events that tend to befall the same person: the one who escapes is the one who is "
        "punished.",
    ),
    "phrase counts": (
        "Common phrases",
        "How often each candidate is written with these words, as in “sharp knife”.",
    ),
    "FrameNet": (
        "Roles",
        "The same, with each name's role in its place: “killer” and “victim” for John and Jim.",
    ),
    "heuristic polarity": (
        "Good or bad, by a word list",
        "A pronoun that is spoken well of goes with the candidate that is spoken well of.",
    ),
    "learned polarity": (
        "Good or bad, by a model",
        "The same, with a trained model judging which phrases are good and which are bad.",
    ),
    "connective relations": (
        "Cause and effect",
        "Verbs that are often joined by a word such as “because”: one buys because one wants.",
    ),
    "semantic compatibility": (
        "Who does such things",
        "How often each candidate is the one who does, or undergoes, what the pronoun does. "
        "“MI” is higher the more that is beyond chance.",
    ),
    "lexical features": (
        "Similar sentences",
        "Words that pointed to one candidate in the sentences that it was trained on. "
        "“fix-s” is the subject of “fix”, and “fix-o” its object.",
    ),
}
