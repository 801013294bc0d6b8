"""The LlamaIndex transformation."""

from antecede.integrations.llama_index import Rewriter

__all__ = ["Rewriter"]
