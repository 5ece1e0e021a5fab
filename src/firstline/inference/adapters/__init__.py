"""Small changes to a published model's weights, trained on support conversations. They are merged in at its build.

An adapter holds `NAME.up` and `NAME.down`, whose product is added to the matrix `NAME.weight` (LoRA). Any other
tensor is added to the one of its name, or is new. `benchmarks/quality/train_*.py` write them.
"""

from pathlib import Path

import numpy as np

from firstline.inference.network import Floats, Task

_SHIPPED: dict[tuple[str, Task], str] = {
    ("sentence-transformers/all-MiniLM-L6-v2", "converse"): "conversation.safetensors",
    ("cross-encoder/ms-marco-MiniLM-L6-v2", "rerank_conversation"): "reranker.safetensors",
}


def adapter_of(name: str, task: Task) -> Path | None:
    return Path(__file__).with_name(file) if (file := _SHIPPED.get((name, task))) else None


def changes(adapter: Path) -> dict[str, Floats]:
    """Returns what is to be added to each of the model's tensors."""
    # A start that finds its model built imports none of what builds one.
    from safetensors.numpy import load_file

    tensors = {name: tensor.astype(np.float32) for name, tensor in load_file(adapter).items()}
    for layer in [name.removesuffix(".up") for name in tensors if name.endswith(".up")]:
        tensors[f"{layer}.weight"] = tensors.pop(f"{layer}.up") @ tensors.pop(f"{layer}.down")
    return tensors
