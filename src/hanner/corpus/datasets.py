"""How each corpus's files become train, dev and test."""

import re
from pathlib import Path

from hanner.corpus.read import read_corpus
from hanner.corpus.splits import Splits, hold_out
from hanner.document import Document
from hanner.errors import HannerError

_FILES: dict[str, tuple[str, str | None, str]] = {
    "resume": ("train.char.bmes", "dev.char.bmes", "test.char.bmes"),
    "weibo": ("weiboNER_2nd_conll.train", "weiboNER_2nd_conll.dev", "weiboNER_2nd_conll.test"),
    "msra": ("train_data", None, "testright1.txt"),
    "cluener": ("train.json", None, "dev.json"),  # its test labels are unpublished
    "cmner": ("train.txt", "dev.txt", "test.txt"),
    "address": ("train.txt", "dev.txt", "test.txt"),
    "video-music-book": ("train.txt", "valid.txt", "test.txt"),
    "uner-gsd": ("zh_gsd-ud-train.iob2", "zh_gsd-ud-dev.iob2", "zh_gsd-ud-test.iob2"),
    "uner-gsdsimp": (
        "zh_gsdsimp-ud-train.iob2",
        "zh_gsdsimp-ud-dev.iob2",
        "zh_gsdsimp-ud-test.iob2",
    ),
}
PUBLIC_DATASETS = ["pku98", *_FILES]
NESTED_DATASETS = ["cmeee"]
DEV_FROM_TRAIN = [*(name for name, files in _FILES.items() if not files[1]), *NESTED_DATASETS]
DATASETS = [*PUBLIC_DATASETS, *NESTED_DATASETS, "ontonotes4", "custom"]


def cmeee_dev_lines() -> set[int]:
    """Lines of CMeEE's training file that the backbone's pretraining does not read."""
    return set(map(int, Path(__file__).with_name("cmeee_dev_lines.txt").read_text().split()))


def read_public(name: str, folder: Path) -> Splits:
    if name == "cmeee":
        rest, dev_lines = read_corpus(folder / "train_data.txt", nested=True), cmeee_dev_lines()
        parts = Splits([], [], read_corpus(folder / "val_data.txt", nested=True))
        for number, document in enumerate(rest, 1):
            (parts.dev if number in dev_lines else parts.train).append(document)
        return parts
    if name != "pku98":
        train, dev, test = _FILES[name]
        return read_files(folder / train, folder / dev if dev else None, folder / test)
    splits = Splits([], [], [])
    for index, paragraph in enumerate(read_corpus(folder / "199801.txt")):
        {18: splits.dev, 19: splits.test}.get(index // 100 % 20, splits.train).append(paragraph)
    return splits


def read_files(
    train: Path,
    dev: Path | None,
    test: Path | None,
    *,
    format: str | None = None,
    encoding: str | None = None,
) -> Splits:
    """Read given files, with all their spans. A part with no file is taken from train."""
    rest = read_corpus(train, format=format, encoding=encoding, nested=True)
    parts: list[list[Document]] = []
    for path in (dev, test):
        if path is None:
            rest, part = hold_out(rest)
        else:
            part = read_corpus(path, format=format, encoding=encoding, nested=True)
        parts.append(part)
    return Splits(rest, *parts)


def split_of(path: Path) -> str:
    """The split of Che et al. (2013), which both papers use."""
    match = re.fullmatch(r"chtb_(\d+)", path.stem)
    if match and (1 <= (number := int(match[1])) <= 325 or 1001 <= number <= 1078):
        return "dev" if number % 2 else "test"
    return "train"


def read_ontonotes(folder: Path | None) -> Splits:
    files: dict[str, list[Path]] = {split: [] for split in Splits._fields}
    if folder is not None and folder.is_dir():
        for split in files:
            files[split] = sorted(folder.glob(f"{split}*.bmes"))[:1]
        if not all(files.values()):
            names = [path for path in sorted(folder.rglob("*.name")) if _is_chinese(path, folder)]
            files = {split: [p for p in names if split_of(p) == split] for split in files}
    if not all(files.values()):
        raise HannerError(
            "OntoNotes 4 (LDC2011T03) cannot be downloaded; set the parameter ontonotes4 to a "
            "folder with train.char.bmes, dev.char.bmes and test.char.bmes, or with the "
            "release's Chinese *.name files (chtb among them, for dev and test)"
        )
    return Splits(*([d for path in paths for d in read_corpus(path)] for paths in files.values()))


def _is_chinese(path: Path, release: Path) -> bool:
    return not {"english", "arabic"} & set(path.relative_to(release).parts)
