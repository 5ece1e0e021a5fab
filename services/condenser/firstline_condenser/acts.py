"""From the classifier's scores to what a message does."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from firstline.language.dictionaries import dictionaries
from firstline.text.leaning import lean_of
from firstline.text.words import subject_words
from firstline.v1.common_pb2 import ROLE_CUSTOMER
from firstline.v1.condenser_pb2 import Awaited, CondenseRequest
from firstline_condenser.classifier.labelled import LEARNED_ACTS
from firstline_condenser.classifier.model import Classifier, Scored
from firstline_condenser.classifier.wording import declined, opens_a_question, words
from firstline_condenser.former_plans import tells_a_former_plan
from firstline_condenser.message import Message, Part

_BESIDE_ASKING = tuple(act for act in LEARNED_ACTS if act != "ask")
# Whatever else a yes holds, such as a question mark or a thumb down, may change its meaning.
_BESIDE_A_YES = frozenset(" \n'’,.!-:;()¡。、👍✅🙂😊🙏\ufe0f")
_PLAINLY_YES = frozenset({"yes", "yeah", "yep", "yup"})
_AROUND_A_PROPOSAL = _PLAINLY_YES | frozenset("ahead and do go i it make my please send that the this to want".split())  # noqa: SIM905
# A word that makes up more than this share of English text, such as "either", names no subject by itself.
_EVERYDAY = 5e-5
# Small talk needs this much more of a score for each word that none of its examples has.
_FOR_AN_UNKNOWN_WORD = 0.1
# From this cosine to the subject or to the answer, a report of trouble is about that answer.
_SAME_SUBJECT = 0.4
_CONTRASTS = frozenset({"but", "actually", "instead", "however", "though"})
_DENIES = frozenset({"no", "not", "never", "nothing", "still", "can't", "don't", "doesn't", "didn't", "isn't", "won't"})


class Acts(NamedTuple):
    names: Sequence[str]
    # These parts ask something, or tell what is wrong.
    substance: Sequence[Part]
    # The message also tells of a plan that no longer holds, or announces a new subject, outside those parts.
    has_a_preamble: bool = False


async def read_acts(message: Message, request: CondenseRequest, classifier: Classifier) -> Acts:
    """Reads all but a yes, a pick and a supplied detail, which depend on what is awaited."""
    settings = classifier.settings
    if _is_automatic(message, settings.label_score):
        return Acts(["auto_reply"], [])
    by_part = [_acts_of(part, classifier) for part in message.parts]
    if len(by_part) > 1 and "ask" not in (overall := _acts_of(message.whole, classifier)):
        # "Thanks, Maria" is thanks, though a name alone is not.
        by_part = [
            overall if "ask" in acts and _may_be_a_name(part, message, classifier) else acts
            for part, acts in zip(message.parts, by_part, strict=True)
        ]
    within_a_question: set[int] = set()
    for place, (before, part) in enumerate(pairwise(message.parts), 1):
        if "ask" in by_part[place - 1] and _narrows(message.own_words[before.end : part.start], part, classifier):
            by_part[place] = {"ask"}
            if opens_a_question(before.text):
                within_a_question.add(part.start)
    if taken_back := max((place for place, acts in enumerate(by_part) if "withdraw" in acts), default=0):
        # What comes before "but I changed my mind" is what is taken back, unless it is a question.
        by_part = [
            acts - {"ask"} if place < taken_back and not opens_a_question(part.text) else acts
            for place, (part, acts) in enumerate(zip(message.parts, by_part, strict=True))
        ]
    announces = [part.scores["new_subject"] >= settings.label_score for part in message.parts]
    moves_on = any(announces)
    if moves_on:
        # From "different question" on, nothing is about the last answer.
        turn = announces.index(True)
        by_part[turn:] = [acts - {"reject"} or {"vague"} for acts in by_part[turn:]]
    offered = request.awaited.kind == Awaited.KIND_PICK
    if offered:
        # What is told after choices is the "tell me more" that they invite, since no answer has been tried yet.
        by_part = [acts - {"reject"} if "ask" in acts else acts for acts in by_part]
    names = {act for acts in by_part for act in acts}
    asking = [part for part, acts in zip(message.parts, by_part, strict=True) if "ask" in acts]
    substance = _without_a_disavowal(_without_a_former_plan(asking, message, settings.label_score))

    answered = any(turn.role != ROLE_CUSTOMER for turn in request.history)
    answered = answered and request.awaited.kind != Awaited.KIND_MATTER
    tried = answered and not (moves_on or offered)
    told = [part for part in substance if part.start not in within_a_question]
    if tried and "reject" not in names and await _reports_failure(told, request, classifier):
        names.add("reject")
    if "reject" in names and not answered:
        names = names - {"reject"} | ({"vague"} if "no" not in names else set())
    elif "reject" in names and request.subject:
        names.discard("vague")
    if by_part[-1] == {"thank"} and any({"thank"} == acts for acts in by_part[1:-1]):
        # It failed at first and works now.
        names.discard("reject")
    if names & {"ask", "reject", "vague"}:
        names -= {"thank", "goodbye", "acknowledge", "yes"}
    if "ask" in names:
        names -= {"vague", "doubt"}
    if "yes" in names:
        # It is not yet known to be a clear yes.
        names = names - {"yes"} | (set() if names & {"acknowledge", "thank", "no", "withdraw"} else {"doubt"})
    has_a_preamble = moves_on or len(substance) < len(asking)
    return Acts([act for act in LEARNED_ACTS if act in names] or ["acknowledge"], substance, has_a_preamble)


def is_clear_yes(message: Message, classifier: Classifier, proposal: Collection[str]) -> bool:
    """A yes executes an action, so the scores alone do not decide: each word must be known to be harmless.

    Those are the words of the examples of yes, and those of the `proposal`, as in "yes, cancel the order".
    """
    least = classifier.settings.label_score
    said = words(message.whole.text)
    if not all(letter.isalnum() or letter in _BESIDE_A_YES for letter in message.whole.text):
        return False
    if any(opens_a_question(part.text) or _leading(part) in ("no", "doubt", "withdraw") for part in message.parts):
        return False
    if not said:
        return "👍" in message.whole.text or "✅" in message.whole.text
    if said[0] not in _PLAINLY_YES and max(message.parts[0].scores["yes"], message.whole.scores["yes"]) < least:
        return False
    # After a plain "yes", the rest need only lean the same way.
    enough = least / 2 if said[0] in _PLAINLY_YES else least
    return all(_affirms(part, classifier.vocabulary["yes"], proposal, enough) for part in message.parts)


def _affirms(part: Part, harmless: frozenset[str], proposal: Collection[str], least: float) -> bool:
    said = words(part.text)
    if harmless.issuperset(said) and (part.scores["yes"] >= least or _leading(part) == "thank" or said == ["please"]):
        return True
    return not set(said).isdisjoint(proposal) and all(word in proposal or word in _AROUND_A_PROPOSAL for word in said)


def _without_a_former_plan(asking: Sequence[Part], message: Message, least: float) -> Sequence[Part]:
    """Leaves out "I was going to X, but" before a question that stands alone. Before a report of trouble, X holds."""
    at = next((at for at, part in enumerate(asking[:-1]) if tells_a_former_plan(part.text)), len(asking))
    rest = asking[at + 1 :]
    asked = next((place for place, part in enumerate(rest) if opens_a_question(part.text)), None)
    if asked is None or opens_a_question(asking[at].text) or any(_is_trouble(part, least) for part in rest[:asked]):
        return asking
    turns = not _CONTRASTS.isdisjoint(words(message.own_words[asking[at].end : rest[asked].start].lower()))
    stands_alone = any(subject_words(part.text) and not lean_of(part.text) for part in rest[: asked + 1])
    return [*asking[:at], *rest] if turns and stands_alone else asking


def _without_a_disavowal(asking: Sequence[Part]) -> Sequence[Part]:
    """Leaves out "I don't want to X" before "just Y", where Y stands alone. A search would find the pages on X."""
    if len(asking) < 2 or not declined(asking[0].text) or opens_a_question(asking[0].text):
        return asking
    said = words(asking[1].text)
    corrects = not {"just", "only"}.isdisjoint(said[:2]) and len(said) > 3
    return asking[1:] if corrects and not lean_of(asking[1].text) else asking


def _narrows(joint: str, part: Part, classifier: Classifier) -> bool:
    """In "can I print it, no colour" the denial is part of the question. In "I tried it, no luck" it rejects."""
    said = words(part.text)
    denies = joint.strip() == "," and said[:1] in (["no"], ["not"]) and _leading(part) != "withdraw"
    return denies and not (classifier.vocabulary["reject"] | classifier.vocabulary["no"]).issuperset(said)


def _acts_of(piece: Scored, classifier: Classifier) -> set[str]:
    scores, settings = piece.scores, classifier.settings
    if _tells_the_next_step(piece, classifier):
        return {"acknowledge"}
    best = max(_BESIDE_ASKING, key=scores.__getitem__)
    if best in ("reject", "vague") and max(scores["reject"], scores["vague"]) >= settings.label_score:
        acts = {best} | {act for act in ("reject", "vague", "no") if scores[act] >= settings.label_score}
        if _says_what(piece, classifier):
            return {"ask"} if "vague" in acts or opens_a_question(piece.text) else acts | {"ask"}
        return acts
    if best in ("reject", "vague", "auto_reply") or not _is_small_talk(piece, best, classifier):
        return {"ask"}
    return {best} | {act for act in ("acknowledge", "reject") if scores[act] >= settings.label_score}


def _tells_the_next_step(piece: Scored, classifier: Classifier) -> bool:
    """ "I'll ask our landlord" can name anything, so unfamiliar words do not count against it."""
    settings = classifier.settings
    asks = "?" in piece.text or piece.person_only >= settings.person_only_score
    return piece.scores["next_step"] >= settings.label_score and not asks


def _is_small_talk(piece: Scored, act: str, classifier: Classifier) -> bool:
    """The embedding of unfamiliar names or of another language can fall near anything, so the words count too."""
    (english,) = dictionaries(["en"])
    said = words(piece.text)
    unknown = [word for word in said if word not in classifier.vocabulary["smalltalk"]]
    # Thanks and greetings are often addressed to someone by name.
    names = 1 if act in ("thank", "greet", "goodbye") and not opens_a_question(piece.text) else 0
    doubts = max(len(unknown) - names, 0) + max(sum(word not in english for word in unknown) - names, 0)
    least = classifier.settings.no_search_score + _FOR_AN_UNKNOWN_WORD * doubts
    return 2 * len(unknown) <= len(said) and piece.scores["smalltalk"] >= least


def _says_what(piece: Scored, classifier: Classifier) -> bool:
    """Says whether a rejection or a call for help also tells what the matter is."""
    asks, least = piece.scores["ask"], classifier.settings.label_score
    return asks >= least or any(asks >= least / 2 or is_rare(word) for word in classifier.subject_words(piece.text))


def is_rare(word: str) -> bool:
    (english,) = dictionaries(["en"])
    return english.word_usage_frequency(word) < _EVERYDAY


async def _reports_failure(substance: Sequence[Part], request: CondenseRequest, classifier: Classifier) -> bool:
    """ "The reset link is dead" rejects an answer about resetting, and after any other answer is a new problem."""
    troubles = [part for part in substance if _is_trouble(part, classifier.settings.label_score)]
    if not troubles or not request.subject:
        return False
    earlier = [classifier.tidy(text[:400]) for text in (request.subject, request.history[-1].text)]
    vectors = await classifier.meanings.vectors(earlier)
    return any((vectors @ part.vector).max() >= _SAME_SUBJECT for part in troubles)


def _is_trouble(part: Part, least: float) -> bool:
    scores = part.scores
    if opens_a_question(part.text) or part.person_only >= least:
        return False
    trouble = scores["troubleshooting"] + scores["reject"]
    denies = not _DENIES.isdisjoint(words(part.text))
    return trouble + scores["account_access"] >= least if denies else trouble >= 1 - least / 2


def _may_be_a_name(part: Part, message: Message, classifier: Classifier) -> bool:
    written = message.own_words[part.start : part.end]
    said = words(part.text)
    return len(said) == 1 and said[0] not in classifier.vocabulary["ask"] and not (written.isupper() or "?" in written)


def _leading(piece: Scored) -> str:
    return max(LEARNED_ACTS, key=piece.scores.__getitem__)


def _is_automatic(message: Message, least: float) -> bool:
    """A customer may mention being away, so one part is not enough where another asks something."""
    if max(piece.scores["auto_reply"] - piece.scores["ask"] for piece in (message.whole, *message.parts)) < least:
        return False
    sentences = [part for part in message.parts if len(words(part.text)) > 3 and not _refers_elsewhere(part, least)]
    asks = any(part.scores["ask"] - part.scores["auto_reply"] >= 1 - least / 2 for part in sentences)
    return not asks and "?" not in message.whole.text


def _refers_elsewhere(part: Part, least: float) -> bool:
    """An automatic reply tells the reader whom to contact, where a customer asks to be contacted."""
    about_the_writer = not {"i", "me", "us"}.isdisjoint(words(part.text))
    return not about_the_writer and (part.text.startswith("if ") or part.scores["human_handoff"] >= least / 2)
