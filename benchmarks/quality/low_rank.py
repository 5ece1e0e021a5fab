"""Low-rank adaptation (LoRA) of a BERT encoder, saved in the form that `firstline.inference.adapters` reads."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from rich.progress import track
from safetensors.torch import save
from torch import Tensor, nn

from firstline.inference.tokenizer import Tokens

Item = TypeVar("Item")
WARM_UP_STEPS = 10


class _Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, states: Tensor) -> Any:
        return self.frozen(states) + states @ self.down.T.bfloat16() @ self.up.T.bfloat16()


class AdaptedBert(nn.Module):
    """Trains an adapter on each dense layer, and a change to the segments' embeddings. It computes in bfloat16."""

    def __init__(self, bert: Any, rank: int) -> None:
        super().__init__()
        self.bert = bert.requires_grad_(False).eval()
        bert.encoder.bfloat16()
        for name, module in list(bert.encoder.named_modules()):
            if isinstance(module, nn.Linear):
                bert.encoder.set_submodule(name, _Adapted(module, rank))
        self.segments = nn.Parameter(torch.zeros(2, bert.config.hidden_size))

    def forward(self, batch: Sequence[Tokens], first_only: bool = False) -> list[Tensor]:
        """Returns each input's states, or its first token's alone.

        The inputs are packed end to end, since padding would take a third of the time.
        """
        lengths, embeddings = [len(each.ids) for each in batch], self.bert.embeddings
        ids, segments = (torch.cat([torch.from_numpy(row) for row in rows]) for rows in zip(*batch, strict=True))
        places = torch.cat([torch.arange(length) for length in lengths])
        states = embeddings.word_embeddings(ids) + embeddings.position_embeddings(places)
        states = embeddings.LayerNorm(states + embeddings.token_type_embeddings(segments) + self.segments[segments])
        states = states.bfloat16()
        for layer in self.bert.encoder.layer:
            heads = layer.attention.self
            keys, values = heads.key(states).split(lengths), heads.value(states).split(lengths)
            if first_only and layer is self.bert.encoder.layer[-1]:
                states, lengths = states[places == 0], [1] * len(batch)
            attended = map(self._attend, heads.query(states).split(lengths), keys, values)
            states = layer.attention.output(torch.cat(list(attended)), states)
            states = layer.output(layer.intermediate(states), states)
        return list(states.float().split(lengths))

    def _attend(self, *parts: Tensor) -> Tensor:
        heads = self.bert.config.num_attention_heads
        queries, keys, values = (part.unflatten(1, (heads, -1)).transpose(0, 1)[None] for part in parts)
        return nn.functional.scaled_dot_product_attention(queries, keys, values)[0].transpose(0, 1).flatten(1)

    @torch.no_grad()
    def shrink(self, share: float) -> None:
        """Keeps only this share of the change to the weights."""
        for change in (self.segments, *(each.up for each in self.modules() if isinstance(each, _Adapted))):
            change.mul_(share)

    def save(self, file: Path, more: Mapping[str, Tensor]) -> None:
        trained = {name: tensor for name, tensor in self.bert.named_parameters() if tensor.requires_grad}
        tensors = {**trained, "embeddings.token_type_embeddings.weight": self.segments, **more}
        file.write_bytes(save({name: tensor.detach().half() for name, tensor in tensors.items()}))


def train(model: nn.Module, batches: Sequence[Item], losses: Callable[[Item], Iterable[Tensor]], rate: float) -> None:
    """Takes a step on each batch, at a falling rate. A batch's loss may come in parts, which saves memory."""
    trained = [each for each in model.parameters() if each.requires_grad]
    optimiser = torch.optim.AdamW(trained, lr=rate)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / len(batches))
    )
    for batch in track(batches, "Training"):
        optimiser.zero_grad()
        for loss in losses(batch):
            loss.backward()
        nn.utils.clip_grad_norm_(trained, 1)
        optimiser.step()
        schedule.step()


def shuffled(items: Sequence[Item], epochs: int, size: int, chance: random.Random) -> list[Sequence[Item]]:
    """Returns batches that hold each item once in each epoch."""
    order = [item for _ in range(epochs) for item in chance.sample(items, len(items))]
    return [order[start : start + size] for start in range(0, len(order), size)]
