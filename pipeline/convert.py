from hanner.corpus.datasets import read_files, read_ontonotes, read_public
from hanner.corpus.nesting import flattened
from hanner.corpus.splits import Splits, report_shared, statistics
from hanner.errors import HannerError
from hanner.files.output.formats import WRITERS
from hanner.files.output.records import Tagged
from hanner.files.writing import text_file, write_json
from pipeline import params, paths
from pipeline.privacy import warn_if_exposed


def _read(given: params.Params) -> Splits:
    if given.dataset == "ontonotes4":
        return read_ontonotes(given.ontonotes4)
    if given.dataset != "custom":
        return read_public(given.dataset, paths.RAW_CORPUS)
    custom = given.custom
    if custom.train is None:
        raise HannerError("dataset=custom needs a labelled file; set the parameter custom.train")
    for path in filter(None, (custom.train, custom.dev, custom.test)):
        warn_if_exposed(path)
    return read_files(
        custom.train, custom.dev, custom.test, format=custom.format, encoding=custom.encoding
    )


def convert() -> None:
    """Write train, dev and test as BIOES and as JSON lines, and count what they hold."""
    splits = _read(params.load())
    counts = {}
    for name, documents in splits._asdict().items():
        for format, held in (("jsonl", documents), ("bioes", map(flattened, documents))):
            with text_file(paths.split(name).with_suffix(f".{format}")) as stream:
                stream.writelines(WRITERS[format](map(Tagged.of, held)))
        counts[name] = statistics(documents)
        if name != "train":
            counts[name]["shared_with_train"] = report_shared(splits.train, documents, name)
    write_json(paths.METRICS / "corpus.json", counts)
