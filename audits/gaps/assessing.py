"""A gap analysis is an audit of kind `gap`, with one row a requirement and our documents offered beside each."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.campaigns import checklist_building as rows
from audits.campaigns import planning
from audits.campaigns.models import Audit
from audits.common.errors import Refusal, require
from audits.documents.models import Document
from audits.gaps import matches
from audits.gaps.coverage import Coverage, coverage_of
from audits.standards.models import Standard

OFFERED = 3


def start_assessment(by: User, *, standard: Standard, hints: Mapping[int, str] | None = None, **values: Any) -> Audit:
    """`hints`, by clause id, go above what our documents say. No row gets a verdict."""
    require(by.can_audit)
    if not (topics := matches.requirements(standard)):
        raise Refusal(_("This standard has no numbered clauses to assess."), "standard")
    offered = {}
    if Document.objects.exists():
        matches.refresh(standard)
        offered = {each.clause.pk: _hint(each) for each in coverage_of([topic.clause for topic in topics])}
    new = [rows.requirement_row(topic) for topic in topics]
    for row, topic in zip(new, topics, strict=True):
        row.hint = "\n".join(filter(None, [(hints or {}).get(topic.clause.pk), offered.get(topic.clause.pk)]))
    with transaction.atomic():
        audit = planning.create_audit(
            by, standards=[standard], start=planning.Start.EMPTY, kind=Audit.Kind.GAP, **values
        )
        rows.add_rows(audit, new, [standard])
    return audit


def _hint(coverage: Coverage) -> str:
    lines = [_("Own documents, for reference: %(state)s") % {"state": coverage.state.label}]
    lines += [f"• {source.section}" for source in coverage.sources[:OFFERED]]
    return "\n".join([*lines, coverage.confirmation.note if coverage.confirmation else ""]).strip()
