"""What is particular to approving and reopening an audit, and approving the annual programme."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.actions.models import Action
from audits.campaigns.models import Audit, Programme
from audits.campaigns.printed_forms import bundle
from audits.campaigns.printed_forms.planning import PROGRAMME
from audits.common.errors import Refusal, require
from audits.reports.approving import ApprovalRules, register
from audits.reports.copies import Copy

# An audit with more of any of these is approved in a job.
QUICK_ROWS, QUICK_FINDINGS, QUICK_PHOTOS = 300, 15, 8


def may_reopen(audit: Audit, user: User) -> bool:
    return user.can_manage if audit.state == Audit.State.APPROVED else audit.may_lead(user)


@register
class AuditApproval(ApprovalRules[Audit]):
    model = Audit
    approved_state = Audit.State.APPROVED
    reopened_values = {"state": Audit.State.OPEN, "closed_by": None, "closed_on": None}

    def check_may_approve(self, audit: Audit, by: User) -> None:
        require(by.can_manage)
        if audit.state != Audit.State.CLOSED:
            raise Refusal(_("Only a closed audit can be approved."))
        if not audit.conclusion.strip():
            raise Refusal(_("Write the conclusion first."))
        if not (audit.objectives.strip() and audit.scope.strip()):
            raise Refusal(_("State the purpose and the scope first, under “Summary and conclusion”."))

    def check_may_reopen(self, audit: Audit, by: User) -> None:
        require(may_reopen(audit, by))

    def page_of(self, audit: Audit) -> str:
        return audit.get_absolute_url()

    def parts(self, audit: Audit) -> list[QuerySet]:
        return [audit.findings.all(), audit.items.all(), Action.objects.filter(gaps__audit=audit)]

    def copies_to_keep(self, audit: Audit) -> Iterable[Copy]:
        return bundle.copies_to_keep(audit)

    def is_slow(self, audit: Audit) -> bool:
        return (
            audit.items.count() > QUICK_ROWS
            or audit.findings.count() > QUICK_FINDINGS
            or audit.findings.filter(evidence__is_picture=True).count() > QUICK_PHOTOS
        )


@register
class ProgrammeApproval(ApprovalRules[Programme]):
    """Only says what is kept. A programme has no states and issues no report, so programme.py does the rest."""

    model = Programme

    def approved_records(self) -> QuerySet[Programme]:
        return Programme.objects.exclude(approved_by=None)

    def copies_to_keep(self, programme: Programme) -> Iterable[Copy]:
        return [Copy(PROGRAMME, programme)]
