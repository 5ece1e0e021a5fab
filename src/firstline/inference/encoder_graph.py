"""The BERT encoder as an ONNX graph over one unpadded text. XLM-RoBERTa differs only in its positions."""

import numpy as np
import onnx

from firstline.inference.checkpoint import Architecture
from firstline.inference.graph_writer import GraphWriter
from firstline.inference.network import RERANKING, Floats, Task
from firstline.inference.quantise import quantise

# GELU never falls below -0.17, so few of a byte's levels need lie under zero.
_GELU_DIP = 0.171
_GELU_ZERO = 20


def encoder_graph(
    weights: dict[str, Floats], architecture: Architecture, task: Task, *, quantised: bool
) -> onnx.ModelProto:
    encoder = _Encoder(weights, architecture, quantised)
    graph = encoder.graph
    states = encoder.embeddings()
    for layer in range(architecture.layers):
        first_only = architecture.pooling == "cls" and layer == architecture.layers - 1
        states = encoder.layer(states, f"encoder.layer.{layer}", first_only)
    if task in RERANKING:
        pooled = graph.op("Tanh", encoder.linear(states, "pooler.dense", exact=True))
        output = encoder.linear(pooled, "classifier", exact=True)
    elif task == "converse":
        # Each of the two segments is pooled by itself, and one that is absent comes out as zeros.
        members = graph.op("Gather", np.eye(2, dtype=np.float32), "segments", axis=1)
        counts = graph.op("Max", graph.op("ReduceSum", members, np.array([1])), np.ones((), np.float32))
        pooled = graph.op("MatMul", graph.op("Div", members, counts), states)
        output = graph.op("Concat", pooled, encoder.linear(pooled, "continuity", exact=True), axis=2)
    else:
        output = graph.op("ReduceMax" if architecture.pooling == "max" else "ReduceMean", states, np.array([1]))
    return graph.finish(["ids", "segments"], output)


class _Encoder:
    """Each method adds operators and returns the name of their result, of shape (1, tokens, width)."""

    def __init__(self, weights: dict[str, Floats], architecture: Architecture, quantised: bool) -> None:
        self.graph = GraphWriter()
        self._weights = weights
        self._shape = architecture
        self._quantised = quantised

    def embeddings(self) -> str:
        op = self.graph.op
        words, positions, segments = (
            self._weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        table = words.astype(np.float16) if self._quantised else words
        states = op("Cast", op("Gather", table, "ids"), to=onnx.TensorProto.FLOAT)
        states = op("Add", states, op("Gather", segments, "segments") if len(segments) > 1 else segments)
        places = op("Slice", positions[self._shape.first_position :], np.array([0]), op("Shape", "ids"))
        states, places = (op("Unsqueeze", value, np.array([0])) for value in (states, places))
        return self._add_and_normalise(states, places, "embeddings")

    def layer(self, states: str, name: str, first_only: bool) -> str:
        if first_only:
            first = self.graph.op("Gather", states, np.array([0]), axis=1)
            states, attended = first, self._attend_from_first(first, states, f"{name}.attention.self")
        else:
            attended = self._attend(states, f"{name}.attention.self")
        attended = self.linear(attended, f"{name}.attention.output.dense")
        states = self._add_and_normalise(attended, states, f"{name}.attention.output")
        inner = self.linear(states, f"{name}.intermediate.dense")
        return self._add_and_normalise(self._activate(inner, f"{name}.output.dense"), states, f"{name}.output")

    def linear(self, states: str, name: str, *, exact: bool = False) -> str:
        matrix, bias = self._weights[f"{name}.weight"].T, self._weights[f"{name}.bias"]
        if exact or not self._quantised:
            return self.graph.op("Add", self.graph.op("MatMul", states, matrix), bias)
        return self.graph.op("com.microsoft.DynamicQuantizeMatMul", states, *quantise(matrix), "", bias)

    def _activate(self, inner: str, name: str) -> str:
        """GELU, then the dense layer that follows it.

        Here the special tokens' values are ten times any word's. One int8 range for the whole text would
        crush the words, so each token gets its own: that halves the model's error for 2% of its time.
        """
        op = self.graph.op
        if not self._quantised:
            return self.linear(op("com.microsoft.Gelu", inner), name)
        # Within 0.0005 of GELU, far below one int8 step.
        active = op("com.microsoft.FastGelu", inner)
        steps = op("Mul", op("ReduceMax", active, np.array([2])), np.array(1 / (255 - _GELU_ZERO), np.float32))
        steps = op("Max", steps, np.array(_GELU_DIP / _GELU_ZERO, np.float32))
        flat_steps, zero = self.graph.reshape(steps, -1), np.array(_GELU_ZERO, np.uint8)
        levels = op("QuantizeLinear", active, flat_steps, op("Expand", zero, op("Shape", flat_steps)), axis=1)
        matrix, scales = quantise(self._weights[f"{name}.weight"].T)
        product = op("com.microsoft.MatMulIntegerToFloat", levels, matrix, np.ones((), np.float32), scales, zero)
        return op("Add", op("Mul", product, steps), self._weights[f"{name}.bias"])

    def _attend(self, states: str, name: str) -> str:
        parts = [self.linear(states, f"{name}.{part}") for part in ("query", "key", "value")]
        return self.graph.op("com.microsoft.MultiHeadAttention", *parts, num_heads=self._shape.heads)

    def _attend_from_first(self, first: str, states: str, name: str) -> str:
        """Attention for one token, which needs no other token's key or value.

        q·(xK) is (qKᵀ)·x, and Σp(xV) is (Σpx)V, so each matrix is applied once instead of once a token.
        The key's bias adds the same to every score, which softmax ignores.
        """
        op, reshape = self.graph.op, self.graph.reshape
        heads, width = self._shape.heads, self._shape.width
        keys, values = (self._weights[f"{name}.{part}.weight"].reshape(heads, -1, width) for part in ("key", "value"))
        query = reshape(self.linear(first, f"{name}.query", exact=True), heads, 1, -1)
        probes = reshape(op("MatMul", query, keys / np.float32((width / heads) ** 0.5)), heads, width)
        states = reshape(states, -1, width)
        attention = op("Softmax", op("Gemm", probes, states, transB=1))
        mixed = reshape(op("MatMul", attention, states), heads, 1, width)
        attended = reshape(op("MatMul", mixed, values.transpose(0, 2, 1)), 1, 1, width)
        return op("Add", attended, self._weights[f"{name}.value.bias"])

    def _add_and_normalise(self, states: str, residual: str, name: str) -> str:
        gain, shift = self._weights[f"{name}.LayerNorm.weight"], self._weights[f"{name}.LayerNorm.bias"]
        # The fused SkipLayerNormalization takes five times as long on a CPU.
        total = self.graph.op("Add", states, residual)
        return self.graph.op("LayerNormalization", total, gain, shift, epsilon=self._shape.epsilon)
