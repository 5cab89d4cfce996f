import numpy as np
from threadpoolctl import threadpool_limits

from pipeline import paths
from pipeline.lexicon import lexicon
from tests.support import ROOT


def test_the_lexicon_is_the_same_with_any_number_of_threads(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    params = (ROOT / "params.yaml").read_text("utf-8")
    params = params.replace("pipeline/unset/word_vectors", "vectors.txt")
    (tmp_path / "params.yaml").write_text(params, "utf-8")
    # Smaller tables are reduced by one thread whatever the limit is.
    table = np.random.default_rng(0).normal(size=(2000, 300))
    words = [chr(0x4E00 + row) for row in range(len(table))]
    lines = (" ".join([word, *map(str, row)]) for word, row in zip(words, table, strict=True))
    paths.RAW_WORDS.mkdir(parents=True)
    (paths.RAW_WORDS / "dict.txt").write_text("北京 100 ns\n", "utf-8")
    (tmp_path / "vectors.txt").write_text("\n".join(lines), "utf-8")

    built = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            lexicon()
        built.append({path.name: path.read_bytes() for path in paths.LEXICON.iterdir()})
    assert built[0] == built[1]
