"""Each graph is built afresh here, and held against the library that its model was published for."""

import json
from contextlib import closing

import numpy as np
import pytest
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from firstline.inference.conversation_reranker import load_conversation_reranker
from firstline.inference.cross_encoder import load_cross_encoder
from firstline.inference.embedder import load_embedder
from firstline.inference.settings import InferenceSettings
from firstline.inference.torch_network import TorchNetwork
from firstline.inference.workers import Workers

QUERY = "How do I turn on single sign-on?"
TEXTS = [
    "To turn on single sign-on, open Settings, choose Security and upload your SAML metadata.",
    "Shipping to Canada costs $12 and takes five working days.",
    "Die einmalige Anmeldung wird unter Einstellungen aktiviert.",
    "如何导出审计日志？ Error AUTH_302, café, naïve",
    "Invoices are sent on the first of the month. Owners can download them as PDF files. " * 40,
]
WAYS = {
    "float32": {"inference_precision": "float32"},
    "int8": {},
    "torch": {"inference_backend": "sentence-transformers"},
}


@pytest.mark.parametrize(
    ("name", "ways"),
    [
        ("sentence-transformers/all-MiniLM-L6-v2", ["float32", "int8", "torch"]),
        ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", ["int8"]),
    ],
)
async def test_vectors_match(name, ways, tmp_path):
    reference = SentenceTransformer(name, device="cpu")
    expected = reference.encode(TEXTS, normalize_embeddings=True, batch_size=1)
    for way in ways:
        with closing(load_embedder(name, InferenceSettings(cache_dir=tmp_path, **WAYS[way]))) as embedder:
            cosines = (await embedder.embed(TEXTS) * expected).sum(axis=1)
        assert cosines.min() > (0.99 if way == "int8" else 0.99999), way
        assert embedder.max_tokens == reference.max_seq_length - 2


@pytest.mark.parametrize(
    ("name", "tolerances"),
    [
        ("cross-encoder/ms-marco-MiniLM-L6-v2", {"float32": 0.001, "int8": 0.3, "torch": 0.001}),
        # Twice the layers for rounding to build up in.
        ("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", {"float32": 0.001, "int8": 0.7}),
    ],
)
async def test_logits_match(name, tolerances, tmp_path):
    pairs = [(QUERY, text) for text in TEXTS]
    expected = CrossEncoder(name, device="cpu").predict(pairs, activation_fn=torch.nn.Identity(), batch_size=1)
    for way, tolerance in tolerances.items():
        model = load_cross_encoder(name, InferenceSettings(cache_dir=tmp_path, **WAYS[way]))
        with closing(model.workers):
            scores = await model.score(QUERY, TEXTS)
        logits = [score.logit for score in scores]
        assert logits == pytest.approx(expected, abs=tolerance), way
        assert [score.truncated for score in scores] == [False, False, False, False, True]


async def test_both_back_ends_merge_the_rerankers_adapter_alike(tmp_path):
    name, logits = "cross-encoder/ms-marco-MiniLM-L6-v2", {}
    with closing(Workers(1)) as workers:
        for way in ("float32", "torch"):
            model = load_conversation_reranker(name, InferenceSettings(cache_dir=tmp_path, **WAYS[way]), workers)
            logits[way] = [score.logit for score in await model.score(QUERY, TEXTS[:4])]
        published = await load_cross_encoder(
            name, InferenceSettings(cache_dir=tmp_path, **WAYS["float32"]), workers
        ).score(QUERY, TEXTS[:4])
    assert logits["float32"] == pytest.approx(logits["torch"], abs=0.001)
    assert logits["float32"] != pytest.approx([score.logit for score in published], abs=0.1)


@pytest.mark.parametrize(
    ("pooling", "backend"),
    [
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, "onnx-float32"),
        ({"pooling_mode": "max"}, "onnx-float32"),
        ({"pooling_mode": "lasttoken"}, "sentence-transformers"),
    ],
)
async def test_a_folders_pooling_and_length_are_honoured(pooling, backend, model_folder, tmp_path):
    (model_folder / "1_Pooling/config.json").write_text(json.dumps({"word_embedding_dimension": 384, **pooling}))
    (model_folder / "sentence_bert_config.json").write_text(json.dumps({"max_seq_length": 16}))
    expected = SentenceTransformer(str(model_folder), device="cpu").encode(TEXTS, normalize_embeddings=True)
    settings = InferenceSettings(cache_dir=tmp_path, inference_precision="float32")
    with closing(load_embedder(str(model_folder), settings)) as embedder:
        np.testing.assert_allclose(await embedder.embed(TEXTS), expected, atol=1e-4)
    assert (embedder.backend, embedder.max_tokens) == (backend, 14)


def test_a_padded_batch_as_a_gpu_would_run_gives_each_text_its_own_result():
    network = TorchNetwork("cross-encoder/ms-marco-MiniLM-L6-v2", "rerank", InferenceSettings())
    tokenizer = network.tokenizer
    pairs = [tokenizer.join(tokenizer.ids(QUERY), tokenizer.ids(text)) for text in TEXTS[:4]]
    np.testing.assert_allclose(network(pairs), np.concatenate([network([pair]) for pair in pairs]), atol=1e-3)
