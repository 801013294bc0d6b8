"""Say what each pronoun in English text refers to.

>>> import antecede
>>> antecede.load("lrc").resolve("The plums fell early. They're still sour.").rewrite()
'The plums fell early. The plums are still sour.'
"""

from antecede.core.errors import AntecedeError, InputError, ModelError, UsageError
from antecede.core.resolution import (
    Choice,
    Cluster,
    Edit,
    EntitySummary,
    Excerpt,
    Link,
    NounPhrase,
    Quote,
    Resolution,
)
from antecede.core.text import Span
from antecede.pipeline import Pipeline, load
from antecede.runtime.spacy_pipeline import default_pipeline as spacy_pipeline

__version__ = "0.2.0"
__all__ = [
    "AntecedeError",
    "Choice",
    "Cluster",
    "Edit",
    "EntitySummary",
    "Excerpt",
    "InputError",
    "Link",
    "ModelError",
    "NounPhrase",
    "Pipeline",
    "Quote",
    "Resolution",
    "Span",
    "UsageError",
    "load",
    "spacy_pipeline",
]
