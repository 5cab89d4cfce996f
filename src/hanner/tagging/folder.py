"""The model folder: `model.json` and the files that it vouches for."""

import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from safetensors.numpy import load

from hanner.errors import HannerError
from hanner.features.characters import Arrays, Characters
from hanner.features.featuriser import Featuriser
from hanner.features.lexicon import Lexicon
from hanner.features.pinyin import Pinyin
from hanner.writing import write_json

FORMAT_VERSION = 1
MANIFEST = "model.json"
NETWORK = "network.onnx"
TRANSITIONS = "crf.safetensors"
CHARACTERS = "characters.safetensors"
WORDS = "words.safetensors"
PINYIN = "pinyin.safetensors"
# Only export, `--init` and `explain` read these.
WEIGHTS = "training/weights.safetensors"
VECTORS = "training/vectors.safetensors"
GLYPHS = "training/glyphs.png"
BERT_CONFIG = "training/bert.json"


@dataclass(frozen=True, kw_only=True)
class Manifest:
    labels: list[str]
    settings: dict[str, Any]
    format_version: int = FORMAT_VERSION
    checksums: dict[str, int] = field(default_factory=dict)

    def checksum(self) -> int:
        return zlib.crc32(json.dumps(asdict(self), sort_keys=True).encode())


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    manifest: Manifest

    @classmethod
    def open(cls, path: Path) -> Self:
        if not (path / MANIFEST).is_file():
            cause = f"it has no {MANIFEST}" if path.is_dir() else "there is no such folder"
            raise HannerError(f"{path} is not a model: {cause}")
        try:
            fields = json.loads((path / MANIFEST).read_bytes())
            version = fields["format_version"]
            if version == FORMAT_VERSION:
                checksum = fields.pop("checksum")
                manifest = Manifest(**fields)
                if checksum != manifest.checksum():
                    raise ValueError
                return cls(path, manifest)
        except (ValueError, KeyError, TypeError, RecursionError):
            raise HannerError(f"the model {path} is damaged: {MANIFEST} has changed") from None
        raise HannerError(
            f"the model {path} has format version {version!r}, and this hanner reads "
            f"version {FORMAT_VERSION}; upgrade hanner"
        )

    @classmethod
    def seal(cls, path: Path, labels: list[str], settings: dict[str, Any]) -> Self:
        """Write the manifest of the files that are in `path`."""
        files = [file for file in sorted(path.rglob("*.*")) if file.name != MANIFEST]
        checksums = {f.relative_to(path).as_posix(): zlib.crc32(f.read_bytes()) for f in files}
        manifest = Manifest(labels=labels, settings=settings, checksums=checksums)
        write_json(path / MANIFEST, {**asdict(manifest), "checksum": manifest.checksum()})
        return cls(path, manifest)

    def read(self, name: str) -> bytes:
        if not (self.path / name).is_file():
            raise HannerError(f"the model {self.path} is incomplete: {name} is missing")
        data = (self.path / name).read_bytes()
        if zlib.crc32(data) != self.manifest.checksums.get(name):
            raise HannerError(f"the model {self.path} is damaged: {name} has changed")
        return data

    def checked(self, name: str) -> Path:
        self.read(name)
        return self.path / name

    def arrays(self, name: str) -> Arrays:
        return load(self.read(name))

    def featuriser(self) -> Featuriser:
        settings = self.manifest.settings
        embeddings = settings["embeddings"]
        return Featuriser(
            characters=Characters.from_arrays(self.arrays(CHARACTERS)),
            lexicon=Lexicon.from_arrays(self.arrays(WORDS)) if "L" in embeddings else None,
            pooling=settings["pooling"],
            pinyin=Pinyin(self.arrays(PINYIN)) if "P" in embeddings else None,
            segmentation=settings["segmentation"],
        )
