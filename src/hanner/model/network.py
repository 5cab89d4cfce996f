"""A backbone, and the head that gives its states labels."""

from torch import Tensor, nn

from hanner.model.backbone import Backbone
from hanner.model.crf import CRF
from hanner.model.inputs import Batch
from hanner.scheme import tag_count


class CrfHead(nn.Module):
    def __init__(self, width: int, labels: list[str]) -> None:
        super().__init__()
        self.labels = labels
        self.output = nn.Linear(width, tag_count(len(labels)))
        self.crf = CRF(len(labels))

    def forward(self, states: Tensor) -> Tensor:
        """Emissions (batch, longest, tags)."""
        return self.output(states)


class Network(nn.Module):
    def __init__(self, backbone: Backbone, head: CrfHead) -> None:
        super().__init__()
        self.backbone, self.head = backbone, head

    def forward(self, batch: Batch) -> Tensor:
        return self.head(self.backbone(batch))
