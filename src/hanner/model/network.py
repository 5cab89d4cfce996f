"""A backbone, and the head that gives its states labels."""

import torch
from torch import Tensor, nn

from hanner.features.characters import Arrays
from hanner.model.backbone import Backbone
from hanner.model.crf import CRF
from hanner.model.inputs import Batch
from hanner.scheme import tag_count


class CrfHead(nn.Module):
    """A head for nested entities has a further one for each depth."""

    def __init__(self, width: int, labels: list[str], depth: int = 1) -> None:
        super().__init__()
        self.labels = labels
        self.output = nn.Linear(width, tag_count(len(labels)))
        self.crf = CRF(len(labels))
        self.deeper = nn.ModuleList(CrfHead(width, labels) for _ in range(depth - 1))

    @property
    def crfs(self) -> list[CRF]:
        return [module for module in self.modules() if isinstance(module, CRF)]

    def transitions(self) -> Arrays:
        """What `Decoder` takes. The names of deeper CRFs' arrays end in their depth."""
        arrays = enumerate(crf.to_arrays() for crf in self.crfs)
        return {f"{name}{i or ''}": array for i, named in arrays for name, array in named.items()}

    def forward(self, states: Tensor) -> Tensor:
        """Emissions (batch, longest, depths × tags)."""
        if not self.deeper:
            return self.output(states)
        return torch.cat([self.output(states), *(head(states) for head in self.deeper)], dim=-1)


class Network(nn.Module):
    def __init__(self, backbone: Backbone, head: CrfHead) -> None:
        super().__init__()
        self.backbone, self.head = backbone, head

    def forward(self, batch: Batch) -> Tensor:
        return self.head(self.backbone(batch))
