"""Where stages read and write. The paths never vary, so that DVC can compare experiments."""

from pathlib import Path

DATA = Path("data")
RAW_CORPUS = DATA / "raw/corpus"
RAW_FONTS = DATA / "raw/fonts"
RAW_WORDS = DATA / "raw/words"
CORPUS = DATA / "corpus"
LEXICON = DATA / "lexicon"
GLYPHS = DATA / "glyphs"
PINYIN = DATA / "pinyin"
TEACHER = DATA / "teacher"
MODEL_LABELLED = DATA / "model-labelled"
TRAINED = DATA / "trained"
MODEL = DATA / "model"
METRICS = Path("metrics")


def split(name: str) -> Path:
    return CORPUS / f"{name}.jsonl"
