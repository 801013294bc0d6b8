"""Transformations for LlamaIndex. Needs the `llama-index` extra."""

import asyncio
import hashlib
import os
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from antecede import __version__
from antecede.adapters import Adapter, chunk_metadata, naming
from antecede.batch.workers import weights_digest
from antecede.core.edit_options import DEFAULTS, Names, Style, Unit
from antecede.core.errors import UsageError
from antecede.core.findings import Place
from antecede.core.resolution import Resolution
from antecede.filtering.marks import Filter
from antecede.formats.markup.reading import Markup
from antecede.formats.placing import place
from antecede.pipeline import DEFAULT_RESOLVER
from antecede.runtime.extras import from_extra

with from_extra("llama-index"):
    from llama_index.core.bridge.pydantic import ConfigDict, PrivateAttr, SerializeAsAny
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.loading import load_parser
    from llama_index.core.schema import BaseNode, MetadataMode, Node, TextNode, TransformComponent

_ADDED = ("original", "entities")


class _Transformation(TransformComponent):
    model_config = ConfigDict(extra="forbid", frozen=True)

    # They are fields because an ingestion pipeline's cache knows a transformation by its fields.
    resolver: str = DEFAULT_RESOLVER
    markup: Markup | Literal["text"] | None = None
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
    _adapter: Adapter = PrivateAttr()

    def __init__(
        self, resolver: str | os.PathLike[str], keywords: dict[str, Any], **own_fields: Any
    ) -> None:
        keywords.pop("fingerprint", None)  # A stored or pickled one gives its own.
        if not isinstance(resolver, str):
            resolver = os.path.abspath(resolver)  # A path is a folder even if it is called "fast".
        adapter = Adapter(resolver, **keywords)
        made_of = repr((__version__, weights_digest(resolver), adapter._loading[-1]))
        fingerprint = hashlib.sha256(made_of.encode()).hexdigest()[:16]
        cast = keywords.get("cast") and str(keywords["cast"])
        settled = {"resolver": resolver, "cast": cast, "fingerprint": fingerprint}
        super().__init__(**keywords | settled | own_fields)
        self._adapter = adapter

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Pydantic's own would change the fields, and not the behaviour or the fingerprint."""
        if not update:
            return super().model_copy(deep=deep)
        return type(self)(**{**dict(self), **update})

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        """`kwargs` are those that a pipeline gives every step, such as `show_progress`."""
        return [new for node in nodes for new in self._node(node)]

    async def acall(self, nodes: Sequence[BaseNode], **kwargs: Any) -> Sequence[BaseNode]:
        """On a thread, and a node at a time, so that a cancelled run stops."""
        return [new for node in nodes for new in await asyncio.to_thread(self._node, node)]

    def _node(self, node: BaseNode) -> Sequence[BaseNode]:
        sources = [node.metadata.get(key) for key in ("file_path", "file_name", "source", "url")]
        if isinstance(node, Node) and node.text_resource:
            sources += [node.text_resource.path, node.text_resource.url]
        text, source = node.get_content(MetadataMode.NONE), next(filter(None, sources), None)
        with naming(node.node_id):
            return self._transform(node, self._adapter._resolve(text, source))

    @abstractmethod
    def _transform(self, node: BaseNode, result: Resolution) -> Sequence[BaseNode]: ...


class Rewriter(_Transformation):
    """Gives each node rewritten whole, with its id, metadata and relationships.

    >>> from llama_index.core import Document
    >>> Rewriter(resolver="lrc")([Document(text="Ana left. She waved.")])[0].text
    'Ana left. Ana waved.'
    """

    def __init__(
        self, resolver: str | os.PathLike[str] = DEFAULT_RESOLVER, **keywords: Any
    ) -> None:
        if keywords.get("device") == "cpu":  # One that 0.1.0 stored has this.
            del keywords["device"]
        super().__init__(resolver, keywords)

    @classmethod
    def class_name(cls) -> str:
        return "AntecedeRewriter"

    def _transform(self, node: BaseNode, result: Resolution) -> Sequence[BaseNode]:
        return [_with_text(node, result.rewrite(**self._adapter._options))]


class Splitter(_Transformation):
    """Cuts each node with your parser, and edits each chunk so that it stands alone.

    `embed` names those of the added metadata that are to be embedded with the text.
    """

    parser: SerializeAsAny[NodeParser]
    embed: Sequence[Literal["original", "entities"]] = ()

    def __init__(
        self,
        parser: NodeParser,
        resolver: str | os.PathLike[str] = DEFAULT_RESOLVER,
        *,
        embed: Sequence[Literal["original", "entities"]] = (),
        **keywords: Any,
    ) -> None:
        if isinstance(parser, dict):  # as `to_dict` stores it, with only the name of its function
            parser = load_parser(parser | {"id_func": None})
        if not isinstance(parser, NodeParser):
            raise UsageError(f"parser is {parser!r:.40}. Pass one of LlamaIndex's node parsers.")
        super().__init__(resolver, keywords, parser=parser, embed=embed)

    @classmethod
    def class_name(cls) -> str:
        return "AntecedeSplitter"

    def get_nodes_from_documents(
        self, documents: Sequence[BaseNode], **kwargs: Any
    ) -> list[BaseNode]:
        return list(self(documents))

    def _transform(self, node: BaseNode, result: Resolution) -> Sequence[BaseNode]:
        chunks, edited = self.parser([node]), []
        places = _places(result.text, chunks)
        for chunk in chunks:
            start, end = places[chunk.node_id]
            excerpt = result.excerpt(start, end, **self._adapter._options)
            new = _with_text(chunk, excerpt.text)
            new.metadata = chunk_metadata(new.metadata, excerpt)
            new.excluded_embed_metadata_keys += [key for key in _ADDED if key not in self.embed]
            new.excluded_llm_metadata_keys += _ADDED
            if isinstance(new, TextNode):
                new.start_char_idx, new.end_char_idx = start, end
            edited.append(new)
        return edited


def _places(source: str, chunks: Sequence[BaseNode]) -> dict[str, Place]:
    """By the chunks' ids. A hierarchical parser cuts its own chunks again, and gives them first."""
    children = defaultdict(list)
    for chunk in chunks:
        children[chunk.parent_node and chunk.parent_node.node_id].append(chunk)
    places: dict[str, Place] = {}
    for parent, own in children.items():
        first, last = places.get(parent or "", (0, len(source)))
        found = place(source[first:last], [chunk.get_content(MetadataMode.NONE) for chunk in own])
        for chunk, (start, end) in zip(own, found, strict=True):
            places[chunk.node_id] = (first + start, first + end)
    return places


def _with_text(node: BaseNode, text: str) -> BaseNode:
    copy = node.model_copy(deep=True)
    if text == node.get_content(MetadataMode.NONE):
        return copy
    copy.embedding = None  # It was that of the old text.
    if isinstance(copy, Node) and copy.text_resource:
        # `set_content` would drop the resource's url, path and mimetype.
        copy.text_resource.text, copy.text_resource.embeddings = text, None
    else:
        copy.set_content(text)
    return copy
