"""A room declares its forms in its `printed_forms.py`, with `register(PrintedForm(...))`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.db.models import QuerySet
from django_stubs_ext import StrOrPromise

from audits.accounts.models import Department, User
from audits.common.rooms import modules_named
from audits.reports.layout import Block, Data


@dataclass(frozen=True, eq=False, kw_only=True)
class PrintedForm:
    """`data(record)` is the same for all who may read the form; `records(user)` says who may, and for which records."""

    key: str
    name: StrOrPromise
    code: str
    model: Any
    layout: Sequence[Block]
    data: Callable[..., Data]
    records: Callable[[User], QuerySet] | None = None
    # For a form that is issued on approval: whether the record is approved now.
    frozen: Callable[[Any], bool] | None = None
    # For a form with a copy for each department: those that this user may read. `data` also gets `department`.
    departments: Callable[[Any, User], Sequence[Department | None]] | None = None
    can_be_blank: bool = False  # `data` also gets `blank`
    can_be_abridged: bool = False  # `data` also gets `most`: None, or the rows after which a table is an `Excerpt`
    landscape: bool = False
    home: str = ""  # the route that its page leads back to, if the record has no page

    def visible_to(self, user: User) -> QuerySet:
        return self.records(user) if self.records else self.model.objects.visible_to(user)

    def copies_for(self, record: Any, user: User) -> Sequence[Department | None]:
        return self.departments(record, user) if self.departments else [None]

    def is_frozen(self, record: Any) -> bool:
        return self.frozen is not None and self.frozen(record)

    def is_for(self, record: Any, user: User) -> bool:
        return isinstance(record, self.model) and self.visible_to(user).filter(pk=record.pk).exists()


_declared: dict[str, PrintedForm] = {}


def register(form: PrintedForm) -> PrintedForm:
    _declared[form.key] = form
    return form


@cache
def forms() -> dict[str, PrintedForm]:
    modules_named("printed_forms")  # importing them declares them
    return _declared
