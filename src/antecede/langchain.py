"""The LangChain document transformer."""

from antecede.integrations.langchain import Rewriter

__all__ = ["Rewriter"]
