"""Why a filter holds a mention to be non-referring."""

from typing import Literal

from antecede.core.mention import Kind, Mention
from antecede.filtering.bare_nouns import bare_noun_mark
from antecede.filtering.karttunen import extended_mark
from antecede.filtering.published import paper_mark

Filter = Literal["extended", "paper", "off"]


def mark_under(filter: Filter, mention: Mention) -> str:
    """The reason, or "" for a referring mention. It is worked out once for each."""
    if filter == "off" or mention.kind not in (Kind.NAME, Kind.DESCRIPTION):
        return ""
    if filter not in mention.marks:
        if filter == "paper":
            mention.marks[filter] = paper_mark(mention)
        else:
            mention.marks[filter] = extended_mark(mention) or bare_noun_mark(mention)
    return mention.marks[filter]
