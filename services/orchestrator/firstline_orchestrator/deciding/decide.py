"""The one function that chooses what kind of reply is sent."""

from dataclasses import replace

from firstline.text.markdown import inert
from firstline.v1 import common_pb2 as common
from firstline.v1 import transcript_pb2 as kinds
from firstline.v1.tools_pb2 import ACTION_STATUS_CANCELLED, Action, ActionStatus
from firstline_orchestrator.deciding import acting, answering, handing_off
from firstline_orchestrator.deciding.decision import Decision
from firstline_orchestrator.deciding.evidence import Evidence
from firstline_orchestrator.deciding.situation import Situation
from firstline_orchestrator.deciding.understanding import Understanding
from firstline_orchestrator.handoff.notice import referral_for
from firstline_orchestrator.handoff.outcomes import outcome_of
from firstline_orchestrator.memory.state import AwaitingConfirmation, AwaitingConsent, AwaitingMatter, AwaitingPick

# The first of these that a message does names the sentence that replies to it.
SMALL_TALK = {
    common.ACT_GOODBYE: "goodbye",
    common.ACT_WITHDRAW: "never_mind",
    common.ACT_NO: "never_mind",
    common.ACT_THANK: "welcome",
    common.ACT_GREET: "greeting",
}
ENDS_WHAT_IS_PENDING = frozenset(SMALL_TALK) - {common.ACT_GREET}


def decide(situation: Situation, understanding: Understanding, evidence: Evidence) -> Decision:
    """Carrying a decision out can bring new evidence, such as an action's outcome. It is then made again with that."""
    state, voice, answered = understanding.state, understanding.voice, evidence.answered
    if situation.waiting and common.ACT_WITHDRAW not in understanding.acts:
        return _while_waiting(situation, understanding)
    proposal = state.awaiting if isinstance(state.awaiting, AwaitingConfirmation) else None
    if answered and (understanding.says_yes or answered.status != ACTION_STATUS_CANCELLED):
        # Without a yes, this is an action that ran in a turn which was cut off before it could say so.
        report = acting.report(situation, understanding, answered)
        return replace(report, state=report.state.but(unsettled_action=answered.status if report.handoff else 0))
    if proposal and understanding.says_yes:
        return Decision(kinds.REPLY_KIND_ACTION, "The customer said yes.", state, execute=proposal)

    if proposal:
        understanding = replace(understanding, state=state.but(awaiting=None))
    decision = _reply(situation, understanding, evidence)
    if proposal and not understanding.wanted:
        rest = () if decision.kind == kinds.REPLY_KIND_SMALLTALK else decision.paragraphs
        why = f"The message is no yes to the proposal, which ends. {decision.why}"
        decision = replace(decision, why=why, paragraphs=[voice.say("not_done"), *rest], action=answered)
    if situation.waiting:
        decision = replace(decision, why=f"The customer takes the request for a person back. {decision.why}")
    just_answered = decision.kind == kinds.REPLY_KIND_ANSWER
    return replace(decision, state=decision.state.but(just_answered=just_answered), withdraw=situation.waiting)


def _reply(situation: Situation, understanding: Understanding, evidence: Evidence) -> Decision:
    state, voice, topic = understanding.state, understanding.voice, understanding.handoff_topic
    if topic and topic.sure:
        referral = referral_for(situation.playbook, topic.name)
        return handing_off.hand_off(situation, understanding, evidence, referral, f"The topic {topic.name} hands off.")
    if isinstance(state.awaiting, AwaitingConsent) and understanding.says_yes:
        referral = referral_for(situation.playbook, state.awaiting.topic)
        return handing_off.hand_off(situation, understanding, evidence, referral, "The customer accepted a person.")
    if understanding.wanted:
        return acting.pursue(situation, understanding, evidence, understanding.wanted)
    if understanding.ambiguous:
        options = tuple(understanding.reading.candidates[:2])
        awaiting = AwaitingPick(options=options, question=understanding.reading.own_words)
        question = voice.say("which", first=inert(options[0]), second=inert(options[1]))
        why = "The message could be about either of two things."
        return Decision(kinds.REPLY_KIND_QUESTION, why, state.but(awaiting=awaiting), [question])
    if (understanding.asks or understanding.look_ups) and not _too_vague(understanding, evidence):
        return answering.answer(situation, understanding, evidence)
    if common.ACT_VAGUE in understanding.acts:
        again = isinstance(state.awaiting, AwaitingMatter)
        question = voice.say(
            "ask_matter_upset" if understanding.upset else "ask_matter_again" if again else "ask_matter"
        )
        why = "The message does not say what it is about."
        return Decision(kinds.REPLY_KIND_QUESTION, why, state.but(awaiting=AwaitingMatter()), [question])
    return _small_talk(situation, understanding)


