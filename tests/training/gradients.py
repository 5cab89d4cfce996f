"""Save the gradients of one step, alone or under torchrun: `-m … MODEL OUT SENTENCES…`."""

import sys
from pathlib import Path

import numpy as np
import torch

from hanner.training.devices import joined
from hanner.training.examples import Examples, Material
from hanner.training.objective import _without_dropout, share, stepper_for
from hanner.training.storage import load_model
from tests.support import corpus


def gradients(model, worker, sentences):
    model = load_model(model)
    examples = Examples(Material(gold=corpus(20, seed=5)), model.labels, model.featuriser())
    examples.tags = [np.zeros_like(tags) for tags in examples.tags]  # wrong, for large gradients
    settings = model.settings.changed(clip=1e9, precision="fp32")
    stepper = stepper_for(model.network, settings, worker, total_steps=10)
    with _without_dropout(model.network):
        stepper.step(share(examples, np.arange(sentences), settings.training, worker))
    return [parameter.grad for parameter in stepper.parameters]


if __name__ == "__main__":
    model, out, *sizes = sys.argv[1:]
    with joined("cpu") as worker:
        results = [gradients(Path(model), worker, int(size)) for size in sizes]
        torch.save(results, Path(out, f"{worker.rank}.pt"))
