import pytest

from firstline.v1.retriever_pb2 import Passage
from firstline_orchestrator.deciding.wording import listing
from firstline_orchestrator.playbook.model import Playbook

VOICE = Playbook().voice("en")
LOCKERS = Passage(
    title="Lockers",
    text="Lockers stand beside the pool. Each takes a coin.\n\n- Towels may be left **overnight** for a fee.",
)


@pytest.mark.parametrize(
    ("question", "line"),
    [
        ("can i leave a towel in a locker overnight", "Towels may be left overnight for a fee."),
        ("where are the lockers", "Lockers stand beside the pool. Each takes a coin. Towels"),
        ("how much?", "Lockers stand beside the pool."),
    ],
)
def test_a_choice_shows_the_sentence_that_speaks_of_the_question_or_else_its_opening(question, line):
    assert listing([[LOCKERS]], 4, question, VOICE).startswith(f"1. **Lockers**: {line}")


def test_a_choice_names_its_further_sections_as_plain_text():
    further = [Passage(title="Lockers", breadcrumb=["Keys", name], text="Ask.") for name in ("**Lost** key", "Deposit")]
    assert listing([[LOCKERS, *further]], 4, "", VOICE).endswith("(Also: Lost key; Deposit) [4]")
