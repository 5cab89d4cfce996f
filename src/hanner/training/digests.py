"""Names for what the cache holds."""

import hashlib
from pathlib import Path

import hanner


def source_digest(*packages: str) -> str:
    """Changes whenever the code of these subpackages does, so that no cache outlives its code."""
    digest = hashlib.sha256()
    for package in packages:
        for path in sorted((Path(hanner.__file__).parent / package).rglob("*.*")):
            if "__pycache__" in path.parts:
                continue
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def digest_of(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]
