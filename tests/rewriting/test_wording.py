"""Each kind of bad wording, on real text. The bar is off, so only the wording can stop an edit."""

import pytest


@pytest.fixture
def rewrite(load):
    return lambda text, **more: load("standard").resolve(text, **more).rewrite(min_probability=0)


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        ("Hale & Voss opened a shop. It closed in May.", "Voss closed"),
        ("F# is a language. It is terse.", "F is terse"),
        ("Mr. and Mrs. Dunn came late. His coat was wet.", "Mrs. Dunn's coat"),
        ("The dispatch-\ner wakes at six. It sleeps at ten.", "dispatch- er"),
    ],
)
def test_a_name_or_a_word_is_never_copied_in_part(rewrite, text, piece):
    assert piece not in rewrite(text).replace("& Voss", "")


@pytest.mark.parametrize(
    "text",
    [
        "Tenants can download their receipts.",
        "Very few tenants renewed their leases.",
        "Forty percent said that they would pay more.",
        "Only 12% of tenants renewed their leases.",
        "Almost every pilot checks her plane.",
        "I ran two shops, and nobody was kinder to their staff.",
        "Ana left. Then (s)he waved.",
        "Governor Adeyemi left, and promoted [him]self.",
        "Ana left. Send the form to her@example.org.",
        'The tool skips the disk, and prints "Cannot mount the disk because it is busy".',
        "my sister she works in a bank",
        "My brother he is a pilot.",
        "so the manager she said no",
        "If a node calls another node, then it must wait.",
        "They had a girl and named her Ana.",
        "Ana has a dog. His name is Rex.",
        "We built a parser. We call it Fern.",
        "A woman came in. She was Ana Reyes.",
    ],
)
def test_what_an_edit_would_spoil_stays(rewrite, text):
    assert rewrite(text) == text


@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ("Mark cells in the sheet and clear them.", "clear the cells."),
        ("In May, divers said that they had found a wreck.", "the divers had found a wreck."),
        ("Peel 4 carrots and grate them.", "grate the 4 carrots."),
        ("Comfortable boots! I wear them daily.", "I wear the boots daily."),
        ("> Ana wants the spring\n> catalogues. Send them today.", "the spring catalogues today."),
        ("The nurse who came on Monday rang. She was late.", "The nurse was late."),
        ("Norway's Fjelltek said that its sales fell.", "that Fjelltek's sales fell."),
        ("Tom mended the gate. It took him all week.", "It took Tom all week."),
        ("One boxer fell. He stayed down.", "The boxer stayed down."),
    ],
)
def test_a_second_mention_is_definite_short_and_clean(rewrite, text, ending):
    assert rewrite(text).endswith(ending)


def test_a_generic_plural_binds_through_its_pronoun(rewrite):
    assert rewrite("People design cases, and then they submit their orders.").endswith(
        "their orders."
    )


def test_half_a_pair_of_quotation_marks_is_never_copied(rewrite):
    text = (
        'Reyes topped "Time" magazine\'s 2004 list of the top 100 potters, as decided by the '
        "readers. He was short-listed in their 2008 poll."
    )
    assert rewrite(text).count('"') % 2 == 0


def test_no_name_is_put_under_a_pronoun_that_stays_for_the_same_person(rewrite):
    assert rewrite("Tom rang. Well, he he took his coat.").endswith("he took his coat.")
    assert rewrite("Tom rang. Well, he took his coat.").endswith("Tom took Tom's coat.")


def test_a_heading_starts_a_new_subject(rewrite):
    text = "## Velmar\n\nVelmar eases coughs.\n\n## Tolvex\n\nIt is not for infants."
    assert "Velmar is not" not in rewrite(text, markup="markdown")


def test_a_team_is_not_made_singular(rewrite):
    assert "Wales leads" not in rewrite("Wales scored twice, and they lead by ten points.")
