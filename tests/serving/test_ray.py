import json
import os
import signal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hanner.document import to_record
from hanner.errors import HannerError
from hanner.files.reading import Reading
from hanner.tagging.tagger import Tagger
from tests.support import ROOT, TEXTS, corpus, hanner, records, spans_of

LINES = [document.text for document in corpus(6000)] + TEXTS + ["明天付5元"] * 2
DAYS = [None] * (len(LINES) - 2) + ["2026-01-31", None]


class Witness(Tagger):
    """Notes each load and batch in its folder's parent, and is killed once, midway."""

    def __init__(self, model, **options):
        super().__init__(model, **options)
        self.notes = Path(model).parent
        with (self.notes / "loads").open("a") as loads:
            print(os.getpid(), file=loads)

    def tag_many(self, texts):
        with (self.notes / "batches").open("a") as batches:
            print(os.getpid(), file=batches)
        killed = self.notes / "killed"
        if len((self.notes / "batches").read_text().split()) >= 3 and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().tag_many(texts)


@pytest.fixture(scope="module")
def tag_files():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("PYTHONPATH", os.pathsep.join(map(str, [ROOT / "src", ROOT])))
        import ray

        from hanner.serving import ray_data

        ray_data.start_local(3)
        yield ray_data.tag_files
        ray.shutdown()


@pytest.fixture
def dated(model):
    return Tagger(model, rules=["DATE", "MONEY"], today="2026-03-18")


def assert_own_days(rows):
    found = [[(e.get("value"), e.get("unit")) for e in row["entities"]] for row in rows[-2:]]
    assert found == [[(day, None), ("5", "CNY")] for day in ("2026-02-01", "2026-03-19")]


def assert_same_entities(rows, tagger):
    tagged = tagger.tag_many(zip(LINES, DAYS, strict=True))
    for row, text, entities in zip(rows, LINES, tagged, strict=True):
        expected = to_record(text, entities)["entities"]
        assert spans_of(row["entities"]) == spans_of(expected)
        given = [{k: v for k, v in e.items() if v is not None} for e in row["entities"]]
        assert given == [pytest.approx(entity, abs=1e-3) for entity in expected]


@pytest.fixture
def jsonl(tmp_path):
    rows = [{"id": 2**70 + i if i % 2 else "007", "text": text} for i, text in enumerate(LINES)]
    rows = [row | {"day": day} for row, day in zip(rows, DAYS, strict=True)]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return tmp_path / "in.jsonl", rows


def test_the_command_on_json_lines(model, dated, jsonl, tmp_path):
    source, rows = jsonl
    days = "--rules", "DATE,MONEY", "--today", "2026-03-18", "--today-column", "day"
    hanner("tag-batch", model, source, "--out", tmp_path / "out.jsonl", "--workers", 2, *days)
    tagged = records((tmp_path / "out.jsonl").read_text("utf-8"))
    assert [{key: row[key] for key in ("id", "text", "day")} for row in tagged] == rows
    assert_same_entities(tagged, dated)
    assert_own_days(tagged)


def test_parquet_keeps_its_columns(tag_files, tagger, dated, tmp_path):
    table = pa.table({"body": LINES, "n": pa.array(range(len(LINES)), pa.int16()), "day": DAYS})
    pq.write_table(table, tmp_path / "in.parquet")
    paths = tmp_path / "in.parquet", tmp_path / "out.parquet"
    tag_files(*paths, dated, reading=Reading(column="body"), today_column="day")
    tagged = pq.read_table(tmp_path / "out.parquet")
    assert tagged.drop_columns("entities").equals(table)
    assert_same_entities(tagged.to_pylist(), dated)
    assert_own_days(tagged.to_pylist())
    with pytest.raises(HannerError, match=r"'title'.*body"):
        tag_files(
            tmp_path / "in.parquet",
            tmp_path / "out.parquet",
            tagger,
            reading=Reading(column="title"),
        )


def test_a_killed_worker_loses_nothing(tag_files, model, tagger, jsonl, tmp_path):
    (tmp_path / "model").symlink_to(model)
    tag_files(jsonl[0], tmp_path / "out.jsonl", Witness(tmp_path / "model"), workers=2)
    assert_same_entities(records((tmp_path / "out.jsonl").read_text("utf-8")), tagger)
    loads, batches = ((tmp_path / name).read_text().split() for name in ("loads", "batches"))
    assert len(set(batches)) >= 2
    assert len(batches) > 7  # a block of each thousand lines, and the lost one again
    assert all(loads.count(worker) == 1 for worker in batches)


@pytest.mark.parametrize("bad", [b'{"body": "a"}\n', b"\xff\xff\n"])
def test_a_bad_line_is_named_and_nothing_is_written(tag_files, tagger, tmp_path, bad):
    (tmp_path / "in.jsonl").write_bytes(b'{"text": "a"}\n' + bad)
    with pytest.raises(HannerError, match=r"in\.jsonl, line 2"):
        tag_files(tmp_path / "in.jsonl", tmp_path / "out.jsonl", tagger, workers=1)
    assert not (tmp_path / "out.jsonl").exists()
