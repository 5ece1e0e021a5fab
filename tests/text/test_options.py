import pytest

from firstline.text.options import option_named

OPTIONS = ["Yes", "Billing › Invoices", "Can I pay by card?"]


@pytest.mark.parametrize(
    ("reply", "place"),
    [("YES!", 1), ("2)", 2), ("billing - invoices", 2), ("Can I pay by card?", 3), ("can i pay by card", 3)],
)
def test_a_label_or_a_number_names_its_option_however_it_is_punctuated(reply, place):
    assert option_named(reply, OPTIONS) == place


@pytest.mark.parametrize("reply", ["Yes?", "1?", "yes 👎", "4", "yes, later", "..."])
def test_a_doubt_or_anything_more_names_none(reply):
    assert option_named(reply, OPTIONS) == 0


def test_a_label_comes_before_a_place():
    assert option_named("2", ["2", "4"]) == 1
