"""Damage a model folder at random and mend its checksums. It must be refused, or tag soundly."""

import json
import random
import shutil
import sys
import zlib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from safetensors.numpy import load_file, save_file

import hanner
from hanner.runtime.kernel import library

_LETTERS = "王芳在北京0a7A😀\0\ud800\U0010ffff，。 "
_NUMBERS = [0, 1, -1, -2, 127, -128, 9999, -9999, 0x110000, 0x110001, 2**31 - 1, -(2**31), 2**62]
_FLOATS = [np.nan, np.inf, -np.inf, 1e-40, 1e30]
_TYPES = [np.int8, np.uint8, np.int32, np.int64, np.float16, np.float32, np.float64, bool]
_VALUES = [None, 0, 1, -1, "", "CL", "x", [], ["A"], ["A"] * 3, [1, 2, 3], {}, True, 1.5]


def _damaged(array, chance):
    number = np.array(chance.choice(_NUMBERS + _FLOATS * (array.dtype.kind == "f")))
    match chance.randrange(9) if array.size else 0:
        case 0:
            return array.astype(chance.choice(_TYPES))
        case 1:
            return array[: chance.choice([0, 1, 16, 64, len(array) - 1])]
        case 2:
            return np.concatenate([array, array[: chance.choice([1, 64, len(array)])]])
        case 3:
            return chance.choice([array.T, array[None], array.ravel(), array[..., :-1], array[0]])
        case 4:
            return np.random.default_rng(chance.getrandbits(32)).permutation(array)
        case 5:
            return np.full_like(array, number.astype(array.dtype))
    array.flat[chance.randrange(array.size)] = number.astype(array.dtype)
    return array


def _damage(folder, chance):
    manifest = json.loads((folder / "model.json").read_bytes())
    file = chance.choice(sorted(folder.glob("*.safetensors")))
    arrays = load_file(file)
    name, kind = chance.choice(sorted(arrays)), chance.randrange(12)
    if kind == 0:
        fields = chance.choice([manifest, manifest["settings"]])
        fields[chance.choice(sorted(fields.keys() - {"checksums"}))] = chance.choice(_VALUES)
    elif kind == 1:
        data = bytearray(file.read_bytes())
        data[chance.randrange(min(len(data), 400))] = chance.randrange(256)
        file.write_bytes(data)
    else:
        with np.errstate(all="ignore"):
            changed = np.array(_damaged(arrays.pop(name), chance), order="C")
        save_file(arrays if kind == 2 else arrays | {name: changed}, file)
    manifest["checksums"][file.name] = zlib.crc32(file.read_bytes())
    del manifest["checksum"]
    manifest["checksum"] = zlib.crc32(json.dumps(manifest, sort_keys=True).encode())
    (folder / "model.json").write_text(json.dumps(manifest))


def _tag(folder, chance):
    lengths = chance.choices([1, 2, 3, 23, 24, 25, 200, 330], [9, 9, 9, 3, 3, 3, 1, 1], k=14)
    texts = ["".join(chance.choices(_LETTERS, k=n)) for n in lengths[: chance.randint(1, 14)]]
    tagger = hanner.load(folder, dictionary={"王芳": "L0", "北京": "O", "在在": "other"})
    for text, entities in zip(texts, tagger.tag_many(texts), strict=True):
        assert all(e.text == text[e.start : e.end] != "" and 0 <= e.score <= 1 for e in entities)
    best, rivals = tagger.engine.find(texts, floor=chance.choice([0.001, 0.3, 1]))
    for place, start, end, label, score in best + rivals:
        assert 0 <= start < end <= len(texts[place])
        assert 0 <= label < len(tagger.engine.labels)
        assert 0 <= score <= 1
    assert np.isfinite(tagger.engine.doubts(texts)).all()


def fuzz(model, seed, rounds):
    outcomes = Counter()
    for case in range(seed, seed + rounds):
        chance = random.Random(case)
        with TemporaryDirectory() as scratch:
            folder = Path(scratch, "model")
            shutil.copytree(model, folder, ignore=shutil.ignore_patterns("training"))
            _damage(folder, chance)
            try:
                _tag(folder, chance)
                outcomes["tagged"] += 1
            except hanner.HannerError:
                outcomes["refused"] += 1
            except BaseException as error:
                error.add_note(f"in case {case}")
                raise
    return outcomes


if __name__ == "__main__":
    _, kernel, model, rounds = sys.argv
    library.kernel = lambda: library.bound(Path(kernel))
    print(json.dumps(fuzz(model, 0, int(rounds))))
