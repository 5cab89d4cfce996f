"""`model.json`: what a model is, and checksums of its files. Older formats migrate as they open."""

import json
import zlib
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from hanner.errors import HannerError
from hanner.files.writing import write_json
from hanner.runtime.migrations import IMPLIED_SETTINGS

FORMAT_VERSION = 3
MANIFEST = "model.json"


def _checksum(written: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(written, sort_keys=True).encode())


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """A new field needs a default that is right for every folder written without it."""

    labels: list[str]
    settings: dict[str, Any]
    format_version: int = FORMAT_VERSION
    checksums: dict[str, int] = field(default_factory=dict)
    shares: str = ""
    """A folder beside this one that holds the files which both have."""
    rules: list[str] = field(default_factory=list)
    """Labels that rules find, beside those of the network."""
    closes_spaces: bool = False
    """Whether text with a space between every two characters is read without them."""

    def __post_init__(self) -> None:
        names = [*self.labels, *self.rules, *self.checksums.keys(), self.shares]
        if not isinstance(self.labels, list) or not all(isinstance(name, str) for name in names):
            raise TypeError("a manifest's names must be strings")

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not (folder / MANIFEST).is_file():
            cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
            raise HannerError(f"{folder} is not a model: {cause}")
        try:
            written = json.loads((folder / MANIFEST).read_bytes())
            version = written["format_version"]
            if version <= FORMAT_VERSION:
                # The checksum is of the fields as written, whichever ones that release had.
                if written.pop("checksum") != _checksum(written):
                    raise ValueError
                written["settings"] = IMPLIED_SETTINGS | written["settings"]
                return cls(**{f.name: written[f.name] for f in fields(cls) if f.name in written})
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise HannerError(f"the model {folder} is damaged: {MANIFEST} has changed") from None
        raise HannerError(
            f"the model {folder} has format version {version!r}, and this hanner reads up to "
            f"version {FORMAT_VERSION}; upgrade hanner"
        )

    def write(self, folder: Path) -> None:
        write_json(folder / MANIFEST, {**asdict(self), "checksum": _checksum(asdict(self))})
