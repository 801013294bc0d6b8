"""FrameNet (section 4.3): ask about "killer" and "victim" instead of John and Jim."""

from antecede.resolvers.knowledge import released
from antecede.resolvers.knowledge.analysis import Evidence, Schema
from antecede.resolvers.knowledge.estimates import Estimates
from antecede.resolvers.knowledge.phrases import noun_of, query_features
from antecede.resolvers.knowledge.sources import Sources
from antecede.runtime.lexicon import look_up


def frame_roles(schema: Schema, sources: Sources) -> Evidence:
    shared = schema.shared_event()
    roles = shared and sources.lexicons.roles.get(shared[0].event.name)
    if not shared or not roles or not any(candidate.named for candidate in schema.candidates):
        return Evidence.none()
    cast = [
        (candidate, roles[part.role == "o"] if candidate.named else "")
        for candidate, part in zip(schema.candidates, shared, strict=True)
    ]
    if sources.version == 1 and not isinstance(sources.phrases, Estimates):
        heads = [role or candidate.head for candidate, role in cast]
        return released.query_features(schema, heads, sources.phrases, "FN")
    if not all(look_up(role).person for _, role in cast if role):
        return Evidence.none()  # No text calls anyone "the theme" or "the goal".
    nouns = [f"the {role}" if role else noun_of(candidate) for candidate, role in cast]
    return query_features(schema, nouns, sources, "FN")
