"""The loss and the decoder against every path, and against pytorch-crf."""

import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
from torch.testing import assert_close

from hanner.model.crf import CRF
from hanner.runtime.kernel.decoder import FORBIDDEN, OUTSIDE, Decoder
from hanner.scheme import IMPOSSIBLE, tag_ids
from hanner.training.targets import gold_loss, soft_loss

LETTERS = "OBIESbies"
ENTITY = re.compile("BI*E|S|bi*e|s")


def random_crf(seed, labels=2):
    torch.manual_seed(seed)
    crf = CRF(labels)
    for parameter in crf.parameters():
        parameter.data += torch.randn_like(parameter)
    return crf


def spans(path):
    matches = ENTITY.finditer("".join(LETTERS[tag] for tag in path))
    return [(m.start(), m.end(), int(m[0].islower())) for m in matches]


def path_probabilities(crf, emissions):
    start, moves, end = crf.to_arrays().values()
    weights = {}
    for path in product(range(9), repeat=len(emissions)):
        if not ENTITY.sub("", "".join(LETTERS[tag] for tag in path)).strip("O"):
            score = start[path[0]] + moves[path[:-1], path[1:]].sum() + end[path[-1]]
            weights[path] = np.exp(float(score + emissions[range(len(path)), path].sum()))
    total = sum(weights.values())
    return {path: weight / total for path, weight in weights.items()}


