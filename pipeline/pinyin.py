from safetensors.numpy import save_file

from hanner.corpus.read import read_corpus
from hanner.features.pinyin import Pinyin
from hanner.files.writing import replacing, write_json
from hanner.runtime.folder import PINYIN
from pipeline import paths


def pinyin() -> None:
    """Compile pypinyin's readings into a table, and read the training text with it."""
    from hanner.features.variants import build_folding

    folding = build_folding()
    table = Pinyin.build(folding)
    with replacing(paths.PINYIN / PINYIN) as draft:
        save_file(table.arrays, draft)
    text = "\n".join(document.text for document in read_corpus(paths.split("train")))
    write_json(paths.METRICS / "pinyin.json", table.statistics(text, folding))
