import pytest

from firstline.readers import Options, read


@pytest.fixture
def page(tmp_path):
    def write_and_read(name, text="Text", **options):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        [record] = read("articles", tmp_path, Options(audience="all", **options))
        return record

    return write_and_read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((f"{folder}/a.md", "Text") for folder in ("Internal Billing", "team_only", "03-staff-handbook", "社内")),
        *((name, "Text") for name in ("for-agents/x/a.html", "refunds.internal.md", "refunds-staff-only.md")),
        ("private/a.csv", "id,text\na,Text"),
        ("a.md", "---\ncategories: [Billing, Internal KB]\n---\nText"),
        ("a.md", "---\naudience: all\ntags: [a]\nlabels: [agent-only]\n---\nText"),
        ("a.md", "# [Confidential] Refunds\nText"),
        ("a.csv", "id,text,section\na,Text,Staff"),
    ],
)
def test_what_is_marked_for_staff_is_withheld_until_it_is_declared_public(page, name, text):
    record = page(name, text)
    assert (record.message.status, record.audience) == ("draft", "")
    assert "--public" in record.withheld
    assert page(name, text, public=(record.id.replace("[", "?"),)).message.status == "published"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *((f"{folder}/a.md", "Text") for folder in ("agents", "team", "private-channels", "international")),
        ("internal-links/internal-server-error.md", "# Internal notes on a ticket\n\nStatus: 500 means a fault."),
        ("internal/a.md", "---\npublic: true\n---\nText"),
        ("a.md", "---\ntags: [staff scheduling, read-only]\ndate: 03/04/2021\nexpires: 2999-01-01\n---\nText"),
    ],
)
def test_a_product_s_own_words_mark_nothing(page, name, text):
    assert page(name, text).message.status == "published"


@pytest.mark.parametrize(
    "text",
    [
        "---\npublishDate: 2999-01-01\npublic: true\n---\nText",
        "+++\ndate = 2999-01-01T09:00:00Z\n+++\nText",
        "---\npublished: 1 May 2999\n---\nText",
        "---\nexpiryDate: 2020-01-01\n---\nText",
        "---\n_build:\n  render: never\n---\nText",
        "---\nvisibility: Employees\n---\nText",
        "# Prices\n\nOwner: Ira\nStatus: In progress\n\nText",
        "# Prices\n\n**Status:** 🚧 Draft\n\nText",
    ],
)
def test_a_page_that_is_not_published_now_is_not_served(page, text):
    assert page("a.md", text).message.status == "draft"


@pytest.mark.parametrize("line", ["if: visitor.claims.beta", "groups: [partners]", "show_when: user.staff"])
def test_a_condition_in_front_matter_is_refused(page, line):
    assert "may limit who can read" in page("a.md", f"---\n{line}\n---\nText").error


def test_notion_s_properties_are_fields_and_not_text(page):
    record = page(f"Hours {'ab12' * 8}.md", "# Hours\n\nOwner: Ira\nTags: shop, time\n\nNote: we open at 9.")
    assert (record.message.text, record.message.tags) == ("Note: we open at 9.", ["shop", "time"])


@pytest.mark.parametrize(
    "block",
    [
        "<p hidden>\n\nSECRET <p>SECRET</p>\n\n```\nSECRET\n```\n\n</p>",
        "<span style='color: red; DISPLAY : none'>SECRET</span>",
        '<div style={{display: "none"}}>SECRET</div>',
        '<section class="note d-none">SECRET</section>',
        '<div class="internal-only">SECRET</div>',
        '<div data-audience="staff">SECRET</div>',
        "<ul><li hidden>SECRET</li></ul>",
        "<ul><StaffOnly><li>SECRET</li></StaffOnly></ul>",
        "<Show when={user.staff}>SECRET</Show>",
        "{user.isStaff && (\n<b>SECRET {x}</b>\n)}",
        '{staff ? "SECRET" : "SECRET"}',
        "{% if a %}SECRET {% if b %}SECRET{% endif %} SECRET{% else %}SECRET{% endif %}",
        "{%- unless a\n  or b -%}SECRET{%- endunless -%}",
        '{% if equals($plan, "a%") %}SECRET{% /if %}',
        "{% ifversion ghes %}SECRET{% endif %}",
        "{% case a %}{% when 1 %}SECRET{% endcase %}",
        "{{% internal %}}SECRET{{% /internal %}}",
        "{{#if staff}}SECRET{{/if}}",
        "{{ if .Params.staff }}SECRET{{ end }}",
        ":::internal\n:::tip\nSECRET\n:::\nSECRET\n:::",
        '!!! note "Staff only"\n\n    SECRET',
        "> [!INTERNAL]\n> SECRET",
        "### Agents only\n\nSECRET\n\n#### More\n\nSECRET",
    ],
)
def test_a_block_that_not_everyone_is_shown_is_left_out_and_reported(page, block):
    record = page("a.mdx", f"Before\n\n{block}\n\n## After")
    assert record.message.text == "Before\n\n## After"
    assert record.notes


@pytest.mark.parametrize("opening", ["<div hidden>", "{% if a %}", "<Internal audience='x'>", "<Internal>", ":::staff"])
def test_a_block_that_is_never_closed_takes_the_rest_of_the_page(page, opening):
    assert page("a.md", f"Before\n\n{opening}\nSECRET\n\nSECRET").message.text == "Before"


def test_a_condition_can_be_said_to_hold_for_everyone(page):
    text = "{% if site.beta %}New{% else %}Old{% endif %} {beta && <b>menu</b>}"
    assert "--assume site.beta" in page("a.md", text).notes[0]
    assert page("a.md", text, assume=("site.beta", "beta")).message.text == "New **menu**"


def test_a_question_mark_in_json_is_no_condition(page):
    data = '<script type="application/ld+json">{`\n{\n  "@type": "Question",\n  "name": "Is it free?"\n}`}</script>'
    record = page("a.mdx", f'{data}\n\nIt is free. {{plan === "staff" ? "SECRET" : ""}}')
    assert record.message.text == "It is free."
    assert ["plan ===" in note for note in record.notes] == [True]
