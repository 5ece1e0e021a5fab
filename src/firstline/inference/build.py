"""Turns a published model into the three things that the ONNX back end loads."""

import json
from pathlib import Path

import numpy as np
import onnx
import tokenizers
from safetensors import SafetensorError
from safetensors.numpy import load_file

from firstline.errors import FailedPrecondition
from firstline.inference.adapters import adapter_of, changes
from firstline.inference.checkpoint import download, open_checkpoint, read_architecture
from firstline.inference.encoder_graph import encoder_graph
from firstline.inference.network import Floats, Task, UnsupportedModel


def build_model(name: str, task: Task, precision: str, target: Path) -> None:
    source = open_checkpoint(name, task)
    architecture = read_architecture(source, task)
    weights = _read_weights(name)
    if adapter := adapter_of(name, task):
        weights |= {key: weights.get(key, 0) + change for key, change in changes(adapter).items()}
    try:
        graph = encoder_graph(weights, architecture, task, quantised=precision == "int8")
    except KeyError as missing:
        raise UnsupportedModel(f"its weights have no {missing}") from None
    tokenizer = tokenizers.Tokenizer.from_file(str(source / "tokenizer.json"))
    if architecture.lower_case:
        steps = [tokenizers.normalizers.Lowercase(), *filter(None, [tokenizer.normalizer])]
        tokenizer.normalizer = tokenizers.normalizers.Sequence(steps)
    target.mkdir()
    # ONNX Runtime maps external weights into memory, so the rows of unused words are never read.
    onnx.save(graph, target / "graph.onnx", save_as_external_data=True, location="weights.bin")
    # onnx writes it for its owner only, and an image is built by one user and run by another.
    (target / "weights.bin").chmod((target / "graph.onnx").stat().st_mode)
    tokenizer.save(str(target / "tokenizer.json"), pretty=False)
    (target / "model.json").write_text(json.dumps({"name": name, "max_length": architecture.max_length}))


def _read_weights(name: str) -> dict[str, Floats]:
    file = download(name, "model.safetensors") / "model.safetensors"
    if not file.exists():
        raise UnsupportedModel("it has no model.safetensors")
    try:
        tensors = load_file(file)
    except SafetensorError as error:
        raise FailedPrecondition(f"{file} is damaged ({error}). Delete it and fetch the model again.") from error
    return {_plain_name(key): tensor.astype(np.float32, copy=False) for key, tensor in tensors.items()}


def _plain_name(key: str) -> str:
    """A tensor's name as a bare BERT model has it today."""
    key = key.removeprefix("bert.").removeprefix("roberta.")
    key = key.replace("LayerNorm.gamma", "LayerNorm.weight").replace("LayerNorm.beta", "LayerNorm.bias")
    return key.replace("classifier.dense", "pooler.dense").replace("classifier.out_proj", "classifier")
