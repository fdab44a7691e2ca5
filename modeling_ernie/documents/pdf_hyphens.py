"""Tell a hyphen that only breaks a word at a line's end from one that belongs to the word."""

import json
import re
from functools import cache
from pathlib import Path

WRAP = "\xad"  # Marks where a full line ended in a hyphen. No printed line keeps this character.
# Both halves are letters alone, and no part of a longer compound, a code or an address.
_BREAK = re.compile(rf"(?<![^\s(“‘\"])([A-Za-z][a-z]+)-[{WRAP}\n]([a-z]{{2,}})(?![\w@/-]|\.\w)")


class Spelling:
    """Goes by how the file spells a word elsewhere, and then by common words. In doubt, a hyphen stays."""

    def __init__(self, text: str) -> None:
        self.words = set(re.findall(r"\w+(?:-\w+)*", text.lower()))

    def mended(self, text: str) -> str:
        text = _BREAK.sub(lambda cut: cut[1] + cut[2] if self._is_one_word(cut) else cut[0], text)
        return text.replace(WRAP, "")

    def is_cut_between(self, text: str, following: str) -> bool:
        cut = _BREAK.search("\n".join(text.split()[-1:] + following.split()[:1]))
        return bool(cut and text.endswith(f"{cut[1]}-") and self._is_one_word(cut))

    def _is_one_word(self, cut: re.Match[str]) -> bool:
        head, tail = cut[1].lower(), cut[2]
        is_common = head + tail in _common_words() and not {head, tail} <= _common_words()
        return f"{head}-{tail}" not in self.words and (head + tail in self.words or is_common)


@cache
def _common_words() -> frozenset[str]:
    """The bundled tokenizer's vocabulary serves as a dictionary."""
    tokenizer = Path(__file__).parents[1] / "checkpoint" / "tokenizer.json"
    return frozenset(json.loads(tokenizer.read_bytes())["model"]["vocab"])
