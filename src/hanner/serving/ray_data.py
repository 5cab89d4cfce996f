"""Tag JSON lines or Parquet on many workers, with Ray Data."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pyarrow as pa
import pyarrow.parquet as pq
import ray

from hanner.corpus.document import to_record
from hanner.corpus.texts import record_of
from hanner.errors import HannerError
from hanner.machine import usable_cores
from hanner.reading import line_blocks
from hanner.tagging.tagger import Tagger
from hanner.writing import replacing

ENTITIES = "entities"
_ENTITY_LIST = pa.list_(
    pa.struct(
        {
            "start": pa.int64(),
            "end": pa.int64(),
            "label": pa.string(),
            "text": pa.string(),
            "score": pa.float64(),
        }
    )
)
_BLOCK_ROWS = 1000
_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}


class _ColumnWorker:
    def __init__(self, tagger: Tagger, column: str) -> None:
        self.tagger, self.column = tagger, column

    def entities(self, texts: list[str]) -> list[Any]:
        found = self.tagger.tag_many(texts)
        return [to_record(*pair)[ENTITIES] for pair in zip(texts, found, strict=True)]

    def __call__(self, table: pa.Table) -> pa.Table:
        texts = [text or "" for text in table[self.column].to_pylist()]
        others = table.select([name for name in table.column_names if name != ENTITIES])
        return others.append_column(ENTITIES, pa.array(self.entities(texts), _ENTITY_LIST))


class _LineWorker(_ColumnWorker):
    """JSON lines travel as text, because inferring a schema would change other fields' values."""

    def __call__(self, table: pa.Table) -> pa.Table:
        try:
            records = [record_of(**row, field=self.column) for row in table.to_pylist()]
        except HannerError as error:
            return pa.table({"error": [str(error)]})
        found = self.entities([record[self.column] for record in records])
        lines = (
            json.dumps(record | {ENTITIES: entities}, ensure_ascii=False) + "\n"
            for record, entities in zip(records, found, strict=True)
        )
        return pa.table({"lines": ["".join(lines).encode(errors="backslashreplace")]})


def _on_workers(
    dataset: Any, worker: type[_ColumnWorker], tagger: Tagger, column: str, workers: int
) -> Any:
    # Without `strict`, Ray fuses this into the step that reads, and one worker gets a whole file.
    blocks = dataset.repartition(target_num_rows_per_block=_BLOCK_ROWS, strict=True)
    return blocks.map_batches(
        worker,
        fn_constructor_args=(tagger, column),
        batch_format="pyarrow",
        batch_size=None,
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=1,
    )


def tag_dataset(dataset: Any, tagger: Tagger, *, column: str = "text", workers: int = 1) -> Any:
    """A Ray dataset with an `entities` column added. Each worker opens the model's path once."""
    return _on_workers(dataset, _ColumnWorker, tagger, column, workers)


def _read_lines(files: pa.Table) -> Iterator[pa.Table]:
    for name in files["item"].to_pylist():
        with Path(name).open("rb") as stream:
            for block in line_blocks(stream, name):
                numbers, lines = zip(*block, strict=True)
                yield pa.table({"line": lines, "name": [name] * len(lines), "number": numbers})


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


def _files(source: Path) -> list[Path]:
    if not source.is_dir():
        return [source.resolve(strict=True)]
    kinds = [sorted(source.resolve().rglob(pattern)) for pattern in ("*.jsonl", "*.parquet")]
    if all(kinds) or not any(kinds):
        raise HannerError(f"{source} must hold either .jsonl or .parquet files")
    return list(chain(*kinds))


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
    column: str = "text",
    workers: int | None = None,
    address: str | None = None,
) -> None:
    """Tag a file or a folder of files into one file of the same format, keeping the order."""
    files = _files(source)
    is_parquet = files[0].suffix == ".parquet"
    if out.is_dir() or is_parquet != (out.suffix == ".parquet"):
        raise HannerError(
            f"{out} must be a {'.parquet' if is_parquet else '.jsonl'} file, as the input is"
        )
    schema = _tagged_schema(files, column) if is_parquet else None
    names = [str(file) for file in files]
    with _connected(address, workers) as count, replacing(out) as draft:
        if schema:
            rows = ray.data.read_parquet(names, partitioning=None)
            tagged = tag_dataset(rows, tagger, column=column, workers=count)
            with pq.ParquetWriter(draft, schema) as writer:
                for table in tagged.iter_batches(batch_format="pyarrow", batch_size=50_000):
                    writer.write_table(table.cast(schema))
            return
        lines = ray.data.from_items(names).map_batches(
            _read_lines, batch_format="pyarrow", batch_size=None
        )
        with draft.open("wb") as stream:
            for row in _on_workers(lines, _LineWorker, tagger, column, count).iter_rows():
                if row.get("error"):
                    raise HannerError(row["error"])
                stream.write(row["lines"])
