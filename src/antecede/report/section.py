"""One result as HTML: its cast list and its marked text."""

from antecede.core.resolution import Resolution
from antecede.report.cast_panel import cast_panel
from antecede.report.figures import figures_of
from antecede.report.marks import chapter_marks, marks_of
from antecede.report.parts import as_json
from antecede.report.text import marked_text

# In characters: a short text needs no cast list to be read, and a long one needs a way back to it.
_SHORT, _LONG = 300, 1500


def section(
    result: Resolution,
    min_probability: float | None = None,
    *,
    document: int = 1,
    editable: bool = False,
) -> str:
    """With no `min_probability`, the resolver's own says which links are doubtful.

    `document` keeps its anchors apart from those of other sections in the page.
    """
    least = result._editor.min_probability if min_probability is None else min_probability
    figures, length = figures_of(result), len(result.text)
    cast = ""
    if length > _SHORT or editable:
        cast = cast_panel(result, figures, document, editable=editable)
    if cast and length > _LONG:
        cast += f'<a class="to-cast" href="#cast-{document}">Cast list</a>'
    names = as_json([figure.name for figure in figures.values()])
    marks = [*chapter_marks(result, document), *marks_of(result, figures, least or 0)]
    return (
        f'<div class="result" data-length="{length}" data-names="{names}">'
        f'{cast}<div class="text">{"".join(marked_text(result.text, marks))}</div></div>\n'
    )
