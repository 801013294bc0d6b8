"""A LlamaIndex transformation. Needs the `llama-index` extra."""

import asyncio
import hashlib
import os
from collections.abc import Mapping, Sequence
from typing import Any, Self

from antecede import __version__
from antecede.adapters import TextRewriter
from antecede.batch.workers import weights_digest
from antecede.core.edit_options import DEFAULTS, Names, Style, Unit
from antecede.formats.markup.reading import Markup
from antecede.pipeline import DEFAULT_RESOLVER
from antecede.resolvers.constraints import Filter
from antecede.runtime.extras import from_extra

with from_extra("llama-index"):
    from llama_index.core.bridge.pydantic import ConfigDict, PrivateAttr
    from llama_index.core.schema import BaseNode, MetadataMode, Node, TransformComponent


class Rewriter(TransformComponent):
    """Gives each node rewritten, with its id, metadata and relationships. Put it first.

    >>> from llama_index.core import Document
    >>> Rewriter(resolver="lrc")([Document(text="Ana left. She waved.")])[0].text
    'Ana left. Ana waved.'
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    # They are fields because an ingestion pipeline's cache knows a transformation by its fields.
    resolver: str = DEFAULT_RESOLVER
    markup: Markup | None = None
    filter: Filter | None = None
    threads: int | None = None
    cast: str | None = None
    min_probability: float | None = DEFAULTS.min_probability
    first_in: Unit | None = DEFAULTS.first_in
    replace: str | Sequence[str] = DEFAULTS.replace
    style: Style = DEFAULTS.style
    keep_quotes: bool = DEFAULTS.keep_quotes
    names: Names = DEFAULTS.names
    fingerprint: str = ""  # of the version, the weights and the cast list, for that cache too
    _rewriter: TextRewriter = PrivateAttr()

    def __init__(
        self, resolver: str | os.PathLike[str] = DEFAULT_RESOLVER, **keywords: Any
    ) -> None:
        keywords.pop("fingerprint", None)  # A stored or pickled one gives its own.
        if keywords.get("device") == "cpu":  # One that 0.1.0 stored has this too.
            del keywords["device"]
        if not isinstance(resolver, str):
            resolver = os.path.abspath(resolver)  # A path is a folder even if it is called "fast".
        rewriter = TextRewriter(resolver, **keywords)
        made_of = repr((__version__, weights_digest(resolver), rewriter._loading[-1]))
        fingerprint = hashlib.sha256(made_of.encode()).hexdigest()[:16]
        cast = keywords.get("cast") and str(keywords["cast"])
        super().__init__(
            **keywords | {"resolver": resolver, "cast": cast, "fingerprint": fingerprint}
        )
        self._rewriter = rewriter

    @classmethod
    def class_name(cls) -> str:
        return "AntecedeRewriter"

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Pydantic's own would change the fields, and not the behaviour or the fingerprint."""
        if not update:
            return super().model_copy(deep=deep)
        return type(self)(**{**dict(self), **update})

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        """`kwargs` are those that a pipeline gives every step, such as `show_progress`."""
        return [self._node(node) for node in nodes]

    async def acall(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        """On a thread, and a node at a time, so that a cancelled run stops."""
        return [await asyncio.to_thread(self._node, node) for node in nodes]

    def _node(self, node: BaseNode) -> BaseNode:
        old = node.get_content(MetadataMode.NONE)
        new, copy = self._rewriter._rewritten(old, node.node_id), node.model_copy(deep=True)
        if new == old:
            return copy
        copy.embedding = None  # It was that of the old text.
        if isinstance(copy, Node) and copy.text_resource:
            # `set_content` would drop the resource's url, path and mimetype.
            copy.text_resource.text, copy.text_resource.embeddings = new, None
        else:
            copy.set_content(new)
        return copy
