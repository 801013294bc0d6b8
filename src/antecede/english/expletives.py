"""The "it" that refers to nothing: weather, time, extraposition, clefts and a few idioms.

The rules read the words and tags after "it", because these are the very constructions whose
clauses a parser most often hangs in the wrong place.
"""

from collections.abc import Sequence
from itertools import pairwise

from antecede.core.document import Token
from antecede.core.pronouns import words
from antecede.english.grammar import FINITE_TAGS

_WEATHER_VERBS = words("rain snow hail drizzle sleet thunder pour")
_WEATHER = words(
    "sunny cloudy rainy windy foggy snowy stormy humid overcast muggy misty raining snowing"
)
_WEATHER_OR_NOT = words("cold hot warm chilly freezing dark light cool wet")
_TIMES = words(
    "time late early noon midnight morning afternoon evening night dusk dawn daylight o'clock "
    "spring summer autumn winter monday tuesday wednesday thursday friday saturday sunday"
)
TIME_UNITS = words("second minute moment hour day night week month year decade century while time")
_DURATIONS = (TIME_UNITS - {"time"}) | {"age", "long"}
_RAISING = words("seem appear begin start continue go use happen prove tend have get keep stop")
_LINKING = words("be become seem appear get grow feel remain prove look sound")
_WITH_CLAUSE = words(
    "seem appear happen follow turn look sound feel occur matter strike dawn transpire "
    "surprise help hurt depend pay remain"
)
_REPORTED = words(
    "say believe think know assume expect anticipate recommend report estimate hope suggest "
    "argue claim note agree decide announce reveal find show suppose understand rumour rumor "
    "determine discover propose remember observe conclude state consider require recognize "
    "predict confirm allege admit accept assert learn feel see speculate demonstrate establish "
    "acknowledge presume suspect fear forget imagine intend plan prove resolve"
)
_JUDGING = words("make find think consider deem feel render believe")
# "It is ready to eat" says something of a thing; "it is wise to eat" does not.
_OF_THINGS = words(
    "able unable ready likely unlikely willing due about bound sure supposed free "
    "too enough only first last nothing something way place"
)
_INTRANSITIVE = words("go be say tell know leave stay wait come work live travel sleep talk start")
_AFFECTING = words(
    "occur strike break rest behove behoove suffice please pain grieve surprise amuse sadden "
    "annoy frighten shock delight bother trouble worry amaze"
)
_IN_DOUBT = words("clear unclear known unknown certain uncertain doubtful sure")
# After these, "that" opens a statement and no relative clause: "a pity that", "clear to me that".
_FACTS = words(
    "pity shame wonder coincidence accident surprise secret requirement misconception myth fact "
    "misunderstanding miracle truism me us him her them you"
)
_SUPPOSED = words("better nice great okay ok best fine good helpful")
_QUESTION_WORDS = words("whether how why what who where which")


