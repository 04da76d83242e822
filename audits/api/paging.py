"""Lists come in pages, with their many-to-many fields read in one plain query each."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from django.db.models import Model
from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination, paginate
from pydantic import BeforeValidator

from audits.evidence.models import Evidence

Ids = Annotated[list[int], BeforeValidator(lambda members: sorted(getattr(each, "pk", each) for each in members))]


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


class Listed:
    """A record with lists in place of its managers: `prefetch_related` builds a query for each one of those."""

    def __init__(self, record: Model, lists: dict[str, list]) -> None:
        vars(self).update(vars(record), **lists, _record=record)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._record, name)


def _members(records: Sequence[Model], name: str) -> dict[int, list]:
    """Evidence whole, and other records by their ids."""
    field: Any = records[0]._meta.get_field(name)
    owner, member = field.m2m_field_name(), field.m2m_reverse_field_name()
    found: dict[int, list] = {record.pk: [] for record in records}
    links = field.remote_field.through.objects.filter(**{f"{owner}__in": list(found)})
    pairs = list(links.order_by(member).values_list(owner, member))
    whole = Evidence.objects.in_bulk({pk for _owner, pk in pairs}) if field.related_model is Evidence else {}
    for record, pk in pairs:
        found[record].append(whole.get(pk, pk))
    return found


class Pages(LimitOffsetPagination):
    Input = Paging  # type: ignore[assignment]

    def __init__(self, *, lists: Sequence[str], **options: Any) -> None:
        super().__init__(**options)
        self.lists = lists

    def paginate_queryset(self, *args: Any, **kwargs: Any) -> Any:
        page = super().paginate_queryset(*args, **kwargs)
        if self.lists and (records := list(page["items"])):
            members = {name: _members(records, name) for name in self.lists}
            page["items"] = [Listed(each, {name: members[name][each.pk] for name in members}) for each in records]
        return page


def paged_with(*lists: str) -> Callable:
    return paginate(Pages, lists=lists)


paged = paged_with()
