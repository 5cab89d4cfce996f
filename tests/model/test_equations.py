"""Each layer against its paper's equation, written out one character at a time."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F
from torch.testing import assert_close

from hanner.features.pinyin import ALPHABET
from hanner.model.can import ConvolutionalAttention, GlobalAttention
from hanner.model.dropout import Dropout, InPlaceOfTorchDropout
from hanner.model.embedders import LexiconEmbedder
from hanner.model.encoders import Recurrent
from hanner.model.fusion import CrossAttention, Fusion, partners
from hanner.model.gru import GRU
from hanner.model.inputs import to_batch
from hanner.model.lookups import GlyphTable, PinyinTable
from hanner.training.muon import orthogonalised
from hanner.training.presets import resolve

LENGTH = 4
MASK = torch.tensor([[True] * LENGTH + [False] * 2])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(("heads", "scaled", "residual"), [(1, False, False), (2, True, True)])
def test_cross_attention(heads, scaled, residual):
    layer = CrossAttention(8, heads, scaled=scaled, residual=residual)
    stream, partner = torch.randn(2, 6, 8)
    rows = []
    for i in range(LENGTH):
        query, parts = layer.query.weight @ partner[i] + layer.query.bias, []
        for head in torch.arange(8).chunk(heads):
            scores = torch.stack([query[head] @ stream[j, head] for j in range(LENGTH)])
            weights = (scores / (len(head) ** 0.5 if scaled else 1)).softmax(0)
            parts.append(
                sum(w * (layer.value.weight @ stream[j])[head] for j, w in enumerate(weights))
            )
        rows.append(
            F.layer_norm(stream[i] + torch.cat(parts), [8]) if residual else torch.cat(parts)
        )
    assert_close(layer(stream[None], partner[None], MASK)[0, :LENGTH], torch.stack(rows))


@pytest.mark.parametrize(
    ("fusion", "streams", "queries"),
    [
        ("CG+LP", "CLGP", "GPCL"),
        ("CL+GP", "CLGP", "LCPG"),
        ("CP+GL", "CLGP", "PGLC"),
        ("self", "CLGP", "CLGP"),
        ("CG+LP", "CLG", "GLC"),
        ("CG+LP", "CL", "LC"),
    ],
)
def test_who_queries_whom(fusion, streams, queries):
    assert partners(fusion, streams) == dict(zip(streams, queries, strict=True))


@pytest.mark.parametrize("keep", [False, True])
def test_fusion_joins_the_four_results(keep):
    settings = resolve(overrides={"width": 8, "keep_word_sets": keep}).network
    widths = {"C": 8, "L": 32, "G": 8, "P": 8}
    layer = Fusion(settings, widths, 0.3).eval()
    streams = {name: torch.randn(1, 6, width) for name, width in widths.items()}
    inputs = streams | {"L": layer.narrow(streams["L"])}
    parts = [layer.attention[x](inputs[x], inputs[y], MASK) for x, y in ("CG", "LP", "GC", "PL")]
    joined = torch.cat(parts + [streams["L"]] * keep, dim=-1)
    assert_close(layer(streams, MASK), layer.output[1](joined))


@pytest.mark.parametrize("pooling", ["sum", "frequency"])
def test_lexicon_pooling(resources, pooling):
    settings = resolve(overrides={"pooling": pooling, "fusion": "concat", "width": 8})
    layer = LexiconEmbedder(
        settings.network, settings.training, resources.tables, np.arange(3)
    ).eval()
    featurise = resources.featuriser(settings.network)
    characters = torch.randn(1, 7, 8)
    result = layer(to_batch(featurise(["南京市长江大桥"]), torch.device("cpu")), characters)[0, 3]

    def word(text):
        inputs = featurise([text])
        index = inputs["words"][inputs["slots"] == 0][-1]
        return layer.word_vectors({"words": torch.tensor([index])})[0], float(
            resources.lexicon.frequencies[index]
        )

    (a, za), (b, zb), (c, zc) = map(word, ["长江", "长江大桥", "市长"])
    if pooling == "sum":  # CLGP Eq. 6
        assert_close(result, (a + b + c + characters[0, 3]) / 4)
    else:
        sets = torch.cat([za * a + zb * b, torch.zeros(8), zc * c, torch.zeros(8)])
        assert_close(result, 4 * sets / (za + zb + zc))


def test_glyph_cnn_at_the_papers_size():
    images = np.random.default_rng(0).integers(0, 256, (3, 4, 24, 24), np.uint8)
    table = GlyphTable(images, 1024, 8)
    first, second, linear = (m for m in table.layers if isinstance(m, nn.Conv2d | nn.Linear))
    hidden = F.max_pool2d(first(torch.from_numpy(images[2:]) / 255).relu(), 4)
    hidden = F.max_pool2d(second(hidden).relu(), 2).flatten(1)
    assert hidden.shape == (1, 2048)
    assert_close(table(torch.tensor([2])), F.layer_norm(linear(hidden), [8]), atol=1e-4, rtol=0)


def test_pinyin_cnn(resources):
    spelling = [ALPHABET.index(letter) for letter in "hang2///"]
    reading = resources.pinyin.spellings.tolist().index(spelling)
    table = PinyinTable(resources.pinyin.spellings, 8)
    kernel = table.convolution.weight.unflatten(1, (2, -1)).transpose(1, 2)
    letters = table.letters(torch.tensor(spelling)).T
    expected = F.conv1d(letters, kernel, table.convolution.bias).relu().mean(dim=1)
    assert_close(table(torch.tensor([reading]))[0], F.layer_norm(expected, [8]))


@pytest.mark.parametrize(("scoring", "relu"), [(0, False), (2, True)])
def test_convolutional_attention(scoring, relu):
    layer, vectors = ConvolutionalAttention(3, 7, 5, scoring, relu=relu), torch.randn(6, 3)
    w1 = torch.cat([layer.centre.weight, layer.centre_position.weight], dim=1)
    w2 = torch.cat([layer.neighbour.weight, layer.neighbour_position.weight], dim=1)
    padded = F.pad(vectors[:LENGTH], (0, 0, 2, 2))
    rows = []
    for j in range(LENGTH):
        window = [torch.cat([padded[j + m], layer.positions[m]]) for m in range(5)]
        weights = torch.cat([layer.v((w1 @ window[2] + w2 @ x).tanh()) for x in window]).softmax(0)
        kernels = layer.kernel.weight.chunk(5, dim=1)
        rows.append(
            sum(kernels[m] @ (weights[m] * window[m]) for m in range(5)) + layer.kernel.bias
        )
    expected = torch.stack(rows).relu() if relu else torch.stack(rows)
    assert_close(layer(vectors[None], MASK)[0, :LENGTH], expected)


def test_global_attention():
    layer, states = GlobalAttention(3, 7), torch.randn(6, 3)
    rows = []
    for state in states[:LENGTH]:
        scores = [layer.v((layer.query(state) + layer.key(s)).tanh()) for s in states[:LENGTH]]
        rows.append(torch.cat([state, torch.cat(scores).softmax(0) @ states[:LENGTH]]))
    assert_close(layer(states[None], MASK)[0, :LENGTH], torch.stack(rows))


@pytest.mark.parametrize("steps", [1, 7])
def test_our_gru_trains_as_torchs_does(steps):
    ours, theirs = GRU(3, 5), nn.GRU(3, 5)
    theirs.load_state_dict(ours.state_dict())
    vectors, weights = torch.randn(steps, 2, 3, requires_grad=True), torch.randn(steps, 2, 5)

    def results(layer):
        states = layer(vectors)[0]
        return states, torch.autograd.grad((states * weights).sum(), [vectors, *layer.parameters()])

    assert_close(results(ours), results(theirs))


@pytest.mark.parametrize("cell", [nn.LSTM, nn.GRU])
def test_recurrent_layer_is_torchs_bidirectional_one(cell):
    layer, reference = Recurrent(cell, 3, 5), cell(3, 5, bidirectional=True)
    leftward = {f"{name}_reverse": value for name, value in layer.leftward.state_dict().items()}
    reference.load_state_dict(layer.rightward.state_dict() | leftward)
    vectors = torch.randn(6, 3)
    assert_close(layer(vectors[None], MASK)[0, :LENGTH], reference(vectors[:LENGTH])[0])


def test_dropout_keeps_the_mean():
    dropped = Dropout(0.25)(torch.ones(200, 501))
    assert float((dropped == 0).float().mean()) == pytest.approx(0.25, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert Dropout(0.25).eval()(torch.ones(50)).all()


def test_other_libraries_layers_take_our_dropout():
    layer, ones = torch.nn.Dropout(0.25), torch.ones(20, 50)
    torch.manual_seed(0)
    expected = Dropout(0.25)(ones)
    torch.manual_seed(0)
    with InPlaceOfTorchDropout():
        assert torch.equal(layer(ones), expected)
        assert torch.equal(layer.eval()(ones), ones)


def test_muon_keeps_a_matrixs_directions_and_evens_their_sizes():
    matrix = torch.randn(30, 8) * torch.logspace(-1, 0, 8)
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    inner = left.T @ orthogonalised(matrix) @ right.T
    assert_close(inner, inner.diag().diag(), atol=1e-3, rtol=0)
    assert 0.6 < inner.diag().min() <= inner.diag().max() < 1.3
