"""A model as it was published: finding its files, and reading its configuration."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError

from firstline.errors import FailedPrecondition, NotFound, Unavailable
from firstline.inference.network import RERANKING, Task, UnsupportedModel

# What older sentence-transformers configurations call each pooling mode.
_POOLING_FLAGS = {
    "pooling_mode_cls_token": "cls",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_max_tokens": "max",
}


@dataclass(frozen=True)
class Architecture:
    layers: int
    heads: int
    width: int
    epsilon: float
    # XLM-RoBERTa numbers its positions from after the padding token's id.
    first_position: int
    max_length: int
    lower_case: bool
    # How an embedder turns its tokens' vectors into one; a cross-encoder always reads the first.
    pooling: str


def download(name: str, *patterns: str) -> Path:
    """The model's folder. From the hub, only the files that match are fetched."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        return Path(snapshot_download(name, allow_patterns=list(patterns)))
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise NotFound(
            f"The model {name} is neither a folder nor on the Hugging Face hub. "
            "Check the name, or set HF_TOKEN if the model is private."
        ) from error
    # The hub's client lets through the errors of whichever transport it used.
    except Exception as error:
        raise Unavailable(
            f"Could not download the model {name} ({type(error).__name__}). Check the connection to "
            "huggingface.co and try again, set HF_ENDPOINT to a mirror, or copy the model to a folder "
            "and give that as the model's name."
        ) from error


def open_checkpoint(name: str, task: Task) -> Path:
    """The folder with the model's configuration, once the model is known to suit the task."""
    folder = download(name, "*.json")
    config = _read(folder / "config.json")
    if not config and not (folder / "modules.json").exists():
        raise FailedPrecondition(f"{name} is not a model: it has no config.json.")
    classifies = any(kind.endswith("ForSequenceClassification") for kind in config.get("architectures", []))
    if task in RERANKING and not (classifies and len(config.get("id2label", ())) == 1):
        raise FailedPrecondition(f"{name} cannot rerank: it is not a cross-encoder with one output.")
    if task not in RERANKING and classifies:
        raise FailedPrecondition(f"{name} cannot embed: it is a cross-encoder or a classifier.")
    return folder


def read_architecture(folder: Path, task: Task) -> Architecture:
    config = _read(folder / "config.json")
    for key, default, supported in (
        ("model_type", None, ("bert", "xlm-roberta")),
        ("hidden_act", "gelu", ("gelu",)),
        ("position_embedding_type", "absolute", ("absolute",)),
        ("is_decoder", False, (False,)),
        ("auto_map", None, (None,)),
    ):
        if config.get(key, default) not in supported:
            raise UnsupportedModel(f"its {key} is {config.get(key)}")
    if not (folder / "tokenizer.json").exists():
        raise UnsupportedModel("it has no tokenizer.json")
    first_position = config.get("pad_token_id", 1) + 1 if config["model_type"] == "xlm-roberta" else 0
    positions = config["max_position_embeddings"] - first_position
    sentence_config = _read(folder / "sentence_bert_config.json")
    stated = sentence_config.get("max_seq_length") or _read(folder / "tokenizer_config.json").get("model_max_length")
    return Architecture(
        layers=config["num_hidden_layers"],
        heads=config["num_attention_heads"],
        width=config["hidden_size"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=first_position,
        max_length=int(min(positions, stated or positions)),
        lower_case=sentence_config.get("do_lower_case", False),
        pooling="cls" if task in RERANKING else _read_pooling(folder),
    )


def _read_pooling(folder: Path) -> str:
    modes = ["mean"]
    for module in _read(folder / "modules.json"):
        kind = module["type"].rpartition(".")[2]
        if kind == "Pooling":
            config = _read(folder / module["path"] / "config.json")
            flags = [_POOLING_FLAGS.get(key, key) for key, on in config.items() if on and "pooling_mode_" in key]
            stated = config.get("pooling_mode") or flags or modes
            modes = [stated] if isinstance(stated, str) else stated
        # Every vector is normalised, whether or not the model asks for it.
        elif kind not in ("Transformer", "Normalize"):
            raise UnsupportedModel(f"it has a {kind} module")
    if len(modes) > 1 or modes[0] not in _POOLING_FLAGS.values():
        raise UnsupportedModel(f"it pools by {' and '.join(modes)}")
    return modes[0]


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise FailedPrecondition(f"{path} is not valid JSON: {error}") from error
