"""Scores how well passages answer a customer's message, read with the messages before it."""

from collections.abc import Sequence

from firstline.inference.adapters import adapter_of
from firstline.inference.cross_encoder import CrossEncoder
from firstline.inference.loading import load_network
from firstline.inference.settings import InferenceSettings
from firstline.inference.tokenizer import Beginning, Tokenizer
from firstline.inference.workers import Workers

# It reads this many tokens of the message, of each of a few earlier ones, and of the passage.
MESSAGE_TOKENS, EARLIER_TOKENS, PASSAGE_TOKENS = 64, 16, 192
EARLIER_MESSAGES = 2
# This follows the published model's name, since the two score differently.
SUFFIX = "+conversation"


def query_ids(message: str, earlier: Sequence[str], tokenizer: Tokenizer) -> list[int]:
    """`earlier` is what the customer said before on the same subject, latest first."""
    ids, bar = tokenizer.beginning(message, MESSAGE_TOKENS).ids, tokenizer.ids("|")
    for said in earlier[:EARLIER_MESSAGES]:
        ids += bar + tokenizer.beginning(said, EARLIER_TOKENS).ids
    return ids


class ConversationReranker(CrossEncoder):
    """Its query is the message and then each earlier one, a line each."""

    def _read_query(self, query: str) -> Beginning:
        message, *earlier = query.split("\n")
        return Beginning(query_ids(message, earlier, self._network.tokenizer), whole=True)

    def _read(self, text: str) -> Beginning:
        return self._network.tokenizer.beginning(text, PASSAGE_TOKENS)


def load_conversation_reranker(name: str, settings: InferenceSettings, workers: Workers) -> ConversationReranker | None:
    """Returns None for a cross-encoder that has no adapter."""
    if not adapter_of(name, "rerank_conversation"):
        return None
    return ConversationReranker(name + SUFFIX, load_network(name, "rerank_conversation", settings), workers)
