"""Start a network from a trained one that may know fewer labels, characters and words."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hanner.errors import HannerError
from hanner.features.characters import Ints
from hanner.model.inputs import Vocabulary
from hanner.model.lookups import ReadyTable, Seen
from hanner.model.network import Network
from hanner.model.shape import NetworkSettings
from hanner.runtime.folder import WORDS
from hanner.training.resources import Resources
from hanner.training.storage import Model

_ADDED_TO_A_BACKBONE = {"bert", "bert_states"}
_GAINED_BY_ANY = ("nested", "learned_words")


def changed_shape(settings: NetworkSettings, parent: NetworkSettings, *, new_head: bool) -> str:
    """The first setting that the parent's weights would not fit, if there is one."""
    free = _ADDED_TO_A_BACKBONE if new_head else set()
    free = free | {name for name in _GAINED_BY_ANY if getattr(settings, name)}
    return next((n for n, value in settings if n not in free and value != getattr(parent, n)), "")


def check_continuable(settings: NetworkSettings, parent: Model) -> None:
    if name := changed_shape(settings, parent.settings.network, new_head=not parent.head):
        raise HannerError(f"{name} cannot change when continuing from a trained model")


class NewIds(NamedTuple):
    """What each of a parent's ids is among other resources, or -1. Sorted places can shift."""

    characters: Ints
    words: Ints

    @classmethod
    def between(cls, old: Resources, new: Resources) -> "NewIds":
        points = {point: i for i, point in enumerate(new.characters.points.tolist(), 1)}
        characters = np.array([0, *(points.get(p, -1) for p in old.characters.points.tolist())])
        if old.files[WORDS] == new.files[WORDS]:
            return cls(characters, np.arange(len(old.lexicon)))
        places = {word: index for index, word in enumerate(new.lexicon.trie.spelled())}
        return cls(characters, np.array([places.get(w, -1) for w in old.lexicon.trie.spelled()]))

    def of(self, vocabulary: Vocabulary) -> Vocabulary:
        return Vocabulary(
            characters=np.setdiff1d(self.characters[vocabulary.characters], [-1]),
            words=np.setdiff1d(self.words[vocabulary.words], [-1]),
        )


def _moved_rows(table: Seen | ReadyTable, old: Seen | ReadyTable, new_ids: Ints) -> Tensor:
    """What the parent never saw was zero to it, so it starts from there."""
    kept = torch.from_numpy(np.flatnonzero(new_ids >= 0))
    ids = torch.from_numpy(new_ids)[kept]
    rows = torch.zeros_like(table.weight)
    rows[table.rows[ids] if isinstance(table, Seen) else ids] = old(kept)
    return rows


@torch.no_grad()
def inherit(network: Network, parent: Model, new_ids: NewIds) -> None:
    """Copy the parent's weights. Its labels must come first among the network's."""
    pairs: list[tuple[nn.Module, nn.Module]] = [(network.backbone, parent.backbone)]
    for part, old_part in pairs + ([(network.head, parent.head)] if parent.head else []):
        state, old_state = part.state_dict(), old_part.state_dict()
        for name, old in old_part.named_modules():
            if isinstance(old, Seen | ReadyTable):
                table = part.get_submodule(name)
                assert isinstance(table, Seen | ReadyTable)
                ids = new_ids.words if "lexicon" in name else new_ids.characters
                old_state[f"{name}.weight"] = _moved_rows(table, old, ids)
        for name, value in old_state.items():
            state[name][tuple(slice(size) for size in value.shape)] = value
