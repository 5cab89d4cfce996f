"""Stop a training stage as Ctrl-C would, and start it again."""

import pytest

from hanner.training.step import Stepper


def step_resumed_from(stage, monkeypatch, *, stop_at):
    """Interrupts the stage's step number `stop_at`, and then runs the stage to its end."""
    step, taken = Stepper.step, []

    def stopped_once(stepper, batch):
        taken.append(stepper.steps)
        if len(taken) == stop_at:
            raise KeyboardInterrupt
        return step(stepper, batch)

    monkeypatch.setattr(Stepper, "step", stopped_once)
    with pytest.raises(KeyboardInterrupt):
        stage()
    stage()
    return taken[stop_at]
