"""Rows as a Parquet file, whose columns take their types from all of their cells."""

import pickle
from collections.abc import Iterator, Sequence
from tempfile import TemporaryFile
from typing import IO, Any

from hanner.files.output.records import to_json
from hanner.files.reading import as_text, in_blocks


def _as_string(cell: Any) -> str | None:
    if cell is None:
        return None
    return to_json(cell) if isinstance(cell, list | dict) else as_text(cell)


def write_parquet(rows: Iterator[Sequence[Any]], stream: IO[bytes]) -> None:
    """The first row names the columns. One whose cells have no common type becomes text."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    def widened(kind: Any, cells: Sequence[Any]) -> Any:
        try:
            schemas = [pa.schema([("", each)]) for each in (kind, pa.array(cells).type)]
            return pa.unify_schemas(schemas, promote_options="permissive")[0].type
        except (pa.ArrowException, OverflowError):
            return pa.string()

    names = list(map(str, next(rows)))
    kinds, count = [pa.null()] * len(names), 0
    with TemporaryFile() as held:
        for block in in_blocks(rows):
            columns = list(zip(*block, strict=True))
            kinds, count = list(map(widened, kinds, columns)), count + 1
            pickle.dump(columns, held)
        held.seek(0)
        schema = pa.schema(zip(names, kinds, strict=True))
        with pq.ParquetWriter(stream, schema) as writer:
            for _ in range(count):
                arrays = [
                    pa.array(list(map(_as_string, cells)) if kind == pa.string() else cells, kind)
                    for kind, cells in zip(kinds, pickle.load(held), strict=True)
                ]
                writer.write_table(pa.Table.from_arrays(arrays, schema=schema))
