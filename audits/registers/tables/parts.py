"""A register's columns. Each turns its field into plain text and back, so that export and import agree."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from audits.common.language import short_language
from audits.imports import plan
from audits.office.cells import Cell, fold, plain, text_of
from audits.office.errors import quoted
from audits.office.tables import SheetRow, TableField
from audits.office.values import TWO_WAY_NUMBER, parse_date
from audits.office.writer import Column, Value
from audits.registers.models.objectives import digits
from audits.registers.periods import Frequency, period_end

TICK = re.compile(r"[√✓✔☑●★▲■v1y是]|yes|true", re.IGNORECASE)
BLANK = re.compile(r"[-—–/\\□☐]*")
ONGOING = re.compile(r"(持续|长期|常年|全年|每[日天周月季年]|日常|随时|永久|不定期|ongoing|continu|permanent)\D*")
MONTH = re.compile(r"(\d{4})\s*(?:[-./年]\s*(\d{1,2})\s*月?|年(?=[底末]))[份底末]?")


@dataclass
class Line:
    """A row of the file on its way into a register."""

    row: SheetRow
    entry: plan.PlannedRow
    kept: list[str] = field(default_factory=list)  # what has no field of its own, for the remarks
    used: set[int] = field(default_factory=set)  # columns that a part has taken, besides its own

    def keep(self, title: str, text: object) -> None:
        if (line := f"{title}: {text}".replace("\0", "")) not in self.kept:
            self.kept.append(line)

    def with_plain_numbers(self, cell: Any) -> Any:
        """The cell with 1.400 written as the person says it is meant, in a file that has decimal commas."""

        def settled(number: re.Match) -> str:
            whole, mark, rest = number.groups()
            question = _("This file seems to use decimal commas. What do numbers like %(number)s mean?")
            choices = {"thousands": whole + rest, "decimals": digits(float(f"{whole}.{rest}"))}
            answer = self.entry.choose(("mark", mark), question % {"number": number[0]}, choices)
            return choices.get(answer or "", number[0])

        is_doubtful = isinstance(cell, str) and self.row.table.has_decimal_commas
        return TWO_WAY_NUMBER.sub(settled, cell) if is_doubtful else cell


class Part:
    """A text field. `names` are its titles, parted by |: the Chinese one, the English one, then other firms'."""

    def __init__(self, key: str, names: str, width: float = 14, **options: bool) -> None:
        self.key, self.width = key, width
        self.field = TableField(key, names.split("|"), **options)

    @cached_property
    def title(self) -> str:
        return self.field.names[short_language() == "en"]

    @property
    def column(self) -> Column:
        return Column(self.title, self.width)

    def text(self, record: Any) -> str:
        value = getattr(record, self.key)
        return "" if value is None else str(value)

    def show(self, text: str) -> str:
        return text

    def cell(self, text: str) -> Value:
        return self.show(text)

    def read(self, line: Line) -> str:
        text = line.row.text(self.key)
        return "" if not line.row.exported and BLANK.fullmatch(text) else text.replace("\0", "")

    def values(self, text: str) -> dict[str, Any]:
        """What to save for this text."""
        return {self.key: text}


class Shown(Part):
    """Follows from other fields: exported for the reader, and never read back."""

    def __init__(self, key: str, names: str, width: float, value: Callable[[Any], Value]) -> None:
        super().__init__(key, names, width)
        self.value = value


class Day(Part):
    """With `end`, a month stands for its last day."""

    def __init__(self, key: str, names: str, *, end: bool = False, needed: bool = False) -> None:
        super().__init__(key, names, 12)
        self.end, self.needed = end, needed

    def cell(self, text: str) -> Value:
        return date.fromisoformat(text) if text else None

    def read(self, line: Line) -> str:
        if ONGOING.fullmatch(fold(value := line.row.value(self.key))):
            line.keep(self.title, text_of(value))
            return ""
        return str(line.entry.parse(self.title, value, self.day) or "")

    def day(self, value: Cell | None) -> date | None:
        if isinstance(value, str):  # as a number, 2026.1 could be January or October
            value = re.sub(r"^自|[之以]?前(完成)?$|起?(施行|实施)$|起$", "", plain(value))
            if (month := MONTH.fullmatch(value)) and 1 <= int(month[2] or 12) <= 12 and int(month[1]):
                first = date(int(month[1]), int(month[2] or 12), 1)
                return period_end(first, Frequency.MONTH) if self.end else first
        return parse_date(value, end=self.end)

    def values(self, text: str) -> dict[str, Any]:
        return {self.key: self.cell(text)} if text or not self.needed else {}


class Choice(Part):
    """One of some values, by any of its `words`: written in the cell, or ticked under a column of that name."""

    def __init__(
        self, key: str, names: str, labels: Iterable[tuple[str, Any]], words: Mapping[str, str], *, needed: bool = False
    ) -> None:
        super().__init__(key, names, 12, many=True)
        self.labels, self.needed = {value: str(label) for value, label in labels}, needed
        self.words = {_word(word): value for value, names in words.items() for word in names.split("|")}

    @property
    def column(self) -> Column:
        return Column(self.title, self.width, list(self.labels.values()))

    def show(self, text: str) -> str:
        return self.labels.get(text, text)

    def cells(self, line: Line) -> dict[int, Cell]:
        return line.row.filled(self.key)

    def said(self, line: Line) -> list[str]:
        table, said = line.row.table, []
        for column, value in self.cells(line).items():
            title, text = _word(table.title(column)), plain(value)
            if TICK.fullmatch(text) and (title in self.words or _word(text) not in self.words):
                said.append(table.title(column))
            elif not BLANK.fullmatch(text) and not (title in self.words and len(table.columns(self.key)) > 1):
                said.append(text)
        return said

    def meaning(self, said: list[str]) -> str | None:
        meanings = {self.words.get(_word(text)) for text in said} or {""}
        return meanings.pop() if len(meanings) == 1 else None

    def read(self, line: Line) -> str:
        said = self.said(line)
        if (meaning := self.meaning(said)) is not None:
            return meaning
        text = " ".join(said)
        question = _("%(column)s: what does “%(text)s” mean?") % {"column": self.title, "text": quoted(text)}
        answer = line.entry.choose((self.key, text), question, self.labels | {"-": _("Keep it in the remarks")})
        if answer == "-":
            line.keep(self.title, text)
        return answer if answer in self.labels else ""

    def values(self, text: str) -> dict[str, Any]:
        return {self.key: text} if text or not self.needed else {}


class Letters(Choice):
    """Any of some letters. Firms put two of these in one column, as in 现在/正常: the other is its `partner`."""

    partner: "Letters | None" = None

    def cells(self, line: Line) -> dict[int, Cell]:
        shared = line.row.filled(self.partner.key) if self.partner else {}
        return super().cells(line) | {column: value for column, value in shared.items() if len(plain(value)) > 3}

    def meaning(self, said: list[str]) -> str | None:
        known = sorted({**self.words, **(self.partner.words if self.partner else {})}, key=len, reverse=True)
        pattern, text = "|".join(known), fold("".join(said))
        if re.sub(pattern, "", text) or not all(map(fold, said)):
            return None
        letters = {self.words.get(word) for word in re.findall(pattern, text)}
        return "".join(letter for letter in self.labels if letter in letters)


def _word(text: str) -> str:
    """A mark such as √ has no letters to go by."""
    return fold(text) or plain(text)
