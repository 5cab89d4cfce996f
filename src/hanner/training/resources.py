"""The compiled lexicon, glyphs and pinyin that a model is built on."""

import hashlib
import logging
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file, save_file

import hanner
from hanner.features.build_lexicon import build_lexicon
from hanner.features.characters import Characters
from hanner.features.featuriser import Featuriser
from hanner.features.glyphs import build_glyphs, load_glyphs
from hanner.features.lexicon import Lexicon
from hanner.features.pinyin import Pinyin
from hanner.features.variants import build_folding
from hanner.model.inputs import Tables
from hanner.settings import Settings
from hanner.sources.bundles import FONTS, check_resources, copy_fonts, copy_words
from hanner.sources.fetch import cache_folder
from hanner.tagging.folder import CHARACTERS, GLYPHS, PINYIN, VECTORS, WORDS, ModelFolder
from hanner.writing import replacing

logger = logging.getLogger(__name__)


def source_digest(*packages: str) -> str:
    """Changes whenever the code of these subpackages does, so that no cache outlives its code."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted((Path(hanner.__file__).parent / package).glob("*.*")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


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
        return cls({n: folder.checked(n) for n in (WORDS, VECTORS, CHARACTERS, GLYPHS, PINYIN)})

    @classmethod
    def named(cls, name: str) -> Self:
        """The set `bundled` or `full`, compiled once into the cache."""
        check_resources(name)
        folder = cache_folder() / "resources" / f"{name}-{source_digest('features', 'sources')}"
        if not folder.exists():
            logger.info("compiling the %s lexicon, glyphs and pinyin; this is done once", name)
            with replacing(folder) as draft:
                raw = draft.with_name("raw")
                copy_words(name, raw)
                copy_fonts(name, raw)
                build_lexicon(raw, draft)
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
        return Pinyin(load_file(self.files[PINYIN]))

    @cached_property
    def tables(self) -> Tables:
        vectors = load_file(self.files[VECTORS])
        ids = self.characters.ids(vectors.pop("character_points"))
        rows = np.zeros(len(self.characters), np.int64)
        rows[ids[ids > 0]] = np.flatnonzero(ids) + 1
        glyphs = load_glyphs(self.files[GLYPHS])
        return Tables(
            character_rows=rows, glyphs=glyphs, spellings=self.pinyin.spellings, **vectors
        )

    def featuriser(self, settings: Settings) -> Featuriser:
        return Featuriser(
            characters=self.characters,
            lexicon=self.lexicon if "L" in settings.embeddings else None,
            pooling=settings.pooling,
            pinyin=self.pinyin if "P" in settings.embeddings else None,
            segmentation=settings.segmentation,
        )

    def copy_to(self, folder: Path) -> None:
        for name, path in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, folder / name)
