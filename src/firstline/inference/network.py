"""What the embedder and the cross-encoder need of a back end."""

from collections.abc import Sequence
from typing import Literal, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from firstline.errors import FailedPrecondition
from firstline.inference.tokenizer import Tokenizer, Tokens

# The last two read a message in the light of its conversation: one embeds it, and one scores a passage for it.
Task = Literal["embed", "rerank", "converse", "rerank_conversation"]
RERANKING: tuple[Task, ...] = ("rerank", "rerank_conversation")
Floats = NDArray[np.float32]
Item = TypeVar("Item")


class UnsupportedModel(FailedPrecondition):
    """The ONNX path cannot run this model, though sentence-transformers may."""


class Network(Protocol):
    backend: str
    tokenizer: Tokenizer
    # The longest input, special tokens included.
    max_length: int
    # How many inputs one call should carry, and how many calls may run at once.
    batch_size: int
    workers: int

    def __call__(self, batch: Sequence[Tokens]) -> Floats:
        """A row for each input: its pooled vector, or its one raw logit."""


def in_batches(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
