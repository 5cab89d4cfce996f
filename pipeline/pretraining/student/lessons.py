"""Train the student on sentences that the teacher has labelled."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from hanner.evaluation.scores import predict, score
from hanner.features.characters import Arrays, Ints
from hanner.model.inputs import Batch, mask_of, to_batch, with_distinct
from hanner.model.network import Network
from hanner.scheme import ruling_out
from hanner.tagging.labels import THING_LABELS
from hanner.tagging.tagger import Tagger
from hanner.training.devices import Worker, choose_device, describe, flushing_denormals
from hanner.training.loop import Loop, checkpoint_path
from hanner.training.step import Stepper
from hanner.training.storage import Model, eager_engine
from hanner.training.targets import gold_loss, soft_loss
from pipeline.pretraining import params, paths
from pipeline.pretraining.labels.documents import LABELS, read_labelled
from pipeline.pretraining.sentences import Sentence
from pipeline.pretraining.shards import code_of
from pipeline.pretraining.student import names_alone
from pipeline.pretraining.student.taught import Taught
from pipeline.pretraining.student.vocabulary import read_vocabulary
from pipeline.pretraining.tuning.mapping import tag_penalties
from pipeline.pretraining.tuning.tokens import padded

_NAMES_WEIGHT = 0.5


class _Pupil(nn.Module):
    """A network's loss on the teacher's tags and, with a `state_weight`, on its states."""

    def __init__(
        self, network: Network, regressed: int, state_weight: float, autocast: torch.dtype | None
    ) -> None:
        super().__init__()
        self.network, self.state_weight, self.autocast = network, state_weight, autocast
        self.regression = nn.Linear(network.backbone.width, regressed) if state_weight else None
        self.only_names = nn.Buffer(torch.from_numpy(ruling_out(THING_LABELS, LABELS)))

    def forward(self, batch: Batch) -> Tensor:
        device, head = batch["lengths"].device.type, self.network.head
        with torch.autocast(device, self.autocast, self.autocast is not None):
            states = self.network.backbone(batch)
            guesses = self.regression(states)[mask_of(batch)] if self.regression else None
        emissions = head(states.float())
        loss = soft_loss(head.crf, emissions, batch["tags"], batch["moves"], batch["lengths"])
        if guesses is not None:
            errors = guesses.float() - batch["imitated"].float()
            loss = loss + self.state_weight * errors.square().mean(dim=1).sum()
        if "name_rows" in batch:
            rows = batch["name_rows"]
            names = emissions[rows] + self.only_names
            wrong = gold_loss(head.crf, names, batch["name_tags"], batch["lengths"][rows])
            loss = loss + _NAMES_WEIGHT * wrong
        return loss * batch["weight"]


def without_words(inputs: Arrays, hidden: np.ndarray) -> Arrays:
    """A batch as it would be if the lexicon lacked the words that are `hidden`."""
    kept = ~hidden[inputs["words"]]
    items = {n: inputs[n][kept] for n in ("words", "slots", "word_vectors") if n in inputs}
    weights = 1 / np.bincount(items["slots"])[items["slots"]]
    return inputs | items | {"weights": weights.astype(np.float32)}


@dataclass(frozen=True)
class Lessons:
    taught: Taught
    sentences: Sequence[Sentence]
    plans: Sequence[Sequence[Ints]]
    """For each epoch, the sentences of each batch."""
    state_weight: float = 0.0
    names: Mapping[str, Ints] = field(default_factory=dict)
    """The tags of some sentences, for when only PER, LOC and ORG may be given."""

    def _targets(self, chosen: Sequence[Sentence]) -> Arrays:
        scores = [torch.from_numpy(self.taught.emissions(sentence)) for sentence in chosen]
        lengths = torch.tensor([*map(len, scores)])
        tags, moves = self.taught.crf.expectations(pad_sequence(scores, batch_first=True), lengths)
        targets = {"tags": tags.numpy(), "moves": moves.numpy()}
        if self.state_weight:
            targets["imitated"] = np.vstack([*map(self.taught.states, chosen)])
        if rows := [row for row, sentence in enumerate(chosen) if sentence.text in self.names]:
            known = padded(
                [self.names.get(s.text, np.zeros(len(s.text), np.int64)) for s in chosen]
            )
            targets |= {"name_rows": np.array(rows), "name_tags": known[rows]}
        return targets

    @contextmanager
    def taught_to(self, model: Model) -> Iterator[dict[str, Any]]:
        """Train `model`, and give the run's figures. Its checkpoint stays until the block ends."""
        given, settings, featuriser = params.load(), model.settings.training, model.featuriser()
        worker, dev = Worker(choose_device(given.device)), read_labelled("dev")
        autocast = worker.autocast_type(model.settings)
        pupil = _Pupil(model.network, given.regressed, self.state_weight, autocast)
        # The table has the names of this very text, and would have far fewer of a user's.
        found = np.flatnonzero([word.is_only_found for word in read_vocabulary()[1]])
        weight = np.array(1 / settings.batch_characters, np.float32)

        def batch(indices: Ints) -> Batch:
            chosen = [self.sentences[index] for index in indices]
            hidden = np.zeros(len(model.resources.lexicon), bool)
            hidden[found] = (torch.rand(len(found)) < given.hidden_names).numpy()
            inputs = without_words(featuriser([sentence.text for sentence in chosen]), hidden)
            targets = self._targets(chosen) | {"weight": weight}
            return to_batch(with_distinct(inputs) | targets, worker.device)

        def dev_f1() -> float:
            tagger = Tagger(eager_engine(model.network, featuriser), agree=False)
            return float(score(dev, predict(tagger, dev))["f1"])

        code = code_of(Lessons, Taught, tag_penalties, names_alone)
        files = [*model.resources.files.values(), *code]
        shards = sorted(path.name for path in paths.LABELLED.glob("*.npy"))
        plans = [np.concatenate(plan).tobytes() for plan in self.plans]
        run = (settings, given.hidden_names, self.state_weight, self.sentences, plans, shards)
        checkpoint = checkpoint_path(pupil, files, given.seed, run)
        stepper = Stepper(pupil, settings, worker, sum(map(len, self.plans)), autocast)
        with flushing_denormals():
            history = Loop(
                stepper=stepper,
                plans=self.plans,
                batch=batch,
                seed=given.seed,
                checkpoint=checkpoint,
                dev_f1=dev_f1,
            ).run()
        pupil.cpu().eval()
        yield {"epochs": [row._asdict() for row in history], "hardware": describe(worker.device)}
        checkpoint.unlink()
