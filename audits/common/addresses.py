from functools import cache

from django.urls import reverse


def address(route: str, *arguments: str | int) -> str:
    """`reverse` for a route whose last argument is an id, quick enough for every row of a long list."""
    head, tail = _around_id(route, *arguments[:-1])
    return f"{head}{arguments[-1]}{tail}"


@cache
def _around_id(route: str, *before: str | int) -> tuple[str, str]:
    head, _zero, tail = reverse(route, args=[*before, 0]).rpartition("0")
    return head, tail
