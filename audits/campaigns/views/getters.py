"""Fetch a record that this person may see, or answer 404."""

from typing import Any

from django.shortcuts import get_object_or_404

from audits.accounts.models import Request
from audits.campaigns.models import Audit, Finding, Item
from audits.common.errors import require


def _shown(request: Any, audit: Audit) -> Audit:
    """The menu marks the entry that an audit of this kind belongs under."""
    request.audit = audit
    return audit


def visible_audit(request: Request, pk: int) -> Audit:
    return _shown(request, get_object_or_404(Audit.objects.visible_to(request.user), pk=pk))


def led_audit(request: Request, pk: int) -> Audit:
    audit = visible_audit(request, pk)
    require(audit.may_lead(request.user))
    return audit


def visible_item(request: Request, pk: int) -> Item:
    item = get_object_or_404(Item.objects.visible_to(request.user).select_related("audit"), pk=pk)
    _shown(request, item.audit)
    return item


def visible_finding(request: Request, pk: int) -> Finding:
    return get_object_or_404(Finding.objects.visible_to(request.user), pk=pk)


def audit_context(request: Request, audit: Audit) -> dict:
    """What `campaigns/audit.html` needs."""
    _shown(request, audit)
    return {"audit": audit, "leads": audit.may_lead(request.user), "records": audit.may_record(request.user)}
