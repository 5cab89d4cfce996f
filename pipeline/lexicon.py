from threadpoolctl import threadpool_limits

from hanner.files.writing import replacing, write_json
from pipeline import params, paths


def lexicon() -> None:
    """Compile the dictionary and vectors into a trie and its tables."""
    from hanner.corpus.bundles import RICH
    from hanner.features.build_lexicon import build_lexicon
    from hanner.training.frozen_bert import word_vectors

    given = params.load()
    encode = word_vectors if given.resources == RICH else None
    # The reduced vectors round differently with more threads, and DVC caches them for every run.
    with threadpool_limits(1, "blas"), replacing(paths.LEXICON) as draft:
        sizes = build_lexicon(paths.RAW_WORDS, draft, encode=encode, **given.lexicon.model_dump())
    write_json(paths.METRICS / "lexicon.json", sizes)
