"""Trains the adapter that turns the default embedder into the conversation encoder.

    python -m benchmarks.quality.train_conversation CLONES [--dir STATE]

The passages keep the embedder's own vectors, so nothing that is stored changes. The adapter learns to put a message,
read with its conversation, near the sections that answer it, and to tell whether it goes on with the subject. It takes
about ten minutes on a CPU core that has bfloat16. Fit the ranking again afterwards.
"""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import tokenizers
import torch
from torch import Tensor, nn
from transformers import AutoModel

from benchmarks.quality.help_centres import help_centres
from benchmarks.quality.low_rank import AdaptedBert, shuffled, train
from benchmarks.quality.training_turns import (
    ODDS_PER_BM25,
    ODDS_PER_COSINE,
    TrainingTurn,
    training_options,
    training_turns,
)
from firstline.inference.adapters import adapter_of
from firstline.inference.conversation_encoder import CONTEXT_WEIGHT, Exchange, tokens_of
from firstline.inference.embedder import load_embedder
from firstline.inference.settings import EmbeddingSettings
from firstline.inference.tokenizer import Tokenizer

RANK, EPOCHS, BATCH, RATE = 12, 2, 32, 1.2e-3
# The weights end a little way back towards the published ones, which suits text that is no help centre's (WiSE-FT).
KEPT = 0.75
# The judge of continuity then settles on the weights as they are.
SETTLING_BATCHES = 50
# A caller may give only the subject, so the last reply is left out of this share of the turns.
WITHOUT_REPLY = 0.15
# This share of the turns that stand alone are put after some other conversation.
TRANSPLANTED = 0.25


class Trainee(nn.Module):
    def __init__(self, model: str) -> None:
        super().__init__()
        self.tokenizer = Tokenizer(tokenizers.Tokenizer.from_pretrained(model))
        self.encoder = AdaptedBert(AutoModel.from_pretrained(model), RANK)
        self.continuity = nn.Linear(self.encoder.bert.config.hidden_size, 1)

    def forward(self, exchanges: Sequence[Exchange]) -> tuple[Tensor, Tensor]:
        """Returns the vectors and the log-odds of continuity, as `ConversationEncoder` works them out."""
        inputs = [tokens_of(each, self.tokenizer) for each in exchanges]
        members = [torch.eye(2)[:, each.segments] for each in inputs]
        shares = [each / each.sum(1, keepdim=True).clamp(min=1) for each in members]
        message, context = torch.stack(list(map(torch.matmul, shares, self.encoder(inputs)))).unbind(1)
        odds = self.continuity(message)
        return nn.functional.normalize(message + CONTEXT_WEIGHT * odds.sigmoid() * context), odds[:, 0]


def chances(turn: TrainingTurn, vector: Tensor) -> Tensor:
    """Returns the logarithm of each chunk's chance to be the answer. BM25 counts, so the vector learns its misses."""
    cosines = torch.from_numpy(turn.vectors) @ vector
    return (ODDS_PER_COSINE * cosines + ODDS_PER_BM25 * torch.from_numpy(turn.bm25)).log_softmax(0)


def varied(turn: TrainingTurn, turns: Sequence[TrainingTurn], chance: random.Random) -> Exchange:
    exchange = turn.question.exchange
    if not turn.goes_on and chance.random() < TRANSPLANTED:
        others = (each for each in chance.sample(turns, 200) if each.chunks is turn.chunks and each.question.said)
        exchange = next(others, turn).question.exchange._replace(message=exchange.message)
    return exchange._replace(reply="") if chance.random() < WITHOUT_REPLY else exchange


def loss_of(model: Trainee, batch: Sequence[TrainingTurn], exchanges: Sequence[Exchange]) -> Tensor:
    losses = []
    for turn, exchange, vector, odds in zip(batch, exchanges, *model(exchanges), strict=True):
        if turn.relevant.any():
            right = chances(turn, vector)[torch.from_numpy(turn.relevant)]
            # One term wants any right chunk first, and the other wants them all high.
            losses.append(-(right.logsumexp(0) + right.mean()) / 2)
        if exchange.earlier:
            losses.append(nn.functional.softplus(-odds if turn.goes_on else odds))
    return torch.stack(losses).sum() / len(batch)


@torch.no_grad()
def report(model: Trainee, name: str, turns: Sequence[TrainingTurn]) -> None:
    places, told = [], []
    for turn in turns:
        (vector,), (odds,) = model([turn.question.exchange])
        if turn.relevant.any():
            places.append(turn.relevant[chances(turn, vector).argsort(descending=True).numpy()].argmax())
        if turn.question.said:
            told.append(bool(odds > 0) == turn.goes_on)
    first, three = (np.mean(np.array(places) < depth) for depth in (1, 3))
    print(f"{name}: a right chunk is first in {first:.1%}, among three in {three:.1%}; continuity {np.mean(told):.1%}")


def main() -> None:
    options, settings, chance = training_options(__doc__), EmbeddingSettings(), random.Random(0)
    torch.manual_seed(0)
    embedder, model = load_embedder(settings.embedding_model, settings), Trainee(settings.embedding_model)
    centres = help_centres(options.clones, "both").values()
    turns = [turn for each in centres for turn in training_turns(each, embedder, options.dir / "vectors")]
    batches = shuffled(turns, EPOCHS, BATCH, chance)

    def loss(batch: Sequence[TrainingTurn]) -> list[Tensor]:
        return [loss_of(model, batch, [varied(turn, turns, chance) for turn in batch])]

    print(f"Training on {len(turns)} turns.")
    train(model, batches, loss, RATE)
    model.encoder.shrink(KEPT)
    train(model.continuity, batches[:SETTLING_BATCHES], loss, 4 * RATE)
    head = {f"continuity.{name}": tensor for name, tensor in model.continuity.named_parameters()}
    model.encoder.save(adapter_of(settings.embedding_model, "converse") or Path("conversation.safetensors"), head)
    for name, labelled in help_centres(options.clones, "held out").items():
        report(model, name, list(training_turns(labelled, embedder, options.dir / "vectors")))


if __name__ == "__main__":
    main()
