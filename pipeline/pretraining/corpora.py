from pathlib import Path
from tempfile import TemporaryDirectory

from hanner.corpus.bundles import copy_files
from hanner.corpus.datasets import PUBLIC_DATASETS, read_public
from hanner.files.output.records import Tagged, as_jsonl
from hanner.files.writing import text_file
from pipeline.pretraining import paths


def corpora() -> None:
    """Convert every public corpus: some to learn from, and all to keep their test text out."""
    for name in PUBLIC_DATASETS:
        with TemporaryDirectory() as scratch:
            copy_files(name, Path(scratch))
            splits = read_public(name, Path(scratch))
        for part, documents in splits._asdict().items():
            with text_file(paths.split(name, part)) as stream:
                stream.writelines(as_jsonl(map(Tagged.of, documents)))
