"""The tuned teacher: what it takes from each corpus, and its stages on a random BERT."""

import json

import numpy as np
import pytest
import torch
import yaml

from hanner.document import Document, Span
from hanner.model.bert import BertEmbedder, load_pretrained
from hanner.model.inputs import to_batch
from hanner.scheme import tag_ids
from hanner.training import loop
from hanner.training.distillation.selection import Sieve
from pipeline.pretraining import paths, sources, text
from pipeline.pretraining.labels import documents as own
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.shards import rows_by_text
from pipeline.pretraining.tuning import corpora, labelling, scoring, training
from pipeline.pretraining.tuning.mapping import allowed_tags, flat
from pipeline.pretraining.tuning.network import HEAD, Teacher, TunedBert
from pipeline.pretraining.tuning.tokens import Tokens
from tests.pipeline.stopping import step_resumed_from
from tests.support import ROOT, SENTENCE, SENTENCE_SPANS, corpus, write_corpus

HELD_OUT = "这是一句只许出现在测试集里的话。"


def spans(sentence, mentions):
    pairs = (mention.split("/") for mention in mentions.split())
    return tuple(Span(at := sentence.index(m), at + len(m), label) for m, label in pairs)


@pytest.mark.parametrize(
    ("source", "sentence", "theirs", "agreeing", "disagreeing"),
    [
        ("own", "记者王芳", "王芳/PER", ["王芳/PER"], ["记者/TITLE 王芳/PER", ""]),
        ("msra", "记者王芳", "王芳/PER", ["记者/TITLE 王芳/PER"], ["记者/ORG 王芳/PER", "王/PER"]),
        ("msra", "北京奥运会", "北京/LOC", ["北京/LOC", "北京奥运会/EVENT"], ["北京/EVENT", ""]),
        ("msra", "十五大召开", "十五大/ORG", ["十五大/EVENT"], ["十五大/PER"]),
        ("msra", "读《走进北京》", "北京/LOC", ["走进北京/WORK"], ["读/PER"]),
        ("cmner", "浙江省杭州市", "浙江省杭州市/LOC", ["浙江省/LOC 杭州市/LOC"], ["浙江省/LOC"]),
        ("cluener", "王芳玩《魔兽》", "《魔兽》/game", ["王芳/PER 魔兽/WORK"], ["《魔兽》/WORK"]),
        ("resume", "任审计部主任", "审计部主任/TITLE", ["主任/TITLE"], ["", "审计部/ORG"]),
        ("resume", "任总经理", "总经理/TITLE", ["总经理/TITLE"], ["经理/TITLE"]),
        ("resume", "本公司董事", "本公司/ORG", [""], ["董事/PER"]),
        ("fewfc", "澜栖收购青泉", "澜栖/sub 收购/trigger", ["澜栖/ORG 青泉/ORG"], ["青泉/ORG"]),
        (
            "chinese-nested",
            "北京大学",
            "北京/Location 北京大学/Organization",
            ["北京大学/ORG"],
            [""],
        ),
    ],
)
def test_a_corpus_rules_out_only_what_it_knows(source, sentence, theirs, agreeing, disagreeing):
    allowed = allowed_tags(flat(Document(sentence, spans(sentence, theirs)), source), source)

    def agrees(ours):
        numbered = ((s, e, LABELS.index(label)) for s, e, label in spans(sentence, ours))
        return allowed[np.arange(len(sentence)), tag_ids(len(sentence), numbered)].all()

    assert [ours for ours in agreeing + disagreeing if agrees(ours)] == agreeing


def test_the_readers_of_the_new_corpora():
    nested = {"text": "在北京大学", "label": {"Location": {"wrong key": [[1, 2]]}}}
    assert corpora.chinese_nested(nested).spans == ((1, 3, "Location"),)
    events = [{"mentions": [{"span": [0, 2], "role": "sub"}]}] * 2
    assert corpora.fewfc({"content": "澜栖减持", "events": events}).spans == ((0, 2, "sub"),)
    relation = {"subject": "勇气", "subject_type": "歌曲"}
    relation |= {"object": {"@value": "王芳"}, "object_type": {"@value": "人物"}}
    song = corpora.duie({"text": "王芳鼓起勇气唱《勇气》", "spo_list": [relation]})
    assert song.spans == ((0, 2, "人物"), (8, 10, "歌曲"))


def test_pieces_keep_their_case_their_spaces_and_their_characters(tiny_bert):
    pieces = Tokens.of_encoder(tiny_bert).of("在San JOSE us")
    assert pieces["shapes"].tolist() == [0, 0, 1, 6, 4, 0]
    assert pieces["owners"].tolist() == [1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4]
    assert pieces["parts"].tolist() == [4, 2, 1, 3, 0, 2, 1, 1, 3, 0, 2, 3]