def _too_vague(understanding: Understanding, evidence: Evidence) -> bool:
    """A message that names only its subject is asked about once, unless the documents plainly speak of that."""
    if common.ACT_VAGUE not in understanding.acts or isinstance(understanding.state.awaiting, AwaitingMatter):
        return False
    unclear = all(each.search and (each.search.doubtful or not each.passages) for each in evidence.findings)
    return unclear and not (understanding.look_ups or understanding.handoff_topic)


def _small_talk(situation: Situation, understanding: Understanding) -> Decision:
    state, voice, acts, playbook = understanding.state, understanding.voice, understanding.acts, situation.playbook
    # An "ok" would accept a proposal, but after a list it only says that the list was seen.
    if isinstance(state.awaiting, AwaitingPick) and understanding.says_yes and common.ACT_ACKNOWLEDGE not in acts:
        why = "A yes does not say which of the options is meant."
        return Decision(kinds.REPLY_KIND_QUESTION, why, state, [voice.say("which_one")])
    sentence = next((name for act, name in SMALL_TALK.items() if act in acts), "listening")
    said = [voice.say(sentence)]
    named = (playbook.agent or playbook.company) and "greeting" not in voice.reworded
    if common.ACT_ASK_IDENTITY in acts or (sentence == "greeting" and named and not situation.history):
        who = "_".join(["identity", *["agent"] * bool(playbook.agent), *["company"] * bool(playbook.company)])
        said = [f"{voice.say(who, agent=inert(playbook.agent), company=inert(playbook.company))} {voice.say('invite')}"]
    # "One moment" leaves a question standing, but an offer of a person is not accepted by some later "ok".
    if not acts.isdisjoint(ENDS_WHAT_IS_PENDING) or isinstance(state.awaiting, AwaitingConsent):
        state = state.but(awaiting=None)
    return Decision(kinds.REPLY_KIND_SMALLTALK, "The message asks for nothing.", state, said)


def _while_waiting(situation: Situation, understanding: Understanding) -> Decision:
    state = understanding.state
    if situation.left_email:
        said = understanding.voice.say("email_saved", email=inert(situation.left_email))
        return Decision(kinds.REPLY_KIND_HANDOFF, "The guest has left an address.", state, [said])
    if state.unsettled_action and not state.reminded:
        said = outcome_of(Action(status=ActionStatus.ValueType(state.unsettled_action)), understanding.voice)
        why = "The action is still waiting for a person."
        return Decision(kinds.REPLY_KIND_HANDOFF, why, state.but(reminded=True), [said])
    if state.reminded or understanding.acts <= {common.ACT_AUTO_REPLY, common.ACT_THANK, common.ACT_ACKNOWLEDGE}:
        return Decision(kinds.REPLY_KIND_UNSPECIFIED, "The message is for the person who is coming.", state)
    why = "A request for a person is waiting, and the customer has not been reminded yet."
    said = understanding.voice.say("still_waiting", words=understanding.voice.say("option_back"))
    return Decision(kinds.REPLY_KIND_HANDOFF, why, state.but(reminded=True), [said])
