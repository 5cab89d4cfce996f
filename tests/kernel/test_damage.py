"""`HANNER_FUZZ_ROUNDS` makes these runs longer."""

import json
import os
import sys

import pytest

from hanner.runtime.kernel import library
from tests.kernel.fuzz import fuzz
from tests.kernel.models import SHAPES, host_library, write_model
from tests.support import ROOT, run

ROUNDS = int(os.environ.get("HANNER_FUZZ_ROUNDS", 100))
_SANITISERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


@pytest.mark.parametrize("shape", ["least", "nested"])
def test_the_kernel_under_sanitisers(shape, tmp_path):
    vectors = ["-mavx2"] if shape == "nested" and "avx2" in library.supported() else []
    kernel = host_library(tmp_path, *_SANITISERS, *vectors)
    write_model(tmp_path, **SHAPES[shape])
    runtime = run("gcc", "-print-file-name=libasan.so").stdout.strip()
    watching = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONMALLOC": "malloc"}
    script = ROOT / "tests/kernel/fuzz.py"
    done = run(
        sys.executable, script, kernel, tmp_path / "model", ROUNDS, env=os.environ | watching
    )
    outcomes = json.loads(done.stdout)
    assert min(outcomes["tagged"], outcomes["refused"]) > ROUNDS // 10


def test_a_model_that_runs_in_onnx_runtime():
    outcomes = fuzz(ROOT / "tests/released/format-1/model", 0, ROUNDS)
    assert min(outcomes["tagged"], outcomes["refused"]) > ROUNDS // 10
