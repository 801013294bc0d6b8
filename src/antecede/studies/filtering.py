"""Repeat the study of non-referring indefinites on any annotated corpus."""

import time
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from antecede.assembly import assemble
from antecede.catalogue import make_resolver
from antecede.core.document import Document
from antecede.core.mention import Kind, Mention, Passage, mentions_in
from antecede.core.question import Answer
from antecede.english.mentions import read_passages
from antecede.evaluation.metrics.documents import Judged, paired_bootstrap
from antecede.evaluation.metrics.judging import Key
from antecede.evaluation.tables import Cell, Table, percent
from antecede.filtering.marks import Filter, mark_under
from antecede.formats.annotated import Annotated
from antecede.resolvers.base import Discourse, PronounResolver, Request, findings_of

_RESOLVERS = ("lrc", "hobbs", "most-recent", "bfp", "cot")
_FILTERS: tuple[Filter, ...] = ("off", "paper", "extended")
#: The study's own figures, on the Wall Street Journal.
_PUBLISHED = {
    ("lrc", "off"): 80.4,
    ("hobbs", "off"): 78.8,
    ("most-recent", "off"): 62.2,
    ("lrc", "paper"): 80.8,
    ("hobbs", "paper"): 79.3,
    ("most-recent", "paper"): 64.0,
}
_PUBLISHED_REMOVED, _PUBLISHED_TIME, _TIMINGS = 12, -15, 5


@dataclass(frozen=True, slots=True)
class _Prepared:
    annotated: Annotated
    document: Document
    passages: list[Passage]

    @property
    def mentions(self) -> list[Mention]:
        return list(mentions_in(self.passages))

    def answers(self, name: str, filter: Filter) -> list[Answer]:
        discourse = Discourse(self.document.text, self.passages)
        resolver = make_resolver(name, filter)
        assert isinstance(resolver, PronounResolver)
        return list(resolver.resolve(discourse))


def in_predicate(pronoun: Mention) -> bool:
    """The study gives no rule. Ours: a verb phrase of the pronoun's own clause dominates it."""
    for node in pronoun.phrase.ancestors():
        if node is pronoun.clause or node.label == "VP":
            return node is not pronoun.clause
    return False


def run_study(corpus: Sequence[tuple[Annotated, Document]]) -> list[Table]:
    texts = [
        _Prepared(annotated, d, list(read_passages(d.text, d.sentences, d.mention_heads)))
        for annotated, d in corpus
    ]
    accuracy: list[list[Cell]] = []
    examined: Counter[tuple[str, Filter]] = Counter()
    for name in _RESOLVERS:
        runs: dict[Filter, list[Judged]] = {}
        for filter in _FILTERS:
            runs[filter], right = [], {False: list[bool](), True: list[bool]()}
            for text in texts:
                answers = text.answers(name, filter)
                content = text.document.text
                findings = findings_of(Request(content), answers)
                result = assemble(content, name, findings, [], min_probability=0, explain=False)
                runs[filter].append(judged := Judged.of(text.annotated, result))
                pairs = zip(answers, result.links, strict=True)
                predicates = {link.pronoun.start for a, link in pairs if in_predicate(a.pronoun)}
                for judgement in judged.named:
                    right[judgement.pronoun.start in predicates].append(judgement.link_right)
                if filter == "off":
                    seen = {c.mention for answer in answers for c in answer.candidates}
                    examined.update((name, f) for f in _FILTERS for m in seen if mark_under(f, m))
            groups = (right[False] + right[True], right[False], right[True])
            gain = paired_bootstrap(runs[filter], runs["off"], "link")[:3]
            accuracy.append(
                [
                    *(name, filter, len(groups[0]), *(percent(sum(g), len(g)) for g in groups)),
                    *([None] * 3 if filter == "off" else gain),
                    _PUBLISHED.get((name, filter)),
                ]
            )
    columns = ["resolver", "filter", "pronouns", "link", "in_subject", "in_predicate"]
    columns += ["gain", "low", "high", "published"]
    rows: list[list[Cell]] = [
        [name, examined[name, "paper"], examined[name, "extended"]] for name in _RESOLVERS
    ]
    return [
        Table(
            "accuracy",
            "Table 1, with the gain over no filter and its 95% interval",
            columns,
            accuracy,
        ),
        _removal(texts),
        Table(
            "examined",
            "Marked noun phrases that each search examines when nothing is removed",
            ("resolver", "paper", "extended"),
            rows,
        ),
        _timing(texts),
    ]


def _true_antecedents(text: _Prepared) -> Iterator[Mention]:
    """The noun phrases that are the nearest earlier mention of some pronoun's gold entity."""
    key, latest = Key(text.annotated), dict[Hashable, Mention]()
    for mention in text.mentions:
        if mention.kind is not Kind.PAIR and not mention.expletive:
            name = key.chain_of(text.document.text.span(mention.start, mention.end))
            if name is not None and mention.kind is Kind.PRONOUN and name in latest:
                yield latest[name]
            latest[name] = mention


def _removal(texts: Sequence[_Prepared]) -> Table:
    base = [mention for text in texts for mention in text.mentions if not mention.members]
    true = {m for text in texts for m in _true_antecedents(text) if m.kind is not Kind.PRONOUN}
    rows: list[list[Cell]] = []
    for filter in _FILTERS[1:]:
        removed, lost = (sum(bool(mark_under(filter, m)) for m in some) for some in (base, true))
        published = _PUBLISHED_REMOVED if filter == "paper" else None
        rows.append(
            [filter, len(base), removed, percent(removed, len(base)), published, len(true), lost]
        )
    columns = ("filter", "noun_phrases", "removed", "share", "published")
    return Table(
        "removal",
        "Base noun phrases removed",
        (*columns, "true_antecedents", "of_those_removed"),
        rows,
    )


def _timing(texts: Sequence[_Prepared]) -> Table:
    nouns = [m for text in texts for m in text.mentions if m.kind in (Kind.NAME, Kind.DESCRIPTION)]
    marking, search = (dict.fromkeys(_FILTERS, float("inf")) for _ in range(2))
    for filter in _FILTERS * _TIMINGS:
        for noun in nouns:
            noun.marks.clear()
        began = time.process_time()
        for noun in nouns:
            mark_under(filter, noun)
        marked = time.process_time()
        for text in texts:
            text.answers("cot", filter)
        marking[filter] = min(marking[filter], marked - began)
        search[filter] = min(search[filter], time.process_time() - marked)
    rows: list[list[Cell]] = [
        [
            *(f, round(marking[f], 3), round(s, 3)),
            percent(s - search["off"], search["off"]),
            _PUBLISHED_TIME if f == "paper" else None,
        ]
        for f, s in search.items()
    ]
    title = f"The filter's time, and that of COT's search, the best of {_TIMINGS}"
    return Table(
        "time", title, ("filter", "filter_seconds", "seconds", "change", "published"), rows
    )
