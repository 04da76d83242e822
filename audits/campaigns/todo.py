from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from audits.accounts.models import User
from audits.campaigns.models import Audit, Finding, Item
from audits.campaigns.models.findings import Stage
from audits.common.todo import MOST, NOTICE, Todo


def todo(user: User) -> Iterator[Todo]:
    yield from _findings(user)
    if user.can_audit:
        yield from _audits(user)
    if user.qualified_until and user.qualified_until <= timezone.localdate() + NOTICE:
        yield Todo(_("Renew the qualification"), user.qualification, reverse("accounts:profile"), user.qualified_until)


def _findings(user: User) -> Iterator[Todo]:
    answers = Q(department__in=user.department_ids)
    if user.can_manage:  # where there is nobody else to ask
        answers |= Q(department__isnull=False, department__head=None, department__members=None)
    answers |= Q(department=None, raised_by=user)
    rules = Q(raised_by=user) | Q(audit__leader=user)
    # Managers see what is to be verified too, since the auditor who raised it may have done some of the work.
    verifies = Q(kind=Finding.Kind.NONCONFORMITY) & (Q() if user.can_manage else rules)
    waiting = Finding.objects.unfinished().with_stage().order_by("due").distinct()
    steps = [
        (_("Confirm the fact"), Q(stage=Stage.RAISED) & answers, Finding.may_answer),
        (_("Fill in the response"), Q(stage=Stage.ANSWERING) & answers, Finding.may_answer),
        (_("Answer the objection"), Q(stage=Stage.DISPUTED) & rules, Finding.may_rule),
        (_("Verify"), Q(stage=Stage.VERIFYING) & verifies, Finding.may_close),
        (_("Close it"), Q(stage=Stage.VERIFYING, kind=Finding.Kind.OBSERVATION) & answers, Finding.may_close),
    ]
    for step, condition, allowed in steps:
        found = waiting.filter(condition).select_related("audit")
        for finding in (found.prefetch_related("answered_by", "actions") if allowed is Finding.may_close else found)[
            :MOST
        ]:
            if allowed(finding, user):
                yield Todo(step, str(finding), finding.get_absolute_url(), finding.due)


def _audits(user: User) -> Iterator[Todo]:
    unaudited = Exists(Item.objects.filter(audit=OuterRef("pk"), verdict=""))
    begun = Audit.objects.filter(state=Audit.State.OPEN, starts_on__lte=timezone.localdate() + NOTICE)
    for audit in begun.filter(Q(leader=user) | Q(team=user)).annotate(has_open_rows=unaudited).distinct()[:MOST]:
        if audit.has_open_rows:
            yield Todo(
                _("Go to the checklist"), audit.title, reverse("campaigns:checklist", args=[audit.pk]), audit.ends_on
            )
        elif audit.leader_id == user.pk:
            yield Todo(_("Close the audit"), audit.title, audit.get_absolute_url(), audit.ends_on)
    if user.can_manage:
        for closed in Audit.objects.filter(state=Audit.State.CLOSED)[:MOST]:
            yield Todo(_("Approve"), closed.title, closed.get_absolute_url())