def test_the_int8_teacher_sees_case_as_the_trained_one_does(tiny_bert, tmp_path):
    torch.manual_seed(0)
    network = TunedBert(BertEmbedder(load_pretrained(tiny_bert, "一"))).eval()
    torch.nn.init.normal_(network.backbone.shapes, std=0.05)
    network.export(tokens := Tokens.of_encoder(tiny_bert), tmp_path)
    teacher, texts = Teacher(tmp_path), ["王芳在US工作。", "王芳在us工作。", "北京"]
    expected = network.emissions(to_batch(tokens(texts), torch.device("cpu"))).detach()
    for sentence, scores in zip(texts, expected, strict=True):
        assert torch.allclose(teacher.emissions(sentence)[0], scores[: len(sentence)], atol=0.02)
    assert not torch.allclose(expected[0], expected[1], atol=0.2)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory, tiny_bert):
    given = yaml.safe_load((ROOT / paths.PARAMS).read_bytes())
    given["bert"]["name"], given["unlabelled"] = tiny_bert, {"crud-news": 10**4}
    given["tuning"]["characters"] = {"own": 2000, "msra": 2000}
    quick = {"bert_lr": 0.01, "lr": 0.01, "bert_frozen_layers": 0, "batch_characters": 200}
    given["tuning"]["settings"] |= quick | {"epochs": 2}
    ours = [Document(SENTENCE, tuple(Span(*span) for span in SENTENCE_SPANS))]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("tuning"))
        paths.PARAMS.parent.mkdir(parents=True)
        paths.PARAMS.write_text(yaml.safe_dump(given))
        for name in ("uner-gsdsimp", "cmner", "msra"):
            paths.split(name, "train").parent.mkdir(parents=True)
            write_corpus(paths.split(name, "train"), [*corpus(50), Document(f"又及，{HELD_OUT}")])
            write_corpus(paths.split(name, "test"), corpus(5, 1))
        for module in (corpora, training, scoring):
            patch.setattr(module, "read_labelled", lambda _: ours)
        sieve = lambda: Sieve([HELD_OUT], text.build_folding())  # noqa: E731
        for module in (training, text):
            patch.setattr(module, "held_out_sieve", sieve)
        patch.setattr(own, "held_out_documents", list)
        patch.setattr(sources, "texts_of", lambda _: [SENTENCE, *(d.text for d in corpus(30, 2))])
        patch.setattr(labelling, "_SHARD_SENTENCES", 10)
        for stage in (training.tune, scoring.score, labelling.unlabelled, labelling.label):
            stage()
        yield


def test_the_gold_has_no_test_text(tuned):
    texts = [s.text for _, s in training.gold_sentences("msra", training.held_out_sieve())]
    assert len(texts) >= 50
    assert not [sentence for sentence in texts if HELD_OUT in sentence]


def test_the_teacher_learns_and_is_scored_by_label(tuned):
    scores = json.loads((paths.FIGURES / "scores/teacher.json").read_bytes())
    assert {label: row["f1"] for label, row in scores["dev"]["all"]["labels"].items()} == {
        label: 1 for *_, label in SENTENCE_SPANS
    }
    twice = Teacher(paths.TUNED).tagged(SENTENCE * 2).spans
    assert twice[-1].end == len(SENTENCE) + SENTENCE_SPANS[-1][1]


def test_labelling_goes_on_from_its_shards(tuned, monkeypatch):
    *_, last = shards = labelling.label_shards()
    numbered = ((s, e, LABELS.index(label)) for s, e, label in SENTENCE_SPANS)
    shares = rows_by_text(shards)[SENTENCE]
    assert shares.argmax(axis=1).tolist() == tag_ids(len(SENTENCE), numbered).tolist()
    before, read, compute = last.read_bytes(), [], Teacher.shares
    last.unlink()
    monkeypatch.setattr(Teacher, "shares", lambda t, s: read.append(s) or compute(t, s))
    labelling.label()
    assert len(shards) > 1
    assert (read, last.read_bytes()) == (shards[last], before)


def test_tuning_resumes_inside_an_epoch_to_the_same_weights(tuned, monkeypatch):
    monkeypatch.setattr(loop, "STRETCH", 5)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    whole = (paths.TUNED / HEAD).read_bytes()
    resumed = step_resumed_from(training.tune, monkeypatch, stop_at=8)
    assert (resumed, (paths.TUNED / HEAD).read_bytes()) == (5, whole)
