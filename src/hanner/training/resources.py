"""The compiled lexicon, glyphs and pinyin that a model is built on."""

import logging
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

from hanner.corpus.bundles import FONTS, RICH, check_resources, copy_fonts, copy_words
from hanner.corpus.downloads import cache_folder
from hanner.errors import HannerError
from hanner.features.build_lexicon import build_lexicon
from hanner.features.characters import Characters
from hanner.features.featuriser import Featuriser
from hanner.features.glyphs import build_glyphs, load_glyphs
from hanner.features.lexicon import Lexicon
from hanner.features.pinyin import Pinyin
from hanner.features.variants import build_folding
from hanner.files.writing import replacing
from hanner.model.inputs import Tables
from hanner.model.shape import NetworkSettings
from hanner.runtime.bert_states import FrozenBert
from hanner.runtime.folder import (
    CHARACTERS,
    FROZEN_BERT,
    GLYPHS,
    PINYIN,
    VECTORS,
    WORDS,
    ModelFolder,
)
from hanner.training.digests import source_digest
from hanner.training.frozen_bert import quantised, word_vectors

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Resources:
    files: dict[str, Path]
    """Paths by their names in a model folder."""

    @classmethod
    def from_folders(cls, *, lexicon: Path, glyphs: Path, pinyin: Path) -> Self:
        homes = {
            WORDS: lexicon,
            VECTORS: lexicon,
            CHARACTERS: glyphs,
            GLYPHS: glyphs,
            PINYIN: pinyin,
        }
        return cls({name: home / Path(name).name for name, home in homes.items()})

    @classmethod
    def from_model(cls, folder: ModelFolder) -> Self:
        names = (WORDS, VECTORS, CHARACTERS, GLYPHS, PINYIN, FROZEN_BERT)
        return cls({n: folder.checked(n) for n in names if n in folder.manifest.checksums})

    @classmethod
    def named(cls, name: str) -> Self:
        """A resource set, compiled once into the cache."""
        check_resources(name)
        folder = cache_folder() / "resources" / f"{name}-{source_digest('features', 'corpus')}"
        if not folder.exists():
            logger.info("compiling the %s lexicon, glyphs and pinyin; this is done once", name)
            with replacing(folder) as draft:
                raw = draft.with_name("raw")
                copy_words(name, raw)
                copy_fonts(name, raw)
                build_lexicon(raw, draft, encode=word_vectors if name == RICH else None)
                build_glyphs({script: raw / file for script, file in FONTS[name].items()}, draft)
                save_file(Pinyin.build(build_folding()).arrays, draft / PINYIN)
        return cls.from_folders(lexicon=folder, glyphs=folder, pinyin=folder)

    @cached_property
    def characters(self) -> Characters:
        return Characters.from_arrays(load_file(self.files[CHARACTERS]))

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.from_arrays(load_file(self.files[WORDS]))

    @cached_property
    def pinyin(self) -> Pinyin:
        if PINYIN not in self.files:  # only `explain` asks a model without them for readings
            return Pinyin.build(self.characters.folding)
        return Pinyin(load_file(self.files[PINYIN]))

    @cached_property
    def frozen_bert(self) -> FrozenBert:
        return FrozenBert(self.files[FROZEN_BERT], self.characters.folding)

    @cached_property
    def tables(self) -> Tables:
        arrays = load_file(self.files[VECTORS]) if VECTORS in self.files else {}
        if arrays:
            ids = self.characters.ids(arrays.pop("character_points"))
            arrays["character_rows"] = np.zeros(len(self.characters), np.int64)
            arrays["character_rows"][ids[ids > 0]] = np.flatnonzero(ids) + 1
        if GLYPHS in self.files:
            arrays |= {
                "glyphs": load_glyphs(self.files[GLYPHS]),
                "spellings": self.pinyin.spellings,
            }
        return Tables(character_count=len(self.characters), word_count=len(self.lexicon), **arrays)

    def with_file(self, name: str, path: Path) -> Self:
        return type(self)(self.files | {name: path})

    def fitting(self, settings: NetworkSettings) -> Self:
        """These, with the frozen BERT that `settings` ask for, quantised once into the cache."""
        if settings.ready_rows != bool(self.lexicon.rows):
            raise HannerError("ready_rows is for the presets that start from the shipped backbone")
        if not settings.bert_states or FROZEN_BERT in self.files:
            return self
        return self.with_file(FROZEN_BERT, quantised(settings.bert, settings.bert_states))

    def featuriser(self, settings: NetworkSettings) -> Featuriser:
        return Featuriser(
            characters=self.characters,
            lexicon=self.lexicon if "L" in settings.embeddings else None,
            pooling=settings.pooling,
            latin_trigrams=settings.latin_trigrams,
            bigrams=settings.bigrams,
            pinyin=self.pinyin if "P" in settings.embeddings else None,
            segmentation=settings.segmentation,
            states=self.frozen_bert.of if settings.bert_states else None,
        )

    def copy_to(self, folder: Path) -> None:
        for name, path in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
