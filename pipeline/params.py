"""`params.yaml`, checked."""

from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import AfterValidator, Field

from hanner.corpus.datasets import DATASETS, DEV_FROM_TRAIN, PUBLIC_DATASETS
from hanner.errors import HannerError, unknown
from hanner.model.validation import Checked, Count, NonNegative, Size, validate
from hanner.training.presets import preset, resolve
from hanner.training.settings import Settings

POSTS = "weibo-text"


def _given(path: Path | None) -> Path | None:
    """DVC needs every dependency to exist, so an optional file defaults to a stand-in."""
    return None if path is None or path.parent == Path("pipeline/unset") else path


OptionalPath = Annotated[Path | None, AfterValidator(_given)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]


class Custom(Checked):
    train: OptionalPath
    dev: OptionalPath
    test: OptionalPath
    format: str | None
    encoding: str | None


class Lexicon(Checked):
    words: OptionalPath
    word_vectors: OptionalPath
    character_vectors: OptionalPath
    width: Size
    max_rows: Size


class Teacher(Checked):
    model: str | None
    seed: Seed
    train: dict[str, Any]


class Unlabelled(Checked):
    file: OptionalPath
    corpora: list[str] | None
    copies: Count | None


class Distributed(Checked):
    processes: Size
    nodes: Size
    rendezvous: str | None


class Benchmark(Checked):
    characters: Size
    repeats: Size
    seconds: NonNegative
    peers: list[Literal["general", "lac", "eager", "jieba", "spacy", "bert"]]


class Params(Checked):
    dataset: str
    resources: Literal["bundled", "full", "rich"]
    model: str
    seed: Seed
    device: str
    whole_train: bool = False
    train: dict[str, Any]
    teacher: Teacher
    unlabelled: Unlabelled
    distributed: Distributed
    custom: Custom
    ontonotes4: OptionalPath
    lexicon: Lexicon
    benchmark: Benchmark

    @property
    def is_distilled(self) -> bool:
        return preset(self.model).teacher is not None

    @property
    def teacher_model(self) -> str:
        return self.teacher.model or preset(self.model).teacher or "clgp-bert"

    def settings(self) -> Settings:
        return resolve(self.model, self.dataset, self.train)

    def teacher_settings(self) -> Settings:
        return resolve(self.teacher_model, self.dataset, self.teacher.train)


def read_yaml(path: Path) -> Any:
    try:
        return yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise HannerError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def load() -> Params:
    params = validate(Params, read_yaml(Path("params.yaml")))
    if params.dataset not in DATASETS:
        raise unknown("dataset", params.dataset, DATASETS)
    if params.whole_train and params.dataset not in DEV_FROM_TRAIN:
        fitting = ", ".join(DEV_FROM_TRAIN)
        raise HannerError(f"whole_train is for corpora with no dev part of their own: {fitting}")
    # Checked here so that a slip stops the first stage, not the sixth.
    params.settings()
    params.teacher_settings()
    for name in params.unlabelled.corpora or []:
        if name not in (known := [POSTS, *PUBLIC_DATASETS]):
            raise unknown("unlabelled corpus", name, known)
    if preset(params.teacher_model).teacher:
        raise HannerError(f"teacher.model cannot be {params.teacher.model}, which needs a teacher")
    return params
