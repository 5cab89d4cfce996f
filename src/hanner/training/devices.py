"""Where training runs: the device, its precision, and this process's place among others."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor, distributed

from hanner.errors import HannerError
from hanner.runtime.machine import processor, usable_cores
from hanner.training.settings import Settings

logger = logging.getLogger(__name__)

_BF16_WIDTH, _BF16_BATCH = 256, 4000
"""On a CPU, smaller products gain less than their casts cost."""


@dataclass(frozen=True)
class Worker:
    device: torch.device
    rank: int = 0
    world: int = 1

    def random_states(self) -> list[Tensor]:
        """Where each worker's generator stands. All of them must ask together."""
        is_cuda = self.device.type == "cuda"
        own = torch.cuda.get_rng_state(self.device) if is_cuda else torch.get_rng_state()
        states = [own] * self.world
        if self.world > 1:
            distributed.all_gather_object(states, own)
        return states

    def set_random_state(self, state: Tensor) -> None:
        if self.device.type == "cuda":
            torch.cuda.set_rng_state(state, self.device)
        else:
            torch.set_rng_state(state)

    def autocast_type(self, settings: Settings) -> torch.dtype | None:
        """The type for matrix products, or None for fp32."""
        precision, network = settings.training.precision, settings.network
        if precision != "auto":
            return torch.bfloat16 if precision == "bf16" else None
        if self.device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
            return torch.bfloat16 if native else torch.float16
        widest = max(network.hidden, network.global_attention, network.glyph_channels)
        is_large = widest >= _BF16_WIDTH or settings.training.batch_characters >= _BF16_BATCH
        pays = network.tunes_bert or is_large
        return torch.bfloat16 if pays and torch.cpu._is_avx512_bf16_supported() else None


def _missing_kernels(index: int) -> str:
    """Why this torch cannot run on a GPU, if it cannot."""
    major, minor = torch.cuda.get_device_capability(index)
    built = torch.cuda.get_arch_list()
    targets = [m for arch in built if (m := re.fullmatch(r"(sm|compute)_(\d+)(\d)[a-z]?", arch))]
    # Binaries run within their major version, and PTX is compiled for any later GPU.
    if not targets or any(
        (int(m[2]), int(m[3])) <= (major, minor) and (m[1] == "compute" or int(m[2]) == major)
        for m in targets
    ):
        return ""
    return (
        f"the installed torch has kernels for {', '.join(built)}, and none for "
        f"{torch.cuda.get_device_name(index)} (sm_{major}{minor})"
    )


def choose_device(name: str) -> torch.device:
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
        if name == "cuda" and (cause := _missing_kernels(0)):
            logger.warning("using the CPU: %s", cause)
            name = "cpu"
    kind, _, index = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (not index or index.isdecimal())):
        raise HannerError(f"unknown device {name!r}; choose from auto, cpu, cuda, cuda:N")
    if kind == "cuda" and int(index or 0) >= torch.cuda.device_count():
        raise HannerError(f"the device {name} is not available; use cpu or auto")
    if kind == "cuda" and (cause := _missing_kernels(int(index or 0))):
        raise HannerError(f"{cause}; use cpu, or install another build of torch")
    return torch.device(name)


def own_device(name: str) -> torch.device:
    """Under `torchrun`, each process has a GPU of its own."""
    device = choose_device(name)
    if device.type == "cuda" and int(os.environ.get("WORLD_SIZE", "1")) > 1:
        return choose_device(f"cuda:{os.environ['LOCAL_RANK']}")
    return device


@contextmanager
def joined(device_name: str) -> Iterator[Worker]:
    """This process, joined to the others if `torchrun` started it."""
    device = own_device(device_name)
    if "OMP_NUM_THREADS" not in os.environ:  # torch counts the host's cores, not a container's
        torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield Worker(device)
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Worker(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()


@contextmanager
def flushing_denormals() -> Iterator[None]:
    """Gradients shrink into denormal numbers as a network fits, and those halve a CPU's speed."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def describe(device: torch.device, workers: int = 1) -> str:
    if device.type == "cuda":
        name = torch.cuda.get_device_name(device)
    else:
        threads = torch.get_num_threads()
        name = f"{processor()}, {threads} thread{'s' * (threads > 1)}"
    return name if workers == 1 else f"{workers} × {name}"
