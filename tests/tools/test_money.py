import pytest

from firstline_tools.lookups import OrderRef, order_tools
from firstline_tools.wording import listed, render


@pytest.mark.parametrize(
    ("template", "value", "shown"),
    [
        ("Refund {amount} of it?", 7.3, "Refund 7.30 of it?"),
        ("It is {unitPrice}.", "7.3", "It is 7.30."),
        ("It is {left_eur}.", -7.3, "It is -7.30."),
        ("It is £{left}.", 7.3, "It is £7.30."),
        ("It is **{left}** {currency}.", "7.3", "It is **7.30** NOK."),
        ("It is {total}.", "7.125", "It is 7.125."),
        ("It is ¥{total}.", 700.0, "It is ¥700."),
        ("You have {balance} days.", 7.3, "You have 7.3 days."),
        ("Tax is {tax}%.", 7.3, "Tax is 7.3%."),
        ("It weighs {total_weight}.", 7.3, "It weighs 7.3."),
        ("Update to {version}.", "7.3", "Update to 7.3."),
    ],
)
def test_money_has_both_decimals_and_other_numbers_stay_as_they_are(template, value, shown):
    name = template.partition("{")[2].partition("}")[0]
    assert render(template, {name: value, "currency": "NOK"}) == shown


def test_a_listed_argument_that_is_money_has_both_decimals():
    assert listed({"amount": 7.3, "hours": 7.3}) == "- Amount: 7.30\n- Hours: 7.3"


async def test_a_live_orders_total_has_both_decimals():
    class Shop:
        async def orders_called(self, customer_id, order_ref):
            return [{"order_ref": order_ref, "status": "paid", "total": "7.3", "currency": "EUR"}]

    found = await order_tools(Shop())[0].run("17", OrderRef(order_ref="SO-1"))
    assert "7.30 EUR" in found.summary
