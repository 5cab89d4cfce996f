"""One reader for records that list spans, over the names that corpora give their fields."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from hanner.corpus.mentions import placed
from hanner.corpus.offsets import Convention, Mention, is_same, whole_number
from hanner.corpus.options import Notes
from hanner.corpus.spans import Marked
from hanner.errors import HannerError, quote
from hanner.files.json_records import TEXT, TOKENS, Keys, parse_value

Record = dict[str, Any]

_LISTS = ("entities", "label", "labels", "spans", "entity_list", "span_list", "mention_data")
_MORE_LISTS = ("result_list", "entity_mentions", "mentions", "ents", "entity", "ner", "tags")
_ANSWERS = ("output", "answer", "response", "result", "实体")
_START = ("start", "start_offset", "start_idx", "start_pos", "start_index", "start_position")
_MORE_STARTS = ("begin", "startOffset", "start_char", "offset")
_END = ("end", "end_offset", "end_idx", "end_pos", "end_index", "end_position", "endOffset")
_PLACE = ("entity_index", "index", "char_span", "span", "offset", "offsets", "pos", "position")
_LABEL: Keys = ("label", "type", "label_type", "entity_type", "entity_label", "tag", "category")
_LABEL += ("labels", "类型", "实体类型", "类别", "标签")
_MENTION: Keys = ("text", "entity", "mention", "item", "word", "entity_text", "entity_name")
_MENTION += ("name", "实体", "名称", "实体名称", "span", "value")
_ANSWER = re.compile(r"(?:[^`]*+```(?:json)?)?\s*([\[{].*[\]}])\s*(?:```[^`]*)?", re.DOTALL)
_CAIL_SPAN = re.compile(r"(\d+);(\d+)")
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def first_key(record: Record, keys: Iterable[str]) -> str | None:
    return next((key for key in keys if key in record), None)


def is_doccano(record: Record) -> bool:
    return "Comments" in record or ("relations" in record and "start_offset" in str(record))


def has_spans(value: Any) -> bool:
    items = list(value.values()) if isinstance(value, dict) else value
    return isinstance(items, list) and bool(items) and isinstance(items[0], list | dict)


def spans_key(record: Record, notes: Notes) -> str | None:
    """doccano hands imported fields back beside the user's labels, which must win."""
    theirs = "entities" if "relations" in record else "label" if "label" in record else "labels"
    if isinstance(record.get("entities"), list) and isinstance(record.get(theirs), list):
        is_stale = any(isinstance(item, dict) and "score" in item for item in record["entities"])
        is_users = has_spans(record[theirs]) or (
            not record[theirs] and (is_stale or is_doccano(record))
        )
        if theirs != "entities" and is_users:
            notes.repairs[f"records whose own {theirs!r} was read, and not their 'entities'"] += 1
            return theirs
        return "entities"
    keys = [key for key in (*_LISTS, *_MORE_LISTS, "annotations") if key in record]
    filled = (key for key in keys if has_spans(record[key]))
    empty = (key for key in keys if record[key] in ([], {}, None, ""))
    mappings = (key for key in _LISTS if isinstance(record.get(key), dict))
    answers = (key for key in _ANSWERS if isinstance(record.get(key), list | dict))
    return next(chain(filled, empty, mappings, answers), None)


def _with_answers(record: Record) -> Record:
    """A language model's answer is JSON in a string, often in a code fence or under one key."""
    for key in ("entities", "label", *_ANSWERS):
        answer = record.get(key)
        if isinstance(answer, str) and (found := _ANSWER.fullmatch(answer)):
            answer = parse_value(found[1], key)
        if (
            isinstance(answer, dict)
            and len(answer) == 1
            and first_key(answer, ["entities", "实体"])
        ):
            (answer,) = answer.values()
        if isinstance(answer, list | dict) and answer is not record[key]:
            record = record | {key: answer}
    return record


def _is_near(value: Any, text: str, start: Any, end: Any) -> bool:
    """Whether a field of unknown meaning is the mention, under either kind of end."""
    first, last = whole_number(start), whole_number(end)
    return isinstance(value, str) and any(is_same(text[first : last + n], value) for n in (0, 1))


def _from_list(item: list[Any], text: str) -> Mention:
    """Two offsets and a label in any order, perhaps with an id and the mention."""
    if list(map(type, item)) == [str, str]:  # a mention and its label, with no offsets
        mention, label = item if item[0] in text or item[1] not in text else item[::-1]
        return Mention(None, None, label, mention)
    flat = [part for value in item for part in (value if isinstance(value, list) else [value])]
    places = [i for i, value in enumerate(flat) if isinstance(value, int | float)]
    if len(places) < 2:
        places = [i for i, value in enumerate(flat) if _NUMBER.fullmatch(str(value))]
    if len(places) > 2 and len(flat) > 3:  # a numeric id, or a score
        places = [i for i in places if i + 1 in places and float(flat[i + 1]) % 1 == 0][-1:]
        places += [i + 1 for i in places]
    names = [value for i, value in enumerate(flat) if i not in places[:2]]
    if len(names) > 1:
        names = [
            name for name in names if isinstance(name, str) and not re.fullmatch(r"T\d+", name)
        ]
    if len(places) < 2 or not 1 <= len(names) <= 2:
        raise HannerError(f'{quote(item)} is not a span such as [0, 2, "PER"]')
    start, end = flat[places[0]], flat[places[1]]
    names.sort(key=lambda name: (_is_near(name, text, start, end), str(name) in text))
    return Mention(start, end, *names)


