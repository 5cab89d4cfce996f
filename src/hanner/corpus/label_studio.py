"""Label Studio's exports. JSON has a record a task, and JSON-MIN a record an annotation."""

from collections import Counter
from typing import Any

from hanner.corpus.spans import Marked, Mention
from hanner.errors import HannerError, quote

Record = dict[str, Any]

_ANNOTATIONS = ("annotations", "completions")
_OTHER_FORMATS = ("entities", "label", "labels", "spans", "tags", "ner_tags", "tokens")
_MIN_BOOKKEEPING = {"id", "annotation_id", "annotator", "created_at", "updated_at", "lead_time"}


def _regions(record: Record) -> list[Record]:
    """JSON-MIN keeps spans under the name of the labelling control, which the project chooses."""
    items = (item for value in record.values() if isinstance(value, list) for item in value)
    return [item for item in items if isinstance(item, dict) and "start" in item]


def is_task(record: Record) -> bool:
    return not record.keys().isdisjoint(_ANNOTATIONS)


def is_min_annotation(record: Record) -> bool:
    if is_task(record):
        return False
    if any(region.keys() & {"labels", "taxonomy"} for region in _regions(record)):
        return True
    has_other_spans = any(record.get(key) for key in _OTHER_FORMATS)
    return "annotation_id" in record and not has_other_spans


def as_tasks(records: dict[str, Record]) -> dict[str, Record]:
    """Gather JSON-MIN's records, each under its place in the file, into the full export's."""
    tasks: dict[str, Record] = {}
    first_places: dict[str, str] = {}
    for place, record in records.items():
        is_labelled = is_min_annotation(record)
        # Files get joined, so a record of another format stays as it is.
        if not is_labelled and record.keys() & {*_ANNOTATIONS, *_OTHER_FORMATS}:
            tasks[place] = record
            continue
        data = {k: v for k, v in record.items() if isinstance(v, str) and k not in _MIN_BOOKKEEPING}
        identity = repr((record.get("id", place), data.get("text", data)))
        first_place = first_places.setdefault(identity, place)
        task = tasks.setdefault(first_place, {"data": data, "annotations": []})
        if is_labelled:
            task["annotations"].append({"result": [{"value": r} for r in _regions(record)]})
    return tasks


def _text(data: Record, results: list[Record]) -> Any:
    for key in (*(result.get("to_name") for result in results), "text"):
        if key in data:
            return data[key]
    texts = [key for key, value in data.items() if isinstance(value, str)]
    if len(texts) != 1:
        raise HannerError(f"cannot tell which of the fields {quote(texts)} is the text")
    return data[texts[0]]


def read_task(task: Record, repairs: Counter[str]) -> Marked | None:
    annotations = task["completions" if "completions" in task else "annotations"]
    finished = [item for item in annotations if not item.get("was_cancelled")]
    if not finished:
        repairs["tasks left out because nobody labelled them"] += 1
        return None
    if len(finished) > 1:
        repairs["tasks with several annotations, of which the last was kept"] += 1
    regions = [item for item in finished[-1]["result"] if item.get("value")]
    # Beside a Labels control, a taxonomy only adds detail to its spans.
    results = [item for item in regions if "labels" in item["value"]] or [
        item for item in regions if item["value"].keys() >= {"taxonomy", "start"}
    ]
    text = _text(task["data"], results)
    mentions = []
    for value in (result["value"] for result in results):
        start, end, mention = value["start"], value["end"], value.get("text")
        if isinstance(mention, str) and "\\n" not in str(text):
            mention = mention.replace("\\n", "\n")  # the export escapes line breaks twice
        labels = value["labels"] if "labels" in value else map("/".join, value["taxonomy"])
        mentions += [Mention(start, end, label, mention) for label in labels]
    return text, mentions
