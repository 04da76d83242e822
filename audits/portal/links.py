from urllib.parse import urlencode

from django.urls import reverse


class ListLinks:
    """Addresses of one list under different filters."""

    def __init__(self, route: str) -> None:
        self.path = reverse(route)

    def where(self, **filters: object) -> str:
        return f"{self.path}?{urlencode(filters)}"
