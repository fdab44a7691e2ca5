"""How large an input may be, and how one is refused."""

MAX_CONTEXT_CHARACTERS = 250_000
MAX_CONTEXT_TOKENS = 80_000
MAX_CONTEXT_NUMBERS = 20_000
MAX_QUESTION_CHARACTERS = 1_000
MAX_QUESTION_TOKENS = 250
MAX_COLLECTION_CHARACTERS = 50_000_000
MAX_COLLECTION_LINES = 2_000_000
MAX_DOCUMENTS = 200_000


class InputError(ValueError):
    """One of several inputs is refused: which, and the `reason`."""

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(index, reason)
        self.index, self.reason = index, reason

    def __str__(self) -> str:
        return f"Input {self.index}: {self.reason}."


def check_size(field: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(f"the {field} has {size:,} {unit}; the limit is {limit:,}")


def check_text(field: str, value: object) -> None:
    """Refuses a `question` or `context` that is missing, blank, not text, or too long."""
    if value is None:
        raise ValueError(f"the {field} is missing")
    if not isinstance(value, str):
        raise ValueError(f"the {field} must be a string, not {type(value).__name__}")
    if not value.strip():
        raise ValueError(f"the {field} is blank")
    limit = MAX_CONTEXT_CHARACTERS if field == "context" else MAX_QUESTION_CHARACTERS
    check_size(field, len(value), limit, "characters")
    check_encoding(field, value)


def check_encoding(field: str, value: str) -> None:
    if value.isascii():
        return
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"the {field} has a lone surrogate at character {error.start}") from error