def expletive_kind(tokens: Sequence[Token], position: int) -> str:
    """Name the construction if the "it" at this position is expletive, and otherwise give ""."""
    before = [t for t in tokens[max(0, position - 2) : position] if t.lower not in ("n't", "not")]
    after = _with_conjunctions(tokens[position + 1 : position + 40])
    previous = before[-1] if before else None
    if previous and previous.lemma in _JUDGING and _is_object_extraposition(after):
        return "extraposition"
    if previous and _is_object_idiom(previous, after):
        return "idiom"
    if previous and _is_fronted_extraposition(tokens[max(0, position - 3) : position], after):
        return "extraposition"
    if previous and previous.lemma == "be" and not _finite_verb_follows(after):
        after.insert(0, previous)  # "Is it true that ..."
    verb, unbroken = _main_verb(after)
    if verb is None:
        return ""
    rest = _until_stop(unbroken)
    if _is_set_phrase(verb, rest, unbroken):
        return "extraposition"
    if verb.lemma in _WEATHER_VERBS and not (rest and rest[0].tag.startswith(("DT", "NN"))):
        return "weather"
    if verb.lemma in _LINKING and (kind := _weather_or_time(rest)):
        return kind
    if verb.lemma == "come" and previous and previous.lower == "when" and rest:
        return "idiom" if rest[0].lower == "to" else ""
    if verb.tag == "VBN" and verb.lemma in _JUDGING and (kind := _after_copula(rest)):
        return kind  # "It is thought rude to stare."
    if verb.tag == "VBN" and verb.lemma in _REPORTED:  # "It is said that ..."
        aside = bool(previous and unbroken and previous.text == unbroken[0].text == ",")
        agreed = verb.lemma in ("decide", "agree", "resolve") and _infinitive(rest[:2]) == 0
        clause = _opens_clause(rest) or _has_marker(rest[:5]) or _awaits_that(unbroken)
        return "extraposition" if clause or aside or agreed else ""
    passive = verb.tag == "VBN" and any(t.lemma == "be" for t in after[: -len(unbroken) or None])
    hosts = passive or verb.lemma in _WITH_CLAUSE | _AFFECTING | {"come", "chance"}
    if hosts and _awaits_that(unbroken):  # "It is written that ..." "It came to light that ..."
        return "extraposition"
    if verb.lemma in _AFFECTING and not passive and _infinitive(rest[:7]):
        return "extraposition"  # "It pains me to say so."
    if verb.tag == "VBG" and rest and (rest[0].lower, rest[0].tag) == ("that", "IN"):
        return "" if verb.lemma in _REPORTED else "extraposition"  # "It is worrying that ..."
    if verb.lemma in _WITH_CLAUSE and (_opens_clause(rest) or _has_marker(rest[:4])):
        return "extraposition"  # "It seems he left." "It occurred to me that ..."
    if verb.lemma in ("take", "cost", "make", "help", "hurt", "pay", "do"):
        # "It took an hour to get there." "It makes sense to wait."
        sense = verb.lemma != "make" or any(t.lower == "sense" for t in rest[:3])
        words_after = _until_verb(unbroken) if verb.lemma in ("take", "cost") else rest
        return "extraposition" if sense and _infinitive(words_after[:16]) is not None else ""
    if verb.lemma not in _LINKING:
        return ""
    if previous and previous.tag.startswith("VB") and rest and rest[0].lower == "that":
        return ""  # "What marks it is that it floats."
    return _after_copula(rest) or ("extraposition" if _awaits_that(unbroken) else "")


def _with_conjunctions(tokens: Sequence[Token]) -> list[Token]:
    """Retag "that" before a subject: the tagger often takes it for a pronoun or a determiner."""
    mended = list(tokens)
    for i, (token, following) in enumerate(pairwise(tokens)):
        if token.lower == "that" and following.tag.startswith(("PRP", "DT", "EX", "NNP")):
            described = token.tag == "WDT" and i and tokens[i - 1].lower not in _FACTS
            mended[i] = token if described else token._replace(tag="IN")
    return mended


def _until_verb(tokens: list[Token]) -> list[Token]:
    """Up to the next finite verb or full stop, commas or not."""
    ends = (i for i, t in enumerate(tokens) if t.tag in FINITE_TAGS or t.text in ";.!?:")
    return tokens[: next(ends, len(tokens))]


def _awaits_that(unbroken: list[Token]) -> bool:
    """Whether a "that" clause is the next clause, however far off, and is no result clause."""
    words_after = _until_verb(unbroken)
    for i, token in enumerate(words_after):
        if token.lower in ("so", "such", "same", "fact"):
            return False
        if token.tag in ("VB", "VBG") or (token.tag == "CC" and words_after[i - 1].text == ","):
            return False
        if token.lower == "that" and token.tag == "IN":
            return not i or words_after[i - 1].lower not in ("in", "except", "now", "given")
    return False


def _is_object_idiom(verb: Token, after: list[Token]) -> bool:
    """As in "I take it you agree", "took it on herself to ring" and "owe it to you to try"."""
    if verb.lemma not in ("take", "owe") or not after:
        return False
    if verb.lower == "take" and _opens_clause(after):
        return True
    onus = after[0].lower in (("on", "upon") if verb.lemma == "take" else ("to",))
    return onus and _infinitive(after[2:5]) is not None


def _is_fronted_extraposition(before: Sequence[Token], after: list[Token]) -> bool:
    """As in "how hard it is to say", "what it means to win" and "how is it that"."""
    lowers, (verb, rest) = [token.lower for token in before], _main_verb(after)
    if lowers[-2:] in (["how", "is"], ["why", "is"], ["how", "was"], ["why", "was"]):
        return bool(after) and after[0].lower == "that"
    if verb is None or not rest or rest[0].lower not in ("to", "for", "like"):
        return False
    degree = lowers[-2:-1] == ["how"] and verb.lemma in ("be", "take")
    manner = lowers[-1] in ("what", "how") and verb.lemma in ("mean", "take", "feel", "be", "cost")
    return (degree or manner) and _infinitive(rest[:6]) is not None


