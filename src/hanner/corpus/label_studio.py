"""Label Studio's exports. JSON has a record a task; JSON-MIN and its tables, one an annotation."""

from collections.abc import Iterator, Sequence
from typing import Any

from hanner.corpus.offsets import Mention, is_same
from hanner.corpus.options import Notes
from hanner.corpus.spans import Marked
from hanner.errors import HannerError, quote
from hanner.files.headings import text_column
from hanner.files.json_records import is_task
from hanner.files.reading import Placed

Record = dict[str, Any]

_OTHER_FORMATS = ("entities", "label", "labels", "spans", "tags", "ner_tags", "tokens")
_MIN_BOOKKEEPING = {"annotation_id", "annotator", "created_at", "updated_at", "lead_time"}
_LABEL_KEYS = ("labels", "hypertextlabels", "paragraphlabels", "taxonomy")


def _regions(record: Record) -> list[Record]:
    """JSON-MIN keeps spans under the name of the labelling control, which the project chooses."""
    return [
        {"from_name": control, "value": item}
        for control, items in record.items()
        if isinstance(items, list)
        for item in items
        if isinstance(item, dict) and "start" in item and item.keys() & set(_LABEL_KEYS)
    ]


def _other_annotations(record: Record) -> list[Any]:
    """What another format's fields hold. A user's own `tags`, such as topics, do not count."""
    values = (
        record.get(key) for key in _OTHER_FORMATS if key != "tags" or "annotation_id" not in record
    )
    return [value for value in values if isinstance(value, list | dict)]


def is_min_annotation(record: Record) -> bool:
    has_other_spans = any(_other_annotations(record)) or "entities" in record
    is_bare = record.get("annotation_id") not in (None, "") and not has_other_spans
    return not is_task(record) and (is_bare or bool(_regions(record)))


def as_tasks(records: Sequence[Placed]) -> list[Placed]:
    """Gather JSON-MIN's records into the full export's."""
    tasks: dict[str, Placed] = {}
    for place, record in records:
        is_labelled = is_min_annotation(record)
        # Files get joined, so a record of another format stays as it is.
        if is_task(record) or (_other_annotations(record) and not is_labelled):
            tasks[place] = place, record
            continue
        regions = _regions(record)
        tools = {*_MIN_BOOKKEEPING, *(region["from_name"] for region in regions)}
        data = {key: value for key, value in record.items() if key not in tools}
        texts = [value for value in data.values() if isinstance(value, str) and value]
        identity = repr((record.get("id", place), data.get("text", texts)))
        _, task = tasks.setdefault(identity, (place, {"data": data, "annotations": []}))
        if is_labelled:
            task["annotations"].append({"id": record.get("annotation_id"), "result": regions})
    return list(tasks.values())


def _newest(task: Record, notes: Notes) -> Record | None:
    annotations = task.get("completions") or task.get("annotations") or []
    finished = [item for item in annotations if not item.get("was_cancelled")]
    if not finished:
        notes.repairs["tasks left out because nobody labelled them"] += 1
        return None
    if len(finished) > 1:
        notes.repairs["tasks with several annotations, of which the newest was kept"] += 1
    if all(str(item.get("id")).isdecimal() for item in finished):
        finished.sort(key=lambda item: int(item["id"]))
    return finished[-1]


def _mentions(value: Record, data: Record) -> Iterator[Mention]:
    start, end, mention = value["start"], value["end"], value.get("text")
    if isinstance(mention, str) and not any("\\n" in str(text) for text in data.values()):
        mention = mention.replace("\\n", "\n")  # the export escapes line breaks twice
    if "startOffset" in value:  # these count within an element, so only the mention can prove them
        if mention is None:
            raise HannerError("a HyperText region has no text to place it by; label with <Text>")
        whole = value.get("globalOffsets") or {}
        start, end = whole.get("start", value["startOffset"]), whole.get("end", value["endOffset"])
    for label in value[next(key for key in _LABEL_KEYS if key in value)]:
        yield Mention(start, end, "/".join(label) if isinstance(label, list) else label, mention)


def _field(data: Record, name: str | None, mentions: list[Mention]) -> str:
    """The field that a control labels. A project may give its <Text> any name."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    if name in texts:
        return name
    known = [m for m in mentions if m.text and isinstance(m.start, int) and isinstance(m.end, int)]
    fits = {
        key: sum(is_same(t[m.start : m.end], m.text) + (m.text in t) for m in known)
        for key, t in texts.items()
    }
    best = max(fits.values(), default=0)
    return text_column([{key: texts[key] for key in texts if fits[key] == best}], None)


def labelled_fields(task: Record, notes: Notes) -> dict[str, list[Mention]] | None:
    """The mentions in each field of the newest annotation, or None if there is none."""
    if not (annotation := _newest(task, notes)):
        return None
    regions = [item for item in annotation["result"] if "start" in (item.get("value") or {})]
    regions = [item for item in regions if item["value"].keys() & set(_LABEL_KEYS)]
    # Beside a Labels control, a taxonomy only adds detail to its spans.
    regions = [item for item in regions if "taxonomy" not in item["value"]] or regions
    controls: dict[tuple[Any, Any], list[Mention]] = {}
    for item in regions:
        control = item.get("to_name"), item.get("from_name")
        controls.setdefault(control, []).extend(_mentions(item["value"], task["data"]))
    found: dict[str, list[Mention]] = {}
    for (name, _), mentions in controls.items():
        found.setdefault(_field(task["data"], name, mentions), []).extend(mentions)
    return found


def marked_fields(
    task: Record, found: dict[str, list[Mention]], columns: Sequence[str]
) -> list[Marked]:
    """A text for each of `columns`, which are labelled in some task if not in this one."""
    data = task["data"]
    names = [key for key in data if key in columns] or [
        text_column([data], next(iter(columns), None))
    ]
    others = {key: task[key] for key in ("id", "meta") if task.get(key)}
    others |= {key: value for key, value in data.items() if key not in names}
    if not any(isinstance(data[name], str) for name in names):
        raise HannerError(f"the text must be a string, not {quote(data[names[0]])}")
    return [
        Marked(data[name], found.get(name, []), fields=others)
        for name in names
        if data[name] or len(names) == 1
    ]
