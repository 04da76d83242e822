"""The columns of a form that hold an objective's values, a period each."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from django.utils import timezone
from django.utils.translation import gettext as _

from audits.office.cells import Cell, plain
from audits.office.errors import quoted
from audits.office.tables import SheetTable
from audits.registers.models.objectives import digits
from audits.registers.periods import MONTHS, Frequency, period_end, period_name
from audits.registers.tables import typed
from audits.registers.tables.parts import BLANK, Line

Periods = dict[int, tuple[str, int | None, date]]  # by column, as `parse_period` gives them


@dataclass(frozen=True)
class Filed:
    frequency: str
    day: date  # any day of the period
    cell: Cell
    since: date  # a day of the first such period that the form has a column for, filled or not


def period_columns(table: SheetTable) -> Periods:
    free = (column for column in table.labels if table.mapping.get(column, "values") == "values")
    periods = {column: period for column in free if (period := typed.parse_period(table.labels[column]))}
    days = [day for frequency, _year, day in periods.values() if frequency == Frequency.DAY]
    if len(days) > 1 and all(day.day == 1 for day in days) and not table.columns("row_id"):
        # A spreadsheet makes a date of 2026-01.
        return {
            column: (Frequency.MONTH if frequency == Frequency.DAY else frequency, year, day)
            for column, (frequency, year, day) in periods.items()
        }
    return periods


def filed_values(line: Line, periods: Periods) -> list[Filed]:
    """Only those of the shortest period: beside the months, a form often has their quarter's or year's total."""
    found: dict[str, dict[int, Filed]] = defaultdict(dict)
    first = {(frequency, bool(year)): day for frequency, year, day in reversed(periods.values())}
    for column, (frequency, year, day) in periods.items():
        cell = line.row.cells.get(column)
        if cell is None or BLANK.fullmatch(plain(cell)):
            continue
        since = first[frequency, bool(year)]
        if year:
            found[frequency][column] = Filed(frequency, day, cell, min(day, max(since, date(year, 1, 1))))
        elif year := _year(line):
            runs_on = frequency == Frequency.MONTH and day < since  # a business year from April to March
            day, since = date(year + runs_on, day.month, 1), date(year, since.month, 1)
            found[frequency][column] = Filed(frequency, day, cell, min(day, since))
    shortest = found[min(found, key=lambda frequency: MONTHS.get(frequency, 0))] if found else {}
    line.used.update(shortest)
    return list(shortest.values())


def _year(line: Line) -> int | None:
    """The year that the form's title or the sheet's name gives, or else the person."""
    table = line.row.table
    titles = [plain(cell) for aside in table.asides if aside.number < table.header_row for cell in aside.cells]
    years = {match[1] for text in [*titles, table.sheet] if ":" not in text for match in typed.YEAR.finditer(text)}
    if len(years) == 1:
        return int(years.pop())
    now = timezone.localdate().year
    choices = {str(year): str(year) for year in range(now, now - 10, -1)}
    answer = line.entry.choose(("year", table.sheet), _("Which year are the values of?"), choices)
    return int(answer) if answer else None


@dataclass(frozen=True)
class ValueReader:
    line: Line
    frequency: str
    unit: str
    target: float | None
    last: date  # the last period that the objective has

    def read(self, day: date, cell: Cell, stored: float | None) -> tuple[float, str] | None:
        """The value and its note, if the site is to take them."""
        entry, period = self.line.entry, period_name(day, self.frequency)
        if day > period_end(timezone.localdate(), self.frequency):
            entry.remarks.append(_("%(period)s has not begun yet, so its value is left out.") % {"period": period})
            return None
        cell = self.line.with_plain_numbers(cell)
        if not (parsed := entry.parse(f"{quoted(entry.label)} {period}", cell, self.value)):
            return None
        if day > self.last:
            entry.refuse(_("The value for %(period)s lies outside the start and due dates.") % {"period": period})
        number = parsed[0] * self._scale(cell, parsed[0])
        is_new = entry.merge(period, digits(stored), digits(number), None) != digits(stored)
        return (number, parsed[1]) if is_new else None

    def value(self, cell: Cell | None) -> tuple[float, str] | None:
        return typed.parse_value(cell, self.unit)

    def _scale(self, cell: Cell, number: float) -> int:
        """A formula whose cell has no percent format gives 95% as 0.95."""
        is_share = 0 < number <= 1 and "%" not in plain(cell) and not self.line.row.exported
        if not (is_share and self.unit == "%" and (self.target or 0) >= 10):
            return 1
        question = _("Some values in percent are 1 or less. What does 0.95 mean?")
        return int(self.line.entry.choose("percent", question, {"100": "95%", "1": "0.95%"}) or 1)
