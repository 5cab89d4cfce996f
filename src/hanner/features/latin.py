"""What folding and the lexicon leave unsaid about Latin words: their capitals and their spelling.

The kernel's `latin.h` does the same.
"""

import numpy as np

from hanner.features.characters import Ints
from hanner.features.trie import Matches

CAPITAL = 1
"""Row 0 is for a character that has nothing to add. The trigrams' rows follow this one."""
_SYMBOLS = 27
_CAPITALS = (ord("A"), ord("Ａ"))


def _letters(folded: Ints) -> Ints:
    """1 to 26 for a to z, and 0 for any other character."""
    return np.where((folded >= ord("a")) & (folded <= ord("z")), folded - ord("a") + 1, 0)


def letter_rows(points: Ints, folded: Ints, trigrams: int) -> Ints:
    """(characters, 2): a row for a capital, and one for a letter with its two neighbours.

    Both arrays end in a boundary.
    """
    letters = _letters(folded)
    trigram = (np.roll(letters, 1) * _SYMBOLS + letters) * _SYMBOLS + np.roll(letters, -1)
    is_capital = np.any([(points >= first) & (points < first + 26) for first in _CAPITALS], axis=0)
    spelling = np.where(letters > 0, CAPITAL + 1 + trigram % trigrams, 0)
    return np.stack([is_capital * CAPITAL, spelling], axis=1)


def unbroken(matches: Matches, folded: Ints) -> Matches:
    """Those that neither start nor end inside a Latin word, as `art` does in `Martin`."""
    is_letter = _letters(folded) > 0
    continues = is_letter & np.roll(is_letter, 1)
    breaks = continues[matches.starts] | continues[matches.starts + matches.lengths]
    return matches.select(~breaks)
