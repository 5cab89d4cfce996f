"""Every pretraining stage in turn, on invented text, word lists and a random BERT."""

import inspect
from pathlib import Path

import numpy as np
import pytest
import yaml

import hanner
from hanner.corpus.datasets import PUBLIC_DATASETS
from hanner.document import Document
from hanner.features.build_lexicon import Entry
from hanner.features.vectors import Vectors
from hanner.runtime.bert_states import FrozenBert
from hanner.training import loop
from pipeline.pretraining import __main__ as stages
from pipeline.pretraining import paths, ship, sources, states, word_lists
from pipeline.pretraining.conventions import AS_GENERAL, UNSEEN, relabelled
from pipeline.pretraining.labels import documents as own
from pipeline.pretraining.names import Names
from pipeline.pretraining.shards import complete
from pipeline.pretraining.teacher import target_shards
from pipeline.pretraining.text import read_sentences
from tests.pipeline.stopping import step_resumed_from
from tests.support import NAMES, ROOT, SENTENCE, SENTENCE_SPANS, corpus, spans_of, write_corpus

HELD_OUT = "这是一句只许出现在测试集里的话。"
OWN_HELD_OUT = "项目自己标注的文章也不许进入训练。"
_LISTS = {
    word_lists.JIEBA: {"工作": Entry(9, "v"), "北京": Entry(9, "ns"), "长沙市": Entry(3, "ns")},
    word_lists.PEOPLE: {"王芳": Entry(2, "nr"), "李小明": Entry(1, "nr"), "约翰": Entry(1, "nrf")},
    word_lists.PLACES: {"青山村": Entry()},
    word_lists.ORGANISATIONS: {"新华社": Entry(5, "nt")},
    word_lists.BRANDS: {"华东": Entry()},
}


def _write_inputs(bert):
    given = yaml.safe_load((ROOT / paths.PARAMS).read_bytes())
    given["bert"] |= {"name": bert, "layers": 1}
    given |= {"regressed": 8, "words": 6, "text": dict.fromkeys([*AS_GENERAL, "crud-news"], 10**5)}
    quick = {"epochs": 2, "batch_characters": 300}
    given["teacher"] |= quick
    given["backbone"]["settings"] |= quick
    given["general"] |= {"varied": 50, "rolls": 10}
    given["general"]["settings"] |= quick
    paths.PARAMS.parent.mkdir(parents=True)
    paths.PARAMS.write_text(yaml.safe_dump(given, sort_keys=False))
    for seed, name in enumerate(PUBLIC_DATASETS):
        theirs = (AS_GENERAL | UNSEEN).get(name, {"name": "PER"})
        labelled = [relabelled(d, {v: k for k, v in theirs.items()}) for d in corpus(200, seed)]
        paths.split(name, "train").parent.mkdir(parents=True)
        write_corpus(paths.split(name, "train"), [*labelled, Document(f"又及，{HELD_OUT}")])
        for part in ("dev", "test"):
            write_corpus(paths.split(name, part), [Document(HELD_OUT)])


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory, tiny_bert):
    unlabelled = [f"第{i}天，{d.text}" for i, d in enumerate(corpus(700, 50))]
    unlabelled += [unlabelled[0], f"他说，{HELD_OUT}", OWN_HELD_OUT]
    vectors = Vectors({"北京": 0, "王": 1, "加入": 2}, np.eye(3))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("pretraining"))
        patch.setattr(sources, "texts_of", lambda _: unlabelled)
        patch.setattr(sources, "held_out_texts", list)
        patch.setattr(own, "held_out_documents", lambda: [OWN_HELD_OUT])
        patch.setattr(word_lists, "read_list", lambda name: _LISTS.get(name, {}))
        patch.setattr(word_lists, "spacy_vectors", lambda: vectors)
        patch.setattr(states, "_SHARD_SENTENCES", 400)
        _write_inputs(tiny_bert)
        for stage in stages.STAGES[1:]:
            stage()
        yield


def test_the_text_has_no_repeat_and_no_test_text(pretrained):
    texts = [sentence.text for sentence in read_sentences()]
    assert len(set(texts)) == len(texts) > 700
    assert not [text for text in texts if HELD_OUT in text or OWN_HELD_OUT in text]


def test_the_ready_model_trains_on_no_test_text(pretrained, monkeypatch):
    texts = []

    def train(documents, *_, partial, model_labelled, **__):
        texts.extend(d.text for d in (*documents, *partial, *model_labelled.documents))
        raise KeyboardInterrupt

    monkeypatch.setattr("pipeline.pretraining.general.train", train)
    with pytest.raises(KeyboardInterrupt):
        stages.general()
    assert len(texts) > 1000
    assert not [text for text in texts if HELD_OUT in text]


def test_the_shipped_model_shares_the_backbones_tables_and_tags(pretrained, monkeypatch):
    (shipped := Path("shipped")).mkdir()
    (shipped / ship.CARD).write_text("card")
    monkeypatch.setattr(ship, "SHIPPED", shipped)
    ship.ship()
    assert [path.parent.name for path in shipped.rglob("words.*")] == ["backbone"]
    found = spans_of(hanner.load(shipped / "general").tag(f"{SENTENCE}3月5日"))
    assert found == [*SENTENCE_SPANS, (8, 12, "DATE")]


def test_bert_reads_only_the_shards_that_are_missing(pretrained, monkeypatch):
    *_, last = shards = states.sentence_shards()
    before, read, encode = last.read_bytes(), [], FrozenBert.__call__
    last.rename(stale := last.with_name("0000-stale.npy"))
    monkeypatch.setattr(FrozenBert, "__call__", lambda b, t: read.extend(t) or encode(b, t))
    states.states()
    assert len(shards) > 1
    assert (sorted(read), last.read_bytes(), stale.exists()) == (
        sorted(shards[last]),
        before,
        False,
    )


@pytest.mark.parametrize("writer", [FrozenBert, states.states, complete])
def test_no_shard_outlives_the_code_that_wrote_it(pretrained, monkeypatch, writer):
    before, read = [*states.sentence_shards(), *target_shards()], Path.read_bytes
    edited = Path(inspect.getfile(writer))
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * (path == edited))
    assert all(path.exists() for path in before)
    assert not any(path.exists() for path in (*states.sentence_shards(), *target_shards()))


def test_a_stopped_run_resumes_to_the_same_weights(pretrained, monkeypatch):
    monkeypatch.setattr(loop, "STRETCH", 10)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    whole = paths.TEACHER.read_bytes()
    resumed = step_resumed_from(stages.teacher, monkeypatch, stop_at=15)
    assert (resumed, paths.TEACHER.read_bytes()) == (10, whole)


def test_variations_keep_each_span_on_a_name(pretrained):
    made_up = Names(documents := corpus(300), seed=0)
    varied = [*map(made_up.copy, documents), *(made_up.roll() for _ in range(50))]
    mentions = {d.text[span.start : span.end] for d in varied for span in d.spans}
    assert len(mentions - {name for names in NAMES.values() for name in names}) > 100
    assert not [m for m in mentions if m != m.strip() or set(m) & set("，。、在的")]
