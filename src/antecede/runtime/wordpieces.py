"""RoBERTa's tokenizer, set up so that a user's text never becomes a control token."""

from pathlib import Path

from tokenizers import Tokenizer


class WordPieces:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True
        control = {t.content: i for i, t in self._tokenizer.get_added_tokens_decoder().items()}
        self.first: int = control["<s>"]
        self.last: int = control["</s>"]
        self.mask: int = control["<mask>"]

    def ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def ids_and_ends(self, text: str) -> tuple[list[int], list[int]]:
        """The pieces of a text, and the offset at which each one ends."""
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        return encoding.ids, [end for _, end in encoding.offsets]
