"""Say what each pronoun in English text refers to.

>>> import antecede
>>> antecede.load("lrc").resolve("The plums fell early. They're still sour.").rewrite()
'The plums fell early. The plums are still sour.'
"""

from antecede.errors import AntecedeError, InputError, ModelError, UsageError
from antecede.pipeline import Pipeline, load
from antecede.resolution import Choice, Edit, EntitySummary, Link, NounPhrase, Resolution
from antecede.text import Span

__version__ = "0.1.0"
__all__ = [
    "AntecedeError",
    "Choice",
    "Edit",
    "EntitySummary",
    "InputError",
    "Link",
    "ModelError",
    "NounPhrase",
    "Pipeline",
    "Resolution",
    "Span",
    "UsageError",
    "load",
]
