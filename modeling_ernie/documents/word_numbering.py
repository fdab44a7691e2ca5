"""Count a Word document's automatic numbers, which the file defines but does not spell out."""

import re
from collections import defaultdict
from typing import NamedTuple
from xml.etree.ElementTree import Element

_INNER_STYLE = re.compile(r"(?i)list (?:bullet|number) ([2-5])")
_LEVELS = range(9)
_MAX_SPELLED = 3999  # Roman numerals end here, and letters would fill a line.
_ROMAN_DIGITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_PLACES = [str.maketrans("ivx", letters) for letters in ("m??", "cdm", "xlc", "ivx")]


class ListItem(NamedTuple):
    """`label` is such as `(a)` or `2.1`, and None for a bullet."""

    depth: int
    label: str | None


class Numbering:
    """Give `count` the paragraphs in order. Lists that share a definition share their counts."""

    def __init__(self, numbering: Element, styles: Element) -> None:
        self._styles = _by_id(styles, "style", "styleId")
        self._lists = _by_id(numbering, "num", "numId")
        self._definitions = _by_id(numbering, "abstractNum", "abstractNumId")
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def count(self, paragraph: Element) -> ListItem | None:
        owners = self._with_styles(paragraph)
        list_id = next(filter(None, (_value(owner, "pPr/numPr/numId") for owner in owners)), "")
        if (definition := self._definition(list_id)) is None:
            return None
        overrides = _by_id(self._lists[list_id], "lvlOverride", "ilvl")
        defined = _by_id(definition, "lvl", "ilvl") | _by_id(self._lists[list_id], "lvlOverride/lvl", "ilvl")
        levels = [defined.get(str(depth)) for depth in _LEVELS]
        depth = _depth(owners, levels)
        if depth not in _LEVELS or levels[depth] is None:
            return None
        counts = self._counts[definition]
        starts = [_integer(level, "start", 0) for level in levels]
        for index in range(depth + 1):
            start = _integer(overrides.get(str(index)), "startOverride", -1)
            if start >= 0 and (list_id, index) not in self._begun:
                counts.pop(index, None)
            self._begun.add((list_id, index))
            if index not in counts:
                counts[index] = start if start >= 0 else starts[index]
            elif index == depth:
                counts[index] += 1
        for deeper in _LEVELS[depth + 1 :]:
            if depth < _integer(levels[deeper], "lvlRestart", deeper):
                counts.pop(deeper, None)
        # "List Bullet 2" is a list of its own, which shows as the second level.
        named = _INNER_STYLE.fullmatch(_value(self._styles.get(_value(paragraph, "pPr/pStyle")), "name"))
        shown = int(named[1]) - 1 if named and not depth else depth
        return ListItem(shown, _label(levels, depth, dict(enumerate(starts)) | counts))

    def _with_styles(self, paragraph: Element) -> list[Element]:
        owners, style = [paragraph], self._styles.get(_value(paragraph, "pPr/pStyle"))
        while style is not None and style not in owners:
            owners.append(style)
            style = self._styles.get(_value(style, "basedOn"))
        return owners

    def _definition(self, list_id: str) -> Element | None:
        definition = self._definitions.get(_value(self._lists.get(list_id), "abstractNumId"))
        if list_style := _value(definition, "numStyleLink"):
            linked = self._lists.get(_value(self._styles.get(list_style), "pPr/numPr/numId"))
            return self._definitions.get(_value(linked, "abstractNumId"))
        return definition


def is_on(element: Element | None, path: str) -> bool:
    """A switch is on by being there, unless its value says otherwise."""
    return _value(element, path, default="on") not in ("", "0", "false", "off")


def _depth(owners: list[Element], levels: list[Element | None]) -> int:
    """A paragraph or its style names the level, or else the level names the style."""
    by_style = {style: depth for depth, level in enumerate(levels) if (style := _value(level, "pStyle"))}
    depths = (
        _integer(owner, "pPr/numPr/ilvl", by_style.get(_attribute(owner, "styleId"), -1)) for owner in owners
    )
    return next((depth for depth in depths if depth >= 0), 0)


def _label(levels: list[Element | None], depth: int, counts: dict[int, int]) -> str | None:
    def number(placeholder: re.Match[str]) -> str:
        index = int(placeholder[1]) - 1
        form = _value(levels[index], "numFmt")
        is_plain = is_on(levels[depth], "isLgl") and form != "decimalZero"
        return _spelled(counts[index], "decimal" if is_plain else form)

    if _value(levels[depth], "numFmt") == "bullet":
        return None
    return re.sub(r"%([1-9])", number, _value(levels[depth], "lvlText")).strip()


def _spelled(number: int, form: str) -> str:
    text = f"{number:02}" if form == "decimalZero" else "" if form in ("none", "bullet") else str(number)
    if form.endswith("Letter") and 0 < number <= _MAX_SPELLED:
        laps, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (laps + 1)  # After "z" come "aa" and "bb".
    elif form.endswith("Roman") and 0 < number <= _MAX_SPELLED:
        places = zip(f"{number:04}", _ROMAN_PLACES, strict=True)
        text = "".join(_ROMAN_DIGITS[int(digit)].translate(place) for digit, place in places)
    return text.upper() if form.startswith("upper") else text


def _by_id(parent: Element, path: str, attribute: str) -> dict[str, Element]:
    return {_attribute(child, attribute) or "0": child for child in parent.iterfind(_in_any_namespace(path))}


def _integer(element: Element | None, path: str, default: int) -> int:
    digits = re.fullmatch(r"[0-9]{1,9}", _value(element, path))
    return int(digits[0]) if digits else default


def _value(element: Element | None, path: str, default: str = "") -> str:
    """The value at a path, `default` if it states none, and nothing if the path is not there."""
    found = None if element is None else element.find(_in_any_namespace(path))
    return "" if found is None else _attribute(found, "val") or default


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def _in_any_namespace(path: str) -> str:
    """Word's strict and usual formats differ in their namespace."""
    return "{*}" + path.replace("/", "/{*}")
