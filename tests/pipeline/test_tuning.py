"""The tuned teacher: what it takes from each corpus, and how it reads a text."""

import numpy as np
import pytest
import torch
from safetensors.torch import save_model

from hanner.document import Document, Span
from hanner.model.bert import BertEmbedder, load_pretrained
from hanner.model.inputs import to_batch
from hanner.scheme import IMPOSSIBLE, tag_ids
from pipeline.pretraining import params, paths
from pipeline.pretraining.labels.documents import LABELS
from pipeline.pretraining.tuning import corpora
from pipeline.pretraining.tuning.mapping import flat, tag_penalties
from pipeline.pretraining.tuning.network import TunedBert
from pipeline.pretraining.tuning.teacher import Teacher, quantise
from pipeline.pretraining.tuning.tokens import Tokens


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
        ("cluener", "任审计部主任", "审计部主任/position", ["主任/TITLE"], ["", "审计部/ORG"]),
        ("cluener", "任总经理", "总经理/position", ["总经理/TITLE"], ["经理/TITLE"]),
        ("msra", "本公司董事", "本公司/ORG", [""], ["董事/PER"]),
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
    marked = flat(Document(sentence, spans(sentence, theirs)), source)
    allowed = tag_penalties(marked, source) > IMPOSSIBLE

    def agrees(ours):
        numbered = ((s, e, LABELS.index(label)) for s, e, label in spans(sentence, ours))
        return allowed[np.arange(len(sentence)), tag_ids(len(sentence), numbered)].all()

    assert [ours for ours in agreeing + disagreeing if agrees(ours)] == agreeing


def test_no_long_entity_agrees_for_nothing_with_the_names_inside_it():
    penalties = tag_penalties(Document("王芳在北京", spans("王芳在北京", "王芳/PER")), "msra")
    swallowed, kept = ([(0, 5, LABELS.index("WORK"))], [(0, 2, LABELS.index("PER"))])
    costs = [penalties[range(5), tag_ids(5, path)].sum() for path in (swallowed, kept)]
    assert costs == pytest.approx([-3.3, 0])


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


def test_the_int8_teacher_reads_as_the_trained_one_does(tiny_bert, tmp_path, monkeypatch):
    torch.manual_seed(0)
    network = TunedBert(BertEmbedder(load_pretrained(tiny_bert, "一"))).eval()
    torch.nn.init.normal_(network.backbone.shapes, std=0.05)
    given = params.load().model_copy(update={"bert": params.Bert(name=tiny_bert, imitated_layer=1)})
    monkeypatch.setattr(params, "load", lambda: given)
    monkeypatch.chdir(tmp_path)
    paths.TUNED.parent.mkdir(parents=True)
    save_model(network, str(paths.TUNED))
    quantise()
    texts, inner = ["王芳在US工作。", "北京", "王芳在us工作。", "上海"], []
    batch = to_batch(Tokens.of_encoder(tiny_bert)(texts), torch.device("cpu"))
    first_layer = network.backbone.bert.encoder.encoder.layer[0].output
    first_layer.register_forward_hook(lambda *call: inner.append(call[-1].detach()))
    expected = network.emissions(batch).detach()
    for row, (emissions, states) in enumerate(Teacher().read(texts)):
        owners = batch["owners"][row, : len(texts[row])]
        assert np.allclose(emissions, expected[row, : len(owners)], atol=0.02)
        assert np.allclose(states, inner[0][row, owners], atol=0.02)
    assert not torch.allclose(expected[0], expected[2], atol=0.2)
