"""The reranker's settings."""

from typing import Literal, Self

from pydantic import Field, HttpUrl, SecretStr, model_validator

from firstline.inference.settings import InferenceSettings
from firstline.runtime.settings import ServiceSettings

DEFAULT_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
# Trained on the same data, at a twentieth of the cost.
DEFAULT_SCREENING_MODEL = "cross-encoder/ms-marco-TinyBERT-L2-v2"


class ModelSettings(InferenceSettings):
    # A Hugging Face name or a folder; with a remote server, the name of the model that it runs.
    reranker_model: str = DEFAULT_MODEL
    # A small cross-encoder that thins a request which sets `keep`, or `off`. `auto` gives the default model
    # one on a CPU, and any other none: an English screen would throw away a multilingual model's best texts.
    reranker_screening_model: str = "auto"
    # Whether searches are scored by the default model with its adapter for support conversations, or as published.
    reranker_adapter: bool = True

    @property
    def screening_model(self) -> str | None:
        if self.reranker_screening_model == "auto":
            return DEFAULT_SCREENING_MODEL if (self.reranker_model, self.device) == (DEFAULT_MODEL, "cpu") else None
        return None if self.reranker_screening_model == "off" else self.reranker_screening_model


class RerankerSettings(ServiceSettings, ModelSettings):
    # The most tokens that may wait. Unset, it is 32,768 a worker: some five seconds of work, after which a chat turn
    # has no use for it.
    reranker_queue_tokens: int | None = Field(default=None, ge=1, lt=2**31)
    # A request goes to the back of the queue after this many texts, so a long one cannot hold up the rest.
    # Above a usual shortlist, and the most that Text Embeddings Inference takes by default.
    reranker_batch_texts: int = Field(default=32, ge=1)
    # How many texts the full model reads for each that the caller keeps. At twice, nDCG@5 holds.
    reranker_finalists_per_kept: float = Field(default=2, ge=1, le=256)

    # The whole URL of a remote server's rerank endpoint. With it, no model is loaded here.
    reranker_remote_url: HttpUrl | None = None
    # `cohere` answers with probabilities, and `cohere-logits` with logits in the same envelope.
    reranker_remote_api: Literal["tei", "cohere", "cohere-logits"] = "tei"
    # The remote server's key.
    reranker_remote_key: SecretStr | None = None
    # The remote model's input length, which decides how much of a long text is worth sending.
    reranker_remote_pair_tokens: int = Field(default=512, ge=8, le=2**20)
    # The wait for one batch. A caller's deadline ends it sooner.
    reranker_remote_timeout: float = Field(default=10, gt=0)

    @model_validator(mode="after")
    def _remote_model_is_named(self) -> Self:
        # Callers choose their confidence scale by this name, so the default must not stand in for it.
        if self.reranker_remote_url and "reranker_model" not in self.model_fields_set:
            raise ValueError("FIRSTLINE_RERANKER_REMOTE_URL needs FIRSTLINE_RERANKER_MODEL, the model it runs")
        return self

    @property
    def queue_tokens(self) -> int:
        return self.reranker_queue_tokens or 32_768 * self.inference_workers
