"""For pages that judge every record. What is signed or issued is always worked out afresh."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any

from django.utils import timezone, translation

from audits.common.models import Change


def remembered(work: Callable[..., Any], *arguments: Hashable) -> Any:
    """What `work` returned before, unless the day, the language or any record has changed. Do not alter it."""
    # Every write adds to the history. The count also shows a late commit, and the example company's removal.
    history = Change.objects.values_list("pk", "at").first(), Change.objects.count()
    return _result(work, arguments, (history, timezone.localdate(), translation.get_language()))


@lru_cache(maxsize=8)
def _result(work: Callable[..., Any], arguments: tuple[Hashable, ...], _state: Hashable) -> Any:
    return work(*arguments)
