"""Every pretraining stage in turn, on invented text, word lists and a random BERT."""

import inspect
import json
from pathlib import Path

import numpy as np
import pytest
import yaml

import hanner
from hanner.corpus.datasets import PUBLIC_DATASETS
from hanner.document import Document, Span
from hanner.errors import HannerError
from hanner.features.build_lexicon import Entry
from hanner.features.vectors import Vectors
from hanner.runtime.engine import Engine
from hanner.tagging import ordinary_words
from hanner.training import loop
from hanner.training.storage import load_model
from pipeline.pretraining import __main__ as stages
from pipeline.pretraining import params, paths, sources
from pipeline.pretraining.conventions import relabelled
from pipeline.pretraining.labels import documents as own
from pipeline.pretraining.sentences import Sentence
from pipeline.pretraining.shards import complete
from pipeline.pretraining.student import general, lessons, ship, word_lists
from pipeline.pretraining.student.taught import Taught
from pipeline.pretraining.student.vocabulary import read_vocabulary
from pipeline.pretraining.text import read_sentences
from pipeline.pretraining.tuning import corpora, labelling, scoring, training
from pipeline.pretraining.tuning.teacher import Teacher
from pipeline.pretraining.tuning.tokens import Tokens
from tests.pipeline.stopping import step_resumed_from
from tests.support import ROOT, SENTENCE, SENTENCE_SPANS, corpus, spans_of, write_corpus

HELD_OUT = "这是一句只许出现在测试集里的话。"
OWN_HELD_OUT = "项目自己标注的文章也不许进入训练。"
ONLY_IN_CLUENER = "祁望舒"
_LISTS = {
    word_lists.JIEBA: {"工作": Entry(9, "v"), "北京": Entry(9, "ns")},
    word_lists.ENGLISH: {"art": Entry(9, "en"), "Art": Entry(2, "en"), "Oslo": Entry(1, "en")},
}


def _write_inputs(bert):
    given = yaml.safe_load((ROOT / paths.PARAMS).read_bytes())
    given |= {"bert": {"name": bert, "imitated_layer": 1}, "regressed": 8, "words": 30}
    given["text"] = dict.fromkeys(["crud-news", "own", "msra", "cluener"], 10**5)
    quick = {"epochs": 2, "batch_characters": 300}
    given["tuning"]["characters"] = {"own": 8000, "msra": 1000}
    given["tuning"]["settings"] |= quick | {"bert_lr": 0.01, "lr": 0.01, "bert_frozen_layers": 0}
    given["backbone"]["characters"] = 5000
    given["backbone"]["settings"] |= quick | {"width": 16, "fused_width": 16, "hidden": 16}
    given["general"]["characters"] = dict.fromkeys([*given["text"], "made-up"], 2000)
    given["general"]["characters"]["own"] = 8000
    given["general"]["settings"] |= quick | {"lr": 0.02}
    paths.PARAMS.parent.mkdir(parents=True)
    paths.PARAMS.write_text(yaml.safe_dump(given, sort_keys=False))
    for name in PUBLIC_DATASETS:
        paths.split(name, "train").parent.mkdir(parents=True)
        for part in ("dev", "test"):
            write_corpus(paths.split(name, part), [Document(HELD_OUT, (Span(0, 2, "PER"),))])
    write_corpus(paths.split("msra", "train"), [*corpus(200), Document(f"又及，{HELD_OUT}")])
    named = [Document(f"{ONLY_IN_CLUENER}第{i}次来", (Span(0, 3, "PER"),)) for i in range(9)]
    write_corpus(paths.split("cluener", "train"), [relabelled(d, {"PER": "name"}) for d in named])


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory, tiny_bert):
    unlabelled = [f"{i}，{d.text}" for i, d in enumerate(corpus(500, 50))]
    unlabelled += [unlabelled[0], f"他说，{HELD_OUT}", OWN_HELD_OUT, SENTENCE]
    ours = Document(SENTENCE, tuple(SENTENCE_SPANS))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("pretraining"))
        patch.setattr(sources, "texts_of", lambda _: unlabelled)
        patch.setattr(sources, "held_out_texts", list)
        patch.setattr(own, "held_out_documents", lambda: [OWN_HELD_OUT])
        patch.setattr(corpora, "read_labelled", lambda _: [ours] * 30 + corpus(100, 1))
        for module in (training, scoring, lessons):
            patch.setattr(module, "read_labelled", lambda _: [ours])
        patch.setattr(word_lists, "read_list", lambda name: _LISTS.get(name, {}))
        patch.setattr(word_lists, "spacy_vectors", lambda: Vectors({"王": 0, "加入": 1}, np.eye(2)))
        english = Vectors({"art": 0, "Art": 1, "Oslo": 2}, np.eye(3))
        patch.setattr(word_lists, "english_vectors", lambda: english)
        patch.setattr(general, "variations", lambda *_: [*corpus(50, 7), Document(HELD_OUT)])
        patch.setattr(labelling, "_SHARD_SENTENCES", 200)
        _write_inputs(tiny_bert)
        for stage in stages.STAGES[1:]:
            stage()
        yield


def learned_from(stage, monkeypatch):
    """The texts that a student's stage would train on."""
    texts = []

    def taught_to(self, _):
        texts.extend(self.sentences[i].text for plan in self.plans for b in plan for i in b)
        raise KeyboardInterrupt

    monkeypatch.setattr(lessons.Lessons, "taught_to", taught_to)
    with pytest.raises(KeyboardInterrupt):
        stage()
    return texts


