"""Fetch a record that this person may see, or answer 404."""

from django.shortcuts import get_object_or_404

from audits.accounts.models import Request
from audits.campaigns.models import Audit, Finding, Item
from audits.common.errors import require


def visible_audit(request: Request, pk: int) -> Audit:
    return get_object_or_404(Audit.objects.visible_to(request.user), pk=pk)


def led_audit(request: Request, pk: int) -> Audit:
    audit = visible_audit(request, pk)
    require(audit.may_lead(request.user))
    return audit


def visible_item(request: Request, pk: int) -> Item:
    return get_object_or_404(Item.objects.visible_to(request.user), pk=pk)


def visible_finding(request: Request, pk: int) -> Finding:
    return get_object_or_404(Finding.objects.visible_to(request.user), pk=pk)


def audit_context(request: Request, audit: Audit) -> dict:
    """What `campaigns/audit.html` needs."""
    return {"audit": audit, "leads": audit.may_lead(request.user), "records": audit.may_record(request.user)}
