"""The list of records behind a figure."""

from collections.abc import Sequence

from django.db.models import Model

from audits.actions.models import Action
from audits.campaigns.models import Audit, Finding, Item
from audits.registers.models import Aspect, Objective, Obligation, Reading

Listed = Action | Aspect | Audit | Finding | Item | Objective | Obligation | Reading
LONGEST_NAME = 200
# The fields that are shown beside a record's name.
DETAILS: dict[type[Model], list[str]] = {
    Action: ["owner", "due"],
    Aspect: ["department"],
    Audit: ["starts_on"],
    Finding: ["department", "raised_on"],
    Item: ["audit", "department"],
    Objective: ["department"],
    Obligation: ["effective_on"],
    Reading: ["objective"],
}


def listing_rows(model: type[Listed], ids: Sequence[int]) -> list[list[str]]:
    """The name, address and details of each record, in the order of the ids."""
    related = [name for name in DETAILS[model] if model._meta.get_field(name).is_relation]
    records = model._default_manager.prefetch_related(*related).in_bulk(ids)
    return [_row_of(records[pk]) for pk in ids if pk in records]


def _row_of(record: Listed) -> list[str]:
    with_page = record.objective if isinstance(record, Reading) else record
    details = (getattr(record, name) for name in DETAILS[type(record)])
    return [str(record)[:LONGEST_NAME], with_page.get_absolute_url(), " · ".join(map(str, filter(None, details)))]