def test_the_text_has_no_repeat_and_no_test_text(pretrained):
    sentences = read_sentences()
    texts = [sentence.text for sentence in sentences]
    assert len(set(texts)) == len(texts) > 500
    assert not [text for text in texts if HELD_OUT in text or OWN_HELD_OUT in text]
    assert Sentence("own", SENTENCE, tuple(SENTENCE_SPANS)) in sentences


def test_the_teacher_learns_and_is_scored_by_label(pretrained):
    scores = json.loads((paths.FIGURES / "scores/teacher.json").read_bytes())
    by_label = {label: row["f1"] for label, row in scores["dev"]["all"]["labels"].items()}
    assert by_label == {"PER": 1, "LOC": 1}
    twice = Teacher().tagged(SENTENCE * 2).spans
    assert twice[-1].end == len(SENTENCE) + SENTENCE_SPANS[-1].end


def test_gold_overrules_the_teacher_and_the_teacher_fills_in_the_rest(pretrained):
    partial = Sentence("cluener", SENTENCE, (Span(0, 3, "name"),))
    ((document, _),) = Taught().decoded([partial])
    assert document.spans == ((0, 3, "PER"), (3, 5, "LOC"))


def test_a_corpus_that_measures_transfer_teaches_general_alone(pretrained, monkeypatch):
    assert ONLY_IN_CLUENER not in "".join(learned_from(stages.backbone, monkeypatch))
    assert ONLY_IN_CLUENER not in [word.text for word in read_vocabulary()[1]]
    assert ONLY_IN_CLUENER in (text := "".join(learned_from(stages.general, monkeypatch)))
    assert HELD_OUT not in text
    given = params.load()
    given.tuning.characters["cluener"] = 1
    monkeypatch.setattr(params, "load", lambda: given)
    with pytest.raises(HannerError, match="cluener measures transfer"):
        stages.tune()


def test_the_table_has_listed_words_and_the_teachers_names(pretrained, monkeypatch):
    words = {word.text: word for word in read_vocabulary()[1]}
    assert [words[text].lists for text in ("王芳", "oslo")] == [["PER"], [word_lists.ENGLISH]]
    assert [words[text].is_only_found for text in ("王芳", "北京")] == [True, False]
    monkeypatch.setattr(ordinary_words, "BACKBONE", paths.BACKBONE)
    assert ordinary_words.ordinary_words.__wrapped__() == {"工作", "北京", "加入"}


def test_a_hidden_word_leaves_the_others_their_mean():
    inputs = {"words": np.array([0, 1, 2, 1]), "slots": np.array([4, 4, 4, 7])}
    left = lessons.without_words(inputs, np.array([False, True, False]))
    assert [left[name].tolist() for name in ("words", "slots", "weights")] == [
        [0, 2],
        [4, 4],
        [0.5, 0.5],
    ]


def test_the_shipped_model_shares_the_backbones_tables_and_tags(pretrained, monkeypatch):
    (shipped := Path("shipped")).mkdir()
    (shipped / ship.CARD).write_text("card")
    monkeypatch.setattr(ship, "SHIPPED", shipped)
    ship.ship()
    found = spans_of(hanner.load(shipped / "general").tag(f"{SENTENCE}3月5日"))
    assert found == [*SENTENCE_SPANS, (8, 12, "DATE")]
    assert Engine.open(shipped / "general").labels == own.LABELS
    assert load_model(shipped / "backbone").head is None
    stage = yaml.safe_load((ROOT / paths.PARAMS.with_name("dvc.yaml")).read_bytes())["stages"]
    declared = [Path(*out).relative_to("src/hanner") for out in stage["ship"]["outs"]]
    for path in shipped.rglob("*.safetensors"):
        assert {path, path.parent} & set(declared)
    assert all(path.exists() for path in declared)


def test_the_teacher_reads_only_the_shards_that_are_missing(pretrained, monkeypatch):
    _, second, *_ = shards = labelling.label_shards()
    before, read, compute = second.read_bytes(), [], Teacher.read
    second.rename(stale := second.with_name("9999-stale.npy"))
    with pytest.raises(HannerError, match="lacks shard 1"):
        stages.backbone()
    monkeypatch.setattr(Teacher, "read", lambda t, texts: read.extend(texts) or compute(t, texts))
    stages.label()
    assert (read, second.read_bytes(), stale.exists()) == (shards[second], before, False)


def test_no_shard_is_taken_for_another_text(pretrained):
    with pytest.raises(HannerError, match="lacks shard 0"):
        labelling.labelled_rows([sentence.text for sentence in read_sentences()][::-1])


@pytest.mark.parametrize("writer", [Teacher, Tokens, labelling.label, complete])
def test_no_shard_outlives_the_code_that_wrote_it(pretrained, monkeypatch, writer):
    before, read, edited = labelling.label_shards(), Path.read_bytes, Path(inspect.getfile(writer))
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * (path == edited))
    assert all(path.exists() for path in before)
    assert not any(path.exists() for path in labelling.label_shards())


@pytest.mark.parametrize(
    ("stage", "weights"),
    [(stages.tune, paths.TUNED), (stages.backbone, paths.BACKBONE / "model.json")],
)
def test_a_stopped_run_resumes_to_the_same_weights(pretrained, monkeypatch, stage, weights):
    monkeypatch.setattr(loop, "STRETCH", 5)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    whole = weights.read_bytes()
    assert (step_resumed_from(stage, monkeypatch, stop_at=8), weights.read_bytes()) == (5, whole)
