"""The models that a replica runs itself."""

import logging

from firstline.errors import FirstlineError
from firstline.inference.conversation_reranker import load_conversation_reranker
from firstline.inference.cross_encoder import CrossEncoder, load_cross_encoder
from firstline.inference.workers import Workers
from firstline_reranker.settings import ModelSettings

log = logging.getLogger(__name__)


def load_models(settings: ModelSettings) -> tuple[CrossEncoder, CrossEncoder | None, CrossEncoder | None]:
    """The full model, and the screening and conversation models if there are any. They share their workers."""
    model = load_cross_encoder(settings.reranker_model, settings)
    adapted = load_conversation_reranker(model.name, settings, model.workers) if settings.reranker_adapter else None
    return model, _load_screen(settings, model.workers), adapted


def _load_screen(settings: ModelSettings, workers: Workers) -> CrossEncoder | None:
    screen = settings.screening_model
    try:
        return load_cross_encoder(screen, settings, workers) if screen else None
    except FirstlineError as error:
        # It only saves time, so one that nobody asked for must not stop a mirror or an offline copy from serving.
        if settings.reranker_screening_model != "auto":
            raise
        log.warning("going without the screening model, so `keep` saves nothing: %s", error)
        return None
