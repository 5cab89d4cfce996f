"""What only a GPU can show. Where there is one, the other tests train on it too."""

import pytest
import torch

import hanner
from hanner.model.encoders import Recurrent
from hanner.training.devices import Worker
from hanner.training.presets import resolve
from hanner.training.train import train
from tests.conftest import SMALL
from tests.support import SENTENCE, SENTENCE_SPANS, corpus, spans_of
from tests.training.gradients import gradients

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def test_a_step_has_the_gradients_that_it_has_on_a_cpu(model):
    on_cpu, on_gpu = (
        torch.cat([g.flatten().cpu() for g in gradients(model, Worker(torch.device(name)), 12)])
        for name in ("cpu", "cuda")
    )
    assert (on_gpu - on_cpu).norm() < 0.01 * on_cpu.norm()  # cuDNN multiplies in TF32


@pytest.mark.parametrize("cell", [torch.nn.LSTM, torch.nn.GRU])
def test_small_gradients_survive_a_recurrent_layer_in_bf16(cell):
    torch.manual_seed(0)
    layer, vectors = Recurrent(cell, 16, 16).cuda(), torch.randn(4, 9, 16, device="cuda")
    with torch.autocast("cuda", torch.bfloat16):
        states = layer(vectors, torch.ones(4, 9, dtype=torch.bool, device="cuda"))
    (1e-9 * states.float().sum()).backward()  # below the least number that fp16 has
    assert all(parameter.grad.any() for parameter in layer.parameters())


@pytest.mark.parametrize("has_bf16", [True, False])
@pytest.mark.parametrize("name", ["clgp", "can"])
def test_a_model_from_a_gpu_tags_on_a_cpu(name, has_bf16, resources, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: has_bf16)
    settings = resolve(name, overrides=SMALL)
    train(corpus(400), [], tmp_path, settings=settings, resources=resources, device="cuda")
    assert spans_of(hanner.load(tmp_path).tag(SENTENCE)) == SENTENCE_SPANS
