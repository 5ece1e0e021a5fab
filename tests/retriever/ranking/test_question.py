import pytest

from firstline.inference.conversation_encoder import EARLIER_MESSAGES
from firstline.v1.common_pb2 import ROLE_CUSTOMER, Turn
from firstline.v1.retriever_pb2 import RetrieveRequest, Standalone
from firstline_retriever.ranking.question import question_of


def asked(standalone, *earlier, subject=""):
    history = [Turn(role=ROLE_CUSTOMER, text=text) for text in earlier]
    request = RetrieveRequest(query="how much?", history=history, subject=subject)
    return question_of(request, Standalone(question=standalone))


def test_the_subject_stays_in_view_after_a_long_run_of_follow_ups():
    question = asked("how much?", "kayak hire", "for two?", "on sundays?", "in winter?", subject="kayak hire")
    assert question.exchange.earlier[:EARLIER_MESSAGES] == ["in winter?", "on sundays?", "kayak hire"]


@pytest.mark.parametrize(
    ("standalone", "rewritten"),
    [
        ("how much?", False),
        ("kayak hire how much?", False),
        ("What does hiring a kayak cost?", True),
        ("What is the deposit policy? how much?", True),
    ],
)
def test_only_words_that_the_customer_never_said_make_a_rewrite(standalone, rewritten):
    assert asked(standalone, "kayak hire").is_rewritten == rewritten
