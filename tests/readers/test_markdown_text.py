import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstline.readers.markdown_text import clean_markdown

CODE = "```jsx\nimport X from 'x';\n\n\n# no heading {#id}\n  <div>![a](b) &amp; <!-- c --></div>\n:::tip\n```"
CLEANED = [
    ("import A, {\n  B,\n} from '@site/a';\nimport './a.css';\n\nText", "Text"),
    ("export const A = () => (\n  <b>x</b>\n\n);\n\nText", "Text"),
    (":::tip[Good to know]\nText\n:::", "Good to know\n\nText"),
    ('!!! note "Title"\n\n    Text', "Title\n\nText"),
    ("> [!WARNING]\n> Text", "> Text"),
    ('{% hint style="info" %}\nText\n{% endhint %}', "Text"),
    ("## Limit <Optional /> {#limit}", "## Limit (optional)"),
    ('<div class="x">\n<img alt="a > b" src={url(\'a.png\')} />\n</div>\n\nText<hr / >', "Text"),
    ("A ![shot](a_(1).png) [![badge](b.svg)](https://b.example)B", "A  B"),
    ('<Cta\n  text="Buy"\n  style={{a: {b: 1}}}\n/>\n\nText', "Buy\n\nText"),
    ('<head>\n<script>{`\n{"a": 1}\n`}</script>\n</head>\n\nText', "Text"),
    ("Text<!-- secret\n\nnote -->{/* secret */}", "Text"),
    ("<details>\n<summary>\n\n## More\n\n</summary>\nText\n</details>", "## More\n\nText"),
    ("<h3>\n  Step\n</h3>\nText", "### Step\n\nText"),
    (
        'Use <b>this</b> <a href="https://a.example">link</a> &amp; <kbd>K</kbd>',
        "Use **this** [link](https://a.example) & `K`",
    ),
    ("<table><tr><th>A</th></tr><tr><td>`<b>`</td></tr></table>", "| A |\n| --- |\n| `<b>` |"),
    ("| <div style={{a: 1}}>A</div> | b<br/>c |", "|   A   | b c |"),
    ('<Code language="js">{example(1)}</Code>\n\nText', "Text"),
    ("See [plans](./plans.md) and [this][1].\n\n[1]: https://a.example", "See plans and [this](https://a.example)."),
    (
        '<Tabs>\n  <Tab label="Mac">\n\n    1. Run:\n\n       ```sh\n       a <b>\n       ```\n\n  </Tab>\n</Tabs>',
        "**Mac**\n\n1. Run:\n\n   ```sh\n   a <b>\n   ```",
    ),
    ("Run:\n\n    <script src=a></script>", "Run:\n\n```\n<script src=a></script>\n```"),
    ("<pre><code>&lt;b&gt;x&lt;/b&gt;</code></pre>", "```\n<b>x</b>\n```"),
]


@pytest.mark.parametrize(("source", "text"), CLEANED)
def test_markup_goes_and_what_a_reader_sees_stays(source, text):
    assert clean_markdown(source) == text


@pytest.mark.parametrize(
    "text",
    [
        CODE,
        "- Step\n\n  ~~~\n  <b>x</b>\n  ~~~\n  - Inner",
        "> ```\n> <b>x</b>\n> ```",
        "Put `<script>` and ``a ` <b>`` in the head.",
        "Replace <your-domain>, <API_KEY> and {name} in List<String> if a < b > c.",
        "Mail <help@example.com> or open <https://a.example>.",
        "import your contacts from a file\n\nexport default settings first",
        "Heading\n---\n\n- [ ] Task [1]",
        "https://a.example/?a=1&copy=2",
    ],
)
def test_code_placeholders_and_prose_are_untouched(text):
    assert clean_markdown(text) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("### Contents {#contents}\n\n- Filled in here\n{:toc}\n\nPrune in May.", "Prune in May."),
        ("## On this page\n{: .no_toc }\n\n1. TOC\n{:toc}\n\nPrune in May.", "Prune in May."),
        ("[[_TOC_]]\n\nPrune in May.", "Prune in May."),
        ("## Roses\n\n[TOC]\n\nPrune in May.", "## Roses\n\nPrune in May."),
    ],
)
def test_a_generated_table_of_contents_goes_with_its_heading_and_no_other(source, text):
    assert clean_markdown(source) == text


def test_links_are_made_absolute_against_the_page():
    cleaned = clean_markdown("[a](../plans.md#pro) [b](/x) [c](javascript:alert(1))", "https://h.example/docs/sso/okta")
    assert cleaned == "[a](https://h.example/docs/plans#pro) [b](https://h.example/x) c"


@given(st.lists(st.sampled_from([source for source, _ in CLEANED[:-3]]), max_size=4), st.integers(0, 4))
def test_a_code_block_survives_whatever_is_around_it(sources, position):
    sources.insert(position, CODE)
    assert CODE in clean_markdown("\n\n".join(sources))


@given(
    st.lists(
        st.sampled_from([*"<>{}[]()`\n /=\"'&;#!:-\ue000\ue0010", "```", "<a href='", "</a>", "<ul>", "</ul>", "    "])
    )
)
def test_no_text_crashes_it_or_leaves_a_placeholder(pieces):
    assert "\ue000" not in clean_markdown("".join(pieces), "https://h.example/")
