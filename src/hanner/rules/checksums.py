"""The check characters of identifiers. Each function takes upper case without separators."""

_CREDIT_ALPHABET = "0123456789ABCDEFGHJKLMNPQRTUWXY"
_TAIWAN_LETTERS = "ABCDEFGHJKLMNPQRSTUVXYWZIO"


def is_mainland_id(number: str) -> bool:
    """GB 11643, which is ISO 7064 MOD 11-2."""
    values = (10 if char == "X" else int(char) for char in reversed(number))
    return sum(value << place for place, value in enumerate(values)) % 11 == 1


def is_taiwan_id(number: str) -> bool:
    digits = f"{_TAIWAN_LETTERS.index(number[0]) + 10}{number[1:]}"
    weights = (1, 9, 8, 7, 6, 5, 4, 3, 2, 1, 1)
    return sum(int(digit) * weight for digit, weight in zip(digits, weights, strict=True)) % 10 == 0


def is_hong_kong_id(number: str) -> bool:
    values = [36] * (9 - len(number)) + [int(char, 36) for char in number]
    return sum(value * (9 - place) for place, value in enumerate(values)) % 11 == 0


def is_card(number: str) -> bool:
    """Luhn's check."""
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(number)))
    return sum(value // 10 + value % 10 for value in doubled) % 10 == 0


def is_credit_code(code: str) -> bool:
    """GB 32100."""
    values = [_CREDIT_ALPHABET.find(char) for char in code]
    total = sum(value * 3**place for place, value in enumerate(values[:-1]))
    return -1 not in values and (total + values[-1]) % 31 == 0
