"""Tag JSON lines and tables on many workers, with Ray Data."""

import logging
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import ray

from hanner.document import Entity, to_record
from hanner.errors import HannerError
from hanner.files.formats import files_under, format_of
from hanner.files.output.formats import output_format, write
from hanner.files.output.records import Tagged, json_line
from hanner.files.reading import Reading, in_blocks
from hanner.files.texts import Block, Row, text_blocks, without_faults
from hanner.files.writing import replacing, text_file
from hanner.runtime.machine import usable_cores
from hanner.tagging.rows import dated
from hanner.tagging.tagger import Tagger

ENTITIES = "entities"
_ENTITY_LIST = pa.list_(
    pa.struct(
        {
            "start": pa.int64(),
            "end": pa.int64(),
            "label": pa.string(),
            "text": pa.string(),
            "score": pa.float64(),
            "value": pa.string(),
            "unit": pa.string(),
        }
    )
)
_BLOCK_ROWS = 1000
_Read = Callable[[Path], Iterator[Block]]
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}


class _ColumnWorker:
    def __init__(self, tagger: Tagger, column: str, today_column: str | None) -> None:
        self.tagger, self.column, self.today_column = tagger, column, today_column

    def __call__(self, table: pa.Table) -> pa.Table:
        texts = [text or "" for text in table[self.column].to_pylist()]
        days = table[self.today_column].to_pylist() if self.today_column else [None] * len(texts)
        pairs = zip(texts, self.tagger.tag_many(zip(texts, days, strict=True)), strict=True)
        found = pa.array([to_record(*pair)[ENTITIES] for pair in pairs], _ENTITY_LIST)
        others = table.select([name for name in table.column_names if name != ENTITIES])
        return others.append_column(ENTITIES, found)


class _BlockWorker:
    """Rows travel pickled, because inferring a schema would change other fields' values."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger

    def __call__(self, table: pa.Table) -> pa.Table:
        blocks = map(pickle.loads, table["block"].to_pylist())
        texts = ([(r.text, r.today) for r in block if isinstance(r, Row)] for block in blocks)
        found = [pickle.dumps(list(self.tagger.tag_many(part))) for part in texts]
        return table.append_column(ENTITIES, pa.array(found, pa.binary()))


def _on_workers(dataset: Any, rows: int, workers: int, worker: type, *arguments: Any) -> Any:
    # Without `strict`, Ray fuses this into the step that reads, and one worker gets a whole file.
    blocks = dataset.repartition(target_num_rows_per_block=rows, strict=True)
    return blocks.map_batches(
        worker,
        fn_constructor_args=arguments,
        batch_format="pyarrow",
        batch_size=None,
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=1,
    )


def tag_dataset(
    dataset: Any,
    tagger: Tagger,
    *,
    column: str = "text",
    today_column: str | None = None,
    workers: int = 1,
) -> Any:
    """A Ray dataset with an `entities` column added. Each worker opens the model's path once."""
    return _on_workers(dataset, _BLOCK_ROWS, workers, _ColumnWorker, tagger, column, today_column)


def _blocks(path: Path, options: Reading, today_column: str | None) -> Iterator[Block]:
    with path.open("rb") as stream:
        blocks = dated(text_blocks(stream, str(path), options), today_column)
        yield from in_blocks(chain.from_iterable(blocks))


def _read_blocks(files: pa.Table, read: _Read) -> Iterator[pa.Table]:
    for name in files["item"].to_pylist():
        for block in read(Path(name)):
            yield pa.table({"block": [pickle.dumps(block)]})


def _tagged_rows(
    files: list[Path], read: _Read, tagger: Tagger, workers: int, *, skip_bad: bool
) -> Iterator[tuple[Row, list[Entity]]]:
    blocks = ray.data.from_items(list(map(str, files))).map_batches(
        _read_blocks, fn_args=(read,), batch_format="pyarrow", batch_size=None
    )
    found: list[list[Entity]] = []

    def unpickled() -> Iterator[Block]:
        for item in _on_workers(blocks, 1, workers, _BlockWorker, tagger).iter_rows():
            found[:] = pickle.loads(item[ENTITIES])
            yield pickle.loads(item["block"])

    for rows in without_faults(unpickled(), skip=skip_bad):
        yield from zip(rows, found, strict=False)  # a fault cuts its block short