def decoded(crf, emissions, lengths, **options):
    """For each text: its entities with their scores, and the other spans with theirs."""
    lengths = [*map(int, lengths)]
    scores = torch.cat([rows[:length] for rows, length in zip(emissions, lengths, strict=True)])
    decoder = Decoder(crf.to_arrays(), crf.num_tags // 4)
    found = decoder(scores.detach().numpy(), lengths, **options)
    return [
        [{span[1:4]: span[4] for span in spans if span[0] == row} for spans in found]
        for row in range(len(lengths))
    ]


def span_probabilities(paths):
    marginals = Counter()
    for path, probability in paths.items():
        marginals.update(dict.fromkeys(spans(path), probability))
    return marginals


@pytest.mark.parametrize("seed", range(12))
def test_against_enumeration(seed):
    crf, lengths = random_crf(seed), np.array([4, 1, 3, 2])
    emissions = torch.randn(4, 4, 9) * (0.5, 2, 6)[seed % 3]
    found = decoded(crf, emissions, lengths, floor=0.02)
    tags, likelihood = torch.zeros(4, 4, dtype=torch.int64), 0
    for row, length in enumerate(lengths):
        paths = path_probabilities(crf, emissions[row, :length].numpy())
        best, marginals = max(paths, key=paths.get), span_probabilities(paths)
        entities, rivals = found[row]
        assert list(entities) == spans(best)
        likely = {span for span, probability in marginals.items() if probability >= 0.02}
        assert rivals.keys() == likely - entities.keys()
        assert entities | rivals == pytest.approx(
            {span: marginals[span] for span in entities | rivals}, abs=1e-4
        )
        tags[row, :length] = torch.from_numpy(tag_ids(length, spans(best)))
        likelihood += np.log(paths[best])
    loss = gold_loss(crf, emissions, tags, torch.from_numpy(lengths))
    assert loss.item() == pytest.approx(-likelihood, abs=1e-3)
    joined = emissions.numpy()[np.arange(4) < lengths[:, None]]
    doubts = Decoder(crf.to_arrays(), 2).doubts(joined, lengths.tolist())
    assert doubts.sum() == pytest.approx(-likelihood, abs=1e-3)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("label", [1, OUTSIDE, FORBIDDEN])
def test_constraints_against_enumeration(seed, label):
    crf, emissions = random_crf(seed), 2 * torch.randn(2, 4, 9)
    paths = path_probabilities(crf, emissions[1].numpy())
    is_spared = label == FORBIDDEN and not any(
        start >= 1 and end <= 3 for start, end, _ in spans(max(paths, key=paths.get))
    )
    wanted = (5, 7) if label == 1 else (0, 0)
    allowed = {path: share for path, share in paths.items() if is_spared or path[1:3] == wanted}
    marginals, total = span_probabilities(allowed), sum(allowed.values())
    expected = {span: marginals[span] / total for span in spans(max(allowed, key=allowed.get))}
    free, pinned = decoded(crf, emissions, [4, 4], constraints=[(1, 1, 3, label)])
    assert pinned[0] == pytest.approx(expected, abs=1e-4)
    assert free == decoded(crf, emissions[:1], [4])[0]


@pytest.mark.parametrize("scale", [0.3, 3, 8])
def test_the_tags_left_out_among_200_labels_change_no_score(scale):
    crf, emissions = random_crf(0, labels=200), torch.randn(1, 12, 801) * scale
    emissions[0, range(12), tag_ids(12, [(0, 3, 7), (5, 6, 199), (8, 10, 0)])] += 9
    lengths = torch.tensor([12])
    ((entities, rivals),) = decoded(crf, emissions, lengths, floor=0.01)
    assert (
        tag_ids(12, entities).tolist()
        == crf.decode(emissions, torch.ones(emissions.shape[:2], dtype=torch.bool))[0]
    )
    for span, score in (entities | rivals).items():
        agreeing, (start, end, _) = emissions.clone(), span
        tags = torch.from_numpy(tag_ids(12, [span]))[start:end, None]
        agreeing[0, start:end] += IMPOSSIBLE * (torch.arange(801) != tags)
        every, right = (crf.log_partition(crf.chain(e, lengths)) for e in (emissions, agreeing))
        exact = (right - every).exp().item()
        assert score == pytest.approx(exact, abs=1e-3)


@pytest.mark.parametrize("scale", [1, 20])
def test_against_pytorch_crf_on_long_sentences(scale):
    crf, lengths = random_crf(0, labels=8), torch.tensor([200, 1, 57])
    emissions = (torch.randn(3, 200, 33) * scale).requires_grad_()
    mask = torch.arange(200) < lengths[:, None]
    tags = torch.from_numpy(np.stack([tag_ids(200, [(0, 1, 3), (5, 9, 7)])] * 3)) * mask
    ours, theirs = gold_loss(crf, emissions, tags, lengths), -crf(emissions, tags, mask, "sum")
    assert_close(ours, theirs, rtol=1e-5, atol=1e-2)
    inputs = [emissions, *crf.parameters()]
    assert_close(
        *(torch.autograd.grad(loss, inputs) for loss in (ours, theirs)), atol=2e-2, rtol=1e-2
    )

    found = decoded(crf, emissions, lengths)
    for (entities, _), path in zip(found, crf.decode(emissions, mask), strict=True):
        assert tag_ids(len(path), entities).tolist() == path


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize("seed", range(25))
def test_a_doubtful_stretch_in_a_sure_sentence(seed, batch):
    crf = random_crf(seed)
    sure = torch.from_numpy(tag_ids(16, [(0, 3, 0), (4, 8, 1), (8, 9, 0), (10, 16, 1)]))
    emissions = torch.eye(9)[sure] * 14 + torch.randn(batch, 16, 9)
    for row, start in enumerate(torch.randint(14, [batch])):
        emissions[row, start : start + 3] = torch.randn(3, 9)
    found = decoded(crf, emissions, [16] * batch)
    for (entities, _), path in zip(
        found, crf.decode(emissions, torch.ones(emissions.shape[:2], dtype=torch.bool)), strict=True
    ):
        assert list(entities) == spans(path)


@pytest.mark.parametrize("seed", range(3))
def test_the_soft_loss_is_the_cross_entropy_over_all_paths(seed):
    teacher, student, lengths = random_crf(seed), random_crf(seed + 9), torch.tensor([3, 1, 4])
    theirs, ours = 2 * torch.randn(2, 3, 4, 9)
    entropy = 0
    for row, length in enumerate(lengths):
        wanted = path_probabilities(teacher, theirs[row, :length].numpy())
        given = path_probabilities(student, ours[row, :length].numpy())
        entropy -= sum(wanted[path] * np.log(given[path]) for path in wanted)
    targets = CRF.from_arrays(**teacher.to_arrays()).expectations(theirs, lengths)
    assert soft_loss(student, ours, *targets, lengths).item() == pytest.approx(entropy, abs=1e-3)

    soft_loss(teacher, theirs.requires_grad_(), *targets, lengths).backward()
    assert max(value.grad.abs().max() for value in (theirs, *teacher.parameters())) < 1e-5
