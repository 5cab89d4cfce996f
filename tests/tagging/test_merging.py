import pytest

from hanner.document import Entity
from hanner.tagging.dictionary import Constraints
from hanner.tagging.merging import merged

TEXT = "甲乙丙丁戊己"


@pytest.mark.parametrize(
    ("start", "end", "label", "wins"),
    [
        (2, 3, "LOC", False),
        (1, 4, "ORG", False),
        (0, 4, "ORG", True),
        (3, 5, "PER", True),
        (1, 4, "金额", True),
    ],
)
def test_a_learned_entity_against_a_rules(start, end, label, wins):
    learned, ruled = (
        Entity(start, end, label, TEXT[start:end], 0.9),
        Entity(1, 4, "MONEY", TEXT[1:4], 1),
    )
    assert merged(TEXT, Constraints([], []), [learned], [ruled]) == [learned if wins else ruled]
