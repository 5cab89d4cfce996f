"""The vectors and regularisers of the presets that train from nothing."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import hanner
from hanner.document import Document, Span
from hanner.errors import HannerError
from hanner.features.build_lexicon import build_lexicon
from hanner.features.characters import BOUNDARY, code_points
from hanner.features.lexicon import Lexicon
from hanner.model.embedders import LexiconEmbedder
from hanner.runtime.folder import VECTORS, WORDS
from hanner.training import frozen_bert
from hanner.training.augmentation import name_lists
from hanner.training.presets import resolve
from hanner.training.train import train
from tests.conftest import SMALL
from tests.support import corpus, spans_of


def test_a_character_does_not_outweigh_the_word_that_it_is_in(tmp_path):
    (tmp_path / "dict.txt").write_text("中 243191 f\n中山 99 ns\n", "utf-8")
    build_lexicon(tmp_path, tmp_path)
    lexicon = Lexicon.from_arrays(load_file(tmp_path / "words.safetensors"))
    sets = lexicon.word_sets(np.append(code_points("中山"), BOUNDARY), "frequency")
    weights = dict(zip(sets.slots.tolist(), sets.weights.tolist(), strict=True))
    assert weights == pytest.approx({0: 3.96, 3: 0.04, 6: 4})


def test_bert_gives_each_word_a_row_that_the_exported_model_reads(
    resources, tiny_bert, tmp_path, monkeypatch
):
    monkeypatch.setattr(frozen_bert, "WORD_BERT", tiny_bert)
    monkeypatch.setattr(frozen_bert, "_WORD_LAYERS", 2)
    words = ["北京", "上海", "工作", "王芳", "北", "京", "海"]
    (tmp_path / "dict.txt").write_text("\n".join(words), "utf-8")
    sizes = build_lexicon(tmp_path, tmp_path, encode=frozen_bert.word_vectors)
    assert (sizes["words_with_vectors"], sizes["characters_with_vectors"]) == (7, 3)
    rich = resources.with_file(WORDS, tmp_path / "words.safetensors")
    rich = rich.with_file(VECTORS, tmp_path / "vectors.safetensors")
    assert len(np.unique(rich.tables.own_vectors[rich.tables.own_rows], axis=0)) == 7

    settings = resolve(overrides=SMALL | {"embeddings": "L", "learned_words": False})
    # The two words are alike in all but those rows.
    documents = [Document("北京", (Span(0, 2, "LOC"),)), Document("王芳", (Span(0, 2, "PER"),))]
    train(documents * 50, [], tmp_path / "model", settings=settings, resources=rich)
    tagger = hanner.load(tmp_path / "model")
    assert [spans_of(tagger.tag(d.text)) for d in documents] == [[(0, 2, "LOC")], [(0, 2, "PER")]]


def test_learned_dropout_leaves_a_word_as_if_unseen(resources):
    settings = resolve(overrides={"learned_dropout": 0.25, "vector_dropout": 0})
    layer = LexiconEmbedder(settings.network, settings.training, resources.tables, np.arange(3))
    batch = {"words": torch.ones(2000, dtype=torch.int64)}
    unseen = layer.word_vectors(batch)
    torch.manual_seed(0)
    torch.nn.init.ones_(layer.learned.weight)
    added = (layer.word_vectors(batch) - unseen).mean(dim=1).round()
    assert set(added.tolist()) == {0, 1}
    assert added.mean().item() == pytest.approx(0.75, abs=0.03)
    assert (layer.eval().word_vectors(batch) - unseen).round().eq(1).all()


def test_a_list_of_names_is_whole_names_from_end_to_end():
    documents = corpus(50)
    names = {d.text[s:e] for d in documents for s, e, label in d.spans if label == "PER"}
    lists = name_lists(documents, 20, seed=1)
    assert len(lists) == 20
    for made in lists:
        parts = [made.text[start:end] for start, end, _ in made.spans]
        assert "".join(parts) == made.text
        assert set(parts) <= names
    with pytest.raises(HannerError, match="label PER"):
        name_lists([replace(documents[0], spans=())], 1, seed=1)
