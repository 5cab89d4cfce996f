import os

import pytest
import torch

from hanner.errors import HannerError
from hanner.model.encoders import Recurrent
from hanner.runtime import machine
from hanner.training.devices import choose_device


@pytest.mark.parametrize(
    ("capability", "runs"), [((6, 1), False), ((7, 0), False), ((8, 9), True), ((13, 0), True)]
)
def test_only_a_gpu_with_kernels_is_used(monkeypatch, caplog, capability, runs):
    answers = {
        "is_available": True,
        "device_count": 1,
        "get_device_name": "Old card",
        "get_device_capability": capability,
        "get_arch_list": ["sm_75", "sm_80", "sm_90a", "sm_120", "compute_120"],
    }
    for name, answer in answers.items():
        monkeypatch.setattr(torch.cuda, name, lambda *_, answer=answer: answer)
    assert choose_device("auto").type == ("cuda" if runs else "cpu")
    assert ("none for Old card" in caplog.text) != runs
    if not runs:
        with pytest.raises(HannerError, match="has kernels for sm_75"):
            choose_device("cuda")


@pytest.mark.parametrize(("asked", "is_cast"), [(torch.bfloat16, False), (torch.float16, True)])
def test_cudnn_takes_fp16_only_where_the_loss_is_scaled(monkeypatch, asked, is_cast):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda: True)
    layer, seen = Recurrent(torch.nn.LSTM, 2, 2), []
    for cell in layer.children():
        cell.register_forward_hook(lambda *_: seen.append(torch.is_autocast_enabled("cuda")))
    with torch.autocast("cuda", asked):
        layer(torch.zeros(1, 3, 2), torch.ones(1, 3, dtype=torch.bool))
    assert seen == [is_cast] * 2


def test_cores_are_counted_by_affinity(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0}, raising=False)
    assert machine.usable_cores() == 1
