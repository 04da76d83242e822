"""Lists come in pages."""

from typing import Annotated

from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination, paginate
from pydantic import BeforeValidator

# A many-to-many field as the sorted ids of its records. A list prefetches each such field.
Ids = Annotated[list[int], BeforeValidator(lambda records: sorted(record.pk for record in records))]


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


class Pages(LimitOffsetPagination):
    Input = Paging  # type: ignore[assignment]


paged = paginate(Pages)
