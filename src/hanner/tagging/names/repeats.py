"""Names that the network cuts down to a place every time, as 临港新片区 is to 临港."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from hanner.document import Entity
from hanner.tagging.names.boundaries import is_whole
from hanner.tagging.names.evidence import Rivals
from hanner.tagging.ordinary_words import ordinary_words

_KINDS = "区區港站府岛島园園厂廠路铁鐵线線桥橋宫宮寺城镇鎮村纽紐院馆館场場心局所校队隊湾灣谷"
"""The last characters of words for kinds of places and bodies."""
_TIMES, _SHARE = 3, 2 / 3
_LIKELY = 0.05
"""One mention of the whole must be so likely."""


def completed(text: str, names: Sequence[Entity], rivals: Rivals) -> Iterator[Entity]:
    """The longer name, where most mentions of a place go on alike and then part ways."""
    places = defaultdict[str, list[Entity]](list)
    for entity in names:
        if entity.label == "LOC":
            places[entity.text].append(entity)
    repeated = {e.start: e for group in places.values() if len(group) >= _TIMES for e in group}
    votes = defaultdict[tuple[str, int], Counter[tuple[str, str]]](Counter)
    for (start, end, label), probability in rivals.items() if repeated else ():
        is_longer = (place := repeated.get(start)) and end > place.end and text[end - 1] in _KINDS
        if place and is_longer and probability >= _LIKELY and label != "PER":
            votes[place.text, end - start][text[start:end], label] += 1
    for (name, size), wholes in votes.items():
        mentions = places[name]
        whole, count = Counter(text[e.start : e.start + size] for e in mentions).most_common(1)[0]
        labels = [(n, label) for (each, label), n in wholes.items() if each == whole]
        if not labels or count < max(_TIMES, _SHARE * len(mentions)) or whole in ordinary_words():
            continue
        label = max(labels)[1]
        alike = [entity for entity in mentions if text.startswith(whole, entity.start)]
        following = Counter(text[e.start + size : e.start + size + 1] for e in alike)
        is_two = label == "LOC" and any(whole[len(name) : n + 1] in places for n in range(size))
        if max(following.values()) <= _SHARE * count and not is_two and is_whole(whole):
            yield from (Entity(e.start, e.start + size, label, whole, e.score) for e in alike)
