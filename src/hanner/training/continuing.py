"""Start a network from a trained one that may know fewer labels, characters and words."""

import torch

from hanner.model.network import Network
from hanner.model.tables import Seen


def inherit(network: Network, parent: Network) -> None:
    """Copy the parent's weights. Its labels must come first among the network's."""
    state, old_state = network.state_dict(), parent.state_dict()
    for name, module in network.named_modules():
        if isinstance(module, Seen):
            # What the parent never saw was zero to it, so it starts from there.
            old = parent.get_submodule(name)
            assert isinstance(old, Seen)
            rows = torch.zeros_like(module.weight)
            rows[module.rows] = old.weight[old.rows]
            old_state[f"{name}.weight"] = rows.detach()
    for name, value in old_state.items():
        state[name][tuple(slice(size) for size in value.shape)] = value
