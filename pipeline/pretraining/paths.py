"""Where the pretraining stages read and write, from the repository's root."""

from pathlib import Path

from pipeline.paths import DATA, METRICS

PARAMS = Path("pipeline/pretraining/params.yaml")
_DATA = DATA / "pretraining"
CORPORA = _DATA / "corpora"
TUNED = _DATA / "tuned.safetensors"
TEACHER = _DATA / "teacher"
TEXT = _DATA / "text.jsonl"
AXES = _DATA / "axes.safetensors"
LABELLED = _DATA / "labelled"
VOCABULARY = _DATA / "vocabulary.json"
WORD_STATES = _DATA / "word-states"
WORDS = _DATA / "words"
BACKBONE = _DATA / "backbone"
GENERAL = _DATA / "general"
CARD = Path("src/hanner/shipped/MODEL_CARD.md")
FIGURES = METRICS / "pretraining"


def split(corpus: str, part: str) -> Path:
    return CORPORA / corpus / f"{part}.jsonl"
