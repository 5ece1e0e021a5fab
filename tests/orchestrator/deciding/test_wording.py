import pytest

from firstline.v1.retriever_pb2 import Passage
from firstline_orchestrator.deciding.wording import listing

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
    assert listing([LOCKERS], 4, question).startswith(f"1. **Lockers**: {line}")
