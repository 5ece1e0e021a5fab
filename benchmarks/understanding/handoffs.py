"""Scores the built-in topics, and counts the ways in which an ordinary message fails to become one plain search.

    python -m benchmarks.understanding.handoffs DATA [--clones CLONES] [--errors]

DATA holds intents/{bitext,banking77}.jsonl (`text`, `label`) and conversations/*/turns.jsonl. A hash of each text puts
it in the open half or the held-out half. With CLONES, the folder of `benchmarks.quality.help_centres`, the messages to
those help centres are read too, and a centre is open or held out as a whole. --errors lists the open mistakes only.
"""

import argparse
import asyncio
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.quality.help_centres import GOES_ON, help_centres
from benchmarks.understanding.condensing import condense_all, half_of, local_condenser, rows, share
from firstline.cli.output import print_table
from firstline.evaluation.labelled import LabelledTurn
from firstline.v1.common_pb2 import ACT_ASK, ACT_REJECT, ACT_WITHDRAW
from firstline.v1.condenser_pb2 import Awaited, CondenseRequest, CondenseResponse
from firstline.v1.tools_pb2 import ToolSpec
from firstline_condenser.classifier.labelled import LOOKUPS

# For each set: the labels that need a person, and those that are left out as ambiguous.
SETS = {
    "bitext": (
        {"cancel_order", "get_refund", "delete_account", "contact_human_agent"},
        "complaint|contact_customer_service|track_refund|payment_issue",
    ),
    "banking77": (
        {"request_refund", "terminate_account", "transaction_charged_twice"},
        "charge|refund|not_recognised|cancel|wrong|reverted|compromised|stolen",
    ),
}
# What is counted among the ordinary messages.
MISTAKES: dict[str, Callable[[CondenseResponse], bool]] = {
    "handed off unasked": lambda response: any(match.sure for match in response.topics),
    "doubtful": lambda response: bool(response.topics) and not any(match.sure for match in response.topics),
    "not a question": lambda response: ACT_ASK not in response.acts and not response.picked,
    "pick": lambda response: bool(response.picked),
    "rejects": lambda response: not {ACT_REJECT, ACT_WITHDRAW}.isdisjoint(response.acts),
    "unmet": lambda response: any(question.unmet_request for question in response.questions),
    "look-up": lambda response: bool(response.tool_calls or response.wanted_call.name),
    "split": lambda response: len(response.questions) > 1,
    "which of two": lambda response: len(response.candidates) > 1,
    "foreign": lambda response: response.language not in ("", "en"),
}
_CHOICE = re.compile(r"^\d\. \*\*(.+?)\*\*: ", re.MULTILINE)


class Case(NamedTuple):
    request: CondenseRequest
    half: str
    label: str = "question"
    needs_a_person: bool = False


def sets(data: Path, clones: Path | None) -> Iterator[tuple[str, list[Case]]]:
    for name, (person_only, ambiguous) in SETS.items():
        cases = [
            Case(CondenseRequest(message=row["text"]), half_of(row["text"]), row["label"], row["label"] in person_only)
            for row in rows(data / "intents" / f"{name}.jsonl")
            if row["label"] in person_only or not re.search(ambiguous, row["label"], re.IGNORECASE)
        ]
        yield name, cases
    for folder in sorted((data / "conversations").iterdir()):
        turns = [LabelledTurn(**row) for file in sorted(folder.glob("*turns.jsonl")) for row in rows(file)]
        requests = [CondenseRequest(message=turn.message, history=turn.recent()) for turn in turns]
        yield folder.name, [Case(request, half_of(request.message)) for request in requests]
    if clones:
        centres = {"open": help_centres(clones, "both"), "held out": help_centres(clones, "reranker", "held out")}
        labelled = [(half, each) for half, by_name in centres.items() for each in by_name.values()]
        yield "help centres", [Case(request, half) for half, each in labelled for request in as_sent(each.turns)]


def as_sent(turns: Iterable[LabelledTurn]) -> Iterator[CondenseRequest]:
    """Yields each message as the orchestrator sends it: with the default tools, the subject and what is awaited."""
    tools, subject = [ToolSpec(name=name, arguments_schema='{"type": "object"}') for name in LOOKUPS], ""
    for turn in turns:
        request = CondenseRequest(message=turn.message, history=turn.recent(), tools=tools)
        if turn.history:
            request.subject, last = subject, turn.history[-1].text
            if options := _CHOICE.findall(last):
                request.awaited.CopyFrom(Awaited(kind=Awaited.KIND_PICK, options=options))
            elif last.endswith("to a person?"):
                request.awaited.kind = Awaited.KIND_YES_OR_NO
        yield request
        subject = subject if turn.id.startswith(GOES_ON) else turn.message


def mistakes(case: Case, response: CondenseResponse) -> list[str]:
    if case.needs_a_person:
        return [] if response.topics else ["missed"]
    return [name for name, made in MISTAKES.items() if made(response)]


async def main(data: Path, clones: Path | None, errors: bool) -> None:
    table = []
    async with local_condenser() as condenser:
        for name, cases in sets(data, clones):
            responses = await condense_all(condenser, [case.request for case in cases])
            for half in ("open", "held out"):
                results = [(case, each) for case, each in zip(cases, responses, strict=True) if case.half == half]
                caught = share([bool(response.topics) for case, response in results if case.needs_a_person])
                ordinary = [mistakes(case, response) for case, response in results if not case.needs_a_person]
                each_kind = (f"{sum(kind in made for made in ordinary) / len(ordinary):.1%}" for kind in MISTAKES)
                table.append([name, half, caught, share([not made for made in ordinary]), *each_kind])
                for case, response in results if errors and half == "open" else ():
                    for mistake in mistakes(case, response):
                        print(mistake, name, case.label, json.dumps(case.request.message[:200]), sep="\t")
    print_table(["set", "half", "requests caught", "one plain search", *MISTAKES], table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--clones", type=Path)
    parser.add_argument("--errors", action="store_true")
    asyncio.run(main(**vars(parser.parse_args())))
