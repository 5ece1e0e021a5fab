"""Finds a statement that leaves nothing to search for, such as "the code came through" or "I have two questions".

It can name anything, so its meaning is no guide, and two logistic models read its wording: whether it is such a
remark, and whether it opens a subject or closes one. `benchmarks.understanding.fit_wording` fits them.
"""

from itertools import dropwhile

from firstline.text.identifiers import find_order_refs
from firstline.text.wording import chance, weights_of, words_and_pairs
from firstline.v1.common_pb2 import ROLE_CUSTOMER
from firstline.v1.condenser_pb2 import CondenseRequest
from firstline_condenser.acts import Acts, is_rare
from firstline_condenser.classifier.model import Classifier
from firstline_condenser.classifier.parts import parts
from firstline_condenser.classifier.wording import opens_a_question, words
from firstline_condenser.message import Message

# To close on a customer who still has a problem costs more than to ask what the matter is once too often.
CLOSING_FROM, OPENING_FROM = 0.7, 0.5
# The examples are no longer than this, and a longer message nearly always tells something.
MOST_WORDS = 24


def features(tidied: str) -> set[str]:
    said = words(tidied)
    # What is still wrong mostly comes last, so the last clause's words count apart.
    last = (f">{word}" for start, end in parts(tidied)[-1:] for word in words(tidied[start:end]))
    endings = (f"-{word[-2:]}" for word in said if len(word) > 4)
    return {*words_and_pairs(said), *last, *endings, f"#{min(len(said) // 3, 6)}"}


def as_a_remark(message: Message, acts: Acts, request: CondenseRequest, classifier: Classifier) -> Acts | None:
    """Returns other acts for a message that the classifier took to ask something, if it does not."""
    if "ask" not in acts.names or not _may_be_a_remark(message, classifier):
        return None
    found = features(message.whole.text)
    remark, opening = (chance(found, weights_of(model, __package__)) for model in ("remark", "opening"))
    if remark < (OPENING_FROM if opening >= 0.5 else CLOSING_FROM):
        return None
    if opening < 0.5 and any(turn.role != ROLE_CUSTOMER for turn in request.history):
        return Acts([*(act for act in acts.names if act in ("greet", "withdraw")), "acknowledge"], [])
    if "reject" in acts.names:
        return None
    # A trouble "with" something, or a question "about" it, is worth a search if that is anything particular.
    matter = " ".join(dropwhile(lambda word: word not in ("with", "about", "regarding"), words(message.whole.text)))
    particular = any(map(is_rare, classifier.subject_words(matter)))
    return acts._replace(names=[*acts.names, "vague"]) if particular else Acts(["vague"], [])


def _may_be_a_remark(message: Message, classifier: Classifier) -> bool:
    text, settings = message.whole.text, classifier.settings
    return not (
        text.endswith("?")
        or len(words(text)) > MOST_WORDS
        or any(opens_a_question(part.text) for part in message.parts)
        or any(piece.person_only >= settings.person_only_score for piece in (message.whole, *message.parts))
        or find_order_refs(message.own_words, settings.order_ref_pattern)
        # An example, which may be a team's own, is what its labels say.
        or text in classifier.kernel.texts
    )