def _from_dict(item: Record, text: str, label: Any, notes: Notes) -> Mention:
    label_key = first_key(item, _LABEL) or (None if label else first_key(item, ["entity"]))
    label = item[label_key] if label_key else label
    mention = next(
        (item[k] for k in _MENTION if k != label_key and isinstance(item.get(k), str)), None
    )
    place = next((item[key] for key in _PLACE if isinstance(item.get(key), list | dict)), item)
    if isinstance(place, dict):
        start_key, end_key = (
            first_key(place, _START + _MORE_STARTS),
            first_key(place, (*_END, "end_char")),
        )
        if mention is not None and label and (not start_key or place[start_key] is None):
            return Mention(None, None, label, mention)
        if not start_key or not (end_key or mention):
            raise HannerError(f"{quote(item)} has no start and end")
        start, end = place[start_key], place[end_key] if end_key else None
    else:
        start, end = place[0], place[-1]
        if "index" in item:  # W2NER lists every token
            end = whole_number(end) + 1
            if end - start != len(place):
                notes.repairs["discontinuous spans joined into one"] += 1
    if mention is None:
        others = (value for key, value in item.items() if key not in (label_key, *_START, *_END))
        mention = next((value for value in others if _is_near(value, text, start, end)), None)
    return Mention(start, end, label[0] if isinstance(label, list) and label else label, mention)


def _from_item(item: Any, text: str, label: str | None, notes: Notes) -> list[Mention]:
    if type(item) in (str, int) and label:
        return [Mention(None, None, label, str(item))]
    if not isinstance(item, dict):
        parts = item if isinstance(item, list) else [item]
        return [_from_list([*parts, label] if label else parts, text)]
    if len(item) == 1 and not label:
        return _from_mapping(*next(iter(item.items())), text, notes)
    spans = item.get("span")
    spans = [spans] if isinstance(spans, str) else spans
    if isinstance(spans, list) and all(found := [_CAIL_SPAN.fullmatch(str(s)) for s in spans]):
        label = item[first_key(item, _LABEL) or "label"]
        return [Mention(span[1], span[2], label) for span in found if span]
    return [_from_dict(item, text, label, notes)]


def _from_mapping(key: str, found: Any, text: str, notes: Notes) -> list[Mention]:
    """A label and its mentions, or a mention and its label."""
    if isinstance(found, dict):  # CLUENER
        return [Mention(a, b, key, mention) for mention, places in found.items() for a, b in places]
    if isinstance(found, str):
        return [_from_list([found, key], text)] if found else []
    return [mention for item in found or () for mention in _from_item(item, text, key, notes)]


def _questions(record: Record, key: str, text: str, notes: Notes) -> list[Mention]:
    """UIE asks for one label in each record. Its questions about relations name an entity."""
    prompt = record.get("prompt")
    subject, _, _ = str(prompt).rpartition("的")
    is_name = len(subject) > 1 and not subject.endswith("标")  # unlike in 目的地 and 合同标的
    if (is_name and subject in text) or str(prompt).endswith("]"):
        notes.repairs["prompts for relations or classes left out"] += 1
        return []
    return [_from_dict(item, text, prompt, notes) for item in record[key]]


def _mentions(record: Record, key: str, text: str, notes: Notes) -> tuple[list[Mention], bool]:
    """And whether the format's ends are inclusive."""
    items = record[key] or []
    if key == "start_position":  # MRC
        ends = zip(items, record["end_position"], strict=True)
        return [Mention(start, last, record["entity_label"]) for start, last in ends], True
    if key == "result_list":
        return _questions(record, key, text, notes), False
    if isinstance(items, dict):
        mentions = [m for pair in items.items() for m in _from_mapping(*pair, text, notes)]
        return mentions, any(isinstance(found, dict) for found in items.values())
    mentions = [mention for item in items for mention in _from_item(item, text, None, notes)]
    return mentions, any(isinstance(item, dict) and "end_idx" in item for item in items)


def read_spans(record: Record, column: str | None, notes: Notes, *, doccano: bool) -> Marked:
    record = _with_answers(record)
    if "intent" in record and not spans_key(record, Notes()):  # Rasa leaves out an empty list
        record = {"entities": []} | record
    text_key = column or first_key(record, TEXT + TOKENS) or "text"
    is_mrc = "entity_label" in record and "start_position" in record
    key = "start_position" if is_mrc else spans_key(record, notes)
    if key is None:
        given = next((record[key] for key in _LISTS if record.get(key)), None)
        if given is None:
            raise KeyError("entities")
        example = given[0] if isinstance(given, list) else given
        raise HannerError(f'{quote(example)} is not a span such as [0, 2, "PER"]')
    text, tokens = record[text_key], []
    if is_mrc or isinstance(text, list):
        tokens = [token or " " for token in (text.split() if isinstance(text, str) else text)]
        text = "".join(tokens)
    if not isinstance(text, str):
        raise HannerError(f"the text must be a string, not {quote(text)}")
    mentions, inclusive = _mentions(record, key, text, notes)
    # A model that leaves out some offsets has not counted the others well.
    if any(m.start is None for m in mentions) and all(isinstance(m.text, str) for m in mentions):
        mentions, tokens, inclusive = placed(text, mentions, notes), [], False
    is_question = is_mrc or key == "result_list"
    used = record.keys() if is_question else {text_key, key, "entities"}
    fields = {name: value for name, value in record.items() if name not in used}
    doccano = doccano or is_doccano(record)
    if doccano:  # these would make our own record pass for doccano's, or are stale
        fields = {
            k: v
            for k, v in fields.items()
            if k not in ("label", "Comments") or (k != "label" and v)
        }
    notes.is_from_tool |= doccano or (key in ("label", "labels") and isinstance(record[key], list))
    is_browsers = doccano and any(mention.text is None for mention in mentions)
    usual = Convention("utf-16" if is_browsers else "code-points", inclusive)
    return Marked(text, mentions, usual, tokens, fields, is_certain=bool(tokens))
