import pytest

from firstline_condenser.llm.rewrite import is_faithful, is_faithful_translation

SAID = ["Do you support SAML SSO for our twenty staff? We pay yearly, see ord 1042.", "Yes. It costs $1,200."]


def faithful(rewrite, message="and how much is that on Pro?", said=SAID):
    return is_faithful(rewrite, message, said, ("free", "pro", "enterprise"))


@pytest.mark.parametrize(
    "rewrite",
    [
        "How much does SAML SSO cost on the Pro plan?",
        "What's the price of saml sso on pro for 20 staff, paid annually?",
        "Is SSO $1200 on Pro, as for ORD-1042?",
    ],
)
def test_other_words_for_what_was_said_are_fine(rewrite):
    assert faithful(rewrite)


@pytest.mark.parametrize(
    "rewrite",
    [
        "How much is SSO on Pro for 50 seats?",
        "How much is SSO on Pro for fifty staff?",
        "How much is SSO on Pro for 104 staff?",
        "How much is SSO on Pro, billed monthly?",
        "How much is SSO on the enterprise plan?",
        "How much is SSO with Okta on Pro?",
        "Okta SSO: how much is that on Pro?",
        "How much is SSO for INV-1042?",
        "what is the tallest mountain range found anywhere within southern europe?",
        "How much is SSO? " * 40,
        "?",
    ],
)
def test_an_addition_is_caught(rewrite):
    assert not faithful(rewrite)


def test_a_number_is_caught_in_text_with_no_spaces():
    said = ["你们支持SAML单点登录吗？"]
    assert faithful("SAML单点登录多少钱？", "那多少钱？", said)
    assert not faithful("50个席位的SAML单点登录多少钱？", "那多少钱？", said)


def test_a_translation_may_mark_a_number_in_its_own_way_but_not_make_up_an_identifier():
    assert is_faithful_translation("Why was I billed 12.50?", "Warum wurden 12,50 berechnet?", [])
    assert not is_faithful_translation("Where is INV-1042?", "Wo ist ORD-1042?", [])
