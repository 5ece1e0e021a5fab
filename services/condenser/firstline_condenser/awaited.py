"""Reads a message as the reply that the agent is waiting for."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict

from firstline.text.identifiers import find_order_refs
from firstline.text.options import option_named
from firstline.v1.condenser_pb2 import Awaited, CondenseRequest, CondenseResponse
from firstline.v1.tools_pb2 import ToolCall, ToolSpec
from firstline_condenser.acts import Acts, is_clear_yes
from firstline_condenser.calls.arguments import corrections, is_same, order_argument, surely_given_in, value_in_reply
from firstline_condenser.calls.schemas import is_free_text, is_prose, shapes_of, takes, tool_call
from firstline_condenser.classifier.model import Classifier
from firstline_condenser.classifier.wording import opens_a_question, words
from firstline_condenser.message import Message
from firstline_condenser.picks import described_pick, paraphrased_pick

# Said alone to an agent that is waiting, these call off what it is doing, and are not about a subscription.
_CALLS_IT_OFF = frozenset({"cancel", "it", "that", "this", "please", "no", "just", "actually", "the", "request"})
# A question that opens so may offer a value, as "how about 20?" does.
_SUGGESTS = re.compile(r"(?:how|what) about |(?:can|could|would) ")
# A reply that does one of these is no attempt at a value.
_NO_ATTEMPT = frozenset({"no", "withdraw", "thank", "goodbye", "greet", "acknowledge", "ask_identity", "auto_reply"})


class Reply(NamedTuple):
    """The message is this reply and nothing else."""

    acts: Sequence[str]
    picked: int = 0
    call: ToolCall | None = None
    # No valid value was found, so the call is kept only if the message turns out to be nothing else.
    lacks_value: bool = False


async def read_reply(message: Message, acts: Acts, request: CondenseRequest, classifier: Classifier) -> Reply | None:
    """Returns nothing when the message should be read as any other."""
    awaited = request.awaited
    tool = next((tool for tool in request.tools if tool.name == awaited.call.name), None)
    arguments: dict[str, Any] = MessageToDict(awaited.call.arguments)
    proposed = tool if awaited.kind == Awaited.KIND_YES_OR_NO else None
    yes = is_clear_yes(message, classifier, _words_of(awaited.call.name, arguments, classifier) if proposed else ())
    # The classifier sees every reference as the word "order", so "yes, cancel ORD-2" could pass for a yes to ORD-1.
    named = find_order_refs(message.own_words, classifier.settings.order_ref_pattern)
    yes = yes and all(any(is_same(ref, value) for value in arguments.values()) for ref in named)
    if awaited.kind == Awaited.KIND_PICK:
        place = option_named(message.own_words, awaited.options) or int(yes and len(awaited.options) == 1)
        if place := place or (0 if "reject" in acts.names else described_pick(message.whole.text, awaited.options)):
            return Reply(["pick"], picked=place)
        # With several parts, as in "none of those, the email is fine", the reply says more than a pick does.
        if len(message.parts) == len(acts.substance) == 1 and (
            place := await paraphrased_pick(message.parts[0], awaited.options, classifier)
        ):
            return Reply(["pick"], picked=place)
        if list(acts.names) == ["no"]:
            return Reply(["reject", "no"])
    asks_whether = tool and any(shape.get("type") == "boolean" for shape in shapes_of(tool, awaited.argument))
    if asks_whether and (yes or list(acts.names) == ["no"]):
        return Reply(["supply"], call=tool_call(awaited.call.name, arguments | {awaited.argument: yes}))
    if yes and tool and awaited.kind == Awaited.KIND_DETAIL and "acknowledge" not in acts.names:
        # A yes does not say which, so the question is asked again.
        return Reply(["supply"], call=awaited.call)
    if yes:
        return Reply(["yes", *(["acknowledge"] if "acknowledge" in acts.names else [])])
    said = set(words(message.whole.text))
    if awaited.kind in (Awaited.KIND_YES_OR_NO, Awaited.KIND_DETAIL) and "cancel" in said and said <= _CALLS_IT_OFF:
        # To "Cancel ORD-1?", "cancel" could mean either.
        return Reply(["doubt" if proposed and "cancel" in proposed.name and "no" not in said else "withdraw"])
    if proposed:
        return _answer_to_proposal(message, acts, proposed, arguments, classifier)
    if tool and awaited.kind == Awaited.KIND_DETAIL:
        return _detail(message, acts, tool, awaited, arguments, classifier)
    return None


def changes_the_subject(afresh: CondenseResponse, reply: Reply) -> bool:
    """Says whether a reply that lacks the awaited value is, read by itself, plainly about something else."""
    other_call = reply.call is not None and afresh.wanted_call.name not in ("", reply.call.name)
    return other_call or any(match.sure for match in afresh.topics)


def _words_of(name: str, arguments: dict[str, Any], classifier: Classifier) -> set[str]:
    """Returns the words of a proposal, but for any that could turn a yes into something else."""
    own = words(classifier.tidy(" ".join([name.replace("_", " "), *map(str, arguments.values())])))
    vocabulary = classifier.vocabulary
    return {word for word in own if word not in vocabulary["no"] | vocabulary["doubt"] or word in words(name)}


def _answer_to_proposal(
    message: Message, acts: Acts, tool: ToolSpec, arguments: dict[str, Any], classifier: Classifier
) -> Reply | None:
    if any(_asks_a_question(part.text) for part in acts.substance):
        return None
    changed = corrections(message.own_words, tool, arguments, classifier.settings.order_ref_pattern)
    # "Cancel ORD-2" corrects a proposal to cancel ORD-1, and is a new request after any other proposal.
    requests = any(part.person_only >= classifier.settings.label_score for part in acts.substance)
    repeats = tool.name.lower().partition("_")[0] in words(message.whole.text)
    if changed and not _stalls(message, classifier.settings.label_score) and (repeats or not requests):
        kept = {name: value for name, value in (arguments | changed).items() if value is not None}
        return Reply(["supply"], call=tool_call(tool.name, kept))
    if any(is_same(message.own_words.strip(" ."), str(value).removesuffix(".0")) for value in arguments.values()):
        # To repeat a value is neither a yes nor a no, so the proposal is made again.
        return Reply(["supply"], call=tool_call(tool.name, arguments))
    said = set(words(message.whole.text)) - _words_of(tool.name, arguments, classifier)
    if acts.substance and said <= classifier.vocabulary["no"] and said & {"no", "not", "don't", "never"}:
        return Reply(["no"])
    return None


def _detail(
    message: Message, acts: Acts, tool: ToolSpec, awaited: Awaited, arguments: dict[str, Any], classifier: Classifier
) -> Reply | None:
    settings, name, text = classifier.settings, awaited.argument, message.own_words
    value = value_in_reply(text, tool, name, settings.order_ref_pattern)
    if name != order_argument(tool) and is_free_text(tool, name):
        if not _is_free_text_value(message, acts, is_prose(tool, name), settings.no_search_score):
            return None
        return Reply(["supply"], call=tool_call(tool.name, arguments | ({} if value is None else {name: value})))
    if (
        value is None
        and (place := option_named(text, awaited.options))
        and takes(tool, name, awaited.options[place - 1])
    ):
        value = awaited.options[place - 1]
    questions = [part.text for part in acts.substance if _asks_a_question(part.text)]
    # The reply may give the other details too, as in "ORD-1, to 5 Elm St".
    given = surely_given_in(text, tool, settings.order_ref_pattern)
    others = {other: each for other, each in given.items() if other != name and not is_same(each, value)}
    if value is not None and (name == order_argument(tool) or all(map(_SUGGESTS.match, questions))):
        stalls = isinstance(value, int | float) and len(words(message.whole.text)) > 2 and name not in given
        if not (stalls and _stalls(message, settings.label_score)):
            return Reply(["supply"], call=tool_call(tool.name, others | arguments | {name: value}))
    if questions or _is_another_matter(message, acts, settings.no_search_score):
        return None
    return Reply(["supply"], call=tool_call(tool.name, arguments | others), lacks_value=True)


def _is_another_matter(message: Message, acts: Acts, least: float) -> bool:
    """Says whether a reply with no value is a no, small talk, a request for a person, or a new problem."""
    said, scores = words(message.whole.text), message.whole.scores
    if any(part.person_only >= least for part in acts.substance):
        return True
    if any(word.isdigit() for word in said):
        return len(said) > 2 and _stalls(message, least)
    if not acts.substance:
        return not _NO_ATTEMPT.isdisjoint(acts.names)
    return "withdraw" in acts.names or (len(said) > 3 and scores["ask"] - scores["other"] >= least)


def _is_free_text_value(message: Message, acts: Acts, prose: bool, least: float) -> bool:
    if any(_asks_a_question(part.text) or part.scores["human_handoff"] >= least for part in acts.substance):
        return False
    if prose:
        if not acts.substance and ("withdraw" in acts.names or _stalls(message, least)):
            return False
        return (
            bool(acts.substance) or not {"reject", "vague"}.isdisjoint(acts.names) or len(words(message.whole.text)) > 3
        )
    if _stalls(message, least) or any(part.person_only >= least for part in acts.substance):
        return False
    if any(letter.isdigit() or letter == "@" for letter in message.whole.text):
        return True
    # With no digit, what reads like a request or a problem is a new subject.
    scores = message.whole.scores
    return bool(acts.substance) and (len(words(message.whole.text)) < 3 or scores["ask"] - scores["other"] < least)


def _stalls(message: Message, least: float) -> bool:
    """ "Give me 2 minutes" has a number, but is no value."""
    return message.whole.scores["acknowledge"] >= least


def _asks_a_question(tidied: str) -> bool:
    """A name such as "Will Smith" opens as a question does, and "5 Elm St?" only ends as one."""
    return opens_a_question(tidied) and (len(words(tidied)) > 2 or tidied.endswith("?"))
