"""A conversation's last turn as a query."""

import pytest
from langchain_core.messages import AIMessage, HumanMessage
from llama_index.core.llms import ChatMessage

from antecede import InputError

TURNS = ["Who wrote Dune?", "Frank Herbert did. He lived in Tacoma.", "What else did he write?"]
ROLES = ["user", "assistant", "user"]
IMAGE = {"type": "image_url", "image_url": {"url": "it.png"}}


@pytest.mark.parametrize(
    "turns",
    [
        TURNS,
        iter(TURNS),
        list(zip(("human", "ai", "human"), TURNS, strict=True)),
        [{"role": role, "content": text} for role, text in zip(ROLES, TURNS, strict=True)],
        [{"content": [IMAGE, {"type": "text", "text": text}]} for text in TURNS],
        [*TURNS[:2], {"role": "assistant", "content": None}, {"tool_calls": []}, TURNS[2]],
        [HumanMessage(TURNS[0]), AIMessage(TURNS[1]), HumanMessage(TURNS[2])],
        [ChatMessage(content=text) for text in TURNS],
    ],
)
def test_only_the_last_turn_comes_back(load, turns):
    assert load("standard").standalone(turns) == "What else did Frank Herbert write?"


def test_descriptions_are_replaced_unless_the_options_say_otherwise(load):
    turns = ["Norvane Systems reported a loss.", " Will the company close?\n\nI hope not.\n"]
    assert load("standard").standalone(turns) == " Will Norvane Systems close?\n\nI hope not.\n"
    assert load("standard").standalone(turns, replace="pronouns") == turns[1]
    assert load("standard").standalone([*turns, ""]) == ""


def test_a_system_message_at_the_end_is_not_the_query(load):
    assert load("lrc").standalone(["Who is Ada?", ("system", "Be brief.")]) == "Who is Ada?"


def test_a_system_message_is_never_a_source(load):
    turns = [("system", "You sell the Piccola."), ("user", "How much does it cost?")]
    last = load("standard").last_turn(turns)
    assert (last.text, [span.text for span in last.unresolved]) == (turns[1][1], ["it"])


@pytest.mark.parametrize(
    ("turns", "wanted"),
    [
        (["My niece has a cough.", "I am sorry.", "Can she swim?"], "Can my niece swim?"),
        (["Hello.", "Your parcel has left.", "When will it come?"], "When will my parcel come?"),
    ],
)
def test_the_users_own_things_are_mine(load, turns, wanted):
    assert load("standard").standalone(zip(ROLES, turns, strict=True)) == wanted


@pytest.mark.parametrize(
    ("turns", "message"),
    [
        ("Hi.", "a list"),
        ({"role": "user", "content": "Hi."}, "a list"),
        ([], "no turns"),
        (["Hi.", None], r"turns\[1\] is None"),
        ([["Hello.", "Hi."]], r"turns\[0\] is \['Hello"),
        ([{"role": "user", "text": "Hi."}], r'turns\[0\] has no "content"'),
        ([{"content": 5}], r"turns\[0\]"),
    ],
)
def test_what_is_no_conversation_is_named(load, turns, message):
    with pytest.raises(InputError, match=message):
        load("lrc").standalone(turns)


def test_they_is_two_topics_only_where_there_were_two(load):
    asked, last = ["What is Lyme disease?", "What is malaria?"], "How do they differ?"
    assert load().standalone([*asked, last]) == "How do Lyme disease and malaria differ?"
    assert load().standalone(["What is cholera?", *asked, last]) == last
