"""Copy the files of a corpus or a resource set into a folder."""

import shutil
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from hanner.corpus.downloads import SOURCES, fetch, sources_under
from hanner.errors import unknown

SONG = "NotoSerifSC-Regular.otf"
FONTS = {
    "bundled": {"song": SONG, "sans": "NotoSansSC-Regular.otf"},
    "full": {
        "song": SONG,
        "lishu": "aoyagireisyosimo.woff2",
        "caoshu": "LiuJianMaoCao_400Regular.ttf",
        "zhuanshu": "yishanbeizhuanti.ttf",
    },
}
RICH = "rich"
"""`full`, and a vector from BERT for each common word."""
FONTS[RICH] = FONTS["full"]


def check_resources(name: str) -> None:
    if name not in FONTS:
        raise unknown("resources", name, FONTS)


def copy_files(name: str, folder: Path) -> None:
    """Copy every source under `name`."""
    folder.mkdir(parents=True, exist_ok=True)
    for source in sources_under(name):
        shutil.copyfile(fetch(source), folder / Path(source.name).name)


def copy_fonts(resources: str, folder: Path) -> None:
    check_resources(resources)
    folder.mkdir(parents=True, exist_ok=True)
    for file in FONTS[resources].values():
        shutil.copyfile(fetch(SOURCES[f"fonts/{file}"]), folder / file)


def copy_words(resources: str, folder: Path) -> None:
    check_resources(resources)
    copy_files("jieba", folder)
    if resources != "bundled":
        copy_files("zh_core_web_md", folder / "spacy")
        shutil.copyfile(fetch(SOURCES["bert-base-chinese/vocab.txt"]), folder / "bert-vocab.txt")
        with safe_open(fetch(SOURCES["bert-base-chinese/model.safetensors"]), "np") as weights:
            table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
        save_file({"table": table.astype(np.float16)}, folder / "bert-table.safetensors")
