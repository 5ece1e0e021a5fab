import numpy as np
import pytest

from firstline.inference.adapters import adapter_of, changes
from firstline.inference.conversation_encoder import CONTEXT_WEIGHT, Exchange, load_conversation_encoder, tokens_of
from firstline.inference.onnx_network import OnnxNetwork
from firstline.inference.settings import EmbeddingSettings

SETTINGS = EmbeddingSettings()
PAGES = [
    "Gift wrapping\nWrapping costs £3 an item.",
    "Bike hire\nHiring a bike costs £20 a day.",
    "Opening hours\nThe shop is open from nine to five, Monday to Saturday.",
]
HIRING = Exchange("", ["can I hire a bike"], "Yes, we hire out town bikes and tandems.")


@pytest.fixture(scope="module")
def encoder(embedder):
    return load_conversation_encoder(embedder.name, SETTINGS, embedder.workers)


async def test_a_follow_up_is_nearest_to_the_page_that_its_conversation_is_about(encoder, embedder):
    wrapping = Exchange("how much is it", ["do you gift wrap"], "Yes, tick the box at the checkout.")
    read = await encoder.read([wrapping, HIRING._replace(message="how much is it")])
    pages = await embedder.embed(PAGES)
    assert [(pages @ each.vector).argmax() for each in read] == [0, 1]
    assert min(each.continuity for each in read) > 0.8


async def test_a_new_subject_is_told_from_a_follow_up_and_finds_its_own_page(encoder, embedder):
    message = "Another thing: what are your opening hours?"
    exchanges = [Exchange(message), HIRING._replace(message=message), HIRING._replace(message="for how long?")]
    alone, later, follow_up = await encoder.read(exchanges)
    assert alone.continuity == 0 < later.continuity < follow_up.continuity
    assert (await embedder.embed(PAGES) @ later.vector).argmax() == 2


def test_a_conversation_of_any_length_is_a_short_input():
    long, tokenizer = "word " * 100_000, OnnxNetwork(SETTINGS.embedding_model, "converse", SETTINGS).tokenizer
    assert len(tokens_of(Exchange(long, [long] * 50, long), tokenizer).ids) < 220


def test_an_embedder_with_no_adapter_has_no_encoder(model_folder, embedder):
    assert load_conversation_encoder(str(model_folder), SETTINGS, embedder.workers) is None


async def test_the_graph_gives_what_torch_does_with_the_adapter_merged_in(encoder):
    import tokenizers
    import torch
    from transformers import AutoModel

    from firstline.inference.tokenizer import Tokenizer

    name, exchange = SETTINGS.embedding_model, HIRING._replace(message="and for a whole week?")
    model, added = AutoModel.from_pretrained(name), changes(adapter_of(name, "converse"))
    weight, bias = added.pop("continuity.weight"), added.pop("continuity.bias")
    ids, segments = tokens_of(exchange, Tokenizer(tokenizers.Tokenizer.from_pretrained(name)))
    with torch.no_grad():
        for key, change in added.items():
            model.get_parameter(key).add_(torch.from_numpy(change))
        states = model(torch.tensor(ids[None]), token_type_ids=torch.tensor(segments[None]))[0][0].numpy()
    message, context = (states[segments == each].mean(axis=0) for each in (0, 1))
    continuity = 1 / (1 + np.exp(-(weight @ message + bias)[0]))
    expected = message + CONTEXT_WEIGHT * continuity * context
    (read,) = await encoder.read([exchange])
    assert read.vector @ expected / np.linalg.norm(expected) > 0.99
    assert read.continuity == pytest.approx(continuity, abs=0.03)
