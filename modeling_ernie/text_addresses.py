"""Email addresses, links, file names and codes such as "worker-7", of which a part is no use as an answer."""

import re

_ENDINGS = (
    "com|org|net|gov|edu|io|dev|uk|pdf|docx?|xlsx?|pptx?|csv|tsv|txt|md|html?|xml|jsonl?|ya?ml|toml|ini|conf"
    "|log|zip|gz|png|jpe?g|svg|py|js|ts|sh|sql"
)
_PATH = r"""[^\s<>"|\[\]()—]*[^\s<>"|\[\]()—.,;:!?'’”]"""
_ADDRESS = re.compile(
    rf"(?:https?://|\bwww\.){_PATH}"
    r"|(?<![\w.+-])\w[\w.+-]*+@[\w-]++(?:\.[a-z\d-]++)+"
    r"|\b[\dA-F]{2}(?::[\dA-F]{2}){5}\b"
    rf"|(?<![\w.-])(?:[a-z\d~._-]*+/)*\w[\w.-]*\.(?:{_ENDINGS})\b(?:/{_PATH})?"
    r"|(?<![\w-])(?!(?:mid|pre|post|early|late|then)-)[a-z]++"
    r"(?:(?:_[a-z\d]+)+\b|(?:-[a-z]+)*-(?!(?:19|20)\d\ds?\b(?!-))\d[a-z\d]*(?:-[a-z\d]+)*)"
)
_IBAN = re.compile(r"[A-Z]{2}\d\d [A-Z\d]{4}(?: (?![A-Z]{4})[A-Z\d]{4}){2,6}(?: \d{1,3})?\b")
# The dash of "Plan B- take the bus" and of "AA- and AAA-rated" is no sign.
_GRADE = re.compile(
    r"(?:AAA?|BBB?|CCC?|AB|[A-FO](?![-−] (?!(?:in|on|for)\b)))[-+−](?![\w+-]| (?:and|or) \w+-\w)"
)
_DOMAIN_OR_PORT = re.compile(r"(?<=@)[\w-]++(?:\.[\w-]++)+|(?<=:)\d+")
_LONGEST = 500


def whole_addresses(plain: str, start: int, end: int) -> tuple[int, int]:
    """The range, widened where it cuts an address, an IBAN or a grade. A domain or a port may stand alone."""
    if (part := _DOMAIN_OR_PORT.match(plain, start)) and part.end() == end:
        return start, end
    if (code := _IBAN.match(plain, start) or _GRADE.match(plain, start)) and end <= code.end():
        end = code.end()
    return _around(plain, start)[0], _around(plain, end)[1]


def _around(plain: str, edge: int) -> tuple[int, int]:
    before, after = plain[max(0, edge - _LONGEST) : edge], plain[edge : edge + _LONGEST]
    if before[-1:].strip() and after[:1].strip():
        first, stop = edge - len(before.rsplit(maxsplit=1)[-1]), edge + len(after.split(maxsplit=1)[0])
        for match in _ADDRESS.finditer(plain, first, stop):
            if match.start() < edge < match.end():
                return match.span()
    return edge, edge
