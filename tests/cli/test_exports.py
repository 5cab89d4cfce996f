"""What goes out to spreadsheets and labelling tools, and what comes back."""

import csv
import io
import json

import openpyxl
import pytest

from hanner.cli.suggest import _interface
from hanner.corpus.read import read_corpus
from hanner.document import Document, Entity, Span
from hanner.errors import HannerError
from hanner.files.headings import ENTITY_COLUMNS
from hanner.files.output.formats import WRITERS, write
from hanner.files.output.records import Tagged
from tests.support import SENTENCE, SENTENCE_SPANS, hanner, records, spans_of

TEXT = "😀王芳\r\n去上海"
FOUND = Tagged(
    TEXT, [Entity(1, 3, "PER", "王芳", 0.9), Entity(6, 7, "LOC", "上", 0.4)], {"n": "007"}
)
CORRECTED = Document(TEXT, (Span(1, 3, "PER"), Span(6, 8, "LOC")))


def table(results, format):
    stream = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="", write_through=True)
    write(results, format, stream)
    data = stream.buffer.getvalue()
    if format != "xlsx":
        lines = io.StringIO(data.decode("utf-8-sig"), newline="")
        return list(csv.reader(lines, delimiter="," if format == "csv" else "\t"))
    rows = list(openpyxl.load_workbook(io.BytesIO(data)).active.rows)
    assert all(cell.data_type != "f" for row in rows for cell in row)
    return [["" if cell.value is None else str(cell.value) for cell in row] for row in rows]


@pytest.mark.parametrize("format", ["csv", "tsv", "xlsx"])
def test_a_table_keeps_every_column_and_text_as_text(format):
    first = Tagged("=沪", [Span(0, 2, "LOC")], {"id": "007", "label": [1], "=x": 10**18}, "text")
    mark = "'" * (format != "xlsx")
    assert table([first, Tagged("好", [], {"late": 1}, "text")], format) == [
        [*ENTITY_COLUMNS, "id", "input_label", f"{mark}=x", "input_text", "late"],
        [
            "1",
            "0",
            "2",
            "LOC",
            f"{mark}=沪",
            "",
            "",
            "",
            "007",
            "[1]",
            str(10**18),
            f"{mark}=沪",
            "",
        ],
        ["2", *[""] * 10, "好", "1"],
    ]


def test_a_workbook_takes_control_characters_but_cuts_no_text():
    assert table([Tagged("\x1b", [Span(0, 1, "X")])], "xlsx")[1][4] == "_x001B_"
    with pytest.raises(HannerError, match="32,767 characters"):
        table([Tagged("字" * 40_000, [], {}, "body")], "xlsx")


def test_tag_stops_at_a_bad_record_with_all_before_it(model, tmp_path):
    good = json.dumps({"id": "007", "text": SENTENCE, "entities": []}) + "\n"
    (pool := tmp_path / "pool.jsonl").write_text(good * 1000 + '{"text": null}\n' + good)
    done = hanner("tag", model, pool, "--to", "label-studio", check=False)
    assert (done.returncode, len(json.loads(done.stdout))) == (1, 1000)
    assert "line 1001" in done.stderr
    *rest, last = records(hanner("tag", model, pool, "--skip-bad").stdout)
    assert (len(rest), list(last)) == (1000, ["id", "text", "entities"])
    assert spans_of(last["entities"]) == SENTENCE_SPANS


def test_corrections_in_label_studio_are_kept(tmp_path):
    from label_studio_sdk.converter import Converter
    from label_studio_sdk.label_interface import LabelInterface

    config = _interface([entity.label for entity in FOUND.entities])
    tasks = json.loads("".join(WRITERS["label-studio"]([FOUND, Tagged("好", [])])))
    interface = LabelInterface(config)
    assert all(interface.validate_task({"data": task["data"]}) for task in tasks)
    assert all(interface.validate_prediction(task["predictions"][0]) for task in tasks)

    result = tasks[0]["predictions"][0]["result"]
    corrected = json.loads(json.dumps(result))
    corrected[1]["value"] |= {"end": 8, "text": "上海"}
    times = {"created_at": "2026-01-01T00:00:00Z", "updated_at": "2026-01-01T00:00:00Z"}
    done = [
        {"id": n, "result": r, "completed_by": 1} | times
        for n, r in enumerate([result, corrected], 1)
    ]
    exported = [tasks[0] | {"id": 1, "annotations": done}, tasks[1] | {"id": 2, "annotations": []}]
    (full := tmp_path / "full.json").write_text(json.dumps(exported))
    assert read_corpus(full) == [CORRECTED]
    for format in ("JSON_MIN", "CSV", "TSV"):
        Converter(config, str(tmp_path)).convert(
            str(full), str(tmp_path / format), format, is_dir=False
        )
        (made,) = (tmp_path / format).iterdir()
        (document,) = read_corpus(made)
        assert [document.text[start:end] for start, end, _ in document.spans] == ["王芳", "上海"]
        assert document.fields["n"] == "007"


def test_corrections_in_doccano_are_kept(tmp_path):
    (record,) = records("".join(WRITERS["doccano"]([FOUND, Tagged(" ", [])])))
    units = TEXT.encode("utf-16-le")
    assert [units[2 * s : 2 * e].decode("utf-16-le") for s, e, _ in record["label"]] == [
        "王芳",
        "上",
    ]
    record["label"][1][1] += 1
    (tmp_path / "all.jsonl").write_text(json.dumps({"id": 1} | record))
    assert read_corpus(tmp_path / "all.jsonl") == [CORRECTED]


def test_a_plain_number_is_no_formula():
    cells = {"a": "-12.5", "b": -3, "c": "+8613800138000", "d": "-1-1"}
    assert table([Tagged("好", [], cells, "t")], "csv")[1][8:12] == [
        "-12.5",
        "-3",
        cells["c"],
        "'-1-1",
    ]


def test_long_cells_are_not_repeated_for_each_entity():
    text = "王芳来了。" * 200
    spans = [Span(start, start + 2, "PER") for start in range(0, len(text), 5)]
    _, first, *rest = table([Tagged(text, spans, {"id": "7", "raw": text}, "body")], "csv")
    assert first[8:] == ["7", text, "王芳来了。"]
    assert [row[8:] for row in rest] == [["7", "", "王芳来了。"]] * 199


def test_a_cell_that_is_too_long_is_refused_before_the_next_record_is_read():
    results = iter([Tagged("好", [], {"raw": "字" * n}, "body") for n in (1, 40_000, 1)])
    with pytest.raises(HannerError, match="'raw' in row 2"):
        table(results, "xlsx")
    assert next(results)


def test_doccano_gets_every_field_in_every_record():
    results = [Tagged("好", [], fields) for fields in ({"a": 1}, {"a": None, "b": "x"})]
    found = records("".join(WRITERS["doccano"](results)))
    assert [(record["a"], record["b"]) for record in found] == [(1, ""), ("", "x")]
