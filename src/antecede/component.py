"""Where spaCy's entry point, and pipelines that were pickled with the component, look for it."""

from antecede.integrations.spacy_component import Component, make_component

__all__ = ["Component", "make_component"]
