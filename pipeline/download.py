from hanner.files.writing import replacing
from pipeline import params, paths


def download() -> None:
    """Fetch the corpus, fonts, dictionary and vectors, each checked by its sha256."""
    from hanner.corpus.bundles import copy_files, copy_fonts, copy_words

    given = params.load()
    with replacing(paths.RAW_CORPUS.parent) as raw:
        copy_files(given.dataset, raw / paths.RAW_CORPUS.name)
        copy_fonts(given.resources, raw / paths.RAW_FONTS.name)
        copy_words(given.resources, raw / paths.RAW_WORDS.name)
