from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone


@dataclass(frozen=True)
class ShownPeriod:
    """The tab of the home page: one calendar year, or without one the last twelve months."""

    year: int | None = None

    @property
    def first(self) -> date:
        return date(self.year, 1, 1) if self.year else timezone.localdate() - timedelta(days=364)

    @property
    def last(self) -> date:
        return date(self.year, 12, 31) if self.year else timezone.localdate()

    def filters(self, field: str) -> dict[str, date]:
        """For a queryset, and for the address of the list that shows the same records."""
        return {f"{field}__gte": self.first, f"{field}__lte": self.last}
