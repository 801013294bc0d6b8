"""One result as HTML: its cast list and its marked text."""

import json

from antecede.core.resolution import Resolution
from antecede.report.cast_panel import cast_list
from antecede.report.figures import figures_of
from antecede.report.marks import marks_of
from antecede.report.parts import quoted
from antecede.report.picture import picture
from antecede.report.text import marked_text

_SHORT = 300  # A text of no more characters needs no cast list.


def section(result: Resolution, min_probability: float | None = None) -> str:
    """With no `min_probability`, the resolver's own says which links are doubtful."""
    least = result._editor.min_probability if min_probability is None else min_probability
    figures, length = figures_of(result), len(result.text)
    cast = ""
    if length > _SHORT:
        cast = cast_list(list(figures.values()), length, picture(result, figures))
    names = json.dumps([" ".join(f.name.split()) for f in figures.values()], ensure_ascii=False)
    text = "".join(marked_text(result.text, marks_of(result, figures, least or 0)))
    return (
        f'<div class="result" data-length="{length}" data-names="{quoted(names)}">'
        f'{cast}<div class="text">{text}</div></div>\n'
    )
