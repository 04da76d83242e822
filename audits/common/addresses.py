from functools import cache

from django.urls import reverse


def address(route: str, *arguments: str | int) -> str:
    """`reverse` for a route whose last argument is an id, quick enough for every row of a long list."""
    *leading, record_id = arguments
    before_id, after_id = _parts_around_id(route, *leading)
    return f"{before_id}{record_id}{after_id}"


@cache
def _parts_around_id(route: str, *leading: str | int) -> tuple[str, str]:
    before_id, _id, after_id = reverse(route, args=[*leading, 0]).rpartition("0")
    return before_id, after_id
