"""Document transformers for LangChain. Needs the `langchain` extra."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from antecede.adapters import Adapter, chunk_metadata, naming
from antecede.core.errors import UsageError
from antecede.core.resolution import Resolution
from antecede.formats.placing import place
from antecede.pipeline import DEFAULT_RESOLVER
from antecede.runtime.extras import from_extra

with from_extra("langchain"):
    from langchain_core.documents import BaseDocumentTransformer, Document


class _Transformer(Adapter, BaseDocumentTransformer):
    def transform_documents(self, documents: Iterable[Document], **kwargs: Any) -> list[Document]:
        if kwargs:
            raise TypeError(f"Pass {', '.join(kwargs)} to {type(self).__name__} itself.")
        transformed: list[Document] = []
        for number, document in enumerate(documents):
            with naming(f"documents[{number}]"):
                result = self._resolve(document.page_content, document.metadata.get("source"))
                transformed += self._transform(document, result)
        return transformed

    @abstractmethod
    def _transform(self, document: Document, result: Resolution) -> list[Document]: ...


class Rewriter(_Transformer):
    """Gives each document rewritten whole, with its id and metadata.

    >>> documents = [Document("Ana left. She waved.", metadata={"page": 3})]
    >>> Rewriter("lrc", style="annotate").transform_documents(documents)
    [Document(metadata={'page': 3}, page_content='Ana left. She [Ana] waved.')]
    """

    def _transform(self, document: Document, result: Resolution) -> list[Document]:
        text, metadata = result.rewrite(**self._options), deepcopy(document.metadata)
        return [document.model_copy(update={"page_content": text, "metadata": metadata})]


class Splitter(_Transformer):
    """Cuts each document with your splitter, and edits each chunk so that it stands alone.

    >>> from langchain_text_splitters import RecursiveCharacterTextSplitter
    >>> own = RecursiveCharacterTextSplitter(chunk_size=12, chunk_overlap=0)
    >>> chunk = Splitter(own, "lrc").split_documents([Document("Ana left.\\n\\nShe waved.")])[1]
    >>> chunk.page_content, chunk.metadata
    ('Ana waved.', {'original': 'She waved.', 'entities': ['Ana'], 'start_index': 11})
    """

    def __init__(
        self, splitter: Any, resolver: str | Path = DEFAULT_RESOLVER, **keywords: Any
    ) -> None:
        if not (hasattr(splitter, "transform_documents") or hasattr(splitter, "split_text")):
            raise UsageError(f"splitter is {splitter!r:.40}. Pass one of LangChain's splitters.")
        super().__init__(resolver, **keywords)
        self._splitter = splitter

    def split_documents(self, documents: Iterable[Document]) -> list[Document]:
        return self.transform_documents(documents)

    def _transform(self, document: Document, result: Resolution) -> list[Document]:
        chunks, edited = self._cut(document), []
        places = place(result.text, [chunk.page_content for chunk in chunks])
        for chunk, (start, end) in zip(chunks, places, strict=True):
            excerpt = result.excerpt(start, end, **self._options)
            metadata = chunk_metadata(deepcopy(document.metadata) | chunk.metadata, excerpt)
            update = {"page_content": excerpt.text, "metadata": metadata | {"start_index": start}}
            edited.append(chunk.model_copy(update=update))
        return edited

    def _cut(self, document: Document) -> Sequence[Document]:
        if hasattr(self._splitter, "transform_documents"):
            return list(self._splitter.transform_documents([document]))
        pieces = self._splitter.split_text(document.page_content)  # as those for headers have it
        return [piece if isinstance(piece, Document) else Document(piece) for piece in pieces]
