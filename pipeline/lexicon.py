from hanner.writing import replacing, write_json
from pipeline import params, paths


def lexicon() -> None:
    """Compile the dictionary and vectors into a trie and its tables."""
    from hanner.features.build_lexicon import build_lexicon

    with replacing(paths.LEXICON) as draft:
        sizes = build_lexicon(paths.RAW_WORDS, draft, **params.load().lexicon.model_dump())
    write_json(paths.METRICS / "lexicon.json", sizes)
