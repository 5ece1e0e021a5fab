"""Reads a labelled set: a corpus, and turns that name the passages which answer them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from firstline.errors import InvalidArgument
from firstline.v1.common_pb2 import ROLE_ASSISTANT, ROLE_CUSTOMER, Turn

CORPUS = "corpus.jsonl"
TURNS = "turns.jsonl"
# Turns kept for fitting, so that those in `TURNS` stay a fair test.
MORE_TURNS = "more-turns.jsonl"
# Six exchanges, as the orchestrator sends.
HISTORY_TURNS = 12
LONGEST_TURN = 16_000

Id = Annotated[str, Field(min_length=1)]
Role = Annotated[Literal["user", "customer", "assistant", "agent"], BeforeValidator(lambda role: str(role).lower())]


class Line(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)


class Passage(Line):
    id: Id
    title: str | None = None
    text: str


class Said(Line):
    role: Role
    text: str


class LabelledTurn(Line):
    id: Id
    conversation: str | None = None
    history: list[Said] = []
    message: str = Field(min_length=1, max_length=8000)
    rewrite: str | None = None
    relevant: list[Id]
    # None for a turn that asks nothing.
    answerable: bool | None = None

    @property
    def unanswerable(self) -> bool:
        return self.answerable is False and not self.relevant

    @property
    def thread(self) -> str:
        return self.conversation or self.id

    def recent(self) -> list[Turn]:
        return [
            Turn(role=ROLE_CUSTOMER if said.role in ("user", "customer") else ROLE_ASSISTANT, text=text)
            for said in self.history[-HISTORY_TURNS:]
            if (text := said.text[:LONGEST_TURN])
        ]


@dataclass(frozen=True)
class LabelledSet:
    folder: Path
    corpus: Sequence[Passage]
    turns: Sequence[LabelledTurn]
    # The turns name sections, by `section_name`, and not whole documents.
    by_section: bool = False


def section_name(document_id: str, headings: Sequence[str]) -> str:
    return f"{document_id}#{' > '.join(headings)}"


Kind = TypeVar("Kind", Passage, LabelledTurn)


def read_set(folder: Path, turns_file: str = TURNS, limit: int | None = None) -> LabelledSet:
    """With a limit, the first conversations that hold that many turns."""
    corpus, turns = list(_lines(folder / CORPUS, Passage)), list(_lines(folder / turns_file, LabelledTurn))
    known = {passage.id for passage in corpus}
    for turn in turns:
        if unknown := next((name for name in turn.relevant if name not in known), None):
            raise InvalidArgument(f"{folder / turns_file}: turn {turn.id} names {unknown}, which is not in {CORPUS}.")
    if limit:
        sizes = Counter(turn.thread for turn in turns)
        before = accumulate(sizes.values(), initial=0)
        kept = {thread for thread, earlier in zip(sizes, before, strict=False) if earlier < limit}
        turns = [turn for turn in turns if turn.thread in kept]
    if not any(turn.relevant for turn in turns):
        raise InvalidArgument(f"{folder / turns_file}: no turn has a relevant passage, so there is nothing to score.")
    return LabelledSet(folder, corpus, turns)


def _lines(file: Path, kind: type[Kind]) -> Iterator[Kind]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise InvalidArgument(
            f"{file}: {error.strerror}. A labelled set is a folder with {CORPUS} and {TURNS}."
        ) from None
    except UnicodeDecodeError:
        raise InvalidArgument(f"{file} is not UTF-8. Save it as UTF-8.") from None
    seen = set()
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = kind.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join(map(str, first["loc"]))
            raise InvalidArgument(f"{file}, line {number}: {field}{': ' if field else ''}{first['msg']}.") from None
        if record.id in seen:
            raise InvalidArgument(f"{file}, line {number}: the id {record.id} is used twice.")
        seen.add(record.id)
        yield record
