"""Read a conversation's turns, as chat programs hold them."""

from collections.abc import Iterable, Mapping
from typing import Any

from antecede.core.errors import InputError

_FORMS = 'Pass a string, or a message with its text under "content".'


def texts_of(turns: Iterable[Any]) -> list[str]:
    """A turn with no text, such as a call of a tool, gives "".

    >>> texts_of(["Hi.", {"role": "assistant", "content": [{"type": "text", "text": "Hello."}]}])
    ['Hi.', 'Hello.']
    """
    if isinstance(turns, str | bytes | Mapping) or not isinstance(turns, Iterable):
        raise InputError("Pass a list of the conversation's turns, with the one to rewrite last.")
    if texts := [_text(position, turn) for position, turn in enumerate(turns)]:
        return texts
    raise InputError("The conversation has no turns. Pass one or more.")


def _text(position: int, turn: Any) -> str:
    if isinstance(turn, Mapping):
        if "content" not in turn and "tool_calls" not in turn:
            raise InputError(f'turns[{position}] has no "content". {_FORMS}')
        content = turn.get("content") or ""
    elif hasattr(turn, "content"):  # as the libraries' own messages have
        content = turn.content or ""
    else:
        content = turn if isinstance(turn, str) else None
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
        return "\n\n".join(part for part in parts if isinstance(part, str))
    if not isinstance(content, str):
        raise InputError(f"turns[{position}] is {turn!r:.40}. {_FORMS}")
    return content