def _is_set_phrase(verb: Token, rest: list[Token], unbroken: list[Token]) -> bool:
    """`unbroken` runs on past commas."""
    lowers, later = [t.lower for t in rest], [t.lower for t in unbroken if t.tag == "IN"]
    if verb.lemma == "turn" and lowers[:1] == ["out"]:  # "As it turned out, ..."
        return [token.text for token in unbroken[1:2]] == [","]
    if verb.lemma in ("seem", "appear"):  # "It seems to me he left." "That is so, it seems."
        return not rest or (lowers[0] == "to" and len(rest) > 1 and rest[1].tag == "PRP")
    if verb.lemma == "follow":
        return lowers[:1] == ["from"]
    if verb.lemma in ("come", "emerge"):  # "It came out that ..."
        return lowers[:1] in (["out"], ["about"], ["that"]) and "that" in later[:2]
    if verb.lemma in ("help", "matter", "depend"):
        return lowers[:1] in (["if"], ["whether"], ["when"])
    if verb.lemma == "give":  # "It gives me great pleasure to ..."
        return bool({"pleasure", "joy", "pain"} & set(lowers[:4])) and "to" in lowers[:6]
    focus = next((word for word in lowers if word not in ("only", "just", "not")), "")
    if verb.lemma == "be" and focus in ("until", "as", "when", "because", "after"):
        return "that" in later  # "It was not until May, in the end, that ..."
    return lowers[:3] == ["to", "reason", "that"] or lowers[:3] == ["without", "saying", "that"]


def _finite_verb_follows(after: list[Token]) -> bool:
    return bool(after) and after[0].tag in FINITE_TAGS


def _main_verb(after: list[Token]) -> tuple[Token | None, list[Token]]:
    """Pass auxiliaries, adverbs and "seems to", and give the last verb with what follows it."""
    verb, end = None, 0
    for i, token in enumerate(after):
        if token.tag.startswith(("VB", "MD")) or token.lower == "'s":
            helper = verb is None or verb.tag == "MD" or verb.lemma in ("be", "do", "'s")
            if verb is not None and not helper and verb.lemma not in _RAISING:
                break
            verb, end = token._replace(lemma="be") if token.lower == "'s" else token, i + 1
        elif not token.tag.startswith("RB") and not (
            token.tag == "TO" and verb is not None and verb.lemma in _RAISING
        ):
            break
    return verb, after[end:]


def _until_stop(tokens: list[Token]) -> list[Token]:
    """The rest of the clause, without asides such as ", however,"."""
    kept: list[Token] = []
    i = 0
    while i < len(tokens) and tokens[i].text not in ";.!?:":
        if tokens[i].text == ",":
            close = [j for j in range(i + 2, min(i + 5, len(tokens))) if tokens[j].text == ","]
            if not close:
                break
            i = close[0]
        elif tokens[i].tag == "CC" and not (kept and kept[-1].tag.startswith("JJ")):
            break
        elif tokens[i].text != '"':
            kept.append(tokens[i])
        i += 1
    return kept


def _weather_or_time(rest: list[Token]) -> str:
    content = [
        t for t in rest if t.lower in _TIMES or not t.tag.startswith(("RB", "DT", "CC", "PDT"))
    ]
    if not content:
        return ""
    first, others = content[0], [t.lower for t in content[1:5]]
    placed = {"outside", "here", "today", "tonight", "out", "outdoors"} & {t.lower for t in rest}
    if first.lower in _WEATHER or (first.lower in _WEATHER_OR_NOT and placed):
        return "weather"
    if first.lower == "dark" and not others:
        return "time"
    noun = next((t for t in content[:4] if t.tag.startswith("NN")), first)
    if first.lower in _TIMES or noun.lower in _TIMES - {"time"} or "o'clock" in others:
        return "time"
    if noun.lemma in _DURATIONS and {"since", "before", "until", "ago"} & set(others):
        return "time"
    return "time" if first.lower in ("half", "quarter", "past") and len(rest) < 5 else ""


