"""Fills FIRSTLINE_CACHE_DIR with what a service would otherwise download or fit at its first start.

python deploy/prebuild.py condenser|retriever [EMBEDDING_MODEL ...]
"""

import asyncio
import sys
from contextlib import closing

from firstline.inference.conversation_encoder import load_conversation_encoder
from firstline.inference.embedder import Embedder, load_embedder
from firstline.inference.settings import EmbeddingSettings
from firstline.runtime.settings import load


async def prebuild(service: str, *more_models: str) -> None:
    settings = load(EmbeddingSettings)
    for name in (settings.embedding_model, *more_models):
        with closing(load_embedder(name, settings)) as embedder:
            if service == "condenser":
                await fit_classifier(embedder)
            else:
                load_conversation_encoder(name, settings, embedder.workers)
        print(f"{name} is ready for the {service}.")


async def fit_classifier(embedder: Embedder) -> None:
    # The retriever's image lacks the packages that these need.
    from firstline_condenser.classifier.meaning import Meanings
    from firstline_condenser.classifier.model import load_classifier
    from firstline_condenser.settings import UnderstandingSettings

    await load_classifier(await Meanings.of(embedder), load(UnderstandingSettings))


if __name__ == "__main__":
    asyncio.run(prebuild(*sys.argv[1:]))
