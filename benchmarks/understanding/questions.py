"""Scores how the questions of one message are told apart, on messages put together from those to real help centres.

    python -m benchmarks.understanding.questions CLONES [--errors]

CLONES is the folder of `benchmarks.quality.help_centres`. --errors lists the mistakes on the open centres only.
"""

import argparse
import asyncio
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.quality.help_centres import GOES_ON, help_centres
from benchmarks.understanding.condensing import condense_all, local_condenser, share
from firstline.cli.output import print_table
from firstline.evaluation.labelled import LabelledTurn
from firstline.v1.condenser_pb2 import CondenseRequest
from firstline_condenser.classifier.wording import opens_a_question

JOINS = ("? ", "? Also, ", " and ", ", and ", " also ", "? and ", ", ")
GIVEN_UP = ("I was going to {} but {}", "was about to {}, but actually {}", "I had planned to {}. Instead, {}")
HOW = "how do i "


def messages(turns: Sequence[LabelledTurn]) -> Iterator[tuple[str, str, list[str]]]:
    """Yields the kind of each message, its text and the questions in it."""
    openers = [turn.message.rstrip("?") for turn in turns if not turn.history]
    asked = [text for text in openers if opens_a_question(text.lower()) and set(text).isdisjoint(".,?")]
    aims = [text[len(HOW) :] for text in asked if text.lower().startswith(HOW)]
    chance = random.Random(0)
    for question in asked:
        other = chance.choice([text for text in asked if text != question])
        yield "two questions", f"{other}{chance.choice(JOINS)}{question}", [other, question]
        if others := [aim for aim in aims if aim not in question]:
            yield "a plan given up", chance.choice(GIVEN_UP).format(chance.choice(others), question), [question]
    for turn in turns:
        if turn.id.startswith(GOES_ON) and len(turn.history) == 2 and turn.history[0].text.rstrip("?") in asked:
            both = f"{turn.history[0].text.rstrip('?')}? {turn.message.rstrip('?')}"
            yield "a question and its follow-up", both, [both]


async def main(clones: Path, errors: bool) -> None:
    outcomes: dict[str, tuple[list[bool], list[bool]]] = {}
    async with local_condenser() as condenser:
        for held_out, use in enumerate(("both", "held out")):
            cases = [case for centre in help_centres(clones, use).values() for case in messages(centre.turns)]
            responses = await condense_all(condenser, [CondenseRequest(message=text) for _, text, _ in cases])
            for (kind, text, questions), response in zip(cases, responses, strict=True):
                found = [question.text.rstrip("?") for question in response.questions]
                outcomes.setdefault(kind, ([], []))[held_out].append(found == questions)
                if errors and not held_out and found != questions:
                    print(kind, text, found, sep="\t")
    print_table(["", "open", "held out"], [[kind, *map(share, halves)] for kind, halves in outcomes.items()])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--errors", action="store_true")
    asyncio.run(main(**vars(parser.parse_args())))