def _opens_clause(rest: list[Token]) -> bool:
    """As in "(it seems) he left", with no "that"."""
    rest = rest[1:] if rest and rest[0].lower in ("out", "like") else rest
    subject = bool(rest) and rest[0].tag.startswith(("PRP", "DT", "NN", "EX"))
    return subject and any(token.tag in FINITE_TAGS for token in rest[1:7])


def _has_marker(tokens: list[Token]) -> bool:
    return any(
        (token.lower == "that" and token.tag != "DT")
        or token.lower in _QUESTION_WORDS
        or (token.lower in ("if", "though") and i and tokens[i - 1].lower in ("as", "matter"))
        for i, token in enumerate(tokens)
    )


def _infinitive(tokens: list[Token]) -> int | None:
    pairs = enumerate(pairwise(tokens))
    return next((i for i, (a, b) in pairs if a.lower == "to" and b.tag in ("VB", "RB")), None)


def _after_copula(rest: list[Token]) -> str:
    content = [i for i, token in enumerate(rest) if not token.tag.startswith("RB")]
    if not content:
        return ""
    first, lowers = rest[content[0]], [t.lower for t in rest]
    if "worth" in lowers[:3] or lowers[:2] in (["no", "use"], ["no", "good"]):
        gerund = next((i for i, t in enumerate(rest[:4]) if t.tag == "VBG"), None)
        return "extraposition" if gerund is not None and gerund + 1 < len(rest) else ""
    if lowers[:2] in (["as", "if"], ["as", "though"], ["not", "that"], ["just", "that"]):
        return "extraposition"
    adjective = first.tag.startswith("JJ")
    if lowers[:3] == ["by", "no", "means"]:
        return _after_copula(rest[3:])
    agent = lowers.index("for") if "for" in lowers[:7] else None  # "rare for a child to ..."
    infinitive = _infinitive(rest[: 9 if agent is None else 16])
    if infinitive is not None and not any(
        t.tag.startswith("VB") for t in rest[:infinitive][:agent]
    ):
        if infinitive == 0 or _OF_THINGS.intersection(lowers[:infinitive][:agent]):
            return ""
        # "It is hard to read" lacks an object, and "it" is that object.
        stranded = rest[-1].tag in ("IN", "TO") and len(rest) < infinitive + 6
        complete = infinitive + 2 < len(rest) and not stranded
        owed = first.tag == "PRP$" or lowers[infinitive + 1] in _INTRANSITIVE  # "my duty to act"
        return "extraposition" if complete or owed else ""
    if adjective and not any(t.tag.startswith("NN") for t in rest[content[0] :][:2]):
        following = rest[content[0] + 1 :]
        gerund = len(following) > 1 and following[0].tag == "VBG"  # "It was nice meeting you."
        clause = gerund or _has_marker(following[:3]) or _opens_clause(following)
        if following and following[0].lower in ("for", "to"):  # "It is clear to us all that ..."
            clause = any(t.lower == "that" and t.tag == "IN" for t in following[:8])
        supposed = "if" in lowers[:4] and first.lower in _SUPPOSED | _IN_DOUBT
        return "extraposition" if (clause and "so" not in lowers[:2]) or supposed else ""
    return _cleft(rest, first)


def _cleft(rest: list[Token], first: Token) -> str:
    """One is "it was Ann who rang", but "it was a bell that rang" may well describe a thing."""
    for i, token in enumerate(rest[:12]):
        if i and token.lower in ("who", "whom", "that", "which") and token.tag != "DT":
            described = first.lower in ("a", "an", "something", "one")
            if described and token.tag == "IN" and i <= 3:  # "It is a pity that ..."
                return "extraposition"
            ranked = {"first", "last", "only", "same", "all"} & {t.lower for t in rest[1:i]}
            return "" if described or ranked or token.lower == "which" else "cleft"
        if token.tag.startswith("VB") and first.tag != "IN":
            break
    return ""


def _is_object_extraposition(after: list[Token]) -> bool:
    """As in "rain made it hard to drive"."""
    rest = _until_stop(after)
    content = [t for t in rest if not t.tag.startswith("RB")]
    if not content or not (
        content[0].tag.startswith(("JJ", "PRP$")) or content[0].lower in ("a", "an", "time")
    ):
        return False
    whose = len(content) > 1 and content[1].lower == "for"  # "illegal for artists, ..."
    return whose or _infinitive(rest[:9]) is not None or _has_marker(rest[:4])
