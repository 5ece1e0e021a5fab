"""The back end for GPUs, and for architectures that the ONNX path does not build."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import tokenizers
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from firstline.errors import FailedPrecondition
from firstline.inference.adapters import adapter_of, changes
from firstline.inference.checkpoint import open_checkpoint
from firstline.inference.network import Floats, Task
from firstline.inference.settings import InferenceSettings
from firstline.inference.tokenizer import Tokenizer, Tokens


class TorchNetwork:
    def __init__(self, name: str, task: Task, settings: InferenceSettings) -> None:
        open_checkpoint(name, task)
        on_cpu = settings.device == "cpu"
        try:
            model = (SentenceTransformer if task == "embed" else CrossEncoder)(name, device=settings.device)
        # torch reports a missing GPU with an assertion.
        except (OSError, RuntimeError, ValueError, AssertionError) as error:
            raise FailedPrecondition(f"Could not load {name} on device {settings.device}: {error}") from error
        self._model = model.eval()
        if adapter := adapter_of(name, task):
            for tensor, change in changes(adapter).items():
                weights = self._model.model.base_model.get_parameter(tensor).data
                weights += torch.from_numpy(change).to(weights)
        self._task = task
        self.backend = "sentence-transformers"
        self.tokenizer = Tokenizer(tokenizers.Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str()))
        self.max_length: int = model.max_seq_length
        self.batch_size = 1 if on_cpu else settings.device_batch_size
        self.workers = settings.inference_workers if on_cpu else 1

    def __call__(self, batch: Sequence[Tokens]) -> Floats:
        if torch.get_num_threads() != 1:
            torch.set_num_threads(1)
        features = {
            "input_ids": self._pad([tokens.ids for tokens in batch], self._model.tokenizer.pad_token_id or 0),
            "attention_mask": self._pad([np.ones_like(tokens.ids) for tokens in batch], 0),
        }
        if "token_type_ids" in self._model.tokenizer.model_input_names:
            features["token_type_ids"] = self._pad([tokens.segments for tokens in batch], 0)
        with torch.inference_mode():
            if self._task == "embed":
                rows = self._model(features)["sentence_embedding"]
            else:
                # Below `predict`, which would apply the model's activation.
                rows = self._model.model(**features).logits
        return np.asarray(rows.float().cpu().numpy(), np.float32)

    def _pad(self, rows: list[Any], filler: int) -> Any:
        tensors = [torch.from_numpy(row).long() for row in rows]
        return torch.nn.utils.rnn.pad_sequence(tensors, True, filler).to(self._model.device)
