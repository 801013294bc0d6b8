"""A LangChain document transformer. Needs the `langchain` extra."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from antecede.adapters import TextRewriter
from antecede.runtime.extras import from_extra

with from_extra("langchain"):
    from langchain_core.documents import BaseDocumentTransformer, Document


class Rewriter(TextRewriter, BaseDocumentTransformer):
    """Gives each document rewritten, with its id and metadata. Put it before the splitter.

    >>> documents = [Document("Ana left. She waved.", metadata={"page": 3})]
    >>> Rewriter("lrc", style="annotate").transform_documents(documents)
    [Document(metadata={'page': 3}, page_content='Ana left. She [Ana] waved.')]
    """

    def transform_documents(
        self, documents: Sequence[Document], **kwargs: Any
    ) -> Sequence[Document]:
        if kwargs:
            raise TypeError(f"Pass {', '.join(kwargs)} to Rewriter itself.")
        return [
            document.model_copy(
                update={
                    "page_content": self._rewritten(document.page_content, f"documents[{at}]"),
                    "metadata": deepcopy(document.metadata),
                }
            )
            for at, document in enumerate(documents)
        ]
