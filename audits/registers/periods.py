"""Spans of days, and the calendar periods that an objective's values belong to."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from django.db import models
from django.utils.translation import gettext_lazy as _

DAY = timedelta(days=1)


@lru_cache(maxsize=1024)  # a list of objectives asks for the same few days and spans
def shifted(day: date, months: int) -> date:
    """The same day of another month, or that month's last."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


@dataclass(frozen=True)
class Span:
    """Both days belong to it."""

    first: date
    last: date

    def __contains__(self, day: date | None) -> bool:
        return day is not None and self.first <= day <= self.last

    def __str__(self) -> str:
        return f"{self.first} – {self.last}"

    @classmethod
    def year(cls, year: int) -> "Span":
        return cls(date(year, 1, 1), date(year, 12, 31))

    @classmethod
    @lru_cache(maxsize=256)
    def year_until(cls, last: date) -> "Span":
        return cls(shifted(last + DAY, -12), last)

    @property
    def before(self) -> "Span":
        """The span that ends the day before: as many whole months, or else as many days."""
        after = self.last + DAY
        if after.day != self.first.day:
            return Span(self.first - (after - self.first), self.first - DAY)
        months = (after.year - self.first.year) * 12 + after.month - self.first.month
        return Span(shifted(self.first, -months), self.first - DAY)


class Frequency(models.TextChoices):
    MONTH = "month", _("Monthly")
    QUARTER = "quarter", _("Quarterly")
    HALF = "half", _("Every half year")
    YEAR = "year", _("Yearly")
    DAY = "day", _("By date of measurement")


MONTHS: dict[str, int] = {Frequency.MONTH: 1, Frequency.QUARTER: 3, Frequency.HALF: 6, Frequency.YEAR: 12}


@lru_cache(maxsize=1024)
def period_end(day: date, frequency: str) -> date:
    """A period is known by its last day."""
    if frequency == Frequency.DAY:
        return day
    month = day.month + -day.month % MONTHS[frequency]
    return date(day.year, month, monthrange(day.year, month)[1])


@lru_cache(maxsize=256)
def period_ends(span: Span, frequency: str) -> tuple[date, ...]:
    """The periods that end in the span. Measurements by date follow no calendar."""
    ends, end = [], period_end(span.first, frequency)
    while frequency != Frequency.DAY and end <= span.last:
        ends.append(end)
        end = period_end(end + DAY, frequency)
    return tuple(ends)


def period_name(end: date, frequency: str) -> str:
    match frequency:
        case Frequency.MONTH:
            return f"{end.year}-{end.month:02}"
        case Frequency.QUARTER:
            return f"{end.year}-Q{end.month // 3}"
        case Frequency.HALF:
            return f"{end.year}-H{end.month // 6}"
        case Frequency.YEAR:
            return str(end.year)
    return end.isoformat()
