"""Reading a cast list, as people and spreadsheets write one."""

import pytest

from antecede import InputError
from antecede.core.cast import Character, fitted, rules_out
from antecede.formats.cast_list import read_cast

ZOE = [Character(("Zoë Hale", "Zo", "Miss Hale"), "she"), Character(("Robin",), "they")]
SUMMARY = "document,entity,other_names,mentions,kind,goes_by\n"


@pytest.fixture
def read(tmp_path):
    def written(content, encoding="utf-8"):
        (tmp_path / "cast.csv").write_bytes(content.encode(encoding))
        return read_cast(tmp_path / "cast.csv")

    return written


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("entity,other_names,goes_by\nZoë Hale,Zo; Miss Hale,she\nRobin,,they\n", "utf-8-sig"),
        (
            'entity;other_names;goes_by\r\nZoë Hale;"Zo;Miss Hale";she\r\nRobin;;they\r\n;;',
            "cp1252",
        ),
        (
            "Goes by\tEntity\tOther Names\nShe/Her\t Zoë Hale\tZo; Miss Hale;\nthem\tRobin\t",
            "utf-16",
        ),
        (
            'My cast\n\nentity,other_names,goes_by\nZoë Hale,"Zo\nMiss Hale",she\nRobin,,they',
            "utf-8",
        ),
    ],
)
def test_however_it_is_saved(read, content, encoding):
    assert read(content, encoding) == ZOE


def test_an_accent_is_the_same_however_it_is_stored(read):
    assert rules_out(read("entity,goes_by\nZoe\u0308,they\n"), "ZOË", "she")
    assert not rules_out(read("entity,goes_by\nZoe\u0308,they\n"), "Zoe", "she")


def test_rows_with_no_name_are_nobody(read):
    rows = "entity,other_names,goes_by\n(unnamed),,he\n(narrator),,\n,,she\n,Zo,\n"
    assert read(rows) == [Character(("(narrator)",)), Character(("Zo",))]


def test_a_name_in_two_rows_belongs_to_the_one_that_it_heads(read, caplog):
    cast = read("entity,other_names\nTom Ashby,Ashby; Will\nWill,Ashby\n")
    assert cast == [Character(("Tom Ashby",)), Character(("Will",))]
    assert "several rows, such as Ashby." in caplog.text
    assert "stays in it, such as Will." in caplog.text


@pytest.mark.parametrize(("stray", "bound"), [(2, True), (60, False)])
def test_only_a_stray_namesake_gives_way(read, stray, bound):
    cast = read(f"entity,other_names,mentions,goes_by\nAna,Nan,90,she\nAna,Annie,{stray},she\n")
    assert cast[0] == Character(("Ana", "Nan"), "she")
    assert (rules_out(cast, "Ana", "he"), rules_out(cast, "Nan", "he")) == (bound, True)


def test_a_summarys_rows_for_one_description_are_not_one(read, caplog):
    rows = "a,the door,the gate,3,object,it\na,the door,,2,object,\nb,The door,,2,object,it\n"
    rows += "a,Nora and Felix,,1,,they\na,One,the other,2,person,\n"
    assert read(SUMMARY + rows) == [Character(("One", "the other"), "", 2)]
    assert caplog.text == ""


def test_a_description_beside_a_name_is_taken_from_a_summarys_rows(read):
    rows = "a,Ana,the pilot,3,person,she\na,the pilot,a stranger,9,person,he\n"
    assert read(SUMMARY + rows) == [Character(("Ana", "the pilot"), "she")]


def test_a_summarys_description_binds_no_more_uses_than_it_counted(read):
    rows = "a,the boat,the thing,2,object,\na,a man,the pilot,2,person,\na,Hull,,1,place,\n"
    text = "The boat, the boat. " + "A man, THE\nTHING, Hull. " * 3
    kept, left_out = fitted(read(SUMMARY + rows), text)
    assert {one.names for one in kept} == {("the boat",), ("Hull",)}
    assert sorted(left_out) == ["a man", "the thing"]


def test_a_cell_that_was_kept_from_running_is_read_as_it_was(read):
    assert read("entity,other_names\n'=Ana,'@ana\n") == [Character(("=Ana", "@ana"))]


def test_rows_for_one_name_in_several_documents_are_one(read, caplog):
    rows = "document,entity,other_names,goes_by\na,Ana,Nan,she\nb,Ana,Miss Roe,\nc,Ana,,they\n"
    assert read(rows) == [Character(("Ana", "Nan", "Miss Roe"), "she")]
    assert "line 4: Ana goes by they here, and by she above" in caplog.text


def test_an_empty_list_is_reported(read, caplog):
    assert read("entity,goes_by\n") == []
    assert "changes nothing" in caplog.text


@pytest.mark.parametrize("name", ["cast.xlsx", "cast.csv", "."])
def test_a_workbook_or_a_folder_is_no_cast_list(tmp_path, name):
    if name != ".":
        (tmp_path / name).write_bytes(b"PK\x03\x04\x00\x00\x81\x9d" * 40)
    with pytest.raises(InputError, match=r"Save it as (one|CSV in UTF-8)"):
        read_cast(tmp_path / name)


def test_a_column_that_is_not_read_is_named(read, caplog):
    assert read("entity,aliases,kind\nAna,Nan,person\n") == [Character(("Ana",))]
    assert "and not aliases." in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,goes_by\nAna,she\n", "headed 'entity'. Head the names' column with it."),
        ("entity,goes_by\nAna,she\nTom,male\n", "line 3: goes_by is 'male'"),
        ("entity,pronouns\nAna,she/her\n", "line 2: pronouns is a count"),
    ],
)
def test_a_fault_is_named_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
