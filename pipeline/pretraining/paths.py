"""Where the pretraining stages read and write, from the repository's root."""

from pathlib import Path

from pipeline.paths import DATA, METRICS

PARAMS = Path("pipeline/pretraining/params.yaml")
_DATA = DATA / "pretraining"
CORPORA = _DATA / "corpora"
TEXT = _DATA / "text.jsonl"
BERT = _DATA / "bert.onnx"
STATES = _DATA / "states"
VOCABULARY = _DATA / "vocabulary.json"
WORD_STATES = _DATA / "word-states"
WORDS = _DATA / "words"
TEACHER = _DATA / "teacher.safetensors"
AXES = _DATA / "axes.safetensors"
TARGETS = _DATA / "targets"
BACKBONE = _DATA / "backbone"
GENERAL_HEAD = _DATA / "general-head.safetensors"
GENERAL = _DATA / "general"
TUNED = _DATA / "tuned"
UNLABELLED = _DATA / "unlabelled.jsonl"
LABELLED = _DATA / "labelled"
FIGURES = METRICS / "pretraining"


def split(corpus: str, part: str) -> Path:
    return CORPORA / corpus / f"{part}.jsonl"
