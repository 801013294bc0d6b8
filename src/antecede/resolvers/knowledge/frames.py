"""FrameNet (section 4.3): ask about "killer" and "victim" instead of John and Jim."""

from antecede.resolvers.knowledge.analysis import Evidence, Schema
from antecede.resolvers.knowledge.phrases import query_features
from antecede.resolvers.knowledge.sources import Sources


def frame_roles(schema: Schema, sources: Sources) -> Evidence:
    shared = schema.shared_event()
    roles = shared and sources.lexicons.roles.get(shared[0].event.name)
    if not shared or not roles or not any(candidate.named for candidate in schema.candidates):
        return Evidence.none()
    nouns = [
        roles[part.role == "o"] if candidate.named else candidate.head
        for candidate, part in zip(schema.candidates, shared, strict=True)
    ]
    return query_features(schema, nouns, sources.phrases, "FN")
