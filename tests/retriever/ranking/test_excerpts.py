import pytest

from firstline_retriever.ranking.excerpts import (
    best_block,
    blocks,
    excerpt,
    is_quotable,
    quotable,
)

STEPS = "To export:\n\n1. Open Billing.\n2. Run this:\n\n```\nexport --all\n```\n\nWait a moment.\n\n3. Save the file."


def test_steps_are_one_block_with_their_introduction_and_whatever_interrupts_them():
    assert blocks(f"Invoices are monthly.\n\n{STEPS}\n\nThat is all.") == [
        "Invoices are monthly.",
        STEPS,
        "That is all.",
    ]


def test_steps_are_quoted_whole_however_little_room_there_is():
    assert excerpt(["Some history.", STEPS, "A footnote."], 1, room=20) == STEPS


def test_a_quote_opens_with_the_answer_and_runs_on_while_there_is_room():
    parts = ["Some history.", "It is old.", "Refunds take 5 days.", "Banks vary.", "Far too long a paragraph " * 9]
    assert excerpt(parts, 2, room=35) == "Refunds take 5 days.\n\nBanks vary."


def test_the_opening_wins_a_near_tie():
    parts = ["Yes, we do.", "SSO is SAML.", "Okta and Entra both work with SSO."]
    assert best_block(parts, "do you have SSO", "en") == 0
    assert best_block(parts, "does SSO work with Okta", "en") == 2


def test_a_passages_last_line_is_quoted_with_what_leads_up_to_it():
    parts = ["Far too long a paragraph " * 9, "Hand in the form.", "Your badge will come shortly."]
    assert excerpt(parts, 2, room=60) == "Hand in the form.\n\nYour badge will come shortly."


def test_a_first_line_is_not_quoted_alone_because_the_next_block_is_long():
    parts = ["Badges are free.", "Ask at the desk for one. " * 9, "Wear it always."]
    assert excerpt(parts, 0, room=100) == "\n\n".join(parts[:2]).rstrip()


def test_a_quote_never_opens_on_a_word_that_points_outside_it():
    parts = ["Aside.", "Exports are queued.", "This takes an hour."]
    assert excerpt(parts, 2, room=10) == "Exports are queued.\n\nThis takes an hour."


def test_a_label_goes_with_what_it_labels_and_never_ends_a_quote():
    parts = blocks("Exports are free.\n\n**Large workspaces**\n\nThey take an hour.\n\nGood to know")
    assert parts == ["Exports are free.", "**Large workspaces**\n\nThey take an hour.", "Good to know"]
    assert excerpt(parts, 0, room=200).endswith("an hour.")


CONTENTS = "- [Weaving](#weaving)\n- [Dyeing](#dyeing)\n  - [Indigo](#indigo)\n"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Looms come in three sizes.\n\nChoose one of these:", "Looms come in three sizes."),
        ("Looms come in three sizes. Choose one of these:\n", "Looms come in three sizes."),
        ("1. Thread it.\n2. You then see this:", "1. Thread it."),
        (f"In this article\n\n{CONTENTS}\nWool takes dye well.", "Wool takes dye well."),
        (f"This guide covers:\n\n{CONTENTS}", ""),
        ("**Pick your loom:**", ""),
    ],
)
def test_a_table_of_contents_and_an_introduction_to_nothing_are_not_quoted(text, left):
    assert (quotable(text), is_quotable(text)) == (left, bool(left))


def test_steps_that_hold_links_are_no_table_of_contents():
    steps = "1. Open [Looms](/looms).\n2. Open [Yarn](/yarn).\n3. Select [Order](/order)."
    assert quotable(steps) == steps


@pytest.mark.parametrize("style", ["{}\\)", "**Step {}:**", "Step {} -", "**{}.**"])
def test_steps_in_any_style_are_quoted_from_the_first(style):
    steps = "\n\n".join(f"{style.format(number)} Turn the dial." for number in (1, 2, 3))
    assert blocks(f"Looms vary.\n\n{steps}") == ["Looms vary.", steps]
