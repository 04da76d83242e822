"""Finding a table's header, and which column holds which field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from audits.office.cells import Cell, fold, plain, text_of
from audits.office.grids import Grid

LONGEST_TITLE = 120
EXACT, PART, WITHIN = 3, 2, 1  # a field's name is the whole title, one part of it, or somewhere in it

# Parts of "条款 Clause", "结论（√/×）" or "Evidence / Notes".
_PARTS = re.compile(r"[\n()\[\]【】/|、:]|(?<=[一-鿿])\s*(?=[a-z])|(?<=[a-z.])\s*(?=[一-鿿])")
_STANDARD = re.compile(r"(?:iso|gb/?t)\s*\d{4,5}(?:\s*[-:]\s*\d{4})?")


@dataclass(frozen=True)
class TableField:
    key: str
    names: Sequence[str]  # titles in Chinese and English, the most telling first
    required: bool = False
    fill_down: bool = False  # an empty cell repeats the one above
    many: bool = False  # takes every column that matches, not only the best
    identity: bool = False  # marks a row of our own export: read as written, never filled down or set aside


@dataclass(frozen=True, order=True)
class Match:
    strength: int
    rank: int
    key: str


@dataclass
class Header:
    rows: range
    labels: dict[int, tuple[str, ...]]  # each column's titles, from the top down
    matches: dict[int, Match]

    @property
    def score(self) -> int:
        return sum({match.key: match.strength for match in sorted(self.matches.values())}.values())


def _count_up(texts: list[str]) -> bool:
    """As months, quarters and years do, which may start again after 4 or 12."""
    if len(texts) < 2 or not all(map(str.isdecimal, texts)):
        return False
    return all(after == before + 1 or (before in (4, 12) and after == 1) for before, after in pairwise(map(int, texts)))


class HeaderFinder:
    def __init__(self, fields: Sequence[TableField]) -> None:
        self.fields = {field.key: field for field in fields}
        self.names: dict[str, tuple[int, str]] = {}
        for field in fields:
            for rank, name in enumerate(field.names):
                self.names.setdefault(fold(name), (-rank, field.key))
        self.names.pop("", None)
        self.longest_first = sorted((name for name in self.names if len(name) > 1), key=len, reverse=True)

    def read(self, grid: Grid, top: int) -> Header:
        """The header that would start in this row."""
        merges = [merge for merge in grid.merges if top <= merge[0] <= top + 2]
        labels: dict[int, tuple[str, ...]] = {}
        bottom = top
        for bottom in range(top, top + 3):
            cells = {column: text for column, value in grid.rows.get(bottom, {}).items() if (text := text_of(value))}
            if bottom > top and not self._continues(labels, cells):
                bottom -= 1
                break
            for column in sorted(cells):  # without merges, a group's title stands over its first column only
                if column not in labels and column - 1 in cells and bottom > top:
                    labels[column] = labels.get(column - 1, ())[:-1]
                labels[column] = (*labels.get(column, ()), cells[column])
            for first, left, _last, right in merges:
                if first == bottom and left in cells:
                    labels.update(dict.fromkeys(range(left, min(right, left + 64) + 1), labels[left]))
        labels = dict(sorted(labels.items()))
        matches = {column: match for column, path in labels.items() if (match := self._match_path(path))}
        return Header(range(top, bottom + 1), labels, matches)

    def is_complete(self, header: Header) -> bool:
        keys = {match.key for match in header.matches.values()}
        if any(path[0].isdigit() for path in header.labels.values()):  # likely data, whose words hold a name by chance
            keys = {match.key for match in header.matches.values() if match.strength > WITHIN}
        enough = len(keys) >= 2 or header.score == EXACT
        return enough and all(field.key in keys for field in self.fields.values() if field.required)

    def resembles_header(self, cells: dict[int, Cell]) -> bool:
        """A quick test for the rows below the first header."""
        titles = (value for value in cells.values() if isinstance(value, str) and len(value) <= 24)
        return len({self.names[name][1] for name in map(fold, titles) if name in self.names}) >= 2

    def propose(self, header: Header) -> dict[int, str]:
        """Each field's best column, with any that share its title."""
        worst_first = sorted(header.matches, key=lambda column: (header.matches[column], -column))
        best = {header.matches[column].key: column for column in worst_first}
        return {
            column: match.key
            for column, match in header.matches.items()
            if self.fields[match.key].many or header.labels[column] == header.labels[best[match.key]]
        }

    def _continues(self, labels: dict[int, tuple[str, ...]], cells: dict[int, str]) -> bool:
        """Are these cells subtitles? They divide a title over several columns and leave the other titles alone."""
        if len(cells) < 2 or not labels.keys() - cells.keys():
            return False
        above = {path[-1] for path in labels.values()}
        if len(above) == 1 and min(labels) <= min(cells):  # the form's own title
            return False
        if any(re.match(r"[^(]*:", plain(text)) for text in (*above, *cells.values())):  # its head: 审核员：
            return False
        if any(len(text) > 40 or text.endswith(("?", "？", "。")) for text in cells.values()):
            return False
        numbers = [text for _column, text in sorted(cells.items()) if re.fullmatch(r"[\d.]+", text)]
        if numbers and not _count_up(numbers):
            return False
        for column in cells:  # a value under an undivided title makes it a row of data
            own = labels.get(column)
            shared = own is None or own in (labels.get(column - 1), labels.get(column + 1))
            if not shared and not (column + 1 in cells and column + 1 not in labels):
                return False
        return True

    def _match_path(self, path: tuple[str, ...]) -> Match | None:
        *groups, own = [self._match(title) for title in path] or [None]
        if own and own.strength > WITHIN:
            return own
        return next((match for match in reversed(groups) if match), own)

    def _match(self, title: str) -> Match | None:
        if len(title) > LONGEST_TITLE:
            return None
        text = plain(title).casefold()
        if (rest := _STANDARD.sub("", text)) != text and (match := self._match(rest)):
            return match  # "ISO 14001:2015 requirement" is a requirement
        if (whole := fold(text)) in self.names:
            return Match(EXACT, *self.names[whole])
        for part in map(fold, _PARTS.split(text)):
            if part in self.names and len(part) > 1:
                return Match(PART, *self.names[part])
        head = re.split(r"[(:]", text)[0]
        words = re.findall(r"[a-z0-9]+", head)
        if len(words) > 6 or len(re.findall(r"[一-鿿]", head)) > 12:
            return None
        phrases = {"".join(words[i:j]) for i in range(len(words)) for j in range(i + 1, len(words) + 1)}
        whole = fold(head)
        found = [name for name in self.longest_first if name in whole and (name in phrases or not name.isascii())]
        # The last noun says what a column holds: "审核内容记录" is a record.
        name = max(found, key=lambda name: whole.rindex(name) + len(name), default=None)
        return Match(WITHIN, *self.names[name]) if name else None
