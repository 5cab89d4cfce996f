"""The instruction sets that this processor may lack give the bits that it gives."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from hanner.features.characters import code_points
from hanner.runtime.engine import Engine
from hanner.runtime.kernel import build, library
from hanner.runtime.kernel.library import Struct
from tests.kernel.models import SHAPES, host_library, texts, write_model

_POINTER_ROOM = 512


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_model(folder := tmp_path_factory.mktemp("odd"), **SHAPES["odd"])
    return folder / "model"


class Picture:
    """Structs and arrays end to end, as driver.c reads them."""

    def __init__(self, call):
        self.memory, self.pointers, self.places = bytearray(8 * _POINTER_ROOM), [], {}
        words = [*self._words(call, 0), len(self.pointers), *self.pointers]
        self.memory[: 8 * len(words)] = np.array(words, np.int64).tobytes()

    def _words(self, fields, start):
        self.pointers += [start // 8 + i for i, f in enumerate(fields) if not isinstance(f, int)]
        return [field if isinstance(field, int) else self._place(field) for field in fields]

    def _place(self, item):
        self.memory += bytes(-len(self.memory) % 64)
        start = self.places[id(item)] = len(self.memory)
        self.memory += bytes(item.words) if isinstance(item, Struct) else item.tobytes()
        if isinstance(item, Struct):
            words = np.array(self._words(item.fields, start), np.int64)
            self.memory[start : start + words.nbytes] = words.tobytes()
        return start

    def read(self, memory, array):
        return np.frombuffer(memory, array.dtype, array.size, self.places[id(array)])


@pytest.mark.parametrize(
    ("instructions", "processor"), [(build.NEON, "neoverse-n1"), (build.PLAIN, "cortex-a53")]
)
def test_arm_under_qemu(instructions, processor, folder, tmp_path):
    if not shutil.which("qemu-aarch64"):
        pytest.skip("qemu-aarch64 is not on the PATH")
    driver = [str(Path(__file__).with_name("driver.c")), f"-I{build.SOURCES}", "-static"]
    build.compile_for("aarch64-linux", instructions, tmp_path / "driver", *driver)
    engine, lengths = Engine.open(folder), [*map(len, texts())]
    scores, found = engine.emissions(texts()), engine.find(texts()).best
    blank, spans = np.zeros_like(scores), np.zeros(len(scores), "i4, i4, i4, i4, f8")
    points, bounds = code_points("".join(texts())).astype(np.uint32), np.cumsum([0, *lengths])
    model = [engine.emissions.struct, engine.decoder.crfs[0]]
    decoding = Struct([0, 0, 0, spans, 0, 0, 0])
    picture = Picture([*model, points, bounds, len(lengths), max(lengths), blank, decoding])
    command = ["qemu-aarch64", "-cpu", processor, tmp_path / "driver"]
    memory = subprocess.run(command, input=picture.memory, capture_output=True, check=True).stdout
    assert picture.read(memory, blank).tobytes() == scores.tobytes()
    assert picture.read(memory, spans)[: len(found) + 1].tolist() == [*found, (0, 0, 0, 0, 0)]
    assert len(found) > 20


def test_vnni_with_its_instructions_in_portable_c(folder, tmp_path, monkeypatch):
    """qemu has no AVX-512, so SIMDe stands in for it."""
    if not Path("/usr/include/simde").is_dir():
        pytest.skip("SIMDe is not installed")
    parts = ("dpbusd", "loadu", "set1", "setzero", "storeu")
    (tmp_path / "immintrin.h").write_text(
        "".join(f"#include <simde/x86/avx512/{p}.h>\n" for p in parts)
    )
    options = ["-D__AVX512VNNI__", "-DSIMDE_NO_NATIVE", "-DSIMDE_ENABLE_NATIVE_ALIASES"]
    emulated = library.bound(host_library(tmp_path, *options, f"-I{tmp_path}", "-w", "-Wno-psabi"))
    expected = Engine.open(folder).emissions(texts())
    monkeypatch.setattr(library, "kernel", lambda: emulated)
    assert Engine.open(folder).emissions(texts()).tobytes() == expected.tobytes()