def start_local(cpus: int) -> None:
    """Start Ray on this machine, without its API server.

    With the dashboard off, that server only gathers usage statistics, and it asks cloud
    metadata addresses for them even when they are disabled.
    """
    with patch("ray._private.node.Node.start_api_server"):
        ray.init("local", num_cpus=cpus, include_dashboard=False, **_QUIET)


@contextmanager
def _connected(address: str | None, workers: int | None) -> Iterator[int]:
    """Join Ray, or start it on this machine, and say how many workers to use."""
    is_ours = not ray.is_initialized()
    if is_ours and address:
        ray.init(address, **_QUIET)
    elif is_ours:
        workers = workers or usable_cores()
        start_local(workers + 1)  # one slot more than the workers fill, for reading
    try:
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        yield workers or max(int(ray.cluster_resources()["CPU"]) - 1, 1)
    except ray.exceptions.RayTaskError as error:
        cause: BaseException | None = error.cause
        while cause and not isinstance(cause, HannerError):
            cause = cause.__cause__
        if cause:
            raise HannerError(str(cause)) from None
        raise
    finally:
        if is_ours:
            ray.shutdown()


def _files(source: Path) -> tuple[list[Path], str]:
    """The files to tag, which are all of one format, and that format."""
    if not source.is_dir():
        format = format_of(source)
        return [source.resolve(strict=True)], "jsonl" if format in (None, "text") else str(format)
    found: dict[str | None, list[Path]] = {}
    for file in files_under(source.resolve()):
        found.setdefault(format_of(file), []).append(file)
    # Tables, text and metadata often lie beside the files of a data set, as notes on it.
    if lines := [file for file in found.pop("jsonl", []) if file.suffix != ".json"]:
        found["jsonl"] = lines
    present = found.keys() & {"jsonl", "parquet"} or found.keys() - {"text"}
    if len(present) != 1:
        raise HannerError(f"{source} must hold files of one format, and not plain text")
    return found[(format := present.pop())], str(format)


def _tagged_schema(files: list[Path], column: str) -> pa.Schema:
    schemas = []
    for file in files:
        try:
            schemas.append(schema := pq.read_schema(file))
        except pa.ArrowInvalid:
            raise HannerError(f"{file} is not a Parquet file, or is cut short") from None
        if column not in schema.names or "string" not in str(schema.field(column).type):
            raise HannerError(f"{file} has no text column {column!r}; name one with --column")
        if schema != schemas[0]:
            raise HannerError(f"{file} has other columns than {files[0]}")
    fields = [field for field in schemas[0] if field.name != ENTITIES]
    return pa.schema([*fields, (ENTITIES, _ENTITY_LIST)], schemas[0].metadata)


def tag_files(
    source: Path,
    out: Path,
    tagger: Tagger,
    *,
    reading: Reading | None = None,
    to: str | None = None,
    today_column: str | None = None,
    skip_bad: bool = False,
    workers: int | None = None,
    address: str | None = None,
) -> None:
    """Tag a file or a folder of files into one file, keeping the order."""
    files, kind = _files(source)
    if out.is_dir() or (out.suffix == ".parquet" and kind != "parquet"):
        raise HannerError(f"{out} must be a file, and can be Parquet only if the input is")
    read = partial(
        _blocks, options=replace(reading or Reading(), format=kind), today_column=today_column
    )
    # Reading the start here finds a wrong column before Ray is up.
    first = next((row for row in next(read(files[0]), []) if isinstance(row, Row)), None)
    if out.suffix == ".parquet":
        column = first.column if first else (reading and reading.column) or "text"
        schema = _tagged_schema(files, column)
        with _connected(address, workers) as count, replacing(out) as draft:
            rows = ray.data.read_parquet(list(map(str, files)), partitioning=None)
            tagged = tag_dataset(
                rows, tagger, column=column, today_column=today_column, workers=count
            )
            with pq.ParquetWriter(draft, schema) as writer:
                for table in tagged.iter_batches(batch_format="pyarrow", batch_size=50_000):
                    writer.write_table(table.cast(schema))
        return
    to = output_format(to, out)
    with _connected(address, workers) as count, text_file(out) as stream:
        pairs = _tagged_rows(files, read, tagger, count, skip_bad=skip_bad)
        if kind == to == "jsonl":  # the records stay as they are, with one more field
            for row, entities in pairs:
                added = {row.column: row.text, ENTITIES: to_record(row.text, entities)[ENTITIES]}
                stream.write(json_line({**(row.fields or {}), **added}))
        else:
            write((Tagged.from_row(*pair) for pair in pairs), to, stream)
