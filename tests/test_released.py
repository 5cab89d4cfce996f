"""Each folder under released/ was written by a release, and must work in every later one."""

import json
import shutil
import zlib

import pytest
import torch

import hanner
from hanner.features.build_lexicon import build_lexicon
from hanner.model.inputs import to_batch
from hanner.runtime.folder import VECTORS, WORDS
from hanner.runtime.migrations import IMPLIED_SETTINGS
from hanner.training.export import export
from hanner.training.settings import NAMES
from hanner.training.storage import load_model
from hanner.training.train import train
from tests import support
from tests.support import ROOT, SENTENCE, corpus, records, spans_of, write_corpus


@pytest.fixture(params=sorted((ROOT / "tests/released").iterdir()), ids=lambda path: path.name)
def release(request):
    return request.param


def assert_tags_as_then(model, release):
    tagger = hanner.load(model)
    for record in records((release / "tagged.jsonl").read_text("utf-8")):
        entities = tagger.tag(record["text"])
        assert spans_of(entities) == spans_of(record["entities"])
        then = [entity["score"] for entity in record["entities"]]
        assert [entity.score for entity in entities] == pytest.approx(then, abs=0.01)


def test_it_tags_as_it_did_and_so_do_its_weights(release, tmp_path):
    assert_tags_as_then(release / "model", release)
    export(release / "model", tmp_path / "again")
    assert_tags_as_then(tmp_path / "again", release)


def test_explain_and_init(release, tmp_path):
    done = support.hanner("explain", release / "model", "--text", SENTENCE, cwd=tmp_path)
    assert done.stdout.splitlines()[4].split()[:4] == ["北", "B-LOC", "bei3", "北京"]
    more = write_corpus(tmp_path / "more.jsonl", corpus(20))
    unmoved = ["--epochs", 1, "--set", "lr=1e-12"]
    support.hanner("train", more, "--init", release / "model", "-o", tmp_path / "next", *unmoved)
    assert_tags_as_then(tmp_path / "next", release)


def test_a_manifest_may_have_more_fields_or_fewer_settings(release, tmp_path):
    path = shutil.copytree(release / "model", tmp_path / "model") / "model.json"
    fields = json.loads(path.read_bytes()) | {"author": "anyone"}
    del fields["checksum"], fields["settings"]["pooling"]
    checksum = zlib.crc32(json.dumps(fields, sort_keys=True).encode())
    path.write_text(json.dumps(fields | {"checksum": checksum}))
    assert_tags_as_then(path.parent, release)
    assert load_model(path.parent).settings.network.pooling == "mean"


def test_no_setting_of_an_old_model_falls_back_on_todays_default():
    assert sorted(IMPLIED_SETTINGS) == sorted(NAMES)


def test_learned_rows_follow_their_words_when_the_lexicon_grows(model, resources, tmp_path):
    parent, raw = load_model(model), resources.files[WORDS].parent
    # These sort before all others, and are of a kind that the lexicon has.
    (tmp_path / "more").write_text("一一 10 ns\n一丁 10 ns\n", "utf-8")
    build_lexicon(raw, tmp_path, words=tmp_path / "more", word_vectors=raw / "vectors.txt")
    grown = resources.with_file(WORDS, tmp_path / WORDS)
    grown = grown.with_file(VECTORS, tmp_path / "vectors.safetensors")
    settings = parent.settings.changed(lr=1e-12, epochs=1)
    options = {"settings": settings, "resources": grown, "parent": parent, "export": False}
    train(corpus(5), corpus(5), tmp_path / "next", **options)
    child, texts = load_model(tmp_path / "next"), [document.text for document in corpus(30)]
    inputs = [to_batch(m.featuriser()(texts), torch.device("cpu")) for m in (child, parent)]
    assert not torch.equal(inputs[0]["words"], inputs[1]["words"])
    torch.testing.assert_close(child.network(inputs[0]), parent.network(inputs[1]))
