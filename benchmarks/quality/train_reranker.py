"""Trains the adapter that turns the default cross-encoder into the conversation reranker.

    python -m benchmarks.quality.train_reranker CLONES [--dir STATE]

It learns to tell the section that answers a customer's message from those that the search ranks beside it. It takes
about 45 minutes on a CPU core that has bfloat16. Fit the ranking again afterwards.
"""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tokenizers
import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification

from benchmarks.quality.help_centres import help_centres, made_up_centres
from benchmarks.quality.low_rank import AdaptedBert, shuffled, train
from benchmarks.quality.training_turns import TrainingTurn, training_options, training_turns
from firstline.inference.adapters import adapter_of
from firstline.inference.conversation_encoder import ConversationEncoder, load_conversation_encoder
from firstline.inference.conversation_reranker import query_ids
from firstline.inference.embedder import load_embedder
from firstline.inference.settings import EmbeddingSettings
from firstline.inference.tokenizer import Tokenizer
from firstline_reranker.settings import DEFAULT_MODEL
from firstline_retriever.ranking.query import GOES_ON_FROM

RANK, BATCH, RATE = 12, 16, 8e-4
# This is less than the reranker reads, which saves time. What it learns carries over to the rest of a passage.
PASSAGE_TOKENS = 128
# The weights end a little way back towards the published ones, which suits text that is no help centre's (WiSE-FT).
KEPT = 0.8
# The right passage is one of the search's best 40. Wrong ones are drawn from its best 16, the higher the likelier.
RIGHT_DEPTH, WRONG_DEPTH, WRONG_PASSAGES = 40, 16, 3
# This share of the unanswerable turns are used. They teach only that a near passage need not score well.
UNANSWERABLE = 0.4
# What each passage's being right or wrong weighs in the loss, beside their order.
POINTWISE = 0.25


class Example(NamedTuple):
    message: str
    earlier: Sequence[str]
    # The right passage, if there is one, is the first.
    passages: Sequence[str]
    answered: bool


class Trainee(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tokenizer = Tokenizer(tokenizers.Tokenizer.from_pretrained(name))
        model = AutoModelForSequenceClassification.from_pretrained(name).requires_grad_(False)
        self.encoder, self.classifier = AdaptedBert(model.bert, RANK), model.classifier
        # These turn a logit into log-odds for the loss alone, so the adapter need not change the logits' scale.
        self.log_scale, self.shift = nn.Parameter(torch.tensor(-1.0)), nn.Parameter(torch.tensor(0.0))

    def forward(self, example: Example) -> Tensor:
        """Returns the example's loss."""
        query = query_ids(example.message, example.earlier, self.tokenizer)
        passages = (self.tokenizer.beginning(text, PASSAGE_TOKENS).ids for text in example.passages)
        firsts = self.encoder([self.tokenizer.join(query, ids) for ids in passages], first_only=True)
        logits = self.classifier(self.encoder.bert.pooler(torch.stack(firsts)))[:, 0]
        odds = logits * self.log_scale.exp() + self.shift
        right = torch.eye(len(odds))[0] * example.answered
        pointwise = nn.functional.binary_cross_entropy_with_logits(odds, right, reduction="sum")
        return POINTWISE * pointwise - right @ odds.log_softmax(0)


def examples(turns: Sequence[TrainingTurn], encoder: ConversationEncoder, chance: random.Random) -> Iterator[Example]:
    draw = np.random.default_rng(0)
    for turn in turns:
        vector, continuity = encoder.read_one(turn.question.exchange)
        found = np.argsort(-turn.log_odds(vector))[:RIGHT_DEPTH]
        right, wrong = found[turn.relevant[found]][:3], found[~turn.relevant[found]][:WRONG_DEPTH]
        if len(right) or (not turn.relevant.any() and chance.random() < UNANSWERABLE):
            weights = 1 / (3 + np.arange(len(wrong)))
            wrong = draw.choice(wrong, WRONG_PASSAGES, replace=False, p=weights / weights.sum())
            chosen = [draw.choice(right), *wrong] if len(right) else wrong[1:]
            earlier = turn.question.said if continuity > GOES_ON_FROM else ()
            yield Example(turn.question.own, earlier, [turn.chunks[at].reranked_text for at in chosen], len(right) > 0)


def main() -> None:
    options, settings, chance = training_options(__doc__), EmbeddingSettings(), random.Random(0)
    torch.manual_seed(0)
    embedder = load_embedder(settings.embedding_model, settings)
    encoder = load_conversation_encoder(embedder.name, settings, embedder.workers)
    assert encoder
    centres = [*help_centres(options.clones, "both", "reranker").values(), *made_up_centres()]
    turns = [turn for each in centres for turn in training_turns(each, embedder, options.dir / "vectors")]
    chosen = list(examples(turns, encoder, chance))
    model = Trainee(DEFAULT_MODEL)
    print(f"Training on {len(chosen)} turns.", flush=True)
    train(model, shuffled(chosen, 1, BATCH, chance), lambda batch: (model(each) / len(batch) for each in batch), RATE)
    model.encoder.shrink(KEPT)
    model.encoder.save(adapter_of(DEFAULT_MODEL, "rerank_conversation") or Path("reranker.safetensors"), {})


if __name__ == "__main__":
    main()
