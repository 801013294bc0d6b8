"""Read a conversation's turns, as chat programs hold them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from antecede.core.errors import InputError

_FORMS = 'Pass a string, a (role, text) pair, or a message with its text under "content".'
_PARTIES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "chatbot", "tool", "function"), "assistant"),
    **dict.fromkeys(("system", "developer"), "system"),
}


class Message(NamedTuple):
    role: str  # "user", "assistant", "system", another that was given, or "" if none was
    text: str


def messages_of(turns: Iterable[Any]) -> list[Message]:
    """Those that the last may refer to, and the last. One with no text, such as a call, has "".

    >>> messages_of([("system", "Be brief."), {"role": "ai", "content": [{"text": "Hi."}]}, "Yes?"])
    [Message(role='assistant', text='Hi.'), Message(role='', text='Yes?')]
    """
    if isinstance(turns, str | bytes | Mapping) or not isinstance(turns, Iterable):
        raise InputError("Pass a list of the conversation's turns, with the one to rewrite last.")
    if not (messages := [_message(position, turn) for position, turn in enumerate(turns)]):
        raise InputError("The conversation has no turns. Pass one or more.")
    return [one for one in messages if one.role != "system"] or messages[-1:]


def _message(position: int, turn: Any) -> Message:
    role: Any = ""
    content = turn
    if isinstance(turn, Mapping):
        if "content" not in turn and "tool_calls" not in turn:
            raise InputError(f'turns[{position}] has no "content". {_FORMS}')
        role, content = turn.get("role") or turn.get("type"), turn.get("content") or ""
    elif hasattr(turn, "content"):  # as the libraries' own messages have
        role, content = getattr(turn, "role", None) or getattr(turn, "type", ""), turn.content or ""
    elif isinstance(turn, tuple | list) and len(turn) == 2 and turn[0] in tuple(_PARTIES):
        role, content = turn
    elif not isinstance(turn, str):
        content = None
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
        content = "\n\n".join(part for part in parts if isinstance(part, str))
    if not isinstance(content, str):
        raise InputError(f"turns[{position}] is {turn!r:.40}. {_FORMS}")
    name = str(getattr(role, "value", role) or "").lower()  # LlamaIndex's is an enum.
    return Message(_PARTIES.get(name, name), content)
