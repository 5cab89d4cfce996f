"""The files of a model folder, each checked against the manifest as it is read."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from safetensors.numpy import load

from hanner.errors import HannerError, quote
from hanner.features.characters import Arrays, Characters
from hanner.features.featuriser import Featuriser
from hanner.features.lexicon import Lexicon
from hanner.features.pinyin import Pinyin
from hanner.runtime.bert_states import FrozenBert
from hanner.runtime.manifest import MANIFEST, Manifest

COMPILED = "network.safetensors"
GRAPH = "network.onnx"  # for a network that the kernel does not run
TRANSITIONS = "crf.safetensors"
CHARACTERS = "characters.safetensors"
WORDS = "words.safetensors"
PINYIN = "pinyin.safetensors"
FROZEN_BERT = "bert.onnx"
# Only export, `--init`, `--teacher` and `explain` read these.
WEIGHTS = "training/weights.safetensors"
VECTORS = "training/vectors.safetensors"
GLYPHS = "training/glyphs.png"
BERT_CONFIG = "training/bert.json"


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(path, Manifest.read(path))

    @classmethod
    def seal(cls, path: Path, manifest: Manifest) -> Self:
        """Write the manifest, with checksums of the files that are in `path`."""
        files = [file for file in sorted(path.rglob("*.*")) if file.name != MANIFEST]
        checksums = {f.relative_to(path).as_posix(): zlib.crc32(f.read_bytes()) for f in files}
        manifest = replace(manifest, checksums=checksums)
        manifest.write(path)
        return cls(path, manifest)

    @contextmanager
    def reporting_damage(self) -> Iterator[None]:
        """Checksums can be made to match, so files may still be unreadable or not fit together."""
        try:
            yield
        except (HannerError, ImportError, MemoryError, OSError):
            raise
        except Exception as error:  # safetensors and ONNX Runtime have no narrower base class
            cause = f"it lacks {error}" if isinstance(error, KeyError) else quote(str(error), 200)
            raise HannerError(f"the model {self.path} is damaged: {cause}") from error

    def _place(self, name: str) -> Path:
        is_shared = self.manifest.shares and not (self.path / name).exists()
        return (self.path.parent / self.manifest.shares if is_shared else self.path) / name

    def read(self, name: str) -> bytes:
        if not self._place(name).is_file():
            raise HannerError(f"the model {self.path} is incomplete: {name} is missing")
        data = self._place(name).read_bytes()
        if zlib.crc32(data) != self.manifest.checksums.get(name):
            raise HannerError(f"the model {self.path} is damaged: {name} has changed")
        return data

    def checked(self, name: str) -> Path:
        self.read(name)
        return self._place(name)

    def arrays(self, name: str) -> Arrays:
        return load(self.read(name))

    def featuriser(self) -> Featuriser:
        settings = self.manifest.settings
        embeddings, has_states = settings["embeddings"], settings["bert_states"]
        characters = Characters.from_arrays(self.arrays(CHARACTERS))
        return Featuriser(
            characters=characters,
            lexicon=Lexicon.from_arrays(self.arrays(WORDS)) if "L" in embeddings else None,
            pooling=settings["pooling"],
            latin_trigrams=settings["latin_trigrams"],
            bigrams=settings["bigrams"],
            pinyin=Pinyin(self.arrays(PINYIN)) if "P" in embeddings else None,
            segmentation=settings["segmentation"],
            states=FrozenBert(self.checked(FROZEN_BERT), characters.folding).of
            if has_states
            else None,
        )
