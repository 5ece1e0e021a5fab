"""A message in its conversation, as a vector that is near the embedder's vectors of the passages that answer it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstline.inference.adapters import adapter_of
from firstline.inference.network import Floats, Network
from firstline.inference.onnx_network import OnnxNetwork
from firstline.inference.settings import InferenceSettings
from firstline.inference.tokenizer import Tokenizer, Tokens
from firstline.inference.workers import Workers

# The adapter was trained on this many tokens of the message, of each of a few earlier ones, and of the last reply.
MESSAGE_TOKENS, EARLIER_TOKENS, REPLY_TOKENS = 96, 20, 48
EARLIER_MESSAGES = 3
# What the conversation's vector weighs against the message's, when the message surely goes on with its subject.
CONTEXT_WEIGHT = 0.5


class Exchange(NamedTuple):
    message: str
    # What the customer said before, latest first.
    earlier: Sequence[str] = ()
    reply: str = ""


class InContext(NamedTuple):
    vector: Floats
    # The chance that the message goes on with the conversation's subject.
    continuity: float


def tokens_of(exchange: Exchange, tokenizer: Tokenizer) -> Tokens:
    """The message is the first text of a pair, and the conversation the second."""
    message = tokenizer.beginning(exchange.message, MESSAGE_TOKENS).ids
    if not exchange.earlier:
        return tokenizer.join(message)
    context, bar = [], tokenizer.ids("|")
    for said in exchange.earlier[:EARLIER_MESSAGES]:
        context += tokenizer.beginning(said, EARLIER_TOKENS).ids + bar
    return tokenizer.join(message, context + bar + tokenizer.beginning(exchange.reply, REPLY_TOKENS).ids)


class ConversationEncoder:
    def __init__(self, network: Network, workers: Workers) -> None:
        self._network = network
        self._workers = workers
        self.read_one(Exchange("Warm up."))

    async def read(self, exchanges: Sequence[Exchange]) -> list[InContext]:
        return await self._workers.map(self.read_one, exchanges, rank=0)

    def read_one(self, exchange: Exchange) -> InContext:
        """Blocks."""
        # Each segment's row is its mean vector, followed by the log-odds of continuity.
        message, context = self._network([tokens_of(exchange, self._network.tokenizer)]).reshape(2, -1)
        continuity = 0.5 + 0.5 * math.tanh(message[-1] / 2) if exchange.earlier else 0
        vector = message[:-1] + CONTEXT_WEIGHT * continuity * context[:-1]
        return InContext(vector / np.linalg.norm(vector), continuity)


def load_conversation_encoder(name: str, settings: InferenceSettings, workers: Workers) -> ConversationEncoder | None:
    """Returns None for an embedder that has no adapter. It reads one short text a search, so it stays on the CPU."""
    return (
        ConversationEncoder(OnnxNetwork(name, "converse", settings), workers) if adapter_of(name, "converse") else None
    )
