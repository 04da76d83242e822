"""A room that works from a standard's clauses or questions has a `standard_watcher.py`."""

from functools import partial

from django.db import transaction

from audits.common.rooms import modules_named
from audits.standards.models import Standard


def tell_watchers(standard: Standard) -> None:
    """Once the transaction has ended, call each watcher's `standard_changed` with the standard's id."""
    for watcher in modules_named("standard_watcher"):
        transaction.on_commit(partial(watcher.standard_changed, standard.pk))
